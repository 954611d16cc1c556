"""The state of one window. Widgets change it through its methods, and follow its signals."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal

from knnlab.core.arrays import Floats
from knnlab.core.exhibits import Overlay
from knnlab.core.steps import Step
from knnlab.document.history import History
from knnlab.document.model import Document, PointClass, new_document
from knnlab.document.run import Run
from knnlab.document.start import carry_start
from knnlab.document.view import Lab, View
from knnlab.i18n import Text
from knnlab.scene.appearance import Appearance
from knnlab.ui.state.jobs import Jobs
from knnlab.ui.state.origin import Origin
from knnlab.ui.state.player import Player
from knnlab.ui.state.runner import Runner
from knnlab.ui.state.selection import Implied, Items, Notice


def blank_lab() -> Lab:
    return Lab(new_document(classes=tuple(PointClass(name) for name in "ABC")))


class Session(QObject):
    opened = Signal()  # another lab took the place of this one; the signals below fire too
    document_changed = Signal()
    view_changed = Signal()
    file_changed = Signal()  # `path` or `modified`
    run_changed = Signal()  # `run`, or the state of `runner`
    step_changed = Signal()  # `step`; also fires with `run_changed`
    selection_changed = Signal()
    highlight_changed = Signal()
    notices_changed = Signal()
    overlays_changed = Signal()  # `probe` or `implied`
    pointer_moved = Signal()
    said = Signal(object)  # a Text for the status bar
    open_requested = Signal(object)  # a Lab, to open once unsaved work is safe

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.appearance = Appearance()
        self.jobs = Jobs(self)
        self.runner = Runner(self.jobs, self)
        self.player = Player(self)
        self.runner.changed.connect(self._follow_runner)
        self.player.moved.connect(self.step_changed)
        self.open(blank_lab())

    # The document

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def lab(self) -> Lab:
        """What a save would write now, with the step on show."""
        step = None if self.player.at_end else self.player.index
        return Lab(self.document, replace(self.view, has_run=self.runner.live, step=step))

    @property
    def modified(self) -> bool:
        return self.document is not self._saved

    def open(
        self,
        lab: Lab,
        path: Path | None = None,
        *,
        unsaved: bool = False,
        origin: Origin | None = None,
    ) -> None:
        """Replace the work without asking. `path` is the lab file that Save would write."""
        self.history = History(lab.document)
        self.view: View = lab.view
        self.path, self.origin = path, origin or Origin()
        self._saved = None if unsaved else lab.document
        self.selection = self.highlight = Items()
        self.notices: dict[str, Notice] = {}
        self.probe: Sequence[Overlay] = ()
        self.implied: Implied | None = None
        # The feature values under the mouse, and the point there; None when there is none.
        self.pointer: Floats | None = None
        self.pointer_row: int | None = None
        self.player.reset(lab.view.level, lab.view.step)
        self.runner.reset(lab.document, live=lab.view.has_run)
        self.opened.emit()
        self._announce_document()
        self.view_changed.emit()

    def request_open(self, lab: Lab) -> None:
        """Open a sample, an example or a lesson, after offering to save the current work."""
        self.open_requested.emit(lab)

    def mark_saved(self, document: Document, path: Path) -> None:
        self._saved, self.path = document, path
        self.file_changed.emit()

    def edit(self, title: Text, document: Document, gesture: object = None) -> None:
        """The one way to change the document. Edits that share a `gesture` make one undo."""
        before = self.document
        if document is not before:
            self.history.push(carry_start(before, document, self.run), title, gesture)
            self._follow_history(before)

    def abandon(self, gesture: object) -> None:
        before = self.document
        self.history.abandon(gesture)
        self._follow_history(before)

    def undo(self) -> None:
        before = self.document
        self.history.undo()
        self._follow_history(before)

    def redo(self) -> None:
        before = self.document
        self.history.redo()
        self._follow_history(before)

    def _follow_history(self, before: Document) -> None:
        after = self.document
        if after is before:
            return
        self.selection = self.selection.carried(before, after)
        self.highlight = self.highlight.carried(before, after)
        self.probe, self.pointer_row = (), None
        if any(
            getattr(before, part) is not getattr(after, part)
            for part in ("ids", "roles", "links", "settings")
        ):
            self.notices, self.implied = {}, None
        if after.features != before.features:
            self.view, self.pointer = replace(self.view, axes=(0, 1), bounds=None), None
        elif after.settings.scale != before.settings.scale:
            self.view = replace(self.view, bounds=None)
        self.player.pause()
        self._announce_document()
        self.runner.follow(self.document)

    def _announce_document(self) -> None:
        for signal in (
            self.document_changed,
            self.file_changed,
            self.selection_changed,
            self.highlight_changed,
            self.notices_changed,
        ):
            signal.emit()

    # The run

    @property
    def run(self) -> Run | None:
        """The run of the document as it is now; None while there is none, or only an old one."""
        run = self.runner.shown_run
        return run if run is not None and run.document is self.document else None

    @property
    def step(self) -> Step | None:
        """The step of `run` on show."""
        return self.player.step if self.run is not None else None

    def start_run(self, *, play: bool = True) -> None:
        """Run, however slow, then play from the first step or show the last."""
        self.player.expect(play=play)
        self.runner.start()

    def _follow_runner(self) -> None:
        self.player.load(self.runner.shown_run, current=self.run is not None)
        self.run_changed.emit()
        self.step_changed.emit()

    # What is looked at

    def set_view(self, **changes: Any) -> None:
        view = replace(self.view, **changes)
        if view != self.view:
            self.view = view
            self.player.set_level(view.level)
            self.view_changed.emit()

    def select(self, rows: ArrayLike = (), links: ArrayLike = ()) -> None:
        self.selection = Items(np.asarray(rows, dtype=int), np.asarray(links, dtype=int))
        self.selection_changed.emit()

    def light(self, rows: ArrayLike = (), links: ArrayLike = ()) -> None:
        """Point some items out on the canvas without selecting them; nothing puts the light out."""
        self.highlight = Items(np.asarray(rows, dtype=int), np.asarray(links, dtype=int))
        self.highlight_changed.emit()

    def set_notice(self, source: str, notice: Notice | None) -> None:
        """Notices and `implied` are dropped when the rows, roles, links or settings change."""
        self.notices.pop(source, None)
        if notice is not None:
            self.notices[source] = notice
        self.notices_changed.emit()

    def set_implied(self, implied: Implied | None) -> None:
        """Drawn while `view.show_implied` is on."""
        self.implied = implied
        self.overlays_changed.emit()

    def set_probe(self, overlays: Sequence[Overlay]) -> None:
        """Exhibits in document rows and the algorithm's space, dropped at each edit."""
        if overlays or self.probe:
            self.probe = overlays
            self.overlays_changed.emit()

    def point_at(self, values: Floats | None, row: int | None = None) -> None:
        self.pointer, self.pointer_row = values, row
        self.pointer_moved.emit()

    def say(self, message: Text) -> None:
        """A passing remark, in the status bar."""
        self.said.emit(message)
