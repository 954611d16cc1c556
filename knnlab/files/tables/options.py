"""What the user can say about a table, in place of the guess."""

from collections.abc import Sequence
from dataclasses import dataclass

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


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Whatever is None is guessed."""

    label: str | None = None
    no_label: bool = False
    features: Sequence[str] | None = None
    name_column: str | None = None
    sheet: str | None = None
    separator: str | None = None  # a space stands for any run of spaces and tabs
    header: bool | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise InputError(msg("The separator must be one character, other than a quote."))
        if self.decimal not in (None, *DECIMAL_MARKS):
            raise InputError(msg("The decimal mark must be a point or a comma."))
        columns = [self.label, self.name_column, *(() if self.features is None else self.features)]
        if isinstance(self.features, str) or not all(isinstance(c, str | None) for c in columns):
            raise InputError(msg("Columns are given by name, and the features as a list of names."))
        if self.no_label and self.label is not None:
            raise InputError(msg("Name a label column or ask for none, but not both."))


GUESS = ReadOptions()


@dataclass(frozen=True, eq=False)
class Given:
    """A table that is in memory but not yet understood."""

    name: str
    content: bytes | str
    sheets: tuple[str, ...] = ()
    options: ReadOptions = GUESS
