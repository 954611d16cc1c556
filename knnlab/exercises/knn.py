"""The exercise on k nearest neighbours."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.errors import InputError
from knnlab.core.neighbours.answers import require_angles
from knnlab.core.neighbours.metrics import METRICS, require_measurable
from knnlab.core.neighbours.parameters import KNNParameters
from knnlab.core.predictor import TrainingSet
from knnlab.core.problem import Problem, Role
from knnlab.document import edits
from knnlab.document.run import Prepared
from knnlab.exercises.exercise import TIE, Case, Exercise, Function, Mistake, distance_function
from knnlab.exercises.textbooks import local_name
from knnlab.exercises.wording import brief, call, literal, wrong_answer
from knnlab.i18n import Message, joined, listing, msg, plural

_MADE_UP_QUERIES, _EXTRA_QUERIES, _MOST_QUERIES = 5, 40, 200
_LONGEST_ASSERTION, _LONGEST_POINT = 9, 45


@dataclass(frozen=True, eq=False)
class _Ranking:
    """The examples by their distance to one query."""

    problem: Problem
    point: list[float]
    source: str  # the Python for it
    row: int | None  # None for a query that only the check asks about
    place: Floats  # in the problem's space
    rows: Ints
    classes: list[str]
    levels: Ints  # ascending; equal for examples that are equally far

    @property
    def subject(self) -> str:
        return brief(self.point) if self.row is None else self.problem.name(self.row)

    @property
    def is_quotable(self) -> bool:
        """Whether an assertion can name it: one of the lab's queries, or a short point."""
        return self.row is not None or len(self.source) <= _LONGEST_POINT

    def listed(self, k: int) -> Message:
        pairs = zip(self.rows[:k].tolist(), self.classes, strict=False)
        return listing([f"{self.problem.name(row)} ({name})" for row, name in pairs], limit=7)

    def tied_with(self, position: int) -> list[str]:
        return [self.classes[at] for at in np.flatnonzero(self.levels == self.levels[position])]

    def accepts(self, found: list[Any]) -> bool:
        """Whether some order of the equally far examples begins with these classes."""
        left = Counter(zip(self.levels.tolist(), self.classes, strict=True))
        return Counter(zip(self.levels.tolist(), found, strict=False)) <= left

    def is_clear(self, k: int) -> bool:
        return all(len(set(self.tied_with(position))) == 1 for position in range(k))

    def winners(self, k: int) -> set[str]:
        """The classes that win for some way of settling the ties of distance and of the vote."""
        sure = Counter(self.classes[: np.searchsorted(self.levels, self.levels[k - 1])])
        tied, seats = Counter(self.tied_with(k - 1)), k - sure.total()
        found = set()
        # A class takes all the open seats that it can. It wins if the other classes can fill the
        # remaining seats without getting more votes than it.
        for name in sure | tied:
            taken = min(seats, tied[name])
            votes = sure[name] + taken
            room = sum(min(tied[other], votes - sure[other]) for other in tied if other != name)
            if votes >= max(sure.values(), default=0) and room >= seats - taken:
                found.add(name)
        return found

    def mistake(self, message: Message, k: int) -> Mistake:
        if self.row is None:
            return Mistake(message, related=self.rows[:k].tolist(), place=self.place)
        return Mistake(message, [self.row], self.rows[:k].tolist())


def knn_exercise(prepared: Prepared) -> Exercise:
    parameters = prepared.document.settings.parameters
    assert isinstance(parameters, KNNParameters)
    _require_textbook_case(prepared.problem, parameters)
    notes, metric = [], parameters.metric
    if not np.any(prepared.problem.roles != Role.DATA):
        made_up = _mixtures(prepared, _MADE_UP_QUERIES, seed=0)
        prepared = Prepared.of(edits.add_points(prepared.document, made_up, role=Role.QUERY))
        notes.append(msg("The lab has no point to classify, so a few were made up."))
    problem = prepared.problem
    known, asked = (np.flatnonzero((problem.roles == Role.DATA) == each) for each in (True, False))
    if len(asked) > _MOST_QUERIES:
        asked = asked[:_MOST_QUERIES]
        notes.append(msg("Only the first {count} points to classify are kept.", count=len(asked)))
    points, columns = _as_numbers(problem, problem.points, metric)
    classes = [""] * len(points)
    for row in known:
        classes[row] = problem.class_names[problem.classes[row]]
    examples = [(points[row].tolist(), classes[row]) for row in known]
    k, queries = min(parameters.k, len(known)), points[asked].tolist()

    def ranking(place: Floats, row: int | None = None, source: str = "") -> _Ranking:
        point = _as_numbers(problem, place[None], metric)[0]
        lengths = METRICS[metric].between(points[known], point)
        order = lengths.argsort(kind="stable")
        # A new level starts wherever a distance exceeds the one before by more than rounding.
        slack = TIE * (lengths[order] + METRICS[metric].is_angle)
        levels = np.cumsum(np.diff(lengths[order], prepend=0) > slack).astype(int)
        values, rows = point[0].tolist(), known[order]
        source, ranked = source or literal(values), [classes[each] for each in rows]
        return _Ranking(problem, values, source, row, place, rows, ranked, levels)

    query, source = local_name("queries") + "[{}]", local_name("examples") + "[{}][0]"
    own = [ranking(problem.points[row], int(row), query.format(at)) for at, row in enumerate(asked)]
    extra = prepared.space.scaler.apply(_mixtures(prepared, _EXTRA_QUERIES, seed=1))
    others = [ranking(place) for place in extra]
    return Exercise(
        prepared=prepared,
        rows=[*known.tolist(), *asked.tolist()],
        points=points,
        columns=columns,
        classes=classes,
        metric=metric,
        data=(examples, queries),
        constants={"k": k},
        functions=[
            distance_function(points[known], known.tolist(), metric, problem.name, source),
            _nearest(examples, own[:8], others, k),
            _majority([*own[:20], *others], k),
            _classify(examples, own, others, k),
        ],
        result=call("classify", *map(local_name, ("examples", "queries", "k"))),
        seconds=max(len(own), len(others)) * len(known) * (5 + len(columns)) * 1e-7,
        notes=notes,
    )


