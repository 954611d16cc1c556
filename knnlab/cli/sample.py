"""knnlab sample"""

from pathlib import Path

from knnlab.cli import flags
from knnlab.cli.call import Call
from knnlab.cli.parser import Parser, at_least
from knnlab.document.view import Lab, first_view
from knnlab.examples.samples import SAMPLES, make_sample
from knnlab.files import limits
from knnlab.files.csv_out import write_table
from knnlab.files.lab import SUFFIX, save_lab
from knnlab.files.outputs import check_table_name
from knnlab.i18n import plural, tr

USAGE = "NAME --out FILE"


def declare(parser: Parser) -> None:
    parser.add_argument("name", metavar="NAME", help=tr("One of those below."))
    flags.declare_outputs(
        parser, tr("The table or lab file to write."), _check_name, required=True, saves=False
    )
    parser.add_argument("--n", type=at_least(1), help=tr("How many points to make."))
    parser.add_argument(
        "--seed",
        type=at_least(0),
        default=0,
        metavar="S",
        help=tr("The same seed gives the same result."),
    )
    parser.add_glossary(tr("samples"), {name: each.description for name, each in SAMPLES.items()})


def _check_name(path: Path) -> None:
    if path.suffix.lower() != SUFFIX:
        check_table_name(path)


def execute(call: Call) -> None:
    limits.check_shape(call.n or 0, 1)
    document, path = make_sample(call.name, call.n, call.seed), call.out
    if path.suffix.lower() == SUFFIX:
        save_lab(Lab(document, first_view(document)), path, call.control)
    else:
        write_table(document, path, control=call.control)
    notes = [tr("Data: {credit}.", credit=document.credit)] if document.credit else []
    done = plural(
        "{count} row is written to “{path}”.",
        "{count} rows are written to “{path}”.",
        len(document),
        path=path,
    )
    call.show({"rows": len(document), "notes": notes}, [done])
