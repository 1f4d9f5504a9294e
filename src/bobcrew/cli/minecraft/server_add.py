"""`bob mc server add`."""

from dataclasses import replace
from typing import Annotated

from cyclopts import Parameter

from bobcrew.cli import output, prompting
from bobcrew.cli.minecraft import server_guide as guide
from bobcrew.cli.minecraft.server import described
from bobcrew.runtime.errors import BadInput, BobError
from bobcrew.runtime.home import Home, open_home
from bobcrew.runtime.minecraft_settings import Login
from bobcrew.workshops.minecraft.game import versions
from bobcrew.workshops.minecraft.placement import enrolling
from bobcrew.workshops.minecraft.placement.checkups import Checkup
from bobcrew.workshops.minecraft.placement.enrolling import Draft

FIRST_NAME = "home"


def add(
    name: str | None = None,
    /,
    *,
    rcon: str | None = None,
    player: str | None = None,
    login: Login | None = None,
    account: str | None = None,
    owner: str | None = None,
    allow: list[str] | None = None,
    region: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    world: str | None = None,
    level: str | None = None,
    game_version: str | None = None,
    no_check: bool = False,
    yes: Annotated[bool, Parameter(alias="-y")] = False,
) -> None:
    """Save a server, or change a saved one. In a terminal, Bob asks for what the flags leave open.

    RCON's password comes from a hidden prompt, or from BOB_RCON_PASSWORD.

    Parameters
    ----------
    name
        What to call it. Default: home, for the first one.
    rcon
        HOST:PORT of RCON.
    player
        HOST:PORT that players join, for the bot.
    login
        How the bot logs in. An online-mode server takes microsoft. Default: offline.
    account
        The bot's name, or the email address of its Microsoft account. Default: Bob.
    owner
        Your own name in the game.
    allow
        Who else is obeyed in the game's chat.
    region
        X,Y,Z,X,Y,Z: two opposite corners of the box that Bob may build in.
    world
        The dimension for builds that no player asked for. Default: minecraft:overworld.
    level
        The server's level-name, by which WorldEdit knows its worlds. Default: world.
    game_version
        The release of the game. Default: as detected.
    no_check
        Save it without connecting.
    yes
        Ask nothing, even in a terminal.
    """
    home, asks = open_home(), output.can_prompt() and not yes
    output.note(guide.LIMITS)
    given = {"login": login, "account": account, "owner": owner, "region": region, "world": world, "level": level}
    given |= {
        "allow": ",".join(allow) if allow else None,
        "version": game_version and versions.named(game_version).name,
    }
    guided = asks and not (rcon or player)
    draft = _named(home, name, asks=guided).having(**{key: value for key, value in given.items() if value is not None})
    if guided and not draft.before:
        draft = guide.connections(home, draft)
    else:
        draft = enrolling.addressed(home, draft, rcon=rcon, player=player)
        for words in [guide.RCON] * bool(rcon) + [guide.for_the_bot(draft.entry)] * bool(player):
            output.note(words)
    if rcon or (draft.entry.rcon and not draft.before):
        draft = _with_password(home, draft, asks=asks)
    found: list[Checkup] = []
    if not no_check:
        draft, found = _checked(home, draft, asks=asks)
    if not game_version:
        draft = draft.having(version=enrolling.version_of(found, draft.entry.version))
        found = [replace(checkup, version=draft.entry.version) for checkup in found]
    enrolling.save(home, draft, found)
    lines = [f"{checkup.server.connection} {checkup.server.address}: {checkup.detail}" for checkup in found]
    lines.append(f"Saved '{draft.name}' in {home.path / 'config.toml'}, which only you can read.")
    if draft.entry.player and not (draft.entry.owner or draft.entry.allow):
        lines.append("Nobody is obeyed in its chat yet. Name players with `bob mc server allow`.")
    lines.append(f'To build there, in front of you: bob mc build "a cottage" --server {draft.name}')
    output.result("\n".join(lines), **described(draft.name, draft.entry, found))


def _named(home: Home, name: str | None, *, asks: bool) -> Draft:
    usual = "" if home.settings.minecraft.servers else FIRST_NAME
    if name is None and asks:
        return prompting.ask("A name for the server", lambda text: enrolling.draft(home, text), usual)
    if name is None and not usual:
        raise BadInput("Give the server a name, as in: bob mc server add NAME --rcon HOST:PORT")
    return enrolling.draft(home, usual if name is None else name)


def _with_password(home: Home, draft: Draft, *, asks: bool) -> Draft:
    if home.settings.rcon_password:
        return draft.having(password=home.settings.rcon_password)
    if asks:
        return guide.password(draft)
    if not draft.entry.password:
        raise BadInput("RCON needs its password. Set BOB_RCON_PASSWORD, or run this in a terminal to be asked for it.")
    return draft


def _checked(home: Home, draft: Draft, *, asks: bool) -> tuple[Draft, list[Checkup]]:
    while True:
        output.note("Connecting…")
        found = enrolling.tried(home, draft)
        problems = {each.server.connection: each.health.problem for each in found if each.fresh and each.health}
        if not (said := " ".join(filter(None, problems.values()))):
            return draft, found
        if not asks:
            raise BobError(f"{said} Nothing was saved. To save it as it is, add --no-check.")
        output.note(said)
        step = prompting.choose(
            "retry, save as it is, or quit", {word: word for word in ("retry", "save", "quit")}, "retry"
        )
        if step == "save":
            return draft, found
        if step == "quit":
            raise BobError("Nothing was saved.")
        draft = guide.password(draft) if problems.get("rcon") else draft
