"""CSV that Excel opens as it should: UTF-8 with a mark, and the separators of the region."""

import csv
import os
import plistlib
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import zip_longest
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE, Bools
from knnlab.core.control import Control
from knnlab.document.clusters import cluster_names
from knnlab.document.columns import feature_columns, named
from knnlab.document.model import Column, Document, unused_name
from knnlab.document.placing import placed_rows
from knnlab.document.run import Run
from knnlab.files.atomic import atomic_path
from knnlab.files.lab.blocks import ROLE_WORDS, slices
from knnlab.files.spellings import for_export
from knnlab.files.tables.text import (
    COMMENT_MARKS,
    disarmed,
    guarded,
    no_class_marks,
    number_text,
)
from knnlab.i18n import msg

Guard = Callable[[str], str]
_LOCALE = re.compile(r"([a-z]{2,3})(?:[-_][A-Z][a-z]{3})?[-_]([A-Z]{2})")


@contextmanager
def _writer(path: Path | str, encoding: str = "utf-8-sig") -> Iterator[Any]:
    separator = "\t" if Path(path).suffix.lower() == ".tsv" else csv_marks()[0]
    with (
        atomic_path(path) as temporary,
        temporary.open("w", encoding=encoding, errors="replace", newline="") as file,
    ):
        yield csv.writer(file, delimiter=separator)


def _cell_text(value: object, decimal: str, guard: Guard = guarded) -> str:
    if value is None:
        return ""
    if isinstance(value, Integral):
        return str(int(value))
    if isinstance(value, Real):
        return number_text(float(value), decimal)
    return guard(str(value))


def cell_texts(cells: NDArray[Any], decimal: str, guard: Guard = guarded) -> list[str]:
    """The cells as text: numbers with every digit, nothing for NaN, and texts guarded."""
    values = cells.tolist()
    if cells.dtype == object:
        written = {value: _cell_text(value, decimal, guard) for value in set(values)}
        return list(map(written.__getitem__, values))
    text = "\n".join(map(repr, values)) + "\n"
    return text.replace(".0\n", "\n").replace("nan", "").replace(".", decimal).split("\n")[:-1]


def write_rows(
    path: Path | str, headers: Sequence[object], rows: Iterable[Sequence[object]]
) -> None:
    """Write a small table, whose cells may be numbers, users' text, messages or None."""
    decimal = csv_marks()[1]
    with _writer(path) as writer:
        writer.writerow(guarded(str(header)) for header in headers)
        writer.writerows([_cell_text(value, decimal) for value in row] for row in rows)


def write_lists(path: Path | str, lists: Mapping[str, Sequence[str]]) -> None:
    """Write each list as a column, under its title."""
    write_rows(path, list(lists), zip_longest(*lists.values()))


def write_columns(
    path: Path | str,
    columns: Sequence[Column],
    control: Control,
    encoding: str = "utf-8-sig",
    guards: Mapping[Column, Guard] | None = None,
) -> None:
    """Write columns in blocks, with progress. A column's guard protects its texts."""
    size, decimal, guards = len(columns[0].cells), csv_marks()[1], guards or {}
    with _writer(path, encoding) as writer:
        writer.writerow(guarded(column.name) for column in columns)
        for rows in slices(size, len(columns)):
            control.report(rows.start / size, msg("Saving"))
            texts = [cell_texts(c.cells[rows], decimal, guards.get(c, guarded)) for c in columns]
            writer.writerows(map(_never_skipped, zip(*texts, strict=True)))


def _never_skipped(row: Sequence[str]) -> Sequence[str]:
    """The row, with NA if it would be read back as blank or a comment, and shift the others."""
    if (not row[0] or row[0].startswith(COMMENT_MARKS)) and not any(row[1:]):
        return [cell or "NA" for cell in row]
    return row


def label_column(document: Document) -> Column:
    return Column(document.label_title, named(document.labels, document.class_names))


def result_column(run: Run) -> Column:
    """Each row's predicted class or its cluster, from 0; empty for a row that has none."""
    labels = run.prepared.by_document_row(run.required_result().labels)
    if run.document.settings.task is Task.CLASSIFY:
        return Column("prediction", named(labels, run.document.class_names))
    labels = run.with_queries(labels)
    return Column("cluster", np.where(labels < 0, np.nan, labels))


