"""Keeps a long room's summary up to date, beside a turn's answers. The history fits with it or without it."""

import time
from collections.abc import Sequence

from bobcrew.bots import history
from bobcrew.bots.history import History, Line, Summary
from bobcrew.bots.scene import Scene
from bobcrew.runtime import prompts, spend, worklog
from bobcrew.runtime.ask import ask
from bobcrew.runtime.daily import CapReached
from bobcrew.runtime.errors import BobError, UnusableAnswer
from bobcrew.runtime.outbox import LEADER
from bobcrew.runtime.unicode import storable

DUE_LINES = 50
DUE_BYTES = 16_000
"""Both are well short of what a bot is shown, so that no line leaves its view before it is in the summary."""
KEPT_LINES = 12
KEPT_BYTES = 6000
"""The newest lines stay as they were said."""
MAX_BYTES = 4000
MAX_TOKENS = 1024
RETRY_SECONDS = 120.0


def due(past: History) -> Sequence[Line]:
    """The lines that should now go into the summary."""
    sizes = [min(history.size(line.text), history.MAX_LINE_BYTES) for line in past.lines]
    if len(sizes) < DUE_LINES and sum(sizes) < DUE_BYTES:
        return ()
    kept = max((count for count in range(2, KEPT_LINES + 1) if sum(sizes[-count:]) <= KEPT_BYTES), default=2)
    return past.lines[:-kept]


def update(scene: Scene, past: History) -> None:
    """Summarize what is due, unless that was tried a short while ago."""
    lines, store = due(past), scene.home.store
    if not (lines and scene.home.settings.has_model and _begin(scene)):
        return
    try:
        text = _summarize(scene, past.summary, lines)
    except CapReached:
        return
    except BobError as error:
        worklog.record(store, scene.room, LEADER, worklog.Kind.FAILED, f"The history was not summarized: {error}")
        return
    with store.write() as session:
        row = session.get_one(Summary, scene.room)
        row.text, row.tried = text, None
        row.last_message = max([row.last_message, *(line.id for line in lines if line.bot is None)])
        row.last_reply = max([row.last_reply, *(line.id for line in lines if line.bot is not None)])
    worklog.record(store, scene.room, LEADER, worklog.Kind.STEP, "Summarized the earlier conversation.")


def _begin(scene: Scene) -> bool:
    with scene.home.store.write() as session:
        row = session.get(Summary, scene.room)
        if row is None:
            session.add(row := Summary(room=scene.room, text="", last_message=0, last_reply=0))
        if row.tried and 0 <= time.time() - row.tried < RETRY_SECONDS:
            return False
        row.tried = time.time()
    return True


def _summarize(scene: Scene, earlier: str, lines: Sequence[Line]) -> str:
    with spend.charged_to(scene.room, LEADER):
        text = ask(
            scene.home,
            prompts.render("bobcrew.bots", "summary", earlier=earlier or "(none yet)"),
            str,
            purpose="summarizing",
            history=history.evenly(lines, history.MAX_BYTES),
            max_tokens=MAX_TOKENS,
            check=scene.check,
        ).strip()
    if not text:
        raise UnusableAnswer("The model's answer was empty.")
    return history.clip(storable(text), MAX_BYTES)
