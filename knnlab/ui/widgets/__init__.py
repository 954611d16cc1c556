"""Small widgets, made the same way everywhere: plain text, a tooltip, an accessible name.

Their makers take any further Qt `properties` by name, as Qt's constructors do.
The modules hold what else features share: layouts, panels, dialogs, tables, typed values.
"""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from html import escape
from importlib import import_module
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontInfo,
    QIcon,
    QPainter,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QCheckBox,
    QComboBox,
    QCompleter,
    QLabel,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QSpinBox,
    QWidget,
)

from knnlab.i18n import Text
from knnlab.locations import RESOURCES
from knnlab.scene.shapes import Colour

W = TypeVar("W", bound=QWidget)
Action = Callable[[], object]
_FIRST = object()


def application() -> QApplication:
    running = QApplication.instance()
    assert isinstance(running, QApplication)
    return running


def lazily(name: str, *first: object) -> Callable[..., Any]:
    """Like `partial` of the function "module:name", whose module is imported only at the call.

    The window opens sooner for not loading the dialogs and panels that it merely offers.
    """
    module, function = name.split(":")
    return lambda *others: getattr(import_module(module), function)(*first, *others)


def timer(owner: QObject, slot: Action, milliseconds: int = 0, *, repeats: bool = False) -> QTimer:
    """A timer that is not yet started."""
    made = QTimer(owner, singleShot=not repeats, interval=milliseconds)
    made.timeout.connect(slot)
    return made


def soon(owner: QObject, slot: Action, milliseconds: int = 0) -> None:
    """Call `slot` from the event loop. `QTimer.singleShot` would leak it if `owner` went first."""
    once = timer(owner, slot, milliseconds)
    once.timeout.connect(once.deleteLater)
    once.start()


def tooltip(text: Text) -> str:
    """Plain text as a tooltip's markup: Qt would otherwise guess, and read tags in users' text."""
    return "<p>" + escape(str(text)).replace("\n", "<br>") + "</p>" if str(text) else ""


def literal(text: Text) -> str:
    """The text escaped for a button, a tab or a menu, where a single & marks a shortcut."""
    return str(text).replace("&", "&&")


def describe(widget: W, name: Text, tip: Text = "") -> W:
    """Give a widget its tooltip, and its name and description for screen readers."""
    widget.setAccessibleName(str(name))
    widget.setAccessibleDescription(str(tip))
    widget.setToolTip(tooltip(tip or name))
    return widget


def enable(widget: QWidget, unless: Text | None) -> None:
    """Disable a described widget and say why in its tooltip, or enable it if there is no reason."""
    widget.setEnabled(unless is None)
    widget.setToolTip(tooltip(unless or widget.accessibleDescription() or widget.accessibleName()))


def label(text: Text = "", tone: str = "", *, wrap: bool = False, **properties: Any) -> QLabel:
    """A label of plain text. `tone` is "", "muted", "heading", "good" or "bad"."""
    widget = QLabel(str(text), textFormat=Qt.TextFormat.PlainText, wordWrap=wrap, **properties)
    widget.setProperty("tone", tone)
    return widget


def say(widget: QLabel | QAbstractButton, text: Text, tone: str | None = None) -> None:
    """Set a label's or a button's text and, if one is given, its tone."""
    widget.setText(str(text) if isinstance(widget, QLabel) else literal(text))
    if tone is not None:
        set_tone(widget, tone)


def say_or_hide(widget: QLabel | QAbstractButton, text: Text, tone: str | None = None) -> None:
    """Like `say`, but a widget with nothing to say takes no room."""
    say(widget, text, tone)
    widget.setVisible(bool(widget.text()))


def set_tone(widget: QWidget, tone: str) -> None:
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def on_click(widget: QAbstractButton, slot: Action) -> None:
    # A click leaves the focus where it was, so Space and the arrows still drive the player.
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: slot())


def button(text: Text, tip: Text, slot: Action, tone: str = "", **properties: Any) -> QPushButton:
    """A described button. `tone` is "", "primary" or "flat"."""
    widget = QPushButton(literal(text), autoDefault=False, **properties)
    widget.setProperty("tone", tone)
    on_click(widget, slot)
    return describe(widget, widget.accessibleName() or text, tip)


