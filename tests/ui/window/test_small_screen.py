"""What goes wrong first on a projector of 1024 × 768."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from knnlab.document.view import Lab, View
from knnlab.examples.samples import make_sample
from knnlab.ui.canvas.axes import AxesBar
from knnlab.ui.compare.dialog import show_compare

POINTS = [(1, 1), (2, 1), (1, 2), (8, 8), (9, 8), (8, 9)]


@pytest.fixture
def user(user):
    user.choose("Français")
    user.window.resize(1024, 750)
    user.settle()
    return user


def test_the_comparison_fits(user):
    user.open(POINTS, algorithm="cop")
    dialog = show_compare(user.session, user.window)
    user.settle()
    assert dialog.minimumSizeHint().width() <= 1000
    dialog.close()


def test_no_menu_is_a_long_list(user):
    for menu in user.window.menus.findChildren(QMenu):
        menu.aboutToShow.emit()
        assert sum(not each.isSeparator() for each in menu.actions()) <= 16, menu.title()


def test_a_study_opens_without_moving_its_button(user):
    user.open(POINTS, algorithm="cop", k=2)
    opener = user.show_tab("result").openers["counts"]
    user.run_to_end()
    user.settle()
    place = opener.mapToGlobal(QPoint())
    user.push(opener)
    user.settle()
    assert user.panel.pseudocode.isHidden() and opener.mapToGlobal(QPoint()) == place


def test_a_button_swaps_the_table_and_the_plot_that_do_not_both_fit(user):
    user.open([*POINTS, (5, 5)], [0, 0, 0, 1, 1, 1, -1], k=3)
    panel = user.show_tab("result")
    user.run_to_end()
    user.keys("Left", "Left")
    user.settle()
    shown = panel.calculation.isVisible(), panel.plot.isVisible()
    assert sum(shown) == 1 and panel.swap.isVisible()
    user.push(panel.swap)
    assert (panel.plot.isVisible(), panel.calculation.isVisible()) == shown


def test_a_reduction_names_no_column_and_gives_the_same_two_back(user):
    user.session.open(Lab(make_sample("iris")))
    user.session.set_view(axes=(2, 3))
    bar = user.window.findChild(AxesBar)
    bar.reductions["pca"].click()
    assert bar.across.currentText() == bar.up.currentText() == ""
    bar.reductions["pca"].click()
    assert user.session.view.axes == (2, 3)
    bar.reductions["pca"].click()
    QTest.keyClick(bar.up, Qt.Key.Key_Down)  # picking a column leaves the reduction
    assert user.session.view.axes == (1, 0) and not bar.reductions["pca"].isChecked()


def test_pictures_offer_no_column_until_their_reduction_is_left(user):
    user.session.open(Lab(make_sample("digits"), View(axes=None)))
    bar = user.window.findChild(AxesBar)
    assert bar.isVisible() and not bar.across.isVisible()
    bar.reductions["pca"].click()
    assert bar.across.isVisible() and bar.up.currentIndex() == 1
