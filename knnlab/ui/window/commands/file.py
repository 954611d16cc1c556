"""The File menu, and the Teaching menu: what a teacher hands out, then what comes back."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from knnlab import exercises
from knnlab.core.problem import Role
from knnlab.document.changes import ANNOTATIONS, differences
from knnlab.i18n import Text, msg
from knnlab.ui.state.editing import (
    Obstacle,
    needs,
    needs_any_link,
    needs_cluster_task,
    needs_clusters,
)
from knnlab.ui.state.preferences import recent_files
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import lazily
from knnlab.ui.window.base_window import BaseWindow
from knnlab.ui.window.menus import Command, Item, Menu

if TYPE_CHECKING:
    from knnlab.ui.filing.opening import FileController


_RUN_FIRST = msg("Run an algorithm first.")
_needs_step = needs(lambda s: s.step, _RUN_FIRST)
_needs_result = needs(lambda s: s.run and s.run.result, _RUN_FIRST)
_needs_confusion = needs(
    lambda s: s.run and s.run.trace.confusion is not None,
    msg("Classify a test set first, or choose k by validation."),
)
_needs_content = needs(
    lambda s: s.document.source.reads, msg("Open a folder of pictures or texts first.")
)
_needs_rows = needs(lambda s: len(s.document), msg("Place some points, or open a table, first."))
_needs_lesson = needs(lambda s: s.document.lesson.cards, msg("Open or write a lesson first."))
_needs_exercise = needs(
    lambda s: s.document.settings.algorithm in exercises.KEYS,
    msg("Choose k nearest neighbours, k-means or COP first."),
)


def file_commands(window: BaseWindow) -> list[Item]:
    def files() -> "FileController":
        return window.file_controller  # not built until it is needed

    def recent() -> list[Item]:
        return [
            Command(path.name, partial(files().open_path, path), tip=str(path))
            for path in recent_files()
        ] or [Command(msg("No recent files"), lambda: None, unless=lambda _: "")]

    def adding(title: Text, role: Role, *, folder: bool = False) -> Command:
        unless = _needs_content if folder else None
        return Command(title, lambda: files().add_rows(role, folder=folder), unless=unless)

    imports: list[Item] = [
        adding(msg("Add rows from a table…"), Role.DATA),
        adding(msg("Add rows from a folder…"), Role.DATA, folder=True),
        None,
        Command(msg("Import links…"), lambda: files().import_links()),
        adding(msg("Import queries…"), Role.QUERY),
        adding(msg("Import a folder of queries…"), Role.QUERY, folder=True),
        adding(msg("Import a validation set…"), Role.VALIDATION),
    ]
    return [
        Command(msg("New"), lambda: files().new(), ("Ctrl+N",)),
        Command(msg("Open…"), lambda: files().open(), ("Ctrl+O",)),
        Command(msg("Open a folder of pictures or texts…"), lambda: files().open_folder()),
        Menu(msg("Open recent"), recent),
        Command(msg("Paste a table…"), lambda: files().paste(), ("Ctrl+V",)),
        Menu(msg("Import"), imports),
        None,
        Command(msg("Save"), lambda: files().saver.save(), ("Ctrl+S",)),
        Command(msg("Save as…"), lambda: files().saver.save_as(), ("Ctrl+Shift+S",)),
        None,
        *_export_commands(window),
        None,
        Command(msg("Quit"), window.close, ("Ctrl+Q",)),
    ]


def _export_commands(window: BaseWindow) -> list[Item]:
    session = window.session

    def export(title: Text, function: str, unless: Obstacle | None = None) -> Command:
        return Command(title, window.command(f"exporting.{function}"), unless=unless)

    figure = window.command("exporting.figure:export_figure")
    animation = window.command("exporting.animation:export_animation")
    after_run = partial(lazily, "knnlab.ui.exporting.files:after_run", session)
    copy_figure = after_run(lazily("knnlab.ui.exporting.figure:copy_figure", session))
    copy_script = after_run(partial(_copy_script, session))
    others: list[Item] = [
        export(msg("Export the table…"), "commands:export_table"),
        export(msg("Export the lists of names…"), "commands:export_lists", needs_clusters),
        export(msg("Export the pictures into folders…"), "folders:export_folders", _needs_pictures),
        export(msg("Export the links…"), "commands:export_links", needs_any_link),
        export(msg("Export the confusion table…"), "commands:export_confusion", _needs_confusion),
    ]
    return [
        Command(msg("Export a figure…"), figure, ("Ctrl+E",)),
        Command(msg("Export an animation…"), animation, ("Ctrl+Shift+E",), unless=_needs_step),
        Menu(msg("Other exports"), others),
        Command(msg("Copy the figure"), copy_figure, ("Ctrl+Shift+C",)),
        Command(msg("Copy as Python"), copy_script, unless=_needs_result),
    ]


def _needs_pictures(session: Session) -> Text | None:
    if session.document.pictures is None:
        return msg("Open a folder of pictures first.")
    return needs_cluster_task(session)


def _copy_script(session: Session) -> None:
    from knnlab.library.script import python_script

    run, origin = session.run, session.origin
    # Not `modified`: following a lesson leaves the file behind, yet is no unsaved work.
    saved = session.saved
    is_saved = saved is not None and not differences(saved, session.document, ANNOTATIONS)
    path = session.path if is_saved else None
    if run is None or run.result is None:
        session.say(_RUN_FIRST)
        return

    def write(_: object) -> str:
        # The script may read the lab file only while that holds what is on show.
        stale = path is None or origin.vanished(path) or origin.changed(path)
        return python_script(run, None if stale else path)

    def copy(script: str) -> None:
        QGuiApplication.clipboard().setText(script)
        session.say(msg("The script is on the clipboard."))

    session.jobs.submit("script", write, copy)


def teaching_commands(window: BaseWindow) -> list[Item]:
    session = window.session
    return [
        Command(
            msg("Make a worksheet…"),
            window.command("exporting.worksheet:export_worksheet"),
            unless=_needs_rows,
            tip=msg("A calculation to do by hand, with its answers, to print."),
        ),
        Command(
            msg("Make a Python exercise…"),
            window.command("exercises.export:export_exercise"),
            unless=_needs_exercise,
            tip=msg("A program to complete, on this lab’s data."),
        ),
        Command(
            msg("Make the pupils’ version of my program…"),
            window.command("exercises.export:export_practical"),
        ),
        Command(
            msg("Save a copy for pupils…"),
            window.command("exporting.commands:export_pupil_copy"),
            tip=msg("Without the ignored columns, the deleted rows or the paths of your files."),
        ),
        None,
        Command(msg("Write a lesson"), lazily("knnlab.ui.lessons.commands:start_writing", session)),
        Command(
            msg("Make a web page of the lesson…"),
            window.command("exporting.animation:export_lesson_page"),
            unless=_needs_lesson,
            tip=msg("Pupils follow it in any browser, without knnlab."),
        ),
        None,
        Command(
            msg("Check my code…"),
            window.command("exercises.check_code:check_code"),
            unless=_needs_exercise,
        ),
        Command(msg("Mark a class…"), window.command("exercises.marks:mark_class")),
    ]
