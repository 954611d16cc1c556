"""Reading a table or a lab file from Python."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from knnlab.core.arrays import Bools, Floats, Ints, Texts
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import Document
from knnlab.estimators.arguments import pairs_of
from knnlab.files.constraints import BASE_IS_A_GUESS, read_constraints
from knnlab.files.opening import Opened, ReadOptions, open_data
from knnlab.i18n import msg, plural
from knnlab.library.reports import in_words

FilePath = str | Path


def class_of_each_row(document: Document) -> Texts:
    return np.array([*document.class_names, None], dtype=object)[document.labels]


class Dataset:
    """What `load` returns. Every array has one entry a row.

    Attributes
    ----------
    X : the features, in the file's units, with NaN for a missing value
    y : the class names, with None for a row without one; None if no row has a class
    must_link, cannot_link : the active links, as (i, j), or (i, j, weight) if that is not 1
    feature_names, names : of the columns of X, and of the rows
    roles : "data", "validation" or "query"
    rows : the number of each row in the file
    notes : what the reader guessed
    """

    def __init__(self, document: Document, rows: Ints, notes: list[str]) -> None:
        self._document = document
        self.rows = rows
        self.notes = notes
        self.X: Floats = document.values.copy(order="K")
        self.feature_names = list(document.features)

    def __len__(self) -> int:
        return len(self.X)

    def __repr__(self) -> str:
        return f"<Dataset: {len(self)} rows of {self.feature_names}>"

    @cached_property
    def y(self) -> Texts | None:
        return class_of_each_row(self._document) if (self._document.labels >= 0).any() else None

    @cached_property
    def names(self) -> list[str]:
        return [self._document.name(row) for row in range(len(self))]

    @cached_property
    def roles(self) -> Texts:
        return np.array([role.name.lower() for role in Role], dtype=object)[self._document.roles]

    @cached_property
    def must_link(self) -> list[tuple[Any, ...]]:
        return pairs_of(self._document.links, must=True)

    @cached_property
    def cannot_link(self) -> list[tuple[Any, ...]]:
        return pairs_of(self._document.links, must=False)

    def _as_document(self) -> Document:
        """With any change that the caller has made to X."""
        return replace(self._document, values=np.asarray(self.X, dtype=float))

    def subset(self, keep: Bools | Ints | list[int]) -> "Dataset":
        """The rows that a mask or a list chooses, in file order, with their links renumbered."""
        dropped = np.ones(len(self), dtype=bool)
        dropped[keep] = False
        document = edits.delete_points(self._as_document(), np.flatnonzero(dropped))
        return Dataset(document, self.rows[~dropped], self.notes)


def load(
    path: FilePath,
    *,
    label: str | None = None,
    no_label: bool = False,
    features: Sequence[str] | None = None,
    name_column: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    constraints: FilePath | None = None,
    index_base: int | None = None,
) -> Dataset:
    """Read a table or a lab file. The arguments are the flags of `knnlab inspect`."""
    options = ReadOptions(
        label=label,
        no_label=no_label,
        features=features,
        name_column=name_column,
        sheet=sheet,
        separator=separator,
        decimal=decimal,
        header=header,
    )
    opened = open_with_links(path, options, constraints, index_base, Control())
    if BASE_IS_A_GUESS in opened.cautions:  # if it is wrong, so is every link
        warnings.warn(str(BASE_IS_A_GUESS), stacklevel=2)
    document = opened.lab.document
    return Dataset(document, np.arange(len(document)), in_words(opened.guesses))


def open_with_links(
    path: FilePath,
    options: ReadOptions,
    constraints: FilePath | None,
    index_base: int | None,
    control: Control,
) -> Opened:
    """The links of a constraint file replace those of a lab file."""
    if index_base not in (None, 0, 1) or (index_base is not None and constraints is None):
        raise InputError(msg("The index base is 0 or 1, and goes with a constraint file."))
    opened = open_data(path, options, control)
    if constraints is None:
        return opened
    read = read_constraints(constraints, opened.lab.document, index_base, control)
    lab = replace(opened.lab, document=replace(opened.lab.document, links=read.links))
    cautions = [*opened.cautions, *read.guesses]
    if own := len(opened.lab.document.links):
        cautions.append(
            plural(
                "The constraint file replaces the lab’s {count} link.",
                "The constraint file replaces the lab’s {count} links.",
                own,
            )
        )
    return replace(opened, lab=lab, cautions=cautions)
