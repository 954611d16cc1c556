"""Users' text in a cell: what stands for a missing value, and how text stays text."""

import re
import unicodedata

# Where a word is expected. "None" and "-" can be classes.
NO_TEXT = frozenset({"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "#N/A"})
_NO_NUMBER = re.compile(
    r"|\?+|[-–—.…]+|n[./]?[acd]\.?|<na>|nan|null|none|nil|missing|\\n|#[a-z/0]+[!?]|#n/[ad]", re.I
)
# A spreadsheet would run these as formulas, turn them into dates, or drop their zeros.
_AT_RISK = re.compile(r"(?!-\d+\Z)[=+\-@＝＋－＠\s]|\d+[-/]\d+\Z|0\d+\Z")


def is_missing_number(cell: str) -> bool:
    return _NO_NUMBER.fullmatch(cell.strip()) is not None


def _needs_guard(text: str) -> bool:
    bare = text.lstrip("'")
    return bool(bare) and (bare in NO_TEXT or _AT_RISK.match(bare) is not None)


def guarded(text: str) -> str:
    """With the leading apostrophe that spreadsheets take for "this is text", if it needs one."""
    return f"'{text}" if _needs_guard(text) else text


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


def excerpt(cell: str) -> str:
    """Short enough for a message, on one line, and without control characters."""
    text = "".join(c if c.isprintable() else " " for c in cell.strip()[:41])
    return text if len(text) <= 40 else f"{text[:39]}…"
