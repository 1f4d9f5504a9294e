"""Acts on the answer to a plan: applies it, sets it aside, or keeps a change for the next."""

from pathlib import Path

from bobcrew.runtime import reasons
from bobcrew.runtime.errors import Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.questions import Question
from bobcrew.workshops.software import backlog, config, intents, projects
from bobcrew.workshops.software.founding import beginnings, draft, wishes
from bobcrew.workshops.software.founding.draft import Draft
from bobcrew.workshops.software.founding.drafting import APPROVE, CANCEL
from bobcrew.workshops.software.founding.proposal import render
from bobcrew.workshops.software.founding.wishes import Wish
from bobcrew.workshops.software.repository import Repository

NEXT = "`bob next` runs the first milestone."
_SAME = {
    **dict.fromkeys((APPROVE, "approved", "yes", "y", "ok", "okay", "go", "go ahead", "yes please"), APPROVE),
    **dict.fromkeys((CANCEL, "no", "n", "stop", "reject", "no thanks"), CANCEL),
}


def choice(reply: str) -> str | None:
    """The option that a plain yes or no stands for. Anything more is a change, and approves nothing."""
    return _SAME.get(reply.strip(" .!\n").casefold())


def heed(home: Home, question: Question) -> str:
    root, made, answer = Path(str(question.place)), Draft.model_validate(question.about["draft"]), str(question.answer)
    with home.store.write() as session:
        wish = session.get_one(Wish, question.about["wish"])
        if wish.stage != wishes.OPEN:
            return f"The plan for {made.project} was {wish.stage} already."
        if choice(answer) == CANCEL:
            wish.stage = wishes.DROPPED
            return "The plan is set aside, and nothing was written."
        if choice(answer) is None:
            wish.changes, wish.shown = [*dict.fromkeys([*wish.changes, answer])], draft.as_proposed(made)
            return "I have kept your change. `bob next` plans again with it."
        if not (root / ".git").exists():
            raise Refused(f"{root} is no longer a repository. Put it back, or cancel the plan.")
        for project in projects.listed(session, wish.repository, root):
            if project.name == made.project:
                projects.refuse_unless_active(project)
    if made.from_scratch and beginnings.has_code(root, Repository(root).default_branch()[1]):
        return "The repository has gained code since this plan, so I applied none of it. `bob next` plans again."
    return _apply(home, root, wish, made)


def _apply(home: Home, root: Path, wish: Wish, made: Draft) -> str:
    """The tasks come last, so a kill before them leaves the plan to be applied again."""
    path, told = intents.path_of(root, made.project), []
    if made.unborn:
        beginnings.start_branch(root, made.unborn)
    if made.writes_intent and not (path.exists() and intents.filled(intents.read(path))):
        intents.write(path, draft.document(made, wish.words), home.backups)
        told.append(f"Wrote {path}.")
    if beginnings.store_checks(root, made.checks, made.setup, home.backups):
        told.append(f"Put the checks in {config.CONFIG}.")
    layout = _layout(config.load(root)) if made.from_scratch else ""
    with home.store.write() as session:
        ids: list[str] = []
        for task in made.tasks:
            added = backlog.add(
                session,
                wish.repository,
                task.title,
                details=task.details if ids else f"{task.details}\n\n{layout}".strip(),
                after=[ids[number - 1] for number in task.after],
                milestone=task.milestone,
                project=made.project,
                agent=task.agent,
            )
            ids.append(added.id)
        row = session.get_one(Wish, wish.id)
        row.stage, row.project, row.tasks, row.from_scratch = wishes.APPROVED, made.project, ids, made.from_scratch
        told.append(f"Added {ids[0]}{f' to {ids[-1]}' * (len(ids) > 1)} to the project {made.project}.")
        reasons.record(session, reasons.Kind.ACTED, " ".join(told), "You approved the plan.", place=root)
    return " ".join([*told, NEXT])


def _layout(settings: config.Config) -> str:
    commands = filter(None, (settings.setup, *settings.commands)) if settings.checks else ()
    listed = ", then ".join(f"`{command}`" for command in commands)
    return render("layout", checks=render("layout_checked", commands=listed) if listed else render("layout_unchecked"))
