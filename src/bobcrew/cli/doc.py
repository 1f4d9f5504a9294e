"""`bob doc`: the writing workshop, without the conversation."""

import uuid
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bobcrew.cli import jobs, output
from bobcrew.crew import briefs
from bobcrew.crew.rooms import GENERAL
from bobcrew.runtime import artifacts, reasons, teaching
from bobcrew.runtime.errors import BadInput, BobError, NeedsAnswer, Refused
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.questions import IN_THE_TERMINAL
from bobcrew.workshops import registry
from bobcrew.workshops.protocol import Answer, Plan, Request
from bobcrew.workshops.writing import alone
from bobcrew.workshops.writing.plan import ALONE, delivery_of
from bobcrew.workshops.writing.workshop import WritingWorkshop

MAX_CHARACTERS = 50_000


def doc(
    request: str,
    /,
    *,
    docx: bool = False,
    out: Path | None = None,
    change: str | None = None,
    budget: float | None = None,
    yes: Annotated[bool, Parameter(alias="-y")] = False,
    detach: bool = False,
) -> int:
    """Have the crew write a document, such as an email, a report or a recipe book.

    Parameters
    ----------
    request
        What to write, with the facts that it needs. With --change, what to change.
    docx
        Make a Word file too.
    out
        The folder to save in. By default, one in Bob's home.
    change
        The id of the job whose documents to edit, or `last`.
    budget
        Stop and ask once the job has cost this many dollars.
    yes
        Ask no questions, and approve the brief.
    detach
        Leave the writing to a worker, and return at once.
    """
    _refuse_bad_input(request, out, budget)
    home = open_home()
    workshop, delivered = WritingWorkshop(home), alone.result_of(home, change) if change else None
    asked = Request(text=request, room=ALONE, origin=GENERAL, delivered=delivered, hurried=yes)
    if not delivered:
        workshop.require_model()
    if not yes and not output.can_prompt():
        raise NeedsAnswer("There is no terminal in which to approve the brief. Add --yes.", options=["--yes"])
    if not yes and not delivered:
        asked = _interviewed(workshop, asked)
    plan = alone.with_options(workshop.propose(asked, None, None), docx=docx, out=out, budget=budget)
    teaching.explain(home, "flow.brief")
    output.note(f"{briefs.as_text(plan.brief)}\n")
    if not yes:
        plan = _approved(workshop, asked, plan)
    with home.store.write() as session:
        job = registry.submit(session, home, plan, uuid.uuid4().hex, detached=detach)
        what, why = f"Approved the brief: {plan.brief.goal}", "--yes approves it." if yes else IN_THE_TERMINAL
        reasons.record(session, reasons.Kind.ANSWERED, what, why, place=reasons.place_of(Path.cwd()), job=job)
    return jobs.hand_over(home, job) if detach else _report(home, job, jobs.carry(home, job))


def _refuse_bad_input(request: str, out: Path | None, budget: float | None) -> None:
    if not 0 < len(request.strip()) <= MAX_CHARACTERS:
        raise BadInput(f'Say what to write in 1 to {MAX_CHARACTERS:,} characters, as in: bob doc "a poem about rain"')
    if budget is not None and not 0 < budget < float("inf"):
        raise BadInput("--budget is a number of dollars above 0.")
    if out:
        try:
            out.expanduser().mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"Cannot use {out} as a folder: {error.strerror}. Name another with --out.") from error


def _interviewed(workshop: WritingWorkshop, request: Request) -> Request:
    answers = []
    for question in workshop.questions(request):
        reply = _typed(f"{question.bot.capitalize()}: {question.text} (Enter: {question.default})")
        answers.append(Answer(question=question, text=reply or question.default or ""))
    return request.model_copy(update={"answers": tuple(answers)})


def _approved(workshop: WritingWorkshop, request: Request, plan: Plan) -> Plan:
    while True:
        reply = _typed("Go ahead? Answer yes or no, or say what to change.")
        word = reply.casefold().strip(".!")
        if word in ("y", "yes", "ok"):
            return plan
        if word in ("n", "no", "cancel"):
            raise Refused("Cancelled. Nothing was written.")
        if reply:
            plan = workshop.propose(request, plan, reply)
            output.note(f"{briefs.as_text(plan.brief)}\n")


def _typed(question: str) -> str:
    from prompt_toolkit import prompt

    output.note(question)
    try:
        return prompt("> ").strip()
    except EOFError:
        raise Refused("Cancelled. Nothing was written.") from None


def _report(home: Home, job: str, result: records.Result) -> int:
    delivery = delivery_of(result)
    documents = delivery.documents if delivery and delivery.written else ()
    saved = {(each.name, Path(path).suffix): path for each in documents for path in each.copies}
    files = [
        saved.get((Path(file.name).stem, Path(file.name).suffix)) or str(artifacts.export(home, file))
        for file in result.files
    ]
    advice = f'To {"change it" if result.ok else "go on"}: bob doc "{"…" if result.ok else "try again"}" --change {job}'
    failure = {} if result.ok else {"error": result.report}
    text = "\n".join([result.report, "", *files, advice])
    output.result(text, **result.facts, id=job, report=result.report, files=files, **failure)
    return 0 if result.ok else BobError.exit_code
