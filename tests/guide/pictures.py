"""Remake the pictures of the guide and of the README: `python packaging/start.py pictures [PAGE…]`.

The page on sorting uses the real model for pictures, and downloads it if need be.
"""

import json
import os
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageOps, ImageQt
from PySide6.QtCore import QSettings, qInstallMessageHandler

from knnlab.core.links import Links
from knnlab.core.narration.steps import Level
from knnlab.document import edits
from knnlab.document.model import new_document
from knnlab.document.run import run_document
from knnlab.document.view import View
from knnlab.examples.samples import make_sample
from knnlab.export.animation import save_animation
from knnlab.export.figure.style import FigureStyle
from knnlab.i18n import LANGUAGES, language
from knnlab.locations import MANUAL
from knnlab.ui.app import start_application
from tests.guide.reader import SCREEN, pause, reading
from tests.guide.walks import WALKS

EDGE = "#b4b9c4"  # or a white window would melt into the page


def take_picture(reader, name):
    pause(500)  # previews are drawn once the hand rests
    reader.settle()
    picture = ImageOps.expand(ImageQt.fromqpixmap(reader.front.grab()).convert("RGB"), 1, EDGE)
    path = MANUAL / "guide" / language() / "pictures" / f"{name}.png"
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(path, optimize=True)


def animate_cop():
    """Three clouds, with centres that start far from them and links that change the outcome."""
    points = make_sample("blobs", 36, seed=2).values * (1.7, 1)
    document = edits.configure(new_document(points), algorithm="cop")
    document = edits.add_links(document, Links.of([(2, 19), (8, 17)], [True, False]))
    start = points.mean(axis=0) + np.array([(-5.0, 3.5), (-3.5, 3.5), (5.0, 3.0)])
    run = run_document(edits.set_start(document, start))
    style = FigureStyle(width=880, height=480, dpi=96)
    save_animation(run, View(show_names=False), MANUAL / "images/cop.gif", style, level=Level.PHASE)


def main(pages):
    with TemporaryDirectory() as home, chdir(home):
        screen = dict(zip(("width", "height"), SCREEN, strict=True))
        Path("screen.json").write_text(json.dumps({"screens": [screen]}))
        os.environ.update(QT_QPA_PLATFORM="offscreen:configfile=screen.json", XDG_DATA_HOME=home)
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
        application = start_application()
        qInstallMessageHandler(lambda *_: None)  # it lists all that it cannot do offscreen
        for page in pages:
            for code in LANGUAGES:
                print(f"{code}/{page}", flush=True)
                (folder := Path(home, f"{page}-{code}")).mkdir()
                with reading(code, folder, take_picture) as reader:
                    WALKS[page](reader)
        application.quit()


if __name__ == "__main__":
    if not sys.argv[1:]:
        animate_cop()
    main(sys.argv[1:] or WALKS)
