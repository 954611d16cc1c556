"""The window as a whole: languages, looks, access, faults."""

import gc
import os
import pkgutil
import re
import subprocess
import sys
import weakref
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QLabel,
    QMenu,
    QMessageBox,
    QSlider,
)

import knnlab.ui
from knnlab.core.methods import KEYS
from knnlab.document import edits
from knnlab.document.view import Lab
from knnlab.examples.samples import make_sample
from knnlab.scene.appearance import DARK
from knnlab.ui.state.preferences import Preferences
from knnlab.ui.window.commands import menus
from knnlab.ui.window.commands.help import show_shortcuts
from knnlab.ui.window.side_panel import TABS
from tests.patience import PATIENCE_SECONDS


def test_changing_language_and_theme_keeps_the_work_and_the_step(user):
    user.open([(1, 1), (2, 2), (9, 9)], algorithm="kmeans", k=2)
    user.click((5, 5))
    user.run_to_end()
    user.keys("Left")
    document, step, english = user.document, user.session.step, user.caption
    user.choose("Français")
    user.choose("Sombre")
    assert (user.document, user.session.step, user.session.appearance.theme) == (
        document,
        step,
        DARK,
    )
    assert english != user.caption == str(step.message)
    assert user.panel.method.run_button.text() == "Lancer"
    assert QApplication.translate("QPlatformTheme", "Cancel") == "Annuler"
    assert Preferences.load() == Preferences("fr", "dark", motion=False)
    user.keys("3", "Ctrl+Z")
    assert (user.session.display.label, len(user.document)) == (2, 3)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_method_and_tab_fits_a_small_screen_and_has_named_controls(user, language):
    user.window.prefer(language=language)
    user.session.open(Lab(make_sample("iris")))
    user.settle()
    controls = (QAbstractButton, QAbstractSpinBox, QComboBox, QSlider, QAbstractItemView)
    for key in KEYS:
        user.session.edit("", edits.configure(user.document, algorithm=key))
        user.session.arrange(more_options=True)
        user.settle()
        more = user.panel.method.more
        assert more.widget().width() <= more.viewport().width(), key
        assert more.height() > 20, key
        user.session.arrange(more_options=False)
        for name in (
            name for name, tab in TABS.items() if tab.suits(user.document.settings.method)
        ):
            user.show_tab(name)
            needed = user.window.minimumSizeHint()
            assert needed.width() <= 1280 and needed.height() <= 680, (key, name, needed)
            unnamed = [
                widget
                for kind in controls
                for widget in user.window.findChildren(kind)
                if widget.isVisible()
                and not (widget.accessibleName() or isinstance(widget, QHeaderView))
                and widget.focusPolicy() is not Qt.FocusPolicy.NoFocus
            ]
            assert unnamed == [], (key, name)


def test_presentation_mode_enlarges_the_points_and_escape_leaves_it(user):
    user.click((5, 5))
    size = user.canvas.markers("points").styles[0].size
    user.keys("F5")
    user.settle()
    assert user.canvas.markers("points").styles[0].size == 1.5 * size
    assert not user.panel.tabs.isTabVisible(list(TABS).index("data"))
    user.keys("Esc")
    user.settle()
    assert user.canvas.markers("points").styles[0].size == size


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("typed", ["2,5", "2.5"])
def test_a_decimal_option_takes_either_mark_in_either_language(user, language, typed):
    user.window.prefer(language=language)
    user.open([(1, 1)], algorithm="pck")
    user.push(user.panel.method.more_button)
    box = next(
        f.fields["link_weight"].spin for f in user.panel.method.forms if "link_weight" in f.fields
    )
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, typed)
    user.keys("Return")
    assert user.document.settings.parameters.link_weight == 2.5
    assert user.canvas.hasFocus()


def test_rebuilding_the_window_lets_the_old_widgets_go(user):
    canvases = []
    for _ in range(4):
        canvases.append(weakref.ref(user.canvas))
        user.window.present(False)
        QApplication.processEvents()
    user.settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert [canvas() for canvas in canvases] == [None] * 4


