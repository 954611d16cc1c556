"""Writing an exercise: a Python file, and its data in a CSV file beside it."""

import csv
import io
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from knnlab.core.errors import InputError
from knnlab.core.numerics.scaling import SCALES
from knnlab.document.model import MISSING_RULES
from knnlab.exercises.cells import NOTEBOOK, as_notebook, check_target, checksum, contents, signed
from knnlab.exercises.exercise import Exercise, Function
from knnlab.exercises.textbooks import Textbook, local_name, textbook, translated
from knnlab.exercises.wording import call, literal
from knnlab.files.atomic import atomic_path
from knnlab.files.outputs import check_output
from knnlab.files.tables.text import disarmed
from knnlab.i18n import Message, Text, msg, tr

_WIDTH = 79
_READER = '''\
def read_data(path):
    """Return the data of the CSV file beside this one."""
    with open(path, encoding="utf-8-sig", newline="") as file:
        table = list(csv.reader(file))[1:]
'''
_POINTS = "    return [[float(x) for x in line[1:]] for line in table]\n"
_EXAMPLES = """\
    examples, queries = [], []
    for line in table:
        point, label = [float(x) for x in line[1:-1]], line[-1]
{unguard}        if label:
            examples.append((point, label))
        else:
            queries.append(point)
    return examples, queries
"""
_UNGUARD = """\
        # The apostrophe is only there for spreadsheets.
        label = label[1:] if label.startswith("'") else label
"""


def data_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}-{local_name('data')}.csv")


def save_exercise(
    exercise: Exercise,
    path: Path,
    *,
    solved: bool,
    inputs: Iterable[Path] = (),
    may_replace: bool = False,
) -> list[Message]:
    """Write the script and its CSV file, and give notes for the user. Unless `may_replace`, only an
    export that nobody has changed is replaced."""
    check_target(path, sources := list(inputs), may_replace)
    check_output(table := data_path(path), sources)
    script, data = script_text(exercise, table.name, solved), _csv_text(exercise)
    if path.suffix.lower() == NOTEBOOK:
        script = as_notebook(script.rpartition("\n# knnlab ")[0])
    earlier = contents(path)
    if (kept := contents(table)) and _data_mark(kept) not in earlier + script:
        raise InputError(
            msg("The data would overwrite “{path}”. Choose another name.", path=str(table))
        )
    with atomic_path(path) as new_script, atomic_path(table) as new_table:
        new_script.write_text(script, encoding="utf-8")
        new_table.write_text(data, encoding="utf-8-sig", errors="replace", newline="")
    beside = msg("Its data are in “{name}”: keep the two together.", name=table.name)
    return [beside, *exercise.prepared.notes]


def _data_mark(table: str) -> str:
    """The comment by which the script vouches for its CSV file."""
    return "# csv " + checksum("\n".join(table.splitlines()))


def _cell(text: str) -> str:
    return f"'{text}" if text.startswith("'") else disarmed(text)


def _csv_text(exercise: Exercise) -> str:
    """The data, with commas and decimal points in any language, for `csv.reader` and `float`."""
    document, name = exercise.prepared.document, exercise.prepared.problem.name
    classes, text = exercise.classes, io.StringIO()
    last = [] if classes is None else [document.label_column or tr("Class")]
    writer = csv.writer(text)
    writer.writerow(map(_cell, [document.name_column or tr("Name"), *exercise.columns, *last]))
    for row in exercise.rows:
        last = [] if classes is None else [_cell(classes[row])]
        writer.writerow([_cell(name(row)), *map(literal, exercise.points[row].tolist()), *last])
    return text.getvalue()


