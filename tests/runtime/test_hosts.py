import threading
import time

import pytest

from bobcrew.runtime import leases
from bobcrew.runtime.decisions import Decision
from bobcrew.runtime.jobs import engine, hosts, records
from bobcrew.runtime.jobs.custody import taken_up
from bobcrew.runtime.jobs.records import Job, Result, Status
from bobcrew.runtime.progress import Progress
from bobcrew.workshops import registry

RESOURCE = "server there"


@pytest.fixture
def job(home):
    """A foreground job, on a resource that a process on another machine hosts."""
    with home.store.write() as session:
        session.add(Job(id="hut", workshop="toys", title="A hut", plan={}, settings={}, resource=RESOURCE))
        name = hosts.HOST_LEASE + RESOURCE
        session.add(leases.LeaseRow(resource=name, holder="1:1:elsewhere", epoch=1, heartbeat=time.time() + 3600))
    return "hut"


def carried(home, job, *steps):
    """Carry a job, while the host takes one step for each line that is shown."""
    shown, steps = [], list(steps)

    def show(event):
        shown.append(event.text)
        if steps:
            with home.store.write() as session:
                steps.pop(0)(session)

    return *registry.carry(home, job, show), shown


def progress(session):
    assert session.get(Job, "hut").detached
    session.add(Progress(job="hut", text="Walls."))


def host_dies(session):
    session.get(leases.LeaseRow, hosts.HOST_LEASE + RESOURCE).holder = None


@pytest.mark.both_databases
def test_a_foreground_job_is_handed_over_and_followed_to_its_end(home, job):
    def finish(session):
        records.finish(session, session.get(Job, job), Result(ok=True, report="Built."))

    ended, status, shown = carried(home, job, progress, finish)
    assert (ended.result.report, status, shown[1:], ended.runs) == ("Built.", Status.DONE, ["Walls."], 0)


@pytest.mark.both_databases
def test_or_to_its_question_after_which_it_is_the_users_again(home, job):
    asking = carried(home, job, lambda session: session.add(Decision(job=job, key="k", question="?", options=["y"])))
    assert (asking[1], asking[0].detached) == (Status.WAITING, False)


@pytest.mark.both_databases
def test_an_interrupt_leaves_the_job_with_the_host_and_says_so(home, job):
    shown = []

    def show(event):
        shown.append(event.text)
        if len(shown) == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        registry.carry(home, job, show)
    assert shown[-1] == "The job goes on in `bob serve`. End it with `bob jobs cancel hut`."
    with home.store.read() as session:
        assert session.get(Job, job).detached


@pytest.mark.slow
@pytest.mark.both_databases
def test_the_follower_takes_over_from_a_host_that_dies(home, job, monkeypatch):
    monkeypatch.setattr(registry, "advance", lambda context: Result(ok=True, report="Built here."))
    ended, _, shown = carried(home, job, progress, host_dies)
    assert (ended.result.report, shown[-1]) == ("Built here.", "`bob serve` has stopped, so the job goes on here.")


@pytest.mark.both_databases
def test_no_other_process_can_take_a_hosted_job_up(home, job):
    with pytest.raises(hosts.Hosted), taken_up(home, job):
        pass


@pytest.mark.slow
@pytest.mark.both_databases
def test_another_worker_leaves_a_hosted_job_alone(home, job, monkeypatch):
    monkeypatch.setattr(engine, "POLL_SECONDS", 0.02)
    with home.store.write() as session:
        session.get(Job, job).detached = True
        session.add(Job(id="later", workshop="toys", title="Elsewhere", plan={}, settings={}, detached=True))
    closing = threading.Event()

    def advance(context):
        closing.set()
        return Result(ok=True, report="Built.")

    engine.work(home, advance, lambda: None, closing)
    with home.store.read() as session:
        assert [session.get(Job, each).runs for each in (job, "later")] == [0, 1]
