"""What the user has chosen about the program itself, kept from one launch to the next."""

from dataclasses import asdict, dataclass
from typing import Self

from PySide6.QtCore import QLocale, QSettings, Qt
from PySide6.QtGui import QGuiApplication

from knnlab.scene.appearance import DARK, LIGHT, THEMES, Appearance

PROJECTOR_ZOOM = 1.5


@dataclass(frozen=True)
class Preferences:
    language: str = ""  # empty follows the system, here and for the theme
    theme: str = ""
    motion: bool = True

    @classmethod
    def load(cls) -> Self:
        settings = QSettings()
        return cls(
            str(settings.value("language", "")),
            str(settings.value("theme", "")),
            bool(settings.value("motion", True, bool)),
        )

    def save(self) -> None:
        settings = QSettings()
        for name, value in asdict(self).items():
            settings.setValue(name, value)

    @property
    def language_code(self) -> str:
        return self.language or next(iter(QLocale.system().uiLanguages()), "en")

    def appearance(self, *, presenting: bool) -> Appearance:
        dark = QGuiApplication.styleHints().colorScheme() is Qt.ColorScheme.Dark
        theme = THEMES.get(self.theme, DARK if dark else LIGHT)
        return Appearance(theme, PROJECTOR_ZOOM if presenting else 1.0)
