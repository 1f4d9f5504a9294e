"""Which server is meant, and what is saved about it."""

import socket
from typing import Any

from pydantic import ValidationError

from bobcrew.runtime import addresses
from bobcrew.runtime.addresses import Address
from bobcrew.runtime.errors import BadInput, faults
from bobcrew.runtime.home import Home
from bobcrew.runtime.minecraft_settings import PORTS, SavedServer
from bobcrew.workshops.minecraft.placement.orders import Connection, Server

CONNECTIONS: tuple[Connection, ...] = ("player", "rcon")
"""The bot comes first, as it can save what it builds over."""


def chosen(
    home: Home,
    *,
    name: str | None = None,
    rcon: str | None = None,
    player: str | None = None,
    account: str | None = None,
    login: str | None = None,
    connection: Connection | None = None,
) -> Server | None:
    """The one at a flag's address, else the named one, else the default or the only saved one."""
    if sum(each is not None for each in (name, rcon, player)) > 1:
        raise BadInput("Give only one of --server, --rcon and --player. To save both ways in: `bob mc server add`.")
    if rcon is not None or player is not None:
        entry = checked(rcon=rcon, player=player)
        flagged = ways(entry)[0]
        if connection not in (None, flagged):
            raise BadInput(f"That takes the {connection} connection. Give --{connection} in place of --{flagged}.")
        connection, name = flagged, name_at(home, flagged, address(entry, flagged))
        entry = home.settings.minecraft.servers[name] if name else entry
    elif name := default(home) if name is None else named(home, name):
        entry = home.settings.minecraft.servers[name]
    else:
        return None
    if connection not in (None, *ways(entry)):
        raise BadInput(f"'{name}' has no {connection} address. Add one: bob mc server add {name} --{connection} HOST")
    overrides = {field: value for field, value in {"account": account, "login": login}.items() if value is not None}
    return way_in(name, checked(**dict(entry) | overrides), connection)


def every(home: Home) -> list[Server]:
    """Each saved server once, by its better connection."""
    return [way_in(name, entry) for name, entry in home.settings.minecraft.servers.items()]


def saved(home: Home, server: Server) -> SavedServer:
    """Found by address and not by name, as a stored job may outlive the name or find it given to another server."""
    settings = home.settings.minecraft
    name = name_at(home, server.connection, Address(server.host, server.port), prefer=server.name)
    same = (entry for entry in settings.servers.values() if key(entry) == server.key)
    entry = settings.servers[name] if name else next(same, SavedServer(account=server.account, login=server.login))
    return entry.model_copy(update={"region": entry.region or settings.region})


def password(home: Home, server: Server) -> str:
    """A saved password goes only to the address that it was saved for."""
    name = name_at(home, "rcon", Address(server.host, server.port), prefer=server.name)
    kept = home.settings.minecraft.servers[name].password if name else None
    if not (secret := kept or checked(password=home.settings.rcon_password).password):
        raise BadInput(
            f"There is no RCON password for {server}. Set BOB_RCON_PASSWORD to the rcon.password in its "
            "server.properties, or save it with `bob mc server add`."
        )
    return secret.get_secret_value()


def checked(**fields: Any) -> SavedServer:
    try:
        return SavedServer(**fields)
    except ValidationError as error:
        raise BadInput(f"The server's details are wrong ({faults(error)}). Correct that and try again.") from None


def named(home: Home, name: str) -> str:
    """The name as it is saved."""
    names = home.settings.minecraft.servers
    if found := name if name in names else next((each for each in names if each.lower() == name.lower()), None):
        return found
    others = f"The saved ones are: {', '.join(names)}." if names else "Save one with `bob mc server add`."
    raise BadInput(f"No server is saved as '{name}'. {others}")


def default(home: Home) -> str | None:
    settings = home.settings.minecraft
    if not settings.server:
        return next(iter(settings.servers)) if len(settings.servers) == 1 else None
    try:
        return named(home, settings.server)
    except BadInput as error:
        raise BadInput(f"The setting minecraft.server is wrong. {error} Choose with `bob mc server use`.") from None


def name_at(home: Home, connection: Connection, at: Address, *, prefer: str | None = None) -> str | None:
    names = [
        name
        for name, entry in home.settings.minecraft.servers.items()
        if connection in ways(entry) and address(entry, connection).canonical == at.canonical
    ]
    return prefer if prefer in names else next(iter(names), None)


def ways(entry: SavedServer) -> list[Connection]:
    return [connection for connection in CONNECTIONS if getattr(entry, connection)]


def address(entry: SavedServer, connection: Connection) -> Address:
    return addresses.parse(getattr(entry, connection), PORTS[connection])


def key(entry: SavedServer) -> str:
    """Its address. On the usual ports, RCON and the game are taken for one server even if it is not saved."""
    connection = ways(entry)[0]
    host, port = address(entry, connection).canonical
    return entry.key or str(Address(host, PORTS["player"] if port == PORTS[connection] else port))


def way_in(name: str | None, entry: SavedServer, connection: Connection | None = None) -> Server:
    connection = connection or ways(entry)[0]
    host, port = at = address(entry, connection)
    return Server(
        name=name,
        connection=connection,
        host=host,
        port=port,
        account=entry.account,
        login=entry.login,
        key=key(entry),
        machine=socket.gethostname() if at.is_loopback else None,
    )
