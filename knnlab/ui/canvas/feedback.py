"""The shapes that answer the hand: selection, hover, rubber bands. No figure has them."""

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.links import Links
from knnlab.scene.look import Look, translucent
from knnlab.scene.shapes import Colour, Lines, Markers, MarkerStyle, Path, Shape
from knnlab.ui.attention import Items


def rings(xy: Floats, colour: Colour, look: Look, size: float = 22) -> Markers:
    style = MarkerStyle("circle", size * look.zoom, translucent(colour, 0.14), colour, 1.6)
    return Markers(xy.reshape(-1, 2), (style,))


def glow(items: Items, xy: Floats, links: Links, colour: Colour, look: Look) -> list[Shape]:
    starts, ends = xy[links.pairs[items.links].T]
    band = Lines(starts, ends, translucent(colour, 0.35), 8 * look.zoom)
    return [band, rings(xy[items.rows], colour, look)] if items else []


def rubber_band(corner: Floats, opposite: Floats, look: Look) -> Path:
    corners = np.array([corner, (corner[0], opposite[1]), opposite, (opposite[0], corner[1])])
    return Path(corners, look.theme.accent, fill=translucent(look.theme.accent, 0.08), closed=True)


def rubber_line(start: Floats, end: Floats, look: Look, *, must: bool) -> Lines:
    dashes = () if must else (7.0, 5.0)
    return Lines(start[None], end[None], look.theme.accent, 2 * look.zoom, dashes)


def brush(xy: Floats, radius: float, look: Look) -> Markers:
    return Markers(xy[None], (MarkerStyle("circle", 2 * radius, None, look.theme.muted),))
