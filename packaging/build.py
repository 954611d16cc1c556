"""Make dist/knnlab, a folder that runs without Python. Use `python packaging/start.py build`."""

import plistlib
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import PyInstaller.__main__
from environment import ROOT
from icon import draw_icon
from notices import notices

WORK, FOLDER = ROOT / "build", ROOT / "dist/knnlab"
# Loaded by name, so PyInstaller cannot see them.
HIDDEN = [f"matplotlib.backends.backend_{name}" for name in ("agg", "pdf", "svg")]
# Optional imports of the libraries, which knnlab never reaches.
EXCLUDED = ["_pytest", "hypothesis", "mypy", "pytest", "readline", "rich", "setuptools", "tkinter"]
NOT_LIBRARIES = [
    "antigravity",
    "ensurepip",
    "idlelib",
    "lib2to3",
    "this",
    "turtledemo",
    "distutils",
]
# A pupil's file may import any of it.
STANDARD_LIBRARY = sorted(
    name for name in sys.stdlib_module_names - {*EXCLUDED, *NOT_LIBRARIES} if find_spec(name)
)
STANDARD_PACKAGES = [
    name for name in STANDARD_LIBRARY if find_spec(name).submodule_search_locations
]


def own_modules() -> list[str]:
    """All of them: methods and the public names are imported by name."""
    paths = (path.relative_to(ROOT).with_suffix("") for path in (ROOT / "knnlab").rglob("*.py"))
    names = {".".join(path.parts).removesuffix(".__init__") for path in paths}
    return sorted(names - {"knnlab.__main__"})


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
            *(f"--add-data={ROOT / name}:knnlab/{name}" for name in ("docs", "resources")),
            # nbformat reads its own version and its schemas as it loads.
            "--copy-metadata=nbformat",
            "--collect-data=nbformat",
            "--collect-submodules=nbformat",
            "--collect-data=jsonschema_specifications",
            # Pupils are shown these, and their exercises are made from them.
            *(
                f"--add-data={path}:{path.parent.relative_to(ROOT)}"
                for path in ROOT.glob("knnlab/**/textbook.py")
            ),
            *(f"--hidden-import={name}" for name in [*own_modules(), *HIDDEN, *STANDARD_LIBRARY]),
            *(f"--exclude-module={name}" for name in EXCLUDED),
            *(f"--collect-submodules={name}" for name in STANDARD_PACKAGES),
            *([f"--icon={icon}", "--windowed"] if sys.platform == "darwin" else []),
        ]
    )


def declare_lab_files(bundle: Path) -> None:
    """So that the Finder opens a lab file with the macOS application."""
    path = bundle / "Contents/Info.plist"
    kind = {"CFBundleTypeExtensions": ["knnlab"], "CFBundleTypeRole": "Editor"}
    path.write_bytes(
        plistlib.dumps(plistlib.loads(path.read_bytes()) | {"CFBundleDocumentTypes": [kind]})
    )
    subprocess.check_call(["codesign", "--force", "--sign", "-", bundle])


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
    if sys.platform == "darwin":
        declare_lab_files(FOLDER.with_suffix(".app"))
    print(f"The portable folder is {FOLDER}")


if __name__ == "__main__":
    main()
