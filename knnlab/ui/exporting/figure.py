"""Exporting and copying a figure: of one picture, or a grid of steps or of methods."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QLineEdit, QWidget

from knnlab.analysis.compare import BASELINE, Outcome, comparable_methods
from knnlab.core.algorithm import Task
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.narration.exhibits import Plot
from knnlab.core.narration.trace import Timeline
from knnlab.document.model import Document
from knnlab.document.view import View
from knnlab.export.figure.methods import methods_page, outcomes_of
from knnlab.export.figure.page import Page, lay_out
from knnlab.export.figure.saving import save_page
from knnlab.export.figure.steps import StepPages, unnamed, unnamed_run
from knnlab.export.figure.style import CM_PER_INCH, FigureStyle
from knnlab.i18n import Message, Text, msg, tr
from knnlab.scene.appearance import Appearance
from knnlab.scene.plots.charts import plot_scene
from knnlab.scene.shapes import Scene
from knnlab.ui.exporting.dialog import (
    ExportDialog,
    PageMaker,
    Request,
    TickList,
    draw_image,
    last_style,
)
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, combo, describe, fill
from knnlab.ui.widgets.dialog import Dialog

SceneBuilder = Callable[[Appearance], Sequence[Scene]]

_FORMATS: dict[str, Text] = {
    ".png": msg("PNG image"),
    ".svg": msg("SVG drawing"),
    ".pdf": msg("PDF document"),
}
_OFFERED = 4


def export_figure(session: Session, parent: QWidget | None) -> ExportDialog:
    """Open the dialog on the canvas, or on any plot of the step on show."""
    session.player.pause()
    return FigureDialog(session, parent, tr("figure")).opened()


def export_scenes(session: Session, parent: QWidget, build: SceneBuilder, name: str) -> Dialog:
    """Open the dialog on a grid of scenes, which `build` makes on a worker."""
    return FigureDialog(session, parent, name, build).opened()


def copy_figure(session: Session) -> None:
    """The canvas to the clipboard, in the style of the last exported figure."""
    _copy(session, _canvas(session, figure_view(session)), last_style(session, "slide"))


def figure_view(session: Session, fit: bool = False) -> View:
    """The view to export: the canvas's, but without the map in a quiz, whose answers it shows."""
    show_map = session.view.show_map and not session.display.playback.quiz
    bounds = None if fit else session.display.drawn.view.bounds
    return replace(session.view, show_map=show_map, bounds=bounds)


def _canvas(session: Session, view: View, numbers: Sequence[int] = ()) -> PageMaker:
    """The step on show, or else a grid of those with these `numbers`, from 1."""
    document, run, step = session.document, session.run, session.step
    implied, index = session.display.implied, session.display.playback.index
    overlays = implied.overlays if implied and view.show_implied else ()

    def make(style: FigureStyle, control: Control) -> Page:
        told = unnamed_run(run, control) if run and style.names is False and style.caption else run
        pages = StepPages(document, view, style, told, control, overlays)
        if told is None or (told is run and not numbers):
            return pages.page(step)
        timeline = Timeline(told.trace, view.level)
        if numbers:
            return pages.grid({number: timeline[number - 1] for number in numbers})
        return pages.page(timeline[index] if step and index < len(timeline) else None)

    return make


def _grid(build: SceneBuilder, caption: Text = "") -> PageMaker:
    return lambda style, _: lay_out(build(style.appearance), style, str(caption))


def _copy(session: Session, make: PageMaker, style: FigureStyle) -> None:
    def deliver(image: QImage) -> None:
        dots = round(style.dpi * 100 / CM_PER_INCH)
        image.setDotsPerMeterX(dots)
        image.setDotsPerMeterY(dots)
        QGuiApplication.clipboard().setImage(image)
        session.say(msg("The figure is on the clipboard."))

    work = partial(draw_image, make, style)
    session.jobs.submit("copy figure", work, deliver, title=msg("Copying the figure"))


