"""Holds a retrospective: code counts, a model adds, and code decides which proposals are put to the user."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Mapped, Session

from bobcrew.runtime import prompts, reasons
from bobcrew.runtime.ask import ask
from bobcrew.runtime.errors import BadInput, BobError
from bobcrew.runtime.home import Home
from bobcrew.runtime.numerals import counted
from bobcrew.runtime.reasons import Kind
from bobcrew.runtime.store.database import StoreFailed
from bobcrew.runtime.store.tables import Now, Serial, Table
from bobcrew.workshops.software import backlog
from bobcrew.workshops.software.learning import outcomes, patterns, proposals, reading, vetting
from bobcrew.workshops.software.learning.proposal import Journal, Proposal

EARLIER_SHOWN = 40
_A_MODEL_ADDS = "what cannot be counted, such as a mistake that agents keep making, or something that you keep saying"


class Retro(Table):
    __tablename__ = "retros"

    id: Mapped[Serial]
    created: Mapped[Now]
    ended: Mapped[int]
    """How many sprints had ended by then."""
    after: Mapped[str | None]
    """The sprint whose end brought it on. None if the user asked for it."""
    sprints: Mapped[list[str]]
    """Those whose journals it read."""
    new: Mapped[list[str]]
    """The questions that it put."""
    still_open: Mapped[list[str]]
    """Those of earlier retrospectives that had no answer yet."""
    notes: Mapped[list[str]]

    @property
    def name(self) -> str:
        return f"r{self.id}"


def hold(home: Home, *, after: str | None = None) -> Retro | None:
    """None if there is no journal. One that comes `after` a sprint asks no model, so it costs no money or time."""
    ended = outcomes.ended(home.store)
    if not (journals := reading.journals(home.store, ended)):
        return None
    with home.store.read() as session:
        numbers = {journal.outcome.repository for journal in journals}
        to_do = {(number, task.project, task.id) for number in numbers for task in backlog.unfinished(session, number)}
        earlier = [proposals.of(question) for question in proposals.asked(session)]
    found = patterns.found(journals, to_do)
    if not home.settings.has_model:
        notes = [f"These are only the patterns that code can count. With a model (`bob model`) I add {_A_MODEL_ADDS}."]
    elif after:
        notes = [f"These are only the patterns that code can count. `bob retro` has your model add {_A_MODEL_ADDS}."]
    else:
        suggested, notes = _suggested(home, journals, [*earlier, *(p for p in found if not _among(p, earlier))])
        found += suggested
    with home.store.write() as session:
        still_open = [question.name for question in proposals.asked(session) if not question.closed]
        retro = Retro(ended=len(ended), after=after, new=_put(session, home, found), still_open=still_open, notes=notes)
        retro.sprints = [journal.outcome.sprint for journal in journals]
        session.add(retro)
        session.flush()
        why = f"One is due every {counted(home.settings.retro_every, 'sprint')}." if after else "You asked for it."
        reasons.record(session, Kind.ACTED, f"Hold the retrospective {retro.name}", why, job=after)
    return retro


def when_due(home: Home, sprint: str) -> Retro | None:
    """For the end of `sprint`. It is safe to repeat."""
    if not (every := home.settings.retro_every):
        return None
    with home.store.read() as session:
        held = session.scalar(select(Retro).where(Retro.after == sprint))
        last = session.scalar(select(Retro.ended).order_by(Retro.id.desc()).limit(1)) or 0
    return held or (hold(home, after=sprint) if len(outcomes.ended(home.store)) - last >= every else None)


def listed(session: Session) -> list[Retro]:
    """Newest first."""
    return list(session.scalars(select(Retro).order_by(Retro.id.desc())))


def find(session: Session, name: str | None) -> Retro:
    """With no `name`, the latest."""
    for retro in listed(session):
        if name is None or name.strip().lower() in (retro.name, str(retro.id)):
            return retro
    if name is None:
        raise BadInput("There has been no retrospective yet. Hold one with `bob retro`.")
    raise BadInput(f"There is no retrospective '{name}'. `bob retro list` shows them.")


def _put(session: Session, home: Home, found: Sequence[Proposal]) -> list[str]:
    made, names = [proposals.of(question) for question in proposals.asked(session)], []
    for proposal in found:
        if not _among(proposal, made):
            names.append(proposals.put(session, home, proposal).name)
            made.append(proposal)
        elif not proposal.pattern:
            reasons.record(session, Kind.VETOED, _dropped(proposal.change), "It has been proposed before.")
    return names


def _among(proposal: Proposal, others: Sequence[Proposal]) -> bool:
    return any(proposal.repeats(other) for other in others)


def _suggested(home: Home, journals: Sequence[Journal], made: Sequence[Proposal]) -> tuple[list[Proposal], list[str]]:
    """The model's proposals that stand, and what the user should know of the rest."""
    prompt = prompts.render(
        "bobcrew.workshops.software.learning",
        "retro",
        most=vetting.MAX_SUGGESTIONS,
        shortest=vetting.SHORTEST_QUOTE,
        earlier="\n".join(f"- {proposals.effect(proposal)}" for proposal in made[-EARLIER_SHOWN:]) or "(none)",
        journals=reading.shown(journals),
    )
    try:
        suggestions = ask(home, prompt, vetting.Suggestions, purpose="retrospective").proposals
    except StoreFailed:
        raise
    except BobError as error:
        return [], [f"These are only the patterns that code can count, as the model added nothing: {error}"]
    standing, dropped = list[Proposal](), 0
    for suggestion in suggestions:
        try:
            if len(standing) == vetting.MAX_SUGGESTIONS:
                raise vetting.Unfounded(f"A retrospective takes at most {vetting.MAX_SUGGESTIONS} from a model.")
            standing.append(vetting.vetted(suggestion, journals))
        except vetting.Unfounded as why:
            reasons.log(home, Kind.VETOED, _dropped(suggestion.change or suggestion.text), str(why))
            dropped += 1
    return standing, [f"I dropped {dropped} of the model's proposals. `bob why` says why."] * bool(dropped)


def _dropped(change: str) -> str:
    return f"The model's proposal in a retrospective: {' '.join(change.split())[: vetting.LONGEST_LINE]}"
