"""The first stage: from bytes or pasted text to a `RawTable` of named columns."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count

import numpy as np

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.files import limits
from knnlab.files.reading import READING, decode
from knnlab.files.tables.arff import arff_source, is_arff
from knnlab.files.tables.array_files import holds_arrays, read_arrays
from knnlab.files.tables.arrays import array_table
from knnlab.files.tables.body import Body
from knnlab.files.tables.cells import JOINT, Batch, Cells, Heading, RawTable, Source, TableColumn
from knnlab.files.tables.delimited import COMMENT_MARKS, delimited_source
from knnlab.files.tables.formats import refuse_json, refuse_unreadable
from knnlab.files.tables.layout import Layout, find_layout
from knnlab.files.tables.libsvm import is_libsvm, libsvm_table
from knnlab.files.tables.numbers import looks_numeric, proven_mark, read_numbers
from knnlab.files.tables.options import DECIMAL_MARKS, SEPARATORS, ReadOptions
from knnlab.files.tables.orange import with_usual_missing
from knnlab.files.tables.spreadsheets import is_spreadsheet, sheet_names, spreadsheet_source
from knnlab.files.tables.text import cleaned, excerpt
from knnlab.files.tables.words import TEXT_WORDS
from knnlab.i18n import Message, listing, msg, plural

_TWO_NUMBERS = re.compile(r"\d[,;\t|] *-?\d")
_SIZE_LINE = re.compile(r"(\d{1,9}) (\d{1,5})(?: \d+)?(?=[ \t]*[\r\n])")


def read_table(content: bytes | str, options: ReadOptions, control: Control) -> RawTable:
    limits.check_bytes(len(content), limits.MAX_TABLE_BYTES)
    if isinstance(content, bytes):
        if holds_arrays(content):
            return array_table(content, options.sheet, control)
        refuse_unreadable(content)
        if is_spreadsheet(content):
            return _table(spreadsheet_source(content, options.sheet, control), options, control)
    text = decode(content) if isinstance(content, bytes) else content.replace(JOINT, "")
    refuse_json(text)
    if options.separator is None and is_libsvm(text):
        return libsvm_table(text, control)
    return _table(_text_source(text, options, control), options, control)


def sheets_or_arrays(content: bytes, control: Control) -> tuple[str, ...]:
    """The names that `ReadOptions.sheet` can take."""
    if holds_arrays(content):
        names = tuple(read_arrays(content))
        return names if len(names) > 1 else ()
    refuse_unreadable(content)
    return sheet_names(content, control)


def _text_source(text: str, options: ReadOptions, control: Control) -> Source:
    if is_arff(text):
        return arff_source(text, control)
    if (size := _SIZE_LINE.match(text)) and _gives_size(size, text):
        text = f"# {text}"
    separator = options.separator or ("\t" if _is_one_text_column(text, options) else None)
    return delimited_source(text, separator, control)


def _is_one_text_column(text: str, options: ReadOptions) -> bool:
    """Then spaces and commas separate nothing."""
    first = re.split(r"[\r\n]", text[:200])[0].strip('" ').casefold()
    if any(first == name.casefold() for name in (options.text, options.pictures) if name):
        return True
    return first in TEXT_WORDS and not _TWO_NUMBERS.search(text[:2000])  # or it is a title


def _gives_size(found: re.Match[str], text: str) -> bool:
    """Some solvers' files start with their numbers of rows and columns."""
    rows, columns = int(found[1]), int(found[2])
    second = text[found.end() : limits.MAX_LINE].strip().partition("\n")[0]
    return rows > 9 and len(second.split()) == columns and text.rstrip().count("\n") == rows


def _table(source: Source, options: ReadOptions, control: Control) -> RawTable:
    head = _head(source)
    layout = find_layout(source, head, options.header)
    body = Body(layout, spaces=source.separator == " ")
    rest = Batch(head.rows[layout.start :], head.lines[layout.start :])
    body.gather(chain([rest], source.batches))
    if not len(body.lines):
        raise InputError(msg("There are no rows of data."))
    headings = layout.headings or [Heading("")] * layout.shape.width
    kept = [
        (heading, with_usual_missing(cells) if layout.is_orange else cells)
        for heading, cells in zip(headings, body.columns, strict=True)
        if heading.name.strip() or not cells.is_blank()
    ]
    named = zip(_distinct([heading for heading, _ in kept]), (c for _, c in kept), strict=True)
    columns, doubts = _typed_columns(dict(named), source, options.decimal, control)
    commas = any(c.numbers and c.numbers.mark == "," and c.cells.holds(",") for c in columns)
    return RawTable(
        columns=tuple(columns),
        lines=body.lines,
        header=layout.headings is not None,
        separator=source.separator,
        decimal=options.decimal or ("," if commas else "."),
        sheets=source.sheets,
        sheet=source.sheet,
        choices=list(_choices(source, layout, options, commas)),
        cautions=[*source.cautions, *_cautions(layout, body), *doubts],
    )


