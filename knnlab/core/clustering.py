"""The parameters and checks that the clustering methods share."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.errors import InputError, TooFewPointsError
from knnlab.core.numerics.blocks import row_blocks
from knnlab.core.numerics.sparse import fingerprints
from knnlab.core.options import Parameters, option
from knnlab.core.problem import Problem
from knnlab.i18n import Message, msg, plural

MAX_CLUSTERS = 1000


def _k_option(default: Any, **details: Any) -> Any:
    label, about = msg("Clusters, k"), msg("How many clusters to make.")
    return option(
        default, label, about, minimum=1, maximum=MAX_CLUSTERS, slider=(1, 10), main=True, **details
    )


@dataclass(frozen=True, kw_only=True)
class ClusterParameters(Parameters):
    """The parameters of a method that must be told the number of clusters."""

    k: int = _k_option(3)


@dataclass(frozen=True, kw_only=True)
class OptionalKParameters(Parameters):
    """The parameters of a method that can find the number of clusters by itself."""

    k: int | None = _k_option(None, automatic=msg("Automatic"), whole=True)


def cluster_count(parameters: Parameters) -> int | None:
    """The number of clusters asked for. None if the method has no k, or is left to find it."""
    return getattr(parameters, "k", None)


def restarts_option(default: int) -> int:
    return option(
        default,
        msg("Starts"),
        msg("How many starts to try. The best run is kept and shown."),
        minimum=1,
        maximum=1000,
    )


@dataclass(frozen=True, kw_only=True)
class CentreParameters(ClusterParameters):
    init: str = option(
        "kmeans++",
        msg("First centres"),
        msg("How to draw the starting centres that you have not placed by hand."),
        choices={"kmeans++": msg("Spread out (k-means++)"), "random": msg("Random points")},
    )
    restarts: int = restarts_option(1)
    max_iterations: int = option(
        300,
        msg("Most iterations"),
        msg("Stop after this many iterations, even if points still move."),
        minimum=1,
        maximum=100_000,
    )


def require_enough_points(problem: Problem, k: int | None) -> None:
    """Refuse too few points, and values whose squares a float cannot hold."""
    count = len(problem.points)
    if count == 0:
        raise TooFewPointsError(msg("There are no points to cluster."))
    if k is not None and k > count:
        raise TooFewPointsError(
            plural(
                "k is {k}, but there is only {count} point. Lower k or add points.",
                "k is {k}, but there are only {count} points. Lower k or add points.",
                count,
                k=k,
            )
        )
    require_squarable(problem.points)


def require_squarable(*arrays: Floats) -> None:
    largest = max(max(each.max(initial=0), -each.min(initial=0)) for each in arrays)
    if largest > 1e140 or 0 < largest < 1e-140:
        raise InputError(
            msg(
                "The values reach {largest}: their squares cannot be computed. Change their unit.",
                largest=largest,
            )
        )


def distinct_points_notes(points: Floats, k: int) -> tuple[Message, ...]:
    """A warning, if k clusters can only be made by parting identical points."""
    points = fingerprints(points)
    distinct = points[:0]
    for block in row_blocks(len(points), 2048):
        distinct = np.unique(np.concatenate([distinct, points[block]]), axis=0)
        if len(distinct) >= k:
            return ()
    note = plural(
        "There is only {count} distinct point, too few for {k} clusters: "
        "identical points are in different clusters.",
        "There are only {count} distinct points, too few for {k} clusters: "
        "identical points are in different clusters.",
        len(distinct),
        k=k,
    )
    return (note,)
