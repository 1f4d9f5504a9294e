"""What `bob jobs` does at the terminal, for an owner in a chat: "show job ID", "resume job ID" and "cancel job ID"."""

import re

from bobcrew.crew import access, notices, settling, standing
from bobcrew.crew.flow import Flow
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import decisions, outbox
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Status
from bobcrew.runtime.outbox import SYSTEM, Reply
from bobcrew.workshops import statuses, waiting

_ORDER = re.compile(r"\W*(?:bob jobs )?(show|resume|cancel) (?:job )?([0-9a-f]{10})\W*")


def take(sitting: Sitting, flow: Flow, text: str) -> bool:
    if not (sitting.message.channel and (order := _ORDER.fullmatch(text.lower()))):
        return False
    verb, name = order.groups()
    if sitting.is_a_guests:
        access.refuse(sitting, f"{verb} a job by its id")
        return True
    if not sitting.is_in_private:
        sitting.tell("Guests may read this room, so say that in a direct chat or on the web page.")
        return True
    sitting.routed(f"an order to {verb} job {name}.")
    sitting.intent = "task"
    with sitting.home.store.read() as session:
        job, decision = records.find(session, name), decisions.open_for(session, name)
    if job.result:
        with sitting.writing(settles=True) as session:
            told = f"Job {name} has {statuses.ending(session, sitting.home, job)}: {job.title}\n\n{job.result.report}"
            outbox.post(session, sitting.room, Reply(bot=SYSTEM, text=told, files=job.result.files))
    elif decision and verb != "cancel":
        settling.show(sitting, flow, "", [waiting.of_decision(job, decision)])
    elif verb == "show":
        sitting.tell(standing.of_job(sitting, name, by_command=True))
    else:
        _set_going(sitting, name, cancels=verb == "cancel")
    return True


def _set_going(sitting: Sitting, name: str, *, cancels: bool) -> None:
    with sitting.writing(settles=True) as session:
        job = records.find(session, name)
        job.paused, job.cancelling = False, job.cancelling or cancels
        if records.status(session, job) is not Status.RUNNING:
            sitting.carry(session, name)
        notices.follow(session, job, sitting.origin)
        told = f"I am stopping job {name}; what is finished is kept." if cancels else f"Job {name} goes on."
        outbox.post(session, sitting.room, Reply(bot=SYSTEM, text=told))
