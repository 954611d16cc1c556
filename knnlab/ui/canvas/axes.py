"""Above the canvas, for a table of many columns: which two to show."""

from functools import partial

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from knnlab.document.view import ReductionKey
from knnlab.i18n import plural, tr
from knnlab.scene.projections import REDUCTIONS
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import combo, label, say, tick_box
from knnlab.ui.widgets.layout import row


class AxesBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("axes")
        self._session = session
        self._features: tuple[str, ...] = ()
        self._columns = 0, 1  # those to come back to from a reduction
        tip = tr("The column on the horizontal axis.")
        self.across = combo(tr("Across"), tip, {}, self._pick, letters=11)
        self.up = combo(
            tr("Up"), tr("The column on the vertical axis."), {}, self._pick, letters=11
        )
        self.reductions = {
            key: tick_box(each.title, each.summary, partial(self._reduce, key))
            for key, each in REDUCTIONS.items()
        }
        self._remark = label(tone="muted", minimumWidth=1, alignment=Qt.AlignmentFlag.AlignVCenter)
        self._pickers = label("x"), self.across, label("y"), self.up
        parts = *self._pickers, *self.reductions.values(), None, self._remark
        self.setLayout(row(*parts, margin=(12, 6, 10, 0)))
        self._names = QStringListModel(self)  # takes thousands of columns at once
        for box in (self.across, self.up):
            box.setModel(self._names)
            box.setMinimumWidth(60)
            box.setPlaceholderText(tr("Pick a column"))
        session.follow(self._refresh, "document.features", "view.axes", "view.reduction")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_remark()

    def _fit_remark(self) -> None:
        self._remark.setVisible(True)
        self._remark.setVisible(self.sizeHint().width() <= self.width())

    def _pick(self, _: object) -> None:
        across, up = self.across.currentIndex(), self.up.currentIndex()
        if min(across, up) < 0:  # leaving a reduction: the other axis takes a column of its own
            across, up = (across, int(across != 1)) if up < 0 else (int(up == 0), up)
        elif across == up:
            up, across = self._session.view.axes or (1, 0)
        self._session.set_view(axes=(across, up), bounds=None)

    def _reduce(self, key: ReductionKey, is_ticked: bool) -> None:
        if is_ticked:
            self._session.set_view(axes=None, reduction=key, bounds=None)
        else:
            self._session.set_view(axes=self._columns, bounds=None)

    def _refresh(self) -> None:
        features, axes = self._session.document.features, self._session.view.axes
        if len(features) <= 2 and axes is not None:
            self.hide()
            return
        self._columns = axes or (self._columns if features == self._features else (0, 1))
        if features != self._features:
            self._names.setStringList(features)
        for box, column in zip((self.across, self.up), axes or (-1, -1), strict=True):
            box.setCurrentIndex(column)
        self._features = features
        for each in self._pickers:  # nobody looks for one pixel, or one number of a model's vector
            each.setVisible(axes is not None or self._session.document.source.is_readable)
        for key, check in self.reductions.items():
            check.setChecked(axes is None and key == self._session.view.reduction)
        count = len(features)
        used = plural("Distances use {count} column", "Distances use all {count} columns", count)
        say(self._remark, used)
        if self.parentWidget() is not None:
            self.show()
            self._fit_remark()
