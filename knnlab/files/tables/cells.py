"""What the stages of reading hand to one another: rows of text, then named columns of cells."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache, cached_property
from itertools import compress, islice

import numpy as np

from knnlab.core.arrays import Floats, Ints, Texts
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.files.tables.text import cleaned, no_class_marks
from knnlab.i18n import Message, msg

Row = list[str]
JOINT = "\0"  # no cell holds it
FIRST_ROWS = 200  # the first batch, from which the layout is guessed


def batch_size(width: int) -> int:
    """How many rows to handle at once: a millisecond of work, so other threads never wait long."""
    return max(50, 6000 // max(width, 1))


def filled(row: Row) -> list[str]:
    """The cells that are not blank, stripped."""
    return [cell for cell in map(str.strip, row) if cell]


def extent(row: Row) -> int:
    """The length of a row without the empty cells at its end."""
    return next((size for size in range(len(row), 0, -1) if row[size - 1].strip()), 0)


def lone_digits(piece: str) -> Ints | None:
    """The cells of a piece, if each is one digit: flags and classes are, and need no parsing."""
    if piece[-2:-1] != JOINT or len(piece) != 2 * piece.count(JOINT) + 1:
        return None
    digits = piece[::2].encode(errors="replace")
    return np.frombuffer(digits, np.int8) - ord("0") if digits.isdigit() else None


class Batch:
    """Some consecutive rows of a file. Iterating gives each row's line and its cells."""

    def __init__(self, rows: list[Row] | None = None, lines: Ints | None = None) -> None:
        self.rows = rows or []
        self.lines = np.arange(0) if lines is None else lines  # where each row starts, from 1

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        return zip(self.lines.tolist(), self.rows, strict=True)

    def __getitem__(self, part: slice) -> "Batch":
        return Batch(self.rows[part], self.lines[part])

    def __add__(self, other: "Batch") -> "Batch":
        return Batch(self.rows + other.rows, np.concatenate([self.lines, other.lines]))

    def where(self, kept: Iterable[object]) -> "Batch":
        mask = list(map(bool, kept))
        return Batch(list(compress(self.rows, mask)), self.lines[np.array(mask, dtype=bool)])


class Block(Batch):
    """Many rows of one width, none blank or like a comment, held as a piece of text a column.

    Most of a long file goes by in blocks, since a list for each row would take most of the time.
    """

    def __init__(self, pieces: list[str], lines: Ints) -> None:
        self.pieces, self.lines = pieces, lines

    @cached_property
    def rows(self) -> list[Row]:  # type: ignore[override]
        return list(map(list, zip(*(piece.split(JOINT) for piece in self.pieces), strict=True)))


class Use(Enum):
    """What a column is for."""

    FEATURE = auto()
    CATEGORY = auto()  # a feature whose values are alike or not
    LABEL = auto()
    NAME = auto()
    ROLE = auto()  # data, validation or query, as knnlab writes them
    TEXT = auto()  # shown for the row
    WORDS = auto()  # a text whose meaning or words are the only features
    PICTURE = auto()  # the path of the row's picture
    IGNORED = auto()


USE_NAMES = {
    Use.FEATURE: msg("Feature"),
    Use.CATEGORY: msg("Categories"),
    Use.LABEL: msg("Label"),
    Use.NAME: msg("Name"),
    Use.TEXT: msg("Text"),
    Use.WORDS: msg("Compared text"),
    Use.PICTURE: msg("Picture"),
    Use.IGNORED: msg("Ignored"),
}
MEASURED = (Use.FEATURE, Use.CATEGORY)


def reassigned(uses: Sequence[Use], column: int, use: Use) -> list[Use]:
    """With this use for one column. Those that cannot keep theirs beside it give way."""
    gives_way = {use: Use.IGNORED} if use not in MEASURED else {Use.WORDS: Use.TEXT}
    if use in (Use.TEXT, Use.WORDS):
        gives_way = dict.fromkeys((Use.TEXT, Use.WORDS), Use.IGNORED)
    if use is Use.WORDS:
        gives_way |= dict.fromkeys(MEASURED, Use.IGNORED)
    return [use if at == column else gives_way.get(old, old) for at, old in enumerate(uses)]


