"""Someone's Python file or notebook, as statements that can each be run, or fail, by itself."""

import __future__

import ast
import codecs
import marshal
import re
import threading
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import decode_source
from itertools import pairwise
from pathlib import Path
from typing import Any

from knnlab.core.errors import InputError
from knnlab.exercises.cells import NOTEBOOK, Cell, read_cells
from knnlab.exercises.child import FILE_NAME
from knnlab.files.atomic import cause_of
from knnlab.i18n import Message, msg

Definition = ast.FunctionDef | ast.AsyncFunctionDef
SUFFIXES = (".py", ".pyw", NOTEBOOK)
_MOST_BYTES, _MOST_NOTEBOOK_BYTES, _MOST_JOINED = 2**20, 2**26, 300
_BEGINNING = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_HEADER = re.compile(r"(\s*)(?:def|class)\s+(\w+)")
_UNFINISHED = re.compile(r"never closed|triple-quoted|EOF")
_PARSING = threading.Lock()  # `ast.parse` fails in Python 3.11 if two threads use it at once
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)

warnings.filterwarnings("ignore", module=FILE_NAME)  # compiling remarks on a pupil's style


@dataclass
class Names:
    """The global names that a statement defines, reads and changes, as far as its text tells. An
    attribute is among those read, as ".name", since it may be a method."""

    defines: dict[str, Definition] = field(default_factory=dict)  # functions and "Class.method"
    imports: set[str] = field(default_factory=set)
    libraries: set[str] = field(default_factory=set)  # that those come from
    reads: set[str] = field(default_factory=set)  # when the statement is run
    changes: set[str] = field(default_factory=set)
    inner: set[str] = field(default_factory=set)  # read when a function that it defines is called
    inner_changes: set[str] = field(default_factory=set)


@lru_cache(maxsize=1024)
def names_in(statement: ast.stmt) -> Names:
    names = Names()
    _visit(statement, names, "")
    return names


def _visit(node: ast.AST, names: Names, owner: str) -> None:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            names.defines[owner + node.name] = node
            body, declared = Names(), set[str]()
            for each in [node.args, *node.decorator_list, *node.body]:
                _visit(each, body, "")
            own = set[str]()
            for part in ast.walk(node):
                if isinstance(part, ast.Global):
                    declared.update(part.names)
                elif isinstance(part, ast.arg):
                    own.add(part.arg)
                elif isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                    own.add(part.id)
            names.inner |= (body.reads | body.inner) - (own - declared)
            names.inner_changes |= (body.changes | body.inner_changes) - (own - declared)
            return
        case ast.ClassDef():
            owner += node.name + "."
        case ast.ImportFrom():
            names.libraries.add((node.module or "").partition(".")[0])
        case ast.alias():
            names.libraries.add(node.name.partition(".")[0])
            names.imports.add((node.asname or node.name).partition(".")[0])
        case ast.Name(ctx=ast.Store()):
            names.changes.add(node.id)
        case ast.Name():
            names.reads.add(node.id)
        case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
            names.changes |= _root(node)
        case ast.Attribute():
            names.reads.add("." + node.attr)
        case ast.AugAssign():
            names.reads |= _root(node.target)
        case ast.Expr(value=ast.Call() as call) if _root(call.func) != {"print"}:
            # What is called for no result changes its object or its arguments.
            is_method = isinstance(call.func, ast.Attribute)
            names.changes.update(*map(_root, [*call.args, *[call.func] * is_method]))
    for child in ast.iter_child_nodes(node):
        _visit(child, names, owner)


def _root(node: ast.expr) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    code: bytes  # marshalled
    names: Names

    @property
    def line(self) -> int:
        return first_line(self.node)


def first_line(node: ast.stmt) -> int:
    """It may be a decorator's."""
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])


