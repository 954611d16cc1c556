"""What the teacher asks of a worksheet, and the small labs that its questions come from.

Each small lab holds only the rows, the columns and the digits that are printed. The method is run
again on it, so the key is what a pupil finds from the sheet alone.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from functools import cached_property

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.methods import find
from knnlab.core.narration.calculation import MOST_BY_HAND, Part
from knnlab.core.narration.formulas import MOST_TERMS
from knnlab.core.narration.steps import Step
from knnlab.core.neighbours.metrics import METRICS
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import Document, Settings, new_document
from knnlab.document.run import Run, run_document
from knnlab.i18n import msg

MOST_COLUMNS = MOST_CLUSTERS = 5
MOST_DECIMALS = 12
_BY_HAND = ("knn", "kmeans", "fixed", "cop", "pck")
_USUAL_ROWS, _SHORT_TABLE = 12, 16
_CANDIDATES, _OUTLYING = 1000, 0.05
_QUERIES_OFFERED = 50
_LONGEST_NAME_ON_PLOT = 12
DIGITS = 12  # beyond these, a float holds only the errors of its arithmetic


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The shape of a worksheet. Rows and columns are the document's."""

    title: str = ""
    instructions: str = ""
    left_out: frozenset[Part] = frozenset()
    columns: tuple[int, ...] = ()
    queries: tuple[int, ...] = ()
    iterations: int = 1  # of k-means
    rows: tuple[int, ...] = ()  # if there are none, `count` rows are taken
    count: int = _USUAL_ROWS
    nearest: bool = False  # those rows are each query's nearest, and not spread over the table
    decimals: int = 2
    plot: bool = True
    key: bool = True


