"""knnlab animate"""

from dataclasses import replace

from knnlab.cli import flags
from knnlab.cli.call import Call
from knnlab.cli.drawing import declare_drawing, level_of, run_to_draw, style_of
from knnlab.cli.parser import Parser, at_least
from knnlab.core.errors import InputError, TooManyStepsError
from knnlab.document.model import Document
from knnlab.document.pupil_copy import rows_note, rows_only_in_cards
from knnlab.document.view import Lab
from knnlab.export.animation import save_animation
from knnlab.export.figure.saving import FORMATS
from knnlab.export.web.lesson_page import save_lesson_page
from knnlab.i18n import joined, msg, plural, tr
from knnlab.library.reports import in_words

USAGE = "DATA --out FILE"


def declare(parser: Parser) -> None:
    flags.declare_data(parser)
    flags.declare_outputs(
        parser,
        tr("A .gif or .html file, or a name without a suffix for a folder."),
        None,
        required=True,
    )
    add, step = parser.add_argument, at_least(0)
    add("--first", type=step, default=0, metavar="N", help=tr("The first step to draw, from 0."))
    add("--last", type=step, metavar="N", help=tr("The last step to draw."))
    add("--frame-format", choices=FORMATS, help=tr("The format of the frames in a folder."))
    declare_drawing(parser, "screen")


def _what_runs(document: Document) -> tuple[object, ...]:
    """An option that is left unsaid is the same as its default."""
    settings = document.settings
    return replace(settings, options={}), settings.parameters, len(document)


def _wants_lesson(call: Call, lab: Lab) -> bool:
    """A flag that chooses a run or its steps asks for that run instead of the cards."""
    if not lab.document.lesson.cards or call.out.suffix.lower() not in (".html", ".htm"):
        return False
    saved, asked = call.read_data().document, lab.document
    is_changed = _what_runs(saved) != _what_runs(asked)
    has_steps = call.first or call.last is not None or call.level
    return not (is_changed or has_steps or call.link_sources)


def execute(call: Call) -> None:
    path, style = call.out, style_of(call)
    if call.frame_format and path.suffix and not path.is_dir():
        raise InputError(msg("--frame-format applies only to a folder of frames."))
    lab, run = run_to_draw(call)
    if _wants_lesson(call, lab):
        count = save_lesson_page(lab, path, style, call.control)
        if rows := rows_only_in_cards(lab.document):
            call.warn(rows_note(rows))
    else:
        try:
            count = save_animation(
                run,
                lab.view,
                path,
                style,
                level=level_of(call),
                first=call.first,
                last=call.last,
                frame_format=call.frame_format or "png",
                control=call.control,
                on_note=lambda note: call.warn(*[note]),
            )
        except TooManyStepsError as error:
            advice = msg("--level sets the step size, and --first and --last the range.")
            raise InputError(joined([error.message, advice])) from error
    call.save_lab(lab, lab.document)
    done = plural(
        "{count} step is written to “{path}”.",
        "{count} steps are written to “{path}”.",
        count,
        path=path,
    )
    call.show({"steps": count, "notes": in_words(run.notes)}, [done])
