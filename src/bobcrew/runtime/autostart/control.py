"""Installs, removes and asks after the service of one home."""

import getpass
import hashlib
import os
import shlex
import shutil
import sys
from pathlib import Path

import platformdirs

from bobcrew.runtime import files, processes
from bobcrew.runtime.autostart import units
from bobcrew.runtime.autostart.units import Command, Unit
from bobcrew.runtime.errors import BobError

COMMAND_SECONDS = units.STOP_SECONDS + 30
LOG = Path("logs", "serve.log")


def unit_for(home: Path) -> Unit:
    usual = home.resolve() == platformdirs.user_data_path("bobcrew", appauthor=False).resolve()
    name = "bobcrew" if usual else f"bobcrew-{hashlib.sha256(os.fsencode(home)).hexdigest()[:8]}"
    # -P keeps the starting folder off the import path.
    arguments = ["-P", "-m", "bobcrew", "service", "run", str(home)]
    if sys.platform == "win32":
        windowless = str(Path(sys.executable).with_name("pythonw.exe"))
        return units.task_scheduler(name, [windowless, *arguments], folder=home, user=getpass.getuser(), log=home / LOG)
    command = [sys.executable, *arguments]
    if sys.platform == "darwin":
        return units.launchd(name, command, user_home=Path.home(), uid=os.getuid(), log=home / LOG)
    return units.systemd(name, command, config=platformdirs.user_config_path(), user=getpass.getuser())


def install(home: Path, unit: Unit) -> str:
    """Start it, anew if it runs. Returns what is left to do for it to start at boot, if anything."""
    if not shutil.which(program := unit.start[0][0]):
        raise BobError(f"This system has no {program}. Have its own service manager run `bob serve`.")
    was_installed = unit.path.exists()
    for command in unit.stop if was_installed else ():
        _run(command)
    (home / LOG).parent.mkdir(exist_ok=True)
    files.write(unit.path, unit.content, backups=home / "backups")
    for command in unit.start:
        if (done := _run(command)).code != 0:
            if not was_installed:
                unit.path.unlink()
            raise BobError(
                f"`{shlex.join(command)}` failed: {done.tail(300).rstrip('.')}. Run this in a login session of your "
                "own, not under sudo or su. Where there is none, as in a container, run `bob serve` itself."
            )
    if unit.at_boot and not (shutil.which(unit.at_boot[0]) and _run(unit.at_boot).code == 0):
        return f"For it to start at boot, and not only while you are logged in, run: sudo {shlex.join(unit.at_boot)}"
    return ""


def uninstall(unit: Unit) -> None:
    told = [_run(command).tail(300) for command in unit.stop if shutil.which(command[0])]
    if is_running(unit):
        raise BobError(f"The service could not be stopped, so it is still installed. {' '.join(told)}")
    unit.path.unlink()


def is_running(unit: Unit) -> bool:
    return bool(shutil.which(unit.is_running[0])) and unit.running in _run(unit.is_running).out


def _run(command: Command) -> processes.Finished:
    return processes.run(command, folder=Path.home(), timeout=COMMAND_SECONDS)
