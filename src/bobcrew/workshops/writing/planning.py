"""From a request, or a change to one, to a commission. The leader's model proposes it."""

import re
from collections.abc import Sequence
from typing import TypeVar

from sqlalchemy import select

from bobcrew.bots import roster, turn
from bobcrew.bots.scene import Rights, Scene
from bobcrew.runtime import prompts
from bobcrew.runtime.errors import UnusableAnswer
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.records import Job, Status
from bobcrew.runtime.models import choice
from bobcrew.runtime.outbox import LEADER
from bobcrew.workshops.protocol import Plan, Request
from bobcrew.workshops.writing import briefing, copies, deciding, errands, formats, sections, sent, shapes
from bobcrew.workshops.writing.material import enclosed
from bobcrew.workshops.writing.plan import ALONE, AUDITOR, Commission, Delivery, delivery_of, stored

T = TypeVar("T")

MAX_SHOWN_CHARACTERS = 24_000
"""Of the delivered text, shared among its sections."""

_AGAIN = re.compile(r"\W*try again(?: what was not finished)?\W*", re.IGNORECASE)


def commission(home: Home, request: Request, previous: Plan | None, change: str | None) -> Commission:
    delivery = delivery_of(request.delivered)
    carried = _plan_of(home, delivery) if delivery else None
    if previous is None or (carried and _was_cancelled(home, previous)):
        previous = carried
    if previous is None:
        return _outlined(home, sent.given(_opened(request), request, _own_words(request)), "")
    work, change = stored(previous), change or request.text
    just_ended = delivery if carried and carried.hash == previous.hash else None
    before, work = work, sent.given(work, request, change)
    if _AGAIN.fullmatch(change) and not (just_ended and just_ended.finished):
        return work.but(resumes=just_ended.job, steers=just_ended.steers) if just_ended else work
    if just_ended:
        work = _after(work, just_ended)
    work = work.but(docx=formats.wants_word([change], so_far=work.docx))
    if sent.changes_only_pictures(before, work, change) or (
        formats.is_only_about_format(change) and before.files == work.files
    ):
        return work if work.documents else _as_files(home, work)
    if not work.documents and errands.is_only_an_errand(change):
        return _as_errand(home, work, change)
    last = briefing.for_bots(work) if work.documents else ""
    work = work.but(
        changes=(*work.changes, change), team=tuple(dict.fromkeys((*work.team, *request.team))), resumes=None
    )
    return (_revised if work.earlier else _outlined)(home, work, last)


def scene_of(home: Home, work: Commission, job: Context | None = None) -> Scene:
    crew = roster.load(home)
    present = tuple(bot for bot in dict.fromkeys((LEADER, *work.team, AUDITOR)) if bot in crew.bots)
    rights = Rights.VISITOR if work.guest else Rights.OWNER
    return Scene(
        home=home,
        roster=crew,
        room=work.room,
        origin=work.origin,
        present=present,
        files=work.files,
        job=job,
        rights=rights,
    )


def _opened(request: Request) -> Commission:
    room = request.room or "general"
    return Commission(
        request=request.text,
        answers=request.answers,
        room=room,
        origin=request.origin or room,
        team=request.team,
        guest=request.guest,
        docx=formats.wants_word([request.text, *request.answers]),
    )


def _own_words(request: Request) -> str:
    return "\n".join(_opened(request).facts)


def _plan_of(home: Home, delivery: Delivery) -> Plan:
    with home.store.read() as session:
        return Plan.model_validate(records.find(session, delivery.job).plan)


def _was_cancelled(home: Home, plan: Plan) -> bool:
    """A change that the user stopped must not come back with the next one."""
    cancelled = select(Job.plan).where(Job.room == stored(plan).room, Job.ending == Status.CANCELLED)
    with home.store.read() as session:
        return any(Plan.model_validate(each).hash == plan.hash for each in session.scalars(cancelled))


