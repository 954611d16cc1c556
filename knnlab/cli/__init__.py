"""The command line. Without a command it opens the window.

Each command is a module here with `USAGE`, `declare(parser)` and `execute(call)`, which may return
an exit status. They share `flags`, the `Call` that reads and writes for them, and `method`.
"""

import errno
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType

import knnlab
from knnlab.cli.console import Unsatisfied, prepare_streams, progress, say, system_language
from knnlab.cli.parser import Parser
from knnlab.core.errors import InputError
from knnlab.i18n import listing, msg, set_language, tr

COMMANDS = {
    "inspect": msg("Say how a file is read."),
    "sample": msg("Write a sample data set."),
    "classify": msg("Give each query the class of its nearest neighbours."),
    "choose-k": msg("Score each number of neighbours, k."),
    "cluster": msg("Cluster the rows under their constraints."),
    "choose-clusters": msg("Score each number of clusters, under the constraints."),
    "constraints": msg("Check whether the constraints can all hold, and how useful they are."),
    "curve": msg("Ask about pairs, answer from the labels, and score the clusters each time."),
    "figure": msg("Write one step as a PNG, SVG or PDF file."),
    "animate": msg("Write the steps as a GIF, an HTML player or a folder of frames."),
    "exercise": msg("Write a Python exercise, or check a pupil’s file."),
    "mark": msg("Mark a class’s Python files by your own solution."),
}
BAD_INPUT, UNSATISFIED = 2, 3
# What a shell reports for a program ended by SIGINT or SIGPIPE.
INTERRUPTED, PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    try:
        status = _dispatch(sys.argv[1:] if argv is None else list(argv))
        sys.stdout.flush()
    except InputError as error:
        say(msg("knnlab: {problem}", problem=error.message))
        return UNSATISFIED if isinstance(error, Unsatisfied) else BAD_INPUT
    except MemoryError:
        say(msg("knnlab: there is not enough memory for this."))
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        # On Windows, a pipe that is closed gives EINVAL.
        is_closed = error.errno == errno.EPIPE or (os.name == "nt" and error.errno == errno.EINVAL)
        if not is_closed and error.errno != errno.ENOSPC:
            raise
        # Python flushes standard output once more as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if is_closed:
            return PIPE_CLOSED
        say(msg("knnlab: the result could not be printed: the disk is full."))
        return BAD_INPUT
    return status


def _dispatch(words: list[str]) -> int:
    # The language comes first, because the help and the errors of the other flags are in it.
    set_language(system_language())
    chosen, words = Parser("knnlab", add_help=False).parse_known_args(words)
    if chosen.lang:
        set_language(chosen.lang)
    if not words or words[0] not in COMMANDS:
        return _open_window(words, chosen.lang)
    return _run_command(words[0], words[1:])


def command_module(name: str) -> ModuleType:
    """Only the command that is run is loaded, and none to open the window."""
    return import_module(f"knnlab.cli.{name.replace('-', '_')}")


def _run_command(name: str, words: list[str]) -> int:
    from knnlab.cli.call import Call

    command = command_module(name)
    parser = Parser(
        f"knnlab {name}",
        usage=f"%(prog)s {command.USAGE} [options]",
        description=str(COMMANDS[name]),
    )
    command.declare(parser)
    with progress() as control:
        call = parser.parse_args(words, Call(control=control, notes=[], settled={}))
        call.guard_outputs()
        return command.execute(call) or 0


def _open_window(words: list[str], language: str | None) -> int:
    parser = Parser(
        "knnlab",
        usage="knnlab [DATA]\n       knnlab COMMAND ...",
        description=tr(
            "A lab for k-nearest neighbours and for clustering with constraints. "
            "Without a command, it opens its window."
        ),
        epilog=tr("“knnlab COMMAND --help” lists the options of a command."),
    )
    parser.add_argument(
        "data", nargs="?", type=Path, metavar="DATA", help=tr("A table or a lab file.")
    )
    parser.add_argument(
        "--version",
        action="version",
        version=f"knnlab {knnlab.__version__}",
        help=tr("Show the version."),
    )
    parser.add_glossary(tr("commands"), COMMANDS)
    path = parser.parse_known_args(words)[0].data
    if path is not None and not os.path.exists(path):  # noqa: PTH110 (Path.exists can raise)
        raise InputError(
            msg(
                "There is no file or command “{name}”. The commands are {known}.",
                name=path,
                known=listing(COMMANDS, limit=len(COMMANDS)),
            )
        )
    parser.parse_args(words)

    from knnlab.ui.app import run_window

    return run_window(path, language)
