"""The edits that menus and keys make, most of them on the selection."""

import numpy as np

from knnlab.core.arrays import NONE
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.i18n import Message, msg
from knnlab.ui.state.session import Session


def needs_points(session: Session) -> Message | None:
    return None if len(session.selection.rows) else msg("Select some points first.")


def needs_two_points(session: Session) -> Message | None:
    return None if len(session.selection.rows) == 2 else msg("Select two points first.")


def needs_links(session: Session) -> Message | None:
    return None if len(session.selection.links) else msg("Select some links first.")


def needs_selection(session: Session) -> Message | None:
    return None if session.selection else msg("Select some points or links first.")


def delete_selection(session: Session) -> None:
    document = edits.delete_links(session.document, session.selection.links)
    session.edit(msg("Delete"), edits.delete_points(document, session.selection.rows))


def select_all(session: Session) -> None:
    session.select(np.arange(len(session.document)))


def link_selection(session: Session, must: bool) -> None:
    title = msg("Add a must-link") if must else msg("Add a cannot-link")
    first, second = session.selection.rows
    session.edit(title, edits.link(session.document, first, second, must))


def flip_selection(session: Session) -> None:
    session.edit(msg("Flip links"), edits.flip_links(session.document, session.selection.links))


def give_role(session: Session, role: Role) -> None:
    document = edits.set_role(session.document, session.selection.rows, role)
    session.edit(msg("Change the role of points"), document)


def clear(session: Session) -> None:
    session.edit(msg("Clear the canvas"), edits.clear(session.document))


def remove_links(session: Session) -> None:
    every_link = np.arange(len(session.document.links))
    session.edit(msg("Delete all links"), edits.delete_links(session.document, every_link))


def add_class(session: Session) -> None:
    session.edit(msg("Add a class"), edits.add_class(session.document))
    session.choose_class(len(session.document.classes) - 1)


def choose_class(session: Session, label: int) -> None:
    """Make it the current class, and that of the selected points."""
    if label >= len(session.document.classes):
        session.say(msg("There is no class {number} yet. The + button adds one.", number=label + 1))
        return
    session.choose_class(label)
    if session.display.tool == "select":
        relabel_selection(session, label)


def relabel_selection(session: Session, label: int = NONE) -> None:
    document = edits.relabel(session.document, session.selection.rows, label)
    session.edit(msg("Change the class of points"), document)
