"""A roaming sprint's commits and refs, in the store.

There they are written under the job's epoch, and work that no gate has passed is shown to nobody else.
"""

import tempfile
from pathlib import Path

from sqlalchemy import ForeignKey, delete, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime.errors import BobError
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.notebook import noted, notes
from bobcrew.runtime.store.database import Store
from bobcrew.runtime.store.tables import Serial, Table
from bobcrew.workshops.software.delivery import remote as remotes
from bobcrew.workshops.software.git import GitFailed, git
from bobcrew.workshops.software.plan import Site
from bobcrew.workshops.software.roaming import mirror

MAX_BUNDLE_BYTES = 200_000_000
FLOOR = "floor"
"""The job's note that names the commit which its bundles build on. That one is on the remote."""
_REF = "ref "


class Bundle(Table):
    """What a commit adds to the job's floor and its earlier bundles."""

    __tablename__ = "sprint_bundles"

    id: Mapped[Serial]
    job: Mapped[str] = mapped_column(ForeignKey("jobs.id"), index=True)
    commit: Mapped[str]
    data: Mapped[bytes] = mapped_column(deferred=True)


def stored(session: Session, job: str) -> list[Bundle]:
    return list(session.scalars(select(Bundle).where(Bundle.job == job).order_by(Bundle.id)))


def refs_of(session: Session, job: str) -> dict[str, str]:
    return {key.removeprefix(_REF): commit for key, commit in notes(session, job, _REF, str).items()}


def keep(context: Context, root: Path, ref: str, commit: str) -> None:
    """Store `ref`, which is at `commit` in `root`."""
    job = context.job.id
    with context.home.store.read() as session:
        known = [str(noted(session, job, FLOOR, str)), *(bundle.commit for bundle in stored(session, job))]
    data = None if commit in known else _bundled(root, ref, known)
    with context.write() as session:
        if data:
            session.add(Bundle(job=job, commit=commit, data=data))
        context.note(session, f"{_REF}{ref}", commit)


def unpack(store: Store, job: str, site: Site) -> dict[str, str]:
    """Bring the job's commits into the site's repository. Returns its refs, and sets none."""
    with store.read() as session:
        # Read first, the refs name no commit that a later bundle holds.
        refs = refs_of(session, job)
        floor, bundles = noted(session, job, FLOOR, str), stored(session, job)
    if floor:
        fetch(site, job, floor)
    for bundle in bundles:
        if not remotes.is_whole(site.root, bundle.commit):
            with store.read() as session, tempfile.TemporaryDirectory() as scratch:
                (file := Path(scratch, "bundle")).write_bytes(session.get_one(Bundle, bundle.id).data)
                git(site.root, "bundle", "unbundle", str(file))
    return refs


def restore(store: Store, job: str, site: Site) -> None:
    """The same, and set the refs."""
    refs = unpack(store, job, site)
    git(site.root, "update-ref", "--stdin", stdin="".join(f"update {ref} {commit}\n" for ref, commit in refs.items()))


def discard(session: Session, job: str) -> None:
    session.execute(delete(Bundle).where(Bundle.job == job))


def fetch(site: Site, job: str, commit: str) -> None:
    """Its branch may have been rewritten or deleted since."""
    root, remote = site.root, str(site.remote)
    if remotes.is_whole(root, commit):
        return
    for pattern in (f"refs/heads/{site.base_name}", mirror.pattern(job), "HEAD", "refs/heads/*", "refs/pull/*/head"):
        remotes.fetch_all(root, remote, pattern)
        if remotes.is_whole(root, commit):
            return
    raise BobError(f"The sprint builds on {commit[:12]}, which is no longer on {remote}. Push it there, on any branch.")


def _bundled(root: Path, ref: str, known: list[str]) -> bytes | None:
    """None if `known` has it all."""
    beyond = ("--ignore-missing", ref, *(f"^{commit}" for commit in known))
    if not git(root, "rev-list", "--max-count=1", *beyond, "--"):
        return None
    with tempfile.TemporaryDirectory() as scratch:
        git(root, "bundle", "create", "--quiet", str(file := Path(scratch, "bundle")), *beyond)
        if file.stat().st_size > MAX_BUNDLE_BYTES:
            raise GitFailed(
                f"The change is over {MAX_BUNDLE_BYTES / 1e6:g} MB, the most that a team's sprint stores. "
                "Have git ignore its large files, or run the sprint with --local."
            )
        return file.read_bytes()