class FigureDialog(ExportDialog):
    """Exports or copies one still figure. `name` is offered for the file."""

    def __init__(
        self, session: Session, parent: QWidget | None, name: str, build: SceneBuilder | None = None
    ) -> None:
        super().__init__(session, parent, tr("Export a figure"), "slide")
        self._name, self._build = name, build
        tip = tr("The canvas, a plot of the current step, or a grid with one legend.")
        self.subject = combo(tr("Picture"), tip, {}, self.refresh)
        self.add_row(tr("Picture"), self.subject)
        self.form.rows.setRowVisible(self.subject, build is None)
        self.steps = StepChoice(session, self.refresh)
        self.methods = MethodChoice(session, self.refresh)
        self.add_row(tr("Steps"), self.steps)
        self.add_row(tr("Methods"), self.methods)
        tip = tr("Put the picture on the clipboard.")
        self.buttons.insertWidget(0, button(tr("Copy"), tip, self._copy))
        # A run that ends while the dialog is open brings its last step.
        session.follow(self._follow_step, "drawn.step", "drawn.run")

    def _plots(self) -> list[Plot]:
        return self._session.display.drawn.plots if self._session.step else []

    def _follow_step(self) -> None:
        titles: list[Text] = [tr("The canvas"), *(plot.title for plot in self._plots())]
        subjects: dict[int | str, Text] = dict(enumerate(titles))
        if self.steps.offer():
            subjects["steps"] = tr("Several steps")
        if self._session.document.settings.task is Task.CLUSTER:
            subjects["methods"] = tr("Several methods")
        fill(self.subject, subjects)
        self.refresh()

    def refresh(self, *_: object) -> None:
        form, subject = self.form, None if self._build else self.subject.currentData()
        has_centres = self._session.step is not None and self._session.step.centres is not None
        for widget, is_shown in (
            (self.steps, subject == "steps"),
            (self.methods, subject == "methods"),
            (form.names, subject in (0, "steps", "methods")),
            (form.fit, subject in (0, "steps")),
            (form.switches["caption"], subject not in (None, "methods")),
            (form.switches["trails"], subject in (0, "steps") and has_centres),
        ):
            form.rows.setRowVisible(widget, is_shown)
        super().refresh()

    def request(self, style: FigureStyle) -> Request:
        session, step, subject = self._session, self._session.step, self.subject.currentData()
        view = figure_view(session, self.form.fit.isChecked())
        if self._build is not None:
            make = _grid(self._build)
        elif subject == "methods":
            make = self.methods.page_maker(view)
        elif subject == "steps":
            make = _canvas(session, view, self.steps.numbers())
        elif step is not None and subject:
            plot, classes = self._plots()[subject - 1], session.document.classes
            make = _grid(lambda look: [plot_scene(plot, look, classes, roomy=True)], step.message)
        else:
            make = _canvas(session, view)

        def save(path: Path, control: Control) -> list[Message]:
            return save_page(make(style, control), path, style, control)

        return Request(make, save, self._name, _FORMATS)

    def _copy(self) -> None:
        if self.save_button.isEnabled():
            style = self.form.figure_style()
            _copy(self._session, self.request(style).preview, style)
            self.accept()


class StepChoice(QLineEdit):
    def __init__(self, session: Session, changed: Callable[[], None]) -> None:
        super().__init__(maxLength=200)
        self._session, self._count = session, 0
        describe(self, tr("Steps"), tr("The numbers of the steps, with commas between them."))
        self.textEdited.connect(changed)

    def offer(self) -> bool:
        """Unless the user has typed, spread a few steps over the run. False if it has just one."""
        run = self._session.run
        self._count = len(Timeline(run.trace, self._session.view.level)) if run else 0
        if not self.isModified():
            spread = np.unique(np.linspace(1, self._count, _OFFERED).round().astype(int))
            self.setText(", ".join(map(str, spread)))
        return self._count > 1

    def numbers(self) -> list[int]:
        words = re.findall(r"[^\s,;]+", self.text())
        numbers = [int(word) if word.isdecimal() else 0 for word in words]
        if not numbers or min(numbers) < 1 or max(numbers) > self._count:
            raise InputError(
                msg("Type steps from 1 to {last}, with commas between them.", last=self._count)
            )
        return numbers


class MethodChoice(TickList):
    def __init__(self, session: Session, changed: Callable[[], None]) -> None:
        ticked = {BASELINE, session.document.settings.algorithm}
        ticked = ticked if len(ticked) > 1 else {BASELINE, "hierarchical"}
        titles = {method.key: method.title for method in comparable_methods()}
        tip = tr("Each is run on the same data, with the same options.")
        super().__init__(tr("Methods"), titles, ticked, tip)
        self._session = session
        self._known: dict[tuple[Document, bool, tuple[str, ...]], list[Outcome]] = {}
        for item in map(self.item, range(self.count())):
            item.setToolTip(item.text())
        self.setFixedHeight(round(7.5 * self.sizeHintForRow(0)))
        self.itemChanged.connect(changed)

    def page_maker(self, view: View) -> PageMaker:
        if len(keys := self.ticked) < 2:
            raise InputError(msg("Tick at least two methods."))
        document, known = self._session.document, self._known

        def make(style: FigureStyle, control: Control) -> Page:
            asked = document, style.names is False, keys
            if asked not in known:  # or each letter of the title would run them all again
                shown = unnamed(document) if style.names is False else document
                known[asked] = outcomes_of([(shown, key) for key in keys], control)
            return methods_page(known[asked], view, style)

        return make
