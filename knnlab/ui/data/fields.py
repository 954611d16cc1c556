"""The columns of the Data tab: how each is read, and what typing into it does."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.clusters import cluster_names
from knnlab.document.columns import coded, is_missing
from knnlab.document.features import set_text
from knnlab.document.model import Document, PointClass
from knnlab.files.limits import check_classes
from knnlab.i18n import msg, tr
from knnlab.ui.state.session import Session
from knnlab.ui.widgets.typed import TEXT_JOB, typed_number

ROLE_NAMES = {Role.DATA: msg("Data"), Role.VALIDATION: msg("Validation"), Role.QUERY: msg("Query")}
NAME, CLASS, RESULT, ROLE = "name", "class", "result", "role"


@dataclass(frozen=True, eq=False)
class DataField:
    """One column of one document."""

    key: str  # the same in every language
    title: str
    cells: NDArray[Any]  # texts, numbers, or positions among `names`; for NAME, the ids
    names: Sequence[str] | None = None
    write: Callable[[Document, int, str], Document] | None = None
    column: int | None = None  # its position among the `column_uses`, if it is one of the table's
    is_feature: bool = False
    is_text: bool = False

    @property
    def holds_numbers(self) -> bool:
        return self.names is None and self.cells.dtype == float

    def read(self, document: Document, row: int) -> str | float:
        cell = self.cells[row]
        if self.key == NAME:
            return document.name(row)
        if self.names is None:
            return cell if isinstance(cell, str) else float(cell)
        return self.names[int(cell)] if cell >= 0 else math.nan if self.is_feature else ""


def fields_of(session: Session) -> list[DataField]:
    """The columns of the tab: a row's name or text first, its pixels last, its words never."""
    document = session.document
    count = len(document.features) if document.source.in_table else 0
    features = [_feature(document, at) for at in range(count)]
    has_classes = bool(document.classes)
    label = DataField(
        CLASS,
        document.label_column or tr("Class"),
        document.labels,
        document.class_names,
        _set_class,
        column=len(features) if has_classes else None,
    )
    others = [
        DataField(
            f":{each.name}",
            each.name,
            each.cells,
            write=set_text if each.name == document.text_column else None,
            column=at,
            is_text=each.name == document.text_column,
        )
        for at, each in enumerate(document.other_columns, len(features) + has_classes)
    ]
    name = DataField(
        NAME,
        document.name_column or tr("Name"),
        document.ids,
        write=_rename,
        column=None if document.names is None else len(features) + has_classes + len(others),
    )
    role = DataField(ROLE, tr("Role"), document.roles, _role_names(), _set_role)
    verdicts, rest = [label, result_field(session), role], [c for c in others if not c.is_text]
    if texts := [each for each in others if each.is_text]:
        return [*texts, *verdicts, name, *features, *rest]
    if not document.source.is_readable:
        return [name, *verdicts, *rest, *features]
    return [name, *features, *verdicts, *rest]


def _feature(document: Document, at: int) -> DataField:
    title, write = document.features[at], partial(_set_value, at)
    names = document.categories.get(title)
    return DataField(f"#{title}", title, document.values[:, at], names, write, at, is_feature=True)


def result_field(session: Session) -> DataField:
    """What the step on show gives to each row, as on the canvas; no names without a run."""
    document, run, step = session.document, session.run, session.step
    clusters = document.settings.task is Task.CLUSTER
    title = tr("Cluster") if clusters else tr("Predicted")
    if run is None or run.document is not document or step is None or step.labels is None:
        return DataField(RESULT, title, np.broadcast_to(NONE, len(document)), ())
    labels = run.prepared.by_document_row(step.labels)
    labels = run.with_queries(labels) if session.display.playback.at_end else labels
    names = cluster_names(document, labels) if clusters else document.class_names
    return DataField(RESULT, title, labels, names)


@dataclass(frozen=True)
class TypedTexts:
    """The texts that a worker is still making features of, by the id of their row."""

    by_id: Mapping[int, str] = field(default_factory=dict)


def retype(session: Session, texts: Mapping[int, str]) -> None:
    """Change some rows' texts on a worker, since it may load a model."""
    before, origin = session.document, session.origin

    def work(_: Control) -> Document:
        after = before
        for row in np.flatnonzero(np.isin(before.ids, list(texts))).tolist():
            after = set_text(after, row, texts[before.ids[row]])
        return after

    def done(after: Document) -> None:
        if session.document is before:
            session.edit(msg("Edit a cell"), after)
            session.set_panel_state(TypedTexts())
        elif session.origin is origin:  # edited meanwhile
            retype(session, texts)

    def give_up(error: InputError | None = None) -> None:
        session.set_panel_state(TypedTexts())
        if error is not None:
            session.jobs.refused.emit(error)

    session.set_panel_state(TypedTexts(texts))
    title = msg("Reading the new text")
    session.jobs.submit(TEXT_JOB, work, done, failed=give_up, cancelled=give_up, title=title)


def _rename(document: Document, row: int, text: str) -> Document:
    return edits.rename_point(document, row, text.strip())


def _set_value(column: int, document: Document, row: int, text: str) -> Document:
    """Take what is typed in a feature. A name that no category has yet makes a new one."""
    values, feature = document.values[row].copy(), document.features[column]
    if is_missing(document, feature, text):
        values[column] = math.nan
    elif feature in document.categories:
        document, (values[column],) = coded(document, feature, [text.strip()])
    else:
        values[column] = typed_number(text)
    return edits.set_values(document, [row], values)


def _set_class(document: Document, row: int, text: str) -> Document:
    """Take what is typed as a class. A name that no class has yet makes a new one."""
    name = text if text in document.class_names else text.strip()
    if name and name not in document.class_names:
        check_classes(len(document.classes) + 1)
        document = replace(document, classes=(*document.classes, PointClass(name)))
    return edits.relabel(document, [row], document.class_names.index(name) if name else NONE)


def _role_names() -> list[str]:
    return [str(ROLE_NAMES[role]) for role in Role]


def _set_role(document: Document, row: int, text: str) -> Document:
    return edits.set_role(document, [row], Role(_role_names().index(text)))
