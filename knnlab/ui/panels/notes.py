"""A lab's notes: a pupil reads them here, and a teacher writes them."""

from dataclasses import dataclass, replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from knnlab.document.model import Document, Notes
from knnlab.i18n import LANGUAGES, language, msg, tr
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, choose, column, combo, describe, label, row

_AS_A_PAGE = "QPlainTextEdit { border: none; background: transparent; }"


def with_notes(document: Document, code: str, notes: Notes) -> Document:
    """Blank notes are removed, so that readers of that language get another."""
    changed = {**document.notes, code: notes}
    changed = {key: each for key, each in changed.items() if each != Notes()}
    return document if changed == document.notes else replace(document, notes=changed)


@dataclass(frozen=True)
class NotesState:
    writing_in: str | None = None  # a language; None while they are only read


class NotesPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("notes")
        self._session = session
        self._gesture = object()  # what is typed in one sitting makes one undo
        self.heading = label(tone="heading", wrap=True)
        self.title = QLineEdit(placeholderText=tr("Title"))
        describe(self.title, msg("Title"), msg("The title of the lesson, in this language."))
        self.language = combo(
            msg("Language of the notes"),
            msg("Each reader sees the notes in their own language, if you have written them."),
            LANGUAGES,
            self._change_language,
        )
        self.toggle = button(msg("Write"), msg("Write notes to save with this lab."), self._toggle)
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setAccessibleName(tr("Notes"))
        self.text.setMinimumHeight(3 * self.fontMetrics().height())
        top = row(self.heading, self.language, self.toggle)
        for stretchy in (self.heading, self.language):
            top.setStretchFactor(stretchy, 1)
        self.setLayout(column(top, self.title, self.text, margin=8))
        self.title.textEdited.connect(self._store)
        self.text.textChanged.connect(self._store)
        session.watch(self._show, "document.notes")
        session.watch(self._arrange, NotesState)
        self._arrange()

    @property
    def _writing_in(self) -> str | None:
        return self._session.panel_state(NotesState).writing_in

    def _toggle(self) -> None:
        if self._writing_in:
            self._change_language(None)
            return
        written = (
            code for code in (language(), *LANGUAGES) if code in self._session.document.notes
        )
        self._change_language(next(written, language()))
        self.text.setFocus()

    def _change_language(self, code: str | None) -> None:
        self._session.set_panel_state(NotesState(code))

    def _arrange(self) -> None:
        writing, self._gesture = self._writing_in is not None, object()
        choose(self.language, self._writing_in or language())
        self.heading.setVisible(not writing)
        self.title.setVisible(writing)
        self.language.setVisible(writing)
        self.toggle.setText(tr("Done") if writing else tr("Write"))
        self.toggle.setAccessibleName(self.toggle.text())
        self.text.setReadOnly(not writing)
        self.text.setStyleSheet("" if writing else _AS_A_PAGE)
        # A click in the text leaves the keys to the player, unless it is being written.
        self.text.setFocusPolicy(Qt.FocusPolicy.StrongFocus if writing else Qt.FocusPolicy.TabFocus)
        self.text.setPlaceholderText(
            tr("Write what to look at, and what to try. The lab is saved at the step on show.")
        )
        if not writing:
            self.text.clearFocus()
        self._show()

    def _show(self) -> None:
        document = self._session.document
        code = self._writing_in
        notes = (document.notes.get(code) if code else document.readable_notes) or Notes()
        self.heading.setText(notes.title)
        # Setting the same text again would move the cursor and the scroll bar.
        if self.title.text() != notes.title:
            self.title.setText(notes.title)
            self.title.setCursorPosition(0)
        if self.text.document().toRawText() != notes.text.replace("\n", "\u2029"):
            self.text.blockSignals(True)
            self.text.setPlainText(notes.text)
            self.text.blockSignals(False)

    def _store(self) -> None:
        # `toPlainText` would turn the no-break spaces of French into ordinary ones.
        text = self.text.document().toRawText().replace("\u2029", "\n")
        code, session = self.language.currentData(), self._session
        changed = with_notes(session.document, code, Notes(self.title.text(), text))
        session.edit(msg("Write notes"), changed, self._gesture)
