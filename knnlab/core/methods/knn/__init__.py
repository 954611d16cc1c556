"""k nearest neighbours: a query takes the class that most of its nearest points have.

`textbook` has the method in plain Python. The fast arithmetic is in `core.neighbours`.
"""

from collections.abc import Callable
from functools import lru_cache

from knnlab.core.algorithm import Algorithm, Line, Task
from knnlab.core.arrays import Floats, Ints
from knnlab.core.control import Control
from knnlab.core.methods.knn.narration import steps
from knnlab.core.neighbours.classifier import Classifier
from knnlab.core.neighbours.explanation import Explanation
from knnlab.core.neighbours.metrics import METRICS
from knnlab.core.neighbours.parameters import KNNParameters
from knnlab.core.neighbours.regions import decision_regions
from knnlab.core.predictor import ExplainingPredictor, Grid, Reasons, Regions, TrainingSet
from knnlab.i18n import Message, joined, msg

_classifier = lru_cache(1)(Classifier.of)  # so that the search trees outlive a change of k


class NeighbourPredictor(ExplainingPredictor):
    """What the decision map, the Risks tab and the Neighbours tab ask."""

    def __init__(self, training: TrainingSet, parameters: KNNParameters) -> None:
        self.classifier = _classifier(training)
        super().__init__(training, self.classifier.capped(parameters))

    def predict(self, queries: Floats, control: Control) -> Ints:
        return self.classifier.predict(queries, self.parameters, control).labels

    def regions(self, grid: Grid, control: Control, *, with_support: bool) -> Regions:
        return decision_regions(
            self.classifier, self.parameters, grid, control, with_support=with_support
        )

    @staticmethod
    def why_no_map(parameters: KNNParameters) -> Message | None:
        if METRICS[parameters.metric].outline is not None:
            return None
        return msg("The map is hidden: with this distance, a class covers no area of its own.")

    def explain(self, query: Floats, name: Callable[[int], str]) -> Reasons:
        why = Explanation(self.classifier, query, self.parameters, name)
        remarks = joined(why.about_ties() or [why.about_votes()])
        return Reasons(why.winner, remarks, why.table, why.overlays)


ALGORITHM = Algorithm(
    key="knn",
    title=msg("k nearest neighbours"),
    summary=msg("Gives each query the class that most of its k nearest training points have."),
    purpose=msg("To find the class of a new point"),
    task=Task.CLASSIFY,
    parameters=KNNParameters,
    pseudocode={
        "learn": Line(msg("Learning: store the labelled points")),
        "each": Line(msg("Use: for each point to classify")),
        "measure": Line(msg("measure its distance to every stored point"), 1),
        "sort": Line(msg("sort the points by distance"), 1),
        "nearest": Line(msg("keep the k nearest"), 1),
        "vote": Line(msg("count their votes for each class"), 1),
        "decide": Line(msg("give it the class with the most votes"), 1),
        "done": Line(msg("Return the classes")),
    },
    steps=steps,
    predictor=NeighbourPredictor,
    takes_sparse=True,
)
