"""Rows that are files: a folder of pictures or of texts, or the pictures that a column names.

The path of a file gives its class, and what it is kept for.
"""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np

from knnlab.core.arrays import NONE, Ints, Texts
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document.model import Column, Document, PointClass, new_document
from knnlab.document.sources import Content
from knnlab.files import limits
from knnlab.files.outputs import with_sources
from knnlab.files.pictures.thumbnails import Thumbnails, read_thumbnails
from knnlab.files.reading import READING, decoded, read_bytes
from knnlab.files.tables.build import class_order
from knnlab.files.tables.formats.kinds import PICTURE_SUFFIXES
from knnlab.files.tables.text import NO_TEXT, folded, quoted
from knnlab.i18n import Message, joined, msg, plural

FILE_COLUMN = "file"  # each row's path, from the folder
_TEXT_SUFFIXES = (".txt", ".text", ".md", "")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
# What systems, cameras and authors leave beside the data.
_NO_DATA = re.compile(
    r"\..*|thumbs\.db|desktop\.ini|__macosx|@eadir|icon\r|~\$.*|.*\.(aae|xmp)"
    r"|(readme|lisez-?moi|licen[cs]e)(\.\w+)?\.(txt|md)|README",
    re.IGNORECASE,
)
_TRAINING = re.compile(r"\b(train(ing)?|apprentissage|entrainement) ?(set|data)?\d*\b")
_HELD_OUT = re.compile(
    r"\b(test(s|ing)?|val(id(ation)?)?|dev|eval(uation)?|pred(ict(ion)?)?) ?(set|data)?\d*\b"
)


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def read_folder(
    path: Path, control: Control, like: Document | None = None
) -> tuple[Document, list[Message]]:
    """A folder's pictures or texts, as rows without features, to be added to `like` if given.

    One picture is taken as a folder that holds nothing else.
    """
    folder = path if path.is_dir() else path.parent
    files = list(_files(path, set(), control)) if path.is_dir() else [path]
    pictures = list(filter(is_picture, files))
    texts = [file for file in files if file.suffix.lower() in _TEXT_SUFFIXES]
    # A picture may come with a caption, and texts with a few illustrations.
    of_texts = len(texts) > 3 * len(pictures) if like is None else like.source.reads is Content.TEXT
    found = texts if of_texts else pictures
    if not found:
        raise InputError(_nothing_in(files, like))
    limits.check_pictures(0 if of_texts else len(found))
    rows, found = _rows(found, folder)
    if of_texts:
        cells, remarks = _read_texts(found, control)
        rows = replace(
            rows, other_columns=(Column("text", cells), *rows.other_columns), text_column="text"
        )
    else:
        thumbnails, remarks = read_thumbnails(
            found, control, None if like is None else like.pictures
        )
        if not any(thumbnails):
            raise InputError(joined([msg("None of the pictures can be read."), *remarks]))
        rows = replace(rows, pictures=thumbnails)
    rows = with_sources(rows, found)
    return rows, [*remarks, *(_left_out(files, found, folder) if path.is_dir() else ())]


def tables_in(folder: Path) -> list[Path]:
    """The tables at a folder's top or one level down, where a list of its classes would be."""
    files = sorted([*folder.glob("*"), *folder.glob("*/*")])
    tables = (file for file in files if file.suffix.lower() in _TABLE_SUFFIXES)
    return [file for file in tables if not _NO_DATA.fullmatch(file.name)]


def _files(folder: Path, above: set[Path], control: Control) -> Iterator[Path]:
    if (real := folder.resolve()) in above:  # a link back to a parent
        return
    for path in sorted(folder.iterdir(), key=lambda path: natural_order(_text(path.name))):
        control.check()
        if not _NO_DATA.fullmatch(path.name):
            yield from _files(path, above | {real}, control) if path.is_dir() else [path]


