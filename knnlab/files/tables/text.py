"""Users' text in a cell: missing values, and how text stays text."""

import re
import unicodedata
from collections.abc import Sequence, Set

from knnlab.i18n import Message, listing, msg

# Where a word is expected. "None" and "-" can be classes.
NO_TEXT = frozenset({"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "#N/A"})
_NO_NUMBER = re.compile(
    r"|\?+|[-–—.…~]+|n[./]?[acd]\.?|<na>|nan|null|none|nil|missing|\\n|#[a-z/0]+[!?]|#n/[ad]", re.I
)
# A spreadsheet would run the first as formulas, and turn the others into dates or drop their zeros.
_FORMULA = re.compile(r"[=+\-@＝＋－＠\s]")
_ALTERED = re.compile(r"\d+[-/]\d+|0\d+")
_SIGNED_NUMBER = re.compile(r"[-+]([\d .,]*|[\d.,]+[eE][-+]?\d+)")
COMMENT_MARKS = ("#", "%", "//", "```")


def is_missing_number(cell: str) -> bool:
    return _NO_NUMBER.fullmatch(cell.strip()) is not None


def no_class_marks(cells: Set[str]) -> Set[str]:
    """What stands for no class. Among codes in capitals, such as EU and AS, NA is one more."""
    others = cells - NO_TEXT
    codes = others and all(re.fullmatch("[A-Z]{2,4}", each) for each in others)
    return NO_TEXT - {"NA"} if codes and any(len(each) == 2 for each in others) else NO_TEXT


def _needs_guard(text: str) -> bool:
    bare = text.lstrip("'")
    risky = bare in NO_TEXT or _FORMULA.match(bare) or _ALTERED.fullmatch(bare)
    return bool(bare and risky) and not re.fullmatch(r"-\d+", bare)


def guarded(text: str) -> str:
    """The text, after the apostrophe that spreadsheets take for "this is text" if it needs one."""
    return f"'{text}" if _needs_guard(text) else text


def disarmed(text: str) -> str:
    """The text as it is, for a program to match, but guarded if a spreadsheet would run it."""
    is_formula = _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text)
    return guarded(text) if is_formula or text.startswith("'") else text


def cleaned(cell: str) -> str:
    """The text that a cell stands for. It undoes `guarded`."""
    text = cell.strip()
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\u00a0", " ")
    return text[1:] if text.startswith("'") and _needs_guard(text) else text


def folded(text: str) -> str:
    """Its words alone, without case or accents, for comparing names."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", bare.casefold())) or text


def quoted(names: Sequence[str], limit: int = 8) -> Message:
    shown = [msg("“{name}”", name=excerpt(name)) for name in names[:limit]]
    return listing(shown, len(names), limit)


def excerpt(cell: str) -> str:
    """A cell as a message shows it: short, on one line, and without control characters."""
    text = "".join(c if c.isprintable() else " " for c in cell.strip()[:41])
    return text if len(text) <= 40 else f"{text[:39]}…"


def number_text(value: float, mark: str) -> str:
    """A number with every digit and this decimal mark, or nothing for NaN."""
    return "" if value != value else repr(value).removesuffix(".0").replace(".", mark)
