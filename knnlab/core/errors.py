"""The errors that a user can cause, each with a message fit to show."""

from collections.abc import Iterable

from knnlab.i18n import Text

# Two rows and "ML" or "CL".
LinkTriple = tuple[int, int, str]


class InputError(ValueError):
    """Data, a file or a setting cannot be used. `rows` are the points at fault, if any."""

    def __init__(self, message: Text, rows: Iterable[int] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.rows = [int(row) for row in rows]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"


class UnsatisfiedError(InputError):
    """No clustering that keeps the hard constraints was found."""

    status: str

    def __init__(self, message: Text, conflict: Iterable[LinkTriple] = ()) -> None:
        self.conflict = list(conflict)
        super().__init__(message, sorted({row for link in self.conflict for row in link[:2]}))


class InfeasibleError(UnsatisfiedError):
    """The constraints cannot all hold. `conflict` lists `(i, j, kind)` links that prove it."""

    status = "impossible"


class UndecidedError(UnsatisfiedError):
    """The search for a valid clustering stopped without an answer: one may still exist."""

    status = "undecided"
