"""Looks after delivered work between sprints."""

import logging

from bobcrew.runtime import desktop
from bobcrew.runtime.errors import BadInput, BobError
from bobcrew.runtime.home import Home
from bobcrew.workshops.software import config, delivery, repository
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.roaming import homecoming

log = logging.getLogger(__name__)


def sync(home: Home, here: Repository) -> list[str]:
    """Catch up with the repository's pull requests. Returns what that brought."""
    homecoming.collect(home, here)
    with home.store.write() as session:
        number = repository.register(session, here)
    return delivery.sync(home, here.root, number, config.load(here.root))


def try_sync(home: Home, here: Repository) -> list[str]:
    """The same, where a forge that is down must not stop other work."""
    try:
        news = sync(home, here)
    except BadInput:
        # A wrong configuration is for the next sprint to report.
        return []
    except BobError as error:
        log.warning("Could not catch up with the pull requests of %s: %s", here.root, error)
        before = error.fields.get("news")
        return before if isinstance(before, list) else []
    for line in news:
        log.info("%s", line)
    return news


def sync_all(home: Home) -> None:
    with home.store.read() as session:
        known = repository.registered(session)
    for here in known:
        if (news := try_sync(home, here)) and home.settings.notify:
            desktop.notify(f"Bob: {here.root.name}", "\n".join(news))
