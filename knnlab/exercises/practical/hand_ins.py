"""Finding the files that a class handed in: in folders and zips, loose or a subfolder each."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.exercises.program import SUFFIXES
from knnlab.files.atomic import cause_of
from knnlab.files.outputs import same_file
from knnlab.i18n import Text, msg

_MOST_UNPACKED, _MOST_FILES = 2**30, 2000
_CLUTTER = re.compile(r"\..*|__MACOSX|__pycache__|venv|site-packages")
_MOODLE = re.compile(r"_\d+_assignsubmission_.*")
_UTF8_FLAG = 0x800
_NO_PROGRAM = msg("There is no .py or .ipynb file here.")


@dataclass(frozen=True)
class HandIn:
    """What one pupil handed in: a file, or the programs in their folder."""

    pupil: str
    place: str  # as the teacher sees it
    files: dict[str, Path]  # by their place
    problem: Text = _NO_PROGRAM  # if there are none


def find_hand_ins(
    paths: Sequence[Path], own: Sequence[Path], scratch: Path, control: Control
) -> list[HandIn]:
    """Zips are unpacked in `scratch`. The teacher's `own` programs are left out of a folder."""
    finder, found = _Finder(own, scratch, control), []
    for path in paths:
        try:
            if path.is_dir() or path.suffix.lower() == ".zip":
                prefix = f"{path.name}/" if len(paths) > 1 else ""
                found += finder.in_class(finder.folder(path), prefix)
            else:
                path.stat()
                is_shared = sum(each.name == path.name for each in paths) > 1
                place = path.as_posix() if is_shared else path.name
                pupil = path.parent.name if is_shared else path.stem
                found.append(HandIn(pupil, place, {place: path}))
        except OSError as error:
            raise InputError(
                msg("“{path}” could not be read: {cause}.", path=str(path), cause=cause_of(error))
            ) from error
    if not any(each.files for each in found):
        raise InputError(msg("There is no .py or .ipynb file in “{path}”.", path=str(paths[0])))
    return found


class _Finder:
    def __init__(self, own: Sequence[Path], scratch: Path, control: Control) -> None:
        self.own, self.scratch, self.control = own, scratch, control
        self.room, self.count = _MOST_UNPACKED, 0

    def in_class(self, folder: Path, prefix: str) -> list[HandIn]:
        entries = sorted(each for each in folder.iterdir() if not _CLUTTER.fullmatch(each.name))
        loose = [each for each in entries if self.is_program(each)]
        folders = [each for each in entries if each.is_dir() or each.suffix.lower() == ".zip"]
        if not loose and len(folders) == 1 and not _MOODLE.search(folders[0].name):
            return self.in_class(self.folder(folders[0]), f"{prefix}{folders[0].name}/")
        found = [HandIn(_pupil(e.stem), prefix + e.name, {prefix + e.name: e}) for e in loose]
        for each in folders:
            pupil, place = _pupil(each.name if each.is_dir() else each.stem), prefix + each.name
            try:
                files = dict(self.programs(self.folder(each), place, each.is_dir()))
            except InputError as error:
                found.append(HandIn(pupil, place, {}, error.message))
            else:
                # Among loose files, a folder without a program is one of data.
                found += [HandIn(pupil, place, files)] if files or not loose else []
        if self.count + len(loose) > _MOST_FILES:
            raise InputError(
                msg(
                    "“{name}” holds over {count} programs. Choose the folder of one class.",
                    name=folder.name,
                    count=_MOST_FILES,
                )
            )
        return found

    def is_program(self, path: Path) -> bool:
        return path.suffix.lower() in SUFFIXES and not any(same_file(path, p) for p in self.own)

    def programs(self, folder: Path, place: str, unzips: bool) -> Iterator[tuple[str, Path]]:
        for parent, folders, names in os.walk(folder):
            self.control.check()
            folders[:] = sorted(each for each in folders if not _CLUTTER.fullmatch(each))
            for path in (Path(parent, each) for each in sorted(names)):
                inner = f"{place}/{path.relative_to(folder).as_posix()}"
                if self.is_program(path) and not _CLUTTER.fullmatch(path.name):
                    self.count += 1
                    yield inner, path
                elif unzips and path.suffix.lower() == ".zip" and not path.name.startswith("."):
                    yield from self.programs(self.folder(path), inner, unzips=False)

    def folder(self, path: Path) -> Path:
        """The folder itself, or what the zip holds."""
        if path.is_dir():
            return path
        target = Path(mkdtemp(dir=self.scratch))
        try:
            with zipfile.ZipFile(path) as archive:
                members = archive.infolist()
                if (size := sum(each.file_size for each in members)) > self.room:
                    raise InputError(msg("“{name}” is too large. Unzip it first.", name=path.name))
                self.room -= size
                for member in members:
                    self.control.check()
                    member.filename = _member_name(member)
                    archive.extract(member, target)  # which keeps it inside the target
        except (zipfile.BadZipFile, RuntimeError, EOFError, zlib.error, OSError) as error:
            path.stat()
            raise InputError(
                msg("“{name}” is damaged or has a password. Unzip it first.", name=path.name)
            ) from error
        return target


def _member_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and old Windows tools write backslashes."""
    name = member.filename.replace("\\", "/")
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            return name.encode("cp437").decode()
    return name


def _pupil(name: str) -> str:
    return _MOODLE.sub("", name)
