"""What every algorithm declares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Any

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.core.narration.steps import Steps
from knnlab.core.options import Parameters
from knnlab.core.predictor import ExplainingPredictor, Predictor, TrainingSet
from knnlab.core.problem import Problem, Result
from knnlab.i18n import Message, Text, msg


class Task(StrEnum):
    CLASSIFY = "classify"
    CLUSTER = "cluster"


class LinkUse(Enum):
    IGNORED = auto()
    HARD = auto()
    SOFT = auto()


@dataclass(frozen=True)
class Line:
    """A line of pseudo-code."""

    text: Message
    depth: int = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Algorithm:
    key: str
    title: Message
    summary: Message  # one sentence, for the picker's tooltip and the command's help
    purpose: Text = ""  # what it is for, in a few words under its name in the picker
    task: Task
    parameters: type[Parameters]
    pseudocode: Mapping[str, Line]
    steps: Callable[[Problem, Any, Control], Steps[Result]]
    links: LinkUse = LinkUse.IGNORED
    takes_start: bool = False  # reads `Problem.start`, so centres can be placed by hand
    advanced: bool = False  # the picker folds it away
    unlinked: "Algorithm | None" = None  # how it is named and written while there is no link
    gives_labels: bool = True  # False for a study, such as propagation, that labels nothing
    predictor: type[Predictor] | None = None  # gives the decision map and the Risks tab
    chooses: tuple[str, ...] = ()  # options that it finds itself: their values only steer the map
    takes_groups: bool = False  # reads `Problem.fold_groups`
    takes_sparse: bool = False  # is quick on `SparseRows`; other methods are given an array
    makes_teams: bool = False  # its clusters are listed by name, and can be drawn again
    strategy: str | None = None  # of asking about pairs, if it has one of its own

    @property
    def explains(self) -> bool:
        """Whether it can say why any query gets its class, as the Neighbours tab does."""
        return self.predictor is not None and issubclass(self.predictor, ExplainingPredictor)

    def shown_with(self, links: Links) -> "Algorithm":
        """The method whose name and pseudo-code are shown: without links, COP is k-means."""
        return self.unlinked if self.unlinked and not links.active.any() else self

    def title_with(self, links: Links) -> Message:
        """Its name beside other methods, where COP cannot be called k-means."""
        shown = self.shown_with(links)
        return shown.title if shown.key == self.key else self.title

    def trained(self, training: TrainingSet, parameters: Parameters) -> Predictor:
        if self.predictor is None:
            raise InputError(msg("“{method}” cannot classify new points.", method=self.title))
        return self.predictor(training, parameters)
