"""Several clustering methods on one lab: their clusters, and their learning curves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from knnlab.core.algorithm import Algorithm, LinkUse, Task
from knnlab.core.arrays import NONE, Ints
from knnlab.core.asking.curve import Interview, Plan, interviews
from knnlab.core.asking.strategies import default_strategy
from knnlab.core.clustering import cluster_count
from knnlab.core.control import Control
from knnlab.core.links import Links
from knnlab.core.methods import algorithms
from knnlab.core.narration.exhibits import Mark, Marks
from knnlab.core.narration.steps import Level, Step
from knnlab.core.problem import Clustering
from knnlab.core.scores import Scores, matching_numbers, score_clustering
from knnlab.document import edits
from knnlab.document.defaults import follow_defaults
from knnlab.document.model import Document
from knnlab.document.run import Prepared, Run, run_document
from knnlab.i18n import joined

# The run without links that every comparison includes, and whose numbering the others take.
BASELINE = "kmeans"


@dataclass(frozen=True, eq=False)
class Outcome:
    """One method's result. If it failed, `run.error` says why and the rest is empty."""

    run: Run
    step: Step | None = None  # the result as a step to draw, with the moved points marked
    scores: Scores | None = None
    # The problem's rows that the method puts elsewhere without links; None if it reads no link.
    moved: Ints | None = None


def comparable_methods() -> list[Algorithm]:
    return [method for method in algorithms(Task.CLUSTER) if method.gives_labels]


def _with_method(document: Document, key: str) -> Document:
    return follow_defaults(document, edits.configure(document, algorithm=key))


def told_classes(document: Document, key: str) -> Document:
    """With this method. If it needs a k that was left automatic, that is the number of classes."""
    changed, count = _with_method(document, key), len(np.setdiff1d(document.labels, NONE))
    k_before, k = (cluster_count(each.settings.parameters) for each in (document, changed))
    return edits.set_options(changed, k=count) if count and k and not k_before else changed


def _with_found_k(document: Document, baseline: Outcome | None, control: Control) -> Document:
    """If the method in use finds the number of clusters by itself, set k to what it finds."""
    settings = document.settings
    if settings.method not in comparable_methods() or cluster_count(settings.parameters):
        return document
    run = run_document(document, control, record=False) if baseline is None else baseline.run
    if run.result is None:
        return document
    return edits.set_options(document, k=int(run.result.labels.max()) + 1)


def outcome_of(document: Document, key: str, baseline: Outcome | None, control: Control) -> Outcome:
    """Run one method as the window would, and number its clusters like those of `baseline`."""
    if key != document.settings.algorithm:
        document = _with_found_k(document, baseline, control)
    run = run_document(_with_method(document, key), control, record=False)
    result = run.result
    if not isinstance(result, Clustering):
        return Outcome(run)
    if baseline is not None and baseline.run.result is not None:
        result = renumbered(result, baseline.run.result.labels)
    moved = _moved_by_links(run, result, control)
    marks = (Marks(moved, Mark.MOVED),) if moved is not None and len(moved) else ()
    step = Step("", joined([]), Level.ITERATION, 0, result.labels, result.centres, exhibits=marks)
    run.trace.append(step)
    truth = document.labels[run.prepared.rows]
    scores = score_clustering(run.prepared.problem, result, truth, control)
    control.check()  # a search that is cancelled returns its best so far, which is not comparable
    return Outcome(replace(run, result=result), step, scores, moved)


def renumbered(clustering: Clustering, reference: Ints) -> Clustering:
    """The same clusters, numbered so that the most points have their `reference` number."""
    labels, centres = clustering.labels, clustering.centres
    # Ranked, so that fewer clusters than the reference has leave no number unused.
    numbers = matching_numbers(labels, reference).argsort().argsort().astype(np.int32)
    centres = None if centres is None else centres[np.argsort(numbers)]
    return replace(clustering, labels=numbers[labels], centres=centres)


def _moved_by_links(run: Run, result: Clustering, control: Control) -> Ints | None:
    """The rows that the links move, against a run of the same method without them."""
    if run.document.settings.method.links is LinkUse.IGNORED or not len(run.prepared.problem.links):
        return None
    free = run_document(replace(run.document, links=Links.of()), control, record=False).result
    if not isinstance(free, Clustering):
        return None
    return np.flatnonzero(
        matching_numbers(free.labels, result.labels)[free.labels] != result.labels
    )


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
