"""Gathers what is known about a project, and fits a sprint to the advice that follows from it."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sqlalchemy.orm import Session

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.workshops.software import config, intents, markdown, projects, repository
from bobcrew.workshops.software.config import Config
from bobcrew.workshops.software.feedback import records
from bobcrew.workshops.software.learning import codebases, hints, outcomes, rules
from bobcrew.workshops.software.learning.advice import Advice as Advice
from bobcrew.workshops.software.learning.advice import Codebase, Evidence, Said, Setting
from bobcrew.workshops.software.learning.phrases import Hint, Subject, Wish
from bobcrew.workshops.software.plan import Site, Sprint
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.sprint import history

FEEDBACK_READ = 5
FEEDBACK_SPRINTS = 5
"""Feedback stops counting once the project has begun this many sprints since."""


def advise(home: Home, root: Path | None, project: str | None = None) -> Advice:
    """With no `project`, for the one whose turn it is. With no repository at `root`, for a new project."""
    if root is None or not (root / ".git").exists():
        return rules.advice(_evidence(home, None, None, projects.DEFAULT))
    settings, (_, commit) = config.load(root), Repository(root).default_branch()
    known = _evidence(home, root, commit, project)
    return rules.advice(replace(known, ceiling=ceiling_of(settings), adapt=settings.adapt))


def ceiling_of(settings: Config) -> int | None:
    """For a configuration as it was loaded. One that a plan has stored has every setting set."""
    return settings.parallel if "parallel" in settings.model_fields_set else None


def for_site(home: Home, site: Site, project: str) -> Advice:
    known = _evidence(home, None if site.new else site.root, site.base, project)
    return rules.advice(replace(known, ceiling=site.ceiling, adapt=site.config.adapt))


def adapted(home: Home, sprint: Sprint, advice: Advice | None = None) -> Sprint:
    """The sprint at the advised parallelism, unless a flag has set that, and with the reasons to show."""
    advice, site = advice or for_site(home, sprint.site, sprint.project), sprint.site
    if site.adapts:
        site = site.model_copy(update={"config": site.config.model_copy(update={"parallel": advice.parallel.value})})
    bearing: tuple[Setting[int] | Setting[str], ...] = (
        *[advice.parallel] * site.adapts,
        *[advice.milestone_size] * (not sprint.from_backlog),
        *[advice.mode] * (advice.mode.value == "pair"),
    )
    return sprint.model_copy(update={"site": site, "advice": tuple(each.reason for each in bearing if not each.usual)})


def said_of(session: Session, root: Path | None, number: int | None, project: str | None) -> list[Said]:
    """Every hint that bears on the project. A later one outranks an earlier one on its subject."""
    rows = hints.bearing_on(session, number, project)
    wider, own = ([Said(r.hint, f"for {r.scope}") for r in rows if bool(r.project) is mine] for mine in (False, True))
    return [*wider, *(_in_intent(root, project) if root and project else ()), *own]


def _in_intent(root: Path, project: str) -> list[Said]:
    # A document that cannot be read is reported where it is used, and must not break `bob status`.
    with suppress(BadInput):
        if path := intents.documents(root).get(project):
            text = "\n".join(line.text for line in markdown.lines(intents.read(path)) if not line.code)
            return [Said(_lowering(hint), f"in {path.relative_to(root).as_posix()}") for hint in hints.read(text)]
    return []


def _lowering(hint: Hint) -> Hint:
    """A document may be a colleague's or a model's, and "run 16 tasks at a time" may be about its product."""
    return replace(hint, wish=Wish.AT_MOST) if (hint.subject, hint.wish) == (Subject.PARALLEL, Wish.EXACTLY) else hint


def _evidence(home: Home, root: Path | None, commit: str | None, project: str | None) -> Evidence:
    with home.store.write() as session:
        number = repository.register(session, Repository(root)) if root else None
        if project is None and number is not None:
            project = projects.select(session, number, None, root).name
        said = said_of(session, root, number, project)
        feedback = _feedback(session, number, project) if number is not None and project else []
    sprints = [sprint for sprint in outcomes.ended(home.store) if sprint.tasks and not sprint.pairing]
    return Evidence(
        hints={each.hint.subject: each for each in said},
        codebase=codebases.measured(home.store, number, root, commit) if root and number is not None else Codebase(),
        own=[sprint for sprint in sprints if (sprint.repository, sprint.project) == (number, project)],
        others=[sprint for sprint in sprints if (sprint.repository, sprint.project) != (number, project)],
        feedback=feedback,
    )


def _feedback(session: Session, number: int, project: str) -> list[int]:
    latest = history.latest(session, number, FEEDBACK_SPRINTS, project)
    since = latest[-1].created if len(latest) == FEEDBACK_SPRINTS else 0
    given = records.recent(session, number, 10 * FEEDBACK_READ)
    own = (row for row in given if row.about == records.PROJECT and row.project in (None, project))
    return [row.sentiment for row in own if row.created > since and row.status != records.DISCARDED][:FEEDBACK_READ]
