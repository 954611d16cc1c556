"""What the soft methods share: whether links are propagated, and what is said of broken ones."""

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.core.constraints.propagation import Propagation, propagate
from knnlab.core.control import Control
from knnlab.core.links import Links
from knnlab.core.options import option
from knnlab.core.problem import Problem
from knnlab.i18n import Message, listing, msg, plural

_MOST_NAMED = 5


def propagate_option() -> bool:
    return option(
        True,
        msg("Use implied links"),
        msg("Also count the links that the given ones imply. A wrong link then does more harm."),
    )


def propagation_if(
    wanted: bool, n: int, links: Links, k: int, control: Control
) -> Propagation | None:
    return propagate(n, links, k, control) if wanted and len(links) else None


def link_notes(problem: Problem, propagation: Propagation | None, labels: Ints) -> list[Message]:
    """The links that imply nothing because they contradict each other, then the broken ones."""
    links, notes = problem.links, []
    if propagation is not None and (aside := len(links) - len(propagation.trusted)):
        notes.append(
            plural(
                "{count} link touches a contradiction. It counts as given, but implies nothing.",
                "{count} links touch a contradiction. They count as given, but imply nothing.",
                aside,
            )
        )
    if len(broken := np.flatnonzero(links.broken_by(labels))):
        heaviest = broken[np.argsort(-links.weights[broken], kind="stable")[:_MOST_NAMED]]
        names = [link_name(problem, *link) for link in links[heaviest].triples()]
        notes.append(
            plural(
                "{count} link is broken, so it may be wrong. Review it: {links}.",
                "{count} links are broken, so they may be wrong. Review them: {links}.",
                len(broken),
                links=listing(names, len(broken)),
            )
        )
    return notes


def link_name(problem: Problem, i: int, j: int, kind: str) -> Message:
    a, b = problem.name(i), problem.name(j)
    if kind == "ML":
        return msg("{a}–{b} (must-link)", a=a, b=b)
    return msg("{a}–{b} (cannot-link)", a=a, b=b)
