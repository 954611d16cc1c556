"""Choosing k by validation: hide some labelled points, and see which k gets them right."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from knnlab.core.algorithm import Algorithm, Line, Task
from knnlab.core.control import Control
from knnlab.core.methods.choose_k.narration import Study
from knnlab.core.neighbours.answers import Answers, Classification
from knnlab.core.neighbours.assessment import training_notes
from knnlab.core.neighbours.classifier import Classifier
from knnlab.core.neighbours.folds import uses_given_set
from knnlab.core.neighbours.parameters import ChooseKParameters
from knnlab.core.neighbours.predictor import NeighbourPredictor
from knnlab.core.neighbours.validation import score_ks, training_error
from knnlab.core.predictor import TrainingSet
from knnlab.core.problem import Problem
from knnlab.core.steps import Steps
from knnlab.i18n import msg


@dataclass(frozen=True, eq=False, kw_only=True)
class ChosenK(Classification):
    """`labels` covers the queries alone, which are classified with `best_k`."""

    best_k: int
    best_ks: tuple[int, ...]  # all those with the best score
    accuracy: Mapping[int, float]
    on_given_set: bool  # the validation rows were the points tested


def steps(problem: Problem, options: ChooseKParameters, control: Control) -> Steps[ChosenK]:
    scores = score_ks(problem, options, control)
    study = Study(problem, options, scores, training_error(problem, options, scores.ks, control))
    yield from study.split()
    for trial in range(len(scores.ks)):
        control.check()
        yield from study.try_k(trial)
    yield study.choice()

    classifier, best = Classifier.of(TrainingSet.of(problem)), scores.best_k
    answers = Answers.of(problem, classifier, replace(options, k=best), control)
    result = ChosenK(
        labels=answers.labels_after(len(answers.queries)),
        notes=(*study.notes(), *training_notes(problem, classifier.rows), *answers.notes()),
        answers=answers,
        best_k=best,
        best_ks=tuple(map(int, scores.best_ks)),
        accuracy=scores.accuracy,
        on_given_set=uses_given_set(problem, options.method),
        suggested={"k": best},
    )
    yield study.conclusion(answers, result.labels, control)
    return result


ALGORITHM = Algorithm(
    key="choose_k",
    title=msg("Choose k by validation"),
    summary=msg(
        "Tries each k on labelled points hidden from the training set, and keeps the best."
    ),
    task=Task.CLASSIFY,
    parameters=ChooseKParameters,
    pseudocode={
        "split": Line(msg("Set labelled points aside for testing")),
        "each": Line(msg("For each value of k")),
        "classify": Line(msg("classify them with the other points"), 1),
        "count": Line(msg("count the share of wrong answers"), 1),
        "choose": Line(msg("Keep the k with the lowest error")),
        "use": Line(msg("Classify the queries with that k")),
    },
    steps=steps,
    predictor=NeighbourPredictor,
    chooses=("k",),
    takes_groups=True,
)
