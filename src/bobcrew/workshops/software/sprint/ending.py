"""A sprint's end: its local branch, its journal, the refined backlog and the result."""

from functools import partial
from typing import Any

from bobcrew.runtime import crashes, processes, spend
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.numerals import counted
from bobcrew.runtime.unicode import encodable
from bobcrew.workshops.software import backlog
from bobcrew.workshops.software.delivery import Delivered
from bobcrew.workshops.software.gates import Verdict
from bobcrew.workshops.software.git import commit_of, git, is_checked_out
from bobcrew.workshops.software.learning import outcomes, retros
from bobcrew.workshops.software.learning.outcome import Outcome
from bobcrew.workshops.software.roaming import homecoming
from bobcrew.workshops.software.skills import harvesting
from bobcrew.workshops.software.sprint import approvals, beginning, history, reports, saving
from bobcrew.workshops.software.sprint.lead import Review
from bobcrew.workshops.software.sprint.standing import Standing
from bobcrew.workshops.software.sprint.team import Team

DELIVERED, _REFINED, _SKILLS = "delivered", "refined", "skills proposed"
LISTED_BACKLOG_TASKS = 100


def last_checks(standing: Standing) -> str:
    """The note that holds the verdict on the whole sprint. Delivery rewrites the commits, but changes none of this."""
    return f"last checks {standing.base} {len(standing.done)} {sum(standing.rounds.values())}"


def verdict_of(team: Team) -> Verdict | None:
    return team.context.recall(last_checks(team.standing), Verdict)


def cost(team: Team) -> str:
    return spend.describe(spend.totals(team.context.home.store, job=team.context.job.id))


def publish(team: Team) -> None:
    """Before the sprint waits for the user, put what has landed where they can see it."""
    team.context.publish(facts(team, _keep_branch(team)))


def finish(team: Team) -> Result:
    context, root = team.context, team.site.root
    for task in team.standing.remaining:
        team.end(task, team.standing.outcome_of(task))
    standing, delivered = _keep_branch(team), context.recall(DELIVERED, Delivered)
    review = (
        Review() if standing.halted or team.sprint.discovery else team.lead.review(standing, _backlog_in_words(team))
    )
    refined = _refine(team, review)
    beginning.store_checks(team)
    changed = git(root, "diff", "--name-only", "-z", standing.base, standing.head, "--").split("\0")[:-1]
    outcome = _outcome(team, standing)
    ending = reports.Ending(
        sprint=team.sprint,
        standing=standing,
        verdict=verdict_of(team),
        delivered=delivered,
        changed=list(map(encodable, changed)),
        refined=refined,
        skills=_propose_skills(team, standing),
        cost=cost(team),
        away=team.stay.away,
        pace="" if outcome.pairing or team.sprint.discovery else outcome.in_words,
        awaited=_awaited(team, standing),
    )
    context.explain("sprint.journal")
    said = [message.text for message in context.steering()]
    journal = reports.journal(ending, context.job.id, context.job.created, team.lead.record, review.learned, said)
    kept = context.keep(history.JOURNAL, journal.encode(errors="replace"))
    with context.write() as session:
        # No agent worked in a discovery, so there is nothing to learn from it.
        learned = None if team.sprint.discovery else outcome.model_copy(update={"journal": kept})
        outcomes.keep(session, context.job.id, learned)
    team.stay.end(standing.done)
    # Work that git could not hold has its only copy here.
    if not saving.kept_folders(team):
        processes.remove_tree(team.places.workspace)
    context.notify(reports.headline(ending))
    retro, news = (None, []) if team.sprint.discovery else _retro(team)
    report, found = reports.report(ending, news), facts(team, standing) | {"retro": retro}
    return Result(ok=ending.ok, report=report, files=(kept,), facts=found, held=bool(ending.awaited))


def facts(team: Team, standing: Standing) -> dict[str, Any]:
    context = team.context
    spent, delivered = spend.totals(context.home.store, job=context.job.id), context.recall(DELIVERED, Delivered)
    verdict, unpriced = verdict_of(team), sum(total.unpriced_calls for total in spent)
    return {
        "id": context.job.id,
        "repository": str(team.sprint.site.root),
        "project": team.sprint.project,
        "branch": standing.branch if standing.head != standing.base else None,
        "commit": standing.head,
        "tasks": standing.rows(),
        **_outcome(team, standing).model_dump(include={"parallel", "conflicts", "retries"}),
        "checks": list(team.site.config.commands),
        "flaky": reports.flaky(standing, verdict),
        "still_failing": list(verdict.still_failing if verdict else ()),
        "unverified": list(verdict.unverified if verdict else ()),
        "pushed": delivered.pushed if delivered else None if standing.sealed and team.site.remote else False,
        "pull_requests": [pull.model_dump(mode="json") for pull in (delivered.pull_requests if delivered else ())],
        "skills": context.recall(_SKILLS, list[str]) or [],
        "cost_usd": None if unpriced and team.sprint.pairing else spend.dollars(spent),
        "unpriced_calls": unpriced,
        "mode": "pair" if team.sprint.pairing else "sprint",
    }


