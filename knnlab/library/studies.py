"""`choose_k`, `choose_clusters` and `check_constraints`: their commands, from Python."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knnlab.analysis.cluster_counts import K_MAX, K_MIN, counting_keys, scan_counts, with_trial
from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.methods import find
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import Column, Document, PointClass, new_document
from knnlab.document.run import Prepared, run_document
from knnlab.document.view import Lab
from knnlab.estimators.arguments import (
    Pairs,
    RandomState,
    classes_from,
    codes_from,
    links_from,
    positions_from,
    seed_from,
    warn_if_reindexed,
    with_shared_paragraphs,
)
from knnlab.files.columns import pick_columns
from knnlab.files.tables.options import ReadOptions
from knnlab.i18n import Message, msg
from knnlab.library.dataset import Dataset, class_of_each_row, load
from knnlab.library.inputs import FilePath, grouped_by
from knnlab.library.reports import (
    Report,
    choice_report,
    counts_report,
    in_words,
    links_report,
    settings_report,
)
from knnlab.library.settings import (
    configured,
    default_algorithm,
    holding_out,
    keys_for,
    numbered,
    with_test_share,
    without_own_validation,
)

Data = FilePath | Dataset | ArrayLike


@with_shared_paragraphs
def choose_k(
    data: Data,
    y: ArrayLike | None = None,
    *,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    group: str | ArrayLike | None = None,
    categorical: Sequence[int] | None = None,
    scale: str | None = None,
    missing: str | None = None,
    random_state: RandomState = None,
    **options: Any,
) -> Report:
    """Score each number of neighbours by cross-validation, as `knnlab choose-k` does.

    Parameters
    ----------
    {data}
    y : array-like of shape (n_samples,), optional
        The classes, in place of the file's.
    validation : (X, y), optional
        Rows to test on, in place of folds.
    group : str or array-like of shape (n_samples,), optional
        A column, or one value a row. Rows with one value stay in one fold.
    categorical : list of int, optional
        The positions of the columns that hold codes of categories.
    {settings}
    **options
        `method`, `test_share`, `k_min`, `k_max`, `metric`, `weights` and `ties`, as in the command.

    Returns
    -------
    dict
        The command's JSON: `best_k`, `best_ks`, `accuracy` by k, `confusion` and `class_accuracy`
        at the best k, the settings and `notes`.

    Examples
    --------
    >>> choose_k([[0], [1], [10], [11]], ["a", "a", "b", "b"], method="loo")["accuracy"][1]
    1.0
    """
    document, cautions = _opened(data, group if isinstance(group, str) else None)
    document = document if group is None else _grouped(document, group)
    if validation is not None:
        document, options = _with_validation(document, y, *validation), holding_out(options)
    elif y is not None:
        document = _labelled(document, _classes(y, document))
    document = _with_categories(document, positions_from(categorical, len(document.features)))
    options = with_test_share(document, options)
    document = configured(document, "choose_k", options, scale, missing, _seed(random_state))
    run = run_document(numbered(document), record=False)
    return _completed(choice_report(run), cautions, document)


@with_shared_paragraphs
def check_constraints(
    data: Data,
    k: int | None = None,
    *,
    must_link: Pairs = None,
    cannot_link: Pairs = None,
    algorithm: str | None = None,
    scale: str | None = None,
    missing: str | None = None,
    random_state: RandomState = None,
    **options: Any,
) -> Report:
    """Say whether links can all hold, and how useful they are, as `knnlab constraints` does.

    Parameters
    ----------
    {data}
    k : int, optional
        The number of clusters.
    {links}
        They replace those of `data`.
    algorithm : str, optional
        The clustering method whose informativeness is measured.
    {settings}
    **options
        Those of `algorithm`.

    Returns
    -------
    dict
        The command's JSON, with `status` and `conflict`. Impossible links raise no error.

    Examples
    --------
    >>> check_constraints([[0], [1], [2]], 2, cannot_link=[(0, 1), (1, 2), (0, 2)])["status"]
    'impossible'
    """
    document, cautions = _linked(data, must_link, cannot_link)
    keys = keys_for(Task.CLUSTER)
    options = options if k is None else options | {"k": k}
    key = algorithm or default_algorithm(document, keys, options)
    if key not in keys:
        raise InputError(msg("“{key}” makes no clusters.", key=find(key).key))
    document = configured(document, key, options, scale, missing, _seed(random_state))
    return _completed(links_report(Prepared.of(numbered(document)), Control()), cautions, document)


@with_shared_paragraphs
def choose_clusters(
    data: Data,
    *,
    k_min: int = K_MIN,
    k_max: int = K_MAX,
    must_link: Pairs = None,
    cannot_link: Pairs = None,
    algorithm: str | None = None,
    scale: str | None = None,
    missing: str | None = None,
    random_state: RandomState = None,
    **options: Any,
) -> Report:
    """Score each number of clusters under the links, as `knnlab choose-clusters` does.

    Parameters
    ----------
    {data}
    k_min, k_max : int, default=2 and 10
        The fewest and the most clusters to try.
    {links}
        They replace those of `data`.
    algorithm : str, optional
        A clustering method that takes a number of clusters.
    {settings}
    **options
        Those of `algorithm`.

    Returns
    -------
    dict
        The command's JSON: `best_k`, then `status`, `sse` and `silhouette` by k.

    Examples
    --------
    >>> choose_clusters([[0], [1], [10], [11], [20], [21]], k_max=5)["best_k"]
    3
    """
    if "k" in options:
        raise InputError(msg("choose_clusters takes k_min and k_max, not k."))
    document, cautions = _linked(data, must_link, cannot_link)
    options |= {"k": K_MIN}  # so that the method is one for a known k
    key = algorithm or default_algorithm(document, counting_keys(), options)
    seed = _seed(random_state)
    document = configured(document, key, options, scale, missing, seed, is_default=not algorithm)
    scan = scan_counts(numbered(document), k_min, k_max, Control())
    best = with_trial(document, scan.best) if scan.best else document
    return _completed(counts_report(scan), cautions, best)


def with_each_method(
    data: Data,
    y: ArrayLike | None,
    links: tuple[Pairs, Pairs],
    keys: Sequence[str],
    options: Mapping[str, Any],
    scale: str | None,
    missing: str | None,
    random_state: RandomState,
) -> tuple[list[Document], Sequence[Message]]:
    """The data's document for each method, with the options that it has; and the cautions."""
    document, cautions = _linked(data, *links)
    seed, documents = _seed(random_state), []
    if y is not None:
        document = _labelled(document, _classes(y, document))
    known = {name for key in keys for name in find(key).parameters.options()}
    for key in keys:
        declared = find(key).parameters.options()
        if "k" in declared.keys() - options.keys() and declared["k"].automatic is None:
            raise InputError(msg("The algorithm “{key}” needs k.", key=key))
        own = {name: options[name] for name in options if name in declared or name not in known}
        documents.append(configured(document, key, own, scale, missing, seed))
    return documents, cautions


