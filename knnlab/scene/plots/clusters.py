"""Plots that judge a clustering: its scores against k, and the silhouettes of its points."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knnlab.analysis.cluster_counts import CountScan
from knnlab.analysis.cluster_profiles import Silhouettes
from knnlab.core.constraints.feasibility import IMPOSSIBLE, UNDECIDED
from knnlab.core.narration.exhibits import Curve, Series
from knnlab.i18n import Message, msg, number, tr
from knnlab.scene.appearance import Appearance, translucent
from knnlab.scene.frame import rectangle
from knnlab.scene.plots.charts import plot_scene
from knnlab.scene.rows.words import shortened
from knnlab.scene.shapes import Axis, LegendEntry, Lines, Markers, MarkerStyle, Path, Scene, Shape

_MOST_TICKS = 14
_LONGEST_NAME = 14
_NAMES_THAT_FIT = 20  # one under another, on the smallest plot


def count_scenes(
    scan: CountScan, k: int | None, appearance: Appearance, *, roomy: bool = False
) -> list[Scene]:
    """The elbow curve, then the silhouette. `k` is pointed out in both, and x is k."""
    counts = np.array([trial.k for trial in scan.trials])

    def curve(name: Message, scores: list[float | None]) -> Scene:
        series = Series(name, counts, np.array(scores, dtype=float))
        span = counts[0] - 0.3, counts[-1] + 0.3
        cursor = k if k in counts.tolist() else None
        plot = Curve("", msg("Clusters, k"), name, (series,), cursor, span)
        scene = plot_scene(plot, appearance, roomy=roomy)
        if len(counts) <= _MOST_TICKS:
            ticks = tuple((float(each), number(each)) for each in counts)
            scene = replace(scene, x_axis=replace(scene.x_axis, ticks=ticks))
        return _marked(scene, scan, appearance)

    elbow = curve(msg("SSE"), [trial.sse for trial in scan.trials])
    silhouette = curve(msg("Silhouette"), [trial.silhouette for trial in scan.trials])
    legend: tuple[LegendEntry, ...] = ()
    if scan.best is not None:
        style = MarkerStyle("star", 11 * appearance.zoom, appearance.theme.good)
        above = replace(style, offset=(-3 * appearance.zoom, 13 * appearance.zoom))
        star = Markers(np.array([(scan.best.k, scan.best.silhouette)]), (above,))
        silhouette = replace(silhouette, shapes=(*silhouette.shapes, star))
        legend = (LegendEntry(tr("Highest: k = {k}", k=scan.best.k), style),)
    return [elbow, replace(silhouette, legend=legend)]


def _marked(scene: Scene, scan: CountScan, appearance: Appearance) -> Scene:
    theme, (_, _, low, high) = appearance.theme, scene.bounds
    impossible = tr("Forbidden by the links") if len(scan.document.links) else tr("Impossible")
    kinds = {
        IMPOSSIBLE: (impossible, "cross", theme.bad),
        UNDECIDED: (tr("Undecided"), "diamond", theme.muted),
    }
    shapes: list[Shape] = []
    legend = []
    for status, (name, symbol, colour) in kinds.items():
        counts = [trial.k for trial in scan.trials if trial.status == status]
        for k in counts:
            band = rectangle(k - 0.45, k + 0.45, low, high)
            shapes.append(Path(band, fill=translucent(colour, 0.1), closed=True))
        if counts:
            style = MarkerStyle(symbol, 8 * appearance.zoom, colour)
            shapes.append(Markers(np.array([(k, (low + high) / 2) for k in counts]), (style,)))
            legend.append(LegendEntry(name, style))
    return replace(scene, shapes=(*shapes, *scene.shapes), legend=tuple(legend))


def silhouette_scene(found: Silhouettes, names: Sequence[str], appearance: Appearance) -> Scene:
    """A bar for each point, downward from y = 0. `names` are those of the clusters."""
    ys, ink, zoom = -found.places, appearance.theme.ink, appearance.zoom
    shapes: list[Shape] = []
    ticks: list[tuple[float, str]] = []
    clusters = np.unique(found.clusters).tolist()
    line = float(np.ptp(ys)) / max(_NAMES_THAT_FIT, 2 * len(clusters))
    for cluster in clusters:
        own = found.clusters == cluster
        # A cluster is one outline: a staircase with a step, 1 high, for each of its points.
        edges = np.column_stack([ys[own] + 0.5, ys[own] - 0.5]).ravel()
        tips = np.column_stack([np.repeat(found.values[own], 2), edges])
        outline = np.vstack([(0, edges[0]), tips, (0, edges[-1])])
        shapes.append(Path(outline, fill=appearance.cluster_colour(cluster), closed=True))
        middle = float(ys[own].mean())
        place = min(middle, ticks[-1][0] - line) if ticks else middle
        if middle - place <= line:  # a tiny cluster's name steps aside, but not far
            ticks.append((place, shortened(names[cluster], _LONGEST_NAME)))
    margin, mean = 0.5 - ys[-1] / 50, found.values.mean()
    low, high = float(ys[-1] - margin), float(margin)
    dashes = (5 * zoom, 3 * zoom)
    shapes.append(Lines(np.array([(mean, low)]), np.array([(mean, high)]), ink, zoom, dashes))
    return Scene(
        shapes=tuple(shapes),
        bounds=(min(float(found.values.min()), 0) - 0.05, 1.02, low, high),
        x_axis=Axis(tr("Silhouette")),
        y_axis=Axis(ticks=tuple(ticks)),
        grid=False,
        legend=(LegendEntry(tr("Mean: {mean:.3f}", mean=mean), line=ink, dashes=dashes),),
    )
