"""Make the zip and the installer in dist/: a Windows Python, the wheels, and two launchers."""

import compileall
import io
import shutil
import subprocess
import zipfile
from importlib.resources import files
from pathlib import Path
from py_compile import PycInvalidationMode

from environment import ROOT
from icon import draw_icon
from notices import windows_notices
from PIL import Image

from knnlab import __version__
from windows.runtime import CONDA_CACHE, WORK, bare_python, make_python

HERE = Path(__file__).parent
FOLDER = WORK / "knnlab"
ZIP = ROOT / "dist/knnlab-windows.zip"
INSTALLER = ROOT / "dist/knnlab-setup.exe"

# pyqtgraph imports the last three.
QT_MODULES = ("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "Test")
QT_KEPT = (
    *(f"Qt{name}.pyd" for name in QT_MODULES),
    *(f"Qt6{name}.dll" for name in QT_MODULES),
    *("*.py", "support/*.py", "pyside6.abi3.dll", "*140*.dll", "translations/qtbase_fr.qm"),
    *("plugins/platforms/qwindows.dll", "plugins/platforms/qoffscreen.dll"),
    *("plugins/iconengines/*", "plugins/imageformats/qsvg.dll", "plugins/imageformats/qjpeg.dll"),
)
BABEL_KEPT = ("root.dat", "en.dat", "fr.dat", "LICENSE*")
UNUSED = (
    *("Lib/test", "Lib/idlelib", "Lib/ensurepip", "Lib/lib2to3", "Lib/tk8.6/demos", "DLLs/_test*"),
    *("**/tests", "**/*.pyi", "**/*.lib", "**/*.pdb", "**/*.pyx", "**/*.pxd", "vcamp140.dll"),
    *(
        f"Lib/site-packages/{name}"
        for name in (
            *("bin", "share", "setuptools*", "_distutils_hack", "distutils-precedence.pth"),
            *("pyqtgraph/examples", "matplotlib/mpl-data/sample_data", "numpy/_core/include"),
            *("onnxruntime/transformers", "onnxruntime/quantization", "onnxruntime/tools"),
            "onnxruntime/capi/onnxruntime.dll",  # for C programs; the Python module holds a copy
        )
    ),
)


def main(arguments: list[str]) -> int:
    make_python(WORK / "run-python", "run")
    shutil.rmtree(FOLDER, ignore_errors=True)
    python = shutil.copytree(WORK / "run-python", FOLDER / "python")
    site_packages = python / "Lib/site-packages"
    for source in ("knnlab", "docs", "resources"):
        target = "knnlab" if source == "knnlab" else f"knnlab/{source}"
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / source, site_packages / target, ignore=ignore)
    _trim(python)
    _write_texts(site_packages)
    print("Compiling the modules...", flush=True)
    # A read-only key could keep none, and a zip does not keep the times that they are checked by.
    compileall.compile_dir(
        python,
        quiet=2,
        workers=0,
        stripdir=FOLDER,
        invalidation_mode=PycInvalidationMode.UNCHECKED_HASH,
    )
    draw_icon(WORK / "knnlab.png")
    Image.open(WORK / "knnlab.png").save(WORK / "knnlab.ico")
    _makensis("launcher.nsi")
    _write_console_launcher(FOLDER / "knnlab.com")
    print("Compressing; this takes a few minutes...", flush=True)
    shutil.make_archive(str(ZIP.with_suffix("")), "zip", FOLDER.parent, FOLDER.name)
    _makensis("installer.nsi")
    unpacked = sum(path.stat().st_size for path in FOLDER.rglob("*") if path.is_file())
    for path in (ZIP, INSTALLER):
        print(f"{path}: {path.stat().st_size / 1e6:.0f} MB, or {unpacked / 1e6:.0f} MB unpacked")
    return 0


def _trim(python: Path) -> None:
    for pattern in UNUSED:
        for path in list(python.glob(pattern)):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    _keep_only(python / "Lib/site-packages/PySide6", QT_KEPT)
    _keep_only(python / "Lib/site-packages/babel/locale-data", BABEL_KEPT)


def _keep_only(folder: Path, patterns: tuple[str, ...]) -> None:
    kept = {path for pattern in patterns for path in folder.glob(pattern)}
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.is_file() and path not in kept:
            path.unlink()
        elif path.is_dir() and not any(path.iterdir()):
            path.rmdir()


def _write_texts(site_packages: Path) -> None:
    conda = [CONDA_CACHE / path.stem for path in sorted(bare_python().glob("conda-meta/*.json"))]
    texts = {
        "README.txt": (ROOT / "packaging/portable/README.txt").read_text("utf-8"),
        "LICENSE.txt": (ROOT / "LICENSE").read_text("utf-8"),
        "THIRD-PARTY-NOTICES.txt": windows_notices(site_packages, conda),
    }
    for name, text in texts.items():
        (FOLDER / name).write_text(text, encoding="utf-8", newline="\r\n")


def _write_console_launcher(path: Path) -> None:
    """Asked for `knnlab`, a terminal takes a .com before an .exe. It is made as pip's are."""
    with zipfile.ZipFile(script := io.BytesIO(), "w") as archive:
        archive.write(ROOT / "knnlab/__main__.py", "__main__.py")
    launcher = (files("distlib") / "t64.exe").read_bytes()
    path.write_bytes(launcher + b"#!<launcher_dir>\\python\\python.exe -I\n" + script.getvalue())


def _makensis(script: str) -> None:
    values = {
        "FOLDER": FOLDER,
        "ICON": WORK / "knnlab.ico",
        "OUT": INSTALLER,
        "VERSION": __version__,
    }
    defined = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.check_call(["makensis", "-V2", "-INPUTCHARSET", "UTF8", *defined, HERE / script])
