"""A page through matplotlib. This module is slow to load, so the others import it when needed."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.path import Path as Outline
from matplotlib.patheffects import Stroke
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import NDArray

from knnlab.core.arrays import Floats
from knnlab.core.control import Control
from knnlab.export.figure.lettering import CAP_HEIGHT, FACE, MATPLOTLIB_LOCK, Upright, printable
from knnlab.export.figure.page import Page
from knnlab.export.figure.style import FigureStyle
from knnlab.scene.appearance import channels, colour_of, grey_colour, grey_image
from knnlab.scene.frame import rectangle
from knnlab.scene.shapes import OUTLINES, Colour, Dashes, Labels, Lines, Markers, Path, Raster

_SETTINGS = {
    "svg.fonttype": "none",
    "svg.hashsalt": "knnlab",
    "pdf.fonttype": 42,
    "font.sans-serif": [FACE, "Verdana", "Arial"],
    "text.hinting": "no_hinting",
    "text.parse_math": False,
}
# Without a date, the same figure is the same file.
_METADATA: dict[str, dict[str, str | None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_HALO = 3.0
_BATCH = 50  # lines in one call, which holds the GIL
_MOST_VECTOR_CELLS = 1024
_FINEST_CROWD = 2.0


class _PageArtist(Artist):
    """Hands the shapes straight to the renderer: an artist for each would be far slower."""

    def __init__(self, page: Page, style: FigureStyle, control: Control, kind: str = "png") -> None:
        super().__init__()
        self._page, self._style, self._control = page, style, control
        self._points = 72 * style.inches[0] / page.size[0]  # in one pixel of the page
        self._clip: Bbox | None = None
        self._is_svg, self._halos = kind == "svg", 0

    def draw(self, renderer: RendererBase) -> None:
        self._renderer = renderer
        self._scale = float(renderer.points_to_pixels(self._points))  # type: ignore[arg-type]
        self._place = Affine2D().scale(self._scale)
        fineness = min(self._style.pixels[0] / self._page.size[0], _FINEST_CROWD)
        for group in self._page.groups(fineness):
            self._clip = None if group.clip is None else self._box(*group.clip)
            for shape in group.shapes:
                self._control.check()
                match shape:
                    case Markers():
                        self._draw_markers(shape)
                    case Lines():
                        self._draw_lines(shape)
                    case Path():
                        self._draw_path(shape)
                    case Raster():
                        self._draw_raster(shape)
                    case Labels():
                        self._draw_labels(shape)

    def _box(self, left: float, right: float, bottom: float, top: float) -> Bbox:
        return Bbox(np.array([(left, bottom), (right, top)]) * self._scale)

    def _rgba(self, colour: Colour | None) -> Any:
        if colour is None:
            return None
        shown = grey_colour(colour) if self._style.greyscale else colour
        return tuple(channel / 255 for channel in channels(shown))

    @contextmanager
    def _pen(
        self, colour: Colour | None, width: float = 1.0, dashes: Dashes = (), snap: bool = False
    ) -> Iterator[GraphicsContextBase]:
        pen = self._renderer.new_gc()
        pen.set_foreground(self._rgba(colour or "#00000000"), isRGBA=True)
        pen.set_linewidth(width * self._points if colour else 0)
        pen.set_dashes(0, [length * self._points for length in dashes] or None)
        pen.set_joinstyle("round")
        pen.set_snap(None if snap else False)
        pen.set_clip_rectangle(self._clip)
        yield pen
        pen.restore()

    def _draw_markers(self, markers: Markers) -> None:
        """Draw style by style, for a small file; but in slices, so no class hides the others."""
        xy, style_of, at = markers.xy, markers.style_indexes, self._place
        for rows in np.array_split(np.arange(len(xy)), 1 + len(xy) // 200):
            self._control.check()
            for index in np.unique(style_of[rows]):
                style = markers.styles[index]
                outline = _polygon(OUTLINES[style.symbol] * style.size + style.offset)
                own, fill = rows[style_of[rows] == index], self._rgba(style.fill)
                with self._pen(style.edge, style.edge_width) as pen:
                    self._renderer.draw_markers(pen, outline, at, Outline(xy[own]), at, fill)

    def _draw_lines(self, lines: Lines) -> None:
        segments = np.stack([lines.starts, lines.ends], axis=1)
        for first in range(0, len(segments), _BATCH):
            self._control.check()
            corners = segments[first : first + _BATCH].reshape(-1, 2)
            codes = np.resize([Outline.MOVETO, Outline.LINETO], len(corners))
            with self._pen(lines.colour, lines.width, lines.dashes, snap=True) as pen:
                self._renderer.draw_path(pen, Outline(corners, codes), self._place)

    def _draw_path(self, path: Path) -> None:
        if len(path.xy) > 1:
            outline = _polygon(path.xy) if path.closed else Outline(path.xy)
            with self._pen(path.colour, path.width, path.dashes, snap=True) as pen:
                self._renderer.draw_path(pen, outline, self._place, self._rgba(path.fill))

    def _draw_raster(self, raster: Raster) -> None:
        rows, columns, _ = raster.rgba.shape
        if rows * columns <= _MOST_VECTOR_CELLS and not raster.smooth:
            self._draw_cells(raster)
            return
        blend = "antialiased" if raster.smooth else "nearest"
        image = BboxImage(self._box(*raster.bounds), interpolation=blend, origin="lower")
        image.set_data(grey_image(raster.rgba) if self._style.greyscale else raster.rgba)
        image.set_figure(self.figure)
        image.set_clip_box(self._clip)
        image.draw(self._renderer)

    def _draw_cells(self, raster: Raster) -> None:
        """A small matrix as rectangles, since a viewer would blur so small an image."""
        (left, right, bottom, top), (rows, columns, _) = raster.bounds, raster.rgba.shape
        x = np.linspace(left, right, columns + 1).tolist()
        y = np.linspace(bottom, top, rows + 1).tolist()
        for row, column in np.ndindex(rows, columns):
            corners = rectangle(x[column], x[column + 1], y[row], y[row + 1])
            colour = colour_of(raster.rgba[row, column])
            self._draw_path(Path(corners, colour, 0.3, fill=colour, closed=True))

    def _draw_labels(self, labels: Labels) -> None:
        is_upright = isinstance(labels, Upright)
        text = Text(
            fontsize=labels.size * self._points,
            fontweight="bold" if labels.bold else "normal",
            horizontalalignment=("left", "center", "right")[round(2 * labels.anchor[0])],
            rotation=90 * is_upright,
            rotation_mode="anchor",
            transform=self._place,
            clip_box=self._clip,
        )
        text.set_figure(self.figure)
        drop = labels.anchor[1] * CAP_HEIGHT * labels.size
        places = labels.xy + labels.offset + ((drop, 0) if is_upright else (0, -drop))

        def write(colour: Colour) -> None:
            text.set_color(self._rgba(colour))
            for place, words in zip(places.tolist(), labels.texts, strict=True):
                self._control.check()
                text.set_position(place)
                text.set_text(printable(words))
                text.draw(self._renderer)

        if labels.halo is not None:
            with self._thickened(text, labels.halo):
                write(labels.halo)
        write(labels.colour)

    @contextmanager
    def _thickened(self, text: Text, colour: Colour) -> Iterator[None]:
        """Give the text a halo. matplotlib strokes text as outlines, which in an SVG would not
        follow the viewer's font, so a group is named there for `with_halos` to stroke."""
        if self._is_svg:
            self._halos += 1
            self._renderer.open_group("halo", f"halo-{self._halos}")
            yield
            self._renderer.close_group("halo")
        else:
            width, ink = _HALO * self._points, self._rgba(colour)
            text.set_path_effects([Stroke(linewidth=width, foreground=ink, joinstyle="round")])
            yield
            text.set_path_effects([])

    def with_halos(self, svg: bytes) -> bytes:
        paper = self._style.appearance.theme.paper
        stroke = f'stroke="{paper}" stroke-width="{_HALO * self._points:.2f}"'
        return svg.replace(b'<g id="halo-', f'<g aria-hidden="true" {stroke} id="halo-'.encode())