def _require_textbook_case(problem: Problem, parameters: KNNParameters) -> None:
    TrainingSet.of(problem)
    require_measurable(problem.points)
    if parameters.weighs_distances:
        raise InputError(
            msg("In the exercise each neighbour has one vote. Set “Votes” to “One each”.")
        )
    require_angles(problem, parameters)


def _mixtures(prepared: Prepared, count: int, seed: int) -> Floats:
    """Plausible made-up rows, in the user's units: each mixes the values of three real ones."""
    values, rng = prepared.space.values[prepared.space.training], np.random.default_rng(seed)
    parents = rng.integers(len(values), size=(8 * count, 3))
    chosen = np.take_along_axis(parents, rng.integers(3, size=(8 * count, values.shape[1])), 1)
    mixed = np.take_along_axis(values, chosen, 0)
    # A point at the origin has no angle.
    usable = mixed[prepared.space.scaler.apply(mixed).any(axis=1)].tolist() or mixed.tolist()
    real = set(map(tuple, values.tolist()))
    return np.array(sorted(dict.fromkeys(map(tuple, usable)), key=real.__contains__)[:count])


def _as_numbers(problem: Problem, points: Floats, metric: str) -> tuple[Floats, list[str]]:
    """The points and column names, with categories one-hot encoded.

    Two categories differ in two columns, so a height of (1/2) ** (1/p) puts them 1 apart in the
    Minkowski distance of order p. Hamming's distance can do with their codes.
    """
    tree = METRICS[metric].tree
    columns, names = [], []
    for place, name in enumerate(problem.feature_names):
        if tree is None or place not in problem.categories:
            columns.append(points[:, place])
            names.append(name)
            continue
        for code, category in enumerate(problem.categories[place]):
            columns.append((points[:, place] == code) * 0.5 ** (1 / tree.order))
            names.append(f"{name} = {category}")
    return np.column_stack(columns), names


def _nearest(examples: list[Any], own: list[_Ranking], others: list[_Ranking], k: int) -> Function:
    def judge(ranking: _Ranking, k: int, found: Any) -> Mistake | None:
        is_classes = isinstance(found, list) and all(isinstance(each, str) for each in found)
        if is_classes and len(found) == k and ranking.accepts(found):
            return None
        expected = ranking.classes[:k]
        if not is_classes:
            hint = msg("It must return a list of classes, and nothing else.")
        elif len(found) != k:
            hint = msg("With k = {k} the list must have that length, not {n}.", k=k, n=len(found))
        elif found == ranking.classes[::-1][:k]:
            hint = msg("You have kept the farthest.")
        elif found == [name for _, name in examples[:k]]:
            hint = msg("Those are the first in the table: sort by distance before you cut.")
        elif found == sorted(ranking.classes)[:k]:
            hint = msg("Is your list sorted by class, and not by distance?")
        elif found == ranking.classes[1 : k + 1]:
            hint = msg("Have you skipped the nearest? It is at position 0.")
        elif sorted(found) == sorted(expected):
            hint = msg("The nearest must come first.")
        else:
            hint = msg("Nearest first: {names}.", names=ranking.listed(k))
        return ranking.mistake(wrong_answer(ranking.subject, found, expected, hint), k)

    cases, asserted = [], set[_Ranking]()
    quotable = [each for each in [*own, *others] if each.is_quotable]
    for size in dict.fromkeys([k, min(k + 2, len(examples)), min(3, len(examples)), 1]):
        clear = [each for each in quotable if size <= _LONGEST_ASSERTION and each.is_clear(size)]
        # Another query each time, and mixed neighbours, which show a wrong order.
        clear.sort(key=lambda each: (each in asserted, len(set(each.classes[:size])) < 2))
        asserted.update(clear[:1])
        for each in dict.fromkeys([*own, *others[:4], *clear[:1]]):
            asked = call("nearest", local_name("examples"), each.source, str(size))
            assertion = f"{asked} == {literal(each.classes[:size])}" if each in clear[:1] else ""
            cases.append(Case((examples, each.point, size), partial(judge, each, size), assertion))
    advice = msg(
        "Measure the distance to each example, sort, and keep the first k. "
        "Return the list of their classes, the nearest first."
    )
    return Function("nearest", advice, cases)


