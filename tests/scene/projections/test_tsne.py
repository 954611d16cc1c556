from dataclasses import replace

import numpy as np
import pytest
from sklearn.manifold import TSNE, trustworthiness

from knnlab.core.control import Cancelled, Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import new_document
from knnlab.document.view import Lab, View
from knnlab.examples.samples import make_sample
from knnlab.files.lab import read_lab, save_lab
from knnlab.scene.appearance import Appearance
from knnlab.scene.canvas.compose import canvas_scene
from knnlab.scene.projections import project, reductions

VIEW = View(axes=None, reduction="tsne")


def blobs(count):
    rng = np.random.default_rng(0)
    groups = np.arange(count) % 4
    return new_document(8 * np.eye(10)[groups] + rng.normal(size=(count, 10))), groups


def nearest_on_the_picture(xy):
    gaps = np.linalg.norm(xy[:, None] - xy, axis=2)
    return np.argsort(gaps, axis=1)[:, 1]


def test_it_keeps_neighbours_as_well_as_scikit_learn_and_repeats():
    values = make_sample("digits").values[:250]
    ours = project(new_document(values), VIEW).xy
    theirs = TSNE(random_state=0, max_iter=400).fit_transform(values)
    assert trustworthiness(values, ours) > trustworthiness(values, theirs) - 0.01
    assert np.array_equal(project(new_document(values.copy()), VIEW).xy, ours)


def test_a_query_moves_no_point_and_the_lab_keeps_the_picture(tmp_path, monkeypatch):
    document, groups = blobs(60)
    first = project(document, VIEW)
    save_lab(Lab(document, replace(VIEW, places=first.places)), tmp_path / "a.knnlab")
    lab = read_lab(tmp_path / "a.knnlab")
    with monkeypatch.context() as patch:
        patch.setattr(reductions, "tsne", None)
        asked = edits.add_points(lab.document, 8 * np.eye(10)[2], role=Role.QUERY)
        second = project(asked, lab.view)
    assert np.array_equal(second.xy[:-1], first.xy)
    assert groups[nearest_on_the_picture(second.xy)[-1]] == 2
    remark = canvas_scene(asked, lab.view, Appearance()).remark
    assert "not the real ones" in remark and "1 point is only placed" in remark

    moved = project(edits.set_values(lab.document, [0], 8 * np.eye(10)[3]), lab.view)
    assert groups[nearest_on_the_picture(moved.xy)[0]] == 3


def test_a_large_table_is_fitted_on_a_sample(monkeypatch):
    monkeypatch.setattr(reductions, "MOST_FITTED", 80)
    document, groups = blobs(400)
    found = project(document, VIEW)
    assert len(found.places.xy) == 80
    assert np.array_equal(groups[nearest_on_the_picture(found.xy)], groups)


@pytest.mark.parametrize("values", [np.zeros((5, 3)), 1e100 * np.eye(3), 1e-100 * np.eye(4)])
def test_odd_tables_give_finite_places(values):
    assert np.isfinite(project(new_document(values), VIEW).xy).all()


def test_it_reports_progress_cancels_and_refuses():
    shares = []

    def watch(share, _):
        shares.append(share or 0)
        control.cancelled = shares[-1] > 0.2

    control = Control(watch)
    with pytest.raises(Cancelled):
        project(blobs(40)[0], VIEW, control)
    assert 0.2 < max(shares) < 0.21
    for values, word in ((np.eye(3)[:2], "three"), (np.zeros((100_001, 3)), "PCA")):
        with pytest.raises(InputError, match=word):
            project(new_document(values), VIEW)
