"""What `figure` and `animate` share: the run to draw, and the flags of its style."""

import argparse
from dataclasses import fields, replace

from knnlab.cli import flags
from knnlab.cli.call import Call
from knnlab.cli.method import declare_method, with_method
from knnlab.cli.parser import Parser, real, whole
from knnlab.core.algorithm import Task
from knnlab.core.errors import InputError
from knnlab.core.methods import KEYS
from knnlab.core.narration.steps import Level
from knnlab.document.model import Document
from knnlab.document.run import Run, run_document
from knnlab.document.view import Lab, View
from knnlab.examples.lessons import in_current_language
from knnlab.export.figure.steps import unnamed
from knnlab.export.figure.style import PRESETS, FigureStyle
from knnlab.i18n import listing, msg, tr
from knnlab.scene.projections import project

_SWITCH = argparse.BooleanOptionalAction


def declare_drawing(parser: Parser, preset: str, *, several: bool = False) -> None:
    flags.declare_queries(parser)
    add = parser.add_argument_group(tr("style")).add_argument
    add(
        "--preset",
        choices=PRESETS,
        default=preset,
        help=tr("A size and a style, which the other flags adjust. Default: {name}.", name=preset),
    )
    add("--size", type=real, nargs=2, metavar=("W", "H"), help=tr("The width and the height."))
    add("--unit", choices=("px", "cm"), help=tr("The unit of --size; pixels by default."))
    add("--dpi", type=whole, metavar="N", help=tr("The resolution, in dots per inch."))
    add("--title", metavar="TEXT", help=tr("A title above the figure."))
    add("--legend", action=_SWITCH, help=tr("Show the legend."))
    add("--caption", action=_SWITCH, help=tr("Show the step’s sentence."))
    add("--names", action=_SWITCH, help=tr("Show the names of the points."))
    add("--map", action=_SWITCH, help=tr("Show the decision map."))
    add("--trails", action=_SWITCH, help=tr("Keep the trails and spokes on the final result."))
    add("--transparent", action="store_const", const=True, help=tr("Leave the background clear."))
    add("--greyscale", action="store_const", const=True, help=tr("Use greys only, for print."))
    add("--dark", action="store_const", const=True, help=tr("Use the dark theme."))
    axes = parser.add_mutually_exclusive_group().add_argument
    axes("--axes", nargs=2, metavar="COLUMN", help=tr("The two features to draw."))
    axes("--pca", action="store_true", help=tr("Draw the first two principal components."))
    axes(
        "--tsne",
        action="store_true",
        help=tr("Draw a t-SNE view. Its distances are not the real ones."),
    )
    declare_method(parser, list(KEYS), several=several)


def style_of(call: Call) -> FigureStyle:
    given = {each.name: vars(call).get(each.name) for each in fields(FigureStyle)}
    if call.size is not None:
        width, height = call.size
        given |= {"width": width, "height": height, "unit": call.unit or "px"}
    elif call.unit is not None:
        raise InputError(msg("--unit goes with --size."))
    changes = {name: value for name, value in given.items() if value is not None}
    return replace(PRESETS[call.preset], **changes)


def level_of(call: Call) -> Level:
    return flags.LEVELS.get(call.level, Level.ITERATION)


def lab_to_draw(lab: Lab, call: Call) -> Lab:
    """The lab with the method and the view that the flags ask for."""
    task = Task.CLUSTER if call.link_sources else lab.document.settings.task
    among = [key for key in KEYS if KEYS[key] is task]
    document = with_method(call.with_queries(lab.document), call, among)
    view = _view(lab.view, document, call)
    document = in_current_language(Lab(document, view)).document
    project(document, view, call.control)  # with progress; the drawing finds it ready
    return Lab(document, view)


def run_to_draw(call: Call) -> tuple[Lab, Run]:
    """A run that fails part of the way is still drawn: its dead end is worth showing."""
    lab = lab_to_draw(call.read_data(), call)
    document = lab.document
    run = run_document(unnamed(document) if call.names is False else document, call.control)
    if run.error is not None:
        if not run.trace.entries:
            raise run.error
        call.warn(run.error.message)
    if run.trace.finest > level_of(call) or run.trace.skips_iterations:
        call.warn(msg("The run is too large to keep every step: some are left out."))
    return lab, run


def _view(view: View, document: Document, call: Call) -> View:
    if call.map is not None:
        view = replace(view, show_map=call.map)
    if call.pca or call.tsne:
        return replace(view, axes=None, reduction="tsne" if call.tsne else "pca", bounds=None)
    if call.axes is None:
        return view
    if not set(call.axes) <= set(document.features):
        known = listing(document.features, limit=20)
        raise InputError(msg("--axes takes two of the features {known}.", known=known))
    across, up = map(document.features.index, call.axes)
    return replace(view, axes=(across, up), bounds=None)
