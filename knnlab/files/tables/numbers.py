"""Numbers as people write them: decimal commas, thousands separators, units."""

import re
import unicodedata
from collections import Counter
from contextlib import suppress
from functools import lru_cache, partial

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.control import Control
from knnlab.files.reading import READING
from knnlab.files.tables.cells import JOINT, Cells, Heading, Numbers, TableColumn, lone_digits
from knnlab.files.tables.options import DECIMAL_MARKS
from knnlab.files.tables.text import excerpt, is_missing_number
from knnlab.i18n import Message, msg

# A unit that touches its number must be one of these, or "3ème" and "2B" would be numbers.
UNIT = re.compile(
    r"[%‰€$£¥]|°[CFK]?|[kcmμn]?m[23]?|[kmμ]?g|[cdm]?[lL]|m?s|min|h|km/h|m/s|k?W|k?Hz|lbs?|ans?|k€"
)
_AT_ONCE = 20_000  # characters
_OTHER = {".": ",", ",": "."}


def _pattern(mark: str) -> re.Pattern[str]:
    """Matches a number with this decimal mark: sign, currency, digits in thousands, unit."""
    point, gap = re.escape(mark), f"[ '’{_OTHER[mark]}]"
    whole = rf"[1-9]\d{{0,2}}(?:{gap}\d{{3}})+|\d+"
    return re.compile(
        rf"(?P<sign>[-+]?) ?(?P<money>[€$£¥]?) ?(?P<inner>-?)"
        rf"(?P<digits>(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?)"
        rf"(?:(?P<known>{UNIT.pattern})| (?P<unit>(?:[^\W\d_]|[%‰€$£¥°])\S{{0,9}}))?"
    )


_NUMBER = {mark: _pattern(mark) for mark in _OTHER}
_TO_PLAIN = {
    mark: str.maketrans({mark: "."} | dict.fromkeys(f" '’{other}"))
    for mark, other in _OTHER.items()
}
_SIGNS = str.maketrans("−–", "--")
_USUAL_GAP = re.compile(r"\x00(?:NA|\?)?(?![^\x00])")
_INFINITE = re.compile(r"[-+]?(inf|infinity|∞)", re.I)


def parse(cell: str, mark: str) -> tuple[float, str] | None:
    """The number and its unit; NaN if it is missing; None if the cell is something else."""
    text = cell.strip()
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = f"-{text[1:-1]}"
    if found := _NUMBER[mark].fullmatch(text):
        size = float(found["digits"].translate(_TO_PLAIN[mark]))
        unit = found["money"] or found["known"] or found["unit"] or ""
        return -size if "-" in (found["sign"], found["inner"]) else size, unit
    if is_missing_number(cell):
        return np.nan, ""
    return (np.inf, "") if _INFINITE.fullmatch(text) else None


@lru_cache(2048)  # the layout asks about the first rows many times
def _with_either_mark(cell: str) -> tuple[float, str] | None:
    return parse(cell, ".") or parse(cell, ",")


def is_number(cell: str) -> bool:
    """Whether the cell is a number, with either decimal mark. A missing value is not."""
    return (found := _with_either_mark(cell)) is not None and found[0] == found[0]


def is_word(cell: str) -> bool:
    """Whether the cell is neither a number nor a missing value."""
    return _with_either_mark(cell) is None


def _plain(piece: str, mark: str) -> Floats | None:
    """The values of a piece that holds only bare numbers and gaps, which NumPy reads quickly."""
    if (digits := lone_digits(piece)) is not None:
        return digits.astype(float)
    if _OTHER[mark] not in piece and piece.strip():
        read = partial(np.loadtxt, delimiter=JOINT, comments=None, ndmin=1)
        piece = piece.replace(mark, ".")
        with suppress(ValueError):
            return read([piece])
        with suppress(ValueError):
            return read([_USUAL_GAP.sub(f"{JOINT}nan", JOINT + piece)[1:]])
    return None


