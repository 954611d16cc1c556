"""What an algorithm is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.links import Links
from knnlab.core.narration.exhibits import Overlay
from knnlab.core.narration.steps import Step
from knnlab.core.options import Value
from knnlab.i18n import Message, listing


class Role(IntEnum):
    DATA = 0
    VALIDATION = 1  # labelled, but kept out of the training set: the clean test sample
    QUERY = 2


def point_name(row: int) -> str:
    return f"X{row + 1}"


def cluster_name(cluster: int) -> str:
    return f"C{cluster + 1}"


@dataclass(frozen=True, eq=False)
class Problem:
    """An algorithm's input: finite points, in the space where distances are measured.

    A clustering problem holds the data rows and their active links, and never their classes.
    A classification problem holds training, validation and query rows, told apart by `roles`:
    every DATA or VALIDATION row has a label, and no QUERY row has.
    """

    points: Floats  # (n, d)
    links: Links = field(default_factory=Links.of)
    seed: int = 0
    start: Floats | None = None  # (any, d) centres to start from; a method draws what is missing
    labels: Ints | None = None  # indexes into `class_names`
    roles: Ints | None = None
    class_names: tuple[str, ...] = ()
    feature_names: tuple[str, ...] = ()  # of the columns of `points`
    scale: str = "none"  # how `unscaled` became `points`, for methods that refit it on each fold
    unscaled: Floats | None = None
    name: Callable[[int], str] = point_name
    fold_groups: Ints | None = None  # rows with one value here are never parted by a test split
    # By column of `points`, the names that its codes stand for. A clustering problem has no codes:
    # each category is a column, which is 0 or `INDICATOR_HEIGHT`.
    categories: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    # Only for mixed groups: the codes of each column of categories that is not among the features.
    dealt: Mapping[str, Ints] = field(default_factory=dict)

    @property
    def column_names(self) -> tuple[str, ...]:
        """`feature_names`, or x1, x2, … without any."""
        return self.feature_names or tuple(f"x{n + 1}" for n in range(self.points.shape[1]))

    @property
    def classes(self) -> Ints:
        """The `labels` of a classification problem, which always has them."""
        assert self.labels is not None
        return self.labels

    def rows_with(self, role: Role) -> Ints:
        """The rows that have this role. Without `roles`, every row is a training row."""
        roles = np.full(len(self.points), Role.DATA) if self.roles is None else self.roles
        return np.flatnonzero(roles == role)

    def names(self, rows: Ints | Sequence[int], limit: int = 6) -> Message:
        """The rows named for a sentence: “X1, X4 and X9”."""
        return listing([self.name(int(row)) for row in rows[:limit]], len(rows), limit)


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    labels: Ints  # the cluster or predicted class of each point, or NONE
    notes: tuple[Message, ...] = ()  # what the user must know to trust the result
    suggested: Mapping[str, Value] = field(default_factory=dict)  # options found to be best
    reason: Message | None = None  # why they are, for those who see no steps; it is no warning
    # The last step again, about a row that the user has selected. It must be quick, and give the
    # same object for the same row. None keeps the usual one.
    last_step_about: Callable[[int], Step | None] = lambda _row: None


@dataclass(frozen=True, eq=False, kw_only=True)
class Clustering(Result):
    sse: float  # squared distances to the cluster means, whatever the method minimised
    iterations: int = 1
    converged: bool = True
    centres: Floats | None = None  # None if the method has none among the features
    start: Floats | None = None  # the single start that gives this run again, if there is one
    feature_weights: Floats | None = None  # a learned metric: Σ weight × difference²
    embedding: Floats | None = None  # where the clusters were found, if not among the features
    representatives: Ints | None = None  # (k,) the row that the method trusts most in each cluster
    doubt: Floats | None = None  # (n,) from 0 to 1, if the method weighs how sure each point is
    # With `doubt`, positions in the links, from the most doubtful: the broken ones come first.
    doubtful_links: Ints | None = None
    # The links that a row's cluster comes from, in words and on the canvas.
    explain: Callable[[Problem, int], tuple[Message, tuple[Overlay, ...]]] | None = None
