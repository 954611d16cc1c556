"""Large tables that are mostly zeros, such as the words of texts, kept without their zeros.

`SparseRows` goes wherever an (n, d) array does, and is annotated as one. What it cannot do
sparsely, it does on a dense copy: code that knows nothing of it is right, if slower.
"""

from collections.abc import Sequence
from functools import cached_property, partialmethod
from typing import Any, cast

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from knnlab.core.arrays import Floats, Ints

MOST_DENSE_CELLS = 250_000  # a table this small is quicker as an array than SciPy is to load


class SparseRows(NDArrayOperatorsMixin):
    """A read-only table of finite numbers, held as SciPy's compressed sparse rows.

    A selection of rows stays sparse. A single row, any cells and a `copy()` are plain arrays.
    """

    ndim, dtype = 2, np.dtype(float)

    def __init__(self, matrix: Any) -> None:
        self.matrix, self.shape = matrix, matrix.shape
        self.size = matrix.shape[0] * matrix.shape[1]
        self.nbytes = matrix.data.nbytes + matrix.indices.nbytes + matrix.indptr.nbytes

    def __len__(self) -> int:
        return int(self.shape[0])

    def __getitem__(self, key: Any) -> Any:
        rows, *columns = key if isinstance(key, tuple) else (key,)
        if isinstance(rows, int | np.integer):
            row, at = np.zeros(self.shape[1]), range(len(self))[rows]
            stored = slice(*self.matrix.indptr[at : at + 2])
            row[self.matrix.indices[stored]] = self.matrix.data[stored]
            return row[*columns]
        if isinstance(rows, slice) or np.ndim(rows) == 1:
            if not columns:
                return SparseRows(self.matrix[rows])
            if isinstance(columns[0], int | np.integer):
                return self.matrix[:, columns].toarray()[rows, 0]
            if isinstance(columns[0], slice) or (isinstance(rows, slice) and np.ndim(columns[0])):
                return self.matrix[rows][:, columns[0]].toarray()
        return np.asarray(self)[key]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.asarray(self.matrix.toarray(), dtype)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(name)
        return getattr(np.asarray(self), name)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if ufunc is np.isnan:
            return np.broadcast_to(False, self.shape)
        if ufunc is np.matmul and inputs[0] is self:
            return self.matrix @ np.asarray(inputs[1])
        dense = (np.asarray(each) if is_sparse(each) else each for each in inputs)
        return getattr(ufunc, method)(*dense, **options)

    def _reduced(self, name: str, axis: int | None = None, **options: Any) -> Any:
        if not self.size or options.keys() - {"initial"}:
            return getattr(np.asarray(self), name)(axis, **options)
        found = getattr(self.matrix, name)(axis=axis)
        found = found.toarray().ravel() if hasattr(found, "toarray") else found
        if "initial" in options:
            return getattr(np, name)(np.broadcast_arrays(found, options["initial"]), axis=0)
        return found

    min = partialmethod(_reduced, "min")
    max = partialmethod(_reduced, "max")
    sum = partialmethod(_reduced, "sum")
    mean = partialmethod(_reduced, "mean")

    def any(self, axis: int | None = None) -> Any:
        return abs(self.matrix).sum(axis=axis) > 0

    @cached_property
    def squares(self) -> Floats:
        """(n,) the squared length of each row."""
        return np.asarray(self.matrix.power(2) @ np.ones(self.shape[1]))


ARRAYS = (np.ndarray, SparseRows)  # for `isinstance`


def is_sparse(points: object) -> bool:
    return isinstance(points, SparseRows)


def matrix_of(points: Floats) -> Any:
    """The points as a CSR array of SciPy's, whichever way they are held."""
    from scipy.sparse import csr_array

    return cast(SparseRows, points).matrix if is_sparse(points) else csr_array(points)


def sparse_rows(matrix: Any) -> Floats:
    """The reverse of `matrix_of`."""
    return cast(Floats, SparseRows(matrix.tocsr()))


def from_cells(rows: Ints, columns: Ints, cells: Floats, shape: tuple[int, int]) -> Floats:
    """A table that is 0 but for these cells: sparse, unless it is small."""
    if shape[0] * shape[1] <= MOST_DENSE_CELLS:
        table = np.zeros(shape)
        table[rows, columns] = cells
        return table
    from scipy.sparse import csr_array

    return sparse_rows(csr_array((cells, (rows.astype(np.int32), columns.astype(np.int32))), shape))


def stacked(tables: Sequence[Floats]) -> Floats:
    """The rows of the tables, one after another: sparse if the first table is."""
    if not is_sparse(tables[0]):
        return np.concatenate(tables)
    from scipy.sparse import vstack

    return sparse_rows(vstack([matrix_of(each) for each in tables]))


def squared_lengths(points: Floats) -> Floats:
    """(n,) of the rows."""
    return cast(SparseRows, points).squares if is_sparse(points) else np.vecdot(points, points)


def fingerprints(points: Floats) -> Floats:
    """A narrow array whose rows are equal where the points are: these themselves, if dense.

    Sparse rows are projected on random directions, along all of which only copies agree.
    """
    if not is_sparse(points):
        return points
    return points @ np.random.default_rng(0).standard_normal((points.shape[1], 3))


def without_shared_zeros(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Pairs of rows as two narrow arrays, less the columns where both rows of a pair are 0.

    The others keep their order, so every distance within a pair is the same to the last digit.
    """
    both = matrix_of(first) + 1j * matrix_of(second)
    counts = np.diff(both.indptr)
    packed = np.zeros((len(counts), counts.max(initial=1)), complex)
    packed[np.arange(packed.shape[1]) < counts[:, None]] = both.data
    return packed.real, packed.imag


def as_bytes(points: Floats) -> NDArray[np.void]:
    """Each row as one value, which is far quicker to sort than its columns in turn."""
    return np.ascontiguousarray(points).view(f"V{points[0].nbytes}").ravel()
