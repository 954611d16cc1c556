"""The state of one window. Widgets send it commands, and read the display that it publishes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QTimer, Signal

from knnlab.core.algorithm import Task
from knnlab.core.narration.steps import Level, Step
from knnlab.document import edits
from knnlab.document.changes import ANNOTATIONS, METHOD, History, differences
from knnlab.document.defaults import follow_defaults, ready_for_answers
from knnlab.document.features import follow_rows, is_outdated
from knnlab.document.lesson import only_followed
from knnlab.document.model import Document, PointClass, new_document
from knnlab.document.run import Run, carry_start
from knnlab.document.view import Lab, Places, View
from knnlab.files.limits import most_words
from knnlab.i18n import Text, msg
from knnlab.models import embedding
from knnlab.scene.appearance import Appearance
from knnlab.scene.projections.projection import fitted_bounds
from knnlab.scene.raster import MARKER_LIMIT
from knnlab.ui.state.display import CLUSTERING_TOOLS, Display, Drawn, Items
from knnlab.ui.state.jobs import Jobs
from knnlab.ui.state.origin import Origin
from knnlab.ui.state.player import Player
from knnlab.ui.state.publisher import Publisher
from knnlab.ui.state.runner import RUN_JOB, Projector, Runner, RunState

REFIT_JOB = "refit"
_OPENING_SECONDS = 0.2  # enough to show a large table before the work on it begins
_MANY_CELLS = 250_000
_REST_MILLISECONDS = 10_000


def blank_lab() -> Lab:
    return Lab(new_document(classes=tuple(PointClass(name) for name in "ABC")))


class Session(Publisher):
    """A lab's document with its undo history, its run, and all that the window shows of them."""

    open_requested = Signal(object)  # a Lab, to open once unsaved work is safe

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.appearance = Appearance()
        self.jobs = Jobs(self)
        self.player = Player(self)
        self._runner = Runner(self.jobs, self)
        self._projector = Projector(self.jobs, self)
        # For each document whose features have yet to follow its rows, the last one whose did.
        self._fitted = WeakKeyDictionary[Document, Document]()
        self.display = self._first_display(blank_lab(), None, unsaved=False, origin=None)
        self._runner.changed.connect(self._publish)
        self.player.changed.connect(self._publish)
        self._projector.finished.connect(self._keep_places)
        self._projector.abandoned.connect(partial(self.set_view, axes=(0, 1), bounds=None))
        self._rest = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(self._unload_unused_model)
        self.published.connect(self._rest.start)

    def _unload_unused_model(self) -> None:
        """A model can take 600 MB. Freeing it stalls the window, so this waits for a rest."""
        if self.jobs.idle and self.document.source.family != "meaning":
            embedding.unload()

    # Publishing

    def _publish(self, **changes: Any) -> None:
        view = changes.pop("view", self.view)
        selection = changes.get("selection", self.selection)
        derived = self._derived_fields(view, selection, self.display.drawn)
        modified = self._has_unsaved_work(changes.get("path", self.path))
        super()._publish(**changes, **derived, modified=modified)

    def _derived_fields(
        self, view: View, selection: Items, earlier: Drawn | None
    ) -> dict[str, Any]:
        """The fields of the display that the history and the workers decide."""
        document, shown, run = self.document, self._runner.document, self._runner.run
        self.player.load(run, current=shown is document)
        step = self.player.step
        if run is not None and self.player.at_end and not self.player.quiz:
            rows = selection.carried(document, shown).rows
            step = run.last_step_about(rows) or step  # a click on a query explains that one
        projection = shown_projection = self._projector.follow(document, view)
        bounds = view.bounds
        # While a rerun is awaited, the earlier document stays drawn in its own frame.
        if shown is not document and earlier is not None:
            bounds = bounds or earlier.view.bounds
            unchanged = shown is earlier.document and view.axes == earlier.view.axes
            shown_projection = (
                earlier.projection if unchanged else self._projector.at_once(shown, view)
            )
        fitted = replace(view, bounds=bounds or fitted_bounds(shown, shown_projection))
        return {
            "document": document,
            "view": view,
            "projection": projection,
            "drawn": Drawn(shown, fitted, shown_projection, run, step),
            "run_state": self._runner.state,
            "playback": self.player.playback,
        }

    def _has_unsaved_work(self, path: Path | None) -> bool:
        saved, document = self.saved, self.document
        if saved is not None and path is None and not len(saved):
            return bool(differences(saved, document, METHOD))  # no work until there is a point
        return document is not saved and not only_followed(saved, document)

    # What commands act on

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def is_large(self) -> bool:
        """Whether the table is slow to take in, by its rows or by its width."""
        rows, width = len(self.document), len(self.document.features)
        return rows > MARKER_LIMIT or rows * width > _MANY_CELLS

    @property
    def run(self) -> Run | None:
        """The run that is drawn, unless the document has moved on and its rows may be others."""
        drawn = self.display.drawn
        return drawn.run if drawn.document is self.document else None

    @property
    def step(self) -> Step | None:
        return self.display.drawn.step if self.run is not None else None

    @property
    def lab(self) -> Lab:
        """What a save would write now, with the step on show."""
        step = None if self.player.at_end else self.player.index
        document = self.document
        if (fitted := self._fitted.get(document)) is not None:  # no file may keep the old weights
            document = follow_rows(fitted, document, most_words(document))
        return Lab(document, replace(self.view, has_run=self._runner.live, step=step))

    # The document

    def open(
        self,
        lab: Lab,
        path: Path | None = None,
        *,
        unsaved: bool = False,
        origin: Origin | None = None,
    ) -> None:
        """Replace the work without asking. `path` is the lab file that Save would write."""
        earlier = self.display
        self.display = replace(
            self._first_display(lab, path, unsaved=unsaved, origin=origin),
            lab_number=earlier.lab_number + 1,
            chosen_class=earlier.chosen_class,
            arrangement=earlier.arrangement.opening(lab.document),
        )
        self.published.emit()

    def _first_display(
        self, lab: Lab, path: Path | None, *, unsaved: bool, origin: Origin | None
    ) -> Display:
        self.history, self.origin = History(lab.document), origin or Origin()
        self.saved = None if unsaved else lab.document
        self._reset_workers(lab)
        # A first click on someone's data must not add a row to it.
        tool = "select" if len(lab.document) else "point"
        derived = self._derived_fields(lab.view, Items(), None)
        return Display(lab_number=0, path=path, tool=tool, modified=unsaved, **derived)

    def _reset_workers(self, lab: Lab) -> None:
        if self.is_large:
            self.jobs.pause(_OPENING_SECONDS)
        self.player.reset(lab.view.level, lab.view.step)
        self._runner.reset(lab.document, live=lab.view.has_run)
        self._projector.forget()

    def request_open(self, lab: Lab) -> None:
        """Open a sample, an example or a lesson, after offering to save the current work."""
        self.open_requested.emit(lab)

    def mark_saved(self, document: Document, path: Path) -> None:
        self.saved = document
        self._publish(path=path)

    def edit(self, title: Text, document: Document, gesture: object = None) -> None:
        """Change the document; there is no other way. Edits that share a `gesture` are one undo."""
        if document is not self.document:
            if self.display.arrangement.tab == "ask":
                document = ready_for_answers(document)
            document = follow_defaults(self.document, document)
            document = carry_start(self.document, document, self.run)
            if is_outdated(fitted := self._fitted.get(self.document, self.document), document):
                self._fitted[document] = fitted
            self.history.push(document, title, gesture)
            self._follow_history()

    def _refit(self, outdated: Document, fitted: Document) -> None:
        """Have a worker weigh the words again. The edit is on show meanwhile, with the old ones."""

        def done(document: Document) -> None:
            if self.document is outdated:
                del self._fitted[outdated]
                self.history.amend(document)
                self._follow_history()

        most = most_words(outdated)
        self.jobs.submit(REFIT_JOB, lambda _: follow_rows(fitted, outdated, most), done)

    def apply(self, title: Text, edit: Callable[..., Document], *args: Any, **named: Any) -> None:
        """Edit the document with a function that takes it first, as those of `edits` do."""
        self.edit(title, edit(self.document, *args, **named))

    def set_options(self, gesture: object = None, /, **options: Any) -> None:
        self.edit(msg("Change an option"), edits.set_options(self.document, **options), gesture)

    def set_up(self, title: Text, lab: Lab) -> None:
        """Put a lab in place of the work as one undo, at the step that its view names."""
        self.history.push(lab.document, title)
        self._reset_workers(lab)
        cleared = Items()
        self._publish(
            view=lab.view,
            tool="select",
            selection=cleared,
            highlight=cleared,
            notices={},
            implied=None,
            panel_overlays=(),
            pointer=None,
            pointer_row=None,
        )

    def abandon(self, gesture: object) -> None:
        self.history.abandon(gesture)
        self._follow_history()

    def undo(self) -> None:
        self.history.undo()
        self._follow_history()

    def redo(self) -> None:
        self.history.redo()
        self._follow_history()

    def _follow_history(self) -> None:
        display, before, after = self.display, self.display.document, self.document
        if after is before:
            return
        if (fitted := self._fitted.get(after)) is not None:
            self._refit(after, fitted)
        changed = differences(before, after)
        fields = display.after_edit(after, changed)
        self.player.stop()
        only_links = changed - ANNOTATIONS - {"start", "automatic"} == {"links"}
        patient = only_links and display.arrangement.tab == "ask"
        self._runner.follow(after, patient=patient, unseen=display.is_sorting)
        self._publish(**fields)

    # The run

    def start_run(self, *, play: bool = True) -> None:
        """Run, however slow, then play from the first step or show the last."""
        self.player.expect(play=play)
        self._runner.start()
        self._publish()

    def cancel_run(self) -> None:
        self.jobs.cancel(RUN_JOB)

    def play_or_pause(self) -> None:
        if self.player.playing:
            self.player.pause()
        elif self.run is not None:
            self.player.play()
        elif self._runner.state is not RunState.RUNNING:
            self.start_run()

    def set_quiz(self, quiz: bool) -> None:
        self.player.set_quiz(quiz)
        if quiz and self.run and not self.player.has_questions:
            self.set_view(level=Level.POINT)

    # What is looked at

    def set_view(self, **changes: Any) -> None:
        view = replace(self.view, **changes)
        if view != self.view:
            self.player.set_level(view.level)
            self._publish(view=view)

    def _keep_places(self, places: Places | None) -> None:
        self._publish(view=replace(self.view, places=places or self.view.places))

    def take_tool(self, tool: str) -> None:
        if tool in CLUSTERING_TOOLS:
            self.switch_task(Task.CLUSTER)
        self._publish(tool=tool)

    def switch_task(self, task: Task) -> None:
        if task is not self.document.settings.task:
            method = self.display.last_methods[task]
            self.apply(msg("Change the algorithm"), edits.switch_task, method)
