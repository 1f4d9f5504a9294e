"""Workers with separate homes, on one PostgreSQL."""

import signal
import time

import psutil
import pytest
from sqlalchemy import select, text

from bobcrew.bots.reminding import agenda
from bobcrew.runtime import leases, progress
from bobcrew.runtime.home import open_home
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs import records, workers
from bobcrew.runtime.jobs.notebook import noted
from bobcrew.runtime.outbox import OutboxRow
from support import chores
from support import postgres as postgresql
from support.bob import eventually, freeze, read_independently

pytestmark = pytest.mark.slow
BRIEF = {"BOB_LEASE_SECONDS": "3"}


@pytest.fixture(autouse=True)
def installed(postgres, bob, tmp_path, monkeypatch):
    chores.install(tmp_path, monkeypatch)
    yield
    chores.let_go()


def status(home, job):
    with home.store.read() as session:
        return records.status(session, records.find(session, job))


def ends(home, *jobs):
    return eventually(lambda: all(status(home, job) == "done" for job in jobs))


def held(home, title="roam hold"):
    job = chores.submit(home, title)
    eventually(lambda: chores.agents(job))
    return job


def queues_holding(home, job):
    query = text("SELECT count(*) FROM dbos.workflow_status WHERE status = 'ENQUEUED' AND workflow_uuid LIKE :job")
    with home.store.read() as session:
        return session.scalar(query, {"job": f"{job}-%"})


def is_gone(pid):
    return not psutil.pid_exists(pid)


def hears(process, words):
    return any(words in line for line in process.stderr)


def test_what_one_machine_built_is_read_on_another(postgres, bob, machine):
    built = bob("say", "build a small minecraft well", "--yes")
    other = machine("other")
    shown = other("jobs", "show", other("jobs")["jobs"][0]["id"])
    assert shown.file(".schem").is_relative_to(other.home)
    assert read_independently(shown.file(".schem")) == read_independently(built.file(".schem"))


def test_jobs_spread_over_the_workers_that_may_carry_them(bob, home, machine):
    a, b = machine("a", SAW="1", BOB_DAILY_BUDGET="3"), machine("b", BOB_DAILY_BUDGET="3")
    a.worker("--jobs", "4"), b.worker("--jobs", "2")
    spread = [chores.submit(home, f"roam hold {number}") for number in range(6)]
    own, stuck = chores.submit(home, "mine"), chores.submit(home, "roam need LATHE")
    eventually(lambda: all(map(chores.agents, spread)))
    listed = bob("jobs", "workers")["workers"]
    assert [(worker["places"], len(worker["jobs"])) for worker in listed] == [(4, 4), (2, 2)]
    where = {job["id"]: job["machine"] for job in bob("jobs")["jobs"]}
    assert all(where[job] == worker["machine"] for worker in listed for job in worker["jobs"])
    spread.insert(0, seventh := chores.submit(home, "roam"))
    eventually(lambda: queues_holding(home, seventh) == 2)
    assert chores.done(seventh) == []
    cancelled = spread.pop()
    assert bob("jobs", "cancel", cancelled)["status"] == "cancelled"
    eventually(lambda: is_gone(*chores.agents(cancelled)))
    chores.let_go()
    ends(home, *spread, picky := chores.submit(home, "roam spend need SAW"))
    assert [len(chores.done(job)) for job in spread] == [2] * 6
    assert chores.done(picky) == ["first a", "second a"]

    elsewhere = open_home(b.home)
    assert "cap is reached: $3.00" in bob("jobs", "follow", chores.submit(elsewhere, "spend"), code=1)["error"]
    elsewhere.store.close()

    why = {job["id"]: job["held_up"] for job in bob("jobs")["jobs"]}
    assert (why[stuck].count("LATHE is not set."), why[picky]) == (2, None)
    assert "which has no worker" in why[own]
    assert chores.done(own) == chores.done(stuck) == []
    assert bob("jobs", "cancel", stuck)["status"] == "cancelled"


