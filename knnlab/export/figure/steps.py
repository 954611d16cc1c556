"""The figure of a document at a step: the canvas, its decision map, and the step's sentence."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.narration.exhibits import Overlay
from knnlab.core.narration.steps import Step
from knnlab.document.model import Document
from knnlab.document.run import Run, run_document
from knnlab.document.view import Bounds, View
from knnlab.export.figure.page import Page, footer_height, lay_out
from knnlab.export.figure.panel import Panel
from knnlab.export.figure.style import FigureStyle
from knnlab.i18n import msg, tr
from knnlab.scene.canvas.compose import canvas_scene
from knnlab.scene.canvas.decision import decision_map
from knnlab.scene.frame import NOMINAL_SIZE, Size
from knnlab.scene.projections import project
from knnlab.scene.shapes import LegendEntry, Raster, Scene

_FINEST_MAP = 1600  # pixels along the page’s longer side; more would be slow, and not be seen
_LETTERS_A_SECOND = 22
MOST_PANELS = 24


def reading_time(sentence: str) -> int:
    """How many milliseconds a step stays on show, in the hundredths of a second of a GIF."""
    return 10 * round(80 + 100 * len(sentence) / _LETTERS_A_SECOND)


def unnamed(document: Document) -> Document:
    """The document without its names: its rows go by letters, as drawn points do."""
    return document if document.names is None else replace(document, names=None, name_column=None)


def unnamed_run(run: Run, control: Control) -> Run:
    """The same run, whose sentences and plots give nobody's name."""
    return run if run.document.names is None else run_document(unnamed(run.document), control)


def headed(scenes: Iterable[Scene], steps: Mapping[int, Step], style: FigureStyle) -> list[Scene]:
    """The scenes of steps as panels, each under its number and its sentence."""
    return [
        replace(
            scene,
            title=tr("Step {number}", number=number),
            subtitle=str(step.message) if style.caption else scene.title,
        )
        for scene, (number, step) in zip(scenes, steps.items(), strict=True)
    ]


class StepPages:
    """Lays out the steps of one run. The map, which is slow, is made once for them all."""

    def __init__(
        self,
        document: Document,
        view: View,
        style: FigureStyle,
        run: Run | None,
        control: Control,
        overlays: Sequence[Overlay] = (),
    ) -> None:
        self.document, self.style, self.run, self._control = document, style, run, control
        self._view = replace(
            view,
            show_names=view.show_names if style.names is None else style.names,
            # A figure need not apologise for a map that it could never have.
            show_map=view.show_map and project(document, view, control).is_whole,
        )
        self._overlays = overlays
        self._legend: tuple[LegendEntry, ...] | None = None
        self._footer_room = 0.0
        self._footers: dict[tuple[str, str], Scene] = {}
        self._size: Size = NOMINAL_SIZE  # of the plot, which the names are arranged for
        self.letters: set[str] = set()  # those of the pages so far
        self._maps: dict[Bounds, Raster | None] = {}

    def restyled(self, style: FigureStyle) -> "StepPages":
        """The same steps and legend at another size."""
        other = copy.copy(self)
        other.style, other._maps = style, {}
        other._keep_room()
        return other

    def scene(self, step: Step | None, background: Raster | None = None) -> Scene:
        scene = canvas_scene(
            self.document,
            self._view,
            self.style.appearance,
            run=self.run,
            step=step,
            background=background,
            overlays=self._overlays,
            size=self._size,
            stands_alone=self._legend is None,
            bare_result=not self.style.trails,
        )
        return replace(scene, legend=self._legend) if self._legend else scene

    def caption(self, step: Step | None) -> str:
        if step is not None:
            return str(step.message)
        return "" if self.run is None or self.run.error is None else str(self.run.error.message)

    def hold_still(self, steps: Iterable[Step]) -> None:
        """Give every page the legend and the room under the plot that any of `steps` needs."""
        entries: dict[str, LegendEntry] = {}
        self._legend = ()
        for step in steps:
            self._control.check()
            scene = self.scene(step)
            entries |= {entry.text: entry for entry in scene.legend}
            self._footers[scene.remark, self.caption(step)] = replace(scene, shapes=())
        self._legend = tuple(entries.values())
        self._keep_room()

    def _keep_room(self) -> None:
        heights = (footer_height([s], self.style, text) for (_, text), s in self._footers.items())
        self._footer_room = max(heights, default=0)

    def page(self, step: Step | None) -> Page:
        page = lay_out([self.scene(step)], self.style, self.caption(step), self._footer_room)
        return self._filled(page, [step])

    def grid(self, steps: Mapping[int, Step]) -> Page:
        """Several steps as panels with one legend, by the numbers that head them."""
        if len(steps) > MOST_PANELS:
            raise InputError(msg("A figure holds at most {count} panels.", count=MOST_PANELS))
        if len(steps) == 1:
            return self.page(*steps.values())
        scenes = headed(map(self.scene, steps.values()), steps, self.style)
        return self._filled(lay_out(scenes, self.style), list(steps.values()))

    def _filled(self, page: Page, steps: Sequence[Step | None]) -> Page:
        """The page with what had to wait for the size of its plots: the names and the map."""
        known, self._size = self._size, page.plot_size
        maps = [self._map(page, panel) for panel in page.panels]
        if self._size != known or any(maps):
            page = page.showing(*map(self.scene, steps, maps))
        self.letters |= page.letters()
        return page

    def _map(self, page: Page, panel: Panel) -> Raster | None:
        if self._view.show_map and panel.bounds not in self._maps:
            fineness = min(max(self.style.pixels), _FINEST_MAP) / max(page.size)
            size = round(panel.box.width * fineness), round(panel.box.height * fineness)
            self._maps[panel.bounds] = decision_map(
                self.document,
                self._view,
                self.style.appearance,
                panel.bounds,
                size,
                self._control,
                outlined=self.style.greyscale,  # pale greys are too alike to part the classes
            )
        return self._maps.get(panel.bounds)
