"""A tree of merges. Only its highest merges are drawn one by one; a lower branch is a triangle."""

from collections.abc import Iterator

import numpy as np

from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.narration.dendrogram import Dendrogram
from knnlab.core.problem import cluster_name
from knnlab.i18n import plural, tr
from knnlab.scene.appearance import Appearance, translucent
from knnlab.scene.frame import rectangle
from knnlab.scene.plots.matrix import MOST_EXPORTED_NAMES, name_ticks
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

_MOST_TRIANGLES = 300
_HEADROOM = 1.25  # above the highest merge, for a cut and the stems of a forest


class DendrogramLayout:
    """Where the forks, stems and triangles of a dendrogram are, in the plot's units."""

    def __init__(self, dendrogram: Dendrogram, roomy: bool) -> None:
        self.dendrogram = dendrogram
        tree = self.tree = dendrogram.tree
        total, made = len(tree.heights), dendrogram.merges
        highest = float(tree.heights.max(initial=0))
        self.top = _HEADROOM * (max(highest, (dendrogram.forbidden or (0,))[-1]) or 1.0)
        above_cut = (dendrogram.cut or 0) + total - tree.size
        first = min(max(total - max(150 if roomy else 50, above_cut), tree.forced), made)
        self.forks = tree.size + np.arange(first, made)
        tips = tree.clusters_after(first)
        tips = tips[tips >= tree.size]
        is_large = (-tree.sizes[tips]).argsort(kind="stable").argsort() < _MOST_TRIANGLES
        self.triangles = tips[is_large | (tree.merged_at[tips] < made)]
        self.stems = tree.children[first:made].ravel()
        is_forest = made == total and tree.size - total > 1
        self.roots = tree.roots[: None if is_forest else 0]

    @property
    def cut_height(self) -> float | None:
        """The height of the cut: halfway between two merges, unless it is being dragged."""
        dendrogram, heights = self.dendrogram, self.tree.heights
        if dendrogram.cut is None or dendrogram.cut_height is not None:
            return dendrogram.cut_height
        made = self.tree.size - dendrogram.cut
        return float(np.r_[0, heights, 0.92 * self.top][made : made + 2].mean())

    def bars(self, forks: Ints) -> Floats:
        """(m, 2, 2): the two ends of the level line of each merge."""
        ends = self.tree.places[self.tree.children[forks - self.tree.size]]
        ends[:, :, 1] = self.tree.places[forks, 1:]
        return ends

    def uprights(self, nodes: Ints) -> Floats:
        """The line from each node up to its merge, or to the top."""
        ends: Floats = self.tree.places[np.column_stack([nodes, nodes])]
        ends[:, 1, 1] = np.append(self.tree.heights, self.top)[self.tree.merged_at[nodes]]
        return ends

    def boxes(self, nodes: Ints) -> Floats:
        """The lower left and upper right corners of each branch."""
        starts, heights = self.tree.starts[nodes], self.tree.places[nodes, 1]
        corners = [starts, 0 * heights, starts + self.tree.sizes[nodes] - 1, heights]
        return np.column_stack(corners).reshape(-1, 2, 2)

    def node_near(self, xy: Floats, pixels_per_unit: Floats, reach: float) -> int | None:
        """The branch drawn nearest to a place, within `reach` pixels."""
        standing = np.concatenate([self.stems, self.roots])
        nodes = np.concatenate([self.forks, self.triangles, standing])
        parts = [self.bars(self.forks), self.boxes(self.triangles), self.uprights(standing)]
        low, high = np.concatenate(parts).transpose(1, 0, 2)
        # Each part is a box, perhaps flat. Clipping gives its point nearest to `xy`.
        gaps = np.linalg.norm((xy - np.clip(xy, low, high)) * pixels_per_unit, axis=1)
        return int(nodes[gaps.argmin()]) if gaps.min(initial=np.inf) <= reach else None


