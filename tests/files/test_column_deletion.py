from dataclasses import replace

import pytest

from knnlab.core.errors import InputError
from knnlab.document import edits
from knnlab.document.columns import delete_column
from knnlab.document.lesson import add_card, setup_of
from knnlab.document.model import Card, Column, new_document
from knnlab.document.view import Lab, View
from knnlab.files.columns import column_uses
from knnlab.files.lab import read_lab, save_lab

TABLE = (
    "pupil,email,postcode,height,weight,diet,sport\n"
    "Ann,a@example.org,07411,155.5,56,vegan,judo\nBob,b@example.org,07412,165,59,none,swim\n"
)


@pytest.fixture
def lesson(read):
    features = ["postcode", "height", "weight", "diet"]
    document = read(TABLE, features=features, label="sport", name_column="pupil", ignore=["email"])
    document = edits.configure(document, group="email")
    same, fewer = Lab(document, View(axes=(2, 3))), Lab(edits.delete_points(document, [1]))
    return add_card(document, 0, Card(setup=setup_of(same), outcome=setup_of(fewer)))


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("pupil", "Ann"),
        ("email", "example.org"),
        ("postcode", "7411"),
        ("diet", "vegan"),
        ("sport", "judo"),
    ],
)
def test_nothing_of_a_deleted_column_is_saved(lesson, tmp_path, name, cell):
    save_lab(Lab(lesson), path := tmp_path / "a.knnlab")
    assert name in path.read_text() and cell in path.read_text()
    save_lab(Lab(delete_column(lesson, name)), path)
    assert name not in path.read_text() and cell not in path.read_text()
    back = read_lab(path).document
    expected = [each for each in column_uses(lesson) if each[0] != name]
    assert column_uses(back) == column_uses(back.lesson.cards[0].outcome.document) == expected
    assert path.read_text().count("155.5") == 1  # no set-up repeats a row


def test_a_card_goes_on_showing_the_same_columns(lesson):
    setup = delete_column(lesson, "postcode").lesson.cards[0].setup
    assert [setup.document.features[axis] for axis in setup.view["axes"]] == ["weight", "diet"]


def test_the_last_feature_stays(lesson):
    alone = new_document([[1.0]], features=("height",))
    with pytest.raises(InputError, match="Make another column a feature"):
        delete_column(alone, "height")
    with pytest.raises(InputError, match="Card 2"):
        delete_column(add_card(lesson, 1, Card(setup=setup_of(Lab(alone)))), "height")


def test_a_column_named_class_is_not_the_classes(lesson):
    column = Column("class", lesson.names)
    document = replace(lesson, label_column=None, other_columns=(column,))
    assert delete_column(document, "class").class_names == ("judo", "swim")