def _after(work: Commission, delivery: Delivery) -> Commission:
    """The commission once its job has ended. Unless all was written, its brief is still the one to change."""
    if not delivery.written:
        return work.but(resumes=delivery.job, steers=delivery.steers)
    changes = (*work.changes, *delivery.steers)
    return work.but(
        changes=changes,
        made=len(changes),
        earlier=delivery.documents,
        unmet=delivery.unmet,
        resumes=None,
        sends=False,
        reminds=False,
        **dict.fromkeys(("steers", "documents", "tasks", "criteria", "notices", "out_of_scope"), ()),
    )


def _as_files(home: Home, work: Commission) -> Commission:
    kind = "Markdown and Word" if work.docx else "Markdown"
    goal = f"Deliver {', '.join(each.title for each in work.earlier)} as {kind}"
    return work.but(goal=goal, notices=_edits_found([copies.current(home, each) for each in work.earlier]))


def _as_errand(home: Home, work: Commission, order: str) -> Commission:
    work = _as_files(home, work).but(changes=(*work.changes, order), goal=" ".join(order.split()), out_of_scope=())
    return _with_errands(home, work)


def _with_errands(home: Home, work: Commission) -> Commission:
    return errands.added(work, has_servers=bool(home.settings.mcp) and work.room != ALONE and not work.guest)


def _outlined(home: Home, work: Commission, last: str) -> Commission:
    scene, work = _with_present_team(home, work)
    try:
        outline = _ask(scene, work, "outline", shapes.Outline, last=last)
    except UnusableAnswer:
        plain = deciding.outlined(work, shapes.Outline())
        return _with_errands(home, plain.but(notices=("The model gave no usable outline, so the author chooses one",)))
    _name_bots(scene, outline.documents, outline.steps)
    return _with_errands(home, deciding.outlined(work, outline))


def _revised(home: Home, work: Commission, last: str) -> Commission:
    scene, work = _with_present_team(home, work)
    now = {each.name: copies.current(home, each) for each in work.earlier}
    drafts = {name: sections.read(each.text) for name, each in now.items()}
    share = MAX_SHOWN_CHARACTERS // max(1, sum(len(draft.bodies) for draft in drafts.values()))
    shown = [enclosed("document", f'file="{name}.md"', draft.shortened(share).text) for name, draft in drafts.items()]
    shown += [f"The last audit left this unmet: {each}" for each in work.unmet]
    revision = _ask(scene, work, "revision", shapes.Revision, last=last, delivered="\n\n".join(shown))
    _name_bots(scene, revision.new_documents, revision.steps)
    return _with_errands(home, deciding.revised(work.but(notices=_edits_found(list(now.values()))), revision, drafts))


def _with_present_team(home: Home, work: Commission) -> tuple[Scene, Commission]:
    scene = scene_of(home, work)
    return scene, work.but(team=tuple(bot for bot in work.team if bot in scene.roster.bots))


def _ask(scene: Scene, work: Commission, template: str, shape: type[T], *, last: str, **more: str) -> T:
    if not scene.home.settings.has_model:
        raise choice.missing(scene.home.settings, "Writing")
    bots = [scene.roster.named(bot) for bot in work.team if bot != AUDITOR] or [scene.roster.named(LEADER)]
    prompt = prompts.render(
        __package__,
        template,
        said=briefing.said(work),
        team="\n".join(f"- {bot.id}: {' '.join(bot.role.split())[:200]}" for bot in bots),
        last=last
        and f"# Your last brief\nIt has not been carried out. Give all of it again, changed as asked.\n{last}\n\n",
        max_words=f"{deciding.MAX_WORDS:,}",
        **more,
    )
    return turn.take(scene, LEADER, prompt, shape, purpose="planning", about=work.request).output


def _name_bots(scene: Scene, documents: Sequence[shapes.NewDocument], steps: Sequence[shapes.Step]) -> None:
    """A model may call a bot by its theme's name."""
    for document in documents:
        document.author = bot.id if (bot := scene.roster.find(document.author.strip())) else ""
    for step in steps:
        step.bot = bot.id if (bot := scene.roster.find(step.bot.strip())) else ""
        step.web = step.web if bot and "web" in bot.tools else False


def _edits_found(now: Sequence[copies.Current]) -> tuple[str, ...]:
    return tuple(notice for each in now for notice in each.notices)
