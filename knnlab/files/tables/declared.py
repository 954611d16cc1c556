"""The formats that declare their columns: Weka's ARFF and Orange's .tab."""

import re
from collections.abc import Iterator
from itertools import islice

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.files.tables.cells import Batch, Heading, Row, Source, Use
from knnlab.files.tables.delimited import split_rows
from knnlab.i18n import msg

_ARFF_START = re.compile(r"(?:\s|%[^\r\n]*+)*+@(?:relation|attribute)\b", re.I)
_ARFF_DATA = re.compile(r"(?<![^\r\n])[ \t]*@data\b[^\r\n]*", re.I)
_ARFF_COMMENT = re.compile(r"(?<![^\r\n])[ \t]*%[^\r\n]*")
_ATTRIBUTE = re.compile(
    r"""@attribute\s+(?:'((?:\\.|[^'\\])*)'|"([^"]*)"|([^\s{]+))\s*"""
    r"(numeric|real|integer|string|date|\{)",
    re.I,
)

_ORANGE_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "text", "t", "time"}
_ORANGE_FLAG = re.compile(r"class|c|meta|m|ignore|i|weight|w|\S+=.*")
_ORANGE_PREFIX = re.compile(r"(?=[^#])([cmi]?)([CDST]?)#(.+)")


def is_arff(text: str) -> bool:
    return _ARFF_START.match(text) is not None


def arff_source(text: str, control: Control) -> Source:
    data = _ARFF_DATA.search(text)
    if data is None:
        raise InputError(msg("The ARFF file has no @data line."))
    header, headings = text[: data.end()].splitlines(), []
    for number, line in enumerate(map(str.strip, header), 1):
        if line.lower().startswith("@attribute"):
            if not (found := _ATTRIBUTE.match(line)):
                raise InputError(
                    msg("Line {line}: this kind of attribute cannot be read.", line=str(number))
                )
            name = re.sub(r"\\(.)", r"\1", found[1] or found[2] or found[3] or "")
            headings.append(Heading(name, nominal=found[4].lower() in ("{", "string", "date")))
    if not headings:
        raise InputError(msg("The ARFF file has no @attribute line."))
    body = text[data.end() :]
    body = _ARFF_COMMENT.sub("", body) if "%" in body else body
    if body[:1000].lstrip().startswith("{"):
        raise InputError(msg("Sparse ARFF cannot be read. Save the data in full from Weka."))
    separator = "," if "," in body or len(headings) == 1 else " "

    def batches() -> Iterator[Batch]:
        for rows, lines in split_rows(body, separator, control, arff=True):
            yield Batch(rows, lines + len(header) - 1)

    return Source(batches(), separator, headings=tuple(headings))


def orange_header(rows: list[Row]) -> tuple[list[Heading], int] | None:
    """Orange's rows of names, types and flags, if the file starts with them, and where they end.

    Blank lines may stand between them, and the flags may be blank.
    """
    places = list(islice((at for at, row in enumerate(rows) if "".join(row).strip()), 3))
    if len(places) < 3:
        return None
    names = rows[places[0]]
    types, flags = ([cell.strip() for cell in rows[at]] + [""] * len(names) for at in places[1:])
    if not (
        _ORANGE_TYPES.intersection(types)
        and all(kind in _ORANGE_TYPES or " " in kind for kind in types if kind)
    ):
        return None
    end = places[2] + 1
    if not all(_ORANGE_FLAG.fullmatch(flag.split()[0]) for flag in flags if flag):
        if places[2] == places[1] + 1:
            return None
        flags, end = [""] * len(names), places[1] + 2
    headings = [
        Heading(name, _orange_use(flag.split()), not kind.startswith("c") or " " in kind)
        if kind
        else Heading(name, _orange_use(flag.split()))
        for name, kind, flag in zip(names, types, flags, strict=False)
    ]
    return headings, end


def heading_of(name: str) -> Heading:
    """A plain name, or one from Orange's single header row, such as `cD#species`."""
    if found := _ORANGE_PREFIX.fullmatch(name):
        return Heading(found[3], _orange_use([found[1]]), found[2] != "C" if found[2] else None)
    return Heading(name)


def _orange_use(flags: list[str]) -> Use | None:
    if {"class", "c"}.intersection(flags):
        return Use.LABEL
    if {"meta", "m", "ignore", "i", "weight", "w"}.intersection(flags):
        return Use.IGNORED
    return None
