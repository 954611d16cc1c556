"""The longest stall of the window during long work, beside that of an idle window.

A stall is the longest gap between ticks of the GUI thread’s 5 ms timer, up to the painting of the
result. Each is the median of three new processes, so the libraries that load on first use count,
and no result is remembered. Only the machine code of `search` is made beforehand.

Tables have 100,000 rows and 500 true links. A method that refuses so many gets a tenth of them.
"""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from knnlab.core.constraints.random_links import random_links
from knnlab.core.methods import KEYS
from knnlab.document import edits
from knnlab.document.model import new_document
from knnlab.document.run import run_document
from knnlab.document.sources import Columns, Pixels
from knnlab.document.view import Lab, View
from knnlab.examples.samples import make_sample
from knnlab.files.tables.options import ReadOptions
from tests.benchmarks.harness import Line, in_fresh_process
from tests.benchmarks.window import own_settings, wait, window

ROWS, PICTURES, PROCESSES, TARGET = 100_000, 1000, 3, 6


def longest_gap(user, begin) -> float:
    from PySide6.QtCore import Qt, QTimer

    ticks = [time.perf_counter()]
    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    begin()
    user.settle()
    wait(0.3)
    timer.stop()
    return float(np.diff(ticks).max())


def show(user, document, view=None) -> None:
    user.session.open(Lab(document, view or View()))
    user.settle()
    wait(0.1)


def linked_blobs(rows: int, key: str):
    document = make_sample("blobs", rows)
    document = edits.add_links(document, random_links(document.labels, 500, seed=0))
    return edits.set_options(edits.configure(document, algorithm=key), alpha=0.5)


def stall_of_run(user, document, view=None) -> float | None:
    show(user, document, view)
    gap = longest_gap(user, lambda: user.session.start_run(play=False))
    return None if user.session.run.error else gap


def runs(user):
    for key in KEYS:
        rows = ROWS
        while (gap := stall_of_run(user, linked_blobs(rows, key))) is None:
            rows //= 10
            assert rows >= 1000
        yield f"a run of `{key}`" + f", at {rows:,} rows" * (rows < ROWS), gap


def pictures(user, folder: Path):
    rng, session = np.random.default_rng(0), user.session
    pixels = rng.random((10, 64))[rng.integers(10, size=ROWS)] + rng.normal(0, 0.2, (ROWS, 64))
    document = edits.configure(new_document(pixels, source=Pixels(8, 8)), algorithm="kmeans")
    yield "a run of `kmeans` on pictures of 8 × 8", stall_of_run(user, document)
    show(user, replace(document, source=Columns()), View(axes=None))
    yield "t-SNE", longest_gap(user, lambda: session.set_view(reduction="tsne", bounds=None))
    assert not session.display.projection.pending
    show(user, new_document())
    opening = partial(
        user.window.file_controller.open_path, folder / "pictures", ReadOptions(pixels=True)
    )
    yield f"the load of a folder of {PICTURES:,} pictures", longest_gap(user, opening)
    assert len(session.document) == PICTURES


def files(user, folder: Path):
    session, lab, table = user.session, folder / "large.knnlab", folder / "large.csv"
    show(user, linked_blobs(ROWS, "cop"), View(has_run=True))

    def save(control):
        from knnlab.files.lab import save_lab

        save_lab(session.lab, lab, control)

    def export_table(control):
        from knnlab.files.csv_out import write_table

        write_table(session.document, table, control=control)

    def export_figure(control):
        from tests.export.drawing import save_step_figure

        shown = {"run": session.run, "step": session.step, "control": control}
        save_step_figure(session.document, session.view, folder / "a.svg", **shown)

    def read_table(control):
        from knnlab.files.opening import open_data

        return open_data(table, control=control).lab

    def in_worker(work, done=lambda _: None):
        return partial(session.jobs.submit, "benchmark", work, done)

    for work, begin in {
        "a save or an autosave": in_worker(save),
        "an export of the table": in_worker(export_table),
        "an export of an SVG": in_worker(export_figure),
        "the load of a lab file": partial(user.window.file_controller.open_path, lab),
        "the load of a table": in_worker(read_table, session.open),
    }.items():
        yield work, longest_gap(user, begin)


def measure(folder: Path) -> dict[str, float]:
    with own_settings(), window() as user:
        wait(1)
        user.settle()
        idle = longest_gap(user, lambda: wait(3))
        return dict([("idle", idle), *runs(user), *files(user, folder), *pictures(user, folder)])


def write_pictures(folder: Path) -> None:
    from PIL import Image

    rng = np.random.default_rng(0)
    for number in range(PICTURES):
        path = folder / "pictures" / "abcd"[number % 4] / f"{number}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(rng.integers(256, size=(6, 8, 3), dtype=np.uint8)).resize((640, 480)).save(
            path
        )


def run(shared: Path | None) -> Iterator[Line]:
    run_document(linked_blobs(1000, "search"))
    with own_settings() as folder:
        write_pictures(folder)
        rounds, peaks = zip(
            *(in_fresh_process(measure, folder) for _ in range(PROCESSES)), strict=True
        )
    stalls = {work: median(each[work] for each in rounds) for work in rounds[0]}
    idle = stalls.pop("idle")
    for work, stall in stalls.items():
        yield Line.at_most(f"Stall in {work}", stall, idle, TARGET, max(peaks))
