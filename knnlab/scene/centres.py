"""How centres are drawn: a named cross, the trail behind it, and a spoke to each member."""

import numpy as np

from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.problem import cluster_name
from knnlab.i18n import msg
from knnlab.scene.layers import Key, Layer
from knnlab.scene.look import Look, translucent
from knnlab.scene.shapes import Labels, Lines, Markers, MarkerStyle, Shape

_MOST_SPOKES = 200
_MOST_NAMED = 30
_MOST_TRAIL_SEGMENTS = 600


def centre_layer(xy: Floats, look: Look) -> Layer:
    theme, zoom, named = look.theme, look.zoom, len(xy) <= _MOST_NAMED
    size = (21 if named else 12) * zoom
    styles = tuple(MarkerStyle("plus", size, c, theme.ink, 1.4 * zoom) for c in theme.clusters)
    glow = MarkerStyle("plus", size, theme.paper, theme.paper, 5 * zoom)
    shapes: list[Shape] = [
        Markers(xy, (glow,), key="centre glows"),
        Markers(xy, styles, np.arange(len(xy)) % len(styles), "centres"),
    ]
    if named:
        shapes.append(
            Labels(
                xy,
                tuple(map(cluster_name, range(len(xy)))),
                theme.ink,
                13.5 * zoom,
                offset=(8 * zoom, -7 * zoom),
                anchor=(0.0, 1.0),
                bold=True,
                halo=theme.paper,
                key="centre names",
            )
        )
    sample = MarkerStyle("plus", 11 * zoom, theme.unlabelled, theme.ink, zoom)
    return Layer(over=tuple(shapes), keys=(Key(msg("Centre"), sample),))


def trail_layer(places: Floats, look: Look, behind: bool) -> Layer:
    """`places` is (moments, k, 2), ending with the present. A cloud would hide a trail `behind`."""
    palette = len(look.theme.clusters)
    places = places[-1 - max(_MOST_TRAIL_SEGMENTS // places.shape[1], 1) :]
    shapes: list[Shape] = []
    for shade in range(min(places.shape[1], palette)):
        colour, own = look.cluster_colour(shade), places[:, shade::palette]
        starts, ends = own[:-1].reshape(-1, 2), own[1:].reshape(-1, 2)
        dot = MarkerStyle("circle", 5 * look.zoom, look.theme.paper, colour, 1.5 * look.zoom)
        shapes += [
            Lines(starts, ends, look.theme.paper if behind else look.theme.ink, 3.75 * look.zoom),
            Lines(starts, ends, colour, 2 * look.zoom),
            Markers(starts, (dot,)),
        ]
    return Layer(under=tuple(shapes)) if behind else Layer(over=tuple(shapes))


def spoke_layer(points: Floats, clusters: Ints, centres: Floats, look: Look) -> Layer:
    """Membership that can be read without telling colours apart."""
    if len(points) > _MOST_SPOKES:
        return Layer()
    rows = np.flatnonzero((clusters != NONE) & (clusters < len(centres)))
    palette = len(look.theme.clusters)
    shapes = []
    for shade in range(min(len(centres), palette)):
        if len(members := rows[clusters[rows] % palette == shade]):
            colour = translucent(look.cluster_colour(shade), 0.28)
            ends = centres[clusters[members]]
            shapes.append(Lines(points[members], ends, colour, key=f"spokes {shade}"))
    return Layer(under=tuple(shapes))
