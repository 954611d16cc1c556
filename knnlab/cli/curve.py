"""knnlab curve"""

from collections.abc import Sequence

from knnlab.analysis.compare import interview_methods
from knnlab.cli import flags
from knnlab.cli.call import Call
from knnlab.cli.console import table
from knnlab.cli.method import declare_method, for_each_algorithm, with_clusterer
from knnlab.cli.parser import Parser, at_least, real
from knnlab.core.algorithm import Task
from knnlab.core.asking.curve import (
    Interview,
    curve_table,
    learning_curve,
    why_no_questions,
)
from knnlab.core.asking.strategies import STRATEGIES
from knnlab.core.errors import InputError
from knnlab.core.methods import find
from knnlab.document import edits
from knnlab.document.model import Document
from knnlab.document.run import Prepared
from knnlab.export.learning import curves_report
from knnlab.i18n import msg, tr
from knnlab.library.settings import keys_for, numbered

USAGE = "DATA --questions N"


def _keys() -> list[str]:
    return [key for key in keys_for(Task.CLUSTER) if why_no_questions(find(key)) is None]


def declare(parser: Parser) -> None:
    flags.declare_data(parser)
    add = parser.add_argument
    add("--questions", type=at_least(0), required=True, metavar="N", help=tr("How many to ask."))
    add(
        "--strategy",
        choices=STRATEGIES,
        action="append",
        help=tr(
            "How to choose them: by default doubt for spread, and margin for the other "
            "algorithms. Repeat the flag to compare strategies."
        ),
    )
    add(
        "--wrong",
        type=real,
        default=0.0,
        metavar="SHARE",
        help=tr("The chance that an answer is wrong, from 0 to 1."),
    )
    add(
        "--seeds",
        type=at_least(1),
        default=1,
        metavar="N",
        help=tr("How many seeds to try, counting up from --seed."),
    )
    add(
        "--every",
        type=at_least(1),
        default=1,
        metavar="N",
        help=tr("Score only after every N-th answer, and after the last."),
    )
    flags.declare_outputs(
        parser,
        tr("Write the scores as a table, or as a .png, .svg or .pdf figure."),
        flags.check_table_or_figure,
    )
    declare_method(parser, _keys(), several=True)


def execute(call: Call) -> None:
    if not 0 <= call.wrong <= 1:
        raise InputError(msg("--wrong is a share from 0 to 1, such as 0.05."))
    lab = call.read_data()
    documents = [_with_asking_method(lab.document, each) for each in for_each_algorithm(call)]
    methods = [Prepared.of(numbered(document)) for document in documents]
    work = methods, call.strategy or [None], call.seeds, call.questions, call.control
    done = interview_methods(*work, every=call.every, wrong=call.wrong)
    report = curves_report(done, methods[0].notes, call.questions, call.out, call.control)
    call.save_lab(lab, edits.add_links(documents[0], done[0].answers))
    call.show(report, _lines(done))


def _with_asking_method(document: Document, call: Call) -> Document:
    """A lab's own method if it can use answers, or else the default among those that can."""
    settings = document.settings
    if settings.algorithm not in _keys():
        document = edits.configure(document, automatic=settings.automatic | {"algorithm"})
    document = with_clusterer(document, call, _keys())
    return edits.configure(document, algorithm=document.settings.algorithm)  # it stays, if saved


def _lines(done: Sequence[Interview]) -> list[str]:
    """Each question of a single run, or the mean ARI of each method and strategy."""
    if len(done) == 1:
        columns, lines = curve_table(done)
        shown = (line[columns.index("questions") :] for line in lines)
        return table([msg("Questions"), "i", "j", msg("Answer"), "ARI"], shown)
    series = learning_curve(done, by_key=True).series
    return table(
        [msg("Questions"), *(each.name for each in series)],
        zip(series[0].x, *(each.y for each in series), strict=True),
    )
