"""A long lesson: the random pupil of the tests, for 12,000 actions on one window.

Memory is the resident size after a first 3,000 actions, then at the end. The libraries that load on
first use are loaded before. The undo history is kept throughout, and is part of any growth.

Texts are compared by the tests' tiny model. A real one would add its 600 MB to one figure or to
neither, depending on the computer and on when the pupil first makes a column of texts.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.numbers import format_percent

from knnlab.core.constraints.random_links import random_links
from knnlab.core.methods import KEYS
from knnlab.document import edits
from knnlab.document.run import run_document
from knnlab.document.view import View
from knnlab.examples.samples import make_sample
from knnlab.models import embedding, store
from knnlab.models.bert import Bert
from tests.benchmarks.harness import MB, Line, in_fresh_process, resident
from tests.benchmarks.window import own_settings, window
from tests.export.drawing import save_step_figure
from tests.models.tiny import write_bert

WARM_UP, ACTIONS = 3000, 12_000


def load_libraries(folder: Path) -> None:
    iris = make_sample("iris")
    for key in KEYS:
        run_document(edits.configure(iris, algorithm=key))
    # A table as small as iris does without Numba, but the pupil can ask for more effort or rows.
    for key in ("search", "balanced"):
        blobs = edits.configure(make_sample("blobs", 2000), algorithm=key)
        run_document(edits.add_links(blobs, random_links(blobs.labels, 200, seed=0)))
    format_percent(0, locale="fr")  # the first French number loads its locale
    save_step_figure(iris, View(), folder / "figure.png")
    store.FOR_TEXTS = store.chosen(write_bert(folder / f"bert-{os.getpid()}"), Bert)
    next(embedding.load(store.FOR_TEXTS, Bert).encode(["a"]))


def run(shared: Path | None) -> Iterator[Line]:
    if not Path("/proc/self/statm").exists():
        yield Line.skipped("Soak", "it reads memory from Linux's /proc")
        return
    from tests.ui.pupil import Pupil

    faults = []
    sys.excepthook = lambda *fault: (faults.append(fault[1]), sys.__excepthook__(*fault))
    with own_settings() as folder:
        os.environ["HF_HOME"] = str(folder)
        # Compiling here would leave 90 MB in the baseline, and flatter the ratio.
        in_fresh_process(load_libraries, folder)
        with window() as user:
            user.settle()
            load_libraries(folder)
            pupil = Pupil(user, seed=100)
            pupil.act(WARM_UP)
            before = resident() / MB
            pupil.act(ACTIONS - WARM_UP)
            after = resident() / MB
    work = f"Memory after {ACTIONS:,} random actions, beside after {WARM_UP:,}"
    yield Line.figure(work, after, at_most=1.1 * before, unit="MB", baseline=before)
    yield Line.figure("Exceptions during those actions", len(faults), at_most=0)
