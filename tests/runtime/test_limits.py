"""Sizes and times of the runtime that no test of a feature comes near."""

import plistlib
import runpy
import subprocess
import threading
import time
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from sqlalchemy.exc import DBAPIError

from bobcrew.runtime import encoder_files, files, leases, processes, reasons, secrets
from bobcrew.runtime.autostart import units
from bobcrew.runtime.channel_settings.email import Email
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.processes import groups
from bobcrew.runtime.store import waiting
from support.model_server import Slow


def test_the_largest_settings_file(tmp_path):
    (path := tmp_path / "config.toml").write_text("#" * files.MAX_TOML_BYTES)
    assert len(files.read_settings(path)) == files.MAX_TOML_BYTES
    path.write_text("#" * (files.MAX_TOML_BYTES + 1))
    with pytest.raises(BadInput, match="too large"):
        files.read_settings(path)


def test_the_shortest_secret_that_is_blanked(monkeypatch):
    monkeypatch.setenv("ONE_TOKEN", secret := "1" * secrets.SHORTEST_SECRET)
    monkeypatch.setenv("OTHER_TOKEN", short := "2" * (secrets.SHORTEST_SECRET - 1))
    assert secrets.redact(f"{secret} {short}") == f"*** {short}"


def test_a_logged_reason_is_cut(home):
    longest = "x" * reasons.MAX_CHARACTERS
    reasons.log(home, reasons.Kind.ACTED, longest, f"{longest}x")
    with home.store.read() as session:
        assert [(row.what, row.why) for row in session.query(reasons.Reason)] == [(longest, longest)]


@pytest.mark.slow
def test_an_answer_that_never_falls_silent_still_has_an_end(bob, model, monkeypatch):
    monkeypatch.setattr("bobcrew.runtime.models.client.ANSWER_SECONDS", 0.2)
    model.script(Slow("a\n" * 200, pause=0.05))
    assert "timed out after 0.2 s" in bob.say("hello", code=1)["error"]


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
def test_the_encoders_download_sets_its_own_end_first():
    with mock.patch("threading.Timer", side_effect=SystemExit) as timer, pytest.raises(SystemExit):
        runpy.run_module(encoder_files.__name__, run_name="__main__")
    assert timer.call_args.args[0] == encoder_files.DOWNLOAD_SECONDS


def test_a_lease_is_renewed_several_times_before_it_would_expire():
    lease, done = mock.Mock(store=SimpleNamespace(lease_seconds=30)), mock.Mock(**{"wait.side_effect": [False, True]})
    leases._beat(lease, done)
    assert (lease.renew.call_count, done.wait.call_args.args) == (1, (30 / leases.BEATS_PER_LEASE,))


@pytest.mark.slow
@pytest.mark.parametrize(("seconds", "trap", "code"), [(3600, "exit 7", 7), (0, "", None)])
def test_a_command_that_is_asked_to_end_is_waited_for_only_so_long(monkeypatch, seconds, trap, code):
    monkeypatch.setattr(groups, "PARTING_SECONDS", seconds)
    script = f"trap 'sleep 0.1; {trap}' TERM; echo ready; while true; do sleep 0.02; done"
    with subprocess.Popen(["sh", "-c", script], stdout=subprocess.PIPE, start_new_session=True) as process:
        process.stdout.readline()
        groups.ask_to_end(processes.identity(process.pid))
        ended = process.poll()
        process.kill()
    assert ended == code


@pytest.mark.slow
def test_a_worker_tends_again_after_its_interval(home, monkeypatch):
    from bobcrew.runtime.jobs import engine

    monkeypatch.setattr(engine, "TEND_SECONDS", 0.05)
    tended, closing = [], threading.Event()
    giving_up = threading.Timer(60, closing.set)
    giving_up.start()
    engine.work(home, None, lambda: closing.set() if tended.append(1) or len(tended) == 3 else None, closing)
    giving_up.cancel()
    assert len(tended) >= 3


def test_a_service_is_told_when_to_restart_and_how_long_a_stop_may_take():
    unit = units.systemd("b", ["bob"], config=Path("/c"), user="ann").content.decode().splitlines()
    assert {f"RestartSec={units.RESTART_SECONDS}", f"TimeoutStopSec={units.STOP_SECONDS}"} < set(unit)
    agent = plistlib.loads(units.launchd("b", ["bob"], user_home=Path("/u"), uid=5, log=Path("/l")).content)
    assert (agent["ThrottleInterval"], agent["ExitTimeOut"]) == (units.RESTART_SECONDS, units.STOP_SECONDS)


@pytest.mark.parametrize(("seconds", "looks"), [(0, 2), (3600, 4)])
def test_a_drain_has_an_end(seconds, looks):
    from bobcrew.runtime.jobs import shift

    is_busy = mock.Mock(side_effect=[True, True, True, False])
    shift.drain(mock.Mock(**{"fresh.home.settings.drain_seconds": seconds}), is_busy)
    assert is_busy.call_count == looks


@pytest.mark.slow
@pytest.mark.parametrize(("seconds", "left"), [(0, {"deaf"}), (3600, set())])
def test_a_step_that_does_not_stop_is_left_behind(monkeypatch, seconds, left):
    from bobcrew.runtime.jobs import workflows

    launch = workflows.Launch(mock.Mock(), None, carrying={"deaf"})
    clock = SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: launch.carrying.clear())
    for name, value in {"STOP_SECONDS": seconds, "stragglers": set(), "queues": mock.Mock(), "time": clock}.items():
        monkeypatch.setattr(workflows, name, value)
    with workflows.launched(launch):
        pass
    assert workflows.stragglers == left


def test_a_database_that_is_away_is_waited_for_as_long_as_a_lease_lasts(home, monkeypatch):
    slept, away = [], mock.Mock(side_effect=DBAPIError("", None, OSError()))
    monkeypatch.setattr(waiting, "time", SimpleNamespace(monotonic=lambda: 1 + sum(slept), sleep=slept.append))
    with home.store.patient(), pytest.raises(DBAPIError):
        home.store._patience.get(away)
    assert sum(slept) == home.settings.lease_seconds


def test_the_largest_file_that_a_channel_may_be_set_to_take():
    assert Email(file_megabytes=100).file_megabytes == 100
    with pytest.raises(ValueError, match="less than or equal to 100"):
        Email(file_megabytes=101)
