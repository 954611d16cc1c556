"""The manual in a window of its own: the guide, and the reference that it links to."""

import re
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QUrl
from PySide6.QtGui import QImage, QResizeEvent, QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QApplication, QTextBrowser, QWidget
from shiboken6 import delete, isValid

from knnlab.i18n import language, tr
from knnlab.locations import MANUAL
from knnlab.ui.widgets import button, icon
from knnlab.ui.widgets.layout import column, row

_USUAL_SIZE = QSize(740, 900)
_MARGIN, _GAP = 20, 10  # pixels
_CODE = QTextCharFormat.Property.BlockCodeLanguage


def show_guide(window: QWidget) -> None:
    """Bring the guide back at the page where it was left, unless the language has changed."""
    guide = next((w for w in QApplication.topLevelWidgets() if isinstance(w, Guide)), None)
    if guide is not None and guide.language != language():
        delete(guide)
    if guide is None or not isValid(guide):
        guide = Guide()
        guide.setStyleSheet(window.styleSheet())
        window.installEventFilter(guide)
        window.destroyed.connect(lambda: delete(guide) if isValid(guide) else None)
    guide.setWindowState(guide.windowState() & ~Qt.WindowState.WindowMinimized)
    guide.show()
    guide.raise_()
    guide.activateWindow()


class Guide(QWidget):
    """It has no parent, so that it can go behind the window, and no dialog there blocks it."""

    def __init__(self) -> None:
        super().__init__()
        self.language = language()
        self.setWindowTitle(tr("Guide"))
        self.setWindowIcon(icon("knnlab"))
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        page = Page()
        index = QUrl.fromLocalFile(MANUAL / "guide" / self.language / "index.md")
        back = button(tr("Back"), tr("Go back to the page that you came from."), page.backward)
        contents = button(tr("Contents"), tr("List the pages."), lambda: page.setSource(index))
        close = button(tr("Close"), tr("Close"), self.close)
        close.setShortcut("Esc")
        page.backwardAvailable.connect(back.setEnabled)
        page.setSource(index)
        self.setLayout(column(row(back, contents, None, close), page, margin=8))
        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize() * 0.9))
        page.setFocus()

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if isinstance(window, QWidget) and event.type() == QEvent.Type.StyleChange:
            self.setStyleSheet(window.styleSheet())
        return False


class Page(QTextBrowser):
    """Shows Markdown. Qt leaves it cramped, with no anchors, and pictures at their full size."""

    def __init__(self) -> None:
        super().__init__(openExternalLinks=True)
        self.setAccessibleName(tr("Guide"))
        # A bar that came and went with the size of the pictures would change that size.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.document().setDocumentMargin(_MARGIN)
        self.sourceChanged.connect(self._finish)

    def doSetSource(self, address: QUrl | str, *kind: Any, **named: Any) -> None:
        # The reference also links to files of the source, which an installed copy lacks.
        if QUrl(address).path().endswith(".md"):
            super().doSetSource(address, *kind, **named)

    def _finish(self, source: QUrl) -> None:
        self._fit_pictures()
        document = self.document()
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            cursor, spacing = QTextCursor(block), block.blockFormat()
            is_heading = spacing.headingLevel() > 0
            if not cursor.currentTable() and not spacing.hasProperty(_CODE):
                spacing.setTopMargin(_MARGIN if is_heading else _GAP)
                spacing.setBottomMargin(_GAP)
                cursor.setBlockFormat(spacing)
            if is_heading:
                name = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
                anchor = QTextCharFormat()
                anchor.setAnchor(True)
                anchor.setAnchorNames([name])
                cursor.movePosition(cursor.MoveOperation.Right, cursor.MoveMode.KeepAnchor)
                cursor.mergeCharFormat(anchor)
        self.scrollToAnchor(source.fragment())

    def _fit_pictures(self) -> None:
        document, ratio = self.document(), self.devicePixelRatio()
        room = self.viewport().width() - 2 * _MARGIN
        for each in document.allFormats():
            if each.isImageFormat():
                address = document.baseUrl().resolved(QUrl(each.toImageFormat().name()))
                if not (picture := QImage(address.toLocalFile())).isNull():
                    width = round(min(picture.width(), room) * ratio)
                    picture = picture.scaledToWidth(
                        width, Qt.TransformationMode.SmoothTransformation
                    )
                    picture.setDevicePixelRatio(ratio)
                    document.addResource(QTextDocument.ResourceType.ImageResource, address, picture)
        document.markContentsDirty(0, document.characterCount())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_pictures()
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.source().isValid():
            self.reload()  # links keep the colour that they were read in
