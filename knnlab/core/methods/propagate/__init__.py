"""Propagation of the links, retold one deduction at a time. It clusters nothing."""

from collections.abc import Callable
from functools import partial

import numpy as np

from knnlab.core.algorithm import Algorithm, Line, LinkUse, Task
from knnlab.core.arrays import NONE, Ints
from knnlab.core.clustering import ClusterParameters, require_enough_points
from knnlab.core.constraints.propagation import UNFINISHED, Propagation, propagate
from knnlab.core.control import Control
from knnlab.core.links import Links
from knnlab.core.narration.exhibits import Mark, Marks, Pairs, Stroke, implied_pairs
from knnlab.core.narration.steps import Level, Step, Steps, Sweep
from knnlab.core.problem import Problem, Result
from knnlab.i18n import Message, joined, msg, plural

# Of the links that one pass adds, at most this many are drawn and narrated.
MOST_SHOWN = 300

# Why a link is added: a sentence, and the pairs that it speaks of.
Reason = tuple[Message, Ints]
Why = Callable[[int], Reason]


def steps(problem: Problem, parameters: ClusterParameters, control: Control) -> Steps[Result]:
    require_enough_points(problem, 1)
    n, k = len(problem.points), parameters.k
    whole = propagate(n, problem.links, k, control)
    yield Step("start", _introduction(problem.links), Level.ITERATION)
    known, shown = problem.links[whole.trusted], Links.of()
    before = propagate(n, Links.of(), None, control)
    for iteration, found in enumerate([*whole.rounds, None], 1):
        closure = propagate(n, known, None, control)
        shown = yield from _close(problem, before, closure, shown, iteration)
        if found is not None:
            rule = msg("Groups left with the same single cluster must link.")
            why = partial(_why_merged, problem, found.groups.first[found.merges[:MOST_SHOWN]])
            line, added = "two" if k == 2 else "clique", found.links[:MOST_SHOWN]
            shown = yield from _add(line, iteration, shown, added, why, rule, len(found.merges))
            again = msg("The new must-links may imply others, so the rules are applied again.")
            yield Step("repeat", again, Level.ITERATION, iteration, exhibits=implied_pairs(shown))
            before, known = closure, known + found.links
        elif k > 1:
            line, nothing = _no_merge(k, whole.finished)
            yield Step(line, nothing, Level.PHASE, iteration, exhibits=implied_pairs(shown))
    conclusion = _conclusion(whole, len(shown))
    yield Step("end", conclusion, Level.ITERATION, exhibits=implied_pairs(shown))
    return Result(labels=np.full(n, NONE, dtype=np.int32), notes=whole.notes)


def _close(
    problem: Problem, before: Propagation, closure: Propagation, shown: Links, iteration: int
) -> Steps[Links]:
    """The two rules that hold for every k."""
    implied = closure.implied_links(MOST_SHOWN)
    new = implied[np.array([before.relation(i, j) is None for i, j in implied.pairs], dtype=bool)]
    must, cannot = new[new.must], new[~new.must]
    must_count = closure.implied_must_count - before.implied_must_count
    rule = msg("Points joined by a chain of must-links must all link.")
    why = partial(_why_chained, problem, closure, must)
    shown = yield from _add("chain", iteration, shown, must, why, rule, must_count)
    cannot_count = closure.implied_count - before.implied_count - must_count
    rule = msg("A cannot-link parts two whole groups.")
    why = partial(_why_parted, problem, closure, cannot)
    return (yield from _add("spread", iteration, shown, cannot, why, rule, cannot_count))


def _add(
    line: str, iteration: int, shown: Links, added: Links, why: Why, rule: Message, count: int
) -> Steps[Links]:
    """The steps of a rule that adds `count` links, of which `added` are told."""
    after = shown + added

    def narrate(index: int) -> Step:
        sentence, reasons = why(index)
        exhibits = (
            Pairs(reasons, Stroke.LIT),
            *implied_pairs(after[: len(shown) + index + 1]),
            Marks(added.pairs[index], Mark.FOCUS),
        )
        return Step(line, sentence, Level.POINT, iteration, exhibits=exhibits)

    if len(added):
        yield Sweep(len(added), narrate)
    adds = plural("That adds {count} link.", "That adds {count} links.", count)
    summary = joined([rule, adds if count else msg("Here, that adds nothing.")])
    yield Step(line, summary, Level.PHASE, iteration, exhibits=implied_pairs(after))
    return after


