"""Results under their public keys: what `--json` prints and the library returns.

Rows are the document's, and every value is one that JSON can hold.
"""

import math
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

import numpy as np

from knnlab.analysis.cluster_counts import CountScan
from knnlab.analysis.link_study import unconstrained_runs
from knnlab.core.arrays import NONE, Floats, Ints
from knnlab.core.clustering import cluster_count, require_enough_points
from knnlab.core.constraints.feasibility import check_feasibility
from knnlab.core.constraints.groups import Groups
from knnlab.core.constraints.measures import coherence, informativeness
from knnlab.core.control import Control
from knnlab.core.methods.choose_k.solver import ChosenK
from knnlab.core.neighbours.answers import Classification
from knnlab.core.problem import Clustering, Role
from knnlab.core.scores import centres_of, score_clustering
from knnlab.document.defaults import stated_choices
from knnlab.document.model import Document
from knnlab.document.run import Prepared, Run
from knnlab.i18n import Text

Report = dict[str, Any]


def in_words(notes: Iterable[Text]) -> list[str]:
    return [str(note) for note in notes]


def settings_report(document: Document) -> Report:
    """What the settings came to, and in `notes` what was done about missing values unasked."""
    settings = document.settings
    gaps = [each.message for each in stated_choices(document) if each.setting == "missing"]
    return {
        "algorithm": settings.algorithm,
        "scale": settings.scale,
        "missing": settings.missing,
        "notes": in_words(gaps),
    }


def data_report(document: Document) -> Report:
    sizes = np.bincount(document.labels[document.labels != NONE], minlength=len(document.classes))
    must = document.links.must[document.links.active]
    is_labelled = bool(sizes.any())
    return {
        "rows": len(document),
        "source": document.source.family,
        "features": list(document.features),
        "label": document.label_title if is_labelled else document.label_column,
        "classes": {
            n: int(size) for n, size in zip(document.class_names, sizes, strict=True) if size
        },
        "summary": dict(zip(document.features, map(_summary, document.values.T), strict=True)),
        "must_link": int(must.sum()),
        "cannot_link": int((~must).sum()),
    }


def _summary(column: Floats) -> Report:
    present = column[~np.isnan(column)]
    figures = (present.min(), present.mean(), present.max()) if len(present) else ()
    summary = dict(zip_longest(("min", "mean", "max"), map(float, figures)))
    return summary | {"missing": len(column) - len(present)}


def classification_report(run: Run, queries: Ints) -> Report:
    """One entry for each of the rows `queries`; a row that is left out has no label."""
    result, rows = run.required_result(), run.prepared.rows
    names = np.array([*run.document.class_names, None], dtype=object)
    labels = names[run.prepared.by_document_row(result.labels)[queries]].tolist()
    if not isinstance(result, Classification):
        return {"labels": labels, "notes": in_words(run.notes)}
    answers, places = result.answers, np.full(len(run.document), NONE)
    places[rows[answers.queries]] = np.arange(len(answers.queries))

    def by_query(values: list[Any], absent: object) -> list[Any]:
        return [absent if place == NONE else values[place] for place in places[queries].tolist()]

    return {
        "labels": labels,
        "neighbours": by_query(rows[answers.neighbours.rows].tolist(), []),
        "distances": by_query(answers.neighbours.distances.tolist(), []),
        "tied": by_query(answers.prediction.tied.tolist(), False),
        "equidistant": by_query(answers.prediction.equidistant.tolist(), False),
        "k": answers.rule.k,
        "notes": in_words(run.notes),
    }


def choice_report(run: Run) -> Report:
    result = run.required_result()
    assert isinstance(result, ChosenK)
    rates = zip(run.prepared.problem.class_names, result.confusion.rates.tolist(), strict=True)
    return {
        "best_k": result.best_k,
        "accuracy": dict(result.accuracy),
        "best_ks": list(result.best_ks),
        "confusion": result.confusion.counts(),
        "class_accuracy": {name: rate for name, rate in rates if not math.isnan(rate)},
        "notes": in_words(run.notes),
    }


def clustering_report(run: Run, control: Control) -> Report:
    result, prepared = run.required_result(), run.prepared
    assert isinstance(result, Clustering)
    scores = score_clustering(prepared.problem, result, run.document.labels[prepared.rows], control)
    broken = prepared.problem.links[scores.broken].renumbered(prepared.rows)
    labels = prepared.by_document_row(result.labels).tolist()
    report = {
        "labels": [None if label == NONE else label for label in labels],
        "sse": float(scores.sse),
        "violations": len(broken),
        "iterations": int(result.iterations),
        "converged": bool(result.converged),
        "broken": [list(triple) for triple in broken.triples()],
        "sizes": scores.sizes.tolist(),
        "silhouette": scores.silhouette,
    }
    centres = centres_of(result, prepared.problem.points)
    report["centres"] = _named(prepared.space.scaler.undo(centres), run.document)
    if (is_query := run.document.roles == Role.QUERY).any():
        joined = run.with_queries(np.full(len(labels), NONE))[is_query].tolist()
        report["query_labels"] = [None if label == NONE else label for label in joined]
    if scores.labelled:
        report |= {"ari": scores.ari, "nmi": scores.nmi}
    if result.feature_weights is not None:
        weights = result.feature_weights.tolist()
        report["feature_weights"] = dict(zip(prepared.problem.feature_names, weights, strict=True))
    reasons = [] if result.reason is None else [result.reason]
    return report | {"notes": in_words([*reasons, *run.notes])}


def counts_report(scan: CountScan) -> Report:
    return {
        "best_k": None if scan.best is None else scan.best.k,
        "status": {trial.k: trial.status for trial in scan.trials},
        "sse": {trial.k: trial.sse for trial in scan.trials},
        "silhouette": {trial.k: trial.silhouette for trial in scan.trials},
        "notes": in_words(scan.notes),
    }


def _named(centres: Floats, document: Document) -> list[list[Any]]:
    """A category is given by its name."""
    names = [document.categories.get(feature) for feature in document.features]
    return [
        [each[int(value)] if each else value for value, each in zip(centre, names, strict=True)]
        for centre in centres.tolist()
    ]


def links_report(prepared: Prepared, control: Control) -> Report:
    """Counts, feasibility and measures of the links. Informativeness is that of the method."""
    prepared.check()
    problem, settings = prepared.problem, prepared.document.settings
    links, k, broken_share = problem.links, cluster_count(settings.parameters), None
    require_enough_points(problem, k)
    if len(links):
        free = unconstrained_runs(problem, settings.method, settings.parameters, control, runs=1)
        broken_share, _ = informativeness(links, free)
    found = check_feasibility(problem, k, control)
    return {
        "must_link": int(links.must.sum()),
        "cannot_link": int((~links.must).sum()),
        "groups": Groups.of(len(problem.points), links).count,  # a lone point counts as one
        "status": found.status,
        "conflict": list(map(list, links[found.conflict].renumbered(prepared.rows).triples())),
        "informativeness": broken_share,
        "coherence": coherence(problem.points, links, control)[0],
        "reason": str(found.message),
        "notes": in_words(prepared.notes),
    }
