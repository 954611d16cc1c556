"""Runs a program statement by statement, then calls its functions, and replies as it goes.

The request is made in `exercises/process.py`, which describes it.
"""

import _pickle as pickle  # these two load much sooner than `pickle` and `threading`
import _thread
import builtins
import io
import marshal
import os
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from types import FrameType, ModuleType
from typing import Any, NoReturn

from knnlab.exercises.child import FILE_NAME, IMPORT_SECONDS, PATIENCE, REPLIES, REQUEST
from knnlab.exercises.child.guard import RefusedError, confine, limit_memory
from knnlab.exercises.child.values import frozen, function_in, plain, put_function

_MOST_PRINTED, _KEPT_PRINTED = 500_000, 4000
_MOST_OBJECTS = 8_000_000  # some hundreds of megabytes
_MOST_INPUTS, _TICK, _IDLE = 100, 0.05, 0.001
_LIMITS_PER_FUNCTION = 5  # all its calls may take this many times the limit of one


class _InputCalled(BaseException):
    pass


class _Console(io.StringIO):
    """The program's keyboard and screen."""

    def __init__(self, on_read: Callable[[], None], on_text: Callable[[str], None]) -> None:
        super().__init__()
        self._on_read, self._on_text = on_read, on_text

    def read(self, *_: Any) -> NoReturn:
        self._on_read()
        raise _InputCalled

    readline = readlines = __next__ = read

    def write(self, text: str) -> int:
        self._on_text(text)
        return len(text)

    def reconfigure(self, **_: Any) -> None:
        """Files written for a Windows console call it."""


