"""The flags that choose an algorithm and set its options, made from its declared parameters."""

import argparse
from collections.abc import Mapping, Sequence
from typing import Any

from knnlab.cli.parser import Parser, as_help, real, whole
from knnlab.core.errors import InputError
from knnlab.core.methods import DEFAULT_KEYS, KEYS, find
from knnlab.core.options import Option
from knnlab.document.model import Document
from knnlab.files.lab import is_lab
from knnlab.i18n import Message, joined, listing, msg, tr
from knnlab.library.settings import PREPARATION, configured

AUTOMATIC = "auto"
_PREFIX = "option "  # keeps the options apart from the other flags in the namespace


def flag(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"


def _flagged_options(key: str) -> dict[str, Option]:
    """A search for k carries one for the window's map, but a command would ignore it."""
    options = find(key).parameters.options()
    return {name: each for name, each in options.items() if name != "k" or "k_max" not in options}


def declare_method(parser: Parser, keys: Sequence[str]) -> None:
    group = parser.add_argument_group(tr("method (these override a lab file’s settings)"))
    group.add_argument("--algorithm", choices=keys, metavar="KEY", help=tr("One of those below."))
    for name, option in PREPARATION.items():
        group.add_argument(
            flag(name), help=as_help(_help(name, {"": option}, 1)), **_reading(option)
        )
    options = {key: _flagged_options(key) for key in keys}
    for name in dict.fromkeys(name for declared in options.values() for name in declared):
        uses = {key: declared[name] for key, declared in options.items() if name in declared}
        group.add_argument(
            flag(name),
            dest=_PREFIX + name,
            default=argparse.SUPPRESS,
            help=as_help(_help(name, uses, len(keys))),
            **_reading(next(iter(uses.values()))),
        )
    parser.add_glossary(tr("algorithms"), {key: find(key).summary for key in keys})


def _reading(option: Option) -> dict[str, Any]:
    if option.choices is not None:
        return {"choices": list(option.choices)}
    if isinstance(option.default, bool):
        return {"action": argparse.BooleanOptionalAction}
    if option.automatic is not None:
        return {"type": lambda text: None if text == AUTOMATIC else real(text), "metavar": "X|auto"}
    whole_number = isinstance(option.default, int)
    return {"type": whole, "metavar": "N"} if whole_number else {"type": real, "metavar": "X"}


def _help(name: str, uses: Mapping[str, Option], algorithm_count: int) -> Message:
    """`uses` gives the option as each of its algorithms declares it."""
    parts = list(dict.fromkeys(option.help for option in uses.values()))
    if len(uses) < algorithm_count:
        parts.append(msg("For {keys}.", keys=listing(uses, limit=len(uses))))
    defaults = {AUTOMATIC if o.default is None else str(o.default).lower() for o in uses.values()}
    if len(defaults) == 1 and name != "k":  # a table has no default k
        parts.append(msg("Default: {value}.", value=defaults.pop()))
    return joined(parts)


def given_options(arguments: argparse.Namespace) -> dict[str, Any]:
    given = vars(arguments).items()
    return {name.removeprefix(_PREFIX): value for name, value in given if name.startswith(_PREFIX)}


def require_k(arguments: argparse.Namespace) -> None:
    if "k" not in given_options(arguments) and not is_lab(arguments.data):
        raise InputError(msg("A table needs -k, for example “-k 3”."))


def with_method(
    document: Document,
    arguments: argparse.Namespace,
    default: str,
    options: Mapping[str, Any] | None = None,
) -> Document:
    """`options` replace those of the flags. One that the algorithm lacks is refused."""
    options = given_options(arguments) if options is None else options
    if "k" in options and "k" not in _flagged_options(default):
        default = DEFAULT_KEYS[KEYS[default]]  # a lab that chooses its own k is given one instead
    key = arguments.algorithm or default
    declared = _flagged_options(key)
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
    return configured(document, key, options, arguments.scale, arguments.missing, arguments.seed)
