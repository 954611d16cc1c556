"""The commands that take a reader or a remote through a lesson, and a teacher into writing it."""

from typing import Any

from knnlab.document.lesson import lab_of, last_step_of_card, moved, setup_at, setup_of
from knnlab.document.model import Lesson, Setup
from knnlab.document.view import Lab
from knnlab.i18n import LANGUAGES, Text, language, msg
from knnlab.ui.state.display import Writing
from knnlab.ui.state.session import Session


def turn_to(session: Session, page: int) -> None:
    """Show a page's task. A card without a set-up goes on from the work of the one before."""
    lesson = session.document.lesson
    is_finished = lesson.revealed or not (lesson.card and lesson.card.asks)
    goes_on = page == lesson.page + 1 and is_finished
    setup = lesson.cards[page - 1].setup if goes_on else setup_at(lesson, page)
    _move(session, msg("Go to another card"), setup, page=page, revealed=False, guess=None)


def reveal(session: Session, guess: int | None = None) -> None:
    """Show the card's answer, and the lab that goes with it."""
    if card := session.document.lesson.card:
        _move(session, msg("Show the answer"), card.outcome, revealed=True, guess=guess)


def show_setup(session: Session, setup: Setup) -> None:
    _move(session, msg("Set up the lab"), setup)


def _move(session: Session, title: Text, setup: Setup | None, **place: Any) -> None:
    document = moved(session.document, setup, saved=session.saved, **place)
    if setup is None:
        session.edit(title, document)
        return
    session.set_up(title, Lab(document, lab_of(setup).view))
    session.arrange(tab=setup.tab, study=setup.study, more_options=False, plot_enlarged=False)
    session.select(setup.selected)


def current_setup(session: Session) -> Setup:
    arrangement = session.display.arrangement
    return setup_of(session.lab, arrangement.tab, arrangement.study, session.selection.rows)


def start_writing(session: Session) -> None:
    """Open the editor in the reader's language, unless the lesson exists only in another."""
    document = session.document
    written = {*document.notes, *(code for card in document.lesson.cards for code in card.texts)}
    code = next((code for code in (language(), *LANGUAGES) if code in written), language())
    if document.lesson.page:
        _move(session, msg("Go to another card"), None, page=0, revealed=False, guess=None)
    session.set_panel_state(Writing(code, document.lesson.page))
    session.arrange(notes=True)


def stop_writing(session: Session, *, keep_lab: bool = False) -> None:
    """Close the editor, and go back to the lesson's start so that it can be tried or saved."""
    session.remember(Writing, code=None)
    if session.document.lesson.cards and not keep_lab:
        turn_to(session, 0)


def forward(session: Session) -> None:
    lesson, player = session.document.lesson, session.player
    card, setup, last = lesson.card, _setup_on_show(lesson), len(player.timeline) - 1
    is_open = card is not None and card.asks and not lesson.revealed
    if card is None or (is_open and not card.is_action):
        last = 0  # the steps would give the answer
    elif setup is not None:
        last = last_step_of_card(lesson, lesson.page, setup, player.timeline)
    if player.index < last:
        player.forward()
    elif is_open:
        reveal(session)
    elif lesson.page < len(lesson.cards):
        turn_to(session, lesson.page + 1)


def back(session: Session) -> None:
    """Step back as far as the step at which the card opened, then leave it."""
    lesson, player = session.document.lesson, session.player
    setup = _setup_on_show(lesson)
    opening = None if setup is None else setup.view.get("step")
    has_stepped = not player.at_end if opening is None else player.index != opening
    if player.index and (has_stepped or not lesson.page):
        player.back()
    elif lesson.revealed:
        turn_to(session, lesson.page)
    elif lesson.page:
        turn_to(session, lesson.page - 1)
        if (card := session.document.lesson.card) and card.asks:
            reveal(session)


def _setup_on_show(lesson: Lesson) -> Setup | None:
    outcome = lesson.card.outcome if lesson.card and lesson.revealed else None
    return outcome or setup_at(lesson, lesson.page)
