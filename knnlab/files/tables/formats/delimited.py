"""Text into rows: clevercsv finds the separator, and the standard library splits.

The plain lines of a long file, which need no parser, are cut into `Block`s with NumPy instead.
A file of plain sentences, one a line, is prose: in it, no mark separates, quotes or comments.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, islice

import numpy as np

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.files import limits
from knnlab.files.reading import READING
from knnlab.files.tables.cells import (
    FIRST_ROWS,
    Batch,
    Block,
    Cells,
    FileRows,
    Heading,
    RawTable,
    Row,
    TableColumn,
    Use,
    batch_size,
)
from knnlab.files.tables.numbers import is_word
from knnlab.files.tables.options import SEPARATORS
from knnlab.files.tables.text import COMMENT_MARKS
from knnlab.i18n import msg

_CHUNK = 2**16
_FEWEST_IN_BLOCK = 30  # rows: more than a footer, or the way from an empty line to a header
_ODD_STARTS = np.isin(np.arange(256), [*range(33), *b",;|#%/`\xc2\xe1\xe2\xe3"])  # blanks, comments
_LINE_END = re.compile(r"\r\n?|\n")
_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])')
_QUOTED_CELL = re.compile(r' *"(?:[^"]|"")*+" *')
_DECIMAL_COMMAS = re.compile(r"[^,\d][^,\n]*(\n-?\d+(,\d+)?)+")
# For prose: a mark that separates cells, where one followed by a space is punctuation.
_SEPARATOR = re.compile(r"[,;|](?! )|\t")
_MOST = 0.8
_PROSE_SAMPLE = 200


def delimited_rows(
    text: str, separator: str | None, control: Control, first_line: int = 1
) -> FileRows:
    """The rows of a text. The separator is guessed from `first_line` on, if none is given."""
    if hint := _EXCEL_HINT.match(text):
        text, separator = text[hint.end() :], separator or hint[1]
    start = _start_of(text, first_line)
    separator = separator or _guess_separator(text[start:])
    text = (text[:start].replace('"', "") + text[start:]).rstrip("\r\n ")
    return FileRows(_split_rows(text, separator, control), separator, text)


def count_rows(text: str, first_line: int) -> int:
    """How many rows there are from this line on, without blanks and comments, and without cutting.

    It is there to refuse a long file at once, and may fall short after a stray quotation mark.
    """
    count, last, in_quotes = 0, b"\n", False
    for start in range(_start_of(text, first_line), len(text), _CHUNK):
        chunk = text[start : start + _CHUNK].encode("ascii", "replace")
        # Without separators, a row of empty cells is an empty line.
        marks = np.frombuffer(last + chunk.replace(b"\r", b"\n").translate(None, b" \t,;|"), "B")
        ends, quotes = (np.flatnonzero(marks[:-1] == ord(mark)) for mark in '\n"')
        # A line end is inside a cell if an odd number of quotation marks come before it.
        ends = ends[np.searchsorted(quotes, ends) % 2 == in_quotes]
        count += int(np.isin(marks[ends + 1], list(b"\n#%/`"), invert=True).sum())
        last, in_quotes = marks[-1:].tobytes(), len(quotes) % 2 != in_quotes
    return count


def check_rows(text: str, first_line: int, width: int) -> None:
    """Refuse a table with too many rows or cells now, rather than once they have been read."""
    lines = 1 + sum(text.count(end) for end in "\r\n" if end in text)
    if lines > limits.MAX_ROWS or lines * width > limits.MAX_CELLS:
        limits.check_shape(count_rows(text, first_line), width)


def _start_of(text: str, line: int) -> int:
    return max((end.end() for end in islice(_LINE_END.finditer(text), line - 1)), default=0)


def _guess_separator(text: str) -> str:
    from clevercsv import Detector

    lines = (line.strip(" ") for line in _LINE_END.split(text[: 4 * _CHUNK]) if line.strip())
    lines = (line for line in lines if not line.lstrip().startswith(COMMENT_MARKS))
    sample = re.sub(" +", " ", "\n".join(islice(lines, 40))[:20_000])
    if _DECIMAL_COMMAS.fullmatch(sample):  # one named column of 1,5 and 2,5
        return ";"
    # Under a header such as text,class, spaces are those of sentences.
    is_tight = re.match(r"\w+([,;|]\w+)+\n", sample) is not None
    marks = [mark for mark in SEPARATORS if mark != " " or not is_tight]
    dialect = Detector().detect(sample, delimiters=marks) if sample else None
    if dialect is None and sample:
        raise InputError(msg("The separator between the columns is not clear. Choose one."))
    return str((dialect and dialect.delimiter) or ",")


def _chunks(text: str, control: Control, start: int = 0, stop: int | None = None) -> Iterator[str]:
    """Whole lines, with every kind of line end turned into one."""
    stop = len(text) if stop is None else stop
    while start < stop:
        control.report(0.6 * start / len(text), READING)
        found = _LINE_END.search(text, start + _CHUNK, min(stop, start + limits.MAX_LINE))
        end = found.end() if found else stop
        if end - start > limits.MAX_LINE:
            raise InputError(
                msg("A line is longer than the limit of {n} characters.", n=limits.MAX_LINE)
            )
        chunk = text[start:end]
        yield chunk.replace("\r\n", "\n").replace("\r", "\n") if "\r" in chunk else chunk
        start = end


def lines_of(text: str, control: Control, stop: int | None = None) -> Iterator[str]:
    return chain.from_iterable(map(io.StringIO, _chunks(text, control, 0, stop)))


def _each_line_is_a_row(text: str) -> bool:
    """Whether the quotation marks of a tab-separated text are plain characters.

    Most programs write them as they come. Only a spreadsheet puts them round a tab or a line break,
    and that leaves a line with another number of cells.
    """
    lines = _LINE_END.split(text)
    [(tabs, _)] = Counter(line.count("\t") for line in lines if line).most_common(1)
    quoting = (line for line in lines if '"' in line)
    return all(line.count("\t") == tabs and (tabs or line.count('"') % 2 == 0) for line in quoting)


def _requoted(cell: str) -> str:
    is_sound = '"' not in cell or _QUOTED_CELL.fullmatch(cell)
    return cell.strip(" ") if is_sound else '"{}"'.format(cell.replace('"', '""'))


def _split_rows(text: str, separator: str, control: Control) -> Iterator[Batch]:
    plain = _plain_start(text)
    lines = lines_of(text, control, plain)
    if separator == "\t" and '"' in text and _each_line_is_a_row(text):
        lines = ("\t".join(map(_requoted, line.rstrip("\n").split("\t"))) for line in lines)
    done = yield from _parsed(lines, separator, 0)
    for chunk in _chunks(text, control, plain):
        if block := _block(chunk, separator, done):
            yield block
            done += len(block)
        else:
            done = yield from _parsed(io.StringIO(chunk), separator, done)


def _plain_start(text: str) -> int:
    """Where blocks may start: well past the first rows and the last quotation mark.

    Long lines gain nothing from them.
    """
    start = max(_CHUNK, text.rfind('"'))
    ends = _LINE_END.finditer(text, start, start + _CHUNK // 2)
    return next((end.end() for end in islice(ends, FIRST_ROWS, None)), len(text))


def _block(chunk: str, separator: str, done: int) -> Block | None:
    """The lines after the first `done`, cut all at once, unless one needs a look of its own."""
    if " " in chunk and separator != " ":
        chunk = chunk.replace(f"{separator} ", separator)
    loose = ("  ", " \n", "\t") if separator == " " else (f"{separator} ",)
    if separator not in SEPARATORS or any(each[-1] in chunk and each in chunk for each in loose):
        return None
    data = np.frombuffer(chunk.encode(errors="surrogatepass"), np.uint8)
    is_line_end = data == ord("\n")
    is_end = is_line_end | (data == ord(separator))  # of a cell
    ends, width = np.flatnonzero(is_end), chunk.count(separator, 0, chunk.find("\n")) + 1
    count, last = np.count_nonzero(is_line_end), ends[width - 1 :: width]
    if count < _FEWEST_IN_BLOCK or len(ends) != count * width or last[-1] != len(data) - 1:
        return None
    starts = data.take(last + 1, mode="wrap")
    if not is_line_end[last].all() or _ODD_STARTS.take(starts).any():
        return None
    columns = np.arange(width, dtype=np.min_scalar_type(width))
    column_of = np.tile(columns, count).repeat(np.ediff1d(ends, to_begin=ends[0] + 1))
    data = data * ~is_end  # the end of each cell becomes a zero, which is the `JOINT`
    pieces = [str(data[column_of == at].data[:-1], "utf-8", "surrogatepass") for at in columns]
    return Block(pieces, done + 1 + np.arange(count))


def _parsed(lines: Iterator[str], separator: str, done: int) -> Generator[Batch, None, int]:
    """The rows of the lines after the first `done`. Returns how many are done then."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(
        lines,
        delimiter=separator,
        skipinitialspace=True,
        strict=True,  # or a stray quote would swallow the lines after it
    )
    size = FIRST_ROWS
    while True:
        first = done + reader.line_num + 1
        rows: list[Row] = []
        try:
            rows.extend(islice(reader, size))
        except csv.Error as error:
            raise unclosed_quote(first + sum(map(_height, rows))) from error
        if not rows:
            return first - 1
        heights = np.ones(len(rows), dtype=int)
        if done + reader.line_num + 1 - first > len(rows):
            heights[:] = list(map(_height, rows))
        yield Batch(rows, first + np.cumsum(heights) - heights)
        size = batch_size(max(map(len, rows)))


