"""From a teacher's solution to the calls that a pupil's file must answer."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.exercises import process
from knnlab.exercises.practical.compare import difference, mistake_in
from knnlab.exercises.process import Call, Reply, Request, files_beside, outcomes, run_child
from knnlab.exercises.program import Program, read_program
from knnlab.exercises.wording import explained
from knnlab.i18n import Message, joined, listing, msg

# Judges the reply to one call, given the pupil's program and the function's name there.
Judge = Callable[[Reply, Program, str], Message | None]
_CHANCE = re.compile("random|sklearn")
_TEACHERS = Request(seconds=120.0, verbosity=20)  # the limits for the solution itself
_SLOWNESS = 20
_UNCOPIED = msg("Not marked, since their arguments cannot be copied: {names}.")
_IDLE = msg("Not marked, since nothing calls them: {names}.")
_ASKING = msg("Not marked, since they wait for input(): {names}.")
_UNSEEN = msg("These return, change and print nothing, so they only have to run: {names}.")


@dataclass(frozen=True, eq=False)
class Practical:
    """The functions to write, by the names that the solution gives them, in its order."""

    solution: Program
    request: Request  # their calls
    judges: Mapping[str, Sequence[Judge]]  # one for each call
    files: Mapping[str, Path] = field(default_factory=dict)  # the data
    opened: Sequence[str] = ()  # those of the files that the solution reads
    answers: Mapping[str, Sequence[Reply]] = field(default_factory=dict)  # the solution's own
    notes: Sequence[Message] = ()

    @property
    def functions(self) -> list[str]:
        return list(self.judges)

    @property
    def spellings(self) -> set[str]:
        """Every name by which a pupil's file may define one of them."""
        return {name for each in self.request.names.values() for name in each}


def is_private(name: str) -> bool:
    """A helper of the teacher's own, which pupils need not write."""
    return any(part.startswith("_") and not part.endswith("__") for part in name.split("."))


def read_practical(path: Path, control: Control) -> Practical:
    """Run a solution to record its calls, then replay them on it, as if it were a pupil's."""
    control.report(None, msg("Running “{name}”", name=path.name))
    solution = read_program(path)
    files = files_beside(solution)
    recording, notes = _record(solution, files, control)
    recorded: dict[str, list[Call]] = recording["calls"]
    calls = {name: recorded[name] for name in solution.definitions if recorded.get(name)}

    def note(remark: Message, names: list[str]) -> None:
        if names:
            notes.append(replace(remark, values={"names": listing(names)}))

    note(_UNCOPIED, [name for name in recorded if name not in calls])
    _require_calls(path, calls, notes)
    note(_IDLE, [n for n in solution.definitions if n not in recorded and not is_private(n)])
    if any(_CHANCE.search(line) for line in solution.lines):
        notes += _check_chance(solution, calls, _record(solution, files, control)[0]["calls"])
    request = replace(_TEACHERS, names={name: [name] for name in calls}, calls=calls)
    describing = replace(request, describe=True)
    replies = run_child(solution, solution.needed_by(calls), files, describing, control)
    answers = {name: outcomes(replies, name) for name in calls}
    marked = [n for n in calls if all(each.get("trouble") != "input" for each in answers[n])]
    note(_ASKING, [name for name in calls if name not in marked])
    _require_calls(path, marked, notes)
    for name in marked:
        _require_repeatable(solution, name, calls[name], answers[name])
    note(_UNSEEN, [name for name in marked if not any(map(_shows_something, answers[name]))])
    # A pupil's own function may be slow, but the statements that load the data are the teacher's.
    longest = max(r.get("seconds", 0) * (_SLOWNESS if r["function"] else 2) for r in replies)
    printed = max(reply.get("length", 0) for reply in replies)
    verbosity = _TEACHERS.verbosity if printed > 100_000 else 1
    request = replace(request.only(marked), seconds=process.SECONDS + longest, verbosity=verbosity)
    judges = {name: [partial(mistake_in, each) for each in answers[name]] for name in marked}
    return Practical(solution, request, judges, files, recording["opened"], answers, notes)


def _require_calls(path: Path, calls: Collection[str], notes: list[Message]) -> None:
    if not calls:
        nothing = msg(
            "“{name}” calls none of its functions, so there is nothing to compare. At its end, "
            "add a few calls to them on your data, such as print(f(…)).",
            name=path.name,
        )
        raise InputError(joined([nothing, *notes]))


def _record(
    solution: Program, files: Mapping[str, Path], control: Control
) -> tuple[Reply, list[Message]]:
    reads = {n: sorted(solution.reach([n])) for n in solution.definitions if not is_private(n)}
    request = replace(_TEACHERS, record=reads)
    replies = solution.troubles or run_child(solution, solution.statements, files, request, control)
    troubles = [reply for reply in replies if "trouble" in reply]
    recording = next((reply for reply in replies if "calls" in reply), None)
    if recording and (not troubles or troubles[0].get("name") == "SystemExit"):
        return recording, []
    first = troubles[0]
    if recording and first["trouble"] == "input":  # what follows it may well fail too
        skipped = msg("It waits for input(), so this part was skipped.")
        return recording, [solution.place(first["line"], skipped)]
    raise InputError(_does_not_run(solution, first))


def _does_not_run(solution: Program, trouble: Reply) -> Message:
    problem = explained(trouble, solution)
    return msg(
        "“{name}” does not run to its end. {problem}", name=solution.path.name, problem=problem
    )


def _check_chance(
    solution: Program, calls: dict[str, list[Call]], again: dict[str, list[Call]]
) -> list[Message]:
    """Refuse functions that draw unseeded numbers. Data drawn by chance only vary the marks."""

    def results(calls: list[Call]) -> list[object]:
        return [each.get("result") for each in calls]

    varying = [n for n in calls if difference(results(calls[n]), results(again.get(n, [])))]
    advice = msg(
        "At its top, add random.seed(0) or, for NumPy, np.random.seed(0) or default_rng(0)."
    )
    if drawing := [name for name in varying if any(each["chance"] for each in calls[name])]:
        raise InputError(joined([_varies(solution, drawing[0]), advice]))
    drawn = msg("“{name}” draws other data each time, so marks may vary.", name=solution.path.name)
    return [joined([drawn, advice])] if varying else []


def _varies(solution: Program, name: str) -> Message:
    return msg(
        "In “{name}”, {function} does not repeat its own results.",
        name=solution.path.name,
        function=name,
    )


def _require_repeatable(
    solution: Program, name: str, calls: Sequence[Call], answers: Sequence[Reply]
) -> None:
    repeats = len(answers) == len(calls)
    for call, answer in zip(calls, answers, strict=False):
        if answer.get("trouble", "exception") != "exception":
            raise InputError(_does_not_run(solution, answer))
        if "result" in call:
            repeats &= "value" in answer and not difference(answer["value"], call["result"])
    if not repeats:
        advice = msg(
            "If it draws random numbers, add random.seed(0) at the top and use that generator. If "
            "it depends on a variable that changes, add that as a parameter. To leave it unmarked, "
            "begin its name with _."
        )
        raise InputError(joined([_varies(solution, name), advice]))


def _shows_something(answer: Reply) -> bool:
    return "trouble" in answer or answer["value"] is not None or answer["changed"] or answer["said"]
