"""Exporting what is played step by step: a run as an animation, a lesson as a web page."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.narration.steps import LEVEL_NAMES, Level
from knnlab.core.narration.trace import Timeline
from knnlab.document.pupil_copy import rows_note, rows_only_in_cards
from knnlab.document.run import Run
from knnlab.export.animation import check_size, save_animation
from knnlab.export.figure.page import Page
from knnlab.export.figure.saving import FORMATS
from knnlab.export.figure.steps import StepPages
from knnlab.export.figure.style import FigureStyle
from knnlab.export.web.lesson_page import save_lesson_page
from knnlab.i18n import Message, msg, tr
from knnlab.ui.exporting.dialog import ExportDialog, Request
from knnlab.ui.exporting.figure import figure_view
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import combo, enable, label, spin
from knnlab.ui.widgets.layout import holder, row

_KINDS = {
    "html": msg("HTML page with a player"),
    "gif": msg("Animated GIF"),
    **{kind: msg("Folder of {format} frames", format=kind.upper()) for kind in FORMATS},
}


def export_animation(session: Session, parent: QWidget | None) -> ExportDialog:
    """Open the dialog, and start a run if there is none."""
    session.player.pause()
    if session.run is None:
        session.start_run(play=False)
    return AnimationDialog(session, parent).opened()


class AnimationDialog(ExportDialog):
    """Exports steps of the run as a web page, a GIF or frames."""

    def __init__(self, session: Session, parent: QWidget | None) -> None:
        super().__init__(session, parent, tr("Export an animation"), "screen")
        tip = tr("The HTML page works offline in any browser, with the pseudo-code and the plots.")
        self.kind = combo(tr("Format"), tip, _KINDS, self.refresh)
        levels = {int(level): name for level, name in LEVEL_NAMES.items()}
        level = int(session.player.level)
        self.level = combo(tr("Step size"), "", levels, self._reset_range, level)
        self.first = spin(tr("First step"), "", self._follow_range, minimum=1)
        self.last = self._previewed = spin(tr("Last step"), "", self._follow_range, minimum=1)
        self.add_row(tr("Format"), self.kind)
        self.add_row(tr("Step size"), self.level)
        self.add_row(tr("Steps"), holder(row(self.first, label("–"), self.last, None)))
        self._run: Run | None = None
        session.follow(self._follow_run, "drawn.run", "run_state")

    def _follow_run(self) -> None:
        if self._run is None or self._run is not self._session.run:
            self._run = self._session.run
            self._reset_range()

    def _timeline(self, run: Run) -> Timeline:
        return Timeline(run.trace, Level(self.level.currentData()))

    def _reset_range(self, *_: object) -> None:
        count = max(len(self._timeline(self._run)), 1) if self._run else 1
        for box, value in ((self.first, 1), (self.last, count)):
            box.setMaximum(count)
            box.setValue(value)
        self.refresh()

    def _follow_range(self, _: int) -> None:
        """The preview shows the end that was last moved."""
        self._previewed = self.first if self.sender() is self.first else self.last
        self.refresh()

    def refresh(self, *_: object) -> None:
        kind, switches = self.kind.currentData(), self.form.switches
        only_frames = tr("Only frames can be transparent.")
        enable(switches["transparent"], None if kind in FORMATS else only_frames)
        always = tr("The player always shows the sentence.")
        enable(switches["caption"], always if kind == "html" else None)
        super().refresh()

    def request(self, style: FigureStyle) -> Request:
        run, kind = self._run, self.kind.currentData()
        if run is None:
            raise InputError(msg("The run has not finished yet."))
        timeline, level = self._timeline(run), Level(self.level.currentData())
        if not len(timeline):
            raise run.error or InputError(msg("There is no step to show."))
        first, last = self.first.value() - 1, self.last.value() - 1
        if first > last:
            raise InputError(msg("The first step comes after the last."))
        check_size(kind, last - first + 1, style)
        view = figure_view(self._session, self.form.fit.isChecked())
        previewed = min(self._previewed.value(), len(timeline)) - 1

        def preview(style: FigureStyle, control: Control) -> Page:
            style = replace(style, caption=style.caption or kind == "html")
            return StepPages(run.document, view, style, run, control).page(timeline[previewed])

        def save(path: Path, control: Control) -> list[Message]:
            notes: list[Message] = []
            save_animation(
                run,
                view,
                path,
                style,
                level=level,
                first=first,
                last=last,
                frame_format=kind if kind in FORMATS else "png",
                control=control,
                on_note=notes.append,
            )
            return notes

        suffix = "" if kind in FORMATS else f".{kind}"
        return Request(preview, save, tr("animation"), {suffix: _KINDS[kind]}, (".gif", ".html"))


def export_lesson_page(session: Session, parent: QWidget | None) -> ExportDialog:
    """Open the dialog. It starts no run, which would give the card's answer away."""
    session.player.pause()
    return LessonPageDialog(session, parent).opened()


class LessonPageDialog(ExportDialog):
    def __init__(self, session: Session, parent: QWidget | None) -> None:
        super().__init__(session, parent, tr("Make a web page of the lesson"), "screen")
        form = self.form
        for idle in (form.fit, form.switches["caption"], form.switches["transparent"]):
            form.rows.setRowVisible(idle, False)
        self.refresh()

    def request(self, style: FigureStyle) -> Request:
        lab, run, step = self._session.lab, self._session.run, self._session.step
        view = figure_view(self._session)

        def preview(style: FigureStyle, control: Control) -> Page:
            return StepPages(lab.document, view, style, run, control).page(step)

        def save(path: Path, control: Control) -> list[Message]:
            save_lesson_page(lab, path, style, control)
            rows = rows_only_in_cards(lab.document)
            return [rows_note(rows)] if rows else []

        return Request(preview, save, tr("lesson"), {".html": msg("HTML page of the lesson")})
