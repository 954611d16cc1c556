"""Every message in the source has a French translation with the same placeholders."""

import ast
import tomllib
from collections import defaultdict
from pathlib import Path
from string import Formatter

import pytest

from knnlab import i18n
from knnlab.i18n import listing, msg, number, plural

ROOT = Path(__file__).parents[1]
SOURCES = sorted((ROOT / "knnlab").rglob("*.py"))


def messages_in(path):
    """The English forms of each message: one, or singular and plural."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("msg", "tr", "plural"):
            forms = node.args[: 2 if node.func.id == "plural" else 1]
            assert all(isinstance(form, ast.Constant) for form in forms), (
                f"{path}:{node.lineno}: a message must be a literal, or it cannot be found"
            )
            yield [form.value for form in forms]


def placeholders(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(ROOT)))
def test_every_message_is_translated(path):
    french = i18n.catalogue("fr")
    messages = list(messages_in(path))
    assert [forms[0] for forms in messages if forms[0] not in french] == []
    for forms in messages:
        translated = french[forms[0]]
        translated = [translated] if isinstance(translated, str) else translated
        assert list(map(placeholders, translated)) == list(map(placeholders, forms)), forms


def test_no_translation_is_unused_or_given_twice():
    files = defaultdict(list)
    for path in (ROOT / "resources/locale/fr").glob("*.toml"):
        for english in tomllib.loads(path.read_text(encoding="utf-8")):
            files[english].append(path.name)
    used = {forms[0] for path in SOURCES for forms in messages_in(path)}
    assert {english: names for english, names in files.items() if english not in used} == {}
    assert {english: names for english, names in files.items() if len(names) > 1} == {}


def test_a_message_follows_the_language_after_it_is_made():
    message = msg("{items} and {last}", items=1.5, last="{a}.b")
    assert str(message) == "1.5 and {a}.b"
    i18n.set_language("fr_CA")
    assert str(message) == "1,5 et {a}.b"


def test_zero_is_singular_in_french_only():
    message = plural(
        "{count} row with a missing value is left out: {names}.", "{count} rows", 0, names="-"
    )
    assert str(message) == "0 rows"
    i18n.set_language("fr")
    assert str(message).startswith("0 ligne où")


@pytest.mark.parametrize(
    ("value", "spec", "english", "french"),
    [
        (2026, "", "2026", "2026"),
        (123456.7, "", "123,457", "123\u202f457"),
        (-0.123456, "", "−0.1235", "−0,1235"),
        (0.905, ".1%", "90.5%", "90,5\u00a0%"),
        (float("inf"), "", "∞", "∞"),
    ],
)
def test_numbers_are_written_as_the_reader_writes_them(value, spec, english, french):
    assert number(value, spec) == english
    i18n.set_language("fr")
    assert number(value, spec) == french


def test_a_long_listing_is_cut_short():
    assert str(listing("A")) == "A"
    assert str(listing("ABC")) == "A, B and C"
    assert str(listing("ABCDE", limit=2)) == "A, B and 3 more"
