"""knnlab classify"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knnlab.cli import flags
from knnlab.cli.call import Call
from knnlab.cli.console import cell, table
from knnlab.cli.method import declare_method, require_k, with_method
from knnlab.cli.parser import Parser
from knnlab.core.algorithm import Task
from knnlab.core.arrays import NONE, Ints
from knnlab.core.problem import Role
from knnlab.document.model import Column, Document, new_document
from knnlab.document.run import run_document
from knnlab.document.sources import Content
from knnlab.files.csv_out import result_column, write_table
from knnlab.files.opening import append_table, open_data, open_rows
from knnlab.files.tables.options import ReadOptions
from knnlab.i18n import listing, msg, tr
from knnlab.library.reports import Report, classification_report
from knnlab.library.settings import keys_for, numbered

USAGE = "DATA -k K [--query FILE | --point X Y ...]"


def declare(parser: Parser) -> None:
    flags.declare_data(parser)
    flags.declare_queries(parser)
    flags.declare_outputs(parser, tr("Write the table with the result as a new column."))
    declare_method(parser, keys_for(Task.CLASSIFY))


def execute(call: Call) -> None:
    lab = call.read_data()
    document = call.with_queries(lab.document)
    document = with_method(document, call, keys_for(Task.CLASSIFY))
    require_k(document, call)
    are_given = call.query is not None or call.point is not None
    own = len(lab.document) if are_given else 0
    queries = own + np.flatnonzero(document.labels[own:] == NONE)

    run = run_document(numbered(document), call.control, record=False)
    report = classification_report(run, queries)
    if not len(queries):
        report["notes"].append(tr("There is nothing to classify: give --point or --query."))
    if call.out is not None:
        result = result_column(run)
        written = _own_table(document, own, call)
        write_table(written, call.out, Column(result.name, result.cells[own:]), call.control)
    call.save_lab(lab, document)
    call.show(report, _lines(report, document, queries))


def _own_table(document: Document, own: int, call: Call) -> Document:
    """The table that the queries came in, with all its columns. They start at row `own`."""
    if call.query is not None:
        first, *others = call.query
        if document.categories or document.shows_content:
            rows = open_rows(document, first, Role.QUERY, ReadOptions(), call.control).lab.document
        else:
            rows = open_data(first, ReadOptions(no_label=True), call.control).lab.document
        for path in others:
            rows = append_table(rows, path, Role.QUERY, control=call.control).lab.document
        return replace(rows, roles=np.zeros_like(rows.roles)) if others else rows
    if call.point is None:
        return document
    points = new_document(
        document.values[own:], features=document.features, categories=document.categories
    )
    if document.source.reads is not Content.TEXT:
        return points
    texts = Column(str(document.text_column), document.texts[own:])
    return replace(points, source=document.source, other_columns=(texts,))


def _lines(report: Report, document: Document, queries: Ints) -> Iterator[str]:
    def neighbours(place: int) -> object:
        pairs = zip(report["neighbours"][place], report["distances"][place], strict=True)
        return listing([f"{row} ({cell(distance)})" for row, distance in pairs], limit=7)

    if len(queries) and "neighbours" not in report:
        names = map(document.name, queries)
        yield from table([msg("Query"), msg("Class")], zip(names, report["labels"], strict=True))
    elif len(queries):
        yield from table(
            [msg("Query"), msg("Class"), msg("Tied vote"), msg("Nearest rows (distance)")],
            (
                [document.name(row), label, msg("yes") if tied else msg("no"), neighbours(place)]
                for place, (row, label, tied) in enumerate(
                    zip(queries, report["labels"], report["tied"], strict=True)
                )
            ),
        )
