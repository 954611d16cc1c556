"""Columns of categories and of texts, from the file to the features and back."""

from contextlib import suppress

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from knnlab import load
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.features import add_text_query
from knnlab.document.sources import Columns, Pixels
from knnlab.document.view import Lab
from knnlab.examples.samples import make_sample
from knnlab.files import limits
from knnlab.files.columns import change_use, column_uses, keep_features
from knnlab.files.csv_out import write_table
from knnlab.files.lab import read_lab, save_lab
from knnlab.files.opening import append_table, open_data
from knnlab.files.tables.cells import Use
from knnlab.files.tables.options import ReadOptions
from tests.files.pasted import open_text

PEOPLE = "age,sex,member,class\n20,male,TRUE,a\n30,female,FALSE,b\n40,,TRUE,a\n50,male,FALSE,b\n"
PEOPLE += "60,female,TRUE,a\n"
ANIMALS = "name\twings\tfur\tkind\nstring\td\td\td\nmeta\t\t\tclass\n"
ANIMALS += "owl\t1\t0\tbird\njay\t1\t0\tbird\nfox\t0\t1\tbeast\nelk\t0\t1\tbeast\n"
SENTENCES = ["My card, at last, came", "Où est ma carte ?", "the text of the class", "Fee, fee!"]
TEXTS = "text,class\n" + "".join(f'"{text}",{at % 2}\n' for at, text in enumerate(SENTENCES))
WORDS = {"text": "text", "words": True}


def read(text, /, **options):
    return open_text(text, ReadOptions(**options)).lab.document


