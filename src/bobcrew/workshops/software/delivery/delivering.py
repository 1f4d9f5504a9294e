"""Pushes a sprint's checked commits and opens its pull requests. Any part of it can be repeated."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel
from sqlalchemy.orm import Session

from bobcrew.runtime.home import Home
from bobcrew.runtime.processes import Watch
from bobcrew.workshops.software.config import Config
from bobcrew.workshops.software.delivery import commands, opening, pushing, records, scope, splitting, wording
from bobcrew.workshops.software.delivery.records import ASKED, MERGED, OPEN, Delivery, PullRequest, PullRow
from bobcrew.workshops.software.delivery.remote import latest, place_of
from bobcrew.workshops.software.delivery.splitting import Stack
from bobcrew.workshops.software.forges import lookup
from bobcrew.workshops.software.forges.protocol import Forge, ForgeFailed
from bobcrew.workshops.software.git import commit_of, is_ancestor

WAIT_FOR_SYNC_SECONDS = 3600.0


class Summary(BaseModel, frozen=True):
    title: str
    body: str
    """Markdown, in which text from users and models has been through `plain`."""
    milestone_tasks: int


class Delivered(BaseModel, frozen=True):
    branch: str
    head: str
    commits: dict[str, str]
    """The delivered commit for each one that was given."""
    pushed: bool
    pull_requests: tuple[PullRequest, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Shipment:
    """Offers `base..head` for `target`. If `branch` is `target`, they are added to it and nothing is opened."""

    home: Home
    job: str
    repository: int
    project: str
    root: Path
    config: Config
    remote: str
    target: str
    base: str
    head: str
    branch: str
    summary: Summary
    scratch: Path
    fence: Callable[[], None]
    write: Callable[[], AbstractContextManager[Session]]
    """Opens a transaction that fails once another process has the job."""
    watch: Watch | None = None
    keep: Callable[[str], None] | None = None
    """Gets the commit that is about to be offered, so that a process on another machine offers the same."""
    warrant: Callable[[], Mapping[str, str]] = dict
    """Gives refs on the remote, with their commits, that any process which takes the job over deletes."""

    @property
    def context_branch(self) -> str:
        return f"{self.branch}-context"

    def deliver(self) -> Delivered:
        with records.lock(self.home, self.repository, WAIT_FOR_SYNC_SECONDS):
            return self._deliver()

    def _deliver(self) -> Delivered:
        place = place_of(self.root, self.remote, self.config, self.home.settings)
        with self.home.store.read() as session:
            below = records.of_branch(session, self.repository, self.target)
            begun = records.has_pull_requests(session, self.job)
        if place is None:
            note = f"The remote '{self.remote}' is on no forge that Bob knows, so it opened no pull request."
            return self._result(self._push(divide=False), notes=() if self.config.forge == "none" else (note,))
        if self.branch == self.target:
            return self._extend(place, below)
        if not begun and (obstacle := self._obstacle()):
            return self._result(self._push(divide=False), notes=(f"{obstacle}, so Bob opened no pull request.",))
        stack, rows = self._push(divide=True), list[PullRow]()
        below = below if below and below.number else None
        with lookup.connect(place, self.home.settings, self.home.path) as forge:
            if stack.context and stack.context != stack.head:
                rows.append(self._open(forge, "context", self.context_branch, self.base, stack.context, below))
                rows.append(self._open(forge, "code", self.branch, stack.context, stack.head, rows[0]))
            else:
                kind = "context" if stack.context else "code"
                rows.append(self._open(forge, kind, self.branch, self.base, stack.head, below))
        return self._result(stack, *rows)

    def _obstacle(self) -> str | None:
        tip = latest(self.root, self.remote, self.target)
        if tip is None:
            return f"The remote '{self.remote}' has no branch {self.target}"
        if commands.attempt(self.root, "merge-base", tip, self.head).code != 0:
            return f"{self.branch} shares no history with the remote's {self.target}"
        return None

    def _extend(self, place: lookup.Place, row: PullRow | None) -> Delivered:
        if row is None or row.number is None:
            return self._result(self._push(divide=False))
        stack = self._push(divide=False, extends=row)
        state = row.state
        # The commits have arrived, whether or not the forge can say how their pull request stands.
        with suppress(ForgeFailed), lookup.connect(place, self.home.settings, self.home.path) as forge:
            state = forge.get(row.number).state
        late = f"{row.url} has been {state}, so these commits are only on {self.branch}. Open a pull request for them."
        return self._result(stack, row, notes=() if state == OPEN else (late,))

    def _push(self, *, divide: bool, extends: PullRow | None = None) -> Stack:
        delivery = self._plan(divide, extends)
        stack = Stack.model_validate(delivery.stack)
        if delivery.pushed:
            return stack
        wanted = {self.context_branch: stack.context} if stack.context and stack.context != stack.head else {}
        updates = []
        for branch, commit in (wanted | {self.branch: stack.head}).items():
            now = latest(self.root, self.remote, branch)
            if now and is_ancestor(self.root, commit, now):
                continue
            if now and now not in delivery.offered and not is_ancestor(self.root, now, commit):
                raise pushing.overtaken(branch)
            updates.append(pushing.Update(branch=branch, commit=commit, expected=now))
        if updates:
            self._send(updates, self.warrant())
        with self.write() as session:
            session.get_one(Delivery, self.job).pushed = True
            if extends:
                session.get_one(PullRow, extends.id).heads = [*extends.heads, stack.head]
        return stack

    def _send(self, updates: Sequence[pushing.Update], warrant: Mapping[str, str]) -> None:
        """A new branch has nothing to compare with, so only the warrant stops a push that a freeze has made late."""
        self.fence()
        try:
            pushing.push(self.root, self.config, self.remote, updates, self.scratch, self.watch, warrant)
        except pushing.PushRejected as rejected:
            if rejected.moved or not warrant:
                raise
            # The remote may take no atomic push, or no deletion. If the warrant is gone, the fence says so.
            self._send(updates, {})

    def _plan(self, divide: bool, extends: PullRow | None) -> Delivery:
        """Dividing gives other commits each time, so the first division of a head is kept."""
        with self.home.store.read() as session:
            earlier = session.get(Delivery, self.job)
        same = earlier is not None and (earlier.given, earlier.branch) == (self.head, self.branch)
        if earlier and same and commit_of(self.root, earlier.stack["head"]):
            return earlier
        if divide:
            stack = splitting.split(self.root, self.base, self.head, self.scratch)
        else:
            stack = splitting.whole(self.root, self.base, self.head)
        if self.keep:
            self.keep(stack.head)
        delivery = Delivery(
            job=self.job,
            branch=self.branch,
            given=self.head,
            stack=stack.model_dump(),
            offered=[*(earlier.offered if earlier else ()), *filter(None, (stack.context, stack.head))],
            pushed=False,
            extends=extends.id if extends else None,
        )
        with self.write() as session:
            return session.merge(delivery)

    def _open(self, forge: Forge, kind: str, branch: str, fork: str, head: str, below: PullRow | None) -> PullRow:
        review, why = scope.review_of(scope.measure(self.root, self.base, self.head, self.summary.milestone_tasks))
        self.fence()
        with self.write() as session:
            row = records.of_branch(session, self.repository, branch)
            if row is None or row.job != self.job:
                row = PullRow(repository=self.repository, job=self.job, project=self.project, remote=self.remote)
                row.branch, row.heads, row.state = branch, [], ASKED
                session.add(row)
            if head not in row.heads:
                row.kind, row.review, row.fork, row.heads = kind, review, fork, [*row.heads, head]
                row.base, row.parent = (below.branch, below.id) if below else (self.target, None)
        if row.state != ASKED:
            return row
        base = row.base
        if below and below.number and (under := forge.get(below.number)).state == MERGED:
            base = under.base
        above = branch == self.context_branch
        pull = opening.ensure(
            forge,
            row,
            base=base,
            title=wording.title(f"{'Context: ' if kind == 'context' else ''}{self.summary.title}"),
            body=wording.body(
                self.summary.body, review, why, has_code_above=above, stacked_on=below.url if below else None
            ),
        )
        with self.write() as session:
            row = session.get_one(PullRow, row.id)
            # If it has ended already, the next sync records that along with what follows from it.
            row.number, row.url, row.state = pull.number, pull.url, OPEN
        return row

    def _result(self, stack: Stack, *rows: PullRow, notes: tuple[str, ...] = ()) -> Delivered:
        pulls = tuple(PullRequest.model_validate(row) for row in rows)
        return Delivered(
            branch=self.branch, head=stack.head, commits=stack.commits, pushed=True, pull_requests=pulls, notes=notes
        )
