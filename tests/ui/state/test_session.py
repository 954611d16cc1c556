"""The display that the session publishes, and what outlives the widgets."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QObject

from knnlab.document import edits
from knnlab.document.space import Space
from knnlab.document.view import Lab, View
from knnlab.examples.samples import make_sample
from knnlab.scene import projections
from knnlab.scene.projections import Reduction
from knnlab.scene.projections.projection import Projection
from knnlab.ui.ask.panel import AskState
from knnlab.ui.state import runner
from tests.patience import PATIENCE_SECONDS

POINTS = [[1, 1], [2, 1], [1, 2], [8, 8], [9, 8], [8, 9]]


class Witness(QObject):
    def __init__(self, session, *parts):
        super().__init__(session)
        self.session, self.seen = session, []
        session.watch(self.note, *parts)

    def note(self):
        self.seen.append(self.session.display)


def test_an_edit_is_published_once_and_whole(session, settle):
    session.open(Lab(edits.configure(make_sample("blobs", 30), algorithm="kmeans")))
    session.start_run()
    settle()
    session.select([29])
    everything = Witness(session, "document", "selection", "playback", "drawn")
    tool = Witness(session, "tool")
    session.edit("", edits.delete_points(session.document, [0]))
    (display,) = everything.seen
    assert (len(display.document), display.selection.rows.tolist()) == (29, [28])
    assert not display.playback.playing
    settle()
    drawn = [each.drawn for each in everything.seen]
    assert all(each.run is None or each.run.document is each.document for each in drawn)
    assert drawn[-1].run.document is session.document
    assert not tool.seen


def test_drawing_and_resizing_leave_the_bounds_alone(user):
    user.open(POINTS, view=View())
    user.window.resize(1100, 700)
    user.run_to_end()
    assert user.session.view.bounds is None
    on_screen = user.canvas.area.bounds
    user.click((on_screen[0] + 0.2, 5))
    user.settle()
    assert user.canvas.area.bounds == pytest.approx(on_screen)
    assert user.session.view.bounds[0] < user.document.values[-1, 0]


@pytest.mark.parametrize("change", [{"language": "fr"}, {"theme": "dark"}])
def test_a_change_of_language_or_theme_loses_nothing(user, change, monkeypatch):
    monkeypatch.setattr("knnlab.ui.ask.loop.READING_SECONDS", 0)
    user.open(POINTS, algorithm="cop", k=2)
    user.keys("M")
    user.choose("Write a lesson")
    user.wheel((5, 5), 2)
    ask = user.show_tab("ask")
    user.settle()
    user.push(ask.asking.skip)
    user.settle()
    user.push(user.panel.method.more_button)
    user.session.select([1, 2])
    session, question = user.session, (ask.loop.question.row, ask.loop.question.other)
    before = session.lab.view, session.panel_state(AskState)
    assert len(session.document.skipped) == 1

    user.window.prefer(**change)
    user.settle()
    user.settle()
    page = user.panel.pages["ask"]
    assert page.isVisible() and page.panel is not ask
    assert (page.panel.loop.question.row, page.panel.loop.question.other) == question
    assert (session.lab.view, session.panel_state(AskState)) == before
    assert user.panel.method.more.isVisible()
    assert user.window.workspace.findChild(QObject, "lesson").editor.isVisible()
    assert (session.display.tool, session.selection.rows.tolist()) == ("must", [1, 2])


@pytest.fixture
def slow_reduction(monkeypatch):
    """Like t-SNE: slow, not linear, with no inverse. It waits for its gate to open."""
    gate = threading.Event()

    def project(document, view, control):
        assert threading.current_thread() is not threading.main_thread()
        while not gate.wait(0.005):
            control.check()
        return Projection.of_places(document.values[:, 2:] ** 2, Space.of(document), "u", "v")

    monkeypatch.setitem(projections.REDUCTIONS, "pca", Reduction("Squares", "", project))
    yield gate
    gate.set()


def test_a_slow_projection_is_computed_on_a_worker(user, slow_reduction):
    iris = edits.configure(make_sample("iris"), algorithm="kmeans")
    user.session.open(Lab(iris, View(has_run=True)))
    user.settle()
    user.session.set_view(axes=None, bounds=None)
    user.session.edit("", edits.delete_points(iris, [0]))
    assert np.array_equal(user.canvas.xy, iris.values[1:, :2])
    slow_reduction.set()
    user.settle()
    places = user.canvas.markers("points").xy
    assert np.array_equal(places, iris.values[1:, 2:] ** 2)
    assert user.canvas.area.bounds[1] > places[:, 0].max()
    centres = user.canvas.markers("centres").xy
    assert len(centres) == 3 and all((places == each).all(axis=1).any() for each in centres)
    user.session.edit("", edits.link(user.document, 0, 1, True))
    assert user.session.jobs.control("projection") is None


def test_cancelling_a_projection_goes_back_to_the_columns(user, slow_reduction):
    user.session.open(Lab(make_sample("iris"), View(axes=None)))
    user.session.jobs.cancel("projection")
    user.settle()
    assert np.array_equal(user.canvas.markers("points").xy, user.document.values[:, :2])


@pytest.mark.parametrize(("tab", "stays"), [("ask", True), ("result", False)])
def test_the_canvas_waits_for_a_slow_rerun_only_between_answers(
    session, settle, qtbot, monkeypatch, tab, stays
):
    session.open(Lab(edits.configure(make_sample("blobs", 30), algorithm="cop")))
    session.arrange(tab=tab)
    session.start_run(play=False)
    settle()
    monkeypatch.setattr(runner, "_PATIENT_HOLD_MILLISECONDS", PATIENCE_SECONDS * 1000)
    first, gate, real = session.run, threading.Event(), runner.run_document
    monkeypatch.setattr(
        runner, "run_document", lambda *given: gate.wait(PATIENCE_SECONDS) and real(*given)
    )
    session.edit("", edits.link(session.document, 0, 1, True))
    qtbot.wait(2 * runner.HOLD_MILLISECONDS)
    held = session.display.drawn.run
    gate.set()
    settle()
    assert held is (first if stays else None)
    assert len(session.run.document.links) == 1
