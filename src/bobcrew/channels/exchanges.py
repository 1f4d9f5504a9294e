"""What comes of one message, in the same form for `bob say` and for the web API."""

from collections.abc import Sequence
from dataclasses import dataclass

from bobcrew.crew import answers, notices, rooms, turns
from bobcrew.crew.flow import Flow, Phase
from bobcrew.runtime import artifacts, outbox
from bobcrew.runtime.errors import BobError, Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs.records import Job, Status

COMMAND = "command"
"""The intent of a slash command."""


@dataclass(frozen=True, kw_only=True)
class Line:
    """A reply, with its artifacts as files on this machine."""

    bot: str
    text: str
    files: list[str]


@dataclass(frozen=True, kw_only=True)
class Exchange:
    intent: str
    flow: Flow
    declined: bool
    job: Status | None
    """How the last job that the message set going now stands."""

    def exit_code(self, *, must_finish: bool) -> int:
        """With `must_finish`, a question or brief that is left open counts as waiting for a decision."""
        if self.job is Status.FAILED:
            return BobError.exit_code
        open_ended = self.declined or self.flow.phase not in (Phase.IDLE, Phase.REVIEW)
        return Refused.exit_code if self.job is Status.WAITING or (must_finish and open_ended) else 0


@dataclass(frozen=True, kw_only=True)
class Report:
    """What `bob say --json` prints."""

    room: str
    intent: str
    phase: Phase
    replies: list[Line]
    files: list[str]
    options: list[str]


def line(home: Home, reply: outbox.Reply) -> Line:
    return Line(bot=reply.bot, text=reply.text, files=[str(artifacts.export(home, file)) for file in reply.files])


def report(room: str, intent: str, flow: Flow, lines: Sequence[Line]) -> Report:
    return Report(
        room=room,
        intent=intent,
        phase=flow.phase,
        replies=list(lines),
        files=list(dict.fromkeys(file for line in lines for file in line.files)),
        options=list(flow.queue[0].options) if flow.queue else [],
    )


def after_job(home: Home, job: Job, room: str, heard_in: str, *, served: bool = False) -> Flow:
    """Have the room told how a job that has come to rest stands. Returns the flow of the room `heard_in`."""
    with home.store.read() as session:
        reports_elsewhere = job.room not in rooms.family(session, room)
    if reports_elsewhere and served:
        # The room follows the job, and would be told in a moment anyway.
        notices.send(home)
    elif reports_elsewhere:
        answers.follow_up(home, job, heard_in)
    with turns.turn(home, room) as after:
        after.catch_up(heard_in if reports_elsewhere else str(job.room))
        return after.catch_up(heard_in)
