"""Picture files: their thumbnails, and their reduced pixels as features."""

import io
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from knnlab.core.arrays import Floats
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document.model import Document, PictureShape
from knnlab.files import limits
from knnlab.files.tables.text import quoted
from knnlab.i18n import Message, Text, msg, plural

if TYPE_CHECKING:
    from PIL.Image import Image

Thumbnails = NDArray[np.object_]  # of PNG or JPEG bytes, or b"" for none
Size = tuple[int, int]

THUMBNAIL_SIDE = 128
USUAL_SIZE = (16, 16)
LARGEST_KEPT_SIDE = 32  # pictures this small, and all of one size, keep their own pixels
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")


def read_thumbnails(
    paths: Sequence[Path | None], control: Control
) -> tuple[Thumbnails, list[Message]]:
    """None is a row that names no picture."""
    limits.check_pictures(len(paths) - paths.count(None))
    thumbnails = np.full(len(paths), b"", dtype=object)
    failed: dict[Text, list[str]] = {}
    for row, path in enumerate(paths):
        control.report(0.9 * row / len(paths), msg("Reading the pictures"))
        try:
            thumbnails[row] = b"" if path is None else read_thumbnail(path)
        except InputError as error:
            failed.setdefault(error.message, []).append(path.name if path else "")
    return thumbnails, [
        plural(
            "{count} picture is left blank: {names}. {why}",
            "{count} pictures are left blank: {names}. {why}",
            len(names),
            names=quoted(names, limit=4),
            why=why,
        )
        for why, names in failed.items()
    ]


def read_thumbnail(path: Path) -> bytes:
    """Upright, opaque, and grey or RGB."""
    from PIL import Image, ImageOps

    try:
        if not path.is_file():
            raise InputError(msg("There is no such file."))
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > limits.MAX_PICTURE_PIXELS:
                raise Image.DecompressionBombError
            image.draft(None, (2 * THUMBNAIL_SIDE, 2 * THUMBNAIL_SIDE))
            small = _in_plain_colours(ImageOps.exif_transpose(image))
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(
            msg("The limit is {n} million pixels.", n=limits.MAX_PICTURE_PIXELS // 10**6)
        ) from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError(
            msg("The file is damaged, or is not PNG, JPEG, GIF, BMP, TIFF, WebP or PGM.")
        ) from error
    small.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE), Image.Resampling.LANCZOS)
    if np.ptp(np.asarray(small), axis=2).max() == 0:
        small = small.convert("L")
    is_photograph = max(small.size) > THUMBNAIL_SIDE / 2 and small.getcolors() is None
    small.save(content := io.BytesIO(), "JPEG" if is_photograph else "PNG", quality=90)
    return content.getvalue()


def _in_plain_colours(image: "Image") -> "Image":
    from PIL import Image

    if image.mode.startswith(("I", "F")):  # Pillow would clip these levels instead of scaling them
        levels = np.nan_to_num(np.asarray(image, dtype=np.float32))
        white = 65535 if image.mode != "F" else 1 if levels.max() <= 1 else 255
        image = Image.fromarray(np.clip(levels * (255 / white), 0, 255).round().astype(np.uint8))
    plain = Image.new("RGB", image.size, "white")  # without the file's metadata, too
    if image.has_transparency_data:
        plain.paste(layer := image.convert("RGBA"), mask=layer)
    else:
        plain.paste(image.convert("RGB"))
    return plain


def _opened(thumbnails: Thumbnails) -> Iterator[tuple[int, "Image"]]:
    from PIL import Image

    return ((row, Image.open(io.BytesIO(each))) for row, each in enumerate(thumbnails) if each)


def _pixels(thumbnails: Thumbnails, grid: PictureShape, control: Control) -> Floats:
    from PIL import Image

    limits.check_shape(len(thumbnails), width := grid.width * grid.height * grid.channels)
    values = np.full((len(thumbnails), width), np.nan)
    for row, image in _opened(thumbnails):
        control.report(0.9 + 0.1 * row / len(thumbnails), msg("Reading the pictures"))
        plain = image.convert("L" if grid.channels == 1 else "RGB")
        values[row] = np.asarray(
            plain.resize((grid.width, grid.height), Image.Resampling.BOX)
        ).ravel()
    return values


