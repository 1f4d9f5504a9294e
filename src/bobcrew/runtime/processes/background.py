"""A command that runs beside other work, such as a server, and outlives neither that work nor Bob. POSIX only."""

import math
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from bobcrew.runtime.processes import groups, running
from bobcrew.runtime.processes.logs import Log

_TETHER = f"""
exec 3<&0
{{ read -r _ <&3; trap '' TERM; kill -TERM 0; sleep {groups.PARTING_SECONDS:g}; kill -KILL 0; }} >/dev/null 2>&1 &
exec /bin/sh -c "$1" 3<&-
"""
"""Bob keeps the command's input open, as some watchers need. So the input ends when Bob does, even by SIGKILL."""


@contextmanager
def beside(
    command: str, *, folder: Path, environment: Mapping[str, str], log: Path, watch: running.Watch
) -> Iterator[running.Child]:
    """Run a shell line for as long as the block, with what it prints appended to `log`."""
    written, over = Log(log, environment), threading.Event()

    def copy() -> None:
        for out, err in child.printed():
            written.write(out)
            written.write(err)
            if over.is_set():
                return

    with running.start(
        ["/bin/sh", "-c", _TETHER, "sh", command],
        folder=folder,
        timeout=math.inf,
        environment=environment,
        watch=replace(watch, check=lambda: None),
        daemons=True,
    ) as child:
        copier = threading.Thread(target=copy, daemon=True)
        copier.start()
        try:
            yield child
        finally:
            groups.ask_to_end(child.identity)
            over.set()
            copier.join()
