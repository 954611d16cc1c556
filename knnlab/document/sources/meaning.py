"""What a pretrained model sees in pictures or texts, as features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from knnlab.core.arrays import Floats, Texts
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document.sources.base import (
    Content,
    Contents,
    Features,
    FreshThumbnail,
    QueryForm,
    Rows,
    Source,
)
from knnlab.document.sources.words import Words, data_texts, vocabulary, weigh
from knnlab.i18n import Message, Text, msg, plural
from knnlab.models import embedding, store
from knnlab.models.bert import Bert
from knnlab.models.dinov2 import Dinov2
from knnlab.models.store import Architecture, Model

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Meaning(Source):
    """A model's vectors. A lab holds them, so only a new row or a query needs the model."""

    model: Model

    architecture: ClassVar[Architecture]

    @property
    def family(self) -> str:
        return "meaning"

    @classmethod
    def fit(cls, rows: Rows, most: int, control: Control, model: Model | None = None) -> Features:
        """Raises `ModelMissing`, before any work, if the model is not on this computer."""
        raise NotImplementedError

    @property
    def is_prepared(self) -> bool:
        return embedding.is_loaded(self.model)

    def prepare(self, control: Control) -> None:
        control.report(None, embedding.LOADING)
        embedding.load(self.model, self.architecture)


@dataclass(frozen=True)
class PictureMeaning(Meaning):
    """The vector of each picture, at length 1."""

    key = "picture_meaning"
    reads = Content.PICTURE
    query_form = QueryForm.FILE
    architecture = Dinov2

    @classmethod
    def fit(cls, rows: Rows, most: int, control: Control, model: Model | None = None) -> Features:
        assert rows.pictures is not None
        model = store.find(model or store.FOR_PICTURES, Dinov2)[0]
        values, cautions = cls(model)._seen(rows.pictures, control)
        return Features(cls(model), _names(values.shape[1]), values, cautions=cautions)

    def encode(
        self, rows: Rows, contents: Contents, control: Control
    ) -> tuple[Floats, list[Message]]:
        if not any(contents):
            return np.full((len(contents), len(rows.features)), np.nan), []
        values, cautions = self._seen(contents, control)
        _require_width(values, len(rows.features), self.model)
        return values, cautions

    def _seen(self, thumbnails: Contents, control: Control) -> tuple[Floats, list[Message]]:
        """A row without a picture gets NaN."""
        present = [row for row, each in enumerate(thumbnails) if each]
        if not present:
            raise InputError(msg("None of the pictures can be read."))
        pictures = thumbnails[present]
        are_fresh = [isinstance(each, FreshThumbnail) for each in pictures]
        readers = [getattr(each, "original", None) or partial(_copy, each) for each in pictures]
        identities = [
            each + bytes([fresh]) for each, fresh in zip(pictures, are_fresh, strict=True)
        ]
        vectors = embedding.embed(self.model, Dinov2, readers, identities, control)
        values = np.full((len(thumbnails), vectors.shape[1]), np.nan)
        values[present] = _rounded(vectors)
        said = plural(
            "The model saw {count} picture only as the lab’s small copy. Its file would do better.",
            "The model saw {count} pictures only as the lab’s small copies. "
            "Their files would do better.",
            are_fresh.count(False),
        )
        return values, [] if all(are_fresh) else [said]


def _copy(thumbnail: bytes) -> "Image":
    from PIL import Image

    try:
        return Image.open(BytesIO(thumbnail), formats=("PNG", "JPEG")).convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(msg("One of the lab’s pictures is damaged.")) from error


@dataclass(frozen=True)
class TextMeaning(Meaning):
    """Each text's vector, centred and at length 1, then its words, also at length 1.

    The words keep the jargon that the model does not know. Each is named after its word.
    """

    centre: tuple[float, ...]  # the mean of the first data rows' vectors
    weights: tuple[float, ...]  # the inverse document frequency of each word

    key = "text_meaning"
    reads = Content.TEXT
    query_form = QueryForm.SENTENCE
    query_tip = msg("It is compared by what it means, so it need share no word with the table.")
    architecture = Bert

    def fits(self, width: int) -> bool:
        return bool(self.centre) and len(self.centre) + len(self.weights) == width

    @classmethod
    def fit(cls, rows: Rows, most: int, control: Control, model: Model | None = None) -> Features:
        model = store.find(model or store.FOR_TEXTS, Bert)[0]
        vectors = _vectors_of(rows.texts, model, control)
        is_data = rows.roles == Role.DATA
        centre = vectors[is_data if is_data.any() else slice(None)].mean(axis=0)
        source = cls(model, tuple(centre.round(7).tolist()), ())
        return source._with_words(rows, source._centred(vectors), most)

    def refit(self, rows: Rows, most: int) -> Features | None:
        """The words follow the data rows. The vectors stay, so the model is not needed."""
        return self._with_words(rows, rows.values[:, : len(self.centre)], most)

    def encode(
        self, rows: Rows, contents: Contents, control: Control
    ) -> tuple[Floats, list[Message]]:
        if not len(contents):
            return np.empty((0, len(rows.features))), []
        vectors = _vectors_of(contents, self.model, control)
        _require_width(vectors, len(self.centre), self.model)
        words = rows.features[len(self.centre) :]
        return self._beside(self._centred(vectors), contents, words), []

    def traits(self, features: Sequence[str], mean: Floats, rest: Floats) -> tuple[Text, ...]:
        words = slice(len(self.centre), None)
        return Words(self.weights).traits(features[words], mean[words], rest[words])

    def telltale_features(self, rows: Rows) -> Sequence[int]:
        return [at for at in Words(()).telltale_features(rows) if at >= len(self.centre)]

    def _centred(self, vectors: Floats) -> Floats:
        return _rounded(embedding.at_length_1(vectors - self.centre))

    def _with_words(self, rows: Rows, vectors: Floats, most: int) -> Features:
        # Half of the room is left for later rows, since this table is dense.
        known = vocabulary(data_texts(rows), max(0, most - len(self.centre)) // 2)
        source = replace(self, weights=tuple(known.values()))
        values = source._beside(vectors, rows.texts, tuple(known))
        return Features(source, (*_names(len(self.centre)), *known), values)

    def _beside(self, vectors: Floats, texts: Texts, words: Sequence[str]) -> Floats:
        if not words:
            return np.array(vectors)
        return np.hstack([vectors, _rounded(weigh(texts, words, np.array(self.weights)))])


def _vectors_of(texts: Texts, model: Model, control: Control) -> Floats:
    identities = [text.encode(errors="replace") for text in texts]
    return embedding.embed(model, Bert, texts.tolist(), identities, control)


def _names(width: int) -> tuple[str, ...]:
    """No word has a space."""
    return tuple(f"meaning {at + 1}" for at in range(width))


def _rounded(values: Floats) -> Floats:
    """To 16 bits: it moves a cosine by a millionth, and a lab then holds a value in two bytes."""
    return np.asarray(values).astype(np.float16).astype(float)


def _require_width(vectors: Floats, width: int, model: Model) -> None:
    if vectors.shape[1] != width:
        raise InputError(msg("The lab’s vectors are not those of “{name}”.", name=model.name))
