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
    QSlider,
    QTabBar,
)

from knnlab.core.methods import KEYS
from knnlab.core.narration.dendrogram import Dendrogram
from knnlab.document.clusters import Partition
from knnlab.document.placing import placed_rows
from knnlab.document.run import run_document
from knnlab.i18n import tr
from knnlab.scene.plots.dendrogram import DendrogramLayout
from knnlab.scene.projections import REDUCTIONS
from knnlab.ui.canvas.axes import AxesBar
from knnlab.ui.canvas.plot import PlotView
from knnlab.ui.compare.dialog import CompareDialog
from knnlab.ui.lessons.strip import CardReader
from knnlab.ui.result.studies import CountState
from knnlab.ui.result.summary import ResultState
from knnlab.ui.sorting.view import SortingView
from knnlab.ui.state import cluster_edits
from knnlab.ui.state.runner import RunState
from knnlab.ui.window.guide import Guide, Page
from tests.ui.driver import LEFT, RIGHT

TOOL_KEYS = [*"VPPBEQMMCCK", *"01234"]
OTHER_KEYS = [
    *["Ctrl+R", "Space", "Right", "Right", "Left", "Ctrl+Z"] * 2,
    *["Home", "End", "Esc", "Del", "X", "N", "F", "Ctrl+Shift+Z", "Shift+M", "Shift+C", "F9", "F6"],
    *["F4", "PgDown", "PgUp"],
]
PAGE_KEYS = ["Right", "Down", "Space", "Del", "Backspace", "F2", "Esc", "PgDown", "Ctrl+A", "Tab"]
NAMES = ["a", "ab", "<b>&", "7", "C1"]
CONTROLS = (QAbstractButton, QComboBox, QSlider, QAbstractSpinBox, QTabBar, QAbstractItemView)