def script_text(exercise: Exercise, data_name: str, solved: bool) -> str:
    book = textbook(exercise.key, exercise.metric)
    imports = ["import csv", *book.imports, "from pathlib import Path"]
    parts = [
        _heading(exercise, book, solved) + "\n\n" + "\n".join(imports),
        _reader(exercise),
        _settings(exercise, data_name),
    ]
    for function in exercise.functions:
        parts.append(_definition(function, book, solved))
        tests = [line for case in function.cases for line in case.assertion.splitlines()]
        if tests:
            parts.append("\n".join(f"assert {test}" for test in dict.fromkeys(tests)))
    success = tr("All the assertions hold.")
    parts[-1] += f'\n\nprint({exercise.result})\nprint("{success}")\n'
    return signed("\n\n\n".join(parts) + "\n" + _data_mark(_csv_text(exercise)))


def _wrapped(text: Text, indent: str = "") -> str:
    """Text filled to the file's width, without the no-break spaces that editors flag as suspect."""
    lines = textwrap.fill(str(text), _WIDTH, initial_indent=indent, subsequent_indent=indent)
    return lines.replace("\u00a0", " ").replace("\u202f", " ")


def _heading(exercise: Exercise, book: Textbook, solved: bool) -> str:
    title = exercise.prepared.document.settings.method.title
    if solved:
        paragraphs = [msg("{method}: the solved exercise.", method=title)]
    else:
        task = msg(
            "Complete the functions in order. Run this file to try the assertions under each, or "
            "open the lab in knnlab and choose “Check my code” in the Teaching menu."
        )
        paragraphs = [msg("{method}: an exercise.", method=title), task]
    return '"""' + "\n\n".join([*map(_wrapped, paragraphs), book.introduction]) + '\n"""'


def _reader(exercise: Exercise) -> str:
    if exercise.classes is None:
        return translated(_READER + _POINTS).rstrip()
    is_guarded = any(_cell(name) != name for name in exercise.classes)
    return translated(_READER + _EXAMPLES.format(unguard=_UNGUARD * is_guarded)).rstrip()


def _settings(exercise: Exercise, data_name: str) -> str:
    document = exercise.prepared.document
    settings, columns = document.settings, [repr(name) for name in exercise.columns[:12]]
    columns += ["…"] * (len(exercise.columns) > len(columns))
    remarks = [msg("The columns of a point: {names}.", names=", ".join(columns))]
    if settings.scale != "none":
        remarks.append(msg("The values are already scaled: {how}.", how=SCALES[settings.scale]))
    if settings.missing != "omit" and (document.values != document.values).any():
        remarks.append(msg("Missing values: {how}.", how=MISSING_RULES[settings.missing]))
    if set(document.categories) & set(document.features):
        remarks.append(msg("Categories are written as numbers, so that two are 1 apart."))
    targets = ["points"] if exercise.classes is None else ["examples", "queries"]
    folder = local_name("folder")
    reading = call("read_data", f"{folder} / {data_name!r}")
    return "\n".join(
        [
            *(_wrapped(remark, "# ") for remark in remarks),
            # A notebook or an online editor has no __file__.
            f'{folder} = Path(globals().get("__file__", "")).parent',
            f"{', '.join(map(local_name, targets))} = {reading}",
            *(_constant(local_name(name), value) for name, value in exercise.constants.items()),
        ]
    )


def _constant(name: str, value: Any) -> str:
    if len(line := f"{name} = {literal(value)}") <= _WIDTH:
        return line
    # The space that stands for another keeps each item on one line.
    items = " ".join(f"{literal(item)},".replace(" ", "\u00a0") for item in value)
    lines = textwrap.wrap(items, _WIDTH - 4, break_long_words=False, break_on_hyphens=False)
    return "\n    ".join([f"{name} = [", *lines]).replace("\u00a0", " ") + "\n]"


def _definition(function: Function, book: Textbook, solved: bool) -> str:
    name = local_name(function.name)
    header, docstring, *body = book.function(name).splitlines()
    if function.is_provided:
        return "\n".join([header, docstring, *body])
    docstring = f'{docstring[:-3]}\n\n{_wrapped(function.advice, "    ")}\n    """'
    if not solved:
        body = ['    raise NotImplementedError("' + tr("Write your code here") + '")']
    return "\n".join([header, docstring, *body])
