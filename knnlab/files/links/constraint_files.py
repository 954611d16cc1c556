"""Constraint files, in and out. docs/constraints.md lists the forms."""

import re
from collections.abc import Sequence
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
from knnlab.files.lab.blocks import join_links
from knnlab.files.links.forms import FileLinks, from_json, from_rows, link_keys
from knnlab.files.reading import about_file, decoded, read_bytes
from knnlab.files.tables.formats.delimited import delimited_rows
from knnlab.files.tables.formats.kinds import refuse_unreadable
from knnlab.files.tables.formats.spreadsheets import is_spreadsheet, spreadsheet_rows
from knnlab.i18n import Message, joined, msg, plural

_ASIDE = re.compile(r"(?m)^(?:```|//|#).*")  # a comment or a code fence, around JSON
BASE_IS_A_GUESS = msg(
    "The constraints are taken to count rows from 0, but that is a guess: they never name "
    "row 0. If they call the first row 1, set the index base to 1."
)
KIND_IS_UNSAID = msg(
    "Nothing but 1s gives the kind of these links, which could be must-links or cannot-links. "
    "Choose their kind (--must-link or --cannot-link)."
)


@dataclass(frozen=True)
class LinkFile:
    """A constraint file, as the user gives it."""

    path: Path | str
    must: bool | None = None  # the kind of all its links, or None if the file gives each one's


@dataclass(frozen=True, eq=False)
class ReadLinks:
    """The links of some files, between a document's rows, and how they were read."""

    links: Links
    index_base: int | None  # None for names or a matrix, which number no rows
    choices: list[Message]
    cautions: list[Message]  # what was skipped or doubtful
    doubts: list[Message]  # the cautions that, if the guess is wrong, make every link wrong


def read_constraints(
    files: Path | str | Sequence[LinkFile],
    document: Document,
    index_base: int | None = None,
    control: Control | None = None,
) -> ReadLinks:
    """The links of all the files, which count their rows from one base."""
    files = [LinkFile(files)] if isinstance(files, Path | str) else files
    control, size, contents = control or Control(), len(document), []
    for file in files:
        with about_file(file.path):
            contents.append(_of_kind(_listed(file, document, control), file.must))
            limits.check_links(sum(len(each.links) for each in contents))
    choices, cautions, doubts = list[Message](), list[Message](), list[Message]()
    base, parts = None, []
    if numbered := [each for each in contents if each.numbered]:
        base, reason = _guess_base(numbered, size) if index_base is None else (index_base, None)
        if reason is not None:
            (cautions if base or reason is BASE_IS_A_GUESS else choices).append(reason)
            doubts += [reason] if reason is BASE_IS_A_GUESS else []
    for file, listed in zip(files, contents, strict=True):
        with about_file(file.path):
            if listed.numbered:
                listed = replace(listed, links=_from_base(listed, base or 0, size))
            links, remarks = _without_loops(listed, document)
        parts.append(links)
        name = [f"[{Path(file.path).name}]"] if len(files) > 1 else []
        choices += [joined([*name, each]) for each in listed.choices]
        cautions += [joined([*name, each]) for each in (*listed.cautions, *remarks)]
    links = join_links(parts)
    if repeats := int((np.diff(np.sort(link_keys(links))) == 0).sum()):
        cautions.append(
            plural("{count} link repeats another.", "{count} links repeat others.", repeats)
        )
    return ReadLinks(links, base, choices, cautions, doubts)


def _listed(file: LinkFile, document: Document, control: Control) -> FileLinks:
    path = file.path
    if is_lab(path):
        links = read_lab(path, control).document.links
        return FileLinks(links, np.arange(len(links)) + 1, in_lines=False, from_zero=True)
    content = read_bytes(path, limits.MAX_TABLE_BYTES, control)
    if is_spreadsheet(content):
        return from_rows(spreadsheet_rows(content, None, control), document, file.must, control)
    refuse_unreadable(content)
    text = decoded(content)[0]
    if _ASIDE.sub("", text[:1000]).lstrip().startswith("{"):
        return from_json(_ASIDE.sub("", text))
    return from_rows(delimited_rows(text, None, control), document, file.must, control)


def _of_kind(listed: FileLinks, must: bool | None) -> FileLinks:
    """The links with the user's kind, which settles a column of 1s but never overrules a file."""
    links = listed.links
    if must is None:
        if listed.only_ones:
            raise InputError(KIND_IS_UNSAID)
        return listed
    if listed.only_ones:
        return replace(listed, links=replace(links, must=links.must & must), only_ones=False)
    if (differs := links.must != must).any():
        place = listed.place(int(differs.argmax()))
        if must:
            fault = msg("{place} is a cannot-link, in a file given as must-links.", place=place)
        else:
            fault = msg("{place} is a must-link, in a file given as cannot-links.", place=place)
        advice = msg("Let the file give the kinds (--constraints).")
        raise InputError(joined([fault, advice]))
    return listed


def _guess_base(contents: list[FileLinks], size: int) -> tuple[int, Message]:
    """Whether the files count rows from 0 or from 1, and the reason."""
    rows = np.concatenate([each.links.pairs for each in contents])
    if any(each.from_zero for each in contents) or not rows.size or rows.min() <= 0:
        return 0, msg("The constraints count rows from 0.")
    if rows.max() == size:
        return 1, msg(
            "The constraints count rows from 1, since they name row {n} and no row 0.", n=size
        )
    return 0, BASE_IS_A_GUESS


def _from_base(listed: FileLinks, base: int, size: int) -> Links:
    """The links with rows counted from 0. A row that the table lacks is refused."""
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


def _without_loops(listed: FileLinks, document: Document) -> tuple[Links, list[Message]]:
    """The links without must-links from a point to itself. Such a cannot-link is refused."""
    links = listed.links
    are_loops = np.equal(*links.pairs.T)
    if (absurd := are_loops & ~links.must).any():
        at = int(absurd.argmax())
        raise InputError(
            msg(
                "{place}: {name} has a cannot-link to itself.",
                place=listed.place(at),
                name=document.name(int(links.pairs[at, 0])),
            )
        )
    remarks = [] if len(links) else [msg("The file holds no links.")]
    if loops := int(are_loops.sum()):
        links = links[~are_loops]
        remarks.append(
            plural(
                "{count} must-link from a point to itself is left out.",
                "{count} must-links from a point to itself are left out.",
                loops,
            )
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
