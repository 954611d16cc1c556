"""Calling a widget back when the part of the display that it shows has changed."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QObject


class Watcher(QObject):
    """It compares with what it last saw, so a slot may send commands, and order does not matter.

    It lives as long as the object whose method `slot` is.
    """

    def __init__(self, read: Callable[[], list[object]], slot: Any) -> None:
        super().__init__(slot.__self__)
        self._read, self._slot, self._seen = read, slot, read()

    def check(self) -> None:
        earlier, self._seen = self._seen, self._read()
        if not all(map(_same, earlier, self._seen)):
            self._slot()


def _same(a: object, b: object) -> bool:
    return a is b or (not isinstance(a, np.ndarray) and not isinstance(b, np.ndarray) and a == b)
