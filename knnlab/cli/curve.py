"""knnlab curve"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from knnlab.cli import flags
from knnlab.cli.call import Call
from knnlab.cli.console import table
from knnlab.cli.method import declare_method, for_each_algorithm, with_clusterer
from knnlab.cli.parser import Parser, at_least, real
from knnlab.core.algorithm import Task
from knnlab.core.arrays import Ints
from knnlab.core.asking.curve import (
    COLUMNS,
    Interview,
    curve_rows,
    interviews,
    learning_curve,
    why_no_questions,
)
from knnlab.core.asking.strategies import STRATEGIES, default_strategy
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.methods import find
from knnlab.document import edits
from knnlab.document.model import Document
from knnlab.document.run import Prepared
from knnlab.export.figure.saving import save_figure
from knnlab.export.figure.style import PRESETS
from knnlab.files.csv_out import write_rows
from knnlab.i18n import Message, msg, tr
from knnlab.library.reports import Report, in_words
from knnlab.library.settings import keys_for, numbered
from knnlab.scene.plots.charts import plot_scene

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
    asked = [Prepared.of(numbered(document)) for document in documents]
    for prepared in asked:
        prepared.check()
    done = [each for prepared in asked for each in _interviews(prepared, call)]
    notes = list(asked[0].notes)
    if (fewest := min(len(each.answers) for each in done)) < call.questions:
        notes.append(msg("No question was left to ask after {count}.", count=fewest))
    rows = np.arange(len(lab.document))
    if call.out is not None:
        notes += _write(done, rows, call.out, call.control)
    call.save_lab(lab, edits.add_links(documents[0], done[0].answers))
    runs = list(map(_report, done))
    report = runs[0] | ({"runs": runs} if len(runs) > 1 else {}) | {"notes": in_words(notes)}
    call.show(report, _lines(done, rows))


def _interviews(prepared: Prepared, call: Call) -> list[Interview]:
    """Those of one method, with their answers in the rows of the document."""
    settings = prepared.document.settings
    done = interviews(
        prepared.problem,
        prepared.document.labels[prepared.rows],
        settings.method,
        settings.parameters,
        list(dict.fromkeys(call.strategy or [default_strategy(settings.algorithm)])),
        range(settings.seed, settings.seed + call.seeds),
        call.questions,
        call.control,
        call.wrong,
    )
    return [
        replace(each, answers=each.answers.renumbered(prepared.rows), algorithm=settings.algorithm)
        for each in done
    ]


def _with_asking_method(document: Document, call: Call) -> Document:
    """A lab's own method if it can use answers, or else the default among those that can."""
    settings = document.settings
    if settings.algorithm not in _keys():
        document = edits.configure(document, automatic=settings.automatic | {"algorithm"})
    document = with_clusterer(document, call, _keys())
    return edits.configure(document, algorithm=document.settings.algorithm)  # it stays, if saved


def _report(interview: Interview) -> Report:
    before, *after = interview.ari.tolist()
    return {
        "questions": [list(triple) for triple in interview.answers.triples()],
        "ari": after,
        "ari_before": before,
        "algorithm": interview.algorithm,
        "strategy": interview.strategy,
        "seed": interview.seed,
    }


def _write(
    done: Sequence[Interview], rows: Ints, path: Path, control: Control
) -> Sequence[Message]:
    """Returns what the figure could not show."""
    if flags.is_figure(path):
        style = PRESETS["slide"]
        scene = plot_scene(learning_curve(done), style.appearance, (), roomy=True)
        return save_figure([scene], path, style, control=control)
    if len({each.algorithm for each in done}) == 1:
        write_rows(path, COLUMNS, curve_rows(done, rows))
    else:
        lines = [(each.algorithm, *line) for each in done for line in curve_rows([each], rows)]
        write_rows(path, ("algorithm", *COLUMNS), lines)
    return ()


def _lines(done: Sequence[Interview], rows: Ints) -> list[str]:
    """Each question of a single run, or the mean ARI of each method and strategy."""
    if len(done) == 1:
        lines = (line[COLUMNS.index("questions") :] for line in curve_rows(done, rows))
        return table([msg("Questions"), "i", "j", msg("Answer"), "ARI"], lines)
    series = learning_curve(done).series
    return table(
        [msg("Questions"), *(each.name for each in series)],
        zip(series[0].x, *(each.y for each in series), strict=True),
    )
