"""A reply's Markdown as a tree that the page builds elements from. No HTML is made, and none is read. Pure."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import TypeAlias

from markdown_it import MarkdownIt
from markdown_it.token import Token

from bobcrew.channels import list_ends

Node: TypeAlias = "str | tuple[str, str, list[Node]]"
"""Text, or a tag with its one value (a link's address, a list's first number) and its children."""

MAX_DEPTH = 20
"""A reply that nests deeper is shown as it was written."""
_PARSER = MarkdownIt("js-default", {"maxNesting": 2 * MAX_DEPTH}).disable(["image", "reference"]).use(list_ends.plugin)
_ADDRESS = re.compile(r"(https?://[^\s<>\"]*[^\s<>\".,;:!?)\]'])")
_HEADINGS = re.compile(r"h[1-6]")


@lru_cache(maxsize=512)
def tree(text: str) -> list[Node]:
    tokens = _PARSER.parse(text)
    if any(_depth(run) > MAX_DEPTH for run in (tokens, *(token.children or () for token in tokens))):
        return [("pre", "", [text])]
    return _nodes(tokens)


def _depth(tokens: Iterable[Token]) -> int:
    return max(accumulate(token.nesting for token in tokens), default=0)


def _nodes(tokens: Iterable[Token]) -> list[Node]:
    open_lists: list[list[Node]] = [[]]
    for token in tokens:
        if token.hidden:
            continue
        if token.markup == "__":
            # More often part of a name, as in __init__.py, than emphasis.
            open_lists[-1].append(token.markup)
        elif token.nesting > 0:
            value = str(token.attrs.get("href") or token.attrs.get("start", ""))
            open_lists[-1].append(("h3" if _HEADINGS.fullmatch(token.tag) else token.tag, value, inner := list[Node]()))
            open_lists.append(inner)
        elif token.nesting < 0:
            open_lists.pop()
            if token.tag == "a":
                open_lists[-1] += _link(open_lists[-1].pop())
        else:
            open_lists[-1] += _leaf(token)
    return open_lists[0]


def _leaf(token: Token) -> list[Node]:
    match token.type:
        case "inline":
            return _nodes(token.children or ())
        case "fence" | "code_block":
            return [("pre", "", [token.content.removesuffix("\n")])]
        case "code_inline":
            return [("code", "", [token.content])]
        case "softbreak" | "hardbreak":
            return ["\n"]
        case "hr":
            return [("hr", "", [])]
    parts = _ADDRESS.split(token.content)
    return [("a", part, [part]) if place % 2 else part for place, part in enumerate(parts) if part]


def _link(link: Node) -> list[Node]:
    """Only an address is a link, as other words could claim another."""
    assert not isinstance(link, str)
    _, address, words = link
    shown: Node = ("a", address, [address]) if re.match("https?://", address) else address
    return [shown] if words in ([shown], [address]) else [*words, " (", shown, ")"]
