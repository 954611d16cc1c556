"""What is typed into the window: numbers with either decimal mark, rows, and open editors."""

import math
import re
from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSpinBox,
    QDoubleSpinBox,
    QLineEdit,
    QWidget,
)

from knnlab.core.arrays import Floats
from knnlab.core.errors import InputError
from knnlab.document.columns import typed_values
from knnlab.document.model import Document
from knnlab.document.space import categories_by_position
from knnlab.files.limits import MAX_MAGNITUDE
from knnlab.i18n import listing, msg, number, plural
from knnlab.scene.rows.words import shown_value

TEXT_JOB = "typed texts"  # it takes in the texts typed in the Data tab, and saving waits for it
# A name that holds a separator is typed between quotes.
_CELLS = r'\s*"((?:[^"]|"")*)"\s*|([^{}]+)'


def typed_number(text: str) -> float:
    try:
        value = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not abs(value) <= MAX_MAGNITUDE:
        raise InputError(msg("“{text}” is not a usable number.", text=text.strip()))
    return value


class DecimalBox(QDoubleSpinBox):
    """A spin box that takes either decimal mark. In Qt's own, 2,5 becomes 25 in English."""

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        if not re.fullmatch(r"[0-9]*[.,]?[0-9]*", text):
            return QValidator.State.Invalid, text, position
        usable = text.strip(".,") and self.minimum() <= self.valueFromText(text) <= self.maximum()
        state = QValidator.State.Acceptable if usable else QValidator.State.Intermediate
        return state, text, position

    def fixup(self, text: str) -> str:
        return text

    def valueFromText(self, text: str) -> float:
        return float(f"0{text}".replace(",", "."))

    def textFromValue(self, value: float) -> str:
        text = number(value, f".{self.decimals()}f")
        return text.rstrip("0").rstrip(".,") if self.decimals() else text


def typed_point(text: str, features: Sequence[str]) -> list[float]:
    """One number for each feature, from text such as "2.5 3", "2,5 ; 3" or "(2.5, 3)"."""
    text = text.strip("()[] ")
    words = [word for word in re.split(r"[;\s]+|,\s+", text) if word]
    # A bare comma separates only where that gives the right count.
    if len(words) == 1 and text.count(",") + 1 == len(features):
        words = text.split(",")
    if len(words) != len(features):
        raise InputError(
            plural(
                "Type {count} number, for {names}.",
                "Type {count} numbers with spaces between them, for {names}.",
                len(features),
                names=listing(features),
            )
        )
    return [typed_number(word) for word in words]


def commit_editors(window: QWidget) -> None:
    """Take in what is being typed, as Enter would. Qt does not, on a shortcut or a menu."""
    focused = window.focusWidget()
    if isinstance(focused, QAbstractSpinBox):
        field = focused.findChild(QLineEdit)
        if field is not None and field.isModified():
            focused.interpretText()
    for view in window.findChildren(QAbstractItemView):
        if view.state() is QAbstractItemView.State.EditingState:
            index = view.currentIndex()
            if (editor := view.indexWidget(index)) is not None:
                delegate = view.itemDelegateForIndex(index)
                delegate.commitData.emit(editor)
                delegate.closeEditor.emit(editor)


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
