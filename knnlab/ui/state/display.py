"""Everything that the widgets show, as one frozen value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE, Floats
from knnlab.core.exhibits import Overlay, Plot
from knnlab.core.methods import DEFAULT_KEYS
from knnlab.core.steps import Step
from knnlab.document.model import Document
from knnlab.document.run import Run
from knnlab.document.view import View
from knnlab.scene.projection import Projection
from knnlab.ui.state.notices import Notice
from knnlab.ui.state.player import Playback
from knnlab.ui.state.runner import RunState
from knnlab.ui.state.selection import Implied, Items

CLUSTERING_TOOLS = ("must", "cannot", "centre")


@dataclass(frozen=True)
class Picture:
    """A document with its own run, step and projection: a result never meets other data.

    After an edit it stays on the earlier document for a moment, while a quick rerun is awaited.
    """

    document: Document
    view: View  # with bounds, fitted if the user has set none
    projection: Projection
    run: Run | None
    step: Step | None

    @property
    def plots(self) -> list[Plot]:
        return [
            each for each in (self.step.exhibits if self.step else ()) if isinstance(each, Plot)
        ]


@dataclass(frozen=True)
class Arrangement:
    """Which parts of the window are open."""

    tab: str = "result"
    more_options: bool = False
    notes: bool = False
    plot_enlarged: bool = False
    study: str = ""  # what the Result tab shows in place of the step
    controls: bool = False  # in presentation mode, the toolbar and the panels show


@dataclass(frozen=True, eq=False, kw_only=True)
class Display:
    """Rows and links are those of `document`, except inside `picture`."""

    lab_number: int  # grows each time that another lab is opened
    document: Document
    view: View
    projection: Projection
    picture: Picture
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
    probe: Sequence[Overlay] = ()
    pointer: Floats | None = None  # the feature values under the mouse
    pointer_row: int | None = None

    @property
    def shown_notices(self) -> list[Notice]:
        """Warnings wait while questions are being answered, so that nothing jumps."""
        is_asking = self.arrangement.tab == "ask"
        return [each for each in self.notices.values() if each.blocking or not is_asking]

    @property
    def label(self) -> int:
        """The class that new points get: none, if the chosen one has been deleted or undone."""
        return self.chosen_class if self.chosen_class < len(self.document.classes) else NONE
