"""The loop of Ask me: a question for each state of the document, and its run in the background."""

import time
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, QSettings, Signal

from knnlab.analysis.answers import AnswerProgress, differ_only_in_answers, question_about
from knnlab.core.asking.curve import why_no_questions
from knnlab.core.asking.strategies import STRATEGIES, Question, default_strategy, needs_clustering
from knnlab.core.errors import InputError
from knnlab.core.problem import Clustering
from knnlab.document import edits
from knnlab.document.changes import ANNOTATIONS, differences
from knnlab.document.model import Document
from knnlab.i18n import Text, msg
from knnlab.ui.state.runner import RunState
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import timer

KIND = "question"
# Nobody has read a question sooner than this, so such an answer was meant for the one before.
READING_SECONDS = 0.25
# The last pair stays on show for this long while the next is sought, so that nothing flickers.
_PATIENCE_MILLISECONDS = 400
_NOT_ASKED_ABOUT = ANNOTATIONS - {"skipped"}


@dataclass(frozen=True)
class Pause:
    """Why no question is on show."""

    reason: Text
    is_cancelled: bool = False
    is_exhausted: bool = False


class QuestionLoop(QObject):
    """Seeks a question for each state of the document, and turns its answer into a link.

    With neither a `question` nor a `pause`, the next question is a moment away.
    """

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.question: Question | None = None  # about the document as it is now
        self.pause: Pause | None = Pause("")
        self._progress: AnswerProgress | None = None
        self._active = False
        self._sought_for: Document | None = None
        self._shown_at = 0.0
        self._patience = timer(self, self._wait, _PATIENCE_MILLISECONDS)
        session.watch(self._begin, "lab_number")
        session.watch(self._follow, "document", "drawn.run", "run_state")

    @property
    def progress(self) -> AnswerProgress | None:
        """The stock of answers. It may be a few behind the document, but has the same rows."""
        known = self._progress
        fits = known is not None and differ_only_in_answers(known.document, self._session.document)
        return known if fits else None

    @property
    def strategy(self) -> str:
        algorithm = self._session.document.settings.algorithm
        saved = str(QSettings().value(f"ask/strategies/{algorithm}"))
        return saved if saved in STRATEGIES else default_strategy(algorithm)

    def set_strategy(self, key: str) -> None:
        QSettings().setValue(f"ask/strategies/{self._session.document.settings.algorithm}", key)
        self.resume()

    def set_active(self, active: bool) -> None:
        self._active = active
        self._withdraw()
        self._follow()

    def resume(self) -> None:
        self._withdraw()
        if self._session.display.run_state is RunState.CANCELLED:
            self._session.start_run(play=False)
        self._follow()

    @property
    def has_been_read(self) -> bool:
        return self.question is not None and time.monotonic() - self._shown_at >= READING_SECONDS

    def answer(self, same: bool | None) -> None:
        """Link the pair on show, or skip it if `same` is None."""
        if (question := self.question) is None or not self.has_been_read:
            return
        session, document = self._session, self._session.document
        session.player.last()
        if session.selection:
            session.select()
        if same is None:
            first, second = document.ids[[question.row, question.other]].tolist()
            skipped = (*document.skipped, (first, second))
            session.edit(msg("Skip a question"), replace(document, skipped=skipped))
        else:
            title = msg("Answer “same”") if same else msg("Answer “different”")
            session.edit(title, edits.link(document, question.row, question.other, same))

    def forget_skipped(self) -> None:
        self._session.apply(msg("Ask the skipped pairs again"), replace, skipped=())

    def _begin(self) -> None:
        self._progress = None
        self.set_active(self._active)

    def _withdraw(self) -> None:
        """Take the question back at once, so that no answer can land on an outdated pair."""
        self.question = self._sought_for = None
        self._patience.stop()
        self._session.jobs.drop(KIND)

    def _follow(self) -> None:
        if self._active:
            document, earlier = self._session.document, self._sought_for
            if earlier is not None and differences(earlier, document, _NOT_ASKED_ABOUT):
                self._withdraw()
            self._take_stock()
            self._seek()
        self.changed.emit()

    def _take_stock(self) -> None:
        # Between two quick answers the run on show is already out of date, but is the best yet.
        run, progress = self._session.display.drawn.run, self._progress
        if run is not None and (progress is None or progress.document is not run.document):
            self._progress = AnswerProgress.of(run, progress)
        if self.progress is None:  # it is of other rows, so the next must not build on it
            self._progress = None

    def _seek(self) -> None:
        """Start the search for a question, or the run that it needs, or say why there is none."""
        session, document = self._session, self._session.document
        state, run, strategy = session.display.run_state, session.run, self.strategy
        if useless := why_no_questions(document.settings.method):
            self._stop(Pause(useless))
        elif len(document) < 2:
            self._stop(Pause(msg("Add some points, and knnlab will ask which belong together.")))
        elif run is not None and run.error is not None:
            self._withdraw()
            self._failed(run.error)
        elif state in (RunState.NOT_RUN, RunState.OUT_OF_DATE):
            session.start_run(play=False)  # which comes back here
        elif self._sought_for is not None:
            return
        elif state is RunState.CANCELLED:
            self._cancelled()
        elif run is None and (needs_clustering(strategy) or self.progress is None):
            self._expect()  # the first run builds the graph that the questions then share
        else:
            self._sought_for = document
            self._expect()
            found = run.result if run is not None and isinstance(run.result, Clustering) else None
            session.jobs.submit(
                KIND,
                partial(question_about, document, strategy, found),
                self._found,
                failed=self._failed,
                cancelled=self._cancelled,
                title=msg("Choosing a question"),
            )

    def _expect(self) -> None:
        """Say that a question is being sought: at once, unless the last pair is still on show."""
        if self.pause is not None or self.progress is None:
            self._wait()
        elif not self._patience.isActive():
            self._patience.start()

    def _wait(self) -> None:
        self._stop(Pause(msg("Looking for the most useful question…")))

    def _found(self, question: Question | None) -> None:
        if question is None:
            nothing = msg("Nothing is left to ask: every pair is linked, implied or skipped.")
            self._stop(Pause(nothing, is_exhausted=True))
        else:
            self._patience.stop()
            self.question, self.pause, self._shown_at = question, None, time.monotonic()
            self.changed.emit()

    def _failed(self, error: InputError) -> None:
        self._stop(Pause(error.message))

    def _cancelled(self) -> None:
        self._stop(Pause(msg("Cancelled."), is_cancelled=True))

    def _stop(self, pause: Pause) -> None:
        self._patience.stop()
        self.pause = pause
        self.changed.emit()
