"""A commission as the brief that the user approves, and as the bots read it. Pure."""

from math import ceil

from bobcrew.runtime.outbox import LEADER
from bobcrew.runtime.received.kinds import listed
from bobcrew.workshops.protocol import Brief, Plan, Step
from bobcrew.workshops.writing import formats, sent
from bobcrew.workshops.writing.plan import VERSION, Commission, Document

MAX_REVISIONS = 2

_NO_PDF = "A PDF. Bob makes Markdown and Word files, and Word can save a PDF"
_MARKED = "A fact that only you know is marked [MISSING: …], and never invented"


def as_plan(work: Commission) -> Plan:
    touched = {document.name for document in work.documents}
    kept = [f"{_files(each.name, work)}: the text stays as it is" for each in work.earlier if each.name not in touched]
    steps = (
        *(Step(bot=task.bot, text=task.text) for task in work.tasks),
        *[Step(bot=LEADER, text="Set your reminder")] * work.reminds,
        *[Step(bot=LEADER, text="Prepare to send it, which waits for another yes from you")] * work.sends,
    )
    resumed = ["The steps that were finished are not done or paid for again"] * bool(work.resumes)
    brief = Brief(
        goal=work.goal,
        in_scope=(*(described(document, work) for document in work.documents), *kept),
        out_of_scope=(*work.out_of_scope, *[_NO_PDF] * formats.asks_for_pdf(work.facts)),
        constraints=(
            *work.criteria,
            *[_MARKED] * bool(work.documents),
            *["The earlier files are kept"] * bool(work.earlier),
            *work.notices,
            *resumed,
        ),
        next_steps=steps or (Step(bot=LEADER, text="Make the files from the delivered text"),),
        estimate=_estimate(work),
    )
    return Plan(workshop="writing", version=VERSION, brief=brief, body=work.model_dump(mode="json"))


def described(document: Document, work: Commission) -> str:
    files, headings = _files(document.name, work), "; ".join(document.sections)
    if not work.was_delivered(document):
        length = f", about {document.words:,} words" * document.measured
        return f'{files}: "{document.title}"{length}' + f". Sections: {headings}" * bool(headings)
    changes = {
        f"write the section{'s' * (len(document.sections) > 1)} {headings}"
        if headings
        else "edit it throughout": document.rewrites,
        f"remove {'; '.join(document.remove)}": document.remove,
        f"put it in the order {'; '.join(document.order)}": document.order,
        f'title it "{document.title}"': document.retitled,
    }
    return f"{files}: {', and '.join(change for change, wanted in changes.items() if wanted)}"


def said(work: Commission) -> str:
    """All that the user has said of it."""
    lines = [f"Request: {work.request}"]
    for answer in work.answers:
        left = answer.text == answer.question.default
        reply = f"(Left to the crew, so no fact. The suggestion was: {answer.text})" if left else answer.text
        lines.append(f"Q: {answer.question.text}\nA: {reply}")
    if pictures := sent.in_order(work) if work.docx else []:
        lines.append(f"(Code puts {listed(pictures)} in the Word file. The text needs no link or gap for a picture.)")
    lines += [f"Earlier change, already made: {change}" for change in work.changes[: work.made]]
    lines += [f"Change asked for now: {change}" for change in work.changes[work.made :]]
    return "\n\n".join(lines)


def for_bots(work: Commission) -> str:
    lines = [f"Goal: {work.goal}", "Documents:", *(f"- {described(each, work)}" for each in work.documents)]
    lines += ["Criteria:", *(f"- {criterion}" for criterion in work.criteria)]
    lines += [f"Out of scope: {'; '.join(work.out_of_scope)}"] * bool(work.out_of_scope)
    return "\n".join([*lines, "Steps:", *(f"- @{task.bot}: {task.text}" for task in work.tasks)])


def turns(work: Commission) -> int:
    """How many turns the bots take if nothing has to be revised."""
    parts = sum(_parts(each) for each in work.documents if each.rewrites)
    return len(work.preparing) + parts + bool(work.documents) + work.sends + work.reminds


def _parts(document: Document) -> int:
    if document.sections:
        return ceil(len(document.sections) / document.sections_per_part)
    return 1


def _estimate(work: Commission) -> str:
    if not work.documents:
        return f"A few seconds, with {'a few model calls' if turns(work) else 'no model call'}."
    words = sum(document.words for document in work.documents if document.rewrites)
    web = ", and one for each search and each page read" * any(task.web for task in work.tasks)
    return (
        f"About {words:,} words to write, in {'at most ' * bool(work.resumes)}{turns(work)} steps{web}. The auditor "
        f"may send it back up to {MAX_REVISIONS} times. The time and the cost depend on the AI model that you use."
    )


def _files(name: str, work: Commission) -> str:
    return f"{name}.md and {name}.docx" if work.docx else f"{name}.md"
