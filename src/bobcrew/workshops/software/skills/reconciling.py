"""Has a model compare a repository's skills with the bank's, and stores what code lets through as proposals."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy.orm import Mapped

from bobcrew.runtime import leases, reasons
from bobcrew.runtime.ask import ask
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.runtime.models import choice
from bobcrew.runtime.store.tables import Key, Table
from bobcrew.workshops.software.skills import approving, bank, changing, comparing, shelf
from bobcrew.workshops.software.skills.comparing import Comparison
from bobcrew.workshops.software.skills.judging import Judge, Judgement

_PURPOSE = "comparing skills"


class LastComparison(Table):
    __tablename__ = "skill_comparisons"

    place: Mapped[Key]
    request: Mapped[str]
    """A hash of the model's name and of all that it was told."""
    answer: Mapped[str]


@dataclass(frozen=True, kw_only=True)
class Reconciled:
    judgement: Judgement
    identical: list[tuple[str, str]]
    """Each a repository's skill, and the bank's with the same content."""
    skipped: dict[str, str]
    asked: bool
    """Whether a model was called."""
    remembered: bool
    """Whether its earlier answer was used."""


def offer(home: Home, root: Path) -> str:
    """The sentence with which `bob init` offers reconciling. It calls no model."""
    try:
        ours, banked = len(shelf.of_checkout(root).read().skills), len(bank.opened(home).read().skills)
    except BadInput as error:
        return f"`bob skills reconcile` compares this repository's skills with Bob's bank, but cannot yet. {error}"
    needs = "" if home.settings.has_model else " (it needs a model; `bob skills add NAME` does not)"
    return (
        f"This repository has {ours or 'no'} skill{'s' * (ours != 1)} and Bob's bank has {banked or 'none'}: "
        f"`bob skills reconcile` compares them and proposes changes for you to approve{needs}."
    )


def reconcile(home: Home, root: Path, *, again: bool = False) -> Reconciled:
    """It changes no skill. With `again` the model is asked even if it has answered the same request."""
    ours, banked = shelf.of_checkout(root).read(), bank.opened(home).read()
    needed = comparing.is_needed(ours, banked)
    if needed and not home.settings.has_model:
        # A coding agent can stand in for a model elsewhere, but here it would read the bank.
        raise choice.missing(home.settings, _PURPOSE.capitalize())
    with leases.hold(home.store, f"the comparison of skills in {root}"):
        said, asked = (
            _compared(home, root, comparing.request(root, ours, banked), again) if needed else (Comparison(), False)
        )
        judgement = Judge(
            ours=ours,
            banked=banked,
            waiting=[approving.proposal_of(question) for question in approving.still_waiting(home, root)],
            rejected=approving.rejected(home, root),
            obstacle=lambda proposal: changing.obstacle(home, root, proposal.edits),
        ).judge(said)
        with home.store.write() as session:
            for proposal in judgement.proposals:
                approving.put(session, home, root, proposal)
            for what, why in judgement.vetoes:
                reasons.record(session, reasons.Kind.VETOED, what, why, place=root)
            for name, other in judgement.covered if asked else ():
                what, why = f"Did not propose the bank's skill {other}", f"The model found that {name} covers it."
                reasons.record(session, reasons.Kind.ACTED, what, why, place=root)
            if needed and not asked:
                what, why = "Used the last comparison of skills", "Nothing that the model is told has changed."
                reasons.record(session, reasons.Kind.ACTED, what, why, place=root)
    return Reconciled(
        judgement=judgement,
        identical=[(name, same.name) for name, skill in ours.skills.items() if (same := banked.like(skill))],
        skipped=ours.skipped | {f"bank/{path}": why for path, why in banked.skipped.items()},
        asked=asked,
        remembered=needed and not asked,
    )


def _compared(home: Home, root: Path, prompt: str, again: bool) -> tuple[Comparison, bool]:
    request = hashlib.sha256(f"{home.settings.model}\n{prompt}".encode()).hexdigest()
    with home.store.read() as session:
        last = session.get(LastComparison, str(root))
    if last and last.request == request and not again:
        return Comparison.model_validate(json.loads(last.answer)), False
    said = ask(home, prompt, Comparison, purpose=_PURPOSE)
    with home.store.write() as session:
        session.merge(LastComparison(place=str(root), request=request, answer=json.dumps(said.model_dump())))
    return said, True