@dataclass(frozen=True)
class Heading:
    """A column's name, and what its file declares about it."""

    name: str
    use: Use | None = None
    nominal: bool | None = None  # its values are categories, even if they look like numbers
    free_text: bool = False  # nominal, but texts or dates and not categories
    unnamed: bool = False  # its name was made from its position


@dataclass(frozen=True, eq=False)
class FileRows:
    """The rows of a file, title and comments included."""

    batches: Iterator[Batch]
    separator: str | None = None  # None in a spreadsheet
    text: str = ""  # what the rows are cut from, so that they can be counted beforehand
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    headings: tuple[Heading, ...] = ()  # when they are not among the rows
    uncomputed: frozenset[int] = frozenset()  # columns of formulas without results
    choices: Sequence[Message] = ()
    cautions: list[Message] = field(default_factory=list)  # complete once the rows are read

    def __iter__(self) -> Iterator[Row]:
        return (row for batch in self.batches for row in batch.rows)


class Cells:
    """One column's text, joined in pieces: it takes no more memory than the file did."""

    def __init__(self, pieces: Iterable[str] = ()) -> None:
        self.pieces = list(pieces)

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Cells":
        return cls(JOINT.join(texts[at : at + 1000]) for at in range(0, len(texts), 1000))

    def __iter__(self) -> Iterator[str]:
        return (cell for piece in self.pieces for cell in piece.split(JOINT))

    def sample(self) -> list[str]:
        """Stripped cells from all along the column, without the missing ones."""
        some = self.pieces[:: max(1, len(self.pieces) // 20)]
        cells = [cell.strip() for piece in some for cell in piece.split(JOINT)[:1000]]
        missing = no_class_marks(set(cells))
        return [cell for cell in cells if cell not in missing]

    def first(self, count: int) -> list[str]:
        return list(islice(self, count))

    def at(self, row: int) -> str:
        for piece in self.pieces:
            if row <= piece.count(JOINT):
                return piece.split(JOINT)[row]
            row -= piece.count(JOINT) + 1
        raise IndexError(row)

    def holds(self, character: str) -> bool:
        return any(character in piece for piece in self.pieces)

    def is_blank(self) -> bool:
        return not any(piece.replace(JOINT, "").strip() for piece in self.pieces)

    def texts(self, control: Control) -> Texts:
        """Every cell as the text that it stands for. Equal cells share one string."""
        parts = [np.empty(0, dtype=object)]
        for piece in self.pieces:
            control.check()
            parts.append(np.array(list(map(cache(cleaned), piece.split(JOINT))), dtype=object))
        return np.concatenate(parts)


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column's cells, read as numbers."""

    values: Floats  # NaN where a cell is missing or faulty
    faults: Ints  # the rows whose cell is neither a number nor missing
    unit: str = ""
    mark: str = "."


@dataclass(frozen=True, eq=False)
class TableColumn:
    heading: Heading
    cells: Cells
    numbers: Numbers | None  # None when most of its cells are words

    @property
    def name(self) -> str:
        return self.heading.name


@dataclass(frozen=True, eq=False, kw_only=True)
class RawTable:
    """A table as named columns, before they have roles, with what was found in reading it."""

    columns: tuple[TableColumn, ...]
    lines: Ints  # of each row in the file
    header: bool
    header_line: int | None = None
    asides: Sequence[tuple[int, Row]] = ()  # lines left out that could be the header
    encoding: str | None = None
    separator: str | None = None
    decimal: str = "."
    sheets: tuple[str, ...] = ()  # or arrays
    sheet: str | None = None
    is_text: bool = True  # if not, there is no separator, header or decimal mark to choose
    is_sparse: bool = False  # a feature that the file does not mention is 0
    choices: Sequence[Message] = ()
    cautions: Sequence[Message] = ()

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


def ragged(line: int, found: int, expected: int) -> InputError:
    return InputError(
        msg(
            "Line {line} has the wrong number of cells: {found} instead of {expected}. "
            "Check its separators and quotation marks.",
            line=str(line),
            found=found,
            expected=expected,
        )
    )
