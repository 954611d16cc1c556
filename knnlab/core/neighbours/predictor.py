"""The nearest neighbours' answers for the decision map, the Risks tab and the Neighbours tab."""

from collections.abc import Callable
from functools import lru_cache

from knnlab.core.arrays import Floats, Ints
from knnlab.core.control import Control
from knnlab.core.neighbours.classifier import Classifier
from knnlab.core.neighbours.explanation import Explanation
from knnlab.core.neighbours.metrics import METRICS
from knnlab.core.neighbours.parameters import KNNParameters
from knnlab.core.neighbours.regions import decision_regions
from knnlab.core.predictor import ExplainingPredictor, Grid, Reasons, Regions, TrainingSet
from knnlab.i18n import Message, joined, msg

_classifier = lru_cache(1)(Classifier.of)  # so that the search trees outlive a change of k


class NeighbourPredictor(ExplainingPredictor):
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
