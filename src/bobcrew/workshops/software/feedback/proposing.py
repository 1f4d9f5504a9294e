"""From stored feedback to a question that shows the change. No backlog is touched here."""

from collections.abc import Sequence
from pathlib import Path

from sqlalchemy.orm import Session

from bobcrew.runtime import leases, questions, reasons
from bobcrew.runtime.asking import Option, Step, weigh
from bobcrew.runtime.home import Home
from bobcrew.workshops.software.feedback import boards, completing, consulting, showing, system, vetting, wording
from bobcrew.workshops.software.feedback.points import About, Change, Point, Proposal
from bobcrew.workshops.software.feedback.records import BOB, NOTED, PROJECT, UNREAD, WAITING, Feedback
from bobcrew.workshops.software.learning import hints

TOPIC, APPLY, DISCARD = "feedback", "apply", "discard"
_TRADE_OFFS = {
    APPLY: "make these changes, all or none",
    PROJECT: "make the first changes: agents work on it in this repository",
    BOB: "make the second changes: it waits for a sprint in Bob's own repository",
    DISCARD: "change nothing; your words stay in `bob feedback --list`",
}
_BY_RULES = "Read by rules alone, from the task ids and the words in it."


def propose(home: Home, number: int, agent: str | None = None) -> Feedback:
    """Read the feedback, unless that has been done. It then waits for an answer, or needs none."""
    with leases.hold(home.store, f"feedback f{number}"):
        with home.store.read() as session:
            row = session.get_one(Feedback, number)
            board, root = boards.of(session, row), boards.root_of(session, row)
        if row.status != UNREAD:
            return row
        reader, proposed = consulting.points(home, row, board, root, agent)
        with home.store.write() as session:
            row = session.get_one(Feedback, number)
            row.reader, board = reader, boards.of(session, row)
            offer(home, session, row, completing.completed(proposed, row.answers, board, _given(row, root)))
        return row


def offer(home: Home, session: Session, row: Feedback, points: Sequence[Point]) -> None:
    """Show what the points would change as the backlog stands now."""
    root, ways = boards.root_of(session, row), choices(session, row, points)
    best = next(iter(ways))
    if len(ways) > 1:
        ruling = weigh(Step(what="file the feedback", options=_options(*ways)), home.settings.ask)
        if not ruling.ask:
            reasons.record(session, reasons.Kind.ACTED, f"Take {row.name} as on: {best}", ruling.reason, place=root)
            return offer(home, session, row, [completing.settled(point) for point in points])
    else:
        ruling = weigh(Step(what="apply the feedback", destroys="a backlog, or how I work"), home.settings.ask)
    describe(row, points, best, ways[best])
    for veto in ways[best].vetoes:
        reasons.record(session, reasons.Kind.VETOED, f"{row.name}: {veto.what}", veto.why, place=root)
    if not any(proposal.changes for proposal in ways.values()):
        row.status, row.outcome = (
            NOTED,
            " ".join([f"{row.name} is kept, and changes nothing.", *showing.remarks(ways[best])]),
        )
        why = "It asks for nothing that can be done." if ways[best].vetoes else "It asks for no change."
        return reasons.record(session, reasons.Kind.ACTED, f"Keep {row.name}, and change nothing", why, place=root)
    about = {
        "feedback": row.id,
        "points": [point.model_dump(mode="json") for point in points],
        "shown": {name: proposal.model_dump(mode="json")["changes"] for name, proposal in ways.items()},
    }
    question = questions.put(
        session,
        workshop="software",
        topic=TOPIC,
        place=root,
        key=row.name,
        text=_text(row, points, ways),
        why=ruling.reason,
        options=_options(*sorted(ways, reverse=True), DISCARD),
        default=best,
        about=about,
    )
    row.status, row.question = WAITING, question.id
    return None


def choices(session: Session, row: Feedback, points: Sequence[Point]) -> dict[str, Proposal]:
    """What each answer but `discard` would do, the likeliest first."""
    board, root = boards.of(session, row), boards.root_of(session, row)
    unclear = [point for point in points if point.about == "unclear" and point.action != "none"]
    ways: dict[str, About] = {APPLY: "project"}
    if unclear and not (root and system.is_own(root)):
        ways = {BOB: "bob", PROJECT: "project"} if unclear[0].leaning == BOB else {PROJECT: "project", BOB: "bob"}
    made = {}
    for name, about in ways.items():
        made[name] = vetting.vet([completing.settled(point, about) for point in points], board)[0]
        made[name].changes += _hints(session, row)
    return made


def describe(row: Feedback, points: Sequence[Point], answer: str, proposal: Proposal) -> None:
    subjects = {answer if point.about == "unclear" else point.about for point in points}
    total = sum(point.sentiment for point in points)
    row.about = BOB if subjects == {BOB} else PROJECT if subjects else row.about
    row.sentiment, row.proposal = (total > 0) - (total < 0), proposal.model_dump(mode="json")


def scope(row: Feedback) -> tuple[int | None, str | None]:
    """The repository and the project for which its hints hold."""
    return (None, None) if row.given.get("about") == BOB else (row.repository, row.given.get("project"))


def _hints(session: Session, row: Feedback) -> list[Change]:
    where = scope(row)
    kept = {
        old.subject: old.hint for old in hints.bearing_on(session, *where) if (old.repository, old.project) == where
    }
    return [
        Change(
            action="hint",
            backlog=None,
            title=str(hint),
            was=str(kept.get(hint.subject, "")),
            becomes=f"{hint}, for {hints.scope(*where)}",
        )
        for hint in hints.read("\n\n".join(answer["text"] for answer in row.answers))
        if kept.get(hint.subject) != hint
    ]


def _given(row: Feedback, root: Path | None) -> About | None:
    return row.given.get("about") if root else "bob"


def _options(*names: str) -> list[Option]:
    return [Option(name=name, trade_off=_TRADE_OFFS[name]) for name in names]


def _text(row: Feedback, points: Sequence[Point], ways: dict[str, Proposal]) -> str:
    read = _BY_RULES if row.reader == consulting.RULES else f"Read by {row.reader}."
    if APPLY in ways:
        return f"Shall I apply feedback {row.name}? {read}\n{showing.changes(ways[APPLY])}\n"
    unclear = next(point.words for point in points if point.about == "unclear" and point.action != "none")
    blocks = [
        f'Is feedback {row.name}, "{wording.title_of(unclear)}", about the project or about Bob? {read}',
        f"If it is about the project:\n{showing.changes(ways[PROJECT]) or 'Nothing changes.'}",
        f"If it is about Bob:\n{showing.changes(ways[BOB]) or 'Nothing changes.'}\n",
    ]
    return "\n\n".join(blocks)
