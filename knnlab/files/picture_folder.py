"""Finding pictures: in a folder whose subfolders are the classes, or by a column of paths."""

import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE, Texts
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.methods import DEFAULT_KEYS
from knnlab.document.model import Column, Document, PointClass, Settings, new_document
from knnlab.files import limits
from knnlab.files.pictures import read_thumbnail, read_thumbnails
from knnlab.files.tables.classes import class_order
from knnlab.files.tables.formats import PICTURE_SUFFIXES
from knnlab.files.tables.text import NO_TEXT, quoted
from knnlab.i18n import Message, msg, plural

_SYSTEM_NAMES = ("thumbs.db", "desktop.ini", "__macosx")


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def read_pictures(path: Path, control: Control) -> tuple[Document, list[Message]]:
    """One picture or a folder of them, as rows that have no features yet."""
    if not path.is_dir():
        return _rows([Path(path.name)], np.array([read_thumbnail(path)], dtype=object)), []
    found, skipped = list[Path](), list[str]()
    for file in _files(path, set(), control):
        if is_picture(file):
            found.append(file)
            limits.check_pictures(len(found))
        else:
            skipped.append(_text(file.name))
    if not found:
        raise InputError(msg("This folder holds no picture."))
    thumbnails, remarks = read_thumbnails(found, control)
    if skipped:
        remarks.append(
            plural(
                "{count} file is not a picture, and is skipped: {names}.",
                "{count} files are not pictures, and are skipped: {names}.",
                len(skipped),
                names=quoted(skipped, limit=4),
            )
        )
    return _rows([file.relative_to(path) for file in found], thumbnails), remarks


def _files(folder: Path, above: set[Path], control: Control) -> Iterator[Path]:
    """In the order of their names, without those that the system hides."""
    if (real := folder.resolve()) in above:  # a link back to a parent
        return
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        control.check()
        if not path.name.startswith(".") and path.name.lower() not in _SYSTEM_NAMES:
            yield from _files(path, above | {real}, control) if path.is_dir() else [path]


def _text(name: str) -> str:
    """macOS takes accents apart, and an old archive may leave bytes that are no text."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def _rows(files: list[Path], thumbnails: Texts) -> Document:
    folders = [_text(file.parts[0]) if len(file.parts) > 1 else "" for file in files]
    classes = sorted(set(folders) - {""}, key=class_order)
    limits.check_classes(len(classes))
    place = {name: at for at, name in enumerate(classes)}
    document = new_document(
        np.empty((len(files), 0)),
        labels=np.array([place.get(name, NONE) for name in folders], dtype=np.int32),
        classes=tuple(map(PointClass, classes)),
        names=np.array([_text(file.name) for file in files], dtype=object),
        pictures=thumbnails,
        settings=Settings(DEFAULT_KEYS[Task.CLASSIFY if classes else Task.CLUSTER]),
    )
    paths = np.array([_text(file.as_posix()) for file in files], dtype=object)
    return replace(document, other_columns=(Column("file", paths),))


def with_pictures(
    document: Document, cells: Texts, folder: Path, control: Control
) -> tuple[Document, list[Message]]:
    """With the pictures that a column names, from the table's `folder`."""
    # Without its leading slashes, two or more, a path never reaches another computer.
    names = [re.sub("^//+", "", cell.replace("\\", "/")) for cell in cells.tolist()]
    paths = [None if name in NO_TEXT else folder / name for name in names]
    thumbnails, remarks = read_thumbnails(paths, control)
    return replace(document, pictures=thumbnails), remarks
