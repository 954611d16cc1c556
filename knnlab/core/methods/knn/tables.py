"""One query's table of distances: filled in row by row, then sorted, then cut after k."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.narration import formulas
from knnlab.core.narration.calculation import (
    MOST_BY_HAND,
    MOST_FEATURES_BY_HAND,
    MOST_LINES,
    Calculation,
    Cell,
    Part,
    TableLine,
    WorksheetQuestion,
    lines_around,
)
from knnlab.core.neighbours.answers import Answers
from knnlab.i18n import Message, Text, joined, msg

_LOSERS = 5  # points shown below the cut


class DistanceTables:
    """Makes one query's tables. A place is a point's position among the training points."""

    def __init__(self, answers: Answers, row: int) -> None:
        problem, classifier, rule = answers.problem, answers.classifier, answers.rule
        self._problem, self._classifier, self._rule = problem, classifier, rule
        self._name, self._query = problem.name(row), problem.points[row]
        self._metric, features = classifier.index.metric(rule.metric), len(self._query)
        self._columns = range(features if features <= MOST_FEATURES_BY_HAND else 0)
        self._ranks = min(len(classifier), max(MOST_BY_HAND, rule.k + _LOSERS))
        self.caveats = formulas.caveats(features, scaled=problem.scale != "none")

    def distance(self, place: int) -> float:
        point = self._classifier.index.points[place]
        return float(self._metric.between(self._query, point[None])[0])

    def working(self, place: int) -> Message:
        """The formula with its numbers, and its result."""
        point = self._classifier.index.points[place]
        formula = self._metric.formula(self._query, point, self._problem.categories)
        return formulas.equation(formula, self.distance(place))

    def filled_to(self, place: int | None) -> Calculation:
        """The table in row order, filled in so far. None is before the first distance."""
        done = 0 if place is None else place + 1
        lines = lines_around(place or 0, len(self._classifier))
        return replace(self._table(lines, lambda each: self._line(each, each < done)), lit=place)

    def filled(self) -> Calculation:
        return self._table(lines_around(0, len(self._classifier)), self._line)

    def ranked(self, *, cut: bool) -> Calculation:
        """The table sorted from the nearest. With a large k, it shows up to the first losers."""
        k, count = self._rule.k, self._ranks
        lines = range(max(0, count - MOST_LINES), count)
        table = self._table(lines, lambda rank: self._line(int(self._ranking[rank])))
        title = msg("Distances to {query}, nearest first", query=self._name)
        return replace(table, title=title, kept=k if cut else None)

    def question(self) -> tuple[WorksheetQuestion, ...]:
        """The worksheet's question; none if the table is too large to work by hand."""
        listed, k = len(self._classifier), self._rule.k
        if listed > MOST_BY_HAND or len(self._query) > MOST_FEATURES_BY_HAND:
            return ()
        place = formulas.coordinates([self._value(self._query, c) for c in self._columns])
        facts = msg("{query} is at {place}.", query=self._name, place=place)
        told = [
            msg(
                "Work out its {metric} to each point, then number the points from the nearest "
                "to the farthest.",
                metric=self._metric.phrase,
            )
        ]
        if len({self.distance(place) for place in self._ranking[:listed].tolist()}) < listed:
            told.append(msg("If two are equally far, the higher in the table comes first."))

        def line(number: int) -> TableLine:
            rank = int(np.argsort(self._ranking[:listed])[number])
            line = self._line(int(self._ranking[rank]))
            strong = len(line.cells) if rank < k else None
            cells, shown = (*line.cells, rank + 1), (*line.formulas, None)
            return line._replace(cells=cells, formulas=shown, strong=strong)

        table = self._table(range(listed), line)
        table = replace(table, headers=(*table.headers, msg("Rank")))
        given = len(table.headers) - 2
        return (WorksheetQuestion(Part.DISTANCES, joined(told), table, given, facts=facts),)

    @cached_property
    def _ranking(self) -> Ints:
        rule = replace(self._rule, k=self._ranks)
        places: Ints = self._classifier.neighbours(self._query[None], rule).rows[0]
        return places

    def _value(self, point: Floats, column: int) -> Text:
        names = self._problem.categories.get(column)
        return formulas.figure(point[column]) if names is None else names[int(point[column])]

    def _table(self, lines: range, line: Callable[[int], TableLine]) -> Calculation:
        features = self._problem.feature_names[: len(self._columns)]
        return Calculation(
            msg("Distances to {query}", query=self._name),
            (msg("Point"), *features, msg("Class"), msg("Distance")),
            lines,
            line,
            range(1, 1 + len(features)),
        )

    def _line(self, place: int, measured: bool = True) -> TableLine:
        problem, classifier = self._problem, self._classifier
        row, label = int(classifier.rows[place]), int(classifier.labels[place])
        cells: tuple[Cell, ...] = (
            problem.name(row),
            *(self._value(classifier.index.points[place], column) for column in self._columns),
            problem.class_names[label],
            self.distance(place) if measured else None,
        )
        return TableLine(cells, row, label, formulas=(self.working(place),) if measured else ())
