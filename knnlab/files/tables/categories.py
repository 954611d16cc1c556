"""From a column of cells to a feature of categories."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from knnlab.core.arrays import NONE, Floats
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document.categories import spelling_key
from knnlab.files import limits
from knnlab.files.tables.cells import Cells
from knnlab.files.tables.classes import read_classes
from knnlab.files.tables.text import quoted
from knnlab.i18n import Message, msg


def read_categories(name: str, cells: Cells, control: Control) -> tuple[Floats, tuple[str, ...]]:
    """Each row's code, or NaN, and the names in order. They are read as classes are."""
    try:
        codes, classes = read_classes(name, cells, control)
    except InputError as error:
        raise InputError(
            msg(
                "Column “{name}” has more different values than the limit of {n} categories. "
                "Leave it out of the features.",
                name=name,
                n=limits.MAX_CLASSES,
            )
        ) from error
    names = [each.name for each in classes]
    keys = list(map(spelling_key, names))
    if set(keys) == {"false", "true"}:  # however each is spelt
        codes = np.array([*(key == "true" for key in keys), NONE])[codes]
        names = [names[keys.index("false")], names[keys.index("true")]]
    return np.where(codes == NONE, np.nan, codes), tuple(names)


def category_remarks(categories: Mapping[str, Sequence[str]], rows: int) -> Iterator[Message]:
    if categories:
        yield msg("Compared as categories, alike or not: {names}.", names=quoted(list(categories)))
    for feature, names in categories.items():
        if len(names) > max(2, 0.8 * rows):
            yield msg(
                "Nearly every row has its own category in “{name}”, so it tells little.",
                name=feature,
            )
        first = {spelling_key(name): name for name in reversed(names)}
        if twin := next((name for name in names if first[spelling_key(name)] != name), None):
            yield msg(
                "“{one}” and “{other}” are two categories of “{name}”. If they are the same, "
                "correct the table.",
                one=first[spelling_key(twin)],
                other=twin,
                name=feature,
            )
