"""How each row is drawn.

A given label is the class's shape in the class's colour, hollow for a validation row. A predicted
label is a star. A cluster is a colour of another palette, outlined in ink, on the class's shape.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE, Bools, Ints
from knnlab.core.narration.steps import Step
from knnlab.core.problem import Role
from knnlab.document.clusters import cluster_names
from knnlab.document.model import Document, PointClass
from knnlab.document.space import incomplete_rows
from knnlab.i18n import Text, msg, plural
from knnlab.scene.appearance import Appearance, channels, class_symbol, translucent
from knnlab.scene.canvas.layers import FEW_POINTS, FEW_SUBJECTS, Canvas, Key, Layer, point_size
from knnlab.scene.memo import cached_by_identity
from knnlab.scene.projections.projection import Projection
from knnlab.scene.rows.words import shortened
from knnlab.scene.shapes import CLASS_SYMBOLS, Colour, Markers, MarkerStyle

STARS = "stars"  # the key of the queries, drawn again above the other points
_MOST_KEYS = 10
_MOST_EXPORTED_KEYS = 20  # a page makes room for its legend
_MOST_BADGES = 300
_PALE = 70  # a colour this near the paper’s needs an outline
_OUTLINED_FROM = 5.0  # a smaller marker would be all outline


@dataclass(frozen=True)
class _Kind:
    """What a row is before any algorithm has run."""

    label: int
    role: Role
    left_out: bool


_UNLABELLED = _Kind(NONE, Role.DATA, False)


@dataclass(frozen=True, eq=False)
class _RowKinds:
    """The rows grouped by what they are, so that a style is made once for each kind."""

    kinds: tuple[_Kind, ...]  # only those that occur
    kind_of: Ints
    open_rows: Ints  # those without a class, which a classifier labels
    queries: Ints


def _what_counts(document: Document, usable: Bools) -> tuple[Any, ...]:
    return document.labels, document.roles, None if usable.all() else usable


@cached_by_identity(key=_what_counts)
def _row_kinds(document: Document, usable: Bools) -> _RowKinds:
    roles = len(Role)
    # Label, role and usability as one mixed-radix number: counting is faster than sorting.
    codes = ((document.labels.astype(np.int32) + 1) * roles + document.roles) * 2 + ~usable
    occurs = np.bincount(codes) > 0
    kinds = tuple(
        _Kind(code // 2 // roles - 1, Role(code // 2 % roles), bool(code % 2))
        for code in np.flatnonzero(occurs).tolist()
    )
    is_query = document.roles == Role.QUERY
    return _RowKinds(
        kinds,
        (np.cumsum(occurs) - 1).astype(_index_type(len(kinds)))[codes],
        np.flatnonzero(is_query | (document.labels == NONE)),
        np.flatnonzero(is_query),
    )


def _index_type(count: int) -> Any:
    return np.min_scalar_type(-count - 1)


def few_queries(canvas: Canvas) -> list[int]:
    """The rows of the queries, unless they are too many to be singled out."""
    queries = _row_kinds(canvas.document, canvas.projection.space.usable).queries
    return [int(row) for row in queries] if len(queries) <= FEW_SUBJECTS else []


@dataclass(frozen=True)
class _Pen:
    """Makes the marker styles of a document, at the size that its number of rows allows."""

    appearance: Appearance
    classes: tuple[PointClass, ...]
    size: float
    star_size: float

    @classmethod
    def of(cls, document: Document, by_kind: _RowKinds, appearance: Appearance) -> "_Pen":
        star_size = point_size(10 * len(by_kind.queries), appearance) * 1.4
        return cls(appearance, document.classes, point_size(len(document), appearance), star_size)

    @property
    def for_legend(self) -> "_Pen":
        return replace(self, size=10 * self.appearance.zoom, star_size=10.5 * self.appearance.zoom)

    def capped(self, keys: Iterable[Key], total: int) -> list[Key]:
        """As many of the keys as a legend holds, and a count of the others."""
        most = _MOST_EXPORTED_KEYS if self.appearance.is_exported else _MOST_KEYS
        if total <= most + 1:
            return list(keys)
        more = plural("and {count} other", "and {count} others", total - most)
        return [*islice(keys, most), Key(more)]

    def colour(self, label: int) -> Colour:
        if label == NONE:
            return self.appearance.theme.unlabelled
        return self.appearance.class_colour(self.classes, label)

    def _marker(self, symbol: str, size: float, fill: Colour, edge: Colour) -> MarkerStyle:
        outlined = size >= _OUTLINED_FROM * self.appearance.zoom
        return MarkerStyle(symbol, size, fill, edge if outlined else None, min(size / 11, 1.6))

    def star(self, fill: Colour | None, size: float | None = None) -> MarkerStyle:
        theme, size = self.appearance.theme, size or self.star_size
        if fill is None:
            return MarkerStyle("star", size, theme.paper, theme.ink, min(size / 12, 1.6))
        return self._marker("star", size, fill, theme.ink)

    def given(self, kind: _Kind, colour: Colour | None = None) -> MarkerStyle:
        theme, colour = self.appearance.theme, colour or self.colour(kind.label)
        symbol = class_symbol(max(kind.label, 0))
        if kind.role is Role.QUERY:
            style = self.star(None)
        elif kind.role is Role.VALIDATION:
            style = MarkerStyle(symbol, self.size * 0.85, theme.paper, colour, self.size / 6.5)
        else:
            size = self.size * (0.85 if kind.label == NONE else 1.0)
            is_pale = np.abs(np.subtract(channels(colour), channels(theme.paper))).max() < _PALE
            style = self._marker(symbol, size, colour, theme.muted if is_pale else theme.paper)
        return _pale(style) if kind.left_out else style

    def clustered(self, kind: _Kind, cluster: int) -> MarkerStyle:
        if cluster == NONE:
            return self.given(kind, self.appearance.theme.unlabelled)
        colour = self.appearance.cluster_colour(cluster)
        if kind.role is Role.QUERY:
            return self.star(colour)
        symbol = class_symbol(max(kind.label, 0))
        return self._marker(symbol, self.size * 0.9, colour, self.appearance.theme.ink)


def _pale(style: MarkerStyle) -> MarkerStyle:
    fill, edge = (each and translucent(each, 0.3) for each in (style.fill, style.edge))
    return replace(style, fill=fill, edge=edge)


def _stars_on_top(points: Markers, by_kind: _RowKinds) -> tuple[Markers, ...]:
    """The points, and in a crowd the queries once more, or they would be lost in it."""
    rows = by_kind.queries
    if len(points.xy) <= FEW_POINTS or not 0 < len(rows) <= _MOST_BADGES:
        return (points,)
    assert points.style_of is not None
    return points, Markers(points.xy[rows], points.styles, points.style_of[rows], STARS)


def point_layer(canvas: Canvas, step: Step | None, doubtful: Ints | None) -> Layer:
    """The rows with their predictions or their clusters, or else as they were given."""
    document, projection, appearance = canvas.document, canvas.projection, canvas.appearance
    if document.settings.task is Task.CLASSIFY:
        if canvas.outcome is not None:
            return _classified(document, projection, appearance, canvas.outcome)
    elif canvas.outcome is not None or (step is not None and document.settings.method.gives_labels):
        return _clustered(document, projection, appearance, canvas.outcome, doubtful)
    by_kind = _row_kinds(document, projection.space.usable)
    pen = _Pen.of(document, by_kind, appearance)
    points = Markers(projection.xy, _given_styles(pen, by_kind), by_kind.kind_of, "points")
    keys = _given_keys(pen.for_legend, by_kind, False)
    return Layer(over=_stars_on_top(points, by_kind), keys=keys)


@cached_by_identity()
def _given_styles(pen: _Pen, by_kind: _RowKinds) -> tuple[MarkerStyle, ...]:
    return tuple(map(pen.given, by_kind.kinds)) or (pen.star(None),)


@cached_by_identity()
def _given_keys(pen: _Pen, by_kind: _RowKinds, beside_clusters: bool) -> tuple[Key, ...]:
    def name(label: int) -> Text:
        text = shortened(pen.classes[label].name)
        # Beside the clusters C1 and C2, a bare “1” or “C” would say nothing.
        return msg("Class {name}", name=text) if beside_clusters and are_codes else text

    def sample(label: int) -> MarkerStyle:
        style = pen.given(_Kind(label, Role.DATA, False))
        # An outline alone: in print, any fill would be the grey of some cluster.
        outline = replace(style, size=0.9 * style.size, fill=None, edge=pen.appearance.theme.ink)
        return outline if beside_clusters else style

    are_codes = all(len(each.name) <= 2 for each in pen.classes)
    labels = sorted({kind.label for kind in by_kind.kinds} - {NONE})
    keys = pen.capped((Key(name(label), sample(label)) for label in labels), len(labels))
    roles = {kind.role for kind in by_kind.kinds}
    if not beside_clusters and _UNLABELLED in by_kind.kinds:
        keys.append(Key(msg("No class"), pen.given(_UNLABELLED)))
    if Role.VALIDATION in roles:
        hollow = pen.given(_Kind(NONE, Role.VALIDATION, False), pen.appearance.theme.muted)
        keys.append(Key(msg("Validation point"), hollow))
    if Role.QUERY in roles:
        keys.append(Key(msg("Query point"), pen.star(None)))
    return tuple(keys)


@cached_by_identity()
def _classified(
    document: Document, projection: Projection, appearance: Appearance, predicted: Ints
) -> Layer:
    """The points with stars for predictions. `predicted` is a class or NONE by document row."""
    by_kind = _row_kinds(document, projection.space.usable)
    pen = _Pen.of(document, by_kind, appearance)
    given, classes = _given_styles(pen, by_kind), range(len(document.classes))
    # The given styles, then a star in each class for queries, then the same for other rows.
    styles = (
        *given,
        *(pen.star(pen.colour(label)) for label in classes),
        *(pen.star(pen.colour(label), pen.size * 1.1) for label in classes),
    )
    answered = by_kind.open_rows[predicted[by_kind.open_rows] != NONE]
    is_data = document.roles[answered] != Role.QUERY
    style_of = by_kind.kind_of.astype(_index_type(len(styles)))
    style_of[answered] = len(given) + len(classes) * is_data + predicted[answered]
    shapes = list(_stars_on_top(Markers(projection.xy, styles, style_of, "points"), by_kind))

    # A row that has a class keeps it, and wears a different prediction as a badge.
    differs = (predicted != document.labels) & (predicted != NONE) & (document.labels != NONE)
    tested = np.flatnonzero(differs if np.count_nonzero(differs) <= _MOST_BADGES else ())
    if len(tested):
        corner = (-0.75 * pen.size, -0.7 * pen.size)
        badges = (replace(pen.star(pen.colour(c), pen.size * 0.7), offset=corner) for c in classes)
        shapes.append(Markers(projection.xy[tested], tuple(badges), predicted[tested]))

    keys = list(_given_keys(pen.for_legend, by_kind, False))
    if len(answered) or len(tested):
        keys.append(Key(msg("Predicted class"), pen.for_legend.star(appearance.theme.unlabelled)))
    return Layer(over=tuple(shapes), keys=tuple(keys))


@cached_by_identity()
def _clustered(
    document: Document,
    projection: Projection,
    appearance: Appearance,
    clusters: Ints | None,
    doubtful: Ints | None = None,
) -> Layer:
    """The points in their clusters' colours, pale for the `doubtful` rows.

    `clusters` holds a cluster or NONE for each document row; None places no row.
    """
    by_kind = _row_kinds(document, projection.space.usable)
    pen = _Pen.of(document, by_kind, appearance)
    styles, style_of = _cluster_styles(pen, by_kind)
    listed: tuple[tuple[int, str], ...] = ()
    count, palette = 0, len(appearance.theme.clusters)
    if clusters is not None and len(clusters):
        count = int(clusters.max()) + 1
        names = cluster_names(document, clusters, numbered=True)
        filled = np.flatnonzero(np.bincount(clusters + 1)[1:]).tolist()
        listed = tuple((cluster, names[cluster]) for cluster in filled)
        shades = clusters if count <= palette else np.fmod(clusters, palette)
        style_of = np.add(style_of, shades + 1, dtype=style_of.dtype, casting="unsafe")
    keys = _cluster_keys(pen.for_legend, by_kind, listed)
    if doubtful is not None and len(doubtful):
        style_of = style_of.astype(_index_type(2 * len(styles)))
        style_of[doubtful] += len(styles)
        styles += tuple(map(_pale, styles))
        sample = pen.for_legend.clustered(_UNLABELLED, 0)
        keys += (Key(msg("In doubt"), _pale(sample)),)
    points = Markers(projection.xy, styles, style_of, "points")
    remarks = [msg("Colours repeat after {count} clusters.", count=palette)] * (count > palette)
    if any(kind.label >= len(CLASS_SYMBOLS) for kind in by_kind.kinds):
        remarks.append(msg("Shapes repeat after {count} classes.", count=len(CLASS_SYMBOLS)))
    return Layer(over=_stars_on_top(points, by_kind), keys=keys, remarks=tuple(remarks))


@cached_by_identity()
def _cluster_styles(pen: _Pen, by_kind: _RowKinds) -> tuple[tuple[MarkerStyle, ...], Ints]:
    """A run of styles for each shape, grey then every colour, and where each row's run starts."""
    shapes = [
        replace(kind, label=kind.label % len(CLASS_SYMBOLS)) if kind.label != NONE else kind
        for kind in by_kind.kinds
    ]
    distinct, shades = list(dict.fromkeys(shapes)), range(NONE, len(pen.appearance.theme.clusters))
    styles = tuple(pen.clustered(kind, shade) for kind in distinct for shade in shades)
    first = np.array([distinct.index(kind) * len(shades) for kind in shapes])
    return styles or (pen.star(None),), first.astype(_index_type(len(styles)))[by_kind.kind_of]


