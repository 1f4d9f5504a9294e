import asyncio
import socket

import pytest
from pydantic import ValidationError

from bobcrew.channels.discord.guide import INVITE
from bobcrew.channels.messaging.service import Button, File, Later, Parcel, Rejected, Unreachable
from bobcrew.crew.chats import Chat
from bobcrew.runtime.channel_settings.discord import Discord
from bobcrew.runtime.errors import BadInput, BobError
from support.services.discord.adapter import Notes, connected, listening
from support.services.discord.wire import Refusal

pytestmark = pytest.mark.slow

WORDS = Parcel(key="1.2.0", text="Built.")


def with_file(size):
    return Parcel(key=f"1.2.{size}", files=[File(name="a.bin", data=bytes(size), media_type="")])


def send(peer, *parcels, **settings):
    async def run():
        async with connected(peer, **settings) as service:
            for parcel in parcels:
                await service.send(Chat(id=peer.chat_of(peer.owner)), parcel)
            return service

    return asyncio.run(run())


def ending(peer, act):
    """Why listening ends."""

    async def run():
        async with listening(peer, Notes()) as task:
            act()
            await task

    with pytest.raises(ExceptionGroup) as raised:
        asyncio.run(run())
    (error,) = raised.value.exceptions
    assert isinstance(error, BobError)
    return str(error)


def test_a_parcel_whose_answer_was_lost_is_shown_once(peer):
    peer.loses_answers = 1
    with pytest.raises(BobError, match="HTTP 503"):
        send(peer, WORDS)
    send(peer, WORDS, Parcel(key="1.2.1", text="Built."))
    assert peer.said(peer.owner) == "Built.\nBuilt."


@pytest.mark.parametrize(
    ("refusal", "parcel", "kind", "words"),
    [
        (Refusal(403, 50007, "Cannot send messages to this user"), with_file(1), Unreachable, "closed their direct"),
        (Refusal(403, 50013, "Missing Permissions"), WORDS, Unreachable, "Missing Permissions"),
        (Refusal(403, 50013, "Missing Permissions"), with_file(1), Rejected, "Attach Files"),
        (Refusal(404, 10003, "Unknown Channel"), WORDS, Unreachable, "Unknown Channel"),
        (Refusal(400, 50083, "Thread is archived"), WORDS, Unreachable, "archived"),
        (Refusal(400, 200000, "Message was blocked by automatic moderation"), WORDS, Rejected, "moderation"),
        (Refusal(403, 40003, "You are opening direct messages too fast"), WORDS, BobError, "too fast"),
        (Refusal(403), WORDS, BobError, "HTTP 403"),
        (Refusal(401), WORDS, BadInput, "Reset Token"),
        (Refusal(429, retry_after=31), WORDS, Later, "31 seconds"),
        (Refusal(429, headers={"Via": "", "Retry-After": "900"}), WORDS, Later, "900 seconds"),
        (Refusal(429, headers={"Via": ""}), WORDS, Later, "60 seconds"),
    ],
)
def test_each_refusal_has_its_consequence(peer, refusal, parcel, kind, words):
    def refuse(method, *_):
        if method == "POST":
            raise refusal

    peer.before = refuse
    with pytest.raises(BobError, match=words) as raised:
        send(peer, parcel)
    assert raised.type is kind


def test_the_largest_file_and_the_most_buttons_are_taken_and_a_larger_file_is_rejected(peer):
    manners = send(peer).manners
    labels = ["a" * 80, "b" * 81, *map(str, range(manners.buttons - 2))]
    buttons = [Button(label=label, value=f"7:{place}") for place, label in enumerate(labels)]
    send(peer, Parcel(key="1", text="Which?", buttons=buttons), with_file(manners.file_bytes))
    with pytest.raises(Rejected, match="larger than Discord takes"):
        send(peer, with_file(manners.file_bytes + 1))
    question, file = peer.heard(peer.owner)
    assert list(question.buttons) == ["a" * 80, "b" * 79 + "…", *labels[2:]]
    assert len(file.files["a.bin"]) == manners.file_bytes


def test_there_are_no_buttons_if_their_presses_would_go_elsewhere(peer, caplog):
    peer.endpoint = "https://elsewhere.test/interactions"
    assert send(peer).manners.buttons == 0
    assert "Interactions Endpoint URL" in caplog.text


def test_logging_in_opens_no_session_and_its_faults_name_the_setting(peer):
    assert (send(peer).identity, peer.identified) == ("Bob (application id 901)", 0)
    peer.blobs[f"{peer.url}/attachments/users/@me"] = b"<html>"
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for settings, words in (
            ({"token": None}, "needs discord.token"),
            ({"token": "a-wrong-token"}, "does not accept discord.token"),
            ({"api_url": peer.url}, "HTTP 404.*discord.api_url"),
            ({"api_url": f"{peer.url}/attachments"}, "does not answer as Discord does"),
            ({"api_url": f"http://127.0.0.1:{unused.getsockname()[1]}"}, "cannot be reached"),
        ):
            with pytest.raises(BobError, match=words):
                send(peer, **settings)
    assert peer.faults.pop() == "the token went with a download"


def test_people_are_listed_by_id():
    assert Discord(allow='[11, "12"]').allow == ("11", "12")
    with pytest.raises(ValidationError, match="user ids, not names"):
        Discord(guests="olga")


def test_the_invite_asks_for_what_bob_needs_and_no_more():
    import discord

    asked = {name for name, given in discord.Permissions(int(INVITE.rpartition("=")[2])) if given}
    sending = {"send_messages", "send_messages_in_threads", "attach_files"}
    assert asked == {"read_messages", "read_message_history", *sending}


def test_the_days_last_sessions_are_left_unused(peer):
    from bobcrew.channels.discord.gateway import SPARE_SESSIONS

    peer.sessions_left = SPARE_SESSIONS + 1
    assert "ended the session" in ending(peer, lambda: peer.cut(lambda: None, resumable=False))
    assert "within 2 hours" in ending(peer, lambda: None)
    assert peer.identified == 1


def test_a_gateway_that_keeps_closing_is_not_hammered(peer):
    from bobcrew.channels.discord.gateway import MOST_FAILED_RESUMES

    def keep_closing():
        peer.closes_with = 4000
        peer.cut(lambda: None, resumable=True)

    for act in (keep_closing, lambda: None):
        assert "ended the session" in ending(peer, act)
    assert peer.requests.count(("GET", "/gateway/")) == 1 + MOST_FAILED_RESUMES + 1


@pytest.mark.parametrize(("code", "words"), [(4004, "Reset Token"), (4013, "code 4013")])
def test_a_final_close_is_put_in_words(peer, code, words):
    peer.closes_with = code
    assert words in ending(peer, lambda: None)


def test_it_keeps_to_discords_rates(peer):
    from bobcrew.channels.discord.service import OVERALL, PER_CHAT

    manners = send(peer).manners
    assert (manners.per_chat, manners.per_group, manners.overall) == (PER_CHAT, PER_CHAT, OVERALL)
