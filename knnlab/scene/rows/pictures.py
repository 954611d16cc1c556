"""A row's picture: its thumbnail, or else its features laid out as pixels."""

from functools import lru_cache
from io import BytesIO

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.document.model import Document
from knnlab.document.sources.base import PictureShape
from knnlab.scene.memo import cached_by_identity
from knnlab.scene.shapes import Pixels

LARGEST_THUMBNAIL = 512  # pixels a side: a lab can come from anyone
CRISP_UP_TO = 32  # pixels a side; a larger picture is smoothed when it is resized
_SAMPLED_ROWS = 2000
_CROSS = np.eye(32, dtype=bool) | np.eye(32, dtype=bool)[::-1]
PLACEHOLDER = np.where(_CROSS, 150, 225).astype(np.uint8)[..., None].repeat(3, axis=2)


def row_pixels(document: Document, row: int) -> Pixels | None:
    """A row's picture: None if the rows have none, the placeholder if only this one has none."""
    if document.pictures is not None and (thumbnail := document.pictures[row]):
        return _decoded(thumbnail)
    if document.source.grid is not None:
        return grid_pixels(document, document.values[row])
    return None if document.pictures is None else PLACEHOLDER


def grid_pixels(document: Document, values: Floats) -> Pixels:
    """The picture that one value for each feature makes, such as a query's or a centre's."""
    grid = document.source.grid
    if grid is None or np.isnan(values).all():
        return PLACEHOLDER
    black, white = _black_and_white(document.values, grid, document.pictures is not None)
    light = np.nan_to_num((values - black) / (white - black), nan=0.5)
    levels = np.rint(255 * light.clip(0, 1)).astype(np.uint8)
    pixels: Pixels = levels.reshape(grid.height, grid.width, -1).repeat(3 // grid.channels, axis=2)
    return pixels


def sampled(values: Floats) -> Floats:
    """Enough whole rows to tell what the pictures are like."""
    some = values[:: max(1, len(values) // _SAMPLED_ROWS)]
    return some[~np.isnan(some).any(axis=1)]


@cached_by_identity()
def _black_and_white(values: Floats, grid: PictureShape, photographed: bool) -> tuple[float, float]:
    """The values shown as black and white. High is light, but ink on a blank ground is dark."""
    some = sampled(values)
    if not len(some) or some.min() == some.max():
        return 0.0, 1.0
    low, high = float(some.min()), float(some.max())
    is_ink = grid.channels == 1 and not photographed and (grid.borders(some) == low).mean() > 0.5
    return (high, low) if is_ink else (low, high)


@lru_cache(maxsize=1024)
def _decoded(thumbnail: bytes) -> Pixels:
    from PIL import Image

    try:
        image = Image.open(BytesIO(thumbnail), formats=("PNG", "JPEG"))
        if max(image.size) > LARGEST_THUMBNAIL:
            return PLACEHOLDER
        if image.has_transparency_data:
            paper = Image.new("RGBA", image.size, "white")
            return np.asarray(Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB"))
        return np.asarray(image.convert("RGB"))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return PLACEHOLDER
