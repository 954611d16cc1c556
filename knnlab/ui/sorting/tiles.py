"""The rows of a sheet: pictures as large as the room allows, or texts one under another."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QRect, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QLabel,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from knnlab.core.asking.pages import PAGE_SIZE
from knnlab.core.control import Control
from knnlab.document.model import Document, new_document
from knnlab.document.sources.base import FreshThumbnail
from knnlab.document.view import blind_name
from knnlab.i18n import tr
from knnlab.scene.rows.pictures import row_pixels
from knnlab.scene.rows.words import row_text, shortened, value_lines
from knnlab.scene.shapes import Pixels
from knnlab.ui.sorting.desk import Moves, Sheet
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import tint, tooltip
from knnlab.ui.widgets.row_preview import pixmap_of
from knnlab.ui.widgets.table import Index

_JOB = "enlarged picture"
_MARGIN = 16
_LONGEST_ENLARGED = 3000  # characters
_LARGEST_SIDE = 1600
_GAP = 4
_LONGEST_TEXT = 500  # characters
_MOST_VALUES = 12
_CAPTION_SHARE = 0.27  # of the width of a text's line
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignVCenter


def _from_its_file(thumbnail: FreshThumbnail, _: Control) -> Pixels:
    image = thumbnail.original().convert("RGB")
    image.thumbnail((_LARGEST_SIDE, _LARGEST_SIDE))
    return np.asarray(image)


class Enlarged(QLabel):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, wordWrap=True, margin=_MARGIN, textFormat=Qt.TextFormat.PlainText)
        self._jobs = session.jobs
        self.setAutoFillBackground(True)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hide()

    def show_row(self, document: Document, row: int, words: str) -> None:
        self._jobs.drop(_JOB)
        if (pixels := row_pixels(document, row)) is None:
            self.setText(shortened(words, _LONGEST_ENLARGED))
            return
        self._show_pixels(pixels)
        own = None if document.pictures is None else document.pictures[row]
        if isinstance(own, FreshThumbnail):
            # If the file has gone, the thumbnail stays.
            work = partial(_from_its_file, own)
            self._jobs.submit(_JOB, work, self._show_pixels, failed=lambda _: None)

    def _show_pixels(self, pixels: Pixels) -> None:
        side = min(self.width(), self.height()) - 2 * _MARGIN
        self.setPixmap(pixmap_of(pixels, side, self.devicePixelRatioF()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()


def row_words(document: Document, row: int) -> str:
    """A row's text, or else its values, with no name that could tell its class."""
    if document.shows_content:
        return row_text(document, row) or blind_name(document, row)
    return "  ·  ".join([document.name(row), *value_lines(document, row, _MOST_VALUES)])


