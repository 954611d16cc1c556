"""A lesson's HTML page, in a real browser."""

import json
import re
import sys
from dataclasses import replace

import pytest

from knnlab import i18n
from knnlab.cli import main
from knnlab.core.control import Control
from knnlab.document.model import Card, CardText, Lesson
from knnlab.document.view import Lab
from knnlab.examples.lessons import FOLDER, lesson_named
from knnlab.export.figure.style import PRESETS
from knnlab.export.web.lesson_page import save_lesson_page
from knnlab.files.lab import read_lab
from tests.export.web.test_player import CHROMIUM, IN_VIEW, browsing

in_a_browser = pytest.mark.skipif(
    sys.platform == "win32" or CHROMIUM is None, reason="needs Chromium and a POSIX shell"
)
MAP = "shapesOf(groupsOf(pool[steps[current].canvas]).flat()).find((s) => s?.kind == 'image')?.url"


def saved(lab, folder):
    save_lesson_page(lab, path := folder / "lesson.html", PRESETS["screen"], Control())
    return path


def choose(tab, place):
    tab.read(f"byId('choices').children[{place}].id = 'chosen'")
    tab.click("chosen")


@in_a_browser
def test_each_card_hides_its_answer_then_shows_the_map_that_it_speaks_of(tmp_path):
    lab, maps = lesson_named("3-choosing-k"), []
    with browsing(saved(lab, tmp_path), tmp_path / "profile") as tab:
        for card in lab.document.lesson.cards:
            tab.click("card-next")
            words = tab.read("document.body.innerText")
            assert card.text.task in words and card.text.answer not in words
            assert ("you need the knnlab program" in words) == card.is_action
            assert tab.read("steps.length") == 1
            for width, height in [(390, 720), (844, 340), (320, 568), (1024, 768)]:
                tab.resize(width, height)
                assert tab.read("document.documentElement.scrollWidth") <= width
                for part in ("#card-words", "#choices > :last-child", "#card-back", "#canvas"):
                    assert tab.read(IN_VIEW % part), (width, part)
            choose(tab, card.right or 0)
            words = tab.read("document.body.innerText")
            assert card.text.answer in words and ("Right!" in words) != card.is_action
            maps.append(tab.read(MAP))
        assert len({maps[0], maps[2], maps[3]} - {None}) == 3  # for k = 1, 49 and 6
        assert tab.read("sentence.textContent").startswith("The best k is 6")
        tab.press("Home")
        assert tab.read("[+scrubber.value, +scrubber.max > 49]") == [0, True]


@in_a_browser
def test_a_teachers_text_stays_text(tmp_path, document, awkward_names):
    text = CardText(" ".join(awkward_names), awkward_names, "<img src=x onerror=alert(1)>")
    lab = Lab(replace(document, lesson=Lesson((Card({"fr": text}, right=0),))))
    with browsing(saved(lab, tmp_path), tmp_path / "profile") as tab:
        tab.click("card-next")
        assert tab.read("[...choices.children].map((each) => each.innerText)") == [*awkward_names]
        choose(tab, 3)
        assert tab.read("byId('card-words').innerText") == f"Not so. {text.answer}"


@pytest.mark.parametrize(
    ("flags", "has_cards"), [([], True), (["-k", "9"], False), (["--level", "phase"], False)]
)
def test_the_command_writes_the_cards_unless_a_flag_asks_for_one_run(tmp_path, flags, has_cards):
    out = tmp_path / "page.html"
    assert main(["animate", str(FOLDER / "5-scale.knnlab"), "--out", str(out), *flags]) == 0
    assert ('id="cards"' in out.read_text(encoding="utf-8")) == has_cards


def tap_twice(tab, first, second):
    """Both taps are made before either is handled, so a busy machine does not part them."""
    tab.wait_for("performance.now() > tapped + 600")
    tab.read("var taps = [1, 2].map(() => new MouseEvent('click', {bubbles: true})); 0")
    tab.read(f"{first}.dispatchEvent(taps[0]); {second}.dispatchEvent(taps[1])")