def _text(name: str) -> str:
    """A file name as sound text: macOS takes accents apart, and old archives leave odd bytes."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def _within(folder: Path, files: list[Path]) -> list[PurePosixPath]:
    return [PurePosixPath(_text(file.relative_to(folder).as_posix())) for file in files]


def _rows(files: list[Path], folder: Path) -> tuple[Document, list[Path]]:
    """A row for each file, data rows first, and the files in the order of the rows."""
    paths = _within(folder, files)
    places = places_of(paths)
    order = sorted(range(len(files)), key=lambda at: places[at].role is not Role.DATA)
    classes = sorted({each.label for each in places} - {""}, key=class_order)
    limits.check_classes(len(classes))
    code = {name: at for at, name in enumerate(classes)}
    rows = new_document(
        np.empty((len(files), 0)),
        labels=np.array([code.get(each.label, NONE) for each in places], dtype=np.int32)[order],
        roles=np.array([each.role for each in places], dtype=np.int8)[order],
        classes=tuple(map(PointClass, classes)),
        names=np.array([path.name for path in paths], dtype=object)[order],
        other_columns=(Column(FILE_COLUMN, np.array(list(map(str, paths)), dtype=object)[order]),),
    )
    return rows, [files[at] for at in order]


def _read_texts(files: list[Path], control: Control) -> tuple[Texts, list[Message]]:
    texts, failed, size = np.full(len(files), "", dtype=object), [], 0
    for row, file in enumerate(files):
        control.report(0.9 * row / len(files), READING)
        try:
            if not file.is_file():
                raise FileNotFoundError
            content = read_bytes(file, limits.MAX_TABLE_BYTES, control)
            texts[row] = "\n".join(decoded(content)[0].strip().splitlines())
        except (InputError, OSError):
            failed.append(_text(file.name))
        limits.check_bytes(size := size + len(texts[row]), limits.MAX_TABLE_BYTES)
    said = plural(
        "{count} file cannot be read as text, and is left blank: {names}.",
        "{count} files cannot be read as text, and are left blank: {names}.",
        len(failed),
        names=quoted(failed, limit=4),
    )
    return texts, [said] if failed else []


def _nothing_in(files: list[Path], like: Document | None) -> Message:
    """Why the folder gives no row."""
    if like is not None:
        if like.source.reads is Content.PICTURE:
            return msg("This folder holds no picture.")
        return msg("This folder holds no text.")
    if tables := [file.name for file in files if file.suffix.lower() in _TABLE_SUFFIXES]:
        return msg(
            "This folder holds no picture or text. Open one of its tables instead: {names}.",
            names=quoted(list(map(_text, tables)), limit=4),
        )
    return msg("This folder holds no picture that knnlab reads, and no .txt file.")


def _left_out(files: list[Path], found: list[Path], folder: Path) -> Iterator[Message]:
    """Cautions on files that are no rows, but for captions and tables, and on empty folders."""
    stems = {file.with_suffix("") for file in found}
    rest = [file for file in files if file.with_suffix("") not in stems]
    skipped = [file for file in rest if file.suffix.lower() not in _TABLE_SUFFIXES]
    if skipped:
        yield plural(
            "{count} file of another kind is skipped: {names}.",
            "{count} files of other kinds are skipped: {names}.",
            len(skipped),
            names=quoted([_text(file.name) for file in skipped], limit=4),
        )
    parents = {file.parent for file in found}
    used = parents.union(*(parent.parents for parent in parents))
    lost = [
        each
        for parent in sorted({each.parent for each in used if folder in each.parents})
        for each in sorted(parent.iterdir())
        if each.is_dir() and each not in used and not _NO_DATA.fullmatch(each.name)
    ]
    if lost:
        yield plural(
            "Folder {names} gives no row, so it is not a class.",
            "Folders {names} give no rows, so they are not classes.",
            len(lost),
            names=quoted(list(map(str, _within(folder, lost)))),
        )


def with_pictures(
    document: Document, cells: Texts, folder: Path, control: Control, beside: Thumbnails | None
) -> tuple[Document, list[Message]]:
    """The document with the pictures that a column names, from the table's `folder`."""
    # Without its leading slashes, two or more, a path never reaches another computer.
    names = [re.sub("^//+", "", cell.replace("\\", "/")) for cell in cells.tolist()]
    limits.check_pictures(sum(name not in NO_TEXT for name in names))
    paths = [None if name in NO_TEXT else folder / name for name in names]
    paths = _found_again(paths, folder, control)
    thumbnails, remarks = read_thumbnails(paths, control, beside)
    return with_sources(replace(document, pictures=thumbnails), paths), remarks


