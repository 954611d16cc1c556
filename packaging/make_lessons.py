"""Remake resources/lessons/ from the labs below and the texts in lessons.toml.

Run `python packaging/make_lessons.py`, then tests/files/test_lessons.py, which checks each claim.
"""

import re
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np

from knnlab.core.algorithm import Task
from knnlab.core.constraints.random_links import random_links
from knnlab.core.links import Links
from knnlab.core.options import Value
from knnlab.core.problem import Role
from knnlab.core.steps import Level
from knnlab.document import edits
from knnlab.document.model import Document, Notes, PointClass, Settings, new_document
from knnlab.document.view import Lab, View
from knnlab.examples.lessons import FOLDER
from knnlab.examples.samples import make_sample
from knnlab.files.lab import SUFFIX, save_lab

TEXTS = Path(__file__).with_name("lessons.toml")
Places = list[tuple[float, float]]


def classified(classes: dict[str, Places], queries: Places) -> Document:
    document = new_document(classes=tuple(map(PointClass, classes)))
    for label, places in enumerate(classes.values()):
        document = edits.add_points(document, places, label)
    return edits.add_points(document, queries, role=Role.QUERY)


def sample(name: str, size: int, seed: int) -> Document:
    document = make_sample(name, size, seed)
    return replace(document, values=document.values.round(2))


def running(document: Document, algorithm: str, **options: Value) -> Document:
    return edits.set_options(replace(document, settings=Settings(algorithm)), **options)


def learning() -> Lab:
    queries = [(1.0, 5.0), (8.6, 1.4), (6.4, 8.2)]
    document = edits.add_points(sample("blobs", 36, 1), queries, role=Role.QUERY)
    options = {Task.CLASSIFY: {"k": 3}, Task.CLUSTER: {"k": 3}}
    return Lab(replace(document, settings=Settings("knn", options)), View(show_map=False, step=0))


def voting() -> Lab:
    classes = {
        "A": [(4.2, 5.4), (2.4, 6.6), (1.6, 4.6), (2.6, 3.0)],
        "B": [(6.2, 5.6), (5.8, 3.6), (7.4, 4.4), (8.0, 6.4), (8.6, 3.0)],
        "C": [(3.6, 8.8), (4.8, 8.4), (6.0, 8.6), (4.2, 10.0), (5.6, 9.8), (7.2, 9.4)],
    }
    document = running(classified(classes, [(5.0, 5.0)]), "knn", k=3)
    return Lab(document, View(show_map=False, level=Level.POINT, step=0))


def choosing_k() -> Lab:
    document = sample("moons", 100, 3)
    slips = np.arange(0, 100, 11)
    document = edits.relabel(document, slips, 1 - document.labels[slips])
    return Lab(running(document, "choose_k", k=1), View(level=Level.ITERATION))


def bad_data() -> Lab:
    a = [(1.0, 7.6), (2.6, 8.4), (3.6, 7.0), (1.2, 5.4), (3.4, 5.0), (1.4, 2.8), (2.8, 1.2)]
    a += [(4.2, 2.8), (4.4, 1.0)]
    b = [(2.2, 6.6), (6.2, 8.6), (7.6, 9.2), (8.8, 8.2), (6.6, 7.2), (8.0, 7.4)]
    document = classified({"A": a, "B": b}, [(2.0, 5.9), (6.6, 1.8)])
    return Lab(running(document, "knn", k=1), View(show_names=True))


def scale() -> Lab:
    classes = {
        "Basket": [(1.96, 88), (2.02, 96), (2.08, 104), (1.99, 92), (2.12, 112), (2.05, 95)],
        "Rugby": [(1.74, 90), (1.78, 99), (1.81, 101), (1.84, 110), (1.76, 102), (1.86, 116)],
    }
    document = replace(classified(classes, [(2.06, 100)]), features=("m", "kg"))
    return Lab(running(document, "knn", k=3), View(stretch=True))


def links() -> Lab:
    points = [(6.8, 6.8), (7.2, 5.4), (1.4, 3.0), (8.6, 2.6), (4.6, 1.6), (1.0, 5.4), (2.2, 6.8)]
    points += [(2.4, 4.6), (0.8, 6.6), (8.6, 6.4), (9.4, 5.2), (8.2, 4.2)]
    pairs = Links.of([(0, 1), (2, 4), (3, 4)], must=[True, False, False], active=[1, 0, 0])
    document = new_document(np.array(points), links=pairs, start=np.array([(4.6, 6.8), (10, 2.0)]))
    return Lab(running(document, "fixed", k=2), View(step=1))


def propagation() -> Lab:
    points = [(1.2, 6.8), (3.0, 7.4), (7.0, 7.0), (5.6, 4.2), (8.8, 5.6)]
    points += [(1.0, 4.4), (2.4, 3.4), (8.0, 3.0), (9.2, 3.8)]
    pairs = Links.of([(0, 1), (1, 2), (2, 3), (2, 4)], must=[True, False, False, True])
    document = new_document(np.array(points), links=pairs, start=np.array([(2, 5.4), (7.6, 4.8)]))
    return Lab(running(document, "propagate", k=2), View(level=Level.POINT, step=0))


def shapes() -> Lab:
    document = sample("moons", 100, 2)
    document = replace(document, links=random_links(document.labels, 6, seed=2))
    return Lab(running(document, "cop", k=2), View())


LESSONS = [learning, voting, choosing_k, bad_data, scale, links, propagation, shapes]


def typeset(text: str) -> str:
    """Join the lines of each paragraph, and keep signs and punctuation beside their words."""
    paragraphs = "\n\n".join(" ".join(part.split()) for part in text.split("\n\n"))
    return re.sub(r"(?<=[«=≠]) | (?=[:;?!»%=≠])", "\u00a0", paragraphs)


def make_lessons() -> dict[str, Lab]:
    texts, labs = tomllib.loads(TEXTS.read_text(encoding="utf-8")), {}
    for number, make in enumerate(LESSONS, 1):
        notes = {
            code: Notes(typeset(f"{number}. {written['title']}"), typeset(written["text"]))
            for code, written in texts[make.__name__].items()
        }
        lab = make()
        labs[f"{number}-{make.__name__.replace('_', '-')}"] = Lab(
            replace(lab.document, notes=notes), replace(lab.view, has_run=True)
        )
    return labs


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, lab in make_lessons().items():
        save_lab(lab, FOLDER / f"{name}{SUFFIX}")
