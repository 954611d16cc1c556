"""What each word after `start.py` does."""

import os
import subprocess
import sys

from environment import PYTHON, ROOT, SetUpError, prepare
from system import DESKTOP_TOOLS, WINDOWS_TOOLS, install_missing

# Each test process loads Qt, SciPy and Numba, so more than a few gain nothing.
MOST_TEST_PROCESSES = 4
CHECKED = ["knnlab", "tests", "packaging"]


def in_checkout(*arguments: str) -> int:
    return subprocess.call([PYTHON, *arguments], cwd=ROOT)


def launch(arguments: list[str]) -> int:
    # On a server, commands run without Qt: do not ask for its libraries again at each launch.
    if not PYTHON.exists() or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        install_missing()
    prepare("run")
    # With -P, a pupil's own random.py in the current folder is not imported.
    command = [str(PYTHON), "-P", "-m", "knnlab", *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)
    return subprocess.call(command)


def test(arguments: list[str]) -> int:
    install_missing(DESKTOP_TOOLS)
    prepare("run", "test")
    return in_checkout("-m", "pytest", *_in_parallel(), *arguments)


def _in_parallel() -> list[str]:
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Without bytecode, every program that a test starts would compile knnlab again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # The slow tests of the window come last: a process that is done takes some from the others.
    return ["-n", "auto", "--maxprocesses", str(MOST_TEST_PROCESSES), "--dist", "worksteal"]


def check(arguments: list[str]) -> int:
    prepare("run", "test", "check")
    commands = [
        ["ruff", "check", *CHECKED],
        ["ruff", "format", "--check", *CHECKED],
        ["mypy", "--strict"],
        ["lint-imports"],
    ]
    failed = [
        name
        for name, *options in commands
        if subprocess.call([PYTHON.with_name(name), *options], cwd=ROOT)
    ]
    if failed:
        print("Failed:", ", ".join(failed), file=sys.stderr)
    return 1 if failed else 0


def translate(arguments: list[str]) -> int:
    prepare("run")
    return in_checkout("packaging/translate.py", *arguments)


def pictures(arguments: list[str]) -> int:
    install_missing()
    prepare("run", "test")
    return in_checkout("-m", "tests.guide.pictures", *arguments)


def build(arguments: list[str]) -> int:
    if sys.platform == "win32":
        raise SetUpError(
            "The Windows files are built on Linux: python packaging/start.py windows build"
        )
    install_missing({"objdump": "binutils"})
    prepare("run", "build")
    return in_checkout("packaging/build.py", *arguments)


def smoke(arguments: list[str]) -> int:
    install_missing(DESKTOP_TOOLS)
    prepare("run")
    return subprocess.call([PYTHON, ROOT / "packaging/smoke.py", *arguments])


def windows(arguments: list[str]) -> int:
    if sys.platform != "linux":
        raise SetUpError("The Windows files are built, and tried under Wine, on Linux.")
    install_missing(WINDOWS_TOOLS | DESKTOP_TOOLS)
    prepare("run", "windows")
    if arguments[:1] == ["test"]:
        arguments = ["test", *_in_parallel(), *arguments[1:]]
    return subprocess.call([PYTHON, "-m", "windows", *arguments], cwd=ROOT / "packaging")


def benchmark(arguments: list[str]) -> int:
    install_missing()
    prepare("run", "test")
    return in_checkout("-m", "tests.benchmarks", *arguments)


TASKS = {
    task.__name__: task
    for task in (test, check, translate, pictures, build, smoke, windows, benchmark)
}


def main(arguments: list[str]) -> int:
    try:
        if arguments and arguments[0] in TASKS:
            return TASKS[arguments[0]](arguments[1:])
        return launch(arguments)
    except SetUpError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