def _found_again(paths: list[Path | None], folder: Path, control: Control) -> list[Path | None]:
    """The paths, found by name if most are wrong, as when they come from another computer."""
    named = dict.fromkeys(path for path in paths if path is not None)
    lost = [path for path in named if not os.path.isfile(path)]  # noqa: PTH113  (it never raises)
    if 2 * len(lost) <= len(named):  # then the paths are sound, and those files are gone
        return paths
    near: list[Path] = []
    for pattern in ("*", "*/*", "*/*/*"):
        control.check()
        near += filter(is_picture, islice(folder.glob(pattern), 4 * limits.MAX_PICTURES))
    wanted = [path.relative_to(folder) if path.is_relative_to(folder) else path for path in lost]
    found = matches(list(map(str, wanted)), list(map(str, _within(folder, near))))
    claims = Counter(found)
    moved = {
        path: near[at]
        for path, at in zip(lost, found, strict=True)
        if at is not None and claims[at] == 1 and near[at] not in named
    }
    return [path and moved.get(path, path) for path in paths]


class Place(NamedTuple):
    label: str  # blank for none
    role: Role = Role.DATA


def natural_order(name: str) -> tuple[list[str | int], str]:
    """The sort key of a file manager: img2 before img10, whatever the case."""
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)], name


def places_of(files: Sequence[PurePosixPath]) -> list[Place]:
    """Each file's class and role. Its class is its first folder, below any that wrap or split."""
    folders = [file.parts[:-1] for file in files]
    # Unpacking an archive often leaves one folder around everything.
    while min(map(len, folders)) > 1 and len({each[0] for each in folders}) == 1:
        folders = [each[1:] for each in folders]
    tops = {each[0] for each in folders if each}
    held_out = {top for top in tops if _HELD_OUT.search(folded(top))}
    training = {top for top in tops - held_out if _TRAINING.search(folded(top))}
    classes = {each[1] for each in folders if len(each) > 1 and each[0] in training}
    # Beside "car" and "bus", "train" is a class.
    if not (training and held_out and (classes or tops == training | held_out)):
        return [Place(each[0] if each else "") for each in folders]
    for top in held_out:
        inside = {each[1] for each in folders if len(each) > 1 and each[0] == top}
        if len(inside) > 1:  # a lone "test/unknown" is there only to suit a program
            classes |= inside

    def place(top: str = "", below: str = "", *_: str) -> Place:
        if top in held_out:
            return Place(below, Role.VALIDATION) if below in classes else Place("", Role.QUERY)
        return Place(below if top in training else below or top)

    return [place(*each) for each in folders]


def split_remarks(roles: Ints) -> Iterator[Message]:
    """What the files of the test folders became."""
    if count := int((roles == Role.VALIDATION).sum()):
        yield plural(
            "{count} file of the test folders is a validation row.",
            "{count} files of the test folders are validation rows.",
            count,
        )
    if count := int((roles == Role.QUERY).sum()):
        yield plural(
            "{count} file of the test folders is a query.",
            "{count} files of the test folders are queries.",
            count,
        )


def matches(wanted: Sequence[str], paths: Sequence[str]) -> list[int | None]:
    """For each name, the position of the one path that ends as it does, with or without suffix.

    Folders must agree as far as both give them: cats/1.png is never dogs/1.png.
    """
    whole: dict[tuple[str, ...], set[int]] = {}
    endings: dict[tuple[str, ...], set[int]] = {}
    for at, path in enumerate(paths):
        *folders, name = _parts(path)
        for parts in {(*folders, name), (*folders, PurePosixPath(name).stem)}:
            whole.setdefault(parts, set()).add(at)
            for start in range(len(parts)):
                endings.setdefault(parts[start:], set()).add(at)

    def match(parts: tuple[str, ...]) -> int | None:
        longer = (whole.get(parts[start:]) for start in range(1, len(parts)))
        found = whole.get(parts) or endings.get(parts) or next(filter(None, longer), set())
        return min(found) if len(found) == 1 else None

    return [match(_parts(name)) for name in wanted]


def _parts(path: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFC", path).strip().casefold().replace("\\", "/")
    return PurePosixPath(plain).parts or ("",)