@dataclass(eq=False)
class Program:
    """The code cells' lines are numbered in one run. A plain file is one cell."""

    path: Path
    cells: Sequence[Cell]
    lines: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # the first line of each code cell
    statements: list[Statement] = field(default_factory=list)
    troubles: list[dict[str, Any]] = field(default_factory=list)  # in the form of a child's replies
    _flags: int = 0

    def __post_init__(self) -> None:
        for cell in self.cells:
            if cell.is_code:
                self.starts.append(len(self.lines) + 1)
                self.lines += cell.code.split("\n")
                with _PARSING:
                    self._parse(self.starts[-1] - 1)
        self.definitions = {
            name: node for each in self.statements for name, node in each.names.defines.items()
        }
        self.modules = {name for each in self.statements for name in each.names.imports}
        self.inner = {name: names_in(node).inner for name, node in self.definitions.items()}

    def place(self, line: int, problem: Message) -> Message:
        if self.path.suffix.lower() != NOTEBOOK:
            return msg("Line {line}: {problem}", line=str(line), problem=problem)
        cell = sum(start <= line for start in self.starts)
        return msg(
            "Code cell {cell}, line {line}: {problem}",
            cell=str(cell),
            line=str(line - self.starts[cell - 1] + 1),
            problem=problem,
        )

    def text(self, line: int | None) -> str:
        return "".join(self.lines[line - 1 : line]).strip() if line else ""

    def parameter(self, function: str, position: int) -> str:
        node = self.definitions.get(function)
        names = [each.arg for each in [*node.args.posonlyargs, *node.args.args]] if node else []
        return names[position] if position < len(names) else f"#{position + 1}"

    def reach(self, names: Iterable[str]) -> set[str]:
        """These names, and all that the functions among them use, directly or not."""
        found, waiting = set[str](), list(names)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self.inner.get(name, ())
                # A method is reached through its own name, or through its class's.
                if "." not in name or name.startswith("."):
                    ends = (name, name + ".__init__")
                    waiting += [each for each in self.inner if "." in each and each.endswith(ends)]
        return found

    def calls_functions(self, statement: Statement) -> bool:
        return not self.reach(statement.names.reads).isdisjoint(self.definitions)

    def needed_by(self, functions: Iterable[str]) -> list[Statement]:
        """The statements, without those that only try the file's functions out."""
        needed, kept = self.reach(functions), []
        for statement in reversed(self.statements):
            called = self.reach(statement.names.reads) & self.definitions.keys()
            changes = statement.names.changes.union(
                *(names_in(self.definitions[name]).inner_changes for name in called)
            )
            if not called or statement.names.defines or (changes - self.modules) & needed:
                kept.append(statement)
                needed |= self.reach(statement.names.reads) if changes & needed else set()
        return kept[::-1]

    def making(self, functions: Iterable[str]) -> list[Statement]:
        """Fewer still: without the plots, and the slow imports that only those need."""
        statements, needed, kept = self.needed_by(functions), self.reach(functions), []
        for statement in reversed(statements):
            names, is_import = statement.names, bool(statement.names.libraries)
            is_aside = isinstance(statement.node, ast.Expr) or (is_import and not names.changes)
            if not is_aside or names.defines or (names.changes | names.imports) & {"*", *needed}:
                kept.append(statement)
                needed |= self.reach(names.reads | names.inner)
        return kept[::-1]

    def _parse(self, start: int) -> None:
        """Read the lines from `start` on. If they hold a mistake, keep every block without one."""
        end = len(self.lines)
        if self._add(start, end) is None:
            return
        cuts = [start]
        for at in range(start + 1, end):
            if _BEGINNING.match(self.lines[at]) and not self.lines[at - 1].startswith("@"):
                cuts.append(at)
        cuts.append(end)
        while len(cuts) > 1:
            first = error = self._add(cuts[0], cuts[1])
            taken = 1
            # A bracket or a string may go on at the margin.
            while _UNFINISHED.search(str(error)) and taken < min(len(cuts) - 1, _MOST_JOINED):
                taken += 1
                error = self._add(cuts[0], cuts[taken])
            if first and error:
                taken = 1
                self._salvage(cuts[0], cuts[1], first)
            del cuts[:taken]

    def _salvage(self, start: int, end: int, error: Exception) -> None:
        """Note a block's mistake. A class keeps the methods that can be read."""
        header, lines = _HEADER.match(self.lines[start]), list(self.lines)
        if header and header[0].startswith("class"):
            inner = [(at, _HEADER.match(lines[at])) for at in range(start + 1, end)]
            methods = [(at, each) for at, each in inner if each]
            methods = [(at, each) for at, each in methods if each[1] == methods[0][1][1]]
            broken = []
            for (at, method), (after, _) in pairwise([*methods, (end, header)]):
                try:
                    ast.parse("\n" * (at - 1) + "\n".join(["if 1:", *lines[at:after]]), FILE_NAME)
                except _UNREADABLE as own:
                    broken.append((own, at, f"{header[2]}.{method[2]}"))
                    lines[at:after] = [method[1] + "pass"] * (after - at)
            if self._add(start, end, lines) is None:
                self.troubles += [_syntax_trouble(*each) for each in broken]
                return
        headers = (_HEADER.match(line) for line in self.lines[start:end])
        name = next((each[2] for each in headers if each and not each[1]), None)
        self.troubles.append(_syntax_trouble(error, start, name))

    def _add(self, start: int, end: int, lines: list[str] | None = None) -> Exception | None:
        text = "\n" * start + "\n".join((lines or self.lines)[start:end]) + "\n"
        try:
            self.statements += list(self._compiled(ast.parse(text, FILE_NAME).body))
        except _UNREADABLE as error:
            return error
        return None

    def _compiled(self, nodes: list[ast.stmt]) -> Iterator[Statement]:
        for node in nodes:
            code = compile(ast.Module([node], []), FILE_NAME, "exec", self._flags, True, 0)
            self._flags |= code.co_flags & __future__.annotations.compiler_flag
            yield Statement(node, marshal.dumps(code), names_in(node))


def _syntax_trouble(error: Exception, start: int, defining: str | None) -> dict[str, Any]:
    return {
        "trouble": "syntax",
        "line": getattr(error, "lineno", None) or start + 1,
        "name": type(error).__name__,
        "text": getattr(error, "msg", str(error)),
        "function": None,
        "defining": [defining],
    }


def read_program(path: Path) -> Program:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(
            msg("Only a Python file or a notebook, whose name ends in .py or .ipynb, can be run.")
        )
    is_notebook = path.suffix.lower() == NOTEBOOK
    most = _MOST_NOTEBOOK_BYTES if is_notebook else _MOST_BYTES
    try:
        if path.stat().st_size > most:
            raise InputError(msg("“{path}” is too large to be an exercise.", path=str(path)))
        source = path.read_bytes()
    except OSError as error:
        raise InputError(
            msg("“{path}” could not be read: {cause}.", path=str(path), cause=cause_of(error))
        ) from error
    if is_notebook:
        return Program(path, read_cells(source, path.name))
    try:
        return Program(path, [Cell(decode_source(source))])
    except (SyntaxError, UnicodeError, LookupError):
        pass
    # Python would refuse what Notepad saves in these two, but the functions can still be marked.
    is_wide = source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = source.decode("utf-16" if is_wide else "cp1252", errors="replace")
    program = Program(path, [Cell("\n".join(text.splitlines()))])
    program.troubles.insert(0, {"trouble": "encoding", "line": None, "function": None})
    return program
