"""Which worker gets a job, and what the workers leave behind."""

import errno
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from types import SimpleNamespace

import pytest
from sqlalchemy import event, select, update

from bobcrew.runtime import leases, stopping
from bobcrew.runtime.decisions import Decision
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import Fresh
from bobcrew.runtime.jobs import enrolment, hosts, outages, records, roster, routing
from bobcrew.runtime.jobs.enrolment import Dismissed, Enrolment
from bobcrew.runtime.jobs.records import Job, Result
from bobcrew.runtime.jobs.roster import Worker
from bobcrew.runtime.jobs.verdicts import Verdicts
from bobcrew.runtime.store import waiting
from support.bob import eventually


def add(home, *names, **fields):
    with home.store.write() as session:
        for name in names:
            records.submit(session, Job(id=name, workshop="w", title="", plan={}, settings={}, detached=True, **fields))


def enrolled(home, places=8):
    one = Enrolment(fresh=Fresh(home), places=places, verdicts=Verdicts(lambda home, job: ""))
    leases.take(home.store, one.lease)
    one.enter()
    return one


def wanted(one, *carried):
    return [job.id for job in one.look(carried).wanted]


def claimed(one):
    return [job.id for job in one.look(()).wanted if one.claim(job.id, job.runs + 1)]


def test_a_job_may_go_only_where_its_files_are_or_nothing_is_lacking():
    jobs = [Job(id="j", roams=True, home="a"), Job(id="k", home="b"), Job(id="m", home="gone")]
    team = [Worker(home="a", lacks={}), Worker(home="b", lacks={"j": "No saw."})]
    assert [[job.id for job in jobs if routing.may_take(one, job, shared=True)] for one in team] == [["j"], ["k"]]


@pytest.mark.parametrize(("more", "then"), [(-0.01, []), (0, ["a"])])
@pytest.mark.both_databases
def test_a_busy_worker_gives_the_others_a_head_start(home, monkeypatch, more, then):
    clock = SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr(enrolment, "time", clock)
    add(home, "a")
    busy = enrolled(home)
    assert wanted(busy, "other") == ["a"]
    assert (wanted(enrolled(home)), wanted(busy, "other")) == (["a"], [])
    clock.monotonic = lambda: enrolment.HEAD_START_SECONDS + more
    assert wanted(busy, "other") == then


@pytest.mark.both_databases
def test_a_worker_that_wakes_does_not_take_up_a_job_that_it_still_carries(home):
    add(home, "a", "b")
    assert wanted(enrolled(home), "a") == ["b"]


