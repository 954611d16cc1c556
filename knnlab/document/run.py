"""Running a document's algorithm: the one path behind the window, the commands and figures."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE, Ints
from knnlab.core.control import Control
from knnlab.core.errors import InputError, UnsatisfiedError
from knnlab.core.problem import Problem, Result, Role
from knnlab.core.scaling import FITTED_SCALES, require_directions
from knnlab.core.scaling_hint import noise_hint, scaling_hint
from knnlab.core.steps import Step
from knnlab.core.trace import Trace
from knnlab.document.groups import blanks, fold_groups, group_column, require_group_column
from knnlab.document.model import Document
from knnlab.document.space import Space, categories_by_position, require_usable_categories
from knnlab.i18n import Message, listing, plural


@dataclass(frozen=True, eq=False)
class Prepared:
    """A document's problem, and the way back from the problem's rows to the document's."""

    document: Document
    space: Space
    rows: Ints  # the document row of each problem row
    problem: Problem

    @classmethod
    def of(cls, document: Document) -> Self:
        space, settings = Space.of(document), document.settings
        clusters = settings.task is Task.CLUSTER
        rows = np.flatnonzero(space.training if clusters else space.usable)
        unscaled = space.values if len(rows) == len(document) else space.values[rows]
        links = document.links[document.links.active & clusters]
        labels = roles = None
        if not clusters:
            is_query = (document.roles[rows] == Role.QUERY) | (document.labels[rows] == NONE)
            labels = np.where(is_query, NONE, document.labels[rows])
            roles = np.where(is_query, Role.QUERY, document.roles[rows])
        groups = fold_groups(document)
        problem = Problem(
            points=space.scaler.apply(unscaled),
            links=links.renumbered(_inverse(rows, len(document))),
            seed=settings.seed,
            start=None if document.start is None else space.scaler.apply(document.start),
            labels=labels,
            roles=roles,
            class_names=() if clusters else document.class_names,
            feature_names=space.column_names(document),
            scale=settings.scale,
            unscaled=unscaled,
            name=lambda row: document.name(int(rows[row])),
            fold_groups=None if groups is None else groups[rows],
            categories={} if clusters else categories_by_position(document),
        )
        return cls(document, space, rows, problem)

    def check(self) -> None:
        """Refuse settings that the data cannot serve. The error speaks of the problem's rows."""
        require_group_column(self.document)
        require_usable_categories(self.document)
        if self.space.scaler.to_unit:
            require_directions(self.problem.points, self.problem.name)

    @cached_property
    def problem_rows(self) -> Ints:
        """The problem row of each document row, or NONE."""
        return _inverse(self.rows, len(self.document))

    def by_document_row(self, labels: Ints) -> Ints:
        """Spread one label a problem row over the document's rows, with NONE for the others."""
        if len(self.rows) == len(self.document):
            return labels
        spread = np.full(len(self.document), NONE, dtype=np.int32)
        spread[self.rows] = labels
        return spread

    def in_document_rows(self, error: InputError) -> InputError:
        if isinstance(error, UnsatisfiedError):
            conflict = [(int(self.rows[i]), int(self.rows[j]), k) for i, j, k in error.conflict]
            return type(error)(error.message, conflict)
        return InputError(error.message, self.rows[error.rows])

    @property
    def notes(self) -> list[Message]:
        """What was left out on the way."""
        notes = []
        if len(omitted := np.flatnonzero(~self.space.usable)):
            names = listing([self.document.name(row) for row in omitted[:4]], len(omitted))
            notes.append(
                plural(
                    "{count} row with a missing value is left out: {names}.",
                    "{count} rows with missing values are left out: {names}.",
                    len(omitted),
                    names=names,
                )
            )
        unused = int(self.document.links.active.sum()) - len(self.problem.links)
        if unused and self.document.settings.task is Task.CLUSTER:
            notes.append(
                plural(
                    "{count} link is not used, because one of its points is not clustered.",
                    "{count} links are not used, because one of their points is not clustered.",
                    unused,
                )
            )
        column = group_column(self.document)
        if column and (alone := int((blanks(column) & self.space.training).sum())):
            notes.append(
                plural(
                    "{count} row has no value in “{name}”, so it is a group of its own.",
                    "{count} rows have no value in “{name}”, so each is a group of its own.",
                    alone,
                    name=column.name,
                )
            )
        return notes


def _inverse(rows: Ints, size: int) -> Ints:
    inverse = np.full(size, NONE)
    inverse[rows] = np.arange(len(rows))
    return inverse


@dataclass(frozen=True, eq=False)
class Run:
    """The steps taken, then either a result or the error that ended them.

    Steps and result speak of the problem's rows; the error speaks of the document's.
    """

    prepared: Prepared
    trace: Trace
    result: Result | None = None
    error: InputError | None = None
    hint: Message | None = None  # about the scales of the features

    @property
    def document(self) -> Document:
        return self.prepared.document

    @property
    def notes(self) -> list[Message]:
        """All that the user must know to trust the result, wherever it is shown."""
        own = self.result.notes if self.result else ()
        return [*self.prepared.notes, *([self.hint] if self.hint else ()), *own]

    def last_step_about(self, selected: Ints) -> Step | None:
        """In place of the last step, if one row of the document is selected and has its own."""
        if self.result is None or len(selected) != 1:
            return None
        return self.result.last_step_about(int(self.prepared.problem_rows[selected[0]]))

    def required_result(self) -> Result:
        if self.result is None:
            assert self.error is not None
            raise self.error
        return self.result


def run_document(document: Document, control: Control | None = None, *, record: bool = True) -> Run:
    prepared, trace, settings = Prepared.of(document), Trace(), document.settings
    try:
        prepared.check()
        steps = settings.method.steps(prepared.problem, settings.parameters, control or Control())
        while True:
            entry = next(steps)
            if record:
                trace.append(entry)
    except StopIteration as end:
        return Run(prepared, trace, result=end.value, hint=_scaling_hint(prepared))
    except InputError as error:
        return Run(prepared, trace, error=prepared.in_document_rows(error))


def _scaling_hint(prepared: Prepared) -> Message | None:
    document, space = prepared.document, prepared.space
    settings, method = document.settings, document.settings.method
    if settings.scale == "unit" or not method.gives_labels:
        return None
    if document.grid is not None or document.word_weights is not None:
        return None  # pixels share one unit, and so do words
    training = space.values if space.training.all() else space.values[space.training]
    if settings.scale in FITTED_SCALES:
        return noise_hint(training, document.features)
    if not method.feels_ranges(settings.parameters):
        return None
    return scaling_hint(training, document.features, categories_by_position(document))
