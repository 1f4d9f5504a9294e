"""Finished work that is not merged: finding it, asking about it, and merging it on the user's word."""

import logging
import os
from itertools import permutations
from pathlib import Path

from sqlalchemy.orm import Session

from bobcrew.runtime import asking, files, questions
from bobcrew.runtime.asking import Option
from bobcrew.runtime.errors import BadInput, BobError, Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.questions import Question
from bobcrew.workshops.software import backlog, bases, config, delivery, layout, repository
from bobcrew.workshops.software.delivery import records as pulls
from bobcrew.workshops.software.git import GitFailed, commit_of, git, is_ancestor, query
from bobcrew.workshops.software.plan import sprint_of
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.sprint import history, recovery

TOPIC, MERGE, LEAVE = "merge", "merge", "leave"
_SEEN = "refs/bob/remote-default"
"""The remote's default branch, as it was when it was last found to hold a sprint."""

log = logging.getLogger(__name__)


def unmerged(home: Home, here: Repository, number: int) -> tuple[str, ...]:
    """As far as Bob knows without asking the remote, and without those that the user chose to leave."""
    name, local = here.default_branch()
    with home.store.read() as session:
        # A sprint fetches without moving any branch, so its base can be newer than both.
        last = [job for job in history.latest(session, number, 1) if sprint_of(job).site.base_name == name]
        fetched = [standing.base for job in last if (standing := recovery.standing_of(session, job))]
        # A branch is named after its job, so an answer holds in every worktree.
        left = {asked.key for asked in questions.answered(session, None, TOPIC) if asked.answer == LEAVE}
    branches = bases.open_branches(home, number)
    for base in {local, here.last_fetched(name), *(commit_of(here.root, one) for one in (*fetched, _SEEN))} - {None}:
        branches = set(bases.unmerged_branches(here.root, base, branches))
    branches = {branch for branch in branches if commit_of(here.root, f"refs/heads/{branch}")}
    # Merging a branch takes those beneath it along.
    beneath = {one for one, other in permutations(branches, 2) if is_ancestor(here.root, one, f"{other}^")}
    found = tuple(sorted(branches - beneath - left))
    with home.store.write() as session:
        for asked in questions.waiting(session, here.root, topic=TOPIC):
            if asked.key not in found:
                questions.close(session, asked, f"{asked.key} is merged or gone.")
    return found


def catch_up(home: Home, here: Repository) -> None:
    """No forge reports the merge of a branch that was pushed without a pull request, so look on the remote."""
    with home.store.write() as session:
        number = repository.register(session, here)
    try:
        if not (remote := delivery.remote_of(here.root, config.load(here.root))):
            return
        branches = unmerged(home, here, number)
        with home.store.read() as session:
            plain = {branch for branch in branches if not addresses(session, number, branch)}
        head = delivery.latest(here.root, remote, here.default_branch()[0]) if plain else None
        if head and set(bases.unmerged_branches(here.root, head, plain)) != plain:
            git(here.root, "update-ref", _SEEN, head)
    except BadInput:
        # A wrong configuration has a step of its own.
        return
    except BobError as error:
        log.warning("Could not look for merges on the remote: %s", error)


def addresses(session: Session, number: int, branch: str) -> list[str]:
    """Of the branch's open pull requests, in the order in which to merge them."""
    found, row = [], pulls.of_branch(session, number, branch)
    while row:
        found += [row.url] if row.url and row.state == pulls.OPEN else []
        row = session.get(pulls.PullRow, row.parent) if row.parent else None
    return found[::-1]


def ask(home: Home, here: Repository, number: int, branch: str) -> Question:
    target, base = here.default_branch()
    commit = commit_of(here.root, f"refs/heads/{branch}")
    leave = Option(name=LEAVE, trade_off="go on without it; the branch stays, and tasks that need it still wait")
    with home.store.write() as session:
        if urls := addresses(session, number, branch):
            text, options = f"Review and merge {', then '.join(urls)}. After that, `bob next` goes on.", [leave]
            step = asking.Step(what="go on", missing="whether you accept the pull request")
        else:
            see = (
                f"git diff {target}...{branch}" if base and _related(here.root, base, branch) else f"git show {branch}"
            )
            text = f"{branch} is finished, and not in {target}. Review it with `{see}`, and merge it or have me do so."
            text += _unchecked(session, number, branch)
            options = [Option(name=MERGE, trade_off=f"changes {target} and your files; nothing is pushed"), leave]
            step = asking.Step(what=f"merge {branch}", options=options, destroys=f"your branch {target}")
        for asked in questions.waiting(session, here.root, topic=TOPIC):
            if asked.key == branch and (asked.text, asked.about["commit"]) != (text, commit):
                questions.close(session, asked, f"{branch} has changed.")
        return questions.put(
            session,
            workshop="software",
            topic=TOPIC,
            place=here.root,
            key=branch,
            text=text,
            why=asking.weigh(step, home.settings.ask).reason,
            options=options,
            about={"target": target, "commit": commit},
        )


