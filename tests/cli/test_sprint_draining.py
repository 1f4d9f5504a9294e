"""SIGTERM waits for a sprint's work, but not for a sprint that is only waiting."""

import time

import pytest

from bobcrew.runtime.jobs.records import Note
from support.bob import eventually

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("bobcrew.runtime.jobs.workers.ensure_one", lambda *_: None)
    monkeypatch.setenv("BOB_DRAIN_SECONDS", "3600")


def stops_after(bob, job, words):
    worker = bob.start("worker")
    eventually(lambda: any(words in line for line in bob("jobs", "show", job)["progress"]))
    worker.terminate()
    eventually(lambda: worker.poll() is not None)
    assert worker.returncode == 0
    assert bob("jobs", "show", job)["status"] == "interrupted"


def test_a_sprint_that_waits_out_a_usage_limit_does_not_keep_its_worker(bob, home, crew):
    crew.task("One")
    job = bob("sprint", "run", "--detach")["id"]
    with home.store.write() as session:
        session.add(Note(job=job, key="usage limit", value=f'{{"until": {time.time() + 3600}}}'))
    stops_after(bob, job, "t1: One")
    assert crew.calls == []


@pytest.mark.long
def test_nor_does_one_that_waits_for_a_merge(bob, crew):
    crew.task("One", "touch one", "--milestone", "1")
    crew.task("Two", "touch two", "--milestone", "2", "--after", "t1")
    bob("sprint", "run")
    stops_after(bob, bob("sprint", "run", "--queue", "--detach")["id"], "starts by itself")
    assert crew.calls == ["One"]