def _awaited(team: Team, standing: Standing) -> list[str]:
    with team.context.home.store.read() as session:
        held = approvals.unanswered(session, team.context.job.id)
    return held if standing.lacks_only(held) else []


def _retro(team: Team) -> tuple[str | None, list[str]]:
    """The id of the retrospective that was due, and what to say of it. The sprint's result never depends on it."""
    home = team.context.home
    try:
        retro = retros.when_due(home, team.context.job.id)
    except Exception as error:
        why = str(error) if isinstance(error, BobError) else crashes.report(error, home.path)
        return None, [f"The retrospective that was due failed. {why}"]
    if retro is None:
        return None, []
    found = f"{counted(len(retro.new), 'new proposal')} from {counted(len(retro.sprints), 'journal')}"
    told = f"Retrospective {retro.name}: {found}." + " See `bob retro show`." * bool(retro.new or retro.still_open)
    return retro.name, [told] * (not team.site.website)


def _outcome(team: Team, standing: Standing) -> Outcome:
    with team.context.home.store.read() as session:
        return outcomes.so_far(session, team.context.job.id, team.sprint, standing)


def _keep_branch(team: Team) -> Standing:
    """Put the head on a local branch. One that the user has changed or checked out is left, and another is made."""
    standing, root = team.standing, team.site.root
    if standing.head == standing.base:
        return standing
    delivered = team.context.recall(DELIVERED, Delivered)
    wanted = name = delivered.branch if delivered else standing.branch or team.places.branch
    if team.stay.away:
        return team.change(lambda now: now.but(branch=name, branch_at=standing.head))
    ours = {standing.branch_at, standing.base, team.context.recall(homecoming.BROUGHT, str)}
    for number in range(2, 1000):
        at = commit_of(root, f"refs/heads/{name}")
        if at == standing.head:
            break
        if at is None or (at in ours and not is_checked_out(root, f"refs/heads/{name}")):
            git(root, "update-ref", f"refs/heads/{name}", standing.head, at or "")
            break
        name = f"{wanted}-{number}"
    return team.change(lambda now: now.but(branch=name, branch_at=standing.head))


def _propose_skills(team: Team, standing: Standing) -> list[str]:
    if team.stay.away:
        # The bank is the submitter's, whose Bob proposes them when it collects the work.
        return []
    home, by = team.context.home, f"Sprint {team.context.job.id}"
    propose = partial(harvesting.propose, home, team.site.root, standing.base, standing.head, by=by)
    return team.context.once(_SKILLS, list[str], propose)


def _backlog_in_words(team: Team) -> str:
    with team.context.home.store.read() as session:
        tasks = backlog.unfinished(session, team.standing.repository, team.sprint.project)[:LISTED_BACKLOG_TASKS]
    return "\n".join(f"- {task.id} ({task.milestone or 'no milestone'}): {task.title}" for task in tasks)


def _refine(team: Team, review: Review) -> list[str]:
    """Apply what the lead proposes, which can only add. Returns what was done."""
    number, project, context = team.standing.repository, team.sprint.project, team.context
    with context.write() as session:
        if (done := context.recall(_REFINED, list[str], session)) is not None:
            return done
        done, open_tasks = [], {task.id: task for task in backlog.unfinished(session, number, project)}
        for item in review.notes:
            if item.task in open_tasks and item.note.strip():
                task = open_tasks[item.task]
                task.details = f"{task.details}\n\nFrom sprint {context.job.id}: {item.note.strip()}".strip()
                done.append(f"Added a note to {task.id}: {' '.join(item.note.split())}")
        titles = {task.title.casefold() for task in backlog.tasks(session, number)}
        for new in review.new_tasks:
            if " ".join(new.title.split()).casefold() not in titles:
                milestone = f"After: {team.sprint.goal}"[:100]
                task = backlog.add(
                    session,
                    number,
                    new.title,
                    details=new.details,
                    after=team.standing.done[-1:],
                    milestone=milestone,
                    project=project,
                )
                titles.add(task.title.casefold())
                done.append(f"Added {task.id}: {task.title}")
        context.note(session, _REFINED, done)
    return done
