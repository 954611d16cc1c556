"""A run as one HTML file that needs no network and no installation.

The pages are laid out here and written as compact JSON; the script in the file only paints them.
"""

import base64
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import chain, pairwise
from string import Template
from typing import Any

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.errors import TooManyStepsError
from knnlab.core.narration.exhibits import Plot
from knnlab.core.narration.steps import Step
from knnlab.document.model import Notes
from knnlab.export.figure.lettering import Upright, printable
from knnlab.export.figure.page import Page, lay_out
from knnlab.export.figure.steps import StepPages, reading_time
from knnlab.i18n import joined, language, msg, number, tr
from knnlab.locations import RESOURCES
from knnlab.scene.appearance import grey_colour, grey_image
from knnlab.scene.glide import before_moving
from knnlab.scene.plots.charts import plot_scene
from knnlab.scene.shapes import (
    OUTLINES,
    Colour,
    Labels,
    Lines,
    Markers,
    MarkerStyle,
    Path,
    PlainShape,
    Raster,
    Scene,
)

_PLOT_SIZE = (420, 330)
_PHONE_SIDE = 370  # about the width of a phone, so that the plot's text keeps its size there
MOST_BYTES = 50 * 10**6


@dataclass(frozen=True)
class Clip:
    """Consecutive steps of one run. A page may hold several, and plays one at a time."""

    pages: StepPages
    steps: Iterable[Step | None]  # None shows the data alone
    first: int  # the place of its first step in the run, from 0
    total: int  # the number of steps in the run
    plots: Sequence[Scene] = ()  # shown in place of the steps' own
    has_notes: bool = True  # the remarks on the result are shown at the run’s last step