@pytest.mark.both_databases
def test_workers_that_claim_at_once_get_each_job_once(home):
    add(home, *"abcdef")
    team = [enrolled(home) for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        shares = [job for _ in range(3) for share in pool.map(claimed, team) for job in share]
    assert sorted(shares) == list("abcdef")


@pytest.mark.parametrize("change", [{"paused": True}, {"runs": 1}, {"finished": 1.0}, {"detached": False}])
@pytest.mark.both_databases
def test_a_job_that_changed_while_it_was_queued_is_not_claimed(home, change):
    add(home, "a")
    assert wanted(one := enrolled(home)) == ["a"]
    with home.store.write() as session:
        session.execute(update(Job).values(change))
    assert not one.claim("a", 1)


@pytest.mark.slow
@pytest.mark.both_databases
def test_jobs_wait_in_the_queue_once_each_and_one_that_was_begun_goes_first(home, monkeypatch):
    from dbos import DBOS

    from bobcrew.runtime.jobs import engine

    def queued():
        return sorted(one.workflow_id[:3] for one in DBOS.list_workflows(status="ENQUEUED"))

    def advance(context):
        order.append(context.job.id)
        if order == ["a"]:
            add(home, "b", "c", "d")
            eventually(lambda: queued() == ["b-1", "c-1", "d-1"])
            with home.store.write() as session:
                records.find(session, "d").runs = 1
            eventually(lambda: queued() == ["b-1", "c-1", "d-2"])
        if len(order) == 4:
            closing.set()
        return Result(ok=True, report="")

    monkeypatch.setattr(engine, "POLL_SECONDS", 0.02)
    add(home, "a")
    order, closing = [], threading.Event()
    engine.work(home, advance, list, closing, places=1)
    with home.store.read() as session:
        assert (order, {job.ending for job in session.scalars(select(Job))}) == (list("adbc"), {"done"})


@pytest.mark.slow
def test_a_place_that_comes_free_is_filled_without_waiting_for_the_next_round(home, monkeypatch):
    from bobcrew.runtime.jobs import engine

    def advance(context):
        if context.job.id == "a":
            add(home, "b")
        else:
            closing.set()
        return Result(ok=True, report="")

    monkeypatch.setattr(engine, "POLL_SECONDS", 3600)
    add(home, "a")
    worker = threading.Thread(target=engine.work, args=(home, advance, list, closing := threading.Event()))
    worker.start()
    try:
        assert closing.wait(60)
    finally:
        closing.set()
        worker.join()


@pytest.mark.slow
def test_a_job_that_gains_a_host_as_it_waits_in_the_queue_needs_no_place(home, monkeypatch):
    from dbos import DBOS

    from bobcrew.runtime.jobs import engine

    def advance(context):
        if context.job.id == "a":
            try:
                add(home, "b", resource="server x")
                eventually(lambda: DBOS.list_workflows(status="ENQUEUED"))
                with hosts.hold(home.store, "server x"):
                    eventually(lambda: ended, seconds=30)
            finally:
                closing.set()
        ended.append(context.job.id)
        return Result(ok=True, report="")

    monkeypatch.setattr(engine, "POLL_SECONDS", 0.02)
    add(home, "a")
    ended, closing = [], threading.Event()
    engine.work(home, advance, list, closing, places=1)
    assert ended == ["b", "a"]


@pytest.mark.slow
@pytest.mark.parametrize(("others", "rounds"), [(0, ["abc", "abc"]), (1, ["c", "ac", "abc"])])
def test_in_company_a_worker_queues_one_job_a_round(home, others, rounds):
    from dbos import DBOS

    from bobcrew.runtime.jobs import queues, workflows

    add(home, "a", "b")
    add(home, "c", runs=1)
    one, *_ = (enrolled(home) for _ in range(1 + others))
    # Its places are all taken, as far as this test goes: nothing registers the queue, so nothing leaves it.
    with workflows.launched(workflows.Launch(one.fresh, None, worker=one)):
        for queued in rounds:
            queues.offer(one.id, workflows.carry, one.look(()))
            assert "".join(sorted(workflow.workflow_id[0] for workflow in DBOS.list_workflows())) == queued


@pytest.mark.both_databases
def test_the_due_jobs_are_those_that_want_a_process_and_have_their_turn(home):
    for number, how in enumerate(product([False, True], repeat=5)):
        paused, cancelling, asks, running, behind = how
        with home.store.write() as session:
            common = {"workshop": "w", "title": "", "plan": {}, "settings": {}, "resource": f"server {number}"}
            session.add_all([Job(id=f"before {number}", created=1, **common)] * behind)
            session.add(Job(id=str(number), detached=True, paused=paused, cancelling=cancelling, **common))
            session.flush()
            session.add_all([Decision(job=str(number), key="k", question="?", options=[], asked=1)] * asks)
        if running:
            leases.take(home.store, f"job {number}")
    with home.store.read() as session:
        jobs = [job for job in records.unfinished(session) if job.detached and not leases.is_held(session, job.lease)]
        jobs = [job for job in jobs if records.status(session, job).wants_a_process]
        expected = [job for job in jobs if job.cancelling or not records.ahead_of(session, job)]
        assert (routing.due(session, records.unfinished(session), 30), len(expected)) == (expected, 9)


def test_a_look_takes_as_many_queries_for_many_jobs_as_for_few(home):
    def queries(first, last):
        for number in range(first, last):
            add(home, f"own {number}", resource=f"repository {number}")
            with home.store.write() as session:
                job = Job(id=str(number), workshop="w", title="", plan={}, settings={}, resource="server x")
                job.detached = True
                records.submit(session, job, queue=True)
        asked.clear()
        assert len(wanted(one)) == last + 1
        return len(asked)

    one, asked = enrolled(home), []
    with home.store.read() as session:
        event.listen(session.get_bind().engine, "before_cursor_execute", lambda *call: asked.append(call[2]))
    assert 0 < queries(0, 2) == queries(2, 20)


@pytest.mark.both_databases
def test_a_job_that_a_dead_worker_claimed_is_claimed_again(home):
    add(home, "a")
    first = enrolled(home)
    assert claimed(first) == ["a"]
    second = enrolled(home)
    assert claimed(first) == claimed(second) == []
    with home.store.write() as session:
        session.get(leases.LeaseRow, first.lease).heartbeat = 0
    assert claimed(second) == ["a"]


@pytest.mark.parametrize(("spare", "taken"), [(0, ["a"]), (-1, [])])
@pytest.mark.both_databases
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
@pytest.mark.both_databases
def test_a_worker_is_forgotten_after_a_long_silence(home, more, is_gone):
    one = enrolled(home)
    with home.store.write() as session:
        session.get(leases.LeaseRow, one.lease).heartbeat -= roster.FORGOTTEN_SECONDS + more
        assert roster.gone(session) == [one.id] * is_gone
        roster.forget(session, one.id)
    with pytest.raises(Dismissed, match="Start it again"):
        one.look(())


@pytest.mark.parametrize(("age", "renewed"), [(14, False), (16, True)])
@pytest.mark.both_databases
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
@pytest.mark.both_databases
def test_old_workflows_and_stopped_workers_are_cleared_out(home, monkeypatch):
    from dbos import DBOS, SetWorkflowID

    from bobcrew.runtime.jobs import engine, queues, workflows

    def advance(context):
        closing.set()
        return Result(ok=True, report="")

    def kept():
        queues.prune(home)
        return [workflow.workflow_id[:3] for workflow in DBOS.list_workflows()]

    add(home, "a")
    engine.work(home, advance, list, closing := threading.Event())
    with workflows.launched(workflows.Launch(Fresh(home), None)):
        assert (kept(), DBOS.list_queues()) == (["a-1"], [])
        monkeypatch.setattr(queues, "KEPT_SECONDS", -1)
        with home.store.write() as session:
            records.find(session, "a").finished = None
            assert session.scalars(select(Worker)).all() == []
        DBOS.register_queue("unheard")
        for job in "ab":
            with SetWorkflowID(f"{job}-2"):
                DBOS.enqueue_workflow("unheard", workflows.carry, job, 2)
        assert kept() == ["a-2"]


@pytest.mark.parametrize("places", [0, roster.MAX_PLACES + 1])
def test_a_worker_needs_a_sensible_number_of_places(bob, places):
    assert "from 1 to" in bob("worker", "--jobs", places, code=2)["error"]


@pytest.mark.slow
def test_a_worker_stops_for_a_sigterm_whose_interrupt_was_dropped_as_it_started(home, monkeypatch):
    from bobcrew.runtime.jobs import engine

    def advance(context):
        closing.set()
        return Result(ok=True, report="")

    monkeypatch.setattr(stopping, "heard", set())
    with pytest.raises(KeyboardInterrupt):
        stopping.interrupt(signal.SIGTERM, None)
    add(home, "a")
    engine.work(home, advance, list, closing := threading.Event())
    with home.store.read() as session:
        assert records.find(session, "a").runs == 0
