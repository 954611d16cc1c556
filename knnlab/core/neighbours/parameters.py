"""The options that the two nearest-neighbour algorithms share."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from knnlab.core.neighbours.metrics import METRICS
from knnlab.core.options import Parameters, option
from knnlab.i18n import msg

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
        choices={key: metric.title for key, metric in METRICS.items()},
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


def __getattr__(name: str) -> Any:
    """The old place of `ChooseKParameters`, until `library.script` has left it."""
    if name != "ChooseKParameters":
        raise AttributeError(name)
    return import_module("knnlab.core.methods.choose_k.parameters").ChooseKParameters
