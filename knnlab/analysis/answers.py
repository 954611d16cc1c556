"""A document's links seen as answers: the next question, and how far they have led."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from knnlab.core.arrays import NONE, Ints
from knnlab.core.asking.strategies import Question, next_question
from knnlab.core.clustering import cluster_count
from knnlab.core.control import Control
from knnlab.core.narration.exhibits import Marks, Overlay, Pairs
from knnlab.core.narration.steps import DOUBTFUL
from knnlab.core.problem import Clustering, Problem, point_name
from knnlab.core.scores import matching_numbers
from knnlab.document.changes import ANNOTATIONS, differences
from knnlab.document.clusters import Partition
from knnlab.document.model import Document
from knnlab.document.run import Prepared, Run
from knnlab.document.view import blind_name
from knnlab.i18n import Message

LONGEST_NAME = 24
# An answer may pin the method, and the start of the run on show.
_ANSWERS = ANNOTATIONS | {"links", "start", "automatic"}


def short_name(document: Document, row: int, blind: bool = True) -> str:
    """A row's name for use inside a sentence. One that is a whole text gives way to its number."""
    name = blind_name(document, row) if blind else document.name(row)
    return name if len(name) <= LONGEST_NAME else point_name(int(document.ids[row]))


def differ_only_in_answers(before: Document, after: Document) -> bool:
    return not differences(before, after, _ANSWERS)


def _with_short_names(prepared: Prepared, blind: bool = True) -> Problem:
    document, rows = prepared.document, prepared.rows
    return replace(prepared.problem, name=lambda row: short_name(document, int(rows[row]), blind))


def question_about(
    document: Document, strategy: str, clustering: Clustering | None, control: Control
) -> Question | None:
    """The next question, in document rows, or None if there is none left."""
    import scipy.optimize  # noqa: F401  (so that `AnswerProgress` does not load it on the GUI thread)

    prepared = Prepared.of(document)
    prepared.check()
    ids, skipped = document.ids[prepared.rows], np.array(document.skipped, int).reshape(-1, 2)
    pairs = np.searchsorted(ids, skipped[np.isin(skipped, ids).all(axis=1)]).tolist()
    k = cluster_count(document.settings.parameters)
    found = next_question(_with_short_names(prepared), k, strategy, clustering, control, pairs)
    if found is None:
        return None
    return replace(found, row=int(prepared.rows[found.row]), other=int(prepared.rows[found.other]))


def origin_of(
    run: Run | None, row: int, blind: bool = False
) -> tuple[Message, list[Overlay]] | None:
    """The links that a row's cluster comes from, in words and on the canvas, if the run knows."""
    if run is None or not isinstance(run.result, Clustering) or run.result.explain is None:
        return None
    if (place := int(run.prepared.problem_rows[row])) == NONE:
        return None
    message, shown = run.result.explain(_with_short_names(run.prepared, blind), place)
    rows = run.prepared.rows
    return message, [
        *(replace(each, pairs=rows[each.pairs]) for each in shown if isinstance(each, Pairs)),
        *(replace(each, rows=rows[each.rows]) for each in shown if isinstance(each, Marks)),
    ]


@dataclass(frozen=True, eq=False)
class AnswerProgress:
    """Where the answers have led: a run's clusters and doubts, and what changed since the last.

    Rows and link positions are the document's.
    """

    document: Document
    partition: Partition
    doubtful_count: int | None  # of points; None if the method does not weigh doubt
    broken_links: Ints
    doubtful_links: Ints  # the broken ones, then those that are unlikely
    moved: Ints | None = None  # the rows that changed cluster, if only the links had changed
    new_clusters: int = 0
    new_links: int = 0

    @classmethod
    def of(cls, run: Run | None, earlier: "AnswerProgress | None") -> Self | None:
        if run is None or (partition := Partition.of(run)) is None:
            return None
        document, result, links = run.document, run.result, run.document.links
        broken = np.flatnonzero(links.broken_by(partition.labels) & links.active)
        progress = cls(document, partition, None, broken, broken)
        if isinstance(result, Clustering) and result.doubt is not None:
            progress = replace(
                progress,
                doubtful_count=int((result.doubt >= DOUBTFUL).sum()),
                doubtful_links=run.prepared.used_links[result.doubtful_links],
            )
        if earlier is None or not differ_only_in_answers(earlier.document, document):
            return progress
        if earlier.document.links is links:  # no new answer, so the last one's effect stays on show
            return replace(
                progress,
                moved=earlier.moved,
                new_clusters=earlier.new_clusters,
                new_links=earlier.new_links,
            )
        rows = run.prepared.rows
        before, after = earlier.partition.labels[rows], partition.labels[rows]
        return replace(
            progress,
            moved=rows[matching_numbers(after, before)[after] != before],
            new_clusters=len(partition.representatives) - len(earlier.partition.representatives),
            new_links=len(links) - len(earlier.document.links),
        )
