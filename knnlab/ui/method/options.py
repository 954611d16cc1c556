"""The controls that choose a method, and those made from its declared options."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QListView,
    QSlider,
    QSpinBox,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from knnlab.core.algorithm import Algorithm, LinkUse, Task
from knnlab.core.methods import algorithms
from knnlab.core.options import Option, Value
from knnlab.document.model import Document
from knnlab.i18n import Text, msg, tr
from knnlab.scene.appearance import Theme
from knnlab.ui.widgets import Combo, choose, combo, describe, label, soon, tick_box, tint, tooltip
from knnlab.ui.widgets.layout import row
from knnlab.ui.widgets.table import Index
from knnlab.ui.widgets.typed import DecimalBox

_PURPOSE = Qt.ItemDataRole.AccessibleDescriptionRole
_PADDING = 4  # pixels
# A new value, and the gesture that it belongs to.
Setter = Callable[[Value, object], None]

_SLIDER_STEPS = 100
_LARGEST = 2**31 - 1


class _TwoLines(QStyledItemDelegate):
    """Draws a method's name above its purpose, and the row that has no purpose as a link."""

    def __init__(self, theme: Theme, parent: QComboBox) -> None:
        super().__init__(parent)
        self._theme = theme

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        lines = 2 if index.data(_PURPOSE) else 1
        return QSize(0, lines * option.fontMetrics.height() + 2 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, box = self._theme, option.rect.adjusted(8, _PADDING, 0, -_PADDING)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, tint(theme.accent, 0.15))
        is_method = index.data(Qt.ItemDataRole.UserRole) is not None
        painter.setPen(QColor(theme.ink if is_method else theme.accent))
        painter.drawText(box, Qt.AlignmentFlag.AlignTop, index.data())
        painter.setPen(QColor(theme.muted))
        painter.drawText(box, Qt.AlignmentFlag.AlignBottom, index.data(_PURPOSE) or "")


def _plain_kmeans(document: Document) -> str:
    """Which of the two methods that are k-means without links goes by that name."""
    settings = document.settings
    if settings.algorithm in ("kmeans", "cop"):
        return settings.algorithm
    # Drawn points take the one that will follow their links; a table takes the faster one.
    return "kmeans" if settings.automatic else "cop"


def _entry(method: Algorithm, document: Document) -> tuple[Text, Text, bool]:
    """A method's name and purpose, and whether it is folded away."""
    if document.links.active.any():
        if method.task is Task.CLUSTER and method.links is LinkUse.IGNORED:
            return method.title, msg("To compare: it ignores the links"), method.advanced
    elif method.key == _plain_kmeans(document):
        method = method.unlinked or method
    elif method.key == "kmeans":
        return msg("Plain k-means"), msg("To compare: it ignores the links"), True
    elif method.key == "cop":
        return method.title, method.purpose, True
    elif method.unlinked and method.unlinked.key == method.key:
        method = method.unlinked
    return method.title, method.purpose, method.advanced


class MethodPicker(Combo):
    def __init__(self, theme: Theme, pick: Callable[[str], object]) -> None:
        super().__init__(letters=0)
        self._pick = pick
        self._listed: tuple[str, bool] | None = None  # the method in use, and whether it has links
        self._folded: list[int] = []
        self._is_unfolded = False
        self._list = QListView()
        self.setView(self._list)
        self.setItemDelegate(_TwoLines(theme, self))
        self.setMaxVisibleItems(20)
        describe(self, tr("Algorithm"))
        self.activated.connect(self._activate)

    def show_methods(self, document: Document) -> None:
        key = document.settings.algorithm
        listed = key, bool(document.links.active.any())
        if listed == self._listed:
            return
        self._listed, self._folded = listed, []
        self.clear()
        entries = [(each, *_entry(each, document)) for each in algorithms(document.settings.task)]
        entries.sort(key=lambda entry: entry[-1])
        for line, (method, name, purpose, is_folded) in enumerate(entries):
            self.addItem(str(name), method.key)
            self.setItemData(line, str(purpose), _PURPOSE)
            if is_folded and method.key != key:
                self._folded.append(line)
        self.addItem(tr("More methods…"))
        self.setToolTip(tooltip(document.settings.method.shown_with(document.links).summary))
        self._fold()

    def _fold(self) -> None:
        for line in self._folded:
            self._list.setRowHidden(line, not self._is_unfolded)
        self._list.setRowHidden(self.count() - 1, self._is_unfolded or not self._folded)
        choose(self, self._listed and self._listed[0])

    def _activate(self, line: int) -> None:
        if (key := self.itemData(line)) is not None:
            self._pick(key)
            return
        if self._folded and not self._is_unfolded:
            self._is_unfolded = True
            soon(self, self.showPopup)  # the click that chose this row is still closing the list
        self._fold()


