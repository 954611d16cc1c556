"""The window, offscreen at 1280×720 with software drawing.

A frame is the work of one event, up to the end of the repaint that it causes; figures are medians.
When a picture takes over 20 ms to draw, a pan slides the last picture and redraws it once the hand
rests, so that redraw is given too. Short links join a point to its 30th neighbour; long ones join
unrelated points, and the canvas draws a sample of them. Launches are whole processes, from their
start to the first paint. A stall is the longest gap between ticks of the GUI thread’s 5 ms timer.
"""

import compileall
import gc
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from itertools import cycle
from pathlib import Path
from statistics import median

import numpy as np
from scipy.spatial import KDTree

import knnlab
from knnlab.core.links import Links
from knnlab.core.steps import Level
from knnlab.core.trace import MEMORY_BUDGET
from knnlab.document import edits
from knnlab.document.model import new_document
from knnlab.document.run import run_document
from knnlab.document.view import Lab, View
from knnlab.examples.samples import make_sample
from tests.benchmarks.harness import MB, Line, in_fresh_process

os.environ["QT_QPA_PLATFORM"] = "offscreen"

EXIT_AFTER_PAINT = """
import os, pyqtgraph
paint = pyqtgraph.GraphicsView.paintEvent
def paint_and_exit(self, event):
    paint(self, event)
    os._exit(0)
pyqtgraph.GraphicsView.paintEvent = paint_and_exit
"""
BARE = """
application = pyqtgraph.mkQApp()
plot = pyqtgraph.PlotWidget()
plot.resize(1280, 720)
plot.show()
application.exec()
"""
OURS = "from knnlab.cli import main; main([])"


def run(shared: Path | None) -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = folder
        yield launch()
        with window() as user:
            yield from frames(user)
            yield from stalls(user, Path(folder))
    (kept, coarser), peak = in_fresh_process(long_run)
    work = f"Steps kept of 100 iterations at 1,000,000 points ({coarser})"
    yield Line.figure(work, kept / MB, at_most=MEMORY_BUDGET / MB, unit="MB", peak=peak)


def launch() -> Line:
    compileall.compile_dir(Path(knnlab.__file__).parent, quiet=1)  # as an install does

    def seconds(program):
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-c", EXIT_AFTER_PAINT + program],
            check=True,
            stderr=subprocess.DEVNULL,
        )
        return time.perf_counter() - start

    ours, bare = np.min([(seconds(OURS), seconds(BARE)) for _ in range(9)], axis=0)
    return Line.at_most("Launch to first paint, beside a bare PlotWidget", ours, bare, 1.4)


@contextmanager
def window():
    from PySide6.QtCore import qInstallMessageHandler

    from knnlab.ui.app import start_application
    from knnlab.ui.state.preferences import Preferences
    from knnlab.ui.window.main_window import Window
    from tests.ui.driver import Driver

    application = start_application()
    qInstallMessageHandler(print_unless_about_offscreen)
    main = Window(Preferences(motion=False))

    def settle():
        application.processEvents()
        while not main.session.jobs.idle:
            wait(0.005)

    main.showNormal()
    main.resize(1280, 720)
    main.activateWindow()
    yield Driver(main, settle)
    main.session.mark_saved(main.session.document, None)
    main.close()


def print_unless_about_offscreen(kind, context, message):
    # The offscreen platform says this of every menu and dialog, which buries the table.
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)


def wait(seconds):
    from PySide6.QtCore import QEventLoop, QTimer

    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def frame_time(event, repeats=21):
    from PySide6.QtWidgets import QApplication

    def frame():
        start = time.perf_counter()
        event()
        for _ in range(3):  # the scene's update, the view's, then the paint
            QApplication.processEvents()
        return time.perf_counter() - start

    return median(frame() for _ in range(repeats))


def clustered(user, n, links=0, long=False):
    document = edits.configure(make_sample("blobs", n), algorithm="kmeans")
    starts = np.arange(links)
    ends = KDTree(document.values).query(document.values[starts], k=[30])[1]
    pairs = np.column_stack([starts, starts[::-1] if long else ends])
    document = edits.add_links(document, Links.of(pairs, np.arange(links) % 2 == 0))
    document = edits.set_options(document, k=6, max_iterations=12)
    user.session.open(Lab(document, View(has_run=True, level=Level.ITERATION)))
    user.settle()
    wait(0.5)
    assert ("Only" in user.canvas.target.remark) == long


