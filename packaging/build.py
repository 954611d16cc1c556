"""Make dist/knnlab, a folder that runs without Python. Use `python packaging/start.py build`."""

import shutil
import sys
from pathlib import Path

import PyInstaller.__main__
from environment import ROOT
from notices import notices
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

WORK, FOLDER = ROOT / "build", ROOT / "dist/knnlab"
ICON_SIDE = 256
# Loaded by name, so PyInstaller cannot see them.
HIDDEN = [f"matplotlib.backends.backend_{name}" for name in ("agg", "pdf", "svg")]
# Optional imports of the libraries, which knnlab never reaches.
EXCLUDED = ["_pytest", "hypothesis", "mypy", "pytest", "readline", "rich", "setuptools", "tkinter"]


def own_modules() -> list[str]:
    """All of them: algorithms, commands, panels and dialogs are imported by name."""
    paths = (path.relative_to(ROOT).with_suffix("") for path in (ROOT / "knnlab").rglob("*.py"))
    return sorted(".".join(path.parts) for path in paths if not path.name.startswith("__"))


def draw_icon(path: Path) -> None:
    image = QImage(ICON_SIDE, ICON_SIDE, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources/icons/knnlab.svg")).render(painter)
    if not image.save(str(path)):
        sys.exit(f"{path} could not be written.")


def freeze(icon: Path) -> None:
    PyInstaller.__main__.run(
        [
            str(ROOT / "knnlab/__main__.py"),
            "--name=knnlab",
            "--noconfirm",
            "--noupx",
            "--log-level=WARN",
            f"--paths={ROOT}",
            f"--distpath={FOLDER.parent}",
            f"--workpath={WORK}",
            f"--specpath={WORK}",
            f"--add-data={ROOT / 'resources'}:knnlab/resources",
            *(f"--hidden-import={name}" for name in [*own_modules(), *HIDDEN]),
            *(f"--exclude-module={name}" for name in EXCLUDED),
            # One program serves both uses: after a double click, its console is hidden.
            *([f"--icon={icon}", "--hide-console=hide-early"] if sys.platform == "win32" else []),
        ]
    )


def main() -> None:
    WORK.mkdir(exist_ok=True)
    icon = WORK / "knnlab.png"
    draw_icon(icon)
    print("Building; this takes a few minutes...", flush=True)
    freeze(icon)
    extras = (ROOT / "packaging/portable").glob("*" if sys.platform == "linux" else "*.txt")
    for path in (icon, ROOT / "LICENSE", *extras):
        shutil.copy(path, FOLDER)
    (FOLDER / "THIRD-PARTY-NOTICES.txt").write_text(notices(FOLDER), encoding="utf-8")
    print(f"The portable folder is {FOLDER}")


if __name__ == "__main__":
    main()
