"""One method of a comparison: its picture, its scores and its warnings."""

from dataclasses import replace

from PySide6.QtWidgets import QSizePolicy, QWidget

from knnlab.core.algorithm import Algorithm
from knnlab.document.compare import Outcome
from knnlab.document.view import View
from knnlab.i18n import Message, Text, joined, msg, number, plural
from knnlab.scene.canvas import canvas_scene
from knnlab.scene.look import Look
from knnlab.scene.shapes import Scene
from knnlab.ui.canvas.plot import PlotView
from knnlab.ui.widgets import column, describe, label, set_tone

_BLANK = Scene(shapes=(), bounds=(0, 1, 0, 1), grid=False)


def outcome_scene(outcome: Outcome, view: View, look: Look) -> Scene:
    run = outcome.run
    scene = canvas_scene(run.document, replace(view, bounds=None), look, run=run, step=outcome.step)
    return replace(scene, title=str(run.document.settings.method.title))


def verdict(outcome: Outcome) -> Text:
    """The scores in a line, or why there are none."""
    scores, links = outcome.scores, len(outcome.run.prepared.problem.links)
    if scores is None:
        assert outcome.run.error is not None
        return outcome.run.error.message
    parts: list[tuple[Text, str]] = [(msg("SSE"), number(scores.sse))]
    if links:
        parts.append((msg("Broken"), f"{number(len(scores.broken))}/{number(links)}"))
    if scores.silhouette is not None:
        about = "≈" if scores.silhouette_sampled else ""
        parts.append((msg("Silhouette"), about + number(scores.silhouette, ".2f")))
    if scores.ari is not None and scores.nmi is not None:
        parts += [("ARI", number(scores.ari, ".2f")), ("NMI", number(scores.nmi, ".2f"))]
    return joined((joined(part, "\u00a0") for part in parts), " · ")


def _effect(outcome: Outcome) -> Message:
    if outcome.moved is None:
        return msg("No link is used.")
    if not len(outcome.moved):
        return msg("The links move no point.")
    return plural(
        "The links move {count} point.", "The links move {count} points.", len(outcome.moved)
    )


class Card(QWidget):
    def __init__(self, method: Algorithm, look: Look) -> None:
        super().__init__()
        title = label(method.title, "heading")
        title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        describe(title, method.title, joined([method.title, method.summary], "\n"))
        self.plot = PlotView(look)
        self.plot.setAccessibleName(str(method.title))
        self.plot.setMinimumSize(200, 150)
        self.scores, self.notes = label(wrap=True), label(tone="muted", wrap=True)
        layout = column(title, self.plot, self.scores, self.notes)
        layout.setSpacing(2)
        layout.setStretchFactor(self.plot, 1)
        self.setLayout(layout)

    def show_waiting(self, why: Text) -> None:
        self.plot.show_scene(_BLANK)
        self._say(why, "muted", "")

    def show_outcome(self, outcome: Outcome, view: View) -> None:
        scene = outcome_scene(outcome, view, self.plot.look)
        self.plot.show_scene(replace(scene, title="", legend=()))
        if outcome.scores is None:
            self._say(verdict(outcome), "bad", "")
        else:
            self._say(verdict(outcome), "", joined([_effect(outcome), *outcome.run.notes]))

    def _say(self, scores: Text, tone: str, notes: Text) -> None:
        self.scores.setText(str(scores))
        set_tone(self.scores, tone)
        self.notes.setText(str(notes))
