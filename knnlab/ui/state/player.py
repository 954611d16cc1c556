"""A cursor over the steps of a run."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QObject, QTimer, Signal

from knnlab.core.narration.exhibits import Mark, Marks
from knnlab.core.narration.steps import Level, Step
from knnlab.core.narration.trace import Timeline, Trace
from knnlab.document.run import Run

SPEEDS = (0.5, 1.0, 2.0, 4.0, 16.0)
_MILLISECONDS = {Level.POINT: 900, Level.PHASE: 1300, Level.ITERATION: 1300}
_FARTHEST_QUESTION = 200  # steps that a jump looks through, since each must be narrated


def _subjects(step: Step) -> set[int]:
    """The points on which a step focuses, each by itself."""
    marks = (each for each in step.exhibits if isinstance(each, Marks))
    return {int(each.rows[0]) for each in marks if each.mark is Mark.FOCUS and len(each.rows) == 1}


@dataclass(frozen=True)
class GuessOutcome:
    """How a pupil's prediction of the step on show turned out."""

    guess: int
    right: bool


@dataclass(frozen=True)
class Playback:
    """The player's state, as a value that widgets can watch."""

    index: int
    count: int
    playing: bool
    speed: float
    quiz: bool
    question: Step | None  # a later step, hidden until it is predicted
    verdict: GuessOutcome | None

    @property
    def at_end(self) -> bool:
        return self.index >= self.count - 1


class Player(QObject):
    """Moves through the steps of a run, by hand or on a timer. In a quiz it stops to ask.

    `reset`, `load`, `stop` and `set_level` are parts of the session's commands, and emit nothing.
    """

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.speed = 1.0
        self.quiz = False
        self.question: Step | None = None
        self.verdict: GuessOutcome | None = None
        self._asked = 0  # the index of `question`
        self._answered: set[int] = set()
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._advance)
        self.reset(Level.PHASE, None)

    def reset(self, level: Level, index: int | None) -> None:
        """Forget the run. The next one opens at step `index`, or at its last."""
        self.stop()
        self.level = level
        self._run: Run | None = None
        self._trace = Trace()
        self.timeline = Timeline(self._trace, level)
        self._expected: tuple[int | None, bool] | None = (index, False)
        self._paused_on: tuple[str, Step] | None = None  # an algorithm, and where a rerun opens
        self._show(0)

    def expect(self, *, play: bool) -> None:
        """Have the next run play from its first step, or else open at its last."""
        self._expected = (0, True) if play else (None, False)

    def load(self, run: Run | None, *, current: bool) -> None:
        """Take a run: at the expected step, else at its end, or where the last one was paused."""
        if run is self._run or (run is not None and run.trace is self._trace):
            self._run = run
            return
        self.stop()
        self._answered = set()
        self._run, self._trace = run, Trace() if run is None else run.trace
        self.timeline = Timeline(self._trace, self.level)
        last = max(len(self.timeline) - 1, 0)
        if run is not None and current and self._expected is not None:
            (index, play), self._expected = self._expected, None
            self._go(last if index is None or run.error else min(index, last))
            if play and not self.at_end:
                self._timer.start(self.interval)
        elif run and self._paused_on and self._paused_on[0] == run.document.settings.algorithm:
            self._show(self.timeline.like(self._paused_on[1]) if len(self.timeline) else 0)
        else:
            self._show(0 if self.quiz else last)

    @property
    def at_end(self) -> bool:
        return self.index >= len(self.timeline) - 1

    @property
    def playback(self) -> Playback:
        position = self.index, len(self.timeline)
        return Playback(*position, self.playing, self.speed, self.quiz, self.question, self.verdict)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def has_questions(self) -> bool:
        """Whether a step of this size, other than a point step, settles a label."""
        return any(step.decides is not None and step.level >= self.level for step in self._steps())

    @property
    def interval(self) -> int:
        """Milliseconds from one step to the next when playing."""
        return round(_MILLISECONDS[self.level] / self.speed)

    def seek(self, index: int) -> None:
        self.stop()
        index = min(max(index, 0), len(self.timeline) - 1)
        on_the_way = range(self.index, index)[:_FARTHEST_QUESTION] if self.quiz else ()
        if not any(map(self._ask_after, on_the_way)):
            self._go(index)
        self.changed.emit()

    def back(self) -> None:
        self.seek(self.index if self.question else self.index - 1)

    def forward(self) -> None:
        self.stop()
        self._advance()

    def first(self) -> None:
        self.seek(0)

    def last(self) -> None:
        self.seek(len(self.timeline) - 1)

    def play(self) -> None:
        if len(self.timeline) > 1 and not self.question:
            if self.at_end:
                self._go(0)
            self._timer.start(self.interval)
            self.changed.emit()

    def pause(self) -> None:
        self.stop()
        self.changed.emit()

    def stop(self) -> None:
        self._timer.stop()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._timer.setInterval(self.interval)
        self.changed.emit()

    def set_level(self, level: Level) -> None:
        if level is not self.level:
            earlier, self.level, self._answered = self.timeline, level, set()
            self.timeline = Timeline(self._trace, level)
            self._timer.setInterval(self.interval)
            self._go(self.timeline.same_moment(earlier, self.index) if len(earlier) else 0)

    def set_quiz(self, quiz: bool) -> None:
        self.quiz, self._answered = quiz, set()
        self._show(0 if quiz and self.at_end else self.index)
        self.changed.emit()

    def answer(self, guess: int) -> None:
        """Reveal the step that `question` held back."""
        asked = self.question
        if asked is not None and asked.labels is not None:
            self._answered.add(self._asked)
            self._go(self._asked)
            self.verdict = GuessOutcome(guess, bool(asked.labels[asked.decides] == guess))
            self.changed.emit()

    def _steps(self) -> Iterator[Step]:
        return (entry for entry in self._trace.entries if isinstance(entry, Step))

    def _advance(self) -> None:
        if not self.at_end and not (self.quiz and self._ask_after(self.index)):
            self._go(self.index + 1)
        if self.at_end or self.question:
            self.stop()
        self.changed.emit()

    def _ask_after(self, index: int) -> bool:
        """Stop at step `index` with a question, if the steps after it would give an answer away."""
        asked, following = index + 1, self.timeline[index + 1]
        if following.decides is None:
            # Several steps about one point, such as a query's distances and votes, lead to it.
            subjects = _subjects(self.timeline[index]) & _subjects(following)
            iteration = following.iteration
            ends = (s for s in self._steps() if s.decides in subjects and s.iteration == iteration)
            asked = self.timeline.like(end) if subjects and (end := next(ends, None)) else index
        if asked <= index or asked in self._answered or self.timeline[asked].decides is None:
            return False
        self._go(index)
        self._asked, self.question = asked, self.timeline[asked]
        return True

    def _go(self, index: int) -> None:
        """Show a step, and remember it as the place where a rerun opens."""
        self._show(max(index, 0))
        self._paused_on = None
        if self._run is not None and self.step is not None and not self.at_end:
            self._paused_on = self._run.document.settings.algorithm, self.step

    def _show(self, index: int) -> None:
        self.index = index
        self.step: Step | None = self.timeline[index] if len(self.timeline) else None
        self.question = self.verdict = None
