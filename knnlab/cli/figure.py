"""knnlab figure"""

from pathlib import Path

from knnlab.analysis.compare import comparable_methods
from knnlab.cli import flags
from knnlab.cli.call import Call
from knnlab.cli.drawing import declare_drawing, lab_to_draw, level_of, run_to_draw, style_of
from knnlab.cli.method import for_each_algorithm
from knnlab.cli.parser import Parser, at_least
from knnlab.core.errors import InputError
from knnlab.core.narration.exhibits import Plot
from knnlab.core.narration.steps import Step
from knnlab.core.narration.trace import Timeline
from knnlab.export.figure.methods import methods_page, outcomes_of
from knnlab.export.figure.page import lay_out
from knnlab.export.figure.saving import format_of, save_page
from knnlab.export.figure.steps import StepPages, headed, unnamed
from knnlab.export.figure.style import FigureStyle
from knnlab.i18n import Message, listing, msg, tr
from knnlab.library.reports import in_words
from knnlab.scene.plots.charts import plot_scene

USAGE = "DATA --out FILE [--step N]"


def declare(parser: Parser) -> None:
    flags.declare_data(parser)
    flags.declare_outputs(parser, tr("The .png, .svg or .pdf file to write."), None, required=True)
    parser.add_argument(
        "--step",
        type=lambda text: [at_least(0)(each) for each in text.split(",")],
        metavar="N",
        help=tr("The step to draw, from 0; by default, the last. Several, as 0,2,5, make a grid."),
    )
    parser.add_argument(
        "--plot",
        action="store_true",
        help=tr("Draw the step’s plot, such as the cost or the error by k, instead of the points."),
    )
    declare_drawing(parser, "slide", several=True)


def execute(call: Call) -> None:
    style, keys = style_of(call), list(dict.fromkeys(call.algorithm or [None]))
    format_of(call.out)
    if len(keys) > 1:
        _draw_methods(call, keys, style)
    else:
        call.algorithm = keys[0]
        _draw_steps(call, style)


def _draw_steps(call: Call, style: FigureStyle) -> None:
    lab, run = run_to_draw(call)
    timeline = Timeline(run.trace, level_of(call))
    path, last = call.out, len(timeline) - 1
    numbers = list(dict.fromkeys(call.step or [last]))
    if max(numbers) > last:
        raise InputError(
            msg("There is no step {step}: they run from 0 to {last}.", step=max(numbers), last=last)
        )
    steps = {number: timeline[number] for number in numbers}
    if call.plot:
        plots = map(_plot_of, steps.values())
        scenes = [plot_scene(p, style.appearance, lab.document.classes, roomy=True) for p in plots]
        if len(steps) > 1:
            page = lay_out(headed(scenes, steps, style), style)
        else:
            page = lay_out(scenes, style, str(steps[numbers[0]].message))
    else:
        page = StepPages(lab.document, lab.view, style, run, call.control).grid(steps)
    call.warn(*save_page(page, path, style, call.control))
    call.save_lab(lab, lab.document)
    done = msg(
        "Step {step} (of 0 to {last}) is in “{path}”.", step=numbers[0], last=last, path=path
    )
    if len(steps) > 1:
        done = _panels_done(len(steps), path)
    report = {"step": numbers[-1], "steps": len(timeline), "notes": in_words(run.notes)}
    call.show(report, [done])


def _draw_methods(call: Call, keys: list[str], style: FigureStyle) -> None:
    known = [method.key for method in comparable_methods()]
    if not set(keys) <= set(known):
        among = listing(known, limit=len(known))
        raise InputError(msg("Only methods that cluster go side by side: {keys}.", keys=among))
    if call.step or call.plot or call.save:
        raise InputError(msg("--step, --plot and --save go with a single --algorithm."))
    lab = call.read_data()
    labs = [lab_to_draw(lab, each) for each in for_each_algorithm(call)]
    shown = [unnamed(each.document) if call.names is False else each.document for each in labs]
    outcomes = outcomes_of(list(zip(shown, keys, strict=True)), call.control)
    call.warn(*(each.run.error.message for each in outcomes if each.run.error))
    page = methods_page(outcomes, labs[0].view, style)
    call.warn(*save_page(page, call.out, style, call.control))
    notes = dict.fromkeys(in_words(note for each in outcomes for note in each.run.notes))
    call.show({"algorithms": keys, "notes": list(notes)}, [_panels_done(len(keys), call.out)])


def _panels_done(count: int, path: Path) -> Message:
    return msg("The {count} panels are in “{path}”.", count=count, path=path)


def _plot_of(step: Step) -> Plot:
    for exhibit in step.exhibits:
        if isinstance(exhibit, Plot):
            return exhibit
    raise InputError(msg("This step has no plot. Choose another with --step and --level."))
