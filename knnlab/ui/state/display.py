"""Everything that the widgets show, as one frozen value."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.links import Links
from knnlab.core.methods import DEFAULT_KEYS
from knnlab.core.narration.exhibits import Overlay, Pairs, Plot, Stroke
from knnlab.core.narration.steps import Step
from knnlab.document.changes import ANNOTATIONS
from knnlab.document.defaults import ASKING_METHOD
from knnlab.document.model import Document
from knnlab.document.run import Run
from knnlab.document.view import View, blinded, first_view
from knnlab.i18n import Text
from knnlab.scene.projections.projection import Projection
from knnlab.ui.state.player import Playback
from knnlab.ui.state.runner import RunState

CLUSTERING_TOOLS = ("must", "cannot", "centre")
# Through a change of these, notices stay until they are checked again: a drag must not flicker.
_KEEPS_NOTICES = ANNOTATIONS | {"values", "start", "labels", "classes", "names"}


_NOTHING: Ints = np.empty(0, dtype=int)


@dataclass(frozen=True, eq=False)
class Items:
    """Some points, and some links by their position in `document.links`."""

    rows: Ints = field(default_factory=_NOTHING.copy)
    links: Ints = field(default_factory=_NOTHING.copy)

    @classmethod
    def of(cls, rows: ArrayLike, links: ArrayLike) -> "Items":
        return cls(np.asarray(rows, dtype=int), np.asarray(links, dtype=int))

    def __bool__(self) -> bool:
        return bool(len(self.rows) or len(self.links))

    def carried(self, before: Document, after: Document) -> "Items":
        """The same items after an edit: points by their id, links while no link has moved."""
        rows, links = self.rows, self.links
        if len(rows) and after.ids is not before.ids:
            rows = np.flatnonzero(np.isin(after.ids, before.ids[rows]))
        if len(links) and not np.array_equal(before.links.pairs, after.links.pairs):
            links = _NOTHING
        return self if rows is self.rows and links is self.links else Items(rows, links)


@dataclass(frozen=True, eq=False)
class Implied:
    """Links that follow from the given ones."""

    links: Links
    # For one of them, on the GUI thread: a sentence, and the given links that imply it.
    explain: Callable[[int], tuple[Text, Ints]]

    @cached_property
    def overlays(self) -> tuple[Pairs, Pairs]:
        return (
            Pairs(self.links.must_pairs, Stroke.IMPLIED_MUST),
            Pairs(self.links.cannot_pairs, Stroke.IMPLIED_CANNOT),
        )


@dataclass(frozen=True)
class Fix:
    """A button under a notice: one undoable edit of the current document."""

    title: Text
    edit: Callable[[Document], Document]


@dataclass(frozen=True, eq=False)
class Notice:
    """A problem with the data, shown in the panel with its items lit on the canvas."""

    message: Text
    items: Items = field(default_factory=Items)
    fixes: tuple[Fix, ...] = ()
    blocking: bool = True  # False for a warning


@dataclass(frozen=True)
class Drawn:
    """What the canvas draws: a document with its own run, step and projection.

    After an edit it stays on the earlier document while a quick rerun is awaited, so that a result
    never meets other data.
    """

    document: Document
    view: View  # with bounds, fitted if the user has set none
    projection: Projection
    run: Run | None
    step: Step | None

    @property
    def exhibits(self) -> Sequence[object]:
        return self.step.exhibits if self.step else ()

    @property
    def plots(self) -> list[Plot]:
        return [each for each in self.exhibits if isinstance(each, Plot)]


@dataclass(frozen=True)
class Arrangement:
    """Which parts of the window are open."""

    tab: str = "result"
    pages: bool = False  # Ask me shows pages, and not pairs
    more_options: bool = False
    notes: bool = False
    plot_enlarged: bool = False
    study: str = ""  # what the Result tab shows in place of the step
    controls: bool = False  # in presentation mode, the toolbar and the panels show

    def opening(self, document: Document) -> "Arrangement":
        """The arrangement for another lab: a lesson starts afresh, and a sorting goes on."""
        if document.notes or document.lesson.cards:
            return Arrangement(notes=True)
        settings = document.settings
        is_asking = settings.algorithm == ASKING_METHOD
        had_pages = is_asking and settings.options.get(Task.CLUSTER, {}).get("along") == "likeness"
        pages = had_pages or (document.shows_content and not len(document.links))
        kept = replace(self, pages=pages, notes=False, plot_enlarged=False)
        if is_asking and len(document.links):
            return replace(kept, tab="ask", more_options=False)
        return kept


@dataclass(frozen=True)
class Writing:
    """The state of the lesson’s editor."""

    code: str | None = None  # of the language being written; None while the lesson is only read
    page: int = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Display:
    """All that widgets show. Rows and links are those of `document`, except inside `drawn`."""

    lab_number: int  # grows each time that another lab is opened
    document: Document
    view: View
    projection: Projection
    drawn: Drawn
    run_state: RunState
    playback: Playback
    path: Path | None
    modified: bool
    tool: str
    chosen_class: int = 0
    arrangement: Arrangement = field(default_factory=Arrangement)
    last_methods: Mapping[Task, str] = field(default_factory=DEFAULT_KEYS.copy)
    panels: Mapping[type, Any] = field(default_factory=dict)  # see `Session.panel_state`
    selection: Items = field(default_factory=Items)
    highlight: Items = field(default_factory=Items)
    notices: Mapping[str, Notice] = field(default_factory=dict)  # by source
    implied: Implied | None = None
    panel_overlays: Sequence[Overlay] = ()  # such as the neighbours of the pointer
    pointer: Floats | None = None  # the feature values under the mouse
    pointer_row: int | None = None

    @property
    def shown_notices(self) -> list[Notice]:
        """The notices to show. Warnings wait while questions are answered, so nothing jumps."""
        is_asking = self.arrangement.tab == "ask"
        return [each for each in self.notices.values() if each.blocking or not is_asking]

    @property
    def is_sorting(self) -> bool:
        """Whether the pages of Ask me fill the window."""
        is_clustering = self.document.settings.task is Task.CLUSTER
        return self.arrangement.tab == "ask" and self.arrangement.pages and is_clustering

    def seen(self, document: Document) -> Document:
        """What the canvas may show of a document: while questions are asked, not their answers."""
        is_asking = self.arrangement.tab == "ask" and document.settings.task is Task.CLUSTER
        return blinded(document) if is_asking else document

    @property
    def label(self) -> int:
        """The class that new points get: none, if the chosen one has been deleted or undone."""
        return self.chosen_class if self.chosen_class < len(self.document.classes) else NONE

    def after_edit(self, after: Document, changed: set[str]) -> dict[str, Any]:
        """The fields that change with the document, of which the parts `changed` differ."""
        before = self.document
        fields: dict[str, Any] = {
            "view": self._view_after(after, changed),
            "selection": self.selection.carried(before, after),
            "highlight": self.highlight.carried(before, after),
            "last_methods": {**self.last_methods, before.settings.task: before.settings.algorithm},
            "panel_overlays": (),
            "pointer_row": None,
        }
        if changed - _KEEPS_NOTICES:
            fields |= {"notices": {}, "implied": None}
        if "features" in changed:
            fields["pointer"] = None
        if after.settings.task is Task.CLASSIFY and self.tool in CLUSTERING_TOOLS:
            fields["tool"] = "select"
        return fields

    def _view_after(self, after: Document, changed: set[str]) -> View:
        if "features" in changed:
            return replace(self.view, axes=first_view(after).axes, bounds=None)
        if "scale" in changed or ("values" in changed and not self.projection.linear):
            return replace(self.view, bounds=None)  # every point may have moved
        if self.drawn.document is self.document and not self.projection.pending:
            return self.drawn.view  # a fit ends here, or the view would chase the points
        return self.view
