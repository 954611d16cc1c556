"""An output never replaces an input or a lab, whatever it is called."""

import os
from contextlib import suppress
from pathlib import Path

import pytest

from knnlab.core.errors import InputError
from knnlab.files.outputs import check_output, check_table_name


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text("x\n1\n")
    Path("old.csv").write_text("x\n2\n")
    for name in ("work.knnlab", "renamed.txt"):
        Path(name).write_text('{"format": "knnlab"}')


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    ("name", "target"),
    [("out.csv", "data.csv"), ("out.knnlab", "data.csv"), ("out.png", "work.knnlab")],
)
def test_a_link_hides_nothing(link, name, target):
    with suppress(OSError):
        link(target, name)
    if not Path(name).exists():
        pytest.skip("Wine makes no symbolic links, and Windows only with a privilege")
    with pytest.raises(InputError, match="would overwrite"):
        check_output(Path(name), ["data.csv"])


def test_only_a_lab_replaces_a_lab():
    for allowed in ("work.knnlab", "old.csv", "new.csv"):
        check_output(Path(allowed), ["work.knnlab", "data.csv", "gone.csv"])
    with pytest.raises(InputError, match="the lab"):
        check_output(Path("renamed.txt"), [])


@pytest.mark.parametrize("name", ["a.XLSX", "a.knnlab", "a.csv.gz", "a.npy"])
def test_a_table_is_not_given_the_name_of_another_format(name):
    with pytest.raises(InputError, match=r"\.csv or \.tsv"):
        check_table_name(Path(name))
