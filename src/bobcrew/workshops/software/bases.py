"""Which commit a sprint starts from, and whether earlier work is in it."""

import logging
import tempfile
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from pathlib import Path

from bobcrew.runtime.errors import BobError, Refused
from bobcrew.runtime.home import Home
from bobcrew.workshops.software import backlog, delivery, repository
from bobcrew.workshops.software.git import GitFailed, commit_of, git, is_ancestor, query
from bobcrew.workshops.software.plan import Site
from bobcrew.workshops.software.repository import Repository

SEARCHED_COMMITS = 30
"""Of those that touch a branch's first file, this many are tried for being its squash."""

log = logging.getLogger(__name__)


class Unmerged(Refused):
    """A milestone has to wait for earlier work to be merged."""


def on_default(site: Site) -> Site:
    name, commit = Repository(site.root).default_branch()
    named = delivery.default_branch(site.root, site.remote) if site.remote else None
    # A new remote may name a default that nobody has pushed.
    if named and named != name and (head := newest(site, named)):
        return _at(site, named, head)
    return _at(site, name, commit if name == "HEAD" else newest(site, name) or commit)


def on_branch(site: Site, name: str) -> Site:
    head = newest(site, name)
    if head is None:
        raise BobError(f"The branch {name} is gone. Run `bob sprint sync`, then try again.")
    return _at(site, name, head)


def following(home: Home, site: Site, branch: str) -> Site:
    """The site for work that builds on an earlier sprint's branch: that branch, until it is merged or gone."""
    with home.store.write() as session:
        merged = delivery.merged(session, branch, repository.register(session, Repository(site.root)))
    head = None if merged else newest(site, branch)
    if head is None or (site.base and holds(site.root, site.base, head)):
        return site
    if site.remote and delivery.latest(site.root, site.remote, branch) is None:
        # Pushed beneath this sprint's work, what the last checks never passed would go out unchecked.
        log.info("%s was never delivered, so what builds on it stays local too.", branch)
        site = site.model_copy(update={"remote": None})
    return _at(site, branch, head)


def destination(site: Site, base: str) -> Site:
    """Where work that began at `base` belongs now. It takes along no unpushed commit that it did not begin with."""
    local, remote = (
        commit_of(site.root, f"refs/heads/{site.base_name}"),
        delivery.latest(site.root, site.remote, site.base_name),
    )
    if local is None and remote is None:
        fallen_back = on_default(site.model_copy(update={"extends": False}))
        return fallen_back if fallen_back.base_name == site.base_name else destination(fallen_back, base)
    still_theirs = local is not None and is_ancestor(site.root, base, local)
    if site.remote and still_theirs and (remote is None or is_ancestor(site.root, remote, base)):
        return _at(site, site.base_name, base)
    return _at(site, site.base_name, remote or local)


def refreshed(site: Site) -> Site:
    """The site at what its branch has since become, or on the default branch if its own is gone."""
    head = newest(site, site.base_name)
    return _at(site, site.base_name, head) if head else on_default(site.model_copy(update={"extends": False}))


def newest(site: Site, name: str) -> str | None:
    """The remote's commit of a branch, unless the local one is ahead of it."""
    local, remote = commit_of(site.root, f"refs/heads/{name}"), delivery.latest(site.root, site.remote, name)
    if local is None or remote is None or local == remote:
        return local or remote
    if is_ancestor(site.root, remote, local):
        log.info("Your %s has commits that are not pushed. The sprint builds on them, and will push them.", name)
        return local
    if not is_ancestor(site.root, local, remote):
        log.info("Your %s and the one on %s have diverged. The sprint builds on the latter.", name, site.remote)
    return remote