def _majority(rankings: list[_Ranking], k: int) -> Function:
    def judge(labels: list[str], found: Any) -> Mistake | None:
        counts = Counter(labels)
        winner, most = counts.most_common(1)[0]
        if isinstance(found, str) and counts[found] == most:
            return None
        votes = listing([f"{count}\u00a0×\u00a0{name}" for name, count in counts.most_common()])
        hints = [msg("The votes: {votes}.", votes=votes)]
        if found == most:
            hints.append(msg("Return the class, not its number of votes."))
        return Mistake(wrong_answer(brief(labels), found, winner, *hints))

    names = list(dict.fromkeys(rankings[0].classes))
    a, b = names[0], names[-1 if len(names) < 2 else 1]
    # The winner is first, last or neither, by position and by name.
    ballots = [[a, b, b], [a, a, b], [b, a, a, a, b], [b]]
    ballots += [ranking.classes[:k] for ranking in rankings]
    # Other classes than the lab's, and a winner without half of the votes.
    ballots += [list("XYY"), list("XYZZW"), list("ZXYXW")]
    cases = []
    for at, labels in enumerate(ballots):
        winner = literal(max(labels, key=labels.count))
        assertion = f"{call('majority', literal(labels))} == {winner}" if at < 3 else ""
        cases.append(Case((labels,), partial(judge, labels), assertion))
    return Function("majority", msg("If classes tie, any of them will do."), cases)


def _classify(
    examples: list[Any], own: list[_Ranking], others: list[_Ranking], usual_k: int
) -> Function:
    def judge(rankings: list[_Ranking], k: int, found: Any) -> Mistake | None:
        if not isinstance(found, list) or len(found) != len(rankings):
            message = plural(
                "Your function gives {found}, but it should give a list of {count} class.",
                "Your function gives {found}, but it should give a list of {count} classes, "
                "one for each point to classify.",
                len(rankings),
                found=brief(found),
            )
            parts = [message]
            if rankings is not own:
                parts.insert(0, msg("The check tries other points than those of the lab."))
            if isinstance(found, list) and len(found) == 1:
                parts.append(msg("Is the return inside the loop?"))
            return Mistake(joined(parts))
        for ranking, answer in zip(rankings, found, strict=True):
            if isinstance(answer, str) and answer in ranking.winners(k):
                continue
            labels = ranking.classes[:k]
            message = plural(
                "For {subject} your function gives {found}. "
                "The nearest is {names}, so it should be {expected}.",
                "For {subject} your function gives {found}. "
                "The {count} nearest are {names}, so it should be {expected}.",
                k,
                subject=ranking.subject,
                found=answer if answer in ranking.problem.class_names else brief(answer),
                names=ranking.listed(k),
                expected=max(labels, key=labels.count),
            )
            change = [] if k == usual_k else [msg("This time k = {k}.", k=k)]
            return ranking.mistake(joined([*change, message]), k)
        return None

    def case(rankings: list[_Ranking], k: int, assertion: str = "") -> Case:
        queries = [each.point for each in rankings]
        return Case((examples, queries, k), partial(judge, rankings, k), assertion)

    firsts: dict[str, str] = {}  # one query of each class, so that no constant answer passes
    for each in [*own, *others]:
        if len(firsts) < 3 and each.is_quotable and len(won := each.winners(usual_k)) == 1:
            firsts.setdefault(won.pop(), each.source)
    asked = call(
        "classify", local_name("examples"), f"[{', '.join(firsts.values())}]", str(usual_k)
    )
    assertion = f"{asked} == {literal(list(firsts))}" if firsts else ""
    other_k = 1 if usual_k > 1 else min(3, len(examples))
    cases = [case(own, usual_k, assertion), case(others, usual_k), case(others[:15], other_k)]
    advice = msg("Return a list: for each point to classify, the vote of its k nearest.")
    return Function("classify", advice, cases)
