import numpy as np
import pytest

from knnlab.document import edits
from knnlab.document.model import new_document


@pytest.fixture
def clustering():
    """Makes a lab of whole numbers, where distances often tie."""

    def make(algorithm, seed=0, k=3):
        values = np.random.default_rng(seed).integers(12, size=(30, 2))
        document = edits.configure(new_document(values), algorithm=algorithm)
        for i, j, must in [(0, 5, 1), (5, 9, 1), (9, 1, 0), (2, 1, 0), (7, 3, 0), (20, 2, 0)]:
            document = edits.link(document, i, j, bool(must))
        return edits.set_options(document, k=k)

    return make
