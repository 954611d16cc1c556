"""Reading a table or a lab file from Python."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from functools import cached_property
from os import PathLike, fspath
from typing import Any

import numpy as np

from knnlab.core.arrays import Bools, Floats, Ints, Texts
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import Document
from knnlab.estimators.arguments import pairs_of
from knnlab.files.links.columns import LinkColumns, link_by_columns
from knnlab.files.tables.options import ReadOptions
from knnlab.i18n import msg
from knnlab.library.inputs import FilePath, Inputs, LinkSources, read_inputs
from knnlab.library.reports import in_words

Files = FilePath | Iterable[FilePath] | None
Columns = str | Iterable[str] | None


def class_of_each_row(document: Document) -> Texts:
    return np.array([*document.class_names, None], dtype=object)[document.labels]


class Dataset:
    """The rows, classes and links of a file, as `load` returns them.

    Attributes
    ----------
    X : ndarray of shape (n_samples, n_features)
        The features, in the file's units, with NaN for a missing value.
    y : ndarray of shape (n_samples,) or None
        The class names, with None for a row without one; None if no row has a class.
    must_link, cannot_link : list of (i, j) or (i, j, weight)
        The active links.
    feature_names, names : list of str
        The names of the columns of X, and of the rows.
    categories : dict
        For each feature that holds categories, their names. X holds positions among them.
    roles : ndarray of shape (n_samples,)
        "data", "validation" or "query".
    rows : ndarray of shape (n_samples,)
        The number of each row in the file.
    notes : list of str
        What the reader guessed, skipped or doubted.
    """

    def __init__(self, inputs: Inputs, columns: LinkColumns, rows: Ints | None = None) -> None:
        self._inputs, self._columns = inputs, columns
        self._document = document = link_by_columns(inputs.lab.document, columns, Control())
        self.rows = np.arange(len(document)) if rows is None else rows
        self.notes = in_words([*inputs.choices, *inputs.cautions])
        self.feature_names = list(document.features)
        self.categories = {name: list(each) for name, each in document.categories.items()}

    def __len__(self) -> int:
        return len(self._document)

    def __repr__(self) -> str:
        return f"<Dataset: {len(self)} rows of {self.feature_names}>"

    @cached_property
    def X(self) -> Floats:
        return self._document.values.copy(order="K")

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
        if "X" not in vars(self):
            return self._document
        return replace(self._document, values=np.asarray(self.X, dtype=float))

    def subset(self, keep: Bools | Ints | list[int], *, pass_links: bool = True) -> "Dataset":
        """The rows that a mask or a list chooses, in file order, with their links renumbered.

        The links of the other rows pass to their must-link groups, unless `pass_links` is false.
        """
        dropped = np.ones(len(self), dtype=bool)
        dropped[keep] = False
        # The columns give their links anew: the row that held a group together may be gone.
        links = self._inputs.lab.document.links
        links = links if pass_links else links[dropped[links.pairs].sum(axis=1) == 0]
        whole = replace(self._as_document(), links=links)
        kept = edits.delete_points(whole, np.flatnonzero(dropped))
        lab, has_classes = replace(self._inputs.lab, document=kept), bool((kept.labels >= 0).any())
        columns = replace(self._columns, labels=self._columns.labels and has_classes)
        return Dataset(replace(self._inputs, lab=lab), columns, self.rows[~dropped])


def load(
    path: FilePath,
    *,
    label: str | None = None,
    no_label: bool = False,
    labels: FilePath | None = None,
    features: Sequence[str] | None = None,
    ignore: Columns = None,
    name_column: str | None = None,
    text: str | None = None,
    words: bool = False,
    pixels: bool = False,
    meaning: bool = False,
    model: FilePath | None = None,
    vectors: FilePath | None = None,
    pictures: str | None = None,
    grid: Sequence[int] | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    header_line: int | None = None,
    encoding: str | None = None,
    constraints: Files = None,
    must_link: Files = None,
    cannot_link: Files = None,
    index_base: int | None = None,
    same: Columns = None,
    apart: Columns = None,
    link_labels: bool = False,
) -> Dataset:
    """Read a table, a lab file, or a folder of pictures or texts. What is not given is guessed.

    Parameters
    ----------
    path : path
    label, name_column, text, pictures : str, optional
        The column of the classes, of the rows' names, of their texts, or of their pictures' paths.
    no_label : bool, default=False
        No column holds classes.
    labels : path, optional
        A file that gives the classes.
    features, ignore : list of str, optional
        The columns to measure distances on, or to leave out.
    words, pixels, meaning : bool, default=False
        The features are the words of the texts, the pixels of the pictures, or what a pretrained
        model sees in either. Meaning is the default for texts and photographs, and its model is
        downloaded the first time.
    model : str or path, optional
        Another model for `meaning`: its name on the Hugging Face hub, or its folder.
    vectors : path, optional
        A .npy file or a table that gives the features, one row each.
    grid : (width, height), optional
        The features are the pixels of a picture of this size.
    sheet : str, optional
        The sheet of a spreadsheet, or the array of a file.
    separator, decimal, encoding : str, optional
        The mark between columns, the decimal mark, and the name of the text's encoding.
    header : bool, optional
        Whether the first row names the columns.
    header_line : int, optional
        The line that names the columns, from 1. Lines above it are left out.
    constraints, must_link, cannot_link : path or list of paths, optional
        Files of links of both kinds, or of one.
    index_base : {0, 1}, optional
        The number that those files give to the first row.
    same, apart : str or list of str, optional
        Columns: rows with one value must link, or cannot link.
    link_labels : bool, default=False
        Labelled rows must link within a class, and cannot link across classes.

    Returns
    -------
    Dataset

    Examples
    --------
    >>> with open("birds.csv", "w") as file:
    ...     print("mass;wing;species", "3,5;18;a", "5,2;22;b", sep="\\n", file=file)
    >>> data = load("birds.csv")
    >>> data.X.tolist(), data.y.tolist()
    ([[3.5, 18.0], [5.2, 22.0]], ['a', 'b'])
    """
    # Each of the reader's options is an argument of the same name.
    given: dict[str, Any] = locals() | {"ignore": _several("ignore", ignore)}
    options = ReadOptions(**{option.name: given[option.name] for option in fields(ReadOptions)})
    links = LinkSources(
        constraints=_several("constraints", constraints),
        must_link=_several("must_link", must_link),
        cannot_link=_several("cannot_link", cannot_link),
        index_base=index_base,
        columns=LinkColumns(_several("same", same), _several("apart", apart), link_labels),
    )
    inputs = read_inputs(path, options, links, Control())
    for doubt in inputs.doubts:
        warnings.warn(str(doubt), stacklevel=2)
    return Dataset(inputs, links.columns)


def _several(argument: str, given: Any) -> list[str]:
    """The names of files or of columns."""
    if given is None:
        return []
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(name, str | PathLike) for name in names):
        raise InputError(
            msg(
                "In load, {name} is the name of a file or a column, or a list of them.",
                name=argument,
            )
        )
    return list(map(fspath, names))
