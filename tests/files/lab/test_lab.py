import json
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given

from knnlab.core.algorithm import Task
from knnlab.core.asking.spot_check import SpotCheck
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.core.narration.steps import Level
from knnlab.document import edits
from knnlab.document.features import with_features
from knnlab.document.lesson import setup_of
from knnlab.document.model import (
    Card,
    CardText,
    Column,
    Document,
    Lesson,
    Notes,
    PointClass,
    Settings,
    new_document,
)
from knnlab.document.sources import Pixels, Words
from knnlab.document.view import Lab, Places, View
from knnlab.files.lab import read_lab, save_lab
from knnlab.files.opening import open_data
from tests.files.documents import contents, labs

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version-1.knnlab"
VERSION_2 = VERSION_1.with_stem("version-2")
VERSION_3 = VERSION_1.with_stem("version-3")
ALL_OF_VERSION_1 = Lab(
    Document(
        values=np.array([[1.5, 2, 0.1], [np.nan, -4, 1e-7], [5, 6, 7], [8, 9, 10]]),
        features=("height", "weight", "âge"),
        labels=np.array([0, 1, 1, -1]),
        roles=np.array([0, 0, 1, 2]),
        ids=np.array([0, 2, 3, 7]),
        classes=(PointClass("Mêlée", "#aa3377"), PointClass("=1+1")),
        links=Links.of([(0, 1), (2, 1)], [True, False], [1, 0.5], [True, False]),
        names=np.array(["Anna", "", "Léo", "?"], dtype=object),
        label_column="position",
        name_column="player",
        other_columns=(
            Column("team", np.array(["A", "A", "B", ""], dtype=object)),
            Column("id", np.array([11, 12, np.nan, 14])),
        ),
        start=np.array([[1.0, 2, 3], [4, 5, 6]]),
        settings=Settings(
            "cop",
            {Task.CLASSIFY: {"k": 5, "metric": "manhattan"}, Task.CLUSTER: {"k": 2}},
            "standard",
            "median",
            42,
        ),
        notes={"en": Notes("Title", "Two\nlines"), "fr": Notes("Titre", "Deux\nlignes")},
        credit="Made up for this test",
    ),
    View(
        axes=(2, 0),
        bounds=(-1.0, 11.0, 0.0, 9.5),
        stretch=True,
        show_map=False,
        shade_map=True,
        show_names=True,
        show_implied=True,
        level=Level.POINT,
        has_run=True,
        step=3,
    ),
)


_WITHOUT_LESSON = Lab(
    replace(
        ALL_OF_VERSION_1.document,
        settings=replace(ALL_OF_VERSION_1.document.settings, group="team"),
        values=np.array([[1.5, 1, 0.1], [np.nan, 0, 1e-7], [5, np.nan, 7], [8, 1, 10]]),
        categories={"weight": ("light", "heavy")},
        text_column="team",
        pictures=np.array([b"\x89PNG\0", b"", b"\xff\xd8", b""], dtype=object),
        source=Words((1.0, 1.5, 2.25), plain=True),
        cluster_names={2: "Forwards"},
        skipped=((0, 3),),
        column_order=("id", "player", "team", "height", "weight", "âge", "position"),
    ),
    replace(
        ALL_OF_VERSION_1.view,
        reduction="tsne",
        places=Places("5e1f", np.array([[0.5, 1], [np.nan, np.nan], [2, 3], [4, 5]])),
        show_links=False,
        show_trails=False,
        show_pictures=False,
        snap=True,
    ),
)

_OTHER_POINTS = Lab(edits.add_points(ALL_OF_VERSION_1.document, [(1, 1, 1)]), View(step=2))
_CARDS = (
    Card(
        {"en": CardText("Which?", ("A", "<b>"), "A: it is nearer."), "fr": CardText("Lequel ?")},
        right=0,
        setup=setup_of(Lab(edits.set_options(_WITHOUT_LESSON.document, k=4)), "data", selected=[1]),
        outcome=setup_of(_OTHER_POINTS, "result", "counts"),
    ),
    Card({"en": CardText("Only read this.")}),
)
ALL_OF_VERSION_2 = Lab(
    replace(
        _WITHOUT_LESSON.document, lesson=Lesson(_CARDS, "2-voting", page=1, revealed=True, guess=1)
    ),
    _WITHOUT_LESSON.view,
)
EVERYTHING = Lab(
    replace(
        ALL_OF_VERSION_2.document,
        settings=replace(ALL_OF_VERSION_2.document.settings, automatic=frozenset({"scale"})),
        spellings=(Column("height", np.full(len(ALL_OF_VERSION_2.document), "NA", dtype=object)),),
        file_marks=frozenset({"0123456789ab"}),
        spot_check=SpotCheck((3, 0), ("hat", ""), 1, 2, 4),
    ),
    ALL_OF_VERSION_2.view,
)


