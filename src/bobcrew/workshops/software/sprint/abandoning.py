"""Ends an unfinished sprint with nothing delivered and all its work saved, to discard it or to start it again."""

import uuid
from dataclasses import dataclass

from bobcrew.runtime import processes, reasons
from bobcrew.runtime.errors import Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.custody import taken_up
from bobcrew.runtime.jobs.records import Job, Result
from bobcrew.runtime.unicode import encodable
from bobcrew.workshops import registry
from bobcrew.workshops.protocol import Plan
from bobcrew.workshops.software import backlog, delivery
from bobcrew.workshops.software.git import GitFailed, git
from bobcrew.workshops.software.plan import Sprint, as_plan, sprint_of
from bobcrew.workshops.software.roaming import departing
from bobcrew.workshops.software.sprint import ending, history, reports, saving, schedule
from bobcrew.workshops.software.sprint.standing import STANDING, Standing
from bobcrew.workshops.software.sprint.team import Team

LISTED_FILES = 20


class Vetoed(Refused):
    """The step would put work at risk. Its fields are `veto`, the reason, and `files`."""


@dataclass(frozen=True, kw_only=True)
class Abandoned:
    tasks: list[str]
    """Those that went back to the backlog."""
    saved: list[str]
    successor: str | None
    """The job that starts the milestone again."""


def abandon(home: Home, job: Job, *, restart: bool, force: bool) -> Abandoned:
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
