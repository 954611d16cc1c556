"""The public surface as plain values, so that a release can be recorded and compared.

To record a release, run `python -m tests.promises.surface tests/promises/releases/<name>`
in a checkout of it.
"""

import contextlib
import inspect
import io
import json
import os
import pickle
import shutil
import sys
import tempfile
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
from PIL import Image

import knnlab
from knnlab.cli import COMMANDS, main
from knnlab.cli.parser import Parser
from knnlab.core.asking.spot_check import SpotCheck
from knnlab.document.placing import place
from knnlab.files.lab import read_lab, save_lab
from knnlab.locations import RESOURCES
from tests.models import tiny
from tests.models.fixtures import TEXTS

ENTRANCES = (
    "__init__",
    "fit",
    "predict",
    "predict_proba",
    "kneighbors",
    "next_pair",
    "answer",
    "skip",
    "next_page",
    "place",
    "spot_check",
)
TABLE = "flowers.csv"
LINKS = "links.csv"
MODELS = "../models"  # too large to be recorded: the fixture `models` makes them again


def signature(function):
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in inspect.signature(function).parameters.values()
    ]


def signatures():
    found = {}
    for name in knnlab.__all__:
        public = getattr(knnlab, name)
        if not isinstance(public, type):
            found[name] = signature(public)
            continue
        for method in ENTRANCES:
            if hasattr(public, method):
                found[f"{name}.{method}"] = signature(getattr(public, method))
    return found


def _public(value):
    return [name for name in dir(value) if name[0] != "_"]


def _fitted(kind, data):
    if hasattr(kind, "kneighbors"):
        return kind(3, ties="last").fit(data.X, data.y)
    return kind(3).fit(data.X, must_link=data.must_link, cannot_link=data.cannot_link)


def _estimators():
    return {name: kind for name in knnlab.__all__ if hasattr(kind := getattr(knnlab, name), "fit")}


def names():
    """The attributes or keys of what the library returns, for the table of the current folder."""
    data = knnlab.load(TABLE, constraints=LINKS)
    questioner = knnlab.Questioner(data.X)
    return {
        "load": _public(data),
        "Questioner": _public(questioner),
        "Questioner.next_page": _public(questioner.next_page()),
        "choose_k": sorted(knnlab.choose_k(data, k_max=3)),
        "choose_clusters": sorted(knnlab.choose_clusters(data, k_max=3)),
        "check_constraints": sorted(knnlab.check_constraints(data, 3)),
        "learning_curve": sorted(knnlab.learning_curve(data, questions=2)),
        **{
            name: [each for each in _public(_fitted(kind, data)) if each.endswith("_")]
            for name, kind in _estimators().items()
        },
    }


def flags():
    """By command, then by flag: how many values it takes, and its choices."""
    found = {}
    for name in COMMANDS:
        parser = Parser(name)
        import_module(f"knnlab.cli.{name.replace('-', '_')}").declare(parser)
        found[name] = {
            flag: {
                "values": action.nargs,
                "choices": action.choices and list(action.choices),
                "required": action.required,
            }
            for action in parser._actions
            for flag in action.option_strings
        }
    return found


def printed(line):
    """The JSON object of a command line, run in the current folder."""
    with contextlib.redirect_stdout(io.StringIO()) as out:
        main([*line.split(), "--json", "--lang", "en"])
    return json.loads(out.getvalue())


