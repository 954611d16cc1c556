"""A run as a GIF, an HTML player, or a folder of numbered frames."""

import math
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from knnlab.core.control import Control
from knnlab.core.errors import InputError, TooManyStepsError
from knnlab.core.narration.steps import Level, Step
from knnlab.core.narration.trace import Timeline
from knnlab.document.run import Run
from knnlab.document.view import View
from knnlab.export.figure.lettering import typeface_notes
from knnlab.export.figure.page import Page
from knnlab.export.figure.saving import FORMATS
from knnlab.export.figure.steps import StepPages, reading_time, unnamed_run
from knnlab.export.figure.style import PRESETS, FigureStyle
from knnlab.export.web.player import Clip, player_html
from knnlab.files.atomic import atomic_path, cause_of, move_over
from knnlab.i18n import Message, msg
from knnlab.scene.glide import before_moving, between
from knnlab.scene.raster import MARKER_LIMIT
from knnlab.scene.shapes import Markers, Scene

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_STEPS = 2000
# Pillow keeps every frame until the end, at a byte a pixel.
_MOST_GIF_PIXELS = 400_000_000
_GLIDE_FRAMES = 7
_GLIDE_MILLISECONDS = 50
_GLIDING_KEYS = ("points", "centres")


def save_animation(
    run: Run,
    view: View,
    path: Path,
    style: FigureStyle = PRESETS["screen"],
    *,
    level: Level = Level.ITERATION,
    first: int = 0,
    last: int | None = None,
    frame_format: str = "png",
    control: Control | None = None,
    on_note: Callable[[Message], None] = lambda _: None,
) -> int:
    """Write the steps `first` to `last` of one step size, counted from 0, and say how many.

    `path` ends in .gif or .html; without a suffix it is a folder of `frame_format` files.
    `on_note` is given what the user should know about the result.
    """
    control, kind = control or Control(), _kind_of(path, frame_format)
    if style.names is False:
        run = unnamed_run(run, control)
    timeline = Timeline(run.trace, level)
    numbers = _step_numbers(run, len(timeline), first, last)
    check_size(kind, len(numbers), style)

    def steps() -> Iterator[Step]:
        """The steps, made as needed: the point steps of a large run would not all fit in memory."""
        for done, number in enumerate(numbers):
            activity = msg("Drawing step {step} of {count}", step=done + 1, count=len(numbers))
            control.report(done / len(numbers), activity)
            yield timeline[number]

    # The player writes its own title and sentence, and a GIF cannot be partly transparent.
    drawn = replace(style, title="", caption=False) if kind == "html" else style
    drawn = replace(drawn, transparent=style.transparent and kind in FORMATS)
    pages = StepPages(run.document, view, drawn, run, control)
    pages.hold_still(timeline[number] for number in numbers)
    if kind in FORMATS:
        from knnlab.export.figure.painter import paint_file

        digits = max(len(str(numbers[-1])), 3)
        names = [f"step-{n:0{digits}}.{kind}" for n in numbers]
        frames = (
            paint_file(pages.page(step), drawn, kind, control, _mark(name))
            for step, name in zip(steps(), names, strict=True)
        )
        _write_folder(path, names, frames)
    else:
        with atomic_path(path) as temporary:
            if kind == "gif":
                _write_gif(temporary, pages, steps(), len(numbers), control)
            else:
                clip = Clip(pages, steps(), numbers[0], len(timeline))
                temporary.write_text(player_html([clip], style.title), encoding="utf-8")
            control.check()
    for note in typeface_notes(pages.letters, kind):
        on_note(note)
    return len(numbers)


def check_size(kind: str, count: int, style: FigureStyle) -> None:
    """Refuse an animation that would be too long to make or too heavy to open."""
    if count > MOST_STEPS:
        raise TooManyStepsError(
            msg(
                "An animation holds at most {most} steps, and this one has {count}. "
                "Choose a larger step size or a shorter range.",
                most=MOST_STEPS,
                count=count,
            )
        )
    if kind == "gif" and count > (most := _most_frames(style)):
        raise TooManyStepsError(
            msg(
                "A GIF of this size holds at most {most} steps, and this one has {count}. "
                "Choose a smaller picture, fewer steps, or the HTML player.",
                most=most,
                count=count,
            )
        )


def _most_frames(style: FigureStyle) -> int:
    return _MOST_GIF_PIXELS // math.prod(style.pixels)


def _kind_of(path: Path, frame_format: str) -> str:
    suffix = path.suffix.lower()
    if suffix in (".gif", ".html", ".htm"):
        return "gif" if suffix == ".gif" else "html"
    if (suffix and not path.is_dir()) or frame_format not in FORMATS:
        raise InputError(
            msg(
                "An animation is a .gif file, an .html file, or a folder of PNG, SVG or PDF frames "
                "named without a suffix: “{name}”.",
                name=path.name,
            )
        )
    return frame_format


def _step_numbers(run: Run, count: int, first: int, last: int | None) -> range:
    if not count:
        raise run.error or InputError(msg("There is no step to show."))
    last = count - 1 if last is None else last
    if not 0 <= first <= last < count:
        raise InputError(
            msg(
                "The steps run from 0 to {end}, so {first} to {last} is not a range of them.",
                end=count - 1,
                first=first,
                last=last,
            )
        )
    return range(first, last + 1)


