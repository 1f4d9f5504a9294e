import subprocess
import threading

import pytest

from bobcrew.runtime import leases, processes
from bobcrew.runtime.errors import Busy
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.leases import LeaseLost, LeaseRow
from bobcrew.runtime.settings import LEASE_SECONDS
from support.bob import eventually


def heartbeat(home):
    with home.store.read() as session:
        return session.get(LeaseRow, "thing").heartbeat


@pytest.mark.both_databases
def test_one_holder_at_a_time_with_a_new_epoch_each(home):
    with leases.hold(home.store, "thing", job="abc") as first, pytest.raises(Busy, match="job abc"):
        leases.take(home.store, "thing")
    assert leases.take(home.store, "thing").epoch == first.epoch + 1


@pytest.mark.both_databases
def test_a_held_lease_is_renewed(home, monkeypatch):
    monkeypatch.setattr(home.store, "lease_seconds", 0.06)
    with leases.hold(home.store, "thing"):
        taken = heartbeat(home)
        assert eventually(lambda: heartbeat(home) > taken)


def test_a_holder_on_another_machine_lives_until_its_heartbeat_expires():
    row = LeaseRow(holder="1:1:elsewhere", heartbeat=0)
    assert row.is_live(LEASE_SECONDS)
    assert not row.is_live(LEASE_SECONDS + 0.1)


def test_a_dead_holder_on_this_machine_is_noticed_at_once():
    with subprocess.Popen(["sleep", "60"]) as holder:
        row = LeaseRow(holder=processes.identity(holder.pid), heartbeat=0)
        assert row.is_live(0)
        holder.kill()
    assert not row.is_live(0)


@pytest.mark.both_databases
def test_a_frozen_holder_can_write_nothing_once_it_is_replaced(home):
    job = records.Job(id="a", workshop="toy", title="", plan={}, settings={})
    with home.store.write() as session:
        records.submit(session, job)
    context = Context(home=home, job=job, leases=[leases.take(home.store, "thing")], closing=threading.Event())
    assert context.once("step", int, lambda: 0) == context.once("step", int, lambda: 1) == 0
    with home.store.write() as session:
        session.get(LeaseRow, "thing").heartbeat = 0
    leases.take(home.store, "thing")
    for action in (context.check, lambda: context.progress("late"), lambda: context.once("next", int, lambda: 1)):
        with pytest.raises(LeaseLost):
            action()
