"""Which points are hidden from the training set, to be tested on, and what is said of it."""

from collections.abc import Iterator

import numpy as np

from knnlab.core.arrays import Ints
from knnlab.core.errors import InputError
from knnlab.core.numerics.folds import FOLDS, TEST_SHARE, folds_of, rows_by_group, stratified_share
from knnlab.core.problem import Problem, Role
from knnlab.i18n import Message, listing, msg, plural


def held_out_rows(problem: Problem, method: str, share: float = TEST_SHARE) -> list[Ints]:
    """The rows of each fold. Leave-one-out has one list, whose rows or groups hide in turn."""
    data, validation = problem.rows_with(Role.DATA), problem.rows_with(Role.VALIDATION)
    if method == "holdout" and len(data) and len(validation):
        return [validation]
    if len(data) < 2:
        raise InputError(msg("Choosing k needs at least two labelled points to learn from."))
    groups = None if problem.fold_groups is None else problem.fold_groups[data]
    if method == "loo":
        return [data if groups is None else data[np.concatenate(rows_by_group(groups))]]
    if method == "holdout":
        return [data[stratified_share(problem.classes[data], groups, share, problem.seed)]]
    return [data[fold] for fold in folds_of(problem.classes[data], groups, problem.seed)]


class Split:
    """The labelled points of a problem, dealt into those that are tested and those that vote."""

    def __init__(self, problem: Problem, method: str, share: float) -> None:
        self.problem, self.method = problem, method
        self.data = problem.rows_with(Role.DATA)
        self.groups = None if problem.fold_groups is None else problem.fold_groups[self.data]
        self.held_out = held_out_rows(problem, method, share)
        self.rows = np.concatenate(self.held_out)  # those that are tested, fold after fold
        self.is_given = self.rows[0] not in self.data  # they are the problem's validation rows

    @property
    def training_size(self) -> int:
        """How many points, at the fewest, are left to learn from while a fold is tested."""
        if self.method == "loo":
            hidden = 1 if self.groups is None else int(np.bincount(self.groups).max())
        else:
            hidden = 0 if self.is_given else max(map(len, self.held_out))
        return len(self.data) - hidden

    def about(self) -> Message:
        """How the tested points were chosen."""
        tested = len(self.rows)
        if self.problem.fold_groups is not None and not self.is_given:
            return self._about_groups(self.problem.fold_groups)
        if self.method == "loo":
            return msg(
                "Each of the {count} labelled points is left out in turn, "
                "and classified by all the others.",
                count=tested,
            )
        if self.method == "kfold":
            return msg(
                "The {count} labelled points are dealt at random into {folds} folds, each with "
                "the same mix of classes. Each fold is tested in turn.",
                count=tested,
                folds=len(self.held_out),
            )
        sizes = {"tested": tested, "known": self.training_size}
        if self.is_given:
            return msg(
                "The points set aside ({tested}) test each k. Their classes are known, "
                "but only the training points ({known}) can be neighbours.",
                **sizes,
            )
        return msg(
            "A test set is drawn at random: {share:.0%} of the labelled points ({tested}). "
            "Only the others ({known}) can be neighbours.",
            share=tested / len(self.data),
            **sizes,
        )

    def _about_groups(self, group_of: Ints) -> Message:
        groups = len(np.unique(group_of[self.data]))
        if self.method == "loo":
            return msg(
                "Each of the {groups} groups is left out in turn, and its points are classified "
                "by the other groups.",
                groups=groups,
            )
        if self.method == "kfold":
            return msg(
                "The {groups} groups are dealt at random into {folds} folds, so that no group is "
                "split. Each fold is tested in turn.",
                groups=groups,
                folds=len(self.held_out),
            )
        return msg(
            "Whole groups ({drawn} out of {groups}) are drawn at random to test each k. "
            "Only the points of the others can be neighbours.",
            drawn=len(np.unique(group_of[self.rows])),
            groups=groups,
        )

    def notes(self) -> Iterator[Message]:
        """Warnings on the split: rare classes, groups on both sides, and too few folds."""
        problem, group_of, count = self.problem, self.problem.fold_groups, len(self.held_out)
        yield from self._about_rare_classes()
        if self.is_given and group_of is not None:
            if len(shared := self.rows[np.isin(group_of[self.rows], group_of[self.data])]):
                yield msg(
                    "Some points set aside share a group with training points, so the scores may "
                    "be too good: {names}.",
                    names=problem.names(shared, limit=4),
                )
        elif self.method == "kfold" and count < FOLDS:
            if group_of is None:
                yield msg("With {count} points, there are only {count} folds.", count=count)
            else:
                yield msg("With {count} groups, there are only {count} folds.", count=count)

    def _about_rare_classes(self) -> Iterator[Message]:
        names, labels = self.problem.class_names, self.problem.classes[self.data]
        groups = None if self.is_given else self.groups
        if groups is not None:  # a class counts once in each group
            labels = np.unique(groups * len(names) + labels) % len(names)
        sizes = np.bincount(labels, minlength=len(names))
        if self.is_given:
            rare = np.setdiff1d(self.problem.classes[self.rows], labels)
        else:
            rare = np.flatnonzero((sizes > 0) & (sizes < (2 if self.method == "loo" else FOLDS)))
        classes = listing([f"{names[each]} ({sizes[each]})" for each in rare[:6]], len(rare))
        if len(rare) and groups is not None:
            yield plural(
                "This class is in too few groups to be tested fairly: {classes}.",
                "These classes are in too few groups to be tested fairly: {classes}.",
                len(rare),
                classes=classes,
            )
        elif len(rare):
            yield plural(
                "This class has too few training points to be tested fairly: {classes}.",
                "These classes have too few training points to be tested fairly: {classes}.",
                len(rare),
                classes=classes,
            )
