"""Telling a placement point by point, and each repair move by move."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.lloyd.narrator import Narrator
from knnlab.core.lloyd.solver import Assignment, IterationState
from knnlab.core.lloyd.steps import (
    distances_to,
    nearer_than,
    outcome,
    spokes,
    why_nearest,
    why_nearest_centre,
)
from knnlab.core.narration.exhibits import Exhibit, Mark, Pairs, Stroke, marked
from knnlab.core.narration.steps import Level, Step, Steps, Sweep
from knnlab.core.problem import cluster_name
from knnlab.i18n import Message, Text, joined, listing, msg, plural

# So many dead ends of a placement, and so many moves of each, are phases; the others are points.
DEAD_ENDS_AS_PHASES = 2
MOVES_AS_PHASES = 3
MOST_LIT = 12

Told = tuple[str, list[Message], list[Exhibit]]  # a line of pseudo-code, sentences, what to show


def is_medoid(name: str, cluster: int) -> Message:
    return msg("{name} is the medoid of {cluster}.", name=name, cluster=cluster_name(cluster))


class HardNarrator(Narrator):
    """The base of the narrators of the methods that keep every link."""

    by_whole_group = True  # a group is measured as a whole, not by its first point
    line: str | None = None  # lit in place of "follow" and "nearest"

    def assignment(self, assignment: Assignment) -> Steps[None]:
        if assignment.placement is None:
            yield from super().assignment(assignment)
        else:
            repairs = yield from self.turns(assignment)
            yield self.summary_step(assignment, self.rule, *repairs)

    def dead_end(self, assignment: Assignment, row: int) -> Steps[None]:
        yield from self.turns(assignment)

    def turns(self, assignment: Assignment) -> Steps[list[Message]]:
        """The steps of the points, in row order. Returns a sentence on the repairs, if any."""
        return _Turns(self, assignment).steps()

    @cached_property
    def visited(self) -> Ints:
        """The rows that take a turn, ascending."""
        return np.arange(len(self.problem.points))

    def extras(self, state: IterationState, row: int) -> tuple[Exhibit, ...]:
        """What else the turn of `row` shows."""
        return ()


class _Turns:
    """The steps of one placement: each point's turn, and each dead end with its moves."""

    def __init__(self, narrator: HardNarrator, assignment: Assignment) -> None:
        assert assignment.placement is not None
        self.narrator, self.placement = narrator, assignment.placement
        self.problem, self.groups = narrator.problem, narrator.solver.groups
        self.name, self.state = narrator.name, assignment.before
        self.snapshot = narrator.snapshot(self.state)

    def steps(self) -> Steps[list[Message]]:
        """Yield the steps, which end on the dead end if it is stuck. Returns a word on repairs."""
        placement, told = self.placement, 0
        holds = placement.clusters, placement.early, placement.moves, placement.preferences.nearest
        starts, lengths = self._dead_end_spans
        phases = [
            int(start + offset)
            for start, length in zip(starts[:DEAD_ENDS_AS_PHASES], lengths, strict=False)
            for offset in (*range(min(length, 1 + MOVES_AS_PHASES)), length)
        ]
        end = int(starts[-1] if placement.stuck else len(self.narrator.visited) + lengths.sum())
        for index in (*(each for each in phases if each < end), end):
            if index > told:
                yield Sweep(index - told, partial(self._step, first=told), holds)
            if index < end:
                yield replace(self._step(index), level=Level.PHASE)
            told = index + 1
        if placement.stuck:
            yield replace(self._step(end), level=Level.ITERATION)
        count = len(placement.dead_ends)
        met = plural("{count} dead end was repaired.", "{count} dead ends were repaired.", count)
        return [met] if count else []

    @cached_property
    def _dead_end_spans(self) -> tuple[Ints, Ints]:
        """Where each dead end comes among the steps, and how many steps it adds, with its moves."""
        placement = self.placement
        lengths = 1 + np.where(placement.fell_back, 1, np.diff(placement.moves_before))
        turns = np.searchsorted(self.narrator.visited, self.groups.first[placement.dead_ends])
        return turns + np.cumsum(lengths) - lengths, lengths

    def _step(self, index: int, first: int = 0) -> Step:
        index += first
        placement, (starts, lengths) = self.placement, self._dead_end_spans
        met = int(np.searchsorted(starts, index, side="right"))
        offset = index - int(starts[met - 1]) if met else 0
        if met and offset < lengths[met - 1]:
            return self._repair_step(met - 1, offset)
        row = int(self.narrator.visited[index - lengths[:met].sum()])
        labels = self._labels(int(placement.moves_before[met]), row + 1)
        repaired = met > 0 and offset == lengths[met - 1]
        step = self._as_step(self._turn(row, labels, repaired), row, labels)
        return replace(step, decides=row)

    def _repair_step(self, dead_end: int, offset: int) -> Step:
        placement = self.placement
        row = int(self.groups.first[placement.dead_ends[dead_end]])
        first, last = (int(each) for each in placement.moves_before[dead_end : dead_end + 2])
        if offset == 0:
            labels = self._labels(first, row)
            return self._as_step(self._dead_end(row, labels), row, labels)
        if placement.fell_back[dead_end]:
            told = self._fall_back(row, placement.moves[first:last, 0])
            return self._as_step(told, row, self._labels(last, row))
        told = self._shift(row, *placement.moves[first + offset - 1])
        return self._as_step(told, row, self._labels(first + offset, row))

    def _labels(self, moves: int, row: int) -> Ints:
        """What shows before `row` takes its turn: the earlier rows, and the medoids' groups."""
        of_point = self.groups.of_point
        labels = self.placement.after(moves)[of_point]
        labels[row:][~np.isin(of_point[row:], of_point[self.placement.preferences.medoids])] = NONE
        return labels

    def _as_step(self, told: Told, row: int, labels: Ints) -> Step:
        line, said, exhibits = told
        exhibits = [*exhibits, *self.narrator.extras(self.state, row), marked(row)]
        line = line if line == "dead_end" else self.narrator.line or line
        return self.snapshot.step(line, joined(said), Level.POINT, *exhibits, labels=labels)

    def _turn(self, row: int, labels: Ints, repaired: bool) -> Told:
        group, cluster = int(self.groups.of_point[row]), int(labels[row])
        name, joins = self.name(row), outcome(self.state, row, cluster)
        medoids = self.placement.preferences.medoids
        if len(medoids) and self.groups.of_point[medoids[cluster]] == group:
            if medoids[cluster] != row:
                return self._follow(row, int(medoids[cluster]), cluster)
            return "follow", [is_medoid(name, cluster)], []
        if row != self.groups.first[group]:
            return self._follow(row, int(self.groups.first[group]), cluster)
        if repaired:
            why = msg(
                "{cluster} now holds no point that {name} cannot link with.",
                cluster=cluster_name(cluster),
                name=name,
            )
            return "dead_end", [why, joins], self._spokes(row, cluster)
        if self.placement.early[group]:
            why = msg("The repair has already chosen a cluster for {name}.", name=name)
            return "dead_end", [why, joins], []
        return self._choice(row, labels)

    def _follow(self, row: int, leader: int, cluster: int) -> Told:
        why = msg(
            "{name} is must-linked to {leader}, which is in {cluster}.",
            name=self.name(row),
            leader=self.name(leader),
            cluster=cluster_name(cluster),
        )
        distances = distances_to(self.problem.points[row], self.state.centres)
        then = outcome(self.state, row, cluster)
        if (nearer := nearer_than(cluster, distances)) is not None:
            then = msg("It follows, although {nearer} is nearer.", nearer=cluster_name(nearer))
        shown = [marked(leader, Mark.RELATED), self._link_line(row, leader, Stroke.IMPLIED_MUST)]
        return "follow", [why, then], shown

    def _choice(self, row: int, labels: Ints) -> Told:
        cluster, distances = int(labels[row]), self._distances(row)
        ranking = np.argsort(distances, kind="stable").tolist()
        blockers = self._blocker_by_cluster(row, labels)
        # An allowed cluster may rank higher too, if a square root has rounded its gap away.
        refused = [each for each in ranking[: ranking.index(cluster)] if each in blockers]
        shown = self._spokes(row, cluster, list(blockers))
        who = self._group_name(row) if self.narrator.by_whole_group else self.name(row)
        why = [why_nearest(who, distances, cluster)]
        if not self.narrator.by_whole_group:
            why = [why_nearest_centre(self.problem, row, self.state.centres, cluster)]
        if refused:
            why[0] = msg(
                "{who} is nearest to {cluster}, but it cannot link with {rival}, "
                "which is in {cluster}.",
                who=who,
                cluster=cluster_name(refused[0]),
                rival=self.name(blockers[refused[0]]),
            )
            shown += self._blocker_marks(row, [blockers[each] for each in refused])
        if others := [cluster_name(each) for each in refused[1:]]:
            why.append(
                plural(
                    "{clusters} is forbidden too.",
                    "{clusters} are forbidden too.",
                    len(others),
                    clusters=listing(others, limit=4),
                )
            )
        return "nearest", [*why, outcome(self.state, row, cluster)], shown

    def _dead_end(self, row: int, labels: Ints) -> Told:
        blockers = self._blocker_by_cluster(row, labels)
        held = [
            msg("{name} in {cluster}", name=self.name(blocker), cluster=cluster_name(cluster))
            for cluster, blocker in sorted(blockers.items())
        ]
        message = msg(
            "Dead end: every cluster holds a point that {name} cannot link with: {rivals}. "
            "Other choices for the earlier points might have left room.",
            name=self.name(row),
            rivals=listing(held, limit=4),
        )
        marks = self._blocker_marks(row, list(blockers.values()))
        return "dead_end", [message], self._spokes(row, None, list(blockers)) + marks

    def _shift(self, row: int, group: int, source: int, target: int, pushed_by: int) -> Told:
        mover, pusher = (int(self.groups.first[each]) for each in (group, pushed_by))
        words = {
            "who": self._group_name(mover),
            "other": self.name(pusher),
            "source": cluster_name(source),
            "target": cluster_name(target),
        }
        if pusher == row:
            message = msg(
                "{who} moves from {source} to {target}, to make room for {other}.", **words
            )
        else:
            message = msg(
                "{who} cannot link with {other}, which has just entered {source}, "
                "so it moves to {target}.",
                **words,
            )
        tie = self._link_line(mover, pusher, Stroke.IMPLIED_CANNOT)
        return "dead_end", [message], [marked(self.groups.members(group), Mark.MOVED), tie]

    def _fall_back(self, row: int, moved: Ints) -> Told:
        rows = np.flatnonzero(np.isin(self.groups.of_point, moved))
        message = msg(
            "No short shift makes room. The points that a chain of links joins to {name} restart "
            "from a clustering known to keep every link, then each takes its nearest allowed "
            "centre. This moves {names}.",
            name=self.name(row),
            names=self.problem.names(rows, 3),
        )
        return "dead_end", [message], [marked(rows, Mark.MOVED)]

    def _blocker_by_cluster(self, row: int, labels: Ints) -> dict[int, int]:
        """For each forbidden cluster, a placed point that forbids it: directly, if any does."""
        pairs = self.problem.links.cannot_pairs
        direct = np.concatenate([pairs[pairs[:, 0] == row, 1], pairs[pairs[:, 1] == row, 0]])
        implied = self.groups.first[self.groups.rivals(int(self.groups.of_point[row]))]
        blockers = np.concatenate([direct, implied])
        blockers = blockers[labels[blockers] != NONE]
        clusters, first = np.unique(labels[blockers], return_index=True)
        return dict(zip(clusters.tolist(), blockers[first].tolist(), strict=True))

    def _blocker_marks(self, row: int, blockers: list[int]) -> list[Exhibit]:
        ties = (self._link_line(row, each, Stroke.IMPLIED_CANNOT) for each in blockers[:MOST_LIT])
        return [marked(blockers, Mark.PROBLEM), *ties]

    def _link_line(self, row: int, other: int, implied: Stroke) -> Exhibit:
        given = len(self.problem.links.between(row, other))
        return Pairs(np.array([[row, other]]), Stroke.LIT if given else implied)

    def _distances(self, row: int) -> Floats:
        distances: Floats = self.placement.preferences.distances(self.groups.of_point[[row]])[0]
        return distances

    def _spokes(self, row: int, chosen: int | None, forbidden: Sequence[int] = ()) -> list[Exhibit]:
        group = int(self.groups.of_point[row])
        members = self.groups.members(group) if self.groups.sizes[group] > 1 else np.array([row])
        measured = members if self.narrator.by_whole_group else members[:1]
        place = self.problem.points[measured].mean(axis=0)
        shown = spokes(place, self.state.centres, self._distances(row), chosen, forbidden)
        return [*shown, marked(members[1:], Mark.RELATED)]

    def _group_name(self, row: int) -> Text:
        name = self.name(row)
        alone = self.groups.sizes[self.groups.of_point[row]] == 1
        return name if alone else msg("The group of {name}", name=name)
