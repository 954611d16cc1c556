"""Laying scenes out on a page, with their axes, legend, title, remarks and caption.

The result is plain shapes in pixels from the bottom left, so a painter has nothing left to decide.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from knnlab.core.errors import InputError
from knnlab.export.figure.axes import Box
from knnlab.export.figure.grid import Grid
from knnlab.export.figure.lettering import fitted, text_at, text_width, wrapped
from knnlab.export.figure.panel import Group, Panel
from knnlab.export.figure.style import FigureStyle
from knnlab.i18n import msg
from knnlab.scene.appearance import Theme
from knnlab.scene.frame import Size
from knnlab.scene.shapes import Colour, Labels, LegendEntry, Lines, Markers, PlainShape, Scene

_PAD = 8
_BESIDE = 16  # from the plots to a legend on their right
_REMARK_SIZE = 11.0
_MOST_LINES = 8
_LEADING = 1.35
_SMALLEST_PANEL = 45
_GAP = 12  # between the entries of a legend


@dataclass(frozen=True, eq=False)
class Page:
    """A laid-out figure: its panels, and as `furniture` the texts and the legend round them."""

    size: tuple[float, float]
    panels: tuple[Panel, ...]
    furniture: tuple[PlainShape, ...]

    def groups(self, pixel_ratio: float) -> Iterator[Group]:
        """The shapes, back to front. `pixel_ratio` is the fineness of a crowd's image."""
        for panel in self.panels:
            yield from panel.groups(pixel_ratio)
        yield Group(self.furniture)

    @property
    def plot_size(self) -> Size:
        """Of each panel, for the scenes that arrange their names by it."""
        return self.panels[0].box.width, self.panels[0].box.height

    def letters(self) -> set[str]:
        shapes = [*self.furniture, *(each for panel in self.panels for each in panel.labels())]
        texts = (text for shape in shapes if isinstance(shape, Labels) for text in shape.texts)
        return set("".join(texts))

    def showing(self, *scenes: Scene) -> "Page":
        """The same page, with other shapes in its panels."""
        pairs = zip(self.panels, scenes, strict=True)
        return replace(self, panels=tuple(replace(panel, scene=scene) for panel, scene in pairs))


