"""A document sorted by pages: its clusters, the next page, and the spot check.

Rows are the document's. Whatever takes a `Control` is for a worker. The edits are in
`document/placing.py`, whose `ready_for_pages` makes Run and the exports give these clusters.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from knnlab.core.arrays import NONE, Bools, Floats, Ints
from knnlab.core.asking import pages
from knnlab.core.asking.pages import PAGE_SIZE, Page
from knnlab.core.asking.placings import Placings
from knnlab.core.asking.spot_check import CHECK_SIZE, Estimate, SpotCheck
from knnlab.core.control import Control
from knnlab.core.methods.spread.likeness import AnchorFit, solve_by_likeness
from knnlab.document.model import Document
from knnlab.document.placing import placings_of, ready_for_pages
from knnlab.document.run import Prepared


def _prepared(document: Document) -> tuple[Prepared, Placings]:
    """The problem that Run would solve, and the placings among its rows."""
    prepared = Prepared.of(ready_for_pages(document))
    prepared.check()
    inside = prepared.problem_rows
    named = {int(inside[row]): name for row, name in placings_of(document).named.items()}
    named.pop(NONE, None)
    return prepared, Placings(len(prepared.rows), prepared.problem.links, named)


def next_page(document: Document, control: Control, size: int = PAGE_SIZE) -> Page | None:
    """The rows to show next, or None once every row is placed. It is quicker than a `Sorting`."""
    prepared, placings = _prepared(document)
    page = pages.next_page(prepared.problem, placings, size, control)
    return page and replace(page, rows=prepared.rows[page.rows].tolist())


def doubtful_placings(document: Document, control: Control) -> list[tuple[int, str]]:
    """The placed rows that look misplaced, worst first, each with the cluster that it is like."""
    prepared, placings = _prepared(document)
    found = pages.doubtful_placings(prepared.problem, placings, control)
    return [(int(prepared.rows[row]), name) for row, name in found]


@dataclass(frozen=True, eq=False)
class Sorting:
    """Every row's cluster, as the placed rows give it. No row has one until a name is given."""

    document: Document
    names: list[str]  # of the named clusters, in the order in which they were founded
    clusters: Ints  # for each row, a position in `names`, or NONE
    placed: Bools
    sortable: Bools  # false for queries, and for rows left out
    doubt: Floats  # from 0 to 1. It orders the rows, and promises nothing.
    _fit: AnchorFit | None

    @classmethod
    def of(cls, document: Document, control: Control) -> Self:
        (prepared, placings), size = _prepared(document), len(document)
        rows, clusters, doubt = prepared.rows, np.full(size, NONE), np.ones(size)
        if found := solve_by_likeness(prepared.problem, control) if placings.hubs else None:
            clusters[rows] = placings.numbering(found.labels)[found.labels]
            doubt[rows] = found.doubt
        placed, sortable = prepared.by_document_row(placings.clusters), prepared.problem_rows
        names, fit = list(placings.hubs), found.fit if found else None
        return cls(document, names, clusters, placed != NONE, sortable != NONE, doubt, fit)

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.clusters[self.clusters != NONE], minlength=len(self.names))

    def name_of(self, row: int) -> str | None:
        return None if self.clusters[row] == NONE else self.names[self.clusters[row]]

    def likeliest(self, row: int) -> list[str]:
        """All the names: the row's own, then the others from the one that it is most like."""
        if self._fit is None or not self.sortable[row]:
            return self.names
        rows = np.flatnonzero(self.sortable)
        scores = self._fit.scores(np.searchsorted(rows, [row]), Control())[0]
        ranked = rows[self._fit.groups.first[self._fit.anchors[np.argsort(-scores)]]]
        names = [*map(self.name_of, [row, *ranked]), *self.names]
        return [name for name in dict.fromkeys(names) if name is not None]

    def members(self, name: str) -> Ints:
        """The rows of a cluster: the placed ones, then the others from the least doubtful."""
        rows = np.flatnonzero(self.clusters == self.names.index(name))
        rows = np.random.default_rng(0).permutation(rows)  # the order of a file may tell classes
        return rows[np.lexsort((self.doubt[rows], ~self.placed[rows]))]

    def with_spot_check(self, size: int = CHECK_SIZE) -> Document:
        """The document with a new sample to check, in place of any earlier check."""
        document, free = self.document, np.flatnonzero(self.sortable & ~self.placed)
        if not len(free):
            return document
        guesses = np.array([*self.names, None], dtype=object)[self.clusters[free]].tolist()
        seed, total = [document.settings.seed, len(free)], int(self.sortable.sum())
        check = SpotCheck.drawn(document.ids[free], guesses, total, size, seed)
        return replace(document, spot_check=check)

    @property
    def unchecked(self) -> list[int]:
        """The rows of the spot check that are still to be placed."""
        if (check := self._check) is None:
            return []
        rows = np.searchsorted(self.document.ids, check.ids[: check.size])
        return [int(row) for row in rows if not self.placed[row]]

    @property
    def estimate(self) -> Estimate | None:
        """None until each row of a spot check is placed: those left out would not be random."""
        if (check := self._check) is None or not check.size or self.unchecked:
            return None
        names = [self.name_of(row) for row in np.searchsorted(self.document.ids, check.ids)]
        return check.estimate(names, int(self.sortable.sum()))

    @cached_property
    def _check(self) -> SpotCheck | None:
        """The document's, less the rows that are no longer sorted."""
        check, ids = self.document.spot_check, self.document.ids[self.sortable]
        return check and check.without(set(np.setdiff1d(check.ids, ids).tolist()))
