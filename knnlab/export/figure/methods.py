"""Several methods on the same data, as panels with their scores."""

from collections.abc import Sequence
from dataclasses import replace

from knnlab.analysis.compare import Outcome, comparable_methods, outcome_of
from knnlab.core.control import Control
from knnlab.document.model import Document
from knnlab.document.view import View
from knnlab.export.figure.page import Page, lay_out
from knnlab.export.figure.style import FigureStyle
from knnlab.i18n import Text, joined, msg, number
from knnlab.scene.appearance import Appearance
from knnlab.scene.canvas.compose import canvas_scene
from knnlab.scene.frame import NOMINAL_SIZE, Size
from knnlab.scene.shapes import Scene


def outcomes_of(methods: Sequence[tuple[Document, str]], control: Control) -> list[Outcome]:
    """Run each method on its document. Like clusters get the colours that they have on the
    canvas, which shows the first document's own method."""
    first, key = methods[0]
    if first.settings.method in comparable_methods():
        key = first.settings.algorithm
    lead = outcome_of(first, key, None, control)
    return [lead if each == (first, key) else outcome_of(*each, lead, control) for each in methods]


def methods_page(outcomes: Sequence[Outcome], view: View, style: FigureStyle) -> Page:
    view = replace(view, show_names=view.show_names if style.names is None else style.names)
    look = style.appearance
    page = lay_out([figure_scene(each, view, look) for each in outcomes], style)
    return page.showing(*(figure_scene(each, view, look, page.plot_size) for each in outcomes))


def figure_scene(
    outcome: Outcome, view: View, appearance: Appearance, size: Size = NOMINAL_SIZE
) -> Scene:
    """A method's clusters, under its name and its scores."""
    run, view = outcome.run, replace(view, bounds=None)
    scene = canvas_scene(
        run.document,
        view,
        appearance,
        run=run,
        step=outcome.step,
        size=size,
        stands_alone=True,
        bare_result=True,
    )
    scores = joined((joined(score, "\u00a0") for score in shown_scores(outcome)), ", ")
    verdict = scores if run.error is None else run.error.message
    title = run.document.settings.method.title_with(run.document.links)
    return replace(scene, title=str(title), subtitle=str(verdict))


def shown_scores(outcome: Outcome) -> list[tuple[Text, str]]:
    """The name and value of each score that is defined."""
    scores, links = outcome.scores, len(outcome.run.prepared.problem.links)
    if scores is None:
        return []
    shown: list[tuple[Text, str]] = [(msg("SSE"), number(scores.sse))]
    if scores.silhouette is not None:
        about = "≈" if scores.silhouette_sampled else ""
        shown.append((msg("Silhouette"), about + number(scores.silhouette, ".2f")))
    if scores.ari is not None and scores.nmi is not None:
        shown += [("ARI", number(scores.ari, ".2f")), ("NMI", number(scores.nmi, ".2f"))]
    if links:
        shown.append((msg("Broken"), f"{number(len(scores.broken))}/{number(links)}"))
    if outcome.moved is not None:
        shown.append((msg("Moved"), number(len(outcome.moved))))
    return shown