class OptionField(QWidget):
    """The control for one option."""

    def __init__(self, option: Option, set_value: Setter) -> None:
        super().__init__()
        self._option, self._set = option, set_value
        self._drag: object = None
        self._row = row()
        self.setLayout(self._row)
        self.slider: QSlider | None = None
        self.spin: QSpinBox | DecimalBox | None = None
        self.check: QCheckBox | None = None
        self.choices = None
        if option.choices is not None:
            self.choices = combo(option.label, option.help, option.choices, self._change)
            self._row.addWidget(self.choices)
        elif isinstance(option.default, bool):
            self._add_check(option.label, self._change)
        else:
            self._add_number()

    def _change(self, value: Value) -> None:
        self._set(value, self._drag)

    def _add_check(self, text: Text, slot: Callable[[bool], None]) -> None:
        self.check = check = tick_box(text, self._option.help, slot)
        check.setMinimumWidth(check.sizeHint().width() + 2)  # the style sheet widens its box
        self._row.addWidget(check)

    def _add_number(self) -> None:
        option = self._option
        whole = option.is_whole
        self._notches = notches = 1 if whole else _SLIDER_STEPS
        if option.slider is not None:
            self.slider = slider = QSlider(Qt.Orientation.Horizontal)
            slider.setMinimumWidth(70 if option.automatic is None else 30)
            slider.setPageStep(1 if whole else 10)
            slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            slider.setRange(*(round(end * self._notches) for end in option.slider))
            slider.valueChanged.connect(lambda at: self._change(at if whole else at / notches))
            slider.sliderPressed.connect(lambda: setattr(self, "_drag", object()))
            slider.sliderReleased.connect(lambda: setattr(self, "_drag", None))
            self._row.addWidget(describe(slider, option.label, option.help), 1)
        spin: QSpinBox | DecimalBox
        if whole:
            spin = QSpinBox(minimum=int(option.minimum), maximum=int(min(option.maximum, _LARGEST)))
        else:
            spin = DecimalBox(decimals=6, singleStep=0.05)
            spin.setRange(option.minimum, min(option.maximum, _LARGEST))
            spin.setValue(option.slider[1] / 2 if option.slider else 1)
        self.spin = spin
        spin.setKeyboardTracking(False)
        spin.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        digits = 4 if option.main else 7
        spin.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * digits) + 34)
        spin.valueChanged.connect(self._type)
        self._row.addWidget(describe(spin, option.label, option.help))
        if option.automatic is not None:
            self._add_check(option.automatic, lambda on: self._change(None if on else spin.value()))
        if option.slider is None:
            self._row.addStretch()

    def _type(self, value: float) -> None:
        # The box rounds its bounds to the decimals that it shows.
        self._change(max(value, type(value)(self._option.minimum)))

    def show_value(self, value: Value, chosen: float | None = None) -> None:
        """Show a value without reporting it. `chosen` is what a run picked for "automatic"."""
        if self.choices is not None:
            choose(self.choices, value)
        if self.check is not None:
            self.check.setChecked(value is None or value is True)
        if self.spin is not None and value is None:
            value = chosen
            if chosen is None and not self.spin.hasFocus():
                self.spin.clear()
        if self.spin is not None and isinstance(value, int | float):
            shown = min(value, _LARGEST)
            with QSignalBlocker(self.spin):
                self.spin.setValue(round(shown) if self._option.is_whole else shown)  # type: ignore[arg-type]
            if self.slider is not None:
                with QSignalBlocker(self.slider):
                    self.slider.setValue(min(round(shown * self._notches), _LARGEST))


class OptionForm(QWidget):
    """A field for each option. `set_value` gets the name, the value and the gesture."""

    def __init__(
        self, options: Mapping[str, Option], set_value: Callable[[str, Value, object], None]
    ) -> None:
        super().__init__()
        self._options = options
        self._rows = layout = QFormLayout(self, horizontalSpacing=10, verticalSpacing=6)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.fields: dict[str, OptionField] = {}
        for name, option in options.items():
            self.fields[name] = field = OptionField(option, partial(set_value, name))
            if isinstance(option.default, bool):
                layout.addRow(field)
            else:
                title = label(option.label, minimumHeight=field.sizeHint().height())
                layout.addRow(describe(title, option.label, option.help), field)

    def show_values(self, values: Mapping[str, Value], chosen: Mapping[str, float | None]) -> None:
        for name, field in self.fields.items():
            field.show_value(values[name], chosen.get(name))
            if needed := self._options[name].only_with:
                self._rows.setRowVisible(field, values[needed[0]] == needed[1])