def _why_chained(problem: Problem, closure: Propagation, added: Links, index: int) -> Reason:
    i, j = added.pairs[index]
    chain = closure.links.pairs[closure.explain(i, j)]
    sentence = msg(
        "Must-links lead from {a} to {b} through {names}. So {a} and {b} must link too.",
        a=problem.name(i),
        b=problem.name(j),
        names=problem.names(np.setdiff1d(chain, [i, j])),
    )
    return sentence, chain


def _why_parted(problem: Problem, closure: Propagation, added: Links, index: int) -> Reason:
    i, j = added.pairs[index]
    reasons = closure.links[closure.explain(i, j)]
    p, q = reasons.cannot_pairs[0]
    if not closure.relation(i, p):
        p, q = q, p
    if i == p:
        i, p, j, q = j, q, i, p
    a, b, near, far = (problem.name(row) for row in (i, j, p, q))
    if j == q:
        sentence = msg(
            "{a} must link with {near}, which cannot link with {b}. So {a} cannot link with {b}.",
            a=a,
            near=near,
            b=b,
        )
    else:
        sentence = msg(
            "{a} must link with {near}, and {b} with {far}. As {near} cannot link with {far}, "
            "{a} cannot link with {b}.",
            a=a,
            near=near,
            b=b,
            far=far,
        )
    return sentence, reasons.pairs


def _why_merged(problem: Problem, merges: Ints, index: int) -> Reason:
    rows = merges[index]
    sentence = plural(
        "Neither {a} nor {b} can link with {names}, which takes {count} of the {k} clusters. "
        "Only one is left for them both, so {a} and {b} must link.",
        "Neither {a} nor {b} can link with {names}, which are kept apart and so take {count} of "
        "the {k} clusters. Only one is left for them both, so {a} and {b} must link.",
        len(rows) - 2,
        a=problem.name(rows[0]),
        b=problem.name(rows[1]),
        names=problem.names(rows[2:]),
        k=len(rows) - 1,
    )
    return sentence, rows[np.column_stack(np.triu_indices(len(rows), 1))[1:]]


def _no_merge(k: int, finished: bool) -> tuple[str, Message]:
    if k == 2:
        return "two", msg("No two cannot-links give a new must-link.")
    if not finished:
        return "clique", UNFINISHED
    return "clique", msg(
        "With {k} clusters, two cannot-links alone prove nothing, and no new pair of groups is "
        "left with the same single cluster.",
        k=k,
    )


def _introduction(links: Links) -> Message:
    if not len(links):
        return msg("There is no link yet. Draw two that share a point, and see what they imply.")
    return plural(
        "{count} link is given. Three rules will show what else must be true.",
        "{count} links are given. Three rules will show what else must be true.",
        len(links),
    )


def _conclusion(whole: Propagation, drawn: int) -> Message:
    sentence = plural(
        "The rules add nothing more. The given links imply {count} other.",
        "The rules add nothing more. The given links imply {count} others.",
        whole.implied_count,
    )
    if drawn == whole.implied_count:
        return sentence
    return joined([sentence, msg("Implied links drawn: {drawn}.", drawn=drawn)])


ALGORITHM = Algorithm(
    key="propagate",
    title=msg("Propagation of the links"),
    summary=msg("Finds the links that the given ones imply, rule by rule. It makes no clusters."),
    purpose=msg("To see which links follow from yours"),
    task=Task.CLUSTER,
    parameters=ClusterParameters,
    pseudocode={
        "start": Line(msg("Start from the given links")),
        "repeat": Line(msg("Repeat until nothing is added:")),
        "chain": Line(msg("must + must gives must"), 1),
        "spread": Line(msg("must + cannot gives cannot"), 1),
        "two": Line(msg("if k = 2, cannot + cannot gives must"), 1),
        "clique": Line(msg("if k > 2, one cluster left gives must"), 1),
        "end": Line(msg("Return the implied links")),
    },
    steps=steps,
    links=LinkUse.SOFT,
    advanced=True,
    gives_labels=False,
)