def _command_lines():
    links = f"--constraints {LINKS}"
    clusterers = flags()["cluster"]["--algorithm"]["choices"]
    return [
        f"inspect {TABLE} {links}",
        "sample moons --n 20 --out moons.csv",
        f"classify {TABLE} -k 4 --point 6 3 4.8 1.7 --save knn.knnlab",
        f"classify {TABLE} --algorithm choose_k --point 6 3 4.8 1.7 --save choose_k.knnlab",
        f"choose-k {TABLE} --k-max 7 --scale standard",
        *(
            f"cluster {TABLE} -k 3 {links} --algorithm {key} --seed 2 --save {key}.knnlab"
            for key in clusterers
        ),
        f"cluster {TABLE} -k 1 {links}",
        f"constraints {TABLE} -k 3 {links}",
        f"curve {TABLE} -k 3 --questions 3 --seeds 2",
        f"figure {TABLE} -k 3 {links} --algorithm propagate --out a.svg --save propagate.knnlab",
        "animate cop.knnlab --out a.html",
        f"choose-clusters {TABLE} {links} --k-min 1 --k-max 3",
        f"curve {TABLE} --questions 3",
        f"exercise {TABLE} -k 3 --solved --out a.py",
        f"exercise {TABLE} -k 3 --check a.py",
        f"cluster {TABLE} --algorithm balanced --max-size 8 --mix --save mixed.knnlab",
        f"curve {TABLE} -k 3 --questions 2 --algorithm spread --algorithm pck",
        f"figure {TABLE} -k 3 --algorithm kmeans --algorithm cop --out a.svg",
        "exercise --reference teacher.py --out b.py",
        "mark teacher.py --reference teacher.py",
        "inspect texts.csv --text text --words",
        "classify texts.csv --text text --words -k 1 --point xyz --save words.knnlab",
        f"classify texts.csv --model {MODELS}/bert -k 1 --point xyz --save text_meaning.knnlab",
        "cluster photos --pixels --grid 3 2 -k 2 --save pixels.knnlab",
        "cluster photos --vectors vectors.npy -k 2 --save vectors.knnlab",
        f"cluster photos --model {MODELS}/dinov2 -k 2 --save picture_meaning.knnlab",
    ]


def _pickle_estimators():
    data = knnlab.load(TABLE, constraints=LINKS)
    answers = {}
    for name, kind in _estimators().items():
        model = _fitted(kind, data)
        # Pickled after use, so with whatever it has cached.
        answers[name] = model.predict(data.X + 0.3).tolist()
        Path(f"{name}.pickle").write_bytes(pickle.dumps(model))
    return answers


def _write_inputs():
    printed(f"sample iris --n 30 --out {TABLE}")
    Path(LINKS).write_text("i,j,kind,weight\n0,1,ML,1\n12,25,CL,2\n15,29,ML,1\n3,20,CL,1\n")
    Path("texts.csv").write_text("\n".join(["text,class", *map(",".join, TEXTS.items())]) + "\n")
    Path("teacher.py").write_text("def half(x):\n    return x / 2\n\n\nprint(half(3))\n")
    rng = np.random.default_rng(0)
    Path("photos").mkdir()
    for at in range(4):
        Image.fromarray(rng.integers(0, 256, (4, 6, 3), np.uint8)).save(f"photos/{at}.png")
    np.save("vectors.npy", rng.normal(size=(4, 16)).astype(np.float32))
    tiny.write_bert(Path(MODELS, "bert"))
    tiny.write_dinov2(Path(MODELS, "dinov2"))


def _save_sorting():
    """A lab as sorting by pages leaves it, which no command makes."""
    lab = read_lab("picture_meaning.knnlab")
    placed = place(lab.document, [0, 1], ["hats", "écharpes"])
    check = SpotCheck.drawn(np.array([2, 3]), ["hats", None], 4, 1, [0])
    document = replace(placed, spot_check=check, skipped=((2, 3),))
    save_lab(replace(lab, document=document), "sorting.knnlab")


def features_of(lab):
    """The sum of each row's features, which a lab of words does not hold."""
    return np.nansum(knnlab.load(lab).X, axis=1).round(6).tolist()


def record(folder):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HF_HOME"] = scratch  # where the tiny models' vectors are kept
        (made := Path(scratch, "release")).mkdir()
        with contextlib.chdir(made):
            _write_inputs()
            release = {
                "signatures": signatures(),
                "names": names(),
                "flags": flags(),
                "printed": {line: sorted(printed(line)) for line in _command_lines()},
                "predictions": _pickle_estimators(),
                "features": {"words.knnlab": features_of("words.knnlab")},
            }
            _save_sorting()
        (made / "release.json").write_text(json.dumps(release) + "\n")
        shutil.copy(min((RESOURCES / "lessons").glob("*links.knnlab")), made / "lesson.knnlab")
        scraps = shutil.ignore_patterns("moons.csv", "a.svg", "a.html", "a-data.csv", "b.py")
        shutil.copytree(made, folder, ignore=scraps)


if __name__ == "__main__":
    record(Path(sys.argv[1]))
