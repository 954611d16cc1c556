"""Marking a file, each function by itself whatever the others do; then a whole class."""

import ast
import os
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from knnlab.core.control import Control, Quiet
from knnlab.core.errors import InputError
from knnlab.exercises.practical.hand_ins import HandIn, find_hand_ins
from knnlab.exercises.practical.reference import Practical
from knnlab.exercises.process import Reply, files_beside, outcomes, run_child
from knnlab.exercises.program import Program, read_program
from knnlab.exercises.wording import about, explained, trouble_message
from knnlab.files.csv_out import write_rows
from knnlab.i18n import Message, Text, joined, listing, msg, plural

_MOST_STOPS = 3  # of a file's own statements, before it is given up
_UNWRITTEN = msg("This function is not written yet.")
_ABSENT = msg("The file does not define it.")
_MOST_WORKERS = 4  # each may take its limit of memory


@dataclass(frozen=True)
class Mark:
    """How a function did. One that is right may still have a reason: what it relies on is not."""

    agreed: int
    calls: int
    reason: Message | None = None  # about the first call that differs
    gist: Message | None = None  # the same for every pupil who made this mistake

    @property
    def share(self) -> float:
        return self.agreed / self.calls

    @property
    def is_right(self) -> bool:
        return self.agreed == self.calls


def mark_program(
    practical: Practical, program: Program, control: Control
) -> tuple[dict[str, Mark], Message | None]:
    """The marks, and what else went wrong in the file. A function that fails is tried again, with
    the teacher's in the place of the variables and the other failing functions that it uses."""
    marker = _Marker(practical, program, control)
    marks = marker.marks(practical.functions)
    wrong = [name for name in practical.functions if not marks[name].is_right]
    suspects = {name: marker.suspects(name, wrong) for name in wrong}
    variables = {name: marker.variables(name) for name in wrong}
    retried = [name for name in wrong if suspects[name] or variables[name]]
    again = marker.marks(retried, wrong, [each for name in retried for each in variables[name]])
    for name, mark in again.items():
        if mark.is_right:
            # Of those that it calls, the ones that are wrong themselves.
            culprits = [n for n in suspects[name] if n not in again or not again[n].is_right]
            reason = msg(
                "It is right in itself, and fails only because it relies on {names}.",
                names=listing(culprits or variables[name] or suspects[name]),
            )
            marks[name] = replace(mark, reason=reason)
        elif mark.agreed >= marks[name].agreed:
            marks[name] = mark
    return {name: marks[name] for name in practical.functions}, marker.remark


