"""Writing a lesson in the strip's place, so that the lab stays at hand for the set-ups."""

from collections.abc import Callable
from functools import partial
from textwrap import shorten

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QPlainTextEdit, QPushButton, QWidget

from knnlab.document import lesson as lessons
from knnlab.document.model import Card, CardText, Notes, Setup
from knnlab.i18n import LANGUAGES, Text, msg, tr
from knnlab.ui.lessons.commands import current_setup, show_setup, stop_writing
from knnlab.ui.state.display import Writing
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import Action, button, choose, combo, describe, fill, icon
from knnlab.ui.widgets.dialog import ask
from knnlab.ui.widgets.layout import column, grid, holder, row


class _Field(QPlainTextEdit):
    def __init__(self, name: Text, hint: Text, changed: Action) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=str(hint))
        describe(self, name, hint)
        self.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 12)
        self.textChanged.connect(changed)

    @property
    def value(self) -> str:
        # `toPlainText` would turn the no-break spaces of French into ordinary ones.
        return self.document().toRawText().replace("\u2029", "\n")

    def show_text(self, text: str) -> None:
        # Setting the same text again would move the cursor and the scroll bar.
        if self.value != text:
            with QSignalBlocker(self):
                self.setPlainText(text)


def _lines(text: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in text.split("\n") if line.strip())


