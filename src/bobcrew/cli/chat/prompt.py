"""Reads one message, with history and completion, and meanwhile lets others write above it."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.patch_stdout import patch_stdout

from bobcrew.cli.chat.completing import Completions
from bobcrew.cli.chat.seat import Seat
from bobcrew.runtime.layout import printable
from bobcrew.runtime.unicode import encodable

IDLE_SECONDS = 1.0
MAX_ROOM_SHOWN = 32


class _History(FileHistory):
    """A history file that cannot be used must not keep a message from being sent."""

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return super().load_history_strings()
        return []

    def store_string(self, string: str) -> None:
        with suppress(OSError):
            super().store_string(encodable(string))


class Prompt:
    def __init__(self, seat: Seat) -> None:
        self._session: PromptSession[str] = PromptSession(
            history=_History(seat.home.path / "history"),
            completer=Completions(seat),
            key_bindings=_keys(),
            reserve_space_for_menu=4,
            prompt_continuation="",
        )

    def read(self, room: str, idle: Callable[[], None]) -> str:
        """Calls `idle` every second. Ctrl-D raises `EOFError`, and Ctrl-C on an empty line `KeyboardInterrupt`."""

        async def wait() -> None:
            while True:
                await asyncio.sleep(IDLE_SECONDS)
                idle()

        def begin() -> None:
            self._session.app.create_background_task(wait())

        with patch_stdout():
            return encodable(self._session.prompt(label(room), pre_run=begin))

    @contextmanager
    def lifted(self, room: str) -> Iterator[None]:
        """From `idle`: take the prompt off the screen, and put it back as it was beneath what has been written."""
        app = self._session.app
        app.renderer.erase()
        try:
            yield
        finally:
            self._session.message = label(room)
            app.renderer.request_absolute_cursor_position()
            app.invalidate()


def label(room: str) -> StyleAndTextTuples:
    name = " ".join(printable(room).split())
    shown = name if len(name) <= MAX_ROOM_SHOWN else f"{name[: MAX_ROOM_SHOWN - 1]}…"
    return [("ansicyan", f"[{shown}] "), ("bold", "You: ")]


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("c-c")
    def _clear(event: KeyPressEvent) -> None:
        if event.current_buffer.text:
            event.current_buffer.reset()
        else:
            event.app.exit(exception=KeyboardInterrupt())

    @keys.add("escape", "enter")
    def _new_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    return keys