class _Marker:
    def __init__(self, practical: Practical, program: Program, control: Control) -> None:
        self.practical, self.program, self.control = practical, program, control
        self.spellings = practical.request.names
        self.statements = program.needed_by(practical.spellings)
        self.files = files_beside(program) | dict(practical.files)
        self.troubles = list(program.troubles)  # of the file, outside any call
        self.absent: set[str] = set()
        self.stopped: set[str] = set()  # not worth waiting for twice, just to try other variables

    @property
    def remark(self) -> Message | None:
        """The first trouble that no function's reason tells."""
        names = self.practical.spellings
        others = (each for each in self.troubles if names.isdisjoint(each.get("defining", ())))
        return next((explained(each, self.program) for each in others), None)

    def calls(self, caller: str, name: str) -> bool:
        reached = self.program.reach(self.spellings[caller])
        return any({each, "." + each.rpartition(".")[2]} & reached for each in self.spellings[name])

    def suspects(self, name: str, wrong: Sequence[str]) -> list[str]:
        """The wrong functions that it may rely on: by calling them, by being given them, or by
        reading a variable that they fill."""
        if name in self.absent:
            return []
        program, reached = self.program, self.program.reach(self.spellings[name])
        for each in self.statements:
            if each.names.changes & reached:
                reached |= program.reach(each.names.reads)
        given = self.practical.request.calls[name]
        reached |= {n for n in wrong if any(n.encode() in call["arguments"] for call in given)}
        return [n for n in wrong if n != name and (n in reached or self.calls(name, n))]

    def variables(self, name: str) -> list[str]:
        """The global ones that it reads, as the teacher's does."""
        solution = self.practical.solution
        made = set[str]().union(*(each.names.changes for each in solution.statements))
        made.difference_update(solution.definitions, solution.modules)
        read = solution.reach([name]) & self.program.reach(self.spellings[name])
        return [] if name in self.absent | self.stopped else sorted(made & read)

    def marks(
        self, names: Sequence[str], lent: Sequence[str] = (), variables: Sequence[str] = ()
    ) -> dict[str, Mark]:
        """Whatever stops the process, start another for what is left."""
        solution, marks, stops = self.practical.solution, dict[str, Mark](), 0
        request = replace(
            self.practical.request,
            solution=[each.code for each in solution.making(lent)] if lent and names else [],
            variables=variables,
            lent={name: self.spellings[name] for name in lent},
        )
        while left := [name for name in names if name not in marks]:
            request = request.only(left)
            replies = run_child(self.program, self.statements, self.files, request, self.control)
            if not lent:
                self.troubles += [r for r in replies if "trouble" in r and r["function"] is None]
            stop = next((reply for reply in replies if reply.get("stopped")), None)
            found = next((reply["found"] for reply in replies if "found" in reply), None)
            if found is None and stop is not None:
                stops += 1
                self.statements = [s for s in self.statements if s.line != stop["statement"]]
                if stops >= _MOST_STOPS:
                    return marks | {name: self._failed(name, stop) for name in left}
                continue
            self.stopped.update([stop["function"]] if stop else [])
            for name in left:
                if name not in (found or {}):
                    marks[name] = self._missing(name)
                elif answers := outcomes(replies, name):
                    marks[name] = self._judged(name, (found or {})[name], answers)
                elif stop and not lent and stop["function"] and self.calls(name, stop["function"]):
                    marks[name] = self._failed(name, stop)  # it would only wait as long again
            if all(name not in marks for name in left):
                marks[left[0]] = self._failed(left[0], stop or {"trouble": "crash", "line": None})
        return marks

    def _failed(self, name: str, trouble: Reply) -> Mark:
        count = len(self.practical.judges[name])
        return Mark(0, count, explained(trouble, self.program), trouble_message(trouble))

    def _missing(self, name: str) -> Mark:
        self.absent.add(name)
        spellings = {*self.spellings[name], name.partition(".")[0]}
        for trouble in self.troubles:
            if not spellings.isdisjoint(trouble.get("defining", ())):
                return self._failed(name, trouble)
        return Mark(0, len(self.practical.judges[name]), _ABSENT, _ABSENT)

    def _judged(self, name: str, spelling: str, answers: Sequence[Reply]) -> Mark:
        judges = self.practical.judges[name]
        if (node := self.program.definitions.get(spelling)) and all(map(_is_filler, node.body)):
            self.absent.add(name)
            return Mark(0, len(judges), _UNWRITTEN, _UNWRITTEN)
        pairs = zip(judges, answers, strict=False)
        mistakes = [(judge(answer, self.program, spelling), answer) for judge, answer in pairs]
        reason, answer = next((each for each in mistakes if each[0]), (None, {}))
        gist = trouble_message(answer) if "trouble" in answer else reason
        agreed = sum(mistake is None for mistake, _ in mistakes)
        if reason and agreed:
            share = msg("Calls that agree: {agreed} of {calls}.", agreed=agreed, calls=len(judges))
            reason = joined([share, reason])
        return Mark(agreed, len(judges), reason, gist)


def _is_filler(node: ast.stmt) -> bool:
    """`pass`, a docstring, `...`, or the line that the pupils' version came with."""
    if isinstance(node, ast.Raise):
        return "NotImplementedError" in ast.unparse(node)
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, ast.Pass)


@dataclass(frozen=True)
class Pupil:
    """One row of the marks."""

    name: str
    file: str
    marks: dict[str, Mark]
    remark: Text | None = None  # about the file, and not one function

    @property
    def mean(self) -> float:
        return sum(each.share for each in self.marks.values()) / len(self.marks)

    @property
    def reasons(self) -> list[Text]:
        """The mistakes first, then what follows from them."""
        marks = sorted(self.marks.items(), key=lambda each: each[1].is_right)
        found: list[Text] = [about(name, mark.reason) for name, mark in marks if mark.reason]
        if not any(mark.reason or not mark.is_right for mark in self.marks.values()):
            found.append(msg("Every call agrees."))
        return found + ([self.remark] if self.remark else [])

    @property
    def reason(self) -> Message:
        return joined(self.reasons)


