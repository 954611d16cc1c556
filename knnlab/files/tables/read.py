"""From bytes or pasted text to a `RawTable`: find the format, then the layout, then the columns."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from heapq import nlargest
from itertools import chain, count, islice

import numpy as np

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.files import limits
from knnlab.files.reading import decoded
from knnlab.files.tables import titles
from knnlab.files.tables.body import Body, StackedTables
from knnlab.files.tables.cells import (
    FIRST_ROWS,
    JOINT,
    Batch,
    FileRows,
    Heading,
    RawTable,
    Row,
    filled,
)
from knnlab.files.tables.formats import delimited
from knnlab.files.tables.formats.arrays import array_table, holds_arrays, read_arrays
from knnlab.files.tables.formats.kinds import refuse_json, refuse_unreadable
from knnlab.files.tables.formats.spreadsheets import is_spreadsheet, sheet_names, spreadsheet_rows
from knnlab.files.tables.formats.toolkits import (
    arff_rows,
    is_arff,
    is_libsvm,
    libsvm_table,
    with_usual_missing,
)
from knnlab.files.tables.layout import Layout, find_layout
from knnlab.files.tables.numbers import is_word, typed_columns
from knnlab.files.tables.options import ENCODINGS, SEPARATORS, ReadOptions
from knnlab.files.tables.repairs import with_class_column, without_total
from knnlab.files.tables.text import COMMENT_MARKS, cleaned, quoted
from knnlab.i18n import Message, listing, msg, plural

_MOST_ASIDES = 6
_TWO_NUMBERS = re.compile(r"\d[,;\t|] *-?\d")
_SIZE_LINE = re.compile(r"(\d{1,9}) (\d{1,5})(?: \d+)?(?=[ \t]*[\r\n])")


def read_table(content: bytes | str, options: ReadOptions, control: Control) -> RawTable:
    limits.check_bytes(len(content), limits.MAX_TABLE_BYTES)
    if isinstance(content, str):
        return _text_table(content.replace(JOINT, ""), options, control)
    if holds_arrays(content):
        return array_table(content, options.sheet, control)
    refuse_unreadable(content)
    if is_spreadsheet(content):
        source = spreadsheet_rows(content, options.sheet, control, options.decimal)
        return _table(source, options, control)
    text, encoding = decoded(content, options.encoding)
    table = _text_table(text, options, control)
    choices, cautions, name = [*table.choices], [*table.cautions], ENCODINGS.get(encoding, encoding)
    if options.encoding is None and encoding != "utf-8":
        choices.insert(0, msg("Encoding: {name} (--encoding changes it).", name=name))
    elif options.encoding is not None and "\ufffd" in text:
        cautions.append(msg("Some characters are not in {name}, and are shown as �.", name=name))
    return replace(table, encoding=encoding, choices=choices, cautions=cautions)


def _text_table(text: str, options: ReadOptions, control: Control) -> RawTable:
    refuse_json(text)
    separator = options.separator or ("\t" if _is_one_text_column(text, options) else None)
    if options.separator is None and is_libsvm(text):
        return libsvm_table(text, control)
    if is_arff(text):
        return _table(arff_rows(text, control), options, control)
    if separator is None and options.header_line is None and delimited.is_prose(text):
        return delimited.prose_table(text, options.header, control)
    text = f"# {text}" if _starts_with_size(text) else text
    source = delimited.delimited_rows(text, separator, control, options.header_line or 1)
    return _table(source, options, control)


def first_lines(
    content: bytes | str, options: ReadOptions, control: Control
) -> list[tuple[int, Row]]:
    """The first lines with their numbers, to choose the header of a table that cannot be read."""
    if isinstance(content, bytes) and is_spreadsheet(content):
        head = _head(spreadsheet_rows(content, options.sheet, control).batches)
        rows: Iterable[Row] = head.rows
    else:
        text = content if isinstance(content, str) else decoded(content, options.encoding)[0]
        rows = ([line] for line in delimited.lines_of(text, control))
    return [each for each in enumerate(islice(rows, FIRST_ROWS), 1) if filled(each[1])]


def sheets_or_arrays(content: bytes, control: Control) -> tuple[str, ...]:
    """The names that `ReadOptions.sheet` can take."""
    if holds_arrays(content):
        names = tuple(read_arrays(content))
        return names if len(names) > 1 else ()
    refuse_unreadable(content)
    return sheet_names(content, control) if is_spreadsheet(content) else ()


def _is_one_text_column(text: str, options: ReadOptions) -> bool:
    """Whether the first line names a lone column of texts, in which commas separate nothing."""
    first = re.split(r"[\r\n]", text[:200])[0].strip('" ').casefold()
    if any(first == name.casefold() for name in (options.text, options.pictures) if name):
        return True
    return first in titles.TEXT and not _TWO_NUMBERS.search(text[:2000])  # or it is a title


def _starts_with_size(text: str) -> bool:
    """Whether the first line gives the numbers of rows and columns, as some solvers ask."""
    if not (found := _SIZE_LINE.match(text)):
        return False
    rows, columns = int(found[1]), int(found[2])
    second = text[found.end() : limits.MAX_LINE].strip().partition("\n")[0]
    return rows > 9 and len(second.split()) == columns and text.rstrip().count("\n") == rows


def _table(source: FileRows, options: ReadOptions, control: Control) -> RawTable:
    """Lay out a file's rows as named columns."""
    line = None if source.headings else options.header_line
    above, batches = _from_line(source.batches, line) if line else ([], source.batches)
    stack = StackedTables(_head(batches), largest=line is None)
    layout = find_layout(source, stack.head, options.header, at_top=line is not None)
    if layout.start < len(stack.head) and not stack.others:
        delimited.check_rows(source.text, int(stack.head.lines[layout.start]), layout.shape.width)
    body = Body(layout, spaces=source.separator == " ")
    lines = body.gather(stack.rows(layout.start, batches))
    if not len(lines):
        raise InputError(msg("There are no rows of data."))
    headings = layout.headings or [Heading("")] * layout.shape.width
    kept = [
        (heading, with_usual_missing(cells) if layout.is_orange else cells)
        for at, (heading, cells) in enumerate(zip(headings, body.columns, strict=True))
        if at not in source.uncomputed and (heading.name.strip() or not cells.is_blank())
    ]
    cautions = [*source.cautions, *body.cautions()]
    if idle := [h.name for at, h in enumerate(_distinct(headings)) if at in source.uncomputed]:
        said = msg(
            "Left out, as their formulas were never computed: {names}. To compute them, open the "
            "file in a spreadsheet and save it.",
            names=quoted(idle),
        )
        if not kept:
            raise InputError(said)
        cautions.append(said)
    if stack.others and line is None:
        said = msg(
            "There are {count} tables, and the one at line {line} is read. For another, choose "
            "its header, such as line {other} (--header-line {other}).",
            count=len(stack.others) + 1,
            line=str(layout.header_line or lines[0]),
            other=str(stack.others[0][0]),
        )
        cautions.append(said)
    above += [(n, row) for n, row in stack.head[: layout.start] if n != layout.header_line]
    named = dict(zip(_distinct([h for h, _ in kept]), (c for _, c in kept), strict=True))
    columns, doubts = typed_columns(named, source.separator, options.decimal, control)
    commas = any(c.numbers and c.numbers.mark == "," and c.cells.holds(",") for c in columns)
    table = RawTable(
        columns=tuple(columns),
        lines=lines,
        header=layout.headings is not None,
        header_line=layout.header_line,
        asides=sorted(_likely_headers(above) + stack.others[:_MOST_ASIDES]),
        separator=source.separator,
        decimal=options.decimal or ("," if commas else "."),
        sheets=source.sheets,
        sheet=source.sheet,
        choices=[*_choices(source, layout, options, commas), *source.choices],
        cautions=[*cautions, *doubts],
    )
    return table if source.headings else with_class_column(without_total(table))


