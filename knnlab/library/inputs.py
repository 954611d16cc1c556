"""Reading DATA with its links: the one path behind the commands and `load`."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document import edits
from knnlab.document.model import Document
from knnlab.document.view import Lab
from knnlab.files import limits
from knnlab.files.links.columns import LinkColumns, idle_column_notes
from knnlab.files.links.constraint_files import LinkFile, read_constraints
from knnlab.files.opening import open_plainly, with_chosen_source
from knnlab.files.tables.options import ReadOptions
from knnlab.files.tables.text import folded
from knnlab.i18n import Message, Text, msg, plural
from knnlab.models.download import download, with_size
from knnlab.models.store import ModelMissing

FilePath = str | Path


@dataclass(frozen=True, kw_only=True)
class LinkSources:
    constraints: Sequence[FilePath] = ()  # these replace a lab's links; the others add to them
    must_link: Sequence[FilePath] = ()
    cannot_link: Sequence[FilePath] = ()
    index_base: int | None = None
    columns: LinkColumns = field(default_factory=LinkColumns)

    def __post_init__(self) -> None:
        if self.index_base not in (None, 0, 1) or (self.index_base is not None and not self.files):
            raise InputError(msg("The index base is 0 or 1, and goes with a constraint file."))

    @property
    def files(self) -> list[LinkFile]:
        kinds = {None: self.constraints, True: self.must_link, False: self.cannot_link}
        return [LinkFile(path, must) for must, paths in kinds.items() for path in paths]

    def __bool__(self) -> bool:
        return bool(self.files or self.columns)


@dataclass(frozen=True, eq=False)
class Inputs:
    lab: Lab  # with the links of the files, but not yet those of the columns
    choices: Sequence[Message]  # how the files were read
    cautions: Sequence[Message]  # what was skipped or doubtful: these go with every result
    doubts: Sequence[Message] = ()  # the cautions that put every link in doubt


def read_inputs(
    path: FilePath,
    options: ReadOptions,
    links: LinkSources,
    control: Control,
    say: Callable[[Text], None] = lambda text: print(text, file=sys.stderr),
) -> Inputs:
    """A model that the options or the defaults need is downloaded, once `say` has told the user."""
    options = setting_aside(options, [*links.columns.same, *links.columns.apart])
    plain = open_plainly(path, options, control)
    try:
        opened = with_chosen_source(plain, options, control)
    except ModelMissing as missing:
        name = with_size(missing.model)
        say(msg("Downloading the model {name} from Hugging Face, once.", name=name))
        download(missing, control)
        opened = with_chosen_source(plain, options, control)
    document = opened.lab.document
    cautions = [*opened.cautions, *idle_column_notes(document, links.columns)]
    if not links.files:
        return Inputs(opened.lab, opened.choices, cautions)
    read = read_constraints(links.files, document, links.index_base, control)
    cautions += read.cautions
    if links.constraints and len(document.links):
        cautions.append(
            plural(
                "The constraint file replaces the lab’s {count} link.",
                "The constraint file replaces the lab’s {count} links.",
                len(document.links),
            )
        )
        document = replace(document, links=document.links[:0])
    limits.check_links(len(document.links) + len(read.links))
    lab = replace(opened.lab, document=edits.add_links(document, read.links))
    return Inputs(lab, [*opened.choices, *read.choices], cautions, read.doubts)


def setting_aside(options: ReadOptions, columns: Sequence[str]) -> ReadOptions:
    """A column that links or groups the rows is no feature, and is not guessed to be the label."""
    if not columns:
        return options
    features = set(map(folded, options.features or ()))
    ignored = list(options.ignore or ())
    for name in columns:
        if folded(name) in features:
            raise InputError(
                msg("Column “{name}” links or groups the rows, so it is no feature.", name=name)
            )
        named = filter(None, [options.label, options.name_column, *ignored])
        if folded(name) not in map(folded, named):
            ignored.append(name)
    return replace(options, ignore=ignored)


def grouped_by(document: Document, name: str) -> Document:
    """With folds that never part the rows that have one value in this column."""
    for column in sorted(document.other_columns, key=lambda column: column.name != name):
        if folded(column.name) == folded(name):
            return edits.configure(document, group=column.name)
    raise InputError(
        msg("Column “{name}” cannot group the rows: it holds their classes or names.", name=name)
    )
