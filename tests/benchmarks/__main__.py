"""Run the benchmarks and print one Markdown table. The exit status is 1 unless all is met.

A topic is a module of this folder that defines `run(shared)` and yields `Line`s. Each runs in a
process of its own, where knnlab and its baselines have the same number of threads.
A time is the median of several runs.
"""

import argparse
import multiprocessing
import os
import sys
import time
from importlib import import_module
from pathlib import Path

from tests.benchmarks.harness import MB, Line, peak_so_far

HEADERS = ("Work", "knnlab", "Baseline", "Ratio or figure", "Target", "Verdict", "Peak memory")
VERDICTS = {True: "met", False: "**missed**", None: ""}
THREAD_POOLS = ("OMP", "OPENBLAS", "MKL", "NUMBA")


def topics() -> list[str]:
    # Found by their text, so that no topic's imports reach this process.
    paths = sorted(Path(__file__).parent.glob("*.py"))
    return [path.stem for path in paths if "\ndef run(" in path.read_text(encoding="utf-8")]


def print_row(cells) -> None:
    print("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |", flush=True)


def print_line(line: Line) -> None:
    peak = peak_so_far() if line.peak is None else line.peak
    memory = f"{peak / MB:,.0f} MB" if peak else ""
    verdict = VERDICTS[line.met]
    print_row((line.work, line.ours, line.baseline, line.result, line.target, verdict, memory))


def run_topic(topic: str, shared: Path | None) -> None:
    missed = False
    try:
        for line in import_module(f"tests.benchmarks.{topic}").run(shared):
            print_line(line)
            missed |= line.met is not None and not line.met
    except Exception as error:
        print_line(Line(topic, result=f"failed: {type(error).__name__}", met=False))
        raise
    sys.exit(int(missed))


def main() -> int:
    known = topics()
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"among {', '.join(known)}")
    parser.add_argument("--shared", type=Path, metavar="FOLDER", help="holds benchmark/index.csv")
    parser.add_argument("--threads", type=int, default=1, help="for each library (default: 1)")
    arguments = parser.parse_args()
    if unknown := sorted(set(arguments.topics) - set(known)):
        parser.error(f"no topic {', '.join(unknown)}; choose among {', '.join(known)}")
    if arguments.shared and not arguments.shared.is_dir():
        parser.error(f"{arguments.shared} is not a folder")

    os.environ.update({f"{pool}_NUM_THREADS": str(arguments.threads) for pool in THREAD_POOLS})
    print_row(HEADERS)
    print_row(["---"] * len(HEADERS))
    failed = False
    for topic in arguments.topics or known:
        # Through its full name, because a spawned process does not import a package's __main__.
        target = import_module("tests.benchmarks.__main__").run_topic
        process = multiprocessing.get_context("spawn").Process(
            target=target, args=(topic, arguments.shared)
        )
        start = time.perf_counter()
        process.start()
        process.join()
        print(f"{topic} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
        if process.exitcode < 0:
            print_line(
                Line(topic, result=f"ended by signal {-process.exitcode}", met=False, peak=0)
            )
        failed |= process.exitcode != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
