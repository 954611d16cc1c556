"""From a lab to its exercise. The same lab always gives the same one."""

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.methods import find
from knnlab.document.model import Document
from knnlab.document.run import Prepared
from knnlab.exercises import KEYS
from knnlab.exercises.exercise import Exercise
from knnlab.exercises.knn import knn_exercise
from knnlab.exercises.lloyd import lloyd_exercise
from knnlab.i18n import listing, msg

# Beyond these, plain Python takes too long to be checked at each save.
MOST_ROWS, MOST_VALUES = 5000, 200_000


def make_exercise(document: Document, control: Control) -> Exercise:
    if document.settings.algorithm not in KEYS:
        titles = listing([msg("“{label}”", label=find(key).title) for key in KEYS])
        raise InputError(msg("There are exercises only for {methods}.", methods=titles))
    prepared = Prepared.of(document)
    prepared.check()
    count, width = prepared.problem.points.shape
    width += sum(map(len, prepared.problem.categories.values()))
    if count > MOST_ROWS or count * width > MOST_VALUES:
        raise InputError(
            msg(
                "This table is too large for plain Python. An exercise takes at most "
                "{rows} rows and {values} values.",
                rows=MOST_ROWS,
                values=MOST_VALUES,
            )
        )
    if document.settings.algorithm == "knn":
        return knn_exercise(prepared)
    return lloyd_exercise(prepared, control)