def test_commands_elsewhere_leave_a_job_to_its_own_machine(bob, home, machine, monkeypatch):
    monkeypatch.setattr(workers.processes, "start_detached", lambda *how: started.append(how))
    a, started = machine("a"), []
    a.home.mkdir()
    theirs = open_home(a.home)
    titles = ("ask", "idle", "lost")
    asking, idle, lost = (chores.submit(theirs, title, detached=False) for title in titles)
    theirs.store.close()
    bob("jobs", "resume", asking)
    assert "It can run only on" in bob("jobs", "show", asking)["held_up"]
    assert bob("jobs", "cancel", idle)["status"] == "queued"
    assert bob("jobs", "cancel", lost, "--abandon")["status"] == "cancelled"
    assert started == []
    roaming = chores.submit(home, "roam")
    assert workers.ensure_one(home, roaming)

    a.worker()
    assert bob("jobs", "follow", asking, code=3)["options"] == ["yes", "no"]
    bob("jobs", "answer", asking, "yes")
    followed = bob("jobs", "follow", asking)
    assert (followed["status"], followed["steps"]) == ("done", 2)
    assert "The first step.\n" in followed.err
    assert bob("jobs", "follow", idle, code=1)["status"] == "cancelled"
    ends(home, roaming)
    assert chores.done(asking) == chores.done(roaming) == ["first a", "second a"]
    assert not workers.ensure_one(home, chores.submit(home, "roam again"))
    assert workers.ensure_one(home, chores.submit(home, "roam need LATHE"))
    assert workers.ensure_one(home, chores.submit(home, "mine"))
    assert len(started) == 3


def test_a_job_in_a_frozen_workers_queue_need_not_wait_for_its_lease(home, machine):
    frozen = machine("a", BOB_LEASE_SECONDS="3600").worker("--jobs", "1")
    held(home)
    job = chores.submit(home, "roam")
    eventually(lambda: queues_holding(home, job))
    freeze(frozen)
    machine("b", BOB_LEASE_SECONDS="3600").worker()
    ends(home, job)
    frozen.send_signal(signal.SIGCONT)
    chores.let_go()
    eventually(lambda: not queues_holding(home, job))
    assert chores.done(job) == ["first b", "second b"]


def test_a_frozen_worker_is_replaced_records_nothing_and_works_on(home, machine):
    frozen = machine("a", SAW="1", **BRIEF).worker()
    job = held(home)
    freeze(frozen)
    machine("b").worker()
    eventually(lambda: len(chores.agents(job)) == 2)
    frozen.send_signal(signal.SIGCONT)
    assert hears(frozen, f"Job {job} stops here")
    assert is_gone(chores.agents(job)[0])
    chores.let_go()
    ends(home, job, chores.submit(home, "roam need SAW"))
    assert chores.done(job) == ["first a", "first b", "second b"]
    assert len(progress.since(home.store, job)) == 3


def test_a_worker_that_freezes_inside_a_write_holds_the_team_up_only_briefly(home, machine):
    machine("b", **BRIEF).worker("--jobs", "1")
    bystander = held(home)
    frozen = machine("a", **BRIEF).worker()
    job = chores.submit(home, "roam lock")
    eventually(lambda: psutil.Process(frozen.pid).status() == psutil.STATUS_STOPPED)
    with home.store.write() as session:
        assert leases.is_held(session, f"job {bystander}")
    chores.let_go()
    ends(home, job, bystander)
    frozen.send_signal(signal.SIGCONT)
    assert hears(frozen, f"Job {job} stops here")
    with home.store.read() as session:
        assert noted(session, job, "frozen", bool) is None
    assert (chores.done(job), chores.done(bystander)) == (["first a", "first b", "second b"], ["first b", "second b"])


def test_sigterm_lets_a_step_finish_and_hands_the_rest_over(bob, home, machine):
    draining = machine("a").worker()
    job = held(home)
    draining.terminate()
    assert hears(draining, "Taking no more jobs")
    later = chores.submit(home, "roam")
    assert [(one["status"], one["places"]) for one in bob("jobs", "workers")["workers"]] == [("draining", 8)]
    chores.let_go()
    assert draining.wait() == 0
    machine("b").worker()
    ends(home, job, later)
    assert (chores.done(job), chores.done(later)) == (["first a", "second b"], ["first b", "second b"])