def test_rebuilding_the_window_collects_old_garbage(qtbot, user):
    def circle():
        pass

    circle.itself = circle
    gc.collect(1)  # it is now too old for any but a full collection
    gone = weakref.ref(circle)
    del circle
    user.session.jobs._collector.stop()
    user.window.present(True)
    qtbot.waitUntil(lambda: gone() is None)


def test_a_hidden_plot_frees_its_picture(user):
    picture = weakref.ref(user.canvas._picture()[0])
    user.canvas.hide()
    assert picture() is None


def test_whatever_is_imported_lazily_exists():
    """No type checker follows a name in a string."""
    sources = Path(knnlab.ui.__file__).parent.rglob("*.py")
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    names = re.findall(r'"(knnlab[\w.]+:\w+)"', text)
    assert len(names) > len(TABS)
    assert all(callable(pkgutil.resolve_name(name)) for name in names)


def test_every_command_that_promises_a_dialog_opens_one(user):
    user.open([(1, 1), (2, 1), (8, 8), (9, 8)], [0, 0, 1, 1], algorithm="cop", k=2)
    user.session.edit("", edits.link(user.document, 0, 1, True))
    user.run_to_end()
    QApplication.clipboard().setText("x,y\n1,2\n3,4")
    for menu in user.window.menus.findChildren(QMenu):
        menu.aboutToShow.emit()
    actions = user.window.menus.findChildren(QAction)
    asking = [each for each in actions if each.text().endswith("…") and each.isEnabled()]
    assert len(asking) > 15
    for action in asking:
        action.trigger()
        user.settle()
        dialogs = [each for each in user.window.findChildren(QDialog) if each.isVisible()]
        assert dialogs, action.text()
        dialogs[0].reject()
        user.settle()


def test_the_buttons_of_a_dialog_go_without_the_icons_of_the_desktop(user, qapp, request):
    qapp.setStyleSheet("QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 1; }")
    request.addfinalizer(lambda: qapp.setStyleSheet(""))
    user.choose("Add a point")
    buttons = user.window.findChild(QDialogButtonBox).buttons()
    assert [each.icon().isNull() for each in buttons] == [True, True]


def test_help_lists_the_promised_keys(user):
    listed = {
        label.text()
        for label in show_shortcuts(menus(user.window), user.window).findChildren(QLabel)
    }
    promised = "V P B E Q M C Ctrl+R Esc Space ← → Home End Ctrl+Z Ctrl+Shift+Z Ctrl+O Ctrl+S"
    assert {*promised.split(), "Ctrl+E", "Ctrl+Q"} <= listed


def test_a_fault_in_a_worker_is_reported_and_the_work_stays(user, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", user.window.report_fault)
    user.click((5, 5))
    user.session.jobs.submit("test", lambda _: 1 / 0, print)
    user.settle()
    assert "ZeroDivisionError" in user.window.findChild(QMessageBox).text()
    assert len(user.document) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_without_a_display_it_says_so_in_one_line():
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    command = [sys.executable, "-m", "knnlab"]
    done = subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 1
    assert "display" in done.stderr


def test_the_first_paint_needs_no_heavy_library():
    program = """
import sys
import weakref
from knnlab.ui.app import start_application
from knnlab.ui.state.preferences import Preferences
from knnlab.ui.window.main_window import Window
application = start_application()
window = Window(Preferences())
window.show()
window.grab()
print(*sys.modules)
window.close()
"""
    command = [sys.executable, "-c", program]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    heavy = {"scipy", "sklearn", "numba", "matplotlib", "PIL", "clevercsv", "charset_normalizer"}
    heavy |= {"onnx", "onnxruntime", "huggingface_hub", "safetensors", "tokenizers", "tqdm"}
    heavy |= {"sqlite3", "numpy.random", "msgspec", "knnlab.files.lab", "knnlab.files.tables"}
    assert "pyqtgraph" in loaded
    assert heavy.isdisjoint(loaded)
