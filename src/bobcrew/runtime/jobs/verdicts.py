"""What a worker lacks for each job. A look may run a program or call a server, so the worker does not wait for one."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs.records import Job

Lacks = Callable[[Home, Job], str]
LOOKS_AT_ONCE = 4
BRIEF_SECONDS = 0.25
"""Most looks are over this soon, and their jobs need not wait for the worker's next round."""


@dataclass
class Verdicts:
    lacks: Lacks
    _known: dict[tuple[str, bool], tuple[float, str]] = field(default_factory=dict)
    _looks: dict[str, threading.Thread] = field(default_factory=dict)
    """By resource. Looks at one share its files, and a server that hangs must not use up every thread."""

    def on(self, home: Home, jobs: Sequence[Job]) -> dict[str, str]:
        """For each job that has a verdict yet, what is lacking. Empty if nothing."""
        self._looks = {resource: look for resource, look in self._looks.items() if look.is_alive()}
        for key in set(self._known) - set(map(_key, jobs)):
            del self._known[key]
        deadline, begun = time.monotonic() + BRIEF_SECONDS, []
        for job in self._new(jobs) or self._outdated(jobs, home.store.lease_seconds):
            if (resource := job.resource or job.id) not in self._looks and len(self._looks) < LOOKS_AT_ONCE:
                look = self._looks[resource] = threading.Thread(target=self._look, args=(home, job), daemon=True)
                look.start()
                begun.append(look)
        for look in begun:
            look.join(deadline - time.monotonic())
        return {job.id: known[1] for job in jobs if (known := self._known.get(_key(job)))}

    def _new(self, jobs: Sequence[Job]) -> list[Job]:
        """Those that lost their worker come first."""
        return sorted((job for job in jobs if _key(job) not in self._known), key=lambda job: not job.runs)

    def _outdated(self, jobs: Sequence[Job], seconds: float) -> list[Job]:
        """One at a time, so that the other threads are free for new jobs."""
        old = [job for job in jobs if time.monotonic() - self._known[_key(job)][0] > seconds]
        return [] if self._looks else sorted(old, key=lambda job: self._known[_key(job)])[:1]

    def _look(self, home: Home, job: Job) -> None:
        verdict = self.lacks(home, job)
        self._known[_key(job)] = time.monotonic(), verdict


def _key(job: Job) -> tuple[str, bool]:
    return job.id, job.cancelling
