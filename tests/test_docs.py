"""The examples in the docs run, the links resolve, and the reference is complete.

Each page runs from top to bottom in an empty folder. In a `sh` block, `knnlab …` lines must exit
with 0, or with N if they end in `# exit N`; `printf '…' > FILE` makes a file; the rest is not run.
"""

import json
import re
import shlex
import textwrap
from inspect import signature
from pathlib import Path
from urllib.parse import unquote

import pytest

import knnlab
from knnlab.cli import COMMANDS, command_module, main
from knnlab.cli.parser import Parser
from knnlab.core.methods import KEYS
from knnlab.estimators.clusterers import ESTIMATORS
from knnlab.examples.samples import SAMPLES

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
GUIDE = sorted(ROOT.glob("docs/guide/*/*.md"))
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def code_words(page):
    """The words that a page sets as code, outside its examples."""
    spans = re.findall(r"`([^`]+)`", BLOCK.sub("", text_of(page)))
    return set(re.findall(r"[\w+-]+", " ".join(spans)))


def run_line(line, capsys):
    """Returns the keys that the line printed as JSON."""
    words = shlex.split(line, comments=True)
    if words[:2] == ["python", "packaging/start.py"] and set(words[2:3]) & set(COMMANDS):
        words = ["knnlab", *words[2:]]
    match words:
        case ["printf", text, ">", name]:
            Path(name).write_text(text.replace("\\n", "\n"), encoding="utf-8")
        case ["knnlab", *arguments]:
            try:
                status = main(arguments)
            except SystemExit as end:
                status = end.code
            printed = capsys.readouterr()
            expected = re.search(r"# exit (\d+)$", line)
            assert status == (int(expected[1]) if expected else 0), f"{line}\n{printed.err}"
            return set(json.loads(printed.out)) if "--json" in arguments else set()
    return set()


@each_page
def test_the_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("knnlab.ui.app.run_window", lambda path, language: 0)
    names, keys = {}, set()
    for kind, code in BLOCK.findall(text_of(page)):
        if kind == "python":
            exec(compile(textwrap.dedent(code), page.name, "exec"), names)
            capsys.readouterr()
        elif kind == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                keys |= run_line(line, capsys)
        else:
            assert not re.search(r"^knnlab [a-z]", code, re.MULTILINE) or kind, (
                "Mark a block of commands as sh, so that it is run"
            )
    assert keys - code_words("docs/commands.md") == set(), "undocumented JSON keys"


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", BLOCK.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES + GUIDE, ids=lambda page: page.name)
def test_the_links_resolve(page):
    targets = re.findall(r"(?:\]\(|src=\")([^)\"\s]+)", BLOCK.sub("", text_of(page)))
    for target in (unquote(each) for each in targets if "://" not in each):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), target


def declared_flags():
    flags = set()
    for name in COMMANDS:
        parser = Parser(name)
        command_module(name).declare(parser)
        for action in parser._actions:
            flags |= {*action.option_strings, *map(str, action.choices or ())}
    return flags | {"--version"}


def test_the_page_of_commands_has_every_flag_and_no_other():
    documented, flags = code_words("docs/commands.md"), declared_flags()
    assert {*flags, *COMMANDS, *KEYS, *SAMPLES} - documented == set()
    assert {word for word in documented if word.startswith("--")} - flags == set()


def test_the_page_of_python_has_every_name_and_argument():
    documented = set(re.findall(r"\w+", text_of("docs/python.md")))
    kinds = [knnlab.KNNClassifier, *ESTIMATORS.values()]
    functions = [knnlab.load, knnlab.choose_k, knnlab.choose_clusters, knnlab.check_constraints]
    arguments = {name for each in (*kinds, *functions) for name in signature(each).parameters}
    assert {*knnlab.__all__, *arguments} - documented == set()
