"""How many clusters, the silhouettes and the members, in the Result tab."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from knnlab.core.links import Links
from knnlab.document import edits
from knnlab.ui.result.summary import ResultState

THREE_GROUPS = [(x + dx, y + dy) for x, y in [(1, 1), (8, 2), (4, 8)] for dx, dy in np.eye(3, 2)]


@pytest.fixture
def panel(user):
    user.open(THREE_GROUPS, algorithm="cop", k=5)
    return user.show_tab("result")


def opened(user, panel, key):
    user.session.remember(ResultState, scores_unfolded=True)
    user.push(panel.openers[key])
    user.settle()
    return panel.studies[key]


def click(user, plot, x, y):
    spot = plot.position_of(np.array([x, y])).toPoint()
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    user.settle()


def test_a_click_on_the_curve_sets_k_and_the_curve_stays(user, panel):
    user.run_to_end()
    study = opened(user, panel, "counts")
    scan = study._current
    assert "highest with k = 3" in study.status.text()
    for k in (4, 3):
        click(user, study.plots[1], k, 0.5)
        assert user.document.settings.parameters.k == k
        assert user.session.run.result.sse == pytest.approx(scan.trials[k - 1].sse)
    assert study.isVisible() and study._current is scan
    user.session.undo()
    assert user.document.settings.parameters.k == 4


def test_the_curve_follows_the_links_and_says_why_a_k_is_forbidden(user, panel):
    study = opened(user, panel, "counts")
    triangle = Links.of([(0, 3), (3, 6), (0, 6)], False)
    user.session.edit("link", edits.add_links(user.document, triangle))
    user.settle()
    assert [entry.text for entry in study.plots[0].shown.legend] == ["Forbidden by the links"]
    click(user, study.plots[1], 2, 0.5)
    assert user.document.settings.parameters.k == 5 and "X7" in study.status.text()


def test_a_cancelled_scan_waits_to_be_asked_again(user, panel):
    user.push(panel.openers["counts"])
    user.session.jobs.cancel("cluster counts")
    user.settle()
    study = panel.studies["counts"]
    assert (study.status.text(), study.export.isEnabled()) == ("Cancelled.", False)
    user.push(study.again)
    user.settle()
    assert study.export.isEnabled()


def test_a_bar_or_a_member_selects_its_point(user, panel):
    user.session.edit("k", edits.set_options(user.document, k=3))
    user.run_to_end()
    study = opened(user, panel, "silhouettes")
    found = study.shown[1]
    click(user, study.plot, 0.3, -found.places[4])
    assert user.session.selection.rows.tolist() == [found.rows[4]]
    study = opened(user, panel, "members")
    typical = next(each for each in study.findChildren(QLabel) if "href" in each.text())
    QTest.mouseClick(typical, Qt.MouseButton.LeftButton, pos=QPoint(5, typical.height() // 2))
    assert user.session.selection.rows.tolist() == [study.shown[1][0].typical[0]]
    user.push(panel.openers["members"])
    assert panel.scores.isVisible()


def test_the_harder_scores_wait_to_be_asked_for(user, panel):
    user.run_to_end()
    silhouette = panel.scores.values["silhouette"]
    assert not silhouette.isVisible()
    user.push(panel.scores.more)
    user.settle()
    assert silhouette.isVisible() and -1 <= float(silhouette.text()) <= 1
