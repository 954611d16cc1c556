"""Choosing a file to write, and writing an export. Every output of the window passes here."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.files.outputs import check_output, check_table_name
from knnlab.i18n import Message, Text, joined, msg, tr
from knnlab.ui.state.origin import work_name
from knnlab.ui.state.runner import RUN_JOB, RunState
from knnlab.ui.state.session import REFIT_JOB, Session
from knnlab.ui.widgets import Action, tell
from knnlab.ui.widgets.dialog import ask, ask_path

EXPORT_JOB = "export"
# Runs on a worker, and may give notes for the status bar.
Writer = Callable[[Path, Control], Sequence[Message] | None]


def ask_output(
    session: Session,
    parent: QWidget,
    title: Text,
    formats: Mapping[str, Text],
    suggestion: Path,
    then: Callable[[Path], object],
    keeps_suffix: Callable[[Path], bool] = lambda _: False,
) -> None:
    """Ask for a file to write, refuse one that the work came from, and pass it to `then`.

    `formats` are named by suffix, and "" is a folder. A name gets the suffix of the chosen format,
    unless it ends in one of theirs or `keeps_suffix` accepts it. That function may also refuse it,
    with an `InputError`.
    """
    suffixes = {f"{name} (*{suffix})": suffix for suffix, name in formats.items()}

    def chosen(typed: Path) -> None:
        suffix = suffixes.get(chooser.selectedNameFilter(), next(iter(formats)))
        inputs, sources = session.origin.inputs, session.document.file_marks
        try:
            check_output(typed, inputs, sources)
            complete = typed.suffix.lower() in set(formats) - {""} or keeps_suffix(typed)
            path = typed if complete else typed.with_name(typed.name + suffix)
            check_output(path, inputs, sources)
        except InputError as error:
            tell(parent, title, error.message)
            return
        if path == typed or not path.is_file():
            then(path)
            return
        # The file chooser asked about the name as typed, which is not this one.
        question = tr("“{name}” already exists. Replace it?", name=path.name)
        ask(parent, title, question, {tr("Replace"): partial(then, path)}, is_risky=True)

    chooser = ask_path(parent, title, chosen, *suffixes, save_as=suggestion)


def export_name(session: Session, subject: str) -> Path:
    """The file name to suggest, such as iris-figure."""
    return Path("-".join(filter(None, (work_name(session.path, session.origin), subject))))


def start_export(
    session: Session, window: QWidget | None, title: Text, write: Writer, path: Path
) -> None:
    """Write on a worker, then say how it went."""

    def done(notes: Sequence[Message] | None) -> None:
        session.say(joined([msg("Exported to “{name}”.", name=path.name), *(notes or ())]))

    def failed(error: InputError) -> None:
        # The dialog that asked for a long export may have gone since.
        tell(window if window is not None and isValid(window) else None, title, error.message)

    session.jobs.submit(
        EXPORT_JOB,
        partial(write, path),
        done,
        failed=failed,
        cancelled=lambda: session.say(msg("The export was cancelled. No file was written.")),
        title=msg("Exporting “{name}”", name=path.name),
        essential=True,
    )


def export_file(
    session: Session,
    parent: QWidget,
    title: Text,
    formats: Mapping[str, Text],
    name: Path,
    write: Writer,
) -> None:
    """Ask where, then write."""
    start = partial(start_export, session, parent, title, write)
    ask_output(session, parent, title, formats, name, start)


def export_csv(session: Session, parent: QWidget, title: Text, subject: str, write: Writer) -> None:
    ask_csv(session, parent, title, subject, partial(start_export, session, parent, title, write))


def ask_csv(
    session: Session, parent: QWidget, title: Text, subject: str, then: Callable[[Path], object]
) -> None:
    def keeps_suffix(path: Path) -> bool:
        check_table_name(path)
        return path.suffix[1:].isalpha()

    suggestion = export_name(session, f"{subject}.csv")
    ask_output(session, parent, title, {".csv": "CSV"}, suggestion, then, keeps_suffix)


def after_jobs(session: Session, kinds: Collection[str], then: Action) -> None:
    """Wait for any jobs of these kinds that are under way. Opening another lab ends the wait."""
    origin = session.origin

    def follow() -> None:
        if not any(map(session.jobs.control, kinds)):
            session.jobs.changed.disconnect(follow)
            if session.origin is origin:
                then()

    session.jobs.changed.connect(follow)
    follow()


def after_run(session: Session, then: Action) -> None:
    """Wait for the run under way, such as the one that a value just typed has started."""
    display = session.display
    if display.is_sorting and display.run_state not in (RunState.DONE, RunState.RUNNING):
        session.start_run(play=False)  # the pages themselves need none
    if session.jobs.control(RUN_JOB) is not None:
        session.say(msg("Waiting for the run to finish."))
    after_jobs(session, [REFIT_JOB, RUN_JOB], then)
