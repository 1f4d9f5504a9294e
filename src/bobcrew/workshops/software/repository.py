"""A git repository as Bob sees it, and the list of those that Bob knows."""

import re
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Mapped, Session

from bobcrew.runtime import questions
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import id_in, is_here
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.roster import HomeRow
from bobcrew.runtime.store.sessions import HOME, SHARED
from bobcrew.runtime.store.tables import Now, Serial, Table
from bobcrew.workshops.software.git import GitFailed, commit_of, git, query

_USUAL_DEFAULTS = ("main", "master", "trunk")


class Registration(Table):
    __tablename__ = "repositories"

    id: Mapped[Serial]
    root: Mapped[str]
    git_dir: Mapped[str]
    first_commit: Mapped[str | None]
    """Recognises the repository after its folder has moved."""
    home: Mapped[str | None]
    """The id of the home whose machine has the folder. None until it is next seen, if it is older than that."""
    created: Mapped[Now]


@dataclass(frozen=True)
class Repository:
    root: Path

    @property
    def git_dir(self) -> Path:
        """The same for all of the repository's worktrees."""
        return (self.root / git(self.root, "rev-parse", "--git-common-dir")).resolve()

    @property
    def key(self) -> str:
        """What a sprint takes a lease on. Clones of one remote share it."""
        remote = query(self.root, "config", "remote.origin.url")
        return f"repository {normalized(remote, self.root) if remote else self.git_dir}"

    def key_in(self, session: Session) -> str:
        """The same in the session's store. A sprint that came from the other kind of store keeps its own."""
        alone = self.key if self._exists else f"repository {self.root / '.git'}"
        in_team = self._key_in_team(id_in(session))
        usual, former = (in_team, alone) if session.info[SHARED] else (alone, in_team)
        return former if any(is_here(session, job.home) for job in records.in_line(session, former)) else usual

    def _key_in_team(self, home: str) -> str:
        """There one path can be several repositories, and a clone's remote have any name."""
        if not self._exists:
            return f"repository {self.root / '.git'} of {home}"
        names = git(self.root, "remote").splitlines()
        remote = query(self.root, "config", f"remote.{names[0] if len(names) == 1 else 'origin'}.url")
        return f"repository {normalized(remote, self.root) if remote else f'{self.git_dir} of {home}'}"

    @property
    def _exists(self) -> bool:
        return (self.root / ".git").exists()

    def default_branch(self) -> tuple[str, str | None]:
        """Its name and its commit, which is None in a repository with no commits."""
        remotes = query(self.root, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD") or ""
        current = query(self.root, "symbolic-ref", "--quiet", "--short", "HEAD")
        named = remotes.removeprefix("refs/remotes/origin/")
        for name in filter(None, (named, *sorted(_USUAL_DEFAULTS, key=lambda usual: usual != current), current)):
            if commit := commit_of(self.root, f"refs/heads/{name}") or (
                name == named and commit_of(self.root, remotes)
            ):
                return name, commit
        return current or "HEAD", commit_of(self.root, "HEAD")

    def last_fetched(self, branch: str) -> str | None:
        return commit_of(self.root, f"refs/remotes/origin/{branch}")


def normalized(remote: str, root: Path) -> str:
    """One spelling for the SSH and HTTPS addresses of a remote, without any user name or token."""
    address = re.fullmatch(
        r"(?!file:)\w[\w+]*://(?:[^/]*@)?([^/:]+)(?::\d+)?/(.*)|(?:[^/@]+@)?([^/:\\]{2,}):(?!//)(.*)", remote
    )
    if address is None:
        return str((root / remote.removeprefix("file://")).resolve())
    host, path = (part for part in address.groups() if part is not None)
    return f"{host}/{path.strip('/').removesuffix('.git')}".lower()


def encloses(folder: Path) -> bool:
    """Whether some repository holds `folder`. It needs no git, which Minecraft users may not have."""
    return any((place / ".git").exists() for place in (folder, *folder.parents))


def around(folder: Path) -> Repository | None:
    """The repository that `folder` lies in."""
    if not encloses(folder):
        return None
    try:
        return Repository(Path(git(folder, "rev-parse", "--show-toplevel")).resolve())
    except GitFailed as error:
        raise BadInput(f"Cannot use the repository around {folder}. {error}") from error


def here() -> Repository:
    repository = around(Path.cwd())
    if repository is None:
        raise BadInput(f"{Path.cwd()} is not in a git repository. Change to one, or run `git init` here first.")
    return repository


def register(session: Session, repository: Repository) -> int:
    """The repository's id, which is given on first sight."""
    git_dir, rows = str(repository.git_dir), own(session)
    row = next((row for row in rows if row.git_dir == git_dir), None)
    if row is None or row.first_commit is None:
        first = (query(repository.root, "rev-list", "--max-parents=0", "HEAD") or "").rpartition("\n")[2] or None
        gone = (row for row in rows if first and row.first_commit == first and not Path(row.git_dir).exists())
        moved = (row for row in gone if _was_here(session, row))
        if row is None and (row := next(moved, None)):
            questions.move(session, row.root, str(repository.root))
        row = row or Registration()
        row.root, row.git_dir, row.first_commit = str(repository.root), git_dir, first
        session.add(row)
        session.flush()
        _welcome(session, repository)
    row.home = id_in(session)
    return row.id


def own(session: Session) -> list[Registration]:
    """Those that are no other machine's, oldest first."""
    rows = session.scalars(select(Registration).order_by(Registration.id))
    return [row for row in rows if is_here(session, row.home)]


def _was_here(session: Session, row: Registration) -> bool:
    """Among a team, a folder that is not here and has no known home may well be on another machine."""
    from bobcrew.workshops.software.sprint.places import LOGS

    if row.home or not session.info[SHARED]:
        return True
    sprints = session.scalars(select(records.Job.id).filter_by(place=row.root, home=None))
    if any((session.info[HOME] / LOGS / job).is_dir() for job in sprints):
        return True
    homes = {*session.scalars(select(HomeRow.id)), *session.scalars(select(Registration.home))}
    return homes <= {None, id_in(session)} and Path(row.root).parent.is_dir()


def _welcome(session: Session, repository: Repository) -> None:
    """Any command may be the first to see Bob's own repository. The import waits, as that module needs this one."""
    from bobcrew.workshops.software.feedback import system

    system.hand_over(session, repository.root)


def registered(session: Session) -> list[Repository]:
    roots = (Path(row.root) for row in own(session))
    return [Repository(root) for root in roots if (root / ".git").exists()]
