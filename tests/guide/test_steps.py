"""Each page of the guide says what its walk does, in the words of the window."""

import re

import pytest

from knnlab.i18n import LANGUAGES
from knnlab.locations import MANUAL
from knnlab.ui.ask import loop as questions
from tests.guide.reader import reading
from tests.guide.walks import WALKS
from tests.ui.conftest import _own_settings  # noqa: F401 (a fixture)

each_language = pytest.mark.parametrize("language", LANGUAGES)


def text_of(language, page):
    return (MANUAL / "guide" / language / f"{page}.md").read_text(encoding="utf-8")


def pictures_in(text):
    return re.findall(r"\(pictures/(.+)\.png\)", text)


@each_language
@pytest.mark.parametrize("page", WALKS)
def test_the_steps_can_be_followed(page, language, qapp, tmp_path, monkeypatch, request):
    qapp.setStyle("Fusion")
    monkeypatch.setattr(questions, "READING_SECONDS", 0)
    if page == "sorting":
        request.getfixturevalue("hub")
    (folder := tmp_path / "reader").mkdir()
    with reading(language, folder) as reader:
        WALKS[page](reader)
    text = text_of(language, page)
    bold = [name for path in re.findall(r"\*\*([^*]+)\*\*", text) for name in path.split(" › ")]
    assert set(bold) - reader.seen - set(reader.used) == set(), "not in the window"
    unread, clicked = iter(bold), dict.fromkeys(reader.used)
    assert [name for name in clicked if name not in unread] == [], "not in the page's order"
    assert sorted(pictures_in(text)) == sorted(reader.pictures)


@each_language
def test_the_index_lists_every_page_and_every_picture_is_shown(language):
    folder = MANUAL / "guide" / language
    assert re.findall(r"\]\(([\w-]+)\.md\)", text_of(language, "index")) == [*WALKS]
    assert {path.stem for path in folder.glob("*.md")} == {"index", *WALKS}
    shown = {name for page in WALKS for name in pictures_in(text_of(language, page))}
    assert {path.stem for path in folder.glob("pictures/*")} == shown
