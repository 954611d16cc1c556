"""The Neighbours tab: the k nearest points of the pointer, of a given query, or of a step."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLabel, QScrollArea

from knnlab.core.arrays import Floats
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.narration.exhibits import Mark, Marks, Overlay, Table
from knnlab.core.numerics.scaling import require_directions
from knnlab.core.predictor import ExplainingPredictor
from knnlab.document.model import Document
from knnlab.document.sources.base import QueryForm
from knnlab.document.space import categories_by_position
from knnlab.i18n import Text, joined, msg
from knnlab.scene.canvas.decision import trained
from knnlab.scene.rows.pictures import grid_pixels, row_pixels
from knnlab.scene.rows.words import row_text, shortened, shown_value
from knnlab.scene.shapes import Pixels
from knnlab.ui.neighbours.query_input import Drawing, GivenQuery, QueryInput, TypedQuery, as_point
from knnlab.ui.neighbours.table import NO_TABLE, NeighbourTable
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import label, say_or_hide, soon
from knnlab.ui.widgets.layout import column, holder, row
from knnlab.ui.widgets.row_preview import pixmap_of

KIND = "neighbours"
_PICTURE_SIDE = 64
_LONGEST_TEXT = 200
_HINT = msg("Move the pointer over the canvas to see the k nearest points and their votes.")
Place = GivenQuery | Floats | int  # the pointer's values are in the user's units


@dataclass(frozen=True, eq=False)
class _Contents:
    """What the tab shows. Rows are the document's."""

    heading: Text = ""
    table: Table | None = None
    remarks: Text = ""
    overlays: tuple[Overlay, ...] = ()
    picture: Pixels | None = None  # the query's
    text: str = ""

    def about(self, document: Document, row: int) -> "_Contents":
        return replace(self, picture=row_pixels(document, row), text=row_text(document, row))


def _classify(document: Document, place: Place, control: Control) -> _Contents:
    """Classify a given query, the values under the pointer or a row, and explain the vote."""
    query = place if isinstance(place, GivenQuery) else None
    document = query.document if query else document
    predictor, space = trained(document)
    assert isinstance(predictor, ExplainingPredictor)
    values = place.values if isinstance(place, GivenQuery) else place
    values = space.values[values] if isinstance(values, int) else values
    if np.isnan(values).any():
        raise InputError(msg("This point has a missing value."))
    if space.scaler.to_unit:
        require_directions(values[None], lambda _: msg("the query"))
    control.check()
    why = predictor.explain(space.scaler.apply(values), document.name)
    answer = document.classes[why.label].name
    remarks = joined([query.remark, why.remarks]) if query and str(query.remark) else why.remarks
    contents = _Contents("", why.table, remarks, why.overlays)
    if isinstance(place, int):
        name = document.name(place)
        on_it = msg("A query on {name} gets “{label}”.", name=name, label=answer)
        itself = msg("{name} gets “{label}”.", name=name, label=answer)
        heading = on_it if space.training[place] else itself
        return replace(contents, heading=heading).about(document, place)
    if query and document.source.query_form is QueryForm.DRAWING:
        heading = msg("The drawing gets “{label}”.", label=answer)
        return replace(contents, heading=heading, picture=grid_pixels(document, values))
    if query and document.source.query_form is QueryForm.SENTENCE:
        return replace(contents, heading=msg("The sentence gets “{label}”.", label=answer))
    values = space.scaler.with_whole_codes(values)
    parts: list[object] = list(values)
    for feature in categories_by_position(document):
        parts[feature] = shown_value(document, feature, values[feature])
    heading = msg("A query at ({place}) gets “{label}”.", place=as_point(parts), label=answer)
    return replace(contents, heading=heading)


