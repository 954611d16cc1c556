"""Bringing the parsed JSON of an older lab file up to the current version of the format."""

from typing import Any

from knnlab.core.algorithm import Task
from knnlab.core.errors import InputError
from knnlab.core.methods import KEYS
from knnlab.files.lab_checks import require, typed
from knnlab.i18n import msg

VERSION = 2

Fields = dict[str, Any]

_VIEW_OF_VERSION_1 = {
    "reduction": "pca",
    "places": None,
    "show_links": True,
    "show_trails": True,
    "show_pictures": True,
    "snap": False,
}


def upgraded(fields: Fields) -> Fields:
    version = fields.get("version")
    require(type(version) is int and version >= 1, "version")
    assert version is not None
    if version > VERSION:
        raise InputError(
            msg(
                "The lab file is from a newer knnlab (format {found}; this one reads up to "
                "{known}). Update knnlab to open it.",
                found=str(version),
                known=VERSION,
            )
        )
    return _from_version_1(fields) if version == 1 else fields


def _from_version_1(fields: Fields) -> Fields:
    settings = typed(fields.get("settings"), "settings", dict)
    options = typed(settings.get("options"), "settings.options", dict)
    # Without a k, version 1 made 3 clusters. Now some methods would choose their own number.
    if KEYS.get(str(settings.get("algorithm"))) is Task.CLUSTER:
        given = typed(options.get("cluster", {}), "settings.options", dict)
        options = options | {"cluster": {"k": 3} | given}
    return fields | {
        "column_order": [],
        "categories": {},
        "text_column": None,
        "word_weights": None,
        "grid": None,
        "cluster_names": [],
        "skipped": [],
        "lesson": None,
        "settings": settings | {"options": options, "group": None},
        "view": typed(fields.get("view"), "view", dict) | _VIEW_OF_VERSION_1,
    }
