"""MPCK-means (Bilenko, Basu and Mooney, 2004): PCK-means that learns a weight for each feature."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.arrays import Floats, Ints
from knnlab.core.clustering import restarts_option
from knnlab.core.control import Control
from knnlab.core.lloyd.narrator import MOVE, REPEAT, START, UNTIL, cost_change
from knnlab.core.lloyd.solver import IterationState, Start, Update
from knnlab.core.methods.pck import ASSIGN, PRICE
from knnlab.core.methods.pck.narration import PckNarrator
from knnlab.core.methods.pck.solver import PckSolver, PenaltyParameters
from knnlab.core.narration.exhibits import Ellipses, Exhibit, tallest_bars
from knnlab.core.narration.steps import Level, Steps
from knnlab.core.numerics.blocks import cached_blocks
from knnlab.core.numerics.centres import cluster_means
from knnlab.core.problem import Clustering, Problem
from knnlab.i18n import Message, joined, msg

# This share of a feature's variance is added to its variance within the clusters. Without it, a
# feature that is constant in each cluster would get an infinite weight.
FLOOR = 0.01
PRIOR_PAIRS = 5
ELLIPSE_DEVIATIONS = 2
MOST_BARS = 20


class MpckSolver(PckSolver):
    """Lowers ½ Σ weight × difference² − (n/2) Σ log(weight) + the price of the broken links."""

    def usual_price(self) -> float:
        """What a point costs on average in the learned metric: ½ for each feature."""
        return max(int(np.count_nonzero(self.variances)), 1) / 2

    def start(self, centres: Floats) -> Start:
        return Start(IterationState(centres=centres, feature_weights=inverse(self._first_spreads)))

    def update(self, state: IterationState) -> Update:
        """Move the centres to the means, then weight each feature by 1 / its spread."""
        assert state.labels is not None
        means = cluster_means(self.points, state.labels, self.k)
        spreads = self._spreads(state.labels, means)
        moved = state.moved(means, self._objective(state.labels, spreads))
        return Update(state, replace(moved, feature_weights=inverse(spreads)), means)

    @cached_property
    def _first_spreads(self) -> Floats:
        """Each feature's variance within clusters, guessed from the must-links and a prior.

        Two points of a cluster differ by twice its variance, in the mean square.
        """
        first, second = self.points[self.problem.links.must_pairs.T]
        squares = np.square(first - second).sum(axis=0) / 2
        spreads = (squares + PRIOR_PAIRS * self.variances) / (len(first) + PRIOR_PAIRS)
        return np.where(self.variances > 0, spreads, 0)

    def _spreads(self, labels: Ints, means: Floats) -> Floats:
        """Each feature's variance within the clusters. Its inverse is the best weight."""
        squares = np.zeros(means.shape[1])
        for part in cached_blocks(*self.points.shape):
            gaps = self.points[part] - means[labels[part]]
            squares += np.einsum("ij,ij->j", gaps, gaps)
        return np.where(self.variances > 0, squares / len(labels) + FLOOR * self.variances, 0)

    def _objective(self, labels: Ints, spreads: Floats) -> float:
        """The cost at the best weights, shifted so that it is positive and free of units."""
        varying = self.variances > 0
        shares = spreads[varying] / (FLOOR * self.variances[varying])
        return float(len(labels) / 2 * np.log(shares).sum() + self.penalty(labels))


def inverse(values: Floats) -> Floats:
    """1 / values, but 0 stays 0: a constant feature has no spread and no weight."""
    return 1 / np.where(values > 0, values, np.inf)


class MpckNarrator(PckNarrator):
    """The steps of PCK-means, with the metric drawn on each."""

    def exhibits(self, state: IterationState) -> tuple[Exhibit, ...]:
        deviations = np.sqrt(inverse(np.asarray(state.feature_weights)))
        title, names = msg("Weight of each feature, once standardised"), self.problem.column_names
        axes = msg("Feature"), msg("Weight")
        bars = tallest_bars(title, names.__getitem__, self._importance(state), MOST_BARS, axes)
        return Ellipses(state.centres, ELLIPSE_DEVIATIONS * deviations), bars

    def origin(self) -> Message:
        message = msg("At first the features count alike, whatever their units.")
        if self.problem.links.must.any():
            message = msg("At first a feature weighs more if must-linked points agree on it.")
        return joined([super().origin(), message])

    def update(self, update: Update) -> Steps[None]:
        before, learned = update.before, self.snapshot(update.after)
        moved = replace(update.after, costs=before.costs, feature_weights=before.feature_weights)
        message = msg("Each centre moves to the mean of its points.")
        yield self.snapshot(moved).step("move", message, Level.PHASE)
        importance = self._importance(update.after)
        message = msg(
            "The less a feature varies within the clusters, the more it weighs. "
            "The heaviest is {feature}, at {weight}.",
            feature=self.problem.column_names[importance.argmax()],
            weight=importance.max(),
        )
        yield learned.step("learn", joined([message, cost_change(learned)]), Level.ITERATION)

    def _importance(self, state: IterationState) -> Floats:
        """The weights that the features would have if they were standardised."""
        importance: Floats = np.asarray(state.feature_weights) * self.solver.variances
        return importance


@dataclass(frozen=True, kw_only=True)
class MpckParameters(PenaltyParameters):
    restarts: int = restarts_option(10)


def mpck(problem: Problem, parameters: MpckParameters, control: Control) -> Steps[Clustering]:
    return (yield from MpckNarrator(MpckSolver(problem, parameters, control)).run())


ALGORITHM = Algorithm(
    key="mpck",
    title=msg("MPCK-means"),
    summary=msg("PCK-means that also learns how much each feature should count."),
    purpose=msg("For columns that do not all matter"),
    task=Task.CLUSTER,
    parameters=MpckParameters,
    pseudocode={
        "start": START,
        "price": PRICE,
        "repeat": REPEAT,
        "assign": ASSIGN,
        "move": MOVE,
        "learn": Line(msg("Weight each feature by 1 / its variance"), 1),
        "until": UNTIL,
    },
    steps=mpck,
    links=LinkUse.SOFT,
    takes_start=True,
    advanced=True,
)
