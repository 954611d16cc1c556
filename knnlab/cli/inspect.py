"""knnlab inspect"""

from collections.abc import Iterator

from knnlab.cli import flags
from knnlab.cli.call import Call
from knnlab.cli.console import facts, table
from knnlab.cli.parser import Parser
from knnlab.i18n import msg
from knnlab.library.reports import Report, data_report

USAGE = "DATA"


def declare(parser: Parser) -> None:
    flags.declare_data(parser)
    flags.declare_outputs(parser, saves=False)


def execute(call: Call) -> None:
    report = data_report(call.read_data().document)
    call.show(report, _lines(report))


def _lines(report: Report) -> Iterator[str]:
    yield from facts(
        [
            (msg("Rows"), report["rows"]),
            (msg("Label"), report["label"] or "-"),
            (msg("Must-links"), report["must_link"]),
            (msg("Cannot-links"), report["cannot_link"]),
        ]
    )
    yield ""
    yield from table(
        [msg("Feature"), msg("Minimum"), msg("Mean"), msg("Maximum"), msg("Missing values")],
        ([name, *figures.values()] for name, figures in report["summary"].items()),
    )
    if report["classes"]:
        yield ""
        yield from table([msg("Class"), msg("Rows")], report["classes"].items())
