"""Under the canvas: the step's sentence or the quiz, and the controls that move through steps."""

from functools import partial

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QIcon, QResizeEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QLabel,
    QProgressBar,
    QSizePolicy,
    QSlider,
    QToolButton,
    QWidget,
)

from knnlab.core.algorithm import Task
from knnlab.core.errors import TooFewPointsError
from knnlab.core.narration.steps import LEVEL_NAMES, Level
from knnlab.core.problem import cluster_name
from knnlab.i18n import number, tr
from knnlab.ui.canvas.painter import class_icon, marker_icon
from knnlab.ui.state.runner import RUN_JOB, RunState
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import (
    Action,
    button,
    choose,
    combo,
    describe,
    enable,
    icon,
    label,
    on_click,
    set_tone,
    show_progress,
    timer,
    tooltip,
)
from knnlab.ui.widgets.layout import column, empty, holder, row, show_all

_MOST_BUTTONS = 6


def _is_clustering(session: Session) -> bool:
    return session.display.drawn.document.settings.task is Task.CLUSTER


def _answer_name(session: Session, label: int) -> str:
    classes = session.display.drawn.document.classes
    return cluster_name(label) if _is_clustering(session) else classes[label].name


def quiz_sentence(session: Session) -> tuple[str, str] | None:
    """The words and their tone, if the quiz has something to say."""
    drawn, playback = session.display.drawn, session.display.playback
    run, step = drawn.run, drawn.step
    if run is None or step is None:
        return None
    if playback.question is not None and playback.question.decides is not None:
        name = run.prepared.problem.name(playback.question.decides)
        if _is_clustering(session):
            return tr("Which cluster will {name} join?", name=name), "heading"
        return tr("Which class will {name} get?", name=name), "heading"
    if playback.verdict is None:
        return None
    if playback.verdict.right:
        return tr("Right! {reason}", reason=step.message), "good"
    guess = _answer_name(session, playback.verdict.guess)
    return tr("No, not {guess}. {reason}", guess=guess, reason=step.message), "bad"


