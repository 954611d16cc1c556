"""A document's columns: the names and codes of categories, and deleting a column everywhere."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from knnlab.core.arrays import NONE, Floats, Ints, Texts
from knnlab.core.errors import InputError
from knnlab.document.model import Column, Document, Setup
from knnlab.document.sources import Columns, Content
from knnlab.i18n import msg

# A spreadsheet writes these in its own language.
_TRUTH = {"vrai": "true", "faux": "false"}


def spelling_key(name: str) -> str:
    """What the spellings of one category have in common: `Yes` and `yes`, `VRAI` and `true`."""
    key = name.strip().casefold()
    return _TRUTH.get(key, key)


def named(codes: Floats | Ints, names: Sequence[str]) -> Texts:
    """The name of each code, or a blank where the category is missing."""
    return np.array([*names, ""], dtype=object).take(np.nan_to_num(codes, nan=NONE).astype(np.intp))


def feature_columns(document: Document) -> list[Column]:
    """The features as the user's table had them, if it had them."""
    if not document.source.in_table:
        return []
    known = document.categories
    return [
        Column(name, named(values, known[name]) if name in known else values)
        for name, values in zip(document.features, document.values.T, strict=True)
    ]


def is_missing(document: Document, feature: str, typed: str) -> bool:
    return typed.strip() in ("", "?") and typed.strip() not in document.categories.get(feature, ())


def typed_values(
    document: Document, words: Sequence[str], number: Callable[[str], float]
) -> tuple[Document, list[float]]:
    """A point from one word a feature: a category by its name, and the others through `number`."""
    values = []
    for feature, word in zip(document.features, words, strict=True):
        if feature in document.categories:
            if is_missing(document, feature, word):
                raise InputError(msg("Type a category for “{name}”.", name=feature))
            document, (code,) = coded(document, feature, [word.strip()])
            values.append(float(code))
        else:
            values.append(number(word))
    return document, values


def coded(document: Document, feature: str, names: Sequence[str]) -> tuple[Document, list[int]]:
    """The code of each name, whatever its case. One that is unseen joins the feature's names."""
    known = list(document.categories[feature])
    exact = {name: code for code, name in enumerate(known)}
    alike = {spelling_key(name): code for name, code in reversed(exact.items())}
    codes = []
    for name in names:
        codes.append(exact.get(name, alike.setdefault(spelling_key(name), len(known))))
        if codes[-1] == len(known):
            known.append(name)
    if len(known) > len(document.categories[feature]):
        document = replace(document, categories={**document.categories, feature: tuple(known)})
    return document, codes


def delete_column(document: Document, name: str) -> Document:
    """Delete a column, so that nothing of it is saved. It must not be the last feature."""
    deletion, lesson = _Deletion(name), document.lesson
    if deletion.takes_every_feature(document):
        raise InputError(
            msg(
                "Distances are measured on “{name}” alone. Make another column a feature first.",
                name=name,
            )
        )
    cards = tuple(
        replace(
            card,
            setup=deletion.from_setup(card.setup, page),
            outcome=deletion.from_setup(card.outcome, page),
        )
        for page, card in enumerate(lesson.cards, 1)
    )
    if cards:
        document = replace(document, lesson=replace(lesson, cards=cards))
    return deletion.from_document(document)


class _Deletion:
    """Takes one column out of several documents.

    Those that shared an array still do afterwards, since `differences` goes by identity.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._made: dict[int, Any] = {}  # by the id of what each replaces
        self._seen: list[Document] = []  # kept, so that no other array gets one of those ids

    def takes_every_feature(self, document: Document) -> bool:
        if not document.source.in_table:
            return document.source.reads is Content.TEXT and document.text_column == self._name
        return document.features == (self._name,)

    def from_setup(self, setup: Setup | None, page: int) -> Setup | None:
        if setup is None:
            return None
        if self.takes_every_feature(setup.document):
            raise InputError(
                msg(
                    "Card {number} measures distances on “{name}” alone. Change its set-up first.",
                    number=page,
                    name=self._name,
                )
            )
        document, view = self.from_document(setup.document), dict(setup.view)
        if document.features != setup.document.features:
            gone, axes = setup.document.features.index(self._name), view["axes"]
            if axes is not None and gone not in axes:
                view["axes"] = tuple(axis - (axis > gone) for axis in axes)
            else:
                is_reduced = axes is None and len(document.features) > 2
                view |= {"axes": None if is_reduced else (0, 1), "bounds": None}
            view |= {"places": None, "step": None}
        return replace(setup, document=document, view=view)

    def from_document(self, document: Document) -> Document:
        name, source, once = self._name, document.source, self._made.setdefault
        self._seen.append(document)
        changes: dict[str, Any] = {
            "other_columns": tuple(each for each in document.other_columns if each.name != name),
            "spellings": tuple(each for each in document.spellings if each.name != name),
            "column_order": tuple(each for each in document.column_order if each != name),
        }
        if document.text_column == name:
            changes["text_column"] = None
        if document.settings.group == name:
            changes["settings"] = replace(document.settings, group=None)
        if source.in_table and name in document.features:
            values, at = document.values, document.features.index(name)
            if id(values) not in self._made:
                self._made[id(values)] = np.delete(values, at, axis=1)
            categories = {key: each for key, each in document.categories.items() if key != name}
            changes |= {
                "features": document.features[:at] + document.features[at + 1 :],
                "values": self._made[id(values)],
                "categories": once(id(document.categories), categories),
                "start": None if document.start is None else np.delete(document.start, at, axis=1),
                "source": source if source.fits(len(document.features) - 1) else Columns(),
            }
        if name == document.label_title:
            labels = once(id(document.labels), np.full_like(document.labels, NONE))
            changes |= {"labels": labels, "classes": (), "label_column": None}
        if name == document.name_title:
            changes |= {"names": None, "name_column": None}
        return replace(document, **changes)
