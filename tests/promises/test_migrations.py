"""Labs of 1.1 behave as they did, where the rules have changed since."""

import json
from pathlib import Path

import numpy as np
import pytest

from knnlab.core.narration.trace import Timeline
from knnlab.document.features import add_text_query, follow_rows, set_text
from knnlab.document.lesson import setup_labs
from knnlab.document.run import run_document
from knnlab.files.lab import read_lab, save_lab

STORED = Path(__file__).parent / "releases" / "1.1"


def test_a_query_is_weighed_as_the_rows_of_its_lab_were(tmp_path):
    save_lab(read_lab(STORED / "words.knnlab"), again := tmp_path / "again.knnlab")
    document = read_lab(again).document
    (block,) = json.loads((STORED / "words.knnlab").read_text(encoding="utf-8"))["points"]
    for text, values in zip(*block["cells"], block["values"], strict=True):
        assert np.asarray(add_text_query(document, text).values)[-1] == pytest.approx(values), text


def test_an_edited_text_has_the_words_found_by_todays_rules():
    before = read_lab(STORED / "words.knnlab").document
    after = follow_rows(before, set_text(before, 1, "a slow train"), 100)
    assert "晚点" in set(after.features) - set(before.features)
    assert not after.source.plain


def without_links(algorithm, level, step):
    keys = json.loads((STORED / "cop.knnlab").read_text(encoding="utf-8"))
    keys["settings"]["algorithm"] = algorithm
    keys["view"] |= {"level": level, "step": step}
    return keys | {"links": []}


def opened(keys, folder):
    (folder / "a.knnlab").write_text(json.dumps(keys))
    return read_lab(folder / "a.knnlab")


def line_on_show(lab):
    return Timeline(run_document(lab.document).trace, lab.view.level)[lab.view.step].line


@pytest.mark.parametrize(
    ("algorithm", "level", "step", "line_in_1_1"),
    [
        ("cop", "iteration", 1, "start"),
        ("cop", "phase", 3, "move"),
        ("fixed", "iteration", 1, "move"),
        ("fixed", "phase", 3, "move"),
        ("kmeans", "phase", 2, "move"),
        ("spectral", "iteration", 1, "s"),
        ("spectral", "point", 4, "eigen"),
    ],
)
def test_a_lab_without_links_opens_on_its_step(algorithm, level, step, line_in_1_1, tmp_path):
    assert line_on_show(opened(without_links(algorithm, level, step), tmp_path)) == line_in_1_1


def test_a_card_that_changes_only_the_links_keeps_its_step(tmp_path):
    links = json.loads((STORED / "cop.knnlab").read_text(encoding="utf-8"))["links"]
    setup, outcome = (
        {"lab": {"links": each}, "tab": "result", "study": "", "selected": []}
        for each in (links, [])
    )
    card = {"texts": {}, "right": None, "setup": setup, "outcome": outcome}
    lesson = {"page": 0, "revealed": False, "guess": None, "sequel": None, "cards": [card]}
    lab = opened(without_links("cop", "phase", 1) | {"lesson": lesson}, tmp_path)
    assert list(map(line_on_show, setup_labs(lab.document.lesson))) == ["start", "start"]
