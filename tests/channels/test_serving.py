import threading

import pytest

from bobcrew.channels import retrying, serving
from bobcrew.channels.retrying import FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS, STEADY_SECONDS, next_wait
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.jobs import engine, workers
from support.bob import eventually
from support.served import served


class Flaky:
    def __init__(self, name, *errors):
        self.name, self.errors, self.up, self.stopped = name, list(errors), threading.Event(), False

    def run(self, stopping):
        if self.errors:
            raise self.errors.pop(0)
        self.up.set()
        self.stopped = stopping.wait()


def test_a_failing_channel_is_started_again_and_the_others_go_on(home, monkeypatch, caplog):
    monkeypatch.setattr(retrying, "FIRST_WAIT_SECONDS", 0.001)
    channels = [Flaky("Mail", *[BobError("No route.")] * 3, KeyError("stamp")), Flaky("Radio")]
    with serving.running(home, channels):
        eventually(lambda: all(channel.up.is_set() for channel in channels))
    assert all(channel.stopped for channel in channels)
    assert caplog.text.count("Mail is down, and Bob keeps trying. No route.") == 1
    assert "KeyError: 'stamp'" in (home.path / "logs" / "crash.log").read_text()


def test_waits_double_up_to_the_longest_and_start_afresh_after_a_steady_run():
    waits = [0.0]
    for _ in range(8):
        waits.append(next_wait(waits[-1], ran=STEADY_SECONDS - 1))
    assert waits[1:] == [1, 2, 4, 8, 16, 32, LONGEST_WAIT_SECONDS, LONGEST_WAIT_SECONDS]
    assert next_wait(LONGEST_WAIT_SECONDS, ran=STEADY_SECONDS) == FIRST_WAIT_SECONDS


@pytest.mark.slow
def test_with_no_channel_it_says_how_to_add_one_and_is_a_worker_until_interrupted(bob, monkeypatch):
    counted = []

    def due(me, launch):
        counted.append(workers.running(me.fresh.home))
        raise KeyboardInterrupt

    monkeypatch.setattr(engine, "_queue_jobs", due)
    ran = bob("serve", "--port", 0)
    assert (ran.json, "bob mc server add" in ran.err, counted) == ({"stopped": True}, True, [1])


@pytest.mark.slow
def test_a_job_gets_a_password_that_was_saved_after_the_start(bob, home, rcon, monkeypatch):
    monkeypatch.delenv("BOB_RCON_PASSWORD")
    with served(worker=True) as client:
        eventually(lambda: workers.running(home))
        saved = f'[minecraft.servers.home]\nrcon = "{rcon.address}"\npassword = "{rcon.password}"\n'
        (bob.home / "config.toml").write_text(saved)
        told = client.say("build a minecraft stone cube 3x3x3 at 0 64 0", yes=True).texts
    assert "I read the world back" in "\n".join(told)
