"""The settings that knnlab chooses for a user's table, until the user chooses them.

A document always holds what each setting came to, so nothing that reads it needs these rules.
`Settings.automatic` names those that are chosen again when the data or the links change.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from knnlab.core.algorithm import LinkUse, Task
from knnlab.core.arrays import Ints
from knnlab.core.clustering import MAX_CLUSTERS, cluster_count
from knnlab.core.methods import DEFAULT_KEYS, KEYS, find
from knnlab.core.numerics.scaling import varying_columns
from knnlab.core.numerics.wild_cells import tamed, wild_notes
from knnlab.core.options import Value
from knnlab.document import edits
from knnlab.document.model import AUTOMATIC, Document
from knnlab.document.sources import Content
from knnlab.document.space import data_values, incomplete_rows, per_table, wild_cells_of
from knnlab.i18n import Message, listing, msg, plural

UNEVEN_DEVIATIONS = 3  # the largest standard deviation, over the median of the others
UNEVEN_RANGES = 2  # the same for ranges: columns that share one, as pixels do, share a unit
MOST_OMITTED = 0.05  # of the rows
FEW_ROWS_A_CLUSTER = 7  # below this, most of a row's nearest neighbours are in other clusters
KMEANS_STARTS = 10
ASKING_METHOD = "spread"
_EVERY_COLUMN = msg("Scaled, so every column counts.")


def with_defaults(document: Document) -> Document:
    """A table that has just been read, with every setting left to knnlab."""
    task = Task.CLASSIFY if document.classes else Task.CLUSTER
    settings = replace(document.settings, algorithm=DEFAULT_KEYS[task], automatic=AUTOMATIC)
    return follow_defaults(None, replace(document, settings=settings))


def follow_defaults(before: Document | None, after: Document) -> Document:
    """The document after an edit, with its automatic settings chosen again.

    The scaling follows the columns alone, so that it never flips while a point is dragged.
    """
    settings, automatic = after.settings, after.settings.automatic
    if "scale" in automatic and (
        before is None or _what_scaling_follows(before) != _what_scaling_follows(after)
    ):
        settings = replace(settings, scale=_default_scale(after))
    if "missing" in automatic:
        settings = replace(settings, missing=_missing_rule(after))
    if settings.is_method_automatic:
        settings = replace(settings, algorithm=default_clusterer(after))
    if "restarts" in automatic:
        # Centres that were placed or pinned are there to be started from.
        draws_starts = settings.algorithm == "kmeans" and after.start is None
        options = _given_options(after) | ({"restarts": KMEANS_STARTS} if draws_starts else {})
        if options != settings.options.get(Task.CLUSTER, {}):
            settings = replace(settings, options={**settings.options, Task.CLUSTER: options})
    return after if settings == after.settings else replace(after, settings=settings)


def ready_for_answers(document: Document) -> Document:
    """Choose a method that takes links, wrong ones too, unless the user has chosen one."""
    if not document.settings.is_method_automatic:
        return document
    return edits.configure(document, algorithm=ASKING_METHOD)


def with_method(document: Document, key: str, found_k: float | None) -> Document:
    """Choose a method. One that must be told k takes the one that the last method found."""
    chosen = edits.configure(document, algorithm=key)
    if found_k and _finds_k(document) and cluster_count(chosen.settings.parameters):
        return edits.set_options(chosen, k=min(int(found_k), MAX_CLUSTERS))
    return chosen


def with_method_of(earlier: Document, sample: Document) -> Document:
    """A sample under the method in use. An automatic method stays so, unless the user chose one."""
    settings = earlier.settings
    is_plain = settings.algorithm == DEFAULT_KEYS[settings.task] and not len(earlier.links)
    if is_plain or settings.is_method_automatic:
        sample = edits.switch_task(sample, settings.algorithm)
    else:
        sample = edits.configure(sample, algorithm=settings.algorithm)
    if _finds_k(earlier):  # the sample's k would give the answer
        sample = edits.set_options(sample, k=None)
    return follow_defaults(sample, sample)


def _finds_k(document: Document) -> bool:
    return getattr(document.settings.parameters, "k", 0) is None


def _what_scaling_follows(document: Document) -> tuple[object, ...]:
    return document.features, set(document.categories), "scale" in document.settings.automatic


def _default_scale(document: Document) -> str:
    if _why_scale(document) is None:
        return "none"
    # Gower (1971): a number's whole range counts as much as a change of category. Standardised,
    # each number would weigh as much as four categories.
    is_mostly_categories = 2 * len(document.categories) > len(document.features)
    return "minmax" if is_mostly_categories else "standard"


@per_table
def _why_scale(document: Document) -> Message | None:
    """Why the columns of numbers must be brought to one scale, if they must.

    They must beside categories, or if the widest has both a larger deviation and a larger range.
    """
    if not document.source.is_readable or not (numbers := data_values(document)).size:
        return None
    if document.categories:
        return _EVERY_COLUMN if len(document.categories) < len(document.features) else None
    numbers = tamed(numbers) if len(wild_cells_of(document)) else numbers
    if (gaps := np.isnan(numbers)).any():
        numbers = np.where(gaps, np.ma.array(numbers, mask=gaps).mean(axis=0).filled(0), numbers)
    varying = np.flatnonzero(varying_columns(numbers))
    if len(varying) < 2:
        return None
    numbers = numbers.T[varying]
    ranges = np.ptp(numbers, axis=1)
    deviations = (numbers / ranges[:, None]).std(axis=1) * ranges  # tiny values have no squares
    widest = int(deviations.argmax())
    for spreads, uneven in ((deviations, UNEVEN_DEVIATIONS), (ranges, UNEVEN_RANGES)):
        if spreads[widest] < uneven * np.median(np.delete(spreads, widest)):
            return None
    name = document.features[varying[widest]]
    return msg("Scaled, or “{name}” would decide.", name=name)


def _missing_rule(document: Document) -> str:
    """Leave out the rows with gaps if they are few and unlinked; otherwise fill them in."""
    if len(wild_cells_of(document)):
        return "median"
    incomplete, links = incomplete_rows(document), document.links
    are_few = len(incomplete) <= MOST_OMITTED * len(document)
    # A picture that could not be read has no feature to go by.
    are_blank = document.pictures is not None and document.source.reads is Content.PICTURE
    are_linked = len(incomplete) and np.isin(links.pairs[links.active], incomplete).any()
    return "omit" if (are_few or are_blank) and not are_linked else "median"


def _given_options(document: Document) -> dict[str, Value]:
    """The options of clustering that the user has set."""
    settings = document.settings
    options = settings.options.get(Task.CLUSTER, {})
    return {name: value for name, value in options.items() if name not in settings.automatic}


def default_clusterer(
    document: Document, options: Mapping[str, Value] | None = None, among: Collection[str] = KEYS
) -> str:
    """The best method for the document's k and links, among those that take its other options.

    `options` are about to be set. If no method takes them all, the best one is returned anyway.
    """
    given = {**_given_options(document), **(options or {})}
    k, has_links = given.pop("k", None), bool(document.links.active.any())
    if not isinstance(k, int):
        best = "spread"
    elif not has_links:
        best = "kmeans"
    else:
        best = "search" if len(document) < FEW_ROWS_A_CLUSTER * k else "spread"
    candidates = [
        key
        for key in (best, "spread", DEFAULT_KEYS[Task.CLUSTER], *KEYS)
        if key in among and KEYS[key] is Task.CLUSTER
        if not (has_links and find(key).links is LinkUse.IGNORED)
    ]
    fitting = (key for key in candidates if given.keys() <= find(key).parameters.options().keys())
    return next(fitting, candidates[0])


@dataclass(frozen=True)
class Choice:
    """A setting that was chosen for the user, and the value that undoes it."""

    setting: str
    message: Message
    other_value: str
    other_title: Message


def stated_choices(document: Document) -> list[Choice]:
    """What knnlab has done to the table's values unasked."""
    settings, choices = document.settings, []
    if "scale" in settings.automatic and settings.scale != "none":
        why = _why_scale(document) or _EVERY_COLUMN
        choices.append(Choice("scale", why, "none", msg("Do not scale")))
    if "missing" in settings.automatic and len(rows := incomplete_rows(document)):
        if settings.missing == "omit":
            choices.append(Choice("missing", left_out(document, rows), "median", msg("Fill in")))
        else:
            filled = plural(
                "Gaps are filled in {count} row.",
                "Gaps are filled in {count} rows.",
                len(rows),
            )
            choices.append(Choice("missing", filled, "omit", msg("Leave out")))
    if "missing" in settings.automatic:
        for note in wild_notes(wild_cells_of(document), document.name, document.features):
            choices.append(Choice("missing", note, "omit", msg("Keep as written")))
    return choices


def left_out(document: Document, rows: Ints) -> Message:
    return plural(
        "{count} row with a missing value is left out: {names}.",
        "{count} rows with missing values are left out: {names}.",
        len(rows),
        names=listing([document.name(row) for row in rows[:4]], len(rows)),
    )