@dataclass(frozen=True)
class CommonMistake:
    function: str
    gist: Message
    pupils: list[str]

    @property
    def message(self) -> Message:
        problem = about(self.function, self.gist)
        return plural(
            "{count} pupil. {problem}",
            "{count} pupils. {problem}",
            len(self.pupils),
            problem=problem,
        )


@dataclass(frozen=True)
class ClassMarks:
    functions: list[str]
    pupils: list[Pupil]
    notes: Sequence[Message]
    inputs: list[Path]  # which no output may replace

    @property
    def mistakes(self) -> list[CommonMistake]:
        """The commonest first, then those of the function that most pupils got wrong."""
        found: dict[tuple[str, str], CommonMistake] = {}
        for name in self.functions:
            for pupil in self.pupils:
                if gist := pupil.marks[name].gist:
                    mistake = found.setdefault((name, str(gist)), CommonMistake(name, gist, []))
                    mistake.pupils.append(pupil.name)
        failed = Counter(each.function for each in found.values() for _ in each.pupils)
        return sorted(found.values(), key=lambda each: (-len(each.pupils), -failed[each.function]))

    def save(self, path: Path) -> None:
        headers = [msg("Pupil"), msg("File"), *self.functions, msg("Mean"), msg("Reason")]
        rows = []
        for pupil in self.pupils:
            shares = [*(each.share for each in pupil.marks.values()), pupil.mean]
            rows.append([pupil.name, pupil.file, *map(rounded, shares), pupil.reason])
        write_rows(path, headers, rows)


def rounded(share: float) -> float:
    """To a hundredth, but 0 and 1 only if it is exactly so."""
    return share if share in (0, 1) else min(max(round(share, 2), 0.01), 0.99)


def mark_class(practical: Practical, paths: Sequence[Path], control: Control) -> ClassMarks:
    pupils, each_file = list[Pupil](), Quiet(control)
    with (
        tempfile.TemporaryDirectory(prefix="knnlab-", ignore_cleanup_errors=True) as scratch,
        ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS)) as pool,
    ):
        own = [practical.solution.path, *(p for p in practical.files.values() if p.suffix == ".py")]
        hand_ins = find_hand_ins(paths, own, Path(scratch), control)
        jobs = [pool.submit(_mark, practical, each, each_file) for each in hand_ins]
        try:
            for at, (job, hand_in) in enumerate(zip(jobs, hand_ins, strict=True)):
                control.report(at / len(jobs), msg("Marking “{name}”", name=hand_in.pupil))
                pupils += job.result()
        except BaseException:  # Ctrl+C too must end the other files' processes
            control.cancel()
            raise
    pupils.sort(key=lambda each: unicodedata.normalize("NFD", each.file).casefold())
    inputs = [*paths, practical.solution.path, *map(practical.files.__getitem__, practical.opened)]
    inputs += [path for each in hand_ins for path in each.files.values()]
    return ClassMarks(practical.functions, pupils, practical.notes, inputs)


def _mark(practical: Practical, hand_in: HandIn, control: Control) -> list[Pupil]:
    """A row for the file that defines most of the functions, or for each of those that tie."""
    control.check()
    programs, place, problem = dict[str, Program](), hand_in.place, hand_in.problem
    for place, path in hand_in.files.items():
        try:
            programs[place] = read_program(path)
        except InputError as error:
            problem = error.message
    if not programs:
        nothing = {name: Mark(0, len(each)) for name, each in practical.judges.items()}
        return [Pupil(hand_in.pupil, place, nothing, problem)]
    counts = {
        place: len(practical.spellings & _attempted(each)) for place, each in programs.items()
    }
    most = max(counts.values())
    chosen = [place for place in programs if counts[place] == most][: None if most else 1]
    return [
        Pupil(hand_in.pupil, place, *mark_program(practical, programs[place], control))
        for place in chosen
    ]


def _attempted(program: Program) -> set[str]:
    return {*program.definitions, *(n for t in program.troubles for n in t.get("defining", ()))}
