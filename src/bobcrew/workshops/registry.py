"""Finds the installed workshops, and connects their plans to jobs."""

import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path

from sqlalchemy.orm import Session

from bobcrew.runtime import crashes
from bobcrew.runtime.errors import BobError, Busy
from bobcrew.runtime.findings import Finding
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import hosts, records, roster, routing, stalls
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.custody import taken_up
from bobcrew.runtime.progress import Progress
from bobcrew.workshops.protocol import Plan, Workshop

GROUP = "bobcrew.workshops"


def installed(home: Home) -> dict[str, Workshop]:
    """Every workshop that loads. One that does not is reported, and costs the others nothing."""
    workshops = {}
    for name in sorted(_entries(tuple(sys.path)).names):
        try:
            workshops[name] = named(home, name)
        except BobError as error:
            logging.getLogger(__name__).warning("%s", error)
    return workshops


def named(home: Home, name: str) -> Workshop:
    try:
        return _maker(name)(home)
    except Exception as error:
        raise BobError(f"The workshop '{name}' cannot be loaded ({error!r}). Reinstall its package.") from error


@cache
def _entries(_import_path: tuple[str, ...]) -> EntryPoints:
    """Each look at the entry points reads a file of every installed package."""
    return entry_points(group=GROUP)


@cache
def _maker(name: str) -> Callable[[Home], Workshop]:
    maker: Callable[[Home], Workshop] = _entries(tuple(sys.path))[name].load()
    return maker


def submit(
    session: Session,
    home: Home,
    plan: Plan,
    approval: str,
    *,
    room: str | None = None,
    detached: bool = False,
    queue: bool = False,
) -> str:
    """Store an approved plan as a job, and return the job's id."""
    place = place_of(home, plan)
    job = records.Job(
        id=records.id_for(approval, plan.hash),
        workshop=plan.workshop,
        title=plan.brief.goal,
        plan=plan.model_dump(mode="json"),
        settings=home.settings.snapshot(),
        resource=plan.resource,
        place=str(place) if place else None,
        room=room,
        detached=detached,
        home=home.id,
        roams=home.store.is_shared and _roams(home, plan),
    )
    roster.introduce(session, home)
    records.submit(session, job, queue=queue or plan.queues)
    return job.id


def place_of(home: Home, plan: Plan) -> Path | None:
    """The folder that a plan concerns, if its workshop has a `place` method and names one."""
    # A plan whose workshop is gone can still be cancelled.
    with suppress(BobError):
        place: Path | None = getattr(named(home, plan.workshop), "place", lambda plan: None)(plan)
        return place
    return None


def needs_owner(home: Home, plan: Plan) -> bool:
    """Whether only an owner may start a plan. That is so unless its workshop says otherwise."""
    with suppress(BobError):
        return bool(getattr(named(home, plan.workshop), "needs_owner", lambda plan: True)(plan))
    return True


def _roams(home: Home, plan: Plan) -> bool:
    return bool(getattr(named(home, plan.workshop), "roams", lambda plan: False)(plan))


def lacks(home: Home, job: records.Job) -> str:
    """What this home lacks in order to carry a job that roams, in words. Empty if nothing."""
    # A job that nobody can carry must still be able to end.
    if job.cancelling and routing.is_own(home, job):
        return ""
    try:
        approved = replace(home, settings=home.settings.restored(job.settings))
        return str(getattr(named(approved, job.workshop), "lacks", lambda plan: "")(Plan.model_validate(job.plan)))
    except BobError as error:
        return str(error)
    except Exception as error:
        return crashes.report(error, home.path)


def can_carry(home: Home, job: records.Job) -> bool:
    """Whether a command may run the job here. In the job's own home, its workshop says what is wrong as it runs."""
    return routing.is_own(home, job) or (job.roams and not lacks(home, job))


def collect(home: Home, job: records.Job) -> None:
    """Let a workshop that has a `collect` method bring here what another home has made for this one."""
    with suppress(BobError):
        if job.roams:
            getattr(named(home, job.workshop), "collect", lambda job: None)(job)


def advance(context: Context) -> records.Result | None:
    return named(context.home, context.job.workshop).run(Plan.model_validate(context.job.plan), context)


def tend(home: Home) -> None:
    """Let each workshop that has a `tend` method look after its delivered work."""
    for workshop in installed(home).values():
        try:
            getattr(workshop, "tend", lambda: None)()
        except Exception as error:
            logging.getLogger(__name__).warning("%s", crashes.in_words(error, home.path))


def examine(home: Home) -> list[Finding]:
    """What each workshop that has an `examine` method finds of its set-up."""
    findings: list[Finding] = []
    for name, workshop in installed(home).items():
        try:
            findings += getattr(workshop, "examine", list)()
        except Exception as error:
            detail = str(error) if isinstance(error, BobError) else crashes.report(error, home.path)
            findings.append(Finding(name, "failed", detail))
    return findings


def carry(home: Home, job_id: str, show: Callable[[Progress], None]) -> tuple[records.Job, records.Status]:
    """Run a job for as long as it can go, here or in its resource's host, and return how it then stands."""

    def waiting(text: str) -> None:
        show(Progress(text=text))
        with home.store.read() as session:
            job = records.find(session, job_id)
        # One who asked to queue, as with a sprint's --queue, waits whatever happens.
        if job.plan.get("queues"):
            stalls.give_up_if_stalled(home.store, job)

    if _left_to_workers(home, job_id):
        show(Progress(text=f"Job {job_id} cannot run on this machine, so it is left to the team's workers."))
        return _standing(home, job_id)
    with home.store.read() as session:
        job = records.find(session, job_id)
        # A host that has only just started is not yet among the workers, and nothing is known against it.
        hosted = any(hosts.is_host(session, job.resource, worker.id) for worker in roster.live(session))
        why = routing.obstacle(session, job, shared=home.store.is_shared) if hosted else ""
    if why:
        show(Progress(text=why))
    while not hosts.follow(home.store, job_id, show):
        try:
            with taken_up(home, job_id, waiting=waiting) as context:
                # Imported only now that the job is taken up, so that other commands see it running at once.
                from bobcrew.runtime.jobs import engine

                engine.run_here(context, advance, show)
        except hosts.Hosted:
            continue
        except Busy:
            # Another process got there first, and the job's status says so.
            pass
        break
    return _standing(home, job_id)


def _left_to_workers(home: Home, job_id: str) -> bool:
    with home.store.read() as session:
        job = records.find(session, job_id)
        hosted = hosts.is_hosted(session, job.resource)
    if job.finished or hosted or can_carry(home, job):
        return False
    with home.store.write() as session:
        records.find(session, job_id).detached = True
    return True


def _standing(home: Home, job_id: str) -> tuple[records.Job, records.Status]:
    with home.store.read() as session:
        job = records.find(session, job_id)
        return job, records.status(session, job)
