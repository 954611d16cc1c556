"""The graph of nearest neighbours, and the kernel that says how well it connects two points."""

from collections import deque
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from typing import Any, Self
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Control
from knnlab.core.links import Links
from knnlab.core.neighbours.search import PointIndex, nearest_others
from knnlab.core.numerics.blocks import row_blocks
from knnlab.core.numerics.centres import (
    cluster_means,
    nearest_centres,
    squared_distances,
    squared_gaps,
)
from knnlab.core.numerics.pca import principal_axes
from knnlab.core.numerics.sparse import as_bytes, fingerprints, is_sparse
from knnlab.core.numerics.wild_cells import tamed
from knnlab.i18n import msg

MAX_NODES = 2500
MAX_AXES = 40
NEIGHBOURS = 15
SHARPNESS = 4.0  # an edge as long as its ends' reach has a weight of exp(−SHARPNESS)
LEAK = 0.01  # the share of a colour that is lost at each edge
SHRINKAGE = 0.1  # of the neighbours' covariance, towards a sphere
SLIGHT_EDGE = 1e-3  # a weight that joins nothing
FEWEST_ROWS = 3  # of an island: fewer are strays
RARE = 1 / 3  # an island has at most this share of the rows of the largest piece
FAR = 2.0  # its gap to every other node, in root-mean-square radii of the pieces
_ATTACHMENTS = 5  # the nodes from which a row outside the sample takes its scores
_LONGEST_GAP = 20  # times the median: a longer one leads out of a cluster
_PILOTS = 64  # sampled rows, from which the others' distances are measured
_REMOTE = 3  # times the median of those distances
_REMOTE_SHARE = 0.08  # of the sample, at most
_STEPS = 2.0**34
_RANK = 96
_INVERTED_WHOLE = 100
_BLOCK_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class NeighbourGraph:
    """The graph of the distinct points, or of a sample of them. It ignores the links."""

    given: Floats  # (n, any) the `fingerprints` of the points, by which `graph_of` knows them
    rows: Ints  # (m,) the first row at each node, ascending
    places: Floats  # (n, axes) every row, in the space where neighbours are found
    unwhitened: Floats  # (m, axes) the nodes, at their true distances but for a factor
    neighbours: Ints  # (m, count) nodes, nearest first
    weights: Floats  # (m, count) of the edges to them
    kernel: NDArray[np.float32]  # (m, m) G, with a unit diagonal
    attachment: Any  # (n, m) CSR array whose rows add up to 1: a row as a mean of nodes
    node_of: Ints  # (n,) the nearest node
    seed: int
    _eigenvectors: dict[int, Floats] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, points: Floats, seed: int, control: Control) -> Self:
        control.report(None, msg("Joining each point to its neighbours…"))
        given, points = fingerprints(points).copy(), tamed(points)
        first_copy = _first_copies(fingerprints(points))
        rows: Ints = np.flatnonzero(first_copy == np.arange(len(points)))
        if len(rows) > MAX_NODES:
            rows = _sample(points, rows, seed, control)
        count = min(NEIGHBOURS, round(len(rows) ** 0.5), len(rows) - 1)
        places = _reduced(points, rows, control)
        unwhitened = places[rows]
        places = places @ _whitening(unwhitened, count, control)
        neighbours, distances = nearest_others(places[rows], count, control)
        weights = _edge_weights(neighbours, distances**2)
        kernel = _kernel(neighbours, weights, control)
        attachment, node_of = _attach(places, rows, first_copy, control)
        return cls(
            given, rows, places, unwhitened, neighbours, weights, kernel, attachment, node_of, seed
        )

    @cached_property
    def masses(self) -> Floats:
        """How many rows each node stands for."""
        return np.bincount(self.node_of, minlength=len(self.rows)).astype(float)

    @cached_property
    def islands(self) -> Ints:
        """(m,) The island of each node, or NONE: a piece of the graph that is small and far.

        They weigh too little to get one of the kernel's leading eigenvectors. They are numbered
        from the one that would add most to the SSE of another cluster.
        """
        places, masses = self.unwhitened, self.masses
        first, rank = np.nonzero(self.weights > SLIGHT_EDGE)
        edges = Links.of(np.column_stack([first, self.neighbours[first, rank]]))
        pieces = Groups.of(len(places), edges)
        count, piece_of = pieces.count, pieces.of_point
        rows = np.bincount(piece_of, masses)
        radii = squared_gaps(places, piece_of, cluster_means(places, piece_of, count))
        least_gap, worth = FAR**2 * np.average(radii, weights=masses), {}
        for piece in np.flatnonzero((rows >= FEWEST_ROWS) & (rows < RARE * rows.max())):
            inside = piece_of == piece
            if (gap := squared_distances(places[inside], places[~inside]).min()) > least_gap:
                worth[piece] = rows[piece] * gap
        numbers = np.full(count, NONE)
        numbers[sorted(worth, key=worth.__getitem__, reverse=True)] = np.arange(len(worth))
        return numbers[piece_of]

    def eigenvectors(self, k: int) -> Floats:
        """(m, r) Enough leading eigenvectors of G for k clusters, each times √eigenvalue."""
        rank = min(len(self.rows), _RANK * (1 + 2 * k // _RANK))
        if rank not in self._eigenvectors:
            # Subspace iteration from random vectors, then the exact problem within their span.
            basis = np.random.default_rng(0).standard_normal((len(self.rows), rank), np.float32)
            for _ in range(4):
                basis = np.linalg.qr(self.kernel @ basis)[0]
            values, vectors = np.linalg.eigh((basis.T @ self.kernel @ basis).astype(float))
            self._eigenvectors[rank] = basis @ (vectors * np.sqrt(np.maximum(values, 0)))
        return self._eigenvectors[rank]

    def cuts(self, clusters: Ints) -> tuple[Floats, Floats]:
        """For clusters of nodes: the share of the edge weight that leaves each, and its volume."""
        ends = np.broadcast_arrays(clusters[:, None], clusters[self.neighbours])
        both, weights = np.concatenate(ends, axis=None), np.tile(self.weights.ravel(), 2)
        weights /= weights.sum() or 1
        crossing = np.tile((ends[0] != ends[1]).ravel(), 2)
        k = clusters.max() + 1
        cuts, volumes = (np.bincount(both, each, k) for each in (weights * crossing, weights))
        return cuts.astype(float), volumes.astype(float)

    def normalised_cut(self, clusters: Ints, k: int) -> float:
        """The sum, over k clusters of nodes, of cut over volume. An empty one counts 1."""
        cuts, volumes = self.cuts(clusters)
        return float((cuts / (volumes + 1e-30)).sum() + k - np.count_nonzero(volumes))

    def closeness(self, first: Ints | int, second: Ints | int) -> Floats:
        """The kernel G between rows, which are broadcast against each other."""
        return np.asarray(self.kernel[self.node_of[first], self.node_of[second]], dtype=float)


_in_use: WeakSet[NeighbourGraph] = WeakSet()
_latest: deque[NeighbourGraph] = deque(maxlen=1)
_lock = Lock()


def graph_of(points: Floats, seed: int, control: Control) -> NeighbourGraph:
    """The graph of these points, reused for as long as it is the latest or something holds it."""
    with _lock:
        known = list(_in_use)
    given = fingerprints(points)
    alike = (each for each in known if each.seed == seed and np.array_equal(each.given, given))
    graph = next(alike, None) or NeighbourGraph.of(points, seed, control)
    with _lock:
        _in_use.add(graph)
        _latest.append(graph)
    return graph


def _first_copies(points: Floats) -> Ints:
    """For each row, the first row that holds the very same point."""
    keys = as_bytes(points + 0.0)  # which turns −0 into 0
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first[inverse]


def _sample(points: Floats, rows: Ints, seed: int, control: Control) -> Ints:
    """`MAX_NODES` of the rows: drawn at random, but with one from each remote place."""
    drawn = np.random.default_rng(seed).choice(rows, MAX_NODES, replace=False)
    pilots, gaps = points[drawn[:_PILOTS]], np.empty(len(rows))
    for block in row_blocks(len(rows), 1 + _BLOCK_CELLS // points.shape[1], control):
        some = points[rows[block]]
        gaps[block] = squared_gaps(some, nearest_centres(some, pilots), pilots)
    limit, farthest = _REMOTE**2 * np.median(gaps), np.argsort(-gaps, kind="stable")[:MAX_NODES]
    farthest = farthest[gaps[farthest] > limit]
    candidates, gaps, remote = points[rows[farthest]], gaps[farthest], list[int]()
    # Farthest-first traversal: take the most remote row, which then covers its surroundings.
    while gaps.max(initial=0) > limit and len(remote) < _REMOTE_SHARE * MAX_NODES:
        control.check()
        remote.append(rows[farthest[gaps.argmax()]])
        gaps = np.minimum(gaps, squared_distances(candidates, points[remote[-1:]])[:, 0])
    return np.sort([*remote, *drawn[~np.isin(drawn, remote)]][:MAX_NODES])


def _reduced(points: Floats, rows: Ints, control: Control) -> Floats:
    """The points centred and shrunk to about 1, on at most `MAX_AXES` axes of those `rows`."""
    if is_sparse(points):  # centring would fill in the zeros, so it follows the projection
        found = principal_axes(np.asarray(points[rows]), min(MAX_AXES, len(rows)), control)
        return points @ found.axes + found.shift
    varying = np.ptp(points[rows], axis=0) > 0
    if not varying.any():
        return np.zeros((len(points), 1))
    centred = points[:, varying] - np.median(points[rows][:, varying], axis=0)
    # Rounded, so that the last bits of a scaling do not decide between equally near neighbours.
    rounded: Floats = np.round(centred * (_STEPS / np.abs(centred[rows]).max())) / _STEPS
    if rounded.shape[1] <= MAX_AXES:
        return rounded
    return rounded @ principal_axes(rounded[rows], min(MAX_AXES, len(rows)), control).axes


def _whitening(places: Floats, count: int, control: Control) -> Floats:
    """The linear map that makes the gaps between neighbours equally long in every direction.

    Neighbours mostly share a cluster, so the directions in which they differ say little.
    """
    width = places.shape[1]
    neighbours, distances = nearest_others(places, count, control)
    if not count:
        return np.eye(width)
    gaps = (places[:, None] - places[neighbours])[distances <= _LONGEST_GAP * np.median(distances)]
    covariance = gaps.T @ gaps
    if not (variance := np.trace(covariance) / width):
        return np.eye(width)
    values, vectors = np.linalg.eigh(covariance / variance)
    whitening: Floats = vectors / np.sqrt(values + SHRINKAGE)
    return whitening


def _edge_weights(neighbours: Ints, squares: Floats) -> Floats:
    """The weights exp(−SHARPNESS d²/σᵢσⱼ), where σ is the distance to a point's last neighbour."""
    reach = np.sqrt(squares.max(axis=1, initial=1e-200))
    weights: Floats = np.exp(-SHARPNESS * squares / reach[:, None] / reach[neighbours]) + 1e-9
    return weights


def _kernel(neighbours: Ints, weights: Floats, control: Control) -> NDArray[np.float32]:
    """The regularised Laplacian kernel G = ((1 + LEAK) D − W)⁻¹, rescaled to a unit diagonal."""
    size = len(neighbours)
    if size == 1:
        return np.ones((1, 1), dtype=np.float32)
    matrix = np.zeros((size, size), dtype=np.float32)
    np.put_along_axis(matrix, neighbours, weights, axis=1)
    matrix += matrix.T
    scale = matrix.sum(axis=1) ** -0.5
    matrix *= -scale * scale[:, None]
    matrix -= 1e-15  # keeps the inverse clear of subnormal numbers, which are slow
    np.fill_diagonal(matrix, 1 + LEAK)
    _invert(matrix, control)
    kernel: NDArray[np.float32] = matrix + matrix.T  # symmetric to the last bit
    scale = kernel.diagonal() ** -0.5
    kernel *= scale * scale[:, None]
    return kernel


def _invert(matrix: NDArray[np.float32], control: Control) -> None:
    """Invert a positive definite matrix in place, by halves and their Schur complement.

    SciPy's inverse holds the GIL, and NumPy's takes several times as long.
    """
    control.check()
    if len(matrix) <= _INVERTED_WHOLE:
        matrix[:] = np.linalg.inv(matrix)
        return
    half = len(matrix) // 2
    first, between, second = matrix[:half, :half], matrix[:half, half:], matrix[half:, half:]
    _invert(first, control)
    solved = first @ between
    second -= between.T @ solved
    _invert(second, control)
    between[:] = -(solved @ second)
    first -= between @ solved.T
    matrix[half:, :half] = between.T


def _attach(places: Floats, rows: Ints, first_copy: Ints, control: Control) -> tuple[Any, Ints]:
    """Each row as a weighted mean of its nearest nodes, and its nearest node."""
    from scipy.sparse import csr_array

    n, count = len(places), min(_ATTACHMENTS, len(rows))
    node_at = np.full(n, -1)
    node_at[rows] = np.arange(len(rows))
    nodes = np.repeat(node_at[first_copy, None], count, axis=1)
    weights = np.zeros((n, count))
    weights[:, 0] = 1
    outside = np.flatnonzero(nodes[:, 0] < 0)
    found = PointIndex(places[rows]).nearest(
        places[outside], count, "euclidean", control, tolerance=np.inf
    )
    nodes[outside], squares = found.rows, found.distances**2
    weights[outside] = np.exp(-SHARPNESS * squares / np.maximum(squares[:, -1:], 1e-200))
    weights /= weights.sum(axis=1, keepdims=True)
    starts = np.arange(n + 1) * count
    attachment = csr_array((weights.ravel(), nodes.ravel(), starts), (n, len(rows)), copy=True)
    attachment.eliminate_zeros()
    return attachment, nodes[:, 0].copy()
