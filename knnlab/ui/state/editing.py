"""The commands on the selection and the classes that menus, keys and panels share."""

from collections.abc import Callable

from knnlab.core.algorithm import Task
from knnlab.core.problem import Clustering
from knnlab.document import edits
from knnlab.i18n import Text, msg
from knnlab.ui.state.session import Session

Obstacle = Callable[[Session], Text | None]  # why a command cannot be used now, or None if it can


def needs(test: Callable[[Session], object], reason: Text) -> Obstacle:
    return lambda session: None if test(session) else reason


needs_points = needs(lambda s: len(s.selection.rows), msg("Select some points first."))
needs_links = needs(lambda s: len(s.selection.links), msg("Select some links first."))
needs_any_link = needs(lambda s: len(s.document.links), msg("There are no links yet."))
needs_cluster_task = needs(
    lambda s: s.document.settings.task is Task.CLUSTER, msg("Switch to Clustering first.")
)
needs_clusters = needs(
    lambda s: s.run and isinstance(s.run.result, Clustering), msg("Run a clustering method first.")
)


def add_class(session: Session) -> None:
    session.apply(msg("Add a class"), edits.add_class)
    session.choose_class(len(session.document.classes) - 1)


def choose_class(session: Session, label: int) -> None:
    """Make it the current class, and that of the selected points."""
    if label >= len(session.document.classes):
        session.say(
            msg("There is no class {number} yet. Edit › Add a class adds one.", number=label + 1)
        )
        return
    session.choose_class(label)
    if session.display.tool == "select":
        relabel_selection(session, label)


def relabel_selection(session: Session, label: int) -> None:
    session.apply(msg("Change the class of points"), edits.relabel, session.selection.rows, label)
