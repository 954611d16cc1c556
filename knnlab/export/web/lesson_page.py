"""A lesson as one HTML file: the player, with a clip for each task and for each answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from knnlab.analysis.cluster_counts import counting_keys, scan_counts
from knnlab.core.control import Control
from knnlab.core.narration.steps import Step
from knnlab.core.narration.trace import Timeline
from knnlab.core.problem import Role
from knnlab.document.lesson import lab_of, last_step_of_card, setup_at, setup_of
from knnlab.document.model import Card, Lesson, Notes, Setup
from knnlab.document.run import run_document
from knnlab.document.view import Lab
from knnlab.examples.lessons import in_current_language
from knnlab.export.figure.lettering import printable
from knnlab.export.figure.steps import StepPages, unnamed
from knnlab.export.figure.style import FigureStyle
from knnlab.export.web.player import Clip, player_html, script_json
from knnlab.files.atomic import atomic_path
from knnlab.i18n import msg, tr
from knnlab.locations import RESOURCES
from knnlab.scene.plots.clusters import count_scenes
from knnlab.scene.shapes import Scene

_REACH = 100  # the steps kept on each side of the one that a card shows
_MOST_CLUSTERS = 10


def save_lesson_page(lab: Lab, path: Path, style: FigureStyle, control: Control) -> int:
    """Write a lesson's page, and say how many steps it holds."""
    lab = in_current_language(lab)
    lesson, notes = lab.document.lesson, lab.document.readable_notes or Notes()
    drawn = replace(style, title="", caption=False, transparent=False)
    clips: list[Clip] = []
    screens: list[dict[str, Any]] = []
    counts: list[int] = []

    def reported(steps: Sequence[Step | None], page: int) -> Iterator[Step | None]:
        activity = msg("Drawing card {number} of {count}", number=page, count=len(lesson.cards))
        for step in steps:
            control.report(page / (len(lesson.cards) + 1), activity)
            yield step

    def add(page: int, setup: Setup, text: str, *, still: bool, **fields: Any) -> None:
        clip, opening = _clip(lesson, page, setup, drawn, control, still=still)
        counts.append(len(steps := list(clip.steps)))
        clips.append(replace(clip, steps=reported(steps, page)))
        text = "\n".join(map(printable, text.strip().splitlines()))
        screens.append({"page": page, "text": text, "step": opening, **fields})

    as_saved = setup_of(lab)
    add(0, setup_at(lesson, 0) or as_saved, notes.text or notes.title, still=True)
    for page, card in enumerate(lesson.cards, 1):
        setup, text, asks = setup_at(lesson, page) or as_saved, card.text, card.asks
        choices = {"choices": list(map(printable, text.choices)), "right": card.right}
        add(page, setup, text.task, still=asks, asks=asks, **choices, lack=_lack(setup, card))
        if asks:
            setup = card.outcome or setup
            add(page, setup, text.answer, still=False, revealed=True, **choices, lack=_lack(setup))
    page_html = player_html(clips, style.title or notes.title, _cards_html(screens, style))
    with atomic_path(path) as temporary:
        temporary.write_text(page_html, encoding="utf-8")
        control.check()
    return sum(counts)


def _clip(
    lesson: Lesson, page: int, setup: Setup, style: FigureStyle, control: Control, *, still: bool
) -> tuple[Clip, int]:
    """A card's clip and the step it opens at. A task is `still`: later steps hold its answer."""
    document, view = setup.document, lab_of(setup).view
    if still and not view.has_run and (document.roles == Role.QUERY).any():
        view = replace(view, show_map=False)  # it would give the queries’ classes
    if style.names is False:
        document = unnamed(document)
    run = run_document(document, control) if view.has_run else None
    pages = StepPages(document, view, style, run, control)
    timeline = Timeline(run.trace, view.level) if run else None
    if run is None or timeline is None or not len(timeline):
        return Clip(pages, [None], 0, 1), 0
    last = len(timeline) - 1
    shown, reach = last if view.step is None else min(view.step, last), 0 if still else _REACH
    end = min(shown + reach, last_step_of_card(lesson, page, setup, timeline))
    numbers = range(max(shown - reach, 0), end + 1)
    steps = [timeline[number] for number in numbers]
    if numbers[-1] == last:
        steps[-1] = run.last_step_about(np.array(setup.selected, dtype=int)) or steps[-1]
    pages.hold_still(steps)
    plots = _study(setup, style, control)
    clip = Clip(pages, steps, numbers[0], len(timeline), plots, has_notes=not still)
    return clip, shown - numbers[0]


def _study(setup: Setup, style: FigureStyle, control: Control) -> list[Scene]:
    document = setup.document
    if setup.study != "counts" or document.settings.algorithm not in counting_keys():
        return []
    scan = scan_counts(document, 1, min(_MOST_CLUSTERS, len(document)), control)
    return count_scenes(scan, getattr(document.settings.parameters, "k", None), style.appearance)


def _lack(setup: Setup, asking: Card | None = None) -> str:
    if asking is not None and asking.is_action:
        return tr("To try this yourself, you need the knnlab program.")
    if setup.tab not in ("", "result") or setup.study not in ("", "counts"):
        return tr("The knnlab program shows more here than this page can.")
    return ""


def _cards_html(screens: list[dict[str, Any]], style: FigureStyle) -> str:
    words = {
        "begin": tr("Begin"),
        "next": tr("Next"),
        "pass": tr("Pass"),
        "finish": tr("Finish"),
        "end": tr("This is the end of the lesson."),
        "again": tr("Start again"),
        "show": tr("Show the answer"),
        "answer": tr("Answer:"),
        "right": tr("Right!"),
        "wrong": tr("Not so."),
    }
    return Template((RESOURCES / "lesson.html").read_text(encoding="utf-8")).substitute(
        name=escape(tr("Lesson")),
        back=escape(tr("Back")),
        good=style.appearance.theme.good,
        bad=style.appearance.theme.bad,
        data=script_json({"screens": screens, "words": words}),
    )
