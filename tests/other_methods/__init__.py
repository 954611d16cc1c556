"""Methods that knnlab does not ship, to keep it true that one needs only its own folder."""

import sys

import pytest

from knnlab.core import methods
from tests.other_methods import islands, nearest_mean

MODULES = (islands, nearest_mean)
OTHER_METHODS = [module.ALGORITHM for module in MODULES]


@pytest.fixture
def other_methods(monkeypatch):
    """Adds them to the registry, as a folder and a line of `KEYS` would."""
    for module in MODULES:
        name = module.ALGORITHM.key
        monkeypatch.setitem(sys.modules, f"{methods.__name__}.{name}", module)
        monkeypatch.setitem(methods.KEYS, name, module.ALGORITHM.task)
