"""What a Python caller passes: its shared documentation, and its way to the algorithms."""

import inspect
import warnings
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knnlab.core.arrays import Floats, Ints
from knnlab.core.constraints.from_columns import codes_of, links_from_columns
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.core.options import Parameters
from knnlab.files.limits import MAX_LINKS
from knnlab.i18n import msg, tr

Pairs = Iterable[Sequence[float]] | NDArray[Any] | None
RandomState = int | np.random.RandomState | np.random.Generator | None
P = TypeVar("P", bound=Parameters)
Documented = TypeVar("Documented", bound=Callable[..., Any])

# The options that scikit-learn has its own name for; k is n_neighbors or n_clusters.
SKLEARN_NAMES = {
    "restarts": "n_init",
    "max_iterations": "max_iter",
    "neighbours": "n_neighbors",
    "min_size": "size_min",
    "max_size": "size_max",
}

_PARAGRAPHS = {
    "n_clusters": """n_clusters : int, default=3
    How many clusters to make.""",
    "starts": """init : {"kmeans++", "random"} or array-like, default="kmeans++"
    How to draw the first centres, or up to `n_clusters` centres to start from.
n_init : int, default=1
    How many starts to try. The run of lowest cost is kept.
max_iter : int, default=300
    After this many iterations, the best one is kept, with a warning.""",
    "prices": """link_weight : float, default=1.0
    Multiplies the price of breaking each link.
propagate : bool, default=True
    Whether the implied links have a price too.""",
    "random_state": """random_state : int, NumPy generator or None, default=0
    A whole number is the seed. The others draw one.""",
    "clustering": """labels_ : ndarray of shape (n_samples,)
    The cluster of each row.
cluster_centers_ : ndarray of shape (n_clusters, n_features)
    The centres, or the means of the clusters for a method that has none.
inertia_ : float
    The sum of squared distances to the cluster means.
n_iter_ : int
    How many iterations the kept run took.
broken_links_ : list of (i, j, kind)
    The links that `labels_` break.
n_features_in_ : int
    How many columns `fit` was given.""",
    "data": """data : path, Dataset or array-like of shape (n_samples, n_features)
    A file, what `load` returns, or an array.""",
    "links": """must_link, cannot_link : list of (i, j) or (i, j, weight), optional
    Links between positions among the rows, from 0.""",
    "settings": """scale : {"auto", "none", "standard", "minmax", "unit"}, optional
missing : {"auto", "omit", "mean", "median"}, optional
    By default, a lab file's own settings, "auto" for a table, and none for an array.
random_state : int or NumPy generator, optional
    The seed: by default the lab file's, or 0.""",
}


def with_shared_paragraphs(public: Documented) -> Documented:
    """A decorator that replaces each `{name}` in a docstring by the paragraph of that name."""
    text = inspect.cleandoc(public.__doc__ or "")
    for name, paragraph in _PARAGRAPHS.items():
        text = text.replace(f"{{{name}}}", paragraph)
    public.__doc__ = text
    return public


def parameters_from(kind: type[P], arguments: Mapping[str, Any], k_name: str) -> P:
    """A refusal names the estimator's argument, not the option behind it."""
    names, values = SKLEARN_NAMES | {"k": k_name}, {}
    for option, declared in kind.options().items():
        name = names.get(option, option)
        values[option] = declared.checked(name, arguments[name])
    return kind(**values)


def row_name(row: int) -> str:
    """Python counts rows from 0, so the window's X1 would mislead."""
    return f"X[{row}]"


def seed_from(random_state: RandomState) -> int:
    """A whole number is the seed itself, so it gives what `--seed` gives."""
    if isinstance(random_state, Integral) and random_state >= 0:
        return int(random_state)
    if isinstance(random_state, np.random.RandomState | np.random.Generator | None):
        # None means NumPy's global state, as everywhere in scikit-learn.
        return int.from_bytes((random_state or np.random).bytes(4))
    raise InputError(
        msg(
            "random_state must be a whole number from 0, a NumPy generator or None, not {value}.",
            value=repr(random_state),
        )
    )


def centres_from(init: ArrayLike, k: int, width: int) -> Floats:
    centres = _numbers(init)
    if centres is None or centres.shape[1:] != (width,) or not 1 <= len(centres) <= k:
        raise InputError(
            msg(
                "init must be “kmeans++”, “random”, or 1 to {k} centres of {width} finite "
                "coordinates each.",
                k=k,
                width=width,
            )
        )
    return centres


