"""The software workshop, as the crew sees it. Every turn loads this, so each method imports what it uses."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy.orm import Session

from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.questions import Question as Standing
from bobcrew.runtime.received.kinds import Received
from bobcrew.workshops.protocol import Board, Declined, Fit, Plan, Question, Request, Use
from bobcrew.workshops.software.website import asking
from bobcrew.workshops.waiting import Exhibit, Released, Wait

if TYPE_CHECKING:
    from bobcrew.workshops.software.plan import Site, Sprint
    from bobcrew.workshops.software.repository import Repository

_DETAIL = "detail"
_SOFTWARE = re.compile(
    r"\b(?:software|apps?|application|web ?site|web ?page|landing page|api|cli|command[- ]line|function|endpoint|bugs?|"
    r"tests?|code|repo|repository|readme|database|parser|python|javascript|typescript|golang|html|css|sql)\b|"
    r"\s--\w|\w\(\)|\w\.(?:py|js|ts|go|rs|md)\b",
    re.IGNORECASE,
)
_PROBABLY_SOFTWARE = re.compile(
    r"\b(?:script|program|library|package|module|method|class|plugin|mod|game|bot|tool|rust)\b", re.IGNORECASE
)
_EDITING = re.compile(
    r"\b(?:add|fix|implement|refactor|rename|remove|delete|update|upgrade|change|improve|port|migrate|convert|replace|"
    r"support|document|speed up|bump|need|should|broken|crash(?:es)?|fails?|failing|passing)\b",
    re.IGNORECASE,
)
_MAKING = re.compile(r"\b(?:build|create|make|add|fix|implement)\b", re.IGNORECASE)


class SoftwareWorkshop:
    offers = "a website or other software, written by a coding agent"
    specialists = ("coder", "auditor")

    def __init__(self, home: Home) -> None:
        self._home = home

    def fit(self, request: Request) -> Fit:
        if _SOFTWARE.search(request.text) or asking.wants_a_website(request.text):
            return Fit.CLEAR
        if _PROBABLY_SOFTWARE.search(request.text) or (_EDITING.search(request.text) and self._is_placed(request)):
            return Fit.LIKELY
        return Fit.POSSIBLE if _MAKING.search(request.text) else Fit.NONE

    def team(self, request: Request) -> tuple[str, ...]:
        return asking.TEAM if self._starts_a_website(request) else self.specialists

    def questions(self, request: Request) -> list[Question]:
        from bobcrew.workshops import interviews
        from bobcrew.workshops.software import planning, whereabouts

        if request.guest and not self._starts_a_website(request):
            return []
        if site := self._website(request):
            if not site.new:
                return []
            return interviews.questions(self._home, request, making=asking.MAKING, standard=asking.STANDARD)
        place = whereabouts.locate(request, self._known())
        if isinstance(place, Question):
            return [place]
        if request.answers_to(_DETAIL):
            return []
        team = interviews.askers(request, self.specialists)
        introduced = interviews.introduced(self._home, team)
        proposed = planning.questions_about(
            self._home, self._site(place), _in_words(request), introduced, request.files
        )
        asked = [Question(key=_DETAIL, text=item.question, default=item.default, bot=item.bot) for item in proposed]
        return interviews.shared(asked, team)

    def propose(self, request: Request, previous: Plan | None, change: str | None) -> Plan:
        from bobcrew.workshops.software import planning, repository, visiting, whereabouts
        from bobcrew.workshops.software.plan import Sprint
        from bobcrew.workshops.software.website import planning as website

        current = repository.around(request.folder) if request.folder else None
        here, before = current.root if current else None, Sprint.model_validate(previous.body) if previous else None
        if request.guest and not (before.site.website if before else self._starts_a_website(request)):
            return visiting.plan(self._home, request, before, change, self._known())
        if before and change and before.site.website:
            if here in (None, before.site.root) or asking.WEBSITE.search(change) or not _SOFTWARE.search(change):
                return self._plan(website.revised(self._home, before, request, change))
        elif before and change and here in (None, before.site.root, before.asked_in):
            return self._plan(self._revised(before, request.delivered, change, request.files))
        # Said in an unrelated repository, a change is a request of its own, for that repository.
        request = Request(text=change, folder=request.folder, files=request.new_files(previous)) if change else request
        if site := self._website(request):
            return self._plan(website.first(self._home, site, request))
        place = whereabouts.locate(request, self._known())
        if isinstance(place, Question):
            raise Declined("I do not know which repository this is for.")
        sprint = planning.from_goal(self._home, self._site(place), _in_words(request), files=request.files)
        aside = (f"This is a new request. The one for {before.site.root} is set aside",) if before else ()
        return self._plan(
            sprint.model_copy(update={"asked_in": here, "later": True, "constraints": (*sprint.constraints, *aside)})
        )

    def use_of(self, plan: Plan, file: Received) -> Use:
        from bobcrew.workshops.software import sent
        from bobcrew.workshops.software.plan import stored

        return sent.use_of(stored(plan), file)

    def run(self, plan: Plan, context: Context) -> Result | None:
        from bobcrew.workshops.software.plan import stored
        from bobcrew.workshops.software.sprint import schedule

        sprint = stored(plan)
        if sprint.site.website:
            from bobcrew.workshops.software.website import handover

            return handover.advance(sprint, context)
        if sprint.discovery:
            from bobcrew.workshops.software.discovery import job

            return job.advance(sprint, context)
        return schedule.advance(sprint, context)

    def roams(self, plan: Plan) -> bool:
        from bobcrew.workshops.software.plan import stored

        return stored(plan).origin is not None

    def lacks(self, plan: Plan) -> str:
        from bobcrew.workshops.software.plan import stored
        from bobcrew.workshops.software.roaming import needs

        return needs.lacks(self._home, stored(plan))

    def collect(self, job: records.Job) -> None:
        from bobcrew.workshops.software.roaming import homecoming

        homecoming.collect_for(self._home, job)

    def set_budget(self, session: Session, job_id: str, dollars: float) -> None:
        from bobcrew.workshops.software.sprint import recovery

        recovery.set_budget(session, records.find(session, job_id), dollars)

    def heed(self, question: Standing) -> str:
        from bobcrew.workshops.software import answers

        return answers.heed(self._home, question)

    def held(self) -> list[Wait]:
        from bobcrew.workshops.software.sprint import approvals

        return approvals.everywhere(self._home)

    def awaits_approval(self, session: Session, job: records.Job) -> bool:
        from bobcrew.workshops.software.sprint import approvals

        return bool(approvals.unanswered(session, job.id))

    def exhibit(self, wait: Wait) -> Exhibit | None:
        from bobcrew.workshops.software.sprint import releasing

        return releasing.exhibit(self._home, wait)

    def release(self, wait: Wait, *, approved: bool, why: str) -> Released:
        from bobcrew.workshops.software.sprint import releasing

        return releasing.release(self._home, wait, approved=approved, why=why)

    def withdraw_overtaken(self) -> None:
        from bobcrew.workshops.software.onward import accounts

        accounts.withdraw_overtaken(self._home)

    def place(self, plan: Plan) -> Path | None:
        root = plan.body.get("site", {}).get("root")
        return Path(root) if root else None

    def board(self, job: records.Job) -> Board:
        from bobcrew.workshops.software.sprint import board

        return board.of(self._home, job)

    def tend(self) -> None:
        from bobcrew.workshops.software import upkeep
        from bobcrew.workshops.software.roaming import pruning
        from bobcrew.workshops.software.sprint.cleanup import KEPT_DAYS

        upkeep.sync_all(self._home)
        pruning.prune(self._home, KEPT_DAYS)

    def _plan(self, sprint: "Sprint") -> Plan:
        from bobcrew.workshops.software.roaming import departing

        return departing.plan_of(self._home, sprint)

    def _starts_a_website(self, request: Request) -> bool:
        from bobcrew.workshops.software import repository, whereabouts
        from bobcrew.workshops.software.website import folders

        if not asking.wants_a_website(request.text):
            return False
        if current := request.folder and repository.around(request.folder):
            return folders.is_website(current.root) and asking.wants_another(request.text)
        return not request.answers_to(whereabouts.WHERE) and not whereabouts.named_in(request.text, self._known())

    def _website(self, request: Request) -> "Site | None":
        """The site, if the request is for a new website or about one that Bob made."""
        from bobcrew.workshops.software import whereabouts
        from bobcrew.workshops.software.website import folders, planning

        if request.delivered and request.delivered.facts.get("website"):
            planning.require_present(root := Path(request.delivered.facts["repository"]))
            return planning.site_at(self._home, root)
        if self._starts_a_website(request):
            return planning.site_at(self._home, planning.new_folder(self._home, request))
        place = whereabouts.locate(request, self._known())
        return planning.site_at(self._home, place) if isinstance(place, Path) and folders.is_website(place) else None

    def _site(self, root: Path) -> "Site":
        from bobcrew.workshops.software import planning, repository
        from bobcrew.workshops.software.roaming import homecoming
        from bobcrew.workshops.software.sprint import opening

        site = planning.site_of(self._home, root)
        if not site.new:
            homecoming.collect(self._home, repository.Repository(root))
            with self._home.store.read() as session:
                records.refuse_if_taken(session, repository.Repository(root).key_in(session))
            opening.preflight(self._home, site)
        return site

    def _revised(
        self, before: "Sprint", delivered: Result | None, change: str, files: tuple[Received, ...]
    ) -> "Sprint":
        from bobcrew.workshops.software import bases, planning, whereabouts

        site = self._site(whereabouts.moved_by(change, before.site.root, self._known()))
        ended = delivered.facts if delivered and delivered.facts.get("repository") == str(site.root) else {}
        told = []
        if ended:
            tasks = "\n".join(f"- {t['title']}: {t['status']}. {t['reason'] or ''}".strip() for t in ended["tasks"])
            told.append(
                f"A sprint has ended, and its done tasks are in the repository. Plan only what remains:\n{tasks}"
            )
            # A change builds on that sprint's branch, with any commits that the user has added to it.
            site = bases.following(self._home, site, ended["branch"] or before.site.base_name)
        if before.follows == ended.get("id"):
            tasks = "\n".join(f"- {task.title}: {task.details}" for task in before.tasks)
            told.append(f"Your last plan has not been started. Give all of it again, with the change made:\n{tasks}")
        words = f"{before.request}\n\nThen they asked for this change: {change}"
        sprint = planning.from_goal(
            self._home, site, words, earlier="\n\n".join(told), headline=change if ended else "", files=files
        )
        replaces = tuple(task["id"] for task in ended.get("tasks", ()))
        return sprint.model_copy(
            update={"asked_in": before.asked_in, "follows": ended.get("id"), "replaces": replaces, "later": True}
        )

    def _is_placed(self, request: Request) -> bool:
        from bobcrew.workshops.software import repository, whereabouts

        in_repository = request.folder and repository.encloses(request.folder)
        return bool(in_repository or whereabouts.named_in(request.text, self._known()))

    def _known(self) -> list["Repository"]:
        from bobcrew.workshops.software import repository

        with self._home.store.read() as session:
            return repository.registered(session)


def _in_words(request: Request) -> str:
    from bobcrew.workshops.software import whereabouts

    answers = [a for a in request.answers if a.question.key != whereabouts.WHERE and not a.question.options]
    return "\n".join([request.text, *(f"Q: {answer.question.text}\nA: {answer.text}" for answer in answers)])
