"""What can be said of a document's links, in its own rows and link positions."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from knnlab.analysis.link_report import unconstrained_runs
from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.clustering import cluster_count
from knnlab.core.constraints.feasibility import Feasibility, check_feasibility
from knnlab.core.constraints.measures import RUNS, coherence, informativeness
from knnlab.core.constraints.propagation import Propagation, propagate
from knnlab.core.constraints.random_links import random_links
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.core.problem import Role
from knnlab.document.changes import ANNOTATIONS, differences
from knnlab.document.model import Document
from knnlab.document.run import Prepared
from knnlab.i18n import Message, joined, listing, msg

_NOT_READ_BY_RUNS = ANNOTATIONS | {"links", "labels", "classes", "names"}


def link_name(document: Document, position: int) -> str:
    i, j = document.links.pairs[position]
    return f"{document.name(i)} {'=' if document.links.must[position] else '≠'} {document.name(j)}"


def row_named(document: Document, name: str) -> int:
    """The row that `Document.name` calls so. An automatic name may be typed as “x7” or “7”."""
    name = name.strip()
    rows = np.empty(0, dtype=int)
    if document.names is not None and name:
        rows = np.flatnonzero(document.names == name)
    if not len(rows) and (number := name.upper().removeprefix("X")).isdecimal():
        rows = np.flatnonzero(document.ids == float(number) - 1)
    if not len(rows):
        raise InputError(msg("No point is named “{name}”.", name=name))
    if len(rows) > 1:
        raise InputError(
            msg(
                "Several points are named “{name}”. Give a number instead: {numbers}.",
                name=name,
                numbers=listing([str(each + 1) for each in document.ids[rows[:6]]], len(rows)),
            )
        )
    return int(rows[0])


def with_random_links(
    document: Document, count: int, seed: int, wrong_share: float, *, keep: bool
) -> Document:
    """Links between labelled data rows, beside the present ones or in their place."""
    labels = np.where(document.roles == Role.DATA, document.labels, NONE)
    kept = document.links if keep else Links.of()
    return replace(document, links=kept + random_links(labels, count, seed, wrong_share, kept))


def _clustered(prepared: Prepared) -> Ints:
    """The positions of the links, active or not, whose two points are both clustered."""
    ends = prepared.problem_rows[prepared.document.links.pairs]
    return np.flatnonzero((ends != NONE).all(axis=1))


def _used(prepared: Prepared) -> Ints:
    """The position in the document of each link of the problem."""
    clustered = _clustered(prepared)
    return clustered[prepared.document.links.active[clustered]]


def feasibility_of(document: Document, control: Control) -> Feasibility:
    """The conflict is given as positions in the document's links."""
    prepared = Prepared.of(document)
    answer = check_feasibility(
        prepared.problem, cluster_count(document.settings.parameters), control
    )
    return replace(answer, colours=None, conflict=_used(prepared)[answer.conflict])


@dataclass(frozen=True, eq=False)
class Implications:
    document: Document
    propagation: Propagation  # in the document's rows
    used: Ints  # the position in the document of each link that was propagated
    links: Links  # all the implied links, or a sample

    @classmethod
    def of(cls, document: Document, limit: int, control: Control) -> Self:
        used = _used(Prepared.of(document))
        k = cluster_count(document.settings.parameters)
        found = propagate(len(document), document.links[used], k, control)
        implied = found.implied_links(limit)
        if len(implied):
            found.explain(*implied.pairs[0])  # so that its paths are built here, on the worker
        return cls(document, found, used, implied)

    def explain(self, index: int) -> tuple[Message, Ints]:
        """A sentence on one of `links`, and the positions of the given links that imply it."""
        document, (i, j) = self.document, self.links.pairs[index]
        reasons = self.used[self.propagation.explain(i, j)]
        a, b = document.name(i), document.name(j)
        # A tooltip wraps its lines, but not in the middle of a link.
        names = [link_name(document, each).replace(" ", "\u00a0") for each in reasons[:6]]
        given = listing(names, len(reasons))
        if self.links.must[index]:
            sentence = msg("{a} must link with {b}, because {given}.", a=a, b=b, given=given)
        else:
            sentence = msg("{a} cannot link with {b}, because {given}.", a=a, b=b, given=given)
        # The rules that hold for every k never need more cannot-links than they conclude.
        if (~document.links.must[reasons]).sum() > (not self.links.must[index]):
            because_of_k = msg("This holds for k = {k}.", k=self.propagation.k)
            sentence = joined([sentence, because_of_k])
        return sentence, reasons


@dataclass(frozen=True, eq=False)
class Measures:
    document: Document
    runs: list[Ints]  # without links, so still good after the links change
    informativeness: float | None
    coherence: float | None
    # One value for each of the document's links, or NaN.
    each_informativeness: Floats
    each_coherence: Floats

    @classmethod
    def of(
        cls, document: Document, runs: int, earlier: "Measures | None", control: Control
    ) -> Self:
        """With fewer than `RUNS` runs, only the set has an informativeness."""
        prepared, settings = Prepared.of(document), document.settings
        if earlier is not None and len(earlier.runs) >= runs and earlier._has_runs_of(document):
            labelings = earlier.runs
        else:
            labelings = unconstrained_runs(
                prepared.problem, settings.method, settings.parameters, control, runs
            )
            control.check()  # a search that is cancelled returns its best so far
        links, clustered = document.links.renumbered(prepared.problem_rows), _clustered(prepared)
        informative, coherent = np.full((2, len(document.links)), np.nan)
        broken_share, informative[clustered] = informativeness(links, labelings)
        clear_share, coherent[clustered] = coherence(prepared.problem.points, links, control)
        if len(labelings) < RUNS:
            informative[:] = np.nan
        return cls(document, labelings, broken_share, clear_share, informative, coherent)

    def _has_runs_of(self, document: Document) -> bool:
        return not differences(self.document, document, _NOT_READ_BY_RUNS)

    def are_of(self, document: Document) -> bool:
        return self._has_runs_of(document) and all(
            getattr(self.document.links, part) is getattr(document.links, part)
            for part in ("pairs", "must", "active")
        )
