import builtins
import gc
import os
import shutil
import sys
import tempfile
from importlib.resources import files

import pytest
from hypothesis import HealthCheck, settings

from knnlab import i18n
from tests.models.fixtures import hub, models, tiny_defaults  # noqa: F401 (fixtures)
from tests.other_methods import other_methods  # noqa: F401 (a fixture)
from tests.patience import qtbot  # noqa: F401 (a fixture)

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# Commands follow the system's language, and the tests read their English.
os.environ["LANGUAGE"] = "en"
# Exported tables follow the system's region, and the tests read commas and decimal points.
os.environ.pop("LC_ALL", None)
os.environ["LC_NUMERIC"] = "C"
# No test reaches the hub, or sees the models and vectors of whoever runs it.
_HUB_HOME = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
os.environ.update(dict.fromkeys(("HF_HOME", "HF_HUB_CACHE", "HF_ASSETS_CACHE"), _HUB_HOME.name))
os.environ["HF_HUB_OFFLINE"] = "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The libraries and the tests stay for good: spare the garbage collector going over them."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_sessionstart():
    """As at launch: PySide would read the source of every module imported after it."""
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


@pytest.fixture(scope="module", autouse=True)
def _survivors_frozen():
    """What outlives a file of tests is a library or compiled code, and stays for good too."""
    yield
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _fonts(tmp_path_factory):
    """On Windows, Qt's offscreen platform knows none but those of one folder."""
    if sys.platform == "win32":
        folder = os.environ["QT_QPA_FONTDIR"] = str(tmp_path_factory.mktemp("fonts"))
        for name in ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono"):
            shutil.copy(files("matplotlib") / f"mpl-data/fonts/ttf/{name}.ttf", folder)


@pytest.fixture(autouse=True)
def _in_english():
    i18n.set_language("en")
    yield
    i18n.set_language("en")
    i18n.set_in_window(False)
