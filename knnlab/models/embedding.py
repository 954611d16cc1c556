"""From texts or pictures to vectors, with progress, and never twice for the same content."""

import hashlib
import math
import threading
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.control import Control
from knnlab.i18n import Message, msg
from knnlab.models import store
from knnlab.models.bert import Bert
from knnlab.models.dinov2 import Dinov2
from knnlab.models.graph import settings_in
from knnlab.models.store import Architecture, Model

_SECONDS_TO_JUDGE = 2
LOADING = msg("Loading the model")
_RECIPE = b"1"  # to be changed with the way that vectors are made, which outdates those kept

_loaded: dict[Model, tuple[bytes, Bert | Dinov2]] = {}  # the last one used, with its `_stamp`
_loading = threading.Lock()


class Pace:
    """Reports the shares of one task, with the time left at the rate so far."""

    def __init__(self, control: Control, activity: Message) -> None:
        self._control, self._activity, self._start = control, activity, monotonic()

    def report(self, share: float) -> None:
        spent, said = monotonic() - self._start, self._activity
        if share > 0 and spent >= _SECONDS_TO_JUDGE:
            left = spent * (1 - share) / share
            if left > 90:
                said = msg("{activity}: {n} min left", activity=said, n=round(left / 60))
            else:
                said = msg("{activity}: {n} s left", activity=said, n=5 * math.ceil(left / 5))
        self._control.report(share, said)


def is_loaded(model: Model) -> bool:
    return model in _loaded


def load(model: Model, architecture: Architecture) -> Bert | Dinov2:
    """Takes seconds, unless it `is_loaded`. Raises `ModelMissing`, and never downloads."""
    folder = store.find(model, architecture)[1]
    stamp = _stamp(folder, model, architecture)
    with _loading, store.reading(model.name):
        if model not in _loaded or _loaded[model][0] != stamp:
            unload()
            _loaded[model] = stamp, architecture(folder, settings_in(folder / store.CONFIG))
        return _loaded[model][1]


def unload() -> None:
    _loaded.clear()


def _stamp(folder: Path, model: Model, architecture: Architecture) -> bytes:
    """Of all that a vector depends on, other than its content."""
    with store.reading(model.name):
        names = (store.CONFIG, *architecture.OPTIONAL_FILES)
        sizes = [(folder / name).stat().st_size for name in architecture.FILES]
        facts = [model.digest, sizes, *(settings_in(folder / name) for name in names)]
    return _RECIPE + repr(facts).encode()


def embed(
    model: Model,
    architecture: Architecture,
    inputs: Sequence[Any],
    identities: Sequence[bytes],
    control: Control,
) -> Floats:
    """(n, width) The vectors of one input or more, at length 1. Equal `identities` share one."""
    from knnlab.models.kept import KeptVectors  # SQLite would slow the window's launch

    stamp = _stamp(store.find(model, architecture)[1], model, architecture)
    keys = [hashlib.sha256(stamp + each).digest()[:16] for each in identities]
    with closing(KeptVectors()) as kept:
        found, wanted = {}, {}
        for key, each in dict(zip(keys, inputs, strict=True)).items():
            control.check()
            if (vector := kept.get(key)) is None:
                wanted[key] = each
            else:
                found[key] = vector
        if wanted:
            control.report(None, LOADING)
            encoder, order, known = load(model, architecture), list(wanted), len(found)
            batches = encoder.encode(list(wanted.values()))
            pace = Pace(control, msg("Finding the meaning"))
            while (done := len(found) - known) < len(wanted):
                pace.report(done / len(wanted))
                with store.reading(model.name):
                    rows, vectors = next(batches)
                    np.asarray_chkfinite(vectors)
                batch = [order[row] for row in rows]
                kept.add(batch, vectors)
                found.update(zip(batch, vectors, strict=True))
    return at_length_1(np.array([found[key] for key in keys], dtype=float))


def at_length_1(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 1e-4, lengths, np.inf))
