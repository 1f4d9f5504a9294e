"""The steps of `bob next` that plan: a new project, or further milestones."""

from contextlib import suppress

from bobcrew.cli import output, sprint
from bobcrew.cli.flags import Flags
from bobcrew.cli.questions import put_to_user, shown
from bobcrew.runtime import questions
from bobcrew.runtime.errors import NeedsAnswer, Refused, UnusableAnswer
from bobcrew.runtime.home import Home
from bobcrew.runtime.layout import printable
from bobcrew.runtime.questions import Question
from bobcrew.workshops.software import backlog, planning, projects, proposing, repository
from bobcrew.workshops.software.founding import approving, beginnings, choosing, drafting, wishes
from bobcrew.workshops.software.founding.wishes import Wish
from bobcrew.workshops.software.onward import hearing
from bobcrew.workshops.software.plan import Site
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.sprint import holding, opening


def found(home: Home, here: Repository, words: str | None, flags: Flags) -> int:
    """Plan a repository that has no code, and run its first milestone."""
    return _plan(home, here, words, flags, new=True)


def plan_on(home: Home, here: Repository, words: str | None, flags: Flags) -> int:
    """Plan a feature, or what the intent documents leave to do, and run its first milestone."""
    return _plan(home, here, words, flags, new=False)


def adopt(home: Home, here: Repository) -> None:
    """Before a sprint in a repository that has no code, whoever wrote its tasks."""
    with home.store.write() as session:
        wishes.adopt(session, repository.register(session, here), projects.DEFAULT)


def _plan(home: Home, here: Repository, words: str | None, flags: Flags, *, new: bool) -> int:
    reply = _reply_in(home, here, words, flags.project)
    if words and not reply and hearing.answer_in(words):
        raise hearing.unasked(words)
    words = None if reply else words
    while True:
        with home.store.write() as session:
            chosen = choosing.choose(session, here.root, words, flags.project, home.settings.ask)
        if isinstance(chosen, Wish):
            return _carry(home, here, chosen, flags, reply, new=new)
        answer, outcome = put_to_user(home, chosen, yes=flags.yes, reply=chosen.option_for(reply or ""))
        if chosen.option_for(answer) == choosing.COMPLETE:
            output.result(outcome, project=chosen.about["project"], answer=answer)
            return 0
        words = reply = None


def _reply_in(home: Home, here: Repository, words: str | None, project: str | None) -> str | None:
    """The words, if they answer the open question rather than ask for something new."""
    with home.store.write() as session:
        project = project and projects.select(session, repository.register(session, here), project, here.root).name
        wish = next(iter(wishes.waiting(session, here.root, project)), None)
        plan = wish and wishes.plan_of(session, wish)
        ends = questions.waiting(session, here.root, topic=wishes.FINISHED)
    if words and wish and plan:
        # The wish itself, given again, is no change to its plan.
        change = not hearing.answer_in(words) and backlog.folded(words) != backlog.folded(wish.words)
        return plan.option_for(words) or approving.choice(words) or (words if change else None)
    return ends[0].option_for(words) if words and ends else None


def _carry(home: Home, here: Repository, wish: Wish, flags: Flags, reply: str | None, *, new: bool) -> int:
    outcome = ""
    while wish.stage == wishes.OPEN:
        with home.store.read() as session:
            question = wishes.plan_of(session, wish)
        if question is None:
            question, reply = _draft(home, flags.site(home, here), wish, flags, new=new), None
        if question is None:
            output.result(f"No further task was proposed for {wish.project}.", project=wish.project, tasks=[])
            return 0
        if flags.yes and not reply:
            output.note(shown(question))
        plan = question.about["draft"]
        answer, outcome = put_to_user(home, question, yes=flags.yes, reply=reply, project=plan["project"], plan=plan)
        with home.store.read() as session:
            wish, reply = session.get_one(Wish, wish.id), None
        if wish.stage == wishes.OPEN and approving.choice(answer):
            raise Refused(outcome)
    if wish.stage == wishes.DROPPED:
        output.result(outcome, cancelled=True)
        return 0
    if outcome:
        output.note(outcome.removesuffix(approving.NEXT).strip())
    return _run(home, here, wish, flags)


def _draft(home: Home, site: Site, wish: Wish, flags: Flags, *, new: bool) -> Question | None:
    from_scratch = new and not beginnings.has_code(site.root, site.base)
    drafting.require_committed(site, from_scratch=from_scratch)
    opening.preflight(home, site)
    if wish.words and output.can_prompt() and not (flags.yes or wish.answers or wish.changes):
        with suppress(UnusableAnswer):
            wish = _interview(home, site, wish)
    return drafting.plan(home, site, wish, from_scratch=from_scratch)


def _interview(home: Home, site: Site, wish: Wish) -> Wish:
    from prompt_toolkit import prompt

    for asked in proposing.questions_about(home, site, wish.words, "- coder: plans and builds the software"):
        output.note(asked.question)
        try:
            answer = prompt(f"Your answer [{printable(asked.default)}]: ").strip() or asked.default
        except EOFError:
            raise NeedsAnswer("Your words are kept. `bob next` goes on from them.") from None
        with home.store.write() as session:
            wish = session.get_one(Wish, wish.id)
            wish.answers = [*wish.answers, f"{asked.question} {answer}"]
    return wish


def _run(home: Home, here: Repository, wish: Wish, flags: Flags) -> int:
    """Its own first milestone, though its project may have older ones."""
    site = flags.site(home, here)
    project, intent = planning.project_of(home, site, wish.project)
    with home.store.read() as session:
        own = [task for task in backlog.unfinished(session, wish.repository) if task.id in wish.tasks]
    tasks = [task for task in own if task.milestone == own[0].milestone]
    planned = planning.of_tasks(home, site, wish.repository, tasks)
    planned = planned.model_copy(update={"intent": intent, "project": project, "later": flags.detach})
    return sprint.start(home, holding.without_held(home, planned), detach=flags.detach)
