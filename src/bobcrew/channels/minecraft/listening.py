"""From a line of chat to the inbox, and from the inbox to whatever acts on it. Nothing here waits for long."""

import logging
import time

from sqlalchemy import select
from sqlalchemy.orm import Session

from bobcrew.channels.minecraft import builds, commands, overview, pending, players, sources, verdicts
from bobcrew.channels.minecraft.chat import Chat
from bobcrew.channels.minecraft.commands import Action, Builder, Request
from bobcrew.channels.minecraft.players import Player, Task
from bobcrew.runtime import crashes
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.inbox import OWNER, Message
from bobcrew.runtime.leases import LeaseLost
from bobcrew.runtime.store.database import StoreFailed
from bobcrew.runtime.unicode import encodable

PLAYER = "player"
STRANGER = "I build only for the players that this server's owner has allowed."
TOO_FAST = "That is too many messages in a minute. Wait a little, then say it again."
FAULT = "I hit a fault of my own there. My log has the details."

log = logging.getLogger(__name__)


def receive(chat: Chat, name: str, text: str) -> bool:
    """Store a line if it is meant for Bob, and say whether it was. What players say to each other is not kept."""
    admission, player, commanded = chat.admission, Player(chat.server, name), commands.is_command(text)
    if not admission.obeys(name):
        if commanded and admission.notifies(name):
            log.info("%r on %s is neither its owner nor in its `allow` list, so is not obeyed.", name, chat.server)
            chat.notices.put((name, STRANGER))
        return False
    telling = set(chat.telling)
    with chat.home.store.read() as session:
        if not (commanded or verdicts.is_awaited(session, player, text)):
            return False
        seen = [row.id for row in pending.rows(session, player) if row.delivered or row.id in telling]
        urgent = _cancels(text) and builds.can_cancel(session, player)
    if not (urgent or admission.messages.admits(player.room)):
        if admission.warnings.admits(player.room):
            chat.notices.put((name, TOO_FAST))
        return False
    role, text = OWNER if admission.is_owner(name) else PLAYER, encodable(text)
    with chat.write() as session:
        said = text.replace("\0", " ")[: commands.MAX_CHARACTERS + 1]
        shown = " ".join(map(str, seen))
        session.add(Message(room=player.room, sender=name, role=role, text=said, yes=False, seen_plan=shown))
    return True


def handle_inbox(chat: Chat) -> None:
    with chat.home.store.read() as session:
        here = Message.room.startswith(players.rooms_of(chat.server), autoescape=True)
        waiting = session.scalars(select(Message).where(here, Message.handled.is_(None)).order_by(Message.id)).all()
    for message in waiting:
        player = Player(chat.server, message.sender)
        try:
            _handle(chat, player, message)
        except (LeaseLost, StoreFailed):
            raise
        except BadInput as error:
            _close(chat, player, message, str(error))
        except Exception as error:
            # Left in the inbox, the message would fail again ahead of every later one.
            log.warning("%s", crashes.report(error, chat.home.path))
            _close(chat, player, message, FAULT)


def _handle(chat: Chat, player: Player, message: Message) -> None:
    command = commands.parse(message.text)
    if command is not Action.CANCEL and time.time() - message.received > pending.LAPSE_SECONDS:
        raise BadInput(f'I was stopped before I got to "{message.text}". Say it again if you still want it.')
    undos = builds.undos(chat, player) if command is Action.UNDO else []
    approval = f"message {message.id} {message.received}"
    files = sources.files(chat.home) if command is Action.LIST else []
    with chat.write() as session:
        session.get_one(Message, message.id).handled = time.time()
        match command:
            case Action.UNDO:
                reply = builds.undo(chat, session, player, undos, approval)
            case Action.CANCEL:
                reply = builds.cancel(session, player)
            case Action.RESUME:
                reply = builds.resume(chat, session, player, approval)
            case Action.STATUS:
                reply = overview.status(session, player)
            case Action.LIST:
                reply = overview.listing(session, player, files)
            case Action():
                reply = overview.HELP
            case Builder():
                reply = overview.builder(chat.home, session, player, command.designer)
            case Request():
                reply = _request(session, player, Task(player=player.name, message=message.id, request=command))
            case _:
                reply = verdicts.hear(chat, session, player, message, command)
        if reply:
            player.tell(session, reply)


def _request(session: Session, player: Player, task: Task) -> str:
    """A new request takes the place of whatever waits for the player's answer."""
    player.keep(session, task=task, offer=None)
    for question in pending.questions(session, player):
        builds.end(question.job)
    return ""


def _close(chat: Chat, player: Player, message: Message, reply: str) -> None:
    with chat.write() as session:
        session.get_one(Message, message.id).handled = time.time()
        player.tell(session, reply)


def _cancels(text: str) -> bool:
    try:
        return commands.parse(text) is Action.CANCEL
    except BadInput:
        return False
