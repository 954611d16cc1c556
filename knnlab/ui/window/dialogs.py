"""Small forms: those of a class, of the ranges of the axes, and of a new point."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QDialogButtonBox, QLineEdit, QWidget

from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import PointClass
from knnlab.i18n import listing, msg, number, tr
from knnlab.scene.appearance import class_symbol
from knnlab.ui.canvas.painter import marker_icon
from knnlab.ui.canvas.scene_view import SceneView
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, combo
from knnlab.ui.widgets.dialog import FormDialog
from knnlab.ui.widgets.typed import typed_number, typed_row

_QUERY = -2


def edit_class(session: Session, index: int, parent: QWidget) -> FormDialog:
    """Ask for the name and the colour of a class, or delete it."""
    classes = session.document.classes
    chosen = classes[index].colour
    name = QLineEdit(classes[index].name)
    name.selectAll()
    first_colour = session.appearance.class_colour(classes, index)

    def recolour(colour: QColor) -> None:
        nonlocal chosen
        chosen = colour.name()
        swatch.setIcon(marker_icon(class_symbol(index), chosen))

    def ask_colour() -> None:
        picker = QColorDialog(QColor(chosen or first_colour), dialog)
        picker.colorSelected.connect(recolour)
        picker.open()

    def apply() -> None:
        changed = PointClass(name.text().strip(), chosen)
        session.edit(msg("Change a class"), edits.change_class(session.document, index, changed))

    def delete() -> None:
        session.edit(msg("Delete the class"), edits.delete_class(session.document, index))
        dialog.reject()

    marker = marker_icon(class_symbol(index), first_colour)
    swatch = button(tr("Choose…"), tr("Choose this class’s colour."), ask_colour, icon=marker)
    fields = {tr("Name"): name, tr("Colour"): swatch}
    dialog = FormDialog(parent, tr("Change a class"), fields, apply)
    remove = button(tr("Delete the class"), tr("Its points stay, without a class."), delete)
    dialog.buttons.addButton(remove, QDialogButtonBox.ButtonRole.ResetRole)
    return dialog.opened()


def ask_axis_ranges(canvas: SceneView, parent: QWidget) -> FormDialog:
    titles = tr("Left"), tr("Right"), tr("Bottom"), tr("Top")
    fields = [QLineEdit(number(end, ".6g")) for end in canvas.area.bounds]

    def apply() -> None:
        left, right, bottom, top = (typed_number(field.text()) for field in fields)
        if not (left < right and bottom < top):
            raise InputError(msg("Left must be less than right, and bottom less than top."))
        canvas.look_at((left, right, bottom, top))

    return FormDialog(
        parent, tr("Axis ranges"), dict(zip(titles, fields, strict=True)), apply
    ).opened()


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
