"""The teacher shapes the worksheet, and the key follows what is printed."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest

from knnlab.core.errors import InputError
from knnlab.core.narration.calculation import Part
from knnlab.document import edits
from knnlab.examples.samples import make_sample
from knnlab.export.worksheet.pages import written
from knnlab.scene.shapes import Markers
from tests.core.neighbours.oracle import labelled
from tests.export.worksheet.test_worksheet import VOTE, pages_of, words

NUMBER = r"(−?[\d.]+)"


def text_of(document, **choices):
    asking, _, answers = " ".join(map(words, pages_of(document, **choices))).partition("Answers")
    return asking, answers


def floats(texts):
    return [float(each.replace("−", "-")) for each in texts]


def test_title_instructions_parts_plot_and_key():
    left_out = frozenset({Part.DISTANCES, Part.VOTES})
    shape = {"title": "TP $1$", "instructions": "In pairs.\n\nNo <b>phones</b>.", "plot": False}
    asking, answers = text_of(VOTE, left_out=left_out, **shape)
    assert re.match(r"TP \$1\$ .* In pairs. No <b>phones</b>.", asking)
    assert "X1 1.6 4.6 A 3.42" in asking and "Rank" not in asking and "votes" not in asking
    assert "2. Which class" in asking and re.search(r"2\. [^.]*\. So X4 gets", answers)
    (page,) = pages_of(VOTE, key=False, **shape)
    assert not page.panels


def test_the_axes_are_named_beside_the_plot():
    (panel,) = pages_of(VOTE)[0].panels
    (name,) = (each for each in panel.labels() if each.texts == ("x",))
    assert 0 < panel.box.bottom - name.xy[0, 1] < 40


def test_the_key_is_that_of_the_chosen_rows_and_queries():
    asking, answers = text_of(VOTE, rows=(0, 2), queries=(3, 4))
    assert "X2" not in asking + answers and "5. X5 is at (0, 0)" in asking
    assert "X4 gets class “A”" in answers  # with X2, it would be B


def test_a_pupil_finds_the_key_from_the_printed_values_of_a_wide_scaled_table():
    document = edits.configure(make_sample("breast_cancer"), scale="standard")
    asking, answers = text_of(document, decimals=3, plot=False)
    query = floats(re.search(rf"is at \({NUMBER}, {NUMBER}\)", asking).groups())
    rows = re.findall(rf"X\d+ {NUMBER} {NUMBER} ", asking)
    results = floats(re.findall(rf"(?:nign|nant) (?:√.*?= )?{NUMBER} \d", answers))
    assert len(rows) == 12 and "scaled values" in asking
    assert results == pytest.approx([math.dist(query, floats(row)) for row in rows], abs=5.01e-4)


def test_stacked_and_outlying_rows_do_not_make_a_smear():
    rng = np.random.default_rng(0)
    points = np.column_stack([rng.choice([0, 0, 0, 0, 3, 5, 9], 500), rng.choice(8, 500)]) * 1.0
    points[7] = 900, 4
    (asking, _) = pages_of(labelled(points, rng.choice(["A", "B"], 500).tolist(), [(0, 1)]))
    shapes = asking.panels[0].scene.shapes
    (drawn,) = (s.xy for s in shapes if isinstance(s, Markers) and s.key == "points")
    assert len(np.unique(drawn, axis=0)) == 13 and drawn.max() < 10


def test_no_number_is_cut_in_the_widest_table():
    document = edits.configure(make_sample("breast_cancer"), algorithm="kmeans")
    document = edits.set_options(replace(document, values=document.values * -1234.5), k=5)
    asking, answers = text_of(document, columns=(0, 1, 2, 3, 23), decimals=4, plot=False)
    assert "C5" in asking and not re.search(r"\d…", asking + answers)


def test_a_second_iteration_starts_from_the_rounded_means_and_does_not_give_them_away():
    document = edits.configure(labelled([0, 1, 1, 7], "AAAA"), algorithm="kmeans")
    document = edits.set_start(edits.set_options(document, k=2), np.array([(0.0, 0), (6, 0)]))
    asking, answers = text_of(document, iterations=5, decimals=1)
    assert asking.count("the means that you have just found") == 1 and "0.7" not in asking
    assert "√((7 − 0.7)² + (0 − 0)²) = 6.3" in answers
    asking, _ = text_of(document, iterations=2, decimals=1, left_out=frozenset({Part.MEANS}))
    assert "C1 (0.7, 0)" in asking


def test_halves_round_up_and_false_ties_get_more_decimals():
    assert [written(each, 2) for each in (2.125, 1.005, 3.0, 2.999)] == [
        "2.13",
        "1.01",
        "3",
        "3.00",
    ]
    assert written(1.2312, 2, [1.2339, 1.2312]) == "1.231"


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"columns": ()}, "columns"),
        ({"queries": ()}, "query"),
        ({"left_out": frozenset(Part)}, "question"),
        ({"count": 2}, "k = 3"),
    ],
)
def test_an_impossible_shape_names_its_cause(choices, cause):
    with pytest.raises(InputError, match=cause):
        pages_of(edits.set_options(VOTE, k=3), **choices)
