"""Methods that knnlab does not ship, to keep it true that one needs only its own folder."""

import sys
from importlib import import_module

import pytest

from knnlab.core import methods

NAMES = ("islands",)


@pytest.fixture
def other_methods(monkeypatch):
    """Adds them to the registry, as a folder and a line of `KEYS` would."""
    for name in NAMES:
        module = import_module(f"{__name__}.{name}")
        monkeypatch.setitem(sys.modules, f"{methods.__name__}.{name}", module)
        monkeypatch.setitem(methods.KEYS, name, module.ALGORITHM.task)
