"""How a document is looked at: its view, saved with it but outside undo, or blind, to be sorted."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from knnlab.core.arrays import NONE, Floats
from knnlab.core.narration.steps import Level
from knnlab.document.model import Document

ReductionKey = Literal["pca", "tsne"]

# Left, right, bottom, top.
Bounds = tuple[float, float, float, float]


@dataclass(frozen=True, eq=False)
class Places:
    """Where a slow reduction put the rows, kept so that it need not be computed again."""

    digest: str  # of the points and the seed that it was computed from
    xy: Floats  # (n, 2), with NaN for a row that is not drawn


@dataclass(frozen=True, kw_only=True)
class View:
    """The axes, the zoom, the layers that are drawn, and the step on show."""

    axes: tuple[int, int] | None = (0, 1)  # two features (with one, y is 0), or None to reduce
    reduction: ReductionKey = "pca"  # how all the features are shown at once
    places: Places | None = None
    bounds: Bounds | None = None  # None fits the points
    stretch: bool = False  # fill the canvas instead of keeping circles round
    show_map: bool = True
    shade_map: bool = False
    show_names: bool | None = None  # None: when the points are few
    show_implied: bool = False
    show_links: bool = True
    show_trails: bool = True
    show_pictures: bool = True  # the rows' pictures or texts, where there is room
    snap: bool = False  # points are placed on a grid
    level: Level = Level.PHASE
    has_run: bool = False  # the file opens with its run on show
    step: int | None = None  # at `level`; None is the last


@dataclass(frozen=True, eq=False)
class Lab:
    """What a lab file holds."""

    document: Document
    view: View = field(default_factory=View)


def first_view(document: Document) -> View:
    """The view of data that nobody has looked at yet. Two columns out of many would hide what a
    method finds, so all are reduced."""
    return View(axes=None) if len(document.features) > 2 else View()


def blind_name(document: Document, row: int) -> str:
    """A row's name, or an alias if that could tell its class, as a file's name or number can."""
    return _alias(int(document.ids[row])) if _needs_aliases(document) else document.name(row)


def _needs_aliases(document: Document) -> bool:
    is_named = document.names is not None and document.shows_content
    return is_named or document.pictures is not None


def _alias(point_id: int) -> str:
    return f"#{pow(point_id + 1000, 5, 100_003)}"  # a shuffle of the numbers below this prime


@lru_cache(2)
def blinded(document: Document) -> Document:
    """Pictures or texts without their classes, names or unused columns. Other rows stay whole."""
    if not document.shows_content:
        return document
    aliases = map(_alias, map(int, document.ids))
    return replace(
        document,
        labels=np.full_like(document.labels, NONE),
        classes=(),
        names=np.array(list(aliases), dtype=object) if _needs_aliases(document) else None,
        other_columns=tuple(c for c in document.other_columns if c.name == document.text_column),
    )
