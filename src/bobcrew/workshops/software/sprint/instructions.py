"""What an agent is told, in layers: conventions, what the repository and the project know, and then the task."""

from collections.abc import Sequence

from bobcrew.runtime.jobs.steering import Steer
from bobcrew.runtime.numerals import counted
from bobcrew.workshops.software import briefing, sent
from bobcrew.workshops.software.gates import Verdict
from bobcrew.workshops.software.plan import PlannedTask
from bobcrew.workshops.software.sprint.judging import REFUSED
from bobcrew.workshops.software.sprint.runs import Run
from bobcrew.workshops.software.sprint.team import Team, render

LISTED_CONCERNS = 30


def joined(*sections: str) -> str:
    return "\n\n".join(section.strip() for section in sections if section.strip()) + "\n"


def opening(team: Team, task: PlannedTask, commit: str, tried: str) -> str:
    sprint, config, standing = team.sprint, team.site.config, team.standing
    checks = [check.run for check in config.all_checks if check.stage == "quick" or task.id in standing.repairs]
    rules = [f"- Files in `{place}` may be added, but never changed, moved or deleted." for place in config.protected]
    rules += [f"- Lines may be added to `{name}`, but never changed or removed." for name in config.add_only]
    if team.site.untracked:
        rules.append(f"- The user has these files uncommitted, so yours are left out: {', '.join(team.site.untracked)}")
    limits = (*sprint.constraints, *(f"Out of scope: {item}" for item in sprint.out_of_scope))
    others = [f"- {other.title}" for other in standing.remaining if other.id != task.id]
    known = briefing.layers(team.site.root, commit, intent=sprint.intent, journals=team.journals)
    goal = joined(
        sprint.goal,
        sprint.request and f"In the words of the person who asked:\n{sprint.request}",
        _bullets(limits),
        f"{counted(len(others), 'other task')} will cover the rest of it." if others else "",
    )
    return joined(
        render(
            "pairing" if sprint.pairing else "conventions",
            checks="\n".join(f"    {c}" for c in checks) or "    (there are none)",
            rules="\n".join(rules),
        ),
        render("website") if team.site.website else "",
        known and f"# What is known\n\n{known}",
        sent.told(team.context.home.store, sprint),
        render("task", title=task.title, details=task.details, goal=goal.strip()),
        tried and render("collaborate", tried=tried),
    )


def setback(cause: str, verdict: Verdict, advice: str) -> str:
    """Why the agent is needed again. `cause` names the template."""
    concerns = _bullets(verdict.concerns[:LISTED_CONCERNS])
    return joined(
        render(cause, failure=joined(verdict.failure or "", concerns).strip(), output=verdict.output),
        render("subject") if verdict.failure == REFUSED else "",
        concerns and render("concerns"),
        advice and f"The lead, who has seen the whole sprint, advises:\n{advice}",
    )


def going_on(last: Run | None) -> str:
    return render("go_on") if last and last.unfinished else ""


def steering(messages: Sequence[Steer]) -> str:
    return render("steering", messages=_bullets([message.text for message in messages])) if messages else ""


def _bullets(items: Sequence[str]) -> str:
    return "\n".join(f"- {item}" for item in items)
