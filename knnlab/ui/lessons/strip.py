"""The strip above the canvas: a lab's notes, then its cards one at a time."""

from functools import lru_cache, partial
from html import escape

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFont, QKeySequence, QShortcut
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy, QWidget

from knnlab.document.model import Card, Lesson, Notes
from knnlab.i18n import msg, tr
from knnlab.ui.lessons.commands import reveal, start_writing, turn_to
from knnlab.ui.state.display import Writing
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, combo, icon, label, say
from knnlab.ui.widgets.layout import column, empty, holder, row, scroller

_MOST_LINES = 5  # a longer text scrolls


def _paragraph(text: str, lead: str = "", colour: str = "") -> str:
    """Rich text: an optional lead in bold, then the text. Both are escaped."""
    lead = lead and f'<b style="color: {colour}">{escape(lead)}</b> '
    return f'<p style="white-space: pre-wrap">{lead}{escape(text.strip())}</p>'


@lru_cache(maxsize=256)  # each turn of a card asks again for those of the whole lesson
def _height(paragraph: str, font: QFont, width: int) -> int:
    ruler = QLabel(paragraph, wordWrap=True, textFormat=Qt.TextFormat.RichText)
    ruler.setFont(font)
    return ruler.heightForWidth(width)


class LessonStrip(QWidget):
    """The reader of a lesson or, while it is being written, its editor."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.reader = CardReader(session)
        self.editor: QWidget | None = None
        self._column = column(self.reader, margin=(10, 6, 8, 6))
        self.setLayout(self._column)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setObjectName("lesson")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        rule = session.appearance.theme.rule
        self.setStyleSheet(f"#lesson {{ border-bottom: 1px solid {rule} }}")
        session.follow(self._arrange, Writing)

    def _arrange(self) -> None:
        writing = self._session.panel_state(Writing).code is not None
        if writing and self.editor is None:
            from knnlab.ui.lessons.editor import LessonEditor

            self.editor = LessonEditor(self._session)
            self._column.addWidget(self.editor)
        self.reader.setHidden(writing)
        if self.editor is not None:
            self.editor.setVisible(writing)


class CardReader(QWidget):
    """One page of a lesson. It keeps one height for them all, so that the plot stays still."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.text = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._scroller = scroller(self.text)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._scroller.setAccessibleName(tr("Lesson"))
        self.counter = label(tone="muted")
        self.answers: list[QWidget] = []
        self._buttons: list[QWidget] = []
        self._menu: QWidget | None = None
        self._answer_row = row()
        self._answer_box = holder(self._answer_row)
        self._answer_box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        tip = msg("This card has set up the lab in place of your changes. Undo brings them back.")
        self.restore = button(msg("Bring back my changes"), tip, session.undo, "flat")
        tip = msg("Write the notes and the cards.")
        self.write = button(msg("Write"), tip, partial(start_writing, session), "flat")
        tip, arrow = (
            msg("Go back in the lesson (Ctrl+←)."),
            icon("back", session.appearance.theme.ink),
        )
        self.back = button("", tip, self._back, icon=arrow, accessibleName=tr("Back"))
        self.next = button(msg("Next"), msg("Go on with the lesson (Ctrl+→)."), self._next)
        buttons = self.restore, self.write, self.back, self.next
        controls = row(self.counter, self._answer_box, *buttons, stretch={self._answer_box: 1})
        self._controls = holder(controls)
        self.setLayout(column(self._scroller, self._controls, spacing=3))
        for watched in (self._scroller, self._answer_box, self.next):
            watched.installEventFilter(self)
        for keys, target in (("Ctrl+Left", self.back), ("Ctrl+Right", self.next)):
            QShortcut(QKeySequence(keys), target).activated.connect(target.click)
        session.follow(self._show, "document.notes", "document.lesson")

    @property
    def _lesson(self) -> Lesson:
        return self._session.document.lesson

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self.next:  # a second click would pass a card that nobody has read
            return event.type() == QEvent.Type.MouseButtonDblClick
        if event.type() == QEvent.Type.Resize:
            self._fit_height() if watched is self._scroller else self._fit_answers()
        return False

    def _introduction(self) -> str:
        notes = self._session.document.readable_notes or Notes()
        if notes == Notes() and not self._lesson.cards:
            return _paragraph(tr("This lab has no lesson. Press Write to give it notes and cards."))
        return _paragraph(notes.text, notes.title and f"{notes.title} –")

    def _answer(self, card: Card, guess: int | None) -> str:
        theme = self._session.appearance.theme
        if guess is None or card.right is None:
            return _paragraph(card.text.answer, tr("Answer:"), theme.accent)
        if guess == card.right:
            return _paragraph(card.text.answer, tr("Right!"), theme.good)
        return _paragraph(card.text.answer, tr("Not so."), theme.bad)

    def _words(self) -> str:
        lesson, card = self._lesson, self._lesson.card
        if card is None:
            return self._introduction()
        return self._answer(card, lesson.guess) if lesson.revealed else _paragraph(card.text.task)

    def _fit_height(self) -> None:
        texts = [self._introduction()]
        for card in self._lesson.cards:
            guesses = {None, card.right, -1}  # each has its own opening words
            texts += [_paragraph(card.text.task), *(self._answer(card, each) for each in guesses)]
        height = partial(_height, font=QFont(self.text.font()), width=self._scroller.width())
        most = height(_paragraph("\n".join("x" * _MOST_LINES)))
        self._scroller.setFixedHeight(min(max(map(height, texts)), most))
        # Whichever of them show: their heights differ by a pixel or two in some fonts.
        self._controls.setFixedHeight(self.back.sizeHint().height() + 2)

    def _show(self) -> None:
        lesson, card = self._lesson, self._lesson.card
        self.text.setText(self._words())
        self._scroller.verticalScrollBar().setValue(0)
        self._fit_height()
        self.counter.setText(f"{lesson.page}/{len(lesson.cards)}" if card else "")
        is_open = card is not None and card.asks and not lesson.revealed
        self.restore.setVisible(lesson.set_aside)
        self.write.setVisible(card is None)
        self.back.setVisible(card is not None)
        self.next.setVisible(bool(lesson.cards))
        if is_open:
            title = tr("Pass")
        elif lesson.page == len(lesson.cards):
            title = tr("Next lesson") if lesson.sequel else tr("Other lessons…")
        else:
            title = tr("Next") if card else tr("Begin")
        say(self.next, title, "" if is_open else "primary")
        self.next.setAccessibleName(title)
        self._offer_answers()

    def _offer_answers(self) -> None:
        lesson, card, session = self._lesson, self._lesson.card, self._session
        self._buttons, self._menu = [], None
        empty(self._answer_row)
        if card is not None and card.is_action and not lesson.revealed:
            tip, show = tr("Try it first, then read the answer."), partial(reveal, session)
            self._buttons = [button(tr("Show the answer"), tip, show, "primary")]
        elif card is not None and card.text.choices:
            self._buttons = [self._choice(card, place) for place in range(len(card.text.choices))]
            self._menu = self._list(card)
            self._answer_row.addWidget(self._menu, 9)
        for each in self._buttons:
            self._answer_row.addWidget(each)
        self._answer_row.addStretch(1)
        self._fit_answers()

    def _fit_answers(self) -> None:
        """Show the choices as buttons or, when those do not fit, as a list."""
        needed = sum(each.sizeHint().width() + 6 for each in self._buttons)
        menu = self._menu if needed > self._answer_box.width() else None
        self.answers = self._buttons if menu is None else [menu]
        for each in filter(None, [*self._buttons, self._menu]):
            each.setVisible(each in self.answers)

    def _choice(self, card: Card, place: int) -> QPushButton:
        lesson, theme = self._lesson, self._session.appearance.theme
        text = card.text.choices[place]
        choice = button(text, tr("Your prediction"), partial(reveal, self._session, place))
        choice.setEnabled(not lesson.revealed)
        if lesson.revealed and place in (card.right, lesson.guess):
            is_wrong = card.right not in (None, place)
            colour = theme.bad if is_wrong else theme.good
            line = "line-through" if is_wrong else "none"
            choice.setStyleSheet(
                f"color: {colour}; border-color: {colour}; text-decoration: {line}"
            )
        return choice

    def _list(self, card: Card) -> QWidget:
        lesson, name = self._lesson, tr("Your prediction")
        answer = partial(reveal, self._session)
        choices = combo(name, "", dict(enumerate(card.text.choices)), answer, lesson.guess)
        choices.setPlaceholderText(name)
        choices.setEnabled(not lesson.revealed)
        return choices

    def _back(self) -> None:
        lesson = self._lesson
        turn_to(self._session, lesson.page if lesson.revealed else lesson.page - 1)

    def _next(self) -> None:
        from knnlab.examples.lessons import lesson_named

        lesson = self._lesson
        if lesson.page < len(lesson.cards):
            turn_to(self._session, lesson.page + 1)
        elif sequel := lesson_named(lesson.sequel):
            self._session.request_open(sequel)
        else:
            from knnlab.ui.lessons.gallery import show_gallery

            show_gallery(self._session, self.window())
