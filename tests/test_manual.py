"""The README and the docs: every link leads somewhere, and every `bob` command in a code block parses."""

import re
import shlex
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from support.tools import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SHELLS = ("", "sh", "console")
_BETWEEN_COMMANDS = re.compile(r"[|;&<>()$]+")
_VARIABLE = re.compile(r"[A-Z_]+=.*")


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them."""
    found = []
    for opening, heading in zip(tokens(page), tokens(page)[1:], strict=False):
        if opening.type == "heading_open":
            words = "".join(part.content for part in heading.children)
            found.append(re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-"))
    return {f"{name}-{found[:at].count(name)}" if name in found[:at] else name for at, name in enumerate(found)}


def links(page):
    """Those within the repository, each as written, with its file and its anchor."""
    for part in (part for token in tokens(page) for part in token.children or ()):
        if (written := part.attrs.get("href") or part.attrs.get("src")) and not (link := urlsplit(written)).scheme:
            yield written, (page.parent / unquote(link.path)).resolve() if link.path else page, link.fragment


def broken_links(page):
    return [
        written
        for written, file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


def commands(page):
    """The arguments of each `bob` in a shell's code block. In a `console` block, only lines after a `$` are typed."""
    for block in tokens(page):
        if block.type == "fence" and block.info in SHELLS:
            for line in block.content.replace("\\\n", " ").splitlines():
                if re.search(r"\bbob\b|^scripts/run", line) and (block.info != "console" or line.startswith("$ ")):
                    yield from _commands_in(line)


def _commands_in(line):
    words = shlex.shlex(line, posix=True, punctuation_chars=True)
    words.whitespace_split = True
    command = []
    for word in [*words, ";"]:
        if _BETWEEN_COMMANDS.fullmatch(word):
            if command[:1] in (["bob"], ["scripts/run"]):
                yield [argument for argument in command[1:] if argument != "--json"]
            command = []
        elif command or not _VARIABLE.fullmatch(word):
            command.append(word)


def fault_of(arguments):
    from cyclopts import CycloptsError

    from bobcrew.cli.main import app

    try:
        app.parse_args(arguments, print_error=False, exit_on_error=False)
    except CycloptsError as error:
        return str(error)
    # Any words at all parse as a message, and the manual puts each of its messages in quotes.
    is_message = arguments and not arguments[0].startswith("-") and arguments[0] not in app
    return "There is no such command." if is_message and " " not in arguments[0] else None


def test_every_link_and_anchor_resolves():
    assert {str(page.relative_to(ROOT)): broken for page in PAGES if (broken := broken_links(page))} == {}


def test_every_page_can_be_reached_from_the_readme():
    reached = [PAGES[0]]
    for page in reached:
        reached += {file for _, file, _ in links(page) if file in PAGES} - set(reached)
    assert [page for page in PAGES if page not in reached and page.parent.name != "decisions"] == []


@pytest.mark.slow
def test_every_command_in_a_code_block_parses():
    shown = [(page, arguments) for page in PAGES for arguments in commands(page)]
    assert len(shown) > 50
    assert [(page.name, arguments, fault) for page, arguments in shown if (fault := fault_of(arguments))] == []


def test_a_missing_file_and_a_missing_anchor_are_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# `bob why`\n\n| [a](#bob-why) | [b](page.md#how) |\n| - | - |\n\n![c](gone.png)\n")
    assert broken_links(page) == ["page.md#how", "gone.png"]


@pytest.mark.slow
def test_an_unknown_command_and_an_unknown_flag_are_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```sh\nA=1 bob jobs  # it's fine\necho hi | bob route - --loud\nT=$(bob sprints run)\n```\n")
    assert [bool(fault_of(arguments)) for arguments in commands(page)] == [False, True, True]