def _sentences(*texts):
    """A lab of words, of which a file holds no values."""
    column = Column("text", np.array(texts, dtype=object))
    rows = new_document(np.zeros((len(texts), 1)), other_columns=(column,), text_column="text")
    return Lab(with_features(rows, Words.fit(rows, 100, Control())))


_LAST_CARDS = (
    Card(setup=setup_of(Lab(replace(ALL_OF_VERSION_1.document, source=Pixels(3, 1))))),
    Card(
        setup=setup_of(_sentences("red fox", "red hen")),
        outcome=setup_of(_sentences("red fox", "red hen", "grey hen", "?")),
    ),
)


def _marked(card):
    """Every set-up has the file marks of the whole lab."""
    setup, outcome = (
        each and replace(each, document=replace(each.document, file_marks=_MARKS))
        for each in (card.setup, card.outcome)
    )
    return replace(card, setup=setup, outcome=outcome)


_MARKS = EVERYTHING.document.file_marks
ALL_OF_VERSION_3 = Lab(
    replace(
        EVERYTHING.document,
        spot_check=None,
        lesson=replace(EVERYTHING.document.lesson, cards=tuple(map(_marked, _CARDS + _LAST_CARDS))),
    ),
    EVERYTHING.view,
)


def test_the_file_of_each_version_opens_whole():
    assert contents(read_lab(VERSION_1)) == contents(ALL_OF_VERSION_1)
    assert contents(read_lab(VERSION_2)) == contents(ALL_OF_VERSION_2)
    assert contents(read_lab(VERSION_3)) == contents(ALL_OF_VERSION_3)


@pytest.mark.parametrize("source", ["words", "pixels"])
def test_a_lab_of_version_2_keeps_its_source_and_its_values(source, tmp_path):
    path = VERSION_1.with_stem(f"version-2-{source}")
    (block,) = json.loads(path.read_text(encoding="utf-8"))["points"]
    save_lab(read_lab(path), again := tmp_path / "again.knnlab")
    for document in (read_lab(path).document, read_lab(again).document):
        assert document.source.key == source
        assert np.asarray(document.values) == pytest.approx(np.array(block["values"]))


def test_a_clustering_lab_of_version_1_keeps_the_k_that_it_showed(file_of):
    text = VERSION_1.read_text(encoding="utf-8").replace('{"k": 2}', "{}")
    settings = read_lab(file_of(text, "a.knnlab")).document.settings
    assert settings.options[Task.CLUSTER] == {"k": 3}


def test_a_field_cannot_be_added_without_being_saved(tmp_path):
    save_lab(EVERYTHING, path := tmp_path / "a.knnlab")
    back, blank = read_lab(path), Lab(new_document())
    for pick in (lambda x: x.document, lambda x: x.document.settings, lambda x: x.view):
        for name in (each.name for each in fields(pick(blank))):
            assert contents(getattr(pick(back), name)) != contents(getattr(pick(blank), name)), name


@given(labs())
def test_any_lab_survives_save_and_open(tmp_path, lab):
    save_lab(lab, tmp_path / "a.knnlab")
    assert contents(read_lab(tmp_path / "a.knnlab")) == contents(lab)


