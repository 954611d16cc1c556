"""What keeps the window responsive while it starts and while workers run."""

import gc
import subprocess
import sys
import time

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from knnlab.document import edits
from knnlab.document.view import Lab
from knnlab.examples.samples import make_sample
from knnlab.ui.state.jobs import Jobs
from tests.benchmarks.harness import MB, resident
from tests.patience import PATIENCE_SECONDS


def test_a_pause_holds_back_running_and_new_jobs_until_it_ends(qtbot):
    jobs, checks, starts = Jobs(), [], []

    def busy(control):
        while not starts:
            control.check()
            checks.append(time.monotonic())
            time.sleep(0.001)

    jobs.submit("running", busy, lambda _: None)
    qtbot.waitUntil(lambda: bool(checks))
    paused = time.monotonic()
    jobs.pause(0.1)
    before = len(checks)
    jobs.submit("new", lambda _: time.monotonic(), starts.append)
    qtbot.waitUntil(lambda: jobs.idle)
    jobs.close()
    assert starts[0] - paused > 0.08
    assert sum(moment - paused < 0.08 for moment in checks[before:]) <= 1


@pytest.mark.skipif(sys.platform != "linux", reason="it is glibc that keeps freed memory")
def test_memory_that_a_worker_has_freed_goes_back_to_the_system(qtbot, session, monkeypatch):
    def scatter(_):
        """80 MB of small blocks, of which a few stay and pin the others down."""
        return [np.ones(2500) for _ in range(4000)][::100]

    kept = []
    session.jobs._collector.stop()
    before = resident()
    session.jobs.submit("scatter", scatter, kept.append)
    qtbot.waitUntil(lambda: bool(kept))
    monkeypatch.setattr(gc, "get_count", lambda: (0, 10**6, 0))
    session.jobs._collector.start()
    qtbot.waitUntil(lambda: resident() < before + 20 * MB)


def test_a_large_table_is_painted_apart_and_the_side_panel_follows(qtbot, user):
    class Paints(QObject):
        count = 0

        def eventFilter(self, watched, event):
            self.count += event.type() == QEvent.Type.Paint
            return False

    user.canvas.viewport().installEventFilter(paints := Paints())
    user.session.open(Lab(edits.configure(make_sample("blobs", 12_000), algorithm="pck")))
    QApplication.sendPostedEvents()
    assert not paints.count
    method, lines = user.panel.method, user.document.settings.method.pseudocode.keys()
    qtbot.waitUntil(lambda: paints.count > 0 and method.picker.currentData() == "pck")
    qtbot.waitUntil(lambda: user.panel.pseudocode.lines.keys() == lines)


def test_a_french_window_is_painted_without_babel_and_later_libraries_are_frozen():
    program = """
import gc, os, sys
from PySide6.QtCore import QTimer
from knnlab.ui import app
from knnlab.ui.window.main_window import Window

def begin(window):
    print("babel" in sys.modules)
    import unittest.mock, xml.dom.minidom, email.mime.text, http.server
    def report():
        print(any(each is vars(unittest.mock) for each in gc.get_objects()), flush=True)
        os._exit(0)
    window.session.jobs._collector.timeout.connect(report)

Window._build_side_panel = begin
app.run_window(language="fr")
"""
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    assert done.stdout.split() == ["False", "False"], done.stderr
