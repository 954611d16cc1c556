"""How centres are drawn: a cross, the trail behind it, and a spoke to each member."""

from dataclasses import replace

import numpy as np

from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.narration.steps import Step
from knnlab.i18n import msg
from knnlab.scene.appearance import Appearance, translucent
from knnlab.scene.canvas.layers import FEW_POINTS, Canvas, Key, Layer, stacked
from knnlab.scene.shapes import Lines, Markers, MarkerStyle, Shape

FEW_CENTRES = 30  # these are large, and named
_MOST_SPOKES = 200
_MOST_TRAIL_SEGMENTS = 600


def centre_layer(canvas: Canvas, step: Step | None) -> Layer:
    """The centres, and the trails that they have left until `step`."""
    if canvas.centres is None:
        return Layer()
    projection, in_crowd = canvas.projection, len(canvas.document) > FEW_POINTS
    crosses = _crosses(canvas.centres, canvas.appearance, in_crowd)
    if not projection.linear and projection.formula is None:
        remark = msg("Each centre is drawn on the point nearest to it.")
        return replace(crosses, remarks=() if projection.pending else (remark,))
    if step is None or step.centres is None:
        return crosses
    if not (trail := [each for each in step.trail if each.shape == step.centres.shape]):
        return crosses
    places = projection.from_space(np.array([*trail, step.centres]))
    behind = len(canvas.document.links) > 0 or not in_crowd
    return stacked([_trails(places, canvas.appearance, behind), crosses])


def _crosses(xy: Floats, appearance: Appearance, in_crowd: bool) -> Layer:
    theme, zoom = appearance.theme, appearance.zoom
    size = (12 if len(xy) > FEW_CENTRES else 15 if in_crowd and len(xy) > 6 else 21) * zoom
    edge = size / 9 if in_crowd else 1.4 * zoom  # to stand out among points of its own colour
    styles = tuple(MarkerStyle("plus", size, c, theme.ink, edge) for c in theme.clusters)
    glow = MarkerStyle("plus", size, theme.paper, theme.paper, size / (2.6 if in_crowd else 4.2))
    crosses = Markers(xy, styles, np.arange(len(xy)) % len(styles), "centres")
    sample = MarkerStyle("plus", 11 * zoom, theme.unlabelled, theme.ink, zoom)
    return Layer(
        over=(Markers(xy, (glow,), key="centre glows"), crosses), keys=(Key(msg("Centre"), sample),)
    )


def _trails(places: Floats, appearance: Appearance, behind: bool) -> Layer:
    """The paths of the centres, as soft ribbons between ghosts, so as not to look like links.

    `places` is (moments, k, 2), ending with the present. A cloud would hide a trail `behind`.
    """
    theme, zoom, palette = appearance.theme, appearance.zoom, len(appearance.theme.clusters)
    places = places[-1 - max(_MOST_TRAIL_SEGMENTS // places.shape[1], 1) :]
    shapes: list[Shape] = []
    for shade in range(min(places.shape[1], palette)):
        colour, own = appearance.cluster_colour(shade), places[:, shade::palette]
        starts, ends = own[:-1].reshape(-1, 2), own[1:].reshape(-1, 2)
        ribbon = translucent(colour, 0.2) if behind else translucent(theme.paper, 0.8)
        ghost = MarkerStyle("plus", 11 * zoom, theme.paper, colour, 1.25 * zoom)
        shapes += [
            Lines(starts, ends, ribbon, 6 * zoom),
            Lines(starts, ends, colour, 2 * zoom, (2 * zoom, 3 * zoom)),
            Markers(starts, (ghost,)),
        ]
    ghost = MarkerStyle("plus", 11 * zoom, theme.paper, theme.muted, 1.25 * zoom)
    keys = (Key(msg("Trail of a centre"), ghost, theme.muted, (2 * zoom, 3 * zoom)),)
    return Layer(tuple(shapes), keys=keys) if behind else Layer(over=tuple(shapes), keys=keys)


def spoke_layer(points: Floats, clusters: Ints, centres: Floats, appearance: Appearance) -> Layer:
    """A line from each point to its centre, to be read without telling colours apart."""
    if len(points) > _MOST_SPOKES:
        return Layer()
    rows = np.flatnonzero((clusters != NONE) & (clusters < len(centres)))
    palette = len(appearance.theme.clusters)
    shapes = []
    for shade in range(min(len(centres), palette)):
        if len(members := rows[clusters[rows] % palette == shade]):
            colour = translucent(appearance.cluster_colour(shade), 0.28)
            ends = centres[clusters[members]]
            shapes.append(Lines(points[members], ends, colour, key=f"spokes {shade}"))
    faint = translucent(appearance.theme.muted, 0.28)
    key = Key(msg("To its centre"), line=faint, is_spoken=True)
    return Layer(under=tuple(shapes), keys=(key,) * bool(shapes))
