"""The files that came with a request: what a sprint does with each, and how they get into a task's worktree."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from bobcrew.bots import enclosures
from bobcrew.runtime import artifacts, files, prompts
from bobcrew.runtime.received import names
from bobcrew.runtime.received.kinds import Kind, Received, text_of
from bobcrew.runtime.store.database import Store
from bobcrew.workshops.protocol import Use
from bobcrew.workshops.software.plan import Sprint

FOLDER = "bob-received"
PICTURES = "images"
_DOCUMENTS = (".docx", ".xlsx", ".pdf")


def places_for(sent: Sequence[Received], existing: Collection[str]) -> dict[str, str]:
    """A path in the website for each picture, which needs no escaping in a link and replaces nothing."""
    places: dict[str, str] = {}
    for file in (file for file in sent if file.kind is Kind.PICTURE):
        stem, ending = names.split(file.name.lower())
        plain = "-".join(re.findall(r"[a-z0-9]+", stem)) or "picture"
        places[file.name] = names.unused(f"{PICTURES}/{plain}{ending}", [*existing, *places.values()])
    return places


def use_of(sprint: Sprint, file: Received) -> Use:
    if file not in sprint.files:
        return Use(text="it came with the request that is set aside", used=False)
    if not sprint.site.website:
        return Use(text="the coding agents get it, and may copy it into the project")
    if file.name in sprint.pictures:
        return Use(text=f"it goes on the site, as {sprint.pictures[file.name]}")
    if file.kind is Kind.PICTURE:
        return Use(text="it is among the site's files already")
    return Use(text="the pages take facts from it" if file.text else "the coder gets it, to offer as a download")


def lay_out(store: Store, sprint: Sprint, worktree: Path) -> None:
    """From the store, so any process can make the worktree again. What an agent has changed is left."""
    laid = {f"{FOLDER}/.gitignore": b"*\n"} if sprint.files else {}
    for file in sprint.files:
        data = artifacts.read(store, file)
        if place := sprint.pictures.get(file.name):
            laid[place] = _published(file, data)
        elif not _is_on_the_site(sprint, file):
            laid[_path(file)] = data
        if file.text and file.name.lower().endswith(_DOCUMENTS):
            laid[f"{_path(file)}.txt"] = text_of(store, file).encode()
    for name, data in laid.items():
        # The repository may hold a link that leads out of it.
        if not (path := worktree / name).exists() and path.resolve().is_relative_to(worktree.resolve()):
            files.write(path, data)


def told(store: Store, sprint: Sprint) -> str:
    """For an agent's instructions."""
    if not sprint.files:
        return ""
    places = "\n".join(f"- {file.name}: {_where(sprint, file)}" for file in sprint.files)
    where = prompts.render("bobcrew.workshops.software.sprint", "files", places=places, folder=FOLDER)
    return f"{enclosures.shown(store, sprint.files)}\n\n{where}"


def _where(sprint: Sprint, file: Received) -> str:
    if place := sprint.pictures.get(file.name):
        return f"`{place}`. Leave it there, and show it on the site"
    if _is_on_the_site(sprint, file):
        return f"put in `{PICTURES}` earlier"
    return f"`{_path(file)}`" + f", and its text in `{_path(file)}.txt`" * file.name.lower().endswith(_DOCUMENTS)


def _is_on_the_site(sprint: Sprint, file: Received) -> bool:
    return sprint.site.website and file.kind is Kind.PICTURE


def _path(file: Received) -> str:
    # Under its own name, an AGENTS.md would be taken for instructions and a conftest.py would be run.
    return f"{FOLDER}/sent-{file.name}"


def _published(file: Received, data: bytes) -> bytes:
    from bobcrew.runtime.received import pictures

    return data if file.name.lower().endswith(pictures.SVG) else pictures.for_publishing(data)
