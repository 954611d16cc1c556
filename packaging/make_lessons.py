"""Remake resources/lessons/ from the labs in lesson_labs.py and the texts in lessons.toml.

Run `python packaging/make_lessons.py`, then tests/examples/test_lessons.py to check each claim.
"""

import re
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from lesson_labs import LESSONS

from knnlab.document.lesson import lab_of
from knnlab.document.model import Card, CardText, Lesson, Notes
from knnlab.document.view import Lab
from knnlab.examples.lessons import FOLDER
from knnlab.files.lab import SUFFIX, save_lab
from knnlab.i18n import LANGUAGES

TEXTS = Path(__file__).with_name("lessons.toml")


def typeset(text: str) -> str:
    """Keep signs, units and punctuation beside their words."""
    return re.sub(r"(?<=[«=≠≈+]) | (?=[:;?!»%=≠≈+→]|(m|kg|mg/l)\b)", "\u00a0", text)


def _card_text(written: dict[str, Any]) -> CardText:
    choices = tuple(map(typeset, written.get("choices", ())))
    return CardText(typeset(written["task"]), choices, typeset(written["answer"]))


def make_lessons() -> dict[str, Lab]:
    texts, labs = tomllib.loads(TEXTS.read_text(encoding="utf-8")), {}
    names = [f"{n}-{make.__name__.replace('_', '-')}" for n, make in enumerate(LESSONS, 1)]
    for number, make in enumerate(LESSONS, 1):
        written, setups = texts[make.__name__], list(make())
        notes = {
            code: Notes(
                typeset(f"{number}. {written[code]['title']}"), typeset(written[code]["text"])
            )
            for code in LANGUAGES
        }
        cards = tuple(
            Card(
                {code: _card_text(card[code]) for code in LANGUAGES},
                card["right"] - 1 if "right" in card else None,
                *pair,
            )
            for card, pair in zip(written["cards"], setups, strict=True)
        )
        lesson = Lesson(cards, names[number] if number < len(names) else None)
        lab = lab_of(setups[0][0])
        labs[names[number - 1]] = Lab(replace(lab.document, notes=notes, lesson=lesson), lab.view)
    return labs


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, lab in make_lessons().items():
        save_lab(lab, FOLDER / f"{name}{SUFFIX}")
