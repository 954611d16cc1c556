"""What the estimators share. Their fields are their arguments, as scikit-learn wants them."""

import warnings
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from knnlab.core.arrays import Floats, Ints
from knnlab.core.clustering import CentreParameters, ClusterParameters
from knnlab.core.constraints.soft import link_notes
from knnlab.core.control import Control
from knnlab.core.methods import find
from knnlab.core.narration.steps import finish
from knnlab.core.numerics.centres import nearest_centres, stretched
from knnlab.core.options import Parameters
from knnlab.core.problem import Clustering, Problem
from knnlab.core.scores import centres_of, nearest_labels
from knnlab.estimators.arguments import (
    Pairs,
    RandomState,
    centres_from,
    links_from,
    links_from_values,
    parameters_from,
    row_name,
    seed_from,
    warn_if_reindexed,
    with_shared_paragraphs,
)


class Estimator(BaseEstimator):  # type: ignore[misc]
    """A pickle holds only parameters and plain arrays, so that it outlives a move of the code."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An argument added since the pickle was made takes its default.
        super().__setstate__(vars(type(self)()) | state)


@dataclass(repr=False, eq=False, kw_only=True)
class Clusterer(ClusterMixin, Estimator):  # type: ignore[misc]
    """A subclass has a field for each option of its algorithm, with `n_clusters` for k."""

    _algorithm: ClassVar[str]  # its key in the registry
    _extras: ClassVar[tuple[str, ...]] = ()  # fields of its `Clustering` to keep, each as `name_`

    random_state: RandomState = 0

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        with_shared_paragraphs(cls)

    @with_shared_paragraphs
    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        *,
        must_link: Pairs = None,
        cannot_link: Pairs = None,
        same: ArrayLike | None = None,
        apart: ArrayLike | None = None,
    ) -> Self:
        """Cluster the rows of X. Anything that casts doubt on the result comes as a warning.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : ignored
        {links}
        same, apart : array-like of shape (n_samples,), optional
            Rows with one value must link, or cannot link; None gives no link. Unlike
            positions, these stay right when X is split.

        Raises
        ------
        InfeasibleError, UndecidedError
            From a hard method, if the links cannot all hold, or if it cannot tell.
        """
        points = validate_data(self, X, dtype=np.float64)
        links = links_from(must_link, cannot_link, len(points))
        warn_if_reindexed(X, links)
        links += links_from_values(same, apart, len(points))
        parameters, start = self._settings()
        problem = Problem(points, links, seed_from(self.random_state), start, name=row_name)
        result = finish(find(self._algorithm).steps(problem, parameters, Control()))
        assert isinstance(result, Clustering)
        self.labels_, self.inertia_, self.n_iter_ = result.labels, result.sse, result.iterations
        for name in self._extras:
            setattr(self, f"{name}_", getattr(result, name))
        self.cluster_centers_: Floats = centres_of(result, points)
        if result.centres is None:
            self._rows = points.copy()
        self.broken_links_ = links[links.broken_by(result.labels)].triples()
        # For a soft method, broken links are part of the answer.
        about_broken_links = link_notes(problem, None, result.labels)
        for note in result.notes:
            if note not in about_broken_links:
                warnings.warn(str(note), stacklevel=2)
        return self

    def predict(self, X: ArrayLike) -> Ints:
        """The cluster of the nearest row of `fit`."""
        check_is_fitted(self)
        why = "This %(name)s was pickled before knnlab 1.2, without its rows: fit it again first."
        check_is_fitted(self, "_rows", msg=why)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        return nearest_labels(self._rows, self.labels_, points)

    def _settings(self, **changes: object) -> tuple[Parameters, Floats | None]:
        """The parameters, and the centres to start from if they are given."""
        kind = find(self._algorithm).parameters
        return parameters_from(kind, vars(self) | changes, "n_clusters"), None


@dataclass(repr=False, eq=False)
class CentreClusterer(Clusterer):
    n_clusters: int = ClusterParameters.k

    def predict(self, X: ArrayLike) -> Ints:
        """The cluster of each row's nearest centre. New rows have no links, so on the rows of
        `fit` this can differ from `labels_`."""
        check_is_fitted(self)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        weights = getattr(self, "feature_weights_", None)
        centres = stretched(self.cluster_centers_, weights)
        return nearest_centres(stretched(points, weights), centres)

    def __setstate__(self, state: dict[str, Any]) -> None:
        state.pop("_clustering", None)  # version 1.0 pickled its whole result
        super().__setstate__(state)


@dataclass(repr=False, eq=False, kw_only=True)
class LloydClusterer(CentreClusterer):
    init: str | ArrayLike = CentreParameters.init
    n_init: int = CentreParameters.restarts
    max_iter: int = CentreParameters.max_iterations

    def _settings(self, **changes: object) -> tuple[Parameters, Floats | None]:
        if isinstance(self.init, str):
            # scikit-learn's spelling is accepted too.
            return super()._settings(init=self.init.replace("k-means", "kmeans"), **changes)
        parameters, _ = super()._settings(init=CentreParameters.init, **changes)
        return parameters, centres_from(self.init, self.n_clusters, self.n_features_in_)
