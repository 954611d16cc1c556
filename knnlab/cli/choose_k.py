"""knnlab choose-k"""

from collections.abc import Iterator

from knnlab.cli import flags
from knnlab.cli.call import Call
from knnlab.cli.console import table
from knnlab.cli.method import declare_method, given_options, with_method
from knnlab.cli.parser import Parser
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.run import run_document
from knnlab.files.csv_out import write_rows
from knnlab.i18n import Text, msg, number, tr
from knnlab.library.reports import Report, choice_report
from knnlab.library.settings import holding_out, numbered, with_test_share, without_own_validation

USAGE = "DATA"
_MOST_COLUMNS = 12  # of predicted classes, in a terminal


def declare(parser: Parser) -> None:
    flags.declare_data(parser)
    parser.add_argument(
        "--validation",
        **flags.FILES,
        help=tr("A labelled table to test each k on. It implies --method holdout."),
    )
    parser.add_argument(
        "--group",
        metavar="COLUMN",
        help=tr("Rows with one value in this column stay in one fold."),
    )
    flags.declare_outputs(parser, tr("Write the scores as a table."))
    declare_method(parser, ["choose_k"])


def execute(call: Call) -> None:
    lab = call.read_data(call.group)
    document, options = lab.document, given_options(call)
    if call.validation is not None:
        options = holding_out(options)
        document = call.with_rows_of(document, call.validation, Role.VALIDATION)
        document = without_own_validation(document, len(lab.document))
    document = with_method(document, call, ["choose_k"], with_test_share(document, options))
    report = choice_report(run_document(numbered(document), call.control, record=False))
    if call.out is not None:
        write_rows(call.out, ["k", "accuracy"], report["accuracy"].items())
    call.save_lab(lab, edits.set_options(document, k=report["best_k"]))
    call.show(report, _lines(report))


def _lines(report: Report) -> Iterator[Text]:
    best, accuracy = report["best_k"], report["accuracy"]
    yield from table(
        ["k", msg("Accuracy"), ""],
        (
            [k, number(share, ".1%"), "*" * (k in report["best_ks"])]
            for k, share in accuracy.items()
        ),
    )
    yield ""
    counts, rates = report["confusion"], report["class_accuracy"]
    names = list(counts) if len(counts) <= _MOST_COLUMNS else []
    yield msg("Each class, and what was predicted for its tested points with k = {k}:", k=best)
    yield from table(
        [msg("Given class"), *names, msg("Rate")],
        (
            [name, *(counts[name][other] for other in names), number(rate, ".1%")]
            for name, rate in rates.items()
        ),
    )
    yield ""
    yield msg("The best k is {k}, with an accuracy of {share:.1%}.", k=best, share=accuracy[best])
