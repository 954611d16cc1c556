"""What the side panel says about the data: its problems, and what knnlab chose for it unasked."""

from functools import partial

from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from knnlab.document import edits
from knnlab.document.changes import ANNOTATIONS, differences
from knnlab.document.defaults import Choice, stated_choices
from knnlab.document.model import Document
from knnlab.document.sources import Content
from knnlab.i18n import msg
from knnlab.ui.state.display import Notice
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, label, lazily
from knnlab.ui.widgets.layout import column, empty, holder, row

_UNREAD = ANNOTATIONS | {"links", "labels", "start", "options", "algorithm", "seed"}
_FIX_STYLE = "QPushButton { text-align: left; padding: 2px 0; }"


class Notices(QWidget):
    """A card for each notice and for a failed run, with a button for each fix."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.shown: list[Notice] = []
        self._column = column()
        self.setLayout(self._column)
        self.hide()
        session.watch(self.refresh, "shown_notices", "drawn.run")

    def refresh(self) -> None:
        display = self._session.display
        notices, run = display.shown_notices, display.drawn.run
        # With steps on show, the caption is theirs; a notice with fixes says it better.
        if run is not None and run.error is not None and not any(n.blocking for n in notices):
            notices += [Notice(run.error.message)] if display.drawn.step is not None else []
        if [_words(notice) for notice in notices] != [_words(notice) for notice in self.shown]:
            empty(self._column)
            for position, notice in enumerate(notices):
                self._column.addWidget(self._card(position, notice))
        self.shown = notices
        self.setVisible(bool(notices))

    def _card(self, position: int, notice: Notice) -> QFrame:
        frame = QFrame()
        frame.setObjectName("notice" if notice.blocking else "warning")
        frame.setLayout(layout := column(label(notice.message, wrap=True), margin=8, spacing=0))
        for index, fix in enumerate(notice.fixes):
            mend = partial(self._fix, position, index)
            widget = button(
                fix.title, fix.title, mend, "flat", styleSheet=_FIX_STYLE, minimumWidth=1
            )
            layout.addWidget(widget)
        return frame

    def _fix(self, position: int, index: int) -> None:
        fix = self.shown[position].fixes[index]
        self._session.apply(fix.title, fix.edit)


def _words(notice: Notice) -> list[object]:
    return [notice.blocking, str(notice.message), *(str(fix.title) for fix in notice.fixes)]


def _line(choice: Choice) -> tuple[str, str]:
    return str(choice.message), str(choice.other_title)


def _compared_by(document: Document) -> Choice | None:
    """What its pictures or texts are compared by, and the function that gives the other way."""
    if not len(document):
        return None
    is_text = document.source.reads is Content.TEXT
    if document.source.family == "meaning":
        title = msg("Use the words") if is_text else msg("Use the pixels")
        return Choice("source", msg("Compared by meaning."), "by_words_or_pixels", title)
    if is_text or (document.source.grid is not None and document.pictures is not None):
        said = msg("Compared by words.") if is_text else msg("Compared by pixels.")
        return Choice("source", said, "by_meaning", msg("Use the meaning"))
    return None


class StatedChoices(QWidget):
    """One quiet line for each choice that was made for the user, with its undoing beside it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._document: Document | None = None
        self.shown: list[Choice] = []
        self.undoings: dict[str, QPushButton] = {}  # by setting
        self._column = column(spacing=0)
        self.setLayout(self._column)
        self.hide()
        session.watch(self.refresh, "document")

    def refresh(self) -> None:
        earlier, self._document = self._document, self._session.document
        if earlier is not None and not differences(earlier, self._document, _UNREAD):
            return
        choices = stated_choices(self._document)
        if compared := _compared_by(self._document):
            choices.insert(0, compared)
        if [_line(each) for each in choices] != [_line(each) for each in self.shown]:
            empty(self._column)
            self.undoings = {}
            for choice in choices:
                self._add_line(choice)
        self.shown = choices
        self.setVisible(bool(choices))

    def _add_line(self, choice: Choice) -> None:
        undoing = button(choice.other_title, choice.message, partial(self._undo, choice), "flat")
        words = label(choice.message, "muted", wrap=True)
        self._column.addWidget(holder(row(words, undoing, stretch={words: 1})))
        self.undoings[choice.setting] = undoing

    def _undo(self, choice: Choice) -> None:
        if choice.setting == "source":
            compare = lazily(f"knnlab.ui.importing.comparing:{choice.other_value}")
            compare(self._session, self.window())
            return
        self._session.apply(
            choice.other_title, edits.configure, **{choice.setting: choice.other_value}
        )
