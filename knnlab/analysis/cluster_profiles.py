"""What each cluster is like: its typical members and traits, its silhouettes, its names."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knnlab.core.arrays import NONE, Bools, Floats, Ints
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.narration.steps import DOUBTFUL
from knnlab.core.numerics.blocks import row_blocks
from knnlab.core.numerics.centres import cluster_means, squared_distances, stretched
from knnlab.core.numerics.scaling import varying_columns
from knnlab.core.problem import Clustering
from knnlab.core.scores import silhouettes
from knnlab.document.clusters import cluster_names
from knnlab.document.model import Document
from knnlab.document.run import Run
from knnlab.i18n import Text, joined, msg, plural

MEMBERS, TRAITS = 4, 3
_LEAST_GAP = 0.5  # between a cluster's mean and that of the rest, in standard deviations
_LEAST_DOUBT = 0.5  # the distance to its own mean over that to the nearest other
_BLOCK = 2048
MOST_LISTED = 1000  # rows, on a screen


@dataclass(frozen=True, eq=False)
class ClusterProfile:
    cluster: int
    size: int
    typical: Ints  # rows of the document, the most typical first
    doubtful: Ints  # the most doubtful first
    mean: Floats  # of each feature, in the user's units
    traits: tuple[Text, ...]  # what sets it apart from the other clusters


def cluster_profiles(run: Run, control: Control) -> list[ClusterProfile]:
    result, prepared = run.required_result(), run.prepared
    assert isinstance(result, Clustering)
    clusters, labels = np.unique(result.labels, return_inverse=True)
    points = stretched(prepared.problem.points, result.feature_weights)
    own, other = _distances_to_means(points, labels, control)
    # A method that measures its own doubt is believed, so that these are the pale points.
    doubt, least_doubt = result.doubt, DOUBTFUL
    if doubt is None:
        doubt = np.divide(own, other, out=np.ones(len(own)), where=other > 0)
        least_doubt = _LEAST_DOUBT
    table = _ClusteredRows(run.document, prepared.space.values[prepared.rows])
    profiles = []
    for place, cluster in enumerate(clusters.tolist()):
        control.check()
        inside = labels == place
        members = np.flatnonzero(inside)
        doubtful = members[np.argsort(-doubt[members], kind="stable")]
        # A small cluster keeps half of its members to be typical.
        doubtful = doubtful[doubt[doubtful] >= least_doubt][: min(MEMBERS, len(members) // 2)]
        members = np.setdiff1d(members, doubtful)
        typical = members[np.argsort(own[members], kind="stable")[:MEMBERS]]
        mean = table.values[inside].mean(axis=0)
        rows = prepared.rows[typical], prepared.rows[doubtful]
        traits = table.traits(inside, mean)
        profiles.append(ClusterProfile(cluster, int(inside.sum()), *rows, mean, traits))
    return profiles


def _distances_to_means(points: Floats, labels: Ints, control: Control) -> tuple[Floats, Floats]:
    """From each point to the mean of its cluster, and to the nearest other mean."""
    means = cluster_means(points, labels, int(labels.max()) + 1)
    own, other = np.empty((2, len(points)))
    for block in row_blocks(len(points), _BLOCK, control):
        distances = np.sqrt(squared_distances(points[block], means))
        cells = np.arange(len(distances)), labels[block]
        own[block], distances[cells] = distances[cells], np.inf
        other[block] = distances.min(axis=1)
    return own, other


class _ClusteredRows:
    """The clustered rows in the user's units, to compare some of them with the rest."""

    def __init__(self, document: Document, values: Floats) -> None:
        self._document, self.values = document, values
        self._totals = values.sum(axis=0)

    @cached_property
    def _deviations(self) -> Floats:
        return np.where(varying_columns(self.values), self.values.std(axis=0), np.inf)

    def traits(self, inside: Bools, mean: Floats) -> tuple[Text, ...]:
        document, size = self._document, int(inside.sum())
        if inside.all():
            return ()
        # The mean of the other rows, from the totals, with no pass over them.
        rest = (self._totals - size * mean) / (len(inside) - size)
        if not document.source.is_readable:
            return document.source.traits(document.features, mean, rest)
        gaps, found = np.abs(mean - rest) / self._deviations, []
        for place, name in enumerate(document.features):
            if name in document.categories:
                found.append(self._commoner_category(place, inside))
            elif gaps[place] >= _LEAST_GAP:
                values = {"name": name, "here": mean[place], "rest": rest[place]}
                higher = msg("↑ {name}: {here} against {rest} elsewhere", **values)
                lower = msg("↓ {name}: {here} against {rest} elsewhere", **values)
                found.append((gaps[place], higher if mean[place] > rest[place] else lower))
        found.sort(key=lambda trait: -trait[0])
        return tuple(text for gap, text in found[:TRAITS] if gap >= _LEAST_GAP)

    def _commoner_category(self, place: int, inside: Bools) -> tuple[float, Text]:
        """The category that is most over-represented in the cluster, with its standardised gap."""
        name = self._document.features[place]
        names, codes = self._document.categories[name], self.values[:, place].astype(int)
        here, rest, overall = (
            np.bincount(some, minlength=len(names)) / len(some)
            for some in (codes[inside], codes[~inside], codes)
        )
        code = int((here - rest).argmax())
        # That of a column which holds 1 for the category and 0 otherwise: √(p(1 − p)).
        deviation = float(np.sqrt(overall[code] * (1 - overall[code]))) or np.inf
        text = msg(
            "{name} = {category}: {here:.0%} against {rest:.0%} elsewhere",
            name=name,
            category=names[code],
            here=here[code],
            rest=rest[code],
        )
        return (here[code] - rest[code]) / deviation, text


