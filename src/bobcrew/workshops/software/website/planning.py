"""A website's sprint. It is one task, as pages that link to each other pass the check only together."""

import logging
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pydantic import BaseModel, Field

from bobcrew.bots import enclosures
from bobcrew.runtime import prompts
from bobcrew.runtime.agents.lookup import agent_named
from bobcrew.runtime.ask import StandIn, ask
from bobcrew.runtime.errors import UnusableAnswer
from bobcrew.runtime.home import Home
from bobcrew.runtime.received.kinds import Received
from bobcrew.runtime.unicode import encodable, storable
from bobcrew.workshops import interviews
from bobcrew.workshops.protocol import Declined, Request
from bobcrew.workshops.software import checkouts, planning, repository, sent, whereabouts
from bobcrew.workshops.software.git import files_at
from bobcrew.workshops.software.plan import PlannedTask, Site, Sprint
from bobcrew.workshops.software.website import check, facts, folders

MAX_PARTS = 12
LINE_CHARACTERS = 400
LISTED_FILES = 60
_AGAIN = re.compile(r"\W*(?:please )?(?:try again|retry)\W*(?:please\W*)?", re.IGNORECASE)
_RULES = {"collaborators": 0, "push": False, "protected": (".bob/",), "add_only": ()}

log = logging.getLogger(__name__)


class Outline(BaseModel):
    goal: str = Field(description="The outcome, in one sentence.")
    parts: list[str] = Field(default=[], description="One line for each page, section or change, and one for the look.")
    out_of_scope: list[str] = Field(default=[], description="What they asked for that such a site cannot do.")


def new_folder(home: Home, request: Request) -> Path:
    current = repository.around(request.folder) if request.folder else None
    parent = folders.parent_for(home, current.root.parent if current else request.folder)
    return folders.unused(parent, whereabouts.new_name_in(request.text) or folders.name_for(request.text))


def site_at(home: Home, root: Path) -> Site:
    folders.require_git()
    site = planning.site_of(home, root, overrides=_RULES)
    # The stored command may name the Python of an earlier install.
    others = (each for each in site.config.checks if not folders.is_check(str(each)))
    config = site.config.model_copy(update={"checks": (folders.check_command(), *others)})
    return site.model_copy(update={"config": config, "website": True})


def first(home: Home, site: Site, request: Request) -> Sprint:
    words = interviews.told(request)
    if notes := interviews.remembered(home, request):
        words += f"\n\nWhat is known about them from earlier:\n{notes}"
    answers = [f"{answer.question.text} {answer.text}" for answer in request.answers if not answer.question.options]
    sprint = _outlined(home, site, words, request.files, [request.text, *answers], guest=request.guest)
    return _given(sprint, request.files, request.files)


def revised(home: Home, before: Sprint, request: Request, change: str) -> Sprint:
    delivered, files = request.delivered, request.files
    ended = delivered.facts if delivered and delivered.facts.get("repository") == str(before.site.root) else {}
    root = before.site.root
    if before.site.new and not ended:
        root = folders.unused(root.parent, whereabouts.new_name_in(change) or root.name)
    else:
        require_present(root)
    carried_out = bool(ended and delivered and delivered.ok and ended["id"] != before.follows)
    unbuilt = () if carried_out else before.tasks[0].details.splitlines()
    if unbuilt and _AGAIN.fullmatch(change):
        sprint = before.model_copy(update={"site": site_at(home, root)})
    else:
        words = f"{before.request}\n\nThen they asked for this change: {change}"
        sprint = _outlined(home, site_at(home, root), words, files, [change], before.goal, unbuilt, guest=request.guest)
    there = [file for file in before.files if carried_out or file.name not in before.pictures]
    sprint = _given(sprint, files, [file for file in files if file not in there])
    replaces = tuple(task["id"] for task in ended.get("tasks", ()))
    unfounded = tuple(ended.get("unfounded", before.unfounded))
    return sprint.model_copy(update={"follows": ended.get("id"), "replaces": replaces, "unfounded": unfounded})


def require_present(root: Path) -> None:
    if not (root / ".git").exists():
        raise Declined(f"I cannot find the website's folder, {root}. Put it back there, or ask for a new website.")


def _given(sprint: Sprint, files: tuple[Received, ...], new: Sequence[Received]) -> Sprint:
    # The owner's own additions are committed only when the sprint starts.
    existing = [*_files(sprint.site), *check.site_files(sprint.site.root)]
    return sprint.model_copy(update={"files": files, "pictures": sent.places_for(new, existing)})


def _outlined(
    home: Home,
    site: Site,
    words: str,
    files: Sequence[Received],
    asked: Sequence[str],
    goal: str = "",
    unbuilt: Sequence[str] = (),
    *,
    guest: bool,
) -> Sprint:
    """Without a usable outline, the plan is what is still `unbuilt` of `goal`, and what was `asked`."""
    # With no model an agent would be asked, and an agent can read this machine's files.
    consulted = None if guest and not home.settings.has_model else _consult(home, site, words, files, unbuilt)
    outline = consulted or Outline(goal="")
    known = f"{words}\n{enclosures.evidence(home.store, files)}"

    def lines(texts: Sequence[str]) -> list[str]:
        cleaned = (" ".join(storable(text).split())[:LINE_CHARACTERS] for text in texts)
        return list(dict.fromkeys(facts.marked(text, known) for text in cleaned if text))

    goal = lines([outline.goal, goal if unbuilt else "", *asked, "A website"])[0]
    parts = lines(outline.parts)[:MAX_PARTS] or lines([*unbuilt, *asked])
    title = "Change the website" if check.HOME_PAGE in _files(site) else "Build the website"
    return Sprint(
        site=site,
        goal=goal,
        request=words,
        tasks=(PlannedTask(id="1", title=title, details="\n".join(parts)),),
        out_of_scope=tuple(lines(outline.out_of_scope)[:MAX_PARTS]),
        later=True,
    )


def _consult(home: Home, site: Site, words: str, files: Sequence[Received], unbuilt: Sequence[str]) -> Outline | None:
    if names := _files(site):
        state = f"The site exists, so list only what is to change now. Its files: {', '.join(names[:LISTED_FILES])}"
    else:
        state = "The site is new."
    if unbuilt:
        state += "\n\nYour last outline has not been built. Give all of it again, with the change made:\n"
        state += "\n".join(f"- {part}" for part in unbuilt)
    prompt = prompts.render("bobcrew.workshops.software.website", "outline", most=MAX_PARTS, request=words, state=state)
    scratch = partial(checkouts.throwaway, site.root, site.base, home.path / "scratch")
    stand_in = StandIn(agent=agent_named(site.agent, home.settings), scratch=scratch)
    try:
        return ask(home, enclosures.after(home.store, files, prompt), Outline, purpose="planning", stand_in=stand_in)
    except UnusableAnswer:
        log.info("There is no usable outline, so the brief has the request's own words.")
        return None


def _files(site: Site) -> list[str]:
    names = files_at(site.root, site.base)
    return [encodable(name) for name in names if check.is_published(name)]
