"""Checking a pupil's file against an exercise, and explaining its first mistake."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from knnlab.core.arrays import Floats
from knnlab.core.control import Control
from knnlab.exercises import process
from knnlab.exercises.exercise import Case, Exercise, Function, Mistake
from knnlab.exercises.process import Reply, Request, call_with, files_beside, outcomes, run_child
from knnlab.exercises.program import Program, read_program
from knnlab.exercises.textbooks import local_name, spellings
from knnlab.exercises.wording import NO_RETURN, about, changed_argument, explained
from knnlab.i18n import Message, joined, msg

_SLOWNESS = 20  # how many times slower than the textbook a right program may be
_DRAWING_SECONDS = 1.5


@dataclass(frozen=True, eq=False)
class Verdict:
    """The outcome of a check: the first mistake, if any, and what the file printed and answered."""

    mistake: Mistake | None  # the first
    names: Sequence[str]  # of the functions, as the file spells them
    passed: int  # how many of them were found right before the mistake
    at_fault: bool  # the mistake is in the next of them, and not elsewhere in the file
    unwritten: bool = False
    code: str = ""  # the line that the mistake names
    printed: str = ""
    answers: Any = None  # what their method returned for the lab
    maps: Sequence[Any] = ()  # and for as many of the grids as it had time for

    @property
    def agrees(self) -> bool:
        return self.mistake is None

    @property
    def reason(self) -> Message:
        if self.mistake is None:
            return msg("Every function agrees with knnlab on this data.")
        if self.passed == len(self.names):
            fine = msg("Your functions agree with knnlab, but the file does not run to its end.")
            return joined([fine, self.mistake.message])
        if not self.at_fault:
            return self.mistake.message
        return about(self.names[self.passed], self.mistake.message)


def exercise_request(exercise: Exercise) -> Request:
    functions = exercise.functions
    return Request(
        seconds=process.SECONDS + _SLOWNESS * exercise.seconds,
        names={each.name: spellings(each.name) for each in functions},
        calls={each.name: [call_with(*c.arguments) for c in each.cases] for each in functions},
        readers=spellings("read_data"),
        data=pickle.dumps(exercise.data),
    )


def check_file(
    exercise: Exercise, path: Path, control: Control, grids: Sequence[Floats] = ()
) -> Verdict:
    """Run a pupil's file and judge it. `grids` are more points to classify, only for drawing."""
    program, usual = read_program(path), exercise.functions[-1].cases[0].arguments
    drawings = [call_with(usual[0], grid.tolist(), *usual[2:]) for grid in grids]
    request = replace(
        exercise_request(exercise), drawings=drawings, drawing_seconds=_DRAWING_SECONDS
    )
    replies = run_child(program, program.statements, files_beside(program), request, control)
    verdict, trouble = _judged(exercise.functions, program, [*program.troubles, *replies])
    return replace(
        verdict,
        unwritten=trouble.get("name") == "NotImplementedError",
        code=program.text(trouble.get("line")),
        printed="".join(reply.get("printed", "") for reply in replies)[:4000],
        answers=_answers(exercise, replies),
        maps=[_listed(reply["value"]) for reply in replies if reply.get("drawing")],
    )


def mistake_in(case: Case, reply: Reply, program: Program, name: str) -> Mistake | None:
    """What is wrong with the way that the function of this name answered a case."""
    if "trouble" in reply:
        line = program.text(reply["line"])
        wants_tuple = "assert" in line and "tuple" in line
        hints = [msg("In this exercise a point is a list.")] if wants_tuple else []
        return Mistake(joined([explained(reply, program), *hints]))
    mistake = case.judge(_listed(reply["value"]))
    if mistake and reply["value"] is None:
        return replace(mistake, message=joined([mistake.message, NO_RETURN]))
    if mistake is None and reply["changed"]:
        return Mistake(changed_argument(program, name, min(reply["changed"])))
    return mistake


def _listed(value: Any) -> Any:
    return [_listed(each) for each in value] if isinstance(value, list | tuple) else value


def _answers(exercise: Exercise, replies: list[Reply]) -> Any:
    """What their method returned for the lab, or else for the first start that it clusters
    wrongly."""
    method = exercise.functions[-1]
    values = [_listed(each["value"]) for each in outcomes(replies, method.name) if "value" in each]
    pairs = zip(method.cases, values, strict=False)
    wrong = [value for case, value in pairs if exercise.classes is None and case.judge(value)]
    return next(iter([*wrong, *values]), None)


def _judged(
    functions: Sequence[Function], program: Program, replies: list[Reply]
) -> tuple[Verdict, Reply]:
    """The verdict, and the failure behind it, if any. A function's own mistake is told before the
    assertion of the file that it made fail."""
    troubles = [reply for reply in replies if "trouble" in reply]
    found = next((reply["found"] for reply in replies if "found" in reply), None)
    names = [(found or {}).get(each.name, local_name(each.name)) for each in functions]

    def troubled(trouble: Reply, passed: int, at_fault: bool) -> tuple[Verdict, Reply]:
        return Verdict(Mistake(explained(trouble, program)), names, passed, at_fault), trouble

    if found is None:
        return troubled(troubles[-1], 0, False)
    for passed, function in enumerate(functions):
        if function.name not in found:
            for trouble in troubles:
                if set(trouble.get("defining", ())) & set(spellings(function.name)):
                    return troubled(trouble, passed, True)
            absent = msg(
                "The file does not define it. Keep the names that the exercise gives, "
                "and check that the lab shows the same method."
            )
            return Verdict(Mistake(absent), names, passed, True), {}
        for case, reply in zip(function.cases, outcomes(replies, function.name), strict=False):
            if mistake := mistake_in(case, reply, program, names[passed]):
                if reply.get("name") == "NameError" and program.troubles:  # the likelier cause
                    return troubled(program.troubles[0], passed, False)
                return Verdict(mistake, names, passed, True), reply if "trouble" in reply else {}
    if troubles:
        return troubled(troubles[0], len(functions), False)
    return Verdict(None, names, len(functions), False), {}
