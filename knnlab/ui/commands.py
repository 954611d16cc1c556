"""Everything that the menus offer, as data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from knnlab.core.algorithm import Task
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.view import Lab
from knnlab.i18n import LANGUAGES, Text, language, msg, tr
from knnlab.ui import editing
from knnlab.ui.canvas.tools import TOOLS
from knnlab.ui.session import Session

if TYPE_CHECKING:
    from knnlab.ui.window import Window


@dataclass(frozen=True)
class Command:
    title: Text
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    unless: Callable[[Session], Text | None] | None = None  # why it cannot be used now
    checked: Callable[[], bool] | None = None
    tip: Text = ""
    name: str = ""  # for those that the toolbar shows


@dataclass(frozen=True)
class Menu:
    title: Text
    # None is a separator. A function is called each time the menu opens, so it can have no keys.
    items: "Sequence[Item] | Callable[[], Sequence[Item]]"


Item = Command | Menu | None


def menus(window: "Window") -> list[Menu]:
    return [
        Menu(msg("&File"), _file(window)),
        Menu(msg("&Edit"), _edit(window)),
        Menu(msg("&Data"), partial(_data, window)),
        Menu(msg("&Run"), _run(window)),
        Menu(msg("&View"), _view(window)),
        Menu(msg("E&xamples"), partial(_examples, window)),
        Menu(msg("&Help"), _help(window)),
    ]


def _dialog(window: "Window", module: str, function: str) -> Callable[[], object]:
    """Imported on first use, to keep the launch quick."""
    return lambda: getattr(import_module(f"knnlab.ui.dialogs.{module}"), function)(
        window.session, window
    )


def _needs_result(session: Session) -> Text | None:
    return None if session.run and session.run.result else msg("Run an algorithm first.")


def _needs_any_link(session: Session) -> Text | None:
    return None if len(session.document.links) else msg("There are no links yet.")


def _needs_clustering(session: Session) -> Text | None:
    return (
        None
        if session.document.settings.task is Task.CLUSTER
        else msg("Switch to Clustering first.")
    )


def _file(window: "Window") -> list[Item]:
    session = window.session

    def recent() -> list[Item]:
        filing = window.filing
        paths = filing.recent()
        return [Command(p.name, partial(filing.open_path, p), tip=str(p)) for p in paths] or [
            Command(msg("No recent files"), lambda: None, unless=lambda _: "")
        ]

    def copy_figure() -> None:
        from knnlab.ui.dialogs.export import copy_figure

        copy_figure(session)

    return [
        Command(msg("New"), lambda: window.filing.new(), ("Ctrl+N",)),
        Command(msg("Open…"), lambda: window.filing.open(), ("Ctrl+O",)),
        Menu(msg("Open recent"), recent),
        Command(msg("Paste a table…"), lambda: window.filing.paste(), ("Ctrl+V",)),
        Command(msg("Import links…"), lambda: window.filing.import_links()),
        Command(msg("Import queries…"), lambda: window.filing.import_queries()),
        Command(msg("Import a validation set…"), lambda: window.filing.import_validation()),
        None,
        Command(msg("Save"), lambda: window.filing.save(), ("Ctrl+S",)),
        Command(msg("Save as…"), lambda: window.filing.save_as(), ("Ctrl+Shift+S",)),
        None,
        Command(
            msg("Export a figure…"),
            _dialog(window, "export", "export_figure"),
            ("Ctrl+E",),
            name="export",
        ),
        Command(
            msg("Export an animation…"),
            _dialog(window, "export_animation", "export_animation"),
            ("Ctrl+Shift+E",),
            unless=lambda s: None if s.step else msg("Run an algorithm first."),
        ),
        Command(msg("Export the table…"), lambda: window.filing.export_table()),
        Command(
            msg("Export the links…"), lambda: window.filing.export_links(), unless=_needs_any_link
        ),
        Command(msg("Copy the figure"), copy_figure, ("Ctrl+Shift+C",)),
        Command(msg("Copy as Python"), partial(_copy_script, session), unless=_needs_result),
        None,
        Command(msg("Quit"), window.close, ("Ctrl+Q",)),
    ]


def _copy_script(session: Session) -> None:
    from knnlab.files.script import python_script

    def copy(script: str) -> None:
        QGuiApplication.clipboard().setText(script)
        session.say(msg("The script is on the clipboard."))

    if (run := session.run) is not None:
        path = None if session.modified else session.path
        session.jobs.submit("script", lambda _: python_script(run, path), copy)


def selection_commands(window: "Window") -> list[Item]:
    """In the Edit menu, and under the right button."""
    session = window.session
    roles = {
        Role.DATA: msg("Data points"),
        Role.VALIDATION: msg("Validation points"),
        Role.QUERY: msg("Queries"),
    }

    def on_points(title: Text, run: Callable[[], None]) -> Command:
        return Command(title, run, unless=editing.needs_points)

    def classes() -> list[Item]:
        names = [*enumerate(session.document.class_names[:100]), (-1, tr("No class"))]
        return [on_points(n, partial(editing.relabel_selection, session, i)) for i, n in names]

    def link(title: Text, key: str, must: bool) -> Command:
        run = partial(editing.link_selection, session, must)
        return Command(title, run, (key,), editing.needs_two_points)

    return [
        Command(
            msg("Delete"),
            partial(editing.delete_selection, session),
            ("Del", "Backspace"),
            editing.needs_selection,
        ),
        Menu(msg("Set the class"), classes),
        Menu(
            msg("Turn into"),
            [on_points(text, partial(editing.give_role, session, r)) for r, text in roles.items()],
        ),
        link(msg("Must-link the two points"), "Shift+M", True),
        link(msg("Cannot-link the two points"), "Shift+C", False),
        Command(
            msg("Flip links"), partial(editing.flip_selection, session), ("X",), editing.needs_links
        ),
    ]


def _edit(window: "Window") -> list[Item]:
    session, hand = window.session, window.hand

    def tool(name: str) -> Command:
        return Command(
            TOOLS[name].title,
            partial(hand.take, name),
            (TOOLS[name].key,),
            checked=lambda: hand.tool == name,
            tip=TOOLS[name].hint,
            name=name,
        )

    return [
        Command(
            msg("Undo"),
            session.undo,
            ("Ctrl+Z",),
            lambda s: None if s.history.undo_title else msg("There is nothing to undo."),
            name="undo",
        ),
        Command(
            msg("Redo"),
            session.redo,
            ("Ctrl+Shift+Z", "Ctrl+Y"),
            lambda s: None if s.history.redo_title else msg("There is nothing to redo."),
            name="redo",
        ),
        None,
        Menu(msg("Tool"), [tool(name) for name in TOOLS]),
        Command(
            msg("Add a point…"),
            lambda: import_module("knnlab.ui.dialogs.point").add_point(session, hand, window),
            ("Ins", "Ctrl+I"),
        ),
        Command(msg("Add a class"), partial(editing.add_class, session, hand), name="add"),
        Command(msg("Select all"), partial(editing.select_all, session), ("Ctrl+A",)),
        None,
        *selection_commands(window),
        None,
        Command(
            msg("Delete all links"), partial(editing.remove_links, session), (), _needs_any_link
        ),
        Command(msg("Clear the canvas"), partial(editing.clear, session)),
    ]


def _data(window: "Window") -> list[Item]:
    from knnlab.document.samples import SAMPLES
    from knnlab.ui.dialogs.sample import open_sample

    def samples(real: bool) -> list[Item]:
        return [
            Command(each.title, partial(open_sample, window.session, name), tip=each.description)
            for name, each in SAMPLES.items()
            if each.real == real
        ]

    return [
        *samples(real=False),
        Command(msg("Another size or seed…"), _dialog(window, "sample", "ask_sample")),
        None,
        *samples(real=True),
    ]


def _run(window: "Window") -> list[Item]:
    session, player = window.session, window.session.player

    def stepping(title: Text, key: Text, run: Callable[[], None]) -> Command:
        # Shown beside the title only: the workspace handles these keys.
        return Command(f"{title}\t{key}", run)

    return [
        Command(msg("Run"), window.workspace.panel.method.run, ("Ctrl+R",)),
        Command(msg("Cancel the gesture or the run"), window.escape, ("Esc",)),
        Command(
            msg("New start"),
            lambda: session.edit(msg("New start"), edits.new_start(session.document)),
            ("N",),
        ),
        None,
        stepping(msg("Play or pause"), msg("Space"), window.workspace.transport.play_or_pause),
        stepping(msg("Step back"), "←", player.back),
        stepping(msg("Step forward"), "→", player.forward),
        stepping(msg("First step"), msg("Home"), player.first),
        stepping(msg("Last step"), msg("End"), player.last),
        None,
        Command(
            msg("Compare methods…"),
            _dialog(window, "compare", "show_compare"),
            unless=_needs_clustering,
        ),
    ]


def _view(window: "Window") -> list[Item]:
    session, workspace, canvas = window.session, window.workspace, window.workspace.canvas

    def switch(title: Text, field: str) -> Command:
        def flip() -> None:
            refit = {"bounds": None} if field == "stretch" else {}
            session.set_view(**{field: not getattr(session.view, field)}, **refit)

        return Command(title, flip, checked=lambda: getattr(session.view, field))

    def among(
        choices: dict[object, Text], current: Callable[[], object], pick: Callable[[object], None]
    ) -> list[Item]:
        return [
            Command(text, partial(pick, key), checked=partial(lambda key: current() == key, key))
            for key, text in choices.items()
        ]

    names = among(
        {None: msg("When they are few"), True: msg("Always"), False: msg("Never")},
        lambda: session.view.show_names,
        lambda shown: session.set_view(show_names=shown),
    )
    themes = among(
        {"": msg("As the system"), "light": msg("Light"), "dark": msg("Dark")},
        lambda: window.preferences.theme,
        lambda theme: window.prefer(theme=theme),
    )
    languages = among(dict(LANGUAGES.items()), language, lambda code: window.prefer(language=code))
    return [
        Command(msg("Fit the points"), lambda: session.set_view(bounds=None), ("F",), name="fit"),
        Command(msg("Zoom in"), partial(canvas.zoom, 1.25), ("Ctrl++", "Ctrl+=")),
        Command(msg("Zoom out"), partial(canvas.zoom, 0.8), ("Ctrl+-",)),
        switch(msg("Stretch to fit"), "stretch"),
        None,
        switch(msg("Decision map"), "show_map"),
        switch(msg("Shade the map by vote share"), "shade_map"),
        switch(msg("Implied links"), "show_implied"),
        Menu(msg("Point names"), names),
        Command(
            msg("Lesson notes"),
            lambda: workspace.show_notes(not workspace.notes_shown),
            ("F9",),
            checked=lambda: workspace.notes_shown,
        ),
        None,
        Command(
            msg("Presentation mode"),
            lambda: window.present(not window.presenting),
            ("F5",),
            checked=lambda: window.presenting,
        ),
        Command(
            msg("Full screen"),
            lambda: window.showNormal() if window.isFullScreen() else window.showFullScreen(),
            ("F11",),
            checked=window.isFullScreen,
        ),
        Command(
            msg("Gliding motion"),
            lambda: window.prefer(motion=not window.preferences.motion),
            checked=lambda: window.preferences.motion,
        ),
        Menu(msg("Theme"), themes),
        Menu("Language · Langue", languages),
    ]


def _examples(window: "Window") -> list[Item]:
    from knnlab.document.examples import EXAMPLES
    from knnlab.document.samples import course_example

    def example(title: Text, make: Callable[[], Lab], tip: Text = "") -> Command:
        return Command(title, lambda: window.session.request_open(make()), tip=tip)

    return [
        Command(msg("Gallery of lessons…"), _dialog(window, "gallery", "show_gallery")),
        None,
        example(msg("The KNN course’s example"), course_example),
        None,
        *(example(each.title, each.make, each.summary) for each in EXAMPLES.values()),
    ]


def _help(window: "Window") -> list[Item]:
    def show(function: str) -> Callable[[], object]:
        return lambda: getattr(import_module("knnlab.ui.dialogs.help"), function)(window)

    return [
        Command(msg("Keyboard and mouse"), show("show_shortcuts"), ("F1",)),
        Command(msg("About knnlab"), show("show_about")),
    ]
