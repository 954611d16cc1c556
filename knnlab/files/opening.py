"""Opening whatever DATA can be: a lab file, a table in any of its forms, or pictures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from knnlab.core.arrays import NONE, Floats
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document.defaults import follow_defaults, with_defaults
from knnlab.document.features import appended
from knnlab.document.model import Document
from knnlab.document.sources import Content, Words
from knnlab.document.sources.base import Features
from knnlab.document.view import Lab, first_view
from knnlab.files import appending, comparing, limits
from knnlab.files.class_files import with_listed_classes
from knnlab.files.columns import pick_columns, with_labels
from knnlab.files.lab import is_lab, read_lab
from knnlab.files.outputs import with_sources
from knnlab.files.pictures.folder import is_picture, read_folder, split_remarks, with_pictures
from knnlab.files.pictures.thumbnails import Thumbnails
from knnlab.files.reading import about_file, read_bytes
from knnlab.files.spellings import with_spellings
from knnlab.files.tables.build import build_document, class_remarks
from knnlab.files.tables.cells import Cells, RawTable, Use
from knnlab.files.tables.formats.toolkits import with_features
from knnlab.files.tables.guess.roles import NEEDS_CONTENT, Roles, guess_roles
from knnlab.files.tables.options import GUESS, ReadOptions
from knnlab.files.tables.read import read_table
from knnlab.i18n import Message, joined, msg

NO_FEATURES = msg(
    "No column holds numbers, categories or texts to compare. Check the separator (--separator), "
    "or choose the features (--features, or --text for texts)."
)
NEEDS_PICTURES = msg(
    "Pixels come from pictures: say which column names them (--pictures). "
    "If the columns are pixels, give their layout (--grid)."
)
ONE_PICTURE = msg("One picture is not a table. Open the folder that holds the pictures.")


@dataclass(frozen=True, eq=False)
class Opened:
    """A lab that was read, and what to tell the user about the reading."""

    lab: Lab
    choices: Sequence[Message] = ()  # the separator, the header and the roles that were guessed
    cautions: Sequence[Message] = ()  # what was skipped, missing or doubtful
    plain: Features | None = None  # the words or pixels that it was given for a start


def open_data(
    path: Path | str, options: ReadOptions = GUESS, control: Control | None = None
) -> Opened:
    """Open a lab, a table or a folder. What `options` does not say is guessed.

    It never downloads: without a model that it needs, it raises `ModelMissing`.
    """
    control = control or Control()
    return with_chosen_source(open_plainly(path, options, control), options, control)


def open_plainly(path: Path | str, options: ReadOptions, control: Control) -> Opened:
    """The first half of `open_data`, which is quick and needs no model."""
    path = Path(path)
    with about_file(path):
        if path.is_dir():
            opened = _open_folder(path, options, control)
        elif is_picture(path):
            raise InputError(ONE_PICTURE)
        elif is_lab(path):
            opened = Opened(read_lab(path, control))
        else:
            table = _read(path, options, control)
            return open_table(table, guess_roles(table, options), control, options, path.parent)
        lab = pick_columns(opened.lab, options, control)
        document = follow_defaults(opened.lab.document, lab.document)
        if words := comparing.new_words(opened.lab.document, document):
            opened = replace(opened, plain=words)
        document, remarks = with_labels(document, options.labels, control)
        return replace(opened, lab=Lab(document, lab.view), choices=[*opened.choices, *remarks])


def with_chosen_source(opened: Opened, options: ReadOptions, control: Control) -> Opened:
    """The second half: the features that the options ask for, or else those that suit the rows."""
    before = opened.lab.document
    if not len(before) and (options.words or options.pixels or options.asks_meaning):
        raise InputError(msg("There are no rows of data."))
    content, source = comparing.content_of(before), before.source
    if options.text is not None and options.pictures is None and options.asks_meaning:
        content = Content.TEXT
    made, said = None, list[Message]()
    if options.vectors is not None:
        document = comparing.by_vectors(before, _read_vectors(Path(options.vectors), control))
        document = with_sources(document, [options.vectors])
    elif options.words and not isinstance(source, Words):
        document, made = comparing.by_plain_content(before, Content.TEXT, None, control)
    elif options.pixels and source.grid is None:
        if before.pictures is None or not any(before.pictures):
            raise InputError(NEEDS_PICTURES)
        size = options.grid_size
        document, made = comparing.by_plain_content(before, Content.PICTURE, size, control)
    elif needs_model(opened, options):
        if content is None:
            raise InputError(NEEDS_CONTENT)
        given = None if options.model is None else str(options.model)
        document, made = comparing.by_meaning(before, content, given, control)
        said = [comparing.meaning_choice(document)]
    elif _is_left_open(opened, options):
        return replace(opened, choices=[*opened.choices, *comparing.plain_choice(before)])
    else:
        return opened
    if document is before:
        return opened
    stale = [*opened.plain.choices, *opened.plain.cautions] if opened.plain else []
    choices = [each for each in opened.choices if each not in stale] + said
    cautions = [each for each in opened.cautions if each not in stale]
    document = follow_defaults(before, document)
    return Opened(
        Lab(document, first_view(document)),
        [*choices, *(made.choices if made else ())],
        [*cautions, *(made.cautions if made else ())],
    )


def _is_left_open(opened: Opened, options: ReadOptions) -> bool:
    """Whether its words or pixels are only knnlab's first guess."""
    is_guessed = opened.plain is not None and opened.plain.source is opened.lab.document.source
    return is_guessed and not (options.words or options.pixels or options.grid is not None)


