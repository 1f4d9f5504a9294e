"""The ref on the remote that shows what a sprint has landed so far.

Each run of the job has its own, named by its epoch, and deletes those before it. A push compares and swaps, so one
from a worker that was only frozen finds its ref gone, and is refused.
"""

import logging
from dataclasses import dataclass
from pathlib import Path

from bobcrew.runtime.errors import BobError
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.leases import LeaseLost
from bobcrew.workshops.software.delivery import commands, pushing
from bobcrew.workshops.software.delivery import remote as remotes

log = logging.getLogger(__name__)


def pattern(job: str) -> str:
    return f"refs/bob/landed/{job}/*"


@dataclass(kw_only=True)
class Mirror:
    context: Context
    root: Path
    remote: str
    _pushed: str | None = None

    def show(self, commit: str) -> None:
        """The store has the commit, so a remote that is down or takes no such ref stops nothing."""
        if commit == self._pushed:
            return
        self._fence()
        try:
            there = self._there()
            if self._pushed and self._ref not in there:
                return
            self._push({**dict.fromkeys(there, ""), self._ref: commit}, there)
            self._pushed = commit
        except BobError as error:
            self.context.progress(f"What has landed is safe in the store, but is not on {self.remote} yet. {error}")
        try:
            self._fence()
        except LeaseLost:
            # A first push has nothing to compare with.
            self.clear()
            raise

    def clear(self) -> None:
        """Delete this run's ref, and any before it."""
        try:
            if there := self._there():
                self._push(dict.fromkeys(there, ""), there)
        except BobError as error:
            log.warning("Could not delete %s on %s. %s", pattern(self.context.job.id), self.remote, error)

    @property
    def _epoch(self) -> int:
        return next(lease.epoch for lease in self.context.leases if lease.resource == self.context.job.lease)

    @property
    def _ref(self) -> str:
        return pattern(self.context.job.id).replace("*", str(self._epoch))

    def _there(self) -> dict[str, str]:
        found = remotes.refs(self.root, self.remote, pattern(self.context.job.id))
        epochs = {ref: ref.rpartition("/")[2] for ref in found}
        return {ref: found[ref] for ref, epoch in epochs.items() if epoch.isdecimal() and int(epoch) <= self._epoch}

    def _push(self, wanted: dict[str, str], there: dict[str, str]) -> None:
        leases = (f"--force-with-lease={ref}:{there.get(ref, '')}" for ref in wanted)
        # The delivery is what a pre-push hook judges.
        command = pushing.command(self.remote, "--no-verify", *leases)
        updates = (f"{commit}:{ref}" for ref, commit in wanted.items())
        ran = commands.attempt(self.root, *command, *updates, timeout=pushing.PUSH_SECONDS)
        if ran.code != 0:
            raise BobError(commands.words(ran, pushing.PUSH_SECONDS))

    def _fence(self) -> None:
        with self.context.home.store.read() as session:
            for lease in self.context.leases:
                lease.fence(session)
