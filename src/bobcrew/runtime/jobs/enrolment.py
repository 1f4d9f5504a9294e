"""One worker's part in the team: it says what it lacks, and claims its share of the jobs that are due."""

import os
import time
import uuid
from collections.abc import Callable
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


class Dismissed(Refused):
    """The worker may take no more jobs."""


@dataclass(frozen=True, kw_only=True)
class Claim:
    job: Job
    hosted: bool
    """No other worker can take a hosted job, so it does not wait for a place."""


@dataclass(kw_only=True)
class Enrolment:
    fresh: Fresh
    places: int
    lacks: Lacks
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:12])
    _verdicts: dict[tuple[str, bool], tuple[float, str]] = field(default_factory=dict)

    @property
    def lease(self) -> str:
        return roster.WORKER_LEASE + self.id

    def enter(self) -> None:
        home = self.fresh.home
        with home.store.write() as session:
            roster.introduce(session, home)
            started = clock.now(session)
            session.merge(Worker(id=self.id, home=home.id, pid=os.getpid(), places=self.places, started=started))

    def claim(self) -> list[Claim]:
        """Its share of the due jobs, each marked as dispatched to it, for a new run."""
        home, store = self.fresh.home, self.fresh.home.store
        with store.read() as session:
            said, full = self._row(session).lacks, outages.lack_of_room(home.path)
            asked = [job for job in records.unfinished(session) if job.detached and (job.roams or full)]
            idle = [job for job in asked if not leases.is_held(session, job.lease)]
        if (verdicts := {job.id: full for job in idle} if full else self._look_at(idle)) != said:
            with store.write() as session:
                self._row(session).lacks = verdicts
        with store.read() as session:
            if not self._share(session):
                return []
        # Decided again under the write lock, so that two workers never claim one job.
        with store.write() as session:
            for claim in (claims := self._share(session)):
                job = claim.job
                job.runs, job.dispatched, job.worker = job.runs + 1, clock.now(session), self.id
        return claims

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

    def _share(self, session: Session) -> list[Claim]:
        store, jobs = self.fresh.home.store, records.unfinished(session)
        due = [job for job in jobs if routing.is_due(session, job, store.lease_seconds)]
        if not due:
            return []
        me, shared = self._row(session), store.is_shared
        hosted = [job for job in due if hosts.is_hosted(session, job.resource)]
        load = routing.load(session, [job for job in jobs if job not in due])
        shares = routing.share([job for job in due if job not in hosted], roster.live(session), load, shared=shared)
        mine = [job for job in due if shares.get(job.id) == self.id or job in hosted]
        return [
            Claim(job=job, hosted=job in hosted)
            for job in mine
            if routing.may_take(me, job, shared=shared) and (job.id in me.lacks or not job.roams)
        ]
