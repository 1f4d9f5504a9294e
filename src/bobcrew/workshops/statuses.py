"""How a job stands, for people. Programs get its `Status`, where a job that ended for an approval has failed."""

from contextlib import suppress

from sqlalchemy.orm import Session

from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Job, Status
from bobcrew.workshops import registry

AWAITING, ENDED = "waits for approval", "ended"


def in_words(session: Session, home: Home, job: Job) -> str:
    status = records.status(session, job)
    if not (status is Status.FAILED and job.result and job.result.held):
        return status
    with suppress(BobError):
        if getattr(registry.named(home, job.workshop), "awaits_approval", lambda session, job: False)(session, job):
            return AWAITING
    return ENDED


def ending(session: Session, home: Home, job: Job) -> str:
    """Such as "ended (done)"."""
    words = in_words(session, home, job)
    return ENDED + f" ({words})" * (words != ENDED)
