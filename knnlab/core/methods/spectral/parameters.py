"""The options of spectral clustering."""

from dataclasses import dataclass

from knnlab.core.clustering import (
    ClusterParameters,
    restarts_option,
)
from knnlab.core.constraints.soft import propagate_option
from knnlab.core.graph.similarity import FULL_GRAPH_POINTS, USUAL_NEIGHBOURS
from knnlab.core.options import option
from knnlab.i18n import msg


@dataclass(frozen=True, kw_only=True)
class SpectralParameters(ClusterParameters):
    alpha: float | None = option(
        None,
        msg("Similarity, α"),
        msg("At 1 the links are ignored. The lower α is, the more they count."),
        minimum=0.01,
        maximum=1,
        slider=(0.01, 1),
        main=True,
        automatic=msg("Automatic"),
    )
    width: float | None = option(
        None,
        msg("Width, σ"),
        msg("The distance at which the similarity of two points has fallen to 0.37."),
        minimum=1e-100,
        automatic=msg("Local to each point"),
    )
    neighbours: int = option(
        0,
        msg("Neighbours in the graph"),
        msg(
            "How many nearest points each is joined to. 0 means all of them up to {limit} "
            "points, and {usual} beyond.",
            limit=FULL_GRAPH_POINTS,
            usual=USUAL_NEIGHBOURS,
        ),
        maximum=1000,
    )
    convention: str = option(
        "signed",
        msg("Cells of Q"),
        msg("What Q holds for a must-link, for a cannot-link, and for any other pair."),
        choices={
            "signed": msg("+1, −1, otherwise 0"),
            "filled": msg("+1, −1, otherwise S"),
            "positive": msg("+1, 0, otherwise S"),
        },
    )
    propagate: bool = propagate_option()
    restarts: int = restarts_option(10)
