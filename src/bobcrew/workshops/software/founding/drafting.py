"""Has a wish planned, once, and puts the plan to the user as a question."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from bobcrew.runtime import questions, reasons
from bobcrew.runtime.agents import lookup
from bobcrew.runtime.asking import Option, Step, weigh
from bobcrew.runtime.errors import BadInput, Refused
from bobcrew.runtime.home import Home
from bobcrew.runtime.questions import Question
from bobcrew.workshops.software import backlog, intents, projects
from bobcrew.workshops.software.founding import beginnings, draft, proposal, vetting, wishes
from bobcrew.workshops.software.founding.draft import Draft
from bobcrew.workshops.software.founding.proposal import Proposal, render
from bobcrew.workshops.software.founding.wishes import Wish
from bobcrew.workshops.software.git import commit_of, query
from bobcrew.workshops.software.learning.adapting import advise
from bobcrew.workshops.software.plan import Site

APPROVE, CANCEL = "approve", "cancel"
NAMING_WORDS = 6
LISTED_TASKS = 100
_OPTIONS = (
    Option(name=APPROVE, trade_off="Agents start on the first milestone, which costs what they charge."),
    Option(name=CANCEL, trade_off="Nothing is written or built, and the plan is set aside."),
)
_MANIFESTS = (
    "package.json",
    "pyproject.toml",
    "setup.cfg",
    "requirements.txt",
    "tsconfig.json",
    "Cargo.toml",
    "go.mod",
)


@dataclass(frozen=True, kw_only=True)
class _Known:
    wish: Wish
    intent: str
    tasks: Sequence[backlog.Task]
    """Those that its project has."""
    taken: set[str]
    """The names that a new project cannot have."""


def require_committed(site: Site, *, from_scratch: bool) -> None:
    """Agents see only commits, so a plan that builds on other files would fail after it was paid for."""
    if site.base is None and not from_scratch:
        raise Refused("Nothing is committed here, and agents work from commits. Commit your code, then run `bob next`.")
    if from_scratch and (names := [name for name in beginnings.untracked(site) if name in _MANIFESTS]):
        raise Refused(
            f"{', '.join(names)} is not committed, so agents could neither see nor replace it. Commit it or move it "
            "away, then run `bob next`.",
            files=names,
        )


def plan(home: Home, site: Site, wish: Wish, *, from_scratch: bool) -> Question | None:
    """None if there is nothing more to plan."""
    known = _known(home, site, wish)
    size = advise(home, site.root, wish.project or projects.DEFAULT).milestone_size
    rules = vetting.Rules(
        size=size.value,
        agents=_agents(home, site),
        from_scratch=from_scratch,
        wants_checks=from_scratch and not site.config.checks,
        titles=[task.title for task in known.tasks],
        milestones=[task.milestone for task in known.tasks],
        installed=shutil.which,
    )
    judge, proposed = vetting.Vetting(rules), proposal.propose(home, site, _prompt(site, known, rules))
    made = judge.draft(proposed or Proposal(title="", milestones=[]))
    notes = [f"Left out {what}: {why}." for what, why in judge.vetoes]
    if not made.tasks and (wish.words or not known.tasks):
        made = made.model_copy(update={"tasks": _as_one_task(known, rules)})
        who = "The agent gave no plan" if proposed is None else "The plan had no new task"
        notes.append(f"{who}, so the whole request is one task.")
    with home.store.write() as session:
        for what, why in judge.vetoes:
            reasons.record(
                session, reasons.Kind.VETOED, f"From the plan, {what}", f"{why[0].upper()}{why[1:]}.", place=site.root
            )
        if not made.tasks:
            wishes.drop(session, site.root, [session.get_one(Wish, wish.id)], "No further task was proposed.")
            return None
        what = f"Plan milestones of at most {size.value} tasks"
        reasons.record(session, reasons.Kind.ACTED, what, size.reason, place=site.root)
        made = _placed(site, known, made, [*notes, *[size.reason] * (not size.usual)])
        step = Step(what="build this plan", options=_OPTIONS, missing="whether this plan is what you want")
        return questions.put(
            session,
            workshop="software",
            topic=wishes.PLAN,
            place=site.root,
            key=str(wish.id),
            text=draft.shown(made, site.config.commands),
            why=weigh(step, home.settings.ask).reason,
            options=_OPTIONS,
            open_ended=True,
            default=APPROVE,
            about={"wish": wish.id, "draft": made.model_dump(mode="json")},
        )


def _known(home: Home, site: Site, wish: Wish) -> _Known:
    with home.store.read() as session:
        listed, tasks = projects.listed(session, wish.repository, site.root), backlog.kept(session, wish.repository)
    texts = {project.name: projects.intent_text(site.root, project) for project in listed}
    resting = {project.name for project in listed if project.status != projects.ACTIVE}
    return _Known(
        wish=wish,
        intent=texts.get(wish.project or "", ""),
        tasks=[task for task in tasks if task.project == wish.project],
        taken={projects.DEFAULT, *resting, *filter(texts.get, texts), *(task.project for task in tasks)},
    )


def _agents(home: Home, site: Site) -> list[str]:
    if site.agent_given or site.config.agent or home.settings.agent:
        return [site.agent]
    return list(dict.fromkeys([site.agent, *(name for name in lookup.installed() if ":" not in name)]))


def _prompt(site: Site, known: _Known, rules: vetting.Rules) -> str:
    wish = known.wish
    listed = (f"- {task.title} ({task.status})" for task in known.tasks[-LISTED_TASKS:])
    given = {
        "intent": known.intent,
        "tasks_so_far": "\n".join(listed),
        "request": wish.words,
        "answers": "\n".join(wish.answers),
        "your_last_plan": wish.shown,
        "changes_asked_for": "\n".join(wish.changes),
    }
    parts = [
        *["The project has its intent already, so give only its title and the plan."] * bool(known.intent),
        *[render("more")] * bool(known.tasks and not wish.words),
        _tagged(given),
        *["Give the whole plan again, with those changes."] * bool(wish.changes),
    ]
    return render(
        "plan",
        milestones=vetting.MAX_MILESTONES,
        size=rules.size,
        characters=vetting.TEXT_CHARACTERS,
        protected=", ".join(site.config.protected) or "none",
        agents=render("agents", agents=", ".join(rules.agents))
        if len(rules.agents) > 1
        else "The agent is chosen already, so name none.",
        start=proposal.start_rules(site, beginnings.untracked(site))
        if rules.from_scratch
        else "- The repository has its code and its checks. Follow its conventions, and give no checks or setup.",
        repository=proposal.overview(site, from_scratch=rules.from_scratch),
        request="\n\n".join(parts),
    )


def _tagged(texts: Mapping[str, str]) -> str:
    return "\n\n".join(f"<{name}>\n{text}\n</{name}>" for name, text in texts.items() if text)


def _as_one_task(known: _Known, rules: vetting.Rules) -> tuple[draft.Task, ...]:
    wish = known.wish
    title = vetting.line(wish.words.partition("\n")[0]) or f"Build {intents.title(known.intent) or wish.project}"
    words = wish.words or "Deliver what the project's intent describes."
    details = "\n\n".join([*[words] * (words != title), *wish.answers, *wish.changes])
    return (draft.Task(title=title, details=details, after=(), milestone=title, agent=rules.agents[0]),)


def _placed(site: Site, known: _Known, made: Draft, notes: Sequence[str]) -> Draft:
    wish = known.wish
    title = made.title or " ".join(vetting.line(wish.words).split()[:NAMING_WORDS])
    try:
        name = intents.new_name(title)
    except BadInput:
        name = "project"
    names = (f"{name[: intents.MAX_NAME_CHARACTERS - 4]}-{number}" if number > 1 else name for number in count(1))
    branch = query(site.root, "symbolic-ref", "--quiet", "--short", "HEAD")
    changes = {
        "project": wish.project or next(each for each in names if each not in known.taken),
        "title": title or name,
        "writes_intent": not known.intent,
        "unborn": branch if site.base is None and commit_of(site.root, "HEAD") is None else None,
        "notes": tuple(notes),
    }
    return made.model_copy(update=changes)
