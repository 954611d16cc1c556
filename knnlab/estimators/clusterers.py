"""The clustering methods as scikit-learn estimators."""

from dataclasses import KW_ONLY, dataclass, field

from knnlab.core.methods.balanced import BalancedParameters
from knnlab.core.methods.cop import CopParameters
from knnlab.core.methods.hierarchical import HierarchicalParameters
from knnlab.core.methods.medoids.solver import MedoidParameters
from knnlab.core.methods.mpck import MpckParameters
from knnlab.core.methods.pck import PckParameters
from knnlab.core.methods.search import SearchParameters
from knnlab.core.methods.spectral.solver import SpectralParameters
from knnlab.estimators.base import CentreClusterer, Clusterer, LloydClusterer


class FixedKMeans(LloydClusterer):
    """K-means in which each linked point is given its cluster once, before the first iteration.

    Every link is kept.

    Parameters
    ----------
    {n_clusters}
    {starts}
    {random_state}

    Attributes
    ----------
    {clustering}

    Examples
    --------
    >>> FixedKMeans(2).fit([[0], [1], [10], [11]], must_link=[(1, 2)]).broken_links_
    []
    """

    _algorithm = "fixed"


@dataclass(repr=False, eq=False, kw_only=True)
class COPKMeans(LloydClusterer):
    """K-means in which each point takes the nearest centre that its links allow.

    The method of Wagstaff et al. (2001). Every link is kept; without links it is plain k-means.

    Parameters
    ----------
    {n_clusters}
    {starts}
    dead_end : {"repair", "stop"}, default="repair"
        When no centre is allowed: repair the assignment, or raise `UndecidedError`.
    group_by : {"first", "mean"}, default="first"
        Whether a must-linked group follows its first row or its mean.
    {random_state}

    Attributes
    ----------
    {clustering}

    Examples
    --------
    >>> model = COPKMeans(2, init=[[0], [11]])
    >>> model.fit_predict([[0], [1], [10], [11]], must_link=[(1, 2)]).tolist()
    [0, 0, 0, 1]
    """

    _algorithm = "cop"

    dead_end: str = CopParameters.dead_end
    group_by: str = CopParameters.group_by


@dataclass(repr=False, eq=False, kw_only=True)
class ConstrainedKMedoids(LloydClusterer):
    """Clusters around k of the rows, the medoids, which become `cluster_centers_`.

    Parameters
    ----------
    {n_clusters}
    {starts}
    literal : bool, default=False
        Run the textbook's method, which can break links. Otherwise every link is kept.
    {random_state}

    Attributes
    ----------
    {clustering}

    Examples
    --------
    >>> ConstrainedKMedoids(1).fit([[0], [1], [10]]).cluster_centers_.tolist()
    [[1.0]]
    """

    _algorithm = "medoids"

    literal: bool = MedoidParameters.literal


@dataclass(repr=False, eq=False)
class ConstrainedSpectral(Clusterer):
    """Spectral clustering of αS + (1 − α)Q, for similarities S and links Q. It may break links.

    Parameters
    ----------
    {n_clusters}
    alpha : float, optional
        From 0.01 to 1, which ignores the links. By default the best of several is kept.
    width : float, optional
        The σ of the Gaussian similarity. By default each point has its own.
    n_neighbors : int, default=0
        How many nearest points each is joined to. 0 chooses by the size of the table.
    convention : {"signed", "filled", "positive"}, default="signed"
        Q for (must-link, cannot-link, other pair): (1, −1, 0), (1, −1, S) or (1, 0, S).
    propagate : bool, default=True
        Whether Q holds the implied links too.
    n_init : int, default=10
        How many starts the final k-means tries.
    {random_state}

    Attributes
    ----------
    {clustering}
    embedding_ : ndarray of shape (n_samples, n_clusters)
        The coordinates in which the clusters were found.

    Examples
    --------
    >>> ConstrainedSpectral(2).fit([[0], [1], [10], [11]]).inertia_
    1.0
    """

    _algorithm = "spectral"
    _extras = ("embedding",)

    n_clusters: int = SpectralParameters.k
    _: KW_ONLY
    alpha: float | None = SpectralParameters.alpha
    width: float | None = SpectralParameters.width
    n_neighbors: int = SpectralParameters.neighbours
    convention: str = SpectralParameters.convention
    propagate: bool = SpectralParameters.propagate
    n_init: int = SpectralParameters.restarts


@dataclass(repr=False, eq=False, kw_only=True)
class PCKMeans(LloydClusterer):
    """K-means that may break a link, at a price that follows its weight (Basu et al., 2004).

    The links may contradict each other: `broken_links_` are the ones to review.

    Parameters
    ----------
    {n_clusters}
    {starts}
    {prices}
    pilot : bool, default=True
        On a large table, start from the best of several short runs on a sample.
    {random_state}

    Attributes
    ----------
    {clustering}

    Examples
    --------
    >>> PCKMeans(2).fit([[0], [1], [10], [11]], must_link=[(1, 2, 0.01)]).broken_links_
    [(1, 2, 'ML')]
    """

    _algorithm = "pck"

    link_weight: float = PckParameters.link_weight
    propagate: bool = PckParameters.propagate
    pilot: bool = PckParameters.pilot


