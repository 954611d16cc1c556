"""The clusters of a result as the user's own: their names, and the edits made through them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE, Ints
from knnlab.core.clustering import cluster_count
from knnlab.core.constraints.groups import Groups, pair_keys
from knnlab.core.links import Links
from knnlab.core.methods import DEFAULT_KEYS
from knnlab.core.numerics.centres import cluster_means, squared_gaps
from knnlab.core.problem import Clustering, cluster_name
from knnlab.document import edits
from knnlab.document.model import Column, Document, PointClass
from knnlab.document.run import Run
from knnlab.i18n import tr


def cluster_names(document: Document, labels: Ints, *, numbered: bool = False) -> list[str]:
    """The name of each cluster: "C3", or the user's own. `labels` go by document row.

    `numbered` gives "seven (C3)", for wherever a sentence about C3 may be on show.
    """
    given: list[dict[str, None]] = [{} for _ in range(labels.max(initial=NONE) + 1)]
    for row, name in _named_rows(document).items():
        if labels[row] != NONE:
            given[labels[row]][name] = None
    own = [(" / ".join(names), cluster_name(cluster)) for cluster, names in enumerate(given)]
    return [f"{name} ({number})" if name and numbered else name or number for name, number in own]


def _named_rows(document: Document) -> dict[int, str]:
    rows = np.flatnonzero(np.isin(document.ids, list(document.cluster_names)))
    return {int(row): document.cluster_names[int(document.ids[row])] for row in rows}


def _with_named_rows(document: Document, names: dict[int, str]) -> Document:
    by_id = {int(document.ids[row]): name for row, name in names.items()}
    return document if by_id == document.cluster_names else replace(document, cluster_names=by_id)


@dataclass(frozen=True, eq=False)
class Partition:
    """A clustering in document rows. It serves for later documents that have the same rows."""

    labels: Ints  # NONE for a row that is not clustered
    representatives: dict[int, int]  # the row that stands for each cluster that is not empty

    @classmethod
    def of(cls, run: Run | None) -> Self | None:
        if run is None or not isinstance(result := run.result, Clustering):
            return None
        prepared, labels = run.prepared, result.labels
        if (chosen := result.representatives) is None:
            points = prepared.problem.points
            gap_to_mean = squared_gaps(
                points, labels, cluster_means(points, labels, labels.max() + 1)
            )
            # A linked point is the likeliest to stay where it is.
            is_loose = ~np.isin(np.arange(len(labels)), prepared.problem.links.must_pairs)
            order = np.lexsort((gap_to_mean, is_loose))
            chosen = order[np.unique(labels[order], return_index=True)[1]]
        representatives = {int(labels[row]): int(prepared.rows[row]) for row in chosen}
        return cls(prepared.by_document_row(labels), representatives)

    def members(self, cluster: int) -> Ints:
        return np.flatnonzero(self.labels == cluster)


def name_cluster(document: Document, partition: Partition, cluster: int, name: str) -> Document:
    """Give a cluster a name. A blank takes it away, and another cluster's name joins the two."""
    name, names = " ".join(name.split()), cluster_names(document, partition.labels)
    if name == names[cluster]:
        return document
    if name and (check := document.spot_check):
        document = replace(document, spot_check=check.renamed(names[cluster], name))
    if name in names and (namesake := names.index(name)) in partition.representatives:
        return _merged(document, partition, cluster, namesake)
    named = {
        row: each for row, each in _named_rows(document).items() if partition.labels[row] != cluster
    }
    if name and name != cluster_name(cluster):
        named[partition.representatives[cluster]] = name
    return _with_named_rows(document, named)


def _merged(document: Document, partition: Partition, cluster: int, into: int) -> Document:
    moved = _freed_to_move(document, partition, partition.members(cluster), into)
    first, second = (partition.representatives[each] for each in (cluster, into))
    return edits.link(moved, first, second, True)


def put_into_cluster(
    document: Document, partition: Partition, rows: Ints, cluster: int | None
) -> Document:
    """Link the rows to a cluster, or found a new one with None. Their links that disagree go."""
    if not len(rows := rows[partition.labels[rows] != NONE]):
        return document
    if cluster is not None:
        anchor, rivals = partition.representatives[cluster], []
    else:
        anchor, cluster = int(rows[0]), int(partition.labels.max()) + 1
        rivals = list(_staying_representatives(document, partition, rows).values())
    document = _freed_to_move(document, partition, rows, cluster)
    known = _linked_to(document, anchor)
    together = [(row, anchor) for row in np.setdiff1d(rows, known)]
    apart = [(anchor, row) for row in np.setdiff1d(rivals, known)]
    return edits.add_links(document, Links.of(apart, False) + Links.of(together, True))