class Tiles(QListWidget):
    """Shows a sheet with its moves. The selected rows are the *picked* ones."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.theme, self.document = session.appearance.theme, new_document()
        self.sheet = Sheet("")
        self.moves: Moves = {}
        self.rows: list[int] = []
        self.is_spent = False  # the next page is being sought
        self.setAccessibleName(tr("The rows of the page"))
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setSelectionRectVisible(True)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Tile(self))
        self.enlarged = Enlarged(session, self)
        self.currentRowChanged.connect(self._fill_enlarged)

    def show_sheet(self, document: Document, sheet: Sheet, moves: Moves) -> bool:
        """Returns whether the rows are others than before."""
        is_new = list(sheet.names) != self.rows or document.ids is not self.document.ids
        self.document, self.sheet, self.moves = document, sheet, moves
        if is_new:
            self.enlarged.hide()
            self.clear()
            self.rows = list(sheet.names)
            self.setFlow(self.Flow.LeftToRight if document.has_pictures else self.Flow.TopToBottom)
            self.setWrapping(document.has_pictures)
            for row in self.rows:
                item = QListWidgetItem(shortened(row_words(document, row), _LONGEST_TEXT), self)
                if document.has_pictures and document.text_column is not None:
                    item.setToolTip(tooltip(item.text()))
            self.setCurrentRow(0, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.scrollToTop()
        for line, row in enumerate(self.rows):
            self.item(line).setData(Qt.ItemDataRole.AccessibleDescriptionRole, self.caption(row))
        self.viewport().update()
        return is_new

    def caption(self, row: int) -> str:
        if row in self.moves:
            return f"→ {self.moves[row]}"
        return "?" if self.sheet.names[row] is None else str(self.sheet.captions.get(row, ""))

    @property
    def picked(self) -> list[int]:
        return [self.rows[line] for line in sorted(each.row() for each in self.selectedIndexes())]

    def pick(self, line: int) -> None:
        self.setCurrentRow(line, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def pick_unnamed(self) -> None:
        """Pick the next row that has no name yet, or else none."""
        start, count = max(self.currentRow(), 0), len(self.rows)
        self.clearSelection()
        for line in (each % count for each in range(start, start + count)):
            if self.sheet.names[self.rows[line]] is None and self.rows[line] not in self.moves:
                self.pick(line)
                return

    def pick_next(self) -> None:
        """Go on from the picked rows, so that a run of them takes one key each."""
        line = max(each.row() for each in self.selectedIndexes()) + 1
        if None in self.sheet.names.values() or line == len(self.rows):
            self.pick_unnamed()
        else:
            self.pick(line)

    def scroll_on(self) -> bool:
        """Show the rows that lie below the edge, if any do."""
        bar = self.verticalScrollBar()
        before = bar.value()
        bar.setValue(before + bar.pageStep())
        return bar.value() != before

    def enlarge(self) -> None:
        """Show the current row alone, or the page again."""
        if self.rows and not self.picked:
            self.pick(self.currentRow())
        self.enlarged.setVisible(bool(self.rows) and self.enlarged.isHidden())
        self._fill_enlarged()

    def _fill_enlarged(self) -> None:
        if not self.enlarged.isHidden():
            self.enlarged.setGeometry(self.rect())
            row = self.rows[self.currentRow()]
            self.enlarged.show_row(self.document, row, row_words(self.document, row))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scheduleDelayedItemsLayout()
        self._fill_enlarged()

    def tile_size(self, text: str) -> QSize:
        line, room = self.fontMetrics().height(), self.maximumViewportSize()
        if not self.document.has_pictures:
            width = room.width() - self.verticalScrollBar().sizeHint().width()
            box = QRect(0, 0, round(width * (1 - _CAPTION_SHARE)) - 4 * _GAP, 0)
            needed = self.fontMetrics().boundingRect(box, _WRAPPED, text).height()
            return QSize(width, needed + 2 * _GAP)
        # Qt wraps as if there were a scroll bar.
        width, count = room.width() - self.verticalScrollBar().sizeHint().width() - 1, PAGE_SIZE
        shapes = (
            QSize(width // across, room.height() // math.ceil(count / across))
            for across in range(1, count + 1)
        )
        return max(shapes, key=lambda size: min(size.width(), size.height() - line))


class _Tile(QStyledItemDelegate):
    """Paints one row, with what is said of it under a picture or beside a text."""

    def __init__(self, tiles: Tiles) -> None:
        super().__init__(tiles)
        self._tiles = tiles

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._tiles.tile_size(index.data())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tiles, theme = self._tiles, self._tiles.theme
        row, frame = tiles.rows[index.row()], option.rect.adjusted(1, 1, -1, -1)
        inside, line = frame.adjusted(_GAP, 0, -_GAP, 0), tiles.fontMetrics().height()
        is_moved, pixels = row in tiles.moves, row_pixels(tiles.document, row)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if pixels is None and index.row() % 2:
            painter.fillRect(option.rect, QColor(theme.panel))
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(QColor(theme.accent), 2))
            painter.setBrush(tint(theme.accent, 45 / 255))
            painter.drawRoundedRect(frame, 5, 5)
        # A moved row recedes, so that those left can be taken in at a glance.
        has_left = is_moved and tiles.sheet.names[row] is not None
        painter.setOpacity(0.45 if has_left or tiles.is_spent else 1)
        if pixels is None:
            caption = QRect(inside)
            caption.setLeft(inside.left() + round(option.rect.width() * (1 - _CAPTION_SHARE)))
            inside.setRight(caption.left() - 2 * _GAP)
            painter.setPen(QColor(theme.ink))
            painter.drawText(inside, _WRAPPED, index.data())
        else:
            caption = QRect(inside.left(), inside.bottom() - line, inside.width(), line)
            inside.adjust(0, _GAP, 0, -line - 1)
            side = max(min(inside.width(), inside.height()), 1)
            picture = pixmap_of(pixels, side, tiles.devicePixelRatioF())
            place = QRect(inside.topLeft(), picture.deviceIndependentSize().toSize())
            place.moveCenter(inside.center())
            painter.drawPixmap(place, picture)
        painter.setOpacity(1)
        font, said = painter.font(), theme.ink if tiles.sheet.places_all else theme.muted
        font.setBold(is_moved)
        painter.setFont(font)
        painter.setPen(QColor(theme.accent if is_moved else said))
        metrics = painter.fontMetrics()
        words = metrics.elidedText(tiles.caption(row), Qt.TextElideMode.ElideRight, caption.width())
        across = Qt.AlignmentFlag.AlignLeft if pixels is None else Qt.AlignmentFlag.AlignHCenter
        painter.drawText(caption, across | Qt.AlignmentFlag.AlignVCenter, words)
        painter.restore()