def _polygon(corners: Floats) -> Outline:
    return Outline(np.concatenate([corners, corners[:1]]), closed=True)


@contextmanager
def _figure(artist: Artist, style: FigureStyle) -> Iterator[Figure]:
    # The user's own matplotlibrc must not reach in: it could turn on TeX, or crop the page.
    settings: Any = {**matplotlib.rcParamsDefault, **_SETTINGS}
    del settings["backend"]
    # Its warning for each missing letter gives way to `typeface_notes`.
    with MATPLOTLIB_LOCK, matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing|.* support \w+ natively")
        # A hair more, or a size such as 8.5 cm would lose its last pixel to rounding.
        width, height = ((side + 0.01) / style.dpi for side in style.pixels)
        paper = "none" if style.transparent else style.appearance.theme.paper
        figure = Figure((width, height), style.dpi, facecolor=paper, edgecolor="none")
        figure.add_artist(artist)
        yield figure


def paint_file(
    page: Page, style: FigureStyle, kind: str, control: Control, mark: str = ""
) -> bytes:
    """A page as a "png", "svg" or "pdf" file. A `mark` in ASCII can be found as it is in it."""
    metadata = _METADATA.get(kind, {}) | ({"Creator": mark} if mark else {})
    artist, file = _PageArtist(page, style, control, kind), io.BytesIO()
    with _figure(artist, style) as figure:
        figure.savefig(file, format=kind, metadata=metadata)
    return artist.with_halos(file.getvalue()) if kind == "svg" else file.getvalue()


def paint_pdf(pages: Sequence[Page], style: FigureStyle, control: Control) -> bytes:
    """Several pages of one size as a PDF file."""
    from matplotlib.backends.backend_pdf import PdfPages

    file = io.BytesIO()
    with _figure(Artist(), style) as figure, PdfPages(file, metadata=_METADATA["pdf"]) as pdf:
        for page in pages:
            figure.artists.clear()
            figure.add_artist(_PageArtist(page, style, control, "pdf"))
            pdf.savefig(figure)
    return file.getvalue()


def paint_pixels(page: Page, style: FigureStyle, control: Control) -> NDArray[np.uint8]:
    """A page as RGBA pixels: (height, width, 4), the top row first."""
    with _figure(_PageArtist(page, style, control), style) as figure:
        canvas: Any = FigureCanvasAgg(figure)
        canvas.draw()
        return np.array(canvas.buffer_rgba())
