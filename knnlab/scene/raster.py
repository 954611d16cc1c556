"""Very many markers as one image."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.document.view import Bounds
from knnlab.scene.look import channels
from knnlab.scene.shapes import Markers, Raster

# With more than this many in view, markers are drawn as dots in an image.
MARKER_LIMIT = 10_000
_BLOCK = 2**16  # rows at a time, so that the temporaries stay in the processor's cache


@dataclass(frozen=True, eq=False)
class PixelGrid:
    """Where points fall in an image. Keep it while only their colours change."""

    xy: Floats
    bounds: Bounds
    size: tuple[int, int]
    pixel_ratio: float = 1.0

    @cached_property
    def cells(self) -> Ints:
        """The flat pixel of each point; one past the last pixel for a point out of view."""
        (left, right, bottom, top), (width, height) = self.bounds, self.size
        cells = np.empty(len(self.xy), dtype=np.intp)
        for start in range(0, len(cells), _BLOCK):
            x, y = self.xy[start : start + _BLOCK].T
            column = np.floor((x - left) * (width / (right - left)))
            row = np.floor((y - bottom) * (height / (top - bottom)))
            inside = (column >= 0) & (column < width) & (row >= 0) & (row < height)
            cells[start : start + _BLOCK] = np.where(inside, row * width + column, width * height)
        return cells

    @cached_property
    def in_view(self) -> Ints:
        return np.flatnonzero(self.cells < self.size[0] * self.size[1])

    @cached_property
    def _topmost(self) -> Ints:
        return self._topmost_of(np.arange(len(self.xy), dtype=np.int32), self.cells)

    def _topmost_of(self, rows: Ints, cells: Ints) -> Ints:
        """The row seen at each pixel, or -1. The last row wins, whatever its class."""
        width, height = self.size
        flat = np.full(width * height + 1, -1, dtype=np.int32)
        flat[cells] = rows
        seen = flat[:-1].reshape(height, width)
        dot = round((3 if len(self.in_view) < 5 * MARKER_LIMIT else 2) * self.pixel_ratio)
        for grown in range(dot - 1):
            into, source = (slice(1, None), slice(-1))[:: 1 if grown % 2 else -1]
            seen[into] = np.maximum(seen[into], seen[source])
            seen[:, into] = np.maximum(seen[:, into], seen[:, source])
        return seen

    def draw(self, markers: Markers) -> Raster:
        colours = [channels(style.fill or style.edge or "#00000000") for style in markers.styles]
        palette = np.array([*colours, (0, 0, 0, 0)], dtype=np.uint8).view(np.uint32)[:, 0]
        style_of = np.zeros(len(self.xy), np.int8) if markers.style_of is None else markers.style_of
        if len(style_of) and style_of.min() < 0:
            drawn = np.flatnonzero(style_of >= 0)
            seen = self._topmost_of(drawn, self.cells[drawn])
        else:
            seen = self._topmost
        # Both lookups end with a blank entry, which is where -1 lands.
        styles = np.append(style_of, np.int8(-1)).take(seen, mode="wrap")
        rgba = palette.take(styles, mode="wrap")
        return Raster(rgba.view(np.uint8).reshape(*seen.shape, 4), self.bounds)


def rasterise(
    markers: Markers, bounds: Bounds, size: tuple[int, int], pixel_ratio: float = 1.0
) -> Raster:
    """`size` is the image's; `pixel_ratio` is how many of its pixels make one at 96 dpi."""
    return PixelGrid(markers.xy, bounds, size, pixel_ratio).draw(markers)
