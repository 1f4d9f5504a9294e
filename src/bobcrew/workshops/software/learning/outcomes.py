"""How each ended sprint went, in numbers. They come from its job's notes, so sprints of earlier releases count too."""

import re
from collections import Counter
from contextlib import suppress
from typing import Any

from pydantic import ValidationError
from sqlalchemy import ForeignKey, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from bobcrew.runtime import spend
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.jobs.notebook import notes
from bobcrew.runtime.jobs.records import Job, Note
from bobcrew.runtime.store.database import Store
from bobcrew.runtime.store.tables import Table
from bobcrew.workshops.software.backlog import FAILED
from bobcrew.workshops.software.learning.outcome import Outcome
from bobcrew.workshops.software.plan import Sprint, sprint_of
from bobcrew.workshops.software.sprint.history import JOURNAL, SprintRow
from bobcrew.workshops.software.sprint.standing import STANDING, Standing

_STEP = re.compile(r"(?P<name>(?P<task>[^\s-]+)\S*) (?P<kind>judgement|move) (?P<number>\d+)")
_FILES = re.compile(r"It conflicts with work that landed first, in (.+)\.", re.DOTALL)
_CHECK = re.compile(r"`(.+?)` (?:failed with|did not finish|has failing tests)")


class OutcomeRow(Table):
    __tablename__ = "outcomes"

    job: Mapped[str] = mapped_column(ForeignKey("jobs.id"), primary_key=True)
    facts: Mapped[dict[str, Any] | None]
    """None for a sprint whose notes cannot tell."""


def keep(session: Session, job: str, outcome: Outcome | None) -> None:
    session.merge(OutcomeRow(job=job, facts=outcome.model_dump(mode="json") if outcome else None))


def ended(store: Store) -> list[Outcome]:
    """Of every project in every repository, oldest first."""
    unread = select(Job).join(SprintRow).where(Job.finished.is_not(None), Job.id.not_in(select(OutcomeRow.job)))
    with store.read() as session:
        read = {job.id: _of_finished(session, job) for job in session.scalars(unread).all()}
    with store.write() if read else store.read() as session:
        for job, outcome in read.items():
            keep(session, job, outcome)
        kept = session.scalars(select(OutcomeRow.facts).join(Job).order_by(Job.created, Job.id))
        return [Outcome.model_validate(facts) for facts in kept if facts]


def so_far(session: Session, job: str, sprint: Sprint, standing: Standing) -> Outcome:
    from bobcrew.workshops.software.sprint.judging import Judgement

    steps = {
        found: Judgement.model_validate_json(note.value)
        for note in sorted(session.scalars(select(Note).where(Note.job == job)), key=lambda note: note.key)
        if (found := _STEP.fullmatch(note.key))
    }
    runs = {(at["name"], int(at["number"])): judged for at, judged in steps.items() if at["kind"] == "judgement"}
    # Work that was carried over or opened again clashes with what came before the sprint, not with its neighbours.
    clashes = [
        (at["task"], judged.verdict.failure)
        for at, judged in steps.items()
        if at["kind"] == "move"
        and judged.verdict.failure
        and "-round" not in at["name"]
        and at["task"] not in sprint.carried
    ]
    first = (judged.verdict.failure or "" for (name, number), judged in runs.items() if number == 1 and "-" not in name)
    last = Counter[str]()
    for name, number in runs:
        last[name] = max(last[name], number)
    files = (name for _, failure in clashes if (found := _FILES.fullmatch(failure)) for name in found[1].split(", "))
    row = session.get(SprintRow, job)
    return Outcome(
        sprint=job,
        repository=standing.repository,
        project=sprint.project,
        tasks=len({at["task"] for at in steps}),
        parallel=sprint.site.config.parallel,
        conflicts=len({task for task, _ in clashes}),
        retries=sum(not judged.commit and number < last[name] for (name, number), judged in runs.items()),
        # A sprint that is stopped, as by an agent's lost login, fails tasks that were never tried.
        failed=tuple(task for task, end in standing.outcomes.items() if end.status == FAILED and task in last),
        cost_usd=round(spend.amount(session, [job]).usd, 6),
        budget=(row and row.budget) or sprint.site.config.budget,
        pairing=sprint.pairing,
        conflicted_files=tuple(dict.fromkeys(files)),
        first_failures=tuple(found[1] for failure in first if (found := _CHECK.match(failure))),
        flaky=tuple(sorted({test for end in standing.outcomes.values() for test in end.flaky})),
    )


def _of_finished(session: Session, job: Job) -> Outcome | None:
    with suppress(ValidationError, KeyError):
        standing = notes(session, job.id, STANDING, Standing)[STANDING]
        settled = session.get(Note, (job.id, "sprint"))
        sprint = Sprint.model_validate_json(settled.value) if settled else sprint_of(job)
        if sprint.discovery:
            return None
        journal: Artifact | None = (
            next((f for f in job.result.files if f.name == JOURNAL), None) if job.result else None
        )
        return so_far(session, job.id, sprint, standing).model_copy(update={"journal": journal})
    return None
