"""`bob service`. The service manager is a strict stand-in, and systemd's own checker reads the unit."""

import json
import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bobcrew.runtime.autostart import units, variables
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.jobs import workers
from support import systemd
from support.bob import eventually

ANALYZE = shutil.which("systemd-analyze")
ODD = '/srv/my "bob" 100% $HOME & <é>\\x'

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-in is of systemd")


@pytest.fixture
def manager(tmp_path, home, monkeypatch):
    return systemd.stand_in(tmp_path / "manager", monkeypatch)


def test_it_is_installed_with_only_the_chosen_key_in_a_private_file_and_removed(bob, manager, monkeypatch):
    keys = {"ANTHROPIC_API_KEY": "chosen-dummy-key", "OPENAI_API_KEY": "other-dummy-key", "CODEX_HOME": "/codex"}
    for name, value in {**keys, "BOB_MODEL": "anthropic:some-model"}.items():
        monkeypatch.setenv(name, value)
    assert bob("service", "install", "--dry-run")["installed"] is bob("service")["installed"] is False
    assert "NO_SUCH is not set" in bob("service", "install", "--keep", "NO_SUCH", code=2)["error"]
    ran = bob("service", "install", "--keep", "CODEX_HOME")
    saved = bob.home / "service.json"
    assert keys.keys() & json.loads(saved.read_text()).keys() == {"ANTHROPIC_API_KEY", "CODEX_HOME"}
    assert (saved.stat().st_mode & 0o777, ran["at_boot"]) == (0o600, True)
    assert "dummy-key" not in ran.out + ran.file(".service").read_text()
    assert bob("service", "status").json == {"installed": True, "running": True}
    bob("service", "install")
    assert [call.split()[1] for call in (manager / "calls").read_text().splitlines()][-3:] == [
        *("disable", "daemon-reload", "enable")
    ]
    bob("service", "uninstall")
    assert not any(path.exists() for path in (saved, ran.file(".service"), manager / "running"))
    assert "No service is installed" in bob("service", "uninstall", code=2)["error"]


def test_what_the_system_cannot_do_is_said(bob, manager):
    (manager / "no-bus").touch()
    assert "Failed to connect to bus. Run this" in bob("service", "install", code=1)["error"]
    assert not bob("service")["installed"]
    (manager / "no-bus").unlink()
    (manager / "loginctl").unlink()
    said = bob.text("service", "install").out
    assert "when you log in" in said
    assert "sudo loginctl" in said
    (manager / "systemctl").unlink()
    assert "has no systemctl" in bob("service", "install", code=1)["error"]


@pytest.mark.slow
def test_the_units_command_serves_with_the_kept_variables_and_no_others(bob, home, manager, monkeypatch):
    monkeypatch.setenv("BOB_DAILY_BUDGET", "7")
    monkeypatch.setenv("BOB_PORT", "0")
    unit = bob("service", "install").file(".service").read_text()
    command = shlex.split(next(line for line in unit.splitlines() if line.startswith("ExecStart="))[10:])
    bare = {"HOME": os.environ["HOME"]}
    bob.started.append(running := subprocess.Popen(command, env=bare, stdout=subprocess.PIPE, stderr=subprocess.PIPE))
    eventually(lambda: workers.running(home) or running.poll() is not None)
    running.terminate()
    assert (running.wait(), b"stopped serving" in running.communicate()[0]) == (0, True)
    variables.save(bob.home, {"BOB_DAILY_BUDGET": "plenty"})
    assert "BOB_DAILY_BUDGET is wrong" in bob("service", "run", bob.home, code=2)["error"]


@pytest.mark.parametrize("text", ["{", "[]", '{"PATH": 1}'])
def test_a_spoilt_file_of_variables_is_named(tmp_path, text):
    (tmp_path / variables.FILE).write_text(text)
    with pytest.raises(BadInput, match=r"service\.json.*install` again"):
        variables.load(tmp_path)


@pytest.mark.skipif(not ANALYZE, reason="systemd is not installed")
def test_systemd_reads_the_unit_with_an_odd_path_as_one_word(tmp_path):
    unit = units.systemd("bobcrew", [sys.executable, ODD], config=tmp_path, user="someone")
    (path := tmp_path / unit.path.name).write_bytes(unit.content)
    told = {"SYSTEMD_LOG_LEVEL": "debug", "XDG_RUNTIME_DIR": str(tmp_path), "HOME": str(tmp_path)}
    read = subprocess.run([ANALYZE, "verify", "--user", path], env=told, capture_output=True, text=True)
    assert read.returncode == 0, read.stderr
    line = next(line for line in read.stdout.splitlines() if "Command Line:" in line and sys.executable in line)
    assert shlex.split(line.replace("\\$", "$"))[2:] == [sys.executable, ODD.replace("$", "$$")]
    with pytest.raises(BadInput, match="line break"):
        units.systemd("bobcrew", [sys.executable, "/a\nExecStartPre=/b"], config=tmp_path, user="someone")


def test_the_units_of_macos_and_windows_hold_an_odd_path_as_text():
    agent = plistlib.loads(units.launchd("b", ["python", ODD], user_home=Path("/u"), uid=5, log=Path("/l")).content)
    assert (agent["ProgramArguments"], agent["KeepAlive"], agent["RunAtLoad"]) == (["python", ODD], True, True)
    task = units.task_scheduler("b", ["C:\\R&D\\pythonw.exe", "C:\\a <b>"], folder=Path(), user="a&b", log=Path())
    action = ElementTree.fromstring(task.content).find("{*}Actions/{*}Exec")
    assert [part.text for part in action] == ["C:\\R&D\\pythonw.exe", '"C:\\a <b>"']
