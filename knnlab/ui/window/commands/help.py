"""The list of shortcuts and the About box, of the Help menu."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QMessageBox, QWidget

import knnlab
from knnlab.i18n import tr
from knnlab.ui.widgets import icon, label
from knnlab.ui.widgets.dialog import Buttons, Dialog
from knnlab.ui.widgets.layout import column
from knnlab.ui.window.menus import Item, Menu

_COLUMNS = 3  # of the list of shortcuts


def _shortcuts(items: Sequence[Item]) -> Iterator[tuple[str, str]]:
    """The key and the title of each command that has a key."""
    for item in items:
        if isinstance(item, Menu):
            yield from () if callable(item.items) else _shortcuts(item.items)
        elif item is not None:
            title, _, key = str(item.title).partition("\t")
            if item.keys:
                key = QKeySequence(item.keys[0]).toString(QKeySequence.SequenceFormat.NativeText)
            if key:
                yield key, title.rstrip("…")


def show_shortcuts(menus: Sequence[Menu], window: QWidget) -> Dialog:
    lines = [
        *_shortcuts(menus),
        ("1 – 9", tr("Choose a class")),
        ("0", tr("No class")),
        ("S, D, I", tr("Ask me: same, different, skip")),
        ("Ctrl+← →", tr("Lesson")),
        (tr("Wheel"), tr("Zoom")),
        (tr("Right drag"), tr("Pan")),
        (tr("Shift+click"), tr("Add to the selection")),
    ]
    grid = QGridLayout()
    height = -(-len(lines) // _COLUMNS)
    for position, (key, title) in enumerate(lines):
        across, down = divmod(position, height)
        grid.addWidget(label(key, "heading"), down, 2 * across, Qt.AlignmentFlag.AlignRight)
        grid.addWidget(label(title + "    "), down, 2 * across + 1)
    dialog = Dialog(window, tr("Keyboard and mouse"))
    dialog.setLayout(column(grid, dialog.standard_buttons(Buttons.Close), margin=18))
    return dialog.opened()


def show_about(window: QWidget) -> QMessageBox:
    box = QMessageBox(window)
    box.setWindowTitle(tr("About knnlab"))
    box.setIconPixmap(icon("knnlab").pixmap(64))
    box.setText(f"knnlab {knnlab.__version__}")
    box.setInformativeText(
        tr(
            "A lab for k-nearest neighbours and for clustering with must-links and cannot-links. "
            "Free software under the MIT licence. It uses Qt under the LGPL."
        )
    )
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
    return box
