"""The flags that several commands share: how DATA is read, its links, queries and outputs."""

from argparse import ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from knnlab.cli.parser import Once, Parser, whole
from knnlab.core.errors import InputError
from knnlab.core.narration.steps import Level
from knnlab.export.figure.saving import FORMATS
from knnlab.files.lab import SUFFIX
from knnlab.files.outputs import check_lab_name, check_table_name
from knnlab.i18n import tr

Check = Callable[[Path], None]  # it refuses a name that does not suit

LEVELS = {level.name.lower(): level for level in Level}
FILES: dict[str, Any] = {"type": Path, "action": "append", "metavar": "FILE"}
# These are awkward to type in a shell.
_SEPARATOR_WORDS = {"tab": "\t", "\\t": "\t", "space": " "}


def one_file(check: Check | None = None, metavar: str = "FILE") -> dict[str, Any]:
    """The details of a flag that takes one file."""

    def read(text: str) -> Path:
        try:
            if check:
                check(Path(text))
        except InputError as error:  # argparse would replace the reason with “invalid value”
            raise ArgumentTypeError(str(error).removesuffix(".")) from error
        return Path(text)

    return {"type": read, "action": Once, "metavar": metavar}


def is_figure(path: Path) -> bool:
    return path.suffix.lower()[1:] in FORMATS


def check_table_or_figure(path: Path) -> None:
    if not is_figure(path):
        check_table_name(path)


def declare_data(parser: Parser, is_optional: bool = False) -> None:
    parser.add_argument(
        "data",
        nargs="?" if is_optional else None,
        type=Path,
        metavar="DATA",
        help=tr("A table, a lab file, or a folder of pictures or texts."),
    )
    group = parser.add_argument_group(tr("reading the data (what is not given is guessed)"))
    add, labelling = group.add_argument, group.add_mutually_exclusive_group()
    labelling.add_argument("--label", metavar="COLUMN", help=tr("The column of the classes."))
    labelling.add_argument("--no-label", action="store_true", help=tr("No column holds classes."))
    labelling.add_argument("--labels", **one_file(), help=tr("The classes, one a line."))
    columns = partial(add, nargs="+", action="extend", metavar="COLUMN")
    columns("--features", help=tr("The columns to measure distances on."))
    columns("--ignore", default=[], help=tr("Columns to leave out of the features."))
    add("--name-column", metavar="COLUMN", help=tr("The column that names the rows."))
    add("--text", metavar="COLUMN", help=tr("The column of texts to show for each row."))
    add("--pictures", metavar="COLUMN", help=tr("The column of paths to each row’s picture."))
    switch = partial(add, action="store_true")
    switch("--meaning", help=tr("The features are what a model sees in the pictures or texts."))
    add("--model", metavar="NAME|FOLDER", help=tr("Another model, from Hugging Face or a folder."))
    switch("--words", help=tr("The features are the words of the texts."))
    switch("--pixels", help=tr("The features are the pixels of the pictures."))
    add(
        "--vectors",
        **one_file(),
        help=tr("The features are in this .npy file or table, one row each."),
    )
    add(
        "--grid",
        type=whole,
        nargs=2,
        metavar=("W", "H"),
        help=tr("The features are the pixels of a picture of this size."),
    )
    add("--sheet", metavar="NAME", help=tr("The sheet of a spreadsheet, or the array of a file."))
    add(
        "--separator",
        type=lambda text: _SEPARATOR_WORDS.get(text, text),
        metavar="CHARACTER",
        help=tr("What stands between the columns: one character, “tab” or “space”."),
    )
    add("--decimal", metavar="MARK", help=tr("The decimal mark: a point or a comma."))
    add(
        "--header",
        action=BooleanOptionalAction,
        help=tr("Whether the first row names the columns."),
    )
    add(
        "--header-line",
        type=whole,
        metavar="N",
        help=tr("The line that names the columns, from 1. Lines above it are left out."),
    )
    add("--encoding", metavar="NAME", help=tr("The encoding of the text, such as cp1251."))
    _declare_links(parser)


def _declare_links(parser: Parser) -> None:
    add = parser.add_argument_group(
        tr("links (the flags add up, and can be repeated)")
    ).add_argument
    files = partial(add, **FILES, default=[])
    files("--constraints", help=tr("A file of links, in place of those of a lab file."))
    files("--must-link", help=tr("A file of must-links, as “i j” or “i j weight”."))
    files("--cannot-link", help=tr("A file of cannot-links, as “i j” or “i j weight”."))
    add(
        "--index-base",
        type=whole,
        choices=(0, 1),
        help=tr("The number that the files of links give to the first row."),
    )
    columns = partial(add, action="append", default=[], metavar="COLUMN")
    columns("--same", help=tr("Rows with one value in this column must link."))
    columns("--apart", help=tr("Rows with one value in this column cannot link."))
    add(
        "--link-labels",
        action="store_true",
        help=tr("Labelled rows must link within a class, and cannot link across classes."),
    )


def declare_queries(parser: Parser) -> None:
    queries = parser.add_mutually_exclusive_group()
    queries.add_argument(
        "--query",
        **FILES,
        help=tr("A table of queries, a picture, or a folder of pictures."),
    )
    queries.add_argument(
        "--point",
        nargs="+",
        action="append",
        metavar="X",
        help=tr("The values of a query, or its text. Give it once for each query."),
    )


def declare_outputs(
    parser: Parser,
    purpose: str | None = None,
    check: Check | None = check_table_name,
    *,
    required: bool = False,
    saves: bool = True,
) -> None:
    """--json, --out if it has a `purpose`, and --save if the command `saves` a lab."""
    add = parser.add_argument
    if purpose:
        add("--out", **one_file(check), required=required, help=purpose)
    if saves:
        add(
            "--save",
            **one_file(check_lab_name, f"FILE{SUFFIX}"),
            help=tr("Save the data, constraints and settings of this run as a lab file."),
        )
        add(
            "--level",
            choices=LEVELS,
            help=tr("The step size of figures and of the saved lab. It never changes a result."),
        )
    add("--json", action="store_true", help=tr("Print the result as JSON."))