@pytest.fixture
def file(tmp_path):
    def write(text, name="t.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def test_categories_are_features_in_the_order_chosen(file):
    assert load(file(PEOPLE)).feature_names == ["age", "sex", "member"]
    data = load(file(PEOPLE), features=["sex", "age", "member"])
    assert data.categories == {"sex": ["female", "male"], "member": ["FALSE", "TRUE"]}
    np.testing.assert_array_equal(data.X[:3], [[1, 20, 1], [0, 30, 0], [np.nan, 40, 1]])


def test_without_numbers_the_categories_are_the_features():
    document = read(ANIMALS)
    assert document.categories == {"wings": ("0", "1"), "fur": ("0", "1")}
    assert (document.name(2), document.values[2].tolist()) == ("fox", [0, 1])
    assert read(ANIMALS, features=["wings", "fur"]).values.tolist() == document.values.tolist()


def test_true_and_false_have_many_spellings():
    document = read("x,ok\n1.5,TRUE\n2,false\n3,True\n4,VRAI\n5,?\n", features=["ok"])
    np.testing.assert_array_equal(document.values.ravel(), [1, 0, 1, 1, np.nan])


def test_declared_grades_stay_numbers_when_chosen():
    text = "@attribute g {1,2,5}\n@attribute x real\n@data\n1,0.5\n5,1.5\n2,2.5\n"
    assert read(text, features=["g"]).values.ravel().tolist() == [1, 5, 2]


def test_a_table_of_words_keeps_every_row():
    rows = ["p,s,m", "e,g,h", "p,s,h", "", "e,g,m", "e,s,m", "p,g,h"]
    assert len(read("\n".join(rows))) == 6
    assert read("\n".join(["kind,cap,gill", *rows])).features == ("kind", "cap")
    assert len(read("\n".join(["kind,cap,gill", "m,s,g", *rows]))) == 7
    lines = [f"sentence number {chr(97 + at)},{'uv'[at % 2]}" for at in range(20)]
    assert len(read("\n".join(["text,class", *lines, "42,u"]), **WORDS)) == 21


def test_a_query_gives_categories_by_name_and_an_unseen_one_is_new(file):
    document = read(PEOPLE, features=["age", "sex", "member"])
    queries = file("member;sex;age\nVRAI;other;1\nFAUX;Male;2\nVRAI;;3\n")
    opened = append_table(document, queries, Role.QUERY)
    document = opened.lab.document
    assert document.categories == {"sex": ("female", "male", "other"), "member": ("FALSE", "TRUE")}
    np.testing.assert_array_equal(document.values[5:], [[1, 2, 1], [2, 1, 0], [3, np.nan, 1]])
    assert "“other”" in str(opened.cautions[-1])


def test_an_export_names_categories_and_reads_back(tmp_path):
    document = read(PEOPLE, features=["age", "sex", "member"])
    write_table(document, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == PEOPLE


def test_a_point_between_two_categories_takes_the_nearer(tmp_path):
    document = edits.add_points(read(PEOPLE, features=["age", "sex"]), [[0.5, 0.7], [0.5, -4]])
    save_lab(Lab(edits.set_values(document, [0], [0.25, 0.25])), path := tmp_path / "a.knnlab")
    assert read_lab(path).document.values[[0, 5, 6]].tolist() == [[0.25, 0], [0.5, 1], [0.5, 0]]


def test_words_are_scikit_learns_and_so_are_those_of_queries(file, tmp_path):
    oracle, asked = TfidfVectorizer().fit(SENTENCES), ["a FEE for my card, my card", "où, enfin"]
    save_lab(Lab(read(TEXTS, **WORDS)), lab := tmp_path / "a.knnlab")
    document = open_data(lab).lab.document
    assert list(document.features) == list(oracle.get_feature_names_out())
    document = append_table(document, file(f"text\n{asked[0]}\n"), Role.QUERY).lab.document
    document = add_text_query(document, asked[1])
    assert document.texts.tolist() == SENTENCES + asked
    np.testing.assert_allclose(document.values, oracle.transform(SENTENCES + asked).toarray())
    with pytest.raises(InputError, match="None of these words"):
        add_text_query(document, "zebra")
    write_table(document, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").startswith("text,class,role\n")


def test_the_number_of_words_is_limited_and_said(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORDS", 2)
    opened = open_text(TEXTS, ReadOptions(**WORDS))
    assert opened.lab.document.features == ("fee", "the", "∅")
    assert str(opened.choices[-1]) == "Only the 2 commonest words are kept."
    assert list(map(str, opened.cautions)) == ["2 texts have none of the table’s words."]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (PEOPLE, {"words": True}, "holds it .--text"),
        (TEXTS, WORDS | {"grid": (2, 2)}, "cannot be the pixels"),
        ("x\n1.5\n2", {"grid": (2, 2)}, "needs 4 features, or 12 in colour, but there are 1"),
        (PEOPLE, {"grid": (0, 2)}, "whole numbers from 1"),
        (PEOPLE, {"text": "age", "words": True, "features": ["sex"]}, "not both"),
    ],
)
def test_refusals_name_the_cause(text, options, cause):
    with pytest.raises(InputError, match=cause):
        read(text, **options)


def test_nothing_stale_survives_a_change_of_features():
    digits = make_sample("digits", 20)
    assert digits.source == Pixels(8, 8)
    assert change_use(digits, 64, Use.IGNORED, Control()).source == digits.source  # the label
    assert keep_features(digits, [9, 3], Control()).source == Columns()
    people = keep_features(read(PEOPLE, features=["age", "sex", "member"]), [2, 0], Control())
    assert list(people.categories) == ["member"]
    assert people.other_columns[0].cells.tolist() == ["male", "female", "", "male", "female"]
    texts = change_use(read(TEXTS, **WORDS), 0, Use.CATEGORY, Control())
    assert (texts.features, texts.source, texts.text_column) == (("class",), Columns(), "text")


@pytest.mark.parametrize("seed", range(5))
def test_any_changes_of_role_keep_every_column_and_can_be_saved(tmp_path, seed):
    rng, document = np.random.default_rng(seed), read(PEOPLE)
    uses = [use for use in Use if use not in (Use.ROLE, Use.PICTURE)]
    for _ in range(12):
        with suppress(InputError):  # such as leaving no feature
            document = change_use(document, int(rng.integers(4)), rng.choice(uses), Control())
        assert len(column_uses(document)) == 4
        save_lab(Lab(document), tmp_path / "a.knnlab")
        write_table(read_lab(tmp_path / "a.knnlab").document, tmp_path / "a.csv")
        assert (tmp_path / "a.csv").read_text("utf-8-sig") == PEOPLE


def test_classes_made_by_hand_never_take_the_title_of_a_column(tmp_path):
    def as_category(document):
        (at,) = (at for at, (_, use) in enumerate(column_uses(document)) if use is Use.LABEL)
        return change_use(document, at, Use.CATEGORY, Control())

    document = edits.add_class(as_category(read(PEOPLE)))
    document = as_category(edits.relabel(document, range(5), 0))
    assert document.features[-2:] == ("class", "class (2)")
    assert (document.categories["class"], document.categories["class (2)"]) == (("a", "b"), ("A",))
    write_table(document, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").split("\n")[2] == "30,female,FALSE,b,A"


def test_names_typed_by_hand_never_take_the_title_of_a_column():
    document = edits.rename_point(read("x,name\n1,2\n3,5\n", features=["x", "name"]), 0, "Ada")
    assert [title for title, _ in column_uses(document)] == ["x", "name", "name (2)"]