def keep_apart(document: Document, partition: Partition, cluster: int) -> Document:
    """Say that a cluster's representative belongs with none of the other clusters."""
    anchor = partition.representatives[cluster]
    rivals = np.setdiff1d(list(partition.representatives.values()), _linked_to(document, anchor))
    return edits.add_links(document, Links.of([(anchor, row) for row in rivals], False))


def _linked_to(document: Document, row: int) -> Ints:
    """A row, and those that have an active link with it."""
    pairs = document.links.pairs[document.links.active]
    return np.append(pairs[(pairs == row).any(axis=1)], row)


def _staying_representatives(
    document: Document, partition: Partition, leaving: Ints
) -> dict[int, int]:
    """The row that stands for each cluster once some rows have left: a linked one, if any."""
    labels, staying = partition.labels.copy(), {}
    labels[leaving] = NONE
    for cluster, row in partition.representatives.items():
        candidates = np.concatenate([[row], document.links.must_pairs.ravel()])
        if not (labels[candidates] == cluster).any():
            candidates = partition.members(cluster)
        if len(candidates := candidates[labels[candidates] == cluster]):
            staying[cluster] = int(candidates[0])
    return staying


def _freed_to_move(document: Document, partition: Partition, rows: Ints, cluster: int) -> Document:
    """Prepare for rows to join a cluster: delete the links that this would break.

    A name stays with its cluster. A fixed k follows when one is founded or emptied.
    """
    labels, links = partition.labels.copy(), document.links
    labels[rows] = cluster
    against = links.broken_by(labels) & links.active & np.isin(links.pairs, rows).any(axis=1)
    named, staying = _named_rows(document), _staying_representatives(document, partition, rows)
    for row in [row for row in named if labels[row] != partition.labels[row]]:
        name = named.pop(row)
        if (heir := staying.get(int(partition.labels[row]))) is not None:
            named.setdefault(heir, name)
    inherited = _inherited_links(links[links.active], partition, labels, staying)
    document = edits.add_links(edits.delete_links(document, np.flatnonzero(against)), inherited)
    gained = len(staying.keys() | {cluster}) - len(partition.representatives)
    if gained and (k := cluster_count(document.settings.parameters)) is not None:
        document = edits.set_options(document, k=max(1, k + gained))
    return _with_named_rows(document, named)


def _inherited_links(
    links: Links, partition: Partition, labels: Ints, staying: dict[int, int]
) -> Links:
    """The links that a leaving row implied for the rest of its group, passed to one that stays."""
    count = len(labels)
    group_of, heirs = Groups.of(count, links).of_point, np.arange(count)
    for cluster, heir in staying.items():
        heirs[
            (partition.labels == cluster) & (labels != cluster) & (group_of == group_of[heir])
        ] = heir
    links = links[~links.broken_by(partition.labels)]
    passed = replace(links, pairs=heirs[links.pairs])
    keys, first = np.unique(pair_keys(passed.pairs, count), return_index=True)
    passed = passed[np.sort(first[~np.isin(keys, pair_keys(links.pairs, count))])]
    return passed[(passed.pairs[:, 0] != passed.pairs[:, 1]) & ~passed.broken_by(labels)]


def clusters_as_classes(document: Document, partition: Partition) -> Document:
    """Make the clusters the classes, ready for KNN. The earlier classes stay, as a column."""
    clustered = partition.labels != NONE
    earlier = np.array([*document.class_names, ""], dtype=object)[document.labels]
    names = cluster_names(document, partition.labels)
    cells = np.where(clustered, np.array(names, dtype=object)[partition.labels], earlier)
    found = [names[cluster] for cluster in sorted(partition.representatives)]
    classes = list(dict.fromkeys([*found, *filter(None, earlier[~clustered])]))
    position = {name: index for index, name in enumerate(classes)}
    columns, title = document.other_columns, document.label_column
    if title is not None or (document.labels[clustered] != NONE).any():
        kept = title or document.unused_title(tr("earlier class"))
        columns = (*columns, Column(kept, earlier))
    if title is not None:
        title = document.unused_title(tr("new class"))
    colours = {each.name: each.colour for each in document.classes}
    classified = replace(
        document,
        classes=tuple(PointClass(name, colours.get(name)) for name in classes),
        labels=np.array([position.get(cell, NONE) for cell in cells], dtype=np.int32),
        other_columns=columns,
        label_column=title,
    )
    return edits.configure(classified, algorithm=DEFAULT_KEYS[Task.CLASSIFY])
