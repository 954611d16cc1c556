"""Running a program in a process and a folder of its own, and stopping it whatever it does."""

import ast
import marshal
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.exercises import child
from knnlab.exercises.program import SUFFIXES, Program, Statement, read_program
from knnlab.files.atomic import cause_of
from knnlab.i18n import msg

Reply = dict[str, Any]
Call = dict[str, Any]  # its pickled `arguments`, and what else a recording found that it needs
SECONDS = 4.0  # for one statement or one call, on small data
MEMORY = 2**30  # bytes, for the whole process
MOST_WRITTEN = 2**28  # bytes, in the scratch folder
ANY_FOLDER = "knnlab-scratch"  # stands in replies for the name of the temporary folder
SAFEGUARDS = msg(
    "Each file runs in a scratch folder, with limits on time, memory and output. Changing other "
    "files, starting programs and using the network are refused. This stops accidents, and not a "
    "determined pupil: it is no sandbox."
)
# The child keeps its own time. These are for when it cannot, as inside 9 ** 9 ** 9.
_START_SECONDS, _GRACE_SECONDS = 60.0, 5.0
_HERE = Path("work", "here")  # deep enough for "../data/table.csv"
# Skipping `site` halves the start. The child gets this Python's libraries in its request.
_LAUNCH = "import sys; sys.path.append(sys.argv[2]); from knnlab.exercises.child.main import main; "
_HOME = Path(__file__).parents[2]
# What is copied beside a program: data that it names, and a little that it does not.
_DATA = (".csv", ".tsv", ".txt", ".dat", ".data", ".json", ".npy", ".npz")
_MOST_NAMED_FILES, _MOST_NAMED_BYTES = 5000, 2**28
_MOST_OTHER_FILES, _MOST_OTHER_BYTES = 40, 2**22


@dataclass(frozen=True, kw_only=True)
class Request:
    """What the child is to do once it has run the statements. Functions go by their keys."""

    seconds: float
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)  # how each may be spelt
    calls: Mapping[str, Sequence[Call]] = field(default_factory=dict)
    describe: bool = False  # reply with each call's arguments, time and length of output too
    record: Mapping[str, Sequence[str]] | None = None  # instead: the globals that each reads
    solution: Sequence[bytes] = ()  # statements, whose functions…
    lent: Mapping[str, Sequence[str]] = field(default_factory=dict)  # …stand in under these names
    variables: Sequence[str] = ()  # …and whose variables replace these
    readers: Sequence[str] = ()  # functions that give `data`, pickled, if their file is missing
    data: bytes = b""
    drawings: Sequence[Call] = ()  # more calls of the last function, for as long as…
    drawing_seconds: float = 1.0  # …this lasts
    verbosity: int = 1  # how many times the usual limit it may print

    def only(self, keys: Sequence[str]) -> "Request":
        """The same request, for these functions alone."""
        names = {key: self.names[key] for key in keys}
        return replace(self, names=names, calls={key: self.calls[key] for key in keys})


def call_with(*arguments: Any) -> Call:
    return {"arguments": pickle.dumps((arguments, {}))}


def run_child(
    program: Program,
    statements: Sequence[Statement],
    files: Mapping[str, Path],
    request: Request,
    control: Control,
) -> list[Reply]:
    """Run these statements beside copies of the files. The replies end with a trouble that is
    `stopped` if the child could not finish."""
    if any("matplotlib" in each.names.libraries for each in statements):
        import_module("matplotlib.font_manager")  # a child cannot save its cache, which is slow
    try:
        with tempfile.TemporaryDirectory(prefix="knnlab-", ignore_cleanup_errors=True) as name:
            folder = Path(name).resolve()
            scratch, here = folder / "scratch", folder / "scratch" / _HERE
            here.mkdir(parents=True)
            # A path that one run gave must lead, in another, to that run's own folder.
            anywhere = ANY_FOLDER.ljust(len(folder.name), "-")
            names = anywhere.encode(), folder.name.encode()
            _copy(files, here, scratch)
            fields = vars(request) | {
                "statements": [_sent(program, each) for each in statements],
                "path": str(here / program.path.name),
                "scratch": str(scratch),
                "libraries": [each for each in sys.path if "-packages" in Path(each).name],
                "memory": MEMORY,
            }
            (folder / child.REQUEST).write_bytes(pickle.dumps(fields).replace(*names))
            room = _size(scratch) + MOST_WRITTEN
            process = _start(folder, here, scratch)
            try:
                ending = _wait(process, folder, room, request.seconds, control)
            finally:
                process.kill()
                process.wait()
            replies = _replies((folder / child.REPLIES).read_bytes().replace(*names[::-1]))
    except OSError as error:
        raise InputError(
            msg("Python could not be started to run the file: {cause}.", cause=cause_of(error))
        ) from error
    last = replies[-1] if replies else {"function": None, "statement": None}
    if not any(reply.get("ended") or reply.get("drawing") for reply in replies):
        where = {key: last[key] for key in ("function", "statement")}
        replies.append({"trouble": ending, "line": last["statement"], "stopped": True, **where})
    defining = {each.line: list(each.names.defines) for each in statements}
    for reply in replies:
        if "trouble" in reply:
            reply["defining"] = defining.get(reply["statement"], [])
        if "lines" in reply:
            reply["line"] = _loop_around(statements, reply["lines"])
        if "opened" in reply:
            opened = {each.replace(anywhere, folder.name) for each in reply["opened"]}
            reply["opened"] = [each for each in files if os.path.normpath(here / each) in opened]
    return replies


