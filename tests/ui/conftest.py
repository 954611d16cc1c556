import pytest
from PySide6.QtCore import QEvent, QSettings, QStandardPaths
from PySide6.QtWidgets import QApplication

from knnlab.ui.state.preferences import Preferences
from knnlab.ui.state.session import Session
from knnlab.ui.window.main_window import Window
from tests.ui.driver import Driver


@pytest.fixture(autouse=True)
def _own_settings(qapp, tmp_path_factory, monkeypatch):
    """Settings and recovery files go to a folder of the test's own."""
    home = tmp_path_factory.mktemp("home")
    qapp.setOrganizationName("knnlab")
    qapp.setApplicationName(home.name)
    monkeypatch.setenv("XDG_DATA_HOME", str(home))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home))
    # Windows and macOS ignore those variables.
    folder = str(home / "knnlab" / home.name)
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda place: folder)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))


@pytest.fixture
def session(qapp):
    session = Session()
    yield session
    session.jobs.close()
    session.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def settle(qtbot, session):
    """Call it to wait until the workers have nothing left to do."""

    def wait():
        QApplication.processEvents()
        qtbot.waitUntil(lambda: session.jobs.idle)
        QApplication.processEvents()

    return wait


@pytest.fixture
def user(qapp, qtbot, session, settle):
    """Someone at the real window, with a mouse and a keyboard."""
    qapp.setStyle("Fusion")
    earlier = set(qapp.topLevelWidgets())
    window = Window(Preferences(motion=False), session)
    window.showNormal()
    window.resize(1280, 720)
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    settle()
    yield Driver(window, settle)
    session.mark_saved(session.document, None)
    window.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    # Whatever the window has made must go with it.
    leaked = set(qapp.topLevelWidgets()) - earlier
    assert not [each for each in leaked if not each.inherits("QTipLabel")]
