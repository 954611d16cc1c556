"""“Copy as Python”: a script that gives a run's result again, through the library.

Users' text enters it only as `repr` writes it, and never in a comment.
"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from knnlab.core.algorithm import LinkUse, Task
from knnlab.core.clustering import cluster_count
from knnlab.core.errors import InputError
from knnlab.core.methods.choose_k.solver import ChosenK
from knnlab.core.neighbours.answers import Classification
from knnlab.core.neighbours.parameters import KNNParameters
from knnlab.core.numerics.scaling import varying_columns
from knnlab.core.numerics.wild_cells import wild_cells
from knnlab.core.options import Parameters
from knnlab.core.problem import Role
from knnlab.document.run import Prepared, Run
from knnlab.document.space import categories_by_position
from knnlab.estimators.arguments import SKLEARN_NAMES, pairs_of
from knnlab.i18n import msg, tr

MOST_INLINE_NUMBERS = 5000
_WIDTH = 88
_LINKS = {"must_link": "must_link", "cannot_link": "cannot_link"}


def python_script(run: Run, path: Path | None) -> str:
    """`path` is the lab file that holds the run's document, if it is saved as it stands."""
    result, prepared = run.required_result(), run.prepared
    data = _inline_data(prepared) if path is None else _loaded_data(prepared, path)
    if isinstance(result, Classification):
        names = ["KNNClassifier", *(["choose_k"] if isinstance(result, ChosenK) else [])]
        work = list(_classification(prepared, result))
    else:
        names = [_clusterer_name(prepared)]
        work = [*_filling(prepared, "X"), *_scaling(prepared, "X"), *_indicators(prepared)]
        work += _clustering(prepared, names[0])
    imported = ", ".join(names if path is None else [*names, "load"])
    lines = ["import numpy as np", "", f"from knnlab import {imported}", "", *data, "", *work]
    return "\n".join(lines) + "\n"


def _clusters(prepared: Prepared) -> bool:
    return prepared.document.settings.task is Task.CLUSTER


def _has_test_rows(prepared: Prepared) -> bool:
    return len(prepared.problem.rows_with(Role.VALIDATION)) > 0


def _loaded_data(prepared: Prepared, path: Path) -> Iterator[str]:
    yield f"data = load({str(path.absolute())!r})"
    kept = []
    if _clusters(prepared) and prepared.document.roles.any():
        kept.append('(data.roles == "data")')
    if not prepared.space.usable.all():
        kept.append("~np.isnan(data.X).any(axis=1)")
    if kept:
        yield "# " + tr("Some rows are left out. data.rows has the numbers of the others.")
        # A run reads no link of a row that it leaves out.
        is_tied = not np.isin(prepared.document.links.must_pairs, prepared.rows).all()
        yield f"data = data.subset({' & '.join(kept)}{', pass_links=False' * is_tied})"
    if _clusters(prepared):
        yield "X, must_link, cannot_link = data.X, data.must_link, data.cannot_link"
    else:
        yield "X, y = data.X, data.y"
        if _has_test_rows(prepared):
            yield 'test = (data.roles == "validation") & np.not_equal(y, None)'


def _inline_data(prepared: Prepared) -> Iterator[str]:
    document, problem = prepared.document, prepared.problem
    if problem.points.size + 2 * len(problem.links) > MOST_INLINE_NUMBERS:
        raise InputError(
            msg("The data is too large to write in a script. Save the lab first, then copy again.")
        )
    if len(prepared.rows) < len(document):
        yield "# " + tr("Some rows are left out. These are the numbers of the others.")
        yield _listed("rows", prepared.rows.tolist())
    rows = (repr(row).replace("nan", "np.nan") for row in document.values[prepared.rows].tolist())
    yield _wrapped("X = np.array([", rows, "])")
    if _clusters(prepared):
        for name in _LINKS:
            yield _listed(name, pairs_of(problem.links, name == "must_link"))
        return
    names = [*map(repr, problem.class_names), "None"]
    classes = (names[each] for each in problem.classes)
    yield _wrapped("y = np.array([", classes, "], dtype=object)")
    if _has_test_rows(prepared):
        tested = map(str, problem.rows_with(Role.VALIDATION))
        yield _wrapped("test = np.isin(np.arange(len(X)), [", tested, "])")


def _filling(prepared: Prepared, training: str) -> Iterator[str]:
    rows, features = prepared.space.wild.T
    rows = prepared.problem_rows[rows]
    if wild := np.column_stack([rows, features])[rows >= 0].tolist():
        yield _wrapped("wild = np.array([", map(str, wild), "])")
        yield "X[wild[:, 0], wild[:, 1]] = np.nan"
    if wild or np.isnan(prepared.document.values[prepared.rows]).any():
        typical = f"np.nan{prepared.document.settings.missing}({training}, axis=0)"
        if categories := categories_by_position(prepared.document):
            yield f"typical = {typical}"
            yield f"for place in {list(categories)}:"
            yield f"    codes = {training}[:, place]"
            yield "    typical[place] = np.bincount(codes[~np.isnan(codes)].astype(int)).argmax()"
            typical = "typical"
        yield f"X = np.where(np.isnan(X), {typical}, X)"


