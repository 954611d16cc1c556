"""k nearest neighbours as a scikit-learn classifier."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, check_is_fitted, validate_data

from knnlab.core.arrays import Floats, Ints
from knnlab.core.errors import InputError
from knnlab.core.neighbours.classifier import Classifier
from knnlab.core.neighbours.parameters import KNNParameters
from knnlab.estimators.arguments import classes_from, parameters_from, positions_from
from knnlab.estimators.base import Estimator


@dataclass(repr=False, eq=False)
class KNNClassifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """Give each query the class that most of its nearest training rows have.

    Among rows at equal distances, the earlier one is the nearer.

    Parameters
    ----------
    n_neighbors : int, default=5
        How many neighbours vote.
    metric : {"euclidean", "manhattan", "chebyshev", "cosine", "hamming"}, default="euclidean"
        The distance between two rows.
    weights : {"uniform", "distance"}, default="uniform"
        With "distance", rows at distance 0 share the whole vote.
    ties : {"nearest", "last", "first"}, default="nearest"
        A tied vote goes to the class with the nearest neighbour, or to the last or first of the
        tied classes in sorted order. "first" is scikit-learn's rule.
    categorical : list of int, default=None
        The positions of the columns that hold codes of categories, which are equal or not.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes, sorted.
    n_features_in_ : int
        How many columns `fit` was given.

    Examples
    --------
    >>> model = KNNClassifier(3).fit([[0], [1], [10], [11]], ["a", "a", "b", "b"])
    >>> model.predict([[2], [9]]).tolist()
    ['a', 'b']
    """

    n_neighbors: int = KNNParameters.k
    _: KW_ONLY
    metric: str = KNNParameters.metric
    weights: str = KNNParameters.weights
    ties: str = KNNParameters.ties
    categorical: Sequence[int] | None = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store the rows of X, of shape (n_samples, n_features), and their classes y."""
        self._rule()
        kinds = np.float64, np.float32
        points, targets = validate_data(self, X, y, dtype=kinds, ensure_all_finite=False)
        check_classification_targets(targets)
        self.classes_, labels, names = classes_from(targets)
        categorical = positions_from(self.categorical, points.shape[1])
        try:
            self._learn(points, labels, names, categorical)
        except InputError:
            # The classifier reads every cell anyway, but scikit-learn has the words for a NaN.
            assert_all_finite(points, estimator_name=type(self).__name__, input_name="X")
            raise
        return self

    def _learn(
        self,
        points: Floats,
        labels: Ints,
        names: tuple[str, ...],
        categorical: tuple[int, ...] = (),
    ) -> None:
        self._classifier = Classifier(points, labels, names, categorical=categorical, copy=True)
        self._training = self._classifier.index.stored, labels, names, categorical

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: part for name, part in super().__getstate__().items() if name != "_classifier"
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if (old := state.pop("_classifier", None)) is not None:  # pickled by version 1.0
            state["_training"] = vars(old.index)["points"], old.labels, old.class_names
        super().__setstate__(state)
        if "_training" in state:
            self._learn(*self._training)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of each row of X, of shape (n_queries,)."""
        queries = self._queries(X)
        return self.classes_[self._classifier.predict(queries, self._rule()).labels]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the vote, of shape (n_queries, n_classes).

        The winner of a tie gets the next float up, so that `argmax` agrees with `predict`.
        """
        queries, rule = self._queries(X), self._rule()
        shares = self._classifier.shares(queries, rule)
        tied = np.flatnonzero((shares == shares.max(axis=1, keepdims=True)).sum(axis=1) > 1)
        winners = tied, self._classifier.predict(queries[tied], rule).labels
        shares[winners] = np.nextafter(shares[winners], 1)
        return shares

    def kneighbors(self, X: ArrayLike) -> tuple[Floats, Ints]:
        """The distances and the rows of each query's neighbours, nearest first."""
        queries = self._queries(X)
        found = self._classifier.neighbours(queries, self._rule())
        return found.distances, found.rows

    def _rule(self) -> KNNParameters:
        return parameters_from(KNNParameters, vars(self), "n_neighbors")

    def _queries(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        queries: Floats = validate_data(self, X, dtype=np.float64, reset=False)
        return queries
