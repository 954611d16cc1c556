"""What opens over the window: dialogs, questions, file choosers and menus.

None of them blocks: the answer comes to a callback.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QMenu,
    QMessageBox,
    QProgressBar,
    QWidget,
)

from knnlab.core.errors import InputError
from knnlab.i18n import Text, msg, tr
from knnlab.ui.state.preferences import remember_folder, starting_folder
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import Action, label, literal, message_box, show_progress, timer, tooltip
from knnlab.ui.widgets.layout import column

Buttons = QDialogButtonBox.StandardButton
_CANCEL = msg("Cancel")


class Dialog(QDialog):
    """A dialog that is deleted when it closes."""

    def __init__(self, parent: QWidget | None, title: Text) -> None:
        super().__init__(parent)
        self.setWindowTitle(str(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def opened(self) -> Self:
        self.open()
        return self

    def standard_buttons(self, kinds: Buttons) -> QDialogButtonBox:
        buttons = QDialogButtonBox(kinds, self)  # an orphan would get the system’s icons
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        return buttons


class JobDialog(Dialog):
    """A dialog whose work, the jobs of one `kind`, is given up when it closes."""

    def __init__(self, session: Session, parent: QWidget | None, title: Text, kind: str) -> None:
        super().__init__(parent, title)
        self._session, self._kind = session, kind

    def done(self, result: int) -> None:
        self._session.jobs.drop(self._kind)
        super().done(result)


class JobProgress(QProgressBar):
    """The progress of the jobs of one `kind`. It shows only while one has lasted a moment."""

    advanced = Signal(object)  # what the job says that it is doing

    def __init__(self, session: Session, kind: str) -> None:
        super().__init__(textVisible=False)
        self.setAccessibleName(tr("Progress"))
        self.hide()
        self._jobs, self._kind = session.jobs, kind
        self._ticker = timer(self, self._tick, 100, repeats=True)
        self._jobs.changed.connect(self._follow_jobs)

    def _follow_jobs(self) -> None:
        if self._jobs.control(self._kind) is None:
            self._ticker.stop()
            self.hide()
        elif not self._ticker.isActive():
            self._ticker.start()

    def _tick(self) -> None:
        if (control := self._jobs.control(self._kind)) is not None:
            show_progress(self, control.share)
            self.show()
            self.advanced.emit(control.activity)


class FormDialog(Dialog):
    """A dialog of fields, which stays open and says why when `apply` refuses them."""

    def __init__(
        self, parent: QWidget, title: str, fields: Mapping[str, QWidget], apply: Action
    ) -> None:
        super().__init__(parent, title)
        self.setMinimumWidth(380)
        self._apply = apply
        form = QFormLayout()
        for name, field in fields.items():
            field.setAccessibleName(name)
            field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            form.addRow(label(name), field)
        self.problem = label(tone="bad", wrap=True)
        self.buttons = self.standard_buttons(Buttons.Ok | Buttons.Cancel)
        self.setLayout(column(form, self.problem, self.buttons, margin=14))

    def accept(self) -> None:
        try:
            self._apply()
        except InputError as error:
            self.problem.setText(str(error.message))
        else:
            super().accept()


def ask_path(
    parent: QWidget,
    title: Text,
    then: Callable[[Path], object],
    *filters: str,
    save_as: Path | None = None,
    folder: bool = False,
) -> QFileDialog:
    """Ask for a file or a `folder` to read or, with `save_as` as the suggestion, one to write."""
    dialog = QFileDialog(parent, str(title), str(starting_folder()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(list(filters))
    # Qt’s own French catalogue lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("Folder:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("File type:"))
    if folder:
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    elif save_as is None:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilters(list(filters) or [tr("All files") + " (*)"])
    else:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(str(save_as))

    def chosen(name: str) -> None:
        remember_folder(Path(name).parent)
        then(Path(name))

    dialog.fileSelected.connect(chosen)
    dialog.open()
    return dialog


def ask(
    parent: QWidget,
    title: Text,
    question: Text,
    answers: Mapping[Any, Action],
    destructive: Mapping[Any, Action] | None = None,
    *,
    refusal: tuple[Text, Action] = (_CANCEL, lambda: None),
    is_risky: bool = False,
) -> None:
    """Ask a question. Escape refuses, and Enter gives the first answer unless it `is_risky`."""
    box = message_box(parent, QMessageBox.Icon.Question, title, question)
    roles, actions = QMessageBox.ButtonRole, dict[QAbstractButton, Action]()
    for role, offered in ((roles.AcceptRole, answers), (roles.DestructiveRole, destructive or {})):
        for text, action in offered.items():
            actions[button := box.addButton(str(text), role)] = action
            box.setDefaultButton(box.defaultButton() or button)
    refuse = box.addButton(str(refusal[0]), roles.RejectRole)
    if is_risky:
        box.setDefaultButton(refuse)
    box.finished.connect(lambda: actions.get(box.clickedButton(), refusal[1])())
    box.open()


class Popup(QMenu):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, toolTipsVisible=True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def offer(
        self, title: Text, act: Action, unless: Text | None = None, tip: Text = ""
    ) -> QAction:
        """Add an item. If `unless` gives a reason, it is disabled and its tooltip says why."""
        action = self.addAction(literal(title), lambda: act())
        action.setEnabled(unless is None)
        action.setToolTip(tooltip(unless or tip))
        return action

    def show_under(self, widget: QWidget) -> None:
        self.popup(widget.mapToGlobal(widget.rect().bottomLeft()))
