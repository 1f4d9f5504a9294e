"""Which worker gets a job, and what the workers leave behind."""

import errno
import os
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from sqlalchemy import select

from bobcrew.runtime import leases
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import Fresh
from bobcrew.runtime.jobs import outages, records, roster, routing
from bobcrew.runtime.jobs.enrolment import Dismissed, Enrolment
from bobcrew.runtime.jobs.records import Job, Result
from bobcrew.runtime.jobs.roster import Worker
from bobcrew.runtime.store import waiting


def worker(name, places=8, draining=False, **lacks):
    return Worker(id=name, home=name, places=places, draining=draining, lacks=lacks)


def shared_out(jobs, workers, **load):
    return routing.share(jobs, workers, load, shared=True)


def add(home, *names, **fields):
    with home.store.write() as session:
        for name in names:
            records.submit(session, Job(id=name, workshop="w", title="", plan={}, settings={}, detached=True, **fields))


def enrolled(home, places=8):
    one = Enrolment(fresh=Fresh(home), places=places, lacks=lambda home, job: "")
    leases.take(home.store, one.lease)
    one.enter()
    return one


def claimed(one):
    return [claim.job.id for claim in one.claim()]


def test_jobs_go_to_the_least_busy_worker_with_a_place():
    jobs = [Job(id=str(number), roams=True, home="x") for number in range(7)]
    workers = [worker("a"), worker("b"), worker("c", places=1), worker("d", draining=True)]
    assert Counter(shared_out(jobs, workers, a=2).values()) == {"a": 2, "b": 4, "c": 1}
    assert shared_out(jobs, [worker("a", places=2)], a=2) == {}


def test_a_job_goes_only_where_it_may_and_rather_where_its_files_are():
    jobs = [Job(id="j", roams=True, home="a", carrier="b"), Job(id="k", home="b"), Job(id="m", home="gone")]
    assert shared_out(jobs, [worker("a"), worker("b")]) == {"j": "b", "k": "b"}
    assert shared_out(jobs, [worker("a"), worker("b", j="No saw.")], a=5) == {"j": "a", "k": "b"}


def test_workers_that_claim_at_once_get_each_job_once(home):
    add(home, *"abcdef")
    team = [enrolled(home) for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        shares = [job for _ in range(3) for share in pool.map(claimed, team) for job in share]
    assert sorted(shares) == list("abcdef")


def test_a_job_in_a_dead_workers_queue_is_claimed_again(home):
    add(home, "a")
    first = enrolled(home)
    assert claimed(first) == ["a"]
    second = enrolled(home)
    assert claimed(first) == claimed(second) == []
    with home.store.write() as session:
        session.get(leases.LeaseRow, first.lease).heartbeat = 0
    assert claimed(second) == ["a"]


@pytest.mark.parametrize(("spare", "taken"), [(0, ["a"]), (-1, [])])
def test_a_worker_with_a_full_disk_takes_nothing_and_says_so(home, monkeypatch, spare, taken):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=outages.LEAST_FREE_BYTES + spare))
    add(home, "a")
    assert claimed(enrolled(home)) == taken
    with home.store.read() as session:
        assert ("is full" in routing.held_up(session, records.find(session, "a"), shared=False)) == (not taken)


def test_a_full_disk_is_known_by_its_number_its_cause_or_its_words():
    wrapped = BobError("Cannot save.")
    wrapped.__cause__ = OSError(errno.EDQUOT, "")
    assert outages.is_full_disk(wrapped)
    assert outages.is_full_disk(BobError(f"git: {os.strerror(errno.ENOSPC)}"))
    assert not outages.is_full_disk(OSError(errno.EACCES, "Permission denied"))


@pytest.mark.parametrize(("lease", "idle"), [(9, 5), (11, 5.5), (29, 14.5), (31, 15)])
def test_a_transaction_may_stand_still_for_half_a_lease_within_bounds(lease, idle):
    assert waiting.idle_seconds(lease) == idle


@pytest.mark.parametrize(("more", "is_gone"), [(-60, False), (60, True)])
def test_a_worker_is_forgotten_after_a_long_silence(home, more, is_gone):
    one = enrolled(home)
    with home.store.write() as session:
        session.get(leases.LeaseRow, one.lease).heartbeat -= roster.FORGOTTEN_SECONDS + more
        assert roster.gone(session) == [one.id] * is_gone
        roster.forget(session, one.id)
    with pytest.raises(Dismissed, match="Start it again"):
        one.claim()


@pytest.mark.parametrize(("age", "renewed"), [(14, False), (16, True)])
def test_a_lease_that_is_half_over_is_renewed_before_a_change_outside(home, age, renewed):
    lease = leases.take(home.store, "thing")
    with home.store.write() as session:
        lease.fence(session).heartbeat = old = time.time() - age
    with home.store.read() as session:
        lease.confirm(session)
    with home.store.read() as session:
        assert (lease.fence(session).heartbeat > old) == renewed


@pytest.mark.slow
@pytest.mark.parametrize("skew", [-3600, 3600])
def test_a_machines_clock_has_no_say_in_a_lease(postgres, home, monkeypatch, skew):
    leases.take(home.store, "theirs")
    monkeypatch.setattr(time, "time", lambda real=time.time: real() + skew)
    leases.take(home.store, "mine").renew()
    with home.store.read() as session:
        assert leases.is_held(session, "theirs")
        mine, theirs = (session.get(leases.LeaseRow, name).heartbeat for name in ("mine", "theirs"))
    assert 0 <= mine - theirs < 600


@pytest.mark.slow
def test_old_workflows_and_stopped_workers_are_cleared_out(home, monkeypatch):
    from dbos import DBOS

    from bobcrew.runtime.jobs import engine, queues

    def advance(context):
        closing.set()
        return Result(ok=True, report="")

    def kept():
        queues.prune(home)
        return [workflow.workflow_id for workflow in DBOS.list_workflows()]

    add(home, "a")
    engine.work(home, advance, list, closing := threading.Event())
    with engine._launched(engine._Launch(Fresh(home), None), []):
        assert (kept(), DBOS.list_queues()) == (["a-1"], [])
        monkeypatch.setattr(queues, "KEPT_SECONDS", -1)
        with home.store.write() as session:
            records.find(session, "a").finished = None
            assert session.scalars(select(Worker)).all() == []
        with leases.hold(home.store, "job a"):
            assert kept() == ["a-1"]
        assert kept() == []


@pytest.mark.parametrize("places", [0, roster.MAX_PLACES + 1])
def test_a_worker_needs_a_sensible_number_of_places(bob, places):
    assert "from 1 to" in bob("worker", "--jobs", places, code=2)["error"]
