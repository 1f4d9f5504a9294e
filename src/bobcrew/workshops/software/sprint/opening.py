"""All that comes before a sprint's first agent: its base, its tasks, and whether it could deliver."""

import time
import uuid

from sqlalchemy.orm import Session

from bobcrew.runtime import reasons
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import steering
from bobcrew.runtime.jobs.context import Context, Suspended
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.progress import Progress
from bobcrew.workshops.software import backlog, bases, delivery, layout, planning, repository, upkeep
from bobcrew.workshops.software.delivery.remote import Unreachable
from bobcrew.workshops.software.git import commit_of, git
from bobcrew.workshops.software.learning import adapting
from bobcrew.workshops.software.plan import Site, Sprint
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.roaming import stays
from bobcrew.workshops.software.roaming.stays import Stay
from bobcrew.workshops.software.sprint import approvals, holding
from bobcrew.workshops.software.sprint.history import SprintRow
from bobcrew.workshops.software.sprint.places import Places
from bobcrew.workshops.software.sprint.standing import STANDING, Standing
from bobcrew.workshops.software.website import folders

SETTLED = "sprint"
"""The job's note that holds the sprint as it began."""
MERGE_POLL_SECONDS = 2.0
"""A sprint that waits for a merge looks again after this, and ever more slowly up to the next."""
SLOWEST_MERGE_POLL_SECONDS = 60.0


def preflight(home: Home, site: Site, job: str | None = None) -> None:
    """Raise unless the sprint could commit and push."""
    branch = Places(home=home.path, root=site.root, job=job or uuid.uuid4().hex[:10]).branch
    delivery.preflight(home, site.root, site.config, site.remote, site.base, branch)


def begin(planned: Sprint, context: Context) -> None:
    context.check()
    stay = stays.of(planned, context)
    stay.places.clear_locks()
    sprint = context.once(SETTLED, Sprint, lambda: _found(planned, stay))
    site = stay.local(sprint.site)
    base = site.base or context.once("base", str, lambda: _first_commit(site, context))
    preflight(context.home, site.model_copy(update={"base": base}), context.job.id)
    # A commit that Bob has fetched is on no branch, where git could prune it.
    stay.keep(stay.places.holding_ref, base)
    stay.show(base)
    approved = _approved(sprint, stay)
    with context.write() as session:
        number = _number(session, sprint)
        tasks, ids = list(sprint.tasks), dict[str, str]()
        if not sprint.from_backlog:
            backlog.retire(session, number, sprint.replaces, sprint.goal, sprint.project)
            for place, task in enumerate(sprint.tasks):
                after = tuple(ids[earlier] for earlier in task.after)
                added = backlog.add(
                    session,
                    number,
                    task.title,
                    details=task.details,
                    after=after,
                    milestone=sprint.goal,
                    project=sprint.project,
                    agent=task.agent,
                )
                ids[task.id], tasks[place] = added.id, task.model_copy(update={"id": added.id, "after": after})
        carried = sprint.carried | approved
        session.get_one(Job, context.job.id).title = context.job.title = sprint.goal
        session.merge(SprintRow(job=context.job.id, repository=number, project=sprint.project))
        standing = Standing(repository=number, base=base, head=base, tasks=tuple(tasks), carried=carried)
        context.note(session, STANDING, standing)
        context.note(session, steering.LISTENING, True)
        for line in () if sprint.pairing else sprint.advice:
            what, _, why = line.partition(": ")
            why = why[:1].upper() + why[1:]
            reasons.record(session, reasons.Kind.ACTED, what, why, place=sprint.site.root, job=context.job.id)
            session.add(Progress(job=context.job.id, text=line))
        if not (sprint.pairing or sprint.discovery):
            why = "They come next in the backlog." if sprint.from_backlog else "They are the plan for what you asked."
            what = f"Took {', '.join(task.id for task in tasks)} into the sprint: {sprint.goal}"
            context.reason(session, reasons.Kind.ACTED, what, why)


def _number(session: Session, sprint: Sprint) -> int:
    return sprint.origin.repository if sprint.origin else repository.register(session, Repository(sprint.site.root))


def _approved(sprint: Sprint, stay: Stay) -> dict[str, str]:
    """By task, the changes that were approved after their own sprints had ended."""
    own = [task.id for task in sprint.tasks if sprint.from_backlog and task.id not in sprint.carried]
    with stay.context.write() as session:
        number = _number(session, sprint)
        granted = [approval for task in own if (approval := approvals.granted(session, number, task))]
    found = {held.task: held.commit for held in granted if stay.has(sprint.site, held.job, held.commit)}
    for task, commit in found.items() if stay.roams else ():
        stay.keep(stay.places.saved_ref(f"{task}-approved"), commit)
    return found


def _found(planned: Sprint, stay: Stay) -> Sprint:
    if not stay.away:
        sprint = _settle(planned, stay.context)
    else:
        # Its pace stays as it was planned, as the hints that bear on that are in the checkout.
        site = bases.refreshed(stay.local(planned.site)) if planned.later else planned.site
        sprint = planned.model_copy(update={"site": site.model_copy(update={"root": planned.site.root})})
    if stay.roams:
        stay.found(str(planned.site.base), str(sprint.site.base))
    return sprint


def _settle(sprint: Sprint, context: Context) -> Sprint:
    if not sprint.later or sprint.site.new:
        return sprint
    if sprint.tasks:
        sprint = sprint.model_copy(update={"site": bases.refreshed(sprint.site)})
        # A room has approved a brief, which says how many agents will work.
        return sprint if context.job.room else adapting.adapted(context.home, sprint)
    told, wait = False, MERGE_POLL_SECONDS
    while True:
        upkeep.try_sync(context.home, Repository(sprint.site.root))
        try:
            chosen = planning.from_backlog(context.home, bases.refreshed(sprint.site), sprint.project)
            return holding.without_held(context.home, chosen)
        except Unreachable:
            if not told:
                raise
        except bases.Unmerged as unmerged:
            if not told:
                context.tell(f"{unmerged} The sprint starts by itself after that.")
        told, until, wait = True, time.monotonic() + wait, min(wait * 1.5, SLOWEST_MERGE_POLL_SECONDS)
        while time.monotonic() < until:
            context.check()
            if context.paused or context.draining.is_set():
                raise Suspended
            time.sleep(0.3)


def _first_commit(site: Site, context: Context) -> str:
    """A new folder's first commit, or an empty one that no branch of the user's gets."""
    root = site.root
    if not site.new:
        return git(root, "commit-tree", git(root, "mktree"), stdin="Start the project", committing=True)
    context.once("folder", bool, lambda: _claim_folder(site))
    git(root, "init", "--quiet", f"--initial-branch={site.base_name}")
    if commit_of(root, "HEAD") is None:
        if site.website:
            folders.lay_out(site)
        else:
            layout.initialize(root, site.config.commands, context.home.backups)
        git(root, "add", "--all")
        git(root, "commit", "--quiet", "--message=Start the project", committing=True)
    return git(root, "rev-parse", "HEAD")


def _claim_folder(site: Site) -> bool:
    if site.root.exists() and any(site.root.iterdir()):
        raise BadInput(f"{site.root} has gained files since the brief, so I left it alone. Name another folder.")
    site.root.mkdir(parents=True, exist_ok=True)
    return True
