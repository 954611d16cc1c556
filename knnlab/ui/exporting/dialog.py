"""What the export dialogs share: the form of a `FigureStyle`, a live preview and the buttons."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress, pairwise
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QLocale, QRectF, QSignalBlocker, QSizeF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSpinBox,
    QWidget,
)

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.export.figure.page import Page
from knnlab.export.figure.style import CM_PER_INCH, DPI_RANGE, PRESET_NAMES, PRESETS, FigureStyle
from knnlab.i18n import Text, language, msg, tr
from knnlab.ui.exporting.files import Writer, ask_output, export_name, start_export
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, choose, combo, describe, enable, label, say, tick_box, timer
from knnlab.ui.widgets.dialog import JobDialog
from knnlab.ui.widgets.layout import column, row
from knnlab.ui.widgets.typed import DecimalBox

_CUSTOM = "custom"
_PRESET_OF_SIZE = {(p.width, p.height, p.unit, p.dpi): key for key, p in PRESETS.items()}
_SWITCHES = {
    "legend": (msg("Legend"), msg("Say what each marker and line stands for.")),
    "caption": (msg("Caption"), msg("Write the step’s sentence under the picture.")),
    "trails": (msg("Trails on the result"), msg("Keep the trails and spokes on the final result.")),
    "transparent": (msg("Transparent background"), msg("Let the slide or the page show through.")),
    "greyscale": (msg("Greyscale"), msg("For printing: shapes and greys instead of colours.")),
    "dark": (msg("Dark colours"), msg("Light lines and text, for a dark slide.")),
}
_NAME_CHOICES = {"view": None, "all": True, "none": False}
_NAME_KEYS = {names: key for key, names in _NAME_CHOICES.items()}
PageMaker = Callable[[FigureStyle, Control], Page]

# A series of figures should match, so each window remembers its last choices, by kind of dialog.
_last_styles: WeakKeyDictionary[Session, dict[str, FigureStyle]] = WeakKeyDictionary()


class StyleForm(QWidget):
    """Size, title and switches of a figure. The preset on show follows the size that is typed."""

    changed = Signal()

    def __init__(self, style: FigureStyle) -> None:
        super().__init__()
        self.setLocale(QLocale(language()))
        presets = {**PRESET_NAMES, _CUSTOM: msg("Other size")}
        self.preset = combo(tr("Made for"), tr("A usual size."), presets, self._take_preset)
        self.sides = DecimalBox(maximum=99_999), DecimalBox(maximum=99_999)
        describe(self.sides[0], tr("Width"))
        describe(self.sides[1], tr("Height"))
        units = {"px": "px", "cm": "cm"}
        self.unit = combo(tr("Unit"), tr("Pixels or centimetres."), units, self._convert, letters=2)
        self.dpi = QSpinBox(minimum=DPI_RANGE[0], maximum=DPI_RANGE[1], suffix=" " + tr("dpi"))
        describe(self.dpi, tr("Resolution"), tr("Pixels per inch. Print needs 300."))
        self.title = describe(
            QLineEdit(maxLength=200), tr("Title"), tr("Written above the picture.")
        )
        choices = {"view": msg("As on the canvas"), "all": msg("Shown"), "none": msg("Hidden")}
        tip = tr("Write each point’s name beside it.")
        self.names = combo(tr("Point names"), tip, choices, self._announce, _NAME_KEYS[style.names])
        tip = tr("Frame all the points, instead of what the canvas shows.")
        self.fit = tick_box(tr("Fit the points"), tip)
        self.switches = {
            field: tick_box(*words, checked=getattr(style, field))
            for field, words in _SWITCHES.items()
        }

        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.rows.addRow(tr("Made for"), self.preset)
        self.rows.addRow(tr("Size"), row(self.sides[0], label("×"), self.sides[1], self.unit))
        for widget in (self.dpi, self.title, self.names):
            self.rows.addRow(widget.accessibleName(), widget)
        for switch in (self.fit, *self.switches.values()):
            switch.toggled.connect(self._announce)
            self.rows.addRow(switch)

        self._show_size(style.width, style.height, style.unit, style.dpi)
        for box in (*self.sides, self.dpi):
            box.valueChanged.connect(self._announce)
        self.title.textChanged.connect(self._announce)
        self._announce()

    def figure_style(self) -> FigureStyle:
        """The style that the controls give. Raises `InputError` if its size cannot be made."""
        width, height, unit, dpi = self._size()
        choices: dict[str, Any] = {name: box.isChecked() for name, box in self.switches.items()}
        choices |= {"title": self.title.text(), "names": _NAME_CHOICES[self.names.currentData()]}
        return FigureStyle(width=width, height=height, unit=unit, dpi=dpi, **choices)

    def _size(self) -> tuple[float, float, Any, int]:
        return self.sides[0].value(), self.sides[1].value(), self._unit, self.dpi.value()

    def _show_size(self, width: float, height: float, unit: str, dpi: int) -> None:
        self._unit = unit
        choose(self.unit, unit)
        with QSignalBlocker(self):
            self.dpi.setValue(dpi)
            for box, side in zip(self.sides, (width, height), strict=True):
                box.setDecimals(2 if unit == "cm" else 0)
                box.setSingleStep(0.5 if unit == "cm" else 20)
                box.setValue(side)

    def _take_preset(self, key: str) -> None:
        if key != _CUSTOM:
            preset = PRESETS[key]
            self._show_size(preset.width, preset.height, preset.unit, preset.dpi)
            self.switches["caption"].setChecked(preset.caption)
            choose(self.names, _NAME_KEYS[preset.names])
            self._announce()

    def _convert(self, unit: str) -> None:
        width, height, earlier, dpi = self._size()
        if unit != earlier:
            factor = CM_PER_INCH / dpi if unit == "cm" else dpi / CM_PER_INCH
            self._show_size(width * factor, height * factor, unit, dpi)
            self._announce()

    def _announce(self, *_: object) -> None:
        choose(self.preset, _PRESET_OF_SIZE.get(self._size(), _CUSTOM))
        is_grey = self.switches["greyscale"].isChecked()
        enable(self.switches["dark"], tr("Greyscale is always on white.") if is_grey else None)
        self.changed.emit()


def last_style(session: Session, preset: str) -> FigureStyle:
    return _last_styles.get(session, {}).get(preset, PRESETS[preset])


def draw_image(make: PageMaker, style: FigureStyle, control: Control) -> QImage:
    """Paint a page into an image. It is slow, and safe on a worker."""
    from knnlab.export.figure.painter import paint_pixels

    rgba = np.ascontiguousarray(paint_pixels(make(style, control), style, control))
    height, width, _ = rgba.shape
    return QImage(rgba.data, width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()


class FigurePreview(QWidget):
    """An image, fitted and centred over chequers."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._theme = session.appearance.theme
        self.image: QImage | None = None
        self.setMinimumSize(480, 340)
        self.setAccessibleName(tr("Preview"))

    def show_image(self, image: QImage | None) -> None:
        self.image = image
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._theme.rule))
            if self.image is None:
                return
            room = QSizeF(self.size()) - QSizeF(24, 24)
            size = QSizeF(self.image.size()).scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
            place = QRectF(0, 0, size.width(), size.height())
            place.moveCenter(QRectF(self.rect()).center())
            painter.fillRect(place, QBrush(_chequers()))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(place, self.image)


