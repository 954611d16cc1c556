"""knnlab exercise"""

from knnlab.cli import flags
from knnlab.cli.call import Call
from knnlab.cli.console import say
from knnlab.cli.method import declare_method, require_k, with_method
from knnlab.cli.parser import Parser
from knnlab.core.algorithm import Task
from knnlab.core.errors import InputError
from knnlab.exercises import KEYS
from knnlab.exercises.cells import check_script_name
from knnlab.exercises.check import check_file
from knnlab.exercises.making import make_exercise
from knnlab.exercises.practical.handout import save_handout
from knnlab.exercises.practical.marks import Pupil, mark_program
from knnlab.exercises.practical.reference import read_practical
from knnlab.exercises.process import SAFEGUARDS
from knnlab.exercises.program import read_program
from knnlab.exercises.script import save_exercise
from knnlab.i18n import msg, tr

USAGE = "(DATA | --reference FILE) (--out FILE [--solved] | --check FILE)"
DISAGREES = 1


def declare(parser: Parser) -> None:
    flags.declare_data(parser, is_optional=True)
    parser.add_argument(
        "--reference",
        **flags.one_file(),
        help=tr("In place of DATA: your own solution, .py or .ipynb."),
    )
    flags.declare_queries(parser)
    flags.declare_outputs(
        parser, tr("Write the exercise, with its data beside it."), check_script_name, saves=False
    )
    parser.add_argument("--solved", action="store_true", help=tr("Write the solved version."))
    parser.add_argument(
        "--check",
        **flags.one_file(),
        help=tr("Run a pupil’s file in a scratch folder, and compare its answers."),
    )
    declare_method(parser, KEYS)


def execute(call: Call) -> int:
    if (call.out is None) == (call.check is None):
        raise InputError(msg("Give either --out to write an exercise, or --check to check one."))
    if call.solved and call.out is None:
        raise InputError(msg("--solved goes with --out."))
    if (call.data is None) == (call.reference is None):
        raise InputError(msg("Give either DATA for knnlab’s exercise, or --reference for yours."))
    if call.reference is not None:
        return _own_practical(call)
    document = call.read_data().document
    settings = document.settings
    among = ["kmeans", "cop"] if settings.is_method_automatic else [settings.algorithm]
    document = with_method(document, call, among)
    if document.settings.task is Task.CLUSTER:
        require_k(document, call)
    exercise = make_exercise(call.with_queries(document), call.control)
    if call.out is not None:
        inputs = [call.data, *(call.query or ())]
        notes = save_exercise(exercise, call.out, solved=call.solved, inputs=inputs)
        call.show({"notes": [*notes, *exercise.notes]})
        return 0
    say(SAFEGUARDS)
    verdict = check_file(exercise, call.check, call.control)
    report = {"agrees": verdict.agrees, "reason": str(verdict.reason)}
    call.show(report, [verdict.reason])
    return 0 if verdict.agrees else DISAGREES


def _own_practical(call: Call) -> int:
    if call.solved:
        raise InputError(msg("--solved goes with DATA: your reference is the solved version."))
    practical = read_practical(call.reference, call.control)
    if call.out is not None:
        notes = save_handout(practical, call.out, call.control)
        call.show({"functions": practical.functions, "notes": notes})
        return 0
    program = read_program(call.check)
    say(SAFEGUARDS)
    pupil = Pupil("", "", *mark_program(practical, program, call.control))
    agrees = all(each.is_right for each in pupil.marks.values())
    report = {"agrees": agrees, "reason": str(pupil.reason), "notes": practical.notes}
    call.show(report, pupil.reasons)
    return 0 if agrees else DISAGREES
