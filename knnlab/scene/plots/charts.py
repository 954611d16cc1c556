"""The scene of a step's plot, and the two simplest kinds: curves and bars."""

from collections.abc import Iterator, Sequence

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.narration.dendrogram import Dendrogram
from knnlab.core.narration.exhibits import Bars, Curve, Matrix, Plot, Series
from knnlab.document.model import PointClass
from knnlab.i18n import number, tr
from knnlab.scene.appearance import Appearance, class_symbol, translucent
from knnlab.scene.frame import rectangle, round_ticks
from knnlab.scene.plots.dendrogram import dendrogram_scene
from knnlab.scene.plots.matrix import matrix_scene, name_ticks, short_number
from knnlab.scene.shapes import (
    Axis,
    Colour,
    Labels,
    LegendEntry,
    Lines,
    Markers,
    MarkerStyle,
    Path,
    Scene,
    Shape,
)

_MOST_DOTS = 40
_MOST_NUMBERED_BARS = 12
_DASHES = ((), (7, 3), (2, 3), (9, 3, 2, 3), (15, 4), (9, 3, 2, 3, 2, 3), (2, 7), (5, 7))


def plot_scene(
    plot: Plot, appearance: Appearance, classes: Sequence[PointClass] = (), *, roomy: bool = False
) -> Scene:
    """The scene of a plot, for a side panel, or with more ticks and numbers if `roomy`.

    A curve keeps its own x; bar i is centred on x = i; cell (r, c) on x = c, y = −r.
    """
    match plot:
        case Curve():
            return _curve_scene(plot, appearance, roomy)
        case Bars():
            return _bars_scene(plot, appearance, classes, roomy)
        case Matrix():
            return matrix_scene(plot, appearance, roomy)
        case Dendrogram():
            return dendrogram_scene(plot, appearance, roomy)


def _extent(arrays: Sequence[Floats]) -> tuple[float, float]:
    values = np.concatenate([np.empty(0), *arrays])
    values = values[np.isfinite(values)]
    return (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)


def _whole_ticks(low: float, high: float, most: int) -> tuple[tuple[float, str], ...]:
    return tuple((at, number(round(at))) for at in round_ticks(low, high, most) if at % 1 == 0)


def _curve_scene(curve: Curve, appearance: Appearance, roomy: bool) -> Scene:
    xs = [np.asarray(series.x, dtype=float) for series in curve.series]
    # A figure of a curve that builds up keeps no room for steps to come, and has no cursor.
    is_still = appearance.is_exported and roomy and curve.x_range is not None
    left, right = _extent(xs) if is_still else curve.x_range or _extent(xs)
    low, high = _extent([y for s in curve.series for y in (s.y, *(s.spread or ()))])
    if 0 < low < high / 3:
        low = 0.0
    elif np.isclose(low, high, rtol=1e-12, atol=0):
        low = high  # only rounding tells them apart
    across = (right - left) or 20.0
    up = (high - low) or (0.2 if curve.shares else abs(high) or 1.0)
    headroom = 0.14 if roomy else 0.3
    bounds = (left - 0.04 * across, right + 0.04 * across, low - 0.09 * up, high + headroom * up)

    shapes: list[Shape] = []
    if curve.cursor is not None and not is_still:
        ends = np.array([[(curve.cursor, y)] for y in bounds[2:]])
        guide = translucent(appearance.theme.ink, 0.35)
        shapes.append(Lines(ends[0], ends[1], guide, appearance.zoom, (3, 3), "cursor"))
    samples = list(_samples(curve.series, appearance))
    bands = sum(series.spread is not None for series in curve.series)
    for series, sample in reversed(list(zip(curve.series, samples, strict=True))):
        shapes += _series(series, sample, appearance, has_rivals=bands > 1)
    shapes += _reading(curve, samples, (left + right) / 2, appearance)

    is_counted = all((x % 1 == 0).all() for x in xs)
    x_ticks = _whole_ticks(*bounds[:2], 14 if roomy else 8) if is_counted else None
    y_ticks = None
    if curve.shares:
        places = round_ticks(
            max(bounds[2], min(low, 0)), min(bounds[3], max(high, 1)), 8 if roomy else 5
        )
        spec = ".0%" if np.allclose(np.round(places, 2), places) else ".1%"
        y_ticks = tuple((at, number(at, spec)) for at in places)
    legend = [each for each in samples if each.text and len(samples) > 1]
    if appearance.is_exported and any(series.spread for series in curve.series):
        tint = MarkerStyle("square", 12, translucent(appearance.theme.accent, 0.2))
        legend.append(LegendEntry(tr("Lowest to highest"), tint))
    return Scene(
        shapes=tuple(shapes),
        bounds=bounds,
        x_axis=Axis(str(curve.x_label), x_ticks),
        y_axis=Axis(str(curve.y_label), y_ticks),
        title=str(curve.title),
        legend=tuple(legend),
    )