class NeighboursPanel(QScrollArea):
    """Explains the first there is of: the pointer, the given query, the step, the last place."""

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session = session
        self._last_place: Floats | int | None = None
        self._asked: tuple[object, ...] = ()
        self.query = query = QueryInput(session, self)
        self.field, self.add = query.field, query.add
        self.picture = QLabel()
        # A very long word must not widen the panel.
        self.text = label(wrap=True, minimumWidth=1)
        self.heading = label(tone="heading", wrap=True, minimumWidth=1)
        self.remarks = label(tone="muted", wrap=True, minimumWidth=1)
        self.table = NeighbourTable(session)
        controls = row(query.field, query.choose, query.clear, query.add)
        words = column(self.text, self.heading)
        subject = row(self.picture, words, stretch={words: 1})
        beside = column(controls, subject, None)
        top = row(query.pad, beside, stretch={beside: 1})
        top.setAlignment(query.pad, Qt.AlignmentFlag.AlignTop)
        layout = column(top, self.table, self.remarks, margin=4, stretch={self.table: 1000})
        layout.addStretch(1)
        self.setWidget(holder(layout))
        query.arrange(None, is_given=False)
        query.placed.connect(self._follow_placed)
        query.prepared.connect(self._refresh)
        session.watch(self._forget, "lab_number")
        session.watch(self._follow_document, "document")
        step = "drawn.step", "drawn.run", "playback.quiz"
        session.watch(self._refresh, "pointer", "pointer_row", *step, TypedQuery, Drawing)

    def showEvent(self, event: QShowEvent) -> None:
        # Hiding parts in the middle of the first showing would leave the panel at the wrong size.
        soon(self, self._refresh)

    def hideEvent(self, event: QHideEvent) -> None:
        self._asked = ()
        self._session.jobs.drop(KIND)
        self._session.set_panel_overlays(())

    def _forget(self) -> None:
        self._last_place = None

    def _follow_placed(self) -> None:
        self._last_place = len(self._session.document) - 1

    def _follow_document(self) -> None:
        place, width = self._last_place, len(self._session.document.features)
        if isinstance(place, int) or (place is not None and len(place) != width):
            self._last_place = None  # the row may now be another point
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        display, given, fault = self._session.display, None, None
        try:
            given = self.query.read()
        except InputError as error:
            fault = error.message
        self.query.arrange(fault, is_given=given is not None)
        hovered = display.pointer if display.pointer_row is None else int(display.pointer_row)
        if not display.document.settings.method.explains:
            self._show_now(_Contents())
        elif display.playback.quiz:  # the pointer would give the answer away
            self._show_now(self._of_step() or _Contents())
        elif hovered is not None:
            self._last_place = hovered
            self._ask(hovered, drawn=True)
        elif given is not None:
            self._last_place = None
            self._ask(given, drawn=True)
        elif fault is not None:
            self._show_now(_Contents(remarks=fault))
        elif contents := self._of_step():
            self._show_now(contents)
        elif self._last_place is not None:
            self._ask(self._last_place, drawn=False)
        else:
            self._show_now(_Contents(remarks=_HINT))

    def _of_step(self) -> _Contents | None:
        run, step = self._session.run, self._session.step
        table = next((e for e in step.exhibits if isinstance(e, Table)), None) if step else None
        if run is None or step is None or table is None:
            return None
        rows = tuple(int(run.prepared.rows[row]) for row in table.rows)
        contents = _Contents(table.title, replace(table, rows=rows))
        for marks in step.exhibits:
            if isinstance(marks, Marks) and marks.mark is Mark.FOCUS and len(marks.rows) == 1:
                return contents.about(self._session.document, int(run.prepared.rows[marks.rows[0]]))
        return contents

    def _ask(self, place: Place, *, drawn: bool) -> None:
        document = self._session.document
        request = document, tuple(place) if isinstance(place, np.ndarray) else place, drawn
        if request == self._asked:
            return
        self._asked = request
        if not drawn:
            self._session.set_panel_overlays(())
        show = partial(self._show_reply, document)
        work = partial(_classify, document, place)
        self._session.jobs.submit(KIND, work, show, failed=self._show_error, late=show)

    def _show_reply(self, document: Document, contents: _Contents) -> None:
        """Show a worker's reply, even a late one, or a moving pointer would starve the table."""
        if self._asked and document is self._session.document:
            self._show(contents if self._asked[-1] else replace(contents, overlays=()))

    def _show_error(self, error: InputError) -> None:
        self._show(_Contents(remarks=error.message))

    def _show_now(self, contents: _Contents) -> None:
        self._asked = ()
        self._session.jobs.drop(KIND)
        self._show(contents)

    def _show(self, contents: _Contents) -> None:
        self.table.show_table(contents.table or NO_TABLE)
        self.table.setVisible(contents.table is not None)
        self.picture.setVisible(contents.picture is not None)
        if contents.picture is not None:
            ratio = self.devicePixelRatioF()
            self.picture.setPixmap(pixmap_of(contents.picture, _PICTURE_SIDE, ratio))
        say_or_hide(self.text, shortened(contents.text, _LONGEST_TEXT))
        say_or_hide(self.heading, contents.heading)
        say_or_hide(self.remarks, contents.remarks)
        self._session.set_panel_overlays(contents.overlays)
