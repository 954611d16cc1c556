"""Noting the calls to a program's functions, with copies of what they get and give."""

import functools
import inspect
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any

from knnlab.exercises.child.values import frozen, function_in, plain, put_function

_FIRST_CALLS, _MOST_CALLS, _FEWEST_CALLS, _MOST_BYTES = 3, 200, 12, 500_000  # for each function
_LONGEST_LITERAL, _MOST_WRITTEN, _LONGEST_SEARCH = 300, 40, 300
_SIMPLE = int | float | str | None


class _Calls:
    """A function's first calls, and an even spread of the others, whatever their number."""

    def __init__(self) -> None:
        self.count = self.level = 0
        self.kept: dict[int, dict[str, Any]] = {}

    def wants(self, number: int) -> bool:
        # Every nth call would fall on the same rows of a table, so a hash chooses.
        return number <= _FIRST_CALLS or zlib.crc32(b"%d" % number**3) < 2**32 >> self.level

    def add(self, number: int, call: dict[str, Any]) -> None:
        if self.wants(number):  # the calls that it made itself may have raised the level
            self.kept[number] = call
        most = min(_MOST_CALLS, max(_MOST_BYTES // len(call["arguments"]), 2 * _FEWEST_CALLS))
        while len(self.kept) > most:
            self.level += 1
            self.kept = {at: each for at, each in self.kept.items() if self.wants(at)}


class Recorder:
    """Wraps the functions that `reads` names. It gives the global variables that each reads."""

    def __init__(self, names: dict[str, Any], reads: dict[str, list[str]]) -> None:
        self.names, self.reads = names, reads
        self.calls: dict[str, _Calls] = {}
        self.is_copying = False  # which may itself call a method, such as __hash__

    def wrap(self, name: str) -> None:
        """Follow a function that has just been defined. An earlier one of that name is no more."""
        function = function_in(self.names, name)
        if "." not in name or isinstance(function, FunctionType):
            put_function(self.names, name, self._recording(name, function))
        elif isinstance(function, staticmethod):
            put_function(self.names, name, staticmethod(self._recording(name, function)))

    def _recording(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        calls = self.calls[name] = _Calls()
        signature = inspect.signature(function)

        @functools.wraps(function)
        def recording(*arguments: Any, **named: Any) -> Any:
            calls.count += not self.is_copying
            number = calls.count
            if self.is_copying or not calls.wants(number):
                return function(*arguments, **named)
            call, self.is_copying = dict[str, Any](), True
            with suppress(Exception):  # an open file, say, cannot be copied
                # By position where it can be, since a pupil may rename a parameter.
                bound = signature.bind(*arguments, **named)
                call["arguments"] = frozen((bound.args, bound.kwargs))
                call["settings"] = {
                    each: self.names[each]
                    for each in self.reads[name]
                    if type(self.names.get(each, ...)) in _SIMPLE.__args__
                }
            before, self.is_copying = _generators(), False
            try:
                result = function(*arguments, **named)
                if call and not isinstance(result, Iterator):
                    call["result"] = plain(result)
                return result
            finally:
                if call:
                    after = _generators()
                    call["chance"] = {k: v for k, v in before.items() if v != after[k]}
                    calls.add(number, call)

        return recording

    def recorded(self) -> dict[str, list[dict[str, Any]]]:
        """The calls of each function that was called."""
        self.is_copying = True
        found = {
            name: [calls.kept[at] for at in sorted(calls.kept)]
            for name, calls in self.calls.items()
            if calls.count
        }
        # Only a variable that moves, as in `for k in ...`, is part of the call.
        every = [call for calls in found.values() for call in calls]
        moving = {
            name
            for call in every
            for name, value in call["settings"].items()
            if type(last := self.names.get(name)) is not type(value) or last != value
        }
        for call in every:
            call["settings"] = {k: v for k, v in call["settings"].items() if k in moving}
        return found


class Writer:
    """Writes the arguments of calls in Python, naming the program's variables if it can."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.known: dict[str, str] = {}
        arrays = (name for name, each in names.items() if getattr(each, "__name__", 0) == "numpy")
        self.numpy = next(arrays, "numpy")
        for name, value in names.items():
            if not name.startswith("_") and not isinstance(value, _SIMPLE):
                self.known.setdefault(repr(plain(value)), name)
        for name in list(self.known.values()):
            if isinstance(rows := names[name], list) or _dimensions(rows) > 1:
                for at, row in enumerate(rows[:_LONGEST_SEARCH]):
                    self.known.setdefault(repr(plain(row)), f"{name}[{at}]")

    def written(self, value: Any) -> str:
        text, is_array = repr(plain(value)), _dimensions(value)
        is_object = "Ellipsis" in text
        if text in self.known and (is_object or len(text) > _MOST_WRITTEN):
            return self.known[text]
        if type(value) is list:
            return f"[{', '.join(map(self.written, value[:_LONGEST_LITERAL]))}]"
        return f"{self.numpy}.array({text})" if is_array else repr(value) if is_object else text

    def arguments(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> list[str]:
        texts = [self.written(each)[:_LONGEST_LITERAL] for each in arguments]
        return texts + [f"{k}={self.written(v)[:_LONGEST_LITERAL]}" for k, v in named.items()]


def _dimensions(value: Any) -> int:
    return value.ndim if type(value).__name__ == "ndarray" else 0


def _generators() -> dict[str, Any]:
    """The state of each shared source of random numbers that is loaded, by its module."""
    states = {}
    if module := sys.modules.get("random"):
        states["random"] = module.getstate()
    if module := sys.modules.get("numpy.random"):
        name, keys, *rest = module.get_state()
        states["numpy.random"] = name, keys.tolist(), *rest
    return states