def _chequers() -> QImage:
    """What shows through a transparent background."""
    tile = QImage(16, 16, QImage.Format.Format_RGB32)
    tile.fill(QColor("#e8e8e8"))
    with QPainter(tile) as painter:
        for corner in (0, 8):
            painter.fillRect(corner, corner, 8, 8, QColor("#cfcfcf"))
    return tile


@dataclass(frozen=True)
class Request:
    """What the dialog's own controls ask for, safe to hand to a worker."""

    preview: PageMaker
    write: Writer
    name: str  # of the file, without a suffix
    formats: dict[str, Text]  # by suffix, the default first; "" is a folder
    other_suffixes: tuple[str, ...] = ()  # also understood when typed


class TickList(QListWidget):
    """A list of things to tick."""

    def __init__(
        self, name: Text, items: Mapping[Any, Text], ticked: Collection[Any], tip: Text = ""
    ) -> None:
        super().__init__()
        describe(self, name, tip)
        self._keys = list(items)
        for key, text in items.items():
            state = Qt.CheckState.Checked if key in ticked else Qt.CheckState.Unchecked
            QListWidgetItem(str(text), self).setCheckState(state)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def ticked(self) -> tuple[Any, ...]:
        states = (self.item(place).checkState() for place in range(self.count()))
        return tuple(compress(self._keys, (state is Qt.CheckState.Checked for state in states)))


