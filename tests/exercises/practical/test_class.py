"""Marking a class, as school platforms hand it over."""

import csv
import zipfile

import pytest

from knnlab.core.control import Cancelled, Control
from knnlab.core.errors import InputError
from knnlab.exercises.making import lab_practical, make_exercise
from knnlab.exercises.practical.marks import mark_class
from knnlab.exercises.script import script_text
from knnlab.i18n import set_language
from tests.core.neighbours.oracle import labelled

SOLUTION = "def half(x): return x / 2\ndef twice(x): return 2 * x\nhalf(3), twice(3), half(4)\n"
FLOORED = SOLUTION.replace("/", "//")
CLASS = {
    "Zoé Roy_12_assignsubmission_file_/tp.py": FLOORED,
    "Zoé Roy_12_assignsubmission_file_/essai.py": "print(1)",
    "Émile/tp/.ipynb_checkpoints/old.py": SOLUTION,
    "Émile/tp/final.PY": FLOORED,
    "=Ana()/tp.py": SOLUTION.replace("2 * x", "x"),
    "Bob/tp.pdf": "",
    "Chloé/tp.ipynb": "{",
    "Dan/tp.zip": "",
}


@pytest.mark.parametrize("form", ["folder", "zip"])
def test_a_subfolder_for_each_pupil(practical, tmp_path, form):
    with zipfile.ZipFile(given := tmp_path / "class.zip", "w") as archive:
        for name, text in CLASS.items():
            archive.writestr(f"TP 1/{name}", text)
        archive.writestr("__MACOSX/._tp.py", "")
    if form == "folder":
        with zipfile.ZipFile(given) as archive:
            archive.extractall(given := tmp_path / "class")
    marks = mark_class(practical(SOLUTION), [given], Control())
    assert [(each.name, each.mean) for each in marks.pupils] == [
        *[("=Ana()", 0.5), ("Bob", 0), ("Chloé", 0), ("Dan", 0)],
        *[("Émile", 0.75), ("Zoé Roy", 0.75)],
    ]
    for pupil, words in zip(marks.pupils[1:], ["no .py", "notebook", "damaged"], strict=False):
        assert words in str(pupil.reason) and "agrees" not in str(pupil.reason)
    assert [(each.function, len(each.pupils)) for each in marks.mistakes] == [
        ("half", 2),
        ("twice", 1),
    ]
    marks.save(tmp_path / "marks.tsv")
    with (tmp_path / "marks.tsv").open(encoding="utf-8-sig", newline="") as file:
        header, first, *_ = csv.reader(file, delimiter="\t")
    assert header[2:4] == ["half", "twice"] and first[:1] + first[2:4] == ["'=Ana()", "1", "0"]


def test_loose_files_beside_the_solution_and_its_data(practical, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/a.txt").write_text("7")
    (tmp_path / "tools.py").write_text("TWO = 2")
    solution = "import os, tools\ndef f(name): return open(os.path.join('data', name)).read()\n"
    (tmp_path / "ana.py").write_text(solution)
    marks = mark_class(practical(solution + "f('a.txt')"), [tmp_path], Control())
    assert [(each.file, each.mean) for each in marks.pupils] == [("ana.py", 1)]


def test_refusals(practical, tmp_path):
    made = practical(SOLUTION)
    (tmp_path / "bad.zip").write_text("")
    (tmp_path / "empty").mkdir()
    for name, words in [
        ("empty", "no .py"),
        ("bad.zip", "damaged"),
        ("gone.zip", "could not be read"),
    ]:
        with pytest.raises(InputError, match=words):
            mark_class(made, [tmp_path / name], Control())


def test_cancelling_ends_the_running_files(practical, tmp_path):
    for name in "abcdefgh":
        (tmp_path / f"{name}.py").write_text("def half(x):\n while x: pass")
    control = Control(lambda *_: control.cancel())
    with pytest.raises(Cancelled):
        mark_class(practical(SOLUTION), [tmp_path], control)


def test_a_lab_stands_for_its_exercise_in_either_language(tmp_path):
    document = labelled([0, 1, 3, 20, 21, 24], "AAABBB", [2, 19], k=3)
    set_language("fr")
    solved = script_text(make_exercise(document, Control()), "absent.csv", solved=True)
    set_language("en")
    (tmp_path / "a.py").write_text(solved, encoding="utf-8")
    (tmp_path / "b.py").write_text(solved.replace("sqrt(total)", "-total"), encoding="utf-8")
    marks = mark_class(lab_practical(document, Control()), [tmp_path], Control())
    assert marks.functions == ["distance", "nearest", "majority", "classify"]
    lost = [[n for n, mark in each.marks.items() if not mark.is_right] for each in marks.pupils]
    assert lost == [[], ["distance"]]
