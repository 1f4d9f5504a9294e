"""`bob skills reconcile`, `approve` and `reject`: making proposals, and settling them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bobcrew.cli import output, questions
from bobcrew.runtime.errors import BadInput, NeedsAnswer, Refused
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.questions import Question
from bobcrew.workshops import answering
from bobcrew.workshops.software import repository
from bobcrew.workshops.software.skills import approving
from bobcrew.workshops.software.skills.approving import APPROVE, REJECT, Outdated

HOW = "`bob skills show ID` shows one. Settle it with `bob skills approve ID` or `bob skills reject ID`."

Yes = Annotated[bool, Parameter(alias="-y", help="Approve the proposals that only add files.")]


def reconcile(*, yes: Yes = False, again: bool = False) -> None:
    """Have a model compare this repository's skills with the bank's, and propose changes for you to approve.

    Parameters
    ----------
    again
        Ask the model even if nothing has changed since it last answered.
    """
    from bobcrew.workshops.software.skills import reconciling

    root, home = repository.here().root, open_home()
    done = reconciling.reconcile(home, root, again=again)
    found, waiting = done.judgement, approving.waiting(home, root)
    lines = [
        *["Nothing has changed since the last comparison, so the model was not asked again."] * done.remembered,
        *(f"Not read: {path}, as {why}." for path, why in done.skipped.items()),
        *(f"{ours} is the same as the bank's {banked}." for ours, banked in done.identical),
        *(f"{ours} covers what the bank's {banked} does, and stays as it is." for ours, banked in found.covered),
        *(f"Vetoed: {what}. {why}" for what, why in found.vetoes),
        *["There is nothing to propose."] * (not waiting),
    ]
    fields = {
        "asked_model": done.asked,
        "identical": [{"repository": ours, "bank": banked} for ours, banked in done.identical],
        "covered": [{"repository": ours, "bank": banked} for ours, banked in found.covered],
        "vetoed": [{"what": what, "why": why} for what, why in found.vetoes],
    }
    _settle(home, waiting, None, yes=yes, lines=lines, fields=fields)


def approve(*which: str, yes: Yes = False) -> None:
    """Apply proposals, if the files are still as they showed them.

    Parameters
    ----------
    which
        Their ids, such as q3, or their skills' names. Default: go through all that wait.
    """
    home = open_home()
    asked = _named(home, which) if which else approving.waiting(home, root_here())
    _settle(home, asked, APPROVE if which else None, yes=yes, lines=["No proposal waits."] * (not asked), fields={})


def reject(*which: str, everything: Annotated[bool, Parameter(name="--all")] = False) -> None:
    """Refuse proposals. One is not made again unless its content changes.

    Parameters
    ----------
    which
        Their ids, such as q3, or their skills' names.
    everything
        All that wait for this repository.
    """
    if everything == bool(which):
        raise BadInput("Give a proposal's id, or else --all. `bob skills` lists those that wait.")
    home = open_home()
    asked = _named(home, which) if which else approving.waiting(home, repository.here().root)
    _settle(home, asked, REJECT, yes=False, lines=["No proposal waits."] * (not asked), fields={})


def root_here() -> Path | None:
    here = repository.around(Path.cwd())
    return here.root if here else None


def facts(question: Question) -> dict[str, object]:
    proposal = approving.proposal_of(question)
    return {
        "id": question.name,
        "kind": proposal.kind,
        "skills": proposal.skills,
        "summary": proposal.summary,
        "reason": proposal.reason,
        "only_adds": proposal.only_adds,
        "warnings": proposal.warnings,
        "diff": proposal.diff,
    }


def shown(asked: Sequence[Question]) -> str:
    return "\n\n".join(f"{question.name}: {question.text}" for question in asked)


def _named(home: Home, which: Sequence[str]) -> list[Question]:
    everywhere, here, chosen = approving.waiting(home, None), approving.waiting(home, root_here()), {}
    for name in which:
        by_id = [question for question in everywhere if name.lower() in (question.name, str(question.id))]
        found = by_id or [question for question in here if name in approving.proposal_of(question).skills]
        if len(found) != 1:
            fault = (
                f"{len(found)} proposals concern '{name}', so give an id" if found else f"No proposal '{name}' waits"
            )
            raise BadInput(f"{fault}. `bob skills` lists those that do.")
        chosen[found[0].id] = found[0]
    return list(chosen.values())


def _settle(
    home: Home, asked: Sequence[Question], reply: str | None, *, yes: bool, lines: list[str], fields: dict[str, object]
) -> None:
    """With no `reply` each is put to the user. It ends in exit 3 if any is left waiting, or was out of date."""
    rows, left, prompting = [], list[Question](), output.can_prompt()
    for question in asked:
        if prompting and lines:
            output.result("\n".join(lines))
            lines = []
        try:
            if reply:
                answer, outcome = reply, answering.answer(home, question.name, reply)
            elif prompting or question.answer or (yes and question.default):
                answer, outcome = questions.put_to_user(home, question, yes=yes)
            else:
                raise NeedsAnswer(question.text)
            status = "approved" if answer == APPROVE else "rejected"
        except NeedsAnswer:
            left.append(question)
            status, outcome, prompting = "waiting", "", False
        except Outdated as error:
            status, outcome = "withdrawn", str(error)
        rows.append(facts(question) | {"status": status, "outcome": outcome or None})
        lines += [outcome] * bool(outcome)
    if left:
        count = f"{len(left)} proposals wait" if len(left) > 1 else "1 proposal waits"
        ways = f"Settle each with `bob skills approve {left[0].name}` or `bob skills reject {left[0].name}`."
        hint = " --yes approves those that only add files." * any(question.default for question in left)
        output.note("\n".join([*lines, shown(left), ""]))
        raise NeedsAnswer(f"{count} for you. {ways}{hint}", options=[APPROVE, REJECT], proposals=rows, **fields)
    if any(row["status"] == "withdrawn" for row in rows):
        raise Refused("\n".join(lines), proposals=rows, **fields)
    output.result("\n".join(lines), proposals=rows, **fields)
