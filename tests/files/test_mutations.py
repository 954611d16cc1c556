"""Whatever happens to a file, reading it gives a result or a message, never a traceback."""

import json
import os
import random

import numpy as np
import pytest

from knnlab.core.errors import InputError
from knnlab.files.lab import read_lab, save_lab
from knnlab.files.links.constraint_files import read_constraints
from knnlab.files.opening import open_data
from tests.files.conftest import guesses
from tests.files.documents import contents
from tests.files.lab.test_lab import VERSION_1, VERSION_3
from tests.files.links.test_constraint_files import FIVE, FORMS
from tests.files.tables.test_tables import SAME_TABLE
from tests.files.test_columns import TEAM

ROUNDS = int(os.environ.get("KNNLAB_MUTATIONS", 300))
SCRAPS = [bytes([byte]) for byte in b",;\t \n\r\"'#%{}[]-.e019?\0\xff\\"]
SCRAPS += [text.encode() for text in ("", "NaN", "1e999", "9" * 30, "²", "٣", "\n\n", "@data\n")]
VALUES = [None, True, -1, 0, 1.5, 10**400, "", "x", [], [[]], {}, [None], {"ids": 0, "values": 0}]


def mutants(samples):
    rng = random.Random(0)
    for _ in range(ROUNDS):
        sample = rng.choice(samples)
        content = bytearray(sample.encode() if isinstance(sample, str) else sample)
        for _ in range(rng.randint(1, 4)):
            at, other = rng.randint(0, len(content)), rng.randint(0, len(content))
            scrap = rng.choice(SCRAPS) if rng.random() < 0.8 else content[other : other + 12]
            content[at : at + rng.choice([0, 0, 1, 1, 5, 40])] = scrap
        yield bytes(content)


def outcomes(read, path, contents_in_turn):
    """The results of those that could be read. Some must be, and some must not."""
    results, refused = [], 0
    for content in contents_in_turn:
        path.write_bytes(content)
        try:
            results.append(read(path))
        except InputError as error:
            assert path.name in str(error)
            refused += 1
        except Exception as error:
            pytest.fail(f"{error!r} on {content!r}")
    assert results and refused
    return results


def test_tables(tmp_path):
    samples = [TEAM, "1\n2\n", "1 2 0\n3 4 1\n", *SAME_TABLE.values()]
    for opened in outcomes(open_data, tmp_path / "a.csv", mutants(samples)):
        document = opened.lab.document
        assert len(document) and not np.isinf(document.values).any()
        assert all(map(str, guesses(opened)))


def test_constraints(tmp_path):
    samples = mutants(list(FORMS.values()))
    for found in outcomes(lambda path: read_constraints(path, FIVE), tmp_path / "a.txt", samples):
        assert set(found.links.pairs.flat) <= set(range(5)) and (found.links.weights > 0).all()


def test_lab_bytes(tmp_path):
    outcomes(read_lab, tmp_path / "a.knnlab", mutants([VERSION_1.read_bytes()]))


@pytest.mark.parametrize(
    ("fixture", "tries"), [(VERSION_1, ROUNDS // 100), (VERSION_3, ROUNDS // 300)], ids=["1", "3"]
)
def test_each_value_of_a_lab_replaced(tmp_path, fixture, tries):
    root, rng = json.loads(fixture.read_bytes()), random.Random(0)

    def variants(holder):
        for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
            kept = holder[key]
            for holder[key] in rng.sample(VALUES, min(len(VALUES), tries)):
                yield json.dumps(root).encode()
            holder[key] = kept
            if isinstance(kept, dict | list):
                yield from variants(kept)

    for lab in outcomes(read_lab, tmp_path / "a.knnlab", variants(root)):
        save_lab(lab, tmp_path / "b.knnlab")
        assert contents(read_lab(tmp_path / "b.knnlab")) == contents(lab)