@dataclass(frozen=True, eq=False)
class Excerpts:
    """Cuts small labs out of a run. K-means starts from the centres of its `iteration`."""

    run: Run
    iteration: int = 0

    def __post_init__(self) -> None:
        if not self.run.document.source.is_readable:
            raise InputError(msg("Pictures and texts have too many features to work by hand."))
        if self.run.error is not None and not len(self.run.trace.entries):
            raise self.run.error
        if not self.columns:
            raise InputError(msg("K-means by hand needs a column of numbers."))
        if not self.classifies and self.k > MOST_CLUSTERS:
            raise InputError(
                msg("K-means by hand takes at most {count} clusters. Lower k.", count=MOST_CLUSTERS)
            )

    @property
    def classifies(self) -> bool:
        return self.run.document.settings.task is Task.CLASSIFY

    @property
    def algorithm(self) -> str:
        """The lab's method or, if nobody could do that by hand, the textbook's."""
        if (key := self.run.document.settings.algorithm) in _BY_HAND:
            return key
        return "knn" if self.classifies else "cop" if self.run.prepared.problem.links else "kmeans"

    @cached_property
    def k(self) -> int:
        given, result = getattr(self.run.document.settings.parameters, "k", None), self.run.result
        return given or (2 if result is None else int(result.labels.max()) + 1)

    @cached_property
    def columns(self) -> list[int]:
        """The features that may be printed. A mean of categories is no work for a pupil."""
        document = self.run.document
        barred = () if self.classifies else document.categories
        return [place for place, name in enumerate(document.features) if name not in barred]

    @cached_property
    def training(self) -> Ints:
        return np.flatnonzero(self.run.prepared.space.training)

    @cached_property
    def queries(self) -> list[int]:
        """The rows that may be asked about: the queries, the test points, or else any."""
        prepared = self.run.prepared
        if (roles := prepared.problem.roles) is None:
            return []
        role = next(each for each in reversed(Role) if each in roles)
        rows: list[int] = prepared.rows[roles == role][:_QUERIES_OFFERED].tolist()
        return rows

    def usual_choices(self) -> Choices:
        """A sheet that a pupil can finish: of a wide table, the two most varied columns."""
        columns, document = self.columns, self.run.document
        if len(columns) > MOST_TERMS:
            points = self._points(self.training[:_CANDIDATES], columns)
            variety = np.array([len(np.unique(each)) for each in points.T])
            columns = sorted(columns[place] for place in np.argsort(-variety, kind="stable")[:2])
        notes, on_show = document.readable_notes, self.queries[max(self.iteration - 1, 0) :]
        method = find(self.algorithm).shown_with(document.links)
        count = max(_USUAL_ROWS, self.k + 5)
        if len(self.training) <= (_SHORT_TABLE if self.classifies else MOST_BY_HAND):
            count = len(self.training)
        choices = Choices(
            title=notes.title if notes and notes.title else str(method.title),
            columns=tuple(columns),
            queries=tuple((on_show or self.queries)[:1]),
            count=min(count, len(self.training), MOST_BY_HAND),
            nearest=self.classifies and len(columns) == len(self.columns),
            plot=len(columns) <= 2,
        )
        points = self._points(self._rows(choices, *choices.queries), columns)
        if choices.nearest and len(np.unique(points, axis=0)) < 0.75 * len(points):
            choices = replace(choices, nearest=False)  # most of the nearest are copies
            points = self._points(self._rows(choices, *choices.queries), columns)
        return replace(choices, decimals=_decimals_for(points))

    def is_partial(self, choices: Choices) -> bool:
        """Whether the sheet leaves out something that the window's answer rests on."""
        rows = len(choices.rows) or choices.count
        has_all_rows = rows >= len(self.training) or (choices.nearest and not choices.rows)
        return not has_all_rows or len(choices.columns) < len(self.run.document.features)

    def runs(self, choices: Choices, control: Control) -> Iterator[Run]:
        """A run for each query, or for each iteration. Only its first iteration is asked about."""
        self._check(choices)
        if self.classifies:
            for query in choices.queries:
                yield _finished(self._lab(choices, query), control)
            return
        lab = self._lab(choices)
        for _ in range(choices.iterations):
            yield (run := _finished(lab, control))
            before, after = _centres(run, 1, "assign"), _centres(run, 1, "move")
            assert before is not None and after is not None
            start = np.vectorize(rounded)(after, choices.decimals)
            if np.array_equal(start, before):
                return
            lab = edits.set_start(lab, start)

    def _check(self, choices: Choices) -> None:
        if not 1 <= len(choices.columns) <= MOST_COLUMNS:
            raise InputError(msg("Tick from 1 to {count} columns.", count=MOST_COLUMNS))
        if self.classifies and not choices.queries:
            raise InputError(msg("Tick at least one query."))
        for query in choices.queries or [NONE]:
            if not self.k <= (count := len(self._rows(choices, query))) <= MOST_BY_HAND:
                raise InputError(
                    msg(
                        "By hand, there must be at least k = {k} rows and at most {most}, and "
                        "there are {count}. Change the rows, or k.",
                        k=self.k,
                        most=MOST_BY_HAND,
                        count=count,
                    )
                )

    def _points(self, rows: Ints, columns: list[int]) -> Floats:
        """The values that the method measures: filled in and scaled."""
        prepared = self.run.prepared
        return self._cut(np.asarray(prepared.problem.points[prepared.problem_rows[rows]]), columns)

    def _cut(self, points: Floats, columns: list[int]) -> Floats:
        """Points of the problem, in these of the document's columns."""
        names, features = self.run.prepared.problem.column_names, self.run.document.features
        return points[:, [names.index(features[column]) for column in columns]]

    def _rows(self, choices: Choices, query: int = NONE) -> Ints:
        """The points of the table, in the document's order."""
        rows, columns = np.setdiff1d(self.training, choices.queries), list(choices.columns)
        if choices.rows:
            return np.intersect1d(rows, choices.rows)
        if len(rows) <= choices.count:
            return rows
        if choices.nearest and query != NONE:
            return np.sort(rows[self._by_distance(rows, query, columns)[: choices.count]])
        return np.sort(self._spread(rows, choices.queries, columns, choices.count))

    def _spread(self, rows: Ints, queries: tuple[int, ...], columns: list[int], count: int) -> Ints:
        """Rows that a plot can tell apart: each is the farthest from the queries and those before.

        Rows with a gap are passed over, and so are outliers, which would squeeze the others.
        """
        document = self.run.document
        rows = np.random.default_rng(document.settings.seed).permutation(rows)[:_CANDIDATES]
        points = self._points(rows, columns)
        low, high = np.quantile(points, [_OUTLYING, 1 - _OUTLYING], axis=0)
        is_plain = ((low <= points) & (points <= high)).all(axis=1)
        is_plain &= ~np.isnan(document.values[rows][:, columns]).any(axis=1)
        if is_plain.sum() >= 2 * count:
            rows, points = rows[is_plain], points[is_plain]
        gaps, taken = np.full(len(rows), np.inf), list[int]()
        for query in self._points(np.array(queries, dtype=int), columns):
            gaps = np.minimum(gaps, np.linalg.norm(points - query, axis=1))
        for _ in range(count):
            taken.append(place := int(gaps.argmax()))
            gaps = np.minimum(gaps, np.linalg.norm(points - points[place], axis=1))
            gaps[place] = -1
        return rows[taken]

    def _by_distance(self, rows: Ints, query: int, columns: list[int]) -> Ints:
        document = self.run.document
        points = self._points(np.append(rows, query), columns)
        for place, column in enumerate(columns):
            if document.features[column] in document.categories:
                points[:, place] = points[:, place] != points[-1, place]
        metric = METRICS[getattr(document.settings.parameters, "metric")]  # noqa: B009
        return np.argsort(metric.between(points[-1], points[:-1]), kind="stable")

    def _lab(self, choices: Choices, query: int = NONE) -> Document:
        document, columns = self.run.document, list(choices.columns)
        listed = self._rows(choices, query)
        rows = listed if query == NONE else np.append(listed, query)
        points = self._points(rows, columns)
        decimals = max(choices.decimals, _decimals_for(points))
        names = None if document.names is None else document.names[rows]
        if choices.plot and names is not None and max(map(len, names)) > _LONGEST_NAME_ON_PLOT:
            names = None
        features = tuple(document.features[column] for column in columns)
        is_listed = np.isin(np.arange(len(document)), listed)
        links = document.links[document.links.active & is_listed[document.links.pairs].all(axis=1)]
        options = {**vars(document.settings.parameters), "k": self.k, "restarts": 1}
        goes_on = len(listed) == len(self.training) and document.settings.algorithm in _BY_HAND
        start = _centres(self.run, self.iteration or 1, "assign") if goes_on else None
        return new_document(
            _as_printed(points, decimals),
            features=features,
            labels=np.where((rows == query) | (query == NONE), NONE, document.labels[rows]),
            roles=np.where(rows == query, Role.QUERY, Role.DATA),
            ids=document.ids[rows],
            names=names,
            classes=document.classes if self.classifies else (),
            categories={n: each for n, each in document.categories.items() if n in features},
            links=links.renumbered(np.cumsum(is_listed) - 1),
            start=None if start is None else _as_printed(self._cut(start, columns), decimals),
            settings=Settings(
                self.algorithm, {document.settings.task: options}, seed=document.settings.seed
            ),
        )


