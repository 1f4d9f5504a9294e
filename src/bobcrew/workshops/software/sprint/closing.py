"""From the last task to the pull request: rebase, check the whole, deliver."""

from functools import partial

from bobcrew.runtime import reasons
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.jobs.context import Cancelled
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.leases import LeaseLost
from bobcrew.runtime.numerals import counted
from bobcrew.runtime.store.database import StoreFailed
from bobcrew.workshops.software import backlog, bases, delivery
from bobcrew.workshops.software.gates import Verdict
from bobcrew.workshops.software.plan import PlannedTask
from bobcrew.workshops.software.sprint import approvals, ending, reports, snags
from bobcrew.workshops.software.sprint.standing import STANDING, Standing
from bobcrew.workshops.software.sprint.team import Team, render

MAX_REPAIRS = 2
LISTED_CONCERNS = 10


def advance(team: Team) -> Result | None:
    standing, delivered = team.standing, team.context.recall(ending.DELIVERED, delivery.Delivered)
    if standing.head == standing.base or delivered:
        return ending.finish(team)
    try:
        if standing.target is None:
            _rebase(team, standing)
        elif not standing.sealed:
            _check(team, standing)
        elif team.site.remote:
            _deliver(team, standing, team.site.remote)
        else:
            return ending.finish(team)
    except (Cancelled, LeaseLost, StoreFailed):
        raise
    except BobError as error:
        snags.trouble(team, "The work is not delivered.", error)
    return None


def _rebase(team: Team, standing: Standing) -> None:
    site = bases.destination(team.site, standing.base) if team.site.moving else team.site
    onto, target = site.base if team.site.moving else None, site.base_name
    if onto and onto != standing.base:
        team.context.explain("sprint.rebase")
        team.context.progress(f"Rebasing onto the latest {target}.")
        try:
            replayed = delivery.replay(site.root, standing.base, standing.head, onto, team.places.scratch)
        except delivery.Conflict as conflict:
            files = ", ".join(conflict.files[:10])
            question = f"The rebase onto the latest {target} failed on a conflict in {files}. Agents can resolve it"
            return snags.hit(team, question, snags.RESOLVE)
        team.stay.keep(team.places.saved_ref(f"{standing.done[0]}-before-rebase"), standing.head)
        team.stay.keep(team.places.holding_ref, replayed.head)
        team.context.act(f"Rebased the sprint onto {onto[:8]}.", f"{target} had moved on.", key=f"the rebase {onto}")
        standing = standing.rewritten(replayed.head, replayed.commits).but(base=onto)
    team.change(lambda _: standing.but(target=target))
    return None


def _check(team: Team, standing: Standing) -> None:
    def judge() -> Verdict:
        team.context.explain("sprint.whole")
        if team.site.config.checks:
            team.context.progress("Running every check on the whole sprint.")
        return team.gates.judge(standing.base, standing.head, full=True)

    verdict = team.context.once(ending.last_checks(standing), Verdict, judge)
    concerns = tuple(concern for concern in verdict.concerns if concern not in standing.allowed)
    if verdict.failure:
        _repair(team, "Mend what the sprint's last checks found", verdict.failure, verdict.output)
    elif concerns:
        listed = " ".join(concerns[:LISTED_CONCERNS])
        question = (
            f"The last checks have {counted(len(concerns), 'concern')}, which "
            f"`bob approve --show` gives in full, with the diff. {listed}\nYou can approve that"
        )
        snags.hit(team, question, snags.APPROVE, concerns)
    else:
        with team.context.write() as session:
            # A change that was approved meanwhile has yet to land.
            if not approvals.to_land(session, standing):
                team.context.note(session, STANDING, standing.but(sealed=True))


def _deliver(team: Team, standing: Standing, remote: str) -> None:
    site, context, target = team.site, team.context, str(standing.target)
    context.explain("sprint.pull_request")
    context.progress(f"Pushing to {remote}.")
    try:
        delivered = delivery.Shipment(
            home=context.home,
            job=context.job.id,
            repository=standing.repository,
            project=team.sprint.project,
            root=site.root,
            config=site.config,
            remote=remote,
            target=target,
            base=standing.base,
            head=standing.head,
            branch=target if site.extends and target == site.base_name else standing.branch or team.places.branch,
            summary=reports.summary(team.sprint, standing, ending.verdict_of(team), ending.cost(team)),
            scratch=team.places.scratch,
            fence=context.check,
            write=context.write,
            keep=partial(team.stay.keep, team.places.holding_ref) if team.stay.roams else None,
            warrant=partial(team.stay.show, standing.head),
            watch=context.watch,
        ).deliver()
    except delivery.PushRejected as rejected:
        if rejected.moved and site.extends:
            # A colleague has pushed to the pull request, so the next try begins with another rebase.
            team.change(lambda now: now.but(target=None, sealed=False))
        if not rejected.by_hook:
            raise
        return _repair(
            team, "Mend what the pre-push hook found", "The pre-push hook refused the push.", rejected.output
        )
    team.stay.keep(team.places.holding_ref, delivered.head)
    context.act(f"Delivered {delivered.branch} to {remote}.", "The whole sprint passed the gates.", key="the push")
    team.change(
        lambda now: now.rewritten(delivered.head, {c: c for c in _commits(now)} | delivered.commits),
        lambda session: context.note(session, ending.DELIVERED, delivered),
    )
    return None


def _commits(standing: Standing) -> list[str]:
    return [outcome.commit for outcome in standing.outcomes.values() if outcome.commit]


def _repair(team: Team, title: str, failure: str, output: str) -> None:
    """Give an agent what no single task's checks showed, unless that has been tried."""
    standing = team.standing
    if team.sprint.discovery or len(standing.repairs) >= MAX_REPAIRS or not set(standing.repairs) <= set(standing.done):
        team.context.veto("Did not deliver the sprint.", failure, key="the delivery")
        team.change(lambda now: now.but(halted=f"Nothing was pushed. {failure}"))
        return
    details = render("repair", failure=failure, output=output)
    with team.context.write() as session:
        first = session.get_one(backlog.Task, (standing.repository, standing.tasks[0].id))
        added = backlog.add(
            session,
            standing.repository,
            title,
            details=details,
            after=standing.done,
            milestone=first.milestone,
            project=first.project,
        )
        task = PlannedTask(id=added.id, title=title, details=details, after=tuple(standing.done))
        repaired = standing.but(
            tasks=(*standing.tasks, task), repairs=(*standing.repairs, task.id), target=None, sealed=False
        )
        team.context.note(session, STANDING, repaired)
        team.context.reason(
            session, reasons.Kind.VETOED, f"Held the sprint back, and added {task.id}: {title}", failure
        )
