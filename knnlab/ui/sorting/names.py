"""The list of the clusters, which narrows to the names that complete what is typed above it."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from knnlab.files.tables.text import folded
from knnlab.i18n import number, tr
from knnlab.scene.appearance import Theme
from knnlab.ui.widgets import tooltip
from knnlab.ui.widgets.table import Sizing

_DIGITS = "1234567890"
_NAME = Qt.ItemDataRole.UserRole


def completions(typed: str, names: Sequence[str]) -> list[str]:
    """The names that start as typed, then the text itself if it is new, then those that hold it.

    Enter takes the first, so “shirt” never becomes “t-shirt” unasked.
    """
    typed = " ".join(typed.split())
    key = folded(typed) or typed
    starting = [name for name in names if name == typed or folded(name).startswith(key)]
    starting.sort(key=lambda name: (name != typed, len(name)))
    holding = [name for name in names if key in folded(name) and name not in starting]
    is_known = any(name.casefold() == typed.casefold() for name in names)
    return [*starting, *([] if is_known else [typed]), *holding]


def digit_keys(names: Sequence[str]) -> dict[str, str]:
    """The cluster of each digit. There are none once a name starts with a digit."""
    if any(name[0].isdigit() for name in names):
        return {}
    return dict(zip(_DIGITS, names, strict=False))


class NameList(QTreeWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__(columnCount=3)
        self.setRootIsDecorated(False)
        self.setAccessibleName(tr("Clusters"))
        self.setHeaderHidden(True)
        self.setAllColumnsShowFocus(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header = self.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(1)
        header.setSectionResizeMode(Sizing.ResizeToContents)
        header.setSectionResizeMode(1, Sizing.Stretch)
        self._muted = QColor(theme.muted)
        self._shown: object = None

    @property
    def chosen(self) -> str | None:
        item = self.currentItem()
        return None if item is None else str(item.data(0, _NAME))

    def show_names(
        self, sizes: Mapping[str, int | None], typed: str, current: str | None, renamed: str | None
    ) -> None:
        if (shown := (list(sizes.items()), typed, current, renamed)) == self._shown:
            return
        self._shown, scrolled = shown, self.verticalScrollBar().value()
        keys = {name: key for key, name in digit_keys(list(sizes)).items()}
        # Past the first ten, a name is found by the alphabet.
        every = [*list(sizes)[: len(_DIGITS)], *sorted(list(sizes)[len(_DIGITS) :], key=folded)]
        names = completions(typed, every) if typed.strip() else every
        if renamed is not None and (whole := " ".join(typed.split())):
            # The start of another cluster's name must not join the two.
            names = [whole, *(name for name in names if name not in (whole, renamed))]
        self.clear()
        for name in names:
            size = sizes.get(name)
            count = tr("new") if size is None else number(size, "d")
            key = keys.get(name, "" if name in sizes else "+")
            item = QTreeWidgetItem(self, [key, name, count])
            item.setSizeHint(1, QSize(0, round(1.45 * self.fontMetrics().height())))
            item.setData(0, _NAME, name)
            item.setToolTip(1, tooltip(name))
            item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            for place in (0, 2):
                item.setForeground(place, self._muted)
        self.verticalScrollBar().setValue(scrolled)
        if (lit := names[0] if typed.strip() else current) is not None and lit in names:
            self.setCurrentIndex(self.model().index(names.index(lit), 0))