def needs_model(opened: Opened, options: ReadOptions) -> bool:
    is_default = _is_left_open(opened, options) and comparing.suits_meaning(opened.lab.document)
    return is_default or options.asks_meaning


def _read_vectors(path: Path, control: Control) -> Floats:
    """The columns of numbers of a table, less any that numbers its rows or gives their class."""
    with about_file(path):
        table = _read(path, GUESS, control)
        roles = guess_roles(table, ReadOptions(no_label=True))
        kept = tuple(
            at
            for at, use in enumerate(roles.uses)
            if use is Use.FEATURE or not (table.is_text or table.header)
        )
        if not kept:
            raise InputError(msg("No column holds numbers, so these are not vectors."))
        uses = tuple(Use.FEATURE if at in kept else Use.IGNORED for at in range(len(roles.uses)))
        return build_document(table, Roles(uses, kept), control)[0].values


def _read(path: Path, options: ReadOptions, control: Control) -> RawTable:
    return read_table(read_bytes(path, limits.MAX_TABLE_BYTES, control), options, control)


def _open_folder(path: Path, options: ReadOptions, control: Control) -> Opened:
    document, cautions = read_folder(path, control)
    choices: list[Message] = []
    if len(document.classes) < 2 and options.labels is None:
        document, choices = with_listed_classes(document, path, control)
    content = Content.TEXT if document.pictures is None else Content.PICTURE
    document, made = comparing.with_content_features(document, content, options.grid_size, control)
    choices += made.choices if content is Content.PICTURE else ()
    if document.classes and options.labels is None:
        choices += class_remarks(document, Cells())
    choices += split_remarks(document.roles)
    return Opened(_first_seen(document), choices, cautions, made)


def _first_seen(document: Document) -> Lab:
    document = with_defaults(document)
    return Lab(document, first_view(document))


def open_table(
    table: RawTable,
    roles: Roles,
    control: Control,
    options: ReadOptions = GUESS,
    folder: Path | None = None,
) -> Opened:
    """Plainly make a lab of a table whose columns have roles. Its paths start from `folder`."""
    document, choices, remarks = _table_rows(table, roles, folder, control)
    has_words, made = Use.WORDS in roles.uses, None
    if has_words or (not document.features and document.pictures is not None):
        if not has_words and document.pictures is not None and not any(document.pictures):
            raise InputError(joined([msg("None of the pictures can be read."), *remarks[-1:]]))
        content, size = Content.TEXT if has_words else Content.PICTURE, options.grid_size
        document, made = comparing.with_content_features(document, content, size, control)
        choices += made.choices
        remarks += made.cautions
    elif not document.features and options.vectors is None:
        raise InputError(NO_FEATURES)
    if options.grid_size is not None:
        document = comparing.with_grid(document, options.grid_size)
    document, more = with_labels(document, options.labels, control)
    return Opened(
        _first_seen(document),
        [*table.choices, *roles.choices, *choices, *more],
        [*table.cautions, *roles.cautions, *remarks],
        made,
    )


def _table_rows(
    table: RawTable,
    roles: Roles,
    folder: Path | None,
    control: Control,
    beside: Thumbnails | None = None,
) -> tuple[Document, list[Message], list[Message]]:
    """The rows, with the choices and the cautions about them."""
    document, choices = build_document(table, roles, control)
    document = with_spellings(document, table, control)
    if Use.PICTURE not in roles.uses:
        return document, choices, []
    paths = table.columns[roles.uses.index(Use.PICTURE)].cells.texts(control)
    document, cautions = with_pictures(document, paths, folder or Path(), control, beside)
    return document, choices, cautions


def open_rows(
    document: Document, path: Path | str, role: Role, options: ReadOptions, control: Control
) -> Opened:
    """A second table, a picture or a folder, with the features that the document has.

    Columns are matched by name, or by position if either table has no header.
    """
    path, choices, cautions = Path(path), list[Message](), list[Message]()
    with about_file(path):
        if path.is_dir() or is_picture(path):
            if document.source.reads is not Content.TEXT or not path.is_dir():
                comparing.require_picture_source(document)
            rows, cautions = read_folder(path, control, document)
            if role is Role.VALIDATION and not rows.classes:
                rows, choices = with_listed_classes(rows, path, control)
        elif is_lab(path):
            rows = appending.matching_columns(read_lab(path, control).document, document, control)
        else:
            table = _read(path, replace(options, text=document.text_column), control)
            table = with_features(table, document.features) if table.is_sparse else table
            roles = appending.matching_roles(table, document, role)
            rows, said, remarks = _table_rows(table, roles, path.parent, control, document.pictures)
            choices += [*table.choices, *roles.choices, *said]
            cautions = [*table.cautions, *roles.cautions, *remarks]
        if role is Role.VALIDATION and (rows.labels == NONE).all():
            raise InputError(msg("A validation set needs a column that gives each row’s class."))
        if role is Role.DATA:
            rows, skipped = appending.without_known_rows(rows, document)
            cautions += skipped
        rows, more = appending.with_derived_features(rows, document, control)
    return Opened(Lab(rows), choices, [*cautions, *more])


def append_table(
    document: Document,
    path: Path | str,
    role: Role,
    options: ReadOptions = GUESS,
    control: Control | None = None,
) -> Opened:
    """Add the rows of `open_rows` after the document's own, in this role."""
    opened = open_rows(document, path, role, options, control or Control())
    with about_file(path):
        whole = appended(document, opened.lab.document, role)
        limits.check_document(whole)
    cautions = [*opened.cautions, *appending.novelties(document, whole)]
    return Opened(Lab(whole), opened.choices, cautions)
