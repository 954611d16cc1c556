"""The start script's decisions, with the programs that it would run recorded instead."""

import re
import runpy
import sys
import tomllib
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pytest
from packaging.utils import canonicalize_name

from knnlab.core.methods import KEYS
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]


@pytest.fixture
def calls(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")
    made = []
    monkeypatch.setattr("subprocess.call", lambda command, **_: made.append(list(command)) or 0)
    return made


@pytest.fixture
def environment(calls, tmp_path, monkeypatch):
    module = import_module("environment")
    for name in ("VENV", "REQUIREMENTS"):
        monkeypatch.setattr(module, name, tmp_path)
    monkeypatch.setattr(module, "PYTHON", tmp_path / "python")
    module.PYTHON.touch()
    (tmp_path / "run.txt").write_text("numpy==1\n")
    return module


def test_every_dependency_is_pinned_within_its_range_and_without_a_url():
    lists = (ROOT / "packaging/requirements").glob("*.txt")
    lines = [line for path in lists for line in path.read_text().splitlines() if line[0] != "#"]
    pins = [re.fullmatch(r'([\w-]+)==([\d.]+)(; sys_platform == "\w+")?', line) for line in lines]
    assert all(pins)
    versions = {canonicalize_name(pin[1]): pin[2] for pin in pins}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    declared = [*project["project"]["dependencies"], *project["build-system"]["requires"]]
    for wanted in map(Requirement, declared):
        assert versions[canonicalize_name(wanted.name)] in wanted.specifier, wanted


def test_a_second_launch_installs_only_a_list_that_changed(environment, calls, tmp_path):
    environment.prepare("run")
    assert [command[2] for command in calls] == ["venv", "pip", "pip"]
    calls.clear()
    environment.prepare("run")
    assert calls == []
    (tmp_path / "run.txt").write_text("numpy==2\n")
    environment.prepare("run")
    assert [command[-1] for command in calls] == [tmp_path / "run.txt"]


def test_a_failed_install_is_tried_again(environment, calls, monkeypatch):
    with monkeypatch.context() as offline, pytest.raises(environment.SetUpError, match=r"run\.txt"):
        offline.setattr("subprocess.call", lambda command, **_: int("pip" in command))
        environment.prepare("run")
    environment.prepare("run")
    assert [command[2] for command in calls] == ["pip", "pip"]


@pytest.mark.parametrize(
    ("system", "build", "release", "python", "culprit"),
    [
        ("darwin", "x86_64", "15.1", (3, 12), "llvmlite"),
        ("darwin", "arm64", "13.6", (3, 12), "macOS 14"),
        ("win32", "win-arm64", "", (3, 12), "64-bit x86"),
        ("win32", "win-amd64", "", (3, 15), "3.11 to 3.14"),
    ],
)
def test_where_the_pins_cannot_install_one_line_says_why(
    environment, calls, monkeypatch, system, build, release, python, culprit
):
    with monkeypatch.context() as elsewhere, pytest.raises(environment.SetUpError) as refusal:
        elsewhere.setattr("sysconfig.get_platform", lambda: build)
        elsewhere.setattr("platform.machine", lambda: build)
        elsewhere.setattr("platform.mac_ver", lambda: (release, (), ""))
        elsewhere.setattr("sys.version_info", python)
        elsewhere.setattr("sys.platform", system)
        environment.prepare("run")
    assert culprit in str(refusal.value) and "\n" not in str(refusal.value)
    assert calls == []


@pytest.mark.parametrize(("user", "program"), [(0, "sh"), (1000, "sudo")])
def test_missing_system_packages_are_installed_as_root_or_by_sudo(
    calls, monkeypatch, user, program
):
    system = import_module("system")
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr("os.geteuid", lambda: user, raising=False)
    monkeypatch.setattr("shutil.which", lambda name: name != "xdotool")
    monkeypatch.setattr(system, "_loads", lambda library: library != "libxcb-cursor.so.0")
    system.install_missing(system.DESKTOP_TOOLS)
    (command,) = calls
    assert command[0] == program
    assert "--no-install-recommends libxcb-cursor0 xdotool" in command[-1]


def test_the_installer_adds_its_folder_to_the_path_once_and_takes_only_that_away(calls):
    edited, folder = import_module("windows.user_path").edited, r"C:\Élève\knnlab"
    path = r"%USERPROFILE%\bin;C:\Élève\knnlab2;" + "x" * 2000 + ";"
    added = edited(edited(path, folder, add=True), folder, add=True)
    assert added == f"{path};{folder}" and edited(added, folder.upper(), add=False) == path
    assert edited("", folder, add=True) == folder


def test_the_portable_folder_holds_every_method(calls, monkeypatch):
    for name in ("PyInstaller", "PyInstaller.__main__"):  # only a build installs it
        monkeypatch.setitem(sys.modules, name, ModuleType(name))
    build = runpy.run_path(str(ROOT / "packaging/build.py"))
    assert {f"knnlab.core.methods.{key}" for key in KEYS} <= set(build["own_modules"]())
