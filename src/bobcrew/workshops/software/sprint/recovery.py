"""What the user can do with an unfinished sprint other than continue it: look at it, restart it or discard it."""

import uuid
from dataclasses import dataclass
from typing import Any

from sqlalchemy.orm import Session

from bobcrew.runtime import decisions, leases, processes, reasons, spend
from bobcrew.runtime.errors import Refused
from bobcrew.runtime.home import Home, is_here
from bobcrew.runtime.jobs import records, routing
from bobcrew.runtime.jobs.context import notes, orphans
from bobcrew.runtime.jobs.custody import taken_up
from bobcrew.runtime.jobs.records import Job, Result
from bobcrew.runtime.unicode import encodable
from bobcrew.workshops import registry
from bobcrew.workshops.protocol import Plan
from bobcrew.workshops.software import backlog, delivery
from bobcrew.workshops.software.git import GitFailed, git
from bobcrew.workshops.software.plan import Sprint, as_plan, stored
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.roaming import clones, departing
from bobcrew.workshops.software.sprint import budget, ending, history, reports, saving, schedule
from bobcrew.workshops.software.sprint.history import SprintRow
from bobcrew.workshops.software.sprint.judging import PLACE, Start
from bobcrew.workshops.software.sprint.places import Places
from bobcrew.workshops.software.sprint.standing import STANDING, Standing
from bobcrew.workshops.software.sprint.team import Team

LISTED_FILES = 20
STARTED = "started"


class Vetoed(Refused):
    """The step would put work at risk. Its fields are `veto`, the reason, and `files`."""


@dataclass(frozen=True, kw_only=True)
class Abandoned:
    tasks: list[str]
    """Those that went back to the backlog."""
    saved: list[str]
    successor: str | None
    """The job that starts the milestone again."""


def unfinished(session: Session, here: Repository) -> list[Job]:
    """The repository's sprints that have not ended, in turn. One may have begun before it had its remote."""
    key, sprints = here.key_in(session), (job for job in records.unfinished(session) if job.workshop == "software")
    return [job for job in sprints if job.resource == key or (_is_own(session, job) and _is_in(job, here))]


def _is_own(session: Session, job: Job) -> bool:
    origin = sprint_of(job).origin
    return is_here(session, origin.home if origin else job.home)


def _is_in(job: Job, here: Repository) -> bool:
    return sprint_of(job).site.root == here.root


def sprint_of(job: Job) -> Sprint:
    return stored(Plan.model_validate(job.plan))


def places_of(home: Home, job: Job) -> Places:
    return Places(home=home.path, root=clones.root_of(home, sprint_of(job)), job=job.id)


def standing_of(session: Session, job: Job) -> Standing | None:
    return notes(session, job.id, STANDING, Standing).get(STANDING)


def progress(home: Home, job: Job) -> dict[str, Any]:
    """How far an unfinished sprint has come. Nothing is changed."""
    with home.store.read() as session:
        standing, state = standing_of(session, job), records.status(session, job)
        laid = notes(session, job.id, PLACE, Start)
    workspace, spent = places_of(home, job).workspace, spend.totals(home.store, job=job.id)
    worktrees = [key.removeprefix(PLACE) for key in laid] if job.roams else [path.name for path in workspace.glob("*")]
    tasks = standing.rows() if standing else []
    for row in tasks:
        if standing and row["id"] not in standing.outcomes:
            begun = any(name.split("-")[0] == row["id"] for name in worktrees)
            row.update(status=STARTED if begun else backlog.OPEN, reason=None)
    return {
        "id": job.id,
        "title": job.title,
        "status": state,
        "branch": standing.branch if standing else None,
        "tasks": tasks,
        "worktrees": str(workspace),
        "cost_usd": spend.dollars(spent),
        "cost": spend.describe(spent),
    }


def clear_stale_locks(home: Home, job: Job) -> int:
    """Clear the git locks of an interrupted sprint, unless commands of its still run. Returns how many do."""
    if not (job.roams or routing.is_own(home, job)):
        return 0
    # No process can take the job up while this transaction is open.
    with home.store.write() as session:
        if sprint_of(job).pairing and not leases.is_held(session, job.lease):
            # Nobody is there to use its agent or its preview.
            for orphan in orphans(session, job.id):
                processes.end(orphan)
        running = len(orphans(session, job.id))
        if not running and not leases.is_held(session, job.lease):
            places_of(home, job).clear_locks()
    return running


