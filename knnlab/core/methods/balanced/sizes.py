"""How many clusters of what sizes, with a way to keep the links in them, or why there is none."""

from dataclasses import dataclass

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.core.clustering import MAX_CLUSTERS, ClusterParameters, require_enough_points
from knnlab.core.constraints.feasibility import (
    check_feasibility,
    refuse_impossible,
    require_feasible,
)
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Control, OutOfWork
from knnlab.core.errors import InfeasibleError, InputError, UndecidedError
from knnlab.core.methods.balanced.placement import Room
from knnlab.core.problem import Problem
from knnlab.i18n import Message, joined, msg

_MOST_LINKS_PRUNED = 60


@dataclass(frozen=True, eq=False)
class Plan:
    """Sizes that can be met, with a placement of the linked groups that proves it."""

    room: Room
    placement: Ints


def size_range(low: int, high: int) -> Message:
    return msg("{low} to {high}", low=low, high=high) if low < high else joined([low])


def even_sizes(n: int, k: int) -> tuple[int, int]:
    return n // k, -(-n // k)


def plan_sizes(
    problem: Problem, k: int | None, low: int | None, high: int | None, control: Control
) -> Plan:
    """Without k: the fewest clusters that `high` allows, or else the most that `low` does."""
    require_enough_points(problem, k)
    n = len(problem.points)
    counts, groups = _counts(n, k, low, high), Groups.of(n, problem.links)
    if len(groups.contradictory):
        require_feasible(problem, None, control)
    rooms = []
    for count in counts:
        least, most = (low or 1, high or n) if low or high else even_sizes(n, count)
        # What the other clusters leave can be a tighter bound.
        least, most = max(least, n - (count - 1) * most), min(most, n - (count - 1) * least)
        rooms.append(room := Room(groups, count, least, most))
        if groups.sizes.max() <= most and (found := _placed(problem, room, control)) is not None:
            return Plan(room, found)
    raise _why_not(problem, rooms[0], control)


def _counts(n: int, k: int | None, low: int | None, high: int | None) -> range:
    """The numbers of clusters that the sizes allow, from the one that is preferred."""
    if low and high and low > high:
        crossed = msg("The smallest size, {low}, is above the largest, {high}.", low=low, high=high)
        raise InfeasibleError(crossed)
    fewest, most = -(-n // (high or n)), n // (low or 1)
    if most == 0:
        raise InfeasibleError(
            msg("The smallest size, {low}, is above the number of points, {n}.", low=low, n=n)
        )
    if fewest > most:
        raise InfeasibleError(
            msg(
                "{n} points cannot be split into clusters of {sizes}. "
                "Lower the smallest size to {low}, or raise the largest to {high}.",
                n=n,
                sizes=size_range(low or 1, high or n),
                low=n // fewest,
                high=-(-n // most),
            )
        )
    if k is None and (low or high):
        counts = range(fewest, most + 1) if high else range(most, 0, -1)
        if counts[0] > MAX_CLUSTERS:
            raise InputError(
                msg(
                    "These sizes make {count} clusters, and the limit is {limit}. Raise them.",
                    count=counts[0],
                    limit=MAX_CLUSTERS,
                )
            )
        return range(fewest, min(most, MAX_CLUSTERS) + 1) if high else counts
    k = k or min(ClusterParameters.k, n)
    if k < fewest:
        message = msg(
            "With k = {k} and a largest size of {high}, there is room for {room} of the {n} "
            "points. Raise k to {fewest}, or the largest size to {size}.",
            k=k,
            high=high,
            room=k * (high or n),
            n=n,
            fewest=fewest,
            size=-(-n // k),
        )
        raise InfeasibleError(message)
    if k > most:
        message = msg(
            "With k = {k} and a smallest size of {low}, it takes {room} points, and there are "
            "{n}. Lower k to {most}, or the smallest size to {size}.",
            k=k,
            low=low,
            room=k * (low or 1),
            n=n,
            most=most,
            size=n // k,
        )
        raise InfeasibleError(message)
    return range(k, k + 1)


def _placed(problem: Problem, room: Room, control: Control) -> Ints | None:
    control.check()
    if not len(room.linked):
        return room.linked
    answer = check_feasibility(problem, room.k, control)
    if answer.status == InfeasibleError.status:
        return None
    rows = room.groups.first[room.linked]
    if answer.colours is not None and room.holds(answer.colours[rows]):
        return answer.colours[rows]
    try:
        return room.place_anyhow(control)
    except OutOfWork:
        raise UndecidedError(
            msg(
                "The search reached its work limit without finding clusters of {sizes} that keep "
                "every link. They may still exist. Allow a wider range of sizes.",
                sizes=size_range(room.low, room.high),
            )
        ) from None


def _why_not(problem: Problem, room: Room, control: Control) -> InfeasibleError:
    groups, links = room.groups, problem.links
    if groups.sizes.max() > room.high:
        members = groups.members(int(groups.sizes.argmax()))
        message = msg(
            "{names} must stay together. That makes {count}, and a cluster holds at most {high}. "
            "Remove one of their must-links, or allow larger clusters.",
            names=problem.names(members),
            count=len(members),
            high=room.high,
        )
        inside = links.must & np.isin(links.pairs[:, 0], members)
        return InfeasibleError(message, links[inside].triples())
    refuse_impossible(problem, room.k, control)
    needed = np.ones(len(links), dtype=bool)
    for link in range(len(links) if len(links) <= _MOST_LINKS_PRUNED else 0):
        control.check()
        needed[link] = False
        looser = Room(Groups.of(len(problem.points), links[needed]), room.k, room.low, room.high)
        try:
            needed[link] = looser.place_anyhow(control) is not None
        except OutOfWork:
            needed[link] = True
            break
    message = msg(
        "With k = {k} and sizes of {sizes}, the links of {names} cannot all be kept. "
        "Remove one of them, or allow other sizes.",
        k=room.k,
        sizes=size_range(room.low, room.high),
        names=problem.names(np.unique(links.pairs[needed]), limit=10),
    )
    return InfeasibleError(message, links[needed].triples())
