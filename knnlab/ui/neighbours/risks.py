"""The Risks tab: spoil the training set, and see what it costs on a clean test sample."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSpinBox

from knnlab.analysis import risks
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document.changes import ANNOTATIONS, differences
from knnlab.document.model import Document
from knnlab.i18n import Message, Text, msg, plural, tr
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import button, combo, enable, fill, label, say, spin
from knnlab.ui.widgets.layout import column, grid, row, show_all
from knnlab.ui.widgets.panel import Panel, Spotlight

KIND = "risks"
_SELECTION = -1  # among the classes to thin out
_MOST_CLASSES_OFFERED = 200
_EDITS_REMEMBERED = 8
_SIGN = "\u00a0%"


@dataclass(frozen=True, eq=False)
class _Damage:
    """An edit that spoilt the training set, kept to compare the scores on each side of it."""

    before: Document
    after: Document

    def led_to(self, document: Document) -> bool:
        """Whether the points are as this edit left them; the options may have changed since."""
        return not differences(self.after, document, ANNOTATIONS | set(vars(document.settings)))


@dataclass(frozen=True)
class RisksState:
    damages: tuple[_Damage, ...] = ()  # the last few, so that a redo finds its own again
    test_share: int = 20
    wrong_share: int = 20
    lost_share: int = 80
    target: int = 0


class RisksPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "document", "lab_number")
        self._spotlight = Spotlight(session)
        self._obstacle: Message | None = None  # why nothing can be spoilt or measured
        self._class_names: tuple[str, ...] | None = None
        self.learning = label(tone="muted", wrap=True)
        self.use = label(tone="muted", wrap=True)
        self.accuracy = label(tone="heading", wrap=True)
        self.detail = label(wrap=True)
        tip = msg("Keep this share of the labelled points out of the training set, to test on.")
        self.set_aside = button(msg("Set a test sample aside"), tip, self._set_aside, "primary")
        tip = msg("The share of the labelled points to set aside.")
        self.test_share = self._percentage("test_share", msg("Share to test"), tip, most=99)
        tip = msg("Give a wrong class to some training points.")
        self.mislabel = button(msg("Mislabel"), tip, self._mislabel)
        tip = msg("The share of the training points to mislabel.")
        self.wrong_share = self._percentage("wrong_share", msg("Share to mislabel"), tip)
        tip = msg("Delete training points from one class or one region.")
        self.thin = button(msg("Thin out"), tip, self._thin)
        tip = msg("The share of that class or region to delete.")
        self.lost_share = self._percentage("lost_share", msg("Share to delete"), tip)
        tip = msg("A class, or a region that you have selected on the canvas.")
        self.target = combo(msg("What to thin out"), tip, {}, partial(self._keep, "target"))
        mislabelling = self.mislabel, self.wrong_share, label(msg("of the labels"))
        layout = column(
            label(msg("1. Test on clean points"), "heading"),
            self.use,
            row(self.set_aside, self.test_share, stretch={self.set_aside: 1}),
            label(msg("2. Spoil the training set"), "heading"),
            self.learning,
            grid(mislabelling, (self.thin, self.lost_share, self.target), stretch=(0, 0, 1)),
            self.accuracy,
            self.detail,
            None,
            margin=8,
        )
        for place in (6, 3):
            layout.insertSpacing(place, 8)
        self.setLayout(layout)
        self._follow_state()
        session.watch(self._follow_document, "document", "lab_number")
        session.watch(self._follow_selection, "selection")
        session.watch(self._follow_state, RisksState)

    @property
    def _state(self) -> RisksState:
        return self._session.panel_state(RisksState)

    def _keep(self, field: str, value: object) -> None:
        self._session.remember(RisksState, **{field: value})

    def _percentage(self, field: str, name: Text, tip: Text, most: int = 100) -> QSpinBox:
        """The box of one of the state's shares."""
        keep, value = partial(self._keep, field), getattr(self._state, field)
        return spin(
            name, tip, keep, minimum=1, maximum=most, value=value, singleStep=5, suffix=_SIGN
        )

    def hideEvent(self, event: QHideEvent) -> None:
        self._session.jobs.drop(KIND)

    # Edits

    def _set_aside(self) -> None:
        edit = partial(risks.set_aside_test_sample, share=self.test_share.value() / 100)
        self._apply(msg("Set a test sample aside"), edit)

    def _mislabel(self) -> None:
        session, before = self._session, self._session.document
        share = self.wrong_share.value() / 100
        if self._apply(msg("Mislabel points"), partial(risks.mislabel, share=share), harms=True):
            self._spotlight.light(np.flatnonzero(session.document.labels != before.labels))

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
            damages = (*self._state.damages, _Damage(before, after))
            self._keep("damages", damages[-_EDITS_REMEMBERED:])
        self._session.edit(title, after)
        return True

    # What is shown

    def _follow_state(self) -> None:
        state = self._state
        self.test_share.setValue(state.test_share)
        self.wrong_share.setValue(state.wrong_share)
        self.lost_share.setValue(state.lost_share)
        self.target.setCurrentIndex(max(0, self.target.findData(state.target)))
        self._enable_damages()

    def _follow_document(self) -> None:
        if not self._damage_on_show():
            self._spotlight.put_out()

    def refresh(self) -> None:
        document = self._session.document
        known = len(risks.labelled_rows(document, Role.DATA))
        tested = len(risks.labelled_rows(document, Role.VALIDATION))
        stored = plural(
            "{count} training point is stored.", "{count} training points are stored.", known
        )
        use = plural(
            "{count} clean test point is classified.",
            "{count} clean test points are classified.",
            tested,
        )
        untested = msg("To measure the harm, test on points that were never learnt.")
        say(self.learning, stored)
        say(self.use, use if tested else untested)
        self._offer_classes(document.class_names)
        show_all(not tested, self.set_aside, self.test_share)
        too_few = msg("A test sample needs at least two labelled points.") if known < 2 else None
        enable(self.set_aside, too_few)
        self._obstacle = None
        if document.settings.method.predictor is None:
            self._obstacle = msg("Switch to Classification first.")
        elif not tested:
            self._obstacle = msg("Set a test sample aside first.")
        self._follow_state()
        self._measure()

    def _offer_classes(self, names: tuple[str, ...]) -> None:
        if names != self._class_names:
            self._class_names = names
            classes = (tr("of “{label}”", label=name) for name in names[:_MOST_CLASSES_OFFERED])
            fill(self.target, {**dict(enumerate(classes)), _SELECTION: tr("of the selection")})

    def _follow_selection(self) -> None:
        if self.isVisible() and len(self._session.selection.rows) > 1:
            self._keep("target", _SELECTION)
        self._enable_damages()

    def _enable_damages(self) -> None:
        rows = self._session.selection.rows
        no_region = self.target.currentData() == _SELECTION and not len(rows)
        advice = msg("Drag round a region with the Select tool (V).") if no_region else None
        enable(self.mislabel, self._obstacle)
        enable(self.thin, self._obstacle or advice)

    def _damage_on_show(self) -> _Damage | None:
        document = self._session.document
        return next((each for each in self._state.damages if each.led_to(document)), None)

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

        def work(control: Control) -> list[risks.TestScores]:
            return [risks.mark_test_sample(document, control) for document in documents]

        session.jobs.submit(KIND, work, self._show_marks, failed=self._show_error)

    def _show_marks(self, sheets: list[risks.TestScores]) -> None:
        before, after = sheets[0], sheets[-1]
        if before is after:
            accuracy = msg("Test accuracy: {share:.1%}", share=after.accuracy)
            detail = msg("Spoil the training set above, and watch the map and this score.")
        else:
            accuracy = msg(
                "Test accuracy: {before:.1%} before, {after:.1%} after",
                before=before.accuracy,
                after=after.accuracy,
            )
            detail = self._worst_hit(before, after)
        say(self.accuracy, accuracy)
        say(self.detail, detail, "")

    def _worst_hit(self, before: risks.TestScores, after: risks.TestScores) -> Message:
        """Name the class whose share of right answers fell most."""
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
        say(self.detail, error.message, "bad")
