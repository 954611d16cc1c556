"""A run as one HTML file that needs no network and no installation.

The pages are laid out here; the script in the file only paints their shapes.
"""

import base64
import io
import json
from collections.abc import Iterable
from dataclasses import replace
from html import escape
from string import Template
from typing import Any

import numpy as np

from knnlab.core.arrays import Floats
from knnlab.core.errors import InputError
from knnlab.core.exhibits import Plot
from knnlab.core.steps import Step
from knnlab.document.model import Notes
from knnlab.export.greys import grey_colour, grey_image
from knnlab.export.lettering import printable
from knnlab.export.page import Page, lay_out
from knnlab.export.panel import Upright
from knnlab.export.steps import StepPages, reading_time
from knnlab.export.style import FigureStyle
from knnlab.i18n import language, msg, tr
from knnlab.locations import RESOURCES
from knnlab.scene.plots import plot_scene
from knnlab.scene.shapes import Colour, Labels, Lines, Markers, MarkerStyle, Path, Raster, Shape
from knnlab.scene.symbols import OUTLINES

MOST_BYTES = 50 * 10**6
_PLOT_SIZE = (420, 330)


class _Pool:
    """Steps share most of what they show, so each value is written once and named by its place."""

    def __init__(self, greyscale: bool) -> None:
        self._greyscale = greyscale
        self._places: dict[str, int] = {}
        self._images: dict[int, int] = {}
        self._size = 0

    def __str__(self) -> str:
        return f"[{','.join(self._places)}]"

    def add(self, value: object) -> int:
        text = _json(value)
        if text not in self._places:
            self._places[text] = len(self._places)
            self._size += len(text)
        if self._size > MOST_BYTES:
            raise InputError(
                msg(
                    "The player would weigh more than {most} MB. "
                    "Choose a larger step size or a shorter range.",
                    most=MOST_BYTES // 10**6,
                )
            )
        return self._places[text]

    def page(self, page: Page) -> int:
        groups = [
            {
                "clip": group.clip and list(vars(group.clip).values()),
                "shapes": [self.add(self._shape(shape)) for shape in group.shapes],
            }
            for group in page.groups(1.0)
        ]
        return self.add({"size": page.size, "groups": [self.add(group) for group in groups]})

    def _positions(self, xy: Floats) -> int:
        """In tenths of a pixel."""
        return self.add(np.rint(10 * xy).astype(int).ravel().tolist())

    def _colour(self, colour: Colour | None) -> Colour | None:
        return grey_colour(colour) if colour and self._greyscale else colour

    def _marker(self, style: MarkerStyle) -> list[object]:
        fill, edge = self._colour(style.fill), self._colour(style.edge)
        return [
            style.symbol,
            round(style.size, 1),
            fill,
            edge,
            round(style.edge_width, 2),
            style.offset,
        ]

    def _shape(self, shape: Shape) -> dict[str, Any]:
        match shape:
            case Markers():
                return {
                    "kind": "markers",
                    "key": shape.key,
                    "xy": self._positions(shape.xy),
                    "styles": self.add([self._marker(style) for style in shape.styles]),
                    "of": self.add([] if shape.style_of is None else shape.style_of.tolist()),
                }
            case Lines():
                return {
                    "kind": "lines",
                    "key": shape.key,
                    "xy": self._positions(np.hstack([shape.starts, shape.ends])),
                    "pen": [self._colour(shape.colour), shape.width, shape.dashes],
                }
            case Path():
                return {
                    "kind": "path",
                    "xy": self._positions(shape.xy),
                    "pen": [self._colour(shape.colour), shape.width, shape.dashes],
                    "fill": self._colour(shape.fill),
                    "closed": shape.closed,
                }
            case Raster():
                return {"kind": "image", "url": self._image(shape), "box": shape.bounds}
            case Labels():
                colours = self._colour(shape.colour), self._colour(shape.halo)
                font = [shape.size, shape.bold, *colours, shape.offset, shape.anchor]
                return {
                    "kind": "upright" if isinstance(shape, Upright) else "labels",
                    "key": shape.key,
                    "xy": self._positions(shape.xy),
                    "texts": self.add([printable(text) for text in shape.texts]),
                    "font": self.add(font),
                }

    def _image(self, raster: Raster) -> int:
        from PIL import Image

        rgba = grey_image(raster.rgba) if self._greyscale else raster.rgba
        content = hash((rgba.shape, rgba.tobytes()))
        if content not in self._images:
            file = io.BytesIO()
            Image.fromarray(rgba[::-1]).save(file, "PNG")
            url = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
            self._images[content] = self.add(url)
        return self._images[content]


