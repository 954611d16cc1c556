"""The textbooks as pupils read them."""

import ast
import builtins
import re

import numpy as np
import pytest

from knnlab.core.methods import KEYS, find
from knnlab.core.neighbours.metrics import METRICS
from knnlab.exercises import textbook_path
from knnlab.exercises.textbooks import glossary, textbook
from knnlab.i18n import set_language

EACH = pytest.mark.parametrize("key", [key for key in KEYS if textbook_path(key).is_file()])
SAME_IN_FRENCH = {
    "distance",
    "total",
    "point",
    "points",
    "centres",
    "cluster",
    "cop",
    "sqrt",
    "inf",
}


@EACH
def test_each_line_of_the_pseudo_code_lights_its_own_statement(key):
    marked = re.findall(r"(?m)^(.+)  # \[(\w+)\]$", textbook_path(key).read_text(encoding="utf-8"))
    book = textbook(key)
    lines = book.text.splitlines()
    assert {mark: lines[at] for mark, at in book.lines.items()} == {m: t for t, m in marked}
    assert set(book.lines) == set(find(key).pseudocode)
    assert "# [" not in book.text
    nodes = list(ast.walk(ast.parse(book.text)))
    assert not any(getattr(n, "annotation", None) or getattr(n, "returns", None) for n in nodes)


@EACH
def test_the_french_is_whole_and_is_the_same_program(key):
    english = textbook(key)
    set_language("fr")
    french = textbook(key)
    words = [re.findall(r'(?s)""".+?"""|# [^\n]+', each.text) for each in (english, french)]
    assert not set(words[0]) & set(words[1])
    trees = [ast.walk(ast.parse(each.text)) for each in (english, french)]
    renamed = {(a.id, b.id) for a, b in zip(*trees, strict=True) if isinstance(a, ast.Name)}
    assert len(renamed) == len({new for _, new in renamed})
    kept = {old for old, new in renamed if old == new and len(old) > 2}
    assert kept <= SAME_IN_FRENCH | set(vars(builtins))


@pytest.mark.parametrize("metric", METRICS)
def test_the_distance_is_the_lab_s(metric):
    names = {}
    exec(textbook("knn", metric).text, names)
    a, b = np.array([[1.0, -2, 3]]), np.array([[4.0, -2, -1]])
    assert names["distance"](*a, *b) == pytest.approx(METRICS[metric].between(a, b)[0])
    assert names["distance"].__doc__ in glossary("fr")["sentences"]
