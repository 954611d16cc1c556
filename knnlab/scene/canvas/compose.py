"""The scene of a document, at one step of a run or before any."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.errors import InputError, UnsatisfiedError
from knnlab.core.narration.exhibits import (
    Ball,
    Curve,
    Ellipses,
    Mark,
    Marks,
    Overlay,
    Pairs,
    Stroke,
)
from knnlab.core.narration.steps import DOUBTFUL, Step
from knnlab.core.problem import Role
from knnlab.document.model import Document
from knnlab.document.run import Prepared, Run
from knnlab.document.view import Bounds, View
from knnlab.i18n import Text, msg, plural
from knnlab.scene.appearance import Appearance, translucent
from knnlab.scene.canvas.centres import centre_layer, spoke_layer
from knnlab.scene.canvas.decision import why_no_map
from knnlab.scene.canvas.layers import FEW_SUBJECTS, Canvas, Key, Layer, stacked
from knnlab.scene.canvas.links import link_layer
from knnlab.scene.canvas.names import name_layer, stack_layer
from knnlab.scene.canvas.overlays import length_layer, overlay_layer, with_room_for
from knnlab.scene.canvas.points import STARS, missing_values, point_layer
from knnlab.scene.canvas.tiles import with_tiles
from knnlab.scene.frame import NOMINAL_SIZE, Size
from knnlab.scene.memo import cached_by_identity
from knnlab.scene.projections import project
from knnlab.scene.projections.projection import Projection, fitted_bounds, start_places
from knnlab.scene.projections.reductions import of_embedding
from knnlab.scene.shapes import Axis, Markers, MarkerStyle, Raster, Scene

_SPOKEN_OF = (Mark.FOCUS, Mark.RELATED, Mark.PROBLEM, Mark.MEDOID)
_DENSE = 3000  # more points than this would hide any line drawn behind them


def canvas_scene(
    document: Document,
    view: View,
    appearance: Appearance,
    *,
    projection: Projection | None = None,
    run: Run | None = None,
    step: Step | None = None,
    background: Raster | None = None,
    overlays: Sequence[Overlay] = (),
    size: Size = NOMINAL_SIZE,  # of the plot, in pixels
    stands_alone: bool = False,  # a still figure, whose legend names every mark
    bare_result: bool = False,  # the last step has no trails or spokes
) -> Scene:
    """Stack the layers of the canvas into a scene.

    `step` is one of `run`, and speaks of the problem's rows; `overlays` speak of the document's.
    The markers keyed "points" hold every document row in order, and "centres" every centre. Without
    a `projection`, the one that the view names is computed here, which may be slow.
    """
    projection, outcome, doubtful = projection or project(document, view), None, None
    is_embedded = step is not None and step.coordinates is not None
    if is_embedded:
        background, overlays = None, [o for o in overlays if isinstance(o, Marks | Pairs)]
        view = replace(view, bounds=None)
    shown: list[tuple[Overlay, Ints | None]] = [(overlay, None) for overlay in overlays]
    is_last = is_early = False
    if run is not None and step is not None:
        if step.coordinates is not None:
            projection = of_embedding(run.prepared, step.coordinates, view.stretch)
        if step.doubt is not None:
            doubtful = _doubtful_rows(run.prepared, step.doubt)
        is_last = step is _last_step(run)
        outcome = _outcome(run, step, is_last)
        is_early = not is_last and _is_too_early_for_map(run, step, outcome)
        shown += [(e, run.prepared.rows) for e in step.exhibits if isinstance(e, Overlay)]
    if run is not None and run.error is not None and (step is None or is_last):
        shown += [(overlay, None) for overlay in _culprits(run.error)]

    centres = None if is_embedded else start_places(document, projection)
    spokes, is_bare = Layer(), bare_result and is_last
    if step is not None and step.centres is not None and len(step.centres):
        centres = projection.from_space(step.centres)
        if outcome is not None and not is_bare:
            spokes = spoke_layer(projection.xy, outcome, centres, appearance)
    subjects, exhibits = list(_subjects(shown)), [overlay for overlay, _ in shown]
    canvas = Canvas(document, view, projection, appearance, size, subjects, outcome, centres)
    points = point_layer(canvas, step, doubtful)
    if len(document) > _DENSE:
        points = replace(points, under=points.over[:1], over=points.over[1:])
    # The rings of close neighbours would bury the query that they are about.
    stars = tuple(s for s in points.over if isinstance(s, Markers) and s.key == STARS)
    points = replace(points, over=tuple(shape for shape in points.over if shape not in stars))
    bounds, names = view.bounds or _bounds(canvas, run, is_embedded), name_layer(canvas)
    crosses = centre_layer(canvas, step if view.show_trails and not is_bare else None)
    layers = [
        Layer(under=() if background is None or is_early else (background,)),
        spokes,
        points,
        Layer(under=crosses.under),  # their trails, which must not cover a link
        missing_values(document, projection, appearance),
        link_layer(canvas),
        *(overlay_layer(overlay, projection, appearance, rows) for overlay, rows in shown),
        Layer(over=stars),
        length_layer(canvas, exhibits, bounds, names),
        replace(crosses, under=()),
        stack_layer(projection, appearance),
        names,
        Layer(remarks=_about_stretching(exhibits, projection, view)),
        Layer(remarks=() if is_embedded else tuple(_left_unseen(document, projection, view))),
    ]
    layer, about_map = with_tiles(stacked(layers), canvas), _about_map(canvas)
    keys = (*points.keys, *layer.keys, *(() if is_early else about_map.keys))
    remarks = (*layer.remarks, *(() if is_embedded else about_map.remarks))
    return Scene(
        shapes=(*layer.under, *layer.over),
        bounds=bounds,
        aspect=projection.aspect,
        x_axis=Axis(str(projection.x_label), projection.x_ticks),
        y_axis=Axis(str(projection.y_label), projection.y_ticks),
        legend=tuple(dict.fromkeys(k.entry() for k in keys if stands_alone or not k.is_spoken)),
        remark=" ".join(dict.fromkeys(map(str, remarks))),
    )


def _bounds(canvas: Canvas, run: Run | None, is_embedded: bool) -> Bounds:
    projection = canvas.projection
    bounds = projection.bounds if is_embedded else fitted_bounds(canvas.document, projection)
    if canvas.appearance.is_exported and run is not None and (last := _last_step(run)):
        # Those of the result, so that every step has the same frame.
        for ellipses in (each for each in last.exhibits if isinstance(each, Ellipses)):
            bounds = with_room_for(ellipses, projection, bounds)
    return bounds


def _about_map(canvas: Canvas) -> Layer:
    """The key of the decision map, or why there is none."""
    document, projection, look = canvas.document, canvas.projection, canvas.appearance
    can_predict = document.settings.method.predictor and document.classes and len(document)
    if not (canvas.view.show_map and can_predict):
        return Layer()
    if reason := why_no_map(document, projection):
        return Layer(remarks=(reason,))
    if projection.is_whole:
        tint = MarkerStyle("square", 12 * look.zoom, translucent(look.theme.unlabelled, 0.35))
        return Layer(keys=(Key(msg("Background: predicted class"), tint, is_spoken=True),))
    sliced = msg(
        "The map is hidden: this view shows only a slice of the {count} features.",
        count=len(document.features),
    )
    return Layer(remarks=(sliced,) * projection.linear)


def _about_stretching(shown: list[Overlay], projection: Projection, view: View) -> tuple[Text, ...]:
    has_ball = projection.is_whole and any(isinstance(overlay, Ball) for overlay in shown)
    remark = msg("The two axes have different scales, so equal distances do not look equal.")
    return (remark,) if view.stretch and has_ball and not projection.is_line else ()


def _last_step(run: Run) -> Step | None:
    last = run.trace.entries[-1] if run.trace.entries else None
    return last if isinstance(last, Step) else None


def _is_too_early_for_map(run: Run, step: Step, outcome: Ints | None) -> bool:
    """Whether the map would give a query's class before its vote, or belie the options on trial."""
    if any(isinstance(each, Curve) and each.sets for each in step.exhibits):
        return True
    is_query = run.document.roles == Role.QUERY
    return bool((is_query if outcome is None else outcome[is_query] == NONE).any())