class LessonEditor(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._gesture = object()  # what is typed on one page in one language makes one undo
        self.pages = combo(msg("Card"), msg("The page that you are writing."), {}, self._open_page)
        self.pages.view().setMinimumWidth(60 * self.fontMetrics().averageCharWidth())
        tip = msg("Add a card after this one, set up as the lab is now.")
        self.add = button(msg("+ Card"), tip, self._add)
        self.earlier = self._tool("arrow-up", msg("Move the card earlier"), partial(self._move, -1))
        self.later = self._tool("arrow-down", msg("Move the card later"), partial(self._move, 1))
        self.delete = self._tool("erase", msg("Delete the card"), self._delete)
        name = msg("Language of the lesson")
        tip = msg("Each reader sees the lesson in their own language, if you have written it.")
        self.language = combo(name, tip, LANGUAGES, self._change_language, letters=7)
        tip = msg("Go back to the start of the lesson, to try it or to save it.")
        self.done = button(msg("Done"), tip, self._finish, "primary")
        tools = self.add, self.earlier, self.later, self.delete, self.language, self.done
        top = row(self.pages, *tools, stretch={self.pages: 1})
        self._notes, self._card = self._notes_form(), self._card_form()
        self.setLayout(column(top, self._notes, self._card))
        session.watch(self._show, "document.notes", "document.lesson")
        session.follow(self._begin_sitting, Writing)

    def _tool(self, icon_name: str, name: Text, slot: Callable[[], None]) -> QPushButton:
        symbol = icon(icon_name, self._session.appearance.theme.ink)
        return button("", name, slot, icon=symbol, accessibleName=str(name))

    def _notes_form(self) -> QWidget:
        self.title = QLineEdit(placeholderText=tr("Title"))
        describe(self.title, msg("Title"), msg("The title of the lesson, in this language."))
        self.title.textEdited.connect(self._store_notes)
        hint = msg("What the lab is about. The reader sees this before the cards.")
        self.text = _Field(msg("Notes"), hint, self._store_notes)
        return holder(column(self.title, self.text))

    def _card_form(self) -> QWidget:
        store = self._store_card
        self.task = _Field(msg("Task"), msg("The task: what to predict, or what to do."), store)
        hint = msg("The choices, one a line. None for an action.")
        self.choices = _Field(msg("Choices"), hint, store)
        hint = msg("The answer and its reason, hidden until then.")
        self.answer = _Field(msg("Answer"), hint, store)
        self.right = combo(msg("Right choice"), "", {}, self._set_right)
        self.setups = {
            "setup": self._setup_button("setup", msg("Lab for the task")),
            "outcome": self._setup_button("outcome", msg("Lab for the answer")),
        }
        under = self.setups["setup"], self.right, self.setups["outcome"]
        return holder(grid((self.task, self.choices, self.answer), under, stretch=(3, 2, 3)))

    def _setup_button(self, which: str, title: Text) -> QPushButton:
        tip = msg("The points, links, method, view and step that the reader gets at that moment.")
        opener = button(title, tip, lambda: None)
        opener.setMenu(menu := QMenu(opener))
        menu.addAction(tr("Take the lab as it is now"), partial(self._take, which))
        menu.addAction(tr("Show it"), partial(self._show_setup, which))
        menu.addAction(tr("Leave the lab as the reader has it"), partial(self._set, which, None))
        return opener

    @property
    def _page(self) -> int:
        """The page being written, or the last if an undo has taken that card away."""
        return min(self._session.panel_state(Writing).page, len(self._cards))

    @property
    def _cards(self) -> tuple[Card, ...]:
        return self._session.document.lesson.cards

    @property
    def _code(self) -> str:
        return self._session.panel_state(Writing).code or next(iter(LANGUAGES))

    def showEvent(self, event: QShowEvent) -> None:
        (self.task if self._page else self.title).setFocus()

    def _begin_sitting(self) -> None:
        self._gesture = object()
        self._show()

    def _show(self) -> None:
        page, cards, code = self._page, self._cards, self._code
        choose(self.language, code)
        tasks = (shorten(c.texts.get(code, c.text).task, 60, placeholder="…") for c in cards)
        numbered = {place: f"{place}. {task}" for place, task in enumerate(tasks, 1)}
        fill(self.pages, {0: tr("Introduction"), **numbered}, page)
        self.add.setEnabled(len(cards) < lessons.MOST_CARDS)
        self.earlier.setEnabled(page > 1)
        self.later.setEnabled(0 < page < len(cards))
        self.delete.setEnabled(page > 0)
        (self._notes if page else self._card).hide()
        (self._card if page else self._notes).show()
        if page:
            self._show_card(cards[page - 1])
            return
        notes = self._session.document.notes.get(code, Notes())
        if self.title.text() != notes.title:
            self.title.setText(notes.title)
        self.text.show_text(notes.text)

    def _show_card(self, card: Card) -> None:
        text = card.texts.get(self._code, CardText())
        self.task.show_text(text.task)
        self.answer.show_text(text.answer)
        if _lines(self.choices.value) != text.choices:
            self.choices.show_text("\n".join(text.choices))
        ticked = {at: f"✓ {each}" for at, each in enumerate(text.choices or card.text.choices)}
        right = -1 if card.right is None else card.right
        fill(self.right, {-1: tr("No right choice"), **ticked}, right)
        for which, opener in self.setups.items():
            is_set = getattr(card, which) is not None
            opener.setText(("✓ " if is_set else "") + opener.accessibleName())
            for action in opener.menu().actions()[1:]:
                action.setEnabled(is_set)

    def _open_page(self, page: int) -> None:
        self._session.remember(Writing, page=page)

    def _change_language(self, code: str) -> None:
        self._session.set_panel_state(Writing(code, self._page))

    def _store_notes(self) -> None:
        notes = Notes(self.title.text(), self.text.value)
        changed = lessons.with_notes(self._session.document, self._code, notes)
        self._session.edit(msg("Write notes"), changed, self._gesture)

    def _store_card(self) -> None:
        text = CardText(self.task.value, _lines(self.choices.value), self.answer.value)
        changed = lessons.with_card_text(self._session.document, self._page, self._code, text)
        self._session.edit(msg("Write a card"), changed, self._gesture)

    def _add(self) -> None:
        page, card = self._page, Card(setup=current_setup(self._session))
        self._session.apply(msg("Add a card"), lessons.add_card, page, card)
        self._open_page(page + 1)
        self.task.setFocus()

    def _move(self, by: int) -> None:
        self._session.apply(msg("Move a card"), lessons.move_card, self._page, self._page + by)
        self._open_page(self._page + by)

    def _delete(self) -> None:
        self._session.apply(msg("Delete the card"), lessons.delete_card, self._page)
        self._open_page(self._page)

    def _set(self, name: str, value: Setup | int | None) -> None:
        self._session.apply(msg("Change a card"), lessons.change_card, self._page, **{name: value})

    def _set_right(self, place: int) -> None:
        self._set("right", None if place < 0 else place)

    def _take(self, which: str) -> None:
        self._set(which, current_setup(self._session))

    def _show_setup(self, which: str) -> None:
        setup = getattr(self._cards[self._page - 1], which)
        self._before_replacing(partial(show_setup, self._session, setup))

    def _finish(self) -> None:
        session = self._session
        document, stop = session.document, partial(stop_writing, session)
        if lessons.setup_at(document.lesson, 0) is None:
            stop()
        elif not lessons.is_held(document) and lessons.is_held(document, session.saved):
            stop(keep_lab=True)  # the file opens on this lab, and the next save must hold it too
        else:
            self._before_replacing(stop)

    def _before_replacing(self, then: Callable[[], None]) -> None:
        """Call `then`, after asking what to do with changes to the lab that no card holds."""
        if lessons.is_held(self._session.document, self._session.saved):
            then()
            return
        self._open_page(page := max(self._page, 1))

        def keep(which: str) -> None:
            self._take(which)
            then()

        question = tr(
            "The lab has changes that no card holds. Keep them in card {number}?", number=page
        )
        answers = {
            tr("For its task"): partial(keep, "setup"),
            tr("For its answer"): partial(keep, "outcome"),
        }
        ask(self.window(), tr("Unsaved changes"), question, answers, {tr("Discard"): then})