def _write_folder(folder: Path, names: list[str], frames: Iterator[bytes]) -> None:
    """Write the frames aside, then move them in, so the folder is either as it was or complete."""
    try:
        folder = folder.resolve()
        earlier = _earlier_frames(folder, Path(names[0]).suffix)
        if taken := [name for name in names if name not in earlier and (folder / name).exists()]:
            raise InputError(
                msg(
                    "“{path}” would be overwritten, and it is not marked as a frame of knnlab. "
                    "Choose another folder.",
                    path=str(folder / taken[0]),
                )
            )
        home = folder if folder.is_dir() else folder.parent
        # Not `tempfile`: on Windows it retries for hours in a folder that cannot be written,
        # and what is made in its folders stays private to its owner.
        aside = home / f".frames-{os.urandom(4).hex()}"
        aside.mkdir()
        try:
            for name, frame in zip(names, frames, strict=True):
                (aside / name).write_bytes(frame)
            folder.mkdir(exist_ok=True)
            for name in names:
                move_over(aside / name, folder / name)
        finally:
            shutil.rmtree(aside, ignore_errors=True)
        for name in earlier - set(names):
            (folder / name).unlink()
    except OSError as error:
        raise InputError(
            msg(
                "The frames could not be written in “{path}”: {cause}.",
                path=str(folder),
                cause=cause_of(error),
            )
        ) from error


def _earlier_frames(folder: Path, suffix: str) -> set[str]:
    """The frames of an earlier export, which must go or they would seem to be part of this one."""
    files = filter(Path.is_file, folder.glob(f"step-*{suffix}"))
    return {file.name for file in files if os.fsencode(_mark(file.name)) in file.read_bytes()}


def _mark(name: str) -> str:
    """The text in a frame's metadata. It has the name, so a frame that the user renamed is
    theirs."""
    return f"knnlab frame {name}"


def _write_gif(
    path: Path, pages: StepPages, steps: Iterable[Step], count: int, control: Control
) -> None:
    """A looping GIF, in which things glide and each sentence stays long enough to be read."""
    from knnlab.export.figure.painter import paint_pixels

    glide_frames = min(_GLIDE_FRAMES, _most_frames(pages.style) // count - 1)
    if len(pages.document) > MARKER_LIMIT:
        glide_frames = 0
    images, durations = [], []
    for page, milliseconds in _timed(pages, steps, glide_frames):
        images.append(_indexed(paint_pixels(page, pages.style, control)))
        durations.append(milliseconds)
    durations[-1] += 2000

    def others() -> Iterator["Image"]:
        """The frames, handed over one by one so that memory holds each once and Cancel is heard."""
        while images:
            control.check()
            yield images.pop(0)

    first = images.pop(0)
    first.save(path, "GIF", save_all=True, append_images=others(), duration=durations, loop=0)


def _timed(
    pages: StepPages, steps: Iterable[Step], glide_frames: int
) -> Iterator[tuple[Page, int]]:
    before = earlier = None
    for step in steps:
        page = pages.page(step)
        scene = page.panels[0].scene
        midway = before_moving(earlier, step) if glide_frames > 1 else None
        if midway is not None:
            before = pages.page(midway).panels[0].scene
            yield page.showing(before), _GLIDE_FRAMES * _GLIDE_MILLISECONDS
        if before is not None and _moves(before, scene):
            count = glide_frames - (midway is not None)
            for share in np.linspace(0, 1, count + 2)[1:-1]:
                eased = float(share * share * (3 - 2 * share))  # smoothstep
                yield page.showing(between(before, scene, eased)), _GLIDE_MILLISECONDS
        yield page, reading_time(pages.caption(step) if pages.style.caption else "")
        before, earlier = scene, step


def _moves(before: Scene, after: Scene) -> bool:
    old, new = (
        {s.key: s.xy for s in scene.shapes if isinstance(s, Markers) and s.key in _GLIDING_KEYS}
        for scene in (before, after)
    )
    return any(
        old[key].shape == new[key].shape and not np.array_equal(old[key], new[key], equal_nan=True)
        for key in old.keys() & new.keys()
    )


def _indexed(rgba: NDArray[np.uint8]) -> "Image":
    """An image in 255 colours. The commonest are kept exactly, so that flat areas never shimmer;
    the rest, on the edges of shapes, share what is left."""
    from PIL import Image

    # Each pixel as one 24-bit code, and the codes from the commonest to the rarest.
    pixels = rgba.view("<u4")[..., 0] & 0xFFFFFF
    codes, counts = np.unique(pixels, return_counts=True)
    codes = codes[np.argsort(-counts, kind="stable")]
    palette = ((codes[:, None] >> np.array([0, 8, 16])) & 0xFF).astype(np.uint8)
    indexes = np.arange(len(codes))
    if len(codes) > 255:
        rare = Image.fromarray(palette[None, 128:]).quantize(127, Image.Quantize.FASTOCTREE)
        shared = np.array(rare.getpalette(), dtype=np.uint8).reshape(-1, 3)[:127]
        palette, indexes[128:] = np.vstack([palette[:128], shared]), 128 + np.array(rare)[0]
    index_of = np.zeros(2**24, dtype=np.uint8)
    index_of[codes] = indexes
    indexed = Image.fromarray(index_of[pixels])
    indexed.putpalette(palette.tobytes())
    return indexed
