"""knnlab mark"""

from pathlib import Path

from knnlab.cli import flags
from knnlab.cli.call import Call
from knnlab.cli.console import say, table
from knnlab.cli.parser import Parser
from knnlab.exercises.practical.marks import mark_class, rounded
from knnlab.exercises.practical.reference import read_practical
from knnlab.exercises.process import SAFEGUARDS
from knnlab.files.lab import is_lab, read_lab
from knnlab.files.outputs import check_output
from knnlab.i18n import Text, joined, listing, msg, number, tr

USAGE = "FILE_OR_FOLDER ... --reference FILE"


def declare(parser: Parser) -> None:
    parser.add_argument(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE_OR_FOLDER",
        help=tr("Pupils’ files, or a folder or a zip of them, with or without a subfolder each."),
    )
    parser.add_argument(
        "--reference",
        **flags.one_file(),
        required=True,
        help=tr("Your solution, .py or .ipynb; or a lab file, for knnlab’s own exercise on it."),
    )
    flags.declare_outputs(parser, tr("Write the marks and their reasons as a table."), saves=False)


def execute(call: Call) -> None:
    if is_lab(call.reference):
        from knnlab.exercises.making import lab_practical

        practical = lab_practical(read_lab(call.reference, call.control).document, call.control)
    else:
        practical = read_practical(call.reference, call.control)
    if call.out is not None:
        check_output(call.out, [practical.files[name] for name in practical.opened])
    say(SAFEGUARDS)
    marks = mark_class(practical, call.files, call.control)
    if call.out is not None:
        check_output(call.out, marks.inputs)
        marks.save(call.out)
    report = {
        "functions": marks.functions,
        "pupils": [
            {
                "file": each.file,
                "name": each.name,
                "scores": {name: mark.share for name, mark in each.marks.items()},
                "reason": str(each.reason),
            }
            for each in marks.pupils
        ],
        "mistakes": [
            {"function": each.function, "reason": str(each.gist), "pupils": each.pupils}
            for each in marks.mistakes
        ],
        "notes": marks.notes,
    }
    rows = [
        [each.file, *(number(rounded(mark.share), ".0%") for mark in each.marks.values())]
        for each in marks.pupils
    ]
    lines: list[Text] = [*table([msg("File"), *marks.functions], rows)]
    if marks.mistakes:
        lines += ["", msg("Commonest mistakes")]
        lines += [joined([m.message, " (", listing(m.pupils), ")"], "") for m in marks.mistakes]
    lines += [joined([f"[{each.file}]", each.remark]) for each in marks.pupils if each.remark]
    call.show(report, lines)