def looks_numeric(cells: Cells) -> bool:
    """Whether numbers are at least half of what is present, in a few pieces."""
    numbers = words = 0
    for piece in cells.pieces[:: max(1, len(cells.pieces) // 4)]:
        sample = piece.split(JOINT, 100)[:100]
        if (bare := _plain(JOINT.join(sample), ".")) is not None:
            numbers += int((~np.isnan(bare)).sum())
            continue
        for cell, count in Counter(sample).items():
            numbers += count * is_number(cell)
            words += count * is_word(cell)
    return numbers >= words


def _proof(mark: str) -> re.Pattern[str]:
    """Matches where `mark` must be the decimal mark: 1.5, 0.123, 1234.567, 1,234.567, 1,234,567."""
    point, other = re.escape(mark), re.escape(_OTHER[mark])
    return re.compile(
        rf"{point}(?=\d)(?:(?!\d{{3}}(?![\deE]))|(?<!\d.)|(?<=(?<!\d)0.)|(?<=\d{{4}}.)"
        rf"|(?<=\d[ \u00a0\u202f'’{other}]\d{{3}}.))|{other}\d{{3}}{other}\d"
    )


_PROOF = {mark: _proof(mark) for mark in _OTHER}


def proven_mark(cells: Cells) -> str | None:
    """The decimal mark, if the column itself leaves no doubt. Of two, the more frequent."""
    for piece in cells.pieces:
        if "." in piece or "," in piece:
            counts = {mark: len(proof.findall(piece)) for mark, proof in _PROOF.items()}
            if any(counts.values()):
                return max(counts, key=counts.__getitem__)
    return None


def read_numbers(cells: Cells, mark: str, control: Control) -> Numbers:
    """A column's values with this decimal mark, its unit, and the rows that do not fit."""
    parts, faults, start = [np.empty(0)], [], 0
    rows_in: dict[str, list[int]] = {}
    # The pieces of a wide table are too short to be worth a call of NumPy each.
    step = max(1, _AT_ONCE * len(cells.pieces) // (1 + sum(map(len, cells.pieces))))
    for first in range(0, len(cells.pieces), step):
        control.check()
        piece = JOINT.join(cells.pieces[first : first + step])
        values = _plain(piece, mark)
        if values is None:
            texts = piece.split(JOINT)
            meaning = {text: parse(text, mark) for text in set(texts)}
            values = np.full(len(texts), np.nan)
            for row, found in enumerate(map(meaning.__getitem__, texts)):
                if found is None:
                    faults.append(start + row)
                    continue
                values[row], unit = found
                if unit:
                    rows_in.setdefault(unit, []).append(start + row)
        parts.append(values)
        start += len(values)
    # 2 kg and 900 g are not 2 and 900: all but the usual unit are faults.
    unit = max(rows_in, key=lambda each: len(rows_in[each]), default="")
    faults += [row for other, rows in rows_in.items() if other != unit for row in rows]
    return Numbers(np.concatenate(parts), np.sort(np.array(faults, dtype=int)), unit, mark)


def typed_columns(
    columns: dict[Heading, Cells], separator: str | None, decimal: str | None, control: Control
) -> tuple[list[TableColumn], list[Message]]:
    """The columns, with their numbers if they hold some, and the doubts about decimal marks."""
    numeric = {heading: cells for heading, cells in columns.items() if looks_numeric(cells)}
    marks = dict.fromkeys(numeric, decimal or ".")
    doubts: list[Message] = []
    if decimal is None and any(cells.holds(",") for cells in numeric.values()):
        marks, doubts = _decimal_marks(numeric, separator)
    typed = []
    for done, (heading, cells) in enumerate(columns.items()):
        control.report(0.6 + 0.35 * done / len(columns), READING)
        numbers = read_numbers(cells, marks[heading], control) if heading in numeric else None
        typed.append(TableColumn(heading, cells, numbers))
    return typed, doubts


def _decimal_marks(
    columns: dict[Heading, Cells], separator: str | None
) -> tuple[dict[Heading, str], list[Message]]:
    """Each column's decimal mark. One of 1,234 and 5,678 follows the others, with a doubt."""
    proven = {heading: proven_mark(cells) for heading, cells in columns.items()}
    elsewhere = set(proven.values()) - {None}
    usual = "." if separator == "," else ","
    usual = elsewhere.pop() or usual if len(elsewhere) == 1 else usual
    marks, doubts = {}, []
    for heading, cells in columns.items():
        # A spreadsheet's own numbers always come with a point.
        settled = not cells.holds(",") and (usual == "." or not (separator and cells.holds(".")))
        marks[heading] = proven[heading] or ("." if settled else usual)
        if proven[heading] is None and not settled:
            marked = (c for c in cells if "," in c or "." in c)
            if example := next(marked, None):
                doubts.append(
                    msg(
                        "In column “{column}”, {cell} could be read in two ways. It is read with "
                        "a {mark}; choose the other decimal mark if that is wrong.",
                        column=heading.name,
                        cell=excerpt(example),
                        mark=DECIMAL_MARKS[usual],
                    )
                )
    return marks, doubts
