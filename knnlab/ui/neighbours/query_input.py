"""Where the user gives a query: as values, as a sentence or as a drawing, to suit the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from knnlab.core.arrays import Floats
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.features import add_text_query
from knnlab.document.model import Document
from knnlab.document.sources.base import QueryForm, Source
from knnlab.document.space import categories_by_position
from knnlab.i18n import Text, joined, msg, tr
from knnlab.scene.memo import cached_by_identity
from knnlab.scene.rows.drawing import drawn_values
from knnlab.scene.rows.words import shortened
from knnlab.ui.canvas.painter import colour, pen
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, describe, enable, literal, timer
from knnlab.ui.widgets.layout import show_all
from knnlab.ui.widgets.typed import typed_row, with_category

_SIDE = 132
_VOTE_MILLISECONDS = 100
_MERGING_MOVES = Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents
_MOST_CHOICES = 100


@dataclass(frozen=True)
class Drawing:
    strokes: tuple[tuple[tuple[float, float], ...], ...] = ()  # in shares of the pad's sides


class DrawingPad(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._earlier = Drawing()
        self._stroke: list[tuple[float, float]] | None = None  # while the pen is down
        self._merges_moves = QCoreApplication.testAttribute(_MERGING_MOVES)
        self._pause = timer(self, self._publish, _VOTE_MILLISECONDS)
        self.setCursor(Qt.CursorShape.CrossCursor)
        describe(self, msg("Drawing pad"), msg("Draw a query. A right click clears it."))
        session.follow(self._follow, "document", Drawing)

    def _follow(self) -> None:
        if grid := self._session.document.source.grid:
            shape = min(max(grid.width / grid.height, 0.5), 2)
            self.setFixedSize(round(_SIDE * min(shape, 1)), round(_SIDE / max(shape, 1)))
        self.update()

    def _place(self, event: QMouseEvent) -> tuple[float, float]:
        x, y = event.position().x() / self.width(), event.position().y() / self.height()
        return min(max(x, 0), 1), min(max(y, 0), 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            self._lift_pen()
            self._session.set_panel_state(Drawing())
            return
        self._earlier, self._stroke = self._session.panel_state(Drawing), []
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._stroke is not None:
            self._stroke.append(self._place(event))
            self.update()
            if not self._pause.isActive():
                self._pause.start()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._lift_pen()

    def enterEvent(self, event: QEvent) -> None:
        # While the canvas is being redrawn, Qt would merge the moves, and cut a curve's corners.
        QCoreApplication.setAttribute(_MERGING_MOVES, False)

    def leaveEvent(self, event: QEvent) -> None:
        QCoreApplication.setAttribute(_MERGING_MOVES, self._merges_moves)

    def hideEvent(self, event: QHideEvent) -> None:
        self._lift_pen()
        self.leaveEvent(event)

    def _lift_pen(self) -> None:
        if self._stroke is not None:
            self._publish()
            self._stroke = None

    def _drawing(self) -> Drawing:
        if self._stroke is None:
            return self._session.panel_state(Drawing)
        return Drawing((*self._earlier.strokes, tuple(self._stroke)))

    def _publish(self) -> None:
        self._session.set_panel_state(self._drawing())

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, strokes = self._session.appearance.theme, self._drawing().strokes
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(theme.muted))
            painter.setBrush(colour(theme.paper))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            if not strokes:
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), flags, tr("Draw here"))
            ink = pen(theme.ink, 8)
            ink.setCapStyle(Qt.PenCapStyle.RoundCap)
            painter.setPen(ink)
            for stroke in strokes:
                points = [QPointF(x * self.width(), y * self.height()) for x, y in stroke]
                painter.drawPoint(points[0])
                painter.drawPolyline(QPolygonF(points))


@dataclass(frozen=True)
class TypedQuery:
    text: str = ""


@dataclass(frozen=True, eq=False)
class GivenQuery:
    document: Document  # with the categories that only the query has
    values: Floats
    remark: Text = ""


def as_point(parts: Sequence[object]) -> object:
    """The first few coordinates, with the separator of the reader's language."""
    shown = [*parts[:4], "…"] if len(parts) > 4 else parts
    return reduce(lambda a, b: msg("{coordinates}, {next}", coordinates=a, next=b), shown)