class QuizButtons(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._row = row()
        self.setLayout(self._row)
        session.follow(self._refresh, "playback.question")

    def _refresh(self) -> None:
        session, asked = self._session, self._session.display.playback.question
        empty(self._row)
        self.setVisible(asked is not None)
        if asked is None:
            return
        classes = session.display.drawn.document.classes
        count = len(classes if asked.centres is None else asked.centres)
        names = {label: _answer_name(session, label) for label in range(count)}
        tip = tr("Predict this, and see what happens.")
        if count > _MOST_BUTTONS:
            choices = combo(tr("Your prediction"), tip, names, session.player.answer, chosen=None)
            choices.setPlaceholderText(tr("Your prediction"))
            self._row.addWidget(choices, 1)
        else:
            for each, name in names.items():
                answer = partial(session.player.answer, each)
                self._row.addWidget(button(name, tip, answer, icon=self._icon(each)))
        self._row.addStretch(2)

    def _icon(self, label: int) -> QIcon:
        session = self._session
        if _is_clustering(session):
            return marker_icon("plus", session.appearance.cluster_colour(label))
        return class_icon(session.appearance, session.display.drawn.document.classes, label)


def _in_iteration(iteration: int, position: str) -> str:
    return tr("Iteration {iteration} · {position}", iteration=iteration, position=position)


class Caption(QLabel):
    """The step's sentence. A long one shrinks to fit, so that the canvas never moves."""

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
    """The player's bar: the sentence or the quiz, above the step buttons and the slider."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("transport")
        self._session, player, zoom = session, session.player, session.appearance.zoom
        self.caption = Caption(round(15 * zoom))
        self.answers = QuizButtons(session)
        self._progress = QProgressBar(textVisible=False)
        self._progress.setAccessibleName(tr("Progress"))
        self.cancel = button(tr("Cancel"), tr("Stop this work."), session.cancel_run, "flat")
        self._poll = timer(self, self._refresh, 100)
        self.buttons: dict[str, QToolButton] = {}
        self._add_button("first", tr("First step"), player.first)
        self._add_button("back", tr("Step back"), player.back)
        self._add_button("play", tr("Play or pause"), session.play_or_pause)
        self._add_button("forward", tr("Step forward"), player.forward)
        self._add_button("last", tr("Last step"), player.last)
        self.buttons["play"].setProperty("tone", "primary")
        self.scrubber = QSlider(Qt.Orientation.Horizontal)
        self.scrubber.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scrubber.setMinimumWidth(50)
        self.scrubber.valueChanged.connect(player.seek)
        self.scrubber.sliderReleased.connect(self._refresh)  # a quiz may have held it back
        describe(self.scrubber, tr("Step"), tr("Drag to move through the steps."))
        self.position = label(tone="muted", alignment=Qt.AlignmentFlag.AlignCenter)
        self._position_width = self.fontMetrics().horizontalAdvance(_in_iteration(8, "88/888"))
        levels = {int(level): name for level, name in LEVEL_NAMES.items()}
        tip = tr("How much one step shows: one point, one phase, or a whole iteration.")
        self.level = combo(tr("Step size"), tip, levels, self._set_level, letters=0)
        self.level.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.quiz = QToolButton()
        self.quiz.setText(tr("Quiz"))
        self.quiz.setCheckable(True)
        describe(self.quiz, tr("Quiz"), tr("Hide each decision until it has been predicted."))
        on_click(self.quiz, lambda: session.set_quiz(self.quiz.isChecked()))
        self._words = holder(row(column(self.caption, self.answers, self._progress), self.cancel))
        self.k: QWidget | None = None
        self._is_bare = False
        unfold, tip = (
            partial(session.arrange, controls=True),
            tr("Show the toolbar and the panels."),
        )
        self._more = button(tr("Controls (F4)"), tip, unfold, "flat")
        stepping = row(*self.buttons.values(), spacing=0), self.scrubber, self.position
        self._controls = row(*stepping, self.level, self.quiz, self._more)
        # These come with the first run. Their room is kept, or Play would leave the pointer.
        steppers = (each for name, each in self.buttons.items() if name != "play")
        self._for_steps = *steppers, self.scrubber, self.level
        for widget in self._for_steps:
            (policy := widget.sizePolicy()).setRetainSizeWhenHidden(True)
            widget.setSizePolicy(policy)
        self.setLayout(column(self._words, self._controls, margin=(12, 6, 10, 6), spacing=3))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        drawn = "drawn.document", "drawn.run", "drawn.step"
        session.follow(self._refresh, "playback", "run_state", "view.level", *drawn)

    def set_bare(self, bare: bool) -> None:
        """Suit a window without its side panel: show k, and give the sentence fewer lines."""
        if bare and self.k is None:
            from knnlab.ui.method.panel import KControl

            self.k = KControl(self._session)
            self._controls.insertWidget(3, self.k)
        for widget in filter(None, (self.k, self._more)):
            widget.setHidden(not bare)
        self._words.setFixedHeight(round((44 if bare else 58) * self._session.appearance.zoom))
        self._is_bare = bare
        self._refresh()

    def _add_button(self, name: str, title: str, slot: Action) -> None:
        self.buttons[name] = widget = describe(QToolButton(), title)
        widget.setAutoRepeat(name in ("back", "forward"))
        widget.setIcon(icon(name, self._session.appearance.theme.ink))
        widget.setIconSize(QSize(20, 20))
        on_click(widget, slot)

    def _set_level(self, level: int) -> None:
        self._session.set_view(level=Level(level))

    def _refresh(self) -> None:
        session, playback = self._session, self._session.display.playback
        count, step = playback.count, session.display.drawn.step
        self.quiz.setChecked(playback.quiz)
        self.caption.say(*self._sentence())
        self._show_progress()
        has_run = session.display.run_state is not RunState.NOT_RUN
        show_all(has_run or self._is_bare, *self._for_steps)
        not_run = None if count else tr("Run an algorithm first.")
        at_start = tr("This is the first step.") if playback.index == 0 else None
        at_end = tr("This is the last step.") if playback.at_end else None
        reasons = {"first": at_start, "back": at_start, "forward": at_end, "last": at_end}
        for name, reason in reasons.items():
            enable(self.buttons[name], not_run or reason)
        enable(self.scrubber, not_run)
        symbol = icon("pause" if playback.playing else "play", session.appearance.theme.paper)
        self.buttons["play"].setIcon(symbol)
        with QSignalBlocker(self.scrubber):
            self.scrubber.setRange(0, max(count - 1, 0))
            self.scrubber.setValue(playback.index)
        position = f"{number(playback.index + 1)}/{number(count)}" if count else ""
        if step is not None and step.iteration and session.document.settings.task is Task.CLUSTER:
            position = _in_iteration(step.iteration, position)
        self.position.setText(position)
        self.position.setMinimumWidth(max(self._position_width, self.position.sizeHint().width()))
        choose(self.level, int(session.view.level))

    def _show_progress(self) -> None:
        control = self._session.jobs.control(RUN_JOB)
        running = self._session.display.run_state is RunState.RUNNING
        show_all(running, self._progress, self.cancel)
        if running and control is not None:
            show_progress(self._progress, control.share)
            self.caption.say(f"{tr('Running…')} {control.activity}".strip(), "muted")
            self._poll.start()

    def _sentence(self) -> tuple[str, str]:
        session = self._session
        step, run = session.display.drawn.step, session.display.drawn.run
        if step is not None:
            return quiz_sentence(session) or (str(step.message), "")
        if run is not None and run.error is not None:
            return str(run.error.message), "" if isinstance(run.error, TooFewPointsError) else "bad"
        return self._hint(), "muted"

    def _hint(self) -> str:
        """What to do, when there is no step to tell of."""
        if not len(self._session.document):
            return tr("Place some points, or open something from the Data or Examples menu.")
        return {
            RunState.RUNNING: tr("Running…"),
            RunState.CANCELLED: tr("The run was cancelled. Press Run to start it again."),
            RunState.OUT_OF_DATE: tr(
                "The result is out of date: this run is too slow to follow each edit. Press Run."
            ),
        }.get(self._session.display.run_state, tr("Press Run to watch the algorithm step by step."))
