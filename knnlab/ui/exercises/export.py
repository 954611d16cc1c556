"""Exporting a Python exercise: the lab's, or the pupils' version of a teacher's own program."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.exercises.cells import NOTEBOOK
from knnlab.exercises.exercise import Exercise
from knnlab.exercises.making import make_exercise
from knnlab.exercises.practical.handout import save_handout
from knnlab.exercises.practical.reference import Practical, read_practical
from knnlab.exercises.script import save_exercise
from knnlab.i18n import Message, listing, msg, tr
from knnlab.ui.exporting.files import ask_output, export_name, start_export
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import tell
from knnlab.ui.widgets.dialog import Role, ask, ask_path

_TITLE = msg("Make a Python exercise")
PROGRAMS = "Python (*.py *.ipynb)"
SOLUTION = "teachersSolution"  # the window's property that remembers it, for marking
_HANDOUT = msg("The pupils’ version of my program")


def export_exercise(session: Session, window: QWidget) -> None:
    """Make the exercise, so that a refusal comes before any question, then ask how to save it."""
    work = partial(make_exercise, session.document)
    session.jobs.submit("exercise", work, partial(_ask_version, session, window), title=_TITLE)


def _ask_version(session: Session, window: QWidget, exercise: Exercise) -> None:
    def ask_name(solved: bool) -> None:
        inputs = list(session.origin.inputs)

        def write(path: Path, _: Control) -> list[Message]:
            # The file chooser has asked before replacing.
            return save_exercise(exercise, path, solved=solved, inputs=inputs, may_replace=True)

        name = export_name(session, (tr("solution") if solved else tr("exercise")) + ".py")
        start = partial(start_export, session, window, _TITLE, write)
        ask_output(
            session, window, _TITLE, {".py": "Python", NOTEBOOK: tr("Notebook")}, name, start
        )

    question = tr(
        "The exercise is a Python file with this lab’s data beside it. "
        "Which version do you want: with its functions left to complete, or solved?"
    )
    answers = [
        (tr("To complete"), Role.AcceptRole, partial(ask_name, False)),
        (tr("Solved"), Role.AcceptRole, partial(ask_name, True)),
        (tr("Cancel"), Role.RejectRole, None),
    ]
    ask(window, _TITLE, "\n\n".join([question, *map(str, exercise.notes)]), answers)


def export_practical(session: Session, window: QWidget) -> None:
    """Run the solution, so that a refusal comes before any question, then ask where to save."""

    def failed(error: InputError) -> None:
        tell(window, _HANDOUT, error.message)

    def chosen(path: Path) -> None:
        then = partial(_ask_format, session, window)
        work = partial(read_practical, path)
        session.jobs.submit("exercise", work, then, failed=failed, title=_HANDOUT)

    ask_path(window, tr("Choose your solution, which will be run"), [PROGRAMS], chosen)


def _ask_format(session: Session, window: QWidget, practical: Practical) -> None:
    solution = practical.solution.path
    window.setProperty(SOLUTION, str(solution))

    def write(path: Path, control: Control) -> list[Message]:
        # The file chooser has asked before replacing.
        return save_handout(practical, path, control, may_replace=True)

    def ask_name(suffix: str, format_name: str) -> None:
        name = Path(tr("exercise") + suffix)  # not the solution's, which may say what it is
        start = partial(start_export, session, window, _HANDOUT, write)
        ask_output(session, window, _HANDOUT, {suffix: format_name}, name, start)

    question = tr(
        "Pupils will write {names}. They get the rest of your file, with its docstrings and "
        "comments, and a few assertions. In which form?",
        names=listing(practical.functions, limit=12),
    )
    formats = {".py": tr("Python file"), NOTEBOOK: tr("Notebook")}
    order = sorted(formats, key=lambda suffix: suffix != solution.suffix.lower())
    answers = [(formats[s], Role.AcceptRole, partial(ask_name, s, formats[s])) for s in order]
    text = "\n\n".join([question, *map(str, practical.notes)])
    ask(window, _HANDOUT, text, [*answers, (tr("Cancel"), Role.RejectRole, None)])
