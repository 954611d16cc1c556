"""Pure edits that place rows in named clusters, held as `core/asking/placings.py` says."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knnlab.core.arrays import NONE, Bools
from knnlab.core.asking.placings import Placings, tidy_name
from knnlab.document import edits
from knnlab.document.defaults import ASKING_METHOD
from knnlab.document.model import Document


def placings_of(document: Document) -> Placings:
    ids = np.array(list(document.cluster_names), dtype=int)
    ids = ids[np.isin(ids, document.ids)]
    rows = np.searchsorted(document.ids, ids).tolist()
    named = {row: document.cluster_names[id] for row, id in zip(rows, ids.tolist(), strict=True)}
    return Placings(len(document), document.links, named)


def placed_rows(document: Document) -> Bools:
    """Which rows a person has put in a named cluster."""
    return np.asarray(placings_of(document).clusters != NONE)


def ready_for_pages(document: Document) -> Document:
    """The document set to make the clusters that pages show: one for each name."""
    return _holding(document, placings_of(document))


def place(document: Document, rows: Sequence[int], names: Sequence[str]) -> Document:
    """Put each row in the cluster of its name. A new name founds one, and a placed row moves."""
    return _holding(document, placings_of(document).placed([int(row) for row in rows], names))


def rename(document: Document, old: str, new: str) -> Document:
    """Give a named cluster another name. The name of another cluster joins the two."""
    renamed = _holding(document, placings_of(document).renamed(old, new))
    if renamed is document or document.spot_check is None:
        return renamed
    return replace(renamed, spot_check=document.spot_check.renamed(old, tidy_name(new)))


def _holding(document: Document, placings: Placings) -> Document:
    placings = placings.told_apart()
    names = {int(document.ids[row]): name for row, name in placings.named.items()}
    if placings.links is not document.links or names != document.cluster_names:
        document = replace(document, links=placings.links, cluster_names=names)
    document = edits.configure(document, algorithm=ASKING_METHOD)
    return edits.set_options(document, k=None, along="likeness" if names else "neighbours")
