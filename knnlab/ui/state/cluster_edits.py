"""The commands that act on the clusters of the result on show."""

from collections.abc import Callable
from functools import partial

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.document import clusters, edits
from knnlab.document.clusters import Partition
from knnlab.document.defaults import ASKING_METHOD
from knnlab.document.model import Document
from knnlab.files.links.forms import link_keys
from knnlab.i18n import joined, msg, plural
from knnlab.ui.state.session import Session


def start_questions(session: Session) -> None:
    """Open Ask me with the method that makes the most of the answers, and let it find k."""
    if session.document.settings.algorithm != ASKING_METHOD:
        document = edits.configure(session.document, algorithm=ASKING_METHOD)
        session.edit(msg("Change the algorithm"), edits.set_options(document, k=None))
    session.arrange(tab="ask", more_options=False)


def destinations(session: Session, partition: Partition | None) -> dict[int | None, str]:
    """Where a point can be put, for a menu: each cluster, then a new one."""
    if partition is None:
        return {}
    names = clusters.cluster_names(session.document, partition.labels, numbered=True)
    return {each: names[each] for each in sorted(partition.representatives)} | {
        None: str(msg("A new cluster"))
    }


def put_into(session: Session, partition: Partition, rows: Ints, cluster: int | None) -> None:
    _put(session, clusters.put_into_cluster(session.document, partition, rows, cluster))


def answers_for(
    session: Session, partition: Partition, row: int
) -> dict[int | None, Callable[[], None]]:
    """Where the row of a question can be put: the keys of `destinations` that make sense for it."""
    put = partial(put_into, session, partition, np.array([row]))
    answers: dict[int | None, Callable[[], None]] = {
        each: partial(put, each) for each in destinations(session, partition)
    }
    if partition.representatives.get(own := int(partition.labels[row])) == row:
        answers[own] = lambda: _put(session, clusters.keep_apart(session.document, partition, own))
        if row not in session.document.links.must_pairs:
            # Its cluster is only a guess round it, and the user has not seen the other members.
            answers[None] = answers.pop(own)
    return answers


def _put(session: Session, after: Document) -> None:
    before = session.document
    if after is before:
        session.say(msg("The links say so already."))
        return
    session.player.last()
    session.edit(msg("Put into a cluster"), after)
    if gone := int(np.isin(link_keys(before.links), link_keys(after.links), invert=True).sum()):
        removed = plural(
            "{count} link said otherwise, and was deleted.",
            "{count} links said otherwise, and were deleted.",
            gone,
        )
        session.say(removed)


def rename(session: Session, partition: Partition, cluster: int, name: str) -> None:
    before = session.document
    after = clusters.name_cluster(before, partition, cluster, name)
    if after.links is before.links:
        session.edit(msg("Name a cluster"), after)
    else:
        session.edit(msg("Join two clusters"), after)
        session.say(msg("Two clusters were named “{name}”, so they are now linked.", name=name))


def make_classes(session: Session, partition: Partition) -> None:
    before = session.document
    after = clusters.clusters_as_classes(before, partition)
    session.edit(msg("Turn the clusters into classes"), after)
    sentences = [msg("The clusters are now classes. Add a query, and KNN will classify it.")]
    for column in after.other_columns[len(before.other_columns) :]:
        sentences.append(msg("The earlier classes are in the column “{name}”.", name=column.name))
    session.say(joined(sentences))
