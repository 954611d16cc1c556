"""The dialog that shapes a worksheet, beside a preview of its pages."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.narration.calculation import MOST_BY_HAND, Part
from knnlab.export.worksheet.excerpt import MOST_DECIMALS, Choices, Excerpts
from knnlab.export.worksheet.pages import save_worksheet, worksheet_pages
from knnlab.export.worksheet.sheets import A4
from knnlab.i18n import Text, msg, plural, tr
from knnlab.ui.exporting.dialog import PreviewDialog, TickList, draw_image
from knnlab.ui.exporting.files import after_run, ask_output, export_name
from knnlab.ui.state.runner import RUN_JOB
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import combo, describe, enable, label, say, spin, tell, tick_box
from knnlab.ui.widgets.layout import column, holder, row

_TITLE = msg("Make a worksheet")
_KNN_PARTS = {
    Part.DISTANCES: msg("The distances"),
    Part.NEIGHBOURS: msg("The neighbours"),
    Part.VOTES: msg("The votes"),
    Part.CLASS: msg("The class"),
}
_KMEANS_PARTS = {Part.DISTANCES: msg("The distances"), Part.MEANS: msg("The means")}


@dataclass(frozen=True)
class LastWorksheet:
    """The dialog as it was left, so that a second sheet need not be shaped again."""

    excerpts: Excerpts | None = None
    choices: Choices = Choices()  # noqa: RUF009 (frozen)


def export_worksheet(session: Session, window: QWidget) -> None:
    """Open the dialog, after a run if there is none yet."""
    session.player.pause()
    if session.run is None and session.jobs.control(RUN_JOB) is None:
        session.start_run(play=False)
    after_run(session, partial(_open, session, window))


def _open(session: Session, window: QWidget) -> None:
    run, step = session.run, session.step
    if run is None:
        return
    # A run that has ended is worked from its beginning.
    is_over = step is None or (session.display.playback.at_end and step is run.trace.entries[-1])
    try:
        excerpts = Excerpts(run, 0 if is_over or step is None else step.iteration)
        WorksheetDialog(session, window, excerpts).open()
    except InputError as error:
        tell(window, _TITLE, error.message)


def _ticks(name: Text, items: Mapping[Any, Text], ticked: Collection[Any]) -> TickList:
    ticks = TickList(name, items, ticked)
    ticks.setSpacing(1)
    ticks.setFixedHeight((ticks.sizeHintForRow(0) + 2) * min(len(items), 4) + 6)
    return ticks


def _first_choices(excerpts: Excerpts, last: LastWorksheet) -> Choices:
    """The usual choices, with as many of the last ones as still make sense."""
    usual = excerpts.usual_choices()
    if last.excerpts is None or last.excerpts.algorithm != excerpts.algorithm:
        return usual
    if last.excerpts.run.document is not excerpts.run.document:
        return replace(usual, title=last.choices.title, instructions=last.choices.instructions)
    return replace(last.choices, queries=usual.queries) if excerpts.iteration else last.choices


class WorksheetDialog(PreviewDialog):
    def __init__(self, session: Session, window: QWidget, excerpts: Excerpts) -> None:
        choices = _first_choices(excerpts, session.panel_state(LastWorksheet))
        super().__init__(session, window, _TITLE, rest=150)
        self._excerpts = excerpts
        self._selected = tuple(sorted(set(session.selection.rows) & set(excerpts.training)))
        self.finished.connect(self._remember)
        self.page = self._spin(tr("Page"), 1, 1, 1)
        self.buttons.insertLayout(0, row(label(tr("Page")), self.page))
        side = holder(column(self._form(choices), self.status, None, self.buttons))
        side.setFixedWidth(round(400 * self.fontMetrics().height() / 16))
        self.setLayout(row(self.preview, side, margin=14, spacing=16))
        self.resize(940, 660)
        self._refresh()

    def _spin(self, name: Text, low: int, high: int, value: int) -> QSpinBox:
        return spin(name, "", self._refresh, minimum=low, maximum=high, value=value)

    def _form(self, choices: Choices) -> QFormLayout:
        excerpts, document = self._excerpts, self._excerpts.run.document
        self.title = describe(QLineEdit(choices.title, maxLength=200), tr("Title"))
        self.instructions = QPlainTextEdit(choices.instructions, tabChangesFocus=True)
        self.instructions.setFixedHeight(4 * self.fontMetrics().height())
        describe(self.instructions, tr("Instructions"), tr("Your own words, under the title."))
        parts = _KNN_PARTS if excerpts.classifies else _KMEANS_PARTS
        self.parts = _ticks(tr("To work out"), parts, parts.keys() - choices.left_out)
        ticked_first = sorted(excerpts.columns, key=lambda column: column not in choices.columns)
        columns = {column: document.features[column] for column in ticked_first}
        self.columns = _ticks(tr("Columns"), columns, choices.columns)
        queries = {row: document.name(row) for row in excerpts.queries}
        self.queries = _ticks(tr("Queries"), queries, choices.queries)
        self.iterations = self._spin(tr("Iterations"), 1, 10, choices.iterations)
        ways: dict[str, Text] = {"nearest": msg("The nearest")} if excerpts.classifies else {}
        ways["spread"] = msg("Well spread")
        if (count := len(self._selected)) > 1:
            ways["selected"] = plural("The {count} selected", "The {count} selected", count)
        tip = tr("To pick the rows yourself, select them first on the canvas or in the Data tab.")
        way = "selected" if count > 1 else "nearest" if choices.nearest else "spread"
        self.rows = combo(tr("Rows"), tip, ways, self._refresh, way)
        most = min(len(excerpts.training), MOST_BY_HAND)
        self.count = self._spin(tr("Number of rows"), 1, most, choices.count)
        self.decimals = self._spin(tr("Decimals"), 0, MOST_DECIMALS, choices.decimals)
        self.plot = tick_box(tr("With the plot"), checked=choices.plot)
        self.key = tick_box(tr("With the answers, on their own pages"), checked=choices.key)

        form = QFormLayout()
        asked = self.queries if excerpts.classifies else self.iterations
        for field in (self.title, self.instructions, self.parts, asked, self.columns):
            form.addRow(field.accessibleName(), field)
        form.addRow(tr("Rows"), row(self.rows, self.count, stretch={self.rows: 1}))
        form.addRow(tr("Decimals"), row(self.decimals, None))
        form.addRow(self.plot)
        form.addRow(self.key)
        for signal in (
            *(each.textChanged for each in (self.title, self.instructions)),
            *(each.itemChanged for each in (self.parts, self.queries, self.columns)),
            *(each.toggled for each in (self.plot, self.key)),
        ):
            signal.connect(self._refresh)
        return form

    @property
    def choices(self) -> Choices:
        return Choices(
            title=self.title.text(),
            instructions=self.instructions.toPlainText(),
            left_out=frozenset(Part) - set(self.parts.ticked),
            columns=tuple(sorted(self.columns.ticked)),
            queries=self.queries.ticked,
            iterations=self.iterations.value(),
            rows=self._selected if self.rows.currentData() == "selected" else (),
            count=self.count.value(),
            nearest=self.rows.currentData() == "nearest",
            decimals=self.decimals.value(),
            plot=self.plot.isChecked(),
            key=self.key.isChecked(),
        )

    def _remember(self) -> None:
        self._session.set_panel_state(LastWorksheet(self._excerpts, self.choices))

    def _refresh(self, *_: object) -> None:
        self.count.setVisible(self.rows.currentData() != "selected")
        self._pause.start()

    def _draw_preview(self) -> None:
        excerpts, choices, number = self._excerpts, self.choices, self.page.value()
        style = A4.at_most(1.5 * self.preview.width() * self.devicePixelRatioF())

        def work(control: Control) -> tuple[QImage, int]:
            pages = worksheet_pages(excerpts, choices, control)
            page = pages[min(number, len(pages)) - 1]
            return draw_image(lambda *_: page, style, control), len(pages)

        self._session.jobs.submit(self._kind, work, self._show, failed=self._refuse)

    def _show(self, drawn: tuple[QImage, int]) -> None:
        self.preview.show_image(drawn[0])
        self.page.setMaximum(drawn[1])
        self.page.setSuffix(f" / {drawn[1]}")
        note = msg(
            "The answers come from these rows and columns, and may differ from the window’s."
        )
        say(self.status, note if self._excerpts.is_partial(self.choices) else "", "muted")
        enable(self.save_button, None)

    def _ask(self) -> None:
        save = partial(self._export, partial(save_worksheet, self._excerpts, self.choices))
        name = export_name(self._session, tr("worksheet") + ".pdf")
        ask_output(self._session, self, _TITLE, {".pdf": "PDF"}, name, save)