def _class_guard(names: Sequence[str]) -> Guard:
    """A guard that also keeps a class or a category from being read back as missing."""
    missing = no_class_marks(set(names)) & set(names)
    return lambda text: (guarded if text in missing else disarmed)(text)


def write_table(
    document: Document,
    path: Path | str,
    result: Column | None = None,
    control: Control | None = None,
) -> None:
    """Every row in order, with every column of the user's table, then the result.

    A table that was imported keeps the order of its columns and the spelling of its texts, so
    that the export can be joined to it. Sorted pictures go without the pixels made from them.
    """
    is_clustered = result is not None and document.settings.task is Task.CLUSTER
    spelt = partial(for_export, document, mark=csv_marks()[1])
    texts = list(map(spelt, document.other_columns))
    if document.names is not None:
        texts.insert(0, Column(document.name_title, document.names))
    features = list(map(spelt, feature_columns(document)))
    if is_clustered and document.pictures is not None:
        features = [each for each in features if each.name in document.column_order]
    columns = [*texts, *features]
    guards: dict[Column, Guard] = dict.fromkeys(texts, disarmed)
    for column in features:
        guards[column] = _class_guard(document.categories.get(column.name, ()))

    def add(column: Column) -> None:
        name = unused_name(column.name, {each.name for each in columns})
        columns.append(Column(name, column.cells))
        guards[columns[-1]] = _class_guard(document.class_names)

    if document.classes or document.label_column is not None:
        add(spelt(label_column(document)))
    if document.roles.any():
        add(Column("role", named(document.roles, ROLE_WORDS)))
    place = {name: at for at, name in enumerate(document.column_order)}
    columns.sort(key=lambda column: place.get(column.name, len(place)))
    if result is not None:
        add(result)
        if is_clustered and document.cluster_names:
            clusters = np.nan_to_num(result.cells, nan=NONE).astype(int)
            add(Column("cluster_name", named(clusters, cluster_names(document, clusters))))
        if is_clustered and document.shows_content:
            add(Column("placed", _placed_by_a_person(document).astype(float)))
    write_columns(path, columns, control or Control(), guards=guards if place else None)


def _placed_by_a_person(document: Document) -> Bools:
    """The rows put in a named cluster or, while none has a name, beside another row."""
    if document.cluster_names:
        return placed_rows(document)
    return np.isin(np.arange(len(document)), document.links.must_pairs)


def csv_marks() -> tuple[str, str]:
    """The separator and the decimal mark of the user's region, which Excel follows.

    LC_ALL or LC_NUMERIC overrules the system's settings.
    """
    chosen = os.environ.get("LC_ALL") or os.environ.get("LC_NUMERIC")
    if not chosen and sys.platform == "win32":
        import winreg

        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Control Panel\International") as key:
            separator, decimal = (winreg.QueryValueEx(key, n)[0] for n in ("sList", "sDecimal"))
        return _readable(separator, decimal)
    if not chosen and sys.platform == "darwin":
        preferences = Path.home() / "Library/Preferences/.GlobalPreferences.plist"
        if preferences.exists():
            chosen = plistlib.loads(preferences.read_bytes()).get("AppleLocale")
    return _of_locale(chosen or os.environ.get("LANG", ""))


def _of_locale(name: str) -> tuple[str, str]:
    """The marks of a locale such as fr_CA.UTF-8, or en_US@rg=frzzzz for English in France."""
    if not (found := _LOCALE.match(name)):
        return ",", "."
    from babel import Locale, UnknownLocaleError, localedata, numbers

    region = other[1].upper() if (other := re.search("rg=([a-z]{2})", name)) else found[2]
    code = f"{found[1]}_{region}"
    try:
        locale = Locale.parse(code if localedata.exists(code) else f"und_{region}")
    except UnknownLocaleError:
        return ",", "."
    # The Swiss write a decimal point, and semicolons all the same.
    return _readable(";" if region in ("CH", "LI") else ",", numbers.get_decimal_symbol(locale))


def _readable(separator: str, decimal: str) -> tuple[str, str]:
    """The nearest marks that knnlab reads back."""
    decimal = "," if decimal == "," else "."
    return separator if separator in {",", "|", "\t"} - {decimal} else ";", decimal
