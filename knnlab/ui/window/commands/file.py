"""The File menu."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from knnlab.i18n import Text, msg
from knnlab.ui.state.session import Session
from knnlab.ui.window.commands.kinds import Command, Item, Menu, dialog, needs_any_link

if TYPE_CHECKING:
    from knnlab.ui.window.main_window import Window


def _needs_result(session: Session) -> Text | None:
    return None if session.run and session.run.result else msg("Run an algorithm first.")


def file_commands(window: "Window") -> list[Item]:
    session = window.session

    def recent() -> list[Item]:
        file_controller = window.file_controller
        paths = file_controller.recent()
        return [
            Command(p.name, partial(file_controller.open_path, p), tip=str(p)) for p in paths
        ] or [Command(msg("No recent files"), lambda: None, unless=lambda _: "")]

    def copy_figure() -> None:
        from knnlab.ui.dialogs.export import copy_figure

        copy_figure(session)

    return [
        Command(msg("New"), lambda: window.file_controller.new(), ("Ctrl+N",)),
        Command(msg("Open…"), lambda: window.file_controller.open(), ("Ctrl+O",)),
        Menu(msg("Open recent"), recent),
        Command(msg("Paste a table…"), lambda: window.file_controller.paste(), ("Ctrl+V",)),
        Command(msg("Import links…"), lambda: window.file_controller.import_links()),
        Command(msg("Import queries…"), lambda: window.file_controller.import_queries()),
        Command(
            msg("Import a validation set…"), lambda: window.file_controller.import_validation()
        ),
        None,
        Command(msg("Save"), lambda: window.file_controller.save(), ("Ctrl+S",)),
        Command(msg("Save as…"), lambda: window.file_controller.save_as(), ("Ctrl+Shift+S",)),
        None,
        Command(
            msg("Export a figure…"),
            dialog(window, "export", "export_figure"),
            ("Ctrl+E",),
            name="export",
        ),
        Command(
            msg("Export an animation…"),
            dialog(window, "export_animation", "export_animation"),
            ("Ctrl+Shift+E",),
            unless=lambda s: None if s.step else msg("Run an algorithm first."),
        ),
        Command(msg("Export the table…"), lambda: window.file_controller.export_table()),
        Command(
            msg("Export the links…"),
            lambda: window.file_controller.export_links(),
            unless=needs_any_link,
        ),
        Command(msg("Copy the figure"), copy_figure, ("Ctrl+Shift+C",)),
        Command(msg("Copy as Python"), partial(_copy_script, session), unless=_needs_result),
        None,
        Command(msg("Quit"), window.close, ("Ctrl+Q",)),
    ]


def _copy_script(session: Session) -> None:
    from knnlab.library.script import python_script

    def copy(script: str) -> None:
        QGuiApplication.clipboard().setText(script)
        session.say(msg("The script is on the clipboard."))

    if (run := session.run) is not None:
        path = None if session.modified else session.path
        session.jobs.submit("script", lambda _: python_script(run, path), copy)
