"""The Risks tab: spoil the training set, and see what it costs on a clean test sample."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QSpinBox, QWidget

from knnlab.analysis import risks
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document.model import Document
from knnlab.i18n import Message, Text, msg, plural, tr
from knnlab.ui import widgets
from knnlab.ui.state.selection import Items
from knnlab.ui.state.session import Session

KIND = "risks"
_SELECTION = -1  # among the classes to thin out
_MOST_CLASSES_OFFERED = 200
_EDITS_REMEMBERED = 8


@dataclass(frozen=True, eq=False)
class _Damage:
    before: Document
    after: Document

    def led_to(self, document: Document) -> bool:
        """The points are as this edit left them; the options may have changed since."""
        parts = ("values", "labels", "roles")
        return all(getattr(document, part) is getattr(self.after, part) for part in parts)


def _mark_each(documents: list[Document], control: Control) -> list[risks.TestScores]:
    return [risks.mark_test_sample(document, control) for document in documents]


def _percentage(name: Text, tip: Text, value: int) -> QSpinBox:
    box = QSpinBox(minimum=1, maximum=100, singleStep=5, value=value, suffix="\u00a0%")
    widgets.describe(box, name, tip)
    return box


class RisksPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._damages: deque[_Damage] = deque(maxlen=_EDITS_REMEMBERED)
        self._lit: Items | None = None
        self._obstacle: Message | None = None  # why nothing can be spoilt or measured
        self._class_names: tuple[str, ...] | None = None
        self.learning = widgets.label(tone="muted", wrap=True)
        self.use = widgets.label(tone="muted", wrap=True)
        self.accuracy = widgets.label(tone="heading", wrap=True)
        self.detail = widgets.label(wrap=True)
        self.set_aside = widgets.button(
            msg("Set a test sample aside"),
            msg("Keep a fifth of the labelled points out of the training set, to test on."),
            self._set_aside,
            "primary",
        )
        layout = widgets.column(
            widgets.label(msg("1. Learning phase"), "heading"),
            self.learning,
            self._damage_controls(),
            widgets.label(msg("2. Use phase"), "heading"),
            self.use,
            self.set_aside,
            self.accuracy,
            self.detail,
            None,
            margin=8,
        )
        layout.insertSpacing(3, 8)
        self.setLayout(layout)
        session.opened.connect(self._forget)
        session.document_changed.connect(self._follow_document)
        session.selection_changed.connect(self._follow_selection)

    def _damage_controls(self) -> QGridLayout:
        self.mislabel = widgets.button(
            msg("Mislabel"), msg("Give a wrong class to some training points."), self._mislabel
        )
        self.thin = widgets.button(
            msg("Thin out"),
            msg("Delete training points from one class or one region."),
            self._thin,
        )
        self.wrong_share = _percentage(
            msg("Share to mislabel"), msg("The share of the training points to mislabel."), 20
        )
        self.lost_share = _percentage(
            msg("Share to delete"), msg("The share of that class or region to delete."), 80
        )
        self.target = widgets.combo(
            msg("What to thin out"),
            msg("A class, or a region that you have selected on the canvas."),
            {},
            self._follow_target,
        )
        grid = QGridLayout()
        grid.setSpacing(6)
        grid.setColumnStretch(2, 1)
        everyone = widgets.label(msg("of the labels"))
        lines = (
            (self.mislabel, self.wrong_share, everyone),
            (self.thin, self.lost_share, self.target),
        )
        for row, line in enumerate(lines):
            for column, widget in enumerate(line):
                grid.addWidget(widget, row, column)
        return grid

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_document()

    # Edits

    def _set_aside(self) -> None:
        self._apply(msg("Set a test sample aside"), risks.set_aside_test_sample)

    def _mislabel(self) -> None:
        session, before = self._session, self._session.document
        share = self.wrong_share.value() / 100
        if self._apply(msg("Mislabel points"), partial(risks.mislabel, share=share), harms=True):
            session.light(np.flatnonzero(session.document.labels != before.labels))
            self._lit = session.highlight

    def _thin(self) -> None:
        share, target = self.lost_share.value() / 100, self.target.currentData()
        edit = (
            partial(risks.thin, among=self._session.selection.rows, share=share)
            if target == _SELECTION
            else partial(risks.thin_class, label=target, share=share)
        )
        self._apply(msg("Thin out points"), edit, harms=True)

    def _apply(
        self, title: Message, edit: Callable[[Document], Document], *, harms: bool = False
    ) -> bool:
        before = self._session.document
        try:
            after = edit(before)
        except InputError as error:
            self._show_error(error)
            return False
        if harms:
            self._damages.append(_Damage(before, after))
        self._session.edit(title, after)
        return True

    # What is shown

    def _forget(self) -> None:
        self._damages.clear()

    def _follow_document(self) -> None:
        session, document = self._session, self._session.document
        if self._lit is not None and not self._damage_on_show():
            self._put_light_out()
        if not self.isVisible():
            session.jobs.drop(KIND)
            return
        known, tested = (
            len(risks.labelled_rows(document, r)) for r in (Role.DATA, Role.VALIDATION)
        )
        self._describe_phases(known, tested)
        self._offer_classes(document.class_names)
        self.set_aside.setVisible(not tested)
        too_few = msg("A test sample needs at least two labelled points.") if known < 2 else None
        widgets.enable(self.set_aside, too_few)
        self._obstacle = None
        if document.settings.method.predictor is None:
            self._obstacle = msg("Switch to Classification first.")
        elif not tested:
            self._obstacle = msg("Set a test sample aside first.")
        self._enable_damages()
        self._measure()

    def _describe_phases(self, known: int, tested: int) -> None:
        learning = plural(
            "{count} training point is stored.",
            "{count} training points are stored.",
            known,
        )
        use = plural(
            "{count} clean test point is classified.",
            "{count} clean test points are classified.",
            tested,
        )
        untested = msg("To measure the harm, test on points that were never learnt.")
        self.learning.setText(str(learning))
        self.use.setText(str(use if tested else untested))

    def _offer_classes(self, names: tuple[str, ...]) -> None:
        if names != self._class_names:
            self._class_names = names
            self.target.clear()
            for label, name in enumerate(names[:_MOST_CLASSES_OFFERED]):
                self.target.addItem(tr("of “{label}”", label=name), label)
            self.target.addItem(tr("of the selection"), _SELECTION)

    def _follow_selection(self) -> None:
        if self.isVisible():
            if len(self._session.selection.rows) > 1:
                widgets.choose(self.target, _SELECTION)
            self._enable_damages()

    def _follow_target(self, _target: int) -> None:
        self._enable_damages()

    def _enable_damages(self) -> None:
        no_region = self.target.currentData() == _SELECTION and not len(
            self._session.selection.rows
        )
        advice = msg("Drag round a region with the Select tool (V).") if no_region else None
        widgets.enable(self.mislabel, self._obstacle)
        widgets.enable(self.thin, self._obstacle or advice)

    def _put_light_out(self) -> None:
        lit, self._lit = self._lit, None
        if self._session.highlight is lit:
            self._session.light()

    def _damage_on_show(self) -> _Damage | None:
        return next((each for each in self._damages if each.led_to(self._session.document)), None)

    def _measure(self) -> None:
        session, documents = self._session, [self._session.document]
        self.accuracy.setVisible(self._obstacle is None)
        self.detail.clear()
        if self._obstacle is not None:
            session.jobs.drop(KIND)
            return
        if damage := self._damage_on_show():
            # The same options on both sides, so that only the data differ.
            documents.insert(0, replace(damage.before, settings=session.document.settings))
        self.accuracy.setText(tr("Test accuracy: …"))
        work = partial(_mark_each, documents)
        session.jobs.submit(KIND, work, self._show_marks, failed=self._show_error)

    def _show_marks(self, sheets: list[risks.TestScores]) -> None:
        before, after = sheets[0], sheets[-1]
        widgets.set_tone(self.detail, "")
        if before is after:
            self.accuracy.setText(tr("Test accuracy: {share:.1%}", share=after.accuracy))
            self.detail.setText(
                tr("Spoil the training set above, and watch the map and this score.")
            )
            return
        self.accuracy.setText(
            tr(
                "Test accuracy: {before:.1%} before, {after:.1%} after",
                before=before.accuracy,
                after=after.accuracy,
            )
        )
        self.detail.setText(str(self._worst_hit(before, after)))

    def _worst_hit(self, before: risks.TestScores, after: risks.TestScores) -> Message:
        shared = min(len(before.right), len(after.right))  # a class may have been added since
        lost = (before.right[:shared] - after.right[:shared]) / np.maximum(after.tested[:shared], 1)
        worst = int(lost.argmax())
        if lost[worst] <= 0:
            if "k" in self._session.document.settings.parameters.options():
                return msg("No class has suffered. Try a larger share, or a smaller k.")
            return msg("No class has suffered. Try a larger share.")
        return msg(
            "Class “{label}” suffers most: {after} right out of {count}, instead of {before}.",
            label=self._session.document.class_names[worst],
            after=after.right[worst],
            count=after.tested[worst],
            before=before.right[worst],
        )

    def _show_error(self, error: InputError) -> None:
        widgets.set_tone(self.detail, "bad")
        self.detail.setText(str(error.message))
