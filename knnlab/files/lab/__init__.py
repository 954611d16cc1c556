"""Lab files: versioned JSON that holds data and never code. See docs/lab-files.md.

Start here, with `save_lab` and `read_lab`. `changes` turns a lab and its lesson into keys and back,
by way of `head` for the small keys and `blocks` for the rows and links. `typed` checks their types,
and `versions` brings older files up to date.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.numerics.sparse import is_sparse
from knnlab.document.lesson import setup_labs
from knnlab.document.view import Lab
from knnlab.files import limits
from knnlab.files.atomic import atomic_path
from knnlab.files.lab.blocks import link_block, point_block
from knnlab.files.lab.changes import Stored, applied, changes, lesson_key, read_lesson, stored
from knnlab.files.lab.head import TYPES, head_of
from knnlab.files.lab.typed import Json, encoded, encoded_block, require_keys
from knnlab.files.lab.versions import VERSION, upgraded
from knnlab.files.reading import READING, about_file, read_bytes
from knnlab.i18n import msg

SUFFIX = ".knnlab"
_SIGNATURE = re.compile(rb'"format"\s*:\s*"knnlab"')
_SMALL = 10_000  # values and links


def is_lab(path: Path | str) -> bool:
    """Whether a file is a lab, by its name or else by its first bytes."""
    path = Path(path)
    named = path.name.lower().removesuffix(".gz").endswith(SUFFIX)
    if named or not path.is_file():
        return named
    with path.open("rb") as file:
        return bool(_SIGNATURE.search(file.read(100)))


def save_lab(lab: Lab, path: Path | str, control: Control | None = None) -> None:
    """Write a lab file. One that could not be opened again never replaces one that can."""
    control = control or Control()
    for each in chain([lab], setup_labs(lab.document.lesson)):
        _check_readable(each, control)
    with atomic_path(path) as temporary, temporary.open("wb") as file:
        size = 0
        for piece in _pieces(lab, control):
            # Half a surrogate pair comes out as its JSON escape.
            size += file.write(piece.encode("utf-8", "backslashreplace"))
            limits.check_bytes(size, limits.MAX_LAB_BYTES)


def _check_readable(lab: Lab, control: Control) -> None:
    control.check()
    limits.check_document(document := lab.document)
    arrays = [document.links.weights, *(column.cells for column in document.other_columns)]
    arrays += [] if is_sparse(document.values) else [document.values]
    if any(each.dtype == float and (np.abs(each) > limits.MAX_MAGNITUDE).any() for each in arrays):
        raise InputError(msg("A value is infinite or too large to be saved. Correct it first."))
    try:
        applied(head_of(lab), Stored(), control)
    except InputError as error:
        raise InputError(
            msg("The lab is not saved, as it could not be opened again. {why}", why=error.message)
        ) from error


def _pieces(lab: Lab, control: Control) -> Iterator[str]:
    """The text of the file, a block at a time."""
    document, whole = lab.document, stored(lab)
    done, total = 0, max(1, len(document) + len(document.links))
    # One wide character would make the text of a large file up to four times larger in memory.
    escape = len(document) * len(document.features) + len(document.links) > _SMALL

    def pieces(value: Any, indent: str) -> Iterator[str]:
        nonlocal done
        if isinstance(value, Iterator):
            yield "["
            for at, item in enumerate(value):
                control.report(min(1, done / total), msg("Saving"))
                yield f"{',' if at else ''}\n{indent}  "
                if isinstance(item, dict) and (rows := item.get("ids") or item.get("i")):
                    done += len(rows)
                    yield encoded_block(item, escape=escape)
                else:
                    yield from pieces(item, indent + "  ")
            yield "]"
        elif isinstance(value, dict) and value.keys() & {"points", "cards", "setup", "lab"}:
            yield "{"
            for at, (key, item) in enumerate(value.items()):
                yield f"{',' if at else ''}\n{indent}  {encoded(key)}: "
                yield from pieces(item, indent + "  ")
            yield f"\n{indent}}}"
        else:
            yield encoded(value, escape=escape)

    keys = changes(Stored(), whole) | {"lesson": lesson_key(document.lesson, whole)}
    yield from pieces({"format": "knnlab", "version": VERSION} | keys, "")
    yield "\n"


def read_lab(path: Path | str, control: Control | None = None) -> Lab:
    """Open a lab file of any version. A damaged, foreign or newer one raises `InputError`."""
    control = control or Control()
    with about_file(path):
        keys = upgraded(_parsed(read_bytes(path, limits.MAX_LAB_BYTES, control), control))
        require_keys(keys, (*TYPES, "points", "links", "lesson"), "")
        lesson = keys.pop("lesson")
        whole = applied(keys, Stored(), control)
        document = replace(whole.lab.document, lesson=read_lesson(lesson, whole, control))
        return Lab(document, whole.lab.view)


def _parsed(content: bytes, control: Control) -> Json:
    done, expected = 0, content.count(b"}") or 1

    # Python's parser calls this after each object: so other threads get their turn, and a block
    # is packed into arrays before the next is read. msgspec's parser would keep them waiting.
    def pack(keys: Json) -> object:
        nonlocal done
        done += 1
        control.report(min(1, done / expected), READING)
        # It may be no block, or one of a newer version. A damaged one is refused when it is used.
        with suppress(InputError):
            if "ids" in keys:
                return point_block(keys)
            if "kinds" in keys:
                return link_block(keys)
        return keys

    foreign = InputError(msg("This is not a knnlab lab file."))
    try:
        keys = json.loads(content, object_hook=pack, parse_constant=str)
    except (ValueError, RecursionError) as error:
        if not _SIGNATURE.search(content):
            raise foreign from error
        line = getattr(error, "lineno", None) or content.count(b"\n", 0, getattr(error, "end", 0))
        raise InputError(
            msg("The lab file is damaged or cut short at line {line}.", line=str(line or 1))
        ) from error
    if not isinstance(keys, dict) or keys.pop("format", None) != "knnlab":
        raise foreign
    return keys
