"""Every message in the source has a French translation with the same placeholders."""

import ast
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import read_po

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


def french():
    """By English singular, the translated forms in the file that translators edit."""
    with (ROOT / "resources/locale/fr/LC_MESSAGES/knnlab.po").open("rb") as file:
        entries = [entry for entry in read_po(file) if entry.id]
    assert not [entry.id for entry in entries if entry.fuzzy]
    return {
        entry.id[0] if entry.pluralizable else entry.id: (
            list(entry.string) if entry.pluralizable else [entry.string]
        )
        for entry in entries
    }


def test_every_message_and_no_other_is_translated_with_its_placeholders():
    translations = {english: forms for english, forms in french().items() if all(forms)}
    messages = [forms for path in SOURCES for forms in messages_in(path)]
    assert {forms[0] for forms in messages} ^ translations.keys() == set()
    for forms in messages:
        translated = translations[forms[0]]
        assert list(map(placeholders, translated)) == list(map(placeholders, forms)), forms


def test_the_compiled_catalogue_is_up_to_date():
    compiled = i18n.catalogue("fr")
    for english, forms in french().items():
        plurals = [compiled.ngettext(english, "", count) for count in (1, 2)]
        assert forms == (plurals if len(forms) == 2 else [compiled.gettext(english)])


def test_a_message_follows_the_language_after_it_is_made():
    message = msg("{items} and {last}", items=1.5, last="{a}.b")
    assert str(message) == "1.5 and {a}.b"
    i18n.set_language("fr_CA")
    assert str(message) == "1,5 et {a}.b"


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_window_names_no_flag(language):
    i18n.set_language(language)
    for path in SOURCES:
        floor = path.relative_to(ROOT).parts[1]
        for forms in messages_in(path) if floor not in ("cli", "ui") else ():
            values = {name: 2 for form in forms for name, _ in placeholders(form)}
            message = i18n.Message(forms[0], values | {"count": 2}, *forms[1:])
            i18n.set_in_window(False)
            assert ("--" in str(message)) == ("--" in forms[0])
            i18n.set_in_window(True)
            assert "--" not in str(message)
    assert str(msg("{name} (--label).", name="a (--b)")) == "a (--b)."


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