def dendrogram_scene(dendrogram: Dendrogram, appearance: Appearance, roomy: bool) -> Scene:
    layout, tree = DendrogramLayout(dendrogram, roomy), dendrogram.tree
    margin = 0.5 + 0.02 * tree.size
    beside_cut = (0 if appearance.is_exported else 0.04 if roomy else 0.12) * tree.size
    bounds = (-margin, tree.size - 1 + margin + beside_cut, -0.04 * layout.top, layout.top)
    shapes = [
        *_lit(layout, appearance),
        *_branches(layout, appearance),
        *_forbidden(layout, appearance),
        *_cut(layout, bounds[:2], appearance),
    ]
    x_axis = Axis(str(plural("{count} point", "{count} points", tree.size)), ())
    most = MOST_EXPORTED_NAMES if appearance.is_exported else 30 if roomy else 12
    if 0 < len(dendrogram.names) <= most:
        names = [dendrogram.names[row] for row in tree.order]
        x_axis = Axis(ticks=name_ticks(names, appearance, len(names), 110 if roomy else 42))
    return Scene(
        shapes=tuple(shapes),
        bounds=bounds,
        x_axis=x_axis,
        y_axis=Axis(str(dendrogram.height_label)),
        grid=False,
        title=str(dendrogram.title),
        legend=tuple(_legend(layout, appearance)),
    )


def _colours(layout: DendrogramLayout, nodes: Ints, appearance: Appearance) -> list[Colour]:
    """The colour of each node: its cluster's below the cut, grey above."""
    dendrogram, tree = layout.dendrogram, layout.tree
    labels = dendrogram.labels[tree.order[tree.starts[nodes]]]
    plain = (labels == NONE) | (nodes >= 2 * tree.size - (dendrogram.cut or 0))
    if appearance.is_grey:  # a pale line would vanish, and the cut shows the clusters
        return [appearance.theme.muted if each else appearance.theme.ink for each in plain]
    return [
        appearance.theme.muted if is_plain else appearance.cluster_colour(label)
        for label, is_plain in zip(labels.tolist(), plain.tolist(), strict=True)
    ]


def _branches(layout: DendrogramLayout, appearance: Appearance) -> Iterator[Shape]:
    tree, zoom, theme = layout.tree, appearance.zoom, appearance.theme
    width = (1.75 if tree.size <= 40 else 1.1) * zoom
    tips, shades = layout.triangles, _colours(layout, layout.triangles, appearance)
    for node, box, colour in zip(tips, layout.boxes(tips), shades, strict=True):
        corners = np.array([box[0], tree.places[node], (box[1, 0], 0)])
        if node < tree.size + tree.forced:
            yield Path(corners, colour, 4 * zoom)
        else:
            yield Path(corners, colour, 0.6 * zoom, fill=translucent(colour, 0.45), closed=True)

    # A stem has its own cluster's colour up to the cut, or else that of the merge above it.
    cut, upper = layout.cut_height, layout.uprights(layout.stems)
    if cut is None:
        nodes, lower, upper = np.repeat(layout.forks, 2), upper, upper[:0]
    else:
        nodes = np.concatenate([layout.stems, layout.roots])
        lower = layout.uprights(nodes)
        lower[:, 1, 1] = np.clip(cut, lower[:, 0, 1], lower[:, 1, 1])
        upper = upper[upper[:, 1, 1] > cut]
        upper[:, 0, 1] = np.maximum(upper[:, 0, 1], cut)
    lines = np.concatenate([upper, lower, layout.bars(layout.forks)])
    owners = np.concatenate([nodes, layout.forks])
    colours = np.array([theme.muted] * len(upper) + _colours(layout, owners, appearance))
    for colour in dict.fromkeys(colours.tolist()):
        starts, ends = lines[colours == colour].transpose(1, 0, 2)
        yield Lines(starts, ends, colour, width)

    if len(layout.roots):
        starts, ends = layout.uprights(layout.roots).transpose(1, 0, 2)
        starts[:, 1] = np.maximum(starts[:, 1], cut or 0)
        yield Lines(starts, ends, theme.bad, 1.25 * zoom, _dots(appearance))
    if tree.size <= 40:
        points = np.arange(tree.size)
        styles = (MarkerStyle("circle", 5 * zoom, c) for c in _colours(layout, points, appearance))
        yield Markers(tree.places[points], tuple(styles), points)


