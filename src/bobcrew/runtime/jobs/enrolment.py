"""One worker's part in the team: it says what it lacks, and which of the jobs that are due it could carry."""

import os
import time
import uuid
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from sqlalchemy.orm import Session

from bobcrew.runtime import leases
from bobcrew.runtime.errors import Refused
from bobcrew.runtime.home import Fresh, Home
from bobcrew.runtime.jobs import hosts, outages, records, roster, routing
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.jobs.roster import Worker
from bobcrew.runtime.store import clock, database

Lacks = Callable[[Home, Job], str]
HEAD_START_SECONDS = 1.0
"""How long a worker that has work leaves a job to the others, so that an idle one gets it."""


class Dismissed(Refused):
    """The worker may take no more jobs."""


@dataclass(frozen=True, kw_only=True)
class Outlook:
    wanted: list[Job]
    hosted: set[str]
    """No other worker can take a hosted job, so it does not wait for a place."""
    runs: set[str]
    """The next run of every unfinished job."""


@dataclass(kw_only=True)
class Enrolment:
    fresh: Fresh
    places: int
    lacks: Lacks
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    _verdicts: dict[tuple[str, bool], tuple[float, str]] = field(default_factory=dict)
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
            me, jobs = self._row(session), records.unfinished(session)
            wanted = [job for job in jobs if job.id not in carried and self._wants(session, me, job)]
            hosted = {job.id for job in wanted if hosts.is_hosted(session, job.resource)}
            yields = carried and wanted and len(roster.live(session)) > 1
        now = time.monotonic()
        self._seen = {job.next_run: self._seen.get(job.next_run, now) for job in wanted}
        if yields:
            wanted = [job for job in wanted if job.id in hosted or now - self._seen[job.next_run] >= HEAD_START_SECONDS]
        return Outlook(wanted=wanted, hosted=hosted, runs={job.next_run for job in jobs})

    def claim(self, job_id: str, run: int) -> bool:
        """False if another process began that run first, or the job is no longer wanted."""
        with self.fresh.home.store.write() as session:
            job = records.find(session, job_id)
            if won := job.runs + 1 == run and self._wants(session, self._row(session), job):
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
            idle = [job for job in asked if not leases.is_held(session, job.lease)]
        if (verdicts := {job.id: full for job in idle} if full else self._look_at(idle)) != said:
            with home.store.write() as session:
                self._row(session).lacks = verdicts

    def _look_at(self, jobs: list[Job]) -> dict[str, str]:
        """A look may run a program or call a server, so its verdict is kept for as long as a lease lasts."""
        home, before, self._verdicts = self.fresh.home, self._verdicts, {}
        for job in jobs:
            kept = before.get(key := (job.id, job.cancelling))
            if kept is None or time.monotonic() - kept[0] > home.store.lease_seconds:
                verdict = self.lacks(home, job)
                kept = time.monotonic(), verdict
            self._verdicts[key] = kept
        return {job: verdict for (job, _), (_, verdict) in self._verdicts.items()}

    def _wants(self, session: Session, me: Worker, job: Job) -> bool:
        store = self.fresh.home.store
        return (
            routing.may_take(me, job, shared=store.is_shared)
            and (job.id in me.lacks or not job.roams)
            and routing.is_due(session, job, store.lease_seconds)
        )
