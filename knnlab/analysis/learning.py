"""The learning curves of several methods on one lab."""

from collections.abc import Sequence
from dataclasses import replace

from knnlab.core.asking.curve import Interview, Plan, interviews
from knnlab.core.asking.strategies import default_strategy
from knnlab.core.control import Control
from knnlab.document.run import Prepared


def interview_methods(
    methods: Sequence[Prepared],
    strategies: Sequence[str | None],
    seeds: int,
    questions: int,
    control: Control,
    *,
    every: int = 1,
    wrong: float = 0.0,
) -> list[Interview]:
    """For each method, strategy and seed, with the answers in the rows of the document.

    A strategy of None is the method's own. The seeds count up from the document's.
    """
    plans, rows = list[Plan](), []
    for prepared in methods:
        prepared.check()
        settings, truth = prepared.document.settings, prepared.document.labels[prepared.rows]
        key, first = settings.algorithm, settings.seed
        for strategy in dict.fromkeys(each or default_strategy(key) for each in strategies):
            plan = Plan(
                prepared.problem, truth, key, settings.parameters, strategy, questions, every, wrong
            )
            plans += map(plan.seeded, range(first, first + seeds))
            rows += [prepared.rows] * seeds
    done = zip(interviews(plans, control), rows, strict=True)
    return [replace(each, answers=each.answers.renumbered(own)) for each, own in done]
