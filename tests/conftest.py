import os

import pytest
from hypothesis import HealthCheck, settings

from knnlab import i18n
from tests.other_methods import other_methods  # noqa: F401 (a fixture)

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# Commands follow the system's language, and the tests read their English.
os.environ["LANGUAGE"] = "en"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _in_english():
    i18n.set_language("en")
    yield
    i18n.set_language("en")
