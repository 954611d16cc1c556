"""Asking about pairs or pages from Python, as the window and `curve` would."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from knnlab.core.arrays import NONE, Bools, Ints
from knnlab.core.asking import pages
from knnlab.core.asking.curve import why_no_questions
from knnlab.core.asking.known_links import Pair
from knnlab.core.asking.loop import QuestionLoop
from knnlab.core.asking.pages import PAGE_SIZE, Page
from knnlab.core.asking.placings import tidy_name
from knnlab.core.asking.spot_check import CHECK_SIZE, Estimate, SpotCheck
from knnlab.core.asking.strategies import default_strategy, find_strategy
from knnlab.core.clustering import require_enough_points
from knnlab.core.control import Control
from knnlab.core.errors import InputError, LinkTriple
from knnlab.core.methods import find
from knnlab.core.problem import Problem
from knnlab.estimators.arguments import (
    Pairs,
    RandomState,
    links_from,
    pairs_of,
    row_name,
    seed_from,
    warn_if_reindexed,
    with_shared_paragraphs,
)
from knnlab.i18n import msg


@with_shared_paragraphs
class Questioner:
    """Sorts the rows of X by questions: it proposes the pair or the page that should help most.

    Pairs and pages mix freely. Once a row is placed, the clusters are those of
    ``SpreadClustering(along="likeness")`` on the links, whatever `algorithm` and `n_clusters`.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
    n_clusters : int, optional
        `spread` finds it from the answers by default.
    algorithm : str, default="spread"
        Any clustering method that uses links.
    strategy : {"doubt", "margin", "minmax", "explore", "random"}, optional
        How pairs are chosen: by default "doubt" for `spread`, and "margin" for the others.
    {links}
    {random_state}

    Attributes
    ----------
    labels : ndarray of shape (n_samples,)
        The clusters so far.
    must_link, cannot_link : list of (i, j)
        The links given at first, then the answers.
    doubtful_links : list of (i, j, kind)
        The answers to review.
    names : list of length n_samples
        The name of each row's cluster, or None.
    placed : ndarray of shape (n_samples,)
        Whether each row was put in a named cluster, by `place` or by an answer "same".
    doubtful_placings : list of (row, name)
        The placings to review, each with the cluster that the row is more like.
    estimate : (low, high) or None
        A 95% interval for the share of rows that were right when `spot_check` drew its sample.
    estimate_is_stale : bool
        Whether the sorting has changed much since then.

    Examples
    --------
    >>> questioner = Questioner([[0], [1], [10], [11]])
    >>> while pair := questioner.next_pair():
    ...     questioner.answer(*pair, same=pair[0] // 2 == pair[1] // 2)
    >>> questioner.labels.tolist()
    [0, 0, 1, 1]

    >>> questioner = Questioner([[0], [1], [10], [11]])
    >>> for row in questioner.next_page().rows:
    ...     questioner.place(row, "low" if row < 2 else "high")
    >>> questioner.names
    ['low', 'low', 'high', 'high']
    """

    def __init__(
        self,
        X: ArrayLike,
        n_clusters: int | None = None,
        *,
        algorithm: str = "spread",
        strategy: str | None = None,
        must_link: Pairs = None,
        cannot_link: Pairs = None,
        random_state: RandomState = 0,
    ) -> None:
        method, strategy = find(algorithm), strategy or default_strategy(algorithm)
        if reason := why_no_questions(method):
            raise InputError(reason)
        find_strategy(strategy)
        option = method.parameters.options()["k"]
        if n_clusters is None and option.automatic is None:
            raise InputError(msg("The algorithm “{key}” needs n_clusters.", key=algorithm))
        settings = {"k": option.checked("n_clusters", n_clusters)}
        points = check_array(X, dtype=np.float64, copy=True)
        links = links_from(must_link, cannot_link, len(points))
        warn_if_reindexed(X, links)
        problem = Problem(points, links, seed_from(random_state), name=row_name)
        require_enough_points(problem, n_clusters)
        self._loop = QuestionLoop(problem, method, method.parameters(**settings), strategy)
        self._given: dict[str, Any] = {}  # each name as it was given, by its text
        self._check: SpotCheck | None = None

    def next_pair(self) -> Pair | None:
        """Two positions in X, or None if nothing is left to ask. It stays until it is answered."""
        question = self._loop.question(Control())
        return None if question is None else (question.row, question.other)

    def answer(self, i: int, j: int, same: bool) -> None:
        """Say whether two rows belong together. Any pair will do; a new answer replaces an old."""
        if not isinstance(same, bool | np.bool_ | int | np.integer) or same not in (0, 1):
            raise InputError(
                msg(
                    "same must be True or False, not {value}. To pass, call skip().",
                    value=repr(same),
                )
            )
        self._loop.answer(*self._checked(i, j), bool(same))

    def skip(self, *pair: int) -> None:
        """Leave the next pair, or the one given, unanswered. It is not asked again."""
        if skipped := self._checked(*pair) if pair else self.next_pair():
            self._loop.skipped.append(skipped)

    def next_page(self, size: int = PAGE_SIZE) -> Page | None:
        """The rows to judge next. The page stays the same until something is placed or answered.

        Parameters
        ----------
        size : int, default=20
            The most rows on the page.

        Returns
        -------
        Page or None
            Its `rows` are positions in X, none placed yet. Its `name` is the cluster that they seem
            to be in, or None if they are to be named. There is no page once every row is placed.
        """
        page = pages.next_page(self._loop.problem, self._loop.placings, _size(size), Control())
        return page and Page(page.rows, page.name and self._given[page.name])

    def place(self, row: int, name: str | int) -> None:
        """Put a row in a cluster, by links. A row that was placed before moves.

        Parameters
        ----------
        row : int
            Any position in X.
        name : str or int
            A new name founds a cluster, which differs from all the other named ones.
        """
        count = len(self._loop.problem.points)
        if not isinstance(row, int | np.integer) or not 0 <= row < count:
            wanted = msg(
                "A row is a number from 0 to {last}, not {row}.", last=str(count - 1), row=repr(row)
            )
            raise InputError(wanted)
        if not isinstance(name, str | int | np.integer):
            raise InputError(
                msg("A name is a text or a whole number, not {name}.", name=repr(name))
            )
        self._loop.place([int(row)], [text := tidy_name(str(name))])
        self._given.setdefault(text, name.item() if isinstance(name, np.generic) else name)

    def spot_check(self, size: int = CHECK_SIZE) -> list[int]:
        """Draw rows at random among those not placed. Once all are placed, there is an `estimate`.

        Parameters
        ----------
        size : int, default=40
            How many rows. Four times as many make the interval about half as wide.

        Returns
        -------
        list of int
            Positions in X: fewer than `size` if fewer are left. They replace any earlier check.
        """
        size, free = _size(size), np.flatnonzero(~self.placed)
        if not len(free):
            return []
        seed, texts = [self._loop.problem.seed, len(free)], self._texts()
        self._check = SpotCheck.drawn(free, [texts[row] for row in free], len(texts), size, seed)
        return list(self._check.ids[:size])

    @property
    def estimate(self) -> tuple[float, float] | None:
        """A 95% interval for the share of rows that were right when the spot check was drawn.

        Placed rows count as right. It is None until every row of a check is placed.
        """
        found = self._estimate()
        return None if found is None else (found.low, found.high)

    @property
    def estimate_is_stale(self) -> bool:
        """Whether more rows have changed name since the check than half its interval holds."""
        found = self._estimate()
        return found is not None and found.is_stale

    @property
    def names(self) -> list[Any]:
        """For each row, the name of its cluster, or None if that has none."""
        return [text and self._given[text] for text in self._texts()]

    @property
    def placed(self) -> Bools:
        """(n_samples,) Whether each row was put in a named cluster, by `place` or by answers."""
        return np.asarray(self._loop.placings.clusters != NONE)

    @property
    def doubtful_placings(self) -> list[tuple[int, Any]]:
        """The placed rows that the others would put elsewhere, as (row, that name), worst first."""
        found = pages.doubtful_placings(self._loop.problem, self._loop.placings, Control())
        return [(row, self._given[text]) for row, text in found]

    @property
    def labels(self) -> Ints:
        """(n_samples,) The clusters so far. They are computed when they are read."""
        return self._loop.clustering(Control()).labels.copy()

    @property
    def must_link(self) -> list[tuple[Any, ...]]:
        """The links given at first, then the answers "same"."""
        return pairs_of(self._loop.problem.links, must=True)

    @property
    def cannot_link(self) -> list[tuple[Any, ...]]:
        """The links given at first, then the answers "different"."""
        return pairs_of(self._loop.problem.links, must=False)

    @property
    def doubtful_links(self) -> list[LinkTriple]:
        """The answers to review, as (i, j, kind): those that `labels` break, then unlikely ones."""
        found, links = self._loop.clustering(Control()), self._loop.problem.links
        if found.doubtful_links is not None:
            return links[found.doubtful_links].triples()
        return links[links.broken_by(found.labels)].triples()

    def _texts(self) -> list[str | None]:
        if not (placings := self._loop.placings).hubs:
            return [None] * placings.size
        labels, texts = self.labels, np.array([*placings.hubs, None], dtype=object)
        return list(texts[placings.numbering(labels)[labels]])

    def _estimate(self) -> Estimate | None:
        if (check := self._check) is None or not self.placed[list(check.ids[: check.size])].all():
            return None
        texts = self._texts()
        return check.estimate([texts[row] for row in check.ids], len(texts))

    def _checked(self, i: int, j: int) -> Pair:
        count = len(self._loop.problem.points)
        if i == j or not all(
            isinstance(row, int | np.integer) and 0 <= row < count for row in (i, j)
        ):
            raise InputError(
                msg(
                    "A pair is two different rows from 0 to {last}, not ({i}, {j}).",
                    last=str(count - 1),
                    i=str(i),
                    j=str(j),
                )
            )
        return int(i), int(j)


def _size(size: int) -> int:
    if not isinstance(size, int | np.integer) or size < 1:
        raise InputError(
            msg("size must be a whole number, at least 1, not {size}.", size=repr(size))
        )
    return int(size)