def hand_times(user):
    """Seconds for a step, a pan, the redraw after it, and a hover."""
    from PySide6.QtCore import QPoint

    from tests.ui.driver import RIGHT

    player, canvas = user.session.player, user.canvas
    steps = cycle(range(1, len(player.timeline)))
    spots = cycle(QPoint(400 + 7 * i, 200 + 4 * i) for i in range(12))
    step = frame_time(lambda: player.seek(next(steps)))
    hover = frame_time(lambda: user.move(next(spots)))
    user.press(QPoint(380, 190), RIGHT)
    pan = frame_time(lambda: user.move(next(spots)))
    redraw = frame_time(lambda: (user.move(next(spots)), canvas.show_scene(canvas.target)))
    user.release(next(spots), RIGHT)
    return {"Next step": step, "Pan": pan, "Redraw after a pan": redraw, "Hover": hover}


def scatter_time(n):
    import pyqtgraph as pg

    rng = np.random.default_rng(0)
    plot, scatter = (
        pg.PlotWidget(),
        pg.ScatterPlotItem(pos=make_sample("blobs", n).values, pen=None),
    )
    plot.addItem(scatter)
    plot.resize(890, 500)
    plot.show()
    brushes = np.array([pg.mkBrush(pg.intColor(i)) for i in range(6)])
    seconds = frame_time(lambda: scatter.setBrush(brushes[rng.integers(6, size=n)]), 5)
    plot.close()
    return seconds


def frames(user) -> Iterator[Line]:
    times = {}
    for size in (
        (10_000, 0),
        (10_000, 10_000),
        (10_000, 10_000, True),
        (100_000, 0),
        (1_000_000, 0),
    ):
        clustered(user, *size)
        times[size] = hand_times(user)
    small, linked, tangled, medium, large = times.values()
    work = "Next step at 100,000 points, beside recolouring a ScatterPlotItem"
    yield Line.faster(work, medium["Next step"], scatter_time(100_000), 15)
    for name in small:
        yield Line.at_most(
            f"{name} at 1,000,000 points, beside 10,000", large[name], small[name], 4
        )
    for name in ("Pan", "Redraw after a pan"):
        for links, times in (("short links, all", linked), ("long links, some", tangled)):
            work = f"{name} with 10,000 {links} drawn, beside none"
            yield Line.at_most(work, times[name], small[name], 3)


def longest_gap(user, begin, at_least=0.0):
    from PySide6.QtCore import Qt, QTimer

    ticks = [time.perf_counter()]
    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    begin()
    wait(at_least)
    user.settle()
    wait(0.3)
    timer.stop()
    return float(np.diff(ticks).max())


def stalls(user, folder) -> Iterator[Line]:
    from knnlab.core.methods import KEYS
    from knnlab.export.steps import save_step_figure
    from knnlab.files.csv_out import write_table
    from knnlab.files.lab import save_lab
    from knnlab.files.opening import open_data

    session = user.session
    document = make_sample("blobs", 100_000)
    pairs = np.random.default_rng(0).integers(len(document), size=(500, 2))
    document = edits.add_links(document, Links.of(pairs, np.equal(*document.labels[pairs].T)))
    for module in ("scipy.sparse.linalg", "sklearn.cluster", "matplotlib.backends.backend_svg"):
        import_module(module)
    for key in KEYS:
        run_document(edits.configure(make_sample("blobs", 300), algorithm=key))
    gc.freeze()

    def in_worker(work, done=lambda _: None):
        return lambda: session.jobs.submit("benchmark", work, done)

    def run_of(key):
        session.open(Lab(edits.set_options(edits.configure(document, algorithm=key), alpha=0.5)))
        user.settle()
        return longest_gap(user, lambda: session.start_run(play=False))

    idle = longest_gap(user, lambda: None, at_least=3)
    runs = {key: run_of(key) for key in KEYS}
    worst = max(runs, key=runs.get)
    yield Line.at_most(f"Stall in a run at 100,000 points (worst: {worst})", runs[worst], idle, 10)
    lab, table = folder / "large.knnlab", folder / "large.csv"
    for work, begin in {
        "a save or an autosave": in_worker(lambda control: save_lab(session.lab, lab, control)),
        "an export of the table": in_worker(lambda c: write_table(document, table, control=c)),
        "an export of an SVG": in_worker(
            lambda control: save_step_figure(
                session.document,
                session.view,
                folder / "a.svg",
                run=session.run,
                step=session.step,
                control=control,
            )
        ),
        "the load of a lab file": lambda: user.window.file_controller.open_path(lab),
        "the load of a table": in_worker(
            lambda control: open_data(table, control=control).lab, session.open
        ),
    }.items():
        yield Line.at_most(f"Stall in {work} at 100,000 points", longest_gap(user, begin), idle, 10)


def long_run():
    document = new_document(np.random.default_rng(0).normal(size=(1_000_000, 2)))
    document = edits.configure(document, algorithm="kmeans")
    trace = run_document(edits.set_options(document, k=12, max_iterations=100)).trace
    coarser = "some iterations" if trace.skips_iterations else f"by {trace.finest.name.lower()}"
    return trace.nbytes, coarser
