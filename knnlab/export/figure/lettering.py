"""Measuring, wrapping and placing text in the figures' typeface."""

import re
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from knnlab.i18n import Message, msg
from knnlab.scene.shapes import Anchor, Colour, Labels

# matplotlib ships this face, so a figure is the same on every machine.
FACE = "DejaVu Sans"
CAP_HEIGHT = 0.73
# matplotlib's settings and font objects are shared by all threads.
MATPLOTLIB_LOCK = threading.RLock()
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """A text on one line, without the control characters that would make an SVG unreadable."""
    return _UNPRINTABLE.sub(" ", text)


@lru_cache(maxsize=4096)
def _advance(letter: str, bold: bool) -> float | None:
    """The width of a letter in ems, or None if the typeface lacks it."""
    from matplotlib.font_manager import FontProperties, findfont, get_font

    with MATPLOTLIB_LOCK:
        face = FontProperties(family=[FACE], weight="bold" if bold else "normal")
        font = get_font(findfont(face))
        font.set_size(100, 72)
        if not font.get_char_index(ord(letter)):
            return None
        # 16.16 fixed point, at the size of 100 set above.
        return font.load_char(ord(letter)).linearHoriAdvance / 65536 / 100


def text_width(text: str, size: float, bold: bool = False) -> float:
    advances = (_advance(letter, bold) for letter in printable(text))
    return size * sum(1.0 if advance is None else advance for advance in advances)


def typeface_notes(letters: Iterable[str], kind: str) -> list[Message]:
    """A note on letters that the typeface lacks. SVG and HTML leave the typeface to the viewer."""
    if kind in ("svg", "html"):
        return []
    missing = sorted(each for each in printable("".join(letters)) if _advance(each, False) is None)
    note = msg(
        "Some characters, such as {letters}, are drawn as boxes. An SVG or HTML export shows them.",
        letters=" ".join(missing[:3]),
    )
    return [note] if missing else []


def fitted(text: str, room: float, size: float, bold: bool = False) -> str:
    """A text, cut short with an ellipsis if it is wider than `room`."""
    if text_width(text, size, bold) <= room:
        return text
    text = text[: int(4 * max(room, 0) / size)]
    while text and text_width(f"{text}…", size, bold) > room:
        text = text[:-1]
    return f"{text}…"


def wrapped(text: str, room: float, size: float, most: int, bold: bool = False) -> list[str]:
    lines: list[str] = []
    for word in filter(None, printable(text).split(" ")):  # a no-break space holds words together
        if lines and (len(lines) == most or text_width(f"{lines[-1]} {word}", size, bold) <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [fitted(line, room, size, bold) for line in lines]


@dataclass(frozen=True, eq=False)
class Upright(Labels):
    """Text that reads from bottom to top, and whose anchor turns with it."""


def text_at(
    x: float, y: float, text: str, colour: Colour, size: float, anchor: Anchor, bold: bool = False
) -> Labels:
    return Labels(np.array([(x, y)]), (text,), colour, size, anchor=anchor, bold=bold)
