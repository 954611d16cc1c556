"""The columns of the Data tab: how each reads a cell, and what typing into it does."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE
from knnlab.core.problem import Clustering, Role, cluster_name
from knnlab.core.scores import nearest_cluster
from knnlab.document import edits
from knnlab.document.model import Document, PointClass
from knnlab.files.limits import check_classes
from knnlab.i18n import msg, tr
from knnlab.ui.state.session import Session
from knnlab.ui.typed import typed_number

ROLE_NAMES = {Role.DATA: msg("Data"), Role.VALIDATION: msg("Validation"), Role.QUERY: msg("Query")}


@dataclass(frozen=True)
class DataField:
    title: str
    read: Callable[[Document, int], str | float]
    write: Callable[[Document, int, str], Document] | None = None
    choices: Callable[[Document], Sequence[str]] | None = None
    is_feature: bool = False
    is_class: bool = False  # it shows the class's marker, and takes a name beyond its choices
    is_result: bool = False


def fields_of(session: Session) -> list[DataField]:
    document = session.document
    features = [
        DataField(name, partial(_value, column), partial(_set_value, column), is_feature=True)
        for column, name in enumerate(document.features)
    ]
    others = [
        DataField(column.name, partial(_other, position))
        for position, column in enumerate(document.other_columns)
    ]
    label = document.label_column or tr("Class")
    result = tr("Cluster") if document.settings.task is Task.CLUSTER else tr("Predicted")
    return [
        DataField(document.name_column or tr("Name"), Document.name, _rename),
        *features,
        DataField(label, _class, _set_class, lambda each: ["", *each.class_names], is_class=True),
        DataField(result, partial(_result, session), is_result=True),
        DataField(tr("Role"), _role, _set_role, lambda _: _role_names()),
        *others,
    ]


def _rename(document: Document, row: int, text: str) -> Document:
    return edits.rename_point(document, row, text.strip())


def _value(column: int, document: Document, row: int) -> float:
    return float(document.values[row, column])


def _set_value(column: int, document: Document, row: int, text: str) -> Document:
    values = document.values[row].copy()
    values[column] = math.nan if text.strip() in ("", "?") else typed_number(text)
    return edits.set_values(document, [row], values)


def _class(document: Document, row: int) -> str:
    label = document.labels[row]
    return "" if label == NONE else document.classes[label].name


def _set_class(document: Document, row: int, text: str) -> Document:
    """A name that no class has yet makes a new class."""
    name = text if text in document.class_names else text.strip()
    if name and name not in document.class_names:
        check_classes(len(document.classes) + 1)
        document = replace(document, classes=(*document.classes, PointClass(name)))
    return edits.relabel(document, [row], document.class_names.index(name) if name else NONE)


def _role_names() -> list[str]:
    return [str(ROLE_NAMES[role]) for role in Role]


def _role(document: Document, row: int) -> str:
    return _role_names()[int(document.roles[row])]


def _set_role(document: Document, row: int, text: str) -> Document:
    return edits.set_role(document, [row], Role(_role_names().index(text)))


def _other(position: int, document: Document, row: int) -> str | float:
    cell = document.other_columns[position].cells[row]
    return cell if isinstance(cell, str) else float(cell)


def _result(session: Session, document: Document, row: int) -> str:
    """What the step on show gives to a row, as on the canvas; nothing from an old run."""
    run, step = session.run, session.step
    if run is None or run.document is not document or step is None or step.labels is None:
        return ""
    space, position = run.prepared.space, run.prepared.problem_rows[row]
    found = NONE if position == NONE else int(step.labels[position])
    is_query = document.roles[row] == Role.QUERY and space.usable[row]
    if is_query and session.display.playback.at_end and isinstance(run.result, Clustering):
        joined = nearest_cluster(run.result, space.scaler.apply(space.values[[row]]))
        found = NONE if joined is None else int(joined[0])
    if found == NONE:
        return ""
    clusters = document.settings.task is Task.CLUSTER
    return cluster_name(found) if clusters else document.classes[found].name
