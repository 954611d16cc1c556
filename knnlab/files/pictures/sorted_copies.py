"""Copying pictures into a folder for each cluster. No existing file is moved or replaced.

A document holds only thumbnails, so the files that they came from are looked for first.
"""

import os
import re
import shutil
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count
from pathlib import Path, PureWindowsPath

import numpy as np

from knnlab.core.arrays import NONE
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document.clusters import cluster_names
from knnlab.document.model import Document
from knnlab.document.run import Run
from knnlab.document.sources.pixels import images_of
from knnlab.files.atomic import cause_of
from knnlab.files.outputs import marks_of
from knnlab.files.pictures.folder import is_picture
from knnlab.files.pictures.thumbnails import read_thumbnails
from knnlab.files.tables.text import quoted
from knnlab.i18n import Message, msg, plural, tr

Originals = list[Path | None]  # for each row

_LOOKING = msg("Looking for the pictures")
_COMPARED_SIZE = (16, 16)
# In levels of 255. Another release may have made the thumbnail at another size or quality.
_MOST_DIFFERENCE = 3
_COPYING = msg("Copying the pictures")
# What Windows forbids in a name, and the names of its devices, whatever their suffix.
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³])(?= *(\.|$))", re.I)
# In bytes. A whole path may have only 260 characters on Windows.
_LONGEST_FOLDER, _LONGEST_STEM = 60, 120
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}  # left by a look at an empty folder


def find_originals(document: Document, places: Iterable[Path], control: Control) -> Originals:
    """Each row's file, or None, among pictures, folders and the folders of tables.

    A file must have the row's name and look like its thumbnail: cameras give the same names again.
    """
    search, found = _Search(list(places), control), Originals()
    names = [_key(_shown_name(document, row)) for row in range(len(document))]
    bearers = Counter(names)

    def is_of(row: int, file: Path) -> bool:
        # A file that is where it was read need not be decoded again, unless it has a namesake.
        is_alone = _key(file.name) == names[row] and bearers[names[row]] == 1
        return (is_alone and marks_of(file) <= document.file_marks) or _shows(file, document, row)

    for row in range(len(document)):
        control.report(row / len(document), _LOOKING)
        candidates = search.candidates(_cells(document, row))
        found.append(next((file for file in candidates if is_of(row, file)), None))
    return found


def missing_note(document: Document, originals: Originals) -> Message | None:
    names = [_shown_name(document, row) for row, file in enumerate(originals) if file is None]
    note = plural(
        "The file of {count} picture was not found: {names}.",
        "The files of {count} pictures were not found: {names}.",
        len(names),
        names=quoted(names, limit=3),
    )
    return note if names else None


def _cells(document: Document, row: int) -> list[str]:
    """The texts of a row, one of which names its file: the likeliest first."""
    cells = [column.cells[row] for column in document.other_columns] + [document.name(row)]
    texts = [cell.strip() for cell in cells if isinstance(cell, str) and cell.strip()]
    return sorted(texts, key=lambda text: not is_picture(Path(text)))


def _shown_name(document: Document, row: int) -> str:
    return PureWindowsPath(_cells(document, row)[0]).name


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace")).casefold()


class _Search:
    """The files that a cell could mean."""

    def __init__(self, places: Sequence[Path], control: Control) -> None:
        self._pictures = [place for place in places if is_picture(place) and place.is_file()]
        others = (place for place in places if place not in self._pictures)
        self._folders = list(dict.fromkeys(p if p.is_dir() else p.parent for p in others))
        self._of_tables = [p.parent for p in places if not is_picture(p) and p.is_file()]
        self._control = control

    def candidates(self, cells: Sequence[str]) -> Iterator[Path]:
        """By their path, and only then by their name: that means listing all the folders."""
        # Without its leading slashes, two or more, a path never reaches another computer.
        paths = [re.sub("^//+", "", cell.replace("\\", "/")) for cell in cells]
        for path in paths:
            # Only a table may lead out of its folder: a lab can come from anyone.
            leads_out = path.startswith("/") or ":" in path or ".." in path.split("/")
            folders = self._of_tables if leads_out else self._folders
            yield from filter(os.path.isfile, (folder / path for folder in folders))
        for path in paths:
            *parents, name = map(_key, path.split("/"))
            files = self._by_name.get(name, [])
            yield from sorted(files, key=lambda file: [_key(file.parent.name)] != parents[-1:])

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        files, index = list(self._pictures), dict[str, list[Path]]()
        for folder in self._folders:
            for parent, _, names in os.walk(folder):
                self._control.check()
                files += filter(is_picture, (Path(parent, name) for name in names))
        for file in sorted(files):
            for name in (file.name, file.stem):
                index.setdefault(_key(name), []).append(file)
        return index


