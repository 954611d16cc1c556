"""How the inner loops are compiled."""

import os
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from numba import config, njit
from numba.misc.appdirs import user_cache_dir

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without reference counts (`_nrt`), which would be
# updated for every array of the state at every call. They never meet an infinity or a NaN.
_OPTIONS = {"fastmath": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

# Numba renews a cached kernel when its own file changes, but not when a file that it calls does.
# A frozen build has no sources; there Numba watches the executable.
_SOURCES = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def _cache_folder() -> Path | None:
    """The first of Numba's usual folders that takes a file.

    Its own probe uses `tempfile`, which on Windows retries almost for ever in a read-only folder.
    """
    folders = [Path(user_cache_dir("numba", appauthor=False))]
    if config.CACHE_DIR:
        folders = [Path(config.CACHE_DIR)]
    elif not getattr(sys, "frozen", False):
        folders.insert(0, Path(__file__).parent / "__pycache__")
    for folder in folders:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            probe = folder / f"probe-{os.getpid()}"
            probe.touch(exist_ok=False)
            probe.unlink()
            return folder
    return None


def kernel(function: F) -> F:
    """Compile on first call, and keep the machine code on disk if some folder can take it."""
    function.__qualname__ += f"_{_SOURCES:08x}"
    # The cache is named after this path, which a frozen build leaves relative.
    function.__code__ = function.__code__.replace(co_filename=function.__globals__["__file__"])
    folder, usual = _cache_folder(), config.CACHE_DIR
    config.CACHE_DIR = str(folder or "")
    try:
        compiled: F = njit(nogil=True, cache=folder is not None, **_OPTIONS)(function)
    finally:
        config.CACHE_DIR = usual
    return compiled


def inlined(function: F) -> F:
    """A part of a kernel, which only kernels may call."""
    compiled: F = njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
    return compiled
