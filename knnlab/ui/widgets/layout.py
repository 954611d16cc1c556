"""Laying widgets out: rows, columns and grids, and what holds them."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, Unpack

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QGridLayout,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from knnlab.ui.widgets import W

Part = QWidget | QLayout


class _Spacing(TypedDict, total=False):
    margin: int | tuple[int, int, int, int]  # all round, or left, top, right and bottom
    spacing: int
    stretch: Mapping[Any, int]  # how the items share the spare room


def _filled(box: QBoxLayout, items: tuple[Part | None, ...], options: _Spacing) -> QBoxLayout:
    margin = options.get("margin", 0)
    box.setContentsMargins(*((margin,) * 4 if isinstance(margin, int) else margin))
    box.setSpacing(options.get("spacing", 6))
    stretch = options.get("stretch", {})
    for item in items:
        if item is None:
            box.addStretch()
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch.get(item, 0))
        else:
            box.addWidget(item, stretch.get(item, 0))
    return box


def row(*items: Part | None, **options: Unpack[_Spacing]) -> QBoxLayout:
    """The items side by side; None is an empty stretch."""
    return _filled(QHBoxLayout(), items, options)


def column(*items: Part | None, **options: Unpack[_Spacing]) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, options)


def grid(*lines: Sequence[QWidget], stretch: Sequence[int]) -> QGridLayout:
    """Lines of widgets, whose columns share the spare width as `stretch` says."""
    layout = QGridLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    for down, line in enumerate(lines):
        for across, widget in enumerate(line):
            layout.addWidget(widget, down, across)
            layout.setColumnStretch(across, stretch[across])
    return layout


def scroller(content: QWidget) -> QScrollArea:
    """An area that scrolls up and down, and leaves the arrow keys to the player."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def holder(layout: QLayout, name: str = "") -> QWidget:
    """A widget round a layout; the style sheet knows it by `name`."""
    widget = QWidget()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget


def empty(layout: QLayout) -> None:
    """Delete everything that a layout holds."""
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            empty(inner)
            inner.deleteLater()


def narrow(widget: W) -> W:
    """Keep a widget from widening its panel, however long one of its words is."""
    policy = widget.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    widget.setSizePolicy(policy)
    return widget


def show_all(is_shown: object, *widgets: QWidget) -> None:
    for widget in widgets:
        widget.setVisible(bool(is_shown))