def _height(row: Row) -> int:
    """How many lines of the file a row takes."""
    return 1 + "".join(row).count("\n")


def unclosed_quote(line: int) -> InputError:
    return InputError(
        msg("Line {line}: a quotation mark is not closed, or a cell is too long.", line=str(line))
    )


def is_prose(text: str) -> bool:
    """Whether its lines are sentences: several words, that no mark cuts into equal rows."""
    lines = [line.strip() for line in text[:100_000].splitlines()]
    lines = [line for line in lines if line and not line.startswith(COMMENT_MARKS)][:_PROSE_SAMPLE]
    words = " ".join(lines).split()[:2000]
    if len(lines) < 2 or sum(line.count(" ") for line in lines) < 2 * len(lines):
        return False
    # A header gives away a table whose quoted texts run over many lines.
    if _SEPARATOR.search(lines[0].rstrip(",;")) or _are_most(map(_SEPARATOR.search, lines)):
        return False
    shapes = [Counter(line.count(mark) for line in lines) for mark in ",;\t|"]
    shapes.append(Counter(len(line.split()) for line in lines))
    for shape in shapes:
        cuts, times = shape.most_common(1)[0]
        if cuts and times > _MOST * len(lines):
            return False
    return _are_most(map(is_word, words))


def _are_most(answers: Iterable[object]) -> bool:
    return bool(np.mean(list(map(bool, answers))) > _MOST)


def prose_table(text: str, header: bool | None, control: Control) -> RawTable:
    """One column of texts. Unless `header` says otherwise, a lone first word names it."""
    check_rows(text, 1 if header is False else 2, 1)
    lines = {at: line.strip() for at, line in enumerate(lines_of(text, control), 1) if line.strip()}
    first = min(lines)
    header = " " not in lines[first] if header is None else header
    name = lines.pop(first) if header else "text"
    limits.check_shape(len(lines), 1)
    return RawTable(
        columns=(TableColumn(Heading(name, Use.TEXT), Cells.of([*lines.values()]), None),),
        lines=np.array(list(lines)),
        header=header,
        separator="\t",
        choices=[msg("Each line is one text (--separator, --header).")],
    )
