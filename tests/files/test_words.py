"""Texts compared by their words, in any script and of any length."""

import numpy as np
import pytest
from sklearn.cluster import KMeans

from knnlab import KNNClassifier
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.features import add_text_query, follow_rows, set_text
from knnlab.document.sources.words import vocabulary, weigh, words_in
from knnlab.files.opening import append_table, open_data
from knnlab.files.tables.options import ReadOptions

RAIL = ["le train part de la gare à midi", "un billet de train pour ce soir", "la gare, le train"]
FOOD = ["la tarte aux pommes cuit au four", "une soupe de légumes bien chaude"]


@pytest.fixture
def table(tmp_path):
    def read(**classes):
        lines = [f'"{text}",{name}\n' for name, texts in classes.items() for text in texts]
        (path := tmp_path / "texts.csv").write_text("".join(["text,class\n", *lines]), "utf-8")
        return open_data(path, ReadOptions(text="text", words=True)).lab.document

    return read


def answer(document, text, k=1, metric="euclidean"):
    model = KNNClassifier(k, metric=metric).fit(document.values, document.labels)
    return document.class_names[model.predict([document.source.encode_sentence(document, text)])[0]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("L’E\u0301TÉ à 42 km", ["été", "42", "km"]),
        ("टीम ने मैच जीता।", ["टीम", "ने", "मैच", "जीता"]),
        ("நான் வந்தேன்", ["நான்", "வந்தேன்"]),
        ("用iPhone打球。", ["用", "iphone", "打", "球", "打球"]),
        ("パンを", ["パン", "ンを"]),
        ("กินข้าว", ["กิน", "นข้", "ข้า", "าว"]),
    ],
)
def test_words_in_each_script(text, words):
    assert list(words_in(text)) == words


@pytest.mark.parametrize(
    ("food", "sport", "query"),
    [
        (["我今天想吃米饭", "妈妈做的面条很好吃"], ["他们在操场踢足球"], "明天去踢足球"),
        (["चाय में चीनी डालो", "रोटी और दाल खाओ"], ["टीम का खिलाड़ी दौड़ा"], "टीम ने मैच जीता"),
    ],
)
def test_a_sentence_finds_its_subject(table, food, sport, query):
    assert answer(table(food=food, sport=sport), query) == "sport"


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_texts_without_words_are_nobodys_neighbours(table, metric):
    document = table(food=[*FOOD, ":)", "?!", "a"], rail=RAIL)
    assert answer(document, "je prends le train demain", 3, metric) == "rail"


def test_added_texts_without_known_words_have_a_direction_too(table, tmp_path):
    (queries := tmp_path / "queries.csv").write_text("text\nzebra\nle train\n")
    values = append_table(table(food=FOOD, rail=RAIL), queries, Role.QUERY).lab.document.values
    assert np.allclose(np.linalg.norm(values, axis=1), 1)
    assert np.flatnonzero(values @ values[5]).tolist() == [5]


def test_long_texts_go_by_their_subject_and_not_by_their_small_words():
    rng, texts = np.random.default_rng(0), []
    for row in range(30):
        small = rng.choice(["the", "of", "and", "to"], 300, p=rng.dirichlet([1] * 4))
        texts.append(" ".join([*small, *(f"s{row % 2}w{n}" for n in rng.integers(150, size=30))]))
    known = vocabulary(texts, 2000)
    values = weigh(texts, list(known), np.array(list(known.values())))
    labels = KMeans(2, n_init=10, random_state=0).fit_predict(values)
    assert (labels == labels[0]).tolist() == [True, False] * 15


def test_added_edited_and_deleted_texts_count_as_if_it_had_always_been_so(table):
    def check(after, expected):
        followed = follow_rows(start, after, 100)
        assert followed.features == expected.features
        np.testing.assert_allclose(followed.values, expected.values)

    start = table(food=FOOD, rail=RAIL)
    asked = add_text_query(start, "le TGV de Lyon")
    assert follow_rows(start, asked, 100) is asked
    check(edits.relabel(asked, [5], 1), table(food=FOOD, rail=[*RAIL, "le TGV de Lyon"]))
    check(set_text(start, 4, "TGV complet"), table(food=FOOD, rail=[*RAIL[:2], "TGV complet"]))
    check(edits.delete_points(start, [4]), table(food=FOOD, rail=RAIL[:2]))