def _dots(appearance: Appearance) -> tuple[float, float]:
    return 2 * appearance.zoom, 3 * appearance.zoom


def _lit(layout: DendrogramLayout, appearance: Appearance) -> Iterator[Shape]:
    if (node := layout.dendrogram.lit) is None:
        return
    spare = np.array([0.35 + 0.004 * layout.tree.size, 0.03 * layout.top])
    low, high = layout.boxes(np.array([node]))[0] + [-spare, spare]
    corners = rectangle(low[0], high[0], low[1], high[1])
    accent = appearance.theme.accent
    yield Path(corners, translucent(accent, 0.5), fill=translucent(accent, 0.1), closed=True)


def _forbidden(layout: DendrogramLayout, appearance: Appearance) -> Iterator[Shape]:
    if layout.dendrogram.forbidden is None:
        return
    *nodes, height = layout.dendrogram.forbidden
    left, right = layout.tree.places[np.array(nodes)]
    theme, zoom = appearance.theme, appearance.zoom
    corners = np.array([left, (left[0], height), (right[0], height), right])
    yield Path(corners, theme.bad, 2 * zoom, _dots(appearance))
    yield Markers(corners[None, 1:3].mean(axis=1), (MarkerStyle("cross", 11 * zoom, theme.bad),))


def _cut(
    layout: DendrogramLayout, across: tuple[float, float], appearance: Appearance
) -> Iterator[Shape]:
    if (height := layout.cut_height) is None:
        return
    theme, zoom = appearance.theme, appearance.zoom
    left, right = (np.array([(x, height)]) for x in across)
    yield Lines(left, right, theme.accent, 1.5 * zoom, (6 * zoom, 3 * zoom))
    if appearance.is_exported:
        return
    handle = MarkerStyle("circle", 10 * zoom, theme.paper, theme.accent, 2.5 * zoom, (-8 * zoom, 0))
    yield Markers(right, (handle,))
    text = f"k = {layout.dendrogram.cut}"
    side = -1 if height > 0.85 * layout.top else 1
    offset, anchor = (-3 * zoom, side * 7 * zoom), (1.0, float(side < 0))
    yield Labels(right, (text,), theme.accent, 11.5 * zoom, offset, anchor, True, theme.paper)


def _legend(layout: DendrogramLayout, appearance: Appearance) -> Iterator[LegendEntry]:
    tree, theme, dendrogram = layout.tree, appearance.theme, layout.dendrogram
    if appearance.is_exported:
        clusters = np.unique(dendrogram.labels[dendrogram.labels != NONE]).tolist()
        are_distinct = len(clusters) <= len(theme.clusters) and not appearance.is_grey
        for cluster in clusters if are_distinct else ():
            dot = MarkerStyle("circle", 9, appearance.cluster_colour(cluster))
            yield LegendEntry(cluster_name(cluster), dot)
        if dendrogram.cut is not None:
            yield LegendEntry(tr("Cut at k = {k}", k=dendrogram.cut), None, theme.accent, (6, 3))
    if (layout.triangles >= tree.size + tree.forced).any():
        triangle = MarkerStyle("triangle", 9 * appearance.zoom, translucent(theme.muted, 0.6))
        yield LegendEntry(tr("Lower merges"), triangle)
    if len(layout.roots):
        yield LegendEntry(tr("Cannot merge"), line=theme.bad, dashes=_dots(appearance))
