"""The steps of PCK-means, in which each point weighs its distances against its links."""

from dataclasses import replace

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.constraints.soft import link_notes
from knnlab.core.lloyd.narrator import Narrator
from knnlab.core.lloyd.solver import Start
from knnlab.core.lloyd.steps import MOST_SPOKES, Snapshot, labels_before, outcome, spokes
from knnlab.core.methods.pck.solver import PILOT_POINTS, PILOT_STARTS, PckSolver
from knnlab.core.narration.exhibits import Bars, Exhibit, Mark, Pairs, Stroke, marked
from knnlab.core.narration.steps import Level, Step, Steps
from knnlab.core.problem import Problem, cluster_name
from knnlab.i18n import Message, joined, msg, plural

_MOST_PARTNERS = 30


class PckNarrator(Narrator):
    solver: PckSolver
    cost_name = msg("Total cost")
    rule = msg("Each point takes the cluster where it costs least.")

    def __init__(self, solver: PckSolver, *, piloted: bool = False) -> None:
        super().__init__(solver)
        self._piloted = piloted

    def origin(self) -> Message:
        if not self._piloted:
            return super().origin()
        return msg(
            "The centres start where the best of {starts} short k-means runs on a sample of "
            "{count} points left them.",
            starts=PILOT_STARTS,
            count=PILOT_POINTS,
        )

    def start(self, start: Start) -> Steps[None]:
        yield from super().start(start)
        price = msg(
            "A point costs half its squared distance to its centre. It may break a link, for "
            "{price} times the link’s weight.",
            price=self.solver.price,
        )
        if self.solver.propagation is not None and self.solver.propagation.implied_count:
            price = joined([price, msg("Implied links have a price too.")])
        if len(self.solver.matrix.rows):
            yield self.snapshot(start.after).step("price", price, Level.PHASE)

    def notes(self, labels: Ints) -> list[Message]:
        return link_notes(self.problem, self.solver.propagation, labels)

    def point_step(self, before: Snapshot, labels: Ints, row: int) -> Step:
        """One point's choice. Its partners, settled with it, show their new clusters."""
        problem, matrix, state = self.problem, self.solver.matrix, before.state
        place, chosen, who = problem.points[row], int(labels[row]), self.name(row)
        metric = 1.0 if state.feature_weights is None else state.feature_weights
        squares = (np.square(state.centres - place) * metric).sum(axis=1)
        partners, signs = matrix.partners(row)
        at_stake = matrix.must_weights[matrix.place[row]] if matrix.place[row] >= 0 else 0.0
        kept = np.bincount(labels[partners], signs, self.solver.k)
        penalties = self.solver.price * np.maximum(at_stake - kept, 0)
        totals = squares / 2 + penalties

        def cost_in(cluster: int) -> Message:
            broken = partners[(labels[partners] == cluster) != (signs > 0)]
            return _cost(problem, cluster, squares[cluster] / 2, penalties[cluster], broken)

        # The cluster worth comparing is the nearest, if the links pull the point away from it.
        ranking = squares if squares[chosen] > squares.min() else totals
        others = [int(each) for each in np.argsort(ranking, kind="stable")[:2] if each != chosen]
        costs = joined([cost_in(cluster) for cluster in [chosen, *others[:1]]], ", ")
        told = [msg("{who} costs {costs}.", who=who, costs=costs), outcome(state, row, chosen)]
        shown = spokes(place, state.centres, np.sqrt(squares), chosen)
        shown += _links(problem, row, partners[:_MOST_PARTNERS], signs[:_MOST_PARTNERS])
        step = before.decision("assign", told, shown, labels, row)
        so_far = labels_before(labels, row + 1)
        so_far[partners] = labels[partners]
        charted = np.union1d(np.argsort(totals)[:MOST_SPOKES], [chosen])
        title, lit = msg("Cost of each cluster for {who}", who=who), charted.tolist().index(chosen)
        names, axes = tuple(map(cluster_name, charted)), (msg("Cluster"), msg("Cost"))
        bars = Bars(title, names, totals[charted], lit=(lit,), axes=axes)
        return replace(step, labels=so_far, exhibits=(bars, *step.exhibits))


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
