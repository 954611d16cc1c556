"""The step's calculation, as the table that a pupil would fill in."""

from functools import lru_cache
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QFontMetrics,
    QIcon,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QSizePolicy, QStyledItemDelegate, QTableView, QWidget

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE
from knnlab.core.narration.calculation import Calculation, Cell, TableLine, cell_text
from knnlab.core.narration.exhibits import Plot
from knnlab.i18n import msg, number
from knnlab.ui.canvas.painter import class_icon, cluster_icon
from knnlab.ui.state.display import Drawn
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import describe, label, tint, tooltip
from knnlab.ui.widgets.layout import column
from knnlab.ui.widgets.panel import Panel
from knnlab.ui.widgets.table import Index, ItemRole, Selecting, Sizing, TableModel, set_up_table

_NOTHING = Calculation("", (), range(0), lambda _: TableLine(()))
_FEWEST_LINES = 5
_LINES_MEASURED = 20  # to find the width of a column
_ROOM_FOR_BOTH, _LINE_ROOM = 370, 25  # a table of fewer lines needs less
_PADDING, _LEAST_PADDING = 12, 7
_BOLD_WIDTH, _SMALLEST_TYPE = 1.1, 0.7  # both beside the usual type
_ANY_HEIGHT = 2**24 - 1  # Qt's default


def _calculation(drawn: Drawn) -> Calculation:
    return next((each for each in drawn.exhibits if isinstance(each, Calculation)), _NOTHING)


def table_and_plot(drawn: Drawn, room: float) -> tuple[bool, bool]:
    """Whether the table and the plot show in `room` pixels. If only one fits, it is the first."""
    exhibits = drawn.exhibits
    are_tables = [isinstance(e, Calculation) for e in exhibits if isinstance(e, Calculation | Plot)]
    spared = _FEWEST_LINES - len(_calculation(drawn).lines)
    if room < _ROOM_FOR_BOTH - _LINE_ROOM * max(spared, 0):
        are_tables = are_tables[:1]
    return True in are_tables, False in are_tables


class _CalculationModel(TableModel):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.load(_NOTHING)

    def load(self, table: Calculation) -> None:
        self.beginResetModel()
        self.table, self.titles = table, table.headers
        self.line = lru_cache(None)(lambda place: table.line(table.lines[place]))
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.table.lines)

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        table, theme, column = self.table, self._session.appearance.theme, index.column()
        place, line = table.lines[index.row()], self.line(index.row())
        if role == ItemRole.DisplayRole:
            return cell_text(line.cells[column])
        if role == ItemRole.ToolTipRole:
            return tooltip(line.formula(column) or cell_text(line.cells[column]))
        if role == ItemRole.DecorationRole and column == 0 and line.label is not None:
            return self._icon(line.label)
        if role == ItemRole.BackgroundRole and (place == table.lit or place < (table.kept or 0)):
            return tint(theme.accent, 0.14)
        if role == ItemRole.ForegroundRole and table.kept is not None and place >= table.kept:
            return QColor(theme.muted)
        if role == ItemRole.FontRole and column == line.strong:
            (font := QFont()).setBold(True)
            return font
        return None

    def _icon(self, label: int) -> QIcon:
        appearance, document = self._session.appearance, self._session.display.drawn.document
        if document.settings.task is Task.CLASSIFY or label == NONE:
            return class_icon(appearance, document.classes, label)
        return cluster_icon(appearance, label)


class _Rounding(QStyledItemDelegate):
    """Gives a number fewer digits if its cell is too narrow: one that is cut would mislead."""

    def __init__(self, view: "_CalculationView") -> None:
        super().__init__(view)
        self._view = view

    def initStyleOption(self, option: Any, index: Index) -> None:
        super().initStyleOption(option, index)
        cell = self._view.lines.line(index.row()).cells[index.column()]
        room = self._view.columnWidth(index.column()) - _LEAST_PADDING
        if isinstance(cell, float):
            texts = option.text, *(number(cell, spec) for spec in (".3g", ".2g", ".1g", ".0e"))
            width = option.fontMetrics.horizontalAdvance
            option.text = next((text for text in texts if width(text) <= room), option.text)


