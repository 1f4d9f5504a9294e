"""The software workshop, as the crew sees it."""

import re
from pathlib import Path

from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.records import Result
from bobcrew.workshops.protocol import Declined, Fit, Plan, Question, Request
from bobcrew.workshops.software import repository, whereabouts
from bobcrew.workshops.software.git import commit_of
from bobcrew.workshops.software.plan import Site, Sprint, as_plan

_DETAIL = "detail"
_SOFTWARE = re.compile(
    r"\b(?:software|apps?|application|web ?site|web ?page|landing page|api|cli|command[- ]line|script|program|library|"
    r"package|module|function|method|class|endpoint|bug|tests?|code|repo|repository|readme|database|plugin|mod|game|"
    r"bot|tool|parser|python|javascript|typescript|rust|golang|html|css|sql)\b|\s--\w|\w\(\)|\w\.(?:py|js|ts|go|rs|md)\b",
    re.IGNORECASE,
)
_EDITING = re.compile(
    r"\b(?:add|fix|implement|refactor|rename|remove|delete|update|upgrade|change|improve|port|migrate|convert|replace|"
    r"support|document|speed up)\b",
    re.IGNORECASE,
)
_MAKING = re.compile(r"\b(?:build|create|make)\b", re.IGNORECASE)


class SoftwareWorkshop:
    offers = "software, by a coding agent in a git repository"

    def __init__(self, home: Home) -> None:
        self._home = home

    def fit(self, request: Request) -> Fit:
        in_repository = request.folder and any((p / ".git").exists() for p in (request.folder, *request.folder.parents))
        placed = in_repository or whereabouts.named_in(request.text, self._known())
        if _SOFTWARE.search(request.text) or (placed and _EDITING.search(request.text)):
            return Fit.LIKELY
        return Fit.POSSIBLE if _MAKING.search(request.text) else Fit.NONE

    def questions(self, request: Request) -> list[Question]:
        from bobcrew.workshops.software import planning

        if request.answers_to(_DETAIL):
            return []
        place = whereabouts.locate(request, self._known())
        if isinstance(place, Question):
            return [place]
        proposed = planning.questions_about(self._home, self._site(place), _in_words(request))
        return [Question(key=_DETAIL, text=item.question, default=item.default, bot="coder") for item in proposed]

    def propose(self, request: Request, previous: Plan | None, change: str | None) -> Plan:
        from bobcrew.workshops.software import planning

        if previous is None or change is None:
            place = whereabouts.locate(request, self._known())
            if isinstance(place, Question):
                raise Declined("I do not know which repository this is for.")
            return as_plan(planning.from_goal(self._home, self._site(place), _in_words(request)))
        sprint = Sprint.model_validate(previous.body)
        site, earlier = self._revised_site(sprint, request, change)
        asked = sprint.background.partition("\n")[2] or sprint.tasks[0].details or sprint.goal
        words = f"{asked}\n\nThen they asked for this change: {change}"
        return as_plan(planning.from_goal(self._home, site, words, earlier=earlier))

    def run(self, plan: Plan, context: Context) -> Result | None:
        from bobcrew.workshops.software.sprint import SprintRun

        return SprintRun(Sprint.model_validate(plan.body), context).advance()

    def _site(self, root: Path) -> Site:
        from bobcrew.workshops.software import planning

        site = planning.site_of(self._home, root)
        if not site.new:
            with self._home.store.read() as session:
                records.refuse_if_taken(session, repository.Repository(root).key)
        return site

    def _revised_site(self, sprint: Sprint, request: Request, change: str) -> tuple[Site, str]:
        """Where the changed plan starts from, and what its planner must know of the plan before."""
        moved = whereabouts.locate(
            Request(text=change, folder=sprint.site.root if not sprint.site.new else None), self._known()
        )
        elsewhere = isinstance(moved, Path) and moved != sprint.site.root
        site = self._site(moved if isinstance(moved, Path) else sprint.site.root)
        facts = request.delivered.facts if request.delivered and not elsewhere else {}
        tasks = "\n".join(f"- {task.title}: {task.details}" for task in sprint.tasks)
        earlier = f"Your last plan has not been started. Give the whole plan again, with the change made:\n{tasks}"
        if facts.get("tasks") and facts["commit"] != sprint.site.base:
            ended = "\n".join(f"- {t['title']}: {t['status']}. {t['reason'] or ''}".strip() for t in facts["tasks"])
            earlier = f"A sprint has ended, and its done tasks are in the repository. Plan only what remains:\n{ended}"
        # A change builds on the last sprint's branch, with any commits that the user has added to it.
        branch = facts.get("branch") or (sprint.site.base_name if facts else None)
        if branch and (head := commit_of(site.root, f"refs/heads/{branch}")):
            site = site.model_copy(update={"base_name": branch, "base": head})
        return site, earlier

    def _known(self) -> list[repository.Repository]:
        with self._home.store.read() as session:
            return repository.registered(session)


def _in_words(request: Request) -> str:
    answers = [a for a in request.answers if a.question.key != whereabouts.WHERE and not a.question.options]
    return "\n".join([request.text, *(f"Q: {answer.question.text}\nA: {answer.text}" for answer in answers)])
