"""The ref on the remote that shows what a sprint has landed so far.

Each run of the job has its own, named by its epoch, and deletes those before it. A push compares and swaps, so one
from a worker that was only frozen finds its ref gone, and is refused. So is its delivery, which deletes the ref in
the same atomic push.
"""

import logging
import math
from dataclasses import dataclass
from pathlib import Path

from bobcrew.runtime.errors import BobError
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.leases import LeaseLost
from bobcrew.runtime.store.database import StoreFailed
from bobcrew.workshops.software.delivery import commands, pushing
from bobcrew.workshops.software.delivery import remote as remotes

CLEARED = "remote cleared"
"""The job's note that says that no such ref is left."""

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Mirror:
    context: Context
    root: Path
    remote: str

    def show(self, commit: str) -> dict[str, str]:
        """Returns the ref and its commit, if the remote had that while the job was still this run's.

        The store has the commit, so a remote that is down or takes no such ref stops nothing.
        """
        job = self.context.job.id
        shown = {pattern(job).replace("*", str(self._epoch)): commit}
        try:
            there = _refs(self.root, self.remote, job, self._epoch)
            # After the look, so that a ref which an adopter has deleted is not taken for one yet to be made.
            self._fence()
            if there != shown:
                _swap(self.root, self.remote, there, dict.fromkeys(there, "") | shown)
            self._fence()
        except LeaseLost:
            # A first push has nothing to compare with.
            self.clear()
            raise
        except StoreFailed:
            raise
        except BobError as error:
            self.context.progress(f"What has landed is safe in the store, but is not on {self.remote} yet. {error}")
            return {}
        return shown

    def clear(self) -> bool:
        return delete(self.root, self.remote, self.context.job.id, self._epoch)

    @property
    def _epoch(self) -> int:
        return next(lease.epoch for lease in self.context.leases if lease.resource == self.context.job.lease)

    def _fence(self) -> None:
        with self.context.home.store.read() as session:
            for lease in self.context.leases:
                lease.fence(session)


def pattern(job: str) -> str:
    return f"refs/bob/landed/{job}/*"


def delete(root: Path, remote: str, job: str, epoch: float = math.inf) -> bool:
    """Delete the job's refs up to `epoch`. Returns whether that worked."""
    try:
        if there := _refs(root, remote, job, epoch):
            _swap(root, remote, there, dict.fromkeys(there, ""))
    except BobError as error:
        log.warning("Could not delete %s on %s. %s", pattern(job), remote, error)
        return False
    return True


def _refs(root: Path, remote: str, job: str, epoch: float) -> dict[str, str]:
    found = remotes.refs(root, remote, pattern(job))
    return {ref: at for ref, at in found.items() if (last := ref.rpartition("/")[2]).isdecimal() and int(last) <= epoch}


def _swap(root: Path, remote: str, there: dict[str, str], wanted: dict[str, str]) -> None:
    # The delivery is what a pre-push hook judges.
    arguments = pushing.swapping(remote, there, wanted, "--no-verify")
    ran = commands.attempt(root, *arguments, timeout=pushing.PUSH_SECONDS)
    if ran.code != 0:
        raise BobError(commands.words(ran, pushing.PUSH_SECONDS))