def _json(value: object) -> str:
    """Safe inside a script element, whatever users have named things."""
    return json.dumps(value, separators=(",", ":"), default=float).replace("<", "\\u003c")


def _plot_page(step: Step, pages: StepPages, style: FigureStyle) -> Page | None:
    plot = next((each for each in step.exhibits if isinstance(each, Plot)), None)
    if plot is None:
        return None
    return lay_out([plot_scene(plot, style.appearance, pages.document.classes)], style)


def _lesson(notes: Notes | None) -> str:
    """The teacher’s notes, folded under their title."""
    if notes is None or not notes.text.strip():
        return ""
    title = escape(printable(notes.title) or tr("Notes"))
    lines = "<br>".join(escape(printable(line)) for line in notes.text.strip().splitlines())
    return f"<details><summary>{title}</summary><p>{lines}</p></details>"


def player_html(pages: StepPages, steps: Iterable[Step], title: str) -> str:
    method, style = pages.document.settings.method, pages.style
    plot_style = replace(style, width=_PLOT_SIZE[0], height=_PLOT_SIZE[1], unit="px", dpi=96)
    pool, frames = _Pool(style.greyscale), []
    for step in steps:
        plot = _plot_page(step, pages, plot_style)
        frames.append(
            {
                "sentence": printable(str(step.message)),
                "milliseconds": reading_time(str(step.message)),
                "line": step.line,
                "stage": tr("Iteration {number}", number=step.iteration) if step.iteration else "",
                "canvas": pool.page(pages.page(step)),
                "plot": plot and pool.page(plot),
            }
        )
    code = "".join(
        f'<li data-line="{escape(key)}" style="--depth:{line.depth}">{escape(str(line.text))}</li>'
        for key, line in method.pseudocode.items()
    )
    notes = pages.run.notes if pages.run else []
    texts = {
        "title": printable(title) or str(method.title),
        "credit": printable(pages.document.credit),
        "notes": printable(" ".join(map(str, notes))),
        "code_title": tr("Pseudo-code"),
        "first": tr("First step"),
        "back": tr("Previous step"),
        "play": tr("Play or pause"),
        "forward": tr("Next step"),
        "last": tr("Last step"),
        "scrubber": tr("Step"),
        "keys": tr("← and → step, Space plays, Home and End jump."),
        "no_script": tr("This page needs JavaScript."),
    }
    theme = style.appearance.theme
    colours = {
        name: getattr(theme, name) for name in ("paper", "panel", "ink", "muted", "rule", "accent")
    }
    outlines = {name: outline.round(3).tolist() for name, outline in OUTLINES.items()}
    return Template((RESOURCES / "player.html").read_text(encoding="utf-8")).substitute(
        {name: escape(text) for name, text in texts.items()},
        language=language(),
        colours="".join(f"--{name}:{colour};" for name, colour in colours.items()),
        code=code,
        lesson=_lesson(pages.document.readable_notes),
        run=f'{{"outlines":{_json(outlines)},"steps":{_json(frames)},"pool":{pool}}}',
        script=(RESOURCES / "player.js").read_text(encoding="utf-8"),
    )
