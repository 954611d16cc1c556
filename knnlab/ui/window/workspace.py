"""The middle of the window: the notes above the canvas and the player, and the side panel."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from knnlab.document.lesson import awaits_answer
from knnlab.ui.canvas.axes import AxesBar
from knnlab.ui.canvas.mouse import Canvas
from knnlab.ui.state.display import Writing
from knnlab.ui.state.runner import RunState
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import Action, application
from knnlab.ui.widgets.layout import column, holder, row
from knnlab.ui.window.transport import Transport

if TYPE_CHECKING:
    from knnlab.ui.result.panel import Board
    from knnlab.ui.window.side_panel import SidePanel

_SHIFT = Qt.KeyboardModifier.ShiftModifier
_REMOTE = (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)  # what a presenter's remote sends
_NOT_FOR_TYPING = (*_REMOTE, Qt.Key.Key_Home, Qt.Key.Key_End)
_PANEL_WIDTH = 390


class Workspace(QSplitter):
    def __init__(self, session: Session, *, presenting: bool) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._session = session
        self._presenting = presenting
        self._notes: QWidget | None = None
        self.canvas = Canvas(session)
        self.transport = Transport(session)
        self._side_layout = column()
        self._side = holder(self._side_layout)
        self._axes = holder(column(AxesBar(session)))
        self._stage = QStackedWidget()  # the canvas, or an enlarged plot
        self._stage.addWidget(self.canvas)
        self.board: Board | None = None
        self._scenery = row(self._stage, spacing=0, stretch={self._stage: 5})
        scenery = holder(self._scenery)
        self._middle = column(self._axes, scenery, self.transport, spacing=0, stretch={scenery: 1})
        self.addWidget(holder(self._middle))
        self.addWidget(self._side)
        self.setStretchFactor(0, 1)
        self.setSizes([1, round(_PANEL_WIDTH * (1 + (session.appearance.zoom - 1) / 4))])
        session.watch(self._focus_canvas, "lab_number")
        session.follow(self._place_notes, "arrangement.notes")
        session.follow(self._place_controls, "arrangement.controls")
        session.follow(self._place_plot, "arrangement.plot_enlarged", "drawn.step")
        session.follow(self._place_board, "arrangement", "run_state", "document.lesson")
        application().focusChanged.connect(self._follow_focus)

    @cached_property
    def panel(self) -> "SidePanel":
        """The side panel, built on first use: at launch, just after the first paint."""
        from knnlab.ui.window.side_panel import SidePanel

        panel = SidePanel(self._session, presenting=self._presenting)
        panel.method.run_pressed.connect(self._focus_canvas)
        # Or Qt would focus a button of the new tab, and Space would press it instead of playing.
        panel.tabs.tabBarClicked.connect(self._focus_canvas)
        self._side_layout.addWidget(panel)
        panel.show()
        return panel

    @property
    def is_bare(self) -> bool:
        """Whether only the plot, the sentence, the step controls and k show."""
        return self._presenting and not self._session.display.arrangement.controls

    def _place_controls(self) -> None:
        self._side.setHidden(self.is_bare)
        self._axes.setHidden(self.is_bare)
        self.transport.set_bare(self.is_bare)

    def _place_board(self) -> None:
        """Keep the board's room through a whole run, so that the canvas stays still. It waits
        while a card asks for a prediction, which it could give away."""
        display = self._session.display
        lesson = display.document.lesson
        is_action = lesson.card is not None and lesson.card.is_action
        is_predicting = self._follows_cards and awaits_answer(lesson) and not is_action
        has_steps = display.run_state is not RunState.NOT_RUN and not is_predicting
        shown = self.is_bare and has_steps and not display.arrangement.plot_enlarged
        if self.board is None and shown:
            from knnlab.ui.result.panel import Board

            self.board = Board(self._session)
            self._scenery.addWidget(self.board, 3)
        if self.board is not None:
            self.board.setVisible(shown)

    @property
    def _follows_cards(self) -> bool:
        display = self._session.display
        return display.arrangement.notes and bool(display.document.lesson.cards)

    def _focus_canvas(self) -> None:
        (self._stage.currentWidget() or self.canvas).setFocus()

    def _place_plot(self) -> None:
        """Put the step's plots in the canvas's place, if they are enlarged and it has some."""
        display = self._session.display
        enlarged = display.arrangement.plot_enlarged and bool(display.drawn.plots)
        if enlarged and self._stage.count() == 1:
            from knnlab.ui.result.step_plot import StepPlot

            self._stage.addWidget(StepPlot(self._session, roomy=True))
        if self._stage.currentIndex() != enlarged:
            self._stage.setCurrentIndex(int(enlarged))
            self._focus_canvas()

    def _place_notes(self) -> None:
        shown = self._session.display.arrangement.notes
        if self._notes is None and shown:
            from knnlab.ui.lessons.strip import LessonStrip

            self._notes = LessonStrip(self._session)
            self._middle.insertWidget(0, self._notes)
        if self._notes is not None:
            self._notes.setVisible(shown)

    def _follow_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        kinds = QAbstractSpinBox | QComboBox | QAbstractSlider
        if isinstance(focused, kinds) and self.isAncestorOf(focused):
            focused.installEventFilter(self)

    def eventFilter(self, box: QObject, event: QEvent) -> bool:
        """Take the paging keys from a field, or a remote would change k by ten."""
        is_typed = isinstance(box, QAbstractSpinBox)
        if is_typed and event.type() == QEvent.Type.MouseButtonRelease:  # on one of its arrows
            self._focus_canvas()
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        taken = _NOT_FOR_TYPING if is_typed else _REMOTE
        if event.key() in taken and not event.modifiers() & _SHIFT:
            self._focus_canvas()
            self.keyPressEvent(event)
            return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Drive the player. As shortcuts, these keys would be lost to a focused slider or table."""
        player = self._session.player
        keys: dict[int, Action] = {
            Qt.Key.Key_Space: self._session.play_or_pause,
            Qt.Key.Key_Left: player.back,
            Qt.Key.Key_Right: player.forward,
            Qt.Key.Key_Home: player.first,
            Qt.Key.Key_End: player.last,
            Qt.Key.Key_PageUp: partial(self._page, forward=False, is_held=event.isAutoRepeat()),
            Qt.Key.Key_PageDown: partial(self._page, forward=True, is_held=event.isAutoRepeat()),
        }
        entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if entered and isinstance(self.focusWidget(), QAbstractSpinBox):
            self._focus_canvas()
        elif event.key() in keys:
            keys[event.key()]()
        else:
            super().keyPressEvent(event)

    def _page(self, *, forward: bool, is_held: bool) -> None:
        from knnlab.ui.lessons import commands

        session = self._session
        if not self._follows_cards or session.panel_state(Writing).code is not None:
            (session.player.forward if forward else session.player.back)()
        elif not is_held:  # or it would race through the answers
            (commands.forward if forward else commands.back)(session)
