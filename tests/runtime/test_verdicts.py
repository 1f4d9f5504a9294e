"""A worker's looks at what it lacks, which may hang."""

import threading
from types import SimpleNamespace

import pytest

from bobcrew.runtime.jobs import verdicts
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.jobs.verdicts import Verdicts
from support.bob import eventually

HOME = SimpleNamespace(store=SimpleNamespace(lease_seconds=30))


@pytest.fixture
def judge(monkeypatch):
    """A look at a job whose id begins with `slow` lasts until the test ends."""

    def lacks(home, job):
        one.looked.append(job.id)
        if job.id.startswith("slow"):
            over.wait()
        return f"look {one.looked.count(job.id)}"

    monkeypatch.setattr(verdicts, "BRIEF_SECONDS", 0)
    one, over = Verdicts(lacks), threading.Event()
    one.looked = []
    yield one
    over.set()


def test_a_server_that_hangs_holds_up_only_its_own_jobs(judge):
    jobs = [*(Job(id=f"slow {number}", resource="server x") for number in range(9)), Job(id="quick")]
    assert eventually(lambda: judge.on(HOME, jobs)) == {"quick": "look 1"}
    assert eventually(lambda: len(judge.looked) == 2 and sorted(judge.looked)) == ["quick", "slow 0"]


def test_only_so_many_looks_are_under_way_and_a_job_that_was_begun_gets_one(judge):
    jobs = [Job(id=f"slow {number}", runs=number == 8) for number in range(9)]
    before = set(threading.enumerate())
    assert judge.on(HOME, jobs) == judge.on(HOME, jobs) == {}
    assert len(set(threading.enumerate()) - before) == verdicts.LOOKS_AT_ONCE
    eventually(lambda: "slow 8" in judge.looked)


@pytest.mark.parametrize(("age", "verdict"), [(30, "look 1"), (31, "look 2")])
def test_a_verdict_lasts_as_long_as_a_lease(judge, monkeypatch, age, verdict):
    monkeypatch.setattr(verdicts, "time", clock := SimpleNamespace(monotonic=lambda: 0))
    monkeypatch.setattr(verdicts, "BRIEF_SECONDS", 60)
    assert judge.on(HOME, [Job(id="a")]) == {"a": "look 1"}
    clock.monotonic = lambda: age
    assert judge.on(HOME, [Job(id="a")]) == {"a": verdict}


def test_a_job_that_ran_meanwhile_or_is_being_cancelled_gets_a_new_look(judge, monkeypatch):
    monkeypatch.setattr(verdicts, "BRIEF_SECONDS", 60)
    rounds = [[Job(id="a")], [], [Job(id="a")], [Job(id="a", cancelling=True)]]
    assert [judge.on(HOME, jobs).get("a") for jobs in rounds] == ["look 1", None, "look 2", "look 3"]
