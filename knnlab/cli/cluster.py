"""knnlab cluster"""

import textwrap
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from knnlab.analysis.cluster_profiles import teams_of
from knnlab.cli import flags
from knnlab.cli.call import Call
from knnlab.cli.console import Unsatisfied, cell, facts, links_in_words, say
from knnlab.cli.method import declare_method, with_clusterer
from knnlab.cli.parser import Parser
from knnlab.core.algorithm import Task
from knnlab.core.errors import InputError, UnsatisfiedError
from knnlab.core.problem import Role, cluster_name
from knnlab.document.features import follow_rows
from knnlab.document.model import Document
from knnlab.document.run import Run, run_document
from knnlab.files.csv_out import result_column, write_lists, write_table
from knnlab.files.lab import is_lab
from knnlab.files.limits import most_words
from knnlab.files.outputs import check_table_name
from knnlab.files.pictures import sorted_copies
from knnlab.i18n import Text, joined, msg, tr
from knnlab.library.reports import Report, clustering_report, in_words
from knnlab.library.settings import keys_for, numbered

_MOST_LABELS_SHOWN = 1000
USAGE = "DATA -k K [--algorithm KEY]"


def declare(parser: Parser) -> None:
    flags.declare_data(parser)
    paths = partial(parser.add_argument, type=Path, action="append", default=[])
    more = tr("More rows to cluster with these, from a table or a folder.")
    paths("--add", metavar="DATA", help=more)
    purpose = tr(
        "Write the table with the result as a new column. For pictures, a name without a suffix "
        "is a new folder, with their copies sorted by cluster."
    )
    flags.declare_outputs(parser, purpose)
    where = tr("Where a lab’s pictures are, if they are not beside it.")
    paths("--originals", metavar="FOLDER", help=where)
    lists = tr("Write the names in each cluster, as a table with a column for each.")
    parser.add_argument("--lists", **flags.one_file(check_table_name), help=lists)
    declare_method(parser, keys_for(Task.CLUSTER))


def execute(call: Call) -> None:
    lab = call.read_data()
    rows = call.with_rows_of(lab.document, call.add, Role.DATA)
    rows = follow_rows(lab.document, rows, most_words(rows))
    document, out = with_clusterer(rows, call), call.out
    is_folder = out is not None and _names_a_folder(out, document)
    write_folder = _folder_writer(call, document) if is_folder else None
    run = run_document(numbered(document), call.control, record=False)
    if isinstance(run.error, UnsatisfiedError):
        # The lab is still worth saving: the window lights the conflict.
        call.save_lab(lab, document)
        conflict = [list(link) for link in run.error.conflict]
        failure = {"status": run.error.status, "conflict": conflict, "reason": str(run.error)}
        call.show(failure | {"notes": in_words(run.notes)})
        raise Unsatisfied(run.error.message)
    report = clustering_report(run, call.control)
    if write_folder is not None:
        write_folder(run)
    elif out is not None:
        write_table(document, out, result_column(run), call.control)
    if call.lists is not None:
        write_lists(call.lists, teams_of(document, run))
    call.save_lab(lab, document)
    method = document.settings.method.shown_with(document.links)
    if method.makes_teams:
        report["members"] = list(teams_of(document, run).values())
    call.show(report, _lines(report, method.title))


def _names_a_folder(out: Path, document: Document) -> bool:
    """Other rows than pictures go to a table under any name, and so do all to /dev/stdout."""
    is_stream = out.is_char_device() or out.is_fifo() or out.parent == Path("/dev")
    return document.pictures is not None and (out.is_dir() or not (out.suffix or is_stream))


def _folder_writer(call: Call, document: Document) -> Callable[[Run], None]:
    """Check the folder and find the files, so that a refusal comes before the run."""
    given: list[Path] = [call.data, *call.add]
    sorted_copies.check_folder(call.out, given)
    places = [path.parent if path.is_file() and is_lab(path) else path for path in given]
    originals = sorted_copies.find_originals(document, [*call.originals, *places], call.control)
    if (missing := sorted_copies.missing_note(document, originals)) is not None:
        missing = joined([missing, msg("Name their folder with --originals.")])
        if not any(originals):
            raise InputError(missing)
        call.warn(missing)
    return lambda run: say(
        sorted_copies.write_sorted_copies(run, originals, call.out, call.control)
    )


def _lines(report: Report, title: Text) -> Iterator[Text]:
    weights = report.get("feature_weights", {})
    yield from facts(
        [
            (msg("Algorithm"), title),
            (msg("SSE"), report["sse"]),
            (msg("Broken links"), report["violations"]),
            (msg("Links to review"), links_in_words(report["broken"])),
            (msg("Iterations"), report["iterations"]),
            (msg("Converged"), msg("yes") if report["converged"] else msg("no")),
            (msg("Sizes"), ", ".join(map(str, report["sizes"]))),
            (msg("Silhouette"), report["silhouette"]),
            ("ARI", report.get("ari")),
            ("NMI", report.get("nmi")),
            *((msg("Weight of “{feature}”", feature=name), each) for name, each in weights.items()),
        ]
    )
    yield ""
    if len(report["labels"]) > _MOST_LABELS_SHOWN:
        yield msg("Use --out or --json to get the cluster of each row.")
    elif "members" in report:
        for cluster, names in enumerate(report["members"]):
            yield msg("{cluster}: {names}", cluster=cluster_name(cluster), names=", ".join(names))
    else:
        yield msg("The cluster of each row:")
        yield textwrap.fill(" ".join(map(cell, report["labels"])), 79)
