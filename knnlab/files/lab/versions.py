"""Bringing the parsed JSON of an older lab file up to the current version of the format."""

from collections.abc import Iterator
from typing import Any

from knnlab.core.algorithm import Task
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.core.methods import KEYS
from knnlab.files.lab.blocks import read_links
from knnlab.files.lab.changes import StoredLesson
from knnlab.files.lab.typed import Json, require, require_keys, typed
from knnlab.i18n import msg

VERSION = 3

# The keys that each version added, with the values that an earlier file stands for.
_NEW_IN_2: Json = {
    "column_order": [],
    "categories": {},
    "text_column": None,
    "word_weights": None,
    "grid": None,
    "cluster_names": [],
    "skipped": [],
    "lesson": None,
}
_VIEW_NEW_IN_2 = {
    "reduction": "pca",
    "places": None,
    "show_links": True,
    "show_trails": True,
    "show_pictures": True,
    "snap": False,
}
_NEW_IN_3: Json = {"spellings": [], "file_marks": []}
# Version 2 counted steps about the links even when there were none. By method, their numbers.
_IDLE_STEPS_IN_2 = {"cop": [0], "fixed": [1], "spectral": [2, 3]}
_OPTIONAL: Json = {"spot_check": None}  # in any version


def upgraded(keys: Json) -> Json:
    """The keys as the current version has them, without `version`."""
    version = typed(keys.pop("version", None), int, "version")
    require(version >= 1, "version")
    if version > VERSION:
        raise InputError(
            msg(
                "The lab file is from a newer knnlab (format {found}; this one reads up to "
                "{known}). Update knnlab to open it.",
                found=str(version),
                known=VERSION,
            )
        )
    for migration in (_from_version_1, _from_version_2)[version - 1 :]:
        keys = migration(keys)
    return _OPTIONAL | keys


def _from_version_1(keys: Json) -> Json:
    settings = typed(keys.get("settings"), Json, "settings")
    options = typed(settings.get("options"), dict[str, Json], "settings.options")
    # Without a k, version 1 made 3 clusters. Now some methods would choose their own number.
    if KEYS.get(str(settings.get("algorithm"))) is Task.CLUSTER:
        options["cluster"] = {"k": 3} | options.get("cluster", {})
    view = typed(keys.get("view"), Json, "view") | _VIEW_NEW_IN_2
    settings |= {"options": options, "group": None}
    return keys | _NEW_IN_2 | {"settings": settings, "view": view}


def _from_version_2(keys: Json) -> Json:
    for key in ("word_weights", "grid"):
        require(key in keys, key)
    weights = grid = None
    for lab in _labs(keys):
        if "settings" in lab:
            lab["settings"] = typed(lab["settings"], Json, "settings") | {"automatic": []}
        if "word_weights" in lab or "grid" in lab:
            weights = typed(lab.pop("word_weights", weights), list[float] | None, "word_weights")
            grid = typed(lab.pop("grid", grid), dict[str, int] | None, "grid")
            lab["source"] = _source(weights, grid)
        if "cluster_names" in lab:
            entries = typed(lab["cluster_names"], list[Json], "cluster_names")
            for each in entries:
                require_keys(each, ("id", "name"), "cluster_names")
            lab["cluster_names"] = {str(each["id"]): each["name"] for each in entries}
        if places := typed(lab.get("view", {}), Json, "view").get("places"):
            xy = typed(typed(places, Json, "view.places").get("xy"), list[Any], "view.places")
            places["xy"] = [xy[at : at + 2] for at in range(0, len(xy), 2)]
    _renumber_steps(keys)
    return keys | _NEW_IN_3


def _renumber_steps(keys: Json) -> None:
    """Keep the lab and its cards on the step that they showed: the next may give an answer away."""
    whole: Json = {"settings": {}, "view": {}, "links": []}
    for lab in _labs(keys):
        whole |= lab
        view, method = whole["view"], str(whole["settings"].get("algorithm"))
        if not (step := typed(view.get("step"), int | None, "view.step")):
            continue
        if method in _IDLE_STEPS_IN_2 and not read_links(whole["links"], Links.of()).active.any():
            is_hidden = (method, view.get("level")) == ("fixed", "iteration")  # it was a phase
            step -= 0 if is_hidden else sum(idle < step for idle in _IDLE_STEPS_IN_2[method])
        lab["view"] = view | {"step": step}


def _source(weights: list[float] | None, grid: Json | None) -> Json:
    if weights is not None:
        return {"kind": "words", "weights": weights, "plain": True}
    return {"kind": "columns"} if grid is None else grid | {"kind": "pixels"}


def _labs(keys: Json) -> Iterator[Json]:
    """The keys of the file, then those that each set-up changes, to be upgraded in place."""
    yield keys
    if keys.get("lesson") is not None:
        typed(keys["lesson"], StoredLesson, "lesson")
        for card in keys["lesson"]["cards"]:
            yield from (setup["lab"] for setup in (card["setup"], card["outcome"]) if setup)
