import pytest

from knnlab.files.opening import open_data
from knnlab.files.tables.options import ReadOptions


def guesses(read):
    """Everything that the user is told about a table or a file of links."""
    return [*read.choices, *read.cautions]


@pytest.fixture
def file_of(tmp_path):
    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(file_of):
    """The document that some text or bytes give."""
    return lambda content, **given: open_data(file_of(content), ReadOptions(**given)).lab.document


@pytest.fixture
def said(file_of):
    """The guesses that are reported for some text or bytes."""
    return lambda content: " ".join(map(str, guesses(open_data(file_of(content)))))
