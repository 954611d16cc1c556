"""argparse, in the reader's language, with mistakes reported in one line."""

import argparse
import math
import re
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from knnlab.core.errors import InputError
from knnlab.i18n import LANGUAGES, Message, Text, msg, tr

# argparse asks gettext for its words, and Python ships no translation of them.
_ARGPARSE_WORDS = {
    message.text: message
    for message in (
        msg("usage: "),
        msg("positional arguments"),
        msg("show this help message and exit"),
        msg("argument %(argument_name)s: %(message)s"),
        msg("unrecognized arguments: %s"),
        msg("not allowed with argument %s"),
        msg("ignored explicit argument %r"),
        msg("the following arguments are required: %s"),
        msg("expected one argument"),
        msg("expected at least one argument"),
        msg("expected %s arguments"),
        msg("invalid choice: %(value)r (choose from %(choices)s)"),
    )
}


def _translated(text: str) -> str:
    return str(_ARGPARSE_WORDS[text]) if text in _ARGPARSE_WORDS else text


vars(argparse).update(
    _=_translated, ngettext=lambda one, many, count: _translated(one if count == 1 else many)
)


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, **details: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(prog, allow_abbrev=False, **details)
        # argparse would take -2,5 and -1e3 for flags.
        self._negative_number_matcher = re.compile(r"-[.,]?\d")
        self.add_argument(
            "--lang", choices=LANGUAGES, help=tr("The language; by default, the system’s.")
        )

    def error(self, message: str) -> NoReturn:
        raise InputError(
            msg("{mistake}. See “{command} --help”.", mistake=message, command=self.prog)
        )

    def add_glossary(self, title: str, entries: Mapping[str, Text]) -> None:
        """A section of the help that explains some words, and parses nothing."""
        self.add_argument_group(title)._group_actions.extend(
            argparse.Action([], name, help=as_help(text)) for name, text in entries.items()
        )


def as_help(text: Text) -> str:
    return str(text).replace("%", "%%")


def _refusal(wanted: Message, text: str) -> argparse.ArgumentTypeError:
    return argparse.ArgumentTypeError(
        tr("expected {wanted}, not “{text}”", wanted=wanted, text=text)
    )


def real(text: str) -> float:
    """A finite number, with a decimal point or comma."""
    try:
        value = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise _refusal(msg("a number"), text)
    return value


def whole(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise _refusal(msg("a whole number"), text) from None


def at_least(low: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if whole(text) < low:
            raise _refusal(msg("{kind}, at least {low}", kind=msg("a whole number"), low=low), text)
        return whole(text)

    return read
