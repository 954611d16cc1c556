"""A table from the named arrays of a NumPy or MATLAB file. Nothing is ever unpickled.

One array gives the features, and those of its length go beside it.
"""

import io
import math
import re
import struct
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document.model import unused_name
from knnlab.files import limits
from knnlab.files.reading import READING
from knnlab.files.tables import titles
from knnlab.files.tables.cells import JOINT, Cells, Heading, Numbers, RawTable, TableColumn, Use
from knnlab.files.tables.formats.kinds import zip_members
from knnlab.files.tables.numbers import looks_numeric, read_numbers
from knnlab.files.tables.text import folded, quoted
from knnlab.i18n import Message, msg

_NPY, _MAT = b"\x93NUMPY", b"MATLAB 5.0 MAT-file"
# MATLAB 4 has no signature: five integers, in either byte order, come before the first name.
_MAT4 = re.compile(
    rb"(?s)([\0-4]\0{3}.{8}[\0\1]\0{3}[\2-@]\0{3}|\0\0[\3\4].{9}\0{3}[\0\1]\0{3}[\2-@])[A-Za-z]"
)
_MATRIX, _COMPRESSED = 14, 15
_ELEMENTS = {*range(1, 19)} - {8, 10, 11}
_SPARSE_PARTS = {"format.npy", "shape.npy", "data.npy"}
_PLAIN_KINDS = "biufUSM"  # truths, numbers, texts and dates
_PIECE = 5000

Array = NDArray[Any]
Arrays = dict[str, Array | None]  # None for one that holds something else


def holds_arrays(content: bytes) -> bool:
    members = zip_members(content)
    return (
        content.startswith(_NPY)
        or _is_matlab(content)
        or (bool(members) and all(name.endswith(".npy") for name in members))
    )


def _is_matlab(content: bytes) -> bool:
    return content.startswith(_MAT) or _MAT4.match(content) is not None


def read_arrays(content: bytes) -> Arrays:
    """The arrays by name, without the lone numbers and texts that are saved beside the data."""
    try:
        with warnings.catch_warnings(action="ignore"):
            found = _matlab(content) if _is_matlab(content) else _numpy(content)
            arrays = {name: _plain(value) for name, value in found}
    except (InputError, MemoryError):
        raise
    except Exception as error:  # these readers fail in many ways on a damaged file
        raise InputError(msg("The file of arrays is damaged or cut short.")) from error
    return {name: a for name, a in arrays.items() if a is None or (a.ndim and a.size)}


def _numpy(content: bytes) -> Iterator[tuple[str, Any]]:
    if content.startswith(_NPY):
        yield "x", _npy(content)
        return
    archive = zipfile.ZipFile(io.BytesIO(content))
    limits.check_bytes(sum(f.file_size for f in archive.infolist()), limits.MAX_TABLE_BYTES)
    if set(archive.namelist()) >= _SPARSE_PARTS:
        from scipy.sparse import load_npz

        yield "x", load_npz(io.BytesIO(content))
        return
    for name in archive.namelist():
        yield name.removesuffix(".npy"), _npy(archive.read(name))


def _npy(content: bytes) -> NDArray[Any] | None:
    try:
        return np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    except ValueError as error:
        if "allow_pickle" in str(error):
            return None
        raise


def _matlab(content: bytes) -> Iterator[tuple[str, Any]]:
    from scipy.io import loadmat, whosmat

    if content.startswith(_MAT):
        _check_elements(memoryview(content)[128:], "<" if content[126:128] == b"IM" else ">")
    for _, shape, kind in whosmat(io.BytesIO(content)):
        if kind != "sparse":
            limits.check_cells(math.prod(shape), limits.MAX_CELLS)
    return _fields(loadmat(io.BytesIO(content), simplify_cells=True), "")


