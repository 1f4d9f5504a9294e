"""`bob service`."""

import logging
import os
import sys
from pathlib import Path

from cyclopts import App

from bobcrew.cli import output
from bobcrew.runtime.autostart import control, variables
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import open_home

app = App(name="service", help="Have the system start `bob serve` at boot, and after a crash.")


@app.command
def install(*, keep: list[str] | None = None, dry_run: bool = False) -> None:
    """Start `bob serve` now, at boot and after a crash. Run it again to restart it, or when a variable has changed.

    It runs as you, with the present PATH, the BOB_ variables, and the key of the chosen model.

    Parameters
    ----------
    keep
        A further variable that it needs, such as a coding agent's key.
    dry_run
        Show what would be installed.
    """
    home = open_home()
    unit, kept = control.unit_for(home.path), variables.chosen(home.settings, keep or [])
    facts = {"files": [str(unit.path)], "variables": list(kept)}
    if dry_run:
        content = unit.content.decode("utf-16" if unit.path.suffix == ".xml" else "utf-8")
        output.result(
            f"{unit.path}:\n\n{content}\nVariables: {', '.join(kept)}", installed=False, unit=content, **facts
        )
        return
    variables.save(home.path, kept)
    left = control.install(home.path, unit)
    lines = [
        f"Bob is started, and starts again {'when you log in' if left else unit.starts} and after a crash.",
        left,
        f"Its variables are in {home.path / variables.FILE}, which only you can read: {', '.join(kept)}.",
        f"Its log: {unit.log}",
    ]
    output.result("\n".join(filter(None, lines)), installed=True, at_boot=bool(unit.at_boot and not left), **facts)


@app.command
def uninstall() -> None:
    """Stop the service, and remove it. Unfinished jobs go on when Bob is next started."""
    home = open_home()
    if not (unit := control.unit_for(home.path)).path.exists():
        raise BadInput(f"No service is installed for {home.path}.")
    control.uninstall(unit)
    (home.path / variables.FILE).unlink(missing_ok=True)
    output.result("The service is stopped and removed.", installed=False)


@app.default
@app.command
def status() -> None:
    """Show whether the service is installed and running."""
    unit = control.unit_for(open_home().path)
    installed = unit.path.exists()
    running = installed and control.is_running(unit)
    told = f"The service is {'running' if running else 'installed, but not running'}. Its log: {unit.log}"
    absent = "No service is installed. `bob service install` does that."
    output.result(told if installed else absent, installed=installed, running=running)


@app.command(show=False)
def run(home: Path, /) -> None:
    """What the system starts: `bob serve`, with the variables that were kept."""
    if sys.stderr is None:
        # Windows gives a program without a window nowhere to print.
        sys.stdout = sys.stderr = (home / control.LOG).open("a", 1, encoding="utf-8", errors="replace")
        logging.getLogger("bobcrew").handlers = [logging.StreamHandler()]
    os.environ.update(variables.load(home), BOB_HOME=str(home))
    from bobcrew.cli.serve import serve

    serve()
