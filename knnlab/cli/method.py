"""The flags that choose an algorithm and set its options, made from its declared parameters."""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from knnlab.cli.call import Call
from knnlab.cli.console import say
from knnlab.cli.parser import Parser, as_help, real, whole
from knnlab.core.algorithm import Task
from knnlab.core.errors import InputError
from knnlab.core.methods import KEYS, find
from knnlab.core.options import Option
from knnlab.document.defaults import stated_choices
from knnlab.document.model import Document
from knnlab.files.lab import is_lab
from knnlab.i18n import Message, joined, listing, msg, tr
from knnlab.library.reports import settings_report
from knnlab.library.settings import AUTO, PREPARATION, configured, default_algorithm, keys_for

_PREFIX = "option "  # keeps the options apart from the other flags in the namespace


def flag(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"


def _flagged_options(key: str) -> dict[str, Option]:
    method = find(key)
    options = method.parameters.options()
    return {name: each for name, each in options.items() if name not in method.chooses}


def declare_method(
    parser: Parser, keys: Sequence[str], without: str = "", *, several: bool = False
) -> None:
    """`without` is an option that the command sets itself. It may compare `several` methods."""
    group = parser.add_argument_group(tr("method (these override a lab file’s settings)"))
    repeat = [msg("Repeat the flag to compare methods.")] if several else []
    group.add_argument(
        "--algorithm",
        choices=keys,
        action="append" if several else "store",
        metavar="KEY",
        help=as_help(joined([msg("One of those below."), *repeat])),
    )
    for name, option in PREPARATION.items():
        group.add_argument(
            flag(name), help=as_help(_help(name, {"": option}, 1)), **_reading([option])
        )
    options = {key: _flagged_options(key) for key in keys}
    for name in dict.fromkeys(name for declared in options.values() for name in declared):
        if name == without:
            continue
        uses = {key: declared[name] for key, declared in options.items() if name in declared}
        group.add_argument(
            flag(name),
            dest=_PREFIX + name,
            default=argparse.SUPPRESS,
            help=as_help(_help(name, uses, len(keys))),
            **_reading(list(uses.values()), name == "k"),
        )
    parser.add_glossary(tr("algorithms"), {key: find(key).summary for key in keys})


def _reading(uses: Sequence[Option], takes_auto: bool = False) -> dict[str, Any]:
    """Whatever one of the algorithms accepts; `with_method` checks it against the one chosen."""
    if uses[0].choices is not None:
        return {"choices": list(dict.fromkeys(key for each in uses for key in each.choices or ()))}
    if isinstance(uses[0].default, bool):
        return {"action": argparse.BooleanOptionalAction}
    read, metavar = (whole, "N") if uses[0].is_whole else (real, "X")
    if any(each.automatic is not None for each in uses):
        metavar = f"{metavar}|{AUTO}"
    elif not takes_auto:
        return {"type": read, "metavar": metavar}
    return {"type": lambda text: None if text == AUTO else read(text), "metavar": metavar}


def _help(name: str, uses: Mapping[str, Option], algorithm_count: int) -> Message:
    """`uses` gives the option as each of its algorithms declares it."""
    parts = list(dict.fromkeys(option.help for option in uses.values()))
    if len(uses) < algorithm_count:
        parts.append(msg("For {keys}.", keys=listing(uses, limit=len(uses))))
    defaults = {AUTO if o.default is None else str(o.default).lower() for o in uses.values()}
    if len(defaults) == 1 and name != "k":  # a table has no default k
        parts.append(msg("Default: {value}.", value=defaults.pop()))
    return joined(parts)


def given_options(call: Call) -> dict[str, Any]:
    given = vars(call).items()
    return {name.removeprefix(_PREFIX): value for name, value in given if name.startswith(_PREFIX)}


def for_each_algorithm(call: Call) -> Iterator[Call]:
    """The flags as each repeated --algorithm takes them: without the options of the others."""
    keys = list(dict.fromkeys(call.algorithm or ()))
    known = {name for key in keys for name in _flagged_options(key)}
    for key in keys:
        foreign = {_PREFIX + name for name in known - _flagged_options(key).keys()}
        own = {name: value for name, value in vars(call).items() if name not in foreign}
        yield Call(**own | {"algorithm": key})
    if not keys:
        yield call


def with_clusterer(document: Document, call: Call, among: Sequence[str] | None = None) -> Document:
    document = with_method(document, call, among or keys_for(Task.CLUSTER))
    require_k(document, call)
    return document


def require_k(document: Document, call: Call) -> None:
    """Unless the document's method can do without."""
    k = _flagged_options(document.settings.algorithm).get("k")
    is_needed = k is not None and k.automatic is None
    if is_needed and "k" not in given_options(call) and not is_lab(call.data):
        raise InputError(msg("A table needs -k, for example “-k 3”."))


def with_method(
    document: Document,
    call: Call,
    among: Sequence[str],
    options: Mapping[str, Any] | None = None,
) -> Document:
    """The document with the flags' settings. Without --algorithm, the method is `among` these.

    `options` replace those of the flags. One that the algorithm lacks is refused.
    """
    options = given_options(call) if options is None else options
    if "k" in options:  # a lab that chooses its own k is given one instead
        among = [key for key in among if "k" not in find(key).chooses] or among
    key = call.algorithm or default_algorithm(document, among, options)
    declared = _flagged_options(key)
    if "k" in options and options["k"] is None:
        if "k" not in declared:
            options = {name: value for name, value in options.items() if name != "k"}
        elif declared["k"].automatic is None:
            raise InputError(msg("The algorithm “{key}” cannot find k: give -k a number.", key=key))
    for name, value in options.items():
        if name not in declared:
            users = [other for other in KEYS if name in _flagged_options(other)]
            raise InputError(
                msg(
                    "{flag} does not apply to the algorithm “{key}”, only to {keys}.",
                    flag=flag(name),
                    key=key,
                    keys=listing(users, limit=len(users)),
                )
            )
        declared[name].checked(flag(name), value)
    preparation = call.scale, call.missing, call.seed
    document = configured(document, key, options, *preparation, is_default=not call.algorithm)
    if not call.settled:  # once, though several methods are compared
        _state_defaults(document, call)
    return document


def _state_defaults(document: Document, call: Call) -> None:
    """Say what was chosen for the user, each with the flag that undoes it."""
    call.settled.update(settings_report(document))
    call.notes += call.settled.pop("notes")
    for choice in stated_choices(document):
        undoing = f"{flag(choice.setting)} {choice.other_value}"
        say(msg("{choice} Undo this with {flag}.", choice=choice.message, flag=undoing))
    settings = document.settings
    if settings.is_method_automatic:
        say(msg("The method is “{key}”. Name another with --algorithm.", key=settings.algorithm))