@dataclass(frozen=True)
class Legend:
    """The entries of a legend, in lines above the plots or in columns beside them."""

    size: float  # of its text
    placed: tuple[tuple[float, float, LegendEntry], ...]  # rightward and downward from its corner

    @classmethod
    def in_lines(cls, entries: Sequence[LegendEntry], room: float, size: float) -> Self:
        placed, x, y = [], 0.0, 0.0
        for entry in entries:
            entry = replace(entry, text=fitted(entry.text, room - _sample_width(entry), size))
            if x and x + _width(entry, size) > room:
                x, y = 0, y + _pitch(size)
            placed.append((x, y, entry))
            x += _width(entry, size) + _GAP
        return cls(size, tuple(placed))

    @classmethod
    def in_columns(cls, entries: Sequence[LegendEntry], room: float, size: float) -> Self:
        columns = math.ceil(len(entries) / max(room // _pitch(size), 1))
        length, placed, x = math.ceil(len(entries) / max(columns, 1)), [], 0.0
        for column in range(columns):
            own = entries[column * length : (column + 1) * length]
            widest = max(map(_sample_width, own), default=0)
            for row, entry in enumerate(own):  # the texts line up, whatever their samples
                placed.append((x + widest - _sample_width(entry), row * _pitch(size), entry))
            x += widest + max((text_width(entry.text, size) for entry in own), default=0) + _GAP
        return cls(size, tuple(placed))

    @property
    def width(self) -> float:
        return max((x + _width(entry, self.size) for x, _, entry in self.placed), default=0)

    @property
    def height(self) -> float:
        return max((y + _pitch(self.size) for _, y, _ in self.placed), default=0)

    def shapes(self, left: float, top: float, theme: Theme) -> Iterator[PlainShape]:
        for right, down, entry in self.placed:
            x, y, width = left + right, top - down - 7, _sample_width(entry)
            if entry.line:
                ends = np.array([[(x, y)], [(x + width - 5, y)]])
                yield Lines(ends[0], ends[1], entry.line, 1.75, entry.dashes)
            if entry.marker:
                yield Markers(np.array([(x + (width - 5) / 2, y)]), (entry.marker,))
            yield text_at(x + width, y, entry.text, theme.ink, self.size, (0, 0.5))


def _pitch(size: float) -> float:
    return 3 * size - 18  # 15 pixels for the small text of a paper, 18 on a slide


def _sample_width(entry: LegendEntry) -> float:
    return 31 if entry.line else 16 if entry.marker else 0


def _width(entry: LegendEntry, size: float) -> float:
    return _sample_width(entry) + text_width(entry.text, size)


def _caption_size(width: float) -> float:
    return 16.0 if width > 700 else 12.0


def _footer(
    scenes: Sequence[Scene], style: FigureStyle, caption: str
) -> tuple[list[str], list[str]]:
    """The lines of the remarks, and those of the caption."""
    width, _ = style.page_size(len(scenes))
    subtitles = [scenes[0].subtitle] if len(scenes) == 1 else []  # a lone plot has no heading
    remarks = dict.fromkeys([*subtitles, *(scene.remark for scene in scenes)])
    remark = " ".join(each for each in remarks if sum(each in other for other in remarks) == 1)
    return (
        wrapped(remark, width - 2 * _PAD, _REMARK_SIZE, _MOST_LINES),
        wrapped(caption * style.caption, width - 2 * _PAD, _caption_size(width), _MOST_LINES),
    )


def footer_height(scenes: Sequence[Scene], style: FigureStyle, caption: str) -> float:
    remarks, lines = _footer(scenes, style, caption)
    size = _caption_size(style.page_size(len(scenes))[0])
    return _LEADING * (_REMARK_SIZE * len(remarks) + size * len(lines)) + 5 * bool(lines)


def lay_out(
    scenes: Sequence[Scene], style: FigureStyle, caption: str = "", footer_room: float = 0
) -> Page:
    """The page of a scene or a grid of them. `footer_room` is kept, so that no frame jumps."""
    (width, height), theme = style.page_size(len(scenes)), style.appearance.theme
    furniture: list[PlainShape] = []

    def write(lines: list[str], y: float, colour: Colour, size: float, bold: bool = False) -> float:
        """Centre lines under `y`, and give the height that they reach down to."""
        for line in lines:
            x = (width - text_width(line, size, bold)) / 2
            furniture.append(text_at(x, y - 0.25 * size, line, colour, size, (0, 1), bold))
            y -= _LEADING * size
        return y

    title = style.title or (scenes[0].title if len(scenes) == 1 else "")
    size = 20.0 if width > 700 else 13.0
    heading = wrapped(title, width - 2 * _PAD, size, 3, bold=True)
    top = height - _PAD - (_LEADING * size * len(heading) + 4) * bool(heading)
    bottom = _PAD / 2 + max(footer_height(scenes, style, caption), footer_room)
    area = Box(_PAD / 2, width - _PAD, bottom, top)

    legends = sorted((scene.legend for scene in scenes if style.legend), key=len, reverse=True)
    entries = {entry.text: entry for legend in legends for entry in legend}
    least_text = style.least_text(len(scenes))
    grid, legend, is_beside = _arranged(scenes, list(entries.values()), area, least_text)
    if len(scenes) > 1 and min(grid.plot) < _SMALLEST_PANEL:
        raise InputError(
            msg(
                "{count} panels do not fit in a figure of this size. Make it larger.",
                count=len(scenes),
            )
        )
    above, beside = (0, legend.width + _BESIDE) if is_beside else (legend.height, 0)
    tall = max(grid.height + above, legend.height)
    spare = max(area.height - tall, 0) / 2  # the texts stay near plots that leave room
    left, top = area.left + (area.width - grid.width - beside) / 2, top - spare
    panels = grid.panels(left, top - above, theme, least_text)

    write(heading, height - _PAD - spare, theme.ink, size, bold=True)
    if is_beside:
        furniture += legend.shapes(left + grid.width + _BESIDE, top, theme)
    else:
        centred = (panels[0].box.left + left + grid.width - legend.width) / 2
        furniture += legend.shapes(min(centred, area.right - legend.width), top, theme)
    furniture += grid.heading_shapes(panels)
    remarks, lines = _footer(scenes, style, caption)
    y = write(remarks, bottom + spare, theme.muted, _REMARK_SIZE)
    write(lines, y - 5, theme.ink, _caption_size(width))
    return Page((width, height), tuple(panels), tuple(furniture))


def _arranged(
    scenes: Sequence[Scene], entries: list[LegendEntry], area: Box, least_text: float
) -> tuple[Grid, Legend, bool]:
    """The plots and their legend, which goes beside them unless they are larger with it above."""
    size = 12.0 if area.width > 700 else 11.0
    above = Legend.in_lines(entries, area.width - _PAD, size)
    under = Grid.best(scenes, area.width, area.height - above.height, least_text)
    beside = Legend.in_columns(entries, area.height, size)
    if entries and beside.width < area.width / 2:
        grid = Grid.best(scenes, area.width - beside.width - _BESIDE, area.height, least_text)
        if grid.worth >= under.worth:
            return grid, beside, True
    return under, above, False
