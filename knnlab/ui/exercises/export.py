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
from knnlab.i18n import Message, joined, listing, msg, tr
from knnlab.ui.exporting.files import export_file, export_name
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import tell
from knnlab.ui.widgets.dialog import ask, ask_path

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
        formats = {".py": "Python", NOTEBOOK: tr("Notebook")}
        export_file(session, window, _TITLE, formats, name, write)

    question = tr(
        "The exercise is a Python file with this lab’s data beside it. "
        "Which version do you want: with its functions left to complete, or solved?"
    )
    answers = {tr("To complete"): partial(ask_name, False), tr("Solved"): partial(ask_name, True)}
    ask(window, _TITLE, joined([question, *exercise.notes], "\n\n"), answers)


def export_practical(session: Session, window: QWidget) -> None:
    """Run the solution, so that a refusal comes before any question, then ask where to save."""

    def failed(error: InputError) -> None:
        tell(window, _HANDOUT, error.message)

    def chosen(path: Path) -> None:
        then = partial(_ask_format, session, window)
        work = partial(read_practical, path)
        session.jobs.submit("exercise", work, then, failed=failed, title=_HANDOUT)

    ask_path(window, tr("Choose your solution, which will be run"), chosen, PROGRAMS)


def _ask_format(session: Session, window: QWidget, practical: Practical) -> None:
    solution = practical.solution.path
    window.setProperty(SOLUTION, str(solution))

    def write(path: Path, control: Control) -> list[Message]:
        # The file chooser has asked before replacing.
        return save_handout(practical, path, control, may_replace=True)

    def ask_name(suffix: str) -> None:
        name = Path(tr("exercise") + suffix)  # not the solution's, which may say what it is
        export_file(session, window, _HANDOUT, {suffix: formats[suffix]}, name, write)

    question = tr(
        "Pupils will write {names}. They get the rest of your file, with its docstrings and "
        "comments, and a few assertions. In which form?",
        names=listing(practical.functions, limit=12),
    )
    formats = {".py": tr("Python file"), NOTEBOOK: tr("Notebook")}
    order = sorted(formats, key=lambda suffix: suffix != solution.suffix.lower())
    answers = {formats[suffix]: partial(ask_name, suffix) for suffix in order}
    ask(window, _HANDOUT, joined([question, *practical.notes], "\n\n"), answers)
