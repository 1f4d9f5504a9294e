"""Sends a parcel as a Slack message."""

from typing import Any

from bobcrew.channels.messaging.attachments import MEGABYTE
from bobcrew.channels.messaging.service import Manners, Parcel, Rate, Rejected, Unreachable
from bobcrew.channels.slack import files, mrkdwn, payloads
from bobcrew.channels.slack.api import Api, Declined
from bobcrew.crew.chats import Chat

MAX_BUTTONS = 25
LABEL_CHARACTERS = 75
PACE = Rate(5, 5.0)
"""Slack allows a message a second in a conversation, and short bursts."""
MANNERS = Manners(style=mrkdwn.STYLE, buttons=MAX_BUTTONS, file_bytes=100 * MEGABYTE, per_chat=PACE, per_group=PACE)
_CLOSED = (
    *("channel_not_found", "not_in_channel", "is_archived", "restricted_action", "messages_tab_disabled"),
    *("cannot_reply_to_message", "thread_not_found", "ekm_access_denied", "posting_to_channel_denied"),
)


async def send(api: Api, chat: Chat, parcel: Parcel) -> None:
    channel, thread = payloads.place_of(chat)
    try:
        for file in parcel.files:
            await files.send(api, file, channel, thread)
        if parcel.text:
            await api.post(
                channel=channel,
                thread_ts=thread,
                text=parcel.text,
                blocks=blocks(parcel) if parcel.buttons else None,
                parse="none",
                link_names=False,
                unfurl_links=False,
                unfurl_media=False,
            )
    except Declined as refusal:
        raise (Unreachable if refusal.code.startswith(_CLOSED) else Rejected)(str(refusal)) from None


def blocks(parcel: Parcel) -> list[dict[str, Any]]:
    buttons = [
        {
            "type": "button",
            "action_id": f"choice-{place}",
            "value": button.value,
            "text": {"type": "plain_text", "text": button.label_within(LABEL_CHARACTERS), "emoji": False},
        }
        for place, button in enumerate(parcel.buttons)
    ]
    # Unless it is verbatim, Slack makes a mention of any name after an @.
    section = {"type": "section", "text": {"type": "mrkdwn", "text": parcel.text, "verbatim": True}}
    return [section, {"type": "actions", "elements": buttons}]
