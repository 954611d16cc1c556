"""The makings of a step: the state on show, one point's choice, and the tables of working."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from knnlab.core.arrays import NONE, TIE_TOLERANCE, Floats, Ints
from knnlab.core.lloyd.solver import IterationState
from knnlab.core.narration import formulas
from knnlab.core.narration.calculation import (
    MOST_FEATURES_BY_HAND,
    Calculation,
    Cell,
    Part,
    TableLine,
    WorksheetQuestion,
    lines_around,
)
from knnlab.core.narration.exhibits import Curve, Exhibit, Segments, Series, Stroke, marked
from knnlab.core.narration.steps import Level, Step
from knnlab.core.numerics.centres import squared_distances, stretched
from knnlab.core.problem import Problem, cluster_name
from knnlab.i18n import Message, Text, joined, listing, msg, plural

MOST_SPOKES = 10
MOST_COLUMNS = 5  # of results
_MOST_COORDINATES_TOLD = 2


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A state of the loop with all that is drawn on it, from which steps are made."""

    state: IterationState
    cost_name: Message
    exhibits: tuple[Exhibit, ...] = ()  # shown by every step, such as the pins

    def step(
        self, line: str, message: Message, level: Level, *exhibits: Exhibit, **changes: Any
    ) -> Step:
        """A step that shows this state; `changes` replace fields of the `Step`."""
        fields: dict[str, Any] = {
            "iteration": self.state.iteration,
            "labels": self.state.labels,
            "centres": self.state.centres,
            "trail": self.state.trail,
            "exhibits": (*self.exhibits, *exhibits, *self._curves),
        }
        return Step(line, message, level, **(fields | changes))

    def decision(
        self, line: str, told: list[Message], shown: Sequence[Exhibit], labels: Ints, row: int
    ) -> Step:
        """The step in which `row` takes its cluster. The later rows have none yet."""
        so_far = labels_before(labels, row + 1)
        step = self.step(line, joined(told), Level.POINT, *shown, marked(row), labels=so_far)
        return replace(step, decides=row)

    @cached_property
    def _curves(self) -> tuple[Curve, ...]:
        if not (done := len(self.state.costs)):
            return ()
        curve = Curve(
            msg("Cost by iteration"),
            msg("Iteration"),
            self.cost_name,
            (Series(self.cost_name, np.arange(1, done + 1), np.array(self.state.costs)),),
            cursor=min(self.state.iteration, done),
            x_range=(1, -(-done // 5) * 5),
        )
        return (curve,)


def labels_before(labels: Ints, row: int) -> Ints:
    """The labels of the rows before `row`, and NONE for the others."""
    shown = labels.copy()
    shown[row:] = NONE
    return shown


def distances_to(place: Floats, centres: Floats) -> Floats:
    return np.sqrt(squared_distances(place[None], centres).ravel())


def working(place: Floats, centre: Floats) -> Message:
    """The distance as a formula with its numbers, and its result."""
    distance = distances_to(place, centre[None])[0]
    return formulas.equation(formulas.euclidean(place, centre, {}), distance)


def why_nearest_centre(problem: Problem, row: int, centres: Floats, nearest: int) -> Message:
    """The sentence that names a point's nearest centre, with the distance worked out."""
    place = problem.points[row]
    worked = working(place, centres[nearest])
    why = why_nearest(problem.name(row), distances_to(place, centres), nearest, worked)
    return joined([why, *formulas.caveats(len(place), scaled=problem.scale != "none")])


def nearer_than(cluster: int, distances: Floats) -> int | None:
    """The nearest centre, if it beats that of `cluster` by more than rounding."""
    nearest = int(distances.argmin())
    return nearest if distances[nearest] * (1 + TIE_TOLERANCE) < distances[cluster] else None


def spokes(
    place: Floats,
    centres: Floats,
    distances: Floats,
    chosen: int | None,
    forbidden: Ints | Sequence[int] = (),
) -> list[Exhibit]:
    """Lines from a place to the nearest centres, and to the one that it takes."""
    strokes = dict.fromkeys(np.argsort(distances)[:MOST_SPOKES].tolist(), Stroke.MEASURE)
    strokes |= {int(cluster): Stroke.FORBIDDEN for cluster in forbidden if cluster in strokes}
    if chosen is not None:
        strokes[chosen] = Stroke.CHOSEN
    return [
        Segments(place, centres[ends], stroke, distances[ends])
        for stroke in (Stroke.MEASURE, Stroke.FORBIDDEN, Stroke.CHOSEN)
        if (ends := [cluster for cluster in strokes if strokes[cluster] is stroke])
    ]


def why_nearest(
    who: Text, distances: Floats, nearest: int, worked: Message | None = None
) -> Message:
    cluster, distance = cluster_name(nearest), distances[nearest]
    if len(distances) == 1:
        return msg("{who} has only {cluster} to choose from.", who=who, cluster=cluster)
    second = next(int(each) for each in np.argsort(distances, kind="stable") if each != nearest)
    words = {
        "who": who,
        "cluster": cluster,
        "other": cluster_name(second),
        "distance": worked or distance,
    }
    if distances[second] == distance and nearest < second:
        return msg(
            "{who} is as near to {cluster} as to {other}, at {distance}: the first one wins.",
            **words,
        )
    if distances[second] <= distance * (1 + TIE_TOLERANCE):
        return msg(
            "{who} is as near to {cluster} as to {other}, at {distance}: only rounding decides.",
            **words,
        )
    return msg(
        "{who} is nearest to {cluster}, at {distance}; {other} comes next, at {further}.",
        further=distances[second],
        **words,
    )


def outcome(state: IterationState, row: int, cluster: int) -> Message:
    """The sentence that says whether a point joins, stays in or changes its cluster."""
    if state.labels is None or state.labels[row] < 0:
        return msg("It joins {cluster}.", cluster=cluster_name(cluster))
    if state.labels[row] == cluster:
        return msg("It stays in {cluster}.", cluster=cluster_name(cluster))
    old = cluster_name(int(state.labels[row]))
    return msg("It leaves {old} for {cluster}.", old=old, cluster=cluster_name(cluster))


def who_moves(problem: Problem, rows: Ints, limit: int) -> Message:
    return plural(
        "{count} point changes cluster: {names}.",
        "{count} points change cluster: {names}.",
        len(rows),
        names=problem.names(rows, limit),
    )


def distance_table(
    problem: Problem, state: IterationState, labels: Ints, row: int | None = None
) -> Calculation:
    """The table of distances to the centres, filled in down to `row`, or else to the end.

    With many centres, only the one taken is listed.
    """
    names, k, weights = problem.column_names, len(state.centres), state.feature_weights
    names = names if len(names) <= MOST_FEATURES_BY_HAND else ()
    is_whole = k <= MOST_COLUMNS

    def line(number: int) -> TableLine:
        point, cluster = problem.points[number], int(labels[number])
        given: tuple[Cell, ...] = (problem.name(number), *map(formulas.figure, point[: len(names)]))
        if row is not None and number > row:
            return TableLine(given + (None,) * (1 + (k if is_whole else 1)), number, NONE)
        distances = distances_to(stretched(point, weights), stretched(state.centres, weights))
        taken = int(distances.argmin()) if cluster == NONE else cluster
        listed = list(range(k)) if is_whole else [taken]
        shown = [working(point, state.centres[c]) if weights is None else None for c in listed]
        cells: tuple[Cell, ...] = (*given, *distances[listed].tolist())
        if cluster == NONE:
            return TableLine((*cells, None), number, NONE, formulas=(*shown, None))
        strong = len(given) + listed.index(cluster)
        return TableLine((*cells, cluster_name(cluster)), number, cluster, strong, (*shown, None))

    results: list[Text] = [*map(cluster_name, range(k))] if is_whole else [msg("Distance")]
    return Calculation(
        msg("Distances to the centres"),
        (msg("Point"), *names, *results, msg("Cluster")),
        lines_around(row or 0, len(labels)),
        line,
        range(1, 1 + len(names)),
        lit=row,
    )


def distance_question(
    problem: Problem, state: IterationState, labels: Ints, rule: Message
) -> WorksheetQuestion:
    centres = (
        joined([cluster_name(cluster), formulas.coordinates([*map(formulas.figure, centre)])])
        for cluster, centre in enumerate(state.centres)
    )
    table = distance_table(problem, state, labels)
    facts = msg("The centres are {centres}.", centres=listing(centres))
    told = [msg("Work out each point’s distance to each centre, then write its cluster."), rule]
    return WorksheetQuestion(Part.DISTANCES, joined(told), table, table.features.stop, facts=facts)


@dataclass(frozen=True, eq=False)
class MeanTables:
    problem: Problem
    labels: Ints
    means: Floats

    def filled_to(self, cluster: int | None) -> Calculation:
        """The table of means, filled in down to `cluster`, or to the end for None."""
        names = self.problem.column_names[:MOST_COLUMNS]

        def line(number: int) -> TableLine:
            given: tuple[Cell, ...] = cluster_name(number), int(self._sizes[number])
            if cluster is not None and number > cluster:
                return TableLine(given + (None,) * len(names), label=number)
            cells = (*given, *self.means[number, : len(names)].tolist())
            return TableLine(cells, label=number, formulas=self._workings(number, len(names)))

        headers: tuple[Text, ...] = (msg("Cluster"), msg("Points"), *names)
        lines = lines_around(cluster or 0, len(self.means))
        return Calculation(msg("Means of the clusters"), headers, lines, line, lit=cluster)

    def question(self) -> WorksheetQuestion:
        text = msg("Count the points of each cluster, and work out their mean.")
        return WorksheetQuestion(Part.MEANS, text, self.filled_to(None), given=1)

    def about(self, cluster: int) -> Message:
        names = self.problem.column_names
        workings = self._workings(cluster, min(len(names), _MOST_COORDINATES_TOLD))
        told = [joined(each, " = ") for each in zip(names, workings, strict=False)]
        return plural(
            "{cluster} has {count} point, so its mean is {coordinates}.",
            "{cluster} has {count} points. Their mean is {coordinates}.",
            self._sizes[cluster],
            cluster=cluster_name(cluster),
            coordinates=listing(told, len(names)),
        )

    @cached_property
    def _sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.means))

    def _workings(self, cluster: int, count: int) -> tuple[Message, ...]:
        members = self.problem.points[self.labels == cluster, :count]
        return tuple(
            formulas.equation(formulas.mean(values), mean)
            for values, mean in zip(members.T, self.means[cluster], strict=False)
        )
