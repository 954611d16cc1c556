"""One run of a command: its flags, the data that they name, and where its results go."""

import json
from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterable
from dataclasses import fields, replace
from functools import reduce
from itertools import combinations
from pathlib import Path

from knnlab.cli.console import say, wipe_progress
from knnlab.cli.flags import LEVELS
from knnlab.cli.parser import real
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.core.problem import Role
from knnlab.document import edits
from knnlab.document.columns import typed_values
from knnlab.document.features import add_text_query
from knnlab.document.model import Document
from knnlab.document.sources import Content
from knnlab.document.view import Lab
from knnlab.files.appending import novelties
from knnlab.files.lab import save_lab
from knnlab.files.limits import MAX_MAGNITUDE
from knnlab.files.links.columns import LinkColumns, link_by_columns
from knnlab.files.opening import append_table
from knnlab.files.outputs import check_output, same_file, with_sources
from knnlab.files.tables.options import ReadOptions
from knnlab.i18n import Text, joined, listing, msg
from knnlab.library.inputs import LinkSources, grouped_by, read_inputs, setting_aside
from knnlab.library.reports import Report, in_words

_OUTPUTS = ("out", "save", "lists")


class Call(Namespace):
    """The value of each flag, as argparse gives it, and what all commands do with them."""

    control: Control
    notes: list[str]  # every warning so far
    settled: Report  # the settings that the run came to

    @property
    def link_sources(self) -> LinkSources:
        return LinkSources(
            constraints=self.constraints,
            must_link=self.must_link,
            cannot_link=self.cannot_link,
            index_base=self.index_base,
            columns=LinkColumns(self.same, self.apart, self.link_labels),
        )

    def read_data(self, group: str | None = None) -> Lab:
        """DATA with its links. `group` is a column whose values keep rows in one fold."""
        names = {each.name for each in fields(ReadOptions)} & vars(self).keys()
        options = ReadOptions(**{name: vars(self)[name] for name in names})
        if group is not None:
            options = setting_aside(options, [group])
        inputs = read_inputs(self.data, options, self.link_sources, self.control, say)
        self.guard_outputs(inputs.lab.document.file_marks)
        say(*inputs.choices)
        self.warn(*inputs.cautions)
        document = link_by_columns(inputs.lab.document, self.link_sources.columns, self.control)
        return Lab(document if group is None else grouped_by(document, group), inputs.lab.view)

    def with_rows_of(self, document: Document, paths: Iterable[Path], role: Role) -> Document:
        for path in paths:
            opened = append_table(document, path, role, control=self.control)
            say(*(joined([f"[{path.name}]", choice]) for choice in opened.choices))
            self.warn(*(joined([f"[{path.name}]", caution]) for caution in opened.cautions))
            document = opened.lab.document
            self.guard_outputs(document.file_marks)
        return document

    def with_queries(self, before: Document) -> Document:
        document = self.with_rows_of(before, self.query or (), Role.QUERY)
        if self.point is not None:
            document = reduce(_with_point, self.point, document)
            self.warn(*novelties(before, document))
        return document

    def _inputs(self) -> list[Path]:
        """Every path that is not an output."""
        given = (value for name, value in vars(self).items() if name not in _OUTPUTS)
        lists = (value if isinstance(value, list) else [value] for value in given)
        return [each for values in lists for each in values if isinstance(each, Path)]

    def guard_outputs(self, sources: frozenset[str] = frozenset()) -> None:
        """Before any work, and again with the `sources` of each document that is read."""
        outputs = {name: path for name in _OUTPUTS if (path := vars(self).get(name))}
        for path in outputs.values():
            check_output(path, self._inputs(), sources)
        for one, other in combinations(outputs, 2):
            if same_file(outputs[one], outputs[other]):
                said = msg("--{one} and --{other} name the same file.", one=one, other=other)
                raise InputError(said)

    def warn(self, *cautions: Text) -> None:
        """Say them now, since they may explain an error, and keep them for the result's `notes`."""
        say(*cautions)
        self.notes += in_words(cautions)

    def save_lab(self, lab: Lab, document: Document) -> None:
        """If asked. The file opens with its run on show, at the last step."""
        if self.save is not None:
            level = LEVELS.get(self.level, lab.view.level)
            view = replace(lab.view, level=level, has_run=True, step=None)
            save_lab(Lab(with_sources(document, self._inputs()), view), self.save, self.control)

    def show(self, report: Report, lines: Iterable[Text] = ()) -> None:
        """Print the result. Its notes are warnings, so they go to standard error either way."""
        wipe_progress()
        self.warn(*report.get("notes", ()))
        if self.json:
            lines = [json.dumps(report | self.settled | {"notes": self.notes}, allow_nan=False)]
        for line in lines:
            print(line)


def _with_point(document: Document, words: list[str]) -> Document:
    if document.source.reads is Content.TEXT:
        return add_text_query(document, " ".join(words))
    if len(words) != len(document.features):
        features = listing(document.features, limit=20)
        raise InputError(
            msg("--point needs one value for each feature: {features}.", features=features)
            if document.categories
            else msg("--point needs one number for each feature: {features}.", features=features)
        )
    document, values = typed_values(document, words, _coordinate)
    return edits.add_points(document, values, role=Role.QUERY)


def _coordinate(word: str) -> float:
    try:
        value = real(word)
    except ArgumentTypeError as error:
        raise InputError(msg("--point: {problem}.", problem=str(error))) from error
    if abs(value) > MAX_MAGNITUDE:
        raise InputError(msg("--point takes numbers up to {limit}.", limit=MAX_MAGNITUDE))
    return value
