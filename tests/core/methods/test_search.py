import io
import os
import subprocess
import sys
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest

from knnlab.core.constraints.groups import Groups
from knnlab.core.control import Cancelled, Control
from knnlab.core.errors import InfeasibleError, UndecidedError
from knnlab.core.links import Links
from knnlab.core.methods.search import compiled, local_search, solver
from knnlab.core.methods.search.state import Cause, Improvement, SearchRecord, empty_state
from knnlab.core.narration.exhibits import Curve, Marks
from knnlab.core.problem import Problem
from tests.core.clustering_tools import exhibits, on_a_line, planted, record, solve


def sse(points, labels):
    clusters = [points[labels == label] for label in set(labels)]
    return sum(((cluster - cluster.mean(axis=0)) ** 2).sum() for cluster in clusters)


def lowest_sse(problem, k):
    """Of every valid labelling; None if there is none."""
    points, links = problem.points, problem.links
    every = np.array([(0, *rest) for rest in product(range(k), repeat=len(points) - 1)])
    kept = (every[:, links.pairs[:, 0]] == every[:, links.pairs[:, 1]]) == links.must
    members = every[kept.all(axis=1), None, :] == np.arange(k)[:, None]
    members = members[members.any(axis=2).all(axis=1)]
    between = ((members @ points) ** 2).sum(axis=2) / members.sum(axis=2)
    return (points**2).sum() - between.sum(axis=1).max() if len(members) else None


def search_over(points, links, k):
    state = empty_state(points, Groups.of(len(points), links), k)
    return local_search.LocalSearch(state, np.random.default_rng(0), 1e9, Control())


class CancelledAfter(Control):
    def __init__(self, checks):
        super().__init__()
        self.left = checks

    def check(self):
        self.left -= 1
        self.cancelled = self.left < 0
        super().check()


@pytest.mark.parametrize("seed", range(40))
def test_it_agrees_with_exhaustive_search(seed, monkeypatch):
    if seed % 4:  # the same kernels, compiled as for a large table
        monkeypatch.setattr(solver, "FEW_GROUPS", 0)
        monkeypatch.setattr(solver, "FEW_PLACES", 0)
    rng = np.random.default_rng(seed)
    k = 2 + seed % 3
    n, count = {2: 13, 3: 10, 4: 8}[k], rng.integers(4 * k)
    pairs = [rng.choice(n, 2, replace=False) for _ in range(count)]
    points = rng.normal(size=(n, rng.choice([1, 2, 6])))
    problem = Problem(points, Links.of(pairs, rng.random(count) < 0.2), seed)
    if (lowest := lowest_sse(problem, k)) is None:
        with pytest.raises(InfeasibleError):
            solve("search", problem, k=k)
        return
    result = solve("search", problem, k=k)
    assert not problem.links.broken_by(result.labels).any()
    assert (result.sse, sse(points, result.labels)) == pytest.approx((lowest, lowest))
    assert list(dict.fromkeys(result.labels)) == list(range(k))
    assert result.converged


def test_it_finds_every_blob_where_one_start_would_not():
    truth = np.repeat(np.arange(36), 8)
    grid = np.array(list(product(range(6), repeat=2)))
    points = grid[truth] + np.random.default_rng(0).normal(scale=0.1, size=(len(truth), 2))
    steps, result = record("search", Problem(points), k=36, effort=0.05)
    assert (steps[0].labels != truth).any()
    assert (result.labels == truth).all()


def test_links_are_kept_between_clusters_that_lie_very_far_apart():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(9, 2)) + 1e7 * np.repeat(np.arange(3), 3)[:, None]
    problem = Problem(points, Links.of([(0, 1), (1, 2), (0, 2)], False))
    assert solve("search", problem, k=3).sse == pytest.approx(lowest_sse(problem, 3))


