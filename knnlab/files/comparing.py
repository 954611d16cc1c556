"""What pictures and texts are compared by: meaning, pixels or words, or given vectors."""

import math
from dataclasses import replace

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document.columns import feature_columns
from knnlab.document.features import with_features
from knnlab.document.model import Document
from knnlab.document.sources import Content, Pixels, Vectors, Words, default_source
from knnlab.document.sources.base import Contents, Features
from knnlab.document.sources.meaning import Meaning, PictureMeaning, TextMeaning
from knnlab.document.sources.pixels import USUAL_SIZE, images_of
from knnlab.files import limits
from knnlab.i18n import Message, msg
from knnlab.models import store

Size = tuple[int, int]

_USUAL_WIDTH = 384
_TINY_SIDE, _SMALL_SIDE = 24, 127  # a model sees nothing in the first
_GROUND_SHARE, _GROUND_LEVELS = 0.7, 24  # a border is blank if so much of it is so near one grey
_SAMPLE = 100


def with_content_features(
    document: Document, content: Content, size: Size | None, control: Control
) -> tuple[Document, Features]:
    """The rows, with features made from their texts or pictures. A `size` asks for pixels."""
    count, source = len(document), default_source(content)
    if content is Content.TEXT:
        made = source.fit(document, limits.most_words(document), control)
    elif size is None:
        limits.check_shape(count, math.prod(USUAL_SIZE))  # rows without a picture count too
        made = source.fit(document, limits.MAX_CELLS // count - 2, control)
        limits.check_shape(*made.values.shape)
    else:
        pixels = Pixels.suiting(document, limits.MAX_CELLS, size)
        limits.check_shape(count, pixels.width * pixels.height * pixels.channels)
        made = pixels.features_of(document, control)
    return with_features(document, made), made


def likely_sizes(count: int) -> list[Size]:
    """The sizes of picture that so many features could be, grey or colour: the squarest first."""
    areas = [count, count // 3] if count % 3 == 0 else [count]
    sizes = [(w, area // w) for area in areas for w in range(4, area // 4 + 1) if area % w == 0]
    plausible = [size for size in sizes if max(size) <= 2 * min(size) and size[0] * size[1] >= 25]
    return sorted(plausible, key=lambda size: max(size) / min(size))


def with_grid(document: Document, size: Size) -> Document:
    """The document with its features taken for the pixels of a picture of this size."""
    (width, height), count = size, len(document.features)
    if document.categories or not document.source.in_table:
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
    return replace(document, source=Pixels(width, height, count // (width * height)))


def require_picture_source(document: Document) -> None:
    if document.source.reads is not Content.PICTURE:
        raise InputError(
            msg("The features of the table are not pixels, so a picture cannot be compared to it.")
        )


def new_words(before: Document, after: Document) -> Features | None:
    """The words that a change of columns has just made the features, if it has."""
    is_new = after.source is not before.source and after.source.reads is Content.TEXT
    return Features(after.source, after.features, after.values) if is_new else None


def suits_meaning(document: Document) -> bool:
    """Whether rows that were just given their words or pixels are better served by a model."""
    if _are_too_many(document):
        return False
    if isinstance(document.source, Pixels) and document.pictures is not None:
        return not _are_signs(document.pictures)
    return isinstance(document.source, Words)


def meaning_choice(document: Document) -> Message:
    source = document.source
    assert isinstance(source, Meaning)
    return msg(
        "Compared by meaning, with the model “{name}” (--{flag}, --model).",
        name=source.model.name,
        flag="words" if source.reads is Content.TEXT else "pixels",
    )


def plain_choice(document: Document) -> list[Message]:
    """Why it does not suit meaning."""
    if isinstance(document.source, Words):
        return [msg("Compared by their words, as these texts are too many for a model.")]
    if isinstance(document.source, Pixels):
        return [msg("Compared by their pixels, as these are small signs (--meaning).")]
    return []


def _are_too_many(document: Document) -> bool:
    return len(document) * (_USUAL_WIDTH + len(document.other_columns)) > limits.MAX_CELLS


def _are_signs(thumbnails: Contents) -> bool:
    """Whether most are tiny, or are small, have few colours and stand on a blank ground."""
    present = thumbnails[thumbnails.astype(bool)]
    votes = []
    for _, image in images_of(present[:: 1 + len(present) // _SAMPLE]):
        grey = np.asarray(image.convert("L"), dtype=float)
        border = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
        is_blank = np.mean(np.abs(border - np.median(border)) <= _GROUND_LEVELS) >= _GROUND_SHARE
        is_plain = max(image.size) <= _SMALL_SIDE and image.getcolors() is not None
        votes.append(max(image.size) <= _TINY_SIDE or (is_plain and is_blank))
    return 2 * sum(votes) >= len(votes)


def content_of(document: Document) -> Content | None:
    """What a model would look at: that which the features come from, or else what the rows have."""
    reads = document.source.reads
    if document.pictures is not None and reads is not Content.TEXT:
        return Content.PICTURE
    return None if document.text_column is None else Content.TEXT


def by_meaning(
    document: Document, content: Content, given: str | None, control: Control
) -> tuple[Document, Features | None]:
    """The rows with a model's vectors, unless they have them. Raises `ModelMissing`.

    `given` is the name or the folder of a model. Without it, any will do, or else the usual one.
    """
    kind: type[Meaning] = TextMeaning if content is Content.TEXT else PictureMeaning
    source = document.source
    model = None if given is None else store.chosen(given, kind.architecture)
    if isinstance(source, kind):
        if model is not None and model.name == source.model.name and source.model.is_on_hub:
            model = source.model if model.is_on_hub else model  # at the lab's own revision
        if model is None or store.find(model, kind.architecture)[0].digest == source.model.digest:
            return document, None
    if _are_too_many(document):
        raise InputError(
            msg("There are too many texts to compare by meaning. Use their words (--words).")
        )
    document = _set_aside(document)
    made = kind.fit(document, limits.most_words(document), control, model)
    limits.check_shape(*made.values.shape)
    return with_features(document, made), made


def by_plain_content(
    document: Document, content: Content, size: Size | None, control: Control
) -> tuple[Document, Features]:
    """The rows with their words or their pixels."""
    return with_content_features(_set_aside(document), content, size, control)


def by_vectors(document: Document, vectors: Floats) -> Document:
    if len(vectors) != len(document):
        raise InputError(
            msg(
                "There are {vectors} vectors for {rows} rows. Give one a row, in the same order.",
                vectors=len(vectors),
                rows=len(document),
            )
        )
    # These are the names of a table without a header, so a file of queries matches by position.
    names = tuple(f"x{at + 1}" for at in range(vectors.shape[1]))
    return with_features(_set_aside(document), Features(Vectors(), names, vectors))


def _set_aside(document: Document) -> Document:
    """The document with the user's own features among its other columns, so that none is lost."""
    if document.pictures is not None and not document.source.is_readable:
        return document
    return replace(document, other_columns=(*feature_columns(document), *document.other_columns))
