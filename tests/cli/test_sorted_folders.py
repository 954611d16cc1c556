"""cluster --out FOLDER, and the table of a sorting."""

import csv
import os
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from knnlab.core.control import Cancelled, Control
from knnlab.document.placing import place
from knnlab.document.run import run_document
from knnlab.files.lab import save_lab
from knnlab.files.opening import open_data
from knnlab.files.pictures.sorted_copies import find_originals, write_sorted_copies
from knnlab.files.tables.options import ReadOptions

PIXELS = "--grid 8 8"


def write_picture(path, light, seed):
    """Larger than a thumbnail, so that only the original has these bytes."""
    blocks = np.random.default_rng(seed).integers(60, size=(8, 8)) + 190 * light
    Path(path).parent.mkdir(exist_ok=True, parents=True)
    Image.fromarray(blocks.astype(np.uint8).repeat(40, 0).repeat(40, 1)).save(path)


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def groups(folder):
    return {inner.name: sorted(contents(inner).values()) for inner in Path(folder).iterdir()}


@pytest.fixture
def photos(knnlab):
    """The dark and the light ones. Each subfolder has both, under the same names as the other."""
    for seed in range(8):
        write_picture(f"photos/{'ab'[seed // 4]}/{seed % 4}.png", seed % 2, seed)
    files = contents("photos")
    return [sorted(v for path, v in files.items() if int(path.stem) % 2 == k) for k in (0, 1)]


def sorted_lab(names, path="elsewhere/sorting.knnlab"):
    lab = open_data("photos", ReadOptions(grid=(8, 8))).lab
    lab = replace(lab, document=place(lab.document, range(len(names)), names))
    Path(path).parent.mkdir(exist_ok=True)
    save_lab(lab, path)
    return lab.document


def test_the_originals_are_copied_and_left_alone(knnlab, photos):
    before = contents("photos")
    os.utime("photos/a/0.png", (1e9, 1e9))
    done = knnlab(f"cluster photos {PIXELS} -k 2 --out sorted")
    assert done.status == 0 and "8 pictures are copied into 2 folders." in done.err
    assert sorted(groups("sorted").values()) == sorted(photos)
    assert contents("photos") == before
    assert next(Path("sorted").glob("*/0.png")).stat().st_mtime == 1e9


@pytest.mark.parametrize(
    ("out", "reason"),
    [("full", "not an empty folder"), ("note", "not an empty folder"), ("photos/new", "within")],
)
def test_nothing_is_replaced_or_mixed_in(knnlab, photos, out, reason):
    write_picture("full/C1/0.png", 0, 99)
    Path("note").write_text("mine")
    before = contents(".")
    assert reason in knnlab(f"cluster photos {PIXELS} -k 2 --out {out}").refusal
    assert contents(".") == before


def test_a_table_leads_to_its_pictures(knnlab, photos):
    Path("lists").mkdir()
    paths = [f"..\\{path}" for path in contents("photos")]
    Path("lists/all.csv").write_text("\n".join(["image", *paths]))
    assert knnlab(f"cluster lists/all.csv {PIXELS} -k 2 --out sorted").status == 0
    assert sorted(groups("sorted").values()) == sorted(photos)


def test_a_lab_is_told_where_its_pictures_are_and_takes_no_namesake(knnlab, photos):
    sorted_lab(["night", "day"])
    command = "cluster elsewhere/sorting.knnlab --out sorted"
    write_picture("elsewhere/a/0.png", 0, 99)
    assert "--originals" in knnlab(command).refusal
    shutil.move("photos/a", "photos/renamed")
    Path("photos/b/3.png").rename("lost")
    done = knnlab(f"{command} --originals photos")
    assert "The file of 1 picture was not found: “3.png”." in done.err
    day = [each for each in photos[1] if each != Path("lost").read_bytes()]
    assert groups("sorted") == {"night": photos[0], "day": day}


def test_any_name_gives_a_folder_of_its_own_that_windows_allows(knnlab, photos):
    names = ["../../up", "C:\\x", "nul.txt", "Hat", "hat", "..", "é" * 200, 'a?"b. ']
    sorted_lab(names, "sorting.knnlab")
    before = contents(".")
    assert knnlab("cluster sorting.knnlab --out sorted").status == 0
    new = contents(".").keys() - before.keys()
    assert len(new) == 8 and all(len(p.parts) == 3 and p.parts[0] == "sorted" for p in new)
    folders = {path.parts[1].casefold() for path in new}
    assert len(folders) == 8
    assert not [f for f in folders if re.search(r'[<>:"\\|?*]|^\.|[. ]$|^nul\b|.{70}', f)]


def test_a_cancelled_copy_leaves_nothing(knnlab, photos):
    document = sorted_lab(["night", "day"])
    originals = find_originals(document, [Path("photos")], Control())
    control = Control(lambda share, _: share > 0.5 and control.cancel())
    with pytest.raises(Cancelled):
        write_sorted_copies(run_document(document), originals, Path("sorted"), control)
    assert not Path("sorted").exists()


def test_later_rows_join_the_named_clusters_in_a_table_without_features(knnlab, photos):
    sorted_lab(["night", "day", "day"])  # the third is dark: what a person said holds
    write_picture("later/0.png", 1, 20)
    write_picture("later/1.png", 0, 21)
    assert knnlab("cluster elsewhere/sorting.knnlab --add later --out table.csv").status == 0
    with Path("table.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["name", "file", "class", "cluster", "cluster_name", "placed"]
    assert [row["placed"] for row in rows] == ["1"] * 3 + ["0"] * 7
    assert [row["cluster_name"] for row in rows[:3]] == ["night", "day", "day"]
    assert (rows[-2]["file"], rows[-2]["cluster_name"]) == ("0.png", "day")


def test_other_rows_still_go_to_a_table_under_a_bare_name(knnlab):
    assert knnlab("cluster line.csv -k 2 --out result").status == 0
    assert "cluster" in Path("result").read_text()
