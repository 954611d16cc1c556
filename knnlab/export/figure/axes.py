"""The ticks and the names along a plot's two axes, and the room that they take."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.export.figure.lettering import Upright, fitted, text_at, text_width, wrapped
from knnlab.scene.appearance import Theme
from knnlab.scene.frame import Size, ticks, widened
from knnlab.scene.shapes import Labels, Lines, Path, PlainShape, Scene

Ticks = list[tuple[float, str]]
_SIZE = 11.0
_LINE = 15  # from one line of an axis's name to the next
_OVERHANG = 6  # how far a tick's text may pass the end of its axis


class Box(NamedTuple):
    """A rectangle on a page, in pixels from its bottom left."""

    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return max(self.right - self.left, 1.0)

    @property
    def height(self) -> float:
        return max(self.top - self.bottom, 1.0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Axes:
    across: Ticks
    up: Ticks
    x_name: list[str]  # its lines
    y_name: list[str]
    x_size: float
    is_upright: bool  # the names across are too long to lie side by side
    whole: Size | None = None  # of a grid that starts at this plot: the names are centred on it

    @classmethod
    def of(cls, scene: Scene, plot: Size, whole: Size, least_text: float) -> Self:
        """The axes of a plot, named along the `whole` grid. Ticks that would touch are thinned."""
        width, height = plot
        left, right, bottom, top = widened(scene.bounds, scene.aspect, width, height)
        across = ticks(scene.x_axis, left, right, max(round(width / 50), 5))
        up = ticks(scene.y_axis, bottom, top, max(round(height / 50), 5))
        unit, size = (right - left) / width, _SIZE
        level = _thinned(across, (_widest(across, size) + 4) * unit)
        has_names = scene.x_axis.ticks and any(map(str.isalpha, "".join(t for _, t in across)))
        if is_upright := bool(has_names) and len(level) < len(across):
            fitting = [s for s in (size, least_text) if _thinned(across, s * unit) == across]
            size = max(fitting, default=size)
            level = across if fitting else _thinned(across, 1.5 * size * unit)
            level = _cut(level, max(height / 2, 125), size)
        return cls(
            across=level,
            up=_cut(_thinned(up, _SIZE * (top - bottom) / height), max(width / 2, 60), _SIZE),
            x_name=wrapped(scene.x_axis.label, whole[0], _SIZE, 3),
            y_name=wrapped(scene.y_axis.label, whole[1], _SIZE, 3),
            x_size=size,
            is_upright=is_upright,
        )

    def inner(self, *, has_left: bool, has_below: bool) -> Self:
        """In a grid, without the texts that a panel to the left or below gives already."""
        up = [(at, "" if has_left else text) for at, text in self.up]
        across = [(at, "" if has_below else text) for at, text in self.across]
        bare = replace(self, up=up, across=across, x_name=[], y_name=[])
        return bare if has_left or has_below else self

    @property
    def _beside(self) -> float:
        # In strides, so that the axis stays put while the ticks of an animation change.
        return 8 + 12 * math.ceil(_widest(self.up, _SIZE) / 12)

    @property
    def _beneath(self) -> float:
        depth = _widest(self.across, self.x_size)
        return 10 + (depth if self.is_upright else _SIZE * bool(depth))

    @property
    def margins(self) -> tuple[float, float]:
        """The room taken to the left of the plot, and below it."""
        return self._beside + _LINE * len(self.y_name), self._beneath + _LINE * len(self.x_name)

    def shapes(
        self, box: Box, pixels: Callable[[Floats], Floats], theme: Theme, grid: bool
    ) -> Iterator[PlainShape]:
        across = [(pixels(np.array([at, 0]))[0], text) for at, text in self.across]
        across = [(x, text) for x, text in across if box.left - 0.5 <= x <= box.right + 0.5]
        up = [(pixels(np.array([0, at]))[1], text) for at, text in self.up]
        up = [(y, text) for y, text in up if box.bottom - 0.5 <= y <= box.top + 0.5]
        feet = np.array([(x, box.bottom) for x, _ in across]).reshape(-1, 2)
        sides = np.array([(box.left, y) for y, _ in up]).reshape(-1, 2)
        roots = np.concatenate([feet, sides])

        def stretched(upward: float, rightward: float) -> Floats:
            return np.concatenate([feet + np.array([0, upward]), sides + np.array([rightward, 0])])

        if grid:
            yield Lines(roots, stretched(box.height, box.width), theme.grid)
        yield Lines(roots, stretched(-3, -3), theme.rule)
        corners = [(box.left, box.top), (box.left, box.bottom), (box.right, box.bottom)]
        yield Path(np.array(corners), theme.rule)

        def fits(x: float, text: str) -> bool:
            half = text_width(text, _SIZE) / 2 - _OVERHANG
            return box.left - self._beside + 8 <= x - half and x + half <= box.right

        if self.is_upright:
            texts = tuple(text for _, text in across)
            yield Upright(feet, texts, theme.ink, self.x_size, (0, -6), (1, 0.5))
        else:
            texts = tuple(text if fits(x, text) else "" for x, text in across)
            yield Labels(feet, texts, theme.muted, _SIZE, (0, -8), (0.5, 1))
        yield Labels(sides, tuple(text for _, text in up), theme.muted, _SIZE, (-6, 0), (1, 0.5))
        width, height = self.whole or (box.width, box.height)
        for index, line in enumerate(self.x_name):
            y = box.bottom - self._beneath - 3 - _LINE * index
            yield text_at(box.left + width / 2, y, line, theme.ink, _SIZE, (0.5, 1))
        for index, line in enumerate(reversed(self.y_name)):
            x = box.left - self._beside - _LINE * (index + 0.6)
            yield Upright(np.array([(x, box.bottom + height / 2)]), (line,), theme.ink, _SIZE)


def _widest(all_ticks: Ticks, size: float) -> float:
    return max((text_width(text, size) for _, text in all_ticks), default=0)


def _cut(all_ticks: Ticks, room: float, size: float) -> Ticks:
    return [(at, fitted(text, room, size)) for at, text in all_ticks]


def _thinned(all_ticks: Ticks, gap: float) -> Ticks:
    kept: Ticks = []
    for tick in all_ticks:
        if not kept or abs(tick[0] - kept[-1][0]) >= gap:
            kept.append(tick)
    return kept
