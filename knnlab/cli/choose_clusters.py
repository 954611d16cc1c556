"""knnlab choose-clusters"""

from pathlib import Path

from knnlab.analysis.cluster_counts import (
    COLUMNS,
    K_MAX,
    K_MIN,
    CountScan,
    counting_keys,
    scan_counts,
    with_trial,
)
from knnlab.cli import flags
from knnlab.cli.call import Call
from knnlab.cli.console import Unsatisfied, table
from knnlab.cli.constraints import STATUSES
from knnlab.cli.method import declare_method, given_options, with_method
from knnlab.cli.parser import Parser, at_least
from knnlab.core.constraints.feasibility import FEASIBLE
from knnlab.core.control import Control
from knnlab.export.figure.saving import save_figure
from knnlab.export.figure.style import PRESETS
from knnlab.files.csv_out import write_rows
from knnlab.i18n import Text, msg, tr
from knnlab.library.reports import counts_report
from knnlab.library.settings import numbered
from knnlab.scene.plots.clusters import count_scenes

USAGE = "DATA [--k-min A] [--k-max B] [--algorithm KEY]"


def declare(parser: Parser) -> None:
    flags.declare_data(parser)
    ends = {
        "--k-min": (K_MIN, tr("The fewest clusters to try; {k} by default.", k=K_MIN)),
        "--k-max": (K_MAX, tr("The most clusters to try; {k} by default.", k=K_MAX)),
    }
    for flag, (default, purpose) in ends.items():
        parser.add_argument(flag, type=at_least(1), default=default, metavar="N", help=purpose)
    purpose = tr("Write the scores as a table, or as a .png, .svg or .pdf figure.")
    flags.declare_outputs(parser, purpose, flags.check_table_or_figure)
    declare_method(parser, counting_keys(), without="k")


def execute(call: Call) -> None:
    lab = call.read_data()
    options = given_options(call) | {"k": K_MIN}  # so that the method is one for a known k
    document = with_method(lab.document, call, counting_keys(), options)
    scan = scan_counts(numbered(document), call.k_min, call.k_max, call.control)
    if call.out is not None:
        call.warn(*_write(scan, call.out, call.control))
    best = with_trial(document, scan.best) if scan.best else document
    call.settled["algorithm"] = best.settings.algorithm
    call.save_lab(lab, best)
    lines = table(
        ["k", msg("Status"), msg("SSE"), msg("Silhouette"), ""],
        (
            [each.k, STATUSES[each.status], each.sse, each.silhouette, "*" * (each is scan.best)]
            for each in scan.trials
        ),
    )
    can_hold = any(trial.status == FEASIBLE for trial in scan.trials)
    call.show(counts_report(scan), [*lines, "", scan.verdict] if can_hold else lines)
    if not can_hold:
        raise Unsatisfied(scan.verdict)


def _write(scan: CountScan, path: Path, control: Control) -> list[Text]:
    """Returns what the user should know."""
    if not flags.is_figure(path):
        write_rows(path, COLUMNS, ([getattr(each, c) for c in COLUMNS] for each in scan.trials))
        return []
    style = PRESETS["slide"]
    scenes = count_scenes(scan, scan.best.k if scan.best else None, style.appearance, roomy=True)
    return list(save_figure(scenes, path, style, str(scan.verdict), control))
