"""The Edit and View menus."""

from collections.abc import Callable, Mapping
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from knnlab.core.arrays import NONE
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.i18n import LANGUAGES, Text, language, msg, tr
from knnlab.ui.canvas.tools import TOOLS
from knnlab.ui.state import editing
from knnlab.ui.state.editing import needs
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import lazily
from knnlab.ui.window.base_window import BaseWindow
from knnlab.ui.window.menus import Command, Item, Menu

_needs_two_points = needs(lambda s: len(s.selection.rows) == 2, msg("Select two points first."))
_needs_selection = needs(lambda s: s.selection, msg("Select some points or links first."))
_needs_rows = needs(lambda s: len(s.document), msg("Open a table or a folder first."))
_needs_content = needs(
    lambda s: len(d := s.document) and (d.pictures is not None or d.text_column is not None),
    msg("Open a folder of pictures or texts first."),
)
_needs_undo = needs(lambda s: s.history.undo_title, msg("There is nothing to undo."))
_needs_redo = needs(lambda s: s.history.redo_title, msg("There is nothing to redo."))


def among(
    choices: Mapping[Any, Text], current: Callable[[], object], pick: Callable[[Any], None]
) -> list[Item]:
    """A command for each choice, with a tick beside the current one."""
    return [
        Command(text, partial(pick, key), checked=partial(lambda key: current() == key, key))
        for key, text in choices.items()
    ]


def selection_commands(session: Session) -> list[Item]:
    """The commands on the selection, for the Edit menu and the right button."""
    roles = {
        Role.DATA: msg("Data points"),
        Role.VALIDATION: msg("Validation points"),
        Role.QUERY: msg("Queries"),
    }

    def on_points(title: Text, run: Callable[[], None]) -> Command:
        return Command(title, run, unless=editing.needs_points)

    def classes() -> list[Item]:
        names = [*enumerate(session.document.class_names[:100]), (NONE, tr("No class"))]
        return [on_points(n, partial(editing.relabel_selection, session, i)) for i, n in names]

    def clusters() -> list[Item]:
        from knnlab.document.clusters import Partition
        from knnlab.ui.state.cluster_edits import destinations, put_into

        if (partition := Partition.of(session.run)) is None:
            return [Command(msg("A new cluster"), lambda: None, unless=editing.needs_clusters)]
        put = partial(put_into, session, partition, session.selection.rows)
        return [on_points(n, partial(put, c)) for c, n in destinations(session, partition).items()]

    def delete() -> None:
        document = edits.delete_links(session.document, session.selection.links)
        session.edit(msg("Delete"), edits.delete_points(document, session.selection.rows))

    def give(role: Role) -> None:
        title = msg("Change the role of points")
        session.apply(title, edits.set_role, session.selection.rows, role)

    def link(must: bool) -> None:
        title = msg("Add a must-link") if must else msg("Add a cannot-link")
        first, second = session.selection.rows
        session.edit(title, edits.link(session.document, first, second, must))

    def flip() -> None:
        session.edit(msg("Flip links"), edits.flip_links(session.document, session.selection.links))

    must, cannot = partial(link, must=True), partial(link, must=False)
    return [
        Command(msg("Delete"), delete, ("Del", "Backspace"), _needs_selection),
        Menu(msg("Set the class"), classes),
        Menu(msg("Put into a cluster"), clusters),
        Menu(msg("Turn into"), [on_points(text, partial(give, r)) for r, text in roles.items()]),
        Command(msg("Must-link the two points"), must, ("Shift+M",), _needs_two_points),
        Command(msg("Cannot-link the two points"), cannot, ("Shift+C",), _needs_two_points),
        Command(msg("Flip links"), flip, ("X",), editing.needs_links),
    ]


