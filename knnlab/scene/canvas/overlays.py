"""How the exhibits of a step are drawn on the canvas: by their type, whatever the algorithm."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.narration.exhibits import (
    Ball,
    Ellipses,
    Mark,
    Marks,
    Means,
    Overlay,
    Pairs,
    Segments,
    Stroke,
)
from knnlab.core.neighbours.metrics import CIRCLE, METRICS
from knnlab.document.view import Bounds
from knnlab.i18n import Text, msg, number
from knnlab.scene.appearance import Appearance, translucent
from knnlab.scene.canvas.layers import Canvas, Key, Layer, ReadableLines, evenly, point_size
from knnlab.scene.canvas.links import cross
from knnlab.scene.frame import Boxes, half_box, in_pixels, pixels_per_unit, rectangle
from knnlab.scene.memo import cached_by_identity
from knnlab.scene.projections.projection import Projection
from knnlab.scene.shapes import (
    Colour,
    Dashes,
    Labels,
    Lines,
    Markers,
    MarkerStyle,
    Path,
    Shape,
)

_MOST_MARKS = 3000
_FEW = 12
_ALONG = np.array([[0.55], [0.7], [0.4], [0.25]])  # where to try to write a length
_NAMES = {
    Mark.PROBLEM: msg("Point at issue"),
    Mark.PINNED: msg("Pinned point"),
    Mark.MEDOID: msg("Medoid"),
    Mark.HELD_OUT: msg("Held-out point"),
    Mark.RIGHT: msg("Right prediction"),
    Mark.WRONG: msg("Wrong prediction"),
    Mark.MOVED: msg("Changes cluster"),
    Stroke.GRAPH: msg("Edge of the graph"),
    Stroke.IMPLIED_MUST: msg("Implied must-link"),
    Stroke.IMPLIED_CANNOT: msg("Implied cannot-link"),
}
_SPOKEN_NAMES = {
    Mark.FOCUS: msg("Point of this step"),
    Mark.RELATED: msg("Neighbour or partner"),
    Stroke.MEASURE: msg("Distance compared"),
    Stroke.CHOSEN: msg("Distance chosen"),
    Stroke.FORBIDDEN: msg("Forbidden by a link"),
    Stroke.LIT: msg("Link of this step"),
}


@cached_by_identity(16)
def overlay_layer(
    overlay: Overlay, projection: Projection, appearance: Appearance, rows: Ints | None
) -> Layer:
    """Draw an overlay. `rows` turns its rows into the document's, unless they are so already."""
    match overlay:
        case Marks():
            marked = np.asarray(overlay.rows, dtype=int)
            return _marks(marked if rows is None else rows[marked], overlay, projection, appearance)
        case Pairs():
            pairs = np.asarray(overlay.pairs, dtype=int).reshape(-1, 2)
            ends = projection.xy[(pairs if rows is None else rows[pairs]).T]
            return _strokes(overlay, ends, projection, appearance)
        case Segments():
            return _strokes(overlay, _ends(overlay, projection), projection, appearance)
        case Ball():
            return _ball(overlay, projection, appearance)
        case Ellipses():
            return _ellipses(overlay, projection, appearance)
        case Means():
            return _means(overlay, projection, appearance)


