"""A matrix as coloured cells, with its numbers when there is room."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from knnlab.core.arrays import Floats
from knnlab.core.narration.exhibits import Matrix
from knnlab.i18n import Text, number
from knnlab.scene.appearance import Appearance, channels, colour_of
from knnlab.scene.frame import rectangle
from knnlab.scene.rows.words import shortened
from knnlab.scene.shapes import (
    Axis,
    Labels,
    LegendEntry,
    Lines,
    MarkerStyle,
    Path,
    Raster,
    Scene,
    Shape,
)

# The palest cell that is not 0 is already tinted, so that 0 stands apart.
_PALEST = 0.12
_MOST_FRAMES = 400
_MOST_SHARES = 30  # of a margin
CELLS = "cells"  # the key of the numbers
MOST_EXPORTED_NAMES = 60


def short_number(value: float) -> str:
    if math.isnan(value):
        return ""
    size = abs(value)
    if 99.5 <= size < 1e7:
        return number(value, ",.0f" if size >= 1e4 else ".0f")
    return number(value, ".3g" if 1 <= size < 99.5 else ".2g")


def name_ticks(
    names: Sequence[Text], appearance: Appearance, most: int, letters: int | None = None
) -> tuple[tuple[float, str], ...]:
    """At most `most` of the names, evenly spaced, sharing a line of about `letters` letters."""
    most = MOST_EXPORTED_NAMES if appearance.is_exported else most
    places = range(0, len(names), max(math.ceil(len(names) / most), 1))
    share = 16 if letters is None else max(letters // max(len(places), 1), 4)
    longest = 28 if appearance.is_exported else share
    return tuple((at, shortened(str(names[at]), longest)) for at in places)


def matrix_scene(matrix: Matrix, appearance: Appearance, roomy: bool) -> Scene:
    values = np.asarray(matrix.values, dtype=float)
    rows, columns = values.shape
    bounds = (-0.5, max(columns, 1) - 0.5, 0.5 - max(rows, 1), 0.5)
    finite = values[np.isfinite(values)]
    low, high = float(finite.min(initial=0)), float(finite.max(initial=0))
    depths, colours = _shades(values, low, high, appearance)
    is_numbered = rows <= (16 if roomy else 10) and columns <= (16 if roomy else 10)
    is_tight = appearance.is_exported and columns > 6  # on a small page
    may_lack_numbers = not is_numbered or is_tight
    size = (12.5 if (roomy or rows <= 5) and not may_lack_numbers else 10) * appearance.zoom

    shapes: list[Shape] = []
    if values.size:
        shapes.append(Raster(colours[::-1], bounds))
    if max(rows, columns) <= 20:
        shapes.append(_gaps(rows, columns, appearance))
    if is_numbered:
        shapes += _numbers(values, depths, appearance, size)
    for row, column in matrix.lit[:_MOST_FRAMES]:
        corners = rectangle(column - 0.5, column + 0.5, -row - 0.5, -row + 0.5)
        shapes.append(Path(corners, appearance.theme.ink, 2 * appearance.zoom, closed=True))

    x_ticks = name_ticks(matrix.column_names, appearance, *((20, 110) if roomy else (10, 42)))
    y_ticks = name_ticks(matrix.row_names, appearance, 20 if roomy else 10)
    if matrix.margin is not None and rows <= (_MOST_SHARES if roomy else 10):
        name, shares = matrix.margin
        width = max(1, columns / 5)  # in cells: a percentage is wider than a count
        middle = bounds[1] + width / 2
        xy = np.column_stack([np.full(rows, middle), -np.arange(rows)])
        texts = tuple("" if math.isnan(each) else number(each, ".0%") for each in shares)
        shapes.append(Labels(xy, texts, appearance.theme.ink, size, bold=True))
        x_ticks += ((middle, str(name)),)
        bounds = (bounds[0], bounds[1] + width, *bounds[2:])
    return Scene(
        shapes=tuple(shapes),
        bounds=bounds,
        x_axis=Axis(str(matrix.column_label), x_ticks),
        y_axis=Axis(str(matrix.row_label), tuple((-at, text) for at, text in y_ticks)),
        grid=False,
        title=str(matrix.title),
        legend=tuple(_colour_key(values, low, high, appearance)) if may_lack_numbers else (),
    )


def _shades(
    values: Floats, low: float, high: float, appearance: Appearance
) -> tuple[Floats, NDArray[np.uint8]]:
    """The strength of each colour, and the colour."""
    if appearance.is_grey and low < 0:  # no hue can give the sign: one scale, from the lowest
        values = values - low
        depths = np.abs(values) / (high - low)
    else:  # the power keeps a few large values from paling the rest
        depths = (np.abs(values) / (max(-low, high) or 1.0)) ** 0.6
    theme = appearance.theme
    paper, accent, bad = (np.array(channels(c)) for c in (theme.paper, theme.accent, theme.bad))
    # A table of 126 tints for positive values, 126 for negative ones, then 0, infinity and NaN.
    shares = np.linspace(_PALEST, 1, 126)[:, None]
    special = [channels(colour) for colour in (theme.panel, theme.ink, theme.paper)]
    table = np.vstack([paper + shares * (accent - paper), paper + shares * (bad - paper), special])
    index = (np.nan_to_num(depths, posinf=0) * 125).astype(int) + 126 * (values < 0)
    index[values == 0], index[np.isinf(values)], index[np.isnan(values)] = -3, -2, -1
    return depths, table.round().astype(np.uint8)[index]


def _gaps(rows: int, columns: int, appearance: Appearance) -> Lines:
    upright = [((x - 0.5, 0.5), (x - 0.5, 0.5 - rows)) for x in range(1, columns)]
    level = [((-0.5, 0.5 - y), (columns - 0.5, 0.5 - y)) for y in range(1, rows)]
    ends = np.array(upright + level).reshape(-1, 2, 2)
    return Lines(ends[:, 0], ends[:, 1], appearance.theme.paper)


def _numbers(
    values: Floats, depths: Floats, appearance: Appearance, size: float
) -> Iterator[Labels]:
    theme, is_deep = appearance.theme, depths > 0.7
    for cells, colour in (
        (is_deep, theme.paper),
        (~is_deep & (depths != 0), theme.ink),
        (depths == 0, theme.muted),
    ):
        rows, columns = np.nonzero(cells)
        if len(rows):
            xy = np.column_stack([columns, -rows]).astype(float)
            yield Labels(xy, tuple(map(short_number, values[cells])), colour, size, key=CELLS)


def _colour_key(
    values: Floats, low: float, high: float, appearance: Appearance
) -> Iterator[LegendEntry]:
    middle = high // 2 if (values[np.isfinite(values)] % 1 == 0).all() else high / 2
    stops = sorted({low, 0.0, middle, high})
    shown = np.array(stops + [math.inf] * bool(np.isinf(values).any()))
    _, colours = _shades(shown, low, high, appearance)
    for value, rgba in zip(shown, colours, strict=True):
        swatch = MarkerStyle("square", 11 * appearance.zoom, colour_of(rgba), appearance.theme.rule)
        yield LegendEntry(short_number(value), swatch)
