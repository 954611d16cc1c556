"""A user who answers dialogs with the mouse and the keyboard."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QWidget

from knnlab.document import edits


class User:
    def __init__(self, qtbot, widget, settle):
        self.qtbot, self.widget, self.settle = qtbot, widget, settle

    def sees(self, kind):
        self.settle()
        return next((each for each in self.widget.findChildren(kind) if each.isVisible()), None)

    def clicks(self, button):
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        self.settle()

    def answers(self, text):
        self.clicks(next(b for b in self.sees(QMessageBox).buttons() if b.text() == text))

    def types(self, path):
        field = self.sees(QFileDialog).findChild(QLineEdit, "fileNameEdit")
        field.selectAll()
        self.qtbot.keyClicks(field, str(path))
        self.qtbot.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def picks(self, menu, text):
        steps = menu.findText(text) - menu.currentIndex()
        for _ in range(abs(steps)):
            self.qtbot.keyClick(menu, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)
        self.settle()


def user_of_dialogs(qtbot, settle):
    widget = QWidget()
    widget.show()
    yield User(qtbot, widget, settle)
    widget.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def draw(session, count=3):
    session.edit("add", edits.add_points(session.document, [[n, n] for n in range(count)], 0))
