"""A reply as a chat reads it: commands become words that work there, and guests are told no path of this machine."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.bots import actions
from bobcrew.crew import people
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.outbox import Reply

_IN_WORDS = (
    (re.compile(r"To take it back: bob mc undo [0-9a-f]{10}"), 'To take it back, say "undo that".'),
    (re.compile(r"`bob jobs (show|resume|cancel) ([0-9a-f]{10})`"), r'"\1 job \2"'),
    (re.compile(r"`bob approve (t[0-9]+)`"), r'"\1 approve"'),
    (re.compile(r"`bob (?:jobs )?answer (q[0-9]+|[0-9a-f]{10}) (\w+)`"), r'"\1 \2"'),
    (re.compile(r"`bob (?:approve --show|answer)`"), '"what\'s waiting?"'),
    (re.compile(r" opened the room project-[\w-]+(?=, and invited |\.\Z)"), " took this up as a project"),
    # At the terminal the paths follow. A chat is sent the files first.
    (re.compile(r"^The journal:\Z", re.MULTILINE), "The journal is attached."),
    (re.compile(r"^(The journal, and copies of the documents):\Z", re.MULTILINE), r"\1, are attached."),
)


def worded(session: Session, home: Home, room: str, reply: Reply) -> str:
    text = reply.text
    if reply.offer and reply.offer.kind == actions.OFFER:
        # An action is allowed exactly as it is shown.
        return text
    for command, words in _IN_WORDS:
        text = command.sub(words, text)
    if not (re.search(r"[/\\]", text) and people.guests_may_read(session, home.settings, room)):
        return text
    places = session.scalars(select(Job.place).where(Job.place.is_not(None)).distinct())
    gallery = home.settings.minecraft.gallery
    folders = [home.path, Path.home(), Path(sys.prefix), *([home.path / gallery.expanduser()] if gallery else [])]
    return without_paths(text, folders, (Path(str(place)) for place in places))


def without_paths(text: str, folders: Iterable[Path], repositories: Iterable[Path]) -> str:
    """A repository keeps its own name."""
    shorter = {str(root): f"…/{root.name}" for root in repositories} | {str(one): "…" for one in folders}
    for path in sorted((path for path in shorter if Path(path).name), key=len, reverse=True):
        text = shorter[path].join(re.split(rf"(?<![\w…]){re.escape(path)}(?![\w-])", text))
    return text
