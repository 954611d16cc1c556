"""The terminal: its language, its encoding, what goes to standard error, and plain tables."""

import io
import locale
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.i18n import LANGUAGES, Text, listing, number

# Work that ends sooner shows no progress at all.
PROGRESS_DELAY, PROGRESS_INTERVAL = 1.0, 0.2
PROGRESS_WIDTH = 79


class Unsatisfied(InputError):
    """`cluster` or `constraints` found the links impossible or undecided: it has its own status."""


def system_language() -> str:
    """The first of the user's languages that knnlab speaks."""
    # Windows sets none of these variables, and names its locales like French_France.
    variables = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    preferred = next(filter(None, variables), None) or locale.setlocale(locale.LC_CTYPE)
    codes = (name[:2].lower() for name in preferred.split(":"))
    return next((code for code in codes if code in LANGUAGES), "en")


def prepare_streams() -> None:
    """Write UTF-8 whatever the code page: it is what Python uses for a Windows console anyway."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # started from the desktop, without a console
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def say(*texts: Text) -> None:
    for text in texts:
        wipe_progress()
        print(text, file=sys.stderr)


def wipe_progress() -> None:
    _write_progress("")


def _write_progress(line: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{line:{PROGRESS_WIDTH}.{PROGRESS_WIDTH}}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def progress() -> Iterator[Control]:
    """A control that keeps one line of a terminal up to date."""
    due = monotonic() + PROGRESS_DELAY

    def show(share: float | None, activity: Text) -> None:
        nonlocal due
        if monotonic() >= due:
            due = monotonic() + PROGRESS_INTERVAL
            _write_progress(f"{'' if share is None else number(share, '.0%'):>5} {activity}")

    try:
        yield Control(show)
    finally:
        wipe_progress()


def table(headers: Sequence[Text], rows: Iterable[Sequence[object]]) -> list[str]:
    """Aligned columns."""
    cells = [[cell(value) for value in row] for row in (headers, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def cell(value: object) -> str:
    return "-" if value is None else number(value) if isinstance(value, float) else str(value)


def facts(entries: Iterable[tuple[Text, object]]) -> list[str]:
    """A name and a value on each line; those without a value are left out."""
    first, *others = ((name, value) for name, value in entries if value is not None)
    return table((first[0], cell(first[1])), others)


def links_in_words(triples: Sequence[Sequence[object]], limit: int = 10) -> Text | None:
    shown = [f"{kind}({i}, {j})" for i, j, kind in triples[:limit]]
    return listing(shown, len(triples), limit) if shown else None
