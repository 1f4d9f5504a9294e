"""`bob mc server`."""

from contextlib import suppress
from typing import Annotated

from cyclopts import App, Parameter

from bobcrew.cli import output
from bobcrew.runtime.errors import BadInput, BobError
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.minecraft_settings import SavedServer
from bobcrew.workshops.minecraft.placement import checkups, server_file, servers
from bobcrew.workshops.minecraft.placement.checkups import Checkup

NONE_SAVED = "No server is saved. Save one with `bob mc server add`."

app = App(name="server", help="The Minecraft servers that Bob builds on.")
app.command("bobcrew.cli.minecraft.server_add:add", name="add", help="Save a server, or change a saved one.")


@app.default
@app.command(name="list")
def listing() -> None:
    """List the saved servers, each as it was when last checked."""
    home, default = open_home(), None
    with suppress(BadInput):
        default = servers.default(home)
    saved = home.settings.minecraft.servers
    found = {name: [checkups.stored(home, server) for server in checkups.ways_in(home, name)] for name in saved}
    table = _table([each for some in found.values() for each in some])
    choice = f"Default: {default}" if default else "None is the default. Choose with `bob mc server use NAME`."
    listed = [described(name, saved[name], found[name]) for name in saved]
    output.result(f"{table}\n{choice}" if saved else NONE_SAVED, servers=listed, default=default)


@app.command
def check(name: str | None = None, /) -> int:
    """Connect to one saved server or to all, and show Bob's rights, the version and WorldEdit. No block changes."""
    home = open_home()
    if not (found := [checkups.renewed(home, server) for server in checkups.ways_in(home, name)]):
        raise BadInput(NONE_SAVED)
    failed = [each.detail for each in found if each.status == "failed"]
    error = {"error": failed[0]} if failed else {}
    output.result(_table(found), ok=not failed, checks=list(map(_fields, found)), **error)
    return BobError.exit_code if failed else 0


@app.command
def use(name: str, /) -> None:
    """Make a saved server the one that builds go to when none is named."""
    home = open_home()
    server_file.change(home, {("server",): (name := servers.named(home, name))})
    if open_home().settings.minecraft.server != name:
        output.note("Saved, but BOB_MINECRAFT__SERVER is set and outranks it.")
    output.result(f"Default: {name}", default=name)


@app.command
def remove(name: str, /, *, force: bool = False) -> None:
    """Forget a saved server. What was built there stays.

    Parameters
    ----------
    force
        Even if a job there is not finished.
    """
    from bobcrew.workshops.minecraft.placement import enrolling

    home = open_home()
    enrolling.remove(home, name := servers.named(home, name), force=force)
    if name in open_home().settings.minecraft.servers:
        raise BadInput(f"'{name}' is set by BOB_MINECRAFT__SERVERS variables. Unset them.")
    output.result(f"Removed '{name}'. The settings as they were are kept in {home.backups}.", removed=name)


@app.command
def allow(*players: str, server: str | None = None, remove: bool = False) -> None:
    """Have Bob obey these players in the game's chat. With none, show who is obeyed.

    Parameters
    ----------
    server
        A saved server. Default: the default one.
    remove
        Stop obeying them.
    """
    home = open_home()
    name, entry = _meant(home, server)
    if named := servers.checked(allow=",".join(players)).allow:
        lowered = {each.lower() for each in named}
        owner = None if remove and (entry.owner or "").lower() in lowered else entry.owner
        kept = tuple(each for each in entry.allow if each.lower() not in lowered)
        entry = _changed(home, name, allow=kept if remove else kept + named, owner=owner)
    obeyed = ", ".join(filter(None, (entry.owner, *entry.allow))) or "nobody"
    output.result(f"Obeyed on {name}: {obeyed}", server=name, owner=entry.owner, allow=entry.allow)


@app.command
def region(
    corners: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    /,
    *,
    server: str | None = None,
    clear: bool = False,
) -> None:
    """Keep Bob's work on a server within a box. With no corners, show the box.

    Parameters
    ----------
    corners
        X,Y,Z,X,Y,Z: two opposite ones.
    server
        A saved server. Default: the default one.
    clear
        Remove the server's own box.
    """
    if clear and corners is not None:
        raise BadInput("Give either corners or --clear.")
    home = open_home()
    name, entry = _meant(home, server)
    if clear or corners is not None:
        entry = _changed(home, name, region=servers.checked(region=corners).region)
        output.note("This holds from the next job. Offers in the game's chat follow it once `bob serve` is restarted.")
    box = entry.region or home.settings.minecraft.region
    where = "from {},{},{} to {},{},{}".format(*box) if box else "anywhere"
    output.result(f"On {name}, Bob may build {where}.", server=name, region=box)


def described(name: str, entry: SavedServer, found: list[Checkup]) -> dict[str, object]:
    return {"name": name, **entry.model_dump(exclude={"password", "key"}), "checks": list(map(_fields, found))}


def _fields(checkup: Checkup) -> dict[str, object]:
    server = checkup.server
    return {
        "server": server.name,
        "connection": server.connection,
        "address": server.address,
        "status": checkup.status,
        "detail": checkup.detail,
        "fresh": checkup.fresh,
        "health": checkup.health and checkup.health.model_dump(),
    }


def _table(found: list[Checkup]) -> str:
    rows = ((c.server.name, c.server.connection, c.server.address, c.status, c.detail) for c in found)
    return output.table(("server", "by", "address", "status", "detail"), rows)


def _meant(home: Home, name: str | None) -> tuple[str, SavedServer]:
    saved = home.settings.minecraft.servers
    if not (name := servers.default(home) if name is None else servers.named(home, name)):
        raise BadInput(f"Say which server, with --server: {', '.join(saved)}." if saved else NONE_SAVED)
    return name, saved[name]


def _changed(home: Home, name: str, **fields: object) -> SavedServer:
    """As it then counts, since a variable may outrank the file."""
    server_file.change(home, server_file.fields_of(name, fields))
    return open_home().settings.minecraft.servers[name]
