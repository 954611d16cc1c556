"""Building scenes, and exporting figures of large data.

A scene's time is the median over the phase steps of a k-means run with 10,000 random links, each
step seen for the first time; it does not include painting. The baseline for a figure is
matplotlib's own scatter plot of the same points in the same colours, at the same size and in the
same format. Libraries and fonts are loaded before anything is timed.
"""

import io
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from knnlab.core.links import Links
from knnlab.core.narration.steps import Level
from knnlab.core.narration.trace import Timeline
from knnlab.document import edits
from knnlab.document.run import run_document
from knnlab.document.view import View
from knnlab.examples.samples import make_sample
from knnlab.scene.appearance import Appearance
from knnlab.scene.canvas.compose import canvas_scene
from tests.benchmarks.harness import MB, Line, median_of, median_time
from tests.export.drawing import save_step_figure


def clustered(count, links):
    pairs = np.random.default_rng(0).integers(count, size=(links, 2))
    document = edits.add_links(make_sample("blobs", count), Links.of(pairs))
    return run_document(edits.configure(document, algorithm="kmeans"))


def scene_time(run):
    first, *steps = Timeline(run.trace, Level.PHASE)
    build = partial(canvas_scene, run.document, View(), Appearance(), run=run)
    build(step=first)
    return np.median([median_time(partial(build, step=step), 1) for step in steps])


def scatter(run, kind):
    """The time, and the size of the file."""
    start = time.perf_counter()
    figure, file = Figure((10, 5.625), 192), io.BytesIO()
    figure.subplots().scatter(*run.document.values.T, c=run.result.labels, s=1, linewidths=0)
    figure.savefig(file, format=kind)
    return time.perf_counter() - start, file.tell()


def run(shared: Path | None) -> Iterator[Line]:
    for count, links in ((30, 5), (10_000, 10_000), (1_000_000, 10_000)):
        work = f"Scene of a step, {count:,} points, {links:,} links"
        yield Line.figure(work, 1000 * scene_time(clustered(count, links)), unit="ms")
    large = clustered(100_000, 0)
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("svg", "pdf"):
            path, step = Path(folder, f"figure.{kind}"), large.trace.entries[-1]
            save = partial(save_step_figure, large.document, View(), path, run=large, step=step)
            ours, (theirs, size) = median_time(save, 3), median_of(partial(scatter, large, kind))
            work = f"{kind.upper()} of 100,000 points"
            yield Line.faster(work, ours, theirs, 1)
            yield Line.figure(
                f"{work}, size", path.stat().st_size / MB, at_most=1, unit="MB", baseline=size / MB
            )
