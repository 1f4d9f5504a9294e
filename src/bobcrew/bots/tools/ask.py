"""Asking another bot, in a room of their own."""

import threading
from dataclasses import replace

from bobcrew.bots import briefing, exchanges, history, needs, persona, turn
from bobcrew.bots.identity import Bot
from bobcrew.bots.tools.kit import Kit
from bobcrew.runtime.models.tools import Tool, ToolRefused
from bobcrew.runtime.unicode import storable

MAX_DEPTH = 2
"""A bot that was asked may ask a third, who may ask nobody."""
MAX_QUESTIONS = 4
"""In one bot's turn, with those that the bots it asked put to others."""
MAX_QUESTION_CHARACTERS = 4000
MAX_ANSWER_TOKENS = 2048
ANSWER_SECONDS = 300.0
RECALLED_LINES = 6
_REQUEST_BYTES = 2000


def tools(kit: Kit) -> list[Tool]:
    scene = kit.scene
    waiting = (*scene.askers, kit.bot.id)
    others = [bot for bot in scene.roster.bots.values() if bot.id not in waiting]
    if len(waiting) > MAX_DEPTH or not others:
        return []
    questions = scene.questions or threading.Semaphore(MAX_QUESTIONS)

    def ask(bot: str, question: str) -> str:
        asked = scene.roster.find(bot.strip())
        if asked is None or asked.id in waiting:
            raise ToolRefused(f"You cannot ask '{bot}'. You can ask: {', '.join(one.id for one in others)}.")
        if not 0 < len(question.strip()) <= MAX_QUESTION_CHARACTERS:
            raise ToolRefused(f"A question has 1 to {MAX_QUESTION_CHARACTERS:,} characters.")
        if not questions.acquire(blocking=False):
            raise ToolRefused("No more questions can be asked in this turn. Answer with what you have.")
        inner = Kit(
            scene=replace(scene, askers=waiting, questions=questions),
            bot=asked,
            request=kit.request,
            sources=kit.sources,
            files=kit.files,
            tainted=kit.tainted,
            given=kit.given,
        )
        try:
            return f"{asked.name} answers:\n{_exchange(kit.bot, inner, question.strip())}"
        finally:
            kit.tainted = kit.tainted or inner.tainted

    listed = "\n".join(f"{one.id}: {persona.summary(one)}" for one in others)
    description = (
        "Ask another bot one question, when the person tells you to or the matter is in its field and not in yours. "
        f"It cannot see this conversation, so say all that it needs. `bot` is one of:\n{listed}"
    )
    return [Tool(name="ask", description=description, run=ask, seconds=ANSWER_SECONDS)]


def _exchange(asker: Bot, kit: Kit, question: str) -> str:
    scene, asked = kit.scene, kit.bot
    with scene.home.store.write() as session:
        earlier = exchanges.lines(session, exchanges.name(asker.id, asked.id), scene.origin, last=RECALLED_LINES)
        exchanges.add(session, scene.origin, asker.id, asked.id, storable(question))
    lines = [
        history.Line(at=at, id=0, bot=speaker, label=history.label(scene.roster, speaker), text=text)
        for at, speaker, text in earlier
        if text != question
    ]
    known = replace(briefing.gather(scene, about=question, past=False), past=history.History(lines=lines))
    situation = briefing.render("asked", asker=asker.name, request=history.clip(kit.request, _REQUEST_BYTES))
    # Only the bot that the person spoke to may keep facts, set reminders or act outside.
    groups = {"web", "ask"} | (needs.groups("chat", question) & {"files"})
    answer = turn.speak(
        kit,
        known,
        question,
        str,
        purpose=f"answering {asker.id}",
        situation=situation,
        tools=groups,
        max_tokens=MAX_ANSWER_TOKENS,
    ).output.strip()
    with scene.home.store.write() as session:
        exchanges.add(session, scene.origin, asked.id, asker.id, storable(answer))
    return answer