class PreviewDialog(JobDialog):
    """Choices beside a preview, which a worker draws once they have rested for a moment."""

    def __init__(self, session: Session, parent: QWidget | None, title: Text, rest: int) -> None:
        super().__init__(session, parent and parent.window(), title, "export preview")
        self.preview, self.status = FigurePreview(session), label(wrap=True)
        self.save_button = button(tr("Export…"), tr("Choose where to save."), self._ask, "primary")
        self.buttons = row(None, button(tr("Cancel"), "", self.reject), self.save_button)
        self._pause = timer(self, self._draw_preview, rest)
        self.finished.connect(self._pause.stop)

    def _draw_preview(self) -> None:
        raise NotImplementedError

    def _ask(self) -> None:
        raise NotImplementedError

    def _refuse(self, error: InputError) -> None:
        self.preview.show_image(None)
        say(self.status, error.message, "bad")
        enable(self.save_button, error.message)

    def _export(self, write: Writer, path: Path) -> None:
        start_export(self._session, self.parentWidget(), self.windowTitle(), write, path)
        self.accept()


class ExportDialog(PreviewDialog):
    """A style form beside its preview.

    A subclass adds its rows with `add_row`, defines `request`, then calls `refresh`.
    """

    def __init__(self, session: Session, parent: QWidget | None, title: str, preset: str) -> None:
        super().__init__(session, parent, title, rest=60)
        self._preset, self._own_rows = preset, 0
        self.form = StyleForm(last_style(session, preset))
        self.form.setFixedWidth(round(370 * self.fontMetrics().height() / 16))
        self.form.fit.setChecked(_shows_every_point(session))
        self.save_button.setDefault(True)
        side = column(self.form, self.status, None, self.buttons)
        self.setLayout(row(self.preview, side, margin=14, spacing=16, stretch={self.preview: 1}))
        self.resize(min(1060, self.screen().availableSize().width() - 24), 520)
        self.form.changed.connect(self.refresh)

    def request(self, style: FigureStyle) -> Request:
        """What the choices ask for. Raises `InputError` if that cannot be exported."""
        raise NotImplementedError

    def add_row(self, name: str, widget: QWidget) -> None:
        self.form.rows.insertRow(self._own_rows, name, widget)
        self._own_rows += 1

    def showEvent(self, event: QShowEvent) -> None:
        """Tab goes down the dialog, whatever the order in which its rows were made."""
        super().showEvent(event)
        kinds = QAbstractButton | QAbstractSpinBox | QComboBox
        shown = (each for each in self.findChildren(QWidget) if each.isVisible())
        controls = [each for each in shown if isinstance(each, kinds) or each is self.form.title]
        controls.sort(key=lambda each: _reading_order(each, self))
        for before, after in pairwise(controls):
            self.setTabOrder(before, after)
        controls[0].setFocus()

    def refresh(self, *_: object) -> None:
        try:
            self.request(self.form.figure_style())
        except InputError as error:
            self._pause.stop()
            self._session.jobs.drop(self._kind)
            self._refuse(error)
        else:
            self.status.clear()
            enable(self.save_button, None)
            self._pause.start()

    def _draw_preview(self) -> None:
        style = self.form.figure_style()
        room = self.preview.size() * self.devicePixelRatioF()
        work = partial(draw_image, self.request(style).preview, style.at_most(1.5 * room.width()))
        self._session.jobs.submit(self._kind, work, self.preview.show_image, failed=self._refuse)

    def _ask(self) -> None:
        session, style = self._session, self.form.figure_style()
        request = self.request(style)

        def save(path: Path) -> None:
            _last_styles.setdefault(session, {})[self._preset] = replace(style, title="")
            self._export(self.request(style).write, path)

        def is_understood(path: Path) -> bool:
            return path.suffix.lower() in request.other_suffixes

        name = export_name(session, request.name)
        ask_output(session, self, self.windowTitle(), request.formats, name, save, is_understood)


def _shows_every_point(session: Session) -> bool:
    """Whether no point is out of view: a figure then loses only margins by being fitted."""
    if session.view.bounds is None:
        return True
    left, right, bottom, top = session.view.bounds
    x, y = session.display.projection.xy.T
    return not ((x < left) | (x > right) | (y < bottom) | (y > top)).any()


def _reading_order(widget: QWidget, dialog: QWidget) -> tuple[int, int]:
    middle = widget.mapTo(dialog, widget.rect().center())
    return middle.y(), middle.x()