@pytest.mark.parametrize("seconds", ["3600", pytest.param("0.5", marks=pytest.mark.long)])
def test_a_second_sigterm_or_the_drains_end_stops_a_step(home, machine, seconds):
    draining = machine("a", BOB_DRAIN_SECONDS=seconds).worker()
    job = held(home)
    draining.terminate()
    assert hears(draining, "Taking no more jobs")
    if seconds == "3600":
        draining.terminate()
    assert draining.wait() == 0
    assert is_gone(*chores.agents(job))
    assert status(home, job) == "interrupted"


@pytest.mark.long
def test_a_step_that_will_not_stop_does_not_keep_a_worker_or_its_job(home, machine):
    worker = machine("a", BOB_DRAIN_SECONDS="0").worker()
    job = chores.submit(home, "roam deaf")
    eventually(lambda: chores.done(job))
    worker.terminate()
    assert worker.wait(60) == 0
    with home.store.read() as session:
        assert session.get(leases.LeaseRow, f"job {job}").holder is None


def test_a_job_waits_out_a_full_disk_and_a_worker_stops_for_a_newer_release(home, machine):
    worker = machine("a", **BRIEF).worker()
    ends(home, job := chores.submit(home, "roam nospace"))
    assert "A disk is full" in progress.since(home.store, job)[1].text
    with home.store.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    late = chores.submit(home, "roam")
    assert (worker.wait(), chores.done(late)) == (3, [])
    assert hears(worker, "A newer release")


def test_reminders_and_schedules_fire_once_among_the_workers(home, machine):
    machine("a", **BRIEF).worker(), machine("b", **BRIEF).worker()
    with home.store.write() as session:
        session.add_all(
            agenda.Reminder(room=f"r{n}", kind=agenda.REMINDER, text="rest", due=time.time()) for n in range(9)
        )
        session.add(agenda.Reminder(room="general", kind=agenda.SCHEDULE, text="Write a poem", due=time.time()))

    def stored(query):
        with home.store.read() as session:
            return session.scalars(query).all()

    eventually(lambda: not stored(select(agenda.Reminder)) and all(stored(select(Message.handled))))
    assert len(stored(select(Message))) == 1
    told = stored(select(OutboxRow.text))
    assert (told.count("Reminder: rest"), len(told)) == (9, 11)
    assert all(name.startswith("errands ") for name in stored(text("SELECT queue_name FROM dbos.workflow_status")))


@pytest.mark.long
@pytest.mark.parametrize("outlasts", [False, True], ids=["brief", "longer than a lease"])
def test_workers_and_their_jobs_survive_a_restart_of_the_database(machine, monkeypatch, tmp_path, outlasts):
    server = postgresql.Server()
    try:
        monkeypatch.setenv("BOB_DATABASE_URL", server.database())
        home, worker = open_home(tmp_path / "own"), machine("a", **BRIEF if outlasts else {}).worker()
        job = held(home)
        server.stop()
        if outlasts:
            eventually(lambda: is_gone(*chores.agents(job)))
        server.start()
        chores.let_go()
        ends(home, job, chores.submit(home, "roam"))
        assert chores.done(job) == ["first a"] * (1 + outlasts) + ["second a"]
        worker.terminate()
        assert worker.wait() == 0
    finally:
        server.close()


@pytest.mark.long
def test_a_silent_workers_jobs_are_adopted_within_a_minute(home, machine):
    """On one machine a death is noticed at once. A freeze is what the death of another machine looks like."""
    silent = machine("a").worker()
    running = held(home)
    freeze(silent)
    began, queued = time.monotonic(), chores.submit(home, "roam")
    with home.store.write() as session:
        job = records.find(session, queued)
        job.runs, job.dispatched, job.worker = 1, time.time(), records.find(session, running).worker
    machine("b").worker()
    eventually(lambda: len(chores.agents(running)) == 2 and chores.done(queued), seconds=60)
    print(f"Adopted after {time.monotonic() - began:.1f} s")
    assert chores.done(queued)[0] == "first b"
