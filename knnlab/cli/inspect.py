"""knnlab inspect"""

from argparse import Namespace
from collections.abc import Iterator

from knnlab.cli.inputs import declare_data, read_data
from knnlab.cli.outputs import declare_json, facts, show, table
from knnlab.cli.parser import Parser
from knnlab.core.control import Control
from knnlab.i18n import msg
from knnlab.library.reports import Report, data_report

USAGE = "DATA"


def declare(parser: Parser) -> None:
    declare_data(parser)
    declare_json(parser)


def execute(arguments: Namespace, control: Control) -> None:
    report = data_report(read_data(arguments, control).document)
    show(arguments, report, _lines(report))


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
