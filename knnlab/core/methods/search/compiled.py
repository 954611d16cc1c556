"""How the inner loops are compiled."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from numba import njit

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without reference counts (`_nrt`), which would be
# updated for every array of the state at every call. They never meet an infinity or a NaN.
_OPTIONS = {"fastmath": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

# Numba renews a cached kernel when its own file changes, but not when a file that it calls does.
# A frozen build has no sources; there Numba watches the executable.
_SOURCES = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def kernel(function: F) -> F:
    """Compile on first call, and keep the machine code on disk if some folder can take it."""
    function.__qualname__ += f"_{_SOURCES:08x}"
    compiled: F
    try:
        compiled = njit(nogil=True, cache=True, **_OPTIONS)(function)
    except RuntimeError:
        compiled = njit(nogil=True, **_OPTIONS)(function)
    return compiled


def inlined(function: F) -> F:
    """A part of a kernel, which only kernels may call."""
    compiled: F = njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
    return compiled