@dataclass(frozen=True, eq=False)
class Silhouettes:
    """The bars of a silhouette plot, one a point: by cluster, then from the highest value down."""

    rows: Ints  # of the document
    clusters: Ints
    values: Floats
    is_sampled: bool

    @property
    def places(self) -> Floats:
        """Where each bar stands, from 0, with a gap between clusters."""
        gaps = np.cumsum(np.diff(self.clusters, prepend=self.clusters[0]) > 0)
        return np.arange(len(self.rows)) + gaps * max(0.6, len(self.rows) / 40)

    @property
    def verdict(self) -> Text:
        parts = [msg("The mean silhouette is {mean:.3f}.", mean=self.values.mean())]
        if misplaced := int((self.values < 0).sum()):
            parts.append(
                plural(
                    "{count} point is nearer to another cluster than to its own.",
                    "{count} points are nearer to another cluster than to their own.",
                    misplaced,
                )
            )
        if self.is_sampled:
            parts.append(msg("The silhouettes are measured on {n} points.", n=len(self.rows)))
        return joined(parts)


def silhouettes_of(run: Run, control: Control) -> Silhouettes:
    labels, problem = run.required_result().labels, run.prepared.problem
    sample, values = silhouettes(problem, labels, control)
    if values is None:
        raise InputError(msg("A silhouette needs at least two clusters, and fewer than points."))
    order = np.lexsort((-values, labels[sample]))
    chosen, is_sampled = sample[order], len(sample) < len(labels)
    return Silhouettes(run.prepared.rows[chosen], labels[chosen], values[order], is_sampled)


def teams_of(document: Document, run: Run) -> dict[str, list[str]]:
    """The names in each cluster, in the order of the rows, under the cluster's own name."""
    labels = run.prepared.by_document_row(run.required_result().labels)
    titles = cluster_names(document, labels, numbered=True)
    teams: dict[str, list[str]] = {title: [] for title in titles}
    for row, cluster in enumerate(labels.tolist()):
        if cluster != NONE:
            teams[titles[cluster]].append(document.name(row))
    return teams
