"""How links are drawn: a must-link is solid, a cannot-link is dashed and crossed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import Floats, Ints
from knnlab.core.links import Links
from knnlab.i18n import msg
from knnlab.scene.appearance import Appearance, translucent
from knnlab.scene.canvas.layers import Canvas, Key, Layer, ReadableLines, stacked
from knnlab.scene.memo import cached_by_identity
from knnlab.scene.projections.projection import Projection
from knnlab.scene.shapes import Colour, Lines, Markers, MarkerStyle, Shape

# Width and opacity of a link that is switched off, light, of the usual weight, and heavy.
_STRENGTHS = ((1.0, 0.22), (1.0, 0.55), (1.75, 0.85), (3.0, 1.0))


def _ends(links: Links, projection: Projection) -> tuple[Floats, Floats]:
    return projection.xy.take(links.pairs[:, 0], 0), projection.xy.take(links.pairs[:, 1], 0)


def _strengths(links: Links) -> Ints:
    """Indexes into `_STRENGTHS`. Weights count against 1, or against the middle of their range
    when all lie on one side of it."""
    low, high = links.weights.min(), links.weights.max()
    usual = 1.0 if low <= 1 <= high else np.sqrt(low * high)
    tier = 2 + (links.weights > 1.2 * usual).astype(int) - (links.weights < usual / 1.2)
    return np.where(links.active, tier, 0)


def link_layer(canvas: Canvas) -> Layer:
    links, settings = canvas.document.links, canvas.document.settings
    if not len(links) or not canvas.view.show_links:
        return Layer()
    given = _given(links, canvas.projection, canvas.appearance)
    if canvas.outcome is None or settings.task is Task.CLASSIFY or not settings.method.gives_labels:
        return given
    return stacked([given, _broken(links, canvas.projection, canvas.appearance, canvas.outcome)])


def cross(colour: Colour, zoom: float) -> MarkerStyle:
    return MarkerStyle("cross", 10 * zoom, colour)


def _drawn(lines: Lines, must: bool, few: bool, zoom: float) -> Iterator[Shape]:
    """Lines as links of one kind. Only a few have their width and their crosses."""
    dashes = () if must else (6 * zoom, 4 * zoom)
    yield replace(lines, width=lines.width * zoom if few else 1, dashes=dashes)
    if few and not must:
        key = lines.key and f"{lines.key} crosses"
        yield Markers((lines.starts + lines.ends) / 2, (cross(lines.colour, zoom),), key=key)


@cached_by_identity()
def _given(links: Links, projection: Projection, appearance: Appearance) -> Layer:
    readable = ReadableLines(*_ends(links, projection), projection)
    shown, strengths = links[readable.kept], _strengths(links)[readable.kept]
    ink, zoom = appearance.theme.ink, appearance.zoom
    shapes: list[Shape] = []
    for (strength, (width, opacity)), must in product(enumerate(_STRENGTHS), (False, True)):
        if len(own := shown[(strengths == strength) & (shown.must == must)]):
            colour = translucent(ink, opacity * readable.opacity)
            lines = Lines(*_ends(own, projection), colour, width, key=f"links {strength} {must}")
            shapes += _drawn(lines, must, readable.are_few, zoom)
    usual, faint = (translucent(ink, _STRENGTHS[strength][1]) for strength in (2, 0))
    keys = (
        (shown.must, Key(msg("Must-link"), line=usual)),
        (~shown.must, Key(msg("Cannot-link"), cross(usual, zoom), usual, (6 * zoom, 4 * zoom))),
        (~shown.active, Key(msg("Link switched off"), line=faint)),
    )
    thinned = msg(
        "Only {shown} of the {total} links are drawn.", shown=len(shown), total=len(links)
    )
    listed = tuple(key for which, key in keys if which.any())
    return Layer(tuple(shapes), keys=listed, remarks=(thinned,) * readable.is_thinned)


@cached_by_identity()
def _broken(links: Links, projection: Projection, appearance: Appearance, clusters: Ints) -> Layer:
    """The links that the clusters break, in red on a glow over the given ones."""
    broken = links[np.flatnonzero(links.broken_by(clusters) & links.active)]
    if not len(broken):
        return Layer()
    readable = ReadableLines(*_ends(broken, projection), projection)
    shown, bad, zoom = broken[readable.kept], appearance.theme.bad, appearance.zoom
    few, colour = readable.are_few, translucent(bad, readable.opacity)
    glow = translucent(bad, 0.35 if appearance.is_grey else 0.16)
    shapes: list[Shape] = []
    for must in np.unique(shown.must).tolist():
        ends = _ends(shown[shown.must == must], projection)
        shapes += [Lines(*ends, glow, 8 * zoom)] if few else []
        shapes += _drawn(Lines(*ends, colour, 2), must, few, zoom)
    thinned = msg(
        "Only {shown} of the {total} broken links are red.", shown=len(shown), total=len(broken)
    )
    # Without its glow, a grey key would be that of a must-link.
    swatch = MarkerStyle("square", 12, glow) if appearance.is_grey and few else None
    keys = (Key(msg("Broken link"), swatch, bad),)
    return Layer(tuple(shapes), keys=keys, remarks=(thinned,) * readable.is_thinned)
