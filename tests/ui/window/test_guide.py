"""The manual that F1 opens."""

import re

import pytest
from PySide6.QtCore import QPoint, QUrl
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from knnlab.locations import MANUAL
from knnlab.scene.appearance import DARK, LIGHT
from knnlab.ui.window.guide import Guide, Page
from tests.ui.driver import LEFT


def opened(user):
    user.window.activateWindow()
    user.settle()
    user.keys("F1")
    user.settle()
    (guide,) = (each for each in QApplication.topLevelWidgets() if isinstance(each, Guide))
    assert guide.isVisible()
    return guide.findChild(Page)


def follow(page, words):
    cursor = page.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 1)
    page.setTextCursor(cursor)
    QTest.mouseClick(page.viewport(), LEFT, pos=page.cursorRect().center() + QPoint(2, 0))


def press(page, text):
    buttons = page.window().findChildren(QPushButton)
    QTest.mouseClick(next(each for each in buttons if each.text() == text), LEFT)


def title(page):
    return page.document().firstBlock().text()


def test_f1_follows_the_language_and_keeps_the_page(user):
    follow(opened(user), "first five minutes")
    press(opened(user), "Close")
    assert title(opened(user)) == "The first five minutes"
    user.choose("Français")
    assert title(opened(user)) == "Guide de knnlab"


def test_it_follows_the_theme_while_it_is_open(user):
    def button_colour():
        button = page.window().findChild(QPushButton)
        return button.grab().toImage().pixelColor(5, button.height() // 2).name()

    page = opened(user)
    assert button_colour() == LIGHT.panel  # Back is disabled
    user.window.prefer(theme="dark")
    user.settle()
    assert button_colour() == DARK.panel


def test_a_link_leads_to_a_heading_of_the_reference_and_back(user):
    follow(page := opened(user), "Split a class")
    follow(page, "links from a file")
    assert title(page) == "Constraints"
    assert page.cursorForPosition(QPoint(40, 12)).block().text() == "Constraint files"
    press(page, "Back")
    assert title(page) == "Split a class into groups"
    press(page, "Contents")
    assert title(page) == "Guide to knnlab"


def test_a_link_to_a_heading_of_the_same_page_goes_there(user, tmp_path):
    filler = "\n\nWords." * 99
    (path := tmp_path / "page.md").write_text(f"[Down](#cop-k){filler}\n\n## `cop`: k{filler}")
    (page := opened(user)).setSource(QUrl.fromLocalFile(path))
    follow(page, "Down")
    assert page.cursorForPosition(QPoint(40, 12)).block().text() == "cop: k"


def test_a_link_to_a_file_of_the_source_leaves_the_page(user):
    (page := opened(user)).setSource(QUrl("../../../pyproject.toml"))
    assert title(page) == "Guide to knnlab"


@pytest.mark.parametrize("width", [420, 900])
def test_pictures_fill_the_width_and_no_more(user, width):
    follow(page := opened(user), "first five minutes")
    page.window().resize(width, 600)
    user.settle()
    block = page.document().firstBlock().next()
    assert 0.8 * width < block.layout().lineAt(0).naturalTextWidth() < page.viewport().width()
    assert page.horizontalScrollBar().maximum() == 0


def test_links_take_the_colour_of_a_new_theme(user):
    page = opened(user)
    user.choose("Dark")
    link = QTextCursor(page.document().find("first five")).charFormat()
    assert link.foreground().color().name() == user.session.appearance.theme.accent


def test_the_guide_links_only_to_what_is_installed_with_it():
    for path in MANUAL.glob("guide/*/*.md"):
        for target in re.findall(r"\]\(([^)#]+)", path.read_text(encoding="utf-8")):
            assert (path.parent / target).resolve().is_relative_to(MANUAL.resolve()), target
