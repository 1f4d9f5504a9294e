"""The Markdown of a chat. Where CommonMark would swallow a sign that is likely part of the words, the sign stays."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph, table
from markdown_it.rules_inline import StateInline

from bobcrew.channels import list_ends

MAX_DEPTH = 16
"""A quote is one level and a list two. The signs of deeper ones stay as text."""
PATH_CHARACTERS = 260

_ADDRESS = re.compile(r"(?:https?://|mailto:)[^\s\x00-\x1f\x7f]+", re.IGNORECASE)
_ESCAPE = re.compile(r"\\[*_`~\[\]|#>]")
_PATH = re.compile(r"(?:\b[A-Za-z]:|[.%\\])\\|\\\w+\\")
_SIGNS = re.compile(r"\*+|_+")
_NO_EMPHASIS = re.compile(
    r"""
    __                                   # __init__.py
    | (?<=[0-9A-Za-z]) \*+ [0-9A-Za-z(]  # 2*3*4
    | (?<=[/\\]) (?:_ | \*(?!\*) | \*\*[/\\])  # src/*.py
    """,
    re.VERBOSE,
)


class _Chat(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_ADDRESS.fullmatch(url))

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """At its own limit the parser drops the text."""
    return state.level >= MAX_DEPTH and paragraph(state, start, end, silent)


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Gives the rows as written, as the parser's own rule drops the cells that have no heading."""
    if not table(state, start, end, True):
        return False
    if not silent:
        state.line = start + 2
        while state.line < end and state.sCount[state.line] >= state.blkIndent and "|" in _line(state, state.line):
            state.line += 1
        token = state.push("table", "", 0)
        token.map = [start, state.line]
        token.content = "\n".join(_line(state, row) for row in range(start, state.line) if row != start + 1)
    return True


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _literal(state: StateInline, silent: bool) -> bool:
    source, at = state.src, state.pos
    if source[at] == "\\":
        before = source[max(0, at - PATH_CHARACTERS) : at + 1].rpartition("\n")[2]
        kept = "" if _ESCAPE.match(source, at) and not _PATH.search(before) else "\\"
    else:
        signs = _NO_EMPHASIS.match(source, at) and _SIGNS.match(source, at, state.posMax)
        kept = signs[0] if signs else ""
    if kept and not silent:
        state.pending += kept
    state.pos += len(kept)
    return bool(kept)


def _parser() -> MarkdownIt:
    parser = _Chat("commonmark", {"html": False, "maxNesting": MAX_DEPTH + 4}).enable(["strikethrough", "table"])
    parser.disable(["code", "entity", "hr", "lheading", "newline", "reference"])
    parser.block.ruler.at("table", _table, {"alt": ["paragraph"]})
    parser.block.ruler.before("blockquote", "too_deep", _too_deep)
    parser.use(list_ends.plugin)
    parser.inline.ruler.before("escape", "literal", _literal)
    # The parser compiles its rules at first use, which is not safe in two threads at once.
    parser.parse("> - *a*")
    return parser


PARSER = _parser()
