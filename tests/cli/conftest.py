import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from knnlab.cli import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=pytest.fail)

    @property
    def refusal(self):
        """The one message of a command that was refused."""
        assert (self.status, self.out) == (2, "")
        (message,) = [line for line in self.err.splitlines() if line.startswith("knnlab")]
        return message


@pytest.fixture
def knnlab(tmp_path, monkeypatch, capsys):
    """Runs a command line, split on spaces, in a scratch folder that holds a few small files."""
    monkeypatch.chdir(tmp_path)
    Path("line.csv").write_text("x,y,class\n0,0,A\n1,0,A\n2,0,A\n10,0,B\n11,0,B\n12,0,B\n")
    Path("gap.csv").write_text("x,y,class\n,0,A\n0,0,A\n1,0,A\n10,0,B\n11,0,B\n3,0,\n9,,\n")
    Path("links.csv").write_text("i,j,kind\n2,3,ML\n0,5,CL\n")
    Path("conflict.csv").write_text("i,j,kind\n1,2,ML\n2,3,ML\n1,3,CL\n1,4,CL\n")

    def run(line):
        try:
            status = main(line.split())
        except SystemExit as end:
            status = end.code
        return Outcome(status, *capsys.readouterr())

    return run
