"""Checks the saved servers, and puts their health into words."""

import time
from dataclasses import dataclass
from typing import Literal

from bobcrew.runtime.errors import Busy
from bobcrew.runtime.home import Home
from bobcrew.runtime.numerals import counted
from bobcrew.workshops.minecraft.placement import health, servers
from bobcrew.workshops.minecraft.placement.health import Health
from bobcrew.workshops.minecraft.placement.orders import Server
from bobcrew.workshops.minecraft.placement.world import Editor

_UNITS = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}


@dataclass(frozen=True, kw_only=True)
class Checkup:
    server: Server
    health: Health | None
    version: str | None
    """The release that is saved for it."""
    fresh: bool = False
    busy: str = ""
    """Why it was not tried now."""

    @property
    def status(self) -> Literal["ok", "note", "failed"]:
        if self.health is None:
            return "note"
        return "failed" if self.health.problem or not self.health.operator else "note" if self._outdated else "ok"

    @property
    def detail(self) -> str:
        if self.health is None:
            return f"{self.busy} It has not been checked yet.".strip()
        words = self.health.problem or self._findings(self.health)
        return words if self.fresh else f"{self.busy} Checked {age(time.time() - self.health.checked)}: {words}".strip()

    @property
    def _outdated(self) -> bool:
        return bool(self.version and self.health and self.health.versions and self.version not in self.health.versions)

    def _findings(self, found: Health) -> str:
        span = " to ".join(dict.fromkeys(found.versions[:1] + found.versions[-1:]))
        game = (f"Minecraft {span}" if span else "an unknown version") + " with plugins" * found.plugins
        editor = "no WorldEdit" if found.editor is Editor.NONE else found.editor
        words = [f"connected; {'operator' if found.operator else 'not an operator'}; {game}; {editor}."]
        if not found.operator:
            words.append(_how_to_permit(self.server))
        if self._outdated:
            words.append(f"It is saved as {self.version}. Update that: bob mc server add {_typed(self.server)}")
        return " ".join(words)


def _how_to_permit(server: Server) -> str:
    if server.connection == "rcon":
        return "A plugin keeps the console from running commands. Allow it `execute`, `fill` and `forceload`."
    name = server.account if server.login == "offline" else "NAME"
    return f"The bot cannot build until you type `op {name}` in the server's console."


def _typed(server: Server) -> str:
    return f'"{server}"' if " " in str(server) else str(server)


def age(seconds: float) -> str:
    for unit, length in _UNITS.items():
        if (count := int(seconds // length)) > 0:
            return f"{counted(count, unit)} ago"
    return "just now"


def ways_in(home: Home, name: str | None = None) -> list[Server]:
    """Each connection of the named server, or of all."""
    saved = home.settings.minecraft.servers
    names = list(saved) if name is None else [servers.named(home, name)]
    return [servers.way_in(each, saved[each], way) for each in names for way in servers.ways(saved[each])]


def stored(home: Home, server: Server, busy: str = "") -> Checkup:
    return Checkup(
        server=server, health=health.latest(home, server), version=servers.saved(home, server).version, busy=busy
    )


def current(home: Home, server: Server) -> Checkup:
    """Tried now, unless Bob is at work there."""
    try:
        found = health.tried(home, server)
    except Busy as busy:
        return stored(home, server, str(busy))
    return Checkup(server=server, health=found, version=servers.saved(home, server).version, fresh=True)


def renewed(home: Home, server: Server) -> Checkup:
    checkup = current(home, server)
    if checkup.fresh and checkup.health:
        health.record(home, server, checkup.health)
    return checkup


def tend(home: Home) -> None:
    """Only over RCON: players would see a bot join and leave every two minutes."""
    for server in ways_in(home):
        if server.connection == "rcon":
            renewed(home, server)
