"""Fitting the rows of a second file to a document's own features."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.model import Document
from knnlab.document.sources import Content
from knnlab.files import limits
from knnlab.files.columns import column_uses, with_uses
from knnlab.files.comparing import require_picture_source
from knnlab.files.tables.cells import RawTable, Use
from knnlab.files.tables.guess.profiles import profiles_of
from knnlab.files.tables.guess.roles import Roles, find_column, guess_roles
from knnlab.files.tables.options import ReadOptions
from knnlab.files.tables.text import folded, quoted
from knnlab.i18n import Message, msg, plural


def matching_roles(table: RawTable, document: Document, role: Role) -> Roles:
    """The roles that give a second table the document's features, by name or by position."""
    names = {folded(name): name for name in table.names} | {name: name for name in table.names}

    def match(name: str | None) -> str | None:
        return None if name is None else names.get(name) or names.get(folded(name))

    features = [found for name in document.features if (found := match(name))]
    label, text = match(document.label_column), match(document.text_column)
    width, cautions, pictures = len(document.features), [], None
    if document.has_pictures:
        pictures = next((p.column.name for p in profiles_of(table) if p.holds_pictures), None)
    if (reads := document.source.reads) is Content.TEXT:
        features = []
        text = table.names[find_column(table.names, document.text_column or "")]
    elif len(features) < width and pictures is not None and reads is Content.PICTURE:
        features = []
    elif len(features) < width or not (table.header or _same_columns(table, document, role)):
        features, label, text = _by_position(table, document, role), None, None
    renamed = list(map(folded, features)) != list(map(folded, document.features))
    if features and (renamed or not table.header):
        cautions.append(
            msg(
                "Columns {found} are taken for {features}, in that order.",
                found=quoted(features),
                features=quoted(document.features),
            )
        )
    if role is Role.VALIDATION and label is None:
        rest = [name for name in table.names if name not in (*features, text, pictures)]
        label = rest[0] if len(rest) == 1 else None
    wanted = ReadOptions(
        features=features,
        text=text,
        pictures=pictures,
        label=label if role is not Role.QUERY else None,
        no_label=role is Role.QUERY,
    )
    roles = guess_roles(table, wanted)
    uses: list[Use] = [
        Use.IGNORED if use is Use.ROLE or (use is Use.NAME and name == label) else use
        for name, use in zip(table.names, roles.uses, strict=True)
    ]
    for at, feature in zip(roles.order, document.features, strict=False):
        uses[at] = _use_of(feature, document)
    return Roles(tuple(uses), roles.order, roles.choices, tuple(cautions))


def _use_of(feature: str, document: Document) -> Use:
    return Use.CATEGORY if feature in document.categories else Use.FEATURE


def matching_columns(other: Document, document: Document, control: Control) -> Document:
    """Another lab's rows, with the columns of the document as their features."""
    source = document.source
    if source.reads is Content.PICTURE and not source.in_table and other.pictures is not None:
        return replace(other, features=(), categories={})  # they are made from its pictures next
    present = column_uses(other)
    names = [name for name, _ in present]
    if source.reads is Content.TEXT:
        text = find_column(names, document.text_column or "")
        wanted = {text: Use.WORDS}
    else:
        wanted = {find_column(names, each): _use_of(each, document) for each in document.features}
    kept = {at: use for at, (_, use) in enumerate(present) if use in (Use.LABEL, Use.NAME)}
    return with_uses(other, wanted | {a: u for a, u in kept.items() if a not in wanted}, control)


def without_known_rows(rows: Document, document: Document) -> tuple[Document, list[Message]]:
    """The pictures or texts that the document lacks: a folder that grew holds the others too.

    Two people may write the same words, so texts without names go only if most come again.
    """
    if not (rows.shows_content and document.shows_content):
        return rows, []
    unmatched, known = Counter(_identities(document)), list[int]()
    for row, identity in enumerate(_identities(rows)):
        unmatched[identity] -= 1
        known += [row] if unmatched[identity] >= 0 else []
    is_anonymous = rows.names is None and rows.pictures is None
    if not known or (is_anonymous and 2 * len(known) <= len(document)):
        return rows, []
    if len(known) == len(rows):
        raise InputError(msg("The lab has all these rows already."))
    said = plural(
        "{count} row that the lab has already is skipped.",
        "{count} rows that the lab has already are skipped.",
        len(known),
    )
    return edits.delete_points(rows, np.array(known)), [said]


def _identities(document: Document) -> Iterator[tuple[object, ...]]:
    texts = None if document.text_column is None else document.texts
    parts = [each for each in (document.names, document.pictures, texts) if each is not None]
    return zip(*parts, strict=True)


def with_derived_features(
    rows: Document, document: Document, control: Control
) -> tuple[Document, list[Message]]:
    """The rows, with features from the document's source, unless they have theirs already."""
    source = document.source
    if source.reads is Content.TEXT:
        contents = rows.texts
    elif not rows.features and rows.pictures is not None:
        require_picture_source(document)
        contents = rows.pictures
    else:
        return rows, []
    limits.check_shape(len(rows), len(document.features))
    values, remarks = source.encode(document, contents, control)
    return replace(rows, values=values, features=document.features, source=source), remarks


def _same_columns(table: RawTable, document: Document, role: Role) -> bool:
    """Whether it has as many columns as the first table: only then is x2 the same in both."""
    width = len(document.features) + len(document.other_columns) + (document.names is not None)
    labelled = width + (document.label_column is not None)
    return len(table.columns) == labelled or (role is Role.QUERY and len(table.columns) == width)


def _by_position(table: RawTable, document: Document, role: Role) -> list[str]:
    """The columns taken for the features, in order, when names cannot match them."""
    width = len(document.features)
    numeric = [c.name for c in table.columns if c.numbers is not None or document.categories]
    unnamed = all(name[:1] == "x" and name[1:].isdecimal() for name in document.features)
    if (unnamed or not table.header) and width <= len(numeric) <= width + (role is not Role.QUERY):
        return numeric[:width]
    raise InputError(
        msg(
            "The table must have the columns {features}, but its columns are {found}.",
            features=quoted(document.features, limit=30),
            found=quoted(table.names, limit=30),
        )
    )


def novelties(before: Document, after: Document) -> Iterator[Message]:
    """Cautions on the classes and categories that only the added rows have."""
    if new := after.class_names[len(before.classes) :]:
        yield msg("These classes are not in the first table: {names}.", names=quoted(new))
    for feature, names in before.categories.items():
        if new := after.categories[feature][len(names) :]:
            yield msg(
                "These categories of “{name}” are new, so they differ from all others: {names}.",
                name=feature,
                names=quoted(new),
            )