def clips_of(path):
    page = path.read_text(encoding="utf-8")
    return json.loads(re.search(r'id="run" type="application/json">(.*?)</script>', page)[1])[
        "clips"
    ]


@in_a_browser
def test_a_second_tap_skips_nothing_and_a_long_card_starts_at_its_top(tmp_path, document):
    long = CardText("\n".join(f"Line {n}" for n in range(40)), (), "\n".join("Because" * 9))
    cards = Card({"en": long}), Card({"en": CardText("Short", (), "So")})
    lab = Lab(replace(document, lesson=Lesson(cards)))
    with browsing(saved(lab, tmp_path), tmp_path / "profile") as tab:
        tab.resize(320, 568)
        tap_twice(tab, "byId('card-next')", "byId('card-next')")
        assert tab.read("byId('card-text').innerText") == long.task
        tab.read("byId('card-words').scrollTop = 9999")
        tap_twice(tab, "choices.firstChild", "byId('card-next')")
        assert tab.read("[verdict.innerText, byId('card-words').scrollTop]") == ["Answer: ", 0]
        tab.click("card-next")
        assert tab.read("byId('card-words').scrollHeight == byId('card-words').clientHeight")


@in_a_browser
def test_a_remote_goes_through_a_lesson_to_its_end_and_the_picture_keeps_its_shape(tmp_path):
    i18n.set_language("fr")
    lab = lesson_named("7-links")
    texts = [text for c in lab.document.lesson.cards for text in (c.text.task, c.text.answer)]
    with browsing(saved(lab, tmp_path), tmp_path / "profile") as tab:
        for width, height in [(390, 664), (844, 340), (1280, 600), (1100, 720)]:
            tab.resize(width, height)
            shapes, is_phone = set(), min(width, height) < 500
            for text in texts:
                tab.press("PageDown")
                assert tab.read("byId('card-text').textContent") == text
                shapes.add(tab.read("pagesFor(canvas)[1] + canvas.clientWidth"))
                lit = "#lit" if is_phone else "[aria-current]"
                assert tab.read(IN_VIEW % lit), (width, text)
            assert len(shapes) == 1
            tab.press("PageDown")
            assert tab.read("byId('card-text').textContent") == "La leçon est terminée."
            tab.press("PageUp")
            tab.press("PageUp")
            assert tab.read("byId('card-text').textContent") == texts[-2]
            tab.click("card-next")
            tab.click("card-next")
            assert tab.read("byId('card-next').textContent") == "Commencer"


@pytest.mark.parametrize(
    ("name", "answer", "kept", "secret"),
    [
        ("2-voting", 1, "from X16 to X15", "gets class"),
        ("3-choosing-k", 2, "With k = 1,", "The best k"),
        ("11-digits", 2, "X201 gets class", "X202"),
    ],
)
def test_an_answer_stops_short_of_what_a_later_card_asks(tmp_path, name, answer, kept, secret):
    clip = clips_of(saved(lesson_named(name), tmp_path))[2 * answer]
    told = " ".join(step["sentence"] for step in clip["steps"])
    assert kept in told and secret not in told


def test_our_lessons_have_french_axes_and_a_teachers_names_are_left_alone(tmp_path):
    i18n.set_language("fr")
    ours = read_lab(FOLDER / "5-scale.knnlab")
    assert "mass (kg)" not in saved(ours, tmp_path).read_text(encoding="utf-8")
    theirs = Lab(replace(ours.document, notes={}), ours.view)
    assert "mass (kg)" in saved(theirs, tmp_path).read_text(encoding="utf-8")


def test_too_many_steps_are_refused_with_the_flags_that_mend_it(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("knnlab.export.animation.MOST_STEPS", 3)
    words = "animate", str(FOLDER / "7-links.knnlab"), "--level", "point"
    assert main([*words, "--out", str(tmp_path / "run.html")]) != 0
    assert {"--level", "--first", "--last"} <= set(capsys.readouterr().err.split())
