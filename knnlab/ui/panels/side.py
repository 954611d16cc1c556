"""The side panel: the method, its pseudo-code, and the tabs of the current task."""

from dataclasses import dataclass
from importlib import import_module

from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from knnlab.core.algorithm import Task
from knnlab.i18n import Message, msg, tr
from knnlab.ui.panels.method import MethodPanel
from knnlab.ui.panels.notices import Notices
from knnlab.ui.panels.pseudocode import Pseudocode
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import column, literal, soon


@dataclass(frozen=True)
class Tab:
    title: Message
    panel: str  # a class of the module that has the tab's name
    task: Task | None = None
    steps: bool = False  # it goes with the steps, so the pseudo-code stays above it
    in_class: bool = True  # shown in presentation mode


TABS = {
    "result": Tab(msg("Result"), "ResultPanel", steps=True),
    "probe": Tab(msg("Neighbours"), "ProbePanel", Task.CLASSIFY, steps=True),
    "risks": Tab(msg("Risks"), "RisksPanel", Task.CLASSIFY),
    "constraints": Tab(msg("Constraints"), "ConstraintsPanel", Task.CLUSTER),
    "ask": Tab(msg("Ask me"), "AskPanel", Task.CLUSTER, in_class=False),
    "data": Tab(msg("Data"), "DataPanel", in_class=False),
}


class _Page(QWidget):
    """Loads and builds its panel when first needed, to keep the launch quick."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session, self._name = session, name
        self.panel: QWidget | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.panel is None:
            soon(self, self.build)

    def build(self) -> None:
        if self.panel is None:
            module = import_module(f"knnlab.ui.panels.{self._name}")
            self.panel = panel = getattr(module, TABS[self._name].panel)(self._session)
            self.setLayout(layout := column(panel))
            panel.show()
            # The panel may have changed its own layout while being shown.
            layout.invalidate()
            layout.activate()


class SidePanel(QWidget):
    def __init__(self, session: Session, *, minimal: bool) -> None:
        super().__init__()
        self._session, self._minimal = session, minimal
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
        layout = column(method, method.more, self.notices, self.tabs, self.pseudocode, self._stack)
        layout.setContentsMargins(10, 8, 10, 6)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        self.setMinimumWidth(340)
        for signal in (
            method.more_button.toggled,
            self.tabs.currentChanged,
            session.notices_changed,
            session.run_changed,
        ):
            signal.connect(self._arrange)
        session.opened.connect(self._show_steps_of_lesson)
        self.notices.refresh()
        self._arrange()

    def show_tab(self, name: str) -> QWidget | None:
        self.tabs.setCurrentIndex(list(TABS).index(name))
        self.pages[name].build()
        return self.pages[name].panel

    def _show_steps_of_lesson(self) -> None:
        if self._session.document.notes:
            self.method.more_button.setChecked(False)
            self.tabs.setCurrentIndex(0)

    def _arrange(self) -> None:
        task, tabs = self._session.document.settings.task, list(TABS.values())
        if tabs[self.tabs.currentIndex()].task not in (None, task):
            self.tabs.setCurrentIndex(0)
        wanted = [tab.task in (None, task) and (tab.in_class or not self._minimal) for tab in tabs]
        for position, shown in enumerate(wanted):
            if self.tabs.isTabVisible(position) != shown:
                self.tabs.setTabVisible(position, shown)
        self._stack.setCurrentIndex(self.tabs.currentIndex())
        more = self.method.more_button.isChecked()
        self.method.more.setVisible(more)
        if more:
            needed = self.method.forms[1].heightForWidth(self.method.width())
            self.method.more.setFixedHeight(min(needed, 260))
        blocked = any(notice.blocking for notice in self._session.notices.values())
        self.pseudocode.setHidden(more or blocked or not tabs[self.tabs.currentIndex()].steps)