@cached_by_identity(size=1)
def _given(document: Document, text: str, drawing: Drawing) -> GivenQuery | None:
    if document.source.query_form is QueryForm.DRAWING:
        strokes = drawing.strokes
        return GivenQuery(document, drawn_values(document, strokes)) if strokes else None
    if not text.strip() or document.source.query_form is QueryForm.FILE:
        return None
    if document.source.query_form is QueryForm.SENTENCE:
        return GivenQuery(document, document.source.encode_sentence(document, text))
    widened, values = typed_row(text, document)
    remarks = [
        msg("No row has “{name}” for {feature}, so it differs from all.", name=new, feature=feature)
        for feature, names in document.categories.items()
        for new in widened.categories[feature][len(names) :]
    ]
    return GivenQuery(widened, values, joined(remarks))


class QueryInput(QObject):
    """The controls, for a panel to lay out. Those that do not suit the rows are hidden."""

    placed = Signal()
    prepared = Signal(object)  # a sentence can now be read

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._preparing: Source | None = None  # once for each sentence, since the user may refuse
        self.field = QLineEdit(session.panel_state(TypedQuery).text, clearButtonEnabled=True)
        self.pad = DrawingPad(session)
        self.choose = button(msg("Choose"), msg("Choose a category."), lambda: None)
        self.choose.setMenu(menu := QMenu(self.choose))
        menu.aboutToShow.connect(self._list_categories)
        self.clear = button(msg("Clear"), msg("Clear the drawing."), self._forget)
        tip = msg("Add the query to the canvas, as a star.")
        self.add = button(msg("Place"), tip, self._place)
        self.field.textChanged.connect(lambda text: session.set_panel_state(TypedQuery(text)))
        self.field.returnPressed.connect(self.add.click)
        session.watch(self._forget, "lab_number")

    def read(self) -> GivenQuery | None:
        """The query that is typed or drawn, if any. Raises `InputError` if it is unusable."""
        session = self._session
        text, drawing = session.panel_state(TypedQuery).text, session.panel_state(Drawing)
        source = session.document.source
        if not text.strip():
            self._preparing = None
        elif source.query_form is QueryForm.SENTENCE and not source.is_prepared:
            self._prepare(source)
            raise InputError(msg("The sentence waits for the model."))
        return _given(session.document, text, drawing)

    def _prepare(self, source: Source) -> None:
        from knnlab.ui.importing.comparing import ModelDialog

        def work(_: str | None, control: Control) -> None:
            source.prepare(control)

        if source is not self._preparing:
            self._preparing = source
            ModelDialog(self._session, self.field, work, self.prepared.emit, is_quiet=True)

    def arrange(self, fault: Text | None, *, is_given: bool) -> None:
        document = self._session.document
        form, tip = document.source.query_form, document.source.query_tip
        is_drawn = form is QueryForm.DRAWING
        self.field.setVisible(form in (QueryForm.VALUES, QueryForm.SENTENCE))
        self.add.setVisible(form is not QueryForm.FILE)
        show_all(is_drawn, self.pad, self.clear)
        self.clear.setEnabled(is_given)
        self.choose.setVisible(bool(document.categories) and not is_drawn)
        if form is QueryForm.SENTENCE:
            prompt = msg("Type a sentence")
            describe(self.field, prompt, tip)
        else:
            prompt = msg("Type a query: {features}", features=as_point(document.features[:5]))
            describe(self.field, msg("Coordinates of a query"), tip)
        self.field.setPlaceholderText(str(prompt))
        lacking = msg("Draw the query first.") if is_drawn else msg("Type the query first.")
        enable(self.add, None if is_given else fault or lacking)

    def _list_categories(self) -> None:
        menu, document = self.choose.menu(), self._session.document
        for earlier in menu.findChildren(QMenu):
            earlier.deleteLater()
        menu.clear()
        for feature, names in categories_by_position(document).items():
            choices = menu.addMenu(literal(shortened(document.features[feature], 40)))
            for name in names[:_MOST_CHOICES]:
                title = literal(shortened(name, 40))
                choices.addAction(title, partial(self._take_category, feature, name))
            if len(names) > _MOST_CHOICES:
                choices.addAction(str(msg("Type any other"))).setEnabled(False)

    def _take_category(self, feature: int, name: str) -> None:
        self.field.setText(with_category(self.field.text(), self._session.document, feature, name))

    def _forget(self) -> None:
        self.field.clear()
        self._session.set_panel_state(Drawing())

    def _place(self) -> None:
        if (given := self.read()) is None:
            return
        if given.document.source.query_form is QueryForm.SENTENCE:
            document = add_text_query(given.document, self.field.text())
        else:
            document = edits.add_points(given.document, given.values, role=Role.QUERY)
        self._session.edit(msg("Add a query"), document)
        self.placed.emit()
        self._forget()
