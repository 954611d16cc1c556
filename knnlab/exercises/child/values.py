"""Values on their way to a program, as pickles, and on their way back, as plain Python."""

import _pickle as pickle
import io
import marshal
import sys
from collections.abc import Iterable, Mapping
from itertools import islice
from os import PathLike
from types import CellType, FunctionType
from typing import Any

KIND = ...  # the key under which the dictionary that stands for an object holds its class's name
_MOST_VALUES, _MOST_YIELDED, _DEEPEST = 500_000, 10_000, 40


def plain(value: Any, consume: bool = False) -> Any:
    """A copy made of built-in types alone. An object becomes a dictionary of its attributes. If
    `consume`, an iterator becomes the list of its items."""
    left = _MOST_VALUES
    above: set[int] = set()

    def copy(value: Any) -> Any:
        nonlocal left
        left -= 1
        kind = type(value)
        if kind is float or kind is str or kind is int or kind is bool or value is None:
            return value
        if left < 0 or len(above) > _DEEPEST or id(value) in above:
            return {KIND: "…"}
        above.add(id(value))
        try:
            return opened(value)
        finally:
            above.discard(id(value))

    def key(value: Any) -> Any:
        try:
            hash(copied := copy(value))
        except TypeError:
            return repr(copied)
        return copied

    def opened(value: Any) -> Any:
        kind = type(value)
        if isinstance(value, list | tuple):
            items = [copy(each) for each in value[: max(left, 1)]]
            return items if isinstance(value, list) else tuple(items)
        if isinstance(value, Mapping):
            return {key(name): copy(each) for name, each in islice(value.items(), max(left, 1))}
        if isinstance(value, set | frozenset):
            return frozenset(map(key, value))
        if callable(value) and hasattr(value, "__name__"):
            return {KIND: value.__name__}
        if hasattr(kind, "tolist"):  # NumPy
            return copy(value.tolist()) if value.size <= left else {KIND: "…"}
        if hasattr(kind, "to_dict") and kind.__module__ != "__main__":  # pandas
            return copy(value.to_dict())
        if isinstance(value, str | bytes | complex | PathLike):
            return str(value)
        if kind.__module__ == "__main__":
            names = getattr(value, "__dict__", None) or getattr(kind, "__slots__", ())
            held = {name: copy(getattr(value, name)) for name in names if hasattr(value, name)}
            return {KIND: kind.__name__, **held}
        if hasattr(kind, "__float__"):
            return float(value)
        if isinstance(value, Iterable) and (consume or hasattr(kind, "__len__")):
            return [copy(each) for each in islice(value, _MOST_YIELDED)]
        is_date = kind.__module__ == "datetime"
        return str(value) if is_date else {KIND: kind.__name__}

    return copy(value)


class _Freezer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """A lambda has no name to be found by, so it travels as its code and the data it reads."""
        if not isinstance(value, FunctionType) or "<" not in value.__qualname__:
            return NotImplemented
        held = [cell.cell_contents for cell in value.__closure__ or ()]
        read = {
            name: each
            for name in value.__code__.co_names
            if not callable(each := value.__globals__.get(name, len))
            and not hasattr(each, "__spec__")
        }
        return _function, (marshal.dumps(value.__code__), value.__defaults__, held, read)


def _function(code: bytes, defaults: Any, held: list[Any], read: dict[str, Any]) -> FunctionType:
    names = vars(sys.modules["__main__"]) | read
    return FunctionType(marshal.loads(code), names, None, defaults, tuple(map(CellType, held)))


def frozen(value: Any) -> bytes:
    _Freezer(file := io.BytesIO()).dump(value)
    return file.getvalue()


def function_in(names: dict[str, Any], name: str) -> Any:
    """The function or "Class.method" of this name among a program's globals, or None."""
    owner, _, method = name.rpartition(".")
    return vars(kind).get(method) if isinstance(kind := names.get(owner), type) else names.get(name)


def put_function(names: dict[str, Any], name: str, function: Any) -> None:
    owner, _, method = name.rpartition(".")
    if isinstance(kind := names.get(owner), type):
        setattr(kind, method, function)
    else:
        names[name] = function
