"""The names that each release documented still work, and what it stored opens whole."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import knnlab
from knnlab.document.lesson import lab_of
from knnlab.files.lab import read_lab, save_lab
from tests.promises import surface

RELEASES = Path(__file__).parent / "releases"
RECORDS = {path.parent: json.loads(path.read_text()) for path in RELEASES.glob("*/release.json")}


def each_recorded(part):
    return [
        pytest.param(folder, name, value, id=f"{folder.name}: {name}")
        for folder, record in sorted(RECORDS.items())
        for name, value in record.get(part, {}).items()
    ]


def assert_holds(now, then, where="", free=()):
    """`now` has all that `then` had; a mapping may have gained keys."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{where}/{key} is gone"
            if key not in free:
                assert_holds(now[key], value, f"{where}/{key}", free)
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for one, other in zip(now, then, strict=True):
            assert_holds(one, other, where, free)
    else:
        assert now == (pytest.approx(then) if isinstance(then, float) else then), where


@pytest.mark.parametrize(("folder", "name", "then"), each_recorded("signatures"))
def test_a_python_call_keeps_its_meaning(folder, name, then):
    now = surface.signatures()[name]
    positional = [each for each in then if each[1].startswith("POSITIONAL")]
    assert [each[0] for each in now[: len(positional)]] == [each[0] for each in positional]
    by_name = {each[0]: each for each in now}
    for argument, kind, default in then:
        assert by_name[argument][1] == kind
        assert default in (None, by_name.pop(argument)[2])
    assert [name for name, kind, default in by_name.values() if default is None] == [
        name for name, kind, _ in by_name.values() if kind.startswith("VAR")
    ]


@pytest.mark.parametrize(
    "folder", [folder for folder in RECORDS if "names" in RECORDS[folder]], ids=lambda f: f.name
)
def test_a_python_result_keeps_its_attributes_and_keys(folder, monkeypatch):
    monkeypatch.chdir(folder)
    now = surface.names()
    for name, then in RECORDS[folder]["names"].items():
        assert set(then) <= set(now[name]), name


@pytest.mark.parametrize(("folder", "command", "then"), each_recorded("flags"))
def test_a_command_keeps_its_flags(folder, command, then):
    now = surface.flags()[command]
    for flag, form in then.items():
        assert now[flag]["values"] == form["values"], flag
        if now[flag]["choices"] is not None:
            assert form["choices"] and set(form["choices"]) <= set(now[flag]["choices"]), flag
    assert all(then[flag]["required"] for flag, form in now.items() if form["required"])


@pytest.mark.parametrize(("folder", "line", "then"), each_recorded("printed"))
def test_a_command_prints_the_same_keys(folder, line, then, tmp_path, monkeypatch, request):
    if surface.MODELS in line:
        request.getfixturevalue("models")
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "release"))
    assert set(then) <= surface.printed(line).keys()


@pytest.mark.parametrize(("folder", "name", "then"), each_recorded("predictions"))
def test_a_pickled_estimator_loads_and_predicts(folder, name, then):
    model = pickle.loads((folder / f"{name}.pickle").read_bytes())
    data = knnlab.load(folder / surface.TABLE)
    could_predict = hasattr(model, "cluster_centers_") or hasattr(model, "kneighbors")
    labels = model.predict(data.X + 0.3) if could_predict else model.labels_
    if not could_predict:
        with pytest.raises(ValueError, match=r"pickled before knnlab 1\.2.* fit it again"):
            model.predict(data.X)
    assert labels.tolist() == then
    # Arguments added since then have their defaults, so it can be fitted again.
    assert model.get_params().keys() == getattr(knnlab, name)().get_params().keys()
    assert len(model.fit(data.X, data.y).predict(data.X)) == len(data.X)


@pytest.mark.parametrize(("folder", "name", "then"), each_recorded("features"))
def test_features_that_a_lab_leaves_out_are_made_again_the_same(folder, name, then):
    assert surface.features_of(folder / name) == pytest.approx(then, abs=1e-5)


@pytest.mark.parametrize(
    "path", sorted(RELEASES.glob("*/*.knnlab")), ids=lambda path: f"{path.parent.name}: {path.stem}"
)
def test_a_lab_file_opens_whole(path, tmp_path):
    then, lab = json.loads(path.read_text(encoding="utf-8")), read_lab(path)
    if then["version"] == 3:
        save_lab(lab, again := tmp_path / "again.knnlab")
        assert_holds(json.loads(again.read_text(encoding="utf-8")), then, free={"version"})
        return
    lesson = then.pop("lesson", None) or {"cards": []}
    cards = lesson.pop("cards")
    assert_holds(vars(lab.document.lesson), lesson)
    assert_saved_as(lab, then, tmp_path)
    del then["notes"]
    for now, card in zip(lab.document.lesson.cards, cards, strict=True):
        assert_holds({code: vars(text) for code, text in now.texts.items()}, card["texts"])
        assert now.right == card["right"]
        for which in ("setup", "outcome"):
            if setup := card[which]:
                then |= setup.pop("lab")  # it held the keys that differ from the one before
                assert_holds(vars(getattr(now, which)), setup)
                assert_saved_as(lab_of(getattr(now, which)), then, tmp_path)


def assert_saved_as(lab, then, folder):
    """Saved again, the lab has all that the keys `then` of format 1 or 2 said."""
    save_lab(lab, again := folder / "again.knnlab")
    now = json.loads(again.read_text(encoding="utf-8"))
    source, values = now["source"], np.asarray(lab.document.values).tolist()
    now |= {
        "word_weights": source.get("weights"),
        "grid": source if source["kind"] == "pixels" else None,
        "cluster_names": [{"id": int(k), "name": v} for k, v in now["cluster_names"].items()],
        "points": [{"names": None, "cells": [], "values": values} | each for each in now["points"]],
    }
    assert_holds(now, then, free={"version"})
