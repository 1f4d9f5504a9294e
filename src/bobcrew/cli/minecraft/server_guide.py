"""What `bob mc server add` explains, and what it asks in a terminal."""

from bobcrew.cli import output
from bobcrew.cli.prompting import ask, choose, is_yes
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.runtime.minecraft_settings import ACCOUNT, PORTS, SavedServer
from bobcrew.workshops.minecraft.placement import enrolling
from bobcrew.workshops.minecraft.placement.enrolling import Draft

LIMITS = """\
Bob has two ways in to a server, and can save both. What each cannot do:
  RCON  hears no chat, so nobody can ask for a build in the game. It cannot
        read blocks, only test them, so it cannot save occupied ground: Bob
        asks before it builds over any. It needs no Node and no account.
  bot   joins as a player, so it needs Node.js. On an online-mode server, as
        most are, it needs a Minecraft account of its own: with yours, it and
        you would kick each other.
"""
RCON = f"""\
For RCON, put these in server.properties and restart the server:
  enable-rcon=true
  rcon.port={PORTS["rcon"]}     (a port of its own, not the one that players join)
  rcon.password=...
RCON has the console's rights, so it needs no operator and no place on the
whitelist. It is not encrypted: whoever can watch the network gets the password.
Keep its port off the internet, and reach a distant one by an SSH tunnel.
"""
BOT = """\
For the bot, type these in the server's console:
  whitelist add {name}     (if the server has a whitelist)
  op {name}     (only an operator can set blocks and teleport)
"""
_WAYS = {"rcon": ("rcon",), "bot": ("player",), "player": ("player",), "both": ("rcon", "player")}


def for_the_bot(entry: SavedServer) -> str:
    return BOT.format(name=entry.account if entry.login == "offline" else "NAME")


def connections(home: Home, draft: Draft) -> Draft:
    ways = choose("Connect by rcon, bot or both", _WAYS, "rcon")
    if "rcon" in ways:
        output.note(RCON)
        usual = draft.entry.rcon or f"localhost:{PORTS['rcon']}"
        draft = ask("RCON's address", lambda text: enrolling.addressed(home, draft, rcon=text, player=None), usual)
    if "player" in ways:
        usual = draft.entry.player or f"{(draft.entry.rcon or 'localhost:').rpartition(':')[0]}:{PORTS['player']}"
        question = "The address that players join"
        draft = ask(question, lambda text: enrolling.addressed(home, draft, rcon=None, player=text), usual)
        draft = _players(_account(draft))
    return draft


def _account(draft: Draft) -> Draft:
    known = draft.before is not None and draft.before.player is not None
    online = is_yes("Is online-mode on", "no" if known and draft.entry.login == "offline" else "yes")
    login = "microsoft" if online else "offline"
    usual = draft.entry.account if draft.entry.login == login else "" if online else ACCOUNT
    question = "The email address of the bot's own Microsoft account" if online else "The bot's name"
    draft = ask(question, lambda text: draft.having(login=login, account=text), usual)
    output.note(for_the_bot(draft.entry))
    return draft


def _players(draft: Draft) -> Draft:
    owned = ask("Your own name in the game", lambda text: draft.having(owner=text), draft.entry.owner or "")
    return ask(
        "Who else may ask for builds in chat", lambda text: owned.having(allow=text), " ".join(owned.entry.allow)
    )


def password(draft: Draft) -> Draft:
    """Enter keeps the one that it has."""

    def take(text: str) -> Draft:
        if not (text or draft.entry.password):
            raise BadInput("The game turns RCON off when it has no password. Type the one in server.properties.")
        return draft.having(password=text or draft.entry.password)

    return ask("RCON's password" + " (Enter keeps the present one)" * bool(draft.entry.password), take, hidden=True)
