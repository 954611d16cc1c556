"""The pupils' version of a solution: its own text, with the bodies of its functions removed, and
assertions that are made from recorded calls and tried on the solution."""

import ast
import math
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from knnlab.core.control import Control
from knnlab.exercises.cells import NOTEBOOK, Cell, as_notebook, check_target, file_text
from knnlab.exercises.child.values import KIND
from knnlab.exercises.practical.reference import Practical, is_private
from knnlab.exercises.process import ANY_FOLDER, Call, Reply, Request, run_child
from knnlab.exercises.program import Definition, Program, first_line
from knnlab.exercises.wording import approximate_test
from knnlab.files.atomic import atomic_path
from knnlab.i18n import Message, listing, msg, tr

# Of the assertions.
_GOLDEN = (5**0.5 - 1) / 2
_EACH, _TRIED, _LONGEST_CALL, _LONGEST_VALUE = 3, 8, 240, 160


def save_handout(
    practical: Practical, path: Path, control: Control, may_replace: bool = False
) -> list[Message]:
    """Write it, with the data that it reads beside it, and give notes for the teacher."""
    check_target(path, [practical.solution.path, *practical.files.values()], may_replace)
    cells = list(_cells(practical.solution, _assertions(practical, control)))
    is_converted = path.suffix.lower() == NOTEBOOK != practical.solution.path.suffix.lower()
    text = as_notebook(cells[0].text) if is_converted else file_text(cells, path)
    with atomic_path(path) as temporary:
        temporary.write_text(text, encoding="utf-8", errors="replace")
        for name in practical.opened:
            if not name.startswith("..") and not (copy := path.parent / name).exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(practical.files[name], copy)
    data = msg("Hand it out with {names}.", names=listing(practical.opened))
    return [*([data] if practical.opened else []), *practical.notes]


def _cells(solution: Program, tests: dict[int, list[str]]) -> Iterator[Cell]:
    """What stands in place of each line is worked out first, so that their numbers hold."""
    written = [line for cell in solution.cells if cell.is_code for line in cell.text.split("\n")]
    lines = [[line] for line in written]
    bounds = [*solution.starts, len(lines) + 1]
    given = _given(solution)
    for at, statement in enumerate(solution.statements):
        limit = min(each for each in bounds if each > statement.line) - 1
        for name, node in _definitions(statement.node, ""):
            if name not in given:
                _blank(name, node, written[:limit], lines)
        if at in tests:
            gap = ["", ""] if statement.names.defines else []
            lines[_end(statement.node, written[:limit]) - 1] += [*gap, *tests[at]]
    spans = pairwise(bounds)
    for cell in solution.cells:
        if cell.is_code:
            start, end = next(spans)
            text = "\n".join(line for each in lines[start - 1 : end - 1] for line in each)
            yield Cell(text, has_magics=cell.has_magics)
        else:
            yield cell


def _definitions(node: ast.AST, owner: str) -> Iterator[tuple[str, Definition]]:
    """All of them, even one that a later one replaces."""
    if isinstance(node, Definition):
        yield owner + node.name, node
    else:
        owner += f"{node.name}." if isinstance(node, ast.ClassDef) else ""
        for child in ast.iter_child_nodes(node):
            yield from _definitions(child, owner)


def _given(solution: Program) -> set[str]:
    """The private helpers that the file itself calls, such as a loader. They stay as they are."""
    given, waiting = set[str](), [n for each in solution.statements for n in each.names.reads]
    for name in waiting:
        if name in solution.definitions and is_private(name) and name not in given:
            given.add(name)
            waiting += solution.inner[name]
    return given


def _end(node: ast.stmt, written: list[str]) -> int:
    """Its last line, counting the comments that trail inside it."""
    end = node.end_lineno or node.lineno
    for at, line in enumerate(written[end:], end + 1):
        if line.strip():
            if len(line) - len(line.lstrip()) <= node.col_offset or line.lstrip()[0] != "#":
                break
            end = at
    return end


def _blank(name: str, node: Definition, written: list[str], lines: list[list[str]]) -> None:
    end, first = _end(node, written), node.body[0]
    if is_private(name):
        start = first_line(node)
        lines[start - 1 : end] = [[] for _ in range(start - 1, end)]
        return
    start = first_line(first)
    lead = written[start - 1].encode()[: first.col_offset].decode()
    margin = written[node.lineno - 1][: node.col_offset]
    indent, new = (margin + "    ", [lead.rstrip()]) if lead.strip() else (lead, [])
    if ast.get_docstring(node) is not None:
        new.append(indent + (ast.get_source_segment("\n".join(written), first) or ""))
    while not lead.strip() and written[start - 2].strip()[:1] in ("", "#"):
        start -= 1  # a comment above the body may tell how it works
    if attributes := _attributes(name, node):
        new.append(f"{indent}# " + tr("Set {names}.", names=", ".join(attributes)))
    new.append(f'{indent}raise NotImplementedError("{tr("Write your code here")}")')
    lines[start - 1 : end] = [new, *([] for _ in range(start, end))]


def _attributes(name: str, node: Definition) -> list[str]:
    """Those that a method sets. Objects are compared by them, so pupils need their names."""
    if "." not in name or not node.args.args:
        return []
    attributes = (each for each in ast.walk(node) if isinstance(each, ast.Attribute))
    names = (ast.unparse(each) for each in attributes if isinstance(each.ctx, ast.Store))
    return list(dict.fromkeys(n for n in names if n.startswith(node.args.args[0].arg + ".")))