def _from_line(
    batches: Iterator[Batch], line: int
) -> tuple[list[tuple[int, Row]], Iterator[Batch]]:
    """Some of the rows above this line, and all from it on."""
    above: list[tuple[int, Row]] = []
    for batch in batches:
        at = int(np.searchsorted(batch.lines, line))
        above = _likely_headers([*above, *batch[:at]])
        if at < len(batch):
            if batch.lines[at] != line or not filled(batch.rows[at]):
                break
            # With the next batch, lest too few rows be left to tell the layout from.
            return above, chain([batch[at:] + next(batches, Batch())], batches)
    raise InputError(
        msg("Line {line} is empty or past the end, so it cannot name the columns.", line=str(line))
    )


def _likely_headers(rows: list[tuple[int, Row]]) -> list[tuple[int, Row]]:
    """The few rows with the most words, which the preview offers as other headers."""
    full = [each for each in rows if filled(each[1])]
    return nlargest(_MOST_ASIDES, full, key=lambda each: sum(map(is_word, each[1][:20])))


def _head(batches: Iterator[Batch]) -> Batch:
    """The first rows, and enough of them to reach past a long comment."""
    head = Batch()
    for batch in batches:
        head += batch
        in_comment = any(row[0].startswith(COMMENT_MARKS) for row in head.rows[-20:] if row)
        if len(head) > 5000 or not in_comment:
            break
    if not head:
        raise InputError(msg("There is nothing in it."))
    return head


def _distinct(headings: list[Heading]) -> list[Heading]:
    """The headings with distinct names: a position for a blank one, a number after a repeat."""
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


def _choices(
    source: FileRows, layout: Layout, options: ReadOptions, commas: bool
) -> Iterable[Message]:
    """One line for each thing about the layout that was guessed."""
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
    yield from layout.choices
    if layout.skipped:
        yield plural(
            "Line {lines} is above the data, and is left out (--header-line).",
            "Lines {lines} are above the data, and are left out (--header-line).",
            len(layout.skipped),
            lines=listing(map(str, sorted(layout.skipped)[:6]), len(layout.skipped)),
        )
