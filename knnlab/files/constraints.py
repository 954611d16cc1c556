"""Constraint files, in and out. docs/constraint-files.md lists the forms."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.document.model import Column, Document
from knnlab.files import limits
from knnlab.files.csv_out import write_columns
from knnlab.files.lab import is_lab, read_lab
from knnlab.files.link_forms import Listed, from_json, from_rows, link_keys
from knnlab.files.reading import about_file, decode, read_bytes
from knnlab.files.tables.delimited import delimited_source
from knnlab.files.tables.spreadsheets import is_spreadsheet, spreadsheet_source
from knnlab.i18n import Message, joined, msg, plural

BASE_IS_A_GUESS = msg(
    "The constraints are taken to count rows from 0, but that is a guess: they never name "
    "row 0. If they call the first row 1, set the index base to 1."
)


@dataclass(frozen=True, eq=False)
class ReadLinks:
    links: Links
    index_base: int | None  # None for names or a matrix, which number no rows
    guesses: list[Message]


def read_constraints(
    path: Path | str,
    document: Document,
    index_base: int | None = None,
    control: Control | None = None,
) -> ReadLinks:
    control = control or Control()
    with about_file(path):
        listed = _listed(path, document, control)
        guesses, base = list(listed.guesses), None
        if listed.numbered:
            base = _guess_base(listed, len(document)) if index_base is None else index_base
            if index_base is None:
                guesses.append(_base_message(listed, base, len(document)))
            listed = replace(listed, links=_from_base(listed, base, len(document)))
        links, remarks = _without_loops(listed, document)
        return ReadLinks(links, base, guesses + remarks)


def _listed(path: Path | str, document: Document, control: Control) -> Listed:
    if is_lab(path):
        links = read_lab(path, control).document.links
        return Listed(links, np.arange(len(links)) + 1, in_lines=False, from_zero=True)
    content = read_bytes(path, limits.MAX_TABLE_BYTES, control)
    if is_spreadsheet(content):
        return from_rows(spreadsheet_source(content, None, control), document, control)
    text = decode(content)
    if not text[:1000].lstrip().startswith("{"):
        return from_rows(delimited_source(text, None, control), document, control)
    limits.check_links(text.count(",") // 4)
    try:
        fields = json.loads(text)
    except (RecursionError, ValueError) as error:
        line = str(getattr(error, "lineno", 1))
        raise InputError(
            msg("The JSON is damaged or cut short at line {line}.", line=line)
        ) from error
    return from_json(fields)


def _guess_base(listed: Listed, size: int) -> int:
    pairs = listed.links.pairs
    return int(not listed.from_zero and pairs.size > 0 and pairs.min() > 0 and pairs.max() == size)


def _base_message(listed: Listed, base: int, size: int) -> Message:
    if base == 1:
        return msg(
            "The constraints count rows from 1, since they name row {n} and no row 0.", n=size
        )
    if listed.from_zero or not listed.links.pairs.all():
        return msg("The constraints count rows from 0.")
    return BASE_IS_A_GUESS


def _from_base(listed: Listed, base: int, size: int) -> Links:
    pairs = listed.links.pairs - base
    outside = (pairs < 0) | (pairs >= size)
    if outside.any():
        at, end = np.unravel_index(outside.argmax(), outside.shape)
        fault = plural(
            "{place}: there is no row {row}. The table has {count} row, counted from {base}.",
            "{place}: there is no row {row}. The table has {count} rows, counted from {base}.",
            size,
            place=listed.place(int(at)),
            row=str(pairs[at, end] + base),
            base=base,
        )
        other = 1 - base
        if listed.links.pairs.min() >= other and listed.links.pairs.max() < size + other:
            fault = joined([fault, msg("With an index base of {base}, it would fit.", base=other)])
        raise InputError(fault)
    return replace(listed.links, pairs=pairs)


def _without_loops(listed: Listed, document: Document) -> tuple[Links, list[Message]]:
    """A must-link from a point to itself says nothing, but a cannot-link is a fault."""
    links = listed.links
    low, high = np.minimum(*links.pairs.T), np.maximum(*links.pairs.T)
    if (absurd := (low == high) & ~links.must).any():
        at = int(absurd.argmax())
        raise InputError(
            msg(
                "{place}: {name} has a cannot-link to itself.",
                place=listed.place(at),
                name=document.name(int(low[at])),
            )
        )
    remarks = []
    if loops := int((low == high).sum()):
        links = links[low != high]
        remarks.append(
            plural(
                "{count} must-link from a point to itself is left out.",
                "{count} must-links from a point to itself are left out.",
                loops,
            )
        )
    if repeats := int((np.diff(np.sort(link_keys(links))) == 0).sum()):
        remarks.append(
            plural("{count} link repeats another.", "{count} links repeat others.", repeats)
        )
    return links, remarks


def write_constraints(
    links: Links, path: Path | str, control: Control | None = None
) -> list[Message]:
    """Write `i,j,kind[,weight]`, counted from 0, and return what the user should know.

    Links that are switched off are left out: any program would read them as switched on.
    """
    active = links[links.active]
    kinds = np.array(["CL", "ML"], dtype=object)[active.must.astype(int)]
    columns = [*map(Column, "ij", active.pairs.T), Column("kind", kinds)]
    if (active.weights != 1).any():
        columns.append(Column("weight", active.weights))
    write_columns(path, columns, control or Control(), encoding="ascii")
    if len(active) == len(links):
        return []
    return [
        plural(
            "{count} link is switched off, and is not in the file.",
            "{count} links are switched off, and are not in the file.",
            len(links) - len(active),
        )
    ]