class _CalculationView(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__(showGrid=False)
        self._session = session
        self.lines = _CalculationModel(session, self)
        self.setModel(self.lines)
        self.setItemDelegate(_Rounding(self))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the arrow keys go on stepping
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side = self.fontMetrics().height()
        self.setIconSize(QSize(side - 2, side - 2))
        set_up_table(self, "", side + 3, Selecting.NoSelection)
        header = self.horizontalHeader()
        header.setSectionResizeMode(Sizing.Fixed)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setMinimumSectionSize(1)

    def load(self, table: Calculation) -> None:
        scrolled = self.verticalScrollBar().value()
        self.lines.load(table)
        lines = min(len(table.lines), _FEWEST_LINES) * self.verticalHeader().defaultSectionSize()
        self.setMinimumHeight(lines + self.horizontalHeader().sizeHint().height() + 4)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled if table.lit is not None else 0)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        self._fit_columns()
        table = self.lines.table
        # The first two losers stay in sight below the cut.
        wanted = table.lit if table.kept is None else table.kept + 1
        if table.kept is not None:  # and so do as many winners as a taller table has room for
            self.scrollToTop()
        if wanted is not None and table.lines:
            self.scrollTo(self.lines.index(min(wanted, table.lines[-1]) - table.lines[0], 0))

    def _fit_columns(self) -> None:
        """Share out the width. If it is short, the coordinates go first, then the name is cut.

        If that is not enough, the type is made smaller, for numbers to keep their digits.
        """
        font = (self.parentWidget() or self).font()
        table, metrics, room = self.lines.table, QFontMetrics(font), self.viewport().width()
        if not table.lines:
            return
        sample = [self.lines.line(n).cells for n in range(min(len(table.lines), _LINES_MEASURED))]

        def width(cell: Cell) -> int:
            # The same for any number, or the columns would move as they fill up.
            text = "0.8888" if cell is None or isinstance(cell, float) else cell_text(cell)
            return metrics.horizontalAdvance(text) + _PADDING

        widths = [max(map(width, column)) for column in zip(table.headers, *sample, strict=True)]
        widths[0] += self.iconSize().width() + 4
        if sum(widths) > room:
            widths = [0 if n in table.features else each for n, each in enumerate(widths)]
        widths[0] = max(min(widths[0], room - sum(widths[1:])), min(widths[0], room // 3))
        style = ""  # the window's style sheet would override a font
        if sum(widths) > room:
            padding = _PADDING * sum(map(bool, widths))
            scale = (room - padding) / (sum(widths) - padding) / _BOLD_WIDTH
            least = self.window().fontInfo().pixelSize() * _SMALLEST_TYPE
            style = f"font-size: {int(max(QFontInfo(font).pixelSize() * scale, least))}px;"
        if style != self.styleSheet():
            self.setStyleSheet(style)
        for place, each in enumerate(widths):
            self.setColumnHidden(place, not each)
            self.setColumnWidth(place, each * room // sum(widths))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        table = self.lines.table
        if table.kept is not None and table.kept in table.lines:
            y = self.rowViewportPosition(table.kept - table.lines[0])
            with QPainter(self.viewport()) as painter:
                painter.setPen(QPen(QColor(self._session.appearance.theme.accent), 2))
                painter.drawLine(0, y, self.viewport().width(), y)


class CalculationTable(Panel):
    """The step's calculation under its title. A click on a line lights its point."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "drawn.step")
        self.title = label(tone="heading", wrap=True)
        tip = msg("Point at a result to see its formula. Click a line to find its point.")
        self.view = describe(_CalculationView(session), msg("Calculation"), tip)
        self.setLayout(column(self.title, self.view, spacing=3, stretch={self.view: 1}))
        self.view.clicked.connect(self._light_point)

    def refresh(self) -> None:
        drawn = self._session.display.drawn
        table = _calculation(drawn)
        self.title.setText(str(table.title))
        self.view.load(table)
        # A short table leaves the rest of the room to the plot below it.
        is_short = len(table.lines) <= _FEWEST_LINES and drawn.plots
        self.view.setMaximumHeight(self.view.minimumHeight() if is_short else _ANY_HEIGHT)

    def _light_point(self, index: Index) -> None:
        run, row = self._session.run, self.view.lines.line(index.row()).row
        if run is not None and row is not None:
            self._session.light([run.prepared.rows[row]])