def _shows(file: Path, document: Document, row: int) -> bool:
    """Whether a file is the picture of a row's thumbnail. A damaged one is that of a blank."""
    assert document.pictures is not None
    thumbnail: bytes = document.pictures[row]
    (own,), _ = read_thumbnails([file], Control(), document.pictures)
    if not own or not thumbnail or own == thumbnail:
        return own == thumbnail and is_picture(file)
    try:
        first, second = (
            np.asarray(image.convert("RGB").resize(_COMPARED_SIZE), dtype=float)
            for _, image in images_of(np.array([own, thumbnail], dtype=object))
        )
    except (OSError, ValueError, SyntaxError):  # a lab can come from anyone
        return False
    return bool(np.abs(first - second).mean() <= _MOST_DIFFERENCE)


def check_folder(folder: Path, inputs: Iterable[Path]) -> None:
    """Refuse a folder in which two sortings would mix, or whose copies would be read as data."""
    real = Path(os.path.realpath(folder))
    for each in inputs:
        if each.is_dir() and real.is_relative_to(os.path.realpath(each)):
            raise InputError(
                msg(
                    "“{path}” is within the folder of the pictures, which would then hold each "
                    "one twice. Choose a folder outside it.",
                    path=str(folder),
                )
            )
    with suppress(OSError):  # writing will name the cause
        if real.exists() and (not real.is_dir() or {p.name for p in real.iterdir()} - _LITTER):
            raise InputError(
                msg(
                    "“{path}” exists, and is not an empty folder. Choose a new name.",
                    path=str(folder),
                )
            )


def write_sorted_copies(run: Run, originals: Originals, folder: Path, control: Control) -> Message:
    """Fill a folder that `check_folder` accepts, and say with what. A failure leaves nothing."""
    clusters = run.with_queries(run.prepared.by_document_row(run.required_result().labels))
    names = dict(enumerate(cluster_names(run.document, clusters))) | {NONE: tr("no cluster")}
    files: dict[int, list[Path]] = {cluster: [] for cluster in names}
    for cluster, file in zip(clusters.tolist(), originals, strict=True):
        files[cluster] += [file] if file else []
    total, done = sum(map(len, files.values())), count()
    is_new, made, taken = not os.path.lexists(folder), list[Path](), set[str]()
    try:
        folder.mkdir(exist_ok=True)
        for cluster in filter(files.get, files):
            (inner := folder / _safe_name(names[cluster], "", _LONGEST_FOLDER, taken)).mkdir()
            made.append(inner)
            beside: set[str] = set()
            for file in files[cluster]:
                control.report(next(done) / total, _COPYING)
                _copy(file, inner / _safe_name(file.stem, file.suffix, _LONGEST_STEM, beside))
    except BaseException as error:
        for inner in made:
            shutil.rmtree(inner, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        if isinstance(error, OSError):
            said = msg(
                "The pictures could not be copied into “{path}”: {cause}.",
                path=str(folder),
                cause=cause_of(error),
            )
            raise InputError(said) from error
        raise
    return plural(
        "{count} picture is copied into {folders}.",
        "{count} pictures are copied into {folders}.",
        total,
        folders=plural("{count} folder", "{count} folders", len(made)),
    )


def _copy(file: Path, copy: Path) -> None:
    """With its date, which photographs are listed by, but not a read-only mark."""
    with file.open("rb") as source, copy.open("xb") as target:
        shutil.copyfileobj(source, target)
    with suppress(OSError):  # some disks keep no dates
        status = file.stat()
        os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))


def _safe_name(stem: str, suffix: str, most_bytes: int, taken: set[str]) -> str:
    """One visible name that Windows allows, and that no disk takes for one of those `taken`."""
    stem = _FORBIDDEN.sub("_", unicodedata.normalize("NFC", stem))
    stem = stem.encode(errors="replace").replace(b"?", b"_")[:most_bytes].decode(errors="ignore")
    stem = stem.strip(". ") or "_"
    if _DEVICE.match(stem):
        stem = f"_{stem}"
    names = (f"{stem}{f' ({copy})' if copy > 1 else ''}{suffix}" for copy in count(1))
    name = next(each for each in names if each.upper().casefold() not in taken)
    taken.add(name.upper().casefold())
    return name