def _outcome(run: Run, step: Step, is_last: bool) -> Ints | None:
    """The step's cluster or predicted class for each document row."""
    if step.labels is None:
        return None
    labels = _by_document_row(run.prepared, step.labels)
    return _with_queries(run, labels) if step.coordinates is None and is_last else labels


_by_document_row = cached_by_identity()(Prepared.by_document_row)
_with_queries = cached_by_identity(size=1)(Run.with_queries)  # each entry keeps a whole trace alive


@cached_by_identity()
def _doubtful_rows(prepared: Prepared, doubt: Floats) -> Ints:
    return prepared.rows[doubt >= DOUBTFUL]


@cached_by_identity()
def _culprits(error: InputError) -> list[Overlay]:
    overlays: list[Overlay] = [Marks(np.array(error.rows, dtype=int), Mark.PROBLEM)]
    if isinstance(error, UnsatisfiedError):
        overlays.append(Pairs(np.array([link[:2] for link in error.conflict]), Stroke.LIT))
    return overlays


def _subjects(shown: list[tuple[Overlay, Ints | None]]) -> Iterator[int]:
    for overlay, rows in shown:
        if not isinstance(overlay, Marks) or overlay.mark not in _SPOKEN_OF:
            continue
        if len(overlay.rows) <= FEW_SUBJECTS:
            yield from (int(row if rows is None else rows[row]) for row in overlay.rows)


def _left_unseen(document: Document, projection: Projection, view: View) -> Iterator[Text]:
    if projection.pending and not projection.linear and projection.hidden_count < len(document):
        yield msg("This view is being computed: it does not show the latest changes yet.")
    else:
        yield from projection.remarks
    if len(document.links) and not view.show_links:
        yield msg("The links are hidden, but still count.")
    if projection.hidden_count and not projection.pending:
        yield plural(
            "{count} row is not drawn, because a value is missing.",
            "{count} rows are not drawn, because values are missing.",
            projection.hidden_count,
        )
