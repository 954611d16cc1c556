"""Learning curves: the labels answer the questions, and the clustering is scored after each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from knnlab.core.algorithm import Algorithm, LinkUse
from knnlab.core.arrays import Floats, Ints
from knnlab.core.asking.loop import QuestionLoop
from knnlab.core.asking.strategies import STRATEGIES, find_strategy
from knnlab.core.control import Control, Quiet
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.core.methods import find
from knnlab.core.narration.exhibits import Curve, Series
from knnlab.core.options import Parameters
from knnlab.core.parallel import in_parallel
from knnlab.core.problem import Problem
from knnlab.core.scores import adjusted_rand_index
from knnlab.i18n import Message, Text, joined, msg, plural

_MOST_HELPERS = 7
_SPARE_BYTES = 500_000_000  # for the helpers' copies of the points


@dataclass(frozen=True, eq=False)
class Interview:
    """The questions of one strategy for one seed. It ends early if none is left to ask."""

    strategy: str
    seed: int
    answers: Links
    ari: Floats  # before any question, then after each; NaN where it was not scored
    algorithm: str = ""


def why_no_questions(algorithm: Algorithm) -> Message | None:
    """Why answers would be of no use to this method, if so."""
    if algorithm.gives_labels and algorithm.links is not LinkUse.IGNORED:
        return None
    return msg(
        "“{method}” does not cluster with links, so answers would change nothing.",
        method=algorithm.title,
    )


@dataclass(frozen=True, eq=False)
class Plan:
    """An interview to hold: the classes answer a strategy's questions, after the given links."""

    problem: Problem
    truth: Ints  # the class of each point, or NONE: those are never asked about nor scored
    algorithm: str
    parameters: Parameters
    strategy: str
    questions: int
    every: int = 1  # answers between two scores
    wrong: float = 0.0  # the chance of a wrong answer

    def __post_init__(self) -> None:
        if reason := why_no_questions(find(self.algorithm)):
            raise InputError(reason)
        if len(np.unique(self.truth[self.truth >= 0])) < 2:
            raise InputError(
                msg("The labels can only answer if the points have two classes or more.")
            )
        find_strategy(self.strategy)

    def __getstate__(self) -> dict[str, object]:
        """Another process does without the points' names, which hold the whole document."""
        return vars(self) | {"problem": replace(self.problem, name=str)}

    def seeded(self, seed: int) -> Self:
        # Centres given in advance belong to one seed: the others must draw their own.
        start = self.problem.start if seed == self.problem.seed else None
        return replace(self, problem=replace(self.problem, seed=seed, start=start))

    def hold(self, control: Control) -> Interview:
        method, truth, seed = find(self.algorithm), self.truth, self.problem.seed
        loop = QuestionLoop(self.problem, method, self.parameters, self.strategy)
        quiet, labelled, mistakes = Quiet(control), truth >= 0, np.random.default_rng(seed)
        activity = msg("{name}, seed {seed}", name=_name(method.title, self.strategy), seed=seed)

        def score() -> float:
            return adjusted_rand_index(truth[labelled], loop.clustering(quiet).labels[labelled])

        scores = []
        for count in range(self.questions + 1):
            control.report(count / (self.questions + 1), activity)
            asked = loop.question(quiet, labelled) if count < self.questions else None
            scores.append(score() if asked is None or count % self.every == 0 else np.nan)
            if asked is None:
                break
            is_same = (truth[asked.row] == truth[asked.other]) != (mistakes.random() < self.wrong)
            loop.answer(asked.row, asked.other, is_same)
        answers = loop.problem.links[len(self.problem.links) :]
        return Interview(self.strategy, seed, answers, np.array(scores), self.algorithm)


def interviews(plans: Sequence[Plan], control: Control) -> list[Interview]:
    helpers = min(_MOST_HELPERS, _SPARE_BYTES // max(1, plans[0].problem.points.nbytes))
    return in_parallel([plan.hold for plan in plans], helpers, control)


def _name(method: Text, strategy: str) -> Message:
    return joined([method, STRATEGIES[strategy].title], ", ")


def learning_curve(done: Sequence[Interview], *, by_key: bool = False) -> Curve:
    """ARI against questions: the mean over the seeds, in a band from the worst to the best.

    Several methods are named by their titles, or else `by_key`.
    """
    length, series = max(len(each.ari) for each in done), []
    padded = np.array([np.pad(each.ari, (0, length - len(each.ari)), "edge") for each in done])
    counts = np.flatnonzero(~np.isnan(padded).any(axis=0))
    kinds = [(each.algorithm, each.strategy) for each in done]
    for key, strategy in dict.fromkeys(kinds):
        scores = padded[[kind == (key, strategy) for kind in kinds]][:, counts]
        spread = (scores.min(axis=0), scores.max(axis=0)) if len(scores) > 1 else None
        name = STRATEGIES[strategy].title
        if _has_several_methods(done):
            name = _name(key if by_key else find(key).title, strategy)
        series.append(Series(name, counts, scores.mean(axis=0), spread))
    title = plural(
        "Learning curve for one seed",
        "Learning curve: mean and range of {count} seeds",
        len({each.seed for each in done}),
    )
    return Curve(title, msg("Questions"), msg("ARI"), tuple(series))


def curve_table(done: Sequence[Interview]) -> tuple[Sequence[str], list[tuple[object, ...]]]:
    """The columns, and a line for each question. The method is named if there are several."""
    columns = "algorithm", "strategy", "seed", "questions", "i", "j", "kind", "ari"
    first, lines = int(not _has_several_methods(done)), list[tuple[object, ...]]()
    for each in done:
        asked = [("", "", ""), *each.answers.triples()]
        for count, (link, ari) in enumerate(zip(asked, each.ari.tolist(), strict=True)):
            score = "" if np.isnan(ari) else ari
            lines.append((each.algorithm, each.strategy, each.seed, count, *link, score)[first:])
    return columns[first:], lines


def _has_several_methods(done: Sequence[Interview]) -> bool:
    return len({each.algorithm for each in done}) > 1
