"""Small forms that add links: by the names of two points, at random, or from the columns."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QSpinBox, QWidget

from knnlab.analysis.link_study import row_named, with_random_links
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document import edits
from knnlab.document.model import Document
from knnlab.files.links.columns import LinkColumns, idle_column_notes, link_by_columns
from knnlab.i18n import Text, joined, msg, plural, tr
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import combo, enable, tick_box, tooltip
from knnlab.ui.widgets.dialog import FormDialog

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
    """Ask for the two points of a link, and propose those that are selected."""
    ends = _name_field(session), _name_field(session)
    for end, row in zip(ends, session.selection.rows, strict=False):
        end.setText(session.document.name(row))
    kinds = {True: tr("Must-link"), False: tr("Cannot-link")}
    tip = tr("Whether the two points belong in the same cluster.")
    kind = combo(tr("Kind"), tip, kinds)

    def apply() -> None:
        i, j = (row_named(session.document, end.text()) for end in ends)
        if i == j:
            raise InputError(msg("A link joins two different points."))
        session.edit(msg("Add a link"), edits.link(session.document, i, j, kind.currentData()))
        session.select(links=session.document.links.between(i, j))

    fields = {tr("First point"): ends[0], tr("Second point"): ends[1], tr("Kind"): kind}
    FormDialog(parent, tr("Add a link"), fields, apply).open()


def ask_for_random_links(session: Session, parent: QWidget) -> None:
    """Ask how many links to draw from the classes, and how many of them wrong."""
    count = QSpinBox(minimum=1, maximum=MOST_RANDOM_LINKS, value=10)
    wrong = QSpinBox(minimum=0, maximum=100, singleStep=5)
    seed = QSpinBox(minimum=0, maximum=2**31 - 1)
    keep = tick_box("", checked=True)
    tips = {
        count: tr("Each is a must-link if its two points have the same class, else a cannot-link."),
        wrong: tr("This share of the new links says the opposite of the classes."),
        seed: tr("The same seed draws the same links."),
        keep: tr("Untick to replace them with the new ones."),
    }
    for field, tip in tips.items():
        field.setToolTip(tooltip(tip))

    def apply() -> None:
        drawing = count.value(), seed.value(), wrong.value() / 100
        linked = with_random_links(session.document, *drawing, keep=keep.isChecked())
        session.edit(msg("Random links"), linked)

    fields: dict[str, QWidget] = {
        tr("Number of links"): count,
        tr("Wrong links (%)"): wrong,
        tr("Seed"): seed,
        tr("Keep the present links"): keep,
    }
    FormDialog(parent, tr("Random links"), fields, apply).open()


def ask_for_column_links(session: Session, parent: QWidget) -> None:
    """Ask which columns tie rows together or apart, and make those links on a worker."""
    document = session.document
    names = [column.name for column in document.other_columns]
    if document.names is not None and document.name_column:
        names.append(document.name_column)
    if document.source.is_readable:
        names += document.features
    choices = {"": tr("No column")} | {name: name for name in names}
    tip = tr("Rows with the same value here belong together, like the boxes of one track.")
    same = combo("", tip, choices)
    tip = tr("Rows with the same value here belong apart, like the boxes of one frame.")
    apart = combo("", tip, choices)
    classes = tick_box("", tr("Rows of one class belong together, and rows of two classes apart."))
    enable(classes, None if (document.labels >= 0).any() else msg("No point has a class."))

    def apply() -> None:
        together, parted = ([b.currentData()] if b.currentIndex() else [] for b in (same, apart))
        if not (columns := LinkColumns(together, parted, classes.isChecked())):
            raise InputError(msg("Choose a column, or the classes."))
        work = partial(_linked, session.document, columns)
        done = partial(_add_column_links, session, session.document)
        session.jobs.submit("links from columns", work, done, title=msg("Making the links"))

    fields = {
        tr("Together if equal in"): same,
        tr("Apart if equal in"): apart,
        tr("Use the classes"): classes,
    }
    FormDialog(parent, tr("Links from the table"), fields, apply).open()


def _linked(document: Document, columns: LinkColumns, control: Control) -> tuple[Document, Text]:
    linked = link_by_columns(document, columns, control)
    count = len(linked.links) - len(document.links)
    added = plural("{count} link was added.", "{count} links were added.", count)
    return linked, joined([added, *idle_column_notes(document, columns)])


def _add_column_links(session: Session, before: Document, reply: tuple[Document, Text]) -> None:
    if session.document is before:
        session.edit(msg("Links from the table"), reply[0])
        session.say(reply[1])
    else:
        session.say(msg("The table changed while its links were made, so none was added."))
