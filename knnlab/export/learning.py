"""Learning curves as a report, a table or a figure: for `knnlab curve`, and from Python."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knnlab.analysis.compare import interview_methods
from knnlab.core.asking import curve
from knnlab.core.asking.curve import Interview
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document.run import Prepared
from knnlab.estimators.arguments import Pairs, RandomState, with_shared_paragraphs
from knnlab.export.figure.saving import FORMATS, save_figure
from knnlab.export.figure.style import PRESETS
from knnlab.files.csv_out import write_rows
from knnlab.i18n import Message, msg
from knnlab.library.inputs import FilePath
from knnlab.library.reports import Report, in_words
from knnlab.library.settings import numbered
from knnlab.library.studies import Data, with_each_method
from knnlab.scene.plots.charts import plot_scene


def curves_report(
    done: Sequence[Interview],
    notes: Sequence[Message],
    questions: int,
    out: Path | None,
    control: Control,
) -> Report:
    """The command's JSON. `out` is written first, as a figure or else as a table."""
    notes = list(notes)
    if (fewest := min(len(each.answers) for each in done)) < questions:
        notes.append(msg("No question was left to ask after {count}.", count=fewest))
    if out is not None and out.suffix.lower()[1:] in FORMATS:
        style = PRESETS["slide"]
        scene = plot_scene(curve.learning_curve(done), style.appearance, roomy=True)
        notes += save_figure([scene], out, style, control=control)
    elif out is not None:
        write_rows(out, *curve.curve_table(done))
    runs = list(map(_run_report, done))
    return runs[0] | ({"runs": runs} if len(runs) > 1 else {}) | {"notes": in_words(notes)}


def _run_report(interview: Interview) -> Report:
    scored = np.flatnonzero(~np.isnan(interview.ari))[1:]
    return {
        "questions": [list(triple) for triple in interview.answers.triples()],
        "ari": interview.ari[scored].tolist(),
        "scored_after": scored.tolist(),
        "ari_before": float(interview.ari[0]),
        "algorithm": interview.algorithm,
        "strategy": interview.strategy,
        "seed": interview.seed,
    }


@with_shared_paragraphs
def learning_curve(
    data: Data,
    y: ArrayLike | None = None,
    *,
    questions: int,
    algorithm: str | Sequence[str] = "spread",
    strategy: str | Sequence[str] | None = None,
    seeds: int = 1,
    every: int = 1,
    wrong: float = 0.0,
    out: FilePath | None = None,
    must_link: Pairs = None,
    cannot_link: Pairs = None,
    scale: str | None = None,
    missing: str | None = None,
    random_state: RandomState = None,
    **options: Any,
) -> Report:
    """Let the classes answer each method's questions, and score it, as `knnlab curve` does.

    Parameters
    ----------
    {data}
    y : array-like of shape (n_samples,), optional
        The classes, in place of the file's.
    questions : int
        How many to ask.
    algorithm : str or list of str, default="spread"
        The clustering methods to compare.
    strategy : str or list of str, optional
        How pairs are chosen: by default, as suits each method.
    seeds : int, default=1
        How many seeds to try, counting up from `random_state`. They run in parallel.
    every : int, default=1
        Score after every so many answers, and after the last.
    wrong : float, default=0
        The chance that an answer is wrong.
    out : path, optional
        A .png, .svg or .pdf figure of the curves and their bands, or else a table of the scores.
    {links}
        They replace those of `data`, and are known from the start.
    {settings}
    **options
        Such as `k`. Each method takes those that it has.

    Returns
    -------
    dict
        The command's JSON. `runs` is always there, with `algorithm`, `strategy`, `seed`,
        `questions`, `ari_before`, and `ari` after each count of `scored_after`.

    Examples
    --------
    >>> X, y = [[0], [1], [10], [11]], ["a", "a", "b", "b"]
    >>> report = learning_curve(X, y, questions=2, algorithm=["cop", "pck"], k=2)
    >>> [(run["algorithm"], run["ari"][-1]) for run in report["runs"]]
    [('cop', 1.0), ('pck', 1.0)]
    """
    counts = ("questions", questions, 0), ("seeds", seeds, 1), ("every", every, 1)
    for name, count, least in counts:
        if not isinstance(count, int | np.integer) or count < least:
            raise InputError(
                msg("{name} must be a whole number from {least}.", name=name, least=least)
            )
    if not 0 <= wrong <= 1:
        raise InputError(msg("wrong is a share from 0 to 1, such as 0.05."))
    keys = [algorithm] if isinstance(algorithm, str) else list(dict.fromkeys(algorithm))
    strategies = [strategy] if isinstance(strategy, str) else strategy
    links, settings = (must_link, cannot_link), (scale, missing, random_state)
    documents, cautions = with_each_method(data, y, links, keys or ["spread"], options, *settings)
    methods, control = [Prepared.of(numbered(each)) for each in documents], Control()
    done = interview_methods(
        methods, strategies or [None], seeds, questions, control, every=every, wrong=wrong
    )
    notes, path = [*cautions, *methods[0].notes], None if out is None else Path(out)
    return {"runs": [_run_report(done[0])]} | curves_report(done, notes, questions, path, control)
