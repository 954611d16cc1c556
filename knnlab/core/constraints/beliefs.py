"""Belief propagation: the likeliest cluster of each group, given its place and its rivals.

Where links are many, moving one group at a time cannot leave the first clustering that keeps
them. Beliefs commit to nothing, so that every link is heard before any group is placed.
"""

from collections.abc import Iterator

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Control
from knnlab.core.numerics.centres import (
    cluster_means,
    nearest_centres,
    squared_distances,
    starting_centres,
)
from knnlab.i18n import msg

MANY_LINKS = 1000  # pairs of rivals, from which a method starts from beliefs
ROUNDS = 40
DAMPING = 0.5
TRUST = 0.9999  # in a cannot-link: just short of certainty, so that no logarithm is infinite
MOST_SURPRISE = 8  # of a row at any cluster, as a log-ratio: real tails are longer than Gaussian
OVERLAP = 1.2  # clouds that overlap vary more than their rows do about the nearest centres
SETTLED = 3e-4  # a mean change of the beliefs that ends the rounds
PIECES = 4  # for each cluster, before they are merged
_SAMPLE = 3000  # the largest groups, among which the pieces are found
_CHANCE_LINKS = 5  # fewer than about so many between two pieces say little
_NEARNESS = 0.1  # a power of the rise in SSE: low, so that it decides only if the links do not
_MOST_CELLS = 20_000_000  # links × clusters; beyond, a sample of the links is heard


def weighted_means(places: Floats, weights: Floats, labels: Ints) -> Floats:
    """The mean of each cluster that is not empty."""
    labels = np.unique(labels, return_inverse=True)[1]
    k, masses = labels.max() + 1, weights[:, None]
    return cluster_means(places * masses, labels, k) / cluster_means(masses, labels, k)


def mergers(
    groups: Groups, places: Floats, count: int, rng: np.random.Generator, control: Control
) -> Iterator[Floats]:
    """Up to `count` centres by k-means, then one fewer each time, down to one.

    The two that merge are near, and have fewer cannot-links between them than chance would give.
    """
    largest = np.lexsort((rng.random(groups.count), -groups.sizes))[:_SAMPLE]
    sample, weights = places[largest], groups.sizes[largest].astype(float)
    centres = starting_centres(sample, count, "kmeans++", rng, weights=weights)
    for _ in range(10):
        centres = weighted_means(sample, weights, nearest_centres(sample, centres, control))
    pieces, count = nearest_centres(places, centres, control), len(centres)
    sizes, links = np.bincount(pieces, groups.sizes, count) + 1e-9, np.zeros((count, count))
    np.add.at(links, tuple(pieces[groups.apart].T), 1)
    links += links.T
    gaps = squared_distances(centres, centres)
    yield centres
    while len(centres) > 1:
        control.check()
        by_chance = np.outer(links.sum(axis=0), links.sum(axis=0)) / max(links.sum(), 1)
        rise = gaps * np.outer(sizes, sizes) / np.add.outer(sizes, sizes)  # in SSE
        costs = (links + _CHANCE_LINKS) / (by_chance + _CHANCE_LINKS) * rise**_NEARNESS
        np.fill_diagonal(costs, np.inf)
        a, b = pair = list(divmod(int(costs.argmin()), len(centres)))
        centres = centres.copy()
        centres[a] = np.average(centres[pair], axis=0, weights=sizes[pair])
        gaps[a] = gaps[:, a] = squared_distances(centres, centres[[a]])[:, 0]
        sizes[a] += sizes[b]
        links[a] += links[b]
        links[:, a] += links[:, b]
        centres, sizes = np.delete(centres, b, axis=0), np.delete(sizes, b)
        gaps, links = (np.delete(np.delete(each, b, 0), b, 1) for each in (gaps, links))
        yield centres


def likely_clusters(
    groups: Groups, places: Floats, k: int, rng: np.random.Generator, control: Control
) -> tuple[Ints, Floats]:
    """A cluster for each group, and k centres. A few links may be broken, and a cluster empty.

    Each cluster is a Gaussian cloud among the groups' `places`, fitted along the way.
    """
    from scipy.sparse import csr_array

    activity = msg("Weighing the links against the distances…")
    control.report(None, activity)
    merging = mergers(groups, places, k + min((PIECES - 1) * k, 200), rng, control)
    start = next(centres for centres in merging if len(centres) <= k)
    origin, unit = places.mean(axis=0), np.ptp(places, axis=0).max() or 1.0
    centres = ((np.resize(start, (k, places.shape[1])) - origin) / unit).astype(np.float32)
    places, sizes = ((places - origin) / unit).astype(np.float32), groups.sizes.astype(np.float32)
    heard = groups.apart[np.sort(rng.permutation(len(groups.apart))[: _MOST_CELLS // k])]
    senders, receivers = np.concatenate([heard, heard[:, ::-1]]).T
    count, ones = len(senders), np.ones(k, np.float32)
    inbox = csr_array(
        (np.ones(count, np.float32), (receivers, np.arange(count))), (groups.count, count)
    )
    # The chance that a sender leaves each cluster free. Noise parts clusters that start alike.
    room = 1 - rng.random((count, k), np.float32) / k
    # It is not fitted again: as beliefs soften it would grow, until all the clouds were one.
    variance = OVERLAP * _variance(places, groups.sizes, centres) + 1e-20
    beliefs = np.zeros((groups.count, k), np.float32)
    for _ in range(ROUNDS):
        control.report(None, activity)
        squares = np.vecdot(centres, centres) / 2 - places @ centres.T
        surprises = np.minimum((squares - squares.min(axis=1)[:, None]) / variance, MOST_SURPRISE)
        # Sum-product: a log-belief adds up each rival's log-room and the cloud's log-density.
        field = inbox @ np.log(room) - sizes[:, None] * surprises
        before, beliefs = beliefs, np.exp(np.maximum(field - field.max(axis=1)[:, None], -40))
        beliefs /= (beliefs @ ones)[:, None]
        # What a group tells a rival leaves out what that rival told it.
        told = beliefs.take(senders, axis=0)
        told /= np.roll(room, len(heard), axis=0)
        told *= (TRUST / (told @ ones))[:, None]
        room += (1 - DAMPING) * (1 - told - room)
        masses = beliefs.T * sizes
        centres = masses @ places / masses.sum(axis=1)[:, None]
        if np.abs(beliefs - before).sum() < SETTLED * groups.count:
            break
    return beliefs.argmax(axis=1), centres * unit + origin


def _variance(places: Floats, sizes: Ints, centres: Floats) -> float:
    """The variance of a row about its nearest centre, in the directions in which centres differ.

    No other bears on the choice, and among correlated columns those hold far more than the average.
    """
    nearest = nearest_centres(places, centres)
    shares = np.bincount(nearest, sizes, len(centres)) / sizes.sum()
    spokes = (centres - shares @ centres) * np.sqrt(shares)[:, None]
    gaps = places @ spokes.T.astype(places.dtype) - (centres @ spokes.T)[nearest]
    # A group's mean varies as many times less as it has rows.
    return float(sizes @ np.vecdot(gaps, gaps) / len(places) / (np.vdot(spokes, spokes) or 1))
