"""Makes a folder a repository that Bob is set up in."""

import os
from collections.abc import Sequence
from pathlib import Path

from bobcrew.runtime import questions, reasons
from bobcrew.runtime.asking import Option, Step, weigh
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.runtime.questions import Question
from bobcrew.workshops.software import layout, repairing, repository, state
from bobcrew.workshops.software.config import CONFIG
from bobcrew.workshops.software.feedback import system
from bobcrew.workshops.software.git import git, query
from bobcrew.workshops.software.repository import Repository

TOPIC, SET_UP, LEAVE = "onboard", "yes", "no"
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")
_OPTIONS = (
    Option(name=SET_UP, trade_off="run `git init` and add Bob's files; none of yours is changed or committed"),
    Option(name=LEAVE, trade_off="leave it as it is, as when your project is in another folder"),
)


def set_up(home: Home, here: Repository, checks: Sequence[str] = ()) -> list[Path]:
    """Returns the files written."""
    found, path = state.detect(here.root), here.root / CONFIG
    if found.next == state.REPAIR_CONFIG and (os.path.lexists(path) or not path.parent.is_dir()):
        advice = "`bob next` repairs it, and keeps a copy."
        raise BadInput(f"{found.detail} {advice}", state=found.state, next=found.next)
    written = layout.initialize(here.root, checks, home.backups)
    with home.store.write() as session:
        repository.register(session, here)
        system.hand_over(session, here.root)
        for question in questions.waiting(session, here.root, topic=TOPIC):
            if question.answer is None:
                questions.close(session, question, "The folder has been set up since.")
    repairing.withdraw(home, here.root)
    return written


def question_about(home: Home, folder: Path) -> Question | None:
    """What to ask before `folder` becomes a repository, if anything."""
    broad = folder in (Path.home().resolve(), folder.parent)
    used = any(entry.name not in _LITTER and entry != home.path for entry in state.entries(folder))
    missing = "whether this folder is your project" * (broad or used)
    ruling = weigh(Step(what="make the folder a repository", missing=missing), home.settings.ask)
    if not ruling.ask:
        return None
    holds = "it holds far more than a project" if broad else "it has files"
    with home.store.write() as session:
        return questions.put(
            session,
            workshop="software",
            topic=TOPIC,
            place=folder,
            text=f"{folder} is not a git repository, and {holds}. Shall I make it one, and set Bob up in it?",
            why=ruling.reason,
            options=_OPTIONS,
            default=None if broad else SET_UP,
        )


def make_repository(home: Home, folder: Path, why: str) -> Repository:
    branch = query(folder, "config", "init.defaultBranch") or "main"
    git(folder, "init", "--quiet", f"--initial-branch={branch}")
    reasons.log(home, reasons.Kind.ACTED, f"Made {folder} a git repository.", why, place=folder)
    return Repository(folder)


def heed(home: Home, question: Question) -> str:
    folder = Path(str(question.place))
    if question.answer != SET_UP:
        return f"{folder} stays as it is. Run `bob next` in your project's folder, or in an empty one."
    if not folder.is_dir():
        return f"{folder} is gone, so nothing was set up."
    here = repository.around(folder) or make_repository(home, folder, "You agreed to it.")
    if state.detect(here.root).next == state.INIT:
        set_up(home, here)
    return f"{here.root} is a git repository with Bob's files in it. Next: `bob next`."