class _Runner:
    def __init__(self, folder: str) -> None:
        with open(os.path.join(folder, REQUEST), "rb") as file:
            self.request = pickle.load(file)
        self.replies = open(os.path.join(folder, REPLIES), "wb")  # noqa: SIM115 (until the end)
        self.lock = _thread.RLock()
        self.module = ModuleType("__main__")
        self.names = vars(self.module)
        self.names["__file__"] = self.request["path"]
        self.opened: set[str] = set()
        self.statement: int | None = None  # the first line of the one being run
        self.function: str | None = None  # the one being called
        self.is_drawing = False
        self.left = self.function_left = self.request["seconds"]
        self.printed, self.kept, self.inputs = 0, "", 0
        self.reserve = bytes(2**22)  # given back when memory runs out, to have room to say so

    def reply(self, **fields: Any) -> None:
        data = marshal.dumps({"function": self.function, "statement": self.statement, **fields})
        with self.lock:
            self.replies.write(len(data).to_bytes(4) + data)
            self.replies.flush()

    def trouble(self, kind: str, line: int | None, **fields: Any) -> None:
        if not self.is_drawing:
            self.reply(trouble=kind, line=line, **fields)

    def end(self) -> NoReturn:
        """Exit at once, so that the pupil's threads and exception handlers cannot hold it back."""
        with self.lock:
            self.reply(ended=True)
            os._exit(0)

    def stop(self, kind: str, line: int | None, **fields: Any) -> NoReturn:
        with self.lock:
            self.trouble(kind, line, stopped=True, **fields)
            self.end()

    def on_text(self, text: str) -> None:
        self.kept += text[: _KEPT_PRINTED - len(self.kept)]
        self.printed += len(text)
        if self.printed > _MOST_PRINTED * self.request["verbosity"] and not self.is_drawing:
            self.stop("flood", _current_line())

    def on_input(self) -> None:
        """Report it at once: a loop that asks until it gets a number may catch any exception."""
        self.inputs += 1
        if self.inputs > _MOST_INPUTS:
            self.stop("input", _current_line())
        self.trouble("input", _current_line())

    def watch(self, thread: int) -> None:
        """The watchdog: end the process when time is up or objects are too many. The loop at fault
        is in the innermost frame that has lasted for the last samples."""
        samples: list[dict[FrameType, int]] = []
        importing, clock, work = 0.0, time.monotonic(), time.process_time()
        while min(self.left, self.function_left) > 0 and sys.getallocatedblocks() < _MOST_OBJECTS:
            time.sleep(_TICK)
            waited = -clock + (clock := time.monotonic())
            # Not the clock, or a busy machine would cost marks. But a sleeper must end too.
            spent = -work + (work := time.process_time())
            spent = spent if spent > _IDLE else _TICK / PATIENCE
            self.reply()  # a sign of life
            stack = _stack(sys._current_frames().get(thread))
            samples = [*samples[-9:], _lines(stack)]
            is_importing = any("importlib._bootstrap" in each.f_code.co_filename for each in stack)
            if is_importing and importing < IMPORT_SECONDS:
                importing += waited
            else:
                self.left -= spent
                self.function_left -= spent
        lasting = (frame for frame in samples[-1] if all(frame in each for each in samples))
        frame = next(lasting, None)
        lines = [each[frame] for each in samples if frame]
        kind = "time" if min(self.left, self.function_left) <= 0 else "memory"
        self.stop(kind, None, lines=lines)

    def attempt(self, action: Callable[..., object], *arguments: Any) -> bool:
        if not self.is_drawing:
            self.left, self.printed, self.kept, self.inputs = self.request["seconds"], 0, "", 0
        start = time.process_time()
        try:
            action(*arguments)
        except MemoryError as error:
            del self.reserve
            self.stop("memory", _line_of(error))
        except RefusedError as error:
            self.trouble(error.kind, _line_of(error), text=str(error)[:300])
        except _InputCalled:
            pass
        except BaseException as error:
            name = type(error).__name__
            self.trouble("exception", _line_of(error), name=name, text=str(error)[:300])
        else:
            if self.request["describe"]:
                self.reply(seconds=time.process_time() - start, length=self.printed)
            return True
        return False

    def run_statements(self, after_each: Callable[[list[str]], None]) -> None:
        """After a failure the file's trials of its functions are skipped, but not the rest."""
        is_well = True
        for line, code, defines, is_trial in self.request["statements"]:
            if is_well or not is_trial:
                self.statement, self.function_left = line, self.request["seconds"]
                self.reply()
                has_run = self.attempt(exec, marshal.loads(code), self.names)
                is_well &= has_run
                if self.kept:
                    self.reply(printed=self.kept)
                after_each(defines if has_run else [])
        self.statement, self.function_left = None, self.request["seconds"]

    def record(self) -> None:
        from knnlab.exercises.child.recording import Recorder, Writer

        def send() -> None:
            calls, writer = recorder.recorded(), Writer(self.names)
            for call in (call for each in calls.values() for call in each[:: len(each) // 30 + 1]):
                with suppress(Exception):
                    call["written"] = writer.arguments(*pickle.loads(call["arguments"]))
            self.reply(calls=calls, opened=self.opened)

        def wrap(defines: list[str]) -> None:
            for name in set(defines) & set(recorder.reads):
                recorder.wrap(name)

        recorder = Recorder(self.names, self.request["record"])
        sys.setrecursionlimit(2 * sys.getrecursionlimit())  # a wrapper stands between two calls
        self.run_statements(wrap)
        self.attempt(send)

    def solution(self) -> dict[str, Any]:
        """The teacher's functions and variables, some of which stand in for the pupil's."""
        names = {"__name__": "__main__", "__file__": self.request["path"]}
        for code in self.request["solution"]:
            with suppress(Exception, SystemExit, _InputCalled):
                exec(marshal.loads(code), names)
        return names

    def with_fallback(self, reader: Callable[..., Any]) -> Callable[..., Any]:
        def read(*arguments: Any) -> Any:
            try:
                return reader(*arguments)
            except FileNotFoundError:  # pupils hand in their program without its CSV file
                return pickle.loads(self.request["data"])

        return read

    def call(self, function: Callable[..., object], call: dict[str, Any]) -> None:
        arguments, named = pickle.loads(call["arguments"])
        given = [*arguments, *named.values()]
        before = [_snapshot(each) for each in given]
        shown = plain(given) if self.request["describe"] else None
        for module, state in call.get("chance", {}).items():
            __import__(module)
            getattr(sys.modules[module], "setstate" if module == "random" else "set_state")(state)
        settings = call.get("settings", {})
        usual = {name: self.names[name] for name in settings if name in self.names}
        self.names.update(settings)
        try:
            value = plain(function(*arguments, **named), consume=True)
        finally:
            self.names.update(usual)
        changed = {}
        if before != [_snapshot(each) for each in given]:  # equal values may pickle differently
            arguments, named = pickle.loads(call["arguments"])
            pairs = zip(map(plain, [*arguments, *named.values()]), map(plain, given), strict=True)
            changed = {at: new for at, (old, new) in enumerate(pairs) if repr(old) != repr(new)}
        self.reply(
            value=value, changed=changed, said=self.kept, given=shown, drawing=self.is_drawing
        )

    def replay(self) -> None:
        solution, own = self.solution(), {}
        lent = {
            name: function_in(solution, key)
            for key, spellings in self.request["lent"].items()
            for name in spellings
        }

        def adjust(defines: list[str]) -> None:
            for name in set(defines) & set(self.request["readers"]):
                self.names[name] = self.with_fallback(self.names[name])
            for name, function in lent.items():
                if (theirs := function_in(self.names, name)) is not function:
                    own[name] = theirs
                    put_function(self.names, name, function)

        adjust([])
        self.run_statements(adjust)
        self.names.update({n: solution[n] for n in self.request["variables"] if n in solution})
        found, function = {}, None
        for key, spellings in self.request["names"].items():
            for name in reversed(spellings):
                if callable(own.get(name, function_in(self.names, name))):
                    found[key] = name
        self.reply(found=found)
        for self.function, name in found.items():
            put_function(
                self.names, name, function := own.get(name) or function_in(self.names, name)
            )
            self.function_left = _LIMITS_PER_FUNCTION * self.request["seconds"]
            for number, call in enumerate(self.request["calls"][self.function]):
                self.reply(call=number)
                self.attempt(self.call, function, call)
            if name in lent:
                put_function(self.names, name, lent[name])
        self.is_drawing, self.left = True, self.request["drawing_seconds"]
        if self.function == [*self.request["names"]][-1]:
            all(self.attempt(self.call, function, each) for each in self.request["drawings"])


def _snapshot(value: Any) -> object:
    try:
        return frozen(value)
    except Exception:  # the function has put something odd in it
        return object()


def _stack(frame: FrameType | None) -> list[FrameType]:
    """The innermost first."""
    frames = []
    while frame is not None:
        frames.append(frame)
        frame = frame.f_back
    return frames


def _lines(stack: list[FrameType]) -> dict[FrameType, int]:
    return {each: each.f_lineno for each in stack if each.f_code.co_filename == FILE_NAME}


def _current_line() -> int | None:
    return next(iter(_lines(_stack(sys._getframe())).values()), None)


def _line_of(error: BaseException) -> int | None:
    line, step = None, error.__traceback__
    while step is not None:
        line = step.tb_lineno if step.tb_frame.f_code.co_filename == FILE_NAME else line
        step = step.tb_next
    return line


def main(folder: str) -> NoReturn:
    runner = _Runner(folder)
    request = runner.request
    limit_memory(request["memory"])
    sys.modules["__main__"] = runner.module
    sys.argv, sys.dont_write_bytecode = [request["path"]], True
    sys.path += [*request["libraries"], os.path.dirname(request["path"])]
    sys.stdin = sys.stdout = sys.stderr = _Console(runner.on_input, runner.on_text)
    # This Python lacks the first two, and the last is a notebook's.
    vars(builtins).update(exit=sys.exit, quit=sys.exit, display=print)
    warnings.simplefilter("ignore")
    _thread.start_new_thread(runner.watch, (_thread.get_ident(),))
    confine(request["scratch"], runner.opened)
    if request["record"] is None:
        runner.replay()
    else:
        runner.record()
    runner.end()
