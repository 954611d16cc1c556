"""Writing a file so that a failure or a kill leaves the old one whole."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from knnlab.core.errors import InputError
from knnlab.i18n import Text, msg

_FULL = msg("the disk is full")
_DENIED = msg("permission is denied, or another program has it open")
_CAUSES = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EFBIG: msg("it is too large for this disk"),
    errno.EACCES: _DENIED,
    errno.EPERM: _DENIED,
    errno.EROFS: msg("the disk is read-only"),
    errno.ENOENT: msg("there is no such file or folder"),
    errno.EISDIR: msg("it is a folder"),
}


def cause_of(error: OSError) -> Text:
    """Why the system refused, as the end of a sentence."""
    return _CAUSES.get(error.errno or 0, error.strerror or str(error))


@contextmanager
def atomic_path(path: Path | str) -> Iterator[Path]:
    """Give a temporary path to write to, which replaces `path` if the block ends well.

    It lies beside the target and has the same suffix. An `OSError` becomes an `InputError`.
    """
    try:
        if Path(path).is_char_device() or Path(path).is_fifo():
            yield Path(path)  # such as /dev/stdout, which must not be replaced
        else:
            yield from _replace(Path(os.path.realpath(path)))
    except OSError as error:
        raise InputError(
            msg(
                "“{path}” could not be written: {cause}. Any earlier file is unchanged.",
                path=str(path),
                cause=cause_of(error),
            )
        ) from error


def _replace(target: Path) -> Iterator[Path]:
    if target.is_dir():
        raise OSError(errno.EISDIR, "")
    # A rename would go through even where the file itself is protected.
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "")
    temporary = target.with_name(f".{target.stem[:40]}-{os.urandom(4).hex()}{target.suffix}")
    temporary.touch(exist_ok=False)
    try:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        with suppress(OSError):  # there may be no earlier file, or no modes on this disk
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
