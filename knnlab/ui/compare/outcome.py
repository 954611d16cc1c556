"""One method of a comparison: its clusters, its scores and its warnings."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from knnlab.analysis.compare import Outcome
from knnlab.core.algorithm import Algorithm
from knnlab.document.view import View
from knnlab.export.figure.methods import shown_scores
from knnlab.i18n import Text, joined
from knnlab.scene.appearance import Appearance
from knnlab.scene.canvas.compose import canvas_scene
from knnlab.scene.projections.projection import Projection
from knnlab.scene.shapes import Axis, Scene
from knnlab.ui.canvas.plot import PlotView
from knnlab.ui.state.display import Display
from knnlab.ui.widgets import describe, label, say, say_or_hide
from knnlab.ui.widgets.layout import column, empty, narrow, row

_BARE = Axis(ticks=())
_BLANK = Scene(shapes=(), bounds=(0, 1, 0, 1), x_axis=_BARE, y_axis=_BARE)
_SMALL = 0.65  # the size of markers and lines, against the canvas's
_SCORES_ACROSS = 4


def outcome_scene(
    outcome: Outcome, view: View, appearance: Appearance, projection: Projection | None = None
) -> Scene:
    run, small = outcome.run, replace(appearance, zoom=appearance.zoom * _SMALL)
    return canvas_scene(
        run.document,
        replace(view, bounds=None),
        small,
        projection=projection,
        run=run,
        step=outcome.step,
        bare_result=True,
    )


class OutcomeView(QWidget):
    def __init__(self, method: Algorithm, appearance: Appearance, *, upright: bool) -> None:
        """The scores go beside the plot or, if the view is `upright`, under it."""
        super().__init__()
        self._upright, self._method = upright, method
        self.title = narrow(label(tone="heading"))
        self.plot = PlotView(appearance)
        self.plot.setMinimumSize(150, 150)
        self.scores = QGridLayout()
        self.scores.setHorizontalSpacing(10)
        self.scores.setVerticalSpacing(2)
        # The same room in every view, so that the plots have the same scale.
        for side, digits in enumerate((8, 6)):
            if upright:
                self.scores.setRowMinimumHeight(side, self.fontMetrics().height())
            else:
                width = self.fontMetrics().horizontalAdvance("0") * digits
                self.scores.setColumnMinimumWidth(side, width)
        self.notes = narrow(label(wrap=True))
        if upright:
            middle: QLayout = column(self.plot, self.scores, stretch={self.plot: 1})
        else:
            middle = row(self.plot, column(self.scores, None), stretch={self.plot: 1})
        self.setLayout(column(self.title, middle, self.notes, spacing=3, stretch={middle: 1}))

    def set_title(self, title: Text) -> None:
        say(self.title, title)
        describe(self.title, title, joined([title, self._method.summary], "\n"))
        self.plot.setAccessibleName(str(title))

    def show_waiting(self, why: Text) -> None:
        self.plot.show_scene(_BLANK)
        empty(self.scores)
        say_or_hide(self.notes, why, "muted")

    def show_outcome(self, outcome: Outcome, display: Display) -> None:
        run = outcome.run
        scene = outcome_scene(outcome, display.view, self.plot.appearance, display.projection)
        self.plot.show_scene(replace(scene, x_axis=_BARE, y_axis=_BARE, legend=(), remark=""))
        empty(self.scores)
        for place, (name, value) in enumerate(shown_scores(outcome)):
            for side, widget in enumerate((label(name, "muted"), label(value, "heading"))):
                if self._upright:
                    line, across = divmod(place, _SCORES_ACROSS)
                    self.scores.addWidget(widget, 2 * line + side, across)
                else:
                    edge = Qt.AlignmentFlag.AlignRight if side else Qt.AlignmentFlag.AlignLeft
                    self.scores.addWidget(widget, place, side, edge)
        if run.error is not None:
            say_or_hide(self.notes, run.error.message, "bad")
        else:
            say_or_hide(self.notes, joined(run.required_result().notes), "muted")
