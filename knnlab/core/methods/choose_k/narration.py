"""The steps of choosing k, narrated from scores that are already computed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.control import Control
from knnlab.core.methods.choose_k.solver import (
    TRAINING_SAMPLE,
    ChooseKParameters,
    ChosenK,
    KScores,
    score_ks,
    training_error,
)
from knnlab.core.narration.exhibits import Curve, Exhibit, Mark, Marks, Series, marked
from knnlab.core.narration.steps import Level, Step, Steps, Sweep
from knnlab.core.neighbours.answers import Answers, Confusion, require_angles
from knnlab.core.neighbours.classifier import Classifier
from knnlab.core.predictor import TrainingSet
from knnlab.core.problem import Problem
from knnlab.i18n import Message, joined, listing, msg, plural

# Beyond this many verdicts in all, the steps of each k leave the points unmarked.
_MOST_MARKED = 2_000_000

Shown = tuple[Exhibit, ...]


def steps(problem: Problem, options: ChooseKParameters, control: Control) -> Steps[ChosenK]:
    require_angles(problem, options)
    scores = score_ks(problem, options, control)
    errors = training_error(scores.split, options, scores.ks, control)
    narrator = _TrialNarrator(problem, options, scores, errors)
    yield from narrator.split()
    for trial in range(len(scores.ks)):
        control.check()
        yield from narrator.try_k(trial)
    yield narrator.choice()

    classifier, best = Classifier.of(TrainingSet.of(problem)), scores.best_k
    answers = Answers.of(problem, classifier, replace(options, k=best), control)
    yield from narrator.conclusion(answers, control)
    return ChosenK(
        labels=answers.labels_after(len(answers.queries)),
        notes=(*narrator.notes(), *answers.notes()),
        answers=answers,
        best_k=best,
        best_ks=tuple(map(int, scores.best_ks)),
        accuracy=scores.accuracy,
        confusion=scores.confusion(best),
        on_given_set=scores.split.is_given,
        suggested={"k": best},
    )


@dataclass(frozen=True, eq=False)
class _TrialNarrator:
    """Tells the trial of each k. A trial is the position of a k among those tried."""

    problem: Problem
    options: ChooseKParameters
    scores: KScores
    training_error: Floats

    @property
    def _test_set(self) -> tuple[Marks, ...]:
        """The marks of the one test set, if there is only one. They stay on every step."""
        is_one = self.options.method == "holdout"
        return (Marks(self.scores.rows, Mark.HELD_OUT),) if is_one else ()

    def split(self) -> Iterator[Step]:
        about, folds = self.scores.split.about(), self.scores.split.held_out
        yield Step("split", about, Level.ITERATION, exhibits=(*self._test_set, self._curve(0)))
        for number, fold in enumerate(folds if len(folds) > 1 else (), start=1):
            message = msg(
                "Fold {number} holds {count} of the points. While it is tested, "
                "only the other folds can be neighbours.",
                number=number,
                count=len(fold),
            )
            exhibits = Marks(fold, Mark.HELD_OUT), self._curve(0)
            yield Step("split", message, Level.PHASE, exhibits=exhibits)

    def try_k(self, trial: int) -> Iterator[Step | Sweep]:
        scores, k = self.scores, self.scores.ks[trial]
        for number, fold in enumerate(scores.folds):
            each_point = partial(self._point_step, trial, fold)
            yield Sweep(fold.stop - fold.start, each_point, (scores.predicted, scores.rows))
            if len(scores.folds) > 1:
                message = msg(
                    "With k = {k}, fold {number} is classified by the other folds. "
                    "Right answers: {right} out of {count}.",
                    k=k,
                    number=number + 1,
                    right=scores.right[number, trial],
                    count=len(scores.rows[fold]),
                )
                held_out = Marks(scores.rows[fold], Mark.HELD_OUT)
                exhibits: Shown = (held_out, *self._marks(k, fold), self._curve(trial, k))
                # Once is enough to see how the folds take turns; then the curve can grow apace.
                level = Level.POINT if trial else Level.PHASE
                yield Step("classify", message, level, trial + 1, exhibits=exhibits)
        wrong = len(scores.rows) - scores.right[:, trial].sum()
        message = plural(
            "With k = {k}, {count} tested point out of {tested} is wrong: an error of {share:.1%}.",
            "With k = {k}, {count} tested points out of {tested} are wrong: "
            "an error of {share:.1%}.",
            wrong,
            k=k,
            tested=len(scores.rows),
            share=wrong / len(scores.rows),
        )
        shown: Shown = (*self._marks(k), self._curve(trial + 1, k))
        yield Step("count", message, Level.ITERATION, trial + 1, exhibits=shown)

    def _marks(self, k: int, part: slice = slice(None)) -> tuple[Marks, ...]:
        if self.scores.predicted.size > _MOST_MARKED:
            return self._test_set
        return (*self._test_set, *self.scores.confusion(k, part).marks)

    def _point_step(self, trial: int, fold: slice, place: int) -> Step:
        problem, k, rows = self.problem, self.scores.ks[trial], self.scores.rows[fold]
        so_far = self.scores.confusion(k, slice(fold.start, fold.start + place + 1))
        row, found, given = int(rows[place]), so_far.predicted[-1], so_far.given[-1]
        values = {"k": k, "name": problem.name(row), "label": problem.class_names[found]}
        vote = msg("With k = {k}, the neighbours of {name} vote for “{label}”.", **values)
        verdict = msg("That is its class: right.")
        if found != given:
            verdict = msg("But its class is “{label}”: wrong.", label=problem.class_names[given])
        hidden, groups = rows, problem.fold_groups
        if self.options.method == "loo":
            hidden = rows[place, None] if groups is None else rows[groups[rows] == groups[row]]
        exhibits = Marks(hidden, Mark.HELD_OUT), *so_far.marks, marked(row), self._curve(trial, k)
        return Step("classify", joined([vote, verdict]), Level.POINT, trial + 1, exhibits=exhibits)

    def choice(self) -> Step:
        k, told = self.scores.best_k, joined([self._about_best(), *self._about_equals()])
        exhibits: Shown = (*self._marks(k), self._curve(len(self.scores.ks), k))
        return Step("choose", told, Level.ITERATION, exhibits=exhibits)

    def conclusion(self, best: Answers, control: Control) -> Iterator[Step]:
        """The last step. Like the map, all that it shows follows the k option."""
        scores, k = self.scores, min(self.options.k, self.scores.split.training_size)
        yield self._use(best, scores.confusion(best.rule.k))
        if k == best.rule.k:
            return
        if k not in scores.ks:
            scores = score_ks(self.problem, replace(self.options, k_min=k, k_max=k), control)
        confusion = scores.confusion(k)
        error = np.mean(confusion.predicted != confusion.given)
        told = msg("On show is the current k, {k}, with an error of {error:.1%}.", k=k, error=error)
        answers = Answers.of(self.problem, best.classifier, replace(best.rule, k=k), control)
        yield self._use(answers, confusion, told)

    def _use(self, answers: Answers, confusion: Confusion, *told: Message) -> Step:
        sentences, k = [self._about_best(), *told], answers.rule.k
        if len(answers.queries):
            sentences.append(answers.about_queries())
        elif len(answers.tested) and self.options.method != "holdout":
            sentences.append(answers.about_test())
        curve = self._curve(len(self.scores.ks), k)
        exhibits: Shown = (*self._test_set, *confusion.marks, curve, *confusion.matrix(k))
        labels = answers.labels_after(len(answers.queries))
        return Step("use", joined(sentences), Level.ITERATION, labels=labels, exhibits=exhibits)

    def notes(self) -> Iterator[Message]:
        scores = self.scores
        yield from (*scores.notes, *self._about_equals())
        if tied := scores.tied[scores.best_k - scores.ks[0]]:
            yield plural(
                "With k = {k}, the tie rule decided for {count} tested point out of {tested}.",
                "With k = {k}, the tie rule decided for {count} tested points out of {tested}.",
                tied,
                k=scores.best_k,
                tested=len(scores.rows),
            )
        if len(scores.split.data) > (count := TRAINING_SAMPLE):
            yield msg("The training error is measured on at most {count} points.", count=count)

    def _about_best(self) -> Message:
        k, error = self.scores.best_k, 1 - self.scores.shares_right.max()
        return msg("The best k is {k}, with an error of {error:.1%}.", k=k, error=error)

    def _about_equals(self) -> Iterator[Message]:
        if len(best := self.scores.best_ks) > 1:
            yield msg(
                "The lowest error is shared by k = {values}: the largest, {k}, is kept.",
                values=listing(best, limit=10),
                k=best[-1],
            )

    def _curve(self, trials: int, cursor: int | None = None) -> Curve:
        """The errors of the first `trials` values of k."""
        scores, ks = self.scores, self.scores.ks[:trials]
        spread = None
        if len(scores.folds) > 1:
            sizes = np.array([fold.stop - fold.start for fold in scores.folds])
            by_fold = 1 - scores.right[:, :trials] / sizes[:, None]
            spread = by_fold.min(axis=0), by_fold.max(axis=0)
        series = (
            Series(msg("Validation"), ks, 1 - scores.shares_right[:trials], spread),
            Series(msg("Training"), ks, self.training_error[:trials], secondary=True),
        )
        return Curve(
            msg("Error by k"),
            "k",
            msg("Error"),
            series,
            cursor,
            (float(scores.ks[0]), float(scores.ks[-1])),
            shares=True,
            sets="k",
        )
