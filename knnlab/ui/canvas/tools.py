"""The tools of the canvas, and the gesture of each.

A gesture is a generator. It starts at the press, and each `yield` waits for the mouse: it gives
True after a move, and False once the button is released.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from knnlab.core.arrays import Floats, Ints
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.i18n import Message, msg
from knnlab.scene.appearance import Appearance, translucent
from knnlab.scene.shapes import Colour, Lines, Markers, MarkerStyle, Path, Shape
from knnlab.ui.canvas.hit_testing import PickableView, rows_along, rows_in_box
from knnlab.ui.state.display import Items

Gesture = Generator[None, bool, None]

SPRAY_RADIUS = 36
ERASER_RADIUS = 14
_SPRAY_SPACING = 9  # pixels of travel for each new point


# The shapes that follow the mouse. No figure has them.


def rings(xy: Floats, colour: Colour, appearance: Appearance) -> Markers:
    style = MarkerStyle("circle", 22 * appearance.zoom, translucent(colour, 0.14), colour, 1.6)
    return Markers(xy.reshape(-1, 2), (style,))


def glow(
    items: Items, xy: Floats, links: Links, colour: Colour, appearance: Appearance
) -> list[Shape]:
    starts, ends = xy[links.pairs[items.links].T]
    band = Lines(starts, ends, translucent(colour, 0.35), 8 * appearance.zoom)
    return [band, rings(xy[items.rows], colour, appearance)]


def rubber_band(corner: Floats, opposite: Floats, appearance: Appearance) -> Path:
    corners = np.array([corner, (corner[0], opposite[1]), opposite, (opposite[0], corner[1])])
    accent = appearance.theme.accent
    return Path(corners, accent, fill=translucent(accent, 0.08), closed=True)


def rubber_line(start: Floats, end: Floats, appearance: Appearance, *, must: bool) -> Lines:
    dashes = () if must else (7.0, 5.0)
    return Lines(start[None], end[None], appearance.theme.accent, 2 * appearance.zoom, dashes)


def brush(xy: Floats, radius: float, appearance: Appearance) -> Markers:
    return Markers(xy[None], (MarkerStyle("circle", 2 * radius, None, appearance.theme.muted),))


# The gestures


@dataclass(eq=False)
class Pointer:
    """The mouse during one gesture, in pixels. It also names the gesture in the undo history."""

    origin: Floats
    pixel: Floats
    extending: bool  # Shift or Ctrl was down
    bluntness: float  # 1 for a mouse, and more for a finger or a pen


def _becomes_a_drag(pointer: Pointer) -> Generator[None, bool, bool]:
    """Wait until the press has moved enough to be a drag, or is released as a click."""
    least = pointer.bluntness * QApplication.startDragDistance()
    while (yield):
        if np.abs(pointer.pixel - pointer.origin).sum() >= least:
            return True
    return False


def _while_held(update: Callable[[], None]) -> Gesture:
    """Call `update` now and after each move, until the release."""
    update()
    while (yield):
        update()


def pan(canvas: PickableView, pointer: Pointer) -> Gesture:
    area = canvas.area
    canvas.setCursor(Qt.CursorShape.ClosedHandCursor)
    yield from _while_held(lambda: canvas.look_at(area.carried(pointer.origin, pointer.pixel)))


def pan_or_menu(canvas: PickableView, pointer: Pointer) -> Gesture:
    if (yield from _becomes_a_drag(pointer)):
        yield from pan(canvas, pointer)
        return
    under, selection = canvas.items_at(pointer.origin), canvas.session.selection
    if under and not np.isin(under.rows, selection.rows).any():
        canvas.session.select(under.rows, under.links)
    canvas.menu_requested.emit()


def _in_formation(canvas: PickableView, values: Floats, moved: Floats) -> Floats:
    """Several points moved by one round amount: rounding each of them would lose their shape."""
    display = canvas.session.display
    shift = np.nan_to_num(np.fmax.reduce(moved - values))
    return display.projection.space.scaler.with_whole_codes(values + canvas.rounded(shift))


def _move_points(canvas: PickableView, pointer: Pointer, rows: Ints) -> Gesture:
    session, area = canvas.session, canvas.area
    values = session.document.values[rows]
    of_queries = bool((session.document.roles[rows] == Role.QUERY).all())

    def move() -> None:
        shift = (pointer.pixel - pointer.origin) / area.scale
        moved = values + canvas.feature_shift(shift, of_queries=of_queries)
        moved = canvas.snapped(moved) if len(rows) == 1 else _in_formation(canvas, values, moved)
        session.edit(msg("Move points"), edits.set_values(session.document, rows, moved), pointer)

    yield from _while_held(move)


def _move_centre(canvas: PickableView, pointer: Pointer, index: int) -> Gesture:
    """Drag one centre. All the centres on show become the start of the run."""
    session, area, centres = canvas.session, canvas.area, canvas.centres()

    def move() -> None:
        moved = centres.copy()
        moved[index] += canvas.feature_shift((pointer.pixel - pointer.origin) / area.scale)
        point = canvas.point_values_at(pointer.pixel, snap=session.display.tool == "centre")
        moved[index] = canvas.snapped(moved[index]) if point is None else point
        session.edit(msg("Move a centre"), edits.set_start(session.document, moved), pointer)

    if (yield from _becomes_a_drag(pointer)):
        session.player.first()
        yield from _while_held(move)


def select(canvas: PickableView, pointer: Pointer) -> Gesture:
    session, under = canvas.session, canvas.items_at(pointer.origin)
    before = session.selection
    if (centre := canvas.centre_at(pointer.origin)) is not None:
        yield from _move_centre(canvas, pointer, centre)
    elif not (yield from _becomes_a_drag(pointer)):
        kept = before if pointer.extending else Items()
        session.select(np.setxor1d(kept.rows, under.rows), np.setxor1d(kept.links, under.links))
    elif len(under.rows):
        if under.rows[0] not in before.rows:
            session.select(under.rows)
        yield from _move_points(canvas, pointer, session.selection.rows)
    else:
        corner = canvas.area.units(pointer.origin)

        def stretch() -> None:
            opposite = canvas.area.units(pointer.pixel)
            canvas.sketch = (rubber_band(corner, opposite, canvas.appearance),)

        yield from _while_held(stretch)
        rows = rows_in_box(canvas.xy, corner, canvas.area.units(pointer.pixel))
        session.select(np.union1d(before.rows, rows) if pointer.extending else rows)


def _placing(title: Message, role: Role) -> Callable[[PickableView, Pointer], Gesture]:
    """A click places a point. A drag moves what it starts on, or else the view."""

    def place(canvas: PickableView, pointer: Pointer) -> Gesture:
        session, row = canvas.session, canvas.row_at(pointer.origin)
        if (centre := canvas.centre_at(pointer.origin)) is not None:
            yield from _move_centre(canvas, pointer, centre)
        elif not (yield from _becomes_a_drag(pointer)):
            values_here = partial(canvas.new_values, pointer.origin, of_queries=role is Role.QUERY)
            values = values_here()
            if row is None and canvas.is_taken(values):  # a click beside a point must not hide it
                values = values_here(fine=True)
            session.select()
            session.apply(title, edits.add_points, values, session.display.label, role)
        elif row is not None:
            yield from _move_points(canvas, pointer, np.array([row]))
        else:
            yield from pan(canvas, pointer)

    return place


def spray(canvas: PickableView, pointer: Pointer) -> Gesture:
    session, rng = canvas.session, np.random.default_rng(len(canvas.session.document))

    def puff(spots: Floats) -> None:
        angles = rng.uniform(0, 2 * np.pi, len(spots))
        radii = SPRAY_RADIUS * rng.random(len(spots)) ** 0.6  # 0.5 would fill the disc evenly
        spots = spots + radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
        values = canvas.new_values(spots, fine=True)
        sprayed = edits.add_points(session.document, values, session.display.label)
        session.edit(msg("Spray points"), sprayed, pointer)

    last = pointer.origin
    puff(np.tile(last, (5, 1)))
    while (yield):
        if count := int(np.hypot(*(pointer.pixel - last)) // _SPRAY_SPACING):
            puff(np.linspace(pointer.pixel, last, count, endpoint=False))
            last = pointer.pixel


def erase(canvas: PickableView, pointer: Pointer) -> Gesture:
    session, last = canvas.session, pointer.origin

    def rub() -> None:
        nonlocal last
        rows = rows_along(canvas.xy, canvas.area, last, pointer.pixel, ERASER_RADIUS)
        erased = edits.delete_points(session.document, rows)
        if not len(rows):
            erased = edits.delete_links(erased, canvas.items_at(pointer.pixel).links)
        session.edit(msg("Erase"), erased, pointer)
        last = pointer.pixel

    yield from _while_held(rub)


def _linking(*, must: bool) -> Callable[[PickableView, Pointer], Gesture]:
    def link(canvas: PickableView, pointer: Pointer) -> Gesture:
        session, source = canvas.session, canvas.row_at(pointer.origin, snap=True)
        if source is None:
            yield from select(canvas, pointer)
            return

        def stretch() -> None:
            target = canvas.row_at(pointer.pixel, snap=True, besides=source)
            ends = [source] if target is None else [source, target]
            end = canvas.area.units(pointer.pixel) if target is None else canvas.xy[target]
            line = rubber_line(canvas.xy[source], end, canvas.appearance, must=must)
            look = canvas.appearance
            canvas.sketch = line, rings(canvas.xy[ends], look.theme.accent, look)

        target = None
        if (yield from _becomes_a_drag(pointer)):
            yield from _while_held(stretch)
            target = canvas.row_at(pointer.pixel, snap=True, besides=source)
        if target is None:
            raise InputError(msg("To make a link, drag from one point to another."))
        title = msg("Add a must-link") if must else msg("Add a cannot-link")
        session.edit(title, edits.link(session.document, source, target, must))

    return link


def centre(canvas: PickableView, pointer: Pointer) -> Gesture:
    session = canvas.session
    document = session.document
    if not document.settings.method.takes_start:
        raise InputError(msg("This method has no centres to place. Choose a k-means method."))
    if (index := canvas.centre_at(pointer.origin)) is not None:
        yield from _move_centre(canvas, pointer, index)
    elif (yield from _becomes_a_drag(pointer)):
        yield from pan(canvas, pointer)
    else:
        point = canvas.point_values_at(pointer.origin, snap=True)
        values = canvas.new_values(pointer.origin) if point is None else point
        placed = edits.place_centre(document, values)
        session.player.first()
        session.edit(msg("Place a centre"), placed)


@dataclass(frozen=True)
class Tool:
    title: Message
    key: str
    hint: Message
    gesture: Callable[[PickableView, Pointer], Gesture]
    cursor: Qt.CursorShape = Qt.CursorShape.CrossCursor
    brush: float = 0  # the radius of the ring that follows the mouse
    snaps: bool = False  # it picks a point from farther away


# The names are also those of the icons.
TOOLS = {
    "select": Tool(
        msg("Select"),
        "V",
        msg("Click a point or a link, or drag a box. Drag points to move them."),
        select,
        Qt.CursorShape.ArrowCursor,
    ),
    "point": Tool(
        msg("Point"),
        "P",
        msg("Click to place a point of the current class. Drag a point to move it."),
        _placing(msg("Add a point"), Role.DATA),
    ),
    "spray": Tool(
        msg("Spray"),
        "B",
        msg("Drag to spray points of the current class."),
        spray,
        brush=SPRAY_RADIUS,
    ),
    "erase": Tool(
        msg("Erase"),
        "E",
        msg("Drag over points or links to erase them."),
        erase,
        brush=ERASER_RADIUS,
    ),
    "query": Tool(
        msg("Query"),
        "Q",
        msg("Click to place a query: a star whose class or cluster is to be found."),
        _placing(msg("Add a query"), Role.QUERY),
    ),
    "must": Tool(
        msg("Must-link"),
        "M",
        msg("Drag between two points that must be in the same cluster."),
        _linking(must=True),
        snaps=True,
    ),
    "cannot": Tool(
        msg("Cannot-link"),
        "C",
        msg("Drag between two points that cannot be in the same cluster."),
        _linking(must=False),
        snaps=True,
    ),
    "centre": Tool(
        msg("Centre"),
        "K",
        msg("Click on a point or anywhere to place a starting centre, or drag one."),
        centre,
        snaps=True,
    ),
}
