"""Opening a sample data set."""

from dataclasses import replace

from PySide6.QtWidgets import QSpinBox, QWidget

from knnlab.core.control import Control
from knnlab.document.defaults import with_defaults, with_method_of
from knnlab.document.view import Lab, first_view
from knnlab.examples.samples import SAMPLES, make_sample
from knnlab.examples.translation import translated
from knnlab.i18n import msg, tr
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import combo
from knnlab.ui.widgets.dialog import FormDialog


def open_sample(session: Session, name: str, size: int | None = None, seed: int = 0) -> None:
    """Open a sample under the algorithm in use, which can so be tried on one after another.

    A real table gets the defaults of a file, and its method too unless the user has chosen one.
    """
    earlier, level = session.document, session.view.level

    def make(_: Control) -> Lab:
        document = translated(make_sample(name, size, seed))
        document = with_method_of(
            earlier, with_defaults(document) if SAMPLES[name].real else document
        )
        return Lab(document, replace(first_view(document), level=level))

    session.jobs.submit("sample", make, session.request_open, title=msg("Making the sample"))


def ask_sample(session: Session, parent: QWidget) -> None:
    drawn = {name: sample.title for name, sample in SAMPLES.items() if not sample.real}
    kind = combo(tr("Sample"), "", drawn)
    size = QSpinBox(minimum=1, maximum=1_000_000, singleStep=50, value=300)
    seed = QSpinBox(maximum=2**31 - 1, value=1)
    FormDialog(
        parent,
        tr("Sample"),
        {tr("Sample"): kind, tr("Points"): size, tr("Seed"): seed},
        lambda: open_sample(session, kind.currentData(), size.value(), seed.value()),
    ).open()