def test_a_lab_of_many_blocks_is_ordinary_json_in_any_layout(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "no suffix"
    links = Links.of(rng.integers(5000, size=(4500, 2)))
    lab = Lab(new_document(rng.normal(size=(5000, 2)), links=links))
    save_lab(lab, path)
    parsed = json.loads(path.read_text())
    assert len(parsed["points"]) > 1 and len(parsed["links"]) > 1
    path.write_text(json.dumps(parsed), encoding="utf-8-sig")
    assert contents(open_data(path).lab) == contents(lab)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"knnlab"', '"other"', "not a knnlab lab file"),
        ('"version": 1', '"version": 99, "kinds2": {"kinds": 0}', "newer knnlab"),
        ('"version": 1', '"version": true', "“version”"),
        ('"credit"', '"credits"', "“credit”"),
        ("[0, 2, 3, 7]", "[0, 3, 3, 7]", "“points.ids”"),
        ("[0, 1, 1, -1]", "[0, 2, 1, -1]", "“points.labels”"),
        ("[1.5, 2.0, 0.1]", "[1.5, 2.0]", "“points.values”"),
        ("1.5", "Infinity", "“points.values”"),
        ("1.5", "1e999", "“points.values”"),
        ("1.5", '"1.5"', "“points.values”"),
        ('"i": [0, 2]', '"i": [0, 4]', "“links”"),
        ("[1.0, 0.5]", "[1.0, 0]", "“links.weights”"),
        ("#aa3377", "red;", "“classes.colour”"),
        ('"cop"', '"os.system"', "“settings.algorithm”"),
        ('"k": 2', '"k": 0', "k must be a whole number"),
        ('"k": 2', '"kk": 2', "“settings.options.kk”"),
        ('"axes": [2, 0]', '"axes": [3, 0]', "“view.axes”"),
        ("  ]\n}", "", "cut short at line"),
    ],
)
def test_a_damaged_foreign_or_newer_file(file_of, old, new, message):
    text = VERSION_1.read_text(encoding="utf-8")
    assert old in text
    with pytest.raises(InputError, match=message):
        read_lab(file_of(text.replace(old, new), "a.knnlab"))


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ('"light", "heavy"', '"light"', "points.values"),
        ('{"weight"', '{"mass"', "categories"),
        ('"text_column": "team"', '"text_column": "club"', "text_column"),
        ("1.5, 2.25]", "1.5]", "source"),
        ('[1.0, 1.5, 2.25],\n  "grid": {"width": 3', 'null, "grid": {"width": 2', "source"),
        ("/9g=", "/9g", "points.pictures"),
        ("[[0, 3]]", "[[0]]", "skipped"),
        ('"tsne"', '"umap"', "view.reduction"),
    ],
)
def test_a_damaged_file_of_version_2(file_of, old, new, key):
    text = VERSION_2.read_text(encoding="utf-8")
    assert old in text
    with pytest.raises(InputError, match=f"“{key}”"):
        read_lab(file_of(text.replace(old, new), "a.knnlab"))


def test_a_file_that_would_not_open_is_never_written(file_of):
    path = file_of("old")
    wrong_option = Settings(options={Task.CLASSIFY: {"k": 0}})
    for document in (
        new_document([[np.inf, 1]]),
        new_document([[0, 1]], other_columns=(Column("far", np.array([np.inf])),)),
        new_document(settings=wrong_option),
    ):
        with pytest.raises(InputError, match="saved"):
            save_lab(Lab(document), path)
    assert path.read_text() == "old"
    save_lab(Lab(new_document(), View(bounds=(1, 1, 0, np.inf))), path)
    assert read_lab(path).view.bounds is None


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="could not be read: there is no such file"):
        open_data(tmp_path / "gone.knnlab")


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ('"page": 1', '"page": 3', "lesson.page"),
        ('"right": 0', '"right": -1', "lesson.cards.right"),
        ('"selected": [1]', '"selected": [4]', "lesson.cards.setup.selected"),
        ('"study": "counts"', '"study": "run"', "lesson.cards.outcome.study"),
        ('"lab": {', '"lab": {"lesson": null, ', "lesson"),
        ('"lab": {', '"lab": {"features": ["x"], ', "source"),
    ],
)
def test_a_damaged_lesson_is_refused_by_name(file_of, old, new, key):
    text = VERSION_2.read_text(encoding="utf-8").replace(old, new, 1)
    with pytest.raises(InputError, match=f"“{key}”"):
        read_lab(file_of(text, "a.knnlab"))


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ('"snap"', '"snaps"', "view.snap"),
        ('"seed": 42, ', "", "settings.seed"),
        ('"kind": "words"', '"kind": "os.system"', "source.kind"),
        ('"kept": [[0, 4]]', '"kept": [[0, 5]]', "kept"),
        ("[0, 2]]", "[0, 3]]", "links"),
        ('"without": ["cells.2"]', '"without": []', "points.cells"),
        ('"refit": 2000', '"refit": 0', "refit"),
    ],
)
def test_a_damaged_file_of_version_3(file_of, old, new, key):
    text = VERSION_3.read_text(encoding="utf-8")
    assert old in text
    with pytest.raises(InputError, match=f"“{key}”"):
        read_lab(file_of(text.replace(old, new, 1), "a.knnlab"))


def test_features_may_be_named_like_the_keys_of_the_file(tmp_path):
    names = ("ids", "kinds", "points")
    lab = Lab(new_document([[0, 0, 0]], features=names, categories=dict.fromkeys(names, ("a",))))
    save_lab(lab, tmp_path / "a.knnlab")
    assert contents(read_lab(tmp_path / "a.knnlab")) == contents(lab)
