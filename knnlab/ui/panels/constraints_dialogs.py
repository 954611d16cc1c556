"""Two small forms that add links: one by the names of its points, or many at random."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QCompleter,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from knnlab.core.errors import InputError
from knnlab.document import edits
from knnlab.document.link_study import row_named, with_random_links
from knnlab.i18n import Text, msg, tr
from knnlab.ui.session import Session
from knnlab.ui.widgets import column, combo, describe, label

MOST_COMPLETIONS = 5000
MOST_RANDOM_LINKS = 1_000_000


class _LinkForm(QDialog):
    """OK calls `apply`. If that refuses, the form stays open and says why."""

    def __init__(self, session: Session, parent: QWidget, title: Text) -> None:
        super().__init__(parent)
        self.session = session
        self.setWindowTitle(str(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.form = QFormLayout()
        self.problem = label(tone="bad", wrap=True)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.form, self.problem, buttons, margin=14))

    def add_row(self, name: Text, tip: Text, widget: QWidget) -> None:
        describe(widget, name, tip)
        self.form.addRow(str(name), widget)

    def apply(self) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        try:
            self.apply()
        except InputError as error:
            self.problem.setText(str(error.message))
            self.adjustSize()
        else:
            super().accept()


class AddLinkForm(_LinkForm):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session, parent, msg("Add a link"))
        document = session.document
        self.ends = QLineEdit(), QLineEdit()
        tip = msg("The name of a point, or its number.")
        self.add_row(msg("First point"), tip, self.ends[0])
        self.add_row(msg("Second point"), tip, self.ends[1])
        tip = msg("Whether the two points belong in the same cluster.")
        kinds = {True: msg("Must-link"), False: msg("Cannot-link")}
        self.kind = combo(msg("Kind"), tip, kinds, lambda _: None)
        self.add_row(msg("Kind"), tip, self.kind)
        for end, row in zip(self.ends, session.selection.rows, strict=False):
            end.setText(document.name(row))
        if document.names is not None and len(document) <= MOST_COMPLETIONS:
            names = [document.name(row) for row in range(len(document))]
            for end in self.ends:
                completer = QCompleter(names, end)
                completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
                end.setCompleter(completer)

    def apply(self) -> None:
        session = self.session
        i, j = (row_named(session.document, end.text()) for end in self.ends)
        if i == j:
            raise InputError(msg("A link joins two different points."))
        session.edit(msg("Add a link"), edits.link(session.document, i, j, self.kind.currentData()))
        session.select(links=session.document.links.between(i, j))


class RandomLinksForm(_LinkForm):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session, parent, msg("Random links"))
        self.count = QSpinBox(minimum=1, maximum=MOST_RANDOM_LINKS, value=10)
        self.wrong = QSpinBox(minimum=0, maximum=100, singleStep=5)
        self.seed = QSpinBox(minimum=0, maximum=2**31 - 1)
        self.keep = QCheckBox(tr("Keep the present links"), checked=True)
        self.add_row(
            msg("Number of links"),
            msg("Each is a must-link if its two points have the same class, else a cannot-link."),
            self.count,
        )
        self.add_row(
            msg("Wrong links (%)"),
            msg("This share of the new links says the opposite of the classes."),
            self.wrong,
        )
        self.add_row(msg("Seed"), msg("The same seed draws the same links."), self.seed)
        describe(self.keep, self.keep.text(), msg("Untick to replace them with the new ones."))
        self.form.addRow(self.keep)

    def apply(self) -> None:
        linked = with_random_links(
            self.session.document,
            self.count.value(),
            self.seed.value(),
            self.wrong.value() / 100,
            keep=self.keep.isChecked(),
        )
        self.session.edit(msg("Random links"), linked)
