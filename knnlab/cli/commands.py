"""The module of each command. Opening the window loads none of them."""

from types import ModuleType

from knnlab.cli import (
    animate,
    choose_clusters,
    choose_k,
    classify,
    cluster,
    constraints,
    curve,
    exercise,
    figure,
    inspect,
    sample,
)

MODULES: dict[str, ModuleType] = {
    "inspect": inspect,
    "sample": sample,
    "classify": classify,
    "choose-k": choose_k,
    "cluster": cluster,
    "choose-clusters": choose_clusters,
    "constraints": constraints,
    "curve": curve,
    "figure": figure,
    "animate": animate,
    "exercise": exercise,
}
