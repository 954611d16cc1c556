"""Try the portable folder as a pupil would get it: copied elsewhere, with no Python in reach.

Use `python packaging/start.py smoke [FOLDER]`; the folder is dist/knnlab by default.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from environment import ROOT

PATIENCE = 180  # seconds: the first search compiles its loops
SIGNATURES = {
    "png": b"\x89PNG",
    "svg": b"<?xml",
    "pdf": b"%PDF",
    "gif": b"GIF8",
    "html": b"<!doctype html",
}


def bare_environment() -> dict[str, str]:
    """Nothing of this Python, and settings that stay in the current folder."""
    kept = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP", "TMP") if name in os.environ}
    homes = dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), str(Path.cwd()))
    return kept | homes | {"LANG": "C.UTF-8", "PATH": ""}


def run(program: Path, line: str) -> str:
    command = [program, *line.split()]
    done = subprocess.run(
        command, env=bare_environment(), capture_output=True, encoding="utf-8", timeout=PATIENCE
    )
    assert done.returncode == 0, f"knnlab {line}\n{done.stderr}"
    return done.stdout


def answer(program: Path, line: str) -> Any:
    return json.loads(run(program, f"{line} --json"))


def check_algorithms(program: Path) -> None:
    from knnlab.core.algorithm import Task
    from knnlab.library.settings import keys_for

    run(program, "sample iris --out iris.csv")
    Path("links.csv").write_text("i,j,kind\n0,1,ML\n50,100,CL\n")
    assert answer(program, "classify iris.csv -k 3 --point 5 3.4 1.5 0.2")["labels"] == ["setosa"]
    assert max(answer(program, "choose-k iris.csv")["accuracy"].values()) > 0.9
    linked = "iris.csv -k 3 --constraints links.csv"
    for key in keys_for(Task.CLUSTER):
        found = answer(program, f"cluster {linked} --algorithm {key}")
        assert len(found["labels"]) == 150 and found["ari"] > 0.4, (key, found)
    assert answer(program, f"constraints {linked}")["status"] == "feasible"
    assert answer(program, f"figure {linked} --algorithm propagate --out a.png")["steps"] > 1
    assert len(answer(program, "curve iris.csv -k 3 --questions 2")["ari"]) == 2


def check_exports(program: Path) -> None:
    run(program, "sample blobs --n 20 --out blobs.csv")
    for suffix, signature in SIGNATURES.items():
        command = "animate" if suffix in ("gif", "html") else "figure"
        run(program, f"{command} blobs.csv --point 5 5 --preset screen --out drawn.{suffix}")
        assert Path(f"drawn.{suffix}").read_bytes().lower().startswith(signature.lower()), suffix
    steps = answer(program, "animate blobs.csv --point 5 5 --out frames")["steps"]
    assert len(list(Path("frames").glob("*.png"))) == steps > 1


def check_pictures(program: Path) -> None:
    """HEIC is read by libraries that nothing else loads."""
    Path("photos").mkdir()
    for name in ("a.heic", "b.heic"):
        shutil.copy(ROOT / "tests/files/fixtures/left.heic", Path("photos", name))
    assert answer(program, "inspect photos --pixels")["rows"] == 2


def check_meaning(program: Path) -> None:
    """Texts and photographs go through tiny models from folders, and match NumPy's vectors."""
    sys.path.append(str(ROOT))
    import numpy as np
    from PIL import Image

    from knnlab.files.lab import read_lab
    from tests.models import tiny

    texts = ["a card is lost", "will it rain today", "my card is gone", "rain or sun tomorrow"]
    Path("texts.csv").write_text("\n".join(["text", *texts]))
    bert = tiny.write_bert(Path("bert"))
    run(program, "cluster texts.csv -k 2 --model bert --save texts.knnlab")
    centre = np.mean([tiny.text_vector(bert, text) for text in texts], axis=0)
    assert np.allclose(read_lab(Path("texts.knnlab")).document.source.centre, centre, atol=1e-3)

    Path("seen").mkdir()
    for seed in range(3):
        pixels = np.random.default_rng(seed).integers(256, size=(40, 40, 3), dtype=np.uint8)
        Image.fromarray(pixels).save(f"seen/{seed}.png")
    dinov2 = tiny.write_dinov2(Path("dinov2"))
    run(program, "cluster seen -k 2 --model dinov2 --save seen.knnlab")
    first = read_lab(Path("seen.knnlab")).document.values[0]
    assert np.allclose(first, tiny.picture_vector(dinov2, Path("seen/0.png")), atol=1e-3)


