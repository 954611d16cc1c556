import pytest

from knnlab.files.opening import ReadOptions, open_data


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
    return lambda content: " ".join(map(str, open_data(file_of(content)).guesses))
