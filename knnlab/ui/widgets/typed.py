"""What is typed into the window: numbers with a decimal point or comma, and open editors."""

import math
import re
from collections.abc import Sequence

from PySide6.QtGui import QValidator
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSpinBox,
    QDoubleSpinBox,
    QLineEdit,
    QWidget,
)

from knnlab.core.errors import InputError
from knnlab.files.limits import MAX_MAGNITUDE
from knnlab.i18n import listing, msg, number, plural

TEXT_JOB = "typed texts"  # it takes in the texts typed in the Data tab, and saving waits for it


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
