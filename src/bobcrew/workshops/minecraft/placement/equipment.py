"""What a machine needs in order to work on a server for another machine of the team."""

import shutil
import socket

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.workshops.minecraft.placement import servers
from bobcrew.workshops.minecraft.placement.orders import Server


def lacks(home: Home, server: Server) -> str:
    """Empty if nothing."""
    if is_elsewhere(server):
        return f"Only {server.machine} reaches that server at {server.address}."
    if server.connection == "rcon":
        try:
            servers.password(home, server)
        except BadInput:
            return f"It has no RCON password for {server.address}."
        return ""
    if not shutil.which("node"):
        return "It has no Node.js, which the player bot needs."
    if server.login == "microsoft" and not any((home.path / "minecraft" / "accounts").glob("*")):
        return f"It has not signed in as {server.account}."
    return ""


def is_elsewhere(server: Server) -> bool:
    """Whether its address is another machine's name for itself, so that here it would lead to some other server."""
    return server.machine not in (None, socket.gethostname())
