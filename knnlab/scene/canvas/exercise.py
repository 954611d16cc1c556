"""The scene of what a pupil's own program answers."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.control import Control
from knnlab.core.links import Links
from knnlab.core.narration.exhibits import Mark, Marks, Overlay
from knnlab.core.narration.steps import Level, Step
from knnlab.core.narration.trace import Trace
from knnlab.core.problem import cluster_name
from knnlab.document.run import Run
from knnlab.document.view import Bounds, View
from knnlab.exercises.check import Verdict, check_file
from knnlab.exercises.exercise import Exercise
from knnlab.i18n import msg, tr
from knnlab.scene.appearance import Appearance, channels
from knnlab.scene.canvas.compose import canvas_scene
from knnlab.scene.frame import Size, grown, widened
from knnlab.scene.projections import project
from knnlab.scene.projections.projection import Projection, fitted_bounds
from knnlab.scene.shapes import LegendEntry, Markers, MarkerStyle, Raster, Scene

# Coarse to fine: the finest that the pupil's code has time for is drawn.
_MAP_SIDES = (12, 24, 48, 96, 160)
_MAP_OPACITY = 56


class PupilPlot:
    """Runs a pupil's file and draws its answers. `size` is the plot's, which the map must fill."""

    def __init__(
        self, exercise: Exercise, path: Path, view: View, size: Size, control: Control
    ) -> None:
        self.exercise, document = exercise, exercise.prepared.document
        self.view, self.size = replace(view, bounds=None, show_map=False), size
        self.projection = projection = project(document, self.view, control)
        self.bounds = widened(fitted_bounds(document, projection), projection.aspect, *size)
        # At a fixed aspect, a longer or shorter message makes the plot show more.
        self.map_bounds = grown(self.bounds, 0 if projection.aspect is None else 0.2)
        is_plain = not projection.space.scaler.categories and not projection.space.scaler.to_unit
        sides = _MAP_SIDES if exercise.classes and projection.is_whole and is_plain else ()
        grids = [_grid(projection, self.map_bounds, side) for side in sides]
        self.verdict = check_file(exercise, path, control, grids)

    def scene(self, appearance: Appearance) -> Scene:
        exercise, verdict, prepared = self.exercise, self.verdict, self.exercise.prepared
        labels, raster = _their_labels(exercise, verdict.answers), self._their_map(appearance)
        step = Step("", verdict.reason, Level.ITERATION, labels=labels, exhibits=_marks(verdict))
        document = prepared.document
        scene = canvas_scene(
            document if "must" in exercise.constants else replace(document, links=Links.of()),
            replace(self.view, bounds=self.bounds, show_links=True),
            appearance,
            projection=self.projection,
            run=Run(prepared, Trace()),
            step=step,
            background=raster,
            size=self.size,
        )
        if labels is None and raster is None:
            title = tr("Your code gives nothing to draw yet")
        elif exercise.classes is None:
            title = tr("The clusters that your code gives")
        elif raster is None:
            title = tr("The classes that your code gives")
        else:
            title = tr("The classes and the map that your code gives")
        # The window's C1 is the pupil's cluster 0.
        names = {cluster_name(c): tr("Cluster {number}", number=c) for c in _clusters(exercise)}
        legend = tuple(replace(each, text=names.get(each.text, each.text)) for each in scene.legend)
        scene = replace(scene, title=title, legend=legend)
        if verdict.mistake is None or verdict.mistake.place is None:
            return scene
        theme = appearance.theme
        star = MarkerStyle("star", 16 * appearance.zoom, theme.bad, theme.ink, appearance.zoom)
        place = Markers(self.projection.from_space(verdict.mistake.place[None]), (star,))
        entry = LegendEntry(tr("Where it disagrees"), star)
        return replace(scene, shapes=(*scene.shapes, place), legend=(*scene.legend, entry))

    def _their_map(self, appearance: Appearance) -> Raster | None:
        if not self.verdict.maps:
            return None
        side, answers = _MAP_SIDES[len(self.verdict.maps) - 1], self.verdict.maps[-1]
        if not isinstance(answers, list) or len(answers) != side * side:
            return None
        classes = self.exercise.prepared.document.classes
        colours = [channels(appearance.class_colour(classes, at)) for at in range(len(classes))]
        palette = np.array([*((*each[:3], _MAP_OPACITY) for each in colours), (0,) * 4], np.uint8)
        codes = _codes(answers, self.exercise.prepared.document.class_names)
        return Raster(palette[codes.reshape(side, side)], self.map_bounds)


def _grid(projection: Projection, bounds: Bounds, side: int) -> Floats:
    """The centres of the map's cells, from the bottom row up."""
    shares = (np.arange(side) + 0.5) / side
    x, y = (low + shares * (high - low) for low, high in (bounds[:2], bounds[2:]))
    return projection.to_space(np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2))


def _codes(answers: list[Any], known: Sequence[Any]) -> Ints:
    return np.array([known.index(each) if each in known else NONE for each in answers], dtype=int)


def _their_labels(exercise: Exercise, answers: Any) -> Ints | None:
    """The pupil's labels by problem row, with NONE where the answer is no class or cluster."""
    problem, classes = exercise.prepared.problem, exercise.classes
    rows = [row for row in exercise.rows if classes is None or not classes[row]]
    if not isinstance(answers, list) or len(answers) != len(rows):
        return None
    labels = np.full(len(problem.points), NONE)
    labels[rows] = _codes(answers, problem.class_names or _clusters(exercise))
    return labels


def _clusters(exercise: Exercise) -> range:
    """The cluster numbers to draw, with one more for those who count from 1."""
    start = exercise.constants.get("start")
    return range(len(start) + 1 if start else 0)


def _marks(verdict: Verdict) -> tuple[Overlay, ...]:
    if (mistake := verdict.mistake) is None:
        return ()
    marks = (
        Marks(np.array(mistake.related, dtype=int), Mark.RELATED, msg("What it depends on")),
        Marks(np.array(mistake.rows, dtype=int), Mark.PROBLEM, msg("Where it disagrees")),
    )
    return tuple(each for each in marks if len(each.rows))