def _linked(data: Data, must_link: Pairs, cannot_link: Pairs) -> tuple[Document, Sequence[Message]]:
    """The data `_opened`, with these links in place of its own if any are given."""
    document, cautions = _opened(data)
    if must_link is not None or cannot_link is not None:
        document = replace(document, links=links_from(must_link, cannot_link, len(document)))
        warn_if_reindexed(data, document.links, stacklevel=4)
    return document, cautions


def _seed(random_state: RandomState) -> int | None:
    return None if random_state is None else seed_from(random_state)


def _completed(report: Report, cautions: Sequence[Message], document: Document) -> Report:
    """The report as a command prints it: with its settings, and the reader's cautions."""
    settled = settings_report(document)
    return report | settled | {"notes": [*in_words(cautions), *settled["notes"], *report["notes"]]}


def _grouped(document: Document, group: str | ArrayLike) -> Document:
    if isinstance(group, str):
        lab = pick_columns(Lab(document), ReadOptions(ignore=[group]), Control())
        return grouped_by(lab.document, group)
    codes = codes_from("group", group, len(document))
    column = Column("group", np.where(codes == NONE, np.nan, codes))
    return grouped_by(replace(document, other_columns=(column,)), column.name)


def _with_categories(document: Document, positions: Sequence[int]) -> Document:
    """Any numbers serve as the codes of these columns."""
    if not positions:
        return document
    values, categories = document.values.copy(), dict(document.categories)
    for place in positions:
        known = ~np.isnan(values[:, place])
        codes, values[known, place] = np.unique(values[known, place], return_inverse=True)
        categories[document.features[place]] = tuple(f"{code:g}" for code in codes)
    return replace(document, values=values, categories=categories)


def _opened(data: Data, ignore: str | None = None) -> tuple[Document, Sequence[Message]]:
    """The data's document, and the reader's cautions."""
    if isinstance(data, str | Path):
        data = load(data, ignore=ignore)
    if isinstance(data, Dataset):
        return data._as_document(), data._inputs.cautions
    from sklearn.utils import check_array

    return new_document(check_array(data, dtype=np.float64, ensure_all_finite="allow-nan")), ()


def _classes(y: ArrayLike | None, document: Document) -> NDArray[Any]:
    targets = class_of_each_row(document) if y is None else np.asarray(y)
    if targets.shape != (len(document),):
        raise InputError(msg("y must hold one class for each row of X."))
    return targets


def _labelled(document: Document, targets: NDArray[Any]) -> Document:
    """None and NaN mean no class."""
    known = np.not_equal(targets, np.array(None)) & (targets == targets)
    labels = np.full(len(document), NONE, dtype=np.int32)
    _, labels[known], names = classes_from(targets[known])
    return replace(document, labels=labels, classes=tuple(map(PointClass, names)))


def _with_validation(
    document: Document, y: ArrayLike | None, tested: ArrayLike, tested_y: ArrayLike
) -> Document:
    extra, _ = _opened(tested)
    if len(extra.features) != len(document.features):
        raise InputError(msg("The validation set must have the same columns as X."))
    own, others = _classes(y, document), _classes(tested_y, extra)
    if _holds_text(own) != _holds_text(others):
        raise InputError(msg("The classes of the two sets must be both text or both numbers."))
    targets = np.concatenate([own, others])
    joined = edits.add_points(document, extra.values, role=Role.VALIDATION)
    return without_own_validation(_labelled(joined, targets), len(document))


def _holds_text(targets: NDArray[Any]) -> bool:
    return targets.dtype.kind in "OU" and any(isinstance(each, str) for each in targets)