def positions_from(categorical: Iterable[int] | None, width: int) -> tuple[int, ...]:
    given = np.asarray(() if categorical is None else categorical, dtype=object)
    if given.ndim != 1 or not all(
        isinstance(place, Integral) and not isinstance(place, bool) and 0 <= int(place) < width
        for place in given
    ):
        raise InputError(
            msg("categorical must list positions of columns, from 0 to {last}.", last=width - 1)
        )
    return tuple(sorted(set(map(int, given))))


def classes_from(y: NDArray[Any]) -> tuple[NDArray[Any], Ints, tuple[str, ...]]:
    """The sorted classes, the position of each label among them, and names that sort alike."""
    classes, labels = np.unique(y, return_inverse=True)
    names = [str(each) for each in classes]
    if names != sorted(names):  # the tie rules go by name, and 10 must come after 2
        names = [f"{rank:0{len(str(len(names)))}}: {name}" for rank, name in enumerate(names)]
    return classes, labels, tuple(names)


def links_from(must_link: Pairs, cannot_link: Pairs, count: int) -> Links:
    """The links between `count` rows. A must-link from a row to itself says nothing."""
    must = _links("must_link", must_link, count)
    cannot = _links("cannot_link", cannot_link, count)
    return must[must.pairs[:, 0] != must.pairs[:, 1]] + cannot


def links_from_values(same: ArrayLike | None, apart: ArrayLike | None, count: int) -> Links:
    if same is None and apart is None:
        return Links.of()
    return links_from_columns(
        count,
        same=[] if same is None else [codes_from("same", same, count)],
        apart=[] if apart is None else [codes_from("apart", apart, count)],
        limit=MAX_LINKS,
        control=Control(),
    )


def codes_from(name: str, values: ArrayLike, count: int) -> Ints:
    cells = np.asarray(values, dtype=object)
    if cells.shape != (count,) or not all(isinstance(cell, Hashable) for cell in cells):
        raise InputError(msg("{name} must hold one value for each row of X.", name=name))
    return codes_of(cells)


def warn_if_reindexed(table: object, links: Links, stacklevel: int = 3) -> None:
    """After `dropna`, `sort_values` or a split, a DataFrame's labels are not its positions."""
    index = getattr(table, "index", None)
    if len(links) and hasattr(index, "shape"):
        labels = np.asarray(index).tolist()
        if labels != list(range(len(labels))):
            caution = tr(
                "Links are positions, but the index of X is not 0, 1, 2… If they were made from "
                "its labels, or before rows were dropped or split, they join the wrong rows. Use "
                "same= and apart=, or positions with reset_index(drop=True)."
            )
            warnings.warn(caution, stacklevel=stacklevel)


def pairs_of(links: Links, must: bool) -> list[tuple[Any, ...]]:
    """The active links of one kind, as `fit` takes them."""
    chosen = links[links.active & (links.must == must)]
    return [
        (i, j) if weight == 1 else (i, j, weight)
        for (i, j), weight in zip(chosen.pairs.tolist(), chosen.weights.tolist(), strict=True)
    ]


def _links(name: str, pairs: Pairs, count: int) -> Links:
    table = _weighted_pairs(name, pairs)
    rows, weights = table[:, :2], table[:, 2]
    faults = {
        msg("rows are whole numbers from 0 to {last}", last=count - 1): (
            (rows < 0) | (rows >= count) | (rows % 1 != 0)
        ).any(axis=1),
        msg("a weight must be above 0"): weights <= 0,
        msg("a row cannot be kept apart from itself"): (
            (rows[:, 0] == rows[:, 1]) & (name == "cannot_link")
        ),
    }
    for reason, is_faulty in faults.items():
        if is_faulty.any():
            place = int(is_faulty.argmax())
            i, j = (f"{row:.15g}" for row in rows[place])
            link = f"{name}[{place}] = ({i}, {j})"
            raise InputError(msg("{link} is refused: {reason}.", link=link, reason=reason))
    return Links.of(rows, name == "must_link", weights)


def _weighted_pairs(name: str, pairs: Pairs) -> Floats:
    """(m, 3)."""
    try:
        listed = () if pairs is None else np.asarray(pairs) if hasattr(pairs, "shape") else pairs
        table = _numbers([(*pair, 1.0) if len(pair) == 2 else pair for pair in listed])
    except TypeError:
        table = None
    if table is None or (table.shape[1:] != (3,) and table.shape != (0,)):
        raise InputError(
            msg("{name} must be a list of (i, j) or (i, j, weight), in finite numbers.", name=name)
        )
    return table.reshape(-1, 3)


def _numbers(values: Any) -> Floats | None:
    try:
        numbers = np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return None
    return numbers if np.isfinite(numbers).all() else None