@cache
def _mark_styles(appearance: Appearance, size: float, crowded: bool) -> dict[Mark, MarkerStyle]:
    theme, line = appearance.theme, min(appearance.zoom, size / 7)
    ring, badge = size * 1.45 + 4 * line, max(size * 0.8, 5.0)
    corner = (-0.75 * size, 0.8 * size)
    accent, bad, paper = theme.accent, theme.bad, theme.paper
    # The point that the sentence is about must be found even in a dense cloud, but many such
    # rings would hide it.
    focus = ring if crowded else max(ring + 7 * line, 20 * appearance.zoom)
    bold = 1.6 * line if crowded else 2.5 * appearance.zoom
    return {
        Mark.FOCUS: MarkerStyle("circle", focus, translucent(accent, 0.1), accent, bold),
        Mark.RELATED: MarkerStyle("circle", ring, None, accent, 1.4 * line),
        Mark.PROBLEM: MarkerStyle("hexagon", focus * 0.9, translucent(bad, 0.1), bad, 2 * line),
        Mark.PINNED: MarkerStyle("pin", badge * 1.4, theme.ink, paper, line, (0.0, 1.2 * size)),
        Mark.MEDOID: MarkerStyle("diamond", focus, None, theme.ink, 1.4 * appearance.zoom),
        Mark.HELD_OUT: MarkerStyle("square", ring, None, theme.muted, 1.2 * line),
        Mark.RIGHT: MarkerStyle("tick", badge * 0.85, theme.good, offset=corner),
        Mark.WRONG: MarkerStyle("cross", badge * 1.1, bad, offset=corner),
        Mark.MOVED: MarkerStyle("circle", ring + 2 * line, translucent(theme.ink, 0.16)),
    }


def _marks(rows: Ints, marks: Marks, projection: Projection, appearance: Appearance) -> Layer:
    if not len(rows):
        return Layer()
    mark, name = marks.mark, marks.name or _NAMES.get(marks.mark)
    size = point_size(min(len(projection.xy), 100 * len(rows)), appearance)
    style = _mark_styles(appearance, size, len(rows) > _FEW)[mark]
    shown = evenly(rows, _MOST_MARKS)
    shapes = (Markers(projection.xy[shown], (style,), key=f"mark {mark.name}"),)
    edge = 2.2 if mark is Mark.MEDOID else 1  # unlike a class's diamond
    zoom = appearance.zoom
    sample = replace(style, size=11 * zoom, offset=(0.0, 0.0), edge_width=edge * zoom)
    thinned = msg("Only {shown} of {total} marks are drawn.", shown=len(shown), total=len(rows))
    under, over = (shapes, ()) if mark is Mark.MOVED else ((), shapes)
    key = Key(name or _SPOKEN_NAMES[mark], sample, is_spoken=not name)
    return Layer(under, over, (key,), (thinned,) * (len(shown) < len(rows)))


@dataclass(frozen=True)
class _LineStyle:
    colour: Colour
    opacity: float
    width: float
    dashes: Dashes = ()


@cache
def _line_styles(appearance: Appearance) -> dict[Stroke, _LineStyle]:
    theme = appearance.theme
    return {
        Stroke.MEASURE: _LineStyle(theme.muted, 0.6, 1.0, (2, 3)),
        Stroke.CHOSEN: _LineStyle(theme.accent, 1.0, 2.0),
        Stroke.FORBIDDEN: _LineStyle(theme.bad, 1.0, 2.0, (2, 3)),
        Stroke.GRAPH: _LineStyle(theme.muted, 0.6, 1.0),
        Stroke.IMPLIED_MUST: _LineStyle(theme.good, 0.8, 1.75),
        Stroke.IMPLIED_CANNOT: _LineStyle(theme.bad, 0.6, 1.25, (3, 4)),
        Stroke.LIT: _LineStyle(theme.accent, 0.25, 9.0),
    }


def _strokes(
    lines: Pairs | Segments, xy: Iterable[Floats], projection: Projection, appearance: Appearance
) -> Layer:
    (starts, ends), stroke = xy, lines.stroke
    strengths = lines.strengths if isinstance(lines, Pairs) else None
    readable = ReadableLines(starts, ends, projection)
    if not len(kept := readable.kept):
        return Layer()
    style, few = _line_styles(appearance)[stroke], readable.are_few
    width = style.width * appearance.zoom if few else 1.0
    dashes = tuple(length * appearance.zoom for length in style.dashes)
    opacity = style.opacity * max(readable.opacity, 0.55) if few or style.width < 3 else 0.7
    # Lines share a colour, so strengths are shown in four grades.
    grades = np.full(len(kept), 4) if strengths is None else np.ceil(4 * strengths[kept]).clip(1, 4)
    shapes: list[Shape] = []
    for grade in range(1, 5):
        if len(which := kept[grades == grade]):
            colour = translucent(style.colour, opacity * grade / 4)
            key = f"stroke {stroke.name} {grade}"
            shapes.append(Lines(starts[which], ends[which], colour, width, dashes, key))
    if stroke is Stroke.FORBIDDEN and few:
        shapes.append(Markers((starts + ends) / 2, (cross(style.colour, appearance.zoom),)))
    sample = translucent(style.colour, style.opacity)
    thinned = msg("Only {shown} of {total} lines are drawn.", shown=len(kept), total=len(starts))
    return Layer(
        under=tuple(shapes),
        keys=(Key((_NAMES | _SPOKEN_NAMES)[stroke], None, sample, dashes, stroke not in _NAMES),),
        remarks=(thinned,) * readable.is_thinned,
    )


