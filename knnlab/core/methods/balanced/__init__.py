"""Clusters of bounded sizes that keep every link, each of like points or each a mix of the whole.

solver      the way in: the starts, similar or mixed, and the rounds of each
sizes       how many clusters of what sizes, or the proof that there are none
placement   a cluster for each linked group and free point; `paths` is compiled, for large tables
swaps       exchanges that lower the SSE, or raise it
narration   the steps, from the record of the best start
"""

from dataclasses import dataclass

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.clustering import OptionalKParameters, restarts_option
from knnlab.core.control import Control
from knnlab.core.methods.balanced.narration import narrate
from knnlab.core.methods.balanced.sizes import plan_sizes
from knnlab.core.methods.balanced.solver import best_start
from knnlab.core.narration.steps import Steps
from knnlab.core.options import option
from knnlab.core.problem import Clustering, Problem
from knnlab.i18n import Message, msg


def _size_option(label: Message, about: Message) -> int | None:
    return option(None, label, about, minimum=1, whole=True, automatic=msg("Automatic"), main=True)


@dataclass(frozen=True, kw_only=True)
class BalancedParameters(OptionalKParameters):
    min_size: int | None = _size_option(
        msg("Smallest size"),
        msg("The fewest points in a cluster. With neither size, sizes differ by 1 at most."),
    )
    max_size: int | None = _size_option(
        msg("Largest size"),
        msg("The most points in a cluster. Without k, it makes the fewest clusters that fit."),
    )
    mix: bool = option(
        False,
        msg("Mixed groups, not similar ones"),
        msg("Make each cluster a small copy of the whole, instead of gathering like points."),
        main=True,
    )
    restarts: int = restarts_option(10)


def balanced(
    problem: Problem, parameters: BalancedParameters, control: Control
) -> Steps[Clustering]:
    plan = plan_sizes(problem, parameters.k, parameters.min_size, parameters.max_size, control)
    record = best_start(problem, plan, parameters.mix, parameters.restarts, control)
    return (yield from narrate(problem, plan.room, record, parameters.mix))


ALGORITHM = Algorithm(
    key="balanced",
    title=msg("Groups of a given size"),
    summary=msg("Makes similar or mixed groups of the sizes that you ask, and keeps every link."),
    purpose=msg("For teams, similar or mixed"),
    task=Task.CLUSTER,
    parameters=BalancedParameters,
    pseudocode={
        "sizes": Line(msg("Check that the sizes and links can hold")),
        "start": Line(msg("Similar groups: draw k centres, and repeat:")),
        "assign": Line(msg("Fill the clusters at the least cost"), 1),
        "move": Line(msg("Move each centre to its mean"), 1),
        "deal": Line(msg("Mixed groups: deal the points out")),
        "swap": Line(msg("Swap points while that helps")),
        "end": Line(msg("Keep the best start")),
    },
    steps=balanced,
    links=LinkUse.HARD,
    advanced=True,
    makes_teams=True,
)
