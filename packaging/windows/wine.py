"""Running Windows programs under Wine 8. What Wine lacks goes into its prefix, and never ships."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from environment import ROOT

from windows.runtime import WORK, bare_python, conda_packages, make_python

ICU = 78


def windows_path(path: Path) -> str:
    return str(PureWindowsPath("Z:", path))


class Wine:
    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix
        # Root would write to a read-only folder.
        self.command = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0) + ["wine"]
        self.environment = os.environ | {
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "LANG": "C.UTF-8",
            # No offer to install Mono or Gecko, and no dialog that waits for ever after a crash.
            "WINEDLLOVERRIDES": (
                "mscoree=;mshtml=;winemenubuilder.exe=d;winedbg.exe=d;ucrtbase,mscms=n,b"
            ),
        }
        self.environment.pop("PYTHONPATH", None)

    def start(self, *command: str | Path) -> subprocess.Popen[str]:
        """Python under Wine finds its streams invalid unless they are pipes."""
        return subprocess.Popen(
            [*self.command, *command],
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, *command: str | Path) -> int:
        with self.start(*command) as process:
            while letter := process.stdout.read(1):
                print(letter, end="", flush=True)
        return process.returncode

    def wait_for_all(self) -> None:
        subprocess.check_call(["wineserver", "--wait"], env=self.environment)

    def set_up(self, site_packages: Path) -> None:
        """Make the prefix, and supply what Qt and Rust expect of Windows 10."""
        if (done := self.prefix / "ready.stamp").exists():
            return
        self.run("winecfg", "-v", "win10")
        self.wait_for_all()
        system, qt = self.prefix / "drive_c/windows/system32", site_packages / "PySide6"
        icu = conda_packages(f"icu={ICU}") / "Library/bin"
        for path in (bare_python() / "ucrtbase.dll", *icu.glob(f"icu[ud][ct]{ICU}.dll")):
            (system / path.name).unlink(missing_ok=True)
            shutil.copy(path, system)
        # The ICU of Windows has no version in its names.
        names = _imported(qt / "Qt6Core.dll", "icuuc")
        _library(system / "icuuc.dll", [f"{name} = icuuc{ICU}.{name}_{ICU}" for name in names])
        _library(system / "bcryptprimitives.dll", ["ProcessPrng = advapi32.SystemFunction036"])
        # Wine aborts on the colour management that Qt asks for, so these all answer "no".
        names = _imported(qt / "plugins/platforms/qwindows.dll", "mscms")
        labels = "".join(f".globl {name}\n{name}:\n" for name in names)
        _library(system / "mscms.dll", names, f".text\n{labels}xor %eax, %eax\nret\n")
        done.touch()


def _imported(library: Path, source: str) -> list[str]:
    listing = subprocess.check_output(["objdump", "-p", library], text=True)
    table = listing.split(f"DLL Name: {source}.dll")[1].split("\n\n")[0]
    return re.findall(r"(?m)\s\d+\s+(\w+)$", table)


def _library(path: Path, exports: list[str], assembly: str = "") -> None:
    with TemporaryDirectory() as folder:
        Path(folder, "a.def").write_text("\n".join([f"LIBRARY {path.name}", "EXPORTS", *exports]))
        Path(folder, "a.s").write_text(assembly)
        path.unlink(missing_ok=True)
        for command in (
            ["as", "-o", "a.o", "a.s"],
            ["objcopy", "-O", "pe-x86-64", "a.o", "a.obj"],
            ["ld", "-m", "i386pep", "--shared", "-e", "0", "-o", path, "a.def", "a.obj"],
        ):
            subprocess.check_call(command, cwd=folder)


def run_tests(arguments: list[str]) -> int:
    make_python(python := WORK / "test-python", "run", "test")
    site_packages = python / "Lib/site-packages"
    (site_packages / "knnlab.pth").write_text(
        windows_path(ROOT), encoding=sys.getfilesystemencoding()
    )
    wine = Wine(WORK / "test-prefix")
    wine.set_up(site_packages)
    os.chdir(ROOT)
    return wine.run(python / "python.exe", "-m", "pytest", *arguments)
