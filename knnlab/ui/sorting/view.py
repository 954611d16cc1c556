"""The pages as they are laid out, and their keys."""

import time
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QWidget

from knnlab.document.placing import ready_for_pages
from knnlab.i18n import Text, msg, plural, tr
from knnlab.ui.ask import loop as questions
from knnlab.ui.sorting.desk import Desk, standing
from knnlab.ui.sorting.names import NameList, digit_keys
from knnlab.ui.sorting.tiles import Tiles
from knnlab.ui.state.runner import RunState
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import Action, button, describe, enable, icon, label, lazily, say
from knnlab.ui.widgets.dialog import Popup
from knnlab.ui.widgets.layout import column, holder, row, show_all

Key, Modifier = Qt.Key, Qt.KeyboardModifier
_ENTER = (Key.Key_Return, Key.Key_Enter)
_ARROWS = (Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down)
_LIST_WIDTH_BY_PICTURES, _LIST_WIDTH_BY_TEXTS = 13, 20  # in heights of a line
_LONGEST_NAME = 80


class SortingView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.desk = session, Desk(session, self)
        self._renamed: str | None = None  # the cluster whose new name is being typed
        self._shown_at = 0.0
        self.tiles, self.names = Tiles(session), NameList(session.appearance.theme)
        self.field = describe(QLineEdit(maxLength=_LONGEST_NAME), tr("Name of a cluster"))
        self.prompt, self.heading = label(tone="muted"), label(tone="heading", wrap=True)
        self.hint, self.standing = label(tone="muted", wrap=True), label(wrap=True)
        self._make_buttons()
        self._side = holder(column(self.prompt, self.field, self.names))
        top = row(self.heading, *self._browsing, self.pairs, self.leave, stretch={self.heading: 1})
        page = column(top, self.tiles, self.hint, stretch={self.tiles: 1})
        commands = self.doubts, self.undo, self.export, self.check, self.accept
        foot = row(self.standing, *commands, margin=(10, 6, 10, 6), stretch={self.standing: 1})
        body = row(self._side, page, margin=(10, 6, 10, 4), spacing=10)
        self.setLayout(column(body, holder(foot, "transport"), spacing=0, stretch={body: 1}))
        self.setFocusProxy(self.tiles)
        self.setTabOrder(self.tiles, self.field)
        self.setTabOrder(self.field, self.names)
        for part in (self, self.tiles, self.field, self.names):
            part.installEventFilter(self)
        self.desk.changed.connect(self._refresh)
        self.field.textChanged.connect(self._show_names)
        self.tiles.itemSelectionChanged.connect(self._show_names)
        self.tiles.doubleClicked.connect(self.tiles.enlarge)
        self.names.clicked.connect(self._take_clicked_name)
        self.names.customContextMenuRequested.connect(self._show_cluster_menu)
        self.desk.seek()

    def _make_buttons(self) -> None:
        desk = self.desk
        tip = tr("Give it another name, or that of another cluster to join the two.") + " (F2)"
        self.rename = button(tr("Rename or join"), tip, self._start_renaming, "flat")
        self.previous = button("‹", tr("Previous rows (Page Up)"), partial(desk.turn, -1))
        self.next = button("›", tr("Next rows (Page Down)"), partial(desk.turn, 1))
        self._browsing = self.rename, self.previous, self.next
        tip = tr("Go on with questions about two rows at a time.")
        self.pairs = button(tr("By pairs"), tip, partial(self._leave, pages=False), "flat")
        tip = tr("Go back to the points. Ask me brings the pages back.")
        self.leave = button(tr("Close"), tip, partial(self._leave, tab="result"), "flat")
        tip = tr("Look again at the rows that you may have misplaced.")
        self.doubts = button("", tip, partial(desk.show, reviewing=True), "flat")
        tip, arrow = tr("Undo") + " (Ctrl+Z)", icon("undo", self._session.appearance.theme.ink)
        self.undo = button("", tip, self._undo, "flat", icon=arrow, accessibleName=tr("Undo"))
        self.export = button(tr("Export…"), tr("Take the result away."), self._show_export_menu)
        tip = tr("Judge rows drawn at random, to learn what share of all the rows is right.")
        self.check = button(tr("Spot check"), tip, self._start_check)
        self.accept = button("", tr("Place these rows as they are shown."), self._accept, "primary")

    def showEvent(self, event: QShowEvent) -> None:
        session = self._session
        session.select()  # or Delete would remove rows that are out of sight
        if session.document.cluster_names:
            session.edit(msg("Change the algorithm"), ready_for_pages(session.document))

    # What is shown

    def _refresh(self) -> None:
        desk, sorting, sheet = self.desk, self.desk.sorting, self.desk.sheet
        document = self._session.document if sorting is None else sorting.document
        width = _LIST_WIDTH_BY_PICTURES if document.has_pictures else _LIST_WIDTH_BY_TEXTS
        self._side.setFixedWidth(width * self.fontMetrics().height())
        self.tiles.is_spent = not desk.is_ready
        if self.tiles.show_sheet(document, sheet, desk.moves):
            self._shown_at = time.monotonic()
            self._stop_typing()
            self.tiles.pick_unnamed()
        say(self.heading, sheet.heading)
        say(self.standing, "" if sorting is None else standing(sorting))
        say(self.hint, self._hint() if sheet.names else "")
        is_browsing, count = desk.browsed is not None, len(desk.doubtful)
        show_all(is_browsing, *self._browsing)
        if is_browsing:
            self.previous.setEnabled(desk.start_after(-1) != desk.start_after(0))
            self.next.setEnabled(desk.start_after(1) != desk.start_after(0))
        say(self.doubts, plural("{count} doubtful placing", "{count} doubtful placings", count))
        self.doubts.setVisible(count > 0 and not desk.is_reviewing)
        unnamed = None if sorting and sorting.names else msg("Name some rows first.")
        self.undo.setEnabled(desk.can_take_back or bool(self._session.history.undo_title))
        enable(self.export, unnamed)
        enable(self.check, unnamed or self._why_no_check())
        title = tr("Try again") if desk.failure else tr("Done") if is_browsing else tr("Accept")
        self.accept.setText(f"{title} ⏎")
        can_accept = desk.failure or is_browsing or desk.accepted
        enable(self.accept, None if can_accept else unnamed or sheet.heading)
        self._show_names()

    def _hint(self) -> Text:
        if None in self.desk.sheet.names.values():
            return msg("Type a name, then Enter. Rows of one kind get one name. Space enlarges.")
        return msg("Click or arrows to pick, a digit or a name to move, Space to enlarge.")

    def _why_no_check(self) -> Text | None:
        sorting = self.desk.sorting
        assert sorting is not None
        if sorting.unchecked:
            return msg("A spot check is under way.")
        return None if (sorting.sortable & ~sorting.placed).any() else msg("Every row is placed.")

    def _show_names(self) -> None:
        offered = self.desk.offered(self.tiles.picked)
        self.names.show_names(offered, self.field.text(), self.desk.browsed, self._renamed)
        prompt: Text = msg("Look at a cluster:")
        if self._renamed is not None:
            prompt = msg("Rename or join to:")
        elif count := len(self.tiles.selectedIndexes()):
            prompt = plural("Move this row to:", "Move {count} rows to:", count)
        say(self.prompt, prompt)
        self.field.setPlaceholderText(self._renamed or tr("Type a name"))

    # What is done

    def _accept(self) -> None:
        if self.desk.failure:
            self.desk.seek()
        elif self.field.text().strip():  # a click on Accept must not lose what is being typed
            self._take_name()
        elif self.tiles.enlarged.isVisible():
            self.tiles.enlarge()
        elif time.monotonic() - self._shown_at >= questions.READING_SECONDS:
            # No row is placed unseen.
            if self.desk.browsed is not None or not self.tiles.scroll_on():
                self.desk.accept()
            self.tiles.setFocus()

    def _take_name(self) -> None:
        """Do with the name chosen in the list what the prompt says."""
        if not self.desk.is_ready or (name := self.names.chosen) is None:
            return
        renamed = self._renamed
        self._stop_typing()
        if renamed is not None:
            self.desk.rename(renamed, name)
        elif self.tiles.picked:
            self._move(name)
        else:
            self.desk.show(name)

    def _take_clicked_name(self) -> None:
        self._take_name()
        self.tiles.pick_unnamed()  # or a second click, to look at a cluster, would move a row

    def _move(self, name: str | None) -> None:
        if not self.tiles.picked:
            self._session.say(msg("Pick a row first, with a click or the arrows."))
        elif self.desk.is_ready:
            self.desk.move(self.tiles.picked, name)
            if name is not None:
                self.tiles.pick_next()

    def _start_check(self) -> None:
        self.tiles.setFocus()
        self.desk.start_check()

    def _undo(self) -> None:
        """The last move on this page, or else the last page."""
        if self.desk.can_take_back:
            self.desk.take_back()
        else:
            self._session.undo()

    def _start_renaming(self, name: str | None = None) -> None:
        self._renamed = name or (self.names.hasFocus() and self.names.chosen) or self.desk.browsed
        if self._renamed is not None:
            self.field.clear()
            self.field.setFocus()
            self._show_names()

    def _stop_typing(self) -> None:
        self._renamed = None
        self.field.clear()
        self._show_names()
        self.tiles.setFocus()

    def _type(self, text: str) -> None:
        keys = digit_keys(list(self.desk.offered(self.tiles.picked)))
        if (name := keys.get(text)) and not self.field.text():
            self._move(name)
        else:
            self.field.setFocus()
            self.field.insert(text)

    def _escape(self) -> None:
        if self.tiles.enlarged.isVisible():
            self.tiles.enlarge()
        elif not self.tiles.hasFocus():
            self._stop_typing()
        elif self.tiles.picked:
            self.tiles.clearSelection()
        else:
            self.desk.show()

    def _leave(self, **arrangement: object) -> None:
        session = self._session
        session.arrange(**arrangement)
        if session.document.cluster_names and session.display.run_state is not RunState.DONE:
            session.start_run(play=False)

    def _show_cluster_menu(self, point: QPoint) -> None:
        if (name := self.names.chosen) is not None:
            menu = Popup(self)
            menu.offer(tr("Look at it"), partial(self.desk.show, name))
            menu.offer(tr("Rename or join"), partial(self._start_renaming, name))
            menu.popup(self.names.viewport().mapToGlobal(point))

    def _show_export_menu(self) -> None:
        session, menu = self._session, Popup(self)
        folders = lazily("knnlab.ui.exporting.folders:export_folders", session, self.window())
        table = lazily("knnlab.ui.exporting.commands:export_table", session, self.window())
        if session.document.pictures is not None:
            menu.offer(tr("Export the pictures into folders…"), folders)
        menu.offer(tr("Export the table…"), table)
        menu.show_under(self.export)

    # The keys

    def eventFilter(self, part: QObject, event: QEvent) -> bool:
        """Take the keys of the pages ahead of the window's shortcuts, which act on the canvas."""
        is_press = event.type() == QEvent.Type.KeyPress
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        if (action := self._action_of(event, part)) is None:
            return False
        event.accept()
        if is_press and not (event.isAutoRepeat() and event.key() in _ENTER):
            action()
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.accept()  # the player is out of sight

    def _action_of(self, event: QKeyEvent, part: QObject) -> Action | None:
        key, text, desk = event.key(), event.text(), self.desk
        if key == Key.Key_Escape:
            return self._escape
        if part is self.field:
            if key in (Key.Key_Up, Key.Key_Down):
                return partial(QApplication.sendEvent, self.names, event)
            if key in _ENTER:
                return self._take_name if self.field.text().strip() else self._stop_typing
            return None
        if key in _ENTER and isinstance(focused := self.focusWidget(), QPushButton):
            return focused.click
        if key in _ENTER:
            return self._take_name if part is self.names else self._accept
        if event.matches(QKeySequence.StandardKey.Undo):
            return self._undo
        if event.matches(QKeySequence.StandardKey.SelectAll):
            return self.tiles.selectAll
        # AltGr comes as Ctrl and Alt together.
        held = event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier)
        if held in (Modifier.ControlModifier, Modifier.AltModifier):
            return None
        if text.isprintable() and text.strip():
            return partial(self._type, text)
        if part is self.tiles and key in _ARROWS and self.tiles.rows and not self.tiles.picked:
            return partial(self.tiles.pick, self.tiles.currentRow())
        actions: dict[int, Action] = {
            Key.Key_F2: self._start_renaming,
            Key.Key_Delete: partial(self._move, None),
            Key.Key_Backspace: desk.take_back,
        }
        if part is self.tiles:
            actions[Key.Key_Space] = self.tiles.enlarge
            if desk.browsed is not None:
                actions[Key.Key_PageUp] = partial(desk.turn, -1)
                actions[Key.Key_PageDown] = partial(desk.turn, 1)
        return actions.get(key)