@dataclass(repr=False, eq=False, kw_only=True)
class MPCKMeans(PCKMeans):
    """`PCKMeans` that also learns a weight for each feature (Bilenko et al., 2004).

    Here `n_init` is 10 by default.

    Parameters
    ----------
    {n_clusters}
    {starts}
    {prices}
    {random_state}

    Attributes
    ----------
    {clustering}
    feature_weights_ : ndarray of shape (n_features,)
        The metric of `predict`: a squared distance is Σ weight × difference².

    Examples
    --------
    >>> model = MPCKMeans(2).fit([[0, 0], [0, 9], [1, 0], [1, 9]], must_link=[(0, 1), (2, 3)])
    >>> int(model.feature_weights_.argmax())
    0
    """

    _algorithm = "mpck"
    _extras = ("feature_weights",)

    n_init: int = MpckParameters.restarts
    pilot: bool = field(default=False, init=False)  # no argument here: the restarts do its job


@dataclass(repr=False, eq=False, kw_only=True)
class SearchKMeans(CentreClusterer):
    """A local search for the lowest sum of squares that keeps every link.

    Parameters
    ----------
    {n_clusters}
    effort : float, default=1.0
        How long to search: 2 allows twice the usual work.
    {random_state}

    Attributes
    ----------
    {clustering}

    Examples
    --------
    >>> SearchKMeans(2).fit([[0], [1], [10], [11]], cannot_link=[(0, 3)]).inertia_
    1.0
    """

    _algorithm = "search"

    effort: float = SearchParameters.effort


@dataclass(repr=False, eq=False)
class ConstrainedAgglomerative(Clusterer):
    """Hierarchical clustering that merges the two nearest clusters that no cannot-link parts.

    Cannot-links can stop the merging above `n_clusters`: it then warns. `n_iter_` counts merges.

    Parameters
    ----------
    n_clusters : int, optional
        How many clusters to make. By default the tree is cut in its largest gap.
    linkage : {"average", "complete", "single", "ward"}, default="average"
        How the distance between two clusters is measured.
    {random_state}

    Attributes
    ----------
    {clustering}

    Examples
    --------
    >>> ConstrainedAgglomerative().fit_predict([[0], [1], [10], [11]]).tolist()
    [0, 0, 1, 1]
    """

    _algorithm = "hierarchical"

    n_clusters: int | None = HierarchicalParameters.k
    _: KW_ONLY
    linkage: str = HierarchicalParameters.linkage


@dataclass(repr=False, eq=False)
class SpreadClustering(Clusterer):
    """Clustering that carries the links along the graph of nearest neighbours.

    Every link is kept if all can be; otherwise few are broken, and `broken_links_` names them.

    Parameters
    ----------
    n_clusters : int, optional
        How many clusters to make. By default the links decide.
    along : {"neighbours", "likeness"}, default="neighbours"
        "likeness" compares each row with the linked ones, as sorting by pages does. It serves only
        without `n_clusters`.
    {random_state}

    Attributes
    ----------
    {clustering}
    doubt_ : ndarray of shape (n_samples,)
        How unsure each row's cluster is, from 0 for a linked row to 1.

    Examples
    --------
    >>> SpreadClustering().fit_predict([[0], [1], [10], [11]], cannot_link=[(0, 3)]).tolist()
    [0, 0, 1, 1]
    """

    _algorithm = "spread"
    _extras = ("doubt",)

    n_clusters: int | None = None
    _: KW_ONLY
    along: str = "neighbours"


@dataclass(repr=False, eq=False, kw_only=True)
class BalancedKMeans(CentreClusterer):
    """Clusters of bounded sizes that keep every link, either similar or mixed.

    Sizes or links that cannot hold raise `InfeasibleError`. `predict` ignores the sizes.

    Parameters
    ----------
    n_clusters : int or None, default=3
        How many clusters to make. None takes the fewest that `size_max` allows, or else the
        most that `size_min` does.
    size_min, size_max : int, optional
        Bounds on every cluster. With neither, sizes differ by 1 at most.
    mix : bool, default=False
        Make each cluster a small copy of the whole, with like means and spreads. A column with
        two values is a category, and is dealt evenly.
    n_init : int, default=10
        How many starts to try. The best is kept.
    {random_state}

    Attributes
    ----------
    {clustering}

    Examples
    --------
    >>> BalancedKMeans(2).fit([[0], [1], [2], [11]]).inertia_
    41.0
    >>> BalancedKMeans(2, mix=True).fit([[0], [1], [10], [11]]).cluster_centers_.tolist()
    [[5.5], [5.5]]
    """

    _algorithm = "balanced"

    size_min: int | None = BalancedParameters.min_size
    size_max: int | None = BalancedParameters.max_size
    mix: bool = BalancedParameters.mix
    n_init: int = BalancedParameters.restarts


# By algorithm. Plain k-means is COPKMeans without links.
ESTIMATORS: dict[str, type[Clusterer]] = {
    "kmeans": COPKMeans,
    "fixed": FixedKMeans,
    "cop": COPKMeans,
    "medoids": ConstrainedKMedoids,
    "spectral": ConstrainedSpectral,
    "pck": PCKMeans,
    "mpck": MPCKMeans,
    "search": SearchKMeans,
    "hierarchical": ConstrainedAgglomerative,
    "spread": SpreadClustering,
    "balanced": BalancedKMeans,
}
