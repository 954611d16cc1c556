"""The cells are scanned for gaps and wild values only when they change."""

import numpy as np

from knnlab.core.numerics.wild_cells import wild_cells
from knnlab.document import edits, space
from knnlab.document.defaults import follow_defaults, with_defaults
from knnlab.document.model import new_document


def test_only_an_edit_of_the_cells_scans_them_again(monkeypatch):
    scans = []
    monkeypatch.setattr(space, "wild_cells", lambda v: scans.append(1) or wild_cells(v))
    values = np.random.default_rng(0).normal(size=(100, 2))
    values[7, 0] = np.nan
    first = with_defaults(new_document(values))
    linked = follow_defaults(first, edits.link(first, 7, 8, True))
    assert (first.settings.missing, linked.settings.missing, len(scans)) == ("omit", "median", 1)
    wild = follow_defaults(first, edits.set_values(first, [3], [1e9, 0]))
    assert (wild.settings.missing, len(scans)) == ("median", 2)
