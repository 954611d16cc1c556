"""Sharing an area among plots, so that each is as large as it can be."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from knnlab.export.figure.axes import Axes, Box
from knnlab.export.figure.lettering import text_at, wrapped
from knnlab.export.figure.panel import Panel
from knnlab.scene.appearance import Theme
from knnlab.scene.shapes import PlainShape, Scene

_HEADING_SIZE, _LINE = 11.0, 14
_SLACK = 1.12  # a frame may be this much larger than its points need, to line up with the page
_FLATTEST, _NARROWEST = 0.4, 0.8  # a frame's height over its width, and its width over its height
Heading = list[tuple[str, bool]]  # its lines, and whether each is bold


@dataclass(frozen=True, eq=False)
class Grid:
    """Plots of one size, in reading order. Where all have the same axes, only the outer ones are
    lettered."""

    scenes: Sequence[Scene]
    columns: int
    plot: tuple[float, float]  # width and height
    axes: list[Axes]
    is_shared: bool
    headings: list[Heading]

    @classmethod
    def best(cls, scenes: Sequence[Scene], width: float, height: float, least_text: float) -> Self:
        counts = {math.ceil(len(scenes) / rows) for rows in range(1, len(scenes) + 1)}
        grids = (cls._of(scenes, columns, width, height, least_text) for columns in sorted(counts))
        return max(grids, key=lambda grid: grid.worth)

    @classmethod
    def _of(
        cls, scenes: Sequence[Scene], columns: int, width: float, height: float, least_text: float
    ) -> Self:
        rows = math.ceil(len(scenes) / columns)
        is_shared = len({(s.bounds, s.aspect, s.x_axis, s.y_axis) for s in scenes}) == 1
        room = width / columns, height / rows
        # The texts depend on the size of the plots, and leave them less. Plots only ever shrink.
        for _ in range(6):
            plot = _trimmed(scenes, *room)
            if is_shared:
                outer = Axes.of(scenes[0], plot, (plot[0] * columns, plot[1] * rows), least_text)
                axes = [
                    outer.inner(has_left=at % columns > 0, has_below=at + columns < len(scenes))
                    for at in range(len(scenes))
                ]
            else:
                axes = [Axes.of(scene, plot, plot, least_text) for scene in scenes]
            headings = [_heading(scene, plot[0]) if len(scenes) > 1 else [] for scene in scenes]
            grid = cls(scenes, columns, plot, axes, is_shared, headings)
            across, up = width - grid.width, height - grid.height
            if min(across, up) > -0.5:
                break
            room = min(room[0], plot[0] + across / columns), min(room[1], plot[1] + up / rows)
        return grid

    @property
    def worth(self) -> float:
        """How large the data are drawn."""
        width, height = self.plot
        return min(width, height / (_tallness(self.scenes) or 0.7))

    @property
    def _lefts(self) -> list[float]:
        """The room before the plots of each column."""
        return [
            max(axes.margins[0] for axes in self.axes[column :: self.columns]) + 6 * bool(column)
            for column in range(self.columns)
        ]

    @property
    def _rows(self) -> list[tuple[float, float]]:
        """The room above and below the plots of each row."""
        rows = [slice(at, at + self.columns) for at in range(0, len(self.scenes), self.columns)]
        above = [5 + _LINE * max(map(len, self.headings[row])) for row in rows]
        below = [max(axes.margins[1] for axes in self.axes[row]) for row in rows]
        return list(zip(above, below, strict=True))

    @property
    def width(self) -> float:
        return sum(self._lefts) + self.columns * self.plot[0]

    @property
    def height(self) -> float:
        return sum(above + self.plot[1] + below for above, below in self._rows)

    def panels(self, left: float, top: float, theme: Theme, least_text: float) -> list[Panel]:
        (width, height), lefts, rows, panels = self.plot, self._lefts, self._rows, []
        for at, (scene, axes) in enumerate(zip(self.scenes, self.axes, strict=True)):
            row, column = divmod(at, self.columns)
            x = round(left + sum(lefts[: column + 1]) + column * width)
            y = round(top - sum(map(sum, rows[:row])) - row * height - rows[row][0])
            panels.append(Panel(scene, theme, Box(x, x + width, y - height, y), axes, least_text))
        if not self.is_shared:
            return panels
        whole = left + self.width - panels[0].box.left, panels[0].box.top - panels[-1].box.bottom
        return [replace(each, axes=replace(each.axes, whole=whole)) for each in panels]

    def heading_shapes(self, panels: Sequence[Panel]) -> Iterator[PlainShape]:
        for at, (panel, heading) in enumerate(zip(panels, self.headings, strict=True)):
            top = panel.box.top + self._rows[at // self.columns][0] - 4
            for index, (line, bold) in enumerate(heading):
                colour, y = panel.theme.ink if bold else panel.theme.muted, top - _LINE * index
                yield text_at(panel.box.left, y, line, colour, _HEADING_SIZE, (0, 1), bold)


def _heading(scene: Scene, room: float) -> Heading:
    title = wrapped(scene.title, room, _HEADING_SIZE, 3, bold=True)
    below = wrapped(scene.subtitle, room, _HEADING_SIZE, 8)
    return [(line, True) for line in title] + [(line, False) for line in below]


def _tallness(scenes: Sequence[Scene]) -> float | None:
    """The height over the width of the data, if all the scenes keep their proportions."""
    ratios = []
    for scene in scenes:
        left, right, bottom, top = scene.bounds
        ratios.append((scene.aspect or 0) * (top - bottom) / (right - left))
    return sum(ratios) / len(ratios) if all(ratios) else None


def _trimmed(scenes: Sequence[Scene], width: float, height: float) -> tuple[int, int]:
    """A plot's size, without the empty bands that equal axes would leave in it."""
    if tallness := _tallness(scenes):
        width = min(width, height * max(_SLACK / tallness, _NARROWEST))
        height = min(height, width * max(_SLACK * tallness, _FLATTEST))
    return max(int(width), 1), max(int(height), 1)
