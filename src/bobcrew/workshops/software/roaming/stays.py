"""One process's time with a sprint: the repository that it works in, and how its commits get to the next."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from bobcrew.runtime import processes
from bobcrew.runtime.jobs.context import Context
from bobcrew.workshops.software.git import commit_of, git, query
from bobcrew.workshops.software.plan import Site, Sprint
from bobcrew.workshops.software.roaming import bundles, clones, logs
from bobcrew.workshops.software.roaming.mirror import CLEARED, Mirror
from bobcrew.workshops.software.sprint.places import KEPT, Places
from bobcrew.workshops.software.sprint.standing import STANDING, Standing

WHERE = "where"
"""The job's note that holds its `Where`."""


class Where(BaseModel, frozen=True):
    home: str
    away: bool
    """Whether that home works in a clone."""
    moves: int = 0


@dataclass(frozen=True, kw_only=True)
class Stay:
    context: Context
    root: Path
    roams: bool = False
    away: bool = False
    moves: int = 0
    """How often the sprint has moved. Worktrees and agents' conversations from before the last time are gone."""
    mirror: Mirror | None = None

    @property
    def places(self) -> Places:
        return Places(home=self.context.home.path, root=self.root, job=self.context.job.id)

    def local(self, site: Site) -> Site:
        return site.model_copy(update={"root": self.root})

    def keep(self, ref: str, commit: str) -> None:
        """Put `ref` at `commit`. Call it before any note names either."""
        git(self.root, "update-ref", ref, commit)
        if self.roams:
            bundles.keep(self.context, self.root, ref, commit)

    def found(self, planned: str, base: str) -> None:
        """Begin at `base`. In the checkout, that may have gained unpushed commits since the sprint was `planned`."""
        floor = base if self.away else query(self.root, "merge-base", planned, base) or planned
        with self.context.write() as session:
            self.context.note(session, bundles.FLOOR, floor)
            bundles.discard(session, self.context.job.id)
        self.keep(self.places.holding_ref, base)
        if self.away:
            clones.remember(self.root, base)

    def has(self, site: Site, job: str, commit: str) -> bool:
        """Whether a commit that an earlier `job` made is here, or can be brought."""
        if self.roams and not commit_of(self.root, commit):
            bundles.unpack(self.context.home.store, job, self.local(site))
        return not self.roams or bool(commit_of(self.root, commit))

    def show(self, head: str) -> dict[str, str]:
        """Returns the remote's ref that shows it, if any. Until a worker has the sprint, the remote hears nothing."""
        return self.mirror.show(head) if self.mirror and (self.away or self.context.job.detached) else {}

    def end(self, done: list[str]) -> None:
        self.places.drop_refs(done)
        if self.mirror and self.mirror.clear():
            with self.context.write() as session:
                self.context.note(session, CLEARED, True)
        if self.away:
            query(self.root, "-c", "gc.autoDetach=false", "gc", "--auto", "--quiet")


def of(planned: Sprint, context: Context) -> Stay:
    """Raises Unreachable where the sprint needs its remote in order to arrive."""
    if "stay" not in context.memory:
        roams = planned.origin is not None
        context.memory["stay"] = _arrive(planned, context) if roams else Stay(context=context, root=planned.site.root)
    stay: Stay = context.memory["stay"]
    return stay


def _arrive(planned: Sprint, context: Context) -> Stay:
    home, job = context.home, context.job.id
    root, away = clones.opened(home, planned), clones.is_away(home, planned)
    # `context.moved` holds for one run, and a kill may come before that run has cleared what is old.
    before, where = context.recall(WHERE, Where), Where(home=home.id, away=away)
    moved = before is not None and (context.moved or (before.home, before.away) != (where.home, where.away))
    where = where.model_copy(update={"moves": (before.moves if before else 0) + moved})
    mirror = Mirror(context=context, root=root, remote=str(planned.site.remote))
    stay = Stay(context=context, root=root, roams=True, away=away, moves=where.moves, mirror=mirror)
    stay.places.clear_locks()
    if moved:
        _clear(stay)
        logs.bring(home, job)
    if moved or away:
        bundles.restore(home.store, job, stay.local(planned.site))
    if away and not planned.later and context.recall(bundles.FLOOR, str) is None:
        bundles.fetch(stay.local(planned.site), job, str(planned.site.base))
    with context.write() as session:
        context.note(session, WHERE, where)
    if standing := context.recall(STANDING, Standing):
        stay.show(standing.head)
    return stay


def _clear(stay: Stay) -> None:
    """Remove what an earlier stay left here, as the sprint has gone on without it."""
    places, kept = stay.places, stay.context.recall_all(KEPT, str).values()
    for path in places.workspace.glob("*"):
        if not path.is_dir():
            path.unlink()
        elif str(path) not in kept:
            processes.remove_tree(path)
    old = git(stay.root, "for-each-ref", "--format=delete %(refname)", places.saved_ref(""))
    git(stay.root, "update-ref", "--stdin", stdin=old and f"{old}\n")