def _ends(segments: Segments, projection: Projection) -> tuple[Floats, ...]:
    places = (np.atleast_2d(each) for each in (segments.starts, segments.ends))
    return np.broadcast_arrays(*map(projection.from_space, places))


def length_layer(canvas: Canvas, shown: Iterable[Overlay], bounds: Bounds, names: Layer) -> Layer:
    """The lengths of a few segments, where there is room to write them among the `names`."""
    projection, appearance, size = canvas.projection, canvas.appearance, canvas.size
    all_segments = (each for each in shown if isinstance(each, Segments))
    measured = [s for s in all_segments if s.lengths is not None and 0 < len(s.lengths) <= _FEW]
    if not measured:
        return Layer()
    scale, height = pixels_per_unit(bounds, projection.aspect, size), 11.5 * appearance.zoom
    taken, written = Boxes.of_texts((*names.under, *names.over), scale), []
    for segments in measured:
        assert segments.lengths is not None
        starts, ends = (in_pixels(each, scale) for each in _ends(segments, projection))
        taken = taken.plus(np.vstack([starts, ends]), 9 * appearance.zoom)
        texts = tuple(map(number, segments.lengths.tolist()))
        places = np.full(starts.shape, np.nan)
        for index, text in enumerate(texts):
            half = half_box(len(text), height)
            tried = _places_beside(starts[index], ends[index], half + appearance.zoom)
            tried = _away_from_others(tried, starts, ends, index, 2 * height)
            if len(clear := tried[taken.cover(tried, half + appearance.zoom) == 0]):
                places[index], taken = clear[0], taken.plus(clear[:1], half)
        colour = _line_styles(appearance)[segments.stroke].colour
        is_bold, paper = segments.stroke is Stroke.CHOSEN, appearance.theme.paper
        written.append(Labels(places / scale, texts, colour, height, bold=is_bold, halo=paper))
    return Layer(over=tuple(written))


def _places_beside(start: Floats, end: Floats, half: Floats) -> Floats:
    """Where a box just clears a line, above it and then below; nowhere if the line is short."""
    dx, dy = end - start
    if not (length := np.hypot(dx, dy)) > 2.5 * half[0]:
        return np.empty((0, 2))
    # Along the unit normal that points up, a box reaches |normal| · half from its middle.
    normal = np.array([-dy, dx]) * np.copysign(1, dx) / length
    aside, on_line = normal * (np.abs(normal) @ half), start + _ALONG * (end - start)
    return np.concatenate([on_line + aside, on_line - aside])


def _away_from_others(
    places: Floats, starts: Floats, ends: Floats, own: int, enough: float
) -> Floats:
    """The places nearest to line `own`, those clear of the other lines first: beside another
    line, a number would be read as its length."""
    # The distance from each place to each segment, through its projection clamped to the ends.
    spans, gaps = ends - starts, places[:, None] - starts
    along = ((gaps * spans).sum(axis=2) / np.maximum((spans**2).sum(axis=1), 1)).clip(0, 1)
    distances = np.linalg.norm(gaps - along[..., None] * spans, axis=2)
    clearance = np.delete(distances, own, axis=1).min(axis=1, initial=enough)
    order = np.argsort(-clearance, kind="stable")
    kept: Floats = places[order[distances.argmin(axis=1)[order] == own]]
    return kept