def _samples(all_series: Sequence[Series], appearance: Appearance) -> Iterator[LegendEntry]:
    """The look of each series. They differ by shape and dashes as well as by colour."""
    theme = appearance.theme
    colours = (theme.accent, *theme.classes[1:4], *theme.classes[5:])
    for index, series in enumerate(all_series):
        rank = sum(other.secondary == series.secondary for other in all_series[:index])
        colour = theme.muted if series.secondary else colours[rank % len(colours)]
        pattern = _DASHES[(rank + series.secondary) % len(_DASHES)]
        dashes = tuple(length * appearance.zoom for length in pattern)
        dot = MarkerStyle(class_symbol(rank), 6 * appearance.zoom, colour)
        has_dots = len(series.x) <= (1 if series.secondary else _MOST_DOTS)
        yield LegendEntry(str(series.name), dot if has_dots else None, colour, dashes)


def _series(
    series: Series, sample: LegendEntry, appearance: Appearance, *, has_rivals: bool
) -> Iterator[Shape]:
    assert sample.line is not None
    xy = np.column_stack([series.x, series.y]).astype(float)
    known = np.isfinite(xy).all(axis=1)
    if not known.any():
        return
    if series.spread is not None:
        lower, upper = (np.column_stack([series.x, edge])[known] for edge in series.spread)
        band = np.concatenate([lower, upper[::-1]])
        yield Path(band, fill=translucent(sample.line, 0.09 if has_rivals else 0.13), closed=True)
        # Where tints overlap, or in grey, only the dashes tell whose band it is.
        for edge in (lower, upper) if has_rivals else ():
            yield Path(edge, translucent(sample.line, 0.7), 0.6 * appearance.zoom, sample.dashes)
    yield Path(
        xy[known], sample.line, (1.25 if series.secondary else 2) * appearance.zoom, sample.dashes
    )
    if sample.marker is not None:
        yield Markers(xy[known], (sample.marker,))


def _reading(
    curve: Curve, samples: Sequence[LegendEntry], middle: float, appearance: Appearance
) -> Iterator[Shape]:
    """The value of the first series under the cursor."""
    if curve.cursor is None or not curve.series:
        return
    series, theme, zoom = curve.series[0], appearance.theme, appearance.zoom
    for y in series.y[(series.x == curve.cursor) & np.isfinite(series.y)][-1:].tolist():
        xy, side = np.array([(curve.cursor, y)]), 1 if curve.cursor <= middle else -1
        ring = MarkerStyle("circle", 10 * zoom, theme.paper, samples[0].line, 2.5 * zoom)
        yield Markers(xy, (ring,), key="reading")
        yield Labels(
            xy,
            (number(y, ".1%" if curve.shares else ""),),
            theme.ink,
            11.5 * zoom,
            offset=(side * 7 * zoom, 7 * zoom),
            anchor=(0.0 if side > 0 else 1.0, 0.0),
            bold=True,
            halo=theme.paper,
        )


def _bars_scene(
    bars: Bars, appearance: Appearance, classes: Sequence[PointClass], roomy: bool
) -> Scene:
    theme, zoom, count = appearance.theme, appearance.zoom, len(bars.heights)
    low, high = _extent([bars.heights, np.zeros(1)])
    heights = np.nan_to_num(np.asarray(bars.heights, dtype=float), posinf=high, neginf=low)
    up = (high - low) or 1.0

    def colour(index: int) -> Colour:
        if bars.classes is not None and 0 <= bars.classes[index] < len(classes):
            return appearance.class_colour(classes, int(bars.classes[index]))
        return theme.accent

    shapes: list[Shape] = []
    for index, height in enumerate(heights):
        corners, is_lit = rectangle(index - 0.33, index + 0.33, 0, height), index in bars.lit
        fill = colour(index) if is_lit or not bars.lit else translucent(colour(index), 0.45)
        # A pale grey bar would fade away.
        edge = theme.ink if is_lit else theme.unlabelled if appearance.is_grey else None
        shapes.append(Path(corners, edge, 1.25 * zoom, fill=fill, closed=True))
    if count <= _MOST_NUMBERED_BARS * (1 + roomy):
        tops = np.column_stack([np.arange(count), np.maximum(heights, 0)])
        texts = tuple(map(short_number, bars.heights))
        shapes.append(Labels(tops, texts, theme.ink, 11.5 * zoom, (0, 3 * zoom), (0.5, 0.0)))

    # Two bars alone would be as wide as walls.
    spare = max(0.6, (5 - count) / 2)
    # On a projector the text grows, and the side panel leaves the plot less height.
    above, letters = (0.22, 110) if roomy else (0.25 * zoom**2, round(42 / zoom))
    bounds = (-spare, count - 1 + spare, low - 0.05 * up * (low < 0), low + (1 + above) * up)
    y_ticks = _whole_ticks(*bounds[2:], 8 if roomy else 4) if (heights % 1 == 0).all() else None
    # The side panel has no room for the titles of the axes, and the step's sentence is beside it.
    x_title, y_title = map(str, bars.axes) if roomy or appearance.is_exported else ("", "")
    return Scene(
        shapes=tuple(shapes),
        bounds=bounds,
        x_axis=Axis(x_title, name_ticks(bars.names, appearance, 24 if roomy else 12, letters)),
        y_axis=Axis(y_title, y_ticks),
        grid=False,
        title=str(bars.title),
    )