def _check_elements(data: memoryview, order: str) -> list[int]:
    """The types of MATLAB's tagged elements. A damaged one would make SciPy crash the program."""
    kinds, at = [], 0
    while at < len(data):
        kind, size = struct.unpack_from(f"{order}II", data, at)
        if kind >> 16:  # a small element, whose content is inside its tag
            kind, size = kind & 0xFFFF, 0
        body = data[at + 8 : at + 8 + size]
        if len(body) < size or kind not in _ELEMENTS:
            raise ValueError(kind)
        if kind == _COMPRESSED:
            whole = zlib.decompressobj().decompress(body, limits.MAX_TABLE_BYTES + 1)
            limits.check_bytes(len(whole), limits.MAX_TABLE_BYTES)
            _check_elements(memoryview(whole), order)
        elif kind == _MATRIX and (parts := _check_elements(body, order)):
            (flags,) = struct.unpack_from(f"{order}I", body, 8)
            # Flags, shape, name and values; two indexes more if sparse, and one part if complex.
            count = 4 + 2 * (flags & 0xFF == 5) + bool(flags & 0x800)
            if 4 <= flags & 0xFF <= 15 and (len(parts) != count or _MATRIX in parts):
                raise ValueError(flags)
        kinds.append(kind)
        at += 8 + size + (0 if kind == _COMPRESSED else -size % 8)
    return kinds


def _fields(record: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}.")
        elif not name.startswith("__"):
            yield prefix + name, value


def _plain(value: Any) -> NDArray[Any] | None:
    """A dense array of numbers, texts or dates, or None if the value is anything else."""
    if hasattr(value, "toarray"):
        limits.check_shape(value.shape[0], math.prod(value.shape[1:]))
        if hasattr(value, "check_format"):  # a wrong index would be written out of bounds
            value.check_format()
        value = value.toarray()
    if value is None:
        return None
    array = np.asarray(value)
    if array.dtype == object:  # a cell array of MATLAB, where an empty text is an empty array
        cells = [cell if np.size(cell) else "" for cell in array.flat]
        if all(isinstance(cell, str | int | float) for cell in cells):
            return np.array(cells).reshape(array.shape)
    kinds = [array.dtype[name] for name in array.dtype.names or ()] or [array.dtype]
    return array if all(each.kind in _PLAIN_KINDS for each in kinds) else None


class _ArrayCells(Cells):
    """The cells of an array, put into text only when asked for, which most never are."""

    def __init__(self, array: Array) -> None:
        self._array = array

    @cached_property
    def pieces(self) -> list[str]:  # type: ignore[override]
        starts = range(0, len(self._array), _PIECE)
        return [JOINT.join(_texts(self._array[at : at + _PIECE])) for at in starts]

    def first(self, count: int) -> list[str]:
        return _texts(self._array[:count])


def _texts(array: Array) -> list[str]:
    if array.dtype.kind == "S":
        array = np.char.decode(array, errors="replace")
    texts = [text.replace(JOINT, "") for text in array.astype(str).tolist()]
    return [text.removesuffix(".0") for text in texts] if array.dtype.kind == "f" else texts


def table_of(columns: Sequence[tuple[Heading, Array]], control: Control) -> RawTable:
    size = len(columns[0][1])
    limits.check_shape(size, len(columns))
    typed = []
    for done, (heading, array) in enumerate(columns):
        control.report(done / len(columns), READING)
        cells = _ArrayCells(array)
        if array.dtype.kind in "biuf":
            cells = _ArrayCells(array.astype(int)) if array.dtype == bool else cells
            numbers: Numbers | None = Numbers(array.astype(float), np.empty(0, dtype=int))
        else:
            numbers = read_numbers(cells, ".", control) if looks_numeric(cells) else None
        typed.append(TableColumn(heading, cells, numbers))
    header = not all(heading.unnamed for heading, _ in columns if heading.use is not Use.LABEL)
    return RawTable(columns=tuple(typed), lines=1 + np.arange(size), header=header, is_text=False)


