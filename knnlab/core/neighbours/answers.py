"""The classes given to a problem's queries and test points, and what is said of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.control import Control
from knnlab.core.narration.exhibits import Mark, Marks, Matrix
from knnlab.core.neighbours.classifier import Classifier, Prediction
from knnlab.core.neighbours.explanation import Explanation
from knnlab.core.neighbours.metrics import METRICS
from knnlab.core.neighbours.parameters import KNNParameters
from knnlab.core.neighbours.search import Neighbours
from knnlab.core.numerics.scaling import refuse_categories, require_directions
from knnlab.core.problem import Problem, Result, Role
from knnlab.i18n import Message, joined, listing, msg

MOST_CLASSES_IN_MATRIX = 100
_TIES_EXPLAINED = 3


def require_angles(problem: Problem, rule: KNNParameters) -> None:
    """Refuse what the cosine cannot measure, if that is the distance, by name."""
    if METRICS[rule.metric].is_angle:
        refuse_categories([problem.feature_names[column] for column in problem.categories])
        require_directions(problem.points, problem.name)


@dataclass(frozen=True, eq=False)
class Answers:
    """The predicted classes of a problem's queries and validation rows, and how they came about."""

    problem: Problem
    classifier: Classifier
    rule: KNNParameters
    queries: Ints  # rows
    prediction: Prediction  # one entry a query
    tested: Ints  # the validation rows
    tested_labels: Ints

    @classmethod
    def of(
        cls, problem: Problem, classifier: Classifier, rule: KNNParameters, control: Control
    ) -> Self:
        queries, tested = problem.rows_with(Role.QUERY), problem.rows_with(Role.VALIDATION)
        prediction = classifier.predict(problem.points[queries], rule, control)
        tested_labels = classifier.predict(problem.points[tested], rule, control).labels
        return cls(problem, classifier, rule, queries, prediction, tested, tested_labels)

    def explain(self, number: int) -> Explanation:
        query = self.problem.points[self.queries[number]]
        return Explanation(self.classifier, query, self.rule, self.problem.name)

    @cached_property
    def neighbours(self) -> Neighbours:
        """Each query's neighbours, as the problem's rows. Found on first use, to spare memory."""
        found = self.classifier.neighbours(self.problem.points[self.queries], self.rule)
        return found._replace(rows=self.classifier.rows[found.rows])

    def labels_after(self, count: int) -> Ints:
        """One label a row, once the first `count` queries have theirs."""
        labels = np.full(len(self.problem.points), NONE, dtype=np.int32)
        labels[self.queries[:count]] = self.prediction.labels[:count]
        return labels

    @property
    def labels(self) -> Ints:
        labels = self.labels_after(len(self.queries))
        labels[self.tested] = self.tested_labels
        return labels

    @property
    def right(self) -> int:
        return int(np.count_nonzero(self.tested_labels == self.problem.classes[self.tested]))

    def about_query(self, number: int) -> Message:
        query = self.problem.name(int(self.queries[number]))
        label, k = self.problem.class_names[self.prediction.labels[number]], self.rule.k
        return msg("With k = {k}, {query} gets class “{label}”.", k=k, query=query, label=label)

    def about_queries(self) -> Message:
        if len(self.queries) == 1:
            return self.about_query(0)
        given, counts = np.unique(self.prediction.labels, return_counts=True)
        parts = [
            msg("{count} in “{label}”", count=count, label=self.problem.class_names[label])
            for label, count in zip(given[:3], counts, strict=False)
        ]
        return msg(
            "With k = {k}, the {count} queries are classified: {parts}.",
            k=self.rule.k,
            count=len(self.queries),
            parts=listing(parts, len(given)),
        )

    def about_tie_rule(self) -> list[Message]:
        """A sentence on how a tie was settled or, among several queries, for which."""
        if len(self.queries) == 1:
            return self.explain(0).about_deciding_ties()
        if not len(tied := self.queries[self.prediction.tied]):
            return []
        names = self.problem.names(tied, limit=2)
        if self.rule.ties == "nearest":
            return [msg("A tied vote went to the nearest neighbour for {names}.", names=names)]
        if self.rule.ties == "last":
            return [msg("A tied vote went to the last class by name for {names}.", names=names)]
        return [msg("A tied vote went to the first class by name for {names}.", names=names)]

    def about_test(self) -> Message:
        return msg(
            "Right answers on the test sample: {right} out of {count}, or {share:.1%}.",
            right=self.right,
            count=len(self.tested),
            share=self.right / len(self.tested),
        )

    def notes(self) -> Iterator[Message]:
        """A lone class, then ties of both kinds: explained if they are few, or else listed."""
        problem, tied, equidistant = self.problem, self.prediction.tied, self.prediction.equidistant
        if np.count_nonzero(self.classifier.class_sizes) == 1:
            yield msg(
                "Every training point is of class “{label}”, so every answer is “{label}”.",
                label=problem.class_names[self.classifier.labels[0]],
            )
        if len(doubtful := np.flatnonzero(tied | equidistant)) <= _TIES_EXPLAINED:
            for number in map(int, doubtful):
                query, why = problem.name(int(self.queries[number])), self.explain(number)
                yield msg("{query}: {remarks}", query=query, remarks=joined(why.about_ties()))
            return
        if len(rows := self.queries[tied]):
            yield msg("The vote is tied for {names}.", names=problem.names(rows, limit=4))
        if len(rows := self.queries[equidistant]):
            names = problem.names(rows, limit=4)
            yield msg("Equally far points tie for the k-th place of {names}.", names=names)


