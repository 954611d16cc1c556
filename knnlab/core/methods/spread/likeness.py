"""Spreading by likeness: kernel ridge regression from the rows of groups known to differ.

It has no graph and no sample, so each placed row counts, even among very many. Sorting by pages
uses it, because there every cluster has placed rows.
"""

from collections import deque
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Self

import numpy as np
from numpy.typing import NDArray

from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.clustering import require_enough_points
from knnlab.core.constraints.groups import Groups, mutual_rivals
from knnlab.core.constraints.soft import link_notes
from knnlab.core.control import Control
from knnlab.core.links import Links
from knnlab.core.narration.steps import Level, Step, Steps
from knnlab.core.numerics.blocks import row_blocks
from knnlab.core.numerics.centres import sum_of_squares
from knnlab.core.problem import Clustering, Problem
from knnlab.i18n import msg, plural

Singles = NDArray[np.float32]

AXES = 128  # principal axes that are kept: the others are mostly noise
FEW_AXES = 16  # up to here, a row's distance from the middle matters as much as its direction
RIDGE = 0.05
SHARPNESS = 8  # a row's doubt is exp(−SHARPNESS × the gap between its two best scores)
MOST_TEACHERS = 3000  # placed rows that the regression learns from
_SAMPLE = 2500  # rows, from which the axes are taken
_BLOCK = 512
_FARTHEST = 30  # in typical radii: beyond, 32 bits would lose the distances between neighbours
_POWER_ITERATIONS = 3


@dataclass(frozen=True, eq=False)
class Likeness:
    """The rows, on their principal axes and about 1 from their middle, and the kernel there."""

    mark: Floats  # by which `likeness_of` knows the points
    places: Singles
    sample: Ints

    @classmethod
    def of(cls, points: Floats, mark: Floats, control: Control) -> Self:
        sample = np.sort(np.random.default_rng(0).permutation(len(points))[:_SAMPLE])
        some = np.asarray(points[sample])
        if points.shape[1] > AXES:
            middle = some.mean(axis=0)
            axes = _leading_space(some - middle, control)
            places = points @ axes - middle @ axes
        else:
            places = np.asarray(points) - np.median(some, axis=0)
        places /= np.abs(places).max() or 1
        radii = np.sqrt(np.vecdot(places, places))[:, None]
        typical = np.median(radii[radii > 0]) if radii.any() else 1
        if places.shape[1] > FEW_AXES:
            places /= np.where(radii, radii, 1)
        else:
            places /= np.maximum(typical, radii / _FARTHEST)
        return cls(mark, places.astype(np.float32), sample)

    def between(self, first: Ints, second: Ints) -> Singles:
        """exp(−d²/2). On few axes it is exp(−d), whose point can follow thin or winding shapes."""
        kernel = squares_between(self.places[first], self.places[second])
        if self.places.shape[1] > FEW_AXES:
            kernel *= -0.5
        else:
            kernel = -np.sqrt(kernel)
        return np.exp(kernel, out=kernel)


def _leading_space(centred: Floats, control: Control) -> Floats:
    """(d, AXES) Orthonormal axes that roughly span the principal ones, by subspace iteration."""
    rows = (centred / (np.abs(centred).max() or 1)).astype(np.float32)
    axes = np.random.default_rng(0).standard_normal((rows.shape[1], AXES), np.float32)
    for _ in range(_POWER_ITERATIONS):
        control.check()
        axes = np.linalg.qr(rows.T @ (rows @ axes)).Q
    return axes.astype(float)


def squares_between(first: Singles, second: Singles) -> Singles:
    """Squared distances by a matrix product, which is quick, and exact enough near the middle."""
    squares: Singles = (-2 * first) @ second.T
    squares += np.vecdot(first, first)[:, None]
    squares += np.vecdot(second, second)
    return np.maximum(squares, 0, out=squares)


_latest: deque[Likeness] = deque(maxlen=1)


def likeness_of(points: Floats, control: Control) -> Likeness:
    """The likeness of these points, reused for as long as it is the latest."""
    mark = points @ np.random.default_rng(0).standard_normal(points.shape[1])
    alike = (each for each in tuple(_latest) if np.array_equal(each.mark, mark))
    _latest.append(likeness := next(alike, None) or Likeness.of(points, mark, control))
    return likeness


def consistent_groups(n: int, links: Links) -> Groups:
    """The groups of the links, less each must-link that would complete a contradiction."""
    groups = Groups.of(n, links)
    if not len(groups.contradictory):
        return groups
    is_torn = np.isin(groups.of_point[links.pairs], groups.contradictory).all(axis=1)
    apart, kept, owner = links.pairs[is_torn & ~links.must], np.ones(len(links), bool), np.arange(n)
    for link in np.flatnonzero(is_torn & links.must):
        first, second = owner[links.pairs[link]]
        if np.isin(owner[apart], (first, second)).all(axis=1).any():
            kept[link] = False
        else:
            owner[owner == first] = second
    return Groups.of(n, links[kept])


