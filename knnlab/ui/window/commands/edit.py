"""The Edit menu."""

from collections.abc import Callable
from functools import partial

import numpy as np

from knnlab.core.arrays import NONE
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.i18n import Text, msg, tr
from knnlab.ui.canvas.tools import TOOLS
from knnlab.ui.state import editing
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import lazily
from knnlab.ui.window.base_window import BaseWindow
from knnlab.ui.window.menus import Command, Item, Menu


def _needs_two_points(session: Session) -> Text | None:
    return None if len(session.selection.rows) == 2 else msg("Select two points first.")


def _needs_links(session: Session) -> Text | None:
    return None if len(session.selection.links) else msg("Select some links first.")


def _needs_selection(session: Session) -> Text | None:
    return None if session.selection else msg("Select some points or links first.")


def _needs_content(session: Session) -> Text | None:
    has_some = session.document.pictures is not None or session.document.text_column is not None
    return None if has_some else msg("Open a folder of pictures or texts first.")


def _needs_rows(session: Session) -> Text | None:
    return None if len(session.document) else msg("Open a table or a folder first.")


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
        document = edits.set_role(session.document, session.selection.rows, role)
        session.edit(msg("Change the role of points"), document)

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
        Command(msg("Flip links"), flip, ("X",), _needs_links),
    ]


def edit_commands(window: BaseWindow) -> list[Item]:
    session = window.session
    add_point = lazily("knnlab.ui.data.new_point:add_point", session, window)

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

    def clear() -> None:
        session.edit(msg("Clear the canvas"), edits.clear(session.document))

    def compare(title: Text, function: str) -> Command:
        run = lazily(f"knnlab.ui.importing.comparing:{function}", session, window)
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
        Command(msg("Add a point…"), add_point, ("Ins", "Ctrl+I")),
        Command(msg("Add a class"), partial(editing.add_class, session), name="add"),
        Menu(
            msg("Compare by"),
            [
                compare(msg("Meaning"), "by_meaning"),
                compare(msg("Meaning, with another model…"), "by_another_model"),
                compare(msg("Words or pixels"), "by_words_or_pixels"),
                compare(msg("Vectors from a file…"), "by_vectors"),
            ],
        ),
        Command(msg("Select all"), select_all, ("Ctrl+A",)),
        None,
        *selection_commands(session),
        None,
        Command(msg("Delete all links"), delete_links, unless=editing.needs_any_link),
        Command(msg("Clear the canvas"), clear),
    ]