def _scaling(prepared: Prepared, training: str) -> Iterator[str]:
    scale, space = prepared.document.settings.scale, prepared.space
    if scale == "none":
        return
    if scale == "unit":
        yield "X = X / np.linalg.norm(X, axis=1, keepdims=True)"
        return
    if wild_cells(space.values[space.training]).any():  # the scaler has left them out
        yield _listed("offset", space.scaler.offset.tolist())
        yield _listed("spread", space.scaler.spread.tolist())
        yield "X = (X - offset) / spread"
        return
    extent = f"np.ptp({training}, axis=0)"
    offset = f"{training}.{'mean' if scale == 'standard' else 'min'}(axis=0)"
    spread = f"{training}.std(axis=0)" if scale == "standard" else extent
    if not (varies := varying_columns(space.values[space.training])).all():
        yield _listed("varies", varies.tolist())
        spread = f"np.where(varies, {spread}, 1)"
    scaled = f"(X - {offset}) / {spread}"
    if categories := categories_by_position(prepared.document):
        yield f"is_category = np.isin(np.arange(X.shape[1]), {list(categories)})"
        scaled = f"np.where(is_category, X, {scaled})"
    yield f"X = {scaled}"


def _indicators(prepared: Prepared) -> Iterator[str]:
    if counts := dict(prepared.space.scaler.categories):
        yield "# " + tr("Each category gets a column, so that two categories are 1 apart.")
        yield f"counts = {counts}"
        yield "X = np.column_stack(["
        yield "    (x[:, None] == np.arange(counts[j])) * 0.5**0.5 if j in counts else x"
        yield "    for j, x in enumerate(X.T)"
        yield "])"


def _classification(prepared: Prepared, result: Classification) -> Iterator[str]:
    problem, options = prepared.problem, prepared.document.settings.parameters
    yield "queries = np.equal(y, None)"
    yield "train = ~queries & ~test" if _has_test_rows(prepared) else "train = ~queries"
    yield from _filling(prepared, "X[train]")
    chosen, k = _chosen(options), repr(result.answers.rule.k)
    categorical = {"categorical": str(list(problem.categories))} if problem.categories else {}
    if isinstance(result, ChosenK):
        scale = {} if problem.scale == "none" else {"scale": repr(problem.scale)}
        arguments = chosen | categorical | scale | {"random_state": repr(problem.seed)}
        if result.on_given_set:
            arguments["validation"] = "(X[test], y[test])"
        elif problem.fold_groups is not None:
            yield _wrapped("group = np.array([", map(str, problem.fold_groups), "])")
            arguments["group"] = "group[train]"
        yield _call("scores = choose_k", ["X[train]", "y[train]"], arguments)
        yield "print(scores)"
        k = 'scores["best_k"]'
    yield from _scaling(prepared, "X[train]")
    voting = {name: chosen[name] for name in KNNParameters.options() if name in chosen}
    yield _call("model = KNNClassifier", [], {"n_neighbors": k} | voting | categorical)
    yield "model.fit(X[train], y[train])"
    if _has_test_rows(prepared):
        yield "accuracy = model.score(X[test], y[test])"
        yield "print(accuracy)"
    yield f"labels = model.predict({'X[queries]' if len(result.answers.queries) else 'X'})"
    yield "print(labels)"


def _clusterer_name(prepared: Prepared) -> str:
    from knnlab.estimators.clusterers import ESTIMATORS

    method = prepared.document.settings.method
    if _clusters(prepared) and not method.gives_labels:
        return "check_constraints"
    if method.key not in ESTIMATORS:
        raise InputError(msg("“{method}” has no Python class.", method=method.title))
    return ESTIMATORS[method.key].__name__


def _clustering(prepared: Prepared, name: str) -> Iterator[str]:
    problem, settings = prepared.problem, prepared.document.settings
    algorithm, k = settings.method, cluster_count(settings.parameters)
    if not algorithm.gives_labels:
        yield _call(f"report = {name}", ["X", str(k)], _LINKS)
        yield "print(report)"
        return
    options = {SKLEARN_NAMES.get(n, n): value for n, value in _chosen(settings.parameters).items()}
    count = {"n_clusters": str(k)} if "k" in algorithm.parameters.options() else {}
    arguments = {**count, **options, "random_state": str(problem.seed)}
    if algorithm.takes_start and problem.start is not None:
        yield _listed("start", problem.start[:k].tolist())
        arguments["init"] = "start"
    for codes in problem.dealt.values():
        yield _listed("dealt", codes.tolist())
        yield "X = np.column_stack([X, np.eye(max(dealt) + 1)[dealt]])"
    links = {} if algorithm.links is LinkUse.IGNORED else _LINKS
    yield _call(f"model = {name}", [], arguments)
    yield _call("labels = model.fit_predict", ["X"], links)
    yield "print(labels)"


def _chosen(parameters: Parameters) -> dict[str, str]:
    """The options other than k that differ from their defaults, as source."""
    return {
        name: repr(value)
        for name, declared in parameters.options().items()
        if name != "k" and (value := getattr(parameters, name)) != declared.default
    }


def _listed(name: str, values: Iterable[object]) -> str:
    return _wrapped(f"{name} = [", map(repr, values), "]")


def _call(start: str, positional: list[str], named: Mapping[str, str]) -> str:
    return _wrapped(f"{start}(", [*positional, *(f"{n}={v}" for n, v in named.items())], ")")


def _wrapped(opening: str, items: Iterable[str], closing: str) -> str:
    """On one line if it fits. An item is never split, since it may be a string."""
    items, lines = list(items), list[str]()
    if len(whole := opening + ", ".join(items) + closing) <= _WIDTH:
        return whole
    for item in items:
        if lines and len(lines[-1]) + len(item) + 2 <= _WIDTH:
            lines[-1] += f" {item},"
        else:
            lines.append(f"    {item},")
    return "\n".join([opening, *lines, closing])
