"""MPCK-means (Bilenko, Basu and Mooney, 2004): PCK-means that learns a weight for each feature."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.arrays import Floats, Ints
from knnlab.core.centres import cached_blocks, cluster_means
from knnlab.core.clustering import restarts_option
from knnlab.core.control import Control
from knnlab.core.exhibits import Bars, Ellipses
from knnlab.core.lloyd.iteration_state import IterationState
from knnlab.core.lloyd.loop import MOVE, REPEAT, START, UNTIL, cost_change
from knnlab.core.methods.pck.penalised import ASSIGN, PRICE, Penalised, PenaltyParameters
from knnlab.core.problem import Clustering, Problem
from knnlab.core.steps import Level, Steps
from knnlab.i18n import Message, joined, msg

# This share of a feature's variance is added to its variance within the clusters. Without it, a
# feature that is constant in each cluster would get an infinite weight.
FLOOR = 0.01
PRIOR_PAIRS = 5
ELLIPSE_DEVIATIONS = 2
MOST_BARS = 20


@dataclass(frozen=True, kw_only=True)
class MetricParameters(PenaltyParameters):
    restarts: int = restarts_option(10)


class MetricLearning(Penalised):
    """Lowers ½ Σ weight × difference² − (n/2) Σ log(weight) + the price of the broken links."""

    def usual_price(self) -> float:
        """What a point costs on average in the learned metric: ½ for each feature."""
        return max(int(np.count_nonzero(self.variances)), 1) / 2

    def begin(self, frame: IterationState, origin: Message) -> Steps[IterationState]:
        message = msg("At first the features count alike, whatever their units.")
        if self.problem.links.must.any():
            message = msg("At first a feature weighs more if must-linked points agree on it.")
        frame = self._with_metric(frame, self._first_spreads)
        return (yield from super().begin(frame, joined([origin, message])))

    def move(self, frame: IterationState) -> Steps[IterationState]:
        assert frame.labels is not None and frame.feature_weights is not None
        means = cluster_means(self.points, frame.labels, self.k)
        spreads = self._spreads(frame.labels, means)
        moved = frame.moved(means, self._objective(frame.labels, spreads))
        shown = self._with_metric(
            replace(moved, costs=frame.costs), _inverse(frame.feature_weights)
        )
        yield shown.step("move", msg("Each centre moves to the mean of its points."), Level.PHASE)
        learned = self._with_metric(moved, spreads)
        message = joined([self._about_weights(spreads), cost_change(learned)])
        yield learned.step("learn", message, Level.ITERATION)
        return learned

    @cached_property
    def _first_spreads(self) -> Floats:
        """Two points of a cluster differ by twice its variance. With few pairs, trust them less."""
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
        """At the best weights, and up to a constant that makes it positive and free of units."""
        varying = self.variances > 0
        shares = spreads[varying] / (FLOOR * self.variances[varying])
        return float(len(labels) / 2 * np.log(shares).sum() + self.penalty(labels))

    def _with_metric(self, frame: IterationState, spreads: Floats) -> IterationState:
        ellipses = Ellipses(frame.centres, ELLIPSE_DEVIATIONS * np.sqrt(spreads))
        exhibits = (ellipses, self._bars(spreads))
        return replace(frame, feature_weights=_inverse(spreads), exhibits=exhibits)

    def _importance(self, spreads: Floats) -> Floats:
        """The weights that the features would have if they were standardised."""
        return _inverse(spreads) * self.variances

    def _feature(self, column: int) -> str:
        names = self.problem.feature_names
        return names[column] if names else f"x{column + 1}"

    def _about_weights(self, spreads: Floats) -> Message:
        importance = self._importance(spreads)
        return msg(
            "The less a feature varies within the clusters, the more it weighs. "
            "The heaviest is {feature}, at {weight}.",
            feature=self._feature(int(importance.argmax())),
            weight=importance.max(),
        )

    def _bars(self, spreads: Floats) -> Bars:
        importance = self._importance(spreads)
        shown = np.sort(np.argsort(-importance, kind="stable")[:MOST_BARS])
        return Bars(
            msg("Weight of each feature, once standardised"),
            tuple(map(self._feature, shown)),
            importance[shown],
            lit=(int(importance[shown].argmax()),),
        )


def _inverse(values: Floats) -> Floats:
    """0 stays 0: a constant feature has no spread and no weight."""
    inverse: Floats = 1 / np.where(values > 0, values, np.inf)
    return inverse


def mpck(problem: Problem, parameters: MetricParameters, control: Control) -> Steps[Clustering]:
    return (yield from MetricLearning(problem, parameters, control).run())


ALGORITHM = Algorithm(
    key="mpck",
    title=msg("MPCK-means"),
    summary=msg("PCK-means that also learns how much each feature should count."),
    task=Task.CLUSTER,
    parameters=MetricParameters,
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
