"""The lessons and examples, as thumbnails."""

from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QTabWidget, QWidget

from knnlab.core.control import Control
from knnlab.core.narration.steps import Level
from knnlab.core.narration.trace import Timeline
from knnlab.document.model import Notes
from knnlab.document.run import run_document
from knnlab.document.view import Lab
from knnlab.examples.lessons import lessons
from knnlab.examples.link_examples import EXAMPLES
from knnlab.i18n import tr
from knnlab.scene.appearance import Appearance
from knnlab.scene.canvas.compose import canvas_scene
from knnlab.scene.canvas.decision import decision_map
from knnlab.scene.frame import widened
from knnlab.scene.shapes import Labels, Scene
from knnlab.ui.canvas.plot import render_scene
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import label, tooltip
from knnlab.ui.widgets.dialog import Buttons, JobDialog
from knnlab.ui.widgets.layout import column
from knnlab.ui.widgets.row_preview import untinted_icon

THUMBNAIL = QSize(184, 116)
CELL = QSize(204, 168)
KIND = "gallery"


def _thumbnail(lab: Lab, appearance: Appearance, control: Control | None = None) -> Scene:
    """A lab's scene. With a `control`, the lab is run and shown at its last step, on its map."""
    run = None if control is None else run_document(lab.document, control)
    steps = Timeline(run.trace, Level.ITERATION) if run else None
    scene = canvas_scene(
        lab.document, lab.view, appearance, run=run, step=steps[-1] if steps else None
    )
    if control is not None:
        size = 2 * THUMBNAIL.width(), 2 * THUMBNAIL.height()
        bounds = widened(scene.bounds, scene.aspect, *size)
        if raster := decision_map(lab.document, lab.view, appearance, bounds, size, control):
            scene = replace(scene, shapes=(raster, *scene.shapes))
    return replace(scene, shapes=tuple(s for s in scene.shapes if not isinstance(s, Labels)))


def _summary(lab: Lab) -> str:
    return (lab.document.readable_notes or Notes()).text.partition("\n")[0]


class Gallery(JobDialog):
    """Shows each lab's bare points at once, and its result when a worker has run them all."""

    def __init__(self, session: Session, parent: QWidget | None) -> None:
        super().__init__(session, parent, tr("Lessons and examples"), KIND)
        self._appearance = replace(session.appearance, zoom=0.62)
        self._shelved: list[tuple[QListWidgetItem, Lab]] = []
        self.summary = label(wrap=True, minimumHeight=2 * self.fontMetrics().lineSpacing())
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName(self.windowTitle())
        self._add_shelf(tr("Lessons"), list(lessons().values()))
        self._add_shelf(tr("Examples"), [example.make() for example in EXAMPLES.values()])
        self.tabs.currentChanged.connect(self._describe)
        buttons = self.standard_buttons(Buttons.Open | Buttons.Cancel)
        self.setLayout(column(self.tabs, self.summary, buttons, margin=14))
        self.resize(4 * CELL.width() + 96, 3 * CELL.height() + 160)
        self._describe()
        self.shelf.setFocus()
        labs, look = [lab for _, lab in self._shelved], self._appearance
        self._paint([_thumbnail(lab, look) for lab in labs])
        session.jobs.submit(KIND, lambda c: [_thumbnail(lab, look, c) for lab in labs], self._paint)

    def _add_shelf(self, title: str, labs: list[Lab]) -> None:
        shelf = QListWidget()
        shelf.setAccessibleName(title)
        shelf.setViewMode(QListWidget.ViewMode.IconMode)
        shelf.setMovement(QListWidget.Movement.Static)
        shelf.setResizeMode(QListWidget.ResizeMode.Adjust)
        shelf.setIconSize(THUMBNAIL)
        shelf.setGridSize(CELL)
        shelf.setWordWrap(True)
        shelf.setStyleSheet("QListView { padding: 12px 0 0 8px; }")
        for lab in labs:
            item = QListWidgetItem((lab.document.readable_notes or Notes()).title, shelf)
            item.setSizeHint(CELL - QSize(12, 12))
            item.setToolTip(tooltip(_summary(lab)))
            self._shelved.append((item, lab))
        shelf.setCurrentRow(0)
        shelf.currentRowChanged.connect(self._describe)
        shelf.itemDoubleClicked.connect(self.accept)
        self.tabs.addTab(shelf, title)

    @property
    def shelf(self) -> QListWidget:
        shelf = self.tabs.currentWidget()
        assert isinstance(shelf, QListWidget)
        return shelf

    @property
    def chosen(self) -> Lab:
        return next(lab for item, lab in self._shelved if item is self.shelf.currentItem())

    def _describe(self) -> None:
        self.summary.setText(_summary(self.chosen))

    def _paint(self, scenes: list[Scene]) -> None:
        for (item, _), scene in zip(self._shelved, scenes, strict=True):
            pixmap = render_scene(scene, self._appearance, THUMBNAIL, self.devicePixelRatioF())
            with QPainter(pixmap) as painter:
                painter.setPen(QColor(self._appearance.theme.rule))
                painter.drawRect(0, 0, THUMBNAIL.width() - 1, THUMBNAIL.height() - 1)
            item.setIcon(untinted_icon(pixmap))

    def done(self, result: int) -> None:
        chosen = self.chosen
        super().done(result)
        if result == QDialog.DialogCode.Accepted:
            self._session.request_open(chosen)


def show_gallery(session: Session, parent: QWidget | None) -> Gallery:
    return Gallery(session, parent).opened()
