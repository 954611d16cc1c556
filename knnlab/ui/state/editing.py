"""The commands on the selection and the classes that menus, keys and panels share."""

from knnlab.core.problem import Clustering
from knnlab.document import edits
from knnlab.i18n import Message, msg
from knnlab.ui.state.session import Session


def needs_points(session: Session) -> Message | None:
    """Why a command on points cannot be used now, or None if it can."""
    return None if len(session.selection.rows) else msg("Select some points first.")


def needs_any_link(session: Session) -> Message | None:
    return None if len(session.document.links) else msg("There are no links yet.")


def needs_clusters(session: Session) -> Message | None:
    found = session.run is not None and isinstance(session.run.result, Clustering)
    return None if found else msg("Run a clustering method first.")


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


def relabel_selection(session: Session, label: int) -> None:
    document = edits.relabel(session.document, session.selection.rows, label)
    session.edit(msg("Change the class of points"), document)