@dataclass(frozen=True, eq=False)
class Confusion:
    """The classes predicted for some tested rows, against their given ones."""

    problem: Problem
    rows: Ints
    predicted: Ints

    @property
    def given(self) -> Ints:
        return self.problem.classes[self.rows]

    @property
    def marks(self) -> tuple[Marks, Marks]:
        right = self.predicted == self.given
        return Marks(self.rows[right], Mark.RIGHT), Marks(self.rows[~right], Mark.WRONG)

    @property
    def rates(self) -> Floats:
        """For each class, the share of its tested points that are right; NaN if it has none."""
        given, count = self.given, len(self.problem.class_names)
        tested = np.bincount(given, minlength=count)
        right = np.bincount(given[given == self.predicted], minlength=count)
        return np.asarray(right / np.where(tested, tested, np.nan))

    def counts(self) -> dict[str, dict[str, int]]:
        """Given class → predicted class → count. Among very many classes, zeros are left out."""
        names = self.problem.class_names
        shown = names if len(names) <= MOST_CLASSES_IN_MATRIX else ()
        table = {name: dict.fromkeys(shown, 0) for name in names}
        pairs, counts = np.unique([self.given, self.predicted], axis=1, return_counts=True)
        for given, predicted, count in zip(*pairs, counts.tolist(), strict=True):
            table[names[given]][names[predicted]] = count
        return table

    def matrix(self, k: int) -> tuple[Matrix, ...]:
        """The confusion matrix; none if it would have too many classes to read."""
        names = self.problem.class_names
        if (count := len(names)) > MOST_CLASSES_IN_MATRIX:
            return ()
        cells = np.full((len(self.problem.points), 2), NONE, dtype=np.int8)
        cells[self.rows] = np.column_stack([self.given, self.predicted])
        counts = np.bincount(self.given * count + self.predicted, minlength=count * count)
        matrix = Matrix(
            msg("Confusion matrix, k = {k}", k=k),
            counts.reshape(count, count).astype(float),
            row_names=names,
            column_names=names,
            row_label=msg("Given class"),
            column_label=msg("Predicted class"),
            cell_of_point=cells,
            margin=(msg("Rate"), self.rates),
        )
        return (matrix,)


@dataclass(frozen=True, eq=False, kw_only=True)
class Classification(Result):
    """The result of KNN. Its `labels` cover the queries and the validation rows."""

    answers: Answers