def test_too_many_rivals_are_proved_impossible():
    clique = [(i, j) for i in range(4) for j in range(i)]
    problem = Problem(np.arange(12.0)[:, None], Links.of([*clique, (7, 8)], False))
    with pytest.raises(InfeasibleError) as raised:
        solve("search", problem, k=3)
    assert raised.value.rows == [0, 1, 2, 3]


def test_when_prices_fail_it_starts_from_the_feasibility_check(monkeypatch):
    monkeypatch.setattr(local_search, "START_STAGES", ())
    problem = planted(1, 60, 3, 150)
    result = solve("search", problem, k=3, effort=0.1)
    assert not problem.links.broken_by(result.labels).any()

    def give_up(*_):
        raise UndecidedError("undecided")

    monkeypatch.setattr(solver, "require_feasible", give_up)
    with pytest.raises(UndecidedError):
        solve("search", problem, k=3, effort=0.01)


def test_a_chain_is_swapped_where_no_single_move_is_allowed():
    truth = np.arange(40) % 2
    points = truth[:, None] + np.random.default_rng(0).uniform(-0.9, -0.1, (40, 1))
    stuck = np.where(np.arange(40) < 6, 1 - truth, truth)
    searcher = search_over(points, Links.of(list(pairwise(range(6))), False), 2)
    searcher.adopt(stuck)
    assert searcher.polish()
    assert (searcher.state.kept == truth).all()


def test_crossing_takes_the_better_part_of_each_clustering():
    points = np.array([-1, -0.99, -0.9, -0.89, 0.89, 0.9, 0.99, 1])[:, None]
    searcher = search_over(points, Links.of(), 4)
    searcher.adopt(np.array([0, 0, 1, 1, 2, 3, 3, 3]))
    searcher.cross(np.array([3, 2, 2, 2, 1, 1, 0, 0]))
    assert searcher.state.kept.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]


def test_each_step_is_a_valid_improvement_that_marks_what_moved():
    problem = planted(2, 150, 20, 600)
    (*steps, last), result = record("search", problem, k=20, effort=0.1)
    costs = [sse(problem.points, step.labels) for step in steps]
    assert len(steps) == result.iterations > 3
    assert (np.diff(costs) < 0).all()
    assert exhibits(last, Curve)[0].series[0].y == pytest.approx(costs)
    for before, after in pairwise(steps):
        assert not problem.links.broken_by(after.labels).any()
        moved = np.flatnonzero(before.labels != after.labels)
        assert exhibits(after, Marks)[0].rows.tolist() == moved.tolist()


def test_a_seed_repeats_however_the_work_is_sliced(monkeypatch):
    problem = planted(3, 150, 20, 600)
    whole, _ = record("search", problem, k=20, effort=0.03)
    monkeypatch.setattr(local_search, "SLICE", 5000)
    sliced, _ = record("search", problem, k=20, effort=0.03)
    assert [step.labels.tolist() for step in sliced] == [step.labels.tolist() for step in whole]


def test_cancelling_gives_the_best_so_far():
    problem = planted(2, 150, 20, 600)
    early, late = (solve("search", problem, control=CancelledAfter(n), k=20) for n in (12, 300))
    assert late.sse < early.sse
    for result in (early, late):
        assert not problem.links.broken_by(result.labels).any()
        assert len(set(result.labels)) == 20
        assert not result.converged
        assert "stopped early" in str(result.notes[0])


def test_cancelling_before_any_valid_clustering_gives_none():
    with pytest.raises(Cancelled):
        solve("search", planted(2, 150, 20, 600), control=CancelledAfter(1), k=20)


def test_progress_rises():
    shares = []
    control = Control(lambda share, _: shares.append(share))
    solve("search", planted(2, 150, 20, 600), control=control, k=20, effort=0.3)
    known = [share for share in shares if share is not None]
    assert len(known) > 1
    assert known == sorted(known)
    assert known[-1] <= 1


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    unwritable = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache"),
    }
    script = tmp_path / "script.py"
    script.write_text(
        "from knnlab.core.methods.search.compiled import kernel\n"
        "@kernel\ndef double(x): return 2 * x\n"
        "print(double(21))"
    )
    environment = os.environ | unwritable | {"PYTHONPATH": str(Path(__file__).parents[3])}
    done = subprocess.run([sys.executable, script], env=environment, capture_output=True, text=True)
    assert done.stdout == "42\n", done.stderr