def outcomes(replies: Sequence[Reply], function: str) -> list[Reply]:
    """For each call of a function that was begun, its answer or its first trouble."""
    found: dict[int, Reply] = {}
    number = 0
    for reply in replies:
        if reply["function"] == function and not reply.get("drawing"):
            number = reply.get("call", number)
            if "value" in reply or "trouble" in reply:
                found.setdefault(number, reply)
    return list(found.values())


def _sent(program: Program, statement: Statement) -> tuple[int, bytes, list[str], bool]:
    node, changes = statement.node, statement.names.changes
    is_trial = (isinstance(node, ast.Expr | ast.Assert) and not changes) or (
        isinstance(node, ast.Expr | ast.For | ast.While) and program.calls_functions(statement)
    )
    return statement.line, statement.code, list(statement.names.defines), is_trial


def _copy(files: Mapping[str, Path], here: Path, scratch: Path) -> None:
    for name, source in files.items():
        if (copy := (here / name).resolve()).is_relative_to(scratch):
            with suppress(OSError):  # the program will say that it is missing
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, copy)


def _start(folder: Path, here: Path, scratch: Path) -> subprocess.Popen[bytes]:
    python = ["-I", "-S", "-c", _LAUNCH + "main(sys.argv[1])"]
    # plt.show() would wait for a click, and NumPy would reserve memory for every core.
    settings = {"MPLBACKEND": "Agg", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    return subprocess.Popen(
        [sys.executable, *([child.FLAG] if hasattr(sys, "frozen") else python), folder, _HOME],
        cwd=here,
        env=os.environ | settings | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch / "work")),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _wait(
    process: subprocess.Popen[bytes], folder: Path, room: int, limit: float, control: Control
) -> str:
    """Wait until it ends, stays silent or writes too much, and say which, as a trouble."""
    start = measured = time.monotonic()
    due, size = start + _START_SECONDS, None
    while process.poll() is None:
        control.check()
        now = time.monotonic()
        if now > measured + 0.1:
            measured = now
            with suppress(FileNotFoundError):
                if size != (size := (folder / child.REPLIES).stat().st_size):
                    due = now + child.PATIENCE * limit + _GRACE_SECONDS
            if _size(folder / "scratch") > room or (size or 0) > MOST_WRITTEN:
                return "disk"
        if now > due:
            return "time"
        time.sleep(min(0.002 + (now - start) / 50, 0.02))
    return "crash"


def _size(folder: Path) -> int:
    """Of its files, each of which takes a block however small."""
    total = 0
    for parent, folders, names in os.walk(folder):
        total += 2**14 * (len(folders) + len(names))
        for name in names:
            with suppress(OSError):
                total += Path(parent, name).stat().st_size
    return total


def _replies(data: bytes) -> list[Reply]:
    """Each comes after its length. The last may have been cut short."""
    found, at = [], 0
    while (end := at + 4 + int.from_bytes(data[at : at + 4])) <= len(data):
        found.append(marshal.loads(data[at + 4 : end]))
        at = end
    return found


def _loop_around(statements: Sequence[Statement], lines: list[int]) -> int:
    """The line of the innermost `while` that holds them all, or else the last of them."""
    lines = [line for line in lines if line] or [0]  # a jump may belong to no line
    loops = (n for each in statements for n in ast.walk(each.node) if isinstance(n, ast.While))
    around = [
        n.lineno for n in loops if n.lineno <= min(lines) <= max(lines) <= (n.end_lineno or 0)
    ]
    return max(around, default=lines[-1])


def files_beside(program: Program) -> dict[str, Path]:
    """The files to copy to its scratch folder, by their path from it: the modules that it imports,
    what it names, and some small data files, whose names it may put together as it runs."""
    folder, found = program.path.parent, dict[str, Path]()
    programs, texts = [program], set[str]()
    for each in programs:
        for node in (node for one in each.statements for node in ast.walk(one.node)):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                texts.add(node.value.replace("\\", "/"))
            elif isinstance(node, ast.alias | ast.ImportFrom):
                module = node.name if isinstance(node, ast.alias) else node.module
                name = f"{module}.py"
                if name not in found and name != program.path.name:
                    with suppress(InputError):
                        programs.append(read_program(folder / name))
                        found[name] = folder / name
    with suppress(OSError):
        others = sorted(each.name for each in folder.iterdir() if each.suffix.lower() in _DATA)
        found |= _within(folder, iter(others), _MOST_OTHER_FILES, _MOST_OTHER_BYTES)
    return found | _within(folder, _named(folder, texts), _MOST_NAMED_FILES, _MOST_NAMED_BYTES)


def _named(folder: Path, texts: set[str]) -> Iterator[str]:
    """The files first, then what the folders hold. "data/*.csv" names its folder."""
    texts = {each for each in texts if len(each) < 200 and not Path(each).anchor}
    yield from sorted(texts)
    for name in sorted({each.rpartition("/")[0] or each for each in texts}):
        if name.strip("./") and "\0" not in name:
            for parent, _, files in os.walk(folder / name):
                yield from (os.path.relpath(Path(parent, each), folder) for each in sorted(files))


def _within(folder: Path, names: Iterator[str], most: int, room: int) -> dict[str, Path]:
    found = {}
    for name in islice(names, most):
        with suppress(OSError, ValueError):
            path = folder / name
            is_data = path.is_file() and path.suffix.lower() not in SUFFIXES
            if is_data and (size := path.stat().st_size) <= room:
                found[os.path.normpath(name)], room = path, room - size
    return found
