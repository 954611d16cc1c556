"""CSV that Excel opens as it should: UTF-8 with a mark, and the separators of the language."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knnlab.core.algorithm import Task
from knnlab.core.arrays import Ints, Texts
from knnlab.core.control import Control
from knnlab.document.model import Column, Document
from knnlab.document.run import Run
from knnlab.files.atomic import atomic_path
from knnlab.files.lab_blocks import ROLE_WORDS, slices
from knnlab.files.tables.text import guarded
from knnlab.i18n import language, msg


def _marks(path: Path | str) -> tuple[str, str]:
    """The separator and the decimal mark that Excel expects in the user's language."""
    separator, decimal = (";", ",") if language() == "fr" else (",", ".")
    return "\t" if Path(path).suffix.lower() == ".tsv" else separator, decimal


@contextmanager
def _writer(path: Path | str, encoding: str = "utf-8-sig") -> Iterator[Any]:
    with (
        atomic_path(path) as temporary,
        temporary.open("w", encoding=encoding, errors="replace", newline="") as file,
    ):
        yield csv.writer(file, delimiter=_marks(path)[0])


def _cell_text(value: object, decimal: str) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, Integral):
        return str(int(value))
    if isinstance(value, Real):
        return repr(float(value)).removesuffix(".0").replace(".", decimal)
    return guarded(str(value))


def cell_texts(cells: NDArray[Any], decimal: str) -> list[str]:
    """Numbers with every digit, text that no spreadsheet will run, and nothing for NaN."""
    values = cells.tolist()
    if cells.dtype == object:
        written = {value: _cell_text(value, decimal) for value in set(values)}
        return list(map(written.__getitem__, values))
    text = "\n".join(map(repr, values)) + "\n"
    return text.replace(".0\n", "\n").replace("nan", "").replace(".", decimal).split("\n")[:-1]


def write_rows(
    path: Path | str, headers: Sequence[object], rows: Iterable[Sequence[object]]
) -> None:
    """Cells may be numbers, users' text, messages or None."""
    decimal = _marks(path)[1]
    with _writer(path) as writer:
        writer.writerow(guarded(str(header)) for header in headers)
        writer.writerows([_cell_text(value, decimal) for value in row] for row in rows)


def write_columns(
    path: Path | str, columns: Sequence[Column], control: Control, encoding: str = "utf-8-sig"
) -> None:
    size, decimal = len(columns[0].cells), _marks(path)[1]
    with _writer(path, encoding) as writer:
        writer.writerow(guarded(column.name) for column in columns)
        for rows in slices(size, len(columns)):
            control.report(rows.start / size, msg("Saving"))
            texts = [cell_texts(column.cells[rows], decimal) for column in columns]
            # An empty row would be skipped on the way back, and the row numbers would shift.
            lines = zip(*texts, strict=True)
            writer.writerows(row if any(row) else ["NA"] * len(row) for row in lines)


def _named(codes: Ints, names: Sequence[str]) -> Texts:
    return np.array([*names, ""], dtype=object)[codes]


def label_column(document: Document) -> Column:
    return Column(document.label_column or "class", _named(document.labels, document.class_names))


def result_column(run: Run) -> Column:
    """Each row's predicted class or its cluster, from 0; empty for a row that has none."""
    labels = run.prepared.by_document_row(run.required_result().labels)
    if run.document.settings.task is Task.CLASSIFY:
        return Column("prediction", _named(labels, run.document.class_names))
    return Column("cluster", np.where(labels < 0, np.nan, labels))


def write_table(
    document: Document,
    path: Path | str,
    result: Column | None = None,
    control: Control | None = None,
) -> None:
    """Every row in order, with every column of the user's table, then the result."""
    columns = [*document.other_columns, *map(Column, document.features, document.values.T)]
    if document.names is not None:
        columns.insert(0, Column(document.name_column or "name", document.names))
    added = [] if result is None else [result]
    if document.roles.any():
        added.insert(0, Column("role", _named(document.roles, ROLE_WORDS)))
    if document.classes or document.label_column is not None:
        added.insert(0, label_column(document))
    for column in added:
        taken = {each.name for each in columns}
        names = (column.name if copy == 1 else f"{column.name} ({copy})" for copy in count(1))
        columns.append(Column(next(name for name in names if name not in taken), column.cells))
    write_columns(path, columns, control or Control())
