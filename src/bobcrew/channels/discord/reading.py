"""Reads Discord's messages and presses as Bob's."""

import re
from dataclasses import dataclass, replace
from functools import partial

import discord

from bobcrew.channels.discord import downloads
from bobcrew.channels.messaging.service import Attachment, Incoming

_WRITTEN = (discord.MessageType.default, discord.MessageType.reply)
_EMOJI = re.compile(r"<a?(:\w+:)\d+>")


@dataclass(frozen=True)
class Reader:
    bob: int
    api_url: str

    def is_for_bob(self, message: discord.Message, *, direct: bool) -> bool:
        if message.author.bot or message.author.system or message.type not in _WRITTEN:
            return False
        return direct or self._mentions(message) or self._answers(message) or _mentions_role(message)

    def message(self, message: discord.Message, *, direct: bool) -> Incoming:
        incoming = Incoming(
            key=str(message.id),
            chat=str(message.channel.id),
            sender=str(message.author.id),
            name=message.author.display_name,
            direct=direct,
            text=self._text(message),
            attachments=[self._attachment(one) for one in message.attachments],
            unreadable=_unreadable(message),
            written=message.created_at.timestamp(),
        )
        if direct or incoming.unreadable or message.content or message.attachments or self._mentions(message):
            return incoming
        if self._answers(message):
            return replace(incoming, unreadable="a reply whose @ is off", instead="Send it again with the @ on.")
        instead = "Send it again, and choose me from the members, not the roles."
        return replace(incoming, unreadable="what mentions only my role", instead=instead)

    def press(self, press: discord.Interaction[discord.Client]) -> Incoming:
        return Incoming(
            key=str(press.id),
            chat=str(press.channel_id),
            sender=str(press.user.id),
            name=press.user.display_name,
            direct=press.guild_id is None,
            pressed=press.custom_id or "",
            written=press.created_at.timestamp(),
        )

    def _mentions(self, message: discord.Message) -> bool:
        return any(user.id == self.bob for user in message.mentions)

    def _answers(self, message: discord.Message) -> bool:
        answered = message.reference and message.reference.resolved
        return isinstance(answered, discord.Message) and answered.author.id == self.bob

    def _text(self, message: discord.Message) -> str:
        """Others are named without an @, which would call the crew's bot of that name."""
        names = {str(user.id): user.display_name for user in message.mentions}
        role = message.guild and message.guild.self_role
        bob = rf"<@!?{self.bob}>" + (f"|<@&{role.id}>" if role else "")
        text = re.sub(rf"(?:{bob})[,:]? ?", "", message.content)
        text = re.sub(r"<@!?(\d+)>", lambda found: names.get(found[1], found[0]), text)
        return _EMOJI.sub(r"\1", text).strip()

    def _attachment(self, attached: discord.Attachment) -> Attachment:
        fetch = partial(downloads.fetch, attached.url, self.api_url)
        return Attachment(
            name=attached.filename, media_type=attached.content_type or "", size=attached.size, fetch=fetch
        )


def _mentions_role(message: discord.Message) -> bool:
    """Discord gives each bot a role of the same name, and offers both after an @."""
    return message.guild is not None and message.guild.self_role in message.role_mentions


def _unreadable(message: discord.Message) -> str:
    kinds = {
        "a voice message": message.flags.voice,
        "a sticker": message.stickers,
        "a poll": message.poll,
        "a forwarded message": message.message_snapshots,
    }
    return next((kind for kind, present in kinds.items() if present), "")
