"""A worksheet on A4: the questions of each query or iteration, then the key."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count
from pathlib import Path

import numpy as np

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.narration import formulas
from knnlab.core.narration.calculation import Cell, Part, TableLine, WorksheetQuestion, cell_text
from knnlab.core.narration.exhibits import Segments
from knnlab.core.narration.steps import Step
from knnlab.document.run import Run
from knnlab.document.view import View
from knnlab.export.figure.lettering import typeface_notes
from knnlab.export.figure.page import Page, lay_out
from knnlab.export.figure.style import FigureStyle
from knnlab.export.worksheet.excerpt import DIGITS, Choices, Excerpts, rounded
from knnlab.export.worksheet.sheets import A4, TEXT_WIDTH, Sheets, fits
from knnlab.files.atomic import atomic_path
from knnlab.i18n import Message, Text, joined, msg, number, plural, tr
from knnlab.scene.canvas.compose import canvas_scene
from knnlab.scene.frame import NOMINAL_SIZE, Size, grown
from knnlab.scene.projections import project
from knnlab.scene.projections.projection import Projection, fitted_bounds

_FIGURE = FigureStyle(width=round(TEXT_WIDTH), height=350, dpi=96, caption=False)
_ROOM_TO_WRITE, _ANSWER_LINE = 20, 17
_MOST_EXTRA = 4  # decimals, to tell two results apart


class _Exercise:
    """The questions of one query or one iteration, each with the step that answers it."""

    def __init__(self, run: Run) -> None:
        steps = (s for s in run.trace.entries if isinstance(s, Step) and s.iteration == 1)
        self.run = run
        self.asked = [(s, e) for s in steps for e in s.exhibits if isinstance(e, WorksheetQuestion)]


def worksheet_pages(excerpts: Excerpts, choices: Choices, control: Control) -> list[Page]:
    exercises = [_Exercise(run) for run in excerpts.runs(choices, control)]
    if all(question.part in choices.left_out for _, question in exercises[0].asked):
        raise InputError(msg("Tick at least one question."))
    writer = _Writer(excerpts, choices, control)
    writer.questions(exercises)
    if choices.key:
        writer.key(exercises)
    return writer.sheets.pages()


def save_worksheet(
    excerpts: Excerpts, choices: Choices, path: Path, control: Control
) -> list[Message]:
    from knnlab.export.figure.painter import paint_pdf

    pages = worksheet_pages(excerpts, choices, control)
    with atomic_path(path) as temporary:
        temporary.write_bytes(paint_pdf(pages, A4, control))
        control.check()
    return typeface_notes(set().union(*(page.letters() for page in pages)), "pdf")


class _Writer:
    def __init__(self, excerpts: Excerpts, choices: Choices, control: Control) -> None:
        self.sheets = Sheets()
        self._excerpts, self._choices, self._control = excerpts, choices, control

    def questions(self, exercises: Sequence[_Exercise]) -> None:
        sheets, choices, numbers = self.sheets, self._choices, count(1)
        sheets.heading(choices.title, aside=tr("Name:") + " " + "." * 40)
        for text in filter(str.strip, choices.instructions.splitlines()):
            sheets.paragraph(text)
        sheets.paragraph(str(joined(self._rules(exercises[0].run))), size=10)
        for before, exercise in zip([None, *exercises], exercises, strict=False):
            if before is None or self._excerpts.classifies:
                first = replace(exercise.asked[0][0], labels=None, trail=(), exhibits=())
                self._figure(exercise.run, first)
            for _, question in exercise.asked:
                facts: Text = question.facts
                if facts and before is not None and self._goes_on(before, exercise):
                    facts = msg("The centres are now the means that you have just found.")
                if question.part not in choices.left_out:
                    self._ask(question, f"{next(numbers)}. {facts} {question.text}")
                elif question.part is Part.DISTANCES:  # the other questions start from this table
                    sheets.paragraph(str(facts), followed_by=3 * _ANSWER_LINE)
                    end = -1 if self._excerpts.classifies else None  # ranks would give them away
                    lines = [line[:end] for line in self._results(question)]
                    sheets.table(_headers(question)[:end], lines, _ANSWER_LINE)

    def key(self, exercises: Sequence[_Exercise]) -> None:
        sheets, choices, numbers = self.sheets, self._choices, count(1)
        sheets.turn()
        sheets.heading(choices.title, aside=tr("Answers"))
        for exercise in exercises:
            last = exercise.asked[-1][0]
            shown = last.exhibits
            # Lengths would crowd the names, and the table gives them.
            bare = (replace(e, lengths=None) if isinstance(e, Segments) else e for e in shown)
            self._figure(exercise.run, replace(last, exhibits=tuple(bare)))
            for step, question in exercise.asked:
                if question.part in choices.left_out:
                    continue
                if question.table is None:
                    answer = _with_decimals(question.answer or step.message, choices.decimals)
                    sheets.paragraph(f"{next(numbers)}. {answer}")
                else:
                    title = f"{next(numbers)}. {question.table.title}"
                    sheets.paragraph(title, followed_by=3 * _ANSWER_LINE)
                    self._solve(question)

    def _rules(self, run: Run) -> Iterator[Message]:
        """What a pupil must know to find the key's numbers."""
        yield from formulas.caveats(1, scaled=self._excerpts.run.prepared.problem.scale != "none")
        if run.document.categories:
            yield msg("Two categories differ by 0 if they are the same, and otherwise by 1.")
        if decimals := self._choices.decimals:
            yield plural("Round to {count} decimal.", "Round to {count} decimals.", decimals)
        else:
            yield msg("Round to whole numbers.")
        yield msg("If two distances then look equal, compare further decimals.")

    def _goes_on(self, before: _Exercise, exercise: _Exercise) -> bool:
        """Whether the centres are the answer to the question before, which must stay unsaid."""
        means, start = before.asked[-1][1], exercise.run.document.start
        if means.part is not Part.MEANS or means.part in self._choices.left_out or start is None:
            return False
        found = [line.cells[-start.shape[1] :] for line in _lines(means)]
        gaps = np.abs(np.array(found, dtype=float) - start)
        return bool(np.all(gaps <= 0.51 * 10.0**-self._choices.decimals))

    def _ask(self, question: WorksheetQuestion, text: str) -> None:
        self.sheets.paragraph(text, followed_by=(3 if question.table else 1.3) * _ROOM_TO_WRITE)
        if question.table is None:
            self.sheets.line_to_write_on()
            return
        headers, first = _headers(question), _lines(question)[0]
        blanks = [""] * (len(headers) - question.given)
        lines = [[*line[: question.given], *blanks] for line in self._results(question)]
        roomy = [column for column in range(len(headers)) if first.formula(column)]
        self.sheets.table(headers, lines, _ROOM_TO_WRITE, roomy=roomy)

    def _solve(self, question: WorksheetQuestion) -> None:
        """The table with its formulas or, if they do not fit, with the first one below it."""
        headers, lines, results = _headers(question), _lines(question), self._results(question)
        worked = [
            [_worked(line, column, text) for column, text in enumerate(cells)]
            for line, cells in zip(lines, results, strict=True)
        ]
        is_roomy, strong = fits([headers, *worked]), [line.strong for line in lines]
        self.sheets.table(headers, worked if is_roomy else results, _ANSWER_LINE, strong)
        columns = [column for column in range(len(headers)) if lines[0].formula(column)]
        if columns and not is_roomy:
            name = results[0][0] + (f", {headers[columns[0]]}" if len(columns) > 1 else "")
            formula = worked[0][columns[0]]
            self.sheets.paragraph(tr("For {name}: {formula}.", name=name, formula=formula))

    def _results(self, question: WorksheetQuestion) -> list[list[str]]:
        """The cells of a table. Distances that the pupil compares are told apart."""
        lines = [line.cells for line in _lines(question)]

        def text(cell: Cell, line: Sequence[Cell]) -> str:
            if not isinstance(cell, float):
                return cell_text(cell)
            compared = chain(*lines) if self._excerpts.classifies else line
            rivals = [each for each in compared if isinstance(each, float)]
            return written(cell, self._choices.decimals, rivals * (question.part is Part.DISTANCES))

        return [[text(cell, line) for cell in line] for line in lines]

    def _figure(self, run: Run, step: Step) -> None:
        if not self._choices.plot:
            return
        document, width = run.document, len(run.document.features)
        # Numbers spread the points out, where categories would stack them.
        axes = sorted(range(width), key=lambda each: document.features[each] in document.categories)
        view = View(axes=(axes[0], [*axes, 1][1]), show_map=False, show_names=True)
        projection = project(document, view, self._control)
        if _is_sliver(projection):
            view, projection = replace(view, stretch=True), replace(projection, aspect=None)
        view = replace(view, bounds=grown(fitted_bounds(document, projection), 0.03))  # for names
        drawn = partial(canvas_scene, document, view, _FIGURE.appearance, projection=projection)
        size: Size = NOMINAL_SIZE
        for _ in range(2):  # the first time finds the size that the names are arranged for
            scene = drawn(run=run, step=step, size=size)
            page = lay_out([replace(scene, remark="")], _FIGURE)
            size = page.plot_size
        self.sheets.figure(page)
        flat = tr(
            "The figure cannot show all {count} features: measure with the table.", count=width
        )
        # Inside the figure, a remark would hide points.
        if remark := f"{flat if width > 2 else ''} {scene.remark}".strip():
            self.sheets.paragraph(remark, size=9)


