"""Install knnlab under Wine in a fresh prefix, use it as a class would, and uninstall it."""

import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from environment import ROOT
from smoke import answer, check_commands, check_french, use_window, virtual_screen, wait_until

from windows.build import FOLDER, INSTALLER, ZIP
from windows.wine import Wine, windows_path


def as_program(wine: Wine, folder: Path) -> Path:
    """A script that runs the commands of a Windows folder, which may not be written to."""
    variables = [f"{name}={value}" for name, value in wine.environment.items()]
    command = shlex.join(["/usr/bin/env", *variables, *wine.command, str(folder / "knnlab.com")])
    script = Path("knnlab.sh").absolute()
    script.write_text(f'#!/bin/bash\n: | {command} "$@"\n')
    script.chmod(0o700)
    subprocess.check_call(["chmod", "-R", "a-w", folder])
    return script


def check_lab_file(wine: Wine, program: Path, screen: dict[str, str]) -> None:
    """`start` does what a double click does."""
    shutil.copy(min((ROOT / "resources/lessons").iterdir()), "smoke.knnlab")
    # Windows joins the user's kinds of file to the machine's. Wine reads only the machine's.
    wine.run("reg", "copy", r"HKCU\Software\Classes", r"HKLM\Software\Classes", "/s", "/f")
    rows = answer(program, "inspect smoke.knnlab")["rows"]
    with wine.start("start", windows_path(Path("smoke.knnlab").absolute())):
        use_window(lambda: None, screen)
        wine.wait_for_all()
    assert answer(program, "inspect smoke.knnlab")["rows"] == rows + 1


def check_install_over_running(wine: Wine, folder: Path) -> None:
    before = sorted(folder.glob("python/*"))
    with wine.start(folder / "python/pythonw.exe", "-c", "print(flush=True); input()") as running:
        running.stdout.readline()
        assert wine.run(INSTALLER, "/S") == 2
        running.communicate("\n")
    assert sorted(folder.glob("python/*")) == before


def traces(wine: Wine) -> list[str]:
    wine.wait_for_all()
    keys = (wine.prefix / "user.reg").read_text("utf-8").splitlines()
    files = (str(path) for path in wine.prefix.glob("drive_c/users/**/*knnlab*"))
    return [*files, *(key for key in keys if key.startswith(("[", '"Path"')) and "knnlab" in key)]


def main(arguments: list[str]) -> int:
    if not INSTALLER.exists():
        sys.exit(f"There is no {INSTALLER}. Run: python packaging/start.py windows build")
    with TemporaryDirectory() as name, chdir(name), virtual_screen() as screen:
        wine = Wine(Path(name, "prefix"))
        wine.environment |= screen
        wine.set_up(FOLDER / "python/Lib/site-packages")

        print("Checking: the installer", flush=True)
        assert wine.run(INSTALLER, "/S") == 0
        (folder,) = wine.prefix.glob("drive_c/users/*/AppData/Local/Programs/knnlab")
        assert any(wine.prefix.glob("drive_c/users/**/Start Menu/Programs/knnlab.lnk"))
        check_install_over_running(wine, folder)
        wine.wait_for_all()  # a new session reads the PATH again
        assert wine.run("cmd", "/c", "knnlab", "--version") == 0
        program = as_program(wine, folder)
        print("Checking: a lesson, opened by its file", flush=True)
        check_lab_file(wine, program, screen)
        check_commands(program)

        print("Checking: the uninstaller", flush=True)
        subprocess.check_call(["chmod", "-R", "u+w", folder])
        wine.run(folder / "uninstall.exe", "/S")
        wait_until(lambda: not folder.exists(), "the program's folder to go")
        assert not traces(wine), traces(wine)

        print("Checking: the zip", flush=True)
        shutil.unpack_archive(ZIP, "clé USB")
        check_french(as_program(wine, Path(name, "clé USB/knnlab")))
        wine.wait_for_all()
    print("The installer and the zip work under Wine.")
    return 0
