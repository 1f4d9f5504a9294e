"""The writing workshop, as the crew sees it."""

from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.models import choice
from bobcrew.runtime.received.kinds import Received
from bobcrew.workshops.protocol import Fit, Plan, Question, Request, Use
from bobcrew.workshops.writing import fitting

STANDARD = (
    Question(key="reader", bot="creative", text="Who will read it?", default="a general reader"),
    Question(
        key="facts",
        bot="researcher",
        text="Which names, dates or other facts must be in it?",
        default="none, and mark what is missing",
    ),
    Question(key="style", bot="creative", text="How long should it be, and in what tone?", default="short and plain"),
    Question(key="format", bot="auditor", text="Do you want a Word file too, to print?", default="no Word file"),
)


class WritingWorkshop:
    offers = "documents, such as a report, a recipe book or a campaign"
    specialists = ("researcher", "creative", "auditor")
    needs_model = True
    separate_pieces = True

    def __init__(self, home: Home) -> None:
        self._home = home

    def fit(self, request: Request) -> Fit:
        return fitting.fit(request.text)

    def questions(self, request: Request) -> list[Question]:
        from bobcrew.workshops import interviews

        self.require_model()
        return interviews.questions(self._home, self._staffed(request), making="a document", standard=STANDARD)

    def propose(self, request: Request, previous: Plan | None, change: str | None) -> Plan:
        from bobcrew.workshops.writing import briefing, planning

        return briefing.as_plan(planning.commission(self._home, self._staffed(request), previous, change))

    def use_of(self, plan: Plan, file: Received) -> Use:
        from bobcrew.workshops.writing import sent
        from bobcrew.workshops.writing.plan import stored

        return sent.use_of(stored(plan), file)

    def run(self, plan: Plan, context: Context) -> Result | None:
        from bobcrew.workshops.writing import job
        from bobcrew.workshops.writing.plan import stored

        return job.carry_out(stored(plan), context)

    def roams(self, plan: Plan) -> bool:
        from bobcrew.workshops.writing import roaming
        from bobcrew.workshops.writing.plan import stored

        return roaming.roams(self._home, stored(plan))

    def lacks(self, plan: Plan) -> str:
        from bobcrew.workshops.writing import roaming
        from bobcrew.workshops.writing.plan import stored

        return roaming.lacks(self._home, stored(plan))

    def require_model(self) -> None:
        if not self._home.settings.has_model:
            raise choice.missing(self._home.settings, "Writing")

    def _staffed(self, request: Request) -> Request:
        return request if request.team else request.model_copy(update={"team": self.specialists})
