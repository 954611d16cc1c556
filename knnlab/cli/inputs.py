"""The flags that say how DATA is read."""

import argparse
from dataclasses import fields
from pathlib import Path

from knnlab.cli.console import say_all
from knnlab.cli.parser import Parser, whole
from knnlab.core.control import Control
from knnlab.core.problem import Role
from knnlab.document.model import Document
from knnlab.document.view import Lab
from knnlab.files.opening import ReadOptions, append_table
from knnlab.i18n import joined, tr
from knnlab.library.dataset import open_with_links

# These are awkward to type in a shell.
_SEPARATOR_WORDS = {"tab": "\t", "\\t": "\t", "space": " "}


def declare_data(parser: Parser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help=tr("A table or a lab file."))
    group = parser.add_argument_group(tr("reading the data (what is not given is guessed)"))
    add, labelling = group.add_argument, group.add_mutually_exclusive_group()
    labelling.add_argument("--label", metavar="COLUMN", help=tr("The column of the classes."))
    labelling.add_argument("--no-label", action="store_true", help=tr("No column holds classes."))
    add("--features", nargs="+", metavar="COLUMN", help=tr("The columns to measure distances on."))
    add("--name-column", metavar="COLUMN", help=tr("The column that names the rows."))
    add("--sheet", metavar="NAME", help=tr("The sheet of a spreadsheet."))
    add(
        "--separator",
        type=lambda text: _SEPARATOR_WORDS.get(text, text),
        metavar="CHARACTER",
        help=tr("What stands between the columns: one character, “tab” or “space”."),
    )
    add("--decimal", metavar="MARK", help=tr("The decimal mark: a point or a comma."))
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help=tr("Whether the first row names the columns."),
    )
    add(
        "--constraints",
        type=Path,
        metavar="FILE",
        help=tr("A file of links, in place of those of a lab file."),
    )
    add(
        "--index-base",
        type=whole,
        choices=(0, 1),
        help=tr("The number that the file of links gives to the first row."),
    )


def read_data(arguments: argparse.Namespace, control: Control) -> Lab:
    options = ReadOptions(**{each.name: vars(arguments)[each.name] for each in fields(ReadOptions)})
    opened = open_with_links(
        arguments.data, options, arguments.constraints, arguments.index_base, control
    )
    say_all(opened.guesses)
    return opened.lab


def with_rows_of(document: Document, path: Path, role: Role, control: Control) -> Document:
    opened = append_table(document, path, role, control=control)
    say_all(joined([f"[{path.name}]", guess]) for guess in opened.guesses)
    return opened.lab.document