def check_exercise(program: Path) -> None:
    run(program, "sample blobs --n 20 --out class.csv")
    lab = "class.csv -k 3 --point 5 5"
    run(program, f"exercise {lab} --solved --out pupil.py")
    with Path("pupil.py").open("a", encoding="utf-8") as file:
        file.write("import colorsys, heapq, statistics\n")
    assert answer(program, f"exercise {lab} --check pupil.py")["agrees"]
    run(program, "exercise --reference pupil.py --out blank.ipynb")
    marks = answer(program, "mark blank.ipynb pupil.py --reference pupil.py")["pupils"]
    assert [set(each["scores"].values()) for each in marks] == [{0}, {1}]


def check_french(program: Path) -> None:
    assert "plus proches voisins" in run(program, "--help --lang fr")
    Path("notes.csv").write_bytes("taille;poste\n1,5;Mêlée\n2,5;Arrière\n".encode("cp1252"))
    assert "Mêlée" in run(program, "classify notes.csv -k 1 --point 1,6 --lang fr")


def check_commands(program: Path) -> None:
    """The main jobs, with their files in a folder of their own."""
    with TemporaryDirectory(dir=".") as folder, chdir(folder):
        for check in (
            check_french,
            check_algorithms,
            check_exercise,
            check_exports,
            check_pictures,
            check_meaning,
        ):
            print(check.__name__.replace("check_", "Checking: "), flush=True)
            check(program)


@contextmanager
def started(*command: str | Path, **details: Any) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, text=True, **details) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.5)


def check_window(program: Path) -> None:
    """On Linux it places a point, saves and quits. Elsewhere it only has to stay open."""

    def require_running() -> None:
        said = Path("errors.txt").read_text("utf-8")
        assert window.poll() is None and "Traceback" not in said, said

    run(program, "sample blobs --n 20 --out smoke.knnlab")
    with ExitStack() as stack:
        screen = {"QT_QPA_PLATFORM": "offscreen"}
        if sys.platform == "linux":
            screen = stack.enter_context(virtual_screen())
        errors = stack.enter_context(Path("errors.txt").open("w"))
        window = stack.enter_context(
            started(program, "smoke.knnlab", env=bare_environment() | screen, stderr=errors)
        )
        if sys.platform == "linux":
            use_window(require_running, screen)
            assert window.wait(PATIENCE) == 0
            assert answer(program, "inspect smoke.knnlab")["rows"] == 21
        else:
            time.sleep(20)
            require_running()
    assert "Traceback" not in (said := Path("errors.txt").read_text("utf-8")), said


@contextmanager
def virtual_screen() -> Iterator[dict[str, str]]:
    server = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"]
    with started(*server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as xvfb:
        screen = {"DISPLAY": f":{xvfb.stdout.readline().strip()}"}
        with started("openbox", env=os.environ | screen, stdout=subprocess.DEVNULL):
            yield screen


def use_window(require_running: Callable[[], None], screen: dict[str, str]) -> None:
    """Place a point in smoke.knnlab, save, open the guide and quit."""

    def xdotool(line: str) -> str:
        command = ["xdotool", *line.split()]
        return subprocess.run(command, env=os.environ | screen, capture_output=True).stdout.decode()

    def wait_for_title(start: str) -> None:
        def is_shown() -> bool:
            require_running()
            return xdotool("getactivewindow getwindowname").startswith(start)

        wait_until(is_shown, f"a window titled {start}")

    wait_for_title("smoke.knnlab ")
    xdotool("key p mousemove 150 400 click 1")
    wait_for_title("smoke.knnlab*")
    xdotool("key ctrl+s")
    wait_for_title("smoke.knnlab ")
    xdotool("key F1")
    wait_for_title("Guide")
    xdotool("key Escape")
    wait_for_title("smoke.knnlab ")
    xdotool("key ctrl+q")


def main(built: Path) -> None:
    if not built.is_dir():
        sys.exit(f"There is no {built}. Run: python packaging/start.py build")
    with TemporaryDirectory() as name, chdir(name):
        folder = shutil.copytree(built, Path(name, "clé USB", "knnlab"), symlinks=True)
        check_window(folder / "knnlab")
        check_commands(folder / "knnlab")
    print("The portable folder works.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT / "dist/knnlab")
