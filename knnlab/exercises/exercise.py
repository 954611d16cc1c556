"""What an exercise is made of, and the part that all of them share: the distance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.neighbours.metrics import METRICS
from knnlab.document.run import Prepared
from knnlab.exercises.wording import approximate_test, brief, call, is_close, literal, wrong_answer
from knnlab.i18n import Message, Text, listing, msg

TIE = 1e-9  # distances that differ by less than this share are equal but for rounding
_FEW_COLUMNS = 6


@dataclass(frozen=True)
class Mistake:
    """A wrong answer explained, with the points to mark on the canvas."""

    message: Message
    rows: Sequence[int] = ()  # of the problem: the points that it is about
    related: Sequence[int] = ()  # such as their neighbours
    place: Floats | None = None  # if it is about a point that is no row


@dataclass(frozen=True)
class Case:
    """One call of a pupil's function. `judge` gets whatever it returned, as JSON carries it."""

    arguments: tuple[Any, ...]
    judge: Callable[[Any], Mistake | None]
    assertion: str = ""  # for the exported file: any right answer passes it

    @staticmethod
    def exact(arguments: tuple[Any, ...], subject: Text, expected: Any, *hints: Message) -> "Case":
        """A call that has only one right answer."""

        def judge(found: Any) -> Mistake | None:
            message = wrong_answer(subject, found, expected, *hints)
            return None if found == expected else Mistake(message)

        return Case(arguments, judge)


@dataclass(frozen=True)
class Function:
    """A function that the pupil must write, with the calls that test it."""

    name: str  # as in the textbook
    advice: Text  # for its docstring, after the textbook's own line
    cases: Sequence[Case]
    is_provided: bool = False  # it comes already written


@dataclass(frozen=True, eq=False, kw_only=True)
class Exercise:
    """A lab's data and the functions to write for it."""

    prepared: Prepared
    rows: Sequence[int]  # of the problem, in the order of the CSV file
    points: Floats  # by problem row, as the pupil gets them
    columns: Sequence[str]
    classes: Sequence[str] | None = None  # by problem row, empty for a query
    metric: str = "euclidean"
    data: Any  # what the file's `read_data` returns
    constants: dict[str, Any]  # by English name
    # Each uses only those before it. The last is the method: its first case is the lab's own.
    functions: Sequence[Function]
    result: str  # Python for what the file prints in the end
    seconds: float  # roughly what the textbook takes for its longest call
    notes: Sequence[Message] = ()  # where it departs from the lab

    @property
    def key(self) -> str:
        return self.prepared.document.settings.algorithm


def distance_function(
    points: Floats, rows: Sequence[int], metric: str, name: Callable[[int], str], source: str
) -> Function:
    """The `distance` to write. `rows` are the points'; `source` is the Python for point {}."""

    def case(ends: Floats, about: Sequence[int] = (), written: Sequence[str] = ()) -> Case:
        expected, texts = _measured(ends, metric), list(map(brief, ends.tolist()))
        subject = listing([f"{name(r)} {t}" for r, t in zip(about, texts, strict=False)] or texts)

        def judge(found: Any) -> Mistake | None:
            if is_close(found, expected, float(METRICS[metric].is_angle)):
                return None
            hints = [hint for value, hint in _slips(ends, metric) if is_close(found, value)]
            return Mistake(wrong_answer(subject, found, expected, *hints[:1]), about)

        assertion = approximate_test(call("distance", *written), expected) if written else ""
        return Case(tuple(ends.tolist()), judge, assertion)

    pairs = [(0, min(1, len(points) - 1)), (len(points) - 1, 0), (0, 0)]
    pairs += np.random.default_rng(0).integers(len(points), size=(20, 2)).tolist()
    cases = []
    for at, (i, j) in enumerate(pairs):
        a, b = points[[i, j]].tolist()
        is_short = len(a) <= _FEW_COLUMNS and len(literal([a, b])) <= 50
        written = (literal(a), literal(b)) if is_short else (source.format(i), source.format(j))
        cases.append(case(points[[i, j]], (rows[i], rows[j]), written if at < 2 else ()))
    # A lab of two columns would not show that only two are added.
    cases.append(case(np.array([[1.0, 2, 7], [4, 6, 19]])))
    cases.append(case(np.array([[3.0, 1, 4, 1, 5], [2, 7, 1, 8, 2]])))
    return Function("distance", msg("It must work for any number of columns."), cases)


def _measured(ends: Floats, metric: str) -> float:
    with np.errstate(all="ignore"):
        return float(METRICS[metric].between(ends[:1], ends[1:])[0])


def _slips(ends: Floats, metric: str) -> list[tuple[float, Message]]:
    """The distance that each usual mistake would give, with its hint."""
    expected = _measured(ends, metric)
    slips = [(round(expected, digits), msg("Do not round it.")) for digits in range(1, 7)]
    if metric == "euclidean":
        slips.insert(0, (expected**2, msg("That is its square: the square root is missing.")))
    if metric == "manhattan":
        signed = float((ends[0] - ends[1]).sum())
        slips += [(each, msg("A gap is never negative: use abs.")) for each in (signed, -signed)]
    if ends.shape[1] > 1:
        slips += [
            (_measured(ends[:, :1], metric), msg("That counts only the first column.")),
            (_measured(ends[:, -1:], metric), msg("That counts only the last column.")),
            (_measured(ends[:, :2], metric), msg("That counts only the first two columns.")),
            (_measured(ends[:, 1:], metric), msg("That leaves out the first column, number 0.")),
            (_measured(ends[:, :-1], metric), msg("That leaves out the last column.")),
        ]
    for key in ("euclidean", "manhattan"):
        hint = msg(
            "That is the {distance}, but the lab is set to the {expected}.",
            distance=METRICS[key].phrase,
            expected=METRICS[metric].phrase,
        )
        slips.append((_measured(ends, key), hint))
    return slips
