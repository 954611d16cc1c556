"""Each cluster by its typical and doubtful members, and by what sets it apart."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from knnlab.analysis.cluster_profiles import ClusterProfile, cluster_profiles
from knnlab.core.arrays import Ints
from knnlab.document.model import Document
from knnlab.document.run import Run
from knnlab.i18n import Text, joined, msg, plural, tr
from knnlab.ui.canvas.icons import marker_icon
from knnlab.ui.panels.run_study import RunStudy
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, column, empty, holder, label, row

_MOST_CLUSTERS = 30


class ProfileStudy(RunStudy[list[ClusterProfile]]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "profiles", cluster_profiles)
        self.members: dict[int, QWidget] = {}  # by row
        self.content.setLayout(cards := column())
        self._cards = cards
        cards.setSpacing(12)

    def show_found(self, run: Run, found: list[ClusterProfile]) -> None:
        empty(self._cards)
        self.members, names = {}, self.names(run)
        largest = sorted(found, key=lambda profile: -profile.size)[:_MOST_CLUSTERS]
        for profile in sorted(largest, key=lambda profile: profile.cluster):
            card = column(*self._parts(run.document, profile, names[profile.cluster]))
            card.setSpacing(2)
            self._cards.addWidget(holder(card))
        if len(found) > len(largest):
            note = msg("Only the {n} largest clusters are shown.", n=len(largest))
            self._cards.addWidget(label(note, "muted", wrap=True))
        self._cards.addStretch(1)

    def _parts(
        self, document: Document, profile: ClusterProfile, name: str
    ) -> Iterator[QWidget | QLayout]:
        dot, colour = label(), self.session.appearance.cluster_colour(profile.cluster)
        dot.setPixmap(marker_icon("circle", colour).pixmap(14))
        size = plural("{count} point", "{count} points", profile.size)
        yield row(dot, label(name, "heading"), label(size, "muted"), None)
        if profile.traits:
            yield label(joined(profile.traits, "\n"), wrap=True)
        grid = QGridLayout()
        grid.setSpacing(2)
        kinds = {tr("Typical"): profile.typical, tr("Doubtful"): profile.doubtful}
        for title, rows in kinds.items():
            if len(rows):
                self._add_members(grid, document, title, rows)
        grid.setColumnStretch(1, 1)
        yield grid

    def _add_members(self, grid: QGridLayout, document: Document, title: Text, rows: Ints) -> None:
        members = [self._member(document, each) for each in rows.tolist()]
        line = grid.rowCount()
        grid.addWidget(label(title, "muted"), line, 0)
        grid.addLayout(row(*members, None), line, 1)

    def _member(self, document: Document, at: int) -> QWidget:
        member = button(
            document.name(at), tr("Select this point."), partial(self.select, at), "flat"
        )
        self.members[at] = member
        return member