class Pupil:
    def __init__(self, user, seed):
        self.user, self.session = user, user.session
        self.rng = np.random.default_rng(seed)
        self.algorithms_seen = set()
        self.start = self.session.document
        self._lab_number = self.session.display.lab_number
        self.done = set()  # the rarer things that were really done, and not only tried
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
            self.cut_the_tree: 0.7,
            self.study_the_clusters: 0.7,
            self.reduce_the_columns: 0.7,
            self.give_a_query: 0.7,
            self.change_a_role: 0.4,
            self.sort_and_filter: 0.7,
            self.follow_the_lesson: 1.5,
            self.read_the_python: 0.5,
            self.sort_by_pages: 0.4,
            self.make_teams: 0.4,
            self.use_the_remote: 0.1,
            self.snap_a_point: 0.4,
            self.unfold_the_methods: 0.3,
            self.hold_out_a_share: 0.3,
            self.undo_a_default: 0.5,
            self.compare_methods: 0.15,
            self.compare_rows_otherwise: 0.3,
            self.read_the_guide: 0.15,
            self.undo_far_back: 0.4,
            self.thin_out: 1,
            self.change_the_appearance: 0.15,
            self.wait_and_check: 4,
        }
        self._actions = list(weights)
        self._odds = np.array(list(weights.values())) / sum(weights.values())

    def act(self, times):
        self.do(*self.rng.choice(self._actions, times, p=self._odds))

    def do(self, *actions):
        for action in actions:
            action()
            QApplication.processEvents()
            self._dismiss_dialogs()
            self._check_the_picture()
            self._check_the_codes()
            if (number := self.session.display.lab_number) != self._lab_number:  # the next lesson
                self.start, self._lab_number = self.session.saved, number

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
        self._note("links", len(self.session.document.links) > 2)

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

    def _pick(self, key):
        method = self.user.panel.method
        self.user.push(method.tasks[KEYS[key]])
        method.picker.activated.emit(method.picker.findData(key))

    def _run(self, key):
        """The Result tab, at the last step of this method."""
        self._pick(key)
        self.session.arrange(study="", more_options=False)
        panel = self.user.show_tab("result")
        self.session.start_run(play=False)
        self.wait_and_check()
        return panel

    def _scribble(self, widget, start=None):
        QTest.mousePress(widget, LEFT, pos=start or self.spot_in(widget))
        for _ in range(3):
            QTest.mouseMove(widget, end := self.spot_in(widget))
            QApplication.processEvents()
        QTest.mouseRelease(widget, LEFT, pos=end)

    def _click_in(self, view):
        QTest.mouseClick(view.viewport(), LEFT, pos=self.spot_in(view.viewport()))

    def _tick(self, box):
        QTest.mouseClick(box, LEFT, pos=QPoint(8, box.height() // 2))

    def _field(self, option):
        self.session.arrange(more_options=True)
        return next(f.fields[option] for f in self.user.panel.method.forms if option in f.fields)

    def _shown(self, kind):
        return next(w for w in QApplication.topLevelWidgets() if type(w) is kind and w.isVisible())

    def _note(self, deed, happened):
        if happened:
            self.done.add(deed)

    def pick_a_method(self):
        self._pick(self.one_of(list(KEYS)))
        if self.rng.random() < 0.3:
            self.user.keys("Ctrl+R")
            self.wait_and_check()

    def answer_questions(self):
        cluster_edits.start_questions(self.session)
        ask = self.user.show_tab("ask")
        self.user.push(ask.page_buttons["question"])
        links = len(self.session.document.links)
        for _ in range(int(self.rng.integers(1, 5))):
            if self.rng.random() < 0.8:
                self.user.settle()
            self.user.push(self.one_of([ask.asking.same, ask.asking.different, ask.asking.skip]))
        self._note("answer", len(self.session.document.links) > links)
        self.user.push(self.one_of(list(ask.page_buttons.values())))

    def cut_the_tree(self):
        view = self._run("hierarchical").plot.view
        trees = [p for p in self.session.display.drawn.plots if isinstance(p, Dendrogram)]
        height = DendrogramLayout(trees[0], False).cut_height if trees else None
        if height is not None and view.isVisible():
            before = self.session.document
            on_cut = view.position_of(np.array([1, height])).toPoint()
            self._scribble(view.viewport(), on_cut)
            self._note("cut", self.session.document is not before)
            QTest.mouseClick(view.viewport(), LEFT, pos=self.spot_in(view))

    def study_the_clusters(self):
        panel = self._run(self.one_of(["kmeans", "cop", "hierarchical"]))
        self.session.set_panel_state(CountState(k_max=4))  # keeps the scans short
        self.session.remember(ResultState, scores_unfolded=True)
        for key in self.rng.permutation(list(panel.openers)):
            if panel.openers[key].isVisible():
                self.user.push(panel.openers[key])
                self.user.settle()
                for plot in panel.studies[key].findChildren(PlotView):
                    self._click_in(plot)
                self.user.settle()
                self.done.add(str(key))
        if self.rng.random() < 0.8:
            self.session.arrange(study="")

    def reduce_the_columns(self, key=None):
        key = key or self.one_of(list(REDUCTIONS))
        box = self.user.window.findChild(AxesBar).reductions[key]
        if box.isVisible():
            box.click()
            if self.rng.random() < 0.7 or key not in self.done:
                self.user.settle()
            self._note(key, box.isChecked() and not self.session.display.projection.pending)

    def give_a_query(self):
        self._pick("knn")
        query, before = self.user.show_tab("probe").query, self.session.document
        QApplication.processEvents()
        if is_drawn := query.pad.isVisible():
            self._scribble(query.pad)
        else:
            cells = [self.one_of(["1", "2,5", "0"]) for _ in before.features]
            cells[0] = self.one_of([cells[0], cells[0], "Cork", "<b>"])
            query.field.setText("lost euros" if before.text_column else " ; ".join(cells))
        self.user.settle()
        self.user.push(query.add)
        self._note("drawing" if is_drawn else "typed", self.session.document is not before)

    def change_a_role(self):
        panel, before = self.user.show_tab("data"), self.session.document
        self.user.settle()
        header = panel.table.horizontalHeader()
        if panel.isVisible():
            header.customContextMenuRequested.emit(self.spot_in(header))
        if panel.role_menu.isVisible():
            others = [a for a in panel.role_menu.actions() if a.text() and not a.isChecked()]
            self.one_of(others).trigger()
            self.user.settle()
            self._note("role", self.session.document is not before)

    def sort_and_filter(self):
        panel = self.user.show_tab("data")
        QApplication.processEvents()
        header = panel.table.horizontalHeader().viewport()
        QTest.mouseClick(header, LEFT, pos=self.spot_in(header))
        panel.search.setText(self.one_of(["", "X1", "x > 3", "age < 30", "é", ">"]))
        self.user.settle()
        self._note("order", bool(panel.model.order))

    def follow_the_lesson(self):
        before = self.session.document.lesson
        if before.cards:
            self.session.arrange(notes=True)
            QApplication.processEvents()
            for reader in self.user.window.findChildren(CardReader):
                buttons = [reader.next, reader.next, reader.back, reader.restore, *reader.answers]
                usable = [each for each in buttons if each.isVisible() and each.isEnabled()]
                if usable and isinstance(chosen := self.one_of(usable), QAbstractButton):
                    self.user.push(chosen)
            self._note("card", self.session.document.lesson != before)

    def read_the_python(self):
        self._run(self.one_of(["knn", "kmeans", "cop"]))
        self.user.push((code := self.user.panel.pseudocode).switch)
        self.user.keys("Left", "Left")
        self._note("python", code.python is not None and code.python.isVisible())

    def sort_by_pages(self):
        """A few moves at the desk. Now and then the pages stay open for the next actions."""
        cluster_edits.start_questions(self.session)
        self.user.push(self.user.show_tab("ask").pages)
        view = self.user.window.findChild(SortingView)
        moves = [self._name_rows, self._move_a_row, self._accept_the_page] * 2
        moves += [self._check_the_spot, self._undo_at_the_desk, self._fumble, self._fumble]
        for move in [self._name_rows, self._accept_the_page, *self.rng.permutation(moves)[:6]]:
            if self.rng.random() < 0.8:
                self.user.settle()
            if view.isVisible():
                move(view)
        if view.isVisible() and self.rng.random() < 0.9:
            self.user.push(self.one_of([view.leave, view.leave, view.pairs]))
            self._note("leave", self.user.canvas.isVisible())

    def _pick_a_tile(self, view):
        tiles = view.tiles
        tiles.setFocus()
        if tiles.rows:
            tiles.scrollToItem(item := tiles.item(int(self.rng.integers(len(tiles.rows)))))
            QTest.mouseClick(tiles.viewport(), LEFT, pos=tiles.visualItemRect(item).center())
        self._note("pick", bool(tiles.picked))

    def _name_rows(self, view):
        before = view.desk.moves
        for name in self.rng.choice(NAMES, 2, replace=False):
            self._pick_a_tile(view)
            for letter in name:
                QTest.keyClick(QApplication.focusWidget() or view, letter)
            self.user.keys("Return")
        self._note("name", bool(set(view.desk.moves.values()) - set(before.values())))

    def _move_a_row(self, view):
        self._pick_a_tile(view)
        before, names = view.desk.moves, view.names
        if count := names.topLevelItemCount():
            item = names.topLevelItem(int(self.rng.integers(count)))
            QTest.mouseClick(names.viewport(), LEFT, pos=names.visualItemRect(item).center())
        self._note("move", view.desk.moves != before)

    def _accept_the_page(self, view):
        before = self.session.document
        for _ in range(4):  # it first shows the rest of the page
            if self.session.document is before:
                self.user.push(view.accept)
        self._note("accept", placed_rows(self.session.document).sum() > placed_rows(before).sum())

    def _check_the_spot(self, view):
        before = self.session.document.spot_check
        self.user.push(view.check)
        self._note("check", self.session.document.spot_check != before)

    def _undo_at_the_desk(self, view):
        document, moves = self.session.document, view.desk.moves
        view.tiles.setFocus()
        self.user.keys("Ctrl+Z")
        self._note("take back", self.session.document is document and view.desk.moves != moves)

    def _fumble(self, view):
        self._click_in(self.one_of([view.tiles, view.names]))
        self.user.keys(*self.rng.choice([*PAGE_KEYS, "Return", "1", "2"], 4))

    def make_teams(self):
        self._pick("balanced")
        self._field(self.one_of(["min_size", "max_size"])).spin.setValue(self.one_of([1, 4, 16]))
        self._tick(self._field("mix").check)
        teams = self._run("balanced").teams
        if not (partition := Partition.of(self.session.run)):
            return
        asked = self.session.document.settings.parameters
        sizes = np.bincount(self.session.run.result.labels)
        assert (asked.min_size or 0) <= sizes.min() <= sizes.max() <= (asked.max_size or np.inf)
        self._note("mixed" if asked.mix else "teams", teams.isVisible())
        run = self.session.run
        self.user.push(self.user.panel.method.new_start)
        self.wait_and_check()
        self._note("another draw", self.session.run not in (None, run))
        if (partition := Partition.of(self.session.run)) and len(partition.representatives) > 1:
            own, other = self.rng.permutation(sorted(partition.representatives))[:2].tolist()
            row, mate = partition.representatives[own], partition.representatives[other]
            cluster_edits.put_into(self.session, partition, np.array([row]), other)
            self.wait_and_check()
            after = Partition.of(self.session.run)
            self._note("teammate", after and after.labels[row] == after.labels[mate])

    def use_the_remote(self):
        self._run(self.one_of(["knn", "kmeans", "cop"]))
        window, player = self.user.window, self.session.player
        if not window.presenting:
            self.user.keys("F5")
            self.user.settle()
        for key in self.rng.choice(["PgUp", "PgDown"], 6):
            before = player.index, self.session.document.lesson
            self.user.keys(key)
            QApplication.processEvents()
            moved = before != (player.index, self.session.document.lesson)
            self._note("remote", window.presenting and moved)
        self.user.keys(self.one_of(["F5", "F5", "Esc", "F4"]))
        self.user.settle()

    def snap_a_point(self):
        if not self.session.view.snap:
            self.user.choose(tr("Snap to a grid"))
        self.user.canvas.setFocus()
        self.user.keys("P")
        count = len(self.session.document)
        self.user.click(self.spot(on_point=0))
        added = self.session.document.values[count:]
        self._note("snap", len(added) == 1 and (added == added.round()).all())

    def unfold_the_methods(self):
        method = self.user.panel.method
        self.user.push(method.tasks[KEYS["kmeans"]])
        picker, listed = method.picker, method.picker.view()
        folded = [line for line in range(picker.count() - 1) if listed.isRowHidden(line)]
        if folded and picker.isVisible():
            key = picker.itemData(line := self.one_of(folded))
            picker.showPopup()
            for chosen in (picker.count() - 1, line):  # “More methods…” opens the list again
                listed.setCurrentIndex(listed.model().index(chosen, 0))
                QTest.keyClick(listed, Qt.Key.Key_Return)
                self.user.settle()
            self._note("unfold", self.session.document.settings.algorithm == key)

    def hold_out_a_share(self):
        self._pick("choose_k")
        ways = self._field("method").choices
        ways.activated.emit(ways.findData("holdout"))
        self._field("test_share").spin.setValue(share := self.one_of([0.05, 0.4, 0.5, 0.9]))
        self._run("choose_k")
        run = self.session.run
        if run is not None and run.trace.confusion is not None:
            self._note("confusion", run.document.settings.parameters.test_share == share)

    def undo_a_default(self):
        choices = self.user.panel.method.choices
        if settings := [each for each in choices.shown if each.setting != "source"]:
            choice = self.one_of(settings)
            self.user.push(choices.undoings[choice.setting])
            assert getattr(self.session.document.settings, choice.setting) == choice.other_value
            self.done.add("default")

    def compare_methods(self):
        self._pick("cop")
        self.user.choose(tr("Compare methods…"))
        dialog = self._shown(CompareDialog)
        self._note("compare", len(dialog.outcomes) > 1)
        bar, curve = dialog.tabs.tabBar(), dialog.curve
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(1).center())
        wanted = "cop", self.one_of(list(dialog.boxes))  # keeps the curves short
        for key, box in dialog.boxes.items():
            if box.isChecked() != (key in wanted):
                self._tick(box)
        curve.questions.setValue(2)
        curve.seeds.setValue(1)
        self._tick(self.one_of(list(curve.boxes.values())))
        self.user.push(curve.start)
        if self.rng.random() < 0.3:
            self.session.undo()  # the window stays usable meanwhile
        if self.rng.random() < 0.7 or "curve" not in self.done:
            self.user.settle()
        self._note("curve", bool(curve.outcome and curve.plot.shown.legend))

    def compare_rows_otherwise(self):
        """By meaning, or by words or pixels. The pupil never agrees to a download."""
        before = self.session.document.source.family
        if undoing := self.user.panel.method.choices.undoings.get("source"):
            self.user.push(undoing)
            self.user.settle()
            after = self.session.document.source.family
            self._note(after, after != before)

    def read_the_guide(self):
        self.user.keys("F1")
        QApplication.processEvents()
        page = self._shown(Guide).findChild(Page)
        page.setOpenExternalLinks(False)  # no browser opens
        for _ in range(2):
            before = page.source()
            for key in [Qt.Key.Key_Tab] * int(self.rng.integers(1, 6)) + [Qt.Key.Key_Return]:
                QTest.keyClick(page, key)
            self._note("guide", page.source() != before and not page.document().isEmpty())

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
        switch = self.one_of(["snap", "stretch", "show_links", "show_trails", "show_pictures"])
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
            is_popup = widget.windowType() is Qt.WindowType.Popup  # an open list takes every key
            if widget.isVisible() and (is_popup or isinstance(widget, QDialog | Guide)):
                widget.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if not self.user.window.isActiveWindow():
            self.user.window.activateWindow()
            QApplication.processEvents()

    def _check_the_picture(self):
        drawn = self.session.display.drawn
        assert drawn.run is None or drawn.run.document is drawn.document
        assert (drawn.run is not None) or self.session.player.step is None
        points = self.user.canvas.markers("points")  # a new, empty canvas starts as bare axes
        assert (0 if points is None else len(points.xy)) == len(drawn.document)

    def _check_the_codes(self):
        """Every class and every category that a row has, has a name."""
        document = self.session.document
        assert document.labels.max(initial=-1) < len(document.classes)
        for feature, names in document.categories.items():
            assert not (document.values[:, document.features.index(feature)] >= len(names)).any()
