"""A table's defaults in the window: they follow the work, and one click undoes each."""

import numpy as np
import pytest

from knnlab.document import edits
from knnlab.files.opening import open_data


@pytest.fixture
def table(user, tmp_path):
    """An unlabelled table, with one wide column and one gap."""
    rng = np.random.default_rng(0)
    rows = [f"{n % 3 + rng.normal(0, 0.1):.2f},{rng.normal(4000, 500):.1f}\n" for n in range(60)]
    (path := tmp_path / "a.csv").write_text("length,mass\n" + "".join(rows) + ",4000.5\n")
    user.session.open(open_data(path).lab)
    user.settle()


def test_each_choice_is_one_click_from_being_undone(user, table):
    choices = user.panel.method.choices
    assert [each.setting for each in choices.shown] == ["scale", "missing"]
    user.push(choices.undoings["scale"])
    user.push(choices.undoings["missing"])
    settings = user.document.settings
    assert (settings.scale, settings.missing, choices.isVisible()) == ("none", "median", False)
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert user.document.settings.scale == "standard" and choices.isVisible()
    user.run_to_end()
    assert not user.session.run.notes


def test_the_method_follows_k_and_the_links_until_one_is_picked(user, table):
    panel, session = user.panel.method, user.session
    field = panel.forms[0].fields["k"]
    assert panel.picker.currentData() == "spread"
    field.spin.setValue(3)
    assert panel.picker.currentData() == "kmeans"
    assert panel.forms[0].fields["k"] is field, "the control stays under the hand"
    session.edit("Link", edits.link(user.document, 0, 60, True))
    assert (panel.picker.currentData(), user.document.settings.missing) == ("spread", "median")
    panel.picker.activated.emit(panel.picker.findData("cop"))
    session.edit("Unlink", edits.delete_links(user.document, [0]))
    assert panel.picker.currentData() == "cop"


@pytest.mark.parametrize(("options", "k"), [({}, 5), ({"k": 2}, 2)])
def test_a_method_that_needs_k_starts_from_the_one_on_show(user, options, k):
    centres = np.repeat([(0, 0), (9, 0), (0, 9), (9, 9), (20, 5)], 25, axis=0)
    points = np.random.default_rng(0).normal(centres, 0.3)
    user.open(points, algorithm="spread", **options)
    user.run_to_end()
    picker = user.panel.method.picker
    picker.activated.emit(picker.findData("cop"))
    assert user.document.settings.parameters.k == k
    user.keys("Ctrl+Z")
    assert user.document.settings.parameters.k == options.get("k")


def test_ask_me_takes_a_method_that_can_ask(user, table):
    user.panel.method.forms[0].fields["k"].spin.setValue(3)
    panel = user.show_tab("ask")
    user.settle()
    settings = user.document.settings
    assert (settings.algorithm, settings.parameters.k) == ("spread", 3)
    assert panel.loop.question is not None


def test_drawn_points_are_left_alone(user):
    user.push(user.panel.method.tasks["cluster"])
    user.session.edit("Add", edits.add_points(user.document, [(0, 0), (1, 500), (2, 900)]))
    settings = user.document.settings
    assert (settings.algorithm, settings.scale) == ("cop", "none")
    assert not user.panel.method.choices.isVisible()


def test_leaving_the_unit_scale_draws_the_centres_again(user):
    user.open([(100, 10), (120, 14), (10, 100), (12, 130)], algorithm="kmeans", k=2)
    for scale in ("unit", "none"):
        user.session.edit("Scale", edits.configure(user.document, scale=scale))
        user.run_to_end()
        if scale == "unit":
            user.session.edit("Move", edits.set_values(user.document, [0], (101, 10)))
            user.settle()
            assert user.document.start is not None
    assert user.session.run.result.start.max() >= 100
