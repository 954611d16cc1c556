"""A rough but quick inverse of a graph's Laplacian, which speeds up the search for eigenvectors."""

from typing import Any

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.control import Control

_PATCH = 12  # points merged into one at each level
_SOLVED_EXACTLY = 500
_DAMPING = 0.8
_BOOST = 1.7  # flat patches are stiffer than the graph, so their correction falls short
_SHIFT = 1e-7  # the Laplacian itself is singular


class Multigrid:
    """Smooths on the graph, and corrects on a coarser one whose points are patches of it."""

    def __init__(self, laplacian: Any, null_vector: Floats, control: Control) -> None:
        """`null_vector` is a positive vector that the Laplacian sends to nearly 0."""
        from scipy.sparse import eye_array

        control.check()
        size = laplacian.shape[0]
        self._matrix = laplacian
        self._coarser: Multigrid | None = None
        if size <= _SOLVED_EXACTLY:
            self._inverse = np.linalg.inv((laplacian + _SHIFT * eye_array(size)).toarray())
            return
        self._step = _DAMPING / (laplacian.diagonal()[:, None] + _SHIFT)
        self._prolong, coarse_null = _patches(laplacian, null_vector)
        self._restrict = self._prolong.T.tocsr()
        self._coarser = Multigrid(self._restrict @ laplacian @ self._prolong, coarse_null, control)

    def solve(self, block: Floats) -> Floats:
        if self._coarser is None:
            return np.asarray(self._inverse @ block)
        solution: Floats = self._step * block
        left = self._restrict @ (block - self._matrix @ solution)
        solution += self._prolong @ (_BOOST * self._coarser.solve(left))
        solution += self._step * (block - self._matrix @ solution)
        return solution


def _patches(laplacian: Any, null_vector: Floats) -> tuple[Any, Floats]:
    """Each point joins its nearest seed, in edges. Column j is the unit null vector of patch j."""
    from scipy.sparse import csr_array

    seeds = np.arange(0, len(null_vector), _PATCH)
    patch_of = _nearest_seeds(laplacian.tocsr(), seeds)
    reached = np.flatnonzero(patch_of >= 0)
    patch = patch_of[reached]
    lengths = np.sqrt(np.bincount(patch, np.square(null_vector[reached])))
    values = null_vector[reached] / lengths[patch]
    return csr_array((values, (reached, patch)), shape=(len(null_vector), len(seeds))), lengths


def _nearest_seeds(graph: Any, seeds: Ints) -> Ints:
    """Which seed each point is fewest edges from, or −1. SciPy's own search holds the GIL."""
    nearest = np.full(graph.shape[0], -1)
    nearest[seeds], front = np.arange(len(seeds)), seeds
    while len(front):
        edges = graph[front].tocoo()
        new = np.flatnonzero(nearest[edges.col] < 0)
        new = new[np.argsort(-np.abs(edges.data[new]), kind="stable")]  # the strongest edge wins
        ends, first = np.unique(edges.col[new], return_index=True)
        nearest[ends], front = nearest[front[edges.row[new[first]]]], ends
    return nearest
