"""What Bob waits to hear from a player: a verdict on an offer, and the answer to a job's question."""

import time
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.channels.minecraft.players import Player
from bobcrew.runtime import decisions
from bobcrew.runtime.decisions import Decision
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.notebook import notes
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.outbox import OutboxRow
from bobcrew.workshops.minecraft.placement.job import standing

LAPSE_SECONDS = 600.0
"""After this, a yes is likelier to be meant for another player."""


@dataclass(frozen=True)
class Question:
    job: Job
    decision: Decision
    told: OutboxRow
    text: str
    final: bool
    """Whether what it asks for cannot be undone."""


def jobs(session: Session, player: Player) -> list[Job]:
    """The player's unfinished ones, oldest first."""
    return [job for job in records.unfinished(session) if job.room == player.room and not job.cancelling]


def questions(session: Session, player: Player) -> list[Question]:
    """The one that was told last comes first."""
    found = []
    for job in jobs(session, player):
        if decision := decisions.open_for(session, job.id):
            rows = select(OutboxRow).where(OutboxRow.room == player.room, OutboxRow.text == decision.prompt)
            told = session.scalars(rows.order_by(OutboxRow.id.desc()).limit(1)).one()
            asked = notes(session, job.id, decision.key, standing.Question)[decision.key]
            found.append(Question(job, decision, told, asked.text, final=asked.needs != "overwrite"))
    return sorted(found, key=lambda question: -question.told.id)


def rows(session: Session, player: Player) -> list[OutboxRow]:
    """The replies that await an answer."""
    offer = player.standing(session).open_offer
    offered = [session.get_one(OutboxRow, offer.told)] if offer else []
    return offered + [question.told for question in questions(session, player)]


def has_lapsed(told: OutboxRow) -> bool:
    return told.delivered is not None and time.time() - told.delivered > LAPSE_SECONDS
