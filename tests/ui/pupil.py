"""Someone who ignores the manual: seeded random actions on the real window."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QMenu,
    QSlider,
    QTabBar,
)

from knnlab.core.methods import KEYS
from knnlab.document.clusters import Partition
from knnlab.document.run import run_document
from knnlab.ui.canvas.plot import PlotView
from knnlab.ui.state import cluster_edits
from knnlab.ui.state.runner import RunState
from tests.ui.driver import LEFT, RIGHT

TOOL_KEYS = [*"VPPBEQMMCCK", *"01234"]
OTHER_KEYS = [
    *["Ctrl+R", "Space", "Right", "Right", "Left", "Ctrl+Z"] * 2,
    *["Home", "End", "Esc", "Del", "X", "N", "F", "Ctrl+Shift+Z", "Shift+M", "Shift+C", "F9", "F6"],
    "F4",
]
CONTROLS = (QAbstractButton, QComboBox, QSlider, QAbstractSpinBox, QTabBar, QAbstractItemView)


class Pupil:
    def __init__(self, user, seed):
        self.user, self.session = user, user.session
        self.rng = np.random.default_rng(seed)
        self.algorithms_seen = set()
        self.most_links = 0
        weights = {
            self.take_a_tool: 12,
            self.click: 12,
            self.drag: 14,
            self.link_two_points: 4,
            self.interrupt_a_drag: 2,
            self.hover: 4,
            self.zoom: 2,
            self.press_a_key: 22,
            self.poke_a_control: 22,
            self.pick_a_method: 5,
            self.answer_questions: 0.5,
            self.edit_clusters: 1,
            self.change_the_view: 1,
            self.undo_far_back: 0.4,
            self.thin_out: 1,
            self.change_the_appearance: 0.15,
            self.wait_and_check: 4,
        }
        self._actions = list(weights)
        self._odds = np.array(list(weights.values())) / sum(weights.values())

    def act(self, times):
        for _ in range(times):
            self._actions[self.rng.choice(len(self._actions), p=self._odds)]()
            QApplication.processEvents()
            self._dismiss_dialogs()
            self._check_the_picture()
            self.most_links = max(self.most_links, len(self.session.document.links))

    def one_of(self, things):
        return things[self.rng.integers(len(things))]

    def spot(self, on_point=0.6):
        """On a point more often than not, since that is where things happen."""
        canvas = self.user.canvas
        if len(canvas.xy) and self.rng.random() < on_point:
            position = canvas.position_of(np.nan_to_num(self.one_of(canvas.xy)))
            if 0 < position.x() < canvas.width() and 0 < position.y() < canvas.height():
                return position.toPoint()
        return self.spot_in(canvas)

    def spot_in(self, widget):
        return QPoint(*(int(self.rng.integers(1, max(2, s))) for s in widget.size().toTuple()))

    def take_a_tool(self):
        self.user.canvas.setFocus()
        self.user.keys(self.one_of(TOOL_KEYS))

    def press_a_key(self):
        self.user.keys(self.one_of(OTHER_KEYS))

    def click(self):
        self.user.click(self.spot(), self.one_of([LEFT] * 9 + [RIGHT]))

    def drag(self):
        self.user.drag(self.spot(), self.spot(), button=self.one_of([LEFT] * 9 + [RIGHT]))

    def link_two_points(self):
        self.user.canvas.setFocus()
        self.user.keys("F", self.one_of("MC"))
        self.user.drag(self.spot(on_point=1), self.spot(on_point=1))

    def interrupt_a_drag(self):
        self.user.press(self.spot())
        self.user.move(self.spot())
        self.user.keys(self.one_of(OTHER_KEYS + TOOL_KEYS))
        QApplication.processEvents()
        self.user.move(end := self.spot())
        self.user.release(end)

    def hover(self):
        self.user.move(self.spot())

    def zoom(self):
        self.user.wheel(self.spot(), int(self.rng.integers(-3, 4)))

    def poke_a_control(self):
        window = self.user.window
        found = [widget for kind in (*CONTROLS, PlotView) for widget in window.findChildren(kind)]
        widget = self.one_of([each for each in found if each.isVisible() and each.isEnabled()])
        if isinstance(widget, QComboBox | QAbstractSpinBox):
            QTest.keyClick(widget, self.one_of([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        elif not getattr(widget, "menu", lambda: None)():
            target = widget.viewport() if hasattr(widget, "viewport") else widget
            QTest.mouseClick(target, LEFT, pos=self.spot_in(target))

    def pick_a_method(self):
        key, method = self.one_of(list(KEYS)), self.user.panel.method
        self.user.push(method.tasks[KEYS[key]])
        method.picker.activated.emit(method.picker.findData(key))
        if self.rng.random() < 0.3:
            self.user.keys("Ctrl+R")
            self.wait_and_check()

    def answer_questions(self):
        cluster_edits.start_questions(self.session)
        ask = self.user.panel.show_tab("ask")
        self.user.push(ask.page_buttons["question"])
        for _ in range(int(self.rng.integers(1, 5))):
            if self.rng.random() < 0.8:
                self.user.settle()
            self.user.push(self.one_of([ask.asking.same, ask.asking.different, ask.asking.skip]))
        self.user.push(self.one_of(list(ask.page_buttons.values())))

    def edit_clusters(self):
        self.user.settle()
        session, draw = self.session, self.rng.random()
        if partition := Partition.of(session.run):
            cluster = int(self.one_of(sorted(partition.representatives)))
            if draw < 0.45:
                name = self.one_of(["", "a", "<b>&", "C1"])
                cluster_edits.rename(session, partition, cluster, name)
            elif draw < 0.9:
                rows = self.rng.permutation(len(session.document))[:3]
                cluster_edits.put_into(session, partition, rows, cluster if draw < 0.75 else None)
            else:
                cluster_edits.make_classes(session, partition)

    def change_the_view(self):
        switch = self.one_of(["snap", "stretch", "show_links", "show_trails"])
        self.session.set_view(**{switch: not getattr(self.session.view, switch)})

    def undo_far_back(self):
        self.user.canvas.setFocus()
        self.user.keys(*["Ctrl+Z"] * int(self.rng.integers(5, 40)))

    def thin_out(self):
        """Keeps the runs short."""
        self.session.select(np.arange(40, len(self.session.document)))
        self.user.canvas.setFocus()
        self.user.keys("Del")

    def change_the_appearance(self):
        self.user.choose(self.one_of(["English", "Français"]))
        self.user.window.present(bool(self.rng.random() < 0.25))
        self.user.settle()

    def wait_and_check(self):
        """What is on show once the workers rest is what a fresh run of the document gives."""
        self.user.settle()
        run, state = self.session.run, self.session.display.run_state
        assert state is not RunState.RUNNING
        assert (run is not None) == (state is RunState.DONE)
        if run is not None and run.result is not None and getattr(run.result, "converged", True):
            fresh = run_document(self.session.document, record=False)
            assert np.array_equal(run.result.labels, fresh.result.labels)
            self.algorithms_seen.add(run.document.settings.algorithm)

    def _dismiss_dialogs(self):
        for widget in QApplication.topLevelWidgets():
            if widget.isVisible() and isinstance(widget, QDialog | QMenu):
                widget.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if not self.user.window.isActiveWindow():
            self.user.window.activateWindow()
            QApplication.processEvents()

    def _check_the_picture(self):
        picture = self.session.display.picture
        assert picture.run is None or picture.run.document is picture.document
        assert (picture.run is not None) or self.session.player.step is None
        points = self.user.canvas.markers("points")  # a new, empty canvas starts as bare axes
        assert (0 if points is None else len(points.xy)) == len(picture.document)