@dataclass(frozen=True, eq=False)
class AnchorFit:
    """Scores for each cluster, learnt from the *anchors*: groups that are all rivals."""

    likeness: Likeness
    groups: Groups
    anchors: Ints  # (k,) the group that stands for each cluster
    teachers: Ints  # (m,) the rows learnt from
    weights: Singles  # (m, k)

    @classmethod
    def of(cls, problem: Problem, control: Control) -> Self:
        likeness = likeness_of(problem.points, control)
        groups = consistent_groups(len(problem.points), problem.links)
        if not len(anchors := _anchors(groups, problem.links)):
            anchors = np.zeros(1, dtype=int)
        cluster_of = np.full(groups.count, NONE)
        cluster_of[anchors] = np.arange(len(anchors))
        placed = np.flatnonzero(cluster_of[groups.of_point] != NONE)
        shuffled = np.random.default_rng(0).permutation(placed)
        rows = evenly(shuffled, groups.of_point[shuffled], MOST_TEACHERS)
        wanted = np.eye(len(anchors))[cluster_of[groups.of_point[rows]]]
        weights = np.linalg.solve(_ridged(likeness, rows), wanted).astype(np.float32)
        return cls(likeness, groups, anchors, rows, weights)

    def left_out_scores(self) -> Floats:
        """(m, k) The scores that each teacher would get from the others alone."""
        own = self.groups.of_point[self.teachers, None] == self.anchors
        inverse = np.linalg.inv(_ridged(self.likeness, self.teachers))
        scores: Floats = own - self.weights / inverse.diagonal()[:, None]
        return scores

    def scores(self, rows: Ints, control: Control) -> Singles:
        """(len(rows), k) About 1 for a row's own cluster, and about 0 for the others."""
        scores = np.empty((len(rows), len(self.anchors)), dtype=np.float32)
        for block in row_blocks(len(rows), _BLOCK, control):
            scores[block] = self.likeness.between(rows[block], self.teachers) @ self.weights
        return scores

    def linked_clusters(self, control: Control) -> Ints:
        """(n,) The cluster of each linked row, or NONE. A group that fits in none founds one."""
        groups = self.groups
        cluster_of = np.full(groups.count, NONE)
        cluster_of[self.anchors] = np.arange(len(self.anchors))
        rows = np.flatnonzero((groups.linked & (cluster_of == NONE))[groups.of_point])
        loose, position = np.unique(groups.of_point[rows], return_inverse=True)
        totals = np.zeros((len(loose), len(self.anchors)))
        np.add.at(totals, position, self.scores(rows, control))
        for at in np.argsort(-groups.degrees[loose], kind="stable"):
            taken = set(cluster_of[groups.rivals(loose[at])].tolist())
            ranked = chain(np.argsort(-totals[at]), count(len(self.anchors)))
            cluster_of[loose[at]] = next(each for each in ranked if each not in taken)
        return cluster_of[groups.of_point]


def _ridged(likeness: Likeness, rows: Ints) -> Singles:
    kernel = likeness.between(rows, rows)
    np.fill_diagonal(kernel, 1 + RIDGE)
    return kernel


def evenly(rows: Ints, groups: Ints, most: int) -> Ints:
    """At most so many of the rows, ascending. The largest groups are thinned, from their ends."""
    order = np.argsort(groups, kind="stable")
    rank = np.arange(len(rows)) - np.searchsorted(groups[order], groups[order])
    return np.sort(rows[order[np.argsort(rank, kind="stable")[:most]]])


def _anchors(groups: Groups, links: Links) -> Ints:
    """Groups that all differ from each other. Those with most rivals are preferred.

    They come in the order of their first links, so a cluster keeps its number as it grows.
    """
    candidates = np.flatnonzero(groups.linked)
    candidates = candidates[np.lexsort((-groups.sizes[candidates], -groups.degrees[candidates]))]
    anchors = mutual_rivals(candidates, groups.rivals, None)
    ends = groups.of_point[links.pairs[:, ::-1].ravel()]
    found, first = np.unique(ends[np.isin(ends, anchors)], return_index=True)
    return found[np.argsort(first)]


def leads(scores: Singles) -> Floats:
    """(n,) How far each row's best score is ahead of its second. A lone cluster leads over 0."""
    padded = np.pad(scores, ((0, 0), (0, int(scores.shape[1] == 1))))
    second, best = np.partition(padded, -2, axis=1)[:, -2:].T
    return np.asarray(best - second, dtype=float)


@dataclass(frozen=True, eq=False, kw_only=True)
class LikenessResult(Clustering):
    fit: AnchorFit


def solve_by_likeness(problem: Problem, control: Control) -> LikenessResult:
    """As many clusters as the links tell apart."""
    require_enough_points(problem, None)
    fit = AnchorFit.of(problem, control)
    groups, anchors = fit.groups, fit.anchors
    labels, doubt = fit.linked_clusters(control).astype(np.int32), np.zeros(len(problem.points))
    linked = np.flatnonzero(labels != NONE)
    representatives = linked[np.unique(labels[linked], return_index=True)[1]]
    representatives[: len(anchors)] = groups.first[anchors]
    free = np.flatnonzero(labels == NONE)
    for block in row_blocks(len(free), 8 * _BLOCK):
        control.report(block.start / len(free), msg("Comparing each point with the placed ones…"))
        scores = fit.scores(free[block], control)
        labels[free[block]] = scores.argmax(axis=1)
        doubt[free[block]] = np.exp(-SHARPNESS * leads(scores))
    return LikenessResult(
        fit=fit,
        labels=labels,
        sse=sum_of_squares(problem.points, labels),
        representatives=representatives,
        doubt=doubt,
        doubtful_links=np.flatnonzero(problem.links.broken_by(labels)),
    )


def narrate_likeness(problem: Problem, result: Clustering) -> Steps[Clustering]:
    is_linked = np.isin(np.arange(len(result.labels)), problem.links.pairs)
    placed = plural(
        "The links tell {count} cluster apart.",
        "The links tell {count} clusters apart.",
        int(result.labels.max()) + 1,
    )
    yield Step("place", placed, Level.ITERATION, labels=np.where(is_linked, result.labels, NONE))
    joins = msg(
        "Each other point joins the cluster whose placed points it is most like. "
        "Those that hesitate between two are pale."
    )
    yield Step("doubt", joins, Level.ITERATION, labels=result.labels, doubt=result.doubt)
    return replace(result, notes=tuple(link_notes(problem, None, result.labels)))
