"""What an update says to Bob, if anything."""

import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from bobcrew.channels.messaging.service import Attachment, Incoming
from bobcrew.channels.telegram.updates import Message, Update, User

Download = Callable[[str, int], Awaitable[bytes]]

UNREADABLE = {
    "voice": "a voice note",
    "audio": "a sound file",
    "video": "a video",
    "video_note": "a video",
    "animation": "an animation",
    "sticker": "a sticker",
    "story": "a story",
    "paid_media": "paid media",
    "contact": "a contact",
    "location": "a location",
    "poll": "a poll",
    "checklist": "a checklist",
    "dice": "a throw of dice",
    "game": "a game",
    "rich_message": "that kind of message",
}
_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?(?:\s+|$)", re.ASCII)


def chat_id(chat: int, topic: int | None) -> str:
    """Each topic of a forum is a chat of its own to Bob."""
    return f"{chat}_{topic}" if topic else str(chat)


def chat_and_topic(written: str) -> tuple[int, int | None]:
    chat, _, topic = written.partition("_")
    return int(chat), int(topic) if topic else None


def incoming(updates: Sequence[Update], me: User, download: Download) -> Incoming | None:
    """`updates` is one, or the parts of an album."""
    message, press = updates[0].about, updates[0].callback_query
    if message is None or message.chat.type == "channel":
        return None
    sender = press.sender if press else message.sender
    # One who writes as a group or a channel has a made-up user, which all such people share.
    if sender is None or sender.is_bot or (message.sender_chat and not press):
        return None
    base = Incoming(
        # Each bot has its own numbers, and those of updates start afresh after a quiet week.
        key=f"{me.id}:{updates[0].update_id}:{message.chat.id}:{message.message_id}",
        chat=chat_id(message.chat.id, message.topic),
        sender=str(sender.id),
        name=f"{sender.first_name} {sender.last_name or ''}".strip(),
        direct=message.chat.is_private,
    )
    if press:
        return replace(base, pressed=press.data or "")
    parts = [update.message for update in updates if update.message]
    written = "\n".join(filter(None, (part.text or part.caption for part in parts)))
    files = [file for part in parts for file in _files(part, download)]
    unreadable = next((what for part in parts for kind, what in UNREADABLE.items() if getattr(part, kind, None)), "")
    text = _for_bob(written, me, addressed=base.direct or _answers(message, me))
    if text is None or not (written or files or unreadable):
        return None
    hidden = [one.url for part in parts for one in part.entities or part.caption_entities or () if one.url]
    text = "\n".join([text, *hidden])
    return replace(base, text=text, attachments=files, unreadable=unreadable, written=message.date or None)


def _answers(message: Message, me: User) -> bool:
    quoted = message.reply_to_message
    return bool(quoted and quoted.sender and quoted.sender.id == me.id)


def _for_bob(text: str, me: User, *, addressed: bool) -> str | None:
    """The words without Bob's name, or None if they are meant for someone else."""
    name = (me.username or "").lower()
    if command := _COMMAND.match(text):
        word, whose, rest = command[1].lower(), (command[2] or "").lower(), text[command.end() :]
        if whose and whose != name:
            return None
        if word == "bob":
            return rest
        addressed, text = addressed or bool(whose), "/start" if word == "start" else f"/{command[1]} {rest}"
    if name:
        text, mentions = re.subn(rf"(?<![\w/])@{re.escape(name)}\b[,:]? ?", "", text, flags=re.IGNORECASE)
        addressed = addressed or bool(mentions)
    return text.strip() if addressed else None


def _files(message: Message, download: Download) -> Iterator[Attachment]:
    largest = max(message.photo or (), key=lambda size: (size.width * size.height, size.file_size or 0), default=None)
    if file := message.document or largest:
        yield Attachment(
            name=file.file_name or ("file" if message.document else f"photo-{message.message_id}.jpg"),
            media_type=file.mime_type or ("" if message.document else "image/jpeg"),
            size=file.file_size,
            fetch=partial(download, file.file_id),
        )
