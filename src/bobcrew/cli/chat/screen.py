"""What the conversation looks like: finished replies above, and beneath them those still being written."""

import re
import sys
import textwrap
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from bobcrew.bots.roster import Roster
from bobcrew.channels.exchanges import Line
from bobcrew.cli import output
from bobcrew.cli.chat import markdown
from bobcrew.runtime.layout import printable
from bobcrew.runtime.outbox import SYSTEM

FRAME_SECONDS = 0.12
_BAR = "│ "


class Screen:
    def __init__(self, crew: Roster, console: Console | None = None) -> None:
        self.crew = crew
        self._console = console or Console(file=sys.stdout, markup=False, emoji=False, highlight=False)
        self._drafts: dict[str, str] = {}
        self._live: Live | None = None
        # Rich counts the lines to erase and writes them in two steps, between which no other thread may draw.
        self._drawing = threading.RLock()
        self._spinner = Spinner("dots", Text("Ctrl-C stops", "dim"), style="dim")
        self._rendered = lru_cache(maxsize=32)(lambda text, _width: markdown.lines(self._console, text))

    def show(self, lines: list[Line]) -> None:
        for line in lines:
            if line.bot == SYSTEM:
                self.notice("\n".join([line.text, *line.files]))
                continue
            files = [Text(f"  {printable(file)}", "underline") for file in line.files]
            with self._drawing:
                self._drafts.pop(line.bot, None)
                self._print([self._heading(line.bot), *self._body(line.text), *files, Text()])

    def notice(self, text: str, colour: str = "yellow") -> None:
        """What no bot wrote. It is not read as Markdown, and a long path stays in one piece."""
        width = max(self._console.width - len(_BAR), 10)
        lines = printable(text).splitlines()
        if sum(len(line) > width for line in lines) > len(lines) / 2:
            # Columns that mostly do not fit cannot stay in line, and their padding would only take up room.
            lines = [re.sub(r"(?<=\S) {3,}", "  ", line) for line in lines]
        self._print([*(Text.assemble((_BAR, colour), row) for row in _wrapped(lines, width)), Text()])

    def error(self, text: str) -> None:
        self.notice(text, "red")

    def note(self, text: object) -> None:
        """Progress and warnings, from any thread."""
        if self._live:
            self._print([Text(row, "dim") for row in _wrapped(printable(str(text)).splitlines(), self._console.width)])
        else:
            output.note(text)

    def watch(self, bot: str, text: str) -> None:
        """Called on a bot's own thread, which must not wait for the terminal."""
        self._drafts[bot] = text

    def show_unfinished(self) -> None:
        """What the bots had written when the turn was stopped."""
        with self._drawing:
            drafts, self._drafts = dict(self._drafts), {}
            for bot, text in drafts.items():
                if text.strip():
                    self._print([self._heading(bot, "unfinished"), *self._body(text), Text()])

    @contextmanager
    def working(self) -> Iterator[None]:
        """Meanwhile the drafts are drawn, and a sign of life."""
        done, self._drafts = threading.Event(), {}
        with Live(console=self._console, auto_refresh=False, transient=True, vertical_overflow="crop") as live:
            try:
                self._live = live
                threading.Thread(target=self._animate, args=(done,), daemon=True).start()
                yield
            finally:
                done.set()
                with self._drawing:
                    self._live = None
                    live.update(Group())

    def frame(self) -> RenderableType:
        """Each draft's last lines. What has scrolled off the screen could not be erased, and would show twice."""
        drafts = [(bot, text) for bot, text in dict(self._drafts).items() if text.strip()]
        room = max(self._console.height - 2, 1)
        share = max(room // max(len(drafts), 1), 1)
        rows: list[Text] = []
        for bot, text in drafts[:room]:
            gap = [Text()] * (share > 3)
            body = self._body(text)
            rows += [self._heading(bot, "…"), *body[max(len(body) - (share - 1 - len(gap)), 0) :], *gap]
        return Group(Text("\n", no_wrap=True, overflow="crop").join(rows), self._spinner) if rows else self._spinner

    def _animate(self, done: threading.Event) -> None:
        while not done.wait(FRAME_SECONDS):
            with self._drawing:
                if self._live and not done.is_set():
                    self._live.update(self.frame(), refresh=True)

    def _heading(self, speaker: str, aside: str = "") -> Text:
        bot = self.crew.bots.get(speaker)
        name = printable(f"{bot.emoji if bot else ''} {self.crew.name_of(speaker)}").strip()
        # White is what a bot with no colour has, and could not be read on a light background.
        colour = bot.colour if bot and bot.colour != "white" else "default"
        return Text.assemble((name, f"bold {colour}"), (f" {aside}".rstrip(), "dim"))

    def _body(self, text: str) -> list[Text]:
        return self._rendered(text, self._console.width)

    def _print(self, rows: Sequence[Text]) -> None:
        with self._drawing:
            if self._live:
                self._live.update(self.frame(), refresh=True)
            self._console.print(Text("\n").join(rows), soft_wrap=True)


def _wrapped(lines: Sequence[str], width: int) -> list[str]:
    wrapper = textwrap.TextWrapper(width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
    return [row for line in lines for row in wrapper.wrap(line) or [""]]
