"""The software workshop, as the crew sees it. Every turn loads this, so each method imports what it uses."""

import re
from pathlib import Path

from sqlalchemy.orm import Session

from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.questions import Question as Standing
from bobcrew.runtime.received.kinds import Received
from bobcrew.workshops.protocol import Board, Fit, Plan, Question, Request, Use
from bobcrew.workshops.software.website import asking
from bobcrew.workshops.waiting import Exhibit, Released, Wait

SOFTWARE = re.compile(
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
        if SOFTWARE.search(request.text) or asking.wants_a_website(request.text):
            return Fit.CLEAR
        if _PROBABLY_SOFTWARE.search(request.text) or (_EDITING.search(request.text) and self._is_placed(request)):
            return Fit.LIKELY
        return Fit.POSSIBLE if _MAKING.search(request.text) else Fit.NONE

    def team(self, request: Request) -> tuple[str, ...]:
        if not asking.wants_a_website(request.text):
            return self.specialists
        from bobcrew.workshops.software import requesting

        return asking.TEAM if requesting.starts_a_website(self._home, request) else self.specialists

    def questions(self, request: Request) -> list[Question]:
        from bobcrew.workshops.software import requesting

        return requesting.questions(self._home, request, self.specialists)

    def propose(self, request: Request, previous: Plan | None, change: str | None) -> Plan:
        from bobcrew.workshops.software import requesting

        return requesting.propose(self._home, request, previous, change)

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

    def _is_placed(self, request: Request) -> bool:
        from bobcrew.workshops.software import repository, whereabouts

        if request.folder and repository.encloses(request.folder):
            return True
        with self._home.store.read() as session:
            return bool(whereabouts.named_in(request.text, repository.registered(session)))
