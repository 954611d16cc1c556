"""Commands and menus, as data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from knnlab.i18n import Text, msg
from knnlab.ui.state.session import Session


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


def needs_any_link(session: Session) -> Text | None:
    return None if len(session.document.links) else msg("There are no links yet.")
