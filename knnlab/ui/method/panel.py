"""The top of the side panel: the task, the algorithm, its options, and Run."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from knnlab.core.algorithm import Algorithm, Task
from knnlab.core.clustering import OptionalKParameters
from knnlab.core.narration.exhibits import Curve
from knnlab.core.narration.steps import Step
from knnlab.core.numerics.scaling import SCALES
from knnlab.core.options import Option, Value
from knnlab.core.problem import Clustering
from knnlab.document import edits
from knnlab.document.defaults import with_method
from knnlab.document.model import Document
from knnlab.document.run import Run
from knnlab.i18n import Message, Text, msg, tr
from knnlab.ui.method.notices import StatedChoices
from knnlab.ui.method.options import MethodPicker, OptionField, OptionForm
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, icon, label
from knnlab.ui.widgets.layout import column, empty, row
from knnlab.ui.widgets.panel import AfterCanvas

_TASKS = {
    Task.CLASSIFY: (msg("Classification"), msg("Supervised: learn from points with a class.")),
    Task.CLUSTER: (msg("Clustering"), msg("Group points by distance, guided by links.")),
}
# The settings that are not an algorithm's own, shown in the same forms.
_SETTINGS = {
    "scale": Option(
        "none",
        msg("Scaling"),
        msg("Bring the columns to comparable scales before measuring distances."),
        choices=SCALES,
    ),
    "seed": Option(0, msg("Seed"), msg("The same seed gives the same random draws.")),
}
_GROUP = Option(
    "",
    msg("Keep together"),
    msg("Rows with the same value in this column stay in one fold, like the frames of one video."),
)


def _groups(document: Document) -> tuple[str, ...]:
    """The columns that may group the rows, and the chosen one even if it has gone."""
    settings = document.settings
    names = [*(column.name for column in document.other_columns), settings.group]
    return tuple(dict.fromkeys(filter(None, names))) if settings.method.takes_groups else ()


def found_options(run: Run | None) -> dict[str, float | None]:
    """What a run picked for the options that were left automatic."""
    if run is None or run.result is None:
        return {}
    last = run.trace.entries[-1]
    exhibits = last.exhibits if isinstance(last, Step) else ()
    found = {e.sets: e.cursor for e in exhibits if isinstance(e, Curve) and e.sets}
    if isinstance(run.result, Clustering):
        found.setdefault("k", int(run.result.labels.max(initial=-1)) + 1)
    return found


class MethodPanel(QWidget):
    run_pressed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._built_for: tuple[object, ...] = ()
        self.tasks = {
            task: button(*words, partial(self._switch, task), checkable=True)
            for task, words in _TASKS.items()
        }
        self.picker = MethodPicker(session.appearance.theme, self._pick)
        self.run_button = button(tr("Run"), tr("Run and play the steps."), self.run, "primary")
        tip = tr("Show the other options.")
        self.more_button = button(tr("More options"), tip, self._unfold, "flat", checkable=True)
        tip = tr("Draw other starting centres.")
        draw = partial(session.apply, msg("New start"), edits.new_start)
        self.new_start = button(tr("New start"), tip, draw, "flat")
        self._main = column()
        self._main_options: dict[str, Option] = {}
        self._other_options: dict[str, Option] = {}
        self.forms: list[OptionForm] = []  # the main one, then the other once it is unfolded
        self.choices = StatedChoices(session)
        # The side panel shows this in the place of the pseudo-code.
        self.more = QScrollArea(widgetResizable=True)
        self.more.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        tasks = row(*self.tasks.values(), spacing=4)
        actions = row(self.more_button, None, self.new_start, self.run_button)
        self.setLayout(column(tasks, self.picker, self._main, self.choices, actions))
        self.picker.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        later = AfterCanvas(session, self, self._refresh, 120)
        session.watch(later.refresh, "document", "drawn.run")
        session.follow(self._refresh, "arrangement.more_options")
        self.choices.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def run(self) -> None:
        self.run_pressed.emit()  # the focus leaves a box being typed in, which commits it
        self._session.arrange(more_options=False)
        self._session.start_run()

    def _unfold(self) -> None:
        self._session.arrange(more_options=self.more_button.isChecked())

    def _switch(self, task: Task) -> None:
        self._session.switch_task(task)
        self._refresh()

    def _pick(self, key: str) -> None:
        found = found_options(self._session.display.drawn.run).get("k")
        self._session.apply(msg("Change the algorithm"), with_method, key, found)

    def _set(self, name: str, value: Value, gesture: object) -> None:
        session = self._session
        if name == "group":
            value = value or None
        change = edits.configure if name in (*_SETTINGS, "group") else edits.set_options
        session.edit(msg("Change an option"), change(session.document, **{name: value}), gesture)

    def _refresh(self) -> None:
        display = self._session.display
        document, settings = display.document, display.document.settings
        algorithm = settings.method
        for task, widget in self.tasks.items():
            widget.setChecked(task is algorithm.task)
        self.picker.show_methods(document)
        needs = algorithm, _groups(document), settings.is_method_automatic, document.is_drawn
        if needs != self._built_for:
            self._built_for = needs
            self._build_forms(*needs)
        values = vars(settings.parameters) | {name: getattr(settings, name) for name in _SETTINGS}
        values["group"] = settings.group or ""
        found = found_options(display.drawn.run)
        is_unfolded = display.arrangement.more_options
        if is_unfolded and len(self.forms) == 1:
            self.forms.append(OptionForm(self._other_options, self._set))
            self.more.setWidget(self.forms[1])
        for form in self.forms:
            form.show_values(values, found)
        if is_unfolded:
            self.more.setFixedHeight(min(self.forms[1].heightForWidth(self.width()), 260))
        self.more_button.setChecked(is_unfolded)
        arrow = "arrow-up" if is_unfolded else "arrow-down"
        self.more_button.setIcon(icon(arrow))

    def _build_forms(
        self, algorithm: Algorithm, groups: tuple[str, ...], is_automatic: bool, is_drawn: bool
    ) -> None:
        options = algorithm.parameters.options() | _SETTINGS
        options["scale"] = replace(options["scale"], main=not is_drawn)  # x and y share a unit
        if is_automatic:
            # A change of k may change the method, and its control must stay under the hand.
            options = {name: replace(each, main=name == "scale") for name, each in options.items()}
            options["k"] = OptionalKParameters.options()["k"]
        if groups:
            choices: dict[str, Text] = {"": msg("No groups"), **{n: n for n in groups}}
            options["group"] = replace(_GROUP, choices=cast(Mapping[str, Message], choices))
        main = {name: option for name, option in options.items() if option.main}
        self._other_options = {name: option for name, option in options.items() if name not in main}
        if main != self._main_options:
            empty(self._main)
            self._main_options, self._main_form = main, OptionForm(main, self._set)
            self._main.addWidget(self._main_form)
        self.forms = [self._main_form]
        if (earlier := self.more.takeWidget()) is not None:
            earlier.deleteLater()
        self.new_start.setVisible(algorithm.takes_start or algorithm.makes_teams)


class KControl(QWidget):
    """k beside the step controls, for when the side panel is hidden."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._option: Option | None = None
        self.field: OptionField | None = None
        self._row = row()
        self.setLayout(self._row)
        session.follow(self._refresh, "document.settings", "drawn.run")

    def _refresh(self) -> None:
        session, display = self._session, self._session.display
        parameters = display.document.settings.parameters
        option = parameters.options().get("k")
        if option is not self._option:
            self._option, self.field = option, None
            empty(self._row)
            if option is not None:
                self.field = OptionField(option, lambda k, drag: session.set_options(drag, k=k))
                self._row.addWidget(label("k", "heading"))
                self._row.addWidget(self.field)
        if self.field is not None:
            self.field.show_value(vars(parameters)["k"], found_options(display.drawn.run).get("k"))
