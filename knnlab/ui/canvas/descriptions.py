"""What a tooltip says about a point or a link."""

import math

from knnlab.core.algorithm import Task
from knnlab.core.problem import Role, cluster_name
from knnlab.document.model import Document
from knnlab.i18n import number, tr
from knnlab.ui.state.session import Session

_MOST_FEATURES = 8


def describe_point(session: Session, row: int) -> str:
    document, run, step = session.document, session.run, session.step
    lines = [document.name(row)]
    if (label := document.labels[row]) >= 0:
        lines.append(tr("Class: {name}", name=document.classes[label].name))
    if document.roles[row] == Role.VALIDATION:
        lines.append(tr("Kept out of the training set, to test on"))
    if run is not None and step is not None and step.labels is not None:
        place = run.prepared.problem_rows[row]
        found = int(step.labels[place]) if place >= 0 else -1
        if found >= 0 and document.settings.task is Task.CLUSTER:
            lines.append(tr("Cluster: {name}", name=cluster_name(found)))
        elif found >= 0:
            lines.append(tr("Predicted class: {name}", name=document.classes[found].name))
    for feature, value in zip(
        document.features[:_MOST_FEATURES], document.values[row], strict=False
    ):
        lines.append(f"{feature} = {'?' if math.isnan(value) else number(value, '.6g')}")
    if len(document.features) > _MOST_FEATURES:
        lines.append("…")
    return "\n".join(lines)


def describe_link(document: Document, link: int) -> str:
    first, second = map(document.name, document.links.pairs[link])
    if document.links.must[link]:
        return tr("{first} and {second} must be in the same cluster.", first=first, second=second)
    return tr("{first} and {second} cannot be in the same cluster.", first=first, second=second)