def require_merged(
    home: Home, site: Site, number: int, tasks: Sequence[backlog.Task], coming: Collection[str] = ()
) -> None:
    """Refuse `tasks` unless all that they need is in the base, among them, or `coming` with them."""
    with home.store.read() as session:
        known = {task.id: task for task in backlog.tasks(session, number)}
    taken, branches = {*coming, *(task.id for task in tasks)}, open_branches(home, number)
    for task in tasks:
        for needed in (known[earlier] for earlier in task.after if earlier not in taken):
            if needed.status != backlog.DONE:
                raise Refused(
                    f"{task.id} comes after {needed.id}, which is unfinished and not in this milestone. Run that "
                    "one first, or change the order with `bob backlog edit`."
                )
            if (needed.branch is None or needed.branch in branches) and not _is_in(site, needed, known.values()):
                raise Unmerged(
                    f"{task.id} waits for {needed.id}, whose work is not in {site.base_name}. "
                    + _how_to_merge(home, site, needed)
                )
    for branch in unmerged_branches(site.root, site.base, branches - {known[task].branch for task in coming}):
        log.info("The tasks on %s are not in %s yet, so this sprint does not include them.", branch, site.base_name)


def open_branches(home: Home, number: int) -> set[str]:
    """The sprint branches that no forge has reported as merged."""
    with home.store.read() as session:
        branches = {task.branch for task in backlog.tasks(session, number) if task.branch}
        return {branch for branch in branches if not delivery.merged(session, branch, number)}


def unmerged_branches(root: Path, base: str | None, branches: set[str]) -> list[str]:
    """Those of the local `branches` whose work is not in `base`."""
    listed = git(
        root, "for-each-ref", "--format=%(refname:lstrip=2)", *[f"--no-merged={base}"] * bool(base), "refs/heads"
    )
    apart = sorted(branches.intersection(listed.splitlines()))
    return [branch for branch in apart if not (base and holds(root, base, f"refs/heads/{branch}"))]


def holds(root: Path, base: str, head: str) -> bool:
    """Whether `base` has had what `head` changed: by a merge, a rebase or a squash, whatever has changed since."""
    fork = query(root, "merge-base", base, head)
    if fork is None:
        return False
    patch = git(root, "diff-tree", "--patch", "--binary", fork, head)
    if not patch:
        return True
    one = git(root, "diff-tree", "-r", "--name-only", "-z", fork, head).split("\0")[0]
    touching = git(root, "--literal-pathspecs", "rev-list", "--reverse", f"{fork}..{base}", "--", one).split()
    return any(_has_patch(root, commit, patch) for commit in [base] * bool(touching) + touching[:SEARCHED_COMMITS])


def _has_patch(root: Path, commit: str, patch: str) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        run = partial(git, root, environment={"GIT_INDEX_FILE": str(Path(scratch, "index"))})
        try:
            run("read-tree", commit)
            run("apply", "--cached", "--check", "--reverse", "--whitespace=nowarn", "-C1", stdin=f"{patch}\n")
        except GitFailed:
            return False
    return True


def _how_to_merge(home: Home, site: Site, done: backlog.Task) -> str:
    otherwise = f"If it is in after all, say so with `bob backlog edit {done.id} --done`."
    with home.store.read() as session:
        under_review = delivery.merged(session, str(done.branch), done.repository) is False
    if commit_of(site.root, f"refs/heads/{done.branch}") is None and not under_review:
        return f"Its branch is gone. To have it done again: `bob backlog edit {done.id} --reopen`. {otherwise}"
    what = f"the pull request from {done.branch}" if under_review else done.branch
    return f"Merge {what}, or let a sprint wait for that with `bob sprint run --queue`. {otherwise}"


def _is_in(site: Site, done: backlog.Task, others: Iterable[backlog.Task]) -> bool:
    commit, base = done.commit, site.base or "HEAD"
    if commit is None or is_ancestor(site.root, commit, base):
        return True
    # A squash holds the whole sprint, whose later tasks may have changed this one's lines.
    later = (
        t.commit for t in others if t.commit and t.branch == done.branch and is_ancestor(site.root, commit, t.commit)
    )
    return any(holds(site.root, base, head) for head in (f"refs/heads/{done.branch}", *later))


def _at(site: Site, name: str, commit: str | None) -> Site:
    return site.model_copy(update={"base_name": name, "base": commit, "moving": name != "HEAD"})