def _centres(run: Run, iteration: int, line: str) -> Floats | None:
    steps = (each for each in run.trace.entries if isinstance(each, Step))
    return next((s.centres for s in steps if (s.iteration, s.line) == (iteration, line)), None)


def _decimals_for(points: Floats) -> int:
    """Two, or as many as give the points' extent three digits."""
    extent = float(np.ptp(points, axis=0).max()) if len(points) else 0
    return min(max(2, 2 - math.floor(math.log10(extent or 1))), MOST_DECIMALS)


def _as_printed(values: Floats, decimals: int) -> Floats:
    """Short values stay as they were typed. Long ones, such as scaled ones, are rounded."""

    def printed(value: float) -> float:
        is_short = float(f"{value:.6g}") == value
        return value if is_short else float(f"{rounded(value, decimals):.7g}")

    return np.asarray(np.vectorize(printed)(values), dtype=float)


def rounded(value: float, decimals: int) -> float:
    """To so many decimals, with halves rounded up, as a pupil would."""
    exact, unit = Decimal(f"{value:.{DIGITS}g}"), Decimal(10) ** -int(decimals)
    return float(exact.quantize(unit, ROUND_HALF_UP, Context(MAX_PREC)))


def _finished(lab: Document, control: Control) -> Run:
    run = run_document(lab, control)
    run.required_result()
    return run
