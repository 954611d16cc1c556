"""What the user can say about a table, in place of the guess."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from numbers import Integral
from pathlib import Path

from knnlab.core.errors import InputError
from knnlab.i18n import msg

SEPARATORS = {
    ",": msg("comma"),
    ";": msg("semicolon"),
    "\t": msg("tab"),
    " ": msg("spaces"),
    "|": msg("vertical bar"),
}
DECIMAL_MARKS = {".": msg("decimal point"), ",": msg("decimal comma")}
ENCODINGS = {  # those that the preview offers, by Python's names
    "utf-8": "UTF-8", "utf-16": "UTF-16", "cp1252": "Windows-1252", "mac-roman": "Mac Roman",
    "iso8859-15": "ISO 8859-15", "cp850": "DOS 850", "cp1250": "Windows-1250",
    "cp1251": "Windows-1251", "cp1253": "Windows-1253", "cp1254": "Windows-1254",
    "cp1255": "Windows-1255", "cp1256": "Windows-1256", "cp1257": "Windows-1257",
    "koi8-r": "KOI8-R", "cp874": "Windows-874", "gb18030": "GB 18030", "big5": "Big5",
    "cp932": "Shift JIS", "cp949": "EUC-KR", "utf-16-le": "UTF-16 LE",
}  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a table, and what its columns are for. Whatever is None is guessed."""

    label: str | None = None
    no_label: bool = False
    labels: Path | str | None = None  # a file of classes, one a line
    features: Sequence[str] | None = None
    ignore: Sequence[str] | None = None  # not features, but kept among the other columns
    name_column: str | None = None
    text: str | None = None  # the column to show for each row
    words: bool = False  # the features are the words of that text
    pixels: bool = False  # or the pixels of the pictures
    meaning: bool = False  # or what a model sees in the texts or the pictures
    model: Path | str | None = None  # its name on the hub, or its folder
    vectors: Path | str | None = None  # or those of this file
    pictures: str | None = None  # a column of paths
    grid: Sequence[int] | None = None  # the width and height of a picture that the features make
    sheet: str | None = None  # or an array
    separator: str | None = None  # a space stands for any run of spaces and tabs
    header: bool | None = None
    header_line: int | None = None  # from 1; the lines above it are left out
    decimal: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        try:
            b"\xff".decode("utf-8" if self.encoding is None else self.encoding, errors="replace")
        except (LookupError, TypeError, ValueError) as error:
            said = msg(
                "There is no encoding “{name}”. Try utf-8, cp1252, mac-roman or cp1251.",
                name=str(self.encoding),
            )
            raise InputError(said) from error
        if self.header_line is not None:
            if not isinstance(self.header_line, Integral) or not 0 < self.header_line < 2**31:
                raise InputError(msg("The header’s line is a whole number from 1."))
            if self.header is False:
                raise InputError(msg("Give the header’s line or ask for no header, but not both."))
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise InputError(msg("The separator must be one character, other than a quote."))
        if self.decimal not in (None, *DECIMAL_MARKS):
            raise InputError(msg("The decimal mark must be a point or a comma."))
        lists = [each for each in (self.features, self.ignore) if each is not None]
        columns = chain([self.label, self.name_column, self.text, self.pictures], *lists)
        if any(isinstance(each, str) for each in lists) or not all(
            isinstance(each, str | None) for each in columns
        ):
            raise InputError(msg("Columns are given by name, and several as a list of names."))
        if self.words and self.features is not None:
            raise InputError(msg("The features are words or columns, but not both."))
        kinds = {
            "--features": self.features is not None,
            "--words": self.words,
            "--pixels": self.pixels and self.features is None,
            "--meaning" if self.meaning else "--model": self.asks_meaning,
            "--vectors": self.vectors is not None,
            "--grid": self.grid is not None and (self.asks_meaning or self.vectors is not None),
        }
        if len(flags := [flag for flag, is_given in kinds.items() if is_given]) > 1:
            raise InputError(
                msg(
                    "{one} and {other} each choose the features. Give one.",
                    one=flags[0],
                    other=flags[1],
                )
            )
        if not all(isinstance(each, Path | str | None) for each in (self.model, self.vectors)):
            raise InputError(msg("The model and the vectors are each given by a name or a path."))
        sides = list(self.grid) if isinstance(self.grid, Iterable) else []
        if self.grid is not None and not (
            len(sides) == 2 and all(isinstance(side, Integral) and side > 0 for side in sides)
        ):
            raise InputError(msg("A grid is a width and a height, both whole numbers from 1."))
        if self.no_label and self.label is not None:
            raise InputError(msg("Name a label column or ask for none, but not both."))
        if self.labels is not None and (self.no_label or self.label is not None):
            raise InputError(
                msg("The classes come from a file, so do not also say which column holds them.")
            )

    @property
    def asks_meaning(self) -> bool:
        return self.meaning or self.model is not None

    @property
    def grid_size(self) -> tuple[int, int] | None:
        return None if self.grid is None else (int(self.grid[0]), int(self.grid[1]))

    @property
    def guesses_label(self) -> bool:
        return self.label is None and self.labels is None and not self.no_label


GUESS = ReadOptions()


@dataclass(frozen=True, eq=False)
class UnreadTable:
    """A table's bytes or pasted text, held in memory for the preview to read."""

    name: str
    content: bytes | str
    sheets: tuple[str, ...] = ()
    options: ReadOptions = GUESS
    folder: Path | None = None  # where its paths to pictures start from
