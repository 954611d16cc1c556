"""The words of a text column, as features: what a word is, and how much each counts."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from knnlab.core.arrays import Floats, Texts
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.numerics.sparse import from_cells, is_sparse
from knnlab.core.problem import Role
from knnlab.document.sources.base import Content, Contents, Features, QueryForm, Rows, Source
from knnlab.i18n import Message, Text, joined, msg, plural

# The feature of the texts that have no other. As zeros, they would be near every text.
NO_WORDS = "∅"

# A word that this share of the texts has says nothing, if there are enough texts to tell.
_COMMON_SHARE, _ENOUGH_TEXTS = 0.8, 20
_IDEOGRAPHS = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
# Thai, Lao, Burmese, Khmer and kana are written without spaces too.
_UNSPACED = _IDEOGRAPHS + "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff"
_IDEOGRAPH = re.compile(f"[{_IDEOGRAPHS}]")
_PLAIN_WORD = re.compile(r"\w\w+")
TRAIT_WORDS = 6


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Of a word or else a run of unspaced letters, and of one letter with its marks."""
    # `\w` leaves out marks, such as the vowel signs of Hindi.
    marks = "".join(c for c in map(chr, range(0x10000)) if unicodedata.category(c)[0] == "M")
    spaced, unspaced = rf"[^\W{_UNSPACED}]", rf"(?=\w)[{_UNSPACED}]"
    return (
        re.compile(rf"({spaced}(?:{spaced}|[{marks}])+)|((?:{unspaced}[{marks}]*)+)"),
        re.compile(rf".[{marks}]*"),
    )


def words_in(text: str) -> Iterator[str]:
    """In lower case. Where no spaces part them, each pair of letters and each ideograph is one."""
    runs, letter = _patterns()
    for word, unspaced in runs.findall(unicodedata.normalize("NFC", text).lower()):
        if word:
            yield word
        else:
            letters = letter.findall(unspaced)
            yield from filter(_IDEOGRAPH.match, letters)
            yield from map(str.__add__, letters, letters[1:])


def _plain_words_in(text: str) -> list[str]:
    return _PLAIN_WORD.findall(unicodedata.normalize("NFC", text).lower())


def vocabulary(texts: Collection[str], most: int) -> dict[str, float]:
    """The `most` commonest words, in order, each with its inverse document frequency."""
    uses, holders = Counter[str](), Counter[str]()
    for text in texts:
        uses.update(words := list(words_in(text)))
        holders.update(set(words))
    size = len(texts)
    limit = _COMMON_SHARE * size if size >= _ENOUGH_TEXTS else size
    telling = [word for word, count in holders.items() if count <= limit] or list(holders)
    kept = sorted(telling, key=lambda word: (-holders[word], -uses[word], word))[:most]
    return {word: 1 + math.log((1 + size) / (1 + holders[word])) for word in sorted(kept)}


def weigh(
    texts: Collection[str], words: Sequence[str], weights: Floats, plain: bool = False
) -> Floats:
    """(texts, words) tf-idf rows of length 1, which are sparse unless they are few.

    A count goes by its logarithm, or what a long text repeats would drown its subject.
    A text without any of the words has `NO_WORDS`, or zeros if that is not among them.
    """
    place = {word: at for at, word in enumerate(words)}
    split = _plain_words_in if plain else words_in
    if_wordless = [place[NO_WORDS]] if NO_WORDS in place else []
    sizes, columns, counts = list[int](), list[int](), list[int]()
    for text in texts:
        uses = Counter([place[word] for word in split(text) if word in place] or if_wordless)
        sizes.append(len(uses))
        columns += (used := sorted(uses))
        counts += (uses[column] for column in used)
    rows = np.repeat(np.arange(len(texts)), sizes)
    cells = (counts if plain else 1 + np.log2(counts)) * weights[columns]
    lengths = np.sqrt(np.bincount(rows, cells**2))
    cells /= np.where(lengths > 0, lengths, 1)[rows]
    return from_cells(rows, np.array(columns, dtype=int), cells, (len(texts), len(words)))


@dataclass(frozen=True)
class Words(Source):
    """A bag of words, weighted by tf-idf. Each feature is named after its word."""

    weights: tuple[float, ...]  # the inverse document frequency of each feature
    # In a lab of format 2, a word is a run of letters and every use counts in full. New texts must
    # be weighed as its rows were, until an edit of their texts has the words found again.
    plain: bool = False

    key = "words"
    reads = Content.TEXT
    query_form = QueryForm.SENTENCE
    stores_values = False
    query_tip = msg("Only the words that the table has count.")

    def fits(self, width: int) -> bool:
        return len(self.weights) == width

    @classmethod
    def fit(cls, rows: Rows, most: int, control: Control) -> Features:
        """The vocabulary is that of the data rows: queries add nothing to it."""
        if not (known := vocabulary(data_texts(rows), most)):
            raise InputError(msg("Column “{name}” holds no words.", name=rows.text_column))
        said = [msg("Only the {n} commonest words are kept.", n=most)] if len(known) == most else []
        return replace(_weighed(rows.texts, known), choices=said)

    def refit(self, rows: Rows, most: int) -> Features | None:
        known = vocabulary(data_texts(rows), most)
        return _weighed(rows.texts, known) if known else None

    def encode(
        self, rows: Rows, contents: Contents, control: Control
    ) -> tuple[Floats, list[Message]]:
        values = weigh(contents, rows.features, np.array(self.weights), self.plain)
        return values, _wordless_note(values, rows.features)

    def encode_sentence(self, rows: Rows, sentence: str) -> Floats:
        values = super().encode_sentence(rows, sentence)
        if _wordless_note(values[None], rows.features):
            raise InputError(msg("None of these words is among those of the table."))
        return values

    def complete(self, rows: Rows) -> Features | None:
        """Texts without any of the words get a feature of their own, far from all other texts."""
        if self.plain or not (wordless := ~rows.values.any(axis=1)).any():
            return None
        known = dict(zip(rows.features, self.weights, strict=True)) | {NO_WORDS: 1.0}
        if is_sparse(rows.values):
            return _weighed(rows.texts, known)
        # The other rows are kept, since one may have been moved.
        values = np.pad(rows.values, ((0, 0), (0, len(known) - len(rows.features))))
        values[wordless, list(known).index(NO_WORDS)] = 1
        return Features(Words(tuple(known.values())), tuple(known), values)

    def traits(self, features: Sequence[str], mean: Floats, rest: Floats) -> tuple[Text, ...]:
        best = np.argsort(rest - mean, kind="stable")[:TRAIT_WORDS]
        words = [features[place] for place in best if mean[place] > rest[place]]
        return (msg("Words: {words}", words=joined(words, ", ")),) if words else ()

    def telltale_features(self, rows: Rows) -> Sequence[int]:
        unused: list[int] = np.flatnonzero(~rows.values.any(axis=0)).tolist()
        return unused


def data_texts(rows: Rows) -> Texts:
    texts: Texts = rows.texts[rows.roles == Role.DATA]
    return texts


def _weighed(texts: Texts, known: dict[str, float]) -> Features:
    words, source = tuple(known), Words(tuple(known.values()))
    values = weigh(texts, words, np.array(source.weights))
    return Features(source, words, values, cautions=_wordless_note(values, words))


def _wordless_note(values: Floats, features: Sequence[str]) -> list[Message]:
    count = int(np.count_nonzero(values @ (np.array(features) != NO_WORDS) == 0))
    said = plural(
        "{count} text has none of the table’s words.",
        "{count} texts have none of the table’s words.",
        count,
    )
    return [said] if count else []
