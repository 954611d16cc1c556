"""The program's icon as a picture file, for the builds."""

import sys
from pathlib import Path

from environment import ROOT
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SIDE = 256


def draw_icon(path: Path) -> None:
    image = QImage(SIDE, SIDE, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources/icons/knnlab.svg")).render(painter)
    if not image.save(str(path)):
        sys.exit(f"{path} could not be written.")
