"""From a path to bytes and from bytes to text, within the limits."""

import codecs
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
_USUAL = ["utf_8", "cp1252", "utf_16", "mac_roman"]


class FileError(InputError):
    """An error whose message already names the file."""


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


def decoded(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and its encoding. With one that is given, what does not fit it becomes U+FFFD."""
    if encoding is not None:
        text = content.decode(encoding, errors="replace").removeprefix("\ufeff")
    else:
        from charset_normalizer import from_bytes

        # It is given nothing to judge, so it takes the first encoding that fits. A table does not
        # look like prose: judging one takes short French tables for Cyrillic or Czech.
        match = from_bytes(
            content, steps=1, chunk_size=0, threshold=100, cp_isolation=_USUAL
        ).best()
        text, encoding = (str(match), match.encoding) if match else ("", None)
    if encoding is None or "\0" in text:
        raise InputError(
            msg(
                "This is not text, nor a known kind of file. If it is text, choose its encoding "
                "(--encoding)."
            )
        )
    return text, codecs.lookup(encoding).name
