"""`bob status --all`."""

from dataclasses import asdict

from sqlalchemy import select

from bobcrew.cli import output
from bobcrew.crew import rooms
from bobcrew.crew.flow import Phase
from bobcrew.runtime import questions, spend
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Status
from bobcrew.workshops import waiting
from bobcrew.workshops.software.onward import accounts, merging
from bobcrew.workshops.software.onward.routing import Step

_COLUMNS = ("priority", "name", "status", "open", "done", "sprints", "cost")


def show(home: Home) -> None:
    (places, listed), spent = accounts.everywhere(home), spend.totals(home.store)
    waits = [wait.facts for wait in waiting.everything(home)]
    with home.store.read() as session:
        asked = {question.place for question in questions.waiting(session, topic=merging.TOPIC)}
    waits += [
        _wait(place.repository, place.next, place.reason, "Run `bob next` there.", place.repository)
        for place in places
        if place.next == Step.REPAIR_CONFIG or (place.next == Step.MERGE and place.repository not in asked)
    ]
    waits += _stopped_jobs(home) + _open_requests(home)
    sections = []
    for place in places:
        rows = ([getattr(row, name) for name in _COLUMNS] for row in listed if row.repository == place.repository)
        standing = f"{place.state}, next: {place.next}" if place.next else place.reason
        sections.append(f"{place.repository} ({standing})\n{output.table(_COLUMNS, rows)}")
    told = [f"- {wait['place'] or wait['id']}: {_gist(str(wait['text']))}\n  {wait['how']}" for wait in waits]
    sections = sections or ["Bob knows no repository yet. Run `bob next` in one."]
    sections.append("\n".join(["Waiting for you:", *told]) if told else "Nothing waits for you.")
    sections.append(f"Spent in all, with planning and conversation: {spend.describe(spent)}")
    output.result(
        "\n\n".join(sections),
        repositories=list(map(asdict, places)),
        projects=list(map(asdict, listed)),
        waiting=waits,
        cost_usd=spend.dollars(spent),
    )


def _gist(text: str) -> str:
    """The first line, and the second if the first only leads up to it."""
    lines = [line for line in text.splitlines() if line.strip()]
    return " ".join(lines[: 2 if lines[0].endswith(":") else 1])


def _stopped_jobs(home: Home) -> list[dict[str, object]]:
    with home.store.read() as session:
        unfinished = [(job, records.status(session, job)) for job in records.unfinished(session)]
    return [
        _wait(job.id, "job", f"{job.title} is {now}.", records.next_step(job, now), job.place)
        for job, now in unfinished
        if now in (Status.INTERRUPTED, Status.PAUSED)
    ]


def _open_requests(home: Home) -> list[dict[str, object]]:
    with home.store.read() as session:
        names = sorted(session.scalars(select(rooms.Room.id)))
        flows = {room: rooms.current(session, room).flow.awake() for room in names}
    return [
        _wait(room, "request", f"{flow.name} is in {flow.phase}.", f"Go on with `bob --room {room}`.", None)
        for room, flow in flows.items()
        if flow.lasts and flow.phase in (Phase.DISCOVERY, Phase.APPROVAL)
    ]


def _wait(name: str, kind: str | None, text: str, how: str, place: str | None) -> dict[str, object]:
    return {"id": name, "kind": kind, "text": text, "options": [], "place": place, "how": how}
