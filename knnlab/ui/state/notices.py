"""Problems with the data, and their remedies."""

from collections.abc import Callable
from dataclasses import dataclass, field

from knnlab.document.model import Document
from knnlab.i18n import Text
from knnlab.ui.state.selection import Items


@dataclass(frozen=True)
class Fix:
    """A button under a notice: one undoable edit of the current document."""

    title: Text
    edit: Callable[[Document], Document]


@dataclass(frozen=True, eq=False)
class Notice:
    """A problem with the data, shown in the panel with its items lit on the canvas."""

    message: Text
    items: Items = field(default_factory=Items)
    fixes: tuple[Fix, ...] = ()
    blocking: bool = True  # False for a warning
