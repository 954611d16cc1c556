"""From a path to bytes and from bytes to text, within the limits."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.files import limits
from knnlab.files.atomic import cause_of
from knnlab.i18n import msg

READING = msg("Reading the file")
_PIECE = 2**20


class FileError(InputError):
    """Its message already names the file."""


@contextmanager
def about_file(path: Path | str) -> Iterator[None]:
    """Put the file's name before whatever goes wrong while it is read."""
    name = Path(path).name or str(path)
    try:
        yield
    except FileError:
        raise
    except InputError as error:
        raise FileError(msg("“{name}”: {problem}", name=name, problem=error.message)) from error
    except (OSError, MemoryError) as error:
        cause = cause_of(error) if isinstance(error, OSError) else msg("there is not enough memory")
        raise FileError(
            msg("“{path}” could not be read: {cause}.", path=str(path), cause=cause)
        ) from error


def read_bytes(path: Path | str, limit: int, control: Control) -> bytes:
    """The file's content, decompressed if it is gzipped."""
    limits.check_bytes(Path(path).stat().st_size, limit)
    content = io.BytesIO()
    with Path(path).open("rb") as file:
        source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        try:
            while piece := source.read(_PIECE):
                control.check()
                content.write(piece)
                limits.check_bytes(content.tell(), limit)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(msg("The compressed file is damaged or cut short.")) from error
    return content.getvalue()


def decode(content: bytes) -> str:
    from charset_normalizer import from_bytes

    # It is given one character to judge: a table does not look like prose, and judging more of
    # a short one rejects valid Windows-1252 and garbles valid UTF-8.
    encodings = ["utf_8", "cp1252", "utf_16"]
    match = from_bytes(content, steps=1, chunk_size=1, threshold=100, cp_isolation=encodings).best()
    if match is None or "\0" in str(match):
        raise InputError(
            msg("This is not text in UTF-8, UTF-16 or Windows-1252, nor a known kind of file.")
        )
    return str(match)
