"""Turns the two forms of a mail's text that are not yet plain lines, HTML and format=flowed, into such lines. Pure."""

import re
import warnings
from urllib.parse import unquote

from bs4 import BeautifulSoup
from bs4.element import NavigableString, PageElement, Tag

from bobcrew.channels.email.signatures import PICTURE

SIGNATURE = re.compile(r"gmail_signature|moz-signature|protonmail_signature_block")
"""Marks a signature. Outlook's and Apple's marks are not here, as people type their replies inside those."""
_UNSEEN = ("head", "style", "script", "title", "template")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_BLOCKS = ("div", "p", "li", "tr", "table", "ul", "ol", "pre", "blockquote", "hr", "h1", "h2", "h3", "h4", "h5", "h6")


def unflowed(text: str, *, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next."""
    lines, open_depth = list[list[str]](), None
    for line in text.splitlines():
        depth = len(line) - len(words := line.lstrip(">"))
        words = words.removeprefix(" ")
        if open_depth != depth or words == "-- ":
            lines.append([">" * depth + " " * bool(depth)])
        open_depth = depth if words.endswith(" ") and words != "-- " else None
        lines[-1].append(words[:-1] if delete_space and open_depth is not None else words)
    return "\n".join(map("".join, lines))


def of_html(html: str) -> str:
    """What is quoted begins with ">", and a picture that came with the mail is `PICTURE` and its Content-ID."""
    with warnings.catch_warnings(action="ignore"):
        soup = BeautifulSoup(html, "lxml")
    page, waiting = _Page(), list[tuple[PageElement, bool]]([(soup, True)])
    while waiting:
        node, opening = waiting.pop()
        if type(node) is NavigableString:
            page.write(node)
        elif isinstance(node, Tag) and not _is_left_out(node):
            page.mark(node, opening)
            if opening:
                waiting += [(node, False), *((child, True) for child in reversed(node.contents))]
    page.end_line()
    return "\n".join(page.lines)


def _is_left_out(tag: Tag) -> bool:
    return tag.name in _UNSEEN or bool(_HIDDEN.search(str(tag.get("style"))) or SIGNATURE.search(str(tag.get("class"))))


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._words: list[str] = []
        self._within = {"blockquote": 0, "pre": 0, "a": 0}

    def write(self, text: str) -> None:
        first, *others = text.split("\n") if self._within["pre"] else [re.sub(r"[ \t\r\n]+", " ", text)]
        self._words.append(first)
        for line in others:
            self.end_line(even_if_empty=True)
            self._words.append(line)

    def mark(self, tag: Tag, opening: bool) -> None:
        if tag.name in _BLOCKS or (tag.name == "br" and opening):
            self.end_line(even_if_empty=tag.name == "br")
        if tag.name == "p" and not opening and "Mso" not in str(tag.get("class")):
            self.end_line(even_if_empty=True)
        # Gmail indents with a blockquote that has no border.
        if tag.name in self._within and not re.search(r"border: ?none", str(tag.get("style"))):
            self._within[tag.name] += 1 if opening else -1
        if opening:
            self._open(tag)
        elif tag.name == "a" and re.match(r"https?://", address := str(tag.get("href"))):
            shown = "".join(self._words[-5:]).strip()
            if shown and address.partition("//")[2].rstrip("/") not in shown:
                self._words.append(f" <{address}>")

    def end_line(self, *, even_if_empty: bool = False) -> None:
        line, self._words = "".join(self._words), []
        line = line if self._within["pre"] else line.strip(" ")
        if line or even_if_empty:
            self.lines.append("> " * bool(self._within["blockquote"]) + line.replace("\xa0", " "))

    def _open(self, tag: Tag) -> None:
        if tag.name in ("li", "td"):
            self._words.append("- " if tag.name == "li" else " ")
        # A picture that is a link is a logo.
        if tag.name == "img" and (source := str(tag.get("src"))).startswith("cid:") and not self._within["a"]:
            self.end_line()
            self._words.append(PICTURE + unquote(source.removeprefix("cid:")))
            self.end_line()
