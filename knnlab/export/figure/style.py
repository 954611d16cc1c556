"""The choices that shape a figure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from knnlab.core.errors import InputError
from knnlab.document.model import PointClass
from knnlab.i18n import msg
from knnlab.scene.appearance import DARK, LIGHT, Appearance
from knnlab.scene.shapes import Colour

CM_PER_INCH = 2.54
DPI_RANGE = (30, 1200)
SIDE_RANGE = (100, 10_000)  # in pixels
MOST_PIXELS = 40_000_000
MOST_OBLONG = 5
# A page is laid out as a window whose mean side lies in this range, then scaled to its size.
_PAGE_SIDES = (370, 900)
_SLIDE_SIDES = (370, 524)  # a figure of 16:9 is read from afar, so it is scaled up more
_SIX_POINTS = 8.02  # in pixels of 1/96 inch: the smallest text that journals take
_SMALL_TEXT = 11.0  # of axes, legends and remarks, in the page's pixels

_GREYS = ("#1a1a1a", "#c2c2c2", "#707070", "#e4e4e4", "#484848", "#9a9a9a")
GREY = replace(LIGHT, accent="#404040", unlabelled="#a6a6a6", classes=_GREYS, clusters=_GREYS)


@dataclass(frozen=True)
class _GreyAppearance(Appearance):
    def class_colour(self, classes: Sequence[PointClass], index: int) -> Colour:
        """Two chosen colours may well make the same grey."""
        return self.theme.classes[index % len(self.theme.classes)]


@dataclass(frozen=True, kw_only=True)
class FigureStyle:
    width: float = 1920
    height: float = 1080
    unit: Literal["px", "cm"] = "px"
    dpi: int = 192
    title: str = ""
    legend: bool = True
    caption: bool = True
    names: bool | None = None  # None: as in the view
    trails: bool = False  # on a final result too, with the spokes
    transparent: bool = False
    greyscale: bool = False
    dark: bool = False  # greyscale is for print, so it wins

    def __post_init__(self) -> None:
        low, high = DPI_RANGE
        if not low <= self.dpi <= high:
            raise InputError(
                msg("The resolution must be from {low} to {high} dpi.", low=low, high=high)
            )
        low, high = SIDE_RANGE
        width, height = (side * self.dpi for side in self.inches)
        if not (low <= width <= high and low <= height <= high and width * height <= MOST_PIXELS):
            raise InputError(
                msg(
                    "The figure would be {width:.0f} × {height:.0f} pixels. Each side must be from "
                    "{low} to {high}, and the whole at most {most} million.",
                    width=width,
                    height=height,
                    low=low,
                    high=high,
                    most=MOST_PIXELS // 10**6,
                )
            )
        if max(width, height) > MOST_OBLONG * min(width, height):
            raise InputError(
                msg("One side can be at most {most} times the other.", most=MOST_OBLONG)
            )

    @property
    def inches(self) -> tuple[float, float]:
        per_inch = self.dpi if self.unit == "px" else CM_PER_INCH
        return self.width / per_inch, self.height / per_inch

    @property
    def pixels(self) -> tuple[int, int]:
        width, height = self.inches
        return round(width * self.dpi), round(height * self.dpi)

    @property
    def appearance(self) -> Appearance:
        if self.greyscale:
            return _GreyAppearance(GREY, is_exported=True, is_grey=True)
        return Appearance(DARK if self.dark else LIGHT, is_exported=True)

    def at_most(self, width: float) -> "FigureStyle":
        """The same page with about `width` pixels across at most, for a preview."""
        dpi = min(max(math.ceil(width / self.inches[0]), DPI_RANGE[0]), self.dpi)
        across, up = (side * dpi for side in self.inches)
        if min(across, up) <= SIDE_RANGE[0]:
            return self
        return replace(self, width=across, height=up, unit="px", dpi=dpi)

    def page_size(self, panels: int = 1) -> tuple[float, float]:
        """The page's size in the pixels that scenes count in. They are 1/96 inch, unless that would
        crowd a small figure or lose the text in a large one."""
        width, height = (96 * side for side in self.inches)
        is_slide = math.isclose(width / height, 16 / 9, rel_tol=0.01)
        side, (least, most) = math.sqrt(width * height), _SLIDE_SIDES if is_slide else _PAGE_SIDES
        for_grid = min(0.8 * least * math.sqrt(panels), side * _SMALL_TEXT / _SIX_POINTS)
        scale = max(min(side, most), least, for_grid) / side
        return width * scale, height * scale

    def least_text(self, panels: int = 1) -> float:
        """Six points in the page's pixels, unless the figure is too small for that."""
        return min(_SIX_POINTS * self.page_size(panels)[0] / (96 * self.inches[0]), _SMALL_TEXT)


PRESETS = {
    "slide": FigureStyle(),
    "paper": FigureStyle(width=8.5, height=7, unit="cm", dpi=300, caption=False, names=False),
    "page": FigureStyle(width=17.5, height=12, unit="cm", dpi=300, caption=False, names=False),
    "screen": FigureStyle(width=960, height=600, dpi=96),
}
PRESET_NAMES = {
    "slide": msg("Slide"),
    "paper": msg("Column of a paper"),
    "page": msg("Width of a page"),
    "screen": msg("Web page"),
}
