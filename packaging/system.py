"""The Debian and Ubuntu packages that Qt's wheels and the tests rely on."""

import ctypes
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
# What drives a real window on a virtual screen, by program.
DESKTOP_TOOLS = {"Xvfb": "xvfb", "xauth": "xauth", "xdotool": "xdotool", "openbox": "openbox"}
WINDOWS_TOOLS = {"wine": "wine wine64", "objdump": "binutils", "makensis": "nsis"}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_packages(programs: Mapping[str, str]) -> list[str]:
    """Judged by what loads or runs, because package names change between releases."""
    missing = [package for library, package in QT_LIBRARIES.items() if not _loads(library)]
    missing += [package for program, package in programs.items() if not shutil.which(program)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
        missing.append("fonts-dejavu-core")
    if find_spec("ensurepip") is None:
        missing.append(f"python3.{sys.version_info.minor}-venv")
    return missing


def install_missing(programs: Mapping[str, str] | None = None) -> None:
    """A failure is only a warning, because every command but the window works without them."""
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return
    packages = " ".join(missing_packages(programs or {}))
    if not packages:
        return
    print(f"Installing system packages: {packages}", file=sys.stderr, flush=True)
    script = (
        "apt-get update; "
        f"DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends {packages}"
    )
    command = ["sh", "-c", script] if os.geteuid() == 0 else ["sudo", "sh", "-c", script]
    if not shutil.which(command[0]) or subprocess.call(
        command, stdin=subprocess.DEVNULL, stdout=sys.stderr
    ):
        print(
            "They could not be installed, so the window may not open. "
            f"Ask an administrator to run: apt-get install {packages}",
            file=sys.stderr,
        )
