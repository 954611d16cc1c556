"""Launching the window, offscreen, beside a bare `PlotWidget` of the same size.

Each launch is a whole process, timed from its start. The first paint has the menus, the tools, the
axes and the step controls; the side panel follows it. So a second line, without a target, clicks
as soon as the window is painted, and ends once the point and the side panel are painted too.
The programs take turns, so that a busy moment falls on them all.
"""

import compileall
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import knnlab
from knnlab.i18n import LANGUAGES
from tests.benchmarks.harness import Line, duration
from tests.benchmarks.window import own_settings

LAUNCHES = 15
AFTER_EACH_PAINT = """
import os
def after_each_paint(call):
    from pyqtgraph import GraphicsView
    paint = GraphicsView.paintEvent
    GraphicsView.paintEvent = lambda view, event: (paint(view, event), call(view))[0]
def leave(view):
    os._exit(0)
"""
BARE = """
import pyqtgraph
after_each_paint(leave)
application = pyqtgraph.mkQApp()
plot = pyqtgraph.PlotWidget()
plot.resize(1280, 720)
plot.show()
application.exec()
"""
# The paint is watched only from the event loop on, so that knnlab imports in its own order.
OURS = """
from knnlab.cli import main
from knnlab.ui.app import QApplication
loop = QApplication.exec
QApplication.exec = lambda _: (after_each_paint({watcher}), loop())
main(["--lang", "{language}"])
"""
CLICK = """
clicked = []
def click(canvas):
    from PySide6.QtCore import QPoint, Qt, QTimer
    from PySide6.QtTest import QTest
    if not clicked:
        clicked.append(True)
        press = canvas.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0), QPoint(99, 99)
        QTimer.singleShot(0, lambda: QTest.mouseClick(*press))
    elif len(canvas.session.document) and "panel" in vars(canvas.window().workspace):
        leave(canvas)
"""


def seconds(program: str) -> float:
    with own_settings():
        start = time.perf_counter()
        command = [sys.executable, "-c", AFTER_EACH_PAINT + program]
        subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
        return time.perf_counter() - start


def run(shared: Path | None) -> Iterator[Line]:
    compileall.compile_dir(Path(knnlab.__file__).parent, quiet=1)  # as an install does
    programs = [
        BARE,
        CLICK + OURS.format(watcher="click", language="fr"),
        *(OURS.format(watcher="leave", language=code) for code in LANGUAGES),
    ]
    bare, clicked, *painted = np.median([list(map(seconds, programs)) for _ in range(LAUNCHES)], 0)
    for code, ours in zip(LANGUAGES, painted, strict=True):
        work = f"Launch to first paint ({code}), beside a bare PlotWidget"
        yield Line.at_most(work, ours, bare, 1.25)
    work = "Launch to the point of an immediate click (fr), beside the same"
    yield Line(work, duration(clicked), duration(bare), f"{clicked / bare:.2f}×")
