"""Spoiling a training set on purpose, and measuring the harm on a clean test sample.

The edits touch only labelled data rows, never the test sample. They draw from the document's
seed and its labels: the same document gives the same edit, and a second edit draws afresh.
"""

import zlib
from dataclasses import dataclass

import numpy as np

from knnlab.core.arrays import NONE, Ints
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.numerics.folds import TEST_SHARE, stratified_share
from knnlab.core.predictor import TrainingSet
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import Document
from knnlab.document.run import Prepared
from knnlab.document.space import Space, fold_groups
from knnlab.i18n import msg


def labelled_rows(document: Document, role: Role) -> Ints:
    """The labelled rows of this role, but for those that a run leaves out for a missing value."""
    is_labelled = (document.roles == role) & (document.labels != NONE)
    return np.flatnonzero(is_labelled & Space.of(document).usable)


def set_aside_test_sample(document: Document, share: float = TEST_SHARE) -> Document:
    """A share of the training points, with the same mix of classes, become validation rows."""
    training = labelled_rows(document, Role.DATA)
    if len(training) < 2:
        raise InputError(msg("A test sample needs at least two labelled points."))
    groups = fold_groups(document)
    groups = None if groups is None else groups[training]
    fold = stratified_share(document.labels[training], groups, share, document.settings.seed)
    return edits.set_role(document, training[fold], Role.VALIDATION)


def mislabel(document: Document, share: float) -> Document:
    """Give a share of the training points another class, drawn among those in use."""
    classes = np.flatnonzero(np.bincount(document.labels[document.labels != NONE]))
    if len(classes) < 2:
        raise InputError(msg("Mislabelling needs points of at least two classes."))
    rng = _generator(document)
    rows = _draw(labelled_rows(document, Role.DATA), share, rng)
    # Going 1 to m − 1 steps round the m classes reaches each other class equally often.
    shift = rng.integers(1, len(classes), len(rows))
    wrong = classes[(np.searchsorted(classes, document.labels[rows]) + shift) % len(classes)]
    return edits.relabel(document, rows, wrong)


def thin(document: Document, among: Ints, share: float) -> Document:
    """Delete a share of the training points that are `among` some rows, such as a region's."""
    rows = np.intersect1d(labelled_rows(document, Role.DATA), among, assume_unique=True)
    return edits.delete_points(document, _draw(rows, share, _generator(document)))


def thin_class(document: Document, label: int, share: float) -> Document:
    return thin(document, np.flatnonzero(document.labels == label), share)


def _generator(document: Document) -> np.random.Generator:
    return np.random.default_rng([document.settings.seed, zlib.crc32(document.labels.tobytes())])


def _draw(rows: Ints, share: float, rng: np.random.Generator) -> Ints:
    """A random share of the rows, and at least one."""
    if not 0 < share <= 1:
        raise InputError(msg("The share must be above 0 and at most 1."))
    if not len(rows):
        raise InputError(msg("There is no training point there."))
    return rng.choice(rows, max(1, round(share * len(rows))), replace=False)


@dataclass(frozen=True, eq=False)
class TestScores:
    """The test sample's results, one entry a class."""

    right: Ints
    tested: Ints

    @property
    def accuracy(self) -> float:
        return float(self.right.sum() / self.tested.sum())


def mark_test_sample(document: Document, control: Control | None = None) -> TestScores:
    """Classify the validation rows of a classification document, with its method and options."""
    prepared = Prepared.of(document)
    prepared.check()
    problem, settings = prepared.problem, document.settings
    tested = problem.rows_with(Role.VALIDATION)
    if not len(tested):
        raise InputError(msg("Set a test sample aside first."))
    predictor = settings.method.trained(TrainingSet.of(problem), settings.parameters)
    given, count = problem.classes[tested], len(document.classes)
    is_right = predictor.predict(problem.points[tested], control or Control()) == given
    return TestScores(
        np.bincount(given[is_right], minlength=count), np.bincount(given, minlength=count)
    )
