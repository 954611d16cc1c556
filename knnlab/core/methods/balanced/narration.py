"""The steps of the best start, each with the sizes of the clusters."""

from dataclasses import replace
from functools import partial

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.clustering import distinct_points_notes
from knnlab.core.lloyd.steps import distances_to, labels_before, nearer_than, spokes
from knnlab.core.methods.balanced.placement import Room
from knnlab.core.methods.balanced.sizes import size_range
from knnlab.core.methods.balanced.solver import Record
from knnlab.core.methods.balanced.swaps import Swap
from knnlab.core.narration.exhibits import Bars, marked
from knnlab.core.narration.steps import Level, Step, Steps, Sweep
from knnlab.core.numerics.centres import cluster_means, sum_of_squares
from knnlab.core.problem import Clustering, Problem, cluster_name
from knnlab.i18n import Message, joined, listing, msg

_MOST_BARS = 30
_MOST_SWAPS_TOLD = 200


def narrate(problem: Problem, room: Room, record: Record, mix: bool) -> Steps[Clustering]:
    points, centres = problem.points, record.centres
    labels, sized = record.unswapped, partial(_with_sizes, room.k)
    opening = msg(
        "Points: {n}. Clusters: {k}, each of {sizes}.",
        n=len(points),
        k=room.k,
        sizes=size_range(room.low, room.high),
    )
    kept = [msg("Every link can be kept.")] if len(problem.links) else []
    yield Step("sizes", joined([opening, *kept]), Level.ITERATION)
    if centres is None:
        dealt = msg("The points are shuffled and dealt out like cards, the linked ones first.")
        dealt = joined([dealt, _likeness(points, labels)])
        yield sized(Step("deal", dealt, Level.ITERATION, labels=labels))
    else:
        drawn = msg(
            "The first centres are drawn at random. On a large table, a sample refines them."
        )
        yield Step("start", drawn, Level.ITERATION, centres=centres)
        for number, (labels, sse, means) in enumerate(record.rounds, 1):
            yield Sweep(len(points), partial(_turn, problem, room, labels, centres, number))
            filled = msg(
                "The points are shared out so that they are, in all, as near to their centres as "
                "the sizes allow."
            )
            yield sized(Step("assign", filled, Level.PHASE, number, labels, centres))
            centres = means
            moved = msg("Each centre moves to the mean of its cluster. The SSE is {sse}.", sse=sse)
            yield sized(Step("move", moved, Level.ITERATION, number, labels, centres))
    if record.swaps:
        told = record.swaps[:_MOST_SWAPS_TOLD]
        yield Sweep(len(told), partial(_swap, problem, room, labels, told, mix))
    labels = record.labels
    centres = None if mix else cluster_means(points, labels, room.k)
    swapped = msg("Swaps that helped, and kept the sizes and links: {n}.", n=len(record.swaps))
    if mix or record.swaps:
        yield sized(Step("swap", swapped, Level.PHASE, labels=labels, centres=centres))
    sse, sizes = sum_of_squares(points, labels), np.bincount(labels)
    ending = [
        msg("This was the best start. Sizes: {sizes}.", sizes=size_range(sizes.min(), sizes.max())),
        _likeness(points, labels) if mix else msg("The SSE is {sse}.", sse=sse),
    ]
    if problem.dealt:
        names = listing([msg("“{label}”", label=name) for name in problem.dealt])
        ending.append(msg("Also dealt out: {names}.", names=names))
    yield sized(Step("end", joined(ending), Level.ITERATION, labels=labels, centres=centres))
    return Clustering(
        labels=labels,
        sse=sse,
        iterations=len(record.rounds) or 1,
        converged=record.converged,
        centres=centres,
        notes=() if mix else distinct_points_notes(points, room.k),
    )


def _with_sizes(k: int, step: Step) -> Step:
    assert step.labels is not None
    sizes = np.bincount(step.labels[step.labels >= 0], minlength=k)[:_MOST_BARS].astype(float)
    names = tuple(map(cluster_name, range(len(sizes))))
    bars = Bars(msg("Sizes"), names, sizes, axes=(msg("Cluster"), msg("Points")))
    return replace(step, exhibits=(*step.exhibits, bars))


def _likeness(points: Floats, labels: Ints) -> Message:
    total = sum_of_squares(points, np.zeros_like(labels))
    share = max(1 - sum_of_squares(points, labels) / total, 0) if total else 0.0
    return msg(
        "The gaps between the groups’ means hold {share}% of the variance: 0 is a perfect mix.",
        share=round(100 * share, 3),
    )


def _turn(
    problem: Problem, room: Room, labels: Ints, centres: Floats, iteration: int, row: int
) -> Step:
    """Why a point has its cluster. All were placed at once, so it speaks of the final sizes."""
    place, cluster = problem.points[row], int(labels[row])
    distances = distances_to(place, centres)
    nearest = nearer_than(cluster, distances)
    words: dict[str, object] = {"who": problem.name(row), "cluster": cluster_name(cluster)}
    if nearest is None:
        why = msg("{who} takes {cluster}, its nearest centre.", **words)
    else:
        words["nearest"] = cluster_name(nearest)
        if room.groups.linked[room.groups.of_point[row]]:
            why = msg(
                "{who} is nearer to {nearest}, but takes {cluster} to fit its links and the sizes.",
                **words,
            )
        elif (labels == nearest).sum() == room.high:
            why = msg(
                "{who} is nearer to {nearest}, but its {high} places go to points that need them "
                "more. It takes {cluster}.",
                high=room.high,
                **words,
            )
        else:
            why = msg(
                "{who} is nearer to {nearest}, but {cluster} needs it to reach a size of {low}.",
                low=room.low,
                **words,
            )
    lines = spokes(place, centres, distances, cluster, [] if nearest is None else [nearest])
    shown = labels_before(labels, row + 1)
    step = Step("assign", why, Level.POINT, iteration, shown, centres, decides=row)
    return _with_sizes(room.k, replace(step, exhibits=(*lines, marked(row))))


def _swap(
    problem: Problem, room: Room, labels: Ints, swaps: list[Swap], mix: bool, index: int
) -> Step:
    groups = room.groups
    homes = labels[groups.first]
    for group, partner, source, target in swaps[: index + 1]:
        homes[group] = target
        if partner is not None:
            homes[partner] = source
    moves = [(group, target)] if partner is None else [(group, target), (partner, source)]
    told = [
        msg(
            "{cluster} takes {names}.",
            cluster=cluster_name(cluster),
            names=problem.names(groups.members(each), limit=3),
        )
        for each, cluster in moves
    ]
    told.append(msg("The groups are now more alike.") if mix else msg("That lowers the SSE."))
    moved = marked(np.concatenate([groups.members(each) for each, _ in moves]))
    step = Step("swap", joined(told), Level.POINT, 0, homes[groups.of_point], exhibits=(moved,))
    return _with_sizes(room.k, step)