def _lines(question: WorksheetQuestion) -> list[TableLine]:
    table = question.table
    return [] if table is None else [table.line(each) for each in table.lines]


def _headers(question: WorksheetQuestion) -> list[str]:
    headers = () if question.table is None else question.table.headers
    return [str(each).replace("_", " ") for each in headers]  # so that a long one can wrap


def _is_sliver(projection: Projection) -> bool:
    """Whether one scale for both axes, as a ruler or compasses need, leaves too thin a plot."""
    left, right, bottom, top = projection.bounds
    return not 1 / 2 < (right - left) / (top - bottom) / (projection.aspect or 1) < 6


def written(value: float, decimals: int, rivals: Iterable[float] = ()) -> str:
    """A result. It gets more decimals if it would otherwise seem to tie with one of `rivals`."""
    exact = float(f"{value:.{DIGITS}g}")
    others = {float(f"{each:.{DIGITS}g}") for each in rivals} - {exact}
    last = decimals + _MOST_EXTRA
    while decimals < last and rounded(exact, decimals) in {rounded(o, decimals) for o in others}:
        decimals += 1
    result = rounded(exact, decimals)
    return number(result, f".{DIGITS}g" if result == exact else f".{decimals}f")


def _with_decimals(message: Message, decimals: int) -> Message:
    """A sentence with its results rounded. Numbers with a format are not results."""

    def value(name: str, given: object) -> object:
        if isinstance(given, Message):
            return _with_decimals(given, decimals)
        if isinstance(given, float) and f"{{{name}}}" in message.text:
            return written(given, decimals)
        return given

    return replace(message, values={name: value(name, v) for name, v in message.values.items()})


def _worked(line: TableLine, column: int, result: str) -> str:
    equation = line.formula(column)
    return result if equation is None else str(formulas.with_result(equation, result))