def array_table(content: bytes, wanted: str | None, control: Control) -> RawTable:
    control.report(None, READING)
    arrays = read_arrays(content)
    if len(arrays) > 1:
        arrays |= {
            n: a.argmax(axis=1) for n, a in arrays.items() if a is not None and _is_one_hot(n, a)
        }
    name, main = _choose(arrays, wanted)
    vectors = {
        other: array.ravel()
        for other, array in arrays.items()
        if array is not None and other != name and _is_vector(array)
    }
    choices: list[Message] = []
    cautions: list[Message] = []
    if len(arrays) > 1 and wanted is None:
        names = quoted(list(arrays))
        choices.append(msg("Array “{name}” is read, out of {names}.", name=name, names=names))
    if unread := [other for other, array in arrays.items() if array is None]:
        cautions.append(
            msg("Left out, as neither plain numbers nor text: {names}.", names=quoted(unread))
        )
    if main.dtype.names:
        columns = [(Heading(field), main[field].ravel()) for field in main.dtype.names]
    elif main.shape in ((main.size,), (main.size, 1)):
        columns = [(Heading(name, unnamed=len(arrays) == 1), main.ravel())]
    else:
        main = _by_rows(main, list(vectors.values()), cautions)
        limits.check_shape(*main.shape)
        columns = list(zip(_headings(main, vectors), main.T, strict=True))
    beside = {other: each for other, each in vectors.items() if len(each) == len(columns[0][1])}
    matrix = len(columns) > 1
    label = _label(name, beside) if matrix else None
    for other, vector in beside.items():
        use = Use.LABEL if other == label else Use.IGNORED if matrix else None
        columns.append((Heading(unused_name(other, {h.name for h, _ in columns}), use), vector))
    table = replace(table_of(columns, control), choices=choices, cautions=cautions)
    return table if len(arrays) == 1 else replace(table, sheets=tuple(arrays), sheet=name)


def _is_vector(array: Array) -> bool:
    return array.size == max(array.shape) and not array.dtype.names


def _named_like_label(name: str) -> bool:
    return not {"y", *titles.LABEL}.isdisjoint(folded(name).split())


def _is_one_hot(name: str, array: Array) -> bool:
    """Classes kept as a column each, with one 1 a row."""
    if not _named_like_label(name) or array.ndim != 2 or array.dtype.kind not in "biuf":
        return False
    return bool(np.isin(array, (0, 1)).all() and (array.sum(axis=1) == 1).all())


def _choose(arrays: Arrays, wanted: str | None) -> tuple[str, Array]:
    """Unless one is named, the matrix of numbers with the most cells that is not square."""
    if wanted is not None and wanted not in arrays:
        raise InputError(
            msg(
                "There is no array “{name}”. The arrays are {names}.",
                name=wanted,
                names=quoted(list(arrays), limit=20),
            )
        )
    usable = [(n, a) for n, a in arrays.items() if a is not None and wanted in (None, n)]
    if not usable:
        raise InputError(
            msg(
                "There is no array of plain numbers or text to read. Python objects and MATLAB "
                "tables are not read: save a matrix of numbers, or a CSV file."
            )
        )

    def merit(array: Array) -> tuple[int, ...]:
        square = array.shape == (len(array), len(array))  # distances or links, more likely
        return array.dtype.kind not in "USM", not _is_vector(array), not square, array.size

    return max(usable, key=lambda each: merit(each[1]))


def _by_rows(array: Array, vectors: list[Array], cautions: list[Message]) -> Array:
    """The array with one point a row. MATLAB users often keep one a column, as the classes show."""
    sizes = {len(each) for each in vectors if len(np.unique(each)) <= len(each) / 2}
    if array.shape[-1] in sizes and all(len(each) != len(array) for each in vectors):
        array = np.moveaxis(array, -1, 0)
        cautions.append(msg("Each column of the array is read as a point, to match the classes."))
    if array.ndim > 2:
        shape = " × ".join(map(str, array.shape[1:]))
        cautions.append(msg("Each block of {shape} values is read as one row.", shape=shape))
    return array.reshape(len(array), -1)


def _headings(matrix: Array, vectors: dict[str, Array]) -> list[Heading]:
    """A matrix's headings: from an array of as many different texts, or else by position."""
    height, width = matrix.shape
    for other, vector in vectors.items():
        if vector.dtype.kind in "US" and len(vector) == width != height:
            names = [text.strip() for text in _texts(vector)]
            if len(set(names) - {""}) == width and re.search("feat|col|var|attr", other, re.I):
                return list(map(Heading, names))
    return [Heading(f"x{at + 1}", unnamed=True) for at in range(width)]


def _label(main: str, vectors: dict[str, Array]) -> str | None:
    """The vector of classes: named like a label, or with repeats. y_test goes with X_test."""
    named = list(filter(_named_like_label, vectors))
    likely = named or [n for n, each in vectors.items() if len(np.unique(each)) <= len(each) / 2]
    return max(likely, key=lambda name: SequenceMatcher(None, main, name).ratio(), default=None)
