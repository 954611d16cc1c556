"""Text, figures and tables, set one below the other on as many A4 pages as they need."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.export.figure.axes import Box
from knnlab.export.figure.lettering import CAP_HEIGHT, text_at, text_width, wrapped
from knnlab.export.figure.page import Page
from knnlab.export.figure.panel import Panel
from knnlab.export.figure.style import FigureStyle
from knnlab.scene.shapes import Dashes, Labels, Lines, Markers, PlainShape

A4 = FigureStyle(width=21, height=29.7, unit="cm", dpi=200)
_WIDTH, _HEIGHT = A4.page_size()
_MARGIN = 44
TEXT_WIDTH = _WIDTH - 2 * _MARGIN
TEXT_SIZE = 11.0  # in tables
_PROSE_SIZE, _HEADING_SIZE = 12.0, 17.0
_CELL_PADDING = 6
_ROOM_FOR_A_RESULT, _SHORTEST_CUT = 64, 80  # widths of columns
_MOST_LINES = 40  # of a paragraph
_THEME = A4.appearance.theme


class Sheets:
    """A4 pages being filled from the top down."""

    def __init__(self) -> None:
        self._pages: list[tuple[list[Panel], list[PlainShape]]] = []
        self.turn()

    def pages(self) -> list[Page]:
        return [Page((_WIDTH, _HEIGHT), tuple(p), tuple(shapes)) for p, shapes in self._pages]

    def turn(self) -> None:
        self._panels: list[Panel] = []
        self._shapes: list[PlainShape] = []
        self._pages.append((self._panels, self._shapes))
        self._y = _HEIGHT - _MARGIN

    def heading(self, text: str, aside: str) -> None:
        room = TEXT_WIDTH - text_width(aside, _PROSE_SIZE) - 20
        for number, line in enumerate(wrapped(text, room, _HEADING_SIZE, 5, True) or [""]):
            self._y -= _HEADING_SIZE * (1.25 if number else 1)
            self._write(_MARGIN, line, _HEADING_SIZE, bold=True)
            self._write(_MARGIN + room + 20, "" if number else aside, _PROSE_SIZE)
        self._y -= 6

    def paragraph(self, text: str, followed_by: float = 0, size: float = _PROSE_SIZE) -> None:
        """Set a text, which stays on one page with the `followed_by` pixels after it."""
        lines = wrapped(text, TEXT_WIDTH, size, _MOST_LINES)
        self._make_room(8 + 1.35 * size * len(lines) + followed_by)
        self._y -= 6
        for line in lines:
            self._y -= 1.35 * size
            self._write(_MARGIN, line, size)

    def line_to_write_on(self) -> None:
        self._y -= 26
        self._rule((_MARGIN, self._y), (_WIDTH - _MARGIN, self._y), (1, 3))

    def figure(self, page: Page) -> None:
        self._make_room(page.size[1])
        self._y -= page.size[1]
        x, y = _MARGIN, round(self._y)
        for panel in page.panels:
            self._panels.append(replace(panel, box=Box(*np.add(panel.box, (x, x, y, y)).tolist())))
        shift = np.array([x, y])
        for each in page.furniture:
            if isinstance(each, Lines):
                self._shapes += [replace(each, starts=each.starts + shift, ends=each.ends + shift)]
            elif isinstance(each, Labels | Markers):
                self._shapes += [replace(each, xy=each.xy + shift)]

    def table(
        self,
        headers: Sequence[str],
        lines: Sequence[Sequence[str]],
        height: float,
        strong: Sequence[int | None] = (),
        roomy: Sequence[int] = (),
    ) -> None:
        """Set a table. `strong` is each line's column in bold; `roomy` ones share spare width."""
        widths, size = _table_layout([headers, *lines], roomy)
        padding = _CELL_PADDING * size / TEXT_SIZE
        rooms = widths - padding - 2
        edges = _MARGIN + np.append(0, widths.cumsum())

        def set_line(cells: Sequence[str], bold: Sequence[int | None]) -> None:
            texts = [wrapped(t, rooms[c], size, 2, c in bold) for c, t in enumerate(cells)]
            top = self._y
            bottom = top - height - 1.2 * size * (max(1, *map(len, texts)) - 1)
            for column, parts in enumerate(texts):
                self._y = top - (height + CAP_HEIGHT * size) / 2
                for part in parts:
                    self._write(edges[column] + padding, part, size, bold=column in bold)
                    self._y -= 1.2 * size
            for x in edges:
                self._rule((x, top), (x, bottom))
            self._rule((edges[0], bottom), (edges[-1], bottom))
            self._y = bottom

        self._y -= 8
        for number, cells in enumerate(lines):
            if self._make_room(height * (1 if number else 3)) or not number:
                self._rule((edges[0], self._y), (edges[-1], self._y))
                set_line(headers, range(len(headers)))
            set_line(cells, strong[number : number + 1])

    def _make_room(self, height: float) -> bool:
        if is_full := self._y - height < _MARGIN:
            self.turn()
        return is_full

    def _write(self, x: float, text: str, size: float, *, bold: bool = False) -> None:
        if text:
            self._shapes.append(text_at(x, self._y, text, _THEME.ink, size, (0, 0), bold))

    def _rule(self, start: Sequence[float], end: Sequence[float], dashes: Dashes = ()) -> None:
        self._shapes.append(Lines(np.array([start]), np.array([end]), _THEME.muted, 0.6, dashes))


def fits(lines: Sequence[Sequence[str]]) -> bool:
    """Whether a table, with its headers first, can be set at the full size and with nothing cut."""
    return bool(_natural_widths(lines).sum() <= TEXT_WIDTH)


def _natural_widths(lines: Sequence[Sequence[str]]) -> Floats:
    """The width of each column's longest cell, or of its header's longest word."""
    columns = ([*header.split(" "), *cells] for header, *cells in zip(*lines, strict=True))
    widths = np.array([max(text_width(t, TEXT_SIZE, True) for t in each) for each in columns])
    return np.asarray(np.maximum(widths + 2 * _CELL_PADDING, 36))


def _table_layout(lines: Sequence[Sequence[str]], roomy: Sequence[int]) -> tuple[Floats, float]:
    """The columns' widths and the size of the text.

    In a table that is too wide, long words give way first, then the text shrinks. So no number
    is ever cut.
    """
    widths = _natural_widths(lines)
    widths[list(roomy)] = np.maximum(widths[list(roomy)], _ROOM_FOR_A_RESULT)
    is_words = [any(map(str.isalpha, "".join(cells))) for cells in zip(*lines[1:], strict=True)]
    bodies = _natural_widths([[""] * len(widths), *lines[1:]])
    least = np.minimum(widths, np.maximum(np.where(is_words, 0, bodies), _SHORTEST_CUT))
    if (excess := widths.sum() - TEXT_WIDTH) > 0 and (slack := widths - least).any():
        widths -= slack * min(excess / slack.sum(), 1)
    if roomy:
        widths[list(roomy)] += max(TEXT_WIDTH - widths.sum(), 0) / len(roomy)
    scale = TEXT_WIDTH / widths.sum()
    return widths * scale, TEXT_SIZE * min(scale, 1)
