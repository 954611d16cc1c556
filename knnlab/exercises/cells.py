"""Scripts and notebooks as cells. Those written for pupils are signed, to be known again."""

import re
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from knnlab.core.errors import InputError
from knnlab.files.outputs import check_output
from knnlab.i18n import msg

NOTEBOOK = ".ipynb"
# `%magic`, `!command`, `files = !command` and `name?`, but not a line that goes on with % or !=.
_MAGIC = re.compile(r"^([ \t]*)(?:(?:\w+ *= *)?(?:%%?[a-zA-Z]|![^=\n]).*|[\w.]+\?\??|\?.+)$", re.M)
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture|prun)")
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_SIGNATURE = "\n# knnlab "
# Before a function, and after it and its assertions.
_CUT = re.compile(r"\n\n\n+(?=[^\s)\]}])(?!assert )")


@dataclass(frozen=True)
class Cell:
    text: str
    is_code: bool = True
    has_magics: bool = False
    attachments: Any = None  # the pictures of a text

    @property
    def code(self) -> str:
        """The Python alone, on the same lines."""
        if not self.has_magics:
            return self.text
        if _OTHER_LANGUAGE.match(self.text):
            return "\n" * self.text.count("\n")
        return _MAGIC.sub(lambda line: line[1] and line[1] + "pass", self.text)


def read_cells(content: bytes, name: str) -> list[Cell]:
    import nbformat  # slow to load

    try:
        # `nbformat.reads` would also complain of the details that other editors get wrong.
        book = nbformat.convert(nbformat.reader.reads(content.decode("utf-8-sig")), 4)
        return [
            Cell(
                re.sub("\r\n?", "\n", cell.source),
                is_code=cell.cell_type == "code",
                has_magics=bool(_MAGIC.search(cell.source)),
                attachments=cell.get("attachments"),
            )
            for cell in book.cells
        ]
    except Exception as error:  # nbformat raises whatever a damaged file leads it to
        raise InputError(msg("“{name}” is damaged, or is not a notebook.", name=name)) from error


def _notebook_text(cells: Sequence[Cell]) -> str:
    import nbformat
    from nbformat import v4

    book = v4.new_notebook(metadata={"kernelspec": _KERNEL, "knnlab": _signature(cells)})
    for at, cell in enumerate(cells):
        new = v4.new_code_cell if cell.is_code else v4.new_markdown_cell
        pictures = {"attachments": cell.attachments} if cell.attachments else {}
        book.cells.append(new(cell.text, id=f"cell-{at}", **pictures))
    return str(nbformat.writes(book)) + "\n"


def check_script_name(path: Path) -> None:
    if path.suffix.lower() not in (".py", NOTEBOOK):
        raise InputError(msg("An exercise’s name ends in .py or .ipynb."))


def as_notebook(script: str) -> str:
    """A script as a notebook, with a cell for each function. It is never cut inside a statement."""
    cells, waiting = [], ""
    for part in _CUT.split(re.sub(r"\n+(?=(?:def|class) )", "\n\n\n", script)):
        waiting += part
        try:
            compile(waiting, "<cell>", "exec")
        except SyntaxError:
            waiting += "\n"
        else:
            cells.append(Cell(waiting.strip("\n")))
            waiting = ""
    return _notebook_text([each for each in [*cells, Cell(waiting)] if each.text])


def file_text(cells: Sequence[Cell], path: Path) -> str:
    if path.suffix.lower() != NOTEBOOK:
        parts = (each.code if each.is_code else re.sub("(?m)^", "# ", each.text) for each in cells)
        return signed("\n\n\n".join(each.strip("\n") for each in parts if each.strip()) + "\n")
    return _notebook_text(cells)


def contents(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""
    except OSError:  # it is there, and holds who knows what
        return "?"


def check_target(path: Path, inputs: Iterable[Path], may_replace: bool) -> None:
    """Unless `may_replace`, only an export that nobody has changed may be written over."""
    check_script_name(path)
    check_output(path, inputs)
    earlier = "" if may_replace else contents(path)
    if not earlier or earlier == signed(earlier.rpartition(_SIGNATURE)[0]):
        return
    with suppress(InputError):
        is_notebook = path.suffix.lower() == NOTEBOOK
        if is_notebook and _signature(read_cells(earlier.encode(), "")) in earlier:
            return
    raise InputError(msg("“{path}” may hold someone’s work. Choose another name.", path=str(path)))


def signed(text: str) -> str:
    return f"{text}{_SIGNATURE}{checksum(text)}\n"


def checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def _signature(cells: Sequence[Cell]) -> str:
    return checksum("\n".join(each.text for each in cells))
