"""A lab for k-nearest neighbours and for clustering with pairwise constraints.

The public names load on first use, so that the window starts without scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.2.0"

_HOMES = {
    "knnlab.core.errors": ("InfeasibleError", "UndecidedError"),
    "knnlab.estimators.classifier": ("KNNClassifier",),
    "knnlab.estimators.clusterers": (
        "BalancedKMeans",
        "COPKMeans",
        "ConstrainedAgglomerative",
        "ConstrainedKMedoids",
        "ConstrainedSpectral",
        "FixedKMeans",
        "MPCKMeans",
        "PCKMeans",
        "SearchKMeans",
        "SpreadClustering",
    ),
    "knnlab.export.learning": ("learning_curve",),
    "knnlab.library.dataset": ("load",),
    "knnlab.library.questioner": ("Questioner",),
    "knnlab.library.studies": ("check_constraints", "choose_clusters", "choose_k"),
}

if TYPE_CHECKING:
    from knnlab.core.errors import InfeasibleError as InfeasibleError
    from knnlab.core.errors import UndecidedError as UndecidedError
    from knnlab.estimators.classifier import KNNClassifier as KNNClassifier
    from knnlab.estimators.clusterers import BalancedKMeans as BalancedKMeans
    from knnlab.estimators.clusterers import ConstrainedAgglomerative as ConstrainedAgglomerative
    from knnlab.estimators.clusterers import ConstrainedKMedoids as ConstrainedKMedoids
    from knnlab.estimators.clusterers import ConstrainedSpectral as ConstrainedSpectral
    from knnlab.estimators.clusterers import COPKMeans as COPKMeans
    from knnlab.estimators.clusterers import FixedKMeans as FixedKMeans
    from knnlab.estimators.clusterers import MPCKMeans as MPCKMeans
    from knnlab.estimators.clusterers import PCKMeans as PCKMeans
    from knnlab.estimators.clusterers import SearchKMeans as SearchKMeans
    from knnlab.estimators.clusterers import SpreadClustering as SpreadClustering
    from knnlab.export.learning import learning_curve as learning_curve
    from knnlab.library.dataset import load as load
    from knnlab.library.questioner import Questioner as Questioner
    from knnlab.library.studies import check_constraints as check_constraints
    from knnlab.library.studies import choose_clusters as choose_clusters
    from knnlab.library.studies import choose_k as choose_k
else:
    __all__ = [name for names in _HOMES.values() for name in names]

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(home), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]