@cached_by_identity()
def _cluster_keys(
    pen: _Pen, by_kind: _RowKinds, clusters: tuple[tuple[int, str], ...]
) -> tuple[Key, ...]:
    keys = (Key(shortened(name), pen.clustered(_UNLABELLED, c)) for c, name in clusters)
    return (*pen.capped(keys, len(clusters)), *_given_keys(pen, by_kind, True))


@cached_by_identity(key=lambda document, *others: (document.values, *others))
def missing_values(document: Document, projection: Projection, appearance: Appearance) -> Layer:
    """A small badge on each row that lacks a value: full once it is filled in, hollow if not."""
    if not len(rows := incomplete_rows(document)):
        return Layer()
    rows = rows[~np.isnan(projection.xy[rows, 0])]
    size, theme = point_size(len(document), appearance), appearance.theme
    is_filled = projection.space.usable[rows]
    if len(rows) > FEW_POINTS and is_filled.all():  # so many badges would hide the points
        remark = msg("Missing values are filled in for {count} rows.", count=len(rows))
        return Layer(remarks=(remark,))
    texts = msg("Missing value, row left out"), msg("Missing value, filled in")
    fills, zoom, corner = (theme.paper, theme.ink), appearance.zoom, (size * 0.65, -size * 0.6)
    keys = tuple(
        Key(texts[kind], MarkerStyle("diamond", 6 * zoom, fills[kind], theme.ink, zoom))
        for kind in np.unique(is_filled).tolist()
    )
    badge = MarkerStyle("diamond", size * 0.4, None, theme.ink, size / 13, corner)
    styles = tuple(replace(badge, fill=fill) for fill in fills)
    return Layer(over=(Markers(projection.xy[rows], styles, is_filled.astype(np.int8)),), keys=keys)
