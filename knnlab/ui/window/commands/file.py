"""The File menu."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from knnlab.core.algorithm import Task
from knnlab.core.problem import Role
from knnlab.document.changes import ANNOTATIONS, differences
from knnlab.i18n import Text, msg
from knnlab.ui.state.editing import needs_any_link, needs_clusters
from knnlab.ui.state.preferences import recent_files
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import lazily
from knnlab.ui.window.base_window import BaseWindow
from knnlab.ui.window.menus import Command, Item, Menu

if TYPE_CHECKING:
    from knnlab.ui.filing.opening import FileController


def file_commands(window: BaseWindow) -> list[Item]:
    session = window.session

    def files() -> "FileController":
        return window.file_controller  # not built until it is needed

    def recent() -> list[Item]:
        return [
            Command(path.name, partial(files().open_path, path), tip=str(path))
            for path in recent_files()
        ] or [Command(msg("No recent files"), lambda: None, unless=lambda _: "")]

    imports: list[Item] = [
        Command(msg("Add rows from a table…"), lambda: files().add_rows(Role.DATA)),
        Command(
            msg("Add rows from a folder…"),
            lambda: files().add_rows(Role.DATA, folder=True),
            unless=_needs_pixels_or_words,
        ),
        None,
        Command(msg("Import links…"), lambda: files().import_links()),
        Command(msg("Import queries…"), lambda: files().add_rows(Role.QUERY)),
        Command(
            msg("Import a folder of queries…"),
            lambda: files().add_rows(Role.QUERY, folder=True),
            unless=_needs_pixels_or_words,
        ),
        Command(msg("Import a validation set…"), lambda: files().add_rows(Role.VALIDATION)),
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
        *_export_commands(session, window),
        None,
        Command(msg("Quit"), window.close, ("Ctrl+Q",)),
    ]


def _export_commands(session: Session, window: QWidget) -> list[Item]:
    figure = lazily("knnlab.ui.exporting.figure:export_figure", session, window)
    animation = lazily("knnlab.ui.exporting.animation:export_animation", session, window)
    table = lazily("knnlab.ui.exporting.commands:export_table", session, window)
    folders = lazily("knnlab.ui.exporting.folders:export_folders", session, window)
    confusion = lazily("knnlab.ui.exporting.commands:export_confusion", session, window)
    lists = lazily("knnlab.ui.exporting.commands:export_lists", session, window)
    links = lazily("knnlab.ui.exporting.commands:export_links", session, window)
    after_run = partial(lazily, "knnlab.ui.exporting.files:after_run", session)
    copy_figure = after_run(lazily("knnlab.ui.exporting.figure:copy_figure", session))
    copy_script = after_run(partial(_copy_script, session))
    others: list[Item] = [
        Command(msg("Export the table…"), table),
        Command(msg("Export the lists of names…"), lists, unless=needs_clusters),
        Command(msg("Export the pictures into folders…"), folders, unless=_needs_pictures),
        Command(msg("Export the links…"), links, unless=needs_any_link),
        Command(msg("Export the confusion table…"), confusion, unless=_needs_confusion),
    ]
    return [
        Command(msg("Export a figure…"), figure, ("Ctrl+E",), name="export"),
        Command(msg("Export an animation…"), animation, ("Ctrl+Shift+E",), unless=_needs_step),
        Menu(msg("Other exports"), others),
        Command(msg("Copy the figure"), copy_figure, ("Ctrl+Shift+C",)),
        Command(msg("Copy as Python"), copy_script, unless=_needs_result),
    ]


def _needs_pixels_or_words(session: Session) -> Text | None:
    is_derived = session.document.source.reads is not None
    return None if is_derived else msg("Open a folder of pictures or texts first.")


def _needs_pictures(session: Session) -> Text | None:
    if session.document.pictures is None:
        return msg("Open a folder of pictures first.")
    is_clustering = session.document.settings.task is Task.CLUSTER
    return None if is_clustering else msg("Switch to Clustering first.")


def _needs_confusion(session: Session) -> Text | None:
    is_tested = session.run is not None and session.run.trace.confusion is not None
    return None if is_tested else msg("Classify a test set first, or choose k by validation.")


def _needs_step(session: Session) -> Text | None:
    return None if session.step else msg("Run an algorithm first.")


def _needs_result(session: Session) -> Text | None:
    return None if session.run and session.run.result else msg("Run an algorithm first.")


def _copy_script(session: Session) -> None:
    from knnlab.library.script import python_script

    run, origin = session.run, session.origin
    # Not `modified`: following a lesson leaves the file behind, yet is no unsaved work.
    saved = session.saved
    is_saved = saved is not None and not differences(saved, session.document, ANNOTATIONS)
    path = session.path if is_saved else None
    if run is None or run.result is None:
        session.say(msg("Run an algorithm first."))
        return

    def write(_: object) -> str:
        # The script may read the lab file only while that holds what is on show.
        stale = path is None or origin.vanished(path) or origin.changed(path)
        return python_script(run, None if stale else path)

    def copy(script: str) -> None:
        QGuiApplication.clipboard().setText(script)
        session.say(msg("The script is on the clipboard."))

    session.jobs.submit("script", write, copy)
