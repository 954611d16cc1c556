"""Compare's learning curves: the labels answer the questions of several methods and strategies."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QGridLayout, QSpinBox, QWidget

from knnlab.analysis.compare import interview_methods, told_classes
from knnlab.core.asking.curve import Interview, curve_table, learning_curve
from knnlab.core.asking.strategies import STRATEGIES
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.narration.exhibits import Curve
from knnlab.document.model import Document
from knnlab.document.run import Prepared
from knnlab.files.csv_out import write_rows
from knnlab.i18n import Text, joined, listing, msg, plural, tr
from knnlab.scene.appearance import Appearance
from knnlab.scene.plots.charts import plot_scene
from knnlab.scene.shapes import Scene
from knnlab.ui.canvas.plot import PlotView
from knnlab.ui.exporting.figure import export_scenes
from knnlab.ui.exporting.files import export_csv
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, describe, enable, label, literal, say
from knnlab.ui.widgets.dialog import JobProgress
from knnlab.ui.widgets.layout import column, row

KIND = "curve"


def _interview(
    document: Document,
    keys: Sequence[str],
    strategies: Sequence[str | None],
    seeds: int,
    questions: int,
    control: Control,
) -> list[Interview]:
    methods = [Prepared.of(told_classes(document, key)) for key in keys]
    return interview_methods(methods, strategies, seeds, questions, control)


class CurvePage(QWidget):
    """Plots the ARI against the number of questions. It is slow, so it waits for Run."""

    def __init__(self, session: Session, close: Callable[[], object]) -> None:
        super().__init__()
        self._session, self._keys = session, list[str]()
        self._document = session.document  # of the latest run
        self.outcome: list[Interview] | None = None

        usual = msg("Each method’s own"), msg("The strategy that suits each method best.")
        texts = {None: usual} | {key: (s.title, s.summary) for key, s in STRATEGIES.items()}
        self.boxes: dict[str | None, QCheckBox] = {}
        for key, (title, summary) in texts.items():
            self.boxes[key] = box = QCheckBox(literal(title))
            box.setChecked(key is None)
            describe(box, title, summary)
            box.toggled.connect(self._arrange)
        self.questions = QSpinBox(minimum=1, maximum=1000, value=30)
        describe(self.questions, tr("Questions"), tr("How many questions to ask."))
        self.seeds = QSpinBox(minimum=1, maximum=100, value=3)
        tip = tr("How many times to start again, each time with the next seed.")
        describe(self.seeds, tr("Seeds"), tip)
        self.start = button(tr("Run"), tr("Draw the curves."), self._start, "primary")
        self.cancel = button(tr("Cancel"), "", partial(session.jobs.cancel, KIND))
        self.progress = JobProgress(session, KIND)
        self.plot = PlotView(session.appearance)
        axes = Curve("", msg("Questions"), msg("ARI"), (), x_range=(0, self.questions.value()))
        self.plot.show_scene(plot_scene(axes, session.appearance, roomy=True))
        self.status = label(tone="muted", wrap=True)
        self.progress.advanced.connect(self._say)
        tip = tr("Save the curves as a figure.")
        self.figure = button(tr("Export a figure…"), tip, self._export_figure)
        tip = tr("Save every question and score as a table.")
        self.table = button(tr("Export as CSV…"), tip, self._export_table)

        strategies = QGridLayout()
        for position, box in enumerate(self.boxes.values()):
            strategies.addWidget(box, *divmod(position, 3))
        counts = (label(tr("Questions")), self.questions, label(tr("Seeds")), self.seeds)
        buttons = self.figure, self.table, button(tr("Close"), "", close)
        self.setLayout(
            column(
                label(tr("Strategy"), "heading"),
                strategies,
                row(*counts, self.start, self.cancel, self.progress, None),
                self.plot,
                row(self.status, *buttons, stretch={self.status: 1}),
                stretch={self.plot: 1},
            )
        )
        self._say(self._purpose())

    def set_methods(self, keys: Sequence[str]) -> None:
        self._keys = list(keys)
        self._arrange()

    def follow_document(self) -> None:
        """Curves cost too much to throw away at each edit."""
        if self._session.jobs.control(KIND) is None:
            self._say(self._summary() if self.outcome else self._purpose())

    def _purpose(self) -> Text:
        purpose = msg(
            "The labels answer the questions. Each method runs after each answer, and its clusters "
            "are scored against the labels."
        )
        count = int(self._session.document.links.active.sum())
        known = plural(
            "The {count} link already there is known from the start.",
            "The {count} links already there are known from the start.",
            count,
        )
        return joined([purpose, known]) if count else purpose

    def _summary(self) -> Text:
        assert self.outcome is not None
        if self._document is not self._session.document:
            return msg("The lab has changed since these curves were drawn.")
        series = learning_curve(self.outcome).series
        ends = [msg("{score:.2f} ({name})", score=s.y[-1], name=s.name) for s in series]
        return msg("ARI after the last question: {after}.", after=listing(ends))

    @property
    def _chosen(self) -> list[str | None]:
        return [key for key, box in self.boxes.items() if box.isChecked()]

    def _arrange(self) -> None:
        running = self._session.jobs.control(KIND) is not None
        self.start.setVisible(not running)
        self.cancel.setVisible(running)
        unless = None if self._chosen else msg("Choose at least one strategy.")
        enable(self.start, unless if self._keys else msg("Choose at least one method."))
        for widget in (self.figure, self.table):
            enable(widget, None if self.outcome else msg("There is no curve yet."))

    def _start(self) -> None:
        document, counts = self._session.document, (self.seeds.value(), self.questions.value())
        self._session.jobs.submit(
            KIND,
            partial(_interview, document, self._keys, self._chosen, *counts),
            partial(self._receive, document),
            failed=self._failed,
            cancelled=partial(self._say, msg("Cancelled.")),
        )
        self._say("")

    def _receive(self, document: Document, outcome: list[Interview]) -> None:
        self._document, self.outcome = document, outcome
        curve = learning_curve(outcome)
        self.plot.show_scene(plot_scene(curve, self._session.appearance, roomy=True))
        self._say(self._summary())

    def _failed(self, error: InputError) -> None:
        self._say(error.message, "bad")

    def _say(self, message: Text, tone: str = "muted") -> None:
        say(self.status, message, tone)
        self._arrange()

    def _export_figure(self) -> None:
        assert self.outcome is not None
        curve = learning_curve(self.outcome)

        def build(appearance: Appearance) -> list[Scene]:
            return [plot_scene(curve, appearance, roomy=True)]

        export_scenes(self._session, self, build, tr("learning-curve"))

    def _export_table(self) -> None:
        outcome = self.outcome
        assert outcome is not None

        def write(path: Path, _: Control) -> None:
            write_rows(path, *curve_table(outcome))

        export_csv(self._session, self, tr("Export as CSV…"), tr("learning-curve"), write)
