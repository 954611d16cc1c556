"""Must-link and cannot-link constraints, as parallel arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from knnlab.core.arrays import Bools, Floats, Ints
from knnlab.core.errors import LinkTriple


@dataclass(frozen=True, eq=False)
class Links:
    pairs: Ints  # (m, 2) rows
    must: Bools  # False for a cannot-link
    weights: Floats  # positive; only the soft methods read them
    active: Bools  # False for a link that is switched off

    @classmethod
    def of(
        cls,
        pairs: ArrayLike = (),
        must: ArrayLike = True,
        weights: ArrayLike = 1.0,
        active: ArrayLike = True,
    ) -> Self:
        """Links from pairs of rows; the other arguments may be one value for all."""
        rows = np.asarray(pairs, dtype=np.int64).reshape(-1, 2)
        return cls(
            rows,
            np.full(len(rows), must, dtype=bool),
            np.full(len(rows), weights, dtype=float),
            np.full(len(rows), active, dtype=bool),
        )

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, which: Ints | Bools | slice | list[int]) -> "Links":
        return Links(self.pairs[which], self.must[which], self.weights[which], self.active[which])

    def __add__(self, other: "Links") -> "Links":
        return Links(
            np.concatenate([self.pairs, other.pairs]),
            np.concatenate([self.must, other.must]),
            np.concatenate([self.weights, other.weights]),
            np.concatenate([self.active, other.active]),
        )

    @property
    def must_pairs(self) -> Ints:
        return self.pairs[self.must]

    @property
    def cannot_pairs(self) -> Ints:
        return self.pairs[~self.must]

    def triples(self) -> list[LinkTriple]:
        return [
            (int(i), int(j), "ML" if must else "CL")
            for (i, j), must in zip(self.pairs, self.must, strict=True)
        ]

    def between(self, i: int, j: int) -> Ints:
        """The positions of the links that join two rows, in either order."""
        first, second = self.pairs.T
        return np.flatnonzero(((first == i) & (second == j)) | ((first == j) & (second == i)))

    def broken_by(self, labels: Ints) -> Bools:
        """Which links `labels` break. One that touches a point not yet placed is not broken."""
        first, second = labels[self.pairs].T
        broken: Bools = (first >= 0) & (second >= 0) & ((first == second) != self.must)
        return broken

    def renumbered(self, new_row: Ints) -> "Links":
        """The links once row i has become `new_row[i]`; those of rows sent to -1 are dropped."""
        pairs = new_row[self.pairs]
        kept = (pairs[:, 0] >= 0) & (pairs[:, 1] >= 0)
        return Links(pairs, self.must, self.weights, self.active)[kept]
