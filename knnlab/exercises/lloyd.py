"""The exercises on k-means and COP-k-means."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from knnlab.core.arrays import NONE, Floats
from knnlab.core.clustering import cluster_count
from knnlab.core.control import Control
from knnlab.core.errors import InputError, UndecidedError
from knnlab.core.problem import Clustering, Problem
from knnlab.document.run import Prepared, run_document
from knnlab.exercises.exercise import TIE, Case, Exercise, Function, Mistake, distance_function
from knnlab.exercises.starts import LinkGroups, LloydRun, Pairs, lengths_to, runs_to_check
from knnlab.exercises.textbooks import local_name
from knnlab.exercises.wording import (
    approximate_test,
    brief,
    call,
    is_close,
    is_number,
    literal,
    wrong_answer,
)
from knnlab.i18n import Message, Text, joined, listing, msg

_MOST_ROWS_TIMES_LINKS = 500_000
_LONGEST_ASSERTION = 12
_Explainer = Callable[[list[int], int], Mistake]  # given their clusters, and the first wrong row


def lloyd_exercise(prepared: Prepared, control: Control) -> Exercise:
    problem, settings = prepared.problem, prepared.document.settings
    is_cop, points = settings.algorithm == "cop", problem.points
    links = LinkGroups(len(points), *(_links(prepared) if is_cop else ([], [])))
    lab_run = run_document(prepared.document, control, record=False)
    if lab_run.error is not None and not isinstance(lab_run.error, UndecidedError):
        raise lab_run.error
    lab_start = lab_run.result.start if isinstance(lab_run.result, Clustering) else None
    k = cluster_count(settings.parameters) or 1
    found = runs_to_check(points, k, links, lab_start, control)
    if not found:
        raise InputError(
            msg(
                "Every start that was tried meets a dead end, an empty cluster or a tie, which "
                "the exercise does not handle. Try another k, or fewer cannot-links."
            )
        )
    run, rows, data = found[0], list(range(len(points))), points.tolist()
    constants: dict[str, Any] = {"start": run.centres[0].tolist()}
    functions = [
        distance_function(points, rows, "euclidean", problem.name, "points[{}]"),
        _nearest_centre(problem, run),
        _mean(problem, run),
        _members(problem, run),
    ]
    if is_cop:
        constants |= {"must": links.must, "cannot": links.cannot}
        functions += _link_functions(problem, run, links)
    result = call(settings.algorithm, "points", *map(local_name, constants))
    cases = []
    for each in found:
        given = data, each.centres[0].tolist(), *((links.must, links.cannot) if is_cop else ())
        explain = partial(_wrong_result, problem, each, each is run)
        cases.append(_labelling_case(given, each.labels[-1], explain, result * (each is run)))
    advice = msg(
        "From the starting centres, repeat: give each point its cluster, then move each centre to "
        "the mean of its points. Stop when no point changes cluster."
    )
    moved = msg(
        "The starting centres are not the lab’s, which meet a tie, a dead end or an empty cluster."
    )
    iteration = len(points) * (k * (5 + points.shape[1]) + len(links.cannot)) * 2e-7
    return Exercise(
        prepared=prepared,
        rows=rows,
        points=points,
        columns=problem.feature_names,
        data=data,
        constants=constants,
        functions=[*functions, Function(settings.algorithm, advice, cases)],
        result=result,
        seconds=max(len(each.labels) for each in found) * iteration,
        notes=() if run.starts_like_lab else (moved,),
    )


def _links(prepared: Prepared) -> tuple[Pairs, Pairs]:
    links, count = prepared.problem.links, len(prepared.problem.points)
    if getattr(prepared.document.settings.parameters, "group_by", "") == "mean":
        raise InputError(
            msg("In the exercise a group follows its first point. Set “A group follows” to that.")
        )
    if len(links) * count > _MOST_ROWS_TIMES_LINKS:
        raise InputError(
            msg(
                "With this many rows, an exercise takes at most {limit} links.",
                limit=_MOST_ROWS_TIMES_LINKS // count,
            )
        )
    must, cannot = (each.tolist() for each in (links.must_pairs, links.cannot_pairs))
    return list(map(tuple, must)), list(map(tuple, cannot))


def _subject(problem: Problem, row: int) -> str:
    return f"{problem.name(row)} (points[{row}])"


def _distances(problem: Problem, row: int, centres: Floats) -> Message:
    lengths = lengths_to(problem.points[[row]], centres)[0].tolist()
    return msg("Its distances to the centres are {lengths}.", lengths=brief(lengths))


def _nearest_centre(problem: Problem, run: LloydRun) -> Function:
    def judge(row: int, centres: Floats, found: Any) -> Mistake | None:
        lengths = lengths_to(problem.points[[row]], centres)[0]
        nearest = np.flatnonzero(lengths <= lengths.min() * (1 + TIE)).tolist()
        if is_number(found) and found in nearest:
            return None
        hints = [_distances(problem, row, centres)]
        if isinstance(found, list | float):
            hints.append(msg("Return the centre’s position in the list, counted from 0."))
        return Mistake(wrong_answer(_subject(problem, row), found, nearest[0], *hints), [row])

    start, cases = run.centres[0], []
    lengths = lengths_to(problem.points, start)
    # For each of a few centres, the point that is most plainly its own.
    asserted = list(dict.fromkeys(lengths.argmin(axis=0).tolist()))[:3]
    spread = np.linspace(0, len(lengths) - 1, 60).astype(int).tolist()
    for centres in (start, run.centres[-1]):
        for row in dict.fromkeys([*asserted, *spread]):
            is_clear = np.sum(lengths[row] <= lengths[row].min() * (1 + TIE)) == 1
            assertion = ""
            if centres is start and row in asserted and is_clear:
                asked = call("nearest_centre", f"points[{row}]", local_name("start"))
                assertion = f"{asked} == {lengths[row].argmin()}"
            arguments = problem.points[row].tolist(), centres.tolist()
            cases.append(Case(arguments, partial(judge, row, centres), assertion))
    advice = msg("Centres are numbered from 0. If two are equally near, either will do.")
    return Function("nearest_centre", advice, cases)


def _mean(problem: Problem, run: LloydRun) -> Function:
    def judge(rows: list[int], found: Any) -> Mistake | None:
        points = problem.points[rows]

        def gives(values: Floats) -> bool:
            if not isinstance(found, list) or len(found) != len(values):
                return False
            return all(map(is_close, found, values.tolist(), np.abs(points).max(axis=0)))

        if gives(expected := points.mean(axis=0)):
            return None
        slips = [
            (points.sum(axis=0), msg("That is the sum: divide by the number of points.")),
            (points.sum(axis=0) / len(expected), msg("Divide by the number of points.")),
            (np.floor(expected), msg("Divide with /, not with //.")),
        ]
        hints = [hint for values, hint in slips if gives(values)][:1]
        message = wrong_answer(problem.names(rows), found, expected.tolist(), *hints)
        return Mistake(message, related=rows)

    first = list(range(min(3, len(problem.points))))
    columns = dict.fromkeys([0, problem.points.shape[1] - 1])
    asked, expected = call("mean", f"points[:{len(first)}]"), problem.points[first].mean(axis=0)
    assertion = "\n".join(approximate_test(f"{asked}[{c}]", float(expected[c])) for c in columns)
    labels = np.array(run.labels[0])
    sets = [first, *(np.flatnonzero(labels == c).tolist() for c in np.unique(labels)), [0]]
    cases = [
        Case((problem.points[rows].tolist(),), partial(judge, rows), assertion * (rows is first))
        for rows in sets
    ]
    wide = [[1.0, 2.0, 3.0, 4.0], [3.0, 6.0, 4.0, 0.0]]  # for a lab of two columns
    cases.append(Case.exact((wide,), brief(wide), [2.0, 4.0, 3.5, 2.0]))
    return Function("mean", msg("Return a list with one number for each column."), cases)


def _members(problem: Problem, run: LloydRun) -> Function:
    def case(labels: list[int], cluster: int, is_asserted: bool = False) -> Case:
        points = problem.points[: len(labels)].tolist()
        rows = [row for row, label in enumerate(labels) if label == cluster]
        expected = [points[row] for row in rows]

        def judge(found: Any) -> Mistake | None:
            subject = msg("cluster {cluster} of {labels}", cluster=cluster, labels=brief(labels))
            mistake = Mistake(wrong_answer(subject, found, expected), related=rows)
            return None if found == expected else mistake

        asked = call("members", f"points[:{len(labels)}]", str(labels), str(cluster))
        assertion = f"{asked} == [{', '.join(f'points[{row}]' for row in rows)}]"
        return Case((points, labels, cluster), judge, assertion * is_asserted)

    few = [1, 0, 1][: len(problem.points)]
    cases = [case(few, 1, is_asserted=True), case(few, 0, is_asserted=True)]
    cases += [case(run.labels[-1], cluster) for cluster in range(len(run.centres[0]))]
    return Function("members", msg("Return the points themselves, in their order."), cases)


def _link_functions(problem: Problem, run: LloydRun, links: LinkGroups) -> list[Function]:
    count, k, group = len(problem.points), len(run.centres[0]), links.group
    groups, cannot = call("close", "len(points)", local_name("must")), links.cannot

    def allowed(subject: Text, row: int | None, arguments: tuple[Any, ...], free: Any) -> Case:
        def judge(found: Any) -> Mistake | None:
            if isinstance(found, list) and all(map(is_number, found)) and sorted(found) == free:
                return None
            if row is None:
                return Mistake(wrong_answer(subject, found, free))
            others = links.rivals(row)
            placed = listing([f"{problem.name(r)} ({run.labels[0][r]})" for r in others])
            hints = [msg("It cannot join {names}.", names=placed)] if others else []
            return Mistake(wrong_answer(subject, found, free, *hints), [row], others)

        return Case(arguments, judge, f"{subject} == {free}" if row is None else "")

    # A link read forwards, read backwards, and reached through a group.
    small = [
        ((1, [0, -1], [0, 1], [(0, 1)], 3), [1, 2]),
        ((1, [2, -1], [0, 1], [(1, 0)], 3), [0, 1]),
        ((1, [1, -1, -1], [0, 1, 1], [(0, 2)], 3), [0, 2]),
    ]
    cases = [
        allowed(call("allowed", *map(literal, each)), None, each, free) for each, free in small
    ]
    for row in dict.fromkeys([*sorted(links.apart)[:60], 0]):
        labels = run.labels[0][:row] + [NONE] * (count - row)
        arguments, free = (row, labels, group, cannot, k), links.allowed(row, labels, k)
        cases.append(allowed(_subject(problem, row), row, arguments, free))

    def explain(at: int, found: list[int], row: int) -> Mistake:
        labels, centres = run.labels[at], run.centres[at]
        message = wrong_answer(_subject(problem, row), found[row], labels[row])
        if group[row] != row:
            reason = msg("It must follow {name}.", name=problem.name(group[row]))
            return Mistake(joined([message, reason]), [row], [group[row]])
        free = links.allowed(row, labels, k)
        reason = msg("Its links allow the clusters {clusters}.", clusters=brief(free))
        return Mistake(joined([message, reason, _distances(problem, row, centres)]), [row])

    asked = call("assign", "points", local_name("start"), groups, local_name("cannot"))
    assignments = []
    for at in (0, len(run.labels) - 1):
        given = problem.points.tolist(), run.centres[at].tolist(), group, cannot
        case = _labelling_case(given, run.labels[at], partial(explain, at), "" if at else asked)
        assignments.append(case)
    allowing = msg(
        "`row` is the position of the point to place, and group[i] that of the first point of "
        "the group of point i. Return the clusters in order, from 0 to k - 1. A cannot-link works "
        "both ways, and holds for the whole group of each of its points. A group’s cluster is that "
        "of its first row."
    )
    assigning = msg(
        "Take the points in order, all at -1 to begin with. A point whose group has a cluster "
        "follows it. Return the list of the clusters."
    )
    closing = Case.exact((count, links.must), local_name("must"), group)
    return [
        Function("close", "", [closing], is_provided=True),
        Function("allowed", allowing, cases),
        Function("assign", assigning, [*assignments, *_binding_links(problem.points.shape[1])]),
    ]


def _binding_links(columns: int) -> Iterator[Case]:
    """Cases where a link keeps a point from its nearest centre, which the lab's may never do."""
    apart = msg("Its links allow the clusters {clusters}.", clusters="[1]")
    together = msg("It must follow {name}.", name="points[0]")
    # In both, the clusters that the links impose are numbered like the groups.
    for second, group, cannot, why in ((1, [0, 1], [(0, 1)], apart), (9, [0, 0], [], together)):
        points, centres = ([[0] * columns, [x] * columns] for x in (second, 10))
        arguments = points, centres, group, cannot
        subject = call("assign", *map(brief, arguments))
        yield Case.exact(arguments, subject, group, msg("Look at points[1]."), why)


