"""Reads Markdown into runs of marked text."""

import re
from collections.abc import Callable, Iterator, Sequence

from markdown_it.token import Token

from bobcrew.channels.messaging.formatting.dialect import PARSER
from bobcrew.channels.messaging.formatting.runs import PLAIN, QUOTE, Mark, Marked, Run, spelled_out

WIDEST_COLUMN = 40
"""A longer cell sticks out, so that it does not widen every row."""

_BOLD = Mark("bold")
_OPENING = {"strong_open": _BOLD, "em_open": Mark("italic"), "s_open": Mark("struck")}
_LANGUAGE = re.compile(r"[A-Za-z0-9+#._-]{1,20}(?!\S)|")
_CELL_WALL = re.compile(r"(?<!\\)\|")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read(markdown: str, can_link: Callable[[str], bool]) -> Marked:
    """An address that fails `can_link` follows its label as text."""
    source = _SURROGATE.sub("\ufffd", re.sub(r"\r\n?", "\n", markdown))
    page = _Page(source.split("\n"), can_link)
    for token in PARSER.parse(source):
        page.take(token)
    marked = Marked(page.runs)
    return marked if marked.text.strip() else Marked([Run(source.strip())])


class _Page:
    def __init__(self, lines: Sequence[str], can_link: Callable[[str], bool]) -> None:
        self.runs: list[Run] = []
        self._lines, self._can_link = lines, can_link
        self._items: list[int] = []
        """The width of the marker of each open list item."""
        self._markers, self._quotes, self._heading, self._line, self._quoted = "", 0, "", 0, False

    def take(self, token: Token) -> None:
        if token.map:
            self._line = token.map[0]
        match token.type:
            case "blockquote_open" | "blockquote_close":
                self._flush_markers()
                self._quotes += token.nesting
            case "list_item_open":
                self._items.append(len(marker := f"{token.info}{token.markup} "))
                self._markers += marker
            case "list_item_close":
                self._flush_markers()
                self._items.pop()
            case "heading_open" | "heading_close":
                self._heading = token.markup if token.nesting > 0 else ""
            case "inline":
                runs = list(self._inline(token.children or (), (_BOLD,) if self._heading else ()))
                self._prose(runs or [Run(self._heading)])
            case "fence":
                info = token.info.strip()
                language = found[0] if (found := _LANGUAGE.match(info)) else ""
                self._block(f"{info.removeprefix(language).strip()}\n{token.content}", language)
            case "table":
                self._block(self._table(token.content), "")

    def _flush_markers(self) -> None:
        if self._markers:
            self._prose([])

    def _prose(self, runs: Sequence[Run]) -> None:
        outer, indent = (QUOTE,) if self._quotes else (), " " * sum(self._items)
        self._separate(quoted=bool(outer))
        lead, self._markers = self._markers.rjust(len(indent)), ""
        self.runs.append(Run(lead if runs else lead.rstrip(), outer))
        self.runs += [Run(run.text.replace("\n", f"\n{indent}"), outer + run.marks) for run in runs]

    def _block(self, code: str, language: str) -> None:
        """It stands outside any list or quote, where few services can show one."""
        self._flush_markers()
        if code.strip():
            self._separate(quoted=False)
            self.runs.append(Run(code.lstrip("\n").rstrip(), (Mark("block", language),)))

    def _separate(self, *, quoted: bool) -> None:
        if self.runs:
            gap = "\n" if self._line == 0 or self._lines[self._line - 1].strip("> \t") else "\n\n"
            self.runs.append(Run(gap, (QUOTE,) if quoted and self._quoted else ()))
        self._quoted = quoted

    def _inline(self, tokens: Sequence[Token], marks: tuple[Mark, ...]) -> Iterator[Run]:
        outer: list[tuple[Mark, ...]] = []
        stream = iter(tokens)
        for token in stream:
            if mark := _OPENING.get(token.type):
                outer.append(marks)
                marks = marks if mark in marks else (*marks, mark)
            elif token.type == "link_open":
                yield from self._link(token, list(_up_to_link_close(stream)), marks)
            elif token.type == "image":
                yield from self._link(token, token.children or (), marks)
            elif token.nesting < 0:
                marks = outer.pop()
            elif token.content:
                yield Run(token.content, (*marks, Mark("code")) if token.type == "code_inline" else marks)

    def _link(self, token: Token, label: Sequence[Token], marks: tuple[Mark, ...]) -> Iterator[Run]:
        address = str(token.attrs.get("href") or token.attrs.get("src") or "")
        linked = bool(address) and self._can_link(address) and all(mark.kind != "link" for mark in marks)
        inner = (*marks, Mark("link", address)) if linked else marks
        runs = [Run(run.text.replace("\n", " "), run.marks) for run in self._inline(label, inner)]
        words = "".join(run.text for run in runs)
        yield from runs if words.strip() else [Run(address, inner)]
        if address and words.strip() and not linked:
            yield Run(spelled_out(words, address).removeprefix(words), marks)
        if title := token.attrs.get("title"):
            yield Run(f" ({title})", marks)

    def _table(self, lines: str) -> str:
        rows = [[self._cell(cell) for cell in _CELL_WALL.split(line.strip().strip("|"))] for line in lines.split("\n")]
        widths = [0] * max(map(len, rows))
        for row in rows:
            for column, cell in enumerate(row):
                widths[column] = min(max(widths[column], len(cell)), WIDEST_COLUMN)
        rows.insert(1, ["-" * width for width in widths])
        return "\n".join(" | ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    def _cell(self, markdown: str) -> str:
        tokens = PARSER.parseInline(markdown.strip().replace("\\|", "|"))[0].children or ()
        cell = Marked(list(self._inline(tokens, ())))
        return cell.written(0, len(cell.text), PLAIN) if cell.text else ""


def _up_to_link_close(stream: Iterator[Token]) -> Iterator[Token]:
    depth = 1
    for token in stream:
        depth += token.nesting
        if not depth:
            return
        yield token
