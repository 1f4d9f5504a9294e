"""The commands that only tell: help, status and list, and the choice of designer."""

from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.channels.minecraft import builds, pending, wording
from bobcrew.channels.minecraft.players import Player
from bobcrew.runtime import decisions
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Job, Status
from bobcrew.runtime.minecraft_settings import Designer
from bobcrew.runtime.outbox import OutboxRow
from bobcrew.runtime.progress import Progress
from bobcrew.workshops.minecraft import routing
from bobcrew.workshops.minecraft.boxes import spelled
from bobcrew.workshops.minecraft.placement import history

LISTED_BUILDS = 3
LISTED_FILES = 15
HELP = """\
!build PROMPT or FILE, as in: !build a small cottage. Options: --at X,Y,Z, --dry-run, --export
I tell you the size and the site. Then say yes, no, "move 5 north", "left", "up 2", "here" or "rotate".
!build status, cancel, undo or resume: your own builds. !build list: those, and the gallery's files.
!builder v1: a model designs. !builder v2: built-in designs. !builder status: which you have."""
_DESIGNERS = {"model": "v1: a model designs whatever you describe", "parametric": "v2: built-in designs, with no model"}


def status(session: Session, player: Player) -> str:
    standing = player.standing(session)
    lines = [f"{job.title}: {_state(session, job)}" for job in pending.jobs(session, player)]
    if task := standing.task:
        lines.append(f'I am designing "{task.request.prompt}".' if task.request else "I am working out the new site.")
    elif (offer := standing.open_offer) and not pending.has_lapsed(session.get_one(OutboxRow, offer.told)):
        lines.append(f"{offer.plan.brief.goal}: waiting for your yes or no.")
    return "\n".join(lines or ["You have nothing under way.", *_built(session, player, 1, "Your last build")])


def latest_progress(session: Session, job: Job) -> Progress | None:
    measured = select(Progress).where(Progress.job == job.id, Progress.fraction.is_not(None))
    return session.scalars(measured.order_by(Progress.id.desc()).limit(1)).first()


def listing(session: Session, player: Player, gallery: list[Path]) -> str:
    names = sorted({path.name for path in gallery}, key=str.casefold)
    more = f", and {len(names) - LISTED_FILES} more" * (len(names) > LISTED_FILES)
    files = f"In the gallery: {', '.join(names[:LISTED_FILES])}{more}" if names else "The gallery has no files."
    return "\n".join([*(_built(session, player, LISTED_BUILDS, "Yours") or ["You have built nothing here."]), files])


def builder(home: Home, session: Session, player: Player, chosen: Designer | None) -> str:
    if chosen == "model" and not home.settings.has_model:
        return "Builder v1 needs a model, and the server's owner has set none. Builder v2 needs none."
    if chosen:
        player.keep(session, designer=chosen)
    return f"Your builder is {_DESIGNERS[player.standing(session).designer or routing.chosen_designer(home)]}."


def _state(session: Session, job: Job) -> str:
    if decisions.open_for(session, job.id):
        return "waiting for your answer. !build resume asks again."
    if queued := builds.place_in_line(session, job):
        return f"{queued}."
    if records.status(session, job) is not Status.RUNNING:
        return "waiting to go on. !build resume tries now." if job.runs else "about to start."
    event = latest_progress(session, job)
    return wording.progress(event) if event else "looking at the site."


def _built(session: Session, player: Player, most: int, heading: str) -> list[str]:
    return [
        f"{heading}: {row.title}, at {spelled(row.box.low)} ({history.status(session, row)})."
        for row in history.builds(session, server=player.server, requester=player.name)[:most]
    ]
