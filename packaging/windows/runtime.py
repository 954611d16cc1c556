"""A Windows Python from conda-forge, with the pinned wheels in it."""

import asyncio
import re
import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import rattler
from environment import REQUIREMENTS, ROOT

WORK = ROOT / "build/windows"
CONDA_CACHE = WORK / "conda"
# That of this Python, which can then compile the modules for it.
VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"


def conda_packages(spec: str) -> Path:
    """A folder that holds a package for Windows, with those that it needs."""
    folder = WORK / spec

    async def fetch() -> None:
        records = await rattler.solve(["conda-forge"], [spec], platforms=["win-64", "noarch"])
        platform = rattler.Subdir("win-64")
        await rattler.install(
            records, folder, cache_dir=CONDA_CACHE, platform=platform, show_progress=False
        )

    if not (done := folder / "fetched.stamp").exists():
        print(f"Fetching {spec} for Windows...", flush=True)
        asyncio.run(fetch())
        done.touch()
    return folder


def bare_python() -> Path:
    return conda_packages(f"python={VERSION}")


def make_python(folder: Path, *lists: str) -> None:
    """Python with the packages of these lists, unless it is already there as they stand."""
    # pip would judge the markers for Linux, and no list of these has any.
    pins = [pin for name in lists for pin in pinned(name)]
    stamp, wanted = folder.with_suffix(".stamp"), sha256(" ".join(pins).encode()).digest()
    if stamp.exists() and stamp.read_bytes() == wanted and folder.exists():
        return
    shutil.rmtree(folder, ignore_errors=True)
    _copy_interpreter(bare_python(), folder)
    print("Installing the packages for Windows...", flush=True)
    subprocess.check_call(
        [
            *(sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"),
            *("--platform=win_amd64", "--only-binary=:all:", "--disable-pip-version-check"),
            *("--target", folder / "Lib/site-packages", *pins),
        ]
    )
    stamp.write_bytes(wanted)


def pinned(name: str) -> list[str]:
    return re.findall(r"(?m)^[\w-]+==[\d.]+$", (REQUIREMENTS / f"{name}.txt").read_text())


def _copy_interpreter(source: Path, folder: Path) -> None:
    for part in ("DLLs", "Lib"):
        shutil.copytree(source / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    # Conda finds the libraries of Library/bin through the PATH. Beside python.exe they need none.
    libraries = [*source.glob("*.dll"), *source.glob("Library/bin/*.dll")]
    for path in (*source.glob("python*.exe"), *libraries):
        # The C runtime is part of Windows 10.
        if not path.name.startswith(("api-ms-", "ucrtbase")):
            shutil.copy(path, folder)
    for library in ("tcl8.6", "tk8.6"):  # for turtle and tkinter, which pupils import
        shutil.copytree(source / "Library/lib" / library, folder / "Lib" / library)