def _unchecked(session: Session, number: int, branch: str) -> str:
    """A sprint that was stopped, or that the last checks refused, also ends in a branch."""
    standings = (recovery.standing_of(session, job) for job in history.latest(session, number, None))
    standing = next((standing for standing in standings if standing and standing.branch == branch), None)
    if standing is None or standing.sealed:
        return ""
    return f"\nIt has NOT passed the last checks, on the whole sprint. {standing.halted or ''}".rstrip()


def heed(home: Home, question: Question) -> str:
    root, branch, target = Path(str(question.place)), question.key, question.about["target"]
    if question.answer == LEAVE:
        with home.store.write() as session:
            number = repository.register(session, Repository(root))
            tasks = [task.id for task in backlog.kept(session, number) if task.branch == branch]
        again = f" To have a task of it done again: `bob backlog edit {tasks[0]} --reopen`." if tasks else ""
        return f"Left {branch} unmerged.{again}"
    commit, base = commit_of(root, f"refs/heads/{branch}"), commit_of(root, f"refs/heads/{target}")
    if base and commit and is_ancestor(root, commit, base):
        return f"{branch} is in {target}."
    if commit != question.about["commit"]:
        return f"{branch} has changed since I asked, so I merged nothing. `bob next` asks again."
    # Git lets only one worktree have a branch checked out.
    holder = Path(git(root, "for-each-ref", "--format=%(worktreepath)", f"refs/heads/{target}") or root).resolve()
    if not holder.is_dir() or query(holder, "symbolic-ref", "--quiet", "--short", "HEAD") != target:
        raise Refused(f"{root} is not on {target}. Run `git switch {target}` there, and answer again.")
    _merge(home, holder, branch, base)
    merged = f"Merged {branch} into {target}{f', in {holder}' * (holder != root)}."
    return merged + f" Before that, {target} was at {str(base)[:12]}." * bool(base)


def _merge(home: Home, root: Path, branch: str, base: str | None) -> None:
    forward = base is None or is_ancestor(root, base, f"refs/heads/{branch}")
    # Undoing a merge that conflicts is safe only if it began with nothing uncommitted.
    if not forward and (git(root, "status", "--porcelain", "--untracked-files=no") or commit_of(root, "MERGE_HEAD")):
        raise Refused(f"{root} has uncommitted changes. Commit or stash them, and answer again.")
    how = ("--ff-only",) if forward else ("--no-ff", "--no-edit", "--allow-unrelated-histories")
    aside = _in_the_way(root, branch)
    for path in aside:
        files.write(path, b"", backups=home.backups)
        path.unlink()
    try:
        git(root, "merge", *how, "--no-overwrite-ignore", "--no-autostash", f"refs/heads/{branch}", committing=True)
    except GitFailed as error:
        if not forward and commit_of(root, "MERGE_HEAD"):
            git(root, "merge", "--abort")
        for path, data in aside.items():
            files.write(path, data)
        raise Refused(f"I could not merge {branch}, and changed nothing. Merge it yourself. {error}") from error


def _in_the_way(root: Path, branch: str) -> dict[Path, bytes]:
    """The untouched placeholders of `bob init` that git does not track, and would not let the branch replace."""
    written = layout.placeholders()
    names = [os.fspath(name) for name in written]
    coming = git(root, "ls-tree", "--name-only", "-z", f"refs/heads/{branch}", "--", *names).split("\0")
    untracked = git(root, "ls-files", "--others", "-z", "--", *names).split("\0")
    return {
        path: data
        for name, data in written.items()
        if Path(name).as_posix() in set(coming) & set(untracked)
        and not (path := root / name).is_symlink()
        and path.read_bytes() == data
    }


def _related(root: Path, base: str, branch: str) -> bool:
    return query(root, "merge-base", base, f"refs/heads/{branch}") is not None
