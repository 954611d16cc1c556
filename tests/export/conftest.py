import numpy as np
import pytest

from knnlab.core.links import Links
from knnlab.document import edits
from knnlab.document.model import PointClass, new_document
from knnlab.document.run import run_document


@pytest.fixture
def awkward_names():
    return "$a_$", "_x", "<b>x</b>", "</script><!--"


@pytest.fixture
def document(awkward_names):
    values = [(0, 0), (1, 0), (0, 1), (2, 2), (9, 0), (10, 0), (10, 1), (8, 3)]
    classes = tuple(map(PointClass, awkward_names))
    document = new_document(values, labels=np.arange(8) // 2, classes=classes)
    document = edits.add_links(document, Links.of([(0, 1), (3, 7)], [True, False]))
    return edits.rename_point(document, 0, awkward_names[3])


@pytest.fixture
def run(document):
    return run_document(edits.set_options(edits.configure(document, algorithm="cop"), k=2))
