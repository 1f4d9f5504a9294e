"""All that waits for the user, of whatever kind, in one list."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from sqlalchemy import exists, select

from bobcrew.runtime import asking, decisions, questions
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.asking import Option
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.outbox import Offer
from bobcrew.workshops import registry

_ANY = select(
    exists().where(questions.Question.closed.is_(None))
    | exists().where(records.Job.finished.is_(None), records.Job.id == decisions.Decision.job)
)


class Kind(StrEnum):
    QUESTION = "question"
    DECISION = "decision"
    """A job's question."""
    APPROVAL = "approval"
    """A change that must be seen before it is settled, and so has a command of its own."""


@dataclass(frozen=True, kw_only=True)
class Wait:
    id: str
    """A question's name, a job's id or a task's."""
    kind: Kind
    text: str
    options: Sequence[Option] = ()
    open_ended: bool = False
    place: str | None = None
    key: str = ""
    """Tells it from the other questions of its job."""
    command: str = ""
    """What settles it, if `bob answer` does not."""
    workshop: str = ""
    asked: float = 0.0
    files: tuple[Artifact, ...] = ()
    """What goes with it, such as a brief's picture."""

    @property
    def choices(self) -> list[str]:
        """Its answers in a chat."""
        return [questions.APPROVE, questions.REJECT] if self.command else [option.name for option in self.options]

    @property
    def offer(self) -> Offer:
        return decisions.offer(self.id, self.key, self.asked, self.choices)

    @property
    def how(self) -> str:
        if self.command:
            return f"See it with `{self.command} --show`, then allow it with `{self.command}`, or add --reject."
        ways = [*(option.name for option in self.options), *['"YOUR WORDS"'] * self.open_ended]
        return "Answer with " + " or ".join(f"`bob answer {self.id} {way}`" for way in ways) + "."

    @property
    def shown(self) -> str:
        where = f" (in {self.place})" if self.place else ""
        return "\n".join([f"{self.id}{where}: {self.text}", *asking.listed(self.options)])

    @property
    def facts(self) -> dict[str, object]:
        return {
            "id": self.id,
            "kind": self.kind,
            "text": self.text,
            "options": [option.name for option in self.options],
            "trade_offs": {option.name: option.trade_off for option in self.options},
            "open_ended": self.open_ended,
            "place": self.place,
            "how": self.how,
        }


@dataclass(frozen=True, kw_only=True)
class Exhibit:
    """What must be seen before a wait is approved, such as a diff."""

    name: str
    data: bytes


@dataclass(frozen=True, kw_only=True)
class Released:
    """What came of settling a held change."""

    told: str
    job: str | None = None
    """The one that lands it."""


def everything(home: Home, place: Path | None = None) -> list[Wait]:
    """What waits in one place, such as a repository's root, or anywhere."""
    found = answerable(home)
    for workshop in registry.installed(home).values():
        found += getattr(workshop, "held", list)()
    return [wait for wait in found if place is None or wait.place == str(place)]


def withdraw_overtaken(home: Home) -> None:
    """Before a list is shown: the user may have settled a matter by other means, as with `git merge`."""
    for workshop in registry.installed(home).values():
        getattr(workshop, "withdraw_overtaken", list)()


def answerable(home: Home) -> list[Wait]:
    """Those that a word settles."""
    with home.store.read() as session:
        stopped = (job for job in records.unfinished(session) if not job.cancelling)
        asked = [(job, decisions.open_for(session, job.id)) for job in stopped]
        standing = [question for question in questions.waiting(session) if not question.is_pending]
    return [*(of_decision(job, decision) for job, decision in asked if decision), *map(of_question, standing)]


def may_be_any(home: Home) -> bool:
    """One query, for a message that is most likely no answer. False if none is answerable or yet to be acted on."""
    with home.store.read() as session:
        return bool(session.scalar(_ANY))


def of_question(question: questions.Question) -> Wait:
    failed = f'\nYour answer, "{question.answer}", was not carried out. {question.outcome}' * bool(question.outcome)
    files = question.about["files"] if question.workshop == questions.CREW else ()
    return Wait(
        id=question.name,
        kind=Kind.QUESTION,
        text=question.text + failed,
        options=question.options,
        open_ended=question.open_ended,
        place=question.place,
        workshop=question.workshop,
        asked=question.asked,
        files=tuple(map(Artifact.model_validate, files)),
    )


def of_decision(job: records.Job, decision: decisions.Decision) -> Wait:
    return Wait(
        id=job.id,
        kind=Kind.DECISION,
        text=f"{job.title}\n{decision.question}",
        options=decision.choices,
        place=job.place,
        key=decision.key,
        workshop=job.workshop,
        asked=decision.asked,
    )


def exhibit(home: Home, wait: Wait) -> Exhibit | None:
    if questions.APPROVE not in wait.choices or wait.workshop in ("", questions.CREW):
        return None
    found: Exhibit | None = getattr(registry.named(home, wait.workshop), "exhibit", lambda wait: None)(wait)
    return found


def nearest_first(waits: Sequence[Wait], place: Path | None) -> list[Wait]:
    return sorted(waits, key=lambda wait: place is None or wait.place != str(place))
