"""The player bot: mineflayer behind `World`."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from bobcrew.runtime.home import Home
from bobcrew.workshops.minecraft.placement.orders import Server
from bobcrew.workshops.minecraft.placement.player.login import Login
from bobcrew.workshops.minecraft.placement.player.speech import Said
from bobcrew.workshops.minecraft.placement.player.turns import Turns
from bobcrew.workshops.minecraft.placement.player.world import PlayerWorld
from bobcrew.workshops.minecraft.placement.world import Check, Tell, require_name

__all__ = ["PlayerWorld", "Said", "joined"]

log = logging.getLogger(__name__)


@dataclass
class _Seat:
    """An account's place on a server. A second login would kick the first."""

    door: Turns = field(default_factory=Turns)
    login: Login | None = None


_seats: dict[tuple[str, str], _Seat] = {}
_counting = threading.Lock()


@contextmanager
def joined(
    home: Home, server: Server, *, version: str | None, check: Check, tell: Tell | None = None
) -> Iterator[PlayerWorld]:
    """`version` counts only where the server does not tell its own. The bot leaves with the last of its users."""
    if server.login == "offline":
        require_name(server.account)
    seat = _seats.setdefault((server.key, server.account.lower()), _Seat())
    with seat.door.taken(check):
        world = _shared(seat.login, check)
        if world is None:
            seat.login = _logged_in(home, server, version, check, tell or log.warning)
            world = _admitted(seat.login, check)
        login = seat.login
    assert login
    try:
        yield world
    finally:
        with _counting:
            with login.bridge.changed:
                login.dialogue.inboxes[:] = [inbox for inbox in login.dialogue.inboxes if inbox is not world.inbox]
            if not login.dialogue.inboxes:
                login.bridge.close()


def _shared(login: Login | None, check: Check) -> PlayerWorld | None:
    with _counting:
        return _admitted(login, check) if login and login.bridge.ending is None else None


def _admitted(login: Login, check: Check) -> PlayerWorld:
    world = PlayerWorld(login, check)
    with login.bridge.changed:
        login.dialogue.inboxes.append(world.inbox)
    return world


def _logged_in(home: Home, server: Server, version: str | None, check: Check, tell: Tell) -> Login:
    login = Login(home.path, server, check)
    try:
        login.join(version, check, tell)
    except BaseException:
        login.bridge.close()
        raise
    return login
