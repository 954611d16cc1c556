"""The window as the commands of its menus see it, and the appearance that they choose."""

from dataclasses import replace
from functools import cached_property
from string import Template
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QFontDatabase, QPalette
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QMainWindow

from knnlab.i18n import set_language
from knnlab.locations import RESOURCES
from knnlab.scene.appearance import LIGHT, Appearance, channels
from knnlab.scene.shapes import Colour
from knnlab.ui.state.preferences import Preferences
from knnlab.ui.state.runner import RUN_JOB
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import Action, lazily
from knnlab.ui.window.workspace import Workspace

if TYPE_CHECKING:
    from knnlab.ui.filing.opening import FileController

_FONT_PIXELS = 13


def _mixed(base: Colour, other: Colour, share: float) -> Colour:
    mix = np.multiply(channels(base), 1 - share) + np.multiply(channels(other), share)
    return "#" + mix[:3].round().astype(np.uint8).tobytes().hex()


def apply_appearance(appearance: Appearance, window: QMainWindow) -> None:
    """Set the application's palette and font, and the style sheet of a window and its dialogs."""
    theme = appearance.theme
    colours = vars(theme) | {
        "wash": _mixed(theme.panel, theme.ink, 0.07),
        "faint": _mixed(theme.panel, theme.muted, 0.6),
        "tint": _mixed(theme.paper, theme.accent, 0.15),
        "tint_edge": _mixed(theme.paper, theme.accent, 0.5),
        "bad_wash": _mixed(theme.paper, theme.bad, 0.12),
        "solid_accent": LIGHT.accent,  # under a white tick, in either theme
    }
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.panel), QColor(theme.panel))
    for name, roles in {
        "paper": (role.Base, role.HighlightedText, role.ToolTipBase),
        "panel": (role.AlternateBase,),
        "ink": (role.Text, role.WindowText, role.ButtonText, role.ToolTipText),
        "faint": (role.PlaceholderText,),
        "accent": (role.Highlight, role.Accent, role.Link),
    }.items():
        for each in roles:
            palette.setColor(each, QColor(colours[name]))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours["faint"]))
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    # On a projector the controls grow less than the canvas, to leave it room.
    font.setPixelSize(round(_FONT_PIXELS * (1 + (appearance.zoom - 1) / 2)))
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    QApplication.setPalette(palette)
    QApplication.setFont(font)
    icons, small = (RESOURCES / "icons").as_posix(), font.pixelSize() - 2
    # With a sheet on the application, Qt restyles a widget each time it joins a larger one.
    window.setStyleSheet(sheet.substitute(colours, icons=icons, small=small))


class BaseWindow(QMainWindow):
    """What commands act on: the session, the preferences, the files and the workspace."""

    restyled = Signal()  # another language, theme or size: the widgets must be built again
    workspace: Workspace

    def __init__(self, preferences: Preferences, session: Session | None) -> None:
        super().__init__()
        self.preferences = preferences
        self.presenting = False
        self.session = session or Session(self)

    @cached_property
    def file_controller(self) -> "FileController":
        from knnlab.ui.filing.opening import FileController

        return FileController(self.session, self)

    def command(self, function: str) -> Action:
        """Calls "module:name" of this package with the session and the window. See `lazily`."""
        return lazily(f"knnlab.ui.{function}", self.session, self)

    def prefer(self, **changes: Any) -> None:
        self.preferences = replace(self.preferences, **changes)
        self.preferences.save()
        if "language" in changes:
            set_language(self.preferences.language_code)
        self.restyled.emit()

    def present(self, presenting: bool) -> None:
        self.presenting, document = presenting, self.session.document
        notes = bool(document.lesson.cards or (document.notes and not presenting))
        self.session.arrange(controls=False, notes=notes)
        self.restyled.emit()

    def escape(self) -> None:
        """End the first of these that there is: a gesture, a run, a selection, a presentation."""
        session = self.session
        if self.workspace.canvas.cancel_gesture():
            return
        if session.jobs.control(RUN_JOB) is not None:
            session.cancel_run()
        elif session.selection or session.highlight:
            session.select()
            session.light()
        elif self.presenting and not isinstance(self.focusWidget(), QAbstractSpinBox):
            self.present(False)
        self.workspace.canvas.setFocus()
