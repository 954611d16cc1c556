"""The window, with clusterers that have no k or find their own."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from knnlab.core.clustering import OptionalKParameters
from knnlab.document import edits
from knnlab.document.model import Column
from knnlab.ui.compare.dialog import show_compare
from tests.other_methods import islands

pytestmark = pytest.mark.usefixtures("other_methods")
POINTS = [[1, 1], [2, 1], [5, 5], [6, 5], [8, 9], [9, 9], [9, 1]]


def test_links_questions_and_comparison_need_no_k(user, monkeypatch):
    monkeypatch.setattr("knnlab.ui.ask.loop.READING_SECONDS", 0)
    user.open(POINTS, algorithm="islands")
    assert "k" not in user.panel.method.forms[0].fields
    links = user.show_tab("constraints")
    user.keys("M")
    user.drag(POINTS[0], POINTS[2])
    user.keys("C")
    user.drag(POINTS[2], POINTS[4])
    user.push(links.implied)
    user.settle()
    assert links.verdict.text() == "2 links: no conflict"
    assert user.session.display.implied.links.pairs.tolist() == [[0, 4]]
    user.drag(POINTS[1], POINTS[3])

    ask = user.show_tab("ask")
    user.settle()
    user.push(ask.asking.different)
    user.settle()
    assert len(user.document.links) == 4

    dialog = show_compare(user.session, user.window)
    user.settle()
    assert len(set(dialog.outcomes["islands"].run.result.labels)) == 3
    dialog.close()


def test_an_automatic_k_shows_the_number_found(user, monkeypatch):
    @dataclass(frozen=True, kw_only=True)
    class Both(OptionalKParameters, islands.IslandParameters):
        pass

    monkeypatch.setattr(islands, "ALGORITHM", replace(islands.ALGORITHM, parameters=Both))
    user.open(POINTS, algorithm="islands")
    field = user.panel.method.forms[0].fields["k"]
    assert (field.check.isChecked(), field.spin.text()) == (True, "")
    user.run_to_end()
    assert (field.check.isChecked(), field.spin.text(), field.slider.value()) == (True, "4", 4)
    field.check.click()
    assert user.document.settings.parameters.k == 4


def test_a_column_can_keep_rows_in_one_fold(user):
    user.open(POINTS, [0, 0, 0, 1, 1, 1, 1], algorithm="choose_k")
    user.push(user.panel.method.more_button)
    assert "group" not in user.panel.method.forms[1].fields
    video = Column("video", np.array(list("aabbccd"), dtype=object))
    user.session.edit("", replace(user.document, other_columns=(video,)))
    for position, group in ((1, "video"), (0, None)):
        user.panel.method.forms[1].fields["group"].choices.activated.emit(position)
        assert user.document.settings.group == group
    user.session.edit("", edits.configure(user.document, algorithm="kmeans"))
    assert "group" not in user.panel.method.forms[1].fields
