import asyncio

import pytest

from bobcrew.runtime.errors import BobError
from support.services.discord.adapter import taken
from support.services.discord.payloads import BOB, BOBS_ROLE, user
from support.services.discord.strict import SERVER_CHAT, THREAD, VOICE

pytestmark = pytest.mark.slow


def reply_to(message):
    reference = {"message_id": message["id"], "channel_id": message["channel_id"]}
    return {"type": 19, "message_reference": reference, "referenced_message": message}


def test_only_what_people_address_to_bob_is_handed_in(peer):
    def write():
        owner, group = peer.owner, peer.GROUP
        bobs, theirs = peer.write(BOB, "Shall I?", group), peer.write(peer.guest, "Lunch?", group)
        peer.write(owner, "yes", group, mentions=[user(peer.guest)], **reply_to(theirs))
        peer.write(owner, "@everyone yes", group, mention_everyone=True)
        peer.write("14", f"<@{BOB}> yes", group)
        peer.write(owner, "", group, type=6, mentions=[user(BOB)])
        edited = peer.write(owner, f"<@{BOB}>, ask <@{peer.guest}> for a <:castle:55>", group)
        peer.emit("MESSAGE_UPDATE", edited | {"content": "edited"})
        peer.write(owner, "yes", group, mentions=[user(BOB)], **reply_to(bobs))
        peer.write(owner, f"cancel <@!{BOB}>", THREAD)
        peer.write(BOB, "Bob's own", owner)
        peer.write(owner, "hello")

    found = sorted(taken(peer, write, 4), key=lambda one: one.chat)
    assert [(one.chat, one.direct, one.text) for one in found] == [
        (peer.chat_of(peer.owner), True, "hello"),
        (SERVER_CHAT, False, "ask Gus for a :castle:"),
        (SERVER_CHAT, False, "yes"),
        (THREAD, False, "cancel"),
    ]
    assert {(one.sender, one.name) for one in found} == {(peer.owner, "Olga")}


def test_what_bob_cannot_read_is_named(peer):
    def write():
        owner, group, to_bob = peer.owner, peer.GROUP, {"mentions": [user(BOB)]}
        forwarded = {"type": 0, "content": "yes", "timestamp": "2026-01-01T00:00:00+00:00", "edited_timestamp": None}
        forwarded |= {"embeds": [], "attachments": []}
        peer.write(owner, "", group, flags=VOICE, **to_bob)
        peer.write(owner, "", group, sticker_items=[{"id": "1", "name": "wave", "format_type": 1}], **to_bob)
        peer.write(owner, "", group, message_snapshots=[{"message": forwarded}], **to_bob)
        peer.write(owner, "yes", group, **reply_to(peer.write(BOB, "Shall I?", group)))
        peer.write(owner, f"<@&{BOBS_ROLE}> yes", group, mention_roles=[BOBS_ROLE])

    found = taken(peer, write, 5)
    assert [one.unreadable for one in found] == [
        *("a voice message", "a sticker", "a forwarded message"),
        *("a reply whose @ is off", "what mentions only my role"),
    ]
    assert found[3].instead == "Send it again with the @ on."


def test_a_download_stops_past_the_limit_and_never_leaves_discord(peer):
    def write():
        file = peer.attached("a.bin", b"x" * 100_000)
        elsewhere = file["url"].replace("127.0.0.1", "localhost")
        addresses = (file["url"], elsewhere, f"{file['url']}?to={elsewhere}", f"{file['url']}.gone")
        peer.write(peer.owner, "", attachments=[file | {"url": address} for address in addresses])

    good, *bad = taken(peer, write, 1)[0].attachments
    assert [len(asyncio.run(good.fetch(most))) for most in (10, 99_999, 100_000)] == [11, 100_000, 100_000]
    for attachment, words in zip(bad, ("not on a host of Discord's", "HTTP 302", "HTTP 404"), strict=True):
        with pytest.raises(BobError, match=words):
            asyncio.run(attachment.fetch(10))
    assert peer.requests.count(("GET", "/attachments/0/a.bin")) == 4


def test_discords_hosts_are_known_by_their_whole_name():
    from bobcrew.channels.discord.downloads import is_discords

    own = ["https://cdn.discordapp.com/a?ex=1", "https://media.discordapp.net:443/a"]
    others = ["http://cdn.discordapp.com/a", "https://cdn.discordapp.com.a.test/", "https://cdn.discordapp.com@a.test/"]
    assert [address for address in own + others if is_discords(address, "https://discord.com/api/v10")] == own
