"""Bots answering a person, alone or side by side."""

import queue
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from bobcrew.bots import briefing, citing, history, needs, summaries, turn
from bobcrew.bots.scene import Scene, Stopped
from bobcrew.bots.tools import mcp
from bobcrew.bots.tools.kit import Kit
from bobcrew.runtime import crashes, worklog
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.outbox import Reply
from bobcrew.runtime.unicode import storable

SUMMARY_SECONDS = 30.0
"""How long a summary is waited for after the last answer."""
STOP_SECONDS = 2.0
"""How long stopped bots get to hang up and close their tools."""
_WAKE_SECONDS = 0.2
"""On Windows, Ctrl-C does not interrupt a wait."""


@dataclass(frozen=True)
class Failure:
    bot: str
    error: BobError


def together(
    scene: Scene,
    bots: Sequence[str],
    text: str,
    *,
    intent: str,
    situation: str = "",
    watch: Callable[[str, str], None] | None = None,
    mentioned: bool = False,
) -> Generator[Reply | Failure]:
    """Each bot's answer to `text` as it arrives, with its sources cited and its files attached.

    They work in parallel, each with the history, memory and tools that `text` and `intent` call for.
    `watch` is given a bot's id and its text so far, on any thread. Closing the iterator stops those still at work.
    `mentioned` is whether the person named them.
    """
    bots, stop = list(dict.fromkeys(bots)), threading.Event()
    scene = replace(scene, stops=(*scene.stops, stop))
    known = briefing.gather(scene, about=text, past=True, greeting=needs.is_greeting(text))
    absent = [name for one in scene.roster.bots.values() if one.id not in bots for name in (one.id, one.name)]
    served = partial(mcp.is_called_for, scene)
    groups = needs.groups(
        intent, text, mentioned=mentioned, pending=known.past.pending, bots=absent, served=served, everyone=not absent
    )
    arrived: queue.SimpleQueue[Reply | Failure] = queue.SimpleQueue()

    def answer(bot: str) -> Reply:
        spoken = turn.speak(
            Kit(scene=scene, bot=scene.roster.named(bot), request=text),
            known,
            text,
            str,
            purpose=intent,
            situation=f"{situation}\n\n{_part(scene, bots, bot, mentioned=mentioned)}".strip(),
            tools=groups - _left_to_another(scene, bots, bot),
            watch=partial(watch, bot) if watch else None,
        )
        said = storable(spoken.output).strip()
        # A small model copies the form of the lines that it was shown.
        said = said.removeprefix(f"[{history.label(scene.roster, bot)}] ")
        return Reply(bot=bot, text=citing.cited(said, spoken.sources, given=text), files=spoken.files)

    def work(bot: str) -> None:
        try:
            arrived.put(answer(bot))
        except BaseException as error:
            arrived.put(Failure(bot, _explained(scene, bot, error)))

    def summarize() -> None:
        try:
            summaries.update(scene, known.past)
        except Exception as error:
            _explained(scene, bots[0], error)

    threads: list[threading.Thread] = []
    try:
        threads += (_started(partial(work, bot)) for bot in bots)
        if bots and not known.greeting and summaries.due(known.past):
            threads.append(_started(summarize))
        for _ in bots:
            yield _next(arrived)
        _wait(threads, SUMMARY_SECONDS)
    finally:
        stop.set()
        _wait(threads, STOP_SECONDS)


def _part(scene: Scene, bots: Sequence[str], bot: str, *, mentioned: bool) -> str:
    others = [scene.roster.name_of(one) for one in bots if one != bot]
    if not others:
        return ""
    if mentioned:
        return briefing.render("alongside", others=", ".join(others))
    if bot == bots[0]:
        return briefing.render("leading", others=", ".join(others))
    return briefing.render("adding", first=others[0])


def _left_to_another(scene: Scene, bots: Sequence[str], bot: str) -> set[str]:
    """Only the first who can do so keeps a fact, sets a reminder or sends mail. Otherwise six bots would send six."""
    earlier = (scene.roster.bots.get(one) for one in bots[: bots.index(bot)])
    return {group for one in earlier if one for group in one.tools} & {"memory", "reminders", "mcp"}


def _explained(scene: Scene, bot: str, error: BaseException) -> BobError:
    if isinstance(error, BobError):
        return error
    if isinstance(error, Stopped) or not isinstance(error, Exception):
        return BobError("It was stopped.")
    told = crashes.report(error, scene.home.path)
    with suppress(BobError):
        worklog.record(scene.home.store, scene.room, bot, worklog.Kind.FAILED, storable(told))
    return BobError(told)


def _started(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


def _next(arrived: queue.SimpleQueue[Reply | Failure]) -> Reply | Failure:
    while True:
        with suppress(queue.Empty):
            return arrived.get(timeout=_WAKE_SECONDS)


def _wait(threads: Sequence[threading.Thread], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for thread in threads:
        while thread.is_alive() and time.monotonic() < deadline:
            thread.join(_WAKE_SECONDS)
