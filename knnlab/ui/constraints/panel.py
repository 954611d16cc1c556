"""The Constraints tab: the links, what each is worth, and ways to add and change them."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QSpinBox, QWidget

from knnlab.analysis.link_study import Measures, row_named, with_random_links
from knnlab.core.algorithm import Task
from knnlab.core.constraints.measures import RUNS
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.narration.steps import Level
from knnlab.document import edits
from knnlab.document.model import Document
from knnlab.files.links.columns import LinkColumns, idle_column_notes, link_by_columns
from knnlab.i18n import Text, joined, msg, number, plural, tr
from knnlab.ui.constraints.link_check import FEASIBILITY, has_links_to_study
from knnlab.ui.constraints.table import LinkTable
from knnlab.ui.result.summary import OriginNote
from knnlab.ui.state.editing import needs_any_link, needs_links
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import (
    button,
    combo,
    describe,
    enable,
    label,
    say,
    style_popup,
    tick_box,
    timer,
    tooltip,
)
from knnlab.ui.widgets.dialog import FormDialog, Popup
from knnlab.ui.widgets.layout import column, row
from knnlab.ui.widgets.panel import Panel

MOST_COMPLETIONS = 5000
MOST_RANDOM_LINKS = 1_000_000
MEASURES = "link measures"
# The measures take many runs, so they wait for the edits to pause.
REST_MILLISECONDS = 150


def _name_field(session: Session, parent: QWidget) -> QLineEdit:
    document, field = session.document, QLineEdit()
    field.setToolTip(tooltip(tr("The name of a point, or its number.")))
    if document.names is not None and len(document) <= MOST_COMPLETIONS:
        completer = QCompleter([document.name(row) for row in range(len(document))], field)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        style_popup(completer, parent)
        field.setCompleter(completer)
    return field


def ask_for_link(session: Session, parent: QWidget) -> None:
    """Ask for the two points of a link, and propose those that are selected."""
    ends = _name_field(session, parent), _name_field(session, parent)
    for end, selected in zip(ends, session.selection.rows, strict=False):
        end.setText(session.document.name(selected))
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


class ConstraintsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "document")
        self._measures: Measures | None = None
        self._trouble: Text = ""  # why there are no measures
        self._rest = timer(self, self._measure, REST_MILLISECONDS)
        self._build(session)
        session.watch(self._show_links, "drawn.run")
        session.watch(self._follow_selection, "selection")
        session.watch(self._follow_view, "view.show_implied")
        session.watch(self._show_verdict, "notices")
        session.jobs.changed.connect(self._show_verdict)

    def _build(self, session: Session) -> None:
        tip = msg(
            "Informativeness is the share of the links that this method breaks when it runs "
            "without them. Coherence is the share of pairs of a must-link and a cannot-link "
            "that do not overlap when each is projected onto the other."
        )
        self.verdict = label()
        self.summary = describe(label(tone="muted", wrap=True), msg("Measures of the links"), tip)
        self.table = LinkTable(session)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._pop_up_in_table)
        self.origin = OriginNote(session)
        tip = msg("Add links by name, from the table’s columns or classes, or at random.")
        self.add = button(msg("Add…"), tip, self._offer_sources)
        tip = msg("Select or change links.")
        self.change = button(msg("Edit"), tip, lambda: self._menu().show_under(self.change))
        tip = msg("Step through the rules that imply links.")
        self.propagate = button(msg("Propagate"), tip, self._propagate)
        tip = msg("Draw faintly the links that follow from yours. Point at one to see why.")
        self.implied = tick_box(
            msg("Show implied"), tip, lambda on: session.set_view(show_implied=on)
        )
        self.implied.setAccessibleName(tr("Show implied links"))
        top = row(self.verdict, None, self.implied)
        actions = row(self.add, self.change, self.propagate)
        parts = top, self.summary, self.table, self.origin, actions
        self.setLayout(column(*parts, margin=(0, 8, 0, 0)))

    # Following the session

    def hideEvent(self, event: QHideEvent) -> None:
        self._rest.stop()
        self._session.jobs.drop(MEASURES)

    def refresh(self) -> None:
        self._trouble = ""
        self._session.jobs.drop(MEASURES)
        self._rest.start()
        self._show_links()
        self._follow_selection()
        self._follow_view()

    def _follow_selection(self) -> None:
        if self.isVisible():
            self.table.mirror_selection()

    def _follow_view(self) -> None:
        self.implied.setChecked(self._session.view.show_implied)

    def _show_links(self) -> None:
        if not self.isVisible():
            return
        document = self._session.document
        self.table.links.follow(self._measures)
        self.summary.setText(str(self._summary(document)))
        self._show_verdict()
        enable(self.add, None if len(document) > 1 else msg("A link joins two different points."))
        for each in (self.change, self.propagate):
            enable(each, needs_any_link(self._session))

    def _show_verdict(self) -> None:
        if not self.isVisible():
            return
        session, document = self._session, self._session.document
        notice, tone = session.display.notices.get(FEASIBILITY), ""
        text: Text = plural("{count} link", "{count} links", len(document.links))
        if notice is not None and len(notice.items.links):
            text, tone = msg("{links}: impossible", links=text), "bad"
        elif notice is not None:
            text = msg("{links}: undecided", links=text)
        elif session.jobs.control(FEASIBILITY) is not None:
            text = msg("{links}: checking…", links=text)
        elif has_links_to_study(document):
            text, tone = msg("{links}: no conflict", links=text), "good"
        say(self.verdict, text, tone)

    def _summary(self, document: Document) -> Text:
        measures = self._measures
        if not len(document.links):
            return msg("Press M or C, then drag from one point to another.")
        if document.settings.task is not Task.CLUSTER:
            return msg("Only the clustering methods use links.")
        if measures is None or not measures.are_of(document):
            return self._trouble or msg("Measuring…")
        informativeness, coherence = (
            "–" if share is None else number(share, ".0%")
            for share in (measures.informativeness, measures.coherence)
        )
        parts = [
            msg("Informativeness {share}", share=informativeness),
            msg("Coherence {share}", share=coherence),
        ]
        if broken := len(self.table.links.broken):
            parts.append(plural("{count} broken", "{count} broken", broken))
        return joined(parts, " · ")

    # Measuring: one run gives the set's values, and then all the runs give each link's.

    def _measure(self) -> None:
        document, known = self._session.document, self._measures
        if document.settings.task is not Task.CLUSTER or not len(document.links):
            return
        has_first = known is not None and known.are_of(document)
        if known is not None and has_first and len(known.runs) == RUNS:
            return
        self._session.jobs.submit(
            MEASURES,
            partial(Measures.of, document, RUNS if has_first else 1, known),
            self._measured,
            failed=self._not_measured,
            cancelled=partial(self._not_measured, InputError(msg("Cancelled."))),
            title=msg("Measuring the links"),
        )

    def _measured(self, measures: Measures) -> None:
        self._measures = measures
        self._show_links()
        self._measure()

    def _not_measured(self, error: InputError) -> None:
        self._trouble = error.message
        self._show_links()

    # Actions

    def _offer_sources(self) -> None:
        session, menu = self._session, Popup(self)
        few = msg("Random links need at least two points that have a class.")
        unlabelled = None if (session.document.labels >= 0).sum() > 1 else few
        for title, ask, unless in (
            (msg("One link, by its points…"), ask_for_link, None),
            (msg("From the columns or the classes…"), ask_for_column_links, None),
            (msg("At random, from the classes…"), ask_for_random_links, unlabelled),
        ):
            menu.offer(title, partial(ask, session, self), unless)
        menu.show_under(self.add)

    def _propagate(self) -> None:
        session = self._session
        session.edit(msg("Propagate"), edits.configure(session.document, algorithm="propagate"))
        session.set_view(level=Level.POINT, show_implied=False)
        session.start_run()

    def _pop_up_in_table(self, place: QPoint) -> None:
        self._menu().popup(self.table.viewport().mapToGlobal(place))

    def _menu(self) -> Popup:
        session, menu = self._session, Popup(self)
        broken, which = self.table.links.broken, session.selection.links
        everything = np.arange(len(session.document.links))
        none_broken = None if len(broken) else msg("No result on show breaks a link.")
        menu.offer(msg("Select all links"), partial(session.select, (), everything))
        menu.offer(msg("Select the broken links"), partial(session.select, (), broken), none_broken)
        menu.addSeparator()
        changes: dict[Text, Callable[[Document], Document]] = {
            msg("Switch links on"): partial(edits.change_links, which=which, active=True),
            msg("Switch links off"): partial(edits.change_links, which=which, active=False),
            msg("Keep only these links on"): partial(
                edits.change_links, which=everything, active=np.isin(everything, which)
            ),
            msg("Swap must-link and cannot-link"): partial(edits.flip_links, which=which),
            msg("Delete links"): partial(edits.delete_links, which=which),
        }
        for title, change in changes.items():
            menu.offer(title, partial(session.apply, title, change), needs_links(session))
        return menu
