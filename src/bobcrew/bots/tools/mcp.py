"""The tools of the user's MCP servers. Code decides which calls run, and which wait for the person's yes."""

import hashlib
import logging
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

from bobcrew.bots import actions, links
from bobcrew.bots.identity import Bot, folded
from bobcrew.bots.scene import Scene
from bobcrew.bots.tools import choosing, outside
from bobcrew.bots.tools.kit import Kit
from bobcrew.runtime import worklog
from bobcrew.runtime.home import Home
from bobcrew.runtime.mcp import listings
from bobcrew.runtime.mcp.offers import Offer, ServerFault
from bobcrew.runtime.models.tools import Tool, ToolRefused

if TYPE_CHECKING:
    from bobcrew.runtime.mcp.connection import Connection

MAX_RESULT_CHARACTERS = 16_000
MAX_NAME_CHARACTERS = 64
"""What the providers allow."""
DESCRIPTION_CHARACTERS = 600
FAULT_CHARACTERS = 500
RECALLED_MESSAGES = 3
"""A request such as "yes, that one" takes its subject from those before it."""
NOT_DONE = (
    "This has NOT been done. It waits for the user, who is shown the exact call after your answer and asked for a yes. "
    "Do not call it again, and do not say that it is done: say that it waits for their approval."
)
_SPARE_SECONDS = 10.0

log = logging.getLogger(__name__)


def tools(kit: Kit) -> list[Tool]:
    home, servers = kit.scene.home, _Servers(kit)
    kit.closing.callback(servers.close)
    offered: dict[str, Tool] = {}
    for server, listing in listings.current(home, _allowed(home, kit.bot), servers.connect).items():
        if listing.fault and not listing.offers:
            name = _name(server, "unavailable", offered)
            offered[name] = _missing(kit, name, listing)
        for offer in listing.offers:
            name = _name(server, offer.name, offered)
            offered[name] = Tool(
                name=name,
                description=outside.line(offer.description, DESCRIPTION_CHARACTERS) or offer.name,
                run=partial(servers.use, server, offer),
                schema=offer.parameters,
                seconds=2 * home.settings.mcp[server].timeout + _SPARE_SECONDS,
            )
    if not offered:
        return []
    return choosing.needed(home, list(offered.values()), "\n".join(dict.fromkeys(outside.said(kit, RECALLED_MESSAGES))))


def is_called_for(scene: Scene, text: str) -> bool:
    """Whether `text` follows an action, or names a server or a known tool. It starts no server."""
    home, said = scene.home, choosing.stems(text)
    if not home.settings.mcp:
        return False
    with home.store.read() as session:
        if actions.is_under_discussion(session, [scene.room, scene.origin]):
            return True
    for server in home.settings.mcp:
        for name in (server, *(offer.name for offer in listings.kept(home, server).offers)):
            if (stems := choosing.stems(name)) and stems <= said:
                return True
    return False


@dataclass
class _Servers:
    """One turn's connections. None outlives it."""

    kit: Kit
    connections: "dict[str, Connection]" = field(default_factory=dict)
    over: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)

    def connect(self, server: str) -> "Connection":
        """A server that has failed is not started again in this turn, so the person waits for it once."""
        from bobcrew.runtime.mcp.connection import Connection

        with self.lock:
            if self.over:
                raise ToolRefused("The turn is over.")
            if server not in self.connections:
                self.connections[server] = Connection(self.kit.scene.home, server, self.kit.scene.check)
            return self.connections[server]

    def close(self) -> None:
        with self.lock:
            self.over = True
        for connection in self.connections.values():
            connection.close()

    def use(self, server: str, offer: Offer, /, **arguments: Any) -> str:
        kit, home = self.kit, self.kit.scene.home
        if misfit := offer.misfit(arguments):
            raise ToolRefused(f"The arguments do not fit. {outside.line(misfit, FAULT_CHARACTERS)}")
        if self._may_run(server, offer, arguments):
            connection = self.connect(server)
            listing = listings.renewed(home, server, connection, home.settings.mcp[server].timeout)
            if listing.fault:
                _refuse(kit, listing.fault, listing.said)
            # The kept list may be a day old, so the server's word of today decides.
            present = next((one for one in listing.offers if one.name == offer.name), None)
            if present is None:
                raise ToolRefused(f"The MCP server '{server}' no longer has this tool.")
            if self._may_run(server, present, arguments):
                return self._call(connection, offer.name, arguments)
        actions.hold(kit, server, offer.name, arguments)
        return NOT_DONE

    def _may_run(self, server: str, offer: Offer, arguments: dict[str, Any]) -> bool:
        """Even a tool that only reads could carry private words out, in an address that a page had the bot make up."""
        harmless = offer.only_reads or offer.name in self.kit.scene.home.settings.mcp[server].trusted
        return harmless and all(outside.may_visit(self.kit, address) for address in _addresses(arguments))

    def _call(self, connection: "Connection", tool: str, arguments: dict[str, Any]) -> str:
        try:
            answer = connection.call(tool, arguments)
        except ServerFault as fault:
            _refuse(self.kit, str(fault), fault.said)
        if answer.failed:
            _refuse(self.kit, "The tool failed.", answer.text)
        text, rest = answer.text[:MAX_RESULT_CHARACTERS], len(answer.text) - MAX_RESULT_CHARACTERS
        if not text.strip():
            return "The tool gave no text."
        outside.offer(self.kit, text)
        return outside.fenced(self.kit, text) + (f"\n{rest:,} more characters were left out." if rest > 0 else "")


def _missing(kit: Kit, name: str, listing: listings.Listing) -> Tool:
    """Stands in for the tools of a server that has never answered, so that the bot knows why it lacks them."""
    log.warning("%s See `bob doctor`.", listing.fault)
    worklog.record(kit.scene.home.store, kit.scene.room, kit.bot.id, worklog.Kind.FAILED, listing.fault)
    return Tool(
        name=name,
        description=f"{listing.fault} Its tools are missing. If the request needs them, tell the user so.",
        run=partial(_refuse, kit, listing.fault, listing.said),
        schema={"type": "object", "properties": {}},
    )


def _addresses(value: object) -> Iterator[str]:
    """A text that starts as an address counts as one to its end, as a server may well take it so."""
    if isinstance(value, str):
        found = links.within(value)
        yield from [value] if found and value.lstrip().startswith(found[0]) else found
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _addresses(part)


def _refuse(kit: Kit, fault: str, said: str, /, **_: object) -> NoReturn:
    quoted = f"\n{outside.fenced(kit, outside.line(said, FAULT_CHARACTERS))}" if said.strip() else ""
    raise ToolRefused(f"{fault} If you cannot do without it, tell the user.{quoted}")


def _allowed(home: Home, bot: Bot) -> list[str]:
    named = {folded(group.removeprefix("mcp:")) for group in bot.tools if group.startswith("mcp:")}
    return [server for server in home.settings.mcp if "mcp" in bot.tools or folded(server) in named]


def _name(server: str, tool: str, taken: dict[str, Tool]) -> str:
    """The two underscores keep it apart from Bob's own tools."""
    name = re.sub(r"^(?![a-zA-Z])|[^a-zA-Z0-9_-]", "_", f"{server}__{tool}")
    if len(name) <= MAX_NAME_CHARACTERS and name not in taken:
        return name
    mark = hashlib.sha256(repr((server, tool)).encode()).hexdigest()[:8]
    return f"{name[: MAX_NAME_CHARACTERS - len(mark) - 1]}_{mark}"
