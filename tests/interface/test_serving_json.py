"""The JSON of the commands that serve, let people in, and move a home."""

import sys

import pytest

from bobcrew.crew import people
from support import postgres as postgresql
from support import systemd
from support.crew import answer_of
from support.served import started
from support.snapshot import hold

pytestmark = pytest.mark.slow


def test_the_json_of_serving_and_workers(bob, crew, seen):
    serving, _ = started(bob, "--port", "0", "--json")
    assert any("worker is ready" in line for line in serving.stderr)
    serving.terminate()
    seen.note(["serve"], answer_of(serving))
    worker = bob.start("worker", "--json")
    assert any("worker is ready" in line for line in worker.stderr)
    crew.task("a", "touch a; hold")
    seen("sprint run --detach")
    crew.held("a")
    seen("jobs workers", "sprint run --queue --detach", "status")
    crew.let_go()
    worker.terminate()
    seen.note(["worker"], answer_of(worker))
    hold("serving's json", seen)


def test_the_json_of_pairing_codes(home, seen, monkeypatch):
    monkeypatch.setenv("BOB_TELEGRAM__TOKEN", "1:a-dummy-token")
    with home.store.write() as session:
        code, _ = (people.knock(session, "telegram", sender, "Ann") for sender in "56")
    seen(f"channel approve {code}", "channel", "channel list")
    hold("pairing codes' json", seen)


@pytest.mark.skipif(sys.platform != "linux", reason="the stand-in is of systemd")
def test_the_json_of_the_service(home, seen, tmp_path, monkeypatch):
    systemd.stand_in(tmp_path / "manager", monkeypatch)
    seen("service install", "service", "service uninstall")
    hold("the service's json", seen)


@pytest.mark.used_home
def test_the_json_of_a_copy(seen, monkeypatch):
    seen("reminders add tomorrow call")
    monkeypatch.setenv("BOB_DATABASE_URL", url := postgresql.server().database())
    seen("store copy")
    postgresql.server().drop(url)
    hold("a copy's json", seen)
