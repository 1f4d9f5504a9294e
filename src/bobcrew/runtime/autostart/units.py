"""What each system is given, and told, in order to start a command and to start it again. All of it is pure."""

import plistlib
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from bobcrew.runtime.errors import BadInput

RESTART_SECONDS = 5
STOP_SECONDS = 60
Command = Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Unit:
    path: Path
    content: bytes
    start: Sequence[Command]
    stop: Sequence[Command]
    """Also before it is started anew. These may fail, as they do if it is not running."""
    is_running: Command
    running: str
    """What that prints, if it is."""
    starts: str
    """When, in words."""
    at_boot: Command = ()
    """Without this it starts only at login. It may need rights that the user lacks."""
    log: str
    """Where to read what it prints."""


def systemd(name: str, command: Command, *, config: Path, user: str) -> Unit:
    if any(not word.isprintable() for word in command) or set("\"'\\") & set(command[0]):
        raise BadInput("systemd cannot run a path with a line break, or a program's with a quote. Move Bob elsewhere.")
    # systemd expands variables in the arguments, but not in the program's own path.
    words = [command[0], *(word.replace("$", "$$") for word in command[1:])]
    line = " ".join('"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"' for word in words)
    content = f"""\
[Unit]
Description=bobcrew
StartLimitIntervalSec=0

[Service]
ExecStart={line}
Restart=always
RestartSec={RESTART_SECONDS}
KillMode=mixed
TimeoutStopSec={STOP_SECONDS}

[Install]
WantedBy=default.target
"""
    control, unit = ("systemctl", "--user"), f"{name}.service"
    return Unit(
        path=config / "systemd" / "user" / unit,
        content=content.encode(),
        start=[(*control, "daemon-reload"), (*control, "enable", "--now", unit)],
        stop=[(*control, "disable", "--now", unit)],
        is_running=(*control, "show", "--property=SubState", unit),
        running="SubState=running",
        starts="at boot",
        at_boot=("loginctl", "--no-ask-password", "enable-linger", user),
        log=f"journalctl --user --unit {name}",
    )


def launchd(name: str, command: Command, *, user_home: Path, uid: int, log: Path) -> Unit:
    path, domain = user_home / "Library" / "LaunchAgents" / f"{name}.plist", f"gui/{uid}"
    content = {
        "Label": name,
        "ProgramArguments": list(command),
        "RunAtLoad": True,
        "KeepAlive": True,
        "ThrottleInterval": RESTART_SECONDS,
        "ExitTimeOut": STOP_SECONDS,
        "StandardOutPath": str(log),
        "StandardErrorPath": str(log),
    }
    return Unit(
        path=path,
        content=plistlib.dumps(content),
        start=[("launchctl", "bootstrap", domain, str(path))],
        stop=[("launchctl", "bootout", f"{domain}/{name}")],
        is_running=("launchctl", "print", f"{domain}/{name}"),
        running="state = running",
        starts="when you log in",
        log=str(log),
    )


def task_scheduler(name: str, command: Command, *, folder: Path, user: str, log: Path) -> Unit:
    """It restarts only a task that could not be launched. So a trigger fires each minute, ignored if Bob runs."""
    content = f"""\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <LogonTrigger><UserId>{escape(user)}</UserId></LogonTrigger>
    <TimeTrigger>
      <Repetition><Interval>PT1M</Interval></Repetition>
      <StartBoundary>2000-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
  </Settings>
  <Actions>
    <Exec>
      <Command>{escape(command[0])}</Command>
      <Arguments>{escape(subprocess.list2cmdline(command[1:]))}</Arguments>
    </Exec>
  </Actions>
</Task>
"""
    path, task = folder / f"{name}.xml", ("/TN", name)
    return Unit(
        path=path,
        content=content.encode("utf-16"),
        start=[("schtasks", "/Create", *task, "/XML", str(path), "/F"), ("schtasks", "/Run", *task)],
        stop=[("schtasks", "/End", *task), ("schtasks", "/Delete", *task, "/F")],
        is_running=("powershell", "-NoProfile", "-Command", f"(Get-ScheduledTask -TaskName {name}).State"),
        running="Running",
        starts="when you log in",
        log=str(log),
    )
