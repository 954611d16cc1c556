"""Install knnlab from a wheel, then from a git URL, and run each outside the checkout.

Both are made from the last commit. Needs git, and an environment made by start.py.
"""

import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from environment import PYTHON, REQUIREMENTS, ROOT, VENV
from smoke import check_commands, check_window


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def check_files(python: Path) -> None:
    """Every module, page and resource of the commit is installed."""
    package = Path(output(python, "-c", "import knnlab; print(knnlab.__path__[0])").strip())
    assert not package.is_relative_to(ROOT), f"{package} is the checkout, not an installed copy"
    listed = output(
        "git", "-C", ROOT, "ls-tree", "-rz", "--name-only", "HEAD", "knnlab", "docs", "resources"
    )
    wanted = [name.removeprefix("knnlab/") for name in listed.split("\0") if name]
    missing = [name for name in wanted if not (package / name).exists()]
    assert not missing, f"Not installed: {missing}"


def main(folder: Path) -> None:
    python = folder / "venv" / PYTHON.relative_to(VENV)
    url = f"git+{ROOT.as_uri()}@{output('git', '-C', ROOT, 'rev-parse', 'HEAD').strip()}"
    output(sys.executable, "-m", "venv", folder / "venv")
    output(python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, url)
    for source in (next(folder.glob("knnlab-*.whl")), url):
        print(f"Installing {source}", flush=True)
        # Only the declared dependencies come with it, at their pinned versions.
        pinned = ["--no-compile", "--constraint", REQUIREMENTS / "run.txt"]
        output(python, "-m", "pip", "install", *pinned, source)
        check_files(python)
        for check in (check_window, check_commands):
            check(python.with_name("knnlab"))
        output(python, "-m", "pip", "uninstall", "--yes", "knnlab")
    print("The wheel and the git URL both do the main jobs.")


if __name__ == "__main__":
    with TemporaryDirectory() as name, chdir(name):
        main(Path(name))
