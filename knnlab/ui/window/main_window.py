"""The main window: its bars, its start-up in stages, dropped files, faults and closing."""

import traceback
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QLibraryInfo, QLocale, QSettings, QSize, Qt, QTranslator
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QApplication, QMessageBox, QStackedWidget
from shiboken6 import delete, isValid

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.methods import algorithms
from knnlab.document.view import Lab
from knnlab.i18n import language, number, set_in_window, tr
from knnlab.ui.state.jobs import free_memory
from knnlab.ui.state.preferences import Preferences
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import application, icon, lazily, soon, tell
from knnlab.ui.window.base_window import BaseWindow, apply_appearance
from knnlab.ui.window.commands import menus
from knnlab.ui.window.commands.edit import selection_commands
from knnlab.ui.window.menus import Menus
from knnlab.ui.window.status import StatusBar
from knnlab.ui.window.toolbar import Toolbar
from knnlab.ui.window.workspace import Workspace

if TYPE_CHECKING:
    from knnlab.ui.filing.recovery import Recovery

_USUAL_SIZE = QSize(1280, 780)


class Window(BaseWindow):
    """The main window. It paints its canvas first, then builds and loads all the rest."""

    def __init__(
        self, preferences: Preferences, session: Session | None = None, path: Path | None = None
    ) -> None:
        set_in_window(True)
        super().__init__(preferences, session)
        session = self.session
        self._path = path
        self._painted = False
        self._recovery: Recovery | None = None
        self._qt_catalogue = QTranslator(self)
        self._fault: QMessageBox | None = None
        self.setAcceptDrops(True)
        self.setWindowIcon(icon("knnlab"))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._build()
        room = self.screen().availableSize()
        self.resize(_USUAL_SIZE.boundedTo(room * 0.92))
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        elif self.size() != _USUAL_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        session.watch(self._show_title, "document", "path", "modified", "lab_number")
        session.watch(self._place_bars, "arrangement.controls", "is_sorting")
        # Not at once: the menu that asked for it is still handling its click.
        self.restyled.connect(lambda: soon(self, self._rebuild))
        session.open_requested.connect(self._open_when_safe)
        session.jobs.refused.connect(self._show_refusal)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._painted:
            self._painted = True
            soon(self, self._build_side_panel)  # each stage asks for the next

    def _build_side_panel(self) -> None:
        self.workspace.panel.ensurePolished()  # asking for it builds it
        soon(self, self._start_background_work)

    def _start_background_work(self) -> None:
        from knnlab.ui.constraints.link_check import LinkWatch
        from knnlab.ui.filing.recovery import Recovery

        LinkWatch(self.session)
        application().commitDataRequest.connect(self.file_controller.closing.log_off)
        self._recovery = Recovery(self.session, self)
        if self._path is not None:
            self.file_controller.open_path(self._path)
        self._recovery.offer()
        soon(self, self._load_libraries, 300)

    def _load_libraries(self) -> None:
        """Import SciPy and the methods on a worker, so that no first use waits for them."""

        def load(_: Control) -> None:
            number(0.5)  # in French, this loads Babel
            algorithms()
            import scipy.sparse.csgraph
            import scipy.spatial  # noqa: F401

        self.session.jobs.submit("libraries", load)

    def _rebuild(self) -> None:
        self.removeToolBar(self.toolbar)
        self.takeCentralWidget()
        for part in (self.toolbar, self.menus, self._rooms):
            delete(part)
        self._build()
        self.workspace.panel.ensurePolished()
        # Qt would show them only after painting an empty window.
        self.menus.show()
        self._rooms.show()
        self._place_bars()
        soon(self, free_memory)  # the old widgets would wait minutes for a full collection

    def _place_bars(self) -> None:
        """Show the workspace with its bars, or else the pages: the toolbar names the classes."""
        is_sorting = self.session.display.is_sorting
        self.toolbar.setVisible(not self.workspace.is_bare and not is_sorting)
        self.statusBar().setVisible(not self.workspace.is_bare)
        if is_sorting and self._rooms.count() == 1:
            self._rooms.addWidget(lazily("knnlab.ui.sorting.view:SortingView")(self.session))
        if self._rooms.currentIndex() != is_sorting:
            self._rooms.setCurrentIndex(int(is_sorting))
            (self._rooms.widget(int(is_sorting)) or self).setFocus()

    def _build(self) -> None:
        session = self.session
        QLocale.setDefault(locale := QLocale(language()))
        self.setLocale(locale)
        QApplication.removeTranslator(self._qt_catalogue)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if language() != "en" and self._qt_catalogue.load(f"qtbase_{language()}", folder):
            QApplication.installTranslator(self._qt_catalogue)
        session.appearance = self.preferences.appearance(presenting=self.presenting)
        apply_appearance(session.appearance, self)
        self.workspace = Workspace(session, presenting=self.presenting)
        self.workspace.canvas.motion = self.preferences.motion
        self._rooms = QStackedWidget()
        self._rooms.addWidget(self.workspace)
        self.workspace.setFocusProxy(self.workspace.canvas)
        self.setCentralWidget(self._rooms)
        self.menus = Menus(session, self, menus(self), selection_commands(session))
        self.workspace.canvas.menu_requested.connect(self.menus.show_selection_menu)
        self.setMenuBar(self.menus)
        self.toolbar = Toolbar(session, self.menus.actions_by_name)
        self.addToolBar(self.toolbar)
        self.setStatusBar(StatusBar(session))
        self.workspace.canvas.setFocus()
        self._show_title()

    def _show_title(self) -> None:
        path = self.session.path or self.session.origin.source
        notes = self.session.document.readable_notes
        name = path.name if path is not None else (notes and notes.title) or tr("Untitled")
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – knnlab")
        self.setWindowModified(self.session.modified)

    def _open_when_safe(self, lab: Lab) -> None:
        self.file_controller.when_safe(lambda: self.session.open(lab))

    def _show_refusal(self, error: InputError) -> None:
        tell(self, "knnlab", error.message)

    def report_fault(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """Show a bug, as `sys.excepthook`. Documents are immutable, so the work is intact."""
        traceback.print_exception(kind, error, trace)
        if self._fault is None or not isValid(self._fault):
            message = tr(
                "Something went wrong inside knnlab: {error}\n\n"
                "Your work is intact, and you can go on or save it.",
                error=repr(error),
            )
            details = "".join(traceback.format_exception(kind, error, trace))
            self._fault = tell(self, "knnlab", message, details)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if paths:
            self.file_controller.open_path(Path(paths[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.file_controller.closing.may_close():
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self.session.player.pause()
        self.session.jobs.close()
        if self._recovery is not None:
            self._recovery.close()
        QApplication.removeTranslator(self._qt_catalogue)
