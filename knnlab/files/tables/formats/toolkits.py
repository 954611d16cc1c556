"""The text formats of three toolkits, which declare what their columns are.

Weka's ARFF: SciPy's reader refuses texts, accents and weights, and gives no line numbers.
Orange's .tab: a header gives the type and the role of each column.
libsvm: a class, then `index:value` for each feature that is not 0.
"""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.files import limits
from knnlab.files.reading import READING
from knnlab.files.tables.cells import (
    FIRST_ROWS,
    Batch,
    Cells,
    FileRows,
    Heading,
    RawTable,
    Row,
    Use,
)
from knnlab.files.tables.formats.arrays import table_of
from knnlab.files.tables.formats.delimited import check_rows, lines_of, unclosed_quote
from knnlab.i18n import Message, msg

# Weka
_START = re.compile(r"(?:\s|%[^\r\n]*+)*+@(?:relation|attribute)\b", re.I)
_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_ATTRIBUTE = re.compile(
    rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(numeric|real|integer|string|date|\{{)",
    re.I | re.ASCII,  # for Weka, a no-break space is a letter
)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|\{{[^}}]*\}}|,|[^\s,%]+", re.ASCII)
_SPARSE_TOKEN = re.compile(rf"{_QUOTED}|[,}}]|[^\s,}}]+", re.ASCII)
_NOT_PLAIN = re.compile(r"""['"%{]""")
_WEIGHTS = msg("The weights of the rows are left out: every row counts once.")

# Orange
_NUMERIC = {"c", "continuous", "n", "numeric"}
_TEXT = {"s", "string", "text", "t", "time"}
_TYPES = _NUMERIC | _TEXT | {"d", "discrete", "categorical"}
_FLAG = re.compile(r"class|c|meta|m|ignore|i|weight|w|\S+=.*")
_PREFIX = re.compile(r"(?=[^#])([cmi]?)([CNDST]?)#(.+)")
_MISSING = re.compile(r"(?<![^\0])[.~](?![^\0])")

# libsvm
_LINE = re.compile(r"\s*[^\s:;\"]+(\s+(qid|0|[1-9]\d*):[^\s:;,]+)*+\s*")
_TIMES = re.compile(r"\s*\S+(\s+\d\d?:[0-5]\d)++\s*")  # a time of day looks like a pair


def is_arff(text: str) -> bool:
    return _START.match(text) is not None


def arff_rows(text: str, control: Control) -> FileRows:
    lines, headings = enumerate(map(str.strip, lines_of(text, control)), 1), []
    zeros: Row = []  # what a sparse row leaves unsaid: 0, or the first of the declared values
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith("@attribute"):
            if not (found := _ATTRIBUTE.match(line)):
                raise InputError(
                    msg("Line {line}: this kind of attribute cannot be read.", line=str(number))
                )
            is_text = found[2].lower() in ("string", "date")
            nominal = is_text or found[2] == "{"
            headings.append(Heading(_unquoted(found[1]), nominal=nominal, free_text=is_text))
            first = _SPARSE_TOKEN.search(line, found.end()) if found[2] == "{" else None
            zeros.append(_unquoted(first[0]) if first else "" if nominal else "0")
    else:
        raise InputError(msg("The ARFF file has no @data line."))
    if not headings:
        raise InputError(msg("The ARFF file has no @attribute line."))
    if headings[-1].nominal and not headings[-1].free_text:  # Weka's class
        headings[-1] = replace(headings[-1], use=Use.LABEL)
    cautions: list[Message] = []

    def batches() -> Iterator[Batch]:
        data = ((number, line) for number, line in lines if line and line[0] != "%")
        while some := list(islice(data, FIRST_ROWS)):
            rows = [_cells(line, number, zeros, cautions) for number, line in some]
            yield Batch(rows, np.array([number for number, _ in some]))

    return FileRows(batches(), ",", text, headings=tuple(headings), cautions=cautions)


def _cells(line: str, number: int, zeros: Row, cautions: list[Message]) -> Row:
    width = len(zeros)
    if not _NOT_PLAIN.search(line) and len(cells := line.split(",")) == width:
        return cells
    if line[0] == "{":
        return _sparse_cells(line, number, zeros, cautions)
    tokens = [token for token in _TOKEN.findall(line) if token[0] != "%"]
    if any(token[0] in "'\"" and not re.fullmatch(_QUOTED, token) for token in tokens):
        raise unclosed_quote(number)
    if tokens[-1][0] == "{":
        tokens.pop()
        cautions[:] = [_WEIGHTS]
    words = [_unquoted(token) for token in tokens if token != ","]
    if len(words) == width or "," not in tokens:  # for Weka, spaces separate too
        return words
    parts: list[Row] = [[]]
    for token in tokens:
        if token == ",":
            parts.append([])
        else:
            parts[-1].append(_unquoted(token))
    return list(map(" ".join, parts))


