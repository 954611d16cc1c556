"""A row shown as what it is: a picture, a text or a name first, and its numbers after."""

import re

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from knnlab.core.algorithm import Task
from knnlab.core.problem import Role
from knnlab.document.clusters import cluster_names
from knnlab.document.model import Document
from knnlab.i18n import tr
from knnlab.scene.rows.pictures import CRISP_UP_TO, row_pixels
from knnlab.scene.rows.words import row_text, shortened, value_lines
from knnlab.scene.shapes import Pixels
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import label, say_or_hide, set_tone, tooltip
from knnlab.ui.widgets.layout import column, narrow

_LONGEST_TEXT = 280
_SMALLEST_SIDE = 64
_LONG_WORD = re.compile(r"[!-~]{19,}")
_MOST_FEATURES = 8
_LONGEST_TIP = 400
_TIP_SIDE = 96


def pixmap_of(pixels: Pixels, side: int, ratio: float = 2.0) -> QPixmap:
    """A picture fitted in a square. If it has few pixels, they stay crisp when enlarged."""
    height, width, _ = pixels.shape
    image = QImage(pixels.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888).copy()
    dots, modes = round(side * ratio), Qt.TransformationMode
    is_crisp = max(width, height) <= min(CRISP_UP_TO, dots // 2)
    mode = modes.FastTransformation if is_crisp else modes.SmoothTransformation
    pixmap = QPixmap.fromImage(image.scaled(dots, dots, Qt.AspectRatioMode.KeepAspectRatio, mode))
    pixmap.setDevicePixelRatio(ratio)
    return pixmap


def picture_markup(pixels: Pixels, side: int) -> str:
    """A picture as an inline image, for a tooltip."""
    pixmap, file = pixmap_of(pixels, side), QBuffer()
    pixmap.save(file, "PNG")
    width, png = pixmap.deviceIndependentSize().width(), file.data().toBase64().toStdString()
    return f'<img width="{width:.0f}" src="data:image/png;base64,{png}">'


def untinted_icon(pixmap: QPixmap) -> QIcon:
    """An icon that keeps its colours when its line is selected."""
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


def row_icon(document: Document, row: int, side: int = 32) -> QIcon | None:
    """A row's picture as an icon for a table; None if the rows have no pictures."""
    pixels = row_pixels(document, row)
    return None if pixels is None else untinted_icon(pixmap_of(pixels, side))


class Picture(QWidget):
    """A picture as large as its room allows, standing on what is under it."""

    def __init__(self) -> None:
        super().__init__()
        self.pixels: Pixels | None = None
        self.setMinimumHeight(_SMALLEST_SIDE)

    @property
    def drawn_size(self) -> QSize:
        height, width = (1, 1) if self.pixels is None else self.pixels.shape[:2]
        return QSize(width, height).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.pixels is not None:
            width, height = self.drawn_size.width(), self.drawn_size.height()
            pixmap = pixmap_of(self.pixels, max(width, height), self.devicePixelRatioF())
            with QPainter(self) as painter:
                painter.drawPixmap((self.width() - width) // 2, self.height() - height, pixmap)


def _breakable(words: str) -> str:
    """A text whose long words, such as file names, can wrap instead of being cut."""
    return _LONG_WORD.sub(lambda word: "\u200b".join(word[0]), words)


class RowPreview(QWidget):
    """One row's picture, text and name, above at most `most_values` of its values."""

    def __init__(self, most_values: int = 0) -> None:
        super().__init__()
        self._most_values = most_values
        self.picture = Picture()
        self.text = label(wrap=True)
        self.name = label(wrap=True)
        self.values = label(tone="muted", wrap=True)
        labels = narrow(self.text), narrow(self.name), narrow(self.values)
        for part in labels:
            part.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(self.picture, *labels, None, spacing=2, stretch={self.picture: 100}))

    def show_row(self, document: Document, row: int) -> None:
        pixels, text = row_pixels(document, row), row_text(document, row)
        self.picture.setVisible(pixels is not None)
        self.picture.pixels = pixels
        self.picture.update()
        values = value_lines(document, row, self._most_values) if self._most_values else []
        say_or_hide(self.text, _breakable(shortened(text, _LONGEST_TEXT)))
        say_or_hide(self.name, _breakable(document.name(row)))
        say_or_hide(self.values, _breakable("\n".join(values)))
        set_tone(self.name, "heading" if pixels is None and not text else "muted")
        self.setAccessibleName(text or document.name(row))
        self.setToolTip(tooltip(shortened(text, 2000)))


def _describe_point(session: Session, row: int) -> str:
    document, run, step = session.display.seen(session.document), session.run, session.step
    lines = [document.name(row)]
    if (label := document.labels[row]) >= 0:
        lines.append(tr("Class: {name}", name=document.classes[label].name))
    if document.roles[row] == Role.VALIDATION:
        lines.append(tr("Kept out of the training set, to test on"))
    if run is not None and step is not None and step.labels is not None:
        place = run.prepared.problem_rows[row]
        found = int(step.labels[place]) if place >= 0 else -1
        if found >= 0 and document.settings.task is Task.CLUSTER:
            labels = run.prepared.by_document_row(step.labels)
            name = cluster_names(document, labels, numbered=True)[found]
            lines.append(tr("Cluster: {name}", name=name))
        elif found >= 0:
            lines.append(tr("Predicted class: {name}", name=document.classes[found].name))
    return "\n".join([*lines, *value_lines(document, row, _MOST_FEATURES)])


def point_tooltip(session: Session, row: int) -> str:
    """The markup of a row's tooltip: its picture and text, then its name, class and values."""
    pixels, text = row_pixels(session.document, row), row_text(session.document, row)
    parts = [tooltip(_describe_point(session, row))]
    if text:
        parts.insert(0, f"<b>{tooltip(shortened(text, _LONGEST_TIP))}</b>")
    if pixels is not None:
        parts.insert(0, picture_markup(pixels, round(_TIP_SIDE * session.appearance.zoom)))
    return "".join(parts)


def describe_link(document: Document, link: int) -> str:
    first, second = map(document.name, document.links.pairs[link])
    if document.links.must[link]:
        return tr("{first} and {second} must be in the same cluster.", first=first, second=second)
    return tr("{first} and {second} cannot be in the same cluster.", first=first, second=second)