@dataclass(frozen=True)
class _Candidate:
    function: str
    call: int
    tests: list[str]
    after: int  # the statement that they follow


def _assertions(practical: Practical, control: Control) -> dict[int, list[str]]:
    """A few lines for each function, by the position of the statement that they follow."""
    solution = practical.solution
    candidates = [each for name in practical.functions for each in _candidates(practical, name)]
    lines, tried = list[str](), {}
    for at, statement in enumerate(solution.statements):
        lines += ast.unparse(statement.node).split("\n")
        for candidate in (each for each in candidates if each.after == at):
            lines.append(f"held = {' and '.join(candidate.tests)} or 1 / 0")
            tried[len(lines)] = candidate
    trial = Program(solution.path, [Cell("\n".join(lines))])
    request = Request(seconds=practical.request.seconds, record={}, verbosity=20)
    needed = trial.needed_by(["held", *solution.definitions])
    replies = run_child(trial, needed, practical.files, request, control)
    begun = {reply["statement"] for reply in replies}
    failed = {reply["statement"] for reply in replies if "trouble" in reply}
    held = [candidate for line, candidate in tried.items() if line in begun - failed]
    found: dict[int, list[str]] = {}
    for name in practical.functions:
        best = {each.call: each for each in reversed(held) if each.function == name}
        for number in sorted(best)[:_EACH]:
            each = best[number]
            found.setdefault(each.after, []).extend(f"assert {test}" for test in each.tests)
    return found


def _candidates(practical: Practical, name: str) -> Iterator[_Candidate]:
    """Calls with results that differ, so that no constant passes. Each is tested as a whole, or
    failing that by its parts."""
    results = set[str]()
    pairs = list(zip(practical.request.calls[name], practical.answers[name], strict=True))
    # The first calls are often alike, so go through them all in long strides.
    order = sorted(range(len(pairs)), key=lambda at: at * _GOLDEN % 1)
    for number, (call, answer) in enumerate(pairs[at] for at in order):
        expression = _expression(name, call, answer)
        if not expression or (text := repr(answer["value"])) in results or len(results) >= _TRIED:
            continue
        if ANY_FOLDER in expression + text:
            continue
        results.add(text)
        after = _earliest_place(practical.solution, name, expression)
        if len(text) <= _LONGEST_VALUE and _is_exact(answer["value"], repr(answer["given"])):
            yield _Candidate(name, number, [f"{expression} == {text}"], after)
            if isinstance(answer["value"], list):  # it may be an array or a generator
                yield _Candidate(name, number, [f"list({expression}) == {text}"], after)
        if tests := _by_parts(expression, answer["value"]):
            yield _Candidate(name, number, tests, after)


def _expression(name: str, call: Call, answer: Reply) -> str | None:
    """The call in Python, if it is short, stands alone and leaves everything as it was."""
    if answer.get("value") is None or answer["changed"] or call["chance"] or call["settings"]:
        return None
    if "written" not in call or name.endswith("__"):
        return None
    arguments = call["written"]
    if "." in name and answer["given"] and isinstance(answer["given"][0], dict):
        name, arguments = f"{arguments[0]}.{name.partition('.')[2]}", arguments[1:]
    text = f"{name}({', '.join(arguments)})"
    try:
        ast.parse(text)
    except (SyntaxError, ValueError):
        return None
    return text if len(text) <= _LONGEST_CALL else None


def _earliest_place(solution: Program, name: str, expression: str) -> int:
    """The last statement that makes something that the call needs."""
    used = {each.id for each in ast.walk(ast.parse(expression)) if isinstance(each, ast.Name)}
    needed, modules = solution.reach({name, *used}), solution.modules
    return max(
        at
        for at, each in enumerate(solution.statements)
        if needed & {*each.names.defines, *each.names.imports, *(each.names.changes - modules)}
        # Handing a table to a plot, say, does not make it.
        and not (isinstance(each.node, ast.Expr) and each.names.reads & modules)
    )


def _is_exact(value: Any, given: str) -> bool:
    """Whether another order of the arithmetic could not change it: a row that was given is safe."""
    if isinstance(value, dict):
        return KIND not in value and _is_exact(list(value.values()), given)
    if isinstance(value, list | tuple | frozenset):
        return repr(value) in given or all(_is_exact(each, given) for each in value)
    return not isinstance(value, float) or value.is_integer()


def _by_parts(expression: str, value: Any, is_whole: bool = True) -> list[str]:
    """Tests of the first part of a value and, at the top, of the last."""
    if isinstance(value, float):
        return [approximate_test(expression, value)] if math.isfinite(value) else []
    if isinstance(value, int | str):
        return [f"{expression} == {value!r}"] if len(repr(value)) <= _LONGEST_VALUE else []
    if isinstance(value, dict):
        steps = {f".{k}" if KIND in value else f"[{k!r}]": v for k, v in value.items() if k != KIND}
    elif isinstance(value, list | tuple) and value:
        steps = {f"[{at}]": value[at] for at in (0, len(value) - 1)}
    else:
        return []
    ends = dict.fromkeys([*steps][:1] + [*steps][-1:] * is_whole)
    return [test for step in ends for test in _by_parts(expression + step, steps[step], False)]
