"""From a lab to its exercise, always the same one, and to a practical by which to mark a class."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.methods import find
from knnlab.document.model import Document
from knnlab.document.run import Prepared
from knnlab.exercises import KEYS
from knnlab.exercises.cells import Cell
from knnlab.exercises.check import exercise_request, mistake_in
from knnlab.exercises.exercise import Case, Exercise
from knnlab.exercises.knn import knn_exercise
from knnlab.exercises.lloyd import lloyd_exercise
from knnlab.exercises.practical.reference import Practical
from knnlab.exercises.process import Reply
from knnlab.exercises.program import Program
from knnlab.exercises.script import script_text
from knnlab.exercises.textbooks import local_name
from knnlab.i18n import Message, listing, msg

# Beyond these, plain Python takes too long to be checked at each save.
MOST_ROWS, MOST_VALUES = 5000, 200_000


def make_exercise(document: Document, control: Control) -> Exercise:
    if document.settings.algorithm not in KEYS:
        titles = listing([msg("“{label}”", label=find(key).title) for key in KEYS])
        raise InputError(msg("There are exercises only for {methods}.", methods=titles))
    prepared = Prepared.of(document)
    prepared.check()
    count, width = prepared.problem.points.shape
    width += sum(map(len, prepared.problem.categories.values()))
    if count > MOST_ROWS or count * width > MOST_VALUES:
        raise InputError(
            msg(
                "This table is too large for plain Python. An exercise takes at most "
                "{rows} rows and {values} values.",
                rows=MOST_ROWS,
                values=MOST_VALUES,
            )
        )
    if document.settings.algorithm == "knn":
        return knn_exercise(prepared)
    return lloyd_exercise(prepared, control)


def lab_practical(document: Document, control: Control) -> Practical:
    exercise = make_exercise(document, control)
    usual = exercise_request(exercise)
    written = {local_name(each.name): each for each in exercise.functions if not each.is_provided}
    request = replace(
        usual,
        names={name: usual.names[each.name] for name, each in written.items()},
        calls={name: usual.calls[each.name] for name, each in written.items()},
    )
    judges = {
        name: [partial(_judge, case) for case in each.cases] for name, each in written.items()
    }
    solution = Program(Path("solution.py"), [Cell(script_text(exercise, "", solved=True))])
    return Practical(solution, request, judges, notes=exercise.notes)


def _judge(case: Case, reply: Reply, program: Program, name: str) -> Message | None:
    mistake = mistake_in(case, reply, program, name)
    return mistake.message if mistake else None
