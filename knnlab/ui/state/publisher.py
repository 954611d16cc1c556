"""How widgets follow the display, and the commands that change nothing but the display."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal

from knnlab.core.arrays import Floats
from knnlab.core.narration.exhibits import Overlay
from knnlab.core.numerics.sparse import ARRAYS
from knnlab.document.view import View
from knnlab.i18n import Text
from knnlab.ui.state.display import Display, Implied, Items, Notice

T = TypeVar("T")


class Publisher(QObject):
    """The half of a `Session` that needs neither the history nor the workers."""

    display: Display
    published = Signal()  # `display` is another; widgets use `watch`
    said = Signal(object)  # a Text for the status bar

    def watch(self, slot: Callable[[], object], *parts: str | type) -> None:
        """Call a QObject's method after each change to one of these parts of the display.

        A part is the name of an attribute, such as "drawn.step", or a kind of panel state.
        """
        getters = [attrgetter(part) for part in parts if isinstance(part, str)]
        kinds = [part for part in parts if isinstance(part, type)]

        def read() -> list[object]:
            return [*(get(self.display) for get in getters), *map(self.display.panels.get, kinds)]

        self.published.connect(_Watcher(read, slot).check)

    def follow(self, slot: Callable[[], object], *parts: str | type) -> None:
        """Like `watch`, and call it now too."""
        self.watch(slot, *parts)
        slot()

    def _publish(self, **changes: Any) -> None:
        self.display = replace(self.display, **changes)
        self.published.emit()

    @property
    def view(self) -> View:
        return self.display.view

    @property
    def selection(self) -> Items:
        return self.display.selection

    @property
    def highlight(self) -> Items:
        return self.display.highlight

    @property
    def path(self) -> Path | None:
        return self.display.path

    @property
    def modified(self) -> bool:
        return self.display.modified

    def choose_class(self, label: int) -> None:
        self._publish(chosen_class=label)

    def arrange(self, **changes: Any) -> None:
        self._publish(arrangement=replace(self.display.arrangement, **changes))

    def panel_state(self, kind: type[T]) -> T:
        """A panel's own frozen dataclass. It outlives the widgets, until another lab is opened."""
        state: T = self.display.panels.get(kind) or kind()
        return state

    def set_panel_state(self, state: object) -> None:
        self._publish(panels={**self.display.panels, type(state): state})

    def remember(self, kind: type, **changes: Any) -> None:
        """Change some fields of a panel's state."""
        self.set_panel_state(replace(self.panel_state(kind), **changes))

    def select(self, rows: ArrayLike = (), links: ArrayLike = ()) -> None:
        self._publish(selection=Items.of(rows, links))

    def light(self, rows: ArrayLike = (), links: ArrayLike = ()) -> None:
        """Point some items out on the canvas without selecting them; with none, stop doing so."""
        self._publish(highlight=Items.of(rows, links))

    def set_notice(self, source: str, notice: Notice | None) -> None:
        """Show or remove one checker's notice. An edit that may outdate it removes it too."""
        others = {key: each for key, each in self.display.notices.items() if key != source}
        self._publish(notices=others if notice is None else {**others, source: notice})

    def set_implied(self, implied: Implied | None) -> None:
        """Give the links to draw while `view.show_implied` is on."""
        self._publish(implied=implied)

    def set_panel_overlays(self, overlays: Sequence[Overlay]) -> None:
        """Draw these until the next edit, in document rows and the algorithm's space."""
        if overlays or self.display.panel_overlays:
            self._publish(panel_overlays=overlays)

    def point_at(self, values: Floats | None, row: int | None = None) -> None:
        self._publish(pointer=values, pointer_row=row)

    def say(self, message: Text) -> None:
        """Make a passing remark in the status bar."""
        self.said.emit(message)


class _Watcher(QObject):
    """Calls a QObject's method when what `read` gives has changed, for as long as it lives.

    It compares with what it last saw, so a slot may send commands, and order does not matter.
    """

    def __init__(self, read: Callable[[], list[object]], slot: Any) -> None:
        super().__init__(slot.__self__)
        self._read, self._slot, self._seen = read, slot, read()

    def check(self) -> None:
        earlier, self._seen = self._seen, self._read()
        if not all(map(_same, earlier, self._seen)):
            self._slot()


def _same(a: object, b: object) -> bool:
    return a is b or (not isinstance(a, ARRAYS) and not isinstance(b, ARRAYS) and a == b)
