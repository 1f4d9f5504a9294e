"""Who a message is from, and what the bot may say."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from bobcrew.runtime.minecraft_settings import PLAYER
from bobcrew.workshops.minecraft.placement import replies
from bobcrew.workshops.minecraft.placement.player import components

MAX_MESSAGE = 256
"""In UTF-16 units, as the game counts, and with a command's slash."""

NAME = PLAYER.pattern
ILLEGAL = re.compile("[\0-\x1f\x7f-\x9f§\u2028\u2029\ud800-\udfff]")
_WHISPER = "commands.message.display.incoming"
_NOT_TO_THE_BOT = ("say_command", "emote_command", "_outgoing")
_RELAYED = re.compile(rf"<({NAME})> (.*)|({NAME}) whispers to you: (.*)")
_LOOKS_SPOKEN = re.compile(rf"<[^<>]+> |\* |\[{NAME}(?::| ->) |\[(?:Server|Rcon|@)\] |{NAME} whispers|You whisper to ")


@dataclass(frozen=True)
class Said:
    player: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Message:
    content: Any
    """A text component. Since 1.19 a player's is only the words."""
    sender: str | None = None
    """The player whose UUID the packet has."""
    signature: Any = None
    """Since 1.19, the name that a client would show."""
    type: str | None = None
    """Since 1.19, the kind of chat."""


def said(message: Message, language: Mapping[str, str], *, relayed: bool, offline: bool) -> Said | None:
    """What a player said in chat or to the bot. `relayed`: whether the server's own text may name a speaker."""
    text = replies.plain(components.text(message.content, language))
    if message.type is not None:
        if message.type.endswith(_NOT_TO_THE_BOT):
            return None
        if offline and message.sender is None and message.type == "minecraft:msg_command_incoming":
            # In offline mode no whisper has a UUID since 1.20.5. Online, one without is a sign's or a command's.
            name = message.signature.get("insertion") if isinstance(message.signature, dict) else None
            return Said(name, text) if isinstance(name, str) and re.fullmatch(NAME, name) else None
        return Said(message.sender, text) if message.sender else None
    if message.sender:
        return _spoken_by(message.sender, message.content, text, language)
    found = _RELAYED.fullmatch(text) if relayed else None
    return Said(found[1] or found[3], found[2] or found[4] or "") if found else None


def _spoken_by(sender: str, content: Any, text: str, language: Mapping[str, str]) -> Said | None:
    """Before 1.19 the server dresses the words, as it likes."""
    if isinstance(content, dict) and "translate" in content:
        parts = components.arguments(content)
        spoken = content["translate"] in ("chat.type.text", _WHISPER) and len(parts) == 2
        return Said(sender, components.text(parts[1], language)) if spoken else None
    found = re.fullmatch(rf"(?:<[^<>]+>|(?:\[[^\]]*\] ?)*{re.escape(sender)}(?: ?[:>»]| whispers to you:)) (.*)", text)
    return Said(sender, found[1]) if found else None


def looks_spoken(text: str, players: Collection[str]) -> bool:
    """Whether the server's own text may carry a player's words, in any of the dresses that chat plugins give them."""
    if _LOOKS_SPOKEN.match(text):
        return True
    label = re.match(r"(?:\[[^\]]*\] ?)+(?:[^:>»]{0,64}[:>»])?|[^:>»]{1,64}[:>»]", text)
    return label is not None and not set(re.findall(r"[.\w]+", label[0])).isdisjoint(players)


def length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def pieces(text: str, room: int) -> Iterator[str]:
    """`text` as messages that the game takes, broken at lines, and between words where it can be."""
    for line in replies.plain(text).splitlines():
        # In an operator's whisper, the game would expand a selector.
        rest = re.sub(r"@(?=[aenprs])", "\N{FULLWIDTH COMMERCIAL AT}", " ".join(ILLEGAL.sub(" ", line).split()))
        while rest:
            end = min(len(rest), room)
            while length(rest[:end]) > room:
                end -= 1
            if end < len(rest) and (gap := rest.rfind(" ", 0, end + 1)) > 0:
                end = gap
            yield rest[:end]
            rest = rest[end:].lstrip()
