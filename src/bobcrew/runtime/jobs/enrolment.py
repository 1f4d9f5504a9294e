"""One worker's part in the team: it says what it lacks, and which of the jobs that are due it could carry."""

import os
import time
import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from sqlalchemy.orm import Session

from bobcrew.runtime import leases
from bobcrew.runtime.errors import Refused
from bobcrew.runtime.home import Fresh
from bobcrew.runtime.jobs import hosts, outages, records, roster, routing
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.jobs.roster import Worker
from bobcrew.runtime.jobs.verdicts import Verdicts
from bobcrew.runtime.store import clock, database

HEAD_START_SECONDS = 1.0
"""How long a worker that has work leaves a job to the others, so that an idle one gets it."""


class Dismissed(Refused):
    """The worker may take no more jobs."""


@dataclass(frozen=True, kw_only=True)
class Outlook:
    wanted: list[Job]
    """Those that were begun come first."""
    hosted: set[str]
    """No other worker can take a hosted job, so it does not wait for a place."""
    runs: set[str]
    """The next run of every unfinished job."""
    in_company: bool


@dataclass(kw_only=True)
class Enrolment:
    fresh: Fresh
    places: int
    verdicts: Verdicts
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    _seen: dict[str, float] = field(default_factory=dict)
    """When it first wanted each run."""

    @property
    def lease(self) -> str:
        return roster.WORKER_LEASE + self.id

    def enter(self) -> None:
        home = self.fresh.home
        with home.store.write() as session:
            roster.introduce(session, home)
            started = clock.now(session)
            session.merge(Worker(id=self.id, home=home.id, pid=os.getpid(), places=self.places, started=started))

    def look(self, carried: Collection[str]) -> Outlook:
        """A job that it carries seems due after a freeze, until its lease is renewed or that run has stopped."""
        self._say_what_it_lacks()
        with self.fresh.home.store.read() as session:
            jobs = records.unfinished(session)
            wanted = [job for job in self._wanted(session, jobs) if job.id not in carried]
            resources = hosts.hosted(session) if wanted else {}
            in_company = bool(wanted) and len(roster.live(session)) > 1
        now, hosted = time.monotonic(), {job.id for job in wanted if job.resource in resources}
        self._seen = {job.next_run: self._seen.get(job.next_run, now) for job in wanted}
        if carried and in_company:
            wanted = [job for job in wanted if job.id in hosted or now - self._seen[job.next_run] >= HEAD_START_SECONDS]
        wanted.sort(key=lambda job: not job.runs)
        return Outlook(wanted=wanted, hosted=hosted, runs={job.next_run for job in jobs}, in_company=in_company)

    def claim(self, job_id: str, run: int) -> bool:
        """False if another process began that run first, or the job is no longer wanted."""
        with self.fresh.home.store.write() as session:
            job = records.find(session, job_id)
            if won := job.runs + 1 == run and job in self._wanted(session, records.unfinished(session)):
                job.runs, job.dispatched, job.worker = run, clock.now(session), self.id
        return won

    def take_no_more(self) -> None:
        with self.fresh.home.store.write() as session:
            if row := session.get(Worker, self.id):
                row.draining = True

    def _row(self, session: Session) -> Worker:
        if not database.is_current(session):
            raise Dismissed(
                "A newer release of bobcrew has upgraded the database, so this worker stops. Upgrade bobcrew."
            )
        if (row := session.get(Worker, self.id)) is None:
            raise Dismissed("This worker was silent for so long that the others have forgotten it. Start it again.")
        return row

    def _say_what_it_lacks(self) -> None:
        home = self.fresh.home
        with home.store.read() as session:
            said, full = self._row(session).lacks, outages.lack_of_room(home.path)
            asked = [job for job in records.unfinished(session) if job.detached and (job.roams or full)]
            running = set(leases.held(session, records.JOB_LEASE)) if asked else set()
        idle = [job for job in asked if job.lease not in running]
        if (verdicts := {job.id: full for job in idle} if full else self.verdicts.on(home, idle)) != said:
            with home.store.write() as session:
                self._row(session).lacks = verdicts

    def _wanted(self, session: Session, jobs: Sequence[Job]) -> list[Job]:
        me, store = self._row(session), self.fresh.home.store
        return [
            job
            for job in routing.due(session, jobs, store.lease_seconds)
            if routing.may_take(me, job, shared=store.is_shared) and (job.id in me.lacks or not job.roams)
        ]