def test_numba_never_probes_a_folder_that_refuses_files(monkeypatch, tmp_path):
    """On Windows its probe would retry almost for ever."""
    install, touch, probed = Path(compiled.__file__).parent, Path.touch, []

    def touch_outside_the_install(path, **options):
        if path.is_relative_to(install):
            raise PermissionError
        touch(path, **options)

    monkeypatch.setattr(Path, "touch", touch_outside_the_install)
    monkeypatch.setattr(compiled.config, "CACHE_DIR", "")
    monkeypatch.setattr(compiled, "user_cache_dir", lambda *_, **__: tmp_path)
    monkeypatch.setattr("tempfile.TemporaryFile", lambda dir: probed.append(dir) or io.BytesIO())
    compiled.kernel(lambda x: x)
    assert [Path(folder).parent for folder in probed] == [tmp_path]
    assert compiled.config.CACHE_DIR == ""


def test_a_frozen_build_has_one_cache_whatever_the_working_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    caches = set()
    for folder in (tmp_path, tmp_path.parent):
        monkeypatch.chdir(folder)
        function = eval(
            compile("lambda: 0", "a/b.py", "eval"), {"__file__": str(tmp_path / "b.py")}
        )
        caches.add(compiled.kernel(function).stats.cache_path)
    assert len(caches - {None}) == 1


def test_later_starts_are_told_with_the_numbering_of_the_result(monkeypatch):
    def search_groups(problem, *_):
        found = SearchRecord()
        for start, cause, labels in (
            (1, Cause.START, [0, 0, 0, 0, 0, 0, 1]),
            (2, Cause.START, [1, 1, 1, 1, 1, 0, 0]),
            (2, Cause.POLISH, [1, 1, 1, 1, 0, 0, 0]),
            (3, Cause.CROSSING, [1, 1, 1, 0, 0, 0, 0]),
        ):
            found.improvements.append(Improvement(np.array(labels), cause, start))
        return Groups.of(7, problem.links), found

    monkeypatch.setattr("knnlab.core.methods.search.search_groups", search_groups)
    steps, result = record("search", on_a_line([0, 1, 2, 10, 11, 12, 13]), k=2)
    assert [exhibits(step, Marks)[0].rows.tolist() for step in steps[1:4]] == [[5], [4], [3]]
    assert [step.line for step in steps] == ["start", "restart", "shift", "restart", "stop"]
    assert str(steps[1].message).startswith("Start 2, from new centres, does better. 1 point")
    assert result.labels.tolist() == [0, 0, 0, 1, 1, 1, 1]
    assert not result.converged
    assert "effort ran out" in str(result.notes[0])


def test_a_small_table_is_clustered_without_compiling_anything(tmp_path):
    script = (
        "import numpy as np, sys\n"
        "from knnlab import COPKMeans, SearchKMeans, SpreadClustering\n"
        "X, links = np.random.default_rng(0).normal(size=(40, 60)), [(0, 1), (1, 2), (0, 2)]\n"
        "COPKMeans(8, n_init=10).fit(X), SpreadClustering().fit(X, cannot_link=links)\n"
        "assert 'numba' not in sys.modules\n"
        "assert not SearchKMeans(8).fit(X, cannot_link=links).broken_links_\n"
    )
    cache = {"NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], env=os.environ | cache, check=True)
    assert not list(tmp_path.rglob("*.nb?"))


@pytest.mark.parametrize("seed", range(3))
def test_the_kernels_reach_the_same_sse_compiled_or_not(seed):
    problem = planted(seed, 30, 5, 25)
    plain, fast = (solve("search", problem, k=5, effort=effort) for effort in (1, 2))
    assert plain.sse == pytest.approx(fast.sse)
