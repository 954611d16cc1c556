"""Lloyd's loop with a price on each broken link: PCK-means, and the base of MPCK-means."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from knnlab.core.algorithm import Line
from knnlab.core.arrays import Floats, Ints
from knnlab.core.centres import nearest_centres, squared_distances, stretched
from knnlab.core.clustering import CentreParameters
from knnlab.core.constraints.link_matrix import LinkMatrix
from knnlab.core.constraints.soft import link_notes, propagate_option, propagation_if
from knnlab.core.control import Control
from knnlab.core.lloyd.iteration_state import IterationState
from knnlab.core.lloyd.loop import Lloyd
from knnlab.core.methods.pck.assignment import cheapest_labels
from knnlab.core.methods.pck.narration import choice_step
from knnlab.core.options import option
from knnlab.core.problem import Problem
from knnlab.core.steps import Level, Steps, Sweep
from knnlab.i18n import Message, joined, msg

_LEAST_VARIANCE = 1e-300  # the inverse of a smaller one could overflow

PRICE = Line(msg("Cost = ½ distance² + price of broken links"))
ASSIGN = Line(msg("Give each point its cheapest cluster"), 1)


@dataclass(frozen=True, kw_only=True)
class PenaltyParameters(CentreParameters):
    link_weight: float = option(
        1.0,
        msg("Weight of the links"),
        msg(
            "Multiplies the price of breaking a link. The price follows the spread of the data, "
            "so 1 suits any unit. Raise it if you trust the links."
        ),
        minimum=0.001,
        maximum=1_000_000,
        slider=(0.1, 10),
        main=True,
    )
    propagate: bool = propagate_option()


class Penalised(Lloyd):
    """Lowers half the SSE plus the price of the broken links."""

    cost_name = msg("Total cost")

    def __init__(self, problem: Problem, parameters: PenaltyParameters, control: Control) -> None:
        super().__init__(problem, parameters, control)
        n, links = len(self.points), problem.links
        self.propagation = propagation_if(parameters.propagate, n, links, self.k, control)
        self.bonds = LinkMatrix.of(n, links, self.propagation, diluted=True)
        self.price = parameters.link_weight * self.usual_price()

    def usual_price(self) -> float:
        """What breaking a link of weight 1 costs: the variance of the data, divided by 2k."""
        return float(self.variances.sum() / (2 * self.k)) or 1.0

    @cached_property
    def variances(self) -> Floats:
        """Exactly 0 for a constant feature, whose rounding errors must not pass for spread."""
        variances = np.array([(column - column[0]).var() for column in self.points.T])
        return np.where(variances > _LEAST_VARIANCE, variances, 0)

    def begin(self, frame: IterationState, origin: Message) -> Steps[IterationState]:
        yield frame.step("start", origin, Level.ITERATION)
        if len(self.bonds.rows):
            yield frame.step("price", self._about_price(), Level.PHASE)
        return frame

    def assign(self, frame: IterationState) -> Steps[Ints]:
        points = stretched(self.points, frame.feature_weights)
        centres = stretched(frame.centres, frame.feature_weights)
        labels = nearest_centres(points, centres, self.control)
        for linked, bonds in self.bonds.batches:
            costs = squared_distances(points[linked], centres) / (2 * self.price)
            previous = None if frame.labels is None else frame.labels[linked]
            labels[linked] = cheapest_labels(bonds, costs, previous, self.control)
        narrate = partial(choice_step, self.problem, self.bonds, self.price, frame, labels)
        yield Sweep(len(labels), narrate, (labels,))
        yield self.assigned(
            frame, labels, msg("Each point takes the cluster where it costs least.")
        )
        return labels

    def cost(self, labels: Ints, means: Floats) -> float:
        return super().cost(labels, means) / 2 + self.penalty(labels)

    def penalty(self, labels: Ints) -> float:
        from_both_ends = sum(
            np.take_along_axis(bonds.penalties(labels[rows], self.k), labels[rows, None], 1).sum()
            for rows, bonds in self.bonds.batches
        )
        return float(self.price * from_both_ends / 2)

    def notes(self, labels: Ints) -> list[Message]:
        return link_notes(self.problem, self.propagation, labels)

    def _about_price(self) -> Message:
        price = msg(
            "A point costs half its squared distance to its centre. It may break a link, for "
            "{price} times the link’s weight.",
            price=self.price,
        )
        if self.propagation is None or not self.propagation.implied_count:
            return price
        return joined([price, msg("Implied links have a price too.")])
