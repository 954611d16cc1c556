"""What the canvas keeps between pictures stays small."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

# In a process of its own, where no memory freed by other tests hides the growth.
NAME_3000_POINTS = """
import os
from pathlib import Path
import numpy as np
from PySide6.QtCore import QSize
from knnlab.scene.look import Look
from knnlab.scene.shapes import Labels, Scene
from knnlab.ui.app import start_application
from knnlab.ui.canvas.plot import render_scene

def resident_after(rows):
    names = tuple(f"X{row}" for row in rows)
    labels = Labels(np.full((len(names), 2), 0.5), names, "#000000", halo="#ffffff")
    render_scene(Scene(shapes=(labels,), bounds=(0, 1, 0, 1)), Look(), QSize(200, 200))
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")

application = start_application()
before = resident_after(range(10))
print(resident_after(range(10, 3010)) - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads memory from Linux's /proc")
def test_a_kept_label_costs_little_more_than_its_pixels():
    growth = subprocess.check_output(
        [sys.executable, "-c", NAME_3000_POINTS],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
    )
    pixels = 45 * 20 * 4
    assert 0 < int(growth) / 3000 < 3 * pixels
