"""The middle of the window: notes, canvas and player, side panel."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QSplitter, QStackedWidget, QWidget

from knnlab.core.exhibits import Plot
from knnlab.ui.canvas.view import Canvas
from knnlab.ui.panels.axes import AxesBar
from knnlab.ui.panels.side import SidePanel
from knnlab.ui.state.session import Session
from knnlab.ui.state.tool import ToolState
from knnlab.ui.widgets import column, holder
from knnlab.ui.window.transport import Transport

_NOTES_WIDTH, _PANEL_WIDTH = 270, 390


class Workspace(QSplitter):
    def __init__(self, session: Session, tool_state: ToolState, *, minimal: bool) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._session = session
        self._notes: QWidget | None = None
        self._widen = 1 + (session.appearance.zoom - 1) / 4
        self.canvas = Canvas(session, tool_state)
        self.transport = Transport(session)
        self.panel = SidePanel(session, minimal=minimal)
        self.plot_enlarged = False
        self._pictures = QStackedWidget()
        self._pictures.addWidget(self.canvas)
        middle = column(AxesBar(session), self._pictures, self.transport)
        middle.setSpacing(0)
        self.addWidget(holder(middle))
        self.addWidget(self.panel)
        self.setStretchFactor(0, 1)
        self.setSizes([1, round(_PANEL_WIDTH * self._widen)])
        self.panel.method.run_pressed.connect(self._focus_canvas)
        # Or Qt would focus a button of the new tab, and Space would press it instead of playing.
        self.panel.tabs.tabBarClicked.connect(self._focus_canvas)
        session.opened.connect(self._show_notes_if_any)
        session.opened.connect(self._focus_canvas)
        session.opened.connect(self._end_enlargement)
        session.step_changed.connect(self._place_plot)
        self._show_notes_if_any()

    def _focus_canvas(self) -> None:
        (self._pictures.currentWidget() or self.canvas).setFocus()

    def enlarge_plot(self, enlarged: bool) -> None:
        """Show the plots in the canvas's place, for the steps that have one."""
        if self._pictures.count() == 1:
            from knnlab.ui.panels.step_plot import StepPlot

            self._pictures.addWidget(StepPlot(self._session, roomy=True))
        self.plot_enlarged = enlarged
        self._place_plot()

    def _end_enlargement(self) -> None:
        self.plot_enlarged = False
        self._place_plot()

    def _place_plot(self) -> None:
        step = self._session.player.step
        has_plot = step is not None and any(isinstance(each, Plot) for each in step.exhibits)
        if self._pictures.currentIndex() != (index := int(self.plot_enlarged and has_plot)):
            self._pictures.setCurrentIndex(index)
            self._focus_canvas()

    @property
    def notes_shown(self) -> bool:
        return self._notes is not None and not self._notes.isHidden()

    def show_notes(self, shown: bool) -> None:
        if self._notes is None and shown:
            from knnlab.ui.panels.notes import NotesPanel

            self._notes = NotesPanel(self._session)
            self.insertWidget(0, self._notes)
            notes, panel = round(_NOTES_WIDTH * self._widen), round(_PANEL_WIDTH * self._widen)
            self.setStretchFactor(0, 0)
            self.setSizes([notes, max(self.width() - notes - panel, 1), panel])
        if self._notes is not None:
            self._notes.setVisible(shown)

    def _show_notes_if_any(self) -> None:
        self.show_notes(bool(self._session.document.notes))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Not shortcuts, so that a focused button, slider or table keeps these keys."""
        player = self._session.player
        keys = {
            Qt.Key.Key_Space: self.transport.play_or_pause,
            Qt.Key.Key_Left: player.back,
            Qt.Key.Key_Right: player.forward,
            Qt.Key.Key_Home: player.first,
            Qt.Key.Key_End: player.last,
            # What a presenter's remote sends.
            Qt.Key.Key_PageUp: player.back,
            Qt.Key.Key_PageDown: player.forward,
        }
        action = next((slot for key, slot in keys.items() if key == event.key()), None)
        entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if entered and isinstance(self.focusWidget(), QAbstractSpinBox):
            self._focus_canvas()
        elif action is None:
            super().keyPressEvent(event)
        else:
            action()
