"""knnlab constraints"""

from knnlab.cli import flags
from knnlab.cli.call import Call
from knnlab.cli.console import Unsatisfied, facts, links_in_words, say
from knnlab.cli.method import declare_method, with_clusterer
from knnlab.cli.parser import Parser, at_least
from knnlab.core.algorithm import Task
from knnlab.core.clustering import cluster_count
from knnlab.core.constraints.feasibility import FEASIBLE, IMPOSSIBLE, UNDECIDED
from knnlab.core.constraints.propagation import propagate
from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.document.run import Prepared
from knnlab.files import limits
from knnlab.files.links.constraint_files import write_constraints
from knnlab.i18n import msg, tr
from knnlab.library.reports import Report, links_report
from knnlab.library.settings import keys_for, numbered

MOST_IMPLIED = 100_000
STATUSES = {FEASIBLE: msg("feasible"), IMPOSSIBLE: msg("impossible"), UNDECIDED: msg("undecided")}
USAGE = "DATA -k K [--out FILE [--implied]]"


def declare(parser: Parser) -> None:
    flags.declare_data(parser)
    flags.declare_outputs(parser, tr("Write the links as i,j,kind."))
    parser.add_argument(
        "--implied",
        type=at_least(1),
        nargs="?",
        const=MOST_IMPLIED,
        metavar="N",
        help=tr("Also write the implied links, up to N ({count} by default).", count=MOST_IMPLIED),
    )
    declare_method(parser, keys_for(Task.CLUSTER))


def execute(call: Call) -> None:
    if call.implied and call.out is None:
        raise InputError(msg("--implied needs --out, the file to write the links to."))
    lab = call.read_data()
    document = with_clusterer(lab.document, call)
    prepared = Prepared.of(numbered(document))
    report = links_report(prepared, call.control)
    if call.out is not None:
        links = document.links
        if call.implied:
            links += _implied(prepared, call)
        call.warn(*write_constraints(links, call.out, call.control))
    call.save_lab(lab, document)
    call.show(report, _lines(report))
    if report["status"] != FEASIBLE:
        raise Unsatisfied(report["reason"])


def _implied(prepared: Prepared, call: Call) -> Links:
    limit = call.implied
    problem, parameters = prepared.problem, prepared.document.settings.parameters
    found = propagate(len(problem.points), problem.links, cluster_count(parameters), call.control)
    limits.check_links(min(limit, found.implied_count))
    implied = found.implied_links(limit)
    say(
        msg(
            "Implied links: {found} found, {written} written (the limit is {limit}).",
            found=found.implied_count,
            written=len(implied),
            limit=limit,
        )
    )
    if not found.finished:
        said = msg("The search for implied links stopped at its work limit: there may be more.")
        call.warn(said)
    return implied.renumbered(prepared.rows)


def _lines(report: Report) -> list[str]:
    return facts(
        [
            (msg("Must-links"), report["must_link"]),
            (msg("Cannot-links"), report["cannot_link"]),
            (msg("Groups"), report["groups"]),
            (msg("Status"), STATUSES[report["status"]]),
            (msg("Conflict"), links_in_words(report["conflict"], limit=50)),
            (msg("Informativeness"), report["informativeness"]),
            (msg("Coherence"), report["coherence"]),
        ]
    )
