"""Under the canvas: the step's sentence, and the controls that move through the steps."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtGui import QFont, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QLabel,
    QProgressBar,
    QSizePolicy,
    QSlider,
    QToolButton,
)

from knnlab.core.algorithm import Task
from knnlab.core.steps import LEVEL_NAMES, Level
from knnlab.i18n import number, tr
from knnlab.ui.state.player import SPEEDS
from knnlab.ui.state.runner import KIND, RunState
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import (
    choose,
    column,
    combo,
    describe,
    enable,
    holder,
    icon,
    label,
    on_click,
    row,
    set_tone,
    show_progress,
    tooltip,
)
from knnlab.ui.window.quiz import QuizButtons, quiz_sentence


class Caption(QLabel):
    """A long sentence shrinks to fit, so that the canvas above never moves."""

    def __init__(self, pixels: int) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self._pixels = pixels
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setAccessibleName(tr("What this step does"))

    def say(self, text: str, tone: str = "") -> None:
        self.setText(text)
        self.setToolTip(tooltip(text))
        set_tone(self, tone)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        font, room = QFont(), QRect(0, 0, self.width(), self.height())
        for pixels in range(self._pixels, 9, -1):
            font.setPixelSize(pixels)
            needed = QFontMetrics(font).boundingRect(room, Qt.TextFlag.TextWordWrap, self.text())
            if needed.height() <= room.height():
                break
        if (sheet := f"Caption {{ font-size: {font.pixelSize()}px; }}") != self.styleSheet():
            self.setStyleSheet(sheet)


class Transport(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("transport")
        self._session, player, zoom = session, session.player, session.appearance.zoom
        self.caption = Caption(round(15 * zoom))
        self.answers = QuizButtons(session)
        self._progress = QProgressBar(textVisible=False)
        self._progress.setAccessibleName(tr("Progress"))
        self._poll = QTimer(self, singleShot=True, interval=100)
        self._poll.timeout.connect(self._refresh)
        self.buttons = {
            name: self._button(name, title, slot)
            for name, title, slot in (
                ("first", tr("First step"), player.first),
                ("back", tr("Step back"), player.back),
                ("play", tr("Play or pause"), self.play_or_pause),
                ("forward", tr("Step forward"), player.forward),
                ("last", tr("Last step"), player.last),
            )
        }
        self.buttons["play"].setProperty("tone", "primary")
        self.scrubber = QSlider(Qt.Orientation.Horizontal)
        self.scrubber.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scrubber.setMinimumWidth(50)
        self.scrubber.valueChanged.connect(player.seek)
        describe(self.scrubber, tr("Step"), tr("Drag to move through the steps."))
        self.position = label(tone="muted")
        self.position.setAlignment(Qt.AlignmentFlag.AlignCenter)
        widest = tr("Iteration {iteration} · {position}", iteration=8, position="88/888")
        self.position.setMinimumWidth(self.fontMetrics().horizontalAdvance(widest))
        speeds = {speed: f"{number(speed)}×" for speed in SPEEDS}
        speed = combo(tr("Speed"), tr("How fast the steps play."), speeds, player.set_speed)
        choose(speed, player.speed)
        self.level = combo(
            tr("Step size"),
            tr("How much one step shows: one point, one phase, or a whole iteration."),
            {int(level): name for level, name in LEVEL_NAMES.items()},
            lambda level: session.set_view(level=Level(level)),
        )
        for box in (speed, self.level):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.setMinimumContentsLength(0)
        self.quiz = QToolButton()
        self.quiz.setText(tr("Quiz"))
        self.quiz.setCheckable(True)
        self.quiz.setChecked(player.quiz)
        describe(self.quiz, tr("Quiz"), tr("Hide each decision until it has been predicted."))
        on_click(self.quiz, self._switch_quiz)
        words = holder(column(self.caption, self.answers, self._progress))
        words.setFixedHeight(round(58 * zoom))
        buttons = row(*self.buttons.values())
        buttons.setSpacing(0)
        controls = row(buttons, self.scrubber, self.position, speed, self.level, self.quiz)
        self.setLayout(layout := column(words, controls))
        layout.setContentsMargins(12, 6, 10, 6)
        layout.setSpacing(3)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        for signal in (session.step_changed, session.view_changed, player.playing_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _button(self, name: str, title: str, slot: Callable[[], None]) -> QToolButton:
        button = QToolButton()
        button.setAutoRepeat(name in ("back", "forward"))
        button.setIcon(icon(name, self._session.appearance.theme.ink))
        button.setIconSize(QSize(20, 20))
        describe(button, title)
        on_click(button, slot)
        return button

    def play_or_pause(self) -> None:
        session = self._session
        if session.player.playing:
            session.player.pause()
        elif session.run is not None:
            session.player.play()
        elif session.runner.state is not RunState.RUNNING:
            session.start_run()

    def _switch_quiz(self) -> None:
        session = self._session
        session.player.set_quiz(self.quiz.isChecked())
        if session.player.quiz and session.run and not session.player.has_questions:
            session.set_view(level=Level.POINT)

    def _refresh(self) -> None:
        session, player = self._session, self._session.player
        count, step = len(player.timeline), player.step
        self.caption.say(*self._sentence())
        self._show_progress()
        not_run = None if count else tr("Run an algorithm first.")
        at_start = tr("This is the first step.") if player.index == 0 else None
        at_end = tr("This is the last step.") if player.at_end else None
        for name, reason in (("first", at_start), ("back", at_start)):
            enable(self.buttons[name], not_run or reason)
        for name, reason in (("forward", at_end), ("last", at_end)):
            enable(self.buttons[name], not_run or reason)
        enable(self.scrubber, not_run)
        picture = icon("pause" if player.playing else "play", session.appearance.theme.paper)
        self.buttons["play"].setIcon(picture)
        self.scrubber.blockSignals(True)
        self.scrubber.setRange(0, max(count - 1, 0))
        self.scrubber.setValue(player.index)
        self.scrubber.blockSignals(False)
        position = f"{number(player.index + 1)}/{number(count)}" if count else ""
        if step is not None and step.iteration and session.document.settings.task is Task.CLUSTER:
            position = tr(
                "Iteration {iteration} · {position}", iteration=step.iteration, position=position
            )
        self.position.setText(position)
        choose(self.level, int(player.level))

    def _show_progress(self) -> None:
        control = self._session.jobs.control(KIND)
        running = self._session.runner.state is RunState.RUNNING
        self._progress.setVisible(running)
        if running and control is not None:
            show_progress(self._progress, control.share)
            self.caption.say(f"{tr('Running…')} {control.activity}".strip(), "muted")
            self._poll.start()

    def _sentence(self) -> tuple[str, str]:
        session = self._session
        step, run = session.player.step, session.runner.shown_run
        if step is not None:
            return quiz_sentence(session) or (str(step.message), "")
        if run is not None and run.error is not None:
            return str(run.error.message), "bad"
        if not len(session.document):
            return tr(
                "Place some points, or open something from the Data or Examples menu."
            ), "muted"
        return {
            RunState.RUNNING: tr("Running…"),
            RunState.CANCELLED: tr("The run was cancelled. Press Run to start it again."),
            RunState.OUT_OF_DATE: tr(
                "The result is out of date: this run is too slow to follow each edit. Press Run."
            ),
        }.get(session.runner.state, tr("Press Run to watch the algorithm step by step.")), "muted"
