"""The status bar: the tool's hint, passing remarks, long jobs, and what the document holds."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QProgressBar, QSizePolicy, QStatusBar

from knnlab.core.problem import Role
from knnlab.i18n import Text, plural, tr
from knnlab.ui.canvas.tools import TOOLS
from knnlab.ui.state.jobs import Job
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, label, set_tone, show_progress, timer, tooltip
from knnlab.ui.widgets.layout import show_all

_REMARK_MILLISECONDS = 7000
_WORTH_SHOWING_SECONDS = 0.25


class _ElidedLabel(QLabel):
    """A label that ends in “…” rather than in half a letter."""

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self.remark, self._counts = _ElidedLabel(), label(tone="muted")
        self.remark.setTextFormat(Qt.TextFormat.PlainText)
        self.remark.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._activity, self._progress = label(), QProgressBar(textVisible=False)
        self._progress.setFixedWidth(120)
        tip, style = tr("Stop this work."), "padding: 0 4px;"
        self._cancel = button(tr("Cancel"), tip, self._cancel_job, "flat", styleSheet=style)
        self.setContentsMargins(8, 0, 8, 0)
        self.addWidget(self.remark, 1)
        for widget in (self._activity, self._progress, self._cancel, self._counts):
            self.addPermanentWidget(widget)
        self._expiry = timer(self, self._show_hint, _REMARK_MILLISECONDS)
        self._poll = timer(self, self._show_job, 100, repeats=True)
        session.follow(self._show_hint, "tool", "chosen_class", "lab_number", "is_sorting")
        session.said.connect(self._show_remark)
        session.follow(self._show_counts, "document", "selection")
        session.jobs.changed.connect(self._show_job)
        self._show_job()

    def _show_hint(self) -> None:
        display = self._session.display
        self._show_remark("" if display.is_sorting else TOOLS[display.tool].hint)
        self._expiry.stop()
        set_tone(self.remark, "muted")

    def _show_remark(self, message: Text) -> None:
        self.remark.setText(" ".join(str(message).splitlines()))
        self.remark.setToolTip(tooltip(message))
        set_tone(self.remark, "heading")
        self._expiry.start()

    def _show_counts(self) -> None:
        document, selection = self._session.document, self._session.selection
        queries = int(np.count_nonzero(document.roles == Role.QUERY))
        parts = [plural("{count} point", "{count} points", len(document) - queries)]
        if queries:
            parts.append(plural("{count} query", "{count} queries", queries))
        if len(document.links):
            parts.append(plural("{count} link", "{count} links", len(document.links)))
        if selection:
            selected = len(selection.rows) + len(selection.links)
            parts.append(plural("{count} selected", "{count} selected", selected))
        self._counts.setText(" · ".join(map(str, parts)))

    def _job(self) -> Job | None:
        return next((job for job in self._session.jobs.active() if job.title), None)

    def _show_job(self) -> None:
        job = self._job()
        if job is None:
            self._poll.stop()
        elif not self._poll.isActive():
            self._poll.start()
        is_shown = job is not None and job.control.age > _WORTH_SHOWING_SECONDS
        show_all(is_shown, self._activity, self._progress, self._cancel)
        if job is not None:
            self._activity.setText(str(job.title))
            show_progress(self._progress, job.control.share)

    def _cancel_job(self) -> None:
        if (job := self._job()) is not None:
            job.control.cancel()