def _pixel_names(grid: PictureShape) -> tuple[str, ...]:
    colours = ("",) if grid.channels == 1 else ("_r", "_g", "_b")
    places = product(range(grid.height), range(grid.width), colours)
    return tuple(f"p{y}_{x}{colour}" for y, x, colour in places)


def with_pixels(
    document: Document, size: Size | None, control: Control
) -> tuple[Document, Message]:
    """Its features become the reduced pixels of its pictures, from 0 for black to 255."""
    assert document.pictures is not None
    kinds = {(image.size, image.mode) for _, image in _opened(document.pictures)}
    if not kinds:
        raise InputError(msg("None of the pictures can be read."))
    own, *others = {each for each, _ in kinds}
    size = size or (USUAL_SIZE if others or max(own) > LARGEST_KEPT_SIDE else own)
    grid = PictureShape(*size, channels=3 if any(mode != "L" for _, mode in kinds) else 1)
    values = _pixels(document.pictures, grid, control)
    said = msg(
        "The features are each picture’s {width} × {height} pixels, {colours}.",
        width=grid.width,
        height=grid.height,
        colours=msg("in grey") if grid.channels == 1 else msg("in colour"),
    )
    return replace(document, values=values, features=_pixel_names(grid), grid=grid), said


def likely_sizes(count: int) -> list[Size]:
    """Of the pictures that so many features could be, in grey or in colour: the squarest first."""
    areas = [count, count // 3] if count % 3 == 0 else [count]
    sizes = [(w, area // w) for area in areas for w in range(4, area // 4 + 1) if area % w == 0]
    plausible = [size for size in sizes if max(size) <= 2 * min(size) and size[0] * size[1] >= 25]
    return sorted(plausible, key=lambda size: max(size) / min(size))


def with_grid(document: Document, size: Size) -> Document:
    """Its features are taken for the pixels of a picture of this size."""
    (width, height), count = size, len(document.features)
    if document.categories or document.word_weights is not None:
        raise InputError(msg("Categories and words cannot be the pixels of a picture."))
    if count not in (width * height, 3 * width * height):
        raise InputError(
            msg(
                "A picture of {width} × {height} pixels needs {grey} features, or {colour} in "
                "colour, but there are {count}.",
                width=width,
                height=height,
                grey=width * height,
                colour=3 * width * height,
                count=count,
            )
        )
    return replace(document, grid=PictureShape(width, height, count // (width * height)))


def require_pixels(document: Document) -> PictureShape:
    if document.grid is None:
        raise InputError(
            msg("The features of the table are not pixels, so a picture cannot be compared to it.")
        )
    return document.grid


def pixels_like(
    document: Document, thumbnails: Thumbnails, control: Control
) -> tuple[Floats, list[Message]]:
    """The features that these pictures would have in the document."""
    values = _pixels(thumbnails, grid := require_pixels(document), control)
    if document.features == _pixel_names(grid) or np.isnan(document.values).all():
        return values, []
    # A table has its own range of values, and often counts ink where a file counts light.
    low, high = float(np.nanmin(document.values)), float(np.nanmax(document.values))
    edge = np.ones((grid.height, grid.width, grid.channels), dtype=bool)
    edge[1:-1, 1:-1] = False
    on_high = np.nanmean(document.values[:, edge.ravel()]) > (low + high) / 2
    opposite = ((values[:, edge.ravel()].mean(axis=1) > 127.5) != on_high) & (grid.channels == 1)
    values[opposite] = 255 - values[opposite]
    said = [msg("Pixels are scaled to the table’s range, {low} to {high}.", low=low, high=high)]
    if opposite.any():
        said.append(msg("Light and dark are swapped where the background is not the table’s."))
    return low + values * ((high - low) / 255), said
