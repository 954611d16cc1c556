"""A lab as its changes to an earlier one, both ways.

A lesson's set-up is stored as changes to the one before it, and the file's own lab as changes to
nothing, so one reader and one writer serve both.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from knnlab.core.arrays import NONE
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document.features import with_features
from knnlab.document.lesson import MOST_CARDS, lab_of
from knnlab.document.model import Card, CardText, Column, Document, Lesson, Setup, new_document
from knnlab.document.sharing import implied_values, positions
from knnlab.document.sources import Content
from knnlab.document.view import Lab
from knnlab.files.lab import blocks
from knnlab.files.lab.blocks import ROW_KEYS, Rows, rows_of
from knnlab.files.lab.head import COLUMN_KEYS, TYPES, check, head_of, read_key
from knnlab.files.lab.typed import Json, require, typed
from knnlab.files.limits import MAX_COLUMNS, most_words

# Of these objects, a set-up holds only the keys that changed.
_MERGED = ("settings", "view")
_BLANK = new_document()
# They belong to the whole lab, whatever the card.
_OF_THE_FILE = ("notes", "file_marks")


@dataclass(frozen=True, eq=False)
class Stored:
    """A lab, with the small keys and the arrays that the file gives it. By default, nothing."""

    lab: Lab = field(default_factory=lambda: Lab(_BLANK))
    head: Json = field(default_factory=dict)
    rows: Rows = field(default_factory=lambda: {"ids": _BLANK.ids})


def stored(lab: Lab) -> Stored:
    return Stored(lab, head_of(lab), rows_of(lab.document))


def changes(before: Stored, after: Stored) -> Json:
    """The keys that turn `before` into `after`. `points` and `links` are made as they are read."""
    known = before.head
    keys = {key: value for key, value in after.head.items() if value != known.get(key, ...)}
    for key in known.keys() & keys.keys() & set(_MERGED):
        keys[key] = {name: each for name, each in keys[key].items() if each != known[key][name]}
    # Words and their weights change with every text that is added, and follow from the texts.
    document = after.lab.document
    is_refitted = "source" in keys and before.lab.document.source.key == document.source.key
    most = most_words(document)
    if is_refitted and "values" not in after.rows and _follows_rows(document, most):
        keys = {key: value for key, value in keys.items() if key not in ("features", "source")}
        keys["refit"] = most
    new_row = positions(before.rows["ids"], after.rows["ids"])
    if kept := blocks.runs(np.flatnonzero(new_row != NONE)):
        keys["kept"] = kept
    if without := sorted(before.rows.keys() - after.rows.keys()):
        keys["without"] = without
    links = before.lab.document.links.renumbered(new_row)
    return keys | {
        "points": blocks.point_blocks(after.rows, before.rows),
        "links": blocks.link_blocks(document.links, links),
    }


def applied(keys: Json, before: Stored, control: Control) -> Stored:
    """`before` with the changes `keys`, checked. What they leave alone stays the same object."""
    keys, earlier, rows = dict(keys), before.lab.document, before.rows
    if "points" in keys:
        without = set(typed(keys.pop("without", []), list[str], "without")) - {"ids"}
        rows = {key: array for key, array in rows.items() if key not in without}
        rows = blocks.read_rows(keys.pop("points"), rows, keys.pop("kept", []))
    links = earlier.links
    if "links" in keys:
        new_row = positions(earlier.ids, rows["ids"])
        found = blocks.read_links(keys.pop("links"), links.renumbered(new_row))
        if not all(map(np.array_equal, vars(found).values(), vars(links).values())):
            links = found
    most = keys.pop("refit", None)
    for key in keys:
        require(key in TYPES, key[:40])
        if key in _MERGED:
            keys[key] = before.head.get(key, {}) | typed(keys[key], Json, key)
    head = before.head | keys
    fields = {key: read_key(key, value) for key, value in keys.items()}
    view = fields.pop("view", before.lab.view)
    fields |= _row_fields(rows, head, earlier)
    document = replace(earlier, links=links, **fields)
    texts = {c.name for c in document.other_columns}
    require(document.text_column in (None, *texts), "text_column")
    require(document.source.fits(len(document.features)), "source")
    if "values" not in rows:
        document = _with_values(document, earlier, most, control)
    check(lab := Lab(document, view))
    return Stored(lab, head, rows)


def _row_fields(rows: Rows, head: Json, earlier: Document) -> dict[str, Any]:
    """The document's fields that have an item for each row."""
    count = len(rows["ids"])
    require(not count or "roles" in rows, "points.roles")
    fields = {key: rows.get(key, getattr(_BLANK, key)) for key in ROW_KEYS}
    fields["values"] = rows.get("values", np.empty((count, 0)))
    known = {(c.name, id(c.cells)): c for key in COLUMN_KEYS for c in getattr(earlier, key)}
    cells = {key: array for key, array in rows.items() if key.startswith("cells.")}
    position = 0
    for key in COLUMN_KEYS:
        fields[key] = ()
        for heading in read_key(key, head[key]):
            dtype = object if heading.type == "text" else float
            array = cells.pop(f"cells.{position}", np.empty(0, dtype))
            require(array.dtype == dtype and len(array) == count, "points.cells")
            fields[key] += (known.get((heading.name, id(array)), Column(heading.name, array)),)
            position += 1
    require(not cells, "points.cells")
    return fields


