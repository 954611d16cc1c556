"""Running a document's algorithm: the one path behind the window, the commands and figures."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from knnlab.core.algorithm import LinkUse, Task
from knnlab.core.arrays import NONE, Bools, Ints
from knnlab.core.clustering import cluster_count
from knnlab.core.control import Control
from knnlab.core.errors import InputError, TooFewPointsError, UnsatisfiedError
from knnlab.core.narration.steps import Step
from knnlab.core.narration.trace import Trace
from knnlab.core.numerics.scaling import FITTED_SCALES, noise_around_zero, require_directions
from knnlab.core.numerics.wild_cells import wild_notes
from knnlab.core.problem import Clustering, Problem, Result, Role
from knnlab.core.scores import nearest_cluster
from knnlab.document import edits
from knnlab.document.changes import ANNOTATIONS, differences
from knnlab.document.defaults import left_out
from knnlab.document.model import Document
from knnlab.document.space import (
    Space,
    blanks,
    categories_by_position,
    dealt_columns,
    fold_groups,
    group_column,
    require_group_column,
    require_usable_categories,
)
from knnlab.i18n import Message, listing, msg, plural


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
        if not settings.method.takes_sparse:
            unscaled = np.asarray(unscaled)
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
            dealt=dealt_columns(document, rows),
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

    @cached_property
    def link_is_inside(self) -> Bools:
        """For each link of the document, active or not, whether the problem has both its rows."""
        return np.asarray((self.problem_rows[self.document.links.pairs] != NONE).all(axis=1))

    @property
    def used_links(self) -> Ints:
        """The position in the document of each link that a clustering reads."""
        return np.flatnonzero(self.link_is_inside & self.document.links.active)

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
        if isinstance(error, TooFewPointsError):
            return error
        return InputError(error.message, self.rows[error.rows])

    @property
    def notes(self) -> list[Message]:
        """Notes on the rows, links and features that the problem leaves out or treats apart."""
        notes, settings = self._noise_notes(), self.document.settings
        omitted = np.flatnonzero(~self.space.usable)
        if len(omitted) and "missing" not in settings.automatic:  # or else it is a stated choice
            notes.append(left_out(self.document, omitted))
        if "missing" not in settings.automatic:
            notes += wild_notes(self.space.wild, self.document.name, self.document.features)
        unused = int(self.document.links.active.sum()) - len(self.problem.links)
        if unused and settings.task is Task.CLUSTER:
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

    def _noise_notes(self) -> list[Message]:
        """A note on the features left unscaled as rounding noise: a tiny unit looks the same."""
        values, training = self.space.values, self.space.training[:, None]
        if self.document.settings.scale not in FITTED_SCALES or not training.any():
            return []
        low = values.min(axis=0, where=training, initial=np.inf)
        high = values.max(axis=0, where=training, initial=-np.inf)
        noisy = np.compress(noise_around_zero(low, high), self.document.features).tolist()
        note = msg(
            "These features are not scaled, because they seem to hold only rounding errors around "
            "0: {names}. If their values are real, write them in a smaller unit.",
            names=listing([msg("“{label}”", label=name) for name in noisy[:4]], len(noisy)),
        )
        return [note] if noisy else []


def _inverse(rows: Ints, size: int) -> Ints:
    inverse = np.full(size, NONE)
    inverse[rows] = np.arange(len(rows))
    return inverse


@dataclass(frozen=True, eq=False)
class Run:
    """One run of a method: the steps taken, then either a result or the error that ended them.

    Steps and result speak of the problem's rows; the error speaks of the document's.
    """

    prepared: Prepared
    trace: Trace
    result: Result | None = None
    error: InputError | None = None

    @property
    def document(self) -> Document:
        return self.prepared.document

    @property
    def notes(self) -> list[Message]:
        """All that the user must know to trust the result, wherever it is shown."""
        own = self.result.notes if self.result else ()
        return [*self.prepared.notes, *own]

    def last_step_about(self, selected: Ints) -> Step | None:
        """A last step that explains the one selected row of the document, if the result has one."""
        if self.result is None or len(selected) != 1:
            return None
        return self.result.last_step_about(int(self.prepared.problem_rows[selected[0]]))

    def with_queries(self, clusters: Ints) -> Ints:
        """These clusters of the document's rows, and the one that each query would join."""
        space, result = self.prepared.space, self.result
        queries = np.flatnonzero((self.document.roles == Role.QUERY) & space.usable)
        if not isinstance(result, Clustering) or not len(queries):
            return clusters
        clusters, points = clusters.copy(), space.scaler.apply(space.values[queries])
        clusters[queries] = nearest_cluster(result, self.prepared.problem.points, points)
        return clusters

    def required_result(self) -> Result:
        if self.result is None:
            assert self.error is not None
            raise self.error
        return self.result


def run_document(document: Document, control: Control | None = None, *, record: bool = True) -> Run:
    """Run the document's method to its end. A refusal is returned in the run, and not raised."""
    prepared, trace, settings = Prepared.of(document), Trace(), document.settings
    control = control or Control()
    try:
        prepared.check()
        if settings.method.links is LinkUse.SOFT and settings.refuses_impossible_links:
            # Here, because the window paints before it needs the solver or NumPy's generators.
            from knnlab.core.constraints.feasibility import refuse_impossible

            refuse_impossible(prepared.problem, cluster_count(settings.parameters), control)
        steps = settings.method.steps(prepared.problem, settings.parameters, control)
        while True:
            entry = next(steps)
            if record:
                trace.append(entry)
    except StopIteration as end:
        return Run(prepared, trace, result=end.value)
    except InputError as error:
        return Run(prepared, trace, error=prepared.in_document_rows(error))


def carry_start(before: Document, after: Document, run: Run | None) -> Document:
    """`after`, made to start where `run` of `before` did, unless the edit asks for a new draw.

    A rerun then shows the effect of the edit, and not that of chance.
    """
    if after.start is not before.start or after.features != before.features or not len(after):
        return after
    if after.categories.keys() != before.categories.keys():
        return after
    if not differences(before, after, ANNOTATIONS):
        return after
    # Rows of length 1 cannot be turned back into the user's units, so neither can their centres.
    leaves_unit_scale = before.settings.scale == "unit" != after.settings.scale
    if leaves_unit_scale or _way_of_drawing(after) != _way_of_drawing(before):
        return edits.set_start(after, None)
    if run is None or not isinstance(run.result, Clustering) or run.result.start is None:
        return after
    if before.start is not None and len(before.start) == len(run.result.start):
        return after
    return edits.set_start(after, run.prepared.space.scaler.undo(run.result.start))


def _way_of_drawing(document: Document) -> list[object]:
    chosen = [
        (name, options[name])
        for options in document.settings.options.values()
        for name in ("init", "restarts")
        if name in options
    ]
    return [document.settings.seed, *chosen]
