"""The silhouette of each point of a clustering, in the order of its plot."""

from dataclasses import dataclass

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.scores import silhouettes
from knnlab.document.run import Run
from knnlab.i18n import Text, joined, msg, plural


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
