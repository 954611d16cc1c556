"""argparse, in the reader's language, with mistakes reported in one line."""

import argparse
import math
import re
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from knnlab.core.errors import InputError
from knnlab.i18n import LANGUAGES, Message, Text, msg, tr

# Python ships no translation of argparse's complaints, so they are recognised by their English.
_COMPLAINTS = (
    msg("argument {name}: {complaint}"),
    msg("unrecognized arguments: {words}"),
    msg("not allowed with argument {name}"),
    msg("ignored explicit argument {value}"),
    msg("the following arguments are required: {names}"),
    msg("expected one argument"),
    msg("expected at least one argument"),
    msg("expected {number} arguments"),
    msg("invalid choice: {value} (choose from {choices})"),
)


def _translated(complaint: str) -> Text:
    for known in _COMPLAINTS:
        pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+?)", re.escape(known.text))
        if found := re.fullmatch(pattern, complaint, re.DOTALL):
            parts: dict[str, Text] = dict(found.groupdict())
            if "complaint" in parts:
                parts["complaint"] = _translated(found["complaint"])
            return Message(known.text, parts)
    return complaint


class _Formatter(argparse.HelpFormatter):
    def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None = None) -> None:
        super().add_usage(usage, actions, groups, tr("usage: ") if prefix is None else prefix)


class Once(argparse.Action):
    """For a flag that takes one file: argparse would silently keep the last."""

    def __call__(self, parser: Any, namespace: Any, value: Any, flag: str | None = None) -> None:
        if getattr(namespace, self.dest) not in (None, value):
            raise argparse.ArgumentError(self, tr("it takes one file, and is given twice"))
        setattr(namespace, self.dest, value)


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, add_help: bool = True, **details: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(
            prog, allow_abbrev=False, add_help=False, formatter_class=_Formatter, **details
        )
        self._positionals.title = tr("positional arguments")
        if add_help:
            self.add_argument(
                "-h", "--help", action="help", help=tr("show this help message and exit")
            )
        # argparse would take -2,5 and -1e3 for flags.
        self._negative_number_matcher = re.compile(r"-[.,]?\d")
        self.add_argument(
            "--lang", choices=LANGUAGES, help=tr("The language; by default, the system’s.")
        )

    def error(self, message: str) -> NoReturn:
        raise InputError(
            msg(
                "{mistake}. See “{command} --help”.",
                mistake=_translated(message),
                command=self.prog,
            )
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