def _head(source: Source) -> Batch:
    """The first rows, and enough of them to reach past a long comment."""
    head = Batch([], np.empty(0, dtype=int))
    for batch in source.batches:
        head = Batch(head.rows + batch.rows, np.concatenate([head.lines, batch.lines]))
        last = head.rows[-20:]
        if len(head.rows) > 5000 or not any(
            row[0].startswith(COMMENT_MARKS) for row in last if row
        ):
            break
    if not head.rows:
        raise InputError(msg("There is nothing in it."))
    return head


def _distinct(headings: list[Heading]) -> list[Heading]:
    """A column without a name is called by its position, and a repeated name gets a number."""
    given = [" ".join(cleaned(heading.name).split()) for heading in headings]
    reserved, taken = set(given), {}
    copies: dict[str, Iterator[int]] = {}
    for position, (name, heading) in enumerate(zip(given, headings, strict=True), 1):
        stem = name or f"x{position}"
        if name in taken or not name:
            choices = chain(
                [stem], (f"{stem} ({copy})" for copy in copies.setdefault(stem, count(2)))
            )
            stem = next(each for each in choices if each not in reserved and each not in taken)
        taken[stem] = replace(heading, name=stem, unnamed=not name)
    return list(taken.values())


def _typed_columns(
    columns: dict[Heading, Cells], source: Source, decimal: str | None, control: Control
) -> tuple[list[TableColumn], list[Message]]:
    numeric = {heading: cells for heading, cells in columns.items() if looks_numeric(cells)}
    marks = dict.fromkeys(numeric, decimal or ".")
    doubts: list[Message] = []
    if decimal is None and any(cells.holds(",") for cells in numeric.values()):
        marks, doubts = _decimal_marks(numeric, source)
    typed = []
    for done, (heading, cells) in enumerate(columns.items()):
        control.report(0.6 + 0.35 * done / len(columns), READING)
        numbers = read_numbers(cells, marks[heading], control) if heading in numeric else None
        typed.append(TableColumn(heading, cells, numbers))
    return typed, doubts


def _decimal_marks(
    columns: dict[Heading, Cells], source: Source
) -> tuple[dict[Heading, str], list[Message]]:
    """A column of 1,234 and 5,678 could be read both ways: it follows the others, and says so."""
    proven = {heading: proven_mark(cells) for heading, cells in columns.items()}
    elsewhere = set(proven.values()) - {None}
    usual = "." if source.separator == "," else ","
    usual = elsewhere.pop() or usual if len(elsewhere) == 1 else usual
    marks, doubts = {}, []
    for heading, cells in columns.items():
        # A spreadsheet's own numbers always come with a point.
        settled = not cells.holds(",") and (usual == "." or source.separator is None)
        marks[heading] = proven[heading] or ("." if settled else usual)
        if proven[heading] is None and not settled:
            marked = (c for p in cells.pieces for c in p.split(JOINT) if "," in c or "." in c)
            if example := next(marked, None):
                doubts.append(
                    msg(
                        "In column “{column}”, {cell} could be read in two ways. It is read with "
                        "a {mark}; choose the other decimal mark if that is wrong.",
                        column=heading.name,
                        cell=excerpt(example),
                        mark=DECIMAL_MARKS[usual],
                    )
                )
    return marks, doubts


def _choices(
    source: Source, layout: Layout, options: ReadOptions, commas: bool
) -> Iterable[Message]:
    if len(source.sheets) > 1 and options.sheet is None:
        yield msg(
            "Sheet “{sheet}” is read, out of {names}.",
            sheet=source.sheet,
            names=listing(source.sheets),
        )
    if source.separator not in (None, ",", options.separator) and layout.shape.width > 1:
        yield msg("Separator: {name}.", name=SEPARATORS.get(source.separator, source.separator))
    if commas and options.decimal is None:
        yield msg("Numbers are read with a decimal comma.")
    if layout.headings is None and options.header is None:
        yield msg("There is no header, so the columns are named x1, x2, … by position.")


def _cautions(layout: Layout, body: Body) -> Iterable[Message]:
    yield from layout.cautions
    if skipped := sorted(layout.skipped + body.skipped):
        yield plural(
            "Line {lines} is not data, and is skipped.",
            "Lines {lines} are not data, and are skipped.",
            len(skipped),
            lines=listing(map(str, skipped[:6]), len(skipped)),
        )
    if body.marked:
        yield plural(
            "Line {lines} starts like a comment, but is read as data.",
            "Lines {lines} start like comments, but are read as data.",
            len(body.marked),
            lines=listing(map(str, body.marked[:6]), len(body.marked)),
        )
    if body.padded:
        yield plural(
            "Line {lines} ends early: its last cells are taken as empty.",
            "Lines {lines} end early: their last cells are taken as empty.",
            len(body.padded),
            lines=listing(map(str, body.padded[:6]), len(body.padded)),
        )
