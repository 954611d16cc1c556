"""Links drawn at random and answered from the labels, as papers do to test a method."""

import numpy as np

from knnlab.core.arrays import NONE, Ints
from knnlab.core.constraints.groups import distinct, pair_keys
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.i18n import msg, plural


def random_links(
    labels: Ints, count: int, seed: int, wrong_share: float = 0.0, existing: Links | None = None
) -> Links:
    """`count` distinct pairs of labelled rows that have no `existing` link.

    Each is a must-link if the labels agree. Then `wrong_share` of them, rounded, are reversed;
    the share does not change which pairs a seed draws.
    """
    rows = np.flatnonzero(labels != NONE)
    if len(rows) < 2:
        raise InputError(msg("Random links need at least two points that have a class."))
    if not 0 <= wrong_share <= 1:
        raise InputError(msg("The share of wrong links must be between 0 and 1."))
    linked = (existing or Links.of()).pairs
    linked = linked[(labels[linked] != NONE).all(axis=1) & (linked[:, 0] != linked[:, 1])]
    taken = distinct(pair_keys(linked, len(labels)))
    total = len(rows) * (len(rows) - 1) // 2
    if not 0 <= count <= total - len(taken):
        raise InputError(
            plural(
                "{wanted} links cannot be drawn: {count} labelled pair has no link yet.",
                "{wanted} links cannot be drawn: {count} labelled pairs have no link yet.",
                total - len(taken),
                wanted=count,
            )
        )
    rng = np.random.default_rng(seed)
    # Each row is paired with the next, then the one after, round a circle: every pair once.
    gap, first = np.divmod(rng.choice(total, count + len(taken), replace=False), len(rows))
    pairs = np.sort(rows[np.column_stack([first, (first + gap + 1) % len(rows)])], axis=1)
    pairs = pairs[~np.isin(pair_keys(pairs, len(labels)), taken, assume_unique=True)][:count]
    must = labels[pairs[:, 0]] == labels[pairs[:, 1]]
    must[rng.permutation(count)[: round(wrong_share * count)]] ^= True
    return Links.of(pairs, must)
