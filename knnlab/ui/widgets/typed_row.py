"""A row typed into the window: numbers, and categories by name."""

import re

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.errors import InputError
from knnlab.document.columns import typed_values
from knnlab.document.model import Document
from knnlab.document.space import categories_by_position
from knnlab.i18n import listing, msg
from knnlab.scene.rows.words import shown_value
from knnlab.ui.widgets.typed import typed_number, typed_point

# A name that holds a separator is typed between quotes.
_CELLS = r'\s*"((?:[^"]|"")*)"\s*|([^{}]+)'


def typed_row(text: str, document: Document) -> tuple[Document, Floats]:
    """Read a row: the document with any category that is new to it, and the values."""
    if not document.categories:
        return document, np.array(typed_point(text, document.features))
    cells = _cells(text, len(document.features))
    if len(cells) != len(document.features):
        raise InputError(
            msg(
                "Type a value for {names}, with semicolons between them.",
                names=listing(document.features),
            )
        )
    document, values = typed_values(document, cells, typed_number)
    return document, np.array(values)


def _cells(text: str, wanted: int) -> list[str]:
    """Split at semicolons, or else at whichever of commas and spaces gives `wanted` cells."""
    ways = [
        [
            cell
            for quoted, bare in re.findall(_CELLS.format(separator), text)
            if (cell := quoted.replace('""', '"') or bare.strip())
        ]
        for separator in (";", ";,", r";\s")
    ]
    return next((cells for cells in ways if len(cells) == wanted), ways[0])


def with_category(text: str, document: Document, feature: int, name: str) -> str:
    """What is typed, with this category chosen. Usual values fill in what is not typed yet."""
    count = len(document.features)
    cells = _cells(text, count)[:count]
    cells += [_usual(document, place) for place in range(len(cells), count)]
    cells[feature] = name
    quoted = ('"{}"'.format(c.replace('"', '""')) if re.search('[;"]', c) else c for c in cells)
    return " ; ".join(quoted)


def _usual(document: Document, feature: int) -> str:
    known = document.values[:, feature]
    known = known[~np.isnan(known)]
    if not len(known):
        return "?"
    is_category = feature in categories_by_position(document)
    usual = np.bincount(known.astype(int)).argmax() if is_category else np.median(known)
    return shown_value(document, feature, float(usual))
