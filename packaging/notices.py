"""The licences of what the portable folder carries, as their authors ship them."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import distribution
from pathlib import Path

from environment import REQUIREMENTS, ROOT

PREFACE = """\
This folder holds other people's software, under the licences below.

Qt, PySide6 and Shiboken6 are used unmodified under the GNU Lesser General Public License,
version 3. They are separate libraries in _internal, which you may replace with your own.
Their source is at https://download.qt.io/official_releases/.
"""
COMMON_LICENCES = Path("/usr/share/common-licenses")
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def notices(folder: Path) -> str:
    # Qt's wheels name their licence without including it.
    qt = _section("Qt", sorted((ROOT / "packaging/licences").glob("*.txt"), reverse=True))
    sections = [qt, _python(), *_python_packages(), *_system_packages(folder)]
    # Debian's notices give these licences by their path alone.
    cited = re.findall(rf"{COMMON_LICENCES.as_posix()}/([\w.-]*\w)", "".join(sections))
    for name in sorted(set(cited)):
        if (COMMON_LICENCES / name).is_file():
            sections.append(_section(name, [COMMON_LICENCES / name]))
    return "\n\n".join([PREFACE, *sections])


def _section(title: str, files: Iterable[Path]) -> str:
    texts = dict.fromkeys(path.read_text(encoding="utf-8", errors="replace") for path in files)
    return "\n\n".join([f"{'=' * 79}\n{title}\n{'=' * 79}", *texts])


def _python() -> str:
    places = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)]
    files = [path for place in places for path in place.glob("LICENSE.txt")]
    return _section(f"Python {sys.version.split()[0]} (PSF-2.0)", files)


def _python_packages() -> Iterator[str]:
    names = re.findall(r"^([\w-]+)==", (REQUIREMENTS / "run.txt").read_text(), re.MULTILINE)
    # PyInstaller's own loader is the executable.
    for package in map(distribution, [*names, "pyinstaller"]):
        licence = package.metadata.get("License-Expression", "")
        files = [
            Path(file.locate())
            for file in package.files or ()
            if _LICENCE_FILE.search(str(file)) and file.suffix not in (".py", ".pyc")
        ]
        yield _section(f"{package.name} {package.version} {licence}".strip(), files)


def _system_packages(folder: Path) -> Iterator[str]:
    """On Linux, PyInstaller copies the system libraries that Qt and Python use."""
    if not shutil.which("dpkg-query"):
        return
    libraries = [path for path in (folder / "_internal").glob("lib*.so*") if not path.is_symlink()]
    search = ["dpkg-query", "--search", *(f"*/{path.name}" for path in libraries)]
    owners = subprocess.run(search, capture_output=True, text=True).stdout
    for name in sorted(set(re.findall(r"^([\w.+-]+):", owners, re.MULTILINE))):
        yield _section(f"{name} (system library)", Path("/usr/share/doc", name).glob("copyright"))
