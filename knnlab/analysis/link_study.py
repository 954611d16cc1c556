"""A document's links: whether they can be kept, what they imply, and how useful they are.

Rows and link positions are the document's own, and not those of its problem.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from knnlab.core.algorithm import Algorithm
from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.clustering import cluster_count
from knnlab.core.constraints.feasibility import Feasibility, check_feasibility
from knnlab.core.constraints.measures import RUNS, coherence, informativeness
from knnlab.core.constraints.propagation import Propagation, propagate
from knnlab.core.constraints.random_links import random_links
from knnlab.core.control import Control, Quiet
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.core.methods import find
from knnlab.core.narration.steps import finish
from knnlab.core.options import Parameters
from knnlab.core.problem import Problem, Role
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
    """Draw links between labelled data rows, beside the present ones or in their place."""
    labels = np.where(document.roles == Role.DATA, document.labels, NONE)
    kept = document.links if keep else Links.of()
    return replace(document, links=kept + random_links(labels, count, seed, wrong_share, kept))


def unconstrained_runs(
    problem: Problem,
    algorithm: Algorithm,
    parameters: Parameters,
    control: Control,
    runs: int = RUNS,
) -> list[Ints]:
    """The labels found without any link: from the problem's own start, then from later seeds."""
    if not algorithm.gives_labels:
        algorithm = find("kmeans")
        parameters = algorithm.parameters.from_settings(vars(parameters))
    labelings: list[Ints] = []
    for run in range(runs):
        control.report(run / runs, msg("Clustering without the links"))
        start = None if run else problem.start
        free = replace(problem, links=Links.of(), seed=problem.seed + run, start=start)
        found = finish(algorithm.steps(free, parameters, Quiet(control)))
        labelings.append(found.labels.astype(np.min_scalar_type(found.labels.max())))
    return labelings


def feasibility_of(document: Document, control: Control) -> Feasibility:
    """Whether k clusters can keep every link. A conflict is given as positions in its links."""
    prepared, k = Prepared.of(document), cluster_count(document.settings.parameters)
    answer = check_feasibility(prepared.problem, k, control)
    return replace(answer, colours=None, conflict=prepared.used_links[answer.conflict])


@dataclass(frozen=True, eq=False)
class Implications:
    """The links that follow from the given ones, each with its reason."""

    document: Document
    propagation: Propagation  # in the document's rows
    used: Ints  # the position in the document of each link that was propagated
    links: Links  # all the implied links, or a sample

    @classmethod
    def of(cls, document: Document, limit: int, control: Control) -> Self:
        used = Prepared.of(document).used_links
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
    """How useful the links are: their informativeness and coherence, as a set and one by one."""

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
        """Measure the links, with the runs of `earlier` if they still serve.

        With fewer than `RUNS` runs, only the set has an informativeness.
        """
        prepared, settings = Prepared.of(document), document.settings
        if earlier is not None and len(earlier.runs) >= runs and earlier._has_runs_of(document):
            labelings = earlier.runs
        else:
            labelings = unconstrained_runs(
                prepared.problem, settings.method, settings.parameters, control, runs
            )
            control.check()  # a search that is cancelled returns its best so far
        links, clustered = document.links.renumbered(prepared.problem_rows), prepared.link_is_inside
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