def _labelling_case(
    arguments: tuple[Any, ...], labels: list[int], explain: _Explainer, expression: str = ""
) -> Case:
    """A call that must give each point its cluster. `expression` is its Python, to be asserted."""

    def judge(found: Any) -> Mistake | None:
        if isinstance(found, list) and len(found) == len(labels) and all(map(is_number, found)):
            wrong = [row for row, label in enumerate(labels) if found[row] != label]
            return explain(found, wrong[0]) if wrong else None
        message = msg(
            "Your function gives {found}, but it should give a list of {count} cluster numbers, "
            "one for each point.",
            found=brief(found),
            count=len(labels),
        )
        return Mistake(message)

    cut = f"[:{_LONGEST_ASSERTION}]" if len(labels) > _LONGEST_ASSERTION else ""
    assertion = f"{expression}{cut} == {labels[:_LONGEST_ASSERTION]}" if expression else ""
    return Case(arguments, judge, assertion)


def _wrong_result(
    problem: Problem, run: LloydRun, is_own: bool, found: list[int], row: int
) -> Mistake:
    labels = run.labels[-1]
    parts = [wrong_answer(_subject(problem, row), found[row], labels[row])]
    if not is_own:
        start = brief(run.centres[0].tolist())
        parts.insert(0, msg("This time the centres start at {start}.", start=start))
    if found in run.labels:
        parts.append(
            msg(
                "Those are the clusters of iteration {number}, but points still move after it: "
                "your loop stops too soon, or the centres stay where they are.",
                number=run.labels.index(found) + 1,
            )
        )
    elif len(set(zip(found, labels, strict=True))) == len(set(found)) == len(set(labels)):
        parts.append(msg("The clusters are right, but must be numbered like their centres."))
    else:
        parts.append(_distances(problem, row, run.centres[-1]))
    return Mistake(joined(parts), [row])
