"""The largest eigenvalues of a symmetric matrix whose spectrum lies in [−1, 1]."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.control import Control

Product = Callable[[Floats], Floats]  # the matrix times a block of columns, as a new array

SHOWN_BEYOND_K = 7
_SPARE_COLUMNS = 3
_DEGREES = (10, 20, 40, 60, *[100] * 40)
_TOLERANCE = 0.01  # about the sine of the angle between the vectors found and the true ones
_RESOLUTION = 1e-5  # eigenvalues closer than this count as equal


@dataclass(frozen=True, eq=False)
class Spectrum:
    values: Floats  # descending; k of them or more
    vectors: Floats  # (n, k or more)
    converged: bool = True


def dense_spectrum(matrix: Floats, k: int) -> Spectrum:
    # SciPy's eigh could skip the other vectors, but it holds the GIL.
    values, vectors = np.linalg.eigh(matrix)
    return Spectrum(values[::-1][: k + SHOWN_BEYOND_K], vectors[:, ::-1][:, :k].copy())


def block_width(k: int) -> int:
    return k + _SPARE_COLUMNS


def filtered_spectrum(times: Product, block: Floats, k: int, control: Control) -> Spectrum:
    """Subspace iteration with a Chebyshev filter, from the columns of `block`.

    A graph in several pieces has the eigenvalue 1 several times. A block finds every copy, where
    ARPACK's single vector can miss some without a word.
    """
    spectrum, _ = _ritz(times, block)
    for degree in _DEGREES:
        cutoff = float(np.clip(spectrum.values[-1], 0, 1 - 4 / degree**2))
        block = _filtered(times, spectrum.vectors, cutoff, degree, control)
        spectrum, errors = _ritz(times, block)
        gaps = np.maximum(spectrum.values[:k] - spectrum.values[-1], _RESOLUTION)
        if (errors[:k] <= _TOLERANCE * gaps).all():
            return Spectrum(spectrum.values[:k], spectrum.vectors)
    return Spectrum(spectrum.values[:k], spectrum.vectors, converged=False)


def _ritz(times: Product, block: Floats) -> tuple[Spectrum, Floats]:
    """The best eigenvectors within the span of `block`, and the length of their residuals."""
    basis = np.ascontiguousarray(np.linalg.qr(block)[0])
    image = times(basis)
    values, turn = np.linalg.eigh(basis.T @ image)
    values, turn = values[::-1], turn[:, ::-1].copy()
    vectors = basis @ turn
    return Spectrum(values, vectors), np.linalg.norm(image @ turn - vectors * values, axis=0)


def _filtered(
    times: Product, block: Floats, cutoff: float, degree: int, control: Control
) -> Floats:
    """Apply the polynomial that stays small on [−1, cutoff] and grows fastest above it."""
    middle, radius = (cutoff - 1) / 2, (cutoff + 1) / 2
    # Beyond this degree the leading vector would drown the others in rounding errors.
    degree = min(degree, int(20 / np.arccosh((1 - middle) / radius)))
    earlier, current = block, (times(block) - middle * block) / radius
    for _ in range(degree - 1):
        control.check()
        following = times(current)
        following -= middle * current
        following *= 2 / radius
        following -= earlier
        earlier, current = current, following
    return current
