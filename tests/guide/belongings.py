"""The files that the guide's reader brings, in their language. All are made up."""

from pathlib import Path
from runpy import run_path

import numpy as np

from knnlab.i18n import language

FRUITS = {"apple": (16, 7.5), "pear": (17.5, 6.5), "lemon": (12, 6)}  # usual mass and width
PUPILS = (
    "Adam Alice Amir Anna Chloé David Elsa Emma Félix Hugo Inès Jade "
    "Karim Léa Léo Lina Louis Maya Nina Noah Omar Rose Sami Zoé"
)
SOLUTION = """\
from math import sqrt

basket = [(151, 7.6, "apple"), (166, 6.6, "pear"), (121, 6.0, "lemon"), (158, 7.4, "apple")]


def distance(a, b):
    return sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)


def neighbours(table, query, k):
    return sorted(table, key=lambda row: distance(row, query))[:k]


def vote(rows):
    kinds = [row[2] for row in rows]
    return max(kinds, key=kinds.count)


for query, k in [((160, 7.1), 3), ((125, 6.0), 1), ((170, 6.5), 3)]:
    print(vote(neighbours(basket, query, k)))
"""
# What each pupil wrote in place of a piece of the solution.
SLIPS = {
    "Alice": ("", ""),
    "Amir": ("return sqrt(", "return ("),
    "Chloé": ("[:k]", "[: k + 1]"),
    "Hugo": ("return sqrt(", "return ("),
    "Inès": ("", ""),
    "Léo": ("max(kinds", "min(kinds"),
}
FRENCH = {
    "apple": "pomme",
    "pear": "poire",
    "lemon": "citron",
    "name": "nom",
    "mass": "masse",
    "width": "largeur",
    "english": "français",
    "class": "classe",
    "basket": "panier",
    "neighbours": "voisins",
    "query": "inconnu",
    "handed-in": "copies",
    "exercise": "exercice",
    "marks": "notes",
    "groups": "groupes",
    "sorted-photos": "photos-triées",
    "k-means": "k-moyennes",
    "fish": "poisson",
    "house": "maison",
    "car": "voiture",
}


def own(text):
    """The reader's own words, in their language."""
    if language() == "fr":
        for english, french in FRENCH.items():
            text = text.replace(english, french)
    return text


def write_table(path, header, rows):
    """As a spreadsheet of the reader's country saves it."""
    text = "\n".join([own(header), *(",".join(map(str, row)) for row in rows)])
    if language() == "fr":
        text = text.replace(",", ";").replace(".", ",")
    path.write_text(text, encoding="utf-8")


def write_fruits(folder):
    rng, rows = np.random.default_rng(1), []
    for at, kind in enumerate([*FRUITS] * 8, 1):
        mass, width = rng.normal(FRUITS[kind], (1.3, 0.3))
        rows.append((f"F{at}", round(10 * mass), round(width, 1), own(kind)))
    write_table(folder / "fruits.csv", "name,mass,width,fruit", rows)


def write_class(folder):
    rng = np.random.default_rng(3)
    marks = rng.choice(15 * 15, len(names := PUPILS.split()), replace=False)  # no two alike
    rows = zip(names, 5 + marks // 15, 5 + marks % 15, strict=True)
    write_table(folder / own("class.csv"), "name,maths,english", rows)


def write_practical(folder):
    (folder / "solution.py").write_text(own(SOLUTION), encoding="utf-8")
    (handed_in := folder / own("handed-in")).mkdir()
    for pupil, slip in SLIPS.items():
        (handed_in / f"{pupil}.py").write_text(own(SOLUTION.replace(*slip)), encoding="utf-8")


def write_photos(folder, count):
    """Drawings stand for photographs. Returns what each file shows."""
    art = run_path(str(Path(__file__).parents[2] / "packaging/make_drawings.py"))
    rng, shown = np.random.default_rng(0), {}
    (folder / "photos").mkdir()
    for at in range(count):
        thing, name = rng.choice(["fish", "house", "car"]), f"IMG_{at:03}.jpg"
        drawing = art["drawing"](art[thing], rng.choice(art["GROUNDS"]), rng)
        drawing.resize((160, 160)).save(folder / "photos" / name)  # too large for a small sign
        shown[name] = own(str(thing))
    return shown
