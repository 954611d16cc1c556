"""Exporting the pictures into a folder for each cluster, once their files have been found."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Clustering
from knnlab.document.run import Run
from knnlab.files.outputs import same_file
from knnlab.files.pictures.sorted_copies import (
    Originals,
    check_folder,
    find_originals,
    missing_note,
    write_sorted_copies,
)
from knnlab.i18n import Message, msg, tr
from knnlab.ui.exporting.files import after_run, export_name, start_export
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import Action, tell
from knnlab.ui.widgets.dialog import ask, ask_path

_TITLE = msg("Export the pictures into folders")


def export_folders(session: Session, window: QWidget) -> None:
    after_run(session, partial(_find, session, window))


def _find(session: Session, window: QWidget) -> None:
    run, origin = session.run, session.origin
    if run is None or not isinstance(run.result, Clustering):
        reason = run and run.error and run.error.message
        session.say(reason or msg("Run a clustering method first."))
        return
    # A lab says nothing of where its pictures are.
    places = [path for path in origin.inputs if not any(same_file(path, e) for e in origin.digests)]
    work = partial(find_originals, run.document, places)
    found = partial(_found, session, window, run, bool(places))
    session.jobs.submit("originals", work, found, title=msg("Looking for the pictures"))


def _found(
    session: Session, window: QWidget, run: Run, has_looked: bool, originals: Originals
) -> None:
    def look_in(folder: Path) -> None:
        session.origin.inputs.append(folder)
        export_folders(session, window)

    go_on = partial(_ask_folder, session, window, run, originals)
    if (missing := missing_note(run.document, originals)) is None:
        go_on()
        return
    look = partial(ask_path, window, tr("Where are the pictures?"), look_in, folder=True)
    answers: dict[str, Action] = {tr("Choose their folder…"): look}
    if any(originals):
        answers[tr("Copy the others")] = go_on
    unknown = msg("A lab holds only small copies of its pictures. Where are the original files?")
    ask(window, _TITLE, missing if has_looked else unknown, answers)


def _ask_folder(session: Session, window: QWidget, run: Run, originals: Originals) -> None:
    def write(folder: Path, control: Control) -> list[Message]:
        copied = write_sorted_copies(run, originals, folder, control)
        return [copied, *filter(None, [missing_note(run.document, originals)])]

    def chosen(folder: Path) -> None:
        try:
            check_folder(folder, session.origin.inputs)
        except InputError as error:
            tell(window, _TITLE, error.message)
        else:
            start_export(session, window, _TITLE, write, folder)

    name = export_name(session, tr("sorted"))
    ask_path(window, tr("Name a new folder for the copies"), chosen, save_as=name)
