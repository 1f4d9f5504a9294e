"""Runs each benchmark in a process of its own, and writes its rows as they come."""

import datetime
import importlib
import json
import os
import platform
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from benchmarks import ROOT, table
from benchmarks.table import Row
from support import tools

PAGE = ROOT / "docs" / "performance.md"
NAMES = (
    *("start", "team", "growth", "crew", "intents", "channels"),
    *("sprint", "state", "discovery", "design", "schematics", "placement"),
)
TOOLS = {
    "start": (tools.nanobot, tools.encoder),
    "team": (tools.postgres,),
    **dict.fromkeys(("growth", "crew", "intents", "channels"), (tools.encoder,)),
}
OFFLINE = ("start",)
"""nanobot tries to download a vocabulary, so these run with no network but loopback."""
LONGEST_SECONDS, TIDYING_SECONDS = 420, 20


def main(names: Sequence[str]) -> int:
    if unknown := [name for name in names if name not in NAMES]:
        print(f"There is no benchmark '{unknown[0]}'. Name none for all, or any of: {' '.join(NAMES)}", file=sys.stderr)
        return 2
    names = list(dict.fromkeys(names or NAMES))
    for tool in dict.fromkeys(tool for name in names for tool in TOOLS.get(name, ())):
        tools.install(tool)
    run, missed = f"{datetime.date.today()}, on {hardware()}", 0
    for name in names:
        rows, began = [], time.monotonic()
        for row in measured(command(name)):
            rows.append(row)
            missed += row.holds is False
            print(row.line(name), flush=True)
            PAGE.write_text(table.renewed(PAGE.read_text(), NAMES, name, rows, run))
        print(f"{name} took {time.monotonic() - began:.0f} s.\n", flush=True)
    print(f"Rows that do not hold: {missed}. The table is in {PAGE.relative_to(ROOT)}.")
    return 1 if missed else 0


def command(name: str) -> list[str]:
    offline = ["unshare", "--map-root-user", "--net"] if name in OFFLINE else []
    return [*offline, sys.executable, "-m", __name__, name]


def measured(arguments: Sequence[str], seconds: float = LONGEST_SECONDS) -> Iterator[Row]:
    """The rows that a process prints. If it fails, the last row says so, and no earlier figure stays in its place."""
    # No key or setting of the caller's may reach what is measured.
    environment = {name: os.environ[name] for name in ("PATH", "SCHEMATICS") if name in os.environ}
    try:
        process = subprocess.Popen(
            arguments, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True
        )
    except OSError as error:
        yield Row("The benchmark could not start", f"{arguments[0]}: {error.strerror}", holds=False)
        return
    overdue = threading.Timer(seconds, _end, [process])
    overdue.start()
    try:
        yield from (Row(**json.loads(line)) for line in process.stdout)
        if code := process.wait():
            yield Row("The benchmark did not finish", f"exit code {code}", holds=False)
    finally:
        overdue.cancel()
        _end(process)
        process.stdout.close()


def _end(process: subprocess.Popen[str]) -> None:
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(TIDYING_SECONDS)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def hardware() -> str:
    described = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", described.read_text() if described.exists() else "")
    processor = model[1] if model else platform.machine()
    return f"{processor} with {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"


def report(name: str) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Whatever else this process or its children print goes to standard error.
    with os.fdopen(os.dup(1), "w") as rows:
        os.dup2(2, 1)
        for row in importlib.import_module(f"benchmarks.{name}").rows():
            print(json.dumps(asdict(row)), file=rows, flush=True)


if __name__ == "__main__":
    report(sys.argv[1])
