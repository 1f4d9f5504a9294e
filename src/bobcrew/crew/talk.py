"""Bots answering in a room. Each reply is stored, and can be delivered, as it arrives."""

from collections.abc import Sequence
from contextlib import closing

from sqlalchemy import bindparam, select

from bobcrew.bots import answering, needs, standing_in
from bobcrew.crew import access, briefs, projects, rooms
from bobcrew.crew.flow import Flow, Move, Phase
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import outbox, prompts
from bobcrew.runtime.errors import BadInput, NeedsAnswer
from bobcrew.runtime.models import choice
from bobcrew.runtime.outbox import SYSTEM, OutboxRow, Reply

MAX_BRIEF_CHARACTERS = 1500
RECENT_PROJECTS = 4
MAX_PROJECT_CHARACTERS = 600
_LATEST = (
    select(OutboxRow.bot, OutboxRow.answers)
    .filter_by(room=bindparam("room"))
    .order_by(OutboxRow.id.desc())
    .limit(bindparam("most"))
)


def answer(
    sitting: Sitting,
    bots: Sequence[str] | None,
    text: str,
    *,
    situation: str = "",
    mentioned: bool = False,
    then: Flow | None = None,
) -> None:
    """Have `bots`, or else all who are present, answer side by side. If all of them fail, so does this.

    `then` is stored with the reply.
    """
    scene = sitting.scene()
    bots = scene.present if bots is None else bots
    if not (sitting.home.settings.has_model or standing_in.possible(scene)):
        needs_a_model(sitting, "Answering that")
        return
    message, failures = sitting.message.id, []
    with sitting.home.store.read() as session:
        # Those who answered before the process was killed are not paid twice.
        latest = session.execute(_LATEST, {"room": sitting.room, "most": 2 * len(bots)})
        done = {bot for bot, answers in latest if answers == message}
    arriving = answering.together(
        scene,
        [bot for bot in bots if bot not in done],
        text,
        intent=sitting.intent,
        situation=situation if needs.is_greeting(text) else f"{situation}\n\n{recent(sitting)}".strip(),
        watch=sitting.listener.watch,
        mentioned=mentioned,
    )
    with closing(arriving):
        for arrived in arriving:
            if isinstance(arrived, answering.Failure):
                failures.append(arrived)
            else:
                done.add(arrived.bot)
            if done:
                _store(sitting, arrived if isinstance(arrived, Reply) else None, failures, then)
                failures.clear()
                sitting.listener.pause()
    if failures:
        raise failures[0].error
    sitting.settle()


def _store(sitting: Sitting, reply: Reply | None, failures: Sequence[answering.Failure], then: Flow | None) -> None:
    with sitting.writing() as session:
        if reply:
            outbox.post(session, sitting.room, reply, answers=sitting.message.id)
        for failure in failures:
            told = f"{sitting.roster.name_of(failure.bot)} could not answer. {access.in_words(sitting, failure.error)}"
            outbox.post(session, sitting.room, Reply(bot=SYSTEM, text=told))
        if then:
            rooms.save(session, sitting.room, Move(then))


def aside(sitting: Sitting, flow: Flow, bots: Sequence[str], text: str, *, mentioned: bool = False) -> None:
    """Answer something that is said beside an open flow, and then say what that still waits for."""
    answer(sitting, bots, text, situation=_situation(flow), mentioned=mentioned)
    if flow.queue or flow.phase is Phase.APPROVAL:
        asker = flow.queue[0].bot if flow.queue else outbox.LEADER
        again = flow.awaited if flow.queue else f"The brief for {flow.name} is waiting. {flow.awaited}"
        sitting.store(Move(flow, (Reply(bot=asker, text=again),)))


def recent(sitting: Sitting) -> str:
    """The latest projects, whose talk is in rooms of their own, for one who speaks of them elsewhere."""
    lines = []
    for kept in [one for one in projects.known(sitting) if one.flow.lasts][:RECENT_PROJECTS]:
        flow = kept.flow
        state = "delivered" if flow.built else "open" if flow.is_open else "closed"
        options = "".join(f" {place}. {one.name}: {one.summary}" for place, one in enumerate(flow.options, start=1))
        lines.append(f"- {flow.name} ({state}).{options}"[:MAX_PROJECT_CHARACTERS])
    return prompts.render("bobcrew.crew", "recent", projects="\n".join(lines)) if lines else ""


def offers(sitting: Sitting) -> str:
    """What the crew builds, for one who chats with it."""
    return prompts.render("bobcrew.crew", "chat", offers="; ".join(one.offers for one in sitting.workshops.values()))


def needs_a_model(sitting: Sitting, doing: str) -> None:
    missing = choice.missing(sitting.home.settings, doing)
    if sitting.is_a_guests:
        missing = BadInput(f"{doing} needs a model, and my owner has set none.")
    if isinstance(missing, NeedsAnswer):
        raise missing
    able = ", and ".join(one.offers for one in sitting.workshops.values() if not getattr(one, "needs_model", False))
    sitting.tell(f'{missing} Without one Bob can build {able}. Start with "build", "add" or "fix".')


def _situation(flow: Flow) -> str:
    brief = briefs.as_text(briefs.shown(flow.plan)) if flow.plan else flow.request.text
    return prompts.render(
        "bobcrew.crew",
        "aside",
        brief=brief[:MAX_BRIEF_CHARACTERS],
        state={
            Phase.APPROVAL: "The brief waits for their yes. Nothing of it has been built.",
            Phase.EXECUTION: "The work has begun and has not ended.",
            Phase.REVIEW: "The result is in the conversation above.",
        }.get(flow.phase, "The crew is still asking what they need. Nothing has been built."),
    )
