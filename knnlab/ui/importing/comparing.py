"""Choosing what pictures and texts are compared by, and getting the model that this may need."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document.sources import Content
from knnlab.document.view import Lab
from knnlab.files.comparing import content_of
from knnlab.files.opening import Opened, needs_model, with_chosen_source
from knnlab.files.tables.options import ReadOptions
from knnlab.i18n import Text, joined, msg, tr
from knnlab.models import store
from knnlab.models.download import DownloadFailed, download, with_size
from knnlab.models.embedding import LOADING
from knnlab.models.store import FOR_ENGLISH, ModelMissing
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, label, say, say_or_hide, timer
from knnlab.ui.widgets.dialog import FormDialog, JobDialog, JobProgress, ask_path
from knnlab.ui.widgets.layout import column, row

# It is given the folder of a model, once the user has chosen one.
Work = Callable[[str | None, Control], Any]

_WORTH_SHOWING_MS = 400


class ModelDialog(JobDialog):
    """Runs `work` at once, and shows only if that lasts, or if there is something to ask."""

    def __init__(
        self,
        session: Session,
        parent: QWidget,
        work: Work,
        then: Callable[[Any], None],
        instead: tuple[Text, Callable[[], None]] | None = None,
        *,
        is_quiet: bool = False,
    ) -> None:
        """`instead` is a way to do without a model. If it `is_quiet`, it shows only to ask."""
        super().__init__(session, parent, tr("Compare by meaning"), kind := f"model {is_quiet}")
        for earlier in parent.window().findChildren(ModelDialog):
            if earlier is not self and earlier._kind == kind:
                earlier.reject()
        self._work, self._then = work, then
        self._missing: ModelMissing | None = None
        self.words, self.problem = label(wrap=True), label(tone="bad", wrap=True)
        progress = JobProgress(session, kind)
        progress.advanced.connect(lambda activity: self.words.setText(str(activity or LOADING)))
        tip = tr("Download the model, once.")
        self.download = button(tr("Download"), tip, self._download, "primary")
        tip = tr("Take the model from a folder, such as a copy on a USB key.")
        look = partial(ask_path, self, tr("Folder of the model"), self.take_folder, folder=True)
        self.folder = button(tr("Choose a folder…"), tip, look)
        title, self._do_without = instead or ("", lambda: None)
        self.instead = button(title, title, self._give_up)
        self.cancel = button(tr("Cancel"), tr("Cancel"), self.reject)
        buttons = row(self.folder, self.instead, None, self.download, self.cancel)
        parts = self.words, self.problem, progress, None, buttons
        self.setLayout(column(*parts, margin=14, spacing=10))
        self.instead.setVisible(instead is not None)
        self.setMinimumWidth(520)
        self._delay = timer(self, self.open, _WORTH_SHOWING_MS)
        if not is_quiet:
            self._delay.start()
        self._run(None, lambda _: None)

    def done(self, result: int) -> None:
        self._delay.stop()
        super().done(result)
        self.deleteLater()  # it may never have shown

    def _run(self, folder: str | None, prepare: Callable[[Control], object]) -> None:
        def whole(control: Control, work: Work = self._work) -> Any:
            prepare(control)
            return work(folder, control)

        self._show_state(LOADING, "", None)
        self._session.jobs.submit(self._kind, whole, self._finish, failed=self._fail)

    def _finish(self, result: Any) -> None:
        self.accept()
        self._then(result)

    def _give_up(self) -> None:
        self.accept()
        self._do_without()

    def _download(self) -> None:
        assert self._missing is not None
        self._run(None, partial(download, self._missing))

    def take_folder(self, folder: Path) -> None:
        assert self._missing is not None
        architecture = self._missing.architecture
        self._run(str(folder), lambda _: store.chosen(folder, architecture))

    def _fail(self, error: InputError) -> None:
        problem: Text = error.message
        if isinstance(error, ModelMissing):
            problem = "" if self._missing is None else msg("This folder holds another model.")
            self._missing = error
        elif isinstance(error, DownloadFailed):
            problem = error.cause
        self._show_state(self._question(), problem, self._missing)
        self.open()
        if self.download.isVisible():
            self.download.setDefault(True)
            self.download.setFocus()

    def _question(self) -> Text:
        if self._missing is None:
            return ""
        if not (model := self._missing.model).is_on_hub:
            return msg("This needs the model “{name}”. Where is its folder?", name=model.name)
        return msg(
            "Comparing by meaning needs the model {name}. Download it from Hugging Face? "
            "This is done once, and none of your pictures or texts leaves this computer.",
            name=with_size(model),
        )

    def _show_state(self, words: Text, problem: Text, asked: ModelMissing | None) -> None:
        say(self.words, words)
        say_or_hide(self.problem, problem)
        self.folder.setVisible(asked is not None)
        self.download.setVisible(asked is not None and asked.model.is_on_hub)
        self.cancel.setFocus()
        self.adjustSize()


def finish_opening(
    session: Session,
    parent: QWidget,
    plain: Opened,
    options: ReadOptions,
    then: Callable[[Opened], None],
) -> None:
    """Give rows that were opened plainly the features that `options` or the defaults ask for."""

    def work(folder: str | None, control: Control) -> Opened:
        wanted = options if folder is None else replace(options, model=folder)
        return with_chosen_source(plain, wanted, control)

    if needs_model(plain, options):
        is_text = plain.lab.document.source.reads is Content.TEXT
        title = msg("Use the words") if is_text else msg("Use the pixels")
        instead = None if plain.plain is None else (title, partial(then, plain))
        ModelDialog(session, parent, work, then, instead)
    elif options.words or options.pixels or options.vectors is not None:
        session.jobs.submit("features", partial(work, None), then, title=msg("Compare by"))
    else:
        then(plain)


def compare_by(session: Session, parent: QWidget, options: ReadOptions) -> None:
    before = session.document

    def done(opened: Opened) -> None:
        if session.document is before:
            session.edit(msg("Change what is compared"), opened.lab.document)
            if opened.cautions:
                session.say(joined(opened.cautions))

    finish_opening(session, parent, Opened(Lab(before)), options, done)


def by_meaning(session: Session, parent: QWidget) -> None:
    compare_by(session, parent, ReadOptions(meaning=True))


def by_words_or_pixels(session: Session, parent: QWidget) -> None:
    is_text = content_of(session.document) is Content.TEXT
    compare_by(session, parent, ReadOptions(words=is_text, pixels=not is_text))


def by_another_model(session: Session, parent: QWidget) -> None:
    is_text = content_of(session.document) is Content.TEXT
    name = QLineEdit(FOR_ENGLISH.name if is_text else "")
    name.setMinimumWidth(320)
    name.selectAll()
    FormDialog(
        parent,
        tr("Another model"),
        {tr("Name on Hugging Face, or folder"): name},
        lambda: compare_by(session, parent, ReadOptions(model=name.text().strip())),
    ).open()


def by_vectors(session: Session, parent: QWidget) -> None:
    title = tr("File of vectors")
    ask_path(parent, title, lambda path: compare_by(session, parent, ReadOptions(vectors=path)))