def _sparse_cells(line: str, number: int, zeros: Row, cautions: list[Message]) -> Row:
    """A row written as {position value, position value}."""
    tokens = [token for token in _SPARSE_TOKEN.findall(line, 1) if token != ","]
    cells = {str(position): zero for position, zero in enumerate(zeros)}
    end = tokens.index("}") if "}" in tokens else -1
    if end % 2 or not cells.keys() >= set(tokens[:end:2]):
        raise InputError(
            msg(
                "Line {line}: a sparse row must hold, in braces, pairs of a position from 0 to "
                "{last} and a value.",
                line=str(number),
                last=str(len(zeros) - 1),
            )
        )
    if "".join(tokens[end + 1 :]).startswith("{"):
        cautions[:] = [_WEIGHTS]
    cells.update(zip(tokens[:end:2], map(_unquoted, tokens[1:end:2]), strict=True))
    return list(cells.values())


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda found: " " if found[1] in "nrt" else found[1], token[1:-1])


def orange_header(rows: list[Row]) -> tuple[list[Heading], int] | None:
    """Orange's rows of names, types and flags, if the file starts with them, and where they end.

    Blank lines may stand between them, and either the types or the flags may be blank.
    """
    places = list(islice((at for at, row in enumerate(rows) if "".join(row).strip()), 3))
    if len(places) < 3:
        return None
    names = rows[places[0]]
    blank = [""] * len(names)
    second, third = ([cell.strip() for cell in rows[at]] + blank for at in places[1:])
    if _are_types(second) and _are_flags(third):
        types, flags, end = second, third, places[2] + 1
    elif _are_types(second) and places[2] > places[1] + 1:
        types, flags, end = second, blank, places[1] + 2
    elif _are_flags(second) and places[1] > places[0] + 1:
        types, flags, end = blank, second, places[1] + 1
    else:
        return None
    headings = [
        Heading(name, _use(flag.split()), kind not in _NUMERIC if kind else None, kind in _TEXT)
        for name, kind, flag in zip(names, types, flags, strict=False)
    ]
    return headings, end


def _are_types(cells: Row) -> bool:
    """Whether it is Orange's row of types. A type may be the list of a column's categories."""
    known = all(kind in _TYPES or " " in kind for kind in cells if kind)
    return known and not _TYPES.isdisjoint(cells)


def _are_flags(cells: Row) -> bool:
    return all(_FLAG.fullmatch(flag.split()[0]) for flag in cells if flag)


def with_usual_missing(cells: Cells) -> Cells:
    """The cells with ? for Orange's other missing values, a lone dot or tilde."""
    return Cells([_MISSING.sub("?", piece) for piece in cells.pieces])


def heading_of(name: str) -> Heading:
    """A plain name, or one from Orange's single header row, such as `cD#species`."""
    found = _PREFIX.fullmatch(name)
    if found:
        nominal = found[2] not in "CN" if found[2] else None
        return Heading(found[3], _use([found[1]]), nominal, found[2] in ("S", "T"))
    return Heading(name)


def _use(flags: list[str]) -> Use | None:
    if {"class", "c"}.intersection(flags):
        return Use.LABEL
    if "include=True" in flags:  # the text that Orange analyses
        return Use.TEXT
    if {"meta", "m", "ignore", "i", "weight", "w"}.intersection(flags):
        return Use.IGNORED
    return None


def is_libsvm(text: str) -> bool:
    """Whether most of its first lines are libsvm. A slip in the others is then an error."""
    lines = [line.partition("#")[0] for line in text[:100_000].splitlines()[:50]]
    paired = [line for line in lines if len(line.split()) > 1]
    if all(_TIMES.fullmatch(line) for line in paired):
        return False
    return 2 * sum(bool(_LINE.fullmatch(line)) for line in paired) > len(paired)


def libsvm_table(text: str, control: Control) -> RawTable:
    control.report(None, READING)
    # The first lines tell how wide the table is at least, long before all are parsed.
    start = text[: text.rfind("\n", 0, 100_000) + 1]
    check_rows(text, 1, _parsed(start)[0].shape[1] - 1)
    sparse, classes = _parsed(text)
    # A feature is named by its index, so that two files agree whichever indexes they use.
    first = 0 if (sparse.indices == 0).any() else 1
    limits.check_shape(sparse.shape[0], sparse.shape[1] - first)
    features = np.transpose(sparse.toarray())
    columns = [(Heading(f"x{at}", Use.FEATURE), features[at]) for at in range(first, len(features))]
    table = table_of([(Heading("class", Use.LABEL), classes), *columns], control)
    return replace(table, is_sparse=True)


def _parsed(text: str) -> Any:
    """The sparse matrix, and the classes."""
    from sklearn.datasets import load_svmlight_file

    content = io.BytesIO("\n".join(text.splitlines()).encode())
    try:
        return load_svmlight_file(content, zero_based=True)
    except (ValueError, OverflowError) as error:
        raise InputError(
            msg(
                "This looks like a libsvm file, where each line is one number for the class, "
                "then index:value pairs in rising order. One line is not: {cause}",
                cause=str(error)[:100],
            )
        ) from error


def with_features(table: RawTable, names: Sequence[str]) -> RawTable:
    """Add as zeros these features of a first file, if a second one never mentions them."""
    present = set(table.names)
    absent = [name for name in names if name not in present and re.fullmatch(r"x\d+", name)]
    if not absent:
        return table
    zeros = [(Heading(name, Use.FEATURE), np.zeros(len(table))) for name in absent]
    return replace(table, columns=table.columns + table_of(zeros, Control()).columns)