def abandon(home: Home, job: Job, *, restart: bool, force: bool) -> Abandoned:
    """End the sprint with nothing delivered and all its work saved."""
    with taken_up(home, job.id) as context:
        if context.job.finished:
            raise Refused(f"Sprint {job.id} has ended meanwhile. `bob jobs show {job.id}` shows its result.")
        team, standing = schedule.take_up(sprint_of(job), context), context.recall(STANDING, Standing)
        with home.store.read() as session:
            if delivery.has_pull_requests(session, job.id):
                raise Refused("This sprint has come as far as its pull request. Finish it with `bob resume continue`.")
        if standing and not force:
            _veto(team, standing)
        saved = _save_all(team, standing) if standing else []
        keep_workspace = standing is not None and bool(saving.kept_folders(team))
        repairs = standing.repairs if standing else ()
        tasks = [task.id for task in standing.tasks if task.id not in repairs] if standing else []
        words = f"Sprint {job.id} was {'restarted' if restart else 'discarded'}."
        report = "\n".join([words, *(f"Its work is kept at {place}" for place in saved)])
        written = reports.abandoned(job.id, job.title, report, team.lead.record, ending.cost(team))
        journal = context.keep(history.JOURNAL, written.encode(errors="replace"))
        again = _plan_again(team, standing) if restart else None
        with context.write() as session:
            for row in backlog.tasks(session, standing.repository) if standing else ():
                if row.id in (*tasks, *repairs) and row.status != backlog.REMOVED:
                    row.status = backlog.REMOVED if row.id in repairs or team.sprint.discovery else backlog.OPEN
                    row.reason = row.commit = row.branch = None
            ended = records.find(session, job.id)
            ended.cancelling = True
            context.reason(session, reasons.Kind.ANSWERED, words, f"You asked for it{', with --force' * force}.")
            records.finish(session, ended, Result(ok=False, report=report, files=(journal,), facts={"id": job.id}))
            successor = registry.submit(session, context.home, again, uuid.uuid4().hex, queue=True) if again else None
            if successor:
                # It keeps the old sprint's place ahead of any that are queued.
                records.find(session, successor).created = ended.created + 0.001
        team.stay.end([])
        if not keep_workspace:
            processes.remove_tree(team.places.workspace)
    return Abandoned(tasks=[] if team.sprint.discovery else tasks, saved=saved, successor=successor)


def set_budget(session: Session, job: Job, dollars: float) -> None:
    row = session.get(SprintRow, job.id)
    if row is None:
        raise Refused("This sprint has not begun, so it keeps the budget that it was given. Continue without --budget.")
    row.budget = dollars / (1 + row.raises)
    what = f"The sprint's budget is now ${dollars:g}."
    reasons.record(session, reasons.Kind.ANSWERED, what, "You named the amount.", job=job.id)
    decision = decisions.open_for(session, job.id)
    if decision and decision.key.startswith(f"{budget.QUESTION} sprint"):
        session.delete(decision)


def _veto(team: Team, standing: Standing) -> None:
    files, unreadable = [], []
    for task in standing.remaining:
        for worktree, start in saving.worktrees(team, task):
            try:
                changed = worktree.uncommitted()
                if not (changed and start.dressed and worktree.snapshot() == start.dressed):
                    files += [str(worktree.folder / name) for name in changed]
            except GitFailed:
                unreadable.append(str(worktree.folder))
    if files or unreadable:
        veto = (
            "git cannot tell whether a worktree has uncommitted work"
            if unreadable
            else "a worktree has uncommitted work"
        )
        files = list(map(encodable, (*unreadable, *files)))
        shown = [*files[:LISTED_FILES], *[f"and {len(files) - LISTED_FILES} more"] * (len(files) > LISTED_FILES)]
        advice = "Go on with `bob resume continue`, or add --force, which first saves that work under refs/bob/saved/."
        raise Vetoed("\n".join([f"Refused: {veto}.", *(f"  {name}" for name in shown), advice]), veto=veto, files=files)


def _save_all(team: Team, standing: Standing) -> list[str]:
    for task in standing.remaining:
        saving.save(team, task)
    if standing.head != standing.base:
        team.stay.keep(team.places.saved_ref("landed"), standing.head)
    refs = git(team.site.root, "for-each-ref", "--format=%(refname)", team.places.saved_ref("")).splitlines()
    # The drafts of a task that landed add nothing to what it landed.
    named = [ref for ref in refs if ref.rpartition("/")[2].split("-")[0] not in standing.done]
    return [*named, *saving.kept_folders(team)]


def _plan_again(team: Team, standing: Standing | None) -> Plan:
    sprint = _again(team.sprint, standing)
    return (
        as_plan(sprint, team.context.job.resource) if team.stay.away else departing.plan_of(team.context.home, sprint)
    )


def _again(sprint: Sprint, standing: Standing | None) -> Sprint:
    if standing is None:
        return sprint
    site = sprint.site.model_copy(
        update={"new": False, "base": sprint.site.base or (standing.base if sprint.site.new else None)}
    )
    tasks = tuple(task for task in standing.tasks if task.id not in standing.repairs)
    return sprint.model_copy(update={"site": site, "tasks": tasks, "from_backlog": True, "later": False})
