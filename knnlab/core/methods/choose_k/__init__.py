"""Choosing k by validation: hide some labelled points, and see which k gets them right."""

from knnlab.core.algorithm import Algorithm, Line, Task
from knnlab.core.methods.choose_k.narration import steps
from knnlab.core.methods.choose_k.solver import ChooseKParameters
from knnlab.core.methods.knn import NeighbourPredictor
from knnlab.i18n import msg

ALGORITHM = Algorithm(
    key="choose_k",
    title=msg("Choose k by validation"),
    summary=msg(
        "Tries each k on labelled points hidden from the training set, and keeps the best."
    ),
    purpose=msg("To find how many neighbours should vote"),
    task=Task.CLASSIFY,
    parameters=ChooseKParameters,
    pseudocode={
        "split": Line(msg("Set labelled points aside for testing")),
        "each": Line(msg("For each value of k")),
        "classify": Line(msg("classify them with the other points"), 1),
        "count": Line(msg("count the share of wrong answers"), 1),
        "choose": Line(msg("Keep the k with the lowest error")),
        "use": Line(msg("Classify the queries with that k")),
    },
    steps=steps,
    predictor=NeighbourPredictor,
    chooses=("k",),
    takes_groups=True,
    takes_sparse=True,
)
