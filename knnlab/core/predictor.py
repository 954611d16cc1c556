"""A trained classifier: what the decision map, the Risks tab and the Neighbours tab ask."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.control import Control
from knnlab.core.errors import TooFewPointsError
from knnlab.core.narration.exhibits import Overlay, Table
from knnlab.core.problem import Problem, Role
from knnlab.i18n import Message, msg

# `across` (width, d) and `up` (height, d): a pixel is at `across[x] + up[y]`.
Grid = tuple[Floats, Floats]


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The labelled points to learn from. It stays the same object while only options change."""

    points: Floats
    labels: Ints  # indexes into `class_names`
    class_names: tuple[str, ...]
    rows: Ints  # the numbers by which the caller knows the points
    categorical: tuple[int, ...] = ()  # the columns that hold codes, which only agree or differ

    def __post_init__(self) -> None:
        if not len(self.points):
            raise TooFewPointsError(
                msg("There are no labelled points to learn from. Give some points a class.")
            )

    @classmethod
    def of(cls, problem: Problem) -> Self:
        rows = problem.rows_with(Role.DATA)
        points, labels = problem.points[rows], problem.classes[rows]
        return cls(points, labels, problem.class_names, rows, tuple(problem.categories))


class Regions(NamedTuple):
    labels: Ints  # (height, width)
    support: Floats | None = None  # the winner's share of the vote


class Reasons(NamedTuple):
    """Why a query gets its class."""

    label: int
    remarks: Message
    table: Table | None = None
    overlays: tuple[Overlay, ...] = ()


def every_pixel(grid: Grid, predict: Callable[[Floats], Ints], control: Control) -> Regions:
    across, up = grid
    lines = []
    for offset in up:
        control.check()
        lines.append(predict(across + offset))
    return Regions(np.array(lines))


class Predictor(ABC):
    """A trained classifier: making one is the learning phase. Queries are in its points' space."""

    def __init__(self, training: TrainingSet, parameters: Any) -> None:
        self.training, self.parameters = training, parameters

    @abstractmethod
    def predict(self, queries: Floats, control: Control) -> Ints:
        """The class of each query."""

    def regions(self, grid: Grid, control: Control, *, with_support: bool) -> Regions:
        """The class of each pixel. Override it if there is a quicker way than asking at each."""
        return every_pixel(grid, lambda pixels: self.predict(pixels, control), control)

    @staticmethod
    def why_no_map(parameters: Any) -> Message | None:
        """A sentence, if a map would mislead under these options."""
        return None


class ExplainingPredictor(Predictor):
    @abstractmethod
    def explain(self, query: Floats, name: Callable[[int], str]) -> Reasons:
        """Why the query gets its class. `name` names a point by its number in `training.rows`."""
