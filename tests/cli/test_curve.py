from pathlib import Path

import pytest

from knnlab import Questioner, learning_curve, load


def test_a_table_without_k_is_asked_what_questioner_asks(knnlab):
    knnlab("sample iris --out iris.csv")
    report = knnlab("curve iris.csv --questions 12 --json").json
    questioner = Questioner(load("iris.csv").X)
    for i, j, kind in report["questions"]:
        assert questioner.next_pair() == (i, j)
        questioner.answer(i, j, same=kind == "ML")
    assert report["strategy"] == "doubt" and len(report["questions"]) == 12
    assert (
        knnlab("curve iris.csv -k 3 --algorithm mpck --questions 1 --json").json["strategy"]
        == "margin"
    )


def test_wrong_answers(knnlab):
    for share in (0, 1):
        asked = knnlab(f"curve line.csv --questions 4 --wrong {share} --json").json["questions"]
        assert {((i < 3) == (j < 3)) != (kind == "ML") for i, j, kind in asked} == {bool(share)}
    assert "from 0 to 1" in knnlab("curve line.csv --questions 4 --wrong 5").refusal


def test_each_algorithm_runs_as_it_would_alone_with_the_options_that_it_has(knnlab):
    knnlab("sample iris --n 40 --out iris.csv")
    start = "curve iris.csv -k 3 --questions 3 --json"
    both = knnlab(f"{start} --algorithm cop --algorithm pck --dead-end stop --out both.csv").json
    assert [run["algorithm"] for run in both["runs"]] == ["cop", "pck"]
    for run, flags in zip(both["runs"], ("cop --dead-end stop", "pck"), strict=True):
        assert run.items() <= knnlab(f"{start} --algorithm {flags}").json.items()
    lines = Path("both.csv").read_text("utf-8-sig").splitlines()
    assert [line.split(",")[0] for line in lines] == ["algorithm", *["cop"] * 4, *["pck"] * 4]
    table = knnlab("curve iris.csv -k 3 --questions 1 --algorithm cop --algorithm pck").out
    assert "cop, " in table and "pck, " in table
    assert "--alpha" in knnlab(f"{start} --algorithm cop --algorithm pck --alpha 0.5").refusal


@pytest.mark.parametrize("flags", ["--algorithm spread", "--algorithm pck --strategy random"])
def test_every_skips_scores_but_changes_no_question(knnlab, flags):
    knnlab("sample iris --n 40 --out iris.csv")
    start = f"curve iris.csv -k 3 --questions 5 {flags} --json"
    full, some = knnlab(start).json, knnlab(f"{start} --every 2 --out some.csv").json
    assert some["questions"] == full["questions"] and some["scored_after"] == [2, 4, 5]
    assert some["ari"] == [full["ari"][place] for place in (1, 3, 4)]
    lines = Path("some.csv").read_text("utf-8-sig").splitlines()[1:]
    assert [count for count, line in enumerate(lines) if line.endswith(",")] == [1, 3]


def test_python_gives_the_commands_runs_and_a_figure_that_names_each_method(knnlab):
    knnlab("sample iris --n 40 --out iris.csv")
    flags = "-k 3 --questions 3 --every 2 --seeds 2 --algorithm spread --algorithm cop"
    runs = knnlab(f"curve iris.csv {flags} --dead-end stop --json").json["runs"]
    counts = {"k": 3, "questions": 3, "every": 2, "seeds": 2, "dead_end": "stop"}
    report = learning_curve("iris.csv", algorithm=["spread", "cop"], out="both.svg", **counts)
    assert report["runs"] == runs and len(runs) == 4
    figure = Path("both.svg").read_text("utf-8")
    assert "Spreading the links, Doubt" in figure and "(COP), Margin" in figure


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"every": 0}, "every must be"),
        ({"wrong": 5}, "from 0 to 1"),
        ({"algorithm": "pck"}, "needs k"),
        ({"algorithm": "kmeans", "k": 2}, "would change nothing"),
        ({"alpha": 1}, "no option “alpha”"),
    ],
)
def test_python_refuses_what_would_mean_nothing(given, cause):
    with pytest.raises(ValueError, match=cause):
        learning_curve([[0], [1], [10], [11]], list("aabb"), questions=2, **given)
