"""The options of the two nearest-neighbour algorithms."""

from dataclasses import dataclass

from knnlab.core.errors import InputError
from knnlab.core.options import Parameters, option
from knnlab.i18n import msg

METRICS = {
    "euclidean": msg("Euclidean"),
    "manhattan": msg("Manhattan"),
    "chebyshev": msg("Chebyshev"),
}
MAX_K = 1_000_000


@dataclass(frozen=True, kw_only=True)
class KNNParameters(Parameters):
    k: int = option(
        5,
        msg("Neighbours, k"),
        msg("How many of the nearest training points vote."),
        minimum=1,
        maximum=MAX_K,
        slider=(1, 49),
        main=True,
    )
    metric: str = option(
        "euclidean",
        msg("Distance"),
        msg(
            "Euclidean is the straight line, Manhattan adds the gaps along the axes, "
            "and Chebyshev takes the largest gap."
        ),
        choices=METRICS,
    )
    weights: str = option(
        "uniform",
        msg("Votes"),
        msg("Whether each neighbour has one vote, or a vote of 1 divided by its distance."),
        choices={"uniform": msg("One each"), "distance": msg("By inverse distance")},
    )
    ties: str = option(
        "nearest",
        msg("Tied vote"),
        msg(
            "Which of the tied classes wins: the one with the nearest neighbour, "
            "or the last or first by name."
        ),
        choices={
            "nearest": msg("Nearest neighbour’s class"),
            "last": msg("Last class by name"),
            "first": msg("First class by name"),
        },
    )


@dataclass(frozen=True, kw_only=True)
class ChooseKParameters(KNNParameters):
    method: str = option(
        "kfold",
        msg("Validation"),
        msg("Which points are hidden from the training set to test each k."),
        choices={
            "holdout": msg("Hold-out (80/20)"),
            "kfold": msg("5 folds"),
            "loo": msg("Leave one out"),
        },
        main=True,
    )
    k_min: int = option(1, msg("Smallest k"), msg("The first k to try."), minimum=1, maximum=MAX_K)
    k_max: int = option(49, msg("Largest k"), msg("The last k to try."), minimum=1, maximum=MAX_K)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.k_min > self.k_max:
            raise InputError(
                msg(
                    "The smallest k, {low}, is above the largest k, {high}.",
                    low=self.k_min,
                    high=self.k_max,
                )
            )
