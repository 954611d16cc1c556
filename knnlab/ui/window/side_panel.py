"""The side panel: the method, its pseudo-code, and the tabs that the method can fill."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from knnlab.core.algorithm import Algorithm, Task
from knnlab.i18n import Message, msg, tr
from knnlab.ui.method.notices import Notices
from knnlab.ui.method.panel import MethodPanel
from knnlab.ui.method.pseudocode import Pseudocode
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import lazily, literal, soon
from knnlab.ui.widgets.layout import column


def _clusters(method: Algorithm) -> bool:
    return method.task is Task.CLUSTER


@dataclass(frozen=True)
class Tab:
    """A tab of the side panel. It is offered only with the methods that it `suits`."""

    title: Message
    panel: str  # its class, imported when the tab is first shown
    suits: Callable[[Algorithm], bool] = lambda _: True
    under_pseudocode: bool = False
    while_presenting: bool = True


TABS = {
    "result": Tab(msg("Result"), "knnlab.ui.result.panel:ResultPanel", under_pseudocode=True),
    "probe": Tab(
        msg("Neighbours"),
        "knnlab.ui.neighbours.panel:NeighboursPanel",
        lambda method: method.explains,
        under_pseudocode=True,
    ),
    "risks": Tab(
        msg("Risks"),
        "knnlab.ui.neighbours.risks:RisksPanel",
        lambda method: method.predictor is not None,
    ),
    "constraints": Tab(
        msg("Constraints"), "knnlab.ui.constraints.panel:ConstraintsPanel", _clusters
    ),
    "ask": Tab(msg("Ask me"), "knnlab.ui.ask.panel:AskPanel", _clusters, while_presenting=False),
    "data": Tab(msg("Data"), "knnlab.ui.data.panel:DataPanel", while_presenting=False),
}


class _Page(QWidget):
    """The room of one tab, which builds its panel when first needed."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session, self._name = session, name
        self.panel: QWidget | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.panel is None:
            soon(self, self.build)

    def build(self) -> None:
        if self.panel is None:
            self.panel = panel = lazily(TABS[self._name].panel)(self._session)
            self.setLayout(layout := column(panel))
            panel.show()
            # The panel may have changed its own layout while being shown.
            layout.invalidate()
            layout.activate()


class SidePanel(QWidget):
    def __init__(self, session: Session, *, presenting: bool) -> None:
        super().__init__()
        self._session, self._presenting = session, presenting
        self.method = MethodPanel(session)
        self.notices = Notices(session)
        self.pseudocode = Pseudocode(session)
        self.tabs = QTabBar(usesScrollButtons=False, drawBase=False, expanding=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.setAccessibleName(tr("Panels"))
        self.pages = {name: _Page(session, name) for name in TABS}
        self._stack = QStackedWidget()
        self._stack.setMinimumSize(1, 40)
        for name, page in self.pages.items():
            self.tabs.addTab(literal(TABS[name].title))
            self._stack.addWidget(page)
        method = self.method
        parts = method, method.more, self.notices, self.tabs, self.pseudocode, self._stack
        self.setLayout(column(*parts, margin=(10, 8, 10, 6), stretch={self._stack: 1}))
        self.setMinimumWidth(340)
        self.tabs.currentChanged.connect(lambda position: session.arrange(tab=list(TABS)[position]))
        self.notices.refresh()
        playback = "playback.count", "playback.at_end"
        session.follow(self._arrange, "arrangement", "notices", "document", *playback)

    def _arrange(self) -> None:
        display = self._session.display
        method, more = display.document.settings.method, display.arrangement.more_options
        offered = [
            name
            for name, tab in TABS.items()
            if tab.suits(method) and (tab.while_presenting or not self._presenting)
        ]
        current = display.arrangement.tab if display.arrangement.tab in offered else offered[0]
        with QSignalBlocker(self.tabs):
            for position, name in enumerate(TABS):
                if self.tabs.isTabVisible(position) != (name in offered):
                    self.tabs.setTabVisible(position, name in offered)
            self.tabs.setCurrentIndex(list(TABS).index(current))
        self._stack.setCurrentWidget(self.pages[current])
        self.method.more.setVisible(more)
        blocked = any(notice.blocking for notice in display.notices.values())
        studying = current == "result" and bool(display.arrangement.study) and _clusters(method)
        has_ended = display.playback.count > 0 and display.playback.at_end
        listing = current == "result" and method.makes_teams and has_ended
        needs_room = studying or listing or (current == "probe" and display.document.shows_content)
        has_room = TABS[current].under_pseudocode and not (more or blocked or needs_room)
        self.pseudocode.setVisible(has_room)
