"""Comparing a pupil's answer with the teacher's, as a teacher would."""

import math
import re
from collections.abc import Sequence
from typing import Any

from knnlab.exercises.child.values import KIND
from knnlab.exercises.process import Reply
from knnlab.exercises.program import Program
from knnlab.exercises.wording import NO_RETURN, brief, changed_argument, explained
from knnlab.i18n import Message, joined, msg

RELATIVE, ABSOLUTE = 1e-6, 1e-9
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")
Difference = tuple[str, Any, Any]  # where, as in "[2]['name']", what is there, and what should be


def difference(found: Any, expected: Any, place: str = "") -> Difference | None:
    """The first place where two plain values differ. An object may have attributes to spare."""
    if found == expected:
        return None
    pairs: list[tuple[str, Any, Any]] | None = None
    if isinstance(found, int | float) and isinstance(expected, int | float):
        if _is_close(found, expected):
            return None
    elif isinstance(found, dict) and isinstance(expected, dict):
        if KIND in expected and found.keys() >= expected.keys() and found[KIND] == expected[KIND]:
            pairs = [(f".{key}", found[key], expected[key]) for key in expected]
        elif found.keys() == expected.keys():
            pairs = [(f"[{brief(key)}]", found[key], expected[key]) for key in expected]
    elif _is_collection(found) and _is_collection(expected) and len(found) == len(expected):
        if frozenset in (type(found), type(expected)):
            wrong = difference(sorted(found, key=brief), sorted(expected, key=brief))
            return wrong and (place, found, expected)
        pairs = [(f"[{at}]", *two) for at, two in enumerate(zip(found, expected, strict=True))]
    if pairs is None:
        return place, found, expected
    return next(filter(None, (difference(a, b, place + step) for step, a, b in pairs)), None)


def _is_collection(value: Any) -> bool:
    return isinstance(value, list | tuple | frozenset)


def _is_close(found: float, expected: float) -> bool:
    if isinstance(found, int) and isinstance(expected, int):
        return False
    try:
        is_close = math.isclose(found, expected, rel_tol=RELATIVE, abs_tol=ABSOLUTE)
    except OverflowError:
        return False
    return is_close or (math.isnan(found) and math.isnan(expected))


def mistake_in(expected: Reply, reply: Reply, program: Program, name: str) -> Message | None:
    """What is wrong with a pupil's reply to a call, given the teacher's."""
    if "trouble" in expected:
        if reply.get("trouble") == "exception" and reply["name"] != "NotImplementedError":
            return None
        return msg("It should refuse one of the calls, with {error}.", error=expected["name"])
    if "trouble" in reply:
        return explained(reply, program)
    found, value, given = reply["value"], expected["value"], expected["given"]
    if spoilt := [at for at in reply["changed"] if _is_spoilt(at, expected, reply)]:
        return changed_argument(program, name, spoilt[0])
    # What a procedure returns besides doing its work is no mistake.
    is_procedure = value is None and (expected["changed"] or expected["said"])
    if not is_procedure and (wrong := difference(found, value)):
        hints = [NO_RETURN] if found is None else []
        return joined([_wrong_answer(_call(name, given), found, value, wrong), *hints])
    for at, after in expected["changed"].items():
        # The teacher may sort a list on the way to an answer. The pupil need not.
        is_meant = value is None or (isinstance(after, dict) and KIND in after)
        if is_meant and (wrong := difference(reply["changed"].get(at, given[at]), after)):
            return msg(
                "After {call}, {name} is {found}, but it should be {expected}.",
                call=_call(name, given),
                name=program.parameter(name, at) + wrong[0],
                found=brief(wrong[1]),
                expected=brief(wrong[2]),
            )
    if is_procedure and not expected["changed"] and not _says(reply["said"], expected["said"]):
        return msg(
            "{call} prints {found}, but it should print {expected}.",
            call=_call(name, given),
            found=brief(reply["said"].strip()),
            expected=brief(expected["said"].strip()),
        )
    return None


def _is_spoilt(at: int, expected: Reply, reply: Reply) -> bool:
    before, after = expected["given"][at], reply["changed"][at]
    return at not in expected["changed"] and difference(after, before) is not None


def _says(found: str, expected: str) -> bool:
    """Whether it prints the teacher's numbers, in their order, in whatever words."""
    theirs = map(float, _NUMBER.findall(found))
    numbers = map(float, _NUMBER.findall(expected))
    has_all = all(any(_is_close(each, wanted) for each in theirs) for wanted in numbers)
    return bool(found.strip()) and has_all


def _call(name: str, given: Sequence[Any]) -> str:
    return f"{name}({', '.join(brief(each, 70) for each in given)})"


def _wrong_answer(call: str, found: Any, expected: Any, wrong: Difference) -> Message:
    if not any("…" in brief(each) for each in (found, expected)):
        wrong = "", found, expected
    place, found, expected = wrong
    if _is_collection(found) and _is_collection(expected) and len(found) != len(expected):
        return msg(
            "{call} has a length of {found}, but it should be {expected}: {value}.",
            call=call + place,
            found=len(found),
            expected=len(expected),
            value=brief(expected, 70),
        )
    show = repr if brief(found) == brief(expected) and isinstance(found, float) else brief
    return msg(
        "{call} gives {found}, but it should give {expected}.",
        call=call + place,
        found=show(found),
        expected=show(expected),
    )
