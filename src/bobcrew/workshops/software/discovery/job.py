"""A discovery as a job: the sprint's own steps, and then the question."""

from pathlib import Path
from typing import Any

from bobcrew.runtime import files, reasons
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.questions import Question
from bobcrew.workshops.software import backlog, layout
from bobcrew.workshops.software.discovery import direction, documents, landing, prose
from bobcrew.workshops.software.discovery.findings import Account, Debt, Facts
from bobcrew.workshops.software.discovery.records import Discovery
from bobcrew.workshops.software.git import git
from bobcrew.workshops.software.plan import Sprint
from bobcrew.workshops.software.sprint import ending, reports, schedule
from bobcrew.workshops.software.sprint.team import Team

REPORTED_ITEMS = 5


def advance(planned: Sprint, context: Context) -> Result | None:
    result = schedule.advance(planned, context, landing.carry)
    if result is None:
        return None
    team = schedule.take_up(planned, context)
    facts, account = context.recall(landing.FACTS, Facts), context.recall(landing.ACCOUNT, Account)
    if not (facts and account and team.standing.done and result.facts["branch"]):
        return _given_up(team, result)
    root, items = team.site.root, documents.all_debt(facts, account)
    written = landing.existing(root, team.standing.head)
    kept = tuple(context.keep(Path(path).name, written[path]) for path in documents.PATHS if path in written)
    remarks = [context.once("placeholder", str, lambda: _move_placeholder(team)), _in_the_way(root)]
    onward, asked = _conclude(team, facts, items)
    lines = [
        f"{documents.size(facts)} {documents.tally(items)}",
        *(f"- {item.severity}: {item.title} ({item.references[0]})" for item in items[:REPORTED_ITEMS]),
        account.absence and f"{account.absence} So the documents hold only what code measured, and they say so.",
        documents.dropped(account) * bool(account.vetoes),
        result.report.removesuffix(reports.JOURNAL_FOLLOWS).rstrip(),
        *remarks,
        onward,
        "The journal, and copies of the documents:",
    ]
    found = {
        "documents": list(documents.PATHS),
        "debt": [_shown(item) for item in items],
        "author": account.author or None,
        "dropped": len(account.vetoes),
    }
    report = "\n".join(filter(None, lines))
    return Result(ok=result.ok, report=report, files=(*result.files, *kept), facts=result.facts | found | asked)


def _given_up(team: Team, result: Result) -> Result:
    standing = team.standing
    with team.context.write() as session:
        for task in standing.tasks:
            session.get_one(backlog.Task, (standing.repository, task.id)).status = backlog.REMOVED
    why = standing.halted or f"{standing.target} has gained the same documents meanwhile."
    drafts = git(team.site.root, "for-each-ref", "--format=%(refname)", team.places.saved_ref("")).split()
    if drafts:
        why += f" To take the documents: git cherry-pick {drafts[-1]}"
    report = f"Discovery made no branch. {why}\n`bob next` tries again. Cost: {ending.cost(team)}\nThe journal:"
    return result.model_copy(update={"ok": False, "report": report})


def _conclude(team: Team, facts: Facts, items: list[Debt]) -> tuple[str, dict[str, Any]]:
    """Record the discovery, and ask what comes next. Returns that in words, and as fields."""
    context, root, standing = team.context, team.site.root, team.standing
    offered, found = direction.options(items), direction.about(context.job.id, team.sprint.project, facts.commit, items)
    ruling = direction.weigh(context.home, offered)
    outcome = "" if ruling.ask else direction.follow(context.home, root, direction.best(items), found)
    with context.write() as session:
        if (row := session.get(Discovery, context.job.id)) is None:
            row = Discovery(job=context.job.id, repository=standing.repository, branch=standing.branch)
            row.commit = standing.head
            if ruling.ask:
                row.question = direction.put(session, root, offered, found, ruling.reason).id
            else:
                what = f"After discovery, I chose: {direction.best(items)}"
                reasons.record(session, reasons.Kind.ACTED, what, ruling.reason, place=root, job=context.job.id)
            session.add(row)
        question = session.get(Question, row.question) if row.question else None
    if question is None:
        return outcome, {"question": None, "options": [], "answer": direction.best(items)}
    fields = {
        "question": question.name,
        "options": [option.name for option in offered],
        "trade_offs": {option.name: option.trade_off for option in offered},
    }
    return f"Question {question.name} asks whether to pay debt or add a feature. `bob answer` shows it.", fields


def _move_placeholder(team: Team) -> str:
    """Git merges nothing over an untracked file."""
    root, name = team.site.root, documents.ARCHITECTURE
    path = root / name
    if path.is_symlink() or not path.is_file() or git(root, "ls-files", "--cached", "--", name):
        return ""
    if (data := path.read_bytes()) != layout.placeholders()[name]:
        return ""
    kept = team.context.home.backups / team.context.job.id / path.name
    files.write(kept, data)
    path.unlink()
    what, why = f"Moved the empty {name} that `bob init` wrote to {kept}", "It would have made the merge fail."
    reasons.log(team.context.home, reasons.Kind.ACTED, what, why, place=root, job=team.context.job.id)
    return f"{what}. {why}"


def _in_the_way(root: Path) -> str:
    listed = git(root, "status", "--porcelain", "--ignored", "--untracked-files=all", "--", *documents.PATHS)
    names = [line[3:] for line in listed.splitlines() if (root / line[3:]).is_file()]
    return f"You have uncommitted text in {prose.some(names)}. Commit or move it before you merge." * bool(names)


def _shown(item: Debt) -> dict[str, Any]:
    return item.model_dump() | {"references": [str(reference) for reference in item.references]}
