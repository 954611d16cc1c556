"""The Teaching menu: all that a teacher hands out, then all that comes back."""

from knnlab import exercises
from knnlab.i18n import Text, msg
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import lazily
from knnlab.ui.window.base_window import BaseWindow
from knnlab.ui.window.menus import Command, Item


def teaching_commands(window: BaseWindow) -> list[Item]:
    session = window.session
    return [
        Command(
            msg("Make a worksheet…"),
            lazily("knnlab.ui.exporting.worksheet:export_worksheet", session, window),
            unless=_needs_points,
            tip=msg("A calculation to do by hand, with its answers, to print."),
        ),
        Command(
            msg("Make a Python exercise…"),
            lazily("knnlab.ui.exercises.export:export_exercise", session, window),
            unless=_needs_exercise,
            tip=msg("A program to complete, on this lab’s data."),
        ),
        Command(
            msg("Make the pupils’ version of my program…"),
            lazily("knnlab.ui.exercises.export:export_practical", session, window),
        ),
        Command(
            msg("Save a copy for pupils…"),
            lazily("knnlab.ui.exporting.commands:export_pupil_copy", session, window),
            tip=msg("Without the ignored columns, the deleted rows or the paths of your files."),
        ),
        None,
        Command(msg("Write a lesson"), lazily("knnlab.ui.lessons.commands:start_writing", session)),
        Command(
            msg("Make a web page of the lesson…"),
            lazily("knnlab.ui.exporting.animation:export_lesson_page", session, window),
            unless=_needs_lesson,
            tip=msg("Pupils follow it in any browser, without knnlab."),
        ),
        None,
        Command(
            msg("Check my code…"),
            lazily("knnlab.ui.exercises.check_code:check_code", session, window),
            unless=_needs_exercise,
        ),
        Command(
            msg("Mark a class…"), lazily("knnlab.ui.exercises.marks:mark_class", session, window)
        ),
    ]


def _needs_points(session: Session) -> Text | None:
    return None if len(session.document) else msg("Place some points, or open a table, first.")


def _needs_lesson(session: Session) -> Text | None:
    return None if session.document.lesson.cards else msg("Open or write a lesson first.")


def _needs_exercise(session: Session) -> Text | None:
    has_one = session.document.settings.algorithm in exercises.KEYS
    return None if has_one else msg("Choose k nearest neighbours, k-means or COP first.")
