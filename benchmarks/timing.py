"""Times functions and processes. What is compared takes turns, so that a slow minute falls on each alike."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

MEGABYTE = 1e6


class Taken(NamedTuple):
    """By a process, from its start to its end."""

    seconds: float
    megabytes: float
    """The peak. Linux counts no less than that of the process which started it."""
    printed: str


def processor_seconds() -> float:
    """Of this process, and of its children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def least(*works: Callable[[], object], rounds: int, clock: Callable[[], float] = processor_seconds) -> list[float]:
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            began = clock()
            work()
            taken.append(clock() - began)
    return [min(taken) for taken in times]


def peak_megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / MEGABYTE


def run(command: Sequence[str | Path], folder: Path, environment: Mapping[str, str]) -> Taken:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        began = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=out, stderr=err
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed: {out.read()}{err.read()}")
        return Taken(seconds, peak_megabytes(usage), out.read())
