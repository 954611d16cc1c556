"""The exports that need only a file name: the links, the tables, a pupils' copy."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from knnlab.analysis.cluster_profiles import teams_of
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document.pupil_copy import (
    columns_only_in_cards,
    pupil_copy,
    rows_note,
    rows_only_in_cards,
)
from knnlab.files.csv_out import result_column, write_lists, write_rows, write_table
from knnlab.files.lab import SUFFIX, save_lab
from knnlab.files.links.constraint_files import write_constraints
from knnlab.files.outputs import same_file
from knnlab.files.tables.text import quoted
from knnlab.i18n import Message, joined, msg, tr
from knnlab.ui.exporting.files import (
    after_run,
    ask_csv,
    export_csv,
    export_file,
    export_name,
    start_export,
)
from knnlab.ui.state.session import Session
from knnlab.ui.widgets import Action
from knnlab.ui.widgets.dialog import ask

_PUPIL_COPY = msg("Save a copy for pupils")


def export_links(session: Session, window: QWidget) -> None:
    write = partial(write_constraints, session.document.links)
    export_csv(session, window, tr("Export links"), tr("links"), write)


def export_table(session: Session, window: QWidget) -> None:
    """Save the rows, with the column of results if there is one."""
    title = tr("Export the table")

    def start(path: Path) -> None:
        document, run = session.document, session.run

        def write(path: Path, control: Control) -> list[Message]:
            if run is None or run.result is None or not document.settings.method.gives_labels:
                write_table(document, path, None, control)
                return [msg("It has no column of results, because there is no result yet.")]
            write_table(document, path, result_column(run), control)
            return []

        start_export(session, window, title, write, path)

    after_run(session, partial(ask_csv, session, window, title, tr("results"), start))


def export_lists(session: Session, window: QWidget) -> None:
    """Save the names in each cluster, side by side."""
    if session.run is not None and session.run.result is not None:
        teams, title = teams_of(session.document, session.run), tr("Export the lists of names")
        export_csv(session, window, title, tr("groups"), lambda path, _: write_lists(path, teams))


def export_confusion(session: Session, window: QWidget) -> None:
    """Save the confusion matrix of the last step, with each class's rate."""
    matrix = None if session.run is None else session.run.trace.confusion
    if matrix is None or matrix.margin is None:
        return
    rate_name, rates = matrix.margin
    headers = [matrix.row_label, *matrix.column_names, rate_name]
    counts = matrix.values.astype(int).tolist()
    lines = [
        [given, *cells, rate if any(cells) else None]
        for given, cells, rate in zip(matrix.row_names, counts, rates.tolist(), strict=True)
    ]
    title, name = tr("Export the confusion table"), tr("confusion")
    export_csv(session, window, title, name, lambda path, _: write_rows(path, headers, lines))


def export_pupil_copy(session: Session, window: QWidget) -> None:
    """Save a lab to hand out, after asking about rows and columns that only its cards hold."""
    rows, columns = rows_only_in_cards(session.document), columns_only_in_cards(session.document)
    keep = partial(_export_pupil_copy, session, window, drop_rows=False)
    lines, answers = list[Message](), dict[str, Action]()
    if rows:
        lines.append(rows_note(rows))
        answers[tr("Leave these rows out")] = partial(keep, drop_rows=True)
    if columns:
        lines.append(
            msg(
                "The copy keeps {names}, which some cards use. To change that, "
                "take the lab again for those cards.",
                names=quoted(columns, limit=10),
            )
        )
    if lines:
        ask(window, _PUPIL_COPY, joined(lines, "\n\n"), answers | {tr("Keep them"): keep})
    else:
        keep()


def _export_pupil_copy(session: Session, window: QWidget, *, drop_rows: bool) -> None:
    lab, own = session.lab, session.path

    def write(path: Path, control: Control) -> list[Message]:
        if own is not None and same_file(path, own):
            raise InputError(
                msg("This would overwrite the lab “{path}”. Choose another name.", path=str(path))
            )
        copy = pupil_copy(lab, drop_rows=drop_rows)
        save_lab(copy, path, control)
        kept = {each.name for each in copy.document.other_columns}
        kept.update(columns_only_in_cards(lab.document))
        left = [each.name for each in lab.document.other_columns if each.name not in kept]
        return [msg("Columns left out: {names}.", names=quoted(left, limit=5))] if left else []

    name = export_name(session, tr("pupils") + SUFFIX)
    export_file(session, window, _PUPIL_COPY, {SUFFIX: tr("Lab files")}, name, write)
