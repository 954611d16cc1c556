"""The words of a text column as features: their TF-IDF weights."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knnlab.core.arrays import Floats, Texts
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import Column, Document
from knnlab.i18n import msg

_WORD = re.compile(r"\b\w\w+\b")


def words_in(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text).lower())


def texts_of(document: Document) -> Texts:
    return next(c.cells for c in document.other_columns if c.name == document.text_column)


def with_words(document: Document, most: int) -> Document:
    """Its features become the `most` commonest words of its data rows."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    texts = texts_of(document)
    known = texts[document.roles == Role.DATA]
    if not any(map(words_in, known)):
        raise InputError(msg("Column “{name}” holds no words.", name=document.text_column))
    vectorizer = TfidfVectorizer(analyzer=words_in, max_features=most).fit(known)
    return replace(
        document,
        values=vectorizer.transform(texts).toarray(),
        features=tuple(map(str, vectorizer.get_feature_names_out())),
        word_weights=vectorizer.idf_,
        categories={},
        grid=None,
        start=None,
    )


def weigh_texts(document: Document, texts: Sequence[str] | Texts) -> Floats:
    """By the document's own words and weights; a text without any of them gets zeros."""
    assert document.word_weights is not None
    place = {word: at for at, word in enumerate(document.features)}
    values = np.zeros((len(texts), len(place)))
    for row, text in enumerate(texts):
        np.add.at(values[row], [place[word] for word in words_in(text) if word in place], 1)
    values *= document.word_weights
    lengths = np.linalg.norm(values, axis=1, keepdims=True)
    return values / np.where(lengths > 0, lengths, 1)


def set_text(document: Document, row: int, text: str) -> Document:
    """If the features are its words, they follow."""
    texts = texts_of(document).copy()
    texts[row] = text
    columns = (
        Column(c.name, texts) if c.name == document.text_column else c
        for c in document.other_columns
    )
    document = replace(document, other_columns=tuple(columns))
    if document.word_weights is None:
        return document
    return edits.set_values(document, [row], weigh_texts(document, [text]))


def add_text_query(document: Document, text: str) -> Document:
    values = weigh_texts(document, [text])
    if not values.any():
        raise InputError(msg("None of these words is among those of the table."))
    return set_text(
        edits.add_points(document, values, role=Role.QUERY), len(document), text.strip()
    )
