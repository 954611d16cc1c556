"""Two small forms that add links: one by the names of its points, or many at random."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QCompleter, QLineEdit, QSpinBox, QWidget

from knnlab.analysis.link_study import row_named, with_random_links
from knnlab.core.errors import InputError
from knnlab.document import edits
from knnlab.i18n import msg, tr
from knnlab.ui.dialogs.form import FormDialog
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import combo, tooltip

MOST_COMPLETIONS = 5000
MOST_RANDOM_LINKS = 1_000_000


def _name_field(session: Session) -> QLineEdit:
    document, field = session.document, QLineEdit()
    field.setToolTip(tooltip(tr("The name of a point, or its number.")))
    if document.names is not None and len(document) <= MOST_COMPLETIONS:
        completer = QCompleter([document.name(row) for row in range(len(document))], field)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        field.setCompleter(completer)
    return field


def ask_for_link(session: Session, parent: QWidget) -> None:
    """The selected points, if any, are proposed."""
    ends = _name_field(session), _name_field(session)
    for end, row in zip(ends, session.selection.rows, strict=False):
        end.setText(session.document.name(row))
    kinds = {True: tr("Must-link"), False: tr("Cannot-link")}
    tip = tr("Whether the two points belong in the same cluster.")
    kind = combo(tr("Kind"), tip, kinds, lambda _: None)

    def apply() -> None:
        i, j = (row_named(session.document, end.text()) for end in ends)
        if i == j:
            raise InputError(msg("A link joins two different points."))
        session.edit(msg("Add a link"), edits.link(session.document, i, j, kind.currentData()))
        session.select(links=session.document.links.between(i, j))

    fields = {tr("First point"): ends[0], tr("Second point"): ends[1], tr("Kind"): kind}
    FormDialog(parent, tr("Add a link"), fields, apply).open()


def ask_for_random_links(session: Session, parent: QWidget) -> None:
    count = QSpinBox(minimum=1, maximum=MOST_RANDOM_LINKS, value=10)
    wrong = QSpinBox(minimum=0, maximum=100, singleStep=5)
    seed = QSpinBox(minimum=0, maximum=2**31 - 1)
    keep = QCheckBox()
    keep.setChecked(True)
    tips = {
        count: tr("Each is a must-link if its two points have the same class, else a cannot-link."),
        wrong: tr("This share of the new links says the opposite of the classes."),
        seed: tr("The same seed draws the same links."),
        keep: tr("Untick to replace them with the new ones."),
    }
    for field, tip in tips.items():
        field.setToolTip(tooltip(tip))

    def apply() -> None:
        share = wrong.value() / 100
        linked = with_random_links(
            session.document, count.value(), seed.value(), share, keep=keep.isChecked()
        )
        session.edit(msg("Random links"), linked)

    fields: dict[str, QWidget] = {
        tr("Number of links"): count,
        tr("Wrong links (%)"): wrong,
        tr("Seed"): seed,
        tr("Keep the present links"): keep,
    }
    FormDialog(parent, tr("Random links"), fields, apply).open()