def edit_commands(window: BaseWindow) -> list[Item]:
    session = window.session
    add_point = window.command("window.dialogs:add_point")
    clear = partial(session.apply, msg("Clear the canvas"), edits.clear)

    def select_all() -> None:
        """Select the lines of a table that has the keys or is filtered, or else every point."""
        from knnlab.ui.widgets.table import LineTable

        for table in window.findChildren(LineTable):
            if table.isVisible() and (table.hasFocus() or table.hides_rows):
                table.pick_all()
                return
        session.select(np.arange(len(session.document)))

    def delete_links() -> None:
        every_link = np.arange(len(session.document.links))
        session.edit(msg("Delete all links"), edits.delete_links(session.document, every_link))

    def compare(title: Text, function: str) -> Command:
        run = window.command(f"importing.comparing:{function}")
        return Command(title, run, unless=_needs_rows if "vectors" in function else _needs_content)

    def tool(name: str) -> Command:
        return Command(
            TOOLS[name].title,
            partial(session.take_tool, name),
            (TOOLS[name].key,),
            checked=lambda: session.display.tool == name,
            tip=TOOLS[name].hint,
            name=name,
        )

    comparisons = [
        compare(msg("Meaning"), "by_meaning"),
        compare(msg("Meaning, with another model…"), "by_another_model"),
        compare(msg("Words or pixels"), "by_words_or_pixels"),
        compare(msg("Vectors from a file…"), "by_vectors"),
    ]
    return [
        Command(msg("Undo"), session.undo, ("Ctrl+Z",), _needs_undo, name="undo"),
        Command(msg("Redo"), session.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), _needs_redo, name="redo"),
        None,
        Menu(msg("Tool"), [tool(name) for name in TOOLS]),
        Command(msg("Add a point…"), add_point, ("Ins", "Ctrl+I")),
        Command(msg("Add a class"), partial(editing.add_class, session), name="add"),
        Menu(msg("Compare by"), comparisons),
        None,
        Command(msg("Select all"), select_all, ("Ctrl+A",)),
        Menu(msg("Selection"), selection_commands(session)),
        Command(msg("Delete all links"), delete_links, unless=editing.needs_any_link),
        Command(msg("Clear the canvas"), clear),
    ]


def view_commands(window: BaseWindow) -> list[Item]:
    session, canvas = window.session, window.workspace.canvas

    def toggle(
        title: Text, is_on: Callable[[], bool], turn: Callable[[bool], object], *keys: str
    ) -> Command:
        return Command(title, lambda: turn(not is_on()), keys, checked=is_on)

    def switch(title: Text, field: str, **also: None) -> Command:
        """A command that turns a field of the `View` on or off."""
        is_on = partial(attrgetter(f"view.{field}"), session)
        return toggle(title, is_on, lambda on: session.set_view(**{field: on}, **also))

    def part(title: Text, field: str, key: str) -> Command:
        """A command that opens or closes a part of the window's `Arrangement`."""
        is_open = partial(attrgetter(f"display.arrangement.{field}"), session)
        return toggle(title, is_open, lambda on: session.arrange(**{field: on}), key)

    def fill_screen(is_full: bool) -> None:
        (window.showFullScreen if is_full else window.showNormal)()

    def glide(motion: bool) -> None:
        window.prefer(motion=motion)

    axis_ranges = lazily("knnlab.ui.window.dialogs:ask_axis_ranges", canvas, window)
    layers: list[Item] = [
        switch(msg("Decision map"), "show_map"),
        switch(msg("Shade the map by vote share"), "shade_map"),
        None,
        switch(msg("Links"), "show_links"),
        switch(msg("Implied links"), "show_implied"),
        switch(msg("Trails of the centres"), "show_trails"),
        None,
        switch(msg("Pictures and texts"), "show_pictures"),
        toggle(msg("Gliding motion"), lambda: window.preferences.motion, glide),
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
    languages = among(LANGUAGES, language, lambda code: window.prefer(language=code))
    axes = [
        Command(msg("Zoom in"), partial(canvas.zoom, 1.25), ("Ctrl++", "Ctrl+=")),
        Command(msg("Zoom out"), partial(canvas.zoom, 0.8), ("Ctrl+-",)),
        Command(msg("Axis ranges…"), axis_ranges),
        switch(msg("Stretch to fit"), "stretch", bounds=None),
        switch(msg("Snap to a grid"), "snap"),
    ]
    return [
        Command(msg("Fit the points"), lambda: session.set_view(bounds=None), ("F",), name="fit"),
        Menu(msg("Zoom and axes"), axes),
        Menu(msg("Show"), layers),
        Menu(msg("Point names"), names),
        part(msg("Enlarge the plot"), "plot_enlarged", "F6"),
        part(msg("Lesson"), "notes", "F9"),
        None,
        toggle(msg("Presentation mode"), lambda: window.presenting, window.present, "F5"),
        part(msg("Controls while presenting"), "controls", "F4"),
        toggle(msg("Full screen"), window.isFullScreen, fill_screen, "F11"),
        Menu(msg("Theme"), themes),
        Menu("Language · Langue", languages),
    ]