def _regions(
    outlines: Iterable[tuple[Floats, Colour]], name: Text, colour: Colour, zoom: float
) -> Layer:
    """Tinted areas, each in its colour, with one key for them all."""
    paths = (Path(xy, c, 1.25 * zoom, fill=translucent(c, 0.07), closed=True) for xy, c in outlines)
    sample = MarkerStyle("circle", 13 * zoom, translucent(colour, 0.15), colour, 0.6)
    return Layer(tuple(paths), keys=(Key(name, sample, is_spoken=True),))


def _band(centre: Floats, radius: float, projection: Projection) -> Floats:
    """A ball with one feature: an interval, given some height to be seen."""
    (left, _), (right, _) = projection.from_space(np.array([centre - radius, centre + radius]))
    return rectangle(left, right, -0.2, 0.2)


def _ball(ball: Ball, projection: Projection, appearance: Appearance) -> Layer:
    metric = METRICS[ball.metric]
    if metric.outline is None or (metric.is_angle and projection.is_line):
        return Layer(remarks=(msg("This distance has no ball to draw."),))
    if not projection.is_whole:
        remark = msg(
            "Distances use all {count} features, so no circle is drawn.",
            count=len(projection.basis),
        )
        return Layer(remarks=(remark,))
    if projection.is_line:
        outline = _band(ball.centre, ball.radius, projection)
    else:
        # An outline without end, such as the cosine's wedge, is cut far beyond the plot.
        corners = projection.to_space(rectangle(*projection.bounds))
        reach = np.hypot(*np.abs([*corners, ball.centre]).max(axis=0))
        outline = projection.from_space(metric.outline(ball.centre, ball.radius, 20 * reach))
    accent = appearance.theme.accent
    return _regions([(outline, accent)], msg("Neighbourhood"), accent, appearance.zoom)


def _outlines(ellipses: Ellipses, projection: Projection) -> list[Floats]:
    if projection.is_line:
        return [_band(centre, ellipses.radii[0], projection) for centre in ellipses.centres]
    # The ellipsoid's shadow on the view is an ellipse. Its semi-axes are the singular values
    # of diag(radii) @ basis, and their directions are the right singular vectors.
    _, reach, turn = np.linalg.svd(ellipses.radii[:, None] * projection.basis, False)
    shadow = (CIRCLE * reach) @ turn
    return [centre + shadow for centre in projection.from_space(ellipses.centres)]


def with_room_for(ellipses: Ellipses, projection: Projection, bounds: Bounds) -> Bounds:
    """The bounds, widened where they would cut an ellipse."""
    xy = np.vstack(_outlines(ellipses, projection))
    air = 0.015 * np.ptp(xy, axis=0)
    corners = np.vstack([xy - air, xy + air, rectangle(*bounds)])
    (left, bottom), (right, top) = np.nanmin(corners, 0).tolist(), np.nanmax(corners, 0).tolist()
    return left, right, bottom, top


def _ellipses(ellipses: Ellipses, projection: Projection, appearance: Appearance) -> Layer:
    remark = msg(
        "The ellipses are shadows of shapes in {count} features.", count=len(ellipses.radii)
    )
    outlines = enumerate(_outlines(ellipses, projection))
    coloured = ((xy, appearance.cluster_colour(cluster)) for cluster, xy in outlines)
    layer = _regions(coloured, msg("Shape of a cluster"), appearance.theme.muted, appearance.zoom)
    return layer if projection.is_whole else replace(layer, remarks=(remark,))


def _means(means: Means, projection: Projection, appearance: Appearance) -> Layer:
    theme, zoom = appearance.theme, appearance.zoom
    sample = MarkerStyle("plus", 12 * zoom, theme.paper, theme.muted, 1.5 * zoom)
    styles = tuple(replace(sample, size=16 * zoom, edge=colour) for colour in theme.clusters)
    style_of = np.arange(len(means.positions)) % len(styles)
    markers = Markers(projection.from_space(means.positions), styles, style_of, "means")
    return Layer(over=(markers,), keys=(Key(msg("Cluster mean"), sample),))