class ShapePool:
    """JSON values, each written once and named by its place, as steps share most of them."""

    def __init__(self, greyscale: bool) -> None:
        self._greyscale = greyscale
        self._places: dict[str, int] = {}
        self._images: dict[int, int] = {}
        self.size = 0

    def __str__(self) -> str:
        return f"[{','.join(self._places)}]"

    def add(self, value: object) -> int:
        return self._place(script_json(_compact(value)))

    def _integers(self, values: Ints) -> int:
        return self._place(script_json(values.ravel().tolist()))

    def _place(self, text: str) -> int:
        if text not in self._places:
            self._places[text] = len(self._places)
            self.size += len(text)
        if self.size > MOST_BYTES:
            raise TooManyStepsError(
                msg(
                    "The player would weigh more than {most} MB. "
                    "Choose a larger step size or a shorter range.",
                    most=MOST_BYTES // 10**6,
                )
            )
        return self._places[text]

    def page(self, page: Page) -> int:
        """Add a page: its size, then its groups. A group is its clip, then its shapes."""
        groups = [
            [group.clip and self.add(group.clip), *map(self.add, map(self._shape, group.shapes))]
            for group in page.groups(1.0)
        ]
        return self.add([self.add(page.size), *map(self.add, groups)])

    def _positions(self, xy: Floats) -> int:
        """Add positions, in tenths of a pixel."""
        return self._integers(np.rint(10 * xy).astype(int))

    def _colour(self, colour: Colour | None) -> Colour | None:
        return grey_colour(colour) if colour and self._greyscale else colour

    def _marker(self, style: MarkerStyle) -> int:
        fill, edge = self._colour(style.fill), self._colour(style.edge)
        size, width = round(style.size, 1), round(style.edge_width, 2)
        return self.add([style.symbol, size, fill, edge, width, style.offset])

    def _pen(self, shape: Lines | Path) -> int:
        return self.add([self._colour(shape.colour), shape.width, shape.dashes])

    def _shape(self, shape: PlainShape) -> dict[str, Any]:
        match shape:
            case Markers():
                # A scene offers a whole palette of styles, and few are used.
                chosen = np.zeros(1, int) if shape.style_of is None else shape.style_of
                used, places = np.unique(chosen, return_inverse=True)
                return {
                    "kind": "markers",
                    "key": shape.key,
                    "xy": self._positions(shape.xy),
                    "styles": self.add([self._marker(shape.styles[each]) for each in used]),
                    "of": self._integers(places) if len(used) > 1 else self.add([]),
                }
            case Lines():
                xy = self._positions(np.hstack([shape.starts, shape.ends]))
                return {"kind": "lines", "key": shape.key, "xy": xy, "pen": self._pen(shape)}
            case Path():
                xy, pen = self._positions(shape.xy), self._pen(shape)
                fill = self._colour(shape.fill)
                return {"kind": "path", "xy": xy, "pen": pen, "fill": fill, "closed": shape.closed}
            case Raster():
                url, smooth = self._image(shape), shape.smooth or None
                return {"kind": "image", "url": url, "box": shape.bounds, "smooth": smooth}
            case Labels():
                inks = self._colour(shape.colour), self._colour(shape.halo)
                return {
                    "kind": "upright" if isinstance(shape, Upright) else "labels",
                    "key": shape.key,
                    "xy": self._positions(shape.xy),
                    "texts": self.add([printable(text) for text in shape.texts]),
                    "font": self.add([shape.size, shape.bold, *inks, shape.offset, shape.anchor]),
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


def _plot_page(step: Step | None, clip: Clip) -> Page | None:
    pages = clip.pages
    style = replace(pages.style, width=_PLOT_SIZE[0], height=_PLOT_SIZE[1], unit="px", dpi=96)
    plots = [each for each in (step.exhibits if step else ()) if isinstance(each, Plot)][:1]
    scenes = clip.plots or [plot_scene(p, style.appearance, pages.document.classes) for p in plots]
    return lay_out(scenes, style) if scenes else None


def _folded(notes: Notes | None) -> str:
    """The teacher’s notes, folded under their title."""
    if notes is None or not notes.text.strip():
        return ""
    title = escape(printable(notes.title) or tr("Notes"))
    lines = "<br>".join(escape(printable(line)) for line in notes.text.strip().splitlines())
    return f'<details id="lesson"><summary>{title}</summary><p>{lines}</p></details>'


def _clip_data(clip: Clip, pool: ShapePool, phone_pool: ShapePool) -> dict[str, Any]:
    pages, side = clip.pages, 2 * _PHONE_SIDE
    phone = pages.restyled(replace(pages.style, width=side, height=side, unit="px", dpi=192))
    frames: list[dict[str, Any]] = []

    def drawings(step: Step | None) -> dict[str, int | None]:
        # A heavy page does without a second drawing sooner than be refused.
        light = pool.size + phone_pool.size < MOST_BYTES // 2
        return {
            "canvas": pool.page(pages.page(step)),
            "phone": phone_pool.page(phone.page(step)) if light else None,
        }

    for earlier, step in pairwise(chain([None], clip.steps)):
        plot, midway = _plot_page(step, clip), before_moving(earlier, step)
        iteration = step and step.iteration
        frames.append(
            {
                "sentence": printable(pages.caption(step)),
                "milliseconds": reading_time(pages.caption(step)),
                "line": step and step.line,
                "stage": tr("Iteration {number}", number=iteration) if iteration else "",
                **({"midway": drawings(midway)} if midway else {}),
                **drawings(step),
                "plot": plot and pool.page(plot),
            }
        )
    extract = tr(
        "Extract: steps {first} to {last} of {total}",
        first=clip.first + 1,
        last=clip.first + len(frames),
        total=clip.total,
    )
    code = pages.document.settings.method.shown_with(pages.document.links).pseudocode
    return {
        "steps": frames,
        "first": clip.first,
        "total": clip.total,
        "extract": extract if len(frames) < clip.total else "",
        "code": [[key, line.depth, str(line.text)] for key, line in code.items()],
        "notes": printable(str(joined(pages.run.notes))) if pages.run and clip.has_notes else "",
    }


def player_html(clips: Sequence[Clip], title: str, cards: str = "") -> str:
    """The player's page. The first clip is on show, and gives it its colours, notes and credit.

    `cards` is the markup of a lesson, whose own script chooses among the clips.
    """
    document, style = clips[0].pages.document, clips[0].pages.style
    pool, phone_pool = ShapePool(style.greyscale), ShapePool(style.greyscale)
    played = script_json([_clip_data(clip, pool, phone_pool) for clip in clips])
    phone = phone_pool if pool.size + phone_pool.size <= MOST_BYTES else "[]"
    texts = {
        "title": printable(title) or str(document.settings.method.shown_with(document.links).title),
        "credit": printable(document.credit),
        "code_title": tr("Pseudo-code"),
        "first": tr("First step"),
        "back": tr("Previous step"),
        "play": tr("Play or pause"),
        "forward": tr("Next step"),
        "last": tr("Last step"),
        "scrubber": tr("Step"),
        "speed": tr("Speed"),
        "half": number(0.5),
        "keys": tr("← and → step, Space plays, Home and End jump."),
        "no_script": tr("This page needs JavaScript."),
    }
    theme = style.appearance.theme
    colours = ("paper", "panel", "ink", "muted", "rule", "accent")
    outlines = script_json({name: each.round(3).tolist() for name, each in OUTLINES.items()})
    return Template((RESOURCES / "player.html").read_text(encoding="utf-8")).substitute(
        {name: escape(text) for name, text in texts.items()},
        language=language(),
        colours="".join(f"--{name}:{getattr(theme, name)};" for name in colours),
        lesson=_folded(document.readable_notes),
        cards=cards,
        run=f'{{"outlines":{outlines},"clips":{played},"pools":[{pool},{phone}]}}',
        script=(RESOURCES / "player.js").read_text(encoding="utf-8"),
    )


def _compact(value: object) -> object:
    """A value without digits that no screen shows, nor entries that the script takes as empty."""
    match value:
        case float():
            return int(value) if value.is_integer() else round(value, 2)
        case dict():
            return {key: _compact(each) for key, each in value.items() if each not in (None, "")}
        case list() | tuple():
            return [_compact(each) for each in value]
    return value


def script_json(value: object) -> str:
    """JSON that is safe inside a script element, whatever users have named things."""
    return json.dumps(value, separators=(",", ":"), default=float).replace("<", "\\u003c")
