"""The words and lines that show one point weighing its distances against its links."""

from dataclasses import replace

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.constraints.link_matrix import LinkMatrix
from knnlab.core.exhibits import Bars, Exhibit, Mark, Pairs, Stroke, marked
from knnlab.core.lloyd.iteration_state import IterationState, labels_before
from knnlab.core.lloyd.nearest import MOST_SPOKES, outcome, spokes
from knnlab.core.problem import Problem, cluster_name
from knnlab.core.steps import Level, Step
from knnlab.i18n import Message, joined, msg, plural

_MOST_PARTNERS = 30


def choice_step(
    problem: Problem, bonds: LinkMatrix, price: float, frame: IterationState, labels: Ints, row: int
) -> Step:
    """Linked points are settled together, so a point's partners already show their new cluster."""
    place, chosen, k = problem.points[row], int(labels[row]), len(frame.centres)
    metric = 1.0 if frame.feature_weights is None else frame.feature_weights
    squares = (np.square(frame.centres - place) * metric).sum(axis=1)
    partners, signs = bonds.partners(row)
    at_stake = bonds.must_weights[bonds.place[row]] if bonds.place[row] >= 0 else 0.0
    penalties = price * np.maximum(at_stake - np.bincount(labels[partners], signs, k), 0)
    totals = squares / 2 + penalties

    def cost_in(cluster: int) -> Message:
        broken = partners[(labels[partners] == cluster) != (signs > 0)]
        return _cost(problem, cluster, squares[cluster] / 2, penalties[cluster], broken)

    # The cluster worth comparing is the nearest, if the links pull the point away from it.
    ranking = squares if squares[chosen] > squares.min() else totals
    others = [int(each) for each in np.argsort(ranking, kind="stable")[:2] if each != chosen]
    costs = joined([cost_in(cluster) for cluster in [chosen, *others[:1]]], ", ")
    sentence = msg("{who} costs {costs}.", who=problem.name(row), costs=costs)
    shown = labels_before(labels, row + 1)
    shown[partners] = labels[partners]
    costs_first = replace(
        frame, exhibits=(_bars(problem.name(row), totals, chosen), *frame.exhibits)
    )
    return costs_first.step(
        "assign",
        joined([sentence, outcome(frame, row, chosen)]),
        Level.POINT,
        *spokes(place, frame.centres, np.sqrt(squares), chosen),
        *_links(problem, row, partners[:_MOST_PARTNERS], signs[:_MOST_PARTNERS]),
        marked(row),
        labels=shown,
        decides=row,
    )


def _cost(problem: Problem, cluster: int, distance: float, penalty: float, broken: Ints) -> Message:
    if not len(broken):
        return msg("{cost} in {cluster}", cost=distance + penalty, cluster=cluster_name(cluster))
    return plural(
        "{distance} + {penalty} in {cluster} (it would break its link with {names})",
        "{distance} + {penalty} in {cluster} (it would break its links with {names})",
        len(broken),
        distance=distance,
        penalty=penalty,
        cluster=cluster_name(cluster),
        names=problem.names(broken, 2),
    )


def _bars(who: str, totals: Floats, chosen: int) -> Bars:
    clusters = np.union1d(np.argsort(totals)[:MOST_SPOKES], [chosen])
    return Bars(
        msg("Cost of each cluster for {who}", who=who),
        tuple(map(cluster_name, clusters)),
        totals[clusters],
        lit=(int(np.searchsorted(clusters, chosen)),),
    )


def _links(problem: Problem, row: int, partners: Ints, signs: Floats) -> list[Exhibit]:
    if not len(partners):
        return []
    pairs = np.column_stack([np.full(len(partners), row), partners])
    given = np.isin(partners, problem.links.pairs[(problem.links.pairs == row).any(axis=1)])
    strokes = {
        Stroke.LIT: given,
        Stroke.IMPLIED_MUST: ~given & (signs > 0),
        Stroke.IMPLIED_CANNOT: ~given & (signs < 0),
    }
    lines = [Pairs(pairs[which], stroke) for stroke, which in strokes.items() if which.any()]
    return [*lines, marked(partners, Mark.RELATED)]