def tick_box(
    text: Text, tip: Text = "", slot: Callable[[bool], object] | None = None, **properties: Any
) -> QCheckBox:
    """A described tick box. `slot` gets its new state after the user's click."""
    widget = QCheckBox(str(text), **properties)
    if slot is not None:
        on_click(widget, lambda: slot(widget.isChecked()))
    return describe(widget, text, tip)


def spin(name: Text, tip: Text, slot: Callable[[int], object], **properties: Any) -> QSpinBox:
    """A described box for a whole number. `slot` gets each new value, whoever has set it."""
    widget = QSpinBox(**properties)
    widget.valueChanged.connect(slot)
    return describe(widget, name, tip)


class Combo(QComboBox):
    """A drop-down list as wide as so many `letters`, whatever it holds."""

    def __init__(self, letters: int) -> None:
        fitting = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        super().__init__(sizeAdjustPolicy=fitting, minimumContentsLength=letters)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the panel, and must not change a setting on the way


def combo(
    name: Text,
    tip: Text,
    choices: Mapping[Any, Text],
    slot: Callable[[Any], object] = lambda _: None,
    chosen: object = _FIRST,
    letters: int = 6,
) -> QComboBox:
    """A drop-down list. `slot` gets the key that the user picks; `choose` sets it silently."""
    widget = describe(Combo(letters), name, tip)
    fill(widget, choices, chosen)
    widget.activated.connect(lambda index: slot(widget.itemData(index)))
    return widget


def fill(widget: QComboBox, choices: Mapping[Any, Text], chosen: object = _FIRST) -> None:
    """Replace the items of a `combo`. It shows none of them if `chosen` is not a key."""
    widget.clear()
    for key, text in choices.items():
        widget.addItem(str(text), key)
    if chosen is not _FIRST:
        choose(widget, chosen)


def choose(widget: QComboBox, key: object) -> None:
    widget.setCurrentIndex(widget.findData(key))


def style_popup(completer: QCompleter, owner: QWidget) -> None:
    """A completer's list has no parent, so the window's style sheet would not reach it."""
    if (popup := completer.popup()) is not None:
        popup.setStyleSheet(owner.window().styleSheet())


def show_progress(bar: QProgressBar, share: float | None) -> None:
    bar.setMaximum(0 if share is None else 1000)
    bar.setValue(round(1000 * (share or 0)))


def tint(colour: Colour, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


def pixel_font(size: float, *, bold: bool = False) -> QFont:
    """The application's font, `size` pixels high."""
    font = QFont()
    font.setPixelSize(round(size))
    font.setBold(bold)
    return font


def code_font() -> QFont:
    """The font of Python code: smaller than the window's, so that a textbook's line fits."""
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPixelSize(round(QFontInfo(QApplication.font()).pixelSize() * 0.85))
    return font


def blank(width: float, height: float, ratio: float = 1.0, fill: QColor | None = None) -> QPixmap:
    """A pixmap to paint on, in logical pixels of `ratio` dots each; transparent by default."""
    pixmap = QPixmap(math.ceil(width * ratio), math.ceil(height * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent if fill is None else fill)
    return pixmap


def without_engine(pixmap: QPixmap) -> QPixmap:
    """A copy to cache, without the 50 kB of paint engine that a painted pixmap keeps."""
    return pixmap.copy()


@lru_cache(maxsize=256)
def icon(name: str, colour: Colour = "#000000") -> QIcon:
    """One of resources/icons, with its `currentColor` set."""
    source = (RESOURCES / "icons" / f"{name}.svg").read_bytes()
    with QPainter(pixmap := blank(80, 80)) as painter:
        renderer = QSvgRenderer(source.replace(b"currentColor", colour.encode()))
        renderer.render(painter, QRectF(pixmap.rect()))
    return QIcon(without_engine(pixmap))


def message_box(
    parent: QWidget | None, sign: QMessageBox.Icon, title: Text, text: Text
) -> QMessageBox:
    box = QMessageBox(
        sign, str(title), str(text), parent=parent, textFormat=Qt.TextFormat.PlainText
    )
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def tell(parent: QWidget | None, title: Text, message: Text, details: str = "") -> QMessageBox:
    """Report a failure that is not about the data, such as a missing file, without blocking."""
    box = message_box(parent, QMessageBox.Icon.Warning, title, message)
    box.setDetailedText(details)
    box.open()
    return box
