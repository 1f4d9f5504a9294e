from types import SimpleNamespace

import pytest

from bobcrew.runtime import decisions, leases
from bobcrew.runtime.jobs import records, stalls
from bobcrew.runtime.jobs.context import Suspended
from bobcrew.runtime.jobs.custody import taken_up


@pytest.mark.parametrize(("aside", "asking", "answered"), [(False, "ab", "ab"), (True, "b", "ba")])
@pytest.mark.both_databases
def test_a_job_that_steps_aside_for_an_answer_joins_the_line_at_the_back(home, aside, asking, answered):
    def line():
        with home.store.read() as session:
            return "".join(job.id for job in records.in_line(session, "server x"))

    with home.store.write() as session:
        for created, name in enumerate("ab"):
            fields = {"workshop": "w", "title": name, "plan": {}, "settings": {}, "created": created}
            records.submit(session, records.Job(id=name, resource="server x", **fields), queue=True)
    with taken_up(home, "a") as context, pytest.raises(Suspended):
        context.decide("key", "May I?", ("yes", "no"), aside=aside)
    assert line() == asking
    with taken_up(home, "a") as context:
        assert context.has_turn != aside
    with home.store.write() as session:
        decisions.open_for(session, "a").settle("yes")
    assert line() == answered


@pytest.mark.parametrize(("seconds", "stalled"), [(1.9, False), (2.1, True)])
@pytest.mark.both_databases
def test_a_job_has_a_moment_to_find_its_process(home, monkeypatch, seconds, stalled):
    with home.store.write() as session:
        session.add(records.Job(id="a", resource="server x", workshop="w", title="a", plan={}, settings={}))
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)

    def sleep(_):
        if clock.now:
            leases.take(home.store, "job a")
        clock.now = seconds

    clock.sleep = sleep
    monkeypatch.setattr(stalls, "time", clock)
    assert bool(stalls.stalled(home.store, "server x")) == stalled
