"""Meaning and given vectors, from the files to the labs, through the commands and `load`."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

from knnlab import load
from knnlab.cli import main
from knnlab.core.control import Cancelled, Control
from knnlab.core.errors import InputError
from knnlab.document import edits
from knnlab.document.features import follow_rows
from knnlab.document.view import Lab
from knnlab.files.lab import read_lab, save_lab
from knnlab.files.opening import open_data
from knnlab.files.tables.options import ReadOptions
from knnlab.models import embedding, store
from knnlab.models.bert import Bert
from knnlab.models.dinov2 import Dinov2, _resized
from knnlab.models.download import download
from tests.models import tiny
from tests.models.fixtures import TEXTS, forget_models


@pytest.fixture
def command(capsys):
    def run(*words, status=0):
        assert main([*map(str, words), "--json"]) == status, capsys.readouterr().err
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out) | {"said": printed.err}

    return run


def test_texts_are_their_centred_vectors_beside_their_words(models):
    data, words = load(models.texts, model=models.bert), load(models.texts, words=True)
    vectors = np.array([tiny.text_vector(models.bert, text) for text in TEXTS])
    wanted = np.hstack([tiny.unit(vectors - vectors.mean(axis=0)), words.X])
    np.testing.assert_allclose(data.X, wanted, atol=1e-3)
    assert data.feature_names[tiny.WIDTH :] == words.feature_names


def test_pictures_are_the_vectors_of_their_files_and_not_of_their_thumbnails(models):
    wanted = [
        tiny.picture_vector(models.dinov2, each) for each in sorted(models.photos.glob("*/*"))
    ]
    np.testing.assert_allclose(load(models.photos, model=models.dinov2).X, wanted, atol=5e-4)


def test_positions_are_resized_as_pytorch_does():
    # torch.nn.functional.interpolate(grid, (2, 2), mode="bicubic") of the squares from 0 to 24.
    resized = _resized(np.arange(25, dtype="f4")[:, None] ** 2, 2)
    np.testing.assert_allclose(
        resized.ravel(),
        [16.344635009765625, 44.795989990234375, 300.5460205078125, 399.96966552734375],
        rtol=1e-5,
    )


def test_odd_rows_get_finite_vectors_and_an_unreadable_picture_none(models, tmp_path):
    texts = ["", "🙂", "a " * 50_000, "same", "same"]
    (tmp_path / "odd.csv").write_text(
        "\n".join(["id,text", *(f"r{i},{t}" for i, t in enumerate(texts))]), "utf-8"
    )
    assert np.isfinite(load(tmp_path / "odd.csv", text="text", model=models.bert).X).all()
    Image.new("P", (3000, 1)).save(models.photos / "red/line.gif")
    (models.photos / "red/torn.jpg").write_bytes(b"no")
    values = load(models.photos, model=models.dinov2).X
    assert np.isnan(values).any(axis=1).tolist() == [False] * 7 + [True]


@pytest.mark.parametrize(("rows", "flag"), [("texts", "--words"), ("photos", "--pixels")])
def test_the_default_is_fetched_once_and_said_or_else_refused(hub, models, command, rows, flag):
    path, hub.is_down = getattr(models, rows), True
    refusal = command("inspect", path, status=2)
    assert "--model" in refusal
    assert flag in refusal
    assert command("inspect", path, flag)["source"] == flag[2:]
    hub.is_down = False
    first = command("inspect", path)
    assert first["source"] == "meaning"
    assert "Downloading the model “tiny/" in first["said"]
    hub.requests.clear()
    assert "Downloading" not in command("inspect", path)["said"]
    assert hub.requests == []


def test_a_downloaded_model_serves_from_a_copy_of_its_folder(hub, models, tmp_path):
    expected = load(models.texts).X
    folder = store.find(store.FOR_TEXTS, Bert)[1]
    copy = shutil.copytree(folder, tmp_path / "usb key", symlinks=True)
    forget_models(models)
    hub.is_down = True
    assert np.array_equal(load(models.texts, model=copy).X, expected)


def test_offline_there_is_no_silent_fall_back(models):
    with pytest.raises(InputError, match=r"out of reach.*--model.*--words"):
        load(models.texts)


def test_a_cancelled_download_leaves_no_model(hub, models):
    with pytest.raises(store.ModelMissing) as missing:
        open_data(models.texts)
    control = Control(lambda share, _: (share and control.cancel()) or control.check())
    with pytest.raises(Cancelled):
        download(missing.value, control)
    with pytest.raises(store.ModelMissing):
        open_data(models.texts)
    assert not list(models.cache.rglob("*.incomplete"))
    assert len(load(models.texts)) == len(TEXTS)


def test_another_model_comes_by_name_unless_it_has_another_architecture(hub, models):
    tiny.write_bert(other := models.bert.with_name("other"), seed=1)
    by_name = load(models.texts, model="tiny/other").X
    np.testing.assert_array_equal(by_name, load(models.texts, model=other).X)
    with pytest.raises(InputError, match="architecture “dinov2”"):
        load(models.texts, model="tiny/dinov2")
    assert not any("dinov2" in each and "safetensors" in each for each in hub.requests)
    with pytest.raises(InputError, match="no public model"):
        load(models.texts, model="tiny/absent")
    with pytest.raises(InputError, match="neither a folder"):
        load(models.texts, model="../no/such/folder")


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", '{"model_type": "mpnet"}', "architecture “mpnet”"),
        ("config.json", '{"model_type": "bert", "hidden_act": "relu"}', r"“bert \+ relu”"),
        ("config.json", '{"model_type": "bert"}', "damaged"),
        ("config.json", "[1", "damaged"),
        ("tokenizer.json", "{}", "damaged"),
        ("model.safetensors", "cut short", "damaged"),
        ("model.safetensors", None, "no file “model.safetensors”"),
    ],
)
def test_an_unusable_folder_is_refused_with_its_cause(models, file, content, cause):
    (models.bert / file).unlink()
    if content is not None:
        (models.bert / file).write_text(content)
    with pytest.raises(InputError, match=cause):
        load(models.texts, model=models.bert)


def test_a_chosen_folder_with_the_default_model_serves_from_then_on(tiny_defaults):
    chosen = load(tiny_defaults.texts, model=tiny_defaults.bert).X
    store._chosen_folders.clear()
    np.testing.assert_array_equal(load(tiny_defaults.texts).X, chosen)


def test_no_row_is_embedded_twice_even_after_cancel(models, monkeypatch):
    seen, patches = [], Dinov2._patches
    monkeypatch.setattr(Dinov2, "_patches", lambda *both: seen.append(1) or patches(*both))
    options, control = (
        ReadOptions(model=models.dinov2),
        Control(lambda *_: seen[1:] and control.cancel()),
    )
    with pytest.raises(Cancelled):
        open_data(models.photos, options, control)
    assert 0 < len(seen) < 6
    for _ in range(2):
        open_data(models.photos, options)
    assert len(seen) == 6


def test_a_damaged_store_of_vectors_only_costs_time(models):
    before = load(models.texts, model=models.bert).X
    (store.own_folder() / "vectors.sqlite").write_text("not a database" * 99)
    np.testing.assert_array_equal(load(models.texts, model=models.bert).X, before)


def test_progress_gives_the_time_left(monkeypatch):
    said, clock = [], iter([0, 1, 60, 230])
    monkeypatch.setattr(embedding, "monotonic", lambda: next(clock))
    steps = embedding.Pace(Control(lambda _, activity: said.append(str(activity))), "Work")
    for share in (0.01, 0.25, 0.95):
        steps.report(share)
    assert said == ["Work", "Work: 3 min left", "Work: 15 s left"]


@pytest.mark.parametrize("rows", ["texts", "photos"])
def test_a_lab_runs_without_its_model_and_never_fetches_it(hub, models, command, tmp_path, rows):
    path, lab = getattr(models, rows), tmp_path / "sorted.knnlab"
    query = ["--point", "xyz zyx"] if rows == "texts" else ["--query", models.red]
    labels, values = command("cluster", path, "-k", 2, "--save", lab)["labels"], load(path).X
    forget_models(models)
    shutil.rmtree(models.photos)
    hub.requests.clear()
    np.testing.assert_array_equal(load(lab).X, values)
    assert command("cluster", lab, "--meaning")["labels"] == labels
    assert "--model" in command("classify", lab, "-k", 1, *query, status=2)
    assert hub.requests == []
    folder = models.bert if rows == "texts" else models.dinov2
    found = command("classify", lab, "-k", 1, *query, "--model", folder)["labels"]
    assert found == ["last" if rows == "texts" else "red"]


def test_a_lab_changes_between_meaning_and_words_or_pixels(models, tmp_path):
    for path, model, plain in (
        (models.texts, models.bert, {"words": True}),
        (models.photos, models.dinov2, {"pixels": True}),
    ):
        save_lab(open_data(path, ReadOptions(model=model)).lab, lab := tmp_path / "a.knnlab")
        assert str(tmp_path) not in lab.read_text()
        np.testing.assert_array_equal(load(lab, **plain).X, load(path, **plain).X)
        save_lab(open_data(path, ReadOptions(**plain)).lab, lab)
        np.testing.assert_allclose(load(lab, model=model).X, load(path, model=model).X, atol=0.05)


def test_the_words_of_a_deleted_text_go_without_the_model(models, monkeypatch):
    before = open_data(models.texts, ReadOptions(model=models.bert)).lab.document
    monkeypatch.delattr(Bert, "encode")
    after = follow_rows(before, edits.delete_points(before, [5]), 2000)
    assert "tokens" in set(before.features) - set(after.features)
    np.testing.assert_array_equal(after.values[:, : tiny.WIDTH], before.values[:5, : tiny.WIDTH])


@pytest.mark.parametrize(
    ("side", "ground", "source"),
    [(28, 0, "pixels"), (28, 255, "meaning"), (200, 0, "meaning"), (8, 255, "pixels")],
)
def test_only_small_signs_keep_their_pixels(hub, command, tmp_path, side, ground, source):
    (folder := tmp_path / "signs").mkdir()
    for at in range(3):
        grey = np.random.default_rng(at).integers(0, ground + 1, (side, side), dtype=np.uint8)
        grey[2:-2, 3 + at] = 255
        Image.fromarray(grey).save(folder / f"{at}.png")
    assert command("inspect", folder)["source"] == source


def test_a_flag_finds_its_column_beside_numbers(models, command, tmp_path):
    files = [each.relative_to(tmp_path) for each in sorted(models.photos.glob("*/*"))]
    lines = [
        f"{file},{text[:8]},{at * 1.5}"
        for at, (file, text) in enumerate(zip(files, TEXTS, strict=True))
    ]
    (table := tmp_path / "shop.csv").write_text("\n".join(["photo,caption,price", *lines]))
    assert command("inspect", table)["source"] == "columns"
    assert command("inspect", table, "--pixels")["source"] == "pixels"
    assert command("inspect", table, "--words")["source"] == "words"
    wanted = load(models.photos, model=models.dinov2).X
    np.testing.assert_array_equal(load(table, model=models.dinov2).X, wanted)
    assert "baba" in load(table, text="caption", model=models.bert).feature_names
    assert "Give one" in command("inspect", table, "--words", "--meaning", status=2)


@pytest.mark.parametrize("name", ["own.npy", "own.csv"])
def test_given_vectors_are_the_features_to_the_last_bit(models, command, tmp_path, name):
    vectors = np.random.default_rng(0).normal(size=(6, 40)).astype("f4") * np.arange(
        1, 41, dtype="f4"
    )
    np.save(tmp_path / "own.npy", vectors)
    np.savetxt(tmp_path / "own.csv", vectors, delimiter=",")
    np.save(tmp_path / "query.npy", vectors[4:5])
    own, lab = tmp_path / name, tmp_path / "own.knnlab"
    for path in (models.photos, models.texts):
        assert command("cluster", path, "--vectors", own, "--save", lab)["scale"] == "none"
        np.testing.assert_array_equal(load(lab).X, vectors)
    assert command("inspect", lab)["source"] == "vectors"
    assert command("classify", lab, "-k", 1, "--query", tmp_path / "query.npy")["labels"] == [
        "last"
    ]
    with pytest.raises(InputError, match="1 vectors for 6 rows"):
        load(models.texts, vectors=tmp_path / "query.npy")


def test_vectors_take_few_bytes_in_a_lab_and_damaged_ones_are_refused(models, tmp_path):
    np.save(tmp_path / "v.npy", np.random.default_rng(0).normal(size=(6, 3000)).astype("f2"))
    lab = tmp_path / "a.knnlab"
    save_lab(open_data(models.texts, ReadOptions(vectors=tmp_path / "v.npy")).lab, lab)
    keys = json.loads(lab.read_text())
    assert len(json.dumps(keys["points"])) < 3 * 6 * 3000
    sound = keys["points"][0]["values"]
    for fault in ({"width": 0}, {"width": 10**12}, {"bits": 32}, {"cells": "AA=="}, {"where": "!"}):
        keys["points"][0]["values"] = sound | fault
        lab.write_text(json.dumps(keys))
        with pytest.raises(InputError, match=r"damaged.*points\.values"):
            read_lab(lab)


@pytest.mark.parametrize("rows", ["texts", "photos"])
def test_a_lab_whose_rows_were_all_deleted_opens_but_has_nothing_to_compare(models, tmp_path, rows):
    is_text = rows == "texts"
    plain = ReadOptions(words=is_text, pixels=not is_text)
    meaning = ReadOptions(model=models.bert if is_text else models.dinov2)
    for first, other in (plain, meaning), (meaning, plain):
        lab = open_data(getattr(models, rows), first).lab
        save_lab(Lab(edits.clear(lab.document)), path := tmp_path / "empty.knnlab")
        assert len(open_data(path).lab.document) == 0
        with pytest.raises(InputError, match="no rows"):
            open_data(path, other)
