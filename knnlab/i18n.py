"""Translatable messages.

The English text is the key to a gettext catalogue in `resources/locale/`. A `Message` is put
into words only when shown, so a recorded run follows a change of language.

A message says what to do in words that suit everyone, and gives its flags in brackets. The window
leaves out “(--flag)”, and has the control that does the same beside the message.
"""

import gettext
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from numbers import Integral, Real
from string import Formatter

from knnlab.locations import RESOURCES

LANGUAGES = {"en": "English", "fr": "Français"}
_language = "en"
_in_window = False
_FLAGS = re.compile(r" \(--[^)]*\)")


def language() -> str:
    return _language


def set_language(code: str) -> None:
    """Choose the language from a code such as `fr` or `fr_CA`; unknown ones give English."""
    global _language
    _language = code[:2].lower() if code[:2].lower() in LANGUAGES else "en"


def set_in_window(in_window: bool) -> None:
    global _in_window
    _in_window = in_window


@cache
def catalogue(code: str) -> gettext.NullTranslations:
    return gettext.translation("knnlab", RESOURCES / "locale", [code], fallback=code == "en")


@cache
def _number_signs(code: str) -> dict[int, str]:
    """What the language writes for English's decimal point, thousands comma and percent sign."""
    from babel import numbers

    percent = numbers.format_percent(0, locale=code).removeprefix("0")
    return str.maketrans(
        {".": numbers.get_decimal_symbol(code), ",": numbers.get_group_symbol(code), "%": percent}
    )


def number(value: float, spec: str = "") -> str:
    """Write a number for the reader: four significant digits, unless `spec` says otherwise."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if not spec:
        whole = isinstance(value, Integral) or 1e4 <= abs(value) < 1e15
        spec = ".4g" if not whole else ",.0f" if abs(value) >= 1e4 else ".0f"
    text = format(value + 0, spec).replace("-", "−")
    # Babel stays unloaded for the whole numbers that a window starts with.
    plain = _language == "en" or text.removeprefix("−").isdecimal()
    return text if plain else text.translate(_number_signs(_language))


class _ReaderFormatter(Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, Real):
            return number(value, format_spec)  # type: ignore[arg-type]
        return str(value)


@dataclass(frozen=True)
class Message:
    """Words in no language yet. Values may be numbers, users' text or other messages."""

    text: str
    values: Mapping[str, object] = field(default_factory=dict, hash=False)
    plural_text: str | None = None

    def __str__(self) -> str:
        template = _FLAGS.sub("", self._template()) if _in_window else self._template()
        return _ReaderFormatter().vformat(template, (), self.values)

    def _template(self) -> str:
        if self.plural_text is None:
            # gettext keeps its header under the empty text.
            return self.text and catalogue(_language).gettext(self.text)
        count = self.values["count"]
        assert isinstance(count, int)
        return catalogue(_language).ngettext(self.text, self.plural_text, count)


# What a label, a title or a cell may be: a message, or users' text, which is never translated.
Text = Message | str


def msg(text: str, /, **values: object) -> Message:
    """A message with `{placeholders}`; numbers take format specs such as `{share:.0%}`."""
    return Message(text, values)


def plural(one: str, many: str, count: int, /, **values: object) -> Message:
    """A message whose wording depends on `{count}`."""
    return Message(one, {**values, "count": int(count)}, many)


def tr(text: str, /, **values: object) -> str:
    """A message put into words now."""
    return str(Message(text, values))


def joined(parts: Iterable[object], separator: str = " ") -> Message:
    """Several messages, such as sentences, as one."""
    values = {f"part{index}": part for index, part in enumerate(parts)}
    return Message(separator.join(f"{{{name}}}" for name in values), values)


def listing(items: Iterable[object], total: int | None = None, limit: int = 6) -> Message:
    """ "A, B and C", or "A, B and 5 more". With `total`, `items` may be only the first few."""
    shown = list(items)
    total = len(shown) if total is None else total
    shown = shown[:limit]
    if total > len(shown):
        return plural(
            "{items} and {count} more",
            "{items} and {count} more",
            total - len(shown),
            items=joined(shown, ", "),
        )
    if len(shown) < 2:
        return joined(shown)
    return msg("{items} and {last}", items=joined(shown[:-1], ", "), last=shown[-1])
