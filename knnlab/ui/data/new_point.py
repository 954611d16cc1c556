"""Adding a point from the keyboard."""

from PySide6.QtWidgets import QLineEdit, QWidget

from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.i18n import listing, msg, tr
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import combo
from knnlab.ui.widgets.dialog import FormDialog
from knnlab.ui.widgets.typed_row import typed_row

_QUERY = -2


def add_point(session: Session, parent: QWidget) -> FormDialog:
    document = session.document
    coordinates = QLineEdit(placeholderText=str(listing(document.features)))
    kinds = {**dict(enumerate(document.class_names)), -1: tr("No class"), _QUERY: tr("Query")}
    chosen = _QUERY if session.display.tool == "query" else session.display.label
    kind = combo(tr("Class"), "", kinds, chosen=chosen)

    def apply() -> None:
        widened, values = typed_row(coordinates.text(), session.document)
        role = Role.QUERY if kind.currentData() == _QUERY else Role.DATA
        added = edits.add_points(widened, values, kind.currentData(), role)
        session.edit(msg("Add a point"), added)
        session.select([len(added) - 1])

    fields = {tr("Coordinates"): coordinates, tr("Class"): kind}
    return FormDialog(parent, tr("Add a point"), fields, apply).opened()