def _refitted(document: Document, most: int, control: Control) -> Document:
    """The document with the features that its source finds in its rows."""
    fitted = with_features(document, document.source.fit(document, most, control))
    return replace(document, source=fitted.source, features=fitted.features, values=fitted.values)


def _follows_rows(document: Document, most: int) -> bool:
    try:
        fitted = _refitted(document, most, Control())
    except InputError:
        return False
    return (fitted.source, fitted.features) == (document.source, document.features)


def _with_values(document: Document, earlier: Document, most: Any, control: Control) -> Document:
    """A document for whose rows the file has no values: its source makes them again."""
    if not len(document):
        return replace(document, values=np.empty((0, len(document.features))))
    source, content = document.source, _content(document)
    require(not source.stores_values and content is not None, "points.values")
    if most is not None:
        require(0 < typed(most, int, "refit") <= MAX_COLUMNS, "refit")
        return _refitted(document, most, control)
    is_same = (source, document.features) == (earlier.source, earlier.features)
    if is_same and content is _content(earlier):
        return replace(document, values=earlier.values)
    return replace(document, values=implied_values(document, control))


def _content(document: Document) -> Any:
    if document.source.reads is not Content.TEXT:
        return document.pictures
    return (
        document.texts
        if document.text_column is not None and document.texts.dtype == object
        else None
    )


@dataclass(frozen=True)
class StoredSetup:
    lab: Json
    tab: str
    study: Literal["", "counts", "silhouettes", "members"]
    selected: tuple[int, ...]


@dataclass(frozen=True)
class StoredCard:
    texts: Mapping[str, CardText]
    right: int | None
    setup: StoredSetup | None
    outcome: StoredSetup | None


@dataclass(frozen=True)
class StoredLesson:
    page: int
    revealed: bool
    guess: int | None
    sequel: str | None
    cards: tuple[StoredCard, ...]


def lesson_key(lesson: Lesson, before: Stored) -> Json | None:
    """The lesson of the lab `before`. Its cards are made as they are read."""

    def written(setup: Setup | None) -> Json | None:
        nonlocal before
        if setup is None:
            return None
        keys = changes(before, before := stored(lab_of(setup)))
        keys = {key: value for key, value in keys.items() if key not in _OF_THE_FILE}
        return vars(StoredSetup(keys, setup.tab, setup.study, setup.selected))  # type: ignore[arg-type]

    def cards() -> Iterator[Json]:
        for card in lesson.cards:
            yield vars(card) | {"setup": written(card.setup), "outcome": written(card.outcome)}

    place = {key: getattr(lesson, key) for key in StoredLesson.__annotations__}
    return place | {"cards": cards()} if lesson.cards else None


def read_lesson(value: Any, before: Stored, control: Control) -> Lesson:
    """The lesson of the lab `before`, from the value of its key."""
    if value is None:
        return Lesson()
    lesson: StoredLesson = typed(value, StoredLesson, "lesson")
    require(0 < len(lesson.cards) <= MOST_CARDS, "lesson.cards")
    require(0 <= lesson.page <= len(lesson.cards), "lesson.page")
    require(0 <= (lesson.guess or 0) < 2**31, "lesson.guess")
    base = replace(before.lab.document, notes={})
    before = replace(before, lab=Lab(base, before.lab.view))

    def read(setup: StoredSetup | None) -> Setup | None:
        nonlocal before, base
        if setup is None:
            return None
        control.check()
        require("notes" not in setup.lab, "lesson.cards.setup.lab")
        before = applied(setup.lab, before, control)
        document, view = before.lab.document, vars(before.lab.view)
        require(
            all(0 <= row < len(document) for row in setup.selected), "lesson.cards.setup.selected"
        )
        made = Setup(document, view, setup.tab, setup.study, setup.selected)
        base = made.share_with(base)  # at once, so that only one set-up is whole at a time
        before = replace(before, lab=Lab(made.document, before.lab.view))
        return made

    cards = []
    for card in lesson.cards:
        require(0 <= (card.right or 0) < 2**31, "lesson.cards.right")
        cards.append(Card(card.texts, card.right, read(card.setup), read(card.outcome)))
    return Lesson(tuple(cards), lesson.sequel, lesson.page, lesson.revealed, lesson.guess)
