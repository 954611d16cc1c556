"""The virtual environment in .venv, filled from the pinned lists in requirements/."""

import os
import platform
import subprocess
import sys
import sysconfig
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
REQUIREMENTS = ROOT / "packaging/requirements"


class SetUpError(Exception):
    pass


def prepare(*lists: str) -> None:
    """Install the named lists and knnlab itself, unless they are already there as they stand."""
    if not (PYTHON.exists() and (VENV / "made.stamp").exists()):
        if reason := without_wheels():
            raise SetUpError(f"knnlab cannot be installed here: {reason}.")
        _do(f"Making the environment in {VENV}", sys.executable, "-m", "venv", "--clear", VENV)
        (VENV / "made.stamp").touch()
    for name in lists:
        source = REQUIREMENTS / f"{name}.txt"
        _install(f"the packages in {source.name}", source, "--requirement", source)
    _install("knnlab", ROOT / "pyproject.toml", "--no-build-isolation", "--editable", ROOT)


def without_wheels() -> str | None:
    """Why the pinned libraries have no ready-made build for this computer, if that is known."""
    build = sysconfig.get_platform()  # of this Python, which may be emulated
    if sys.platform == "darwin":
        if platform.machine() != "arm64":
            return "llvmlite has no build for Intel Macs, or for an Intel Python on a newer Mac"
        if int(platform.mac_ver()[0].partition(".")[0]) < 14:
            return "PySide6 needs macOS 14 or newer"
    if sys.platform == "win32":
        if build != "win-amd64":
            return "CleverCSV or PySide6 has no build for this Python; use the 64-bit x86 one"
        if sys.version_info >= (3, 15):
            return "CleverCSV has no Windows build for this Python; use one from 3.11 to 3.14"
    return None


def _install(what: str, source: Path, *arguments: str | Path) -> None:
    stamp = VENV / f"{source.stem}.stamp"
    # The path counts too: an editable install does not follow a clone that is moved.
    wanted = sha256(os.fsencode(ROOT) + source.read_bytes()).digest()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        pip = ["-m", "pip", "install", "--disable-pip-version-check", "--no-deps"]
        _do(f"Installing {what}", PYTHON, *pip, *arguments)
        stamp.write_bytes(wanted)


def _do(activity: str, *command: str | Path) -> None:
    print(f"{activity}...", file=sys.stderr, flush=True)
    # Standard output is kept for the results of the command that follows.
    if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        raise SetUpError(f"{activity} failed: see the lines above. Run the command again to retry.")
