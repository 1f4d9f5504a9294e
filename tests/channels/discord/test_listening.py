import asyncio
import threading

import pytest

from bobcrew.channels.messaging.arrivals import Bookmark
from bobcrew.crew.chats import Chat
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs.records import Job
from support.bob import eventually
from support.services import rows, serving
from support.services.discord.adapter import Notes, listening, taken, until
from support.services.discord.payloads import BOB
from support.services.discord.strict import SERVER_CHAT, THREAD
from support.services.discord.wire import Refusal

pytestmark = pytest.mark.slow

MINUTE, DAY = 60, 86400


def nothing():
    pass


def long_known():
    desk = Notes()
    desk.bookmarks[f"beginning {BOB}"] = "1"
    return desk


def test_a_first_start_reads_only_the_last_minutes_and_a_second_nothing_twice(peer):
    desk = Notes()
    peer.write(peer.owner, "ancient", ago=16 * MINUTE)
    peer.write(peer.owner, "during the set-up", ago=14 * MINUTE)
    taken(peer, nothing, 1, desk)
    peer.write(peer.owner, "while down")
    taken(peer, lambda: peer.write(peer.owner, "live"), 3, desk)
    assert desk.texts == ["during the set-up", "while down", "live"]


def test_paired_people_and_first_mentions_are_caught_up_with_and_a_wrong_id_is_passed_over(peer, caplog):
    desk = Notes()
    desk.known = [Chat(id=peer.chat_of(peer.stranger), person=peer.stranger)]
    peer.write(peer.stranger, "paired")
    peer.write(peer.guest, "listed")
    peer.write(peer.owner, f"<@{BOB}> in a channel", peer.GROUP)
    peer.write(peer.owner, "to the others", peer.GROUP)
    peer.write(peer.owner, f"<@{BOB}> in a thread", THREAD)
    found = taken(peer, nothing, 4, desk, allow=["404"], guests=[peer.guest])
    expected = {"paired": True, "listed": True, "in a channel": False, "in a thread": False}
    assert {one.text: one.direct for one in found} == expected
    assert "direct messages of 404 (Invalid Recipient(s))" in caplog.text


@pytest.mark.parametrize(("most", "expected"), [(1, ["later"]), (2, ["later", "earlier"])])
def test_only_a_servers_latest_chats_are_searched(peer, monkeypatch, most, expected):
    monkeypatch.setattr("bobcrew.channels.discord.history.MOST_SERVER_CHATS", most)
    peer.write(peer.owner, f"<@{BOB}> earlier", peer.GROUP)
    peer.write(peer.owner, f"<@{BOB}> later", THREAD)
    desk = Notes()

    async def run():
        async with listening(peer, desk):
            await until(lambda: len(desk.received) == most)
            peer.say(peer.owner, "last")
            await until(lambda: "last" in desk.texts)

    asyncio.run(run())
    assert desk.texts == [*expected, "last"]


def test_what_is_over_a_week_old_is_declined_once(peer):
    for days in (9, 7.01, 6.99):
        peer.write(peer.owner, f"{days} days", ago=days * DAY)
    found = taken(peer, nothing, 2, long_known())
    old = "what was written more than 7 days ago"
    assert [(one.text, one.unreadable) for one in found] == [("7.01 days", old), ("6.99 days", "")]


@pytest.mark.parametrize("over", [0, 1])
def test_the_latest_thousand_messages_are_read_in_order(peer, caplog, over):
    from bobcrew.channels.discord.history import MOST_MESSAGES

    written = [peer.write(peer.owner, str(number))["content"] for number in range(MOST_MESSAGES + over)]
    assert [one.text for one in taken(peer, nothing, MOST_MESSAGES)] == written[over:]
    assert ("reads only the latest" in caplog.text) == bool(over)


def test_live_messages_wait_for_history_that_fails_but_other_chats_do_not(peer):
    desk, mended = Notes(), threading.Event()
    asked = peer.write(BOB, "Shall I?", peer.owner)
    peer.write(peer.owner, "missed")

    def fail(method, path, *_):
        if path == f"/channels/{peer.chat_of(peer.owner)}/messages" and not mended.is_set():
            raise Refusal(503)

    async def run():
        async with listening(peer, desk):
            peer.press(peer.owner, (asked, "7:0"))
            peer.say(peer.owner, "live")
            peer.say(peer.guest, "elsewhere")
            await until(lambda: desk.received)
            mended.set()
            peer.say(peer.owner, "last")
            await until(lambda: "last" in desk.texts)

    peer.before = fail
    asyncio.run(run())
    assert [one.pressed or one.text for one in desk.received] == ["elsewhere", "missed", "7:0", "live", "last"]


def test_a_chat_whose_history_is_forbidden_is_still_heard(peer):
    def forbid(method, path, *_):
        if path == f"/channels/{SERVER_CHAT}/messages":
            raise Refusal(403, 50001, "Missing Access")

    peer.before = forbid
    assert taken(peer, lambda: peer.write(peer.owner, f"<@{BOB}> hi", peer.GROUP), 1)[0].text == "hi"


def test_a_slow_message_keeps_its_place_and_a_press_is_acknowledged_only_once_stored(peer):
    desk = Notes()
    desk.gates = {"slow": asyncio.Event(), "7:0": asyncio.Event()}
    asked = peer.write(BOB, "Shall I?", peer.GROUP)

    async def run():
        async with listening(peer, desk):
            peer.say(peer.owner, "slow", group=True)
            peer.press(peer.guest, (asked, "7:0"))
            peer.say(peer.owner, "quick", group=True)
            for gate, text in (("slow", "one"), ("7:0", "two")):
                peer.say(peer.owner, text)
                await until(lambda text=text: text in desk.texts)
                assert not any(peer.presses.values())
                desk.gates[gate].set()
            await until(lambda: "quick" in desk.texts and all(peer.presses.values()))

    asyncio.run(run())
    in_group = [(one.sender, one.pressed or one.text) for one in desk.received if not one.direct]
    assert in_group == [(peer.owner, "slow"), (peer.guest, "7:0"), (peer.owner, "quick")]


def test_a_press_that_is_acknowledged_too_late_still_counts(peer, caplog):
    desk = Notes()

    def expire(method, path, *_):
        if path.startswith("/interactions/"):
            raise Refusal(404, 10062, "Unknown interaction")

    async def run():
        async with listening(peer, desk):
            peer.press(peer.owner, (peer.write(BOB, "Shall I?", peer.owner), "7:0"))
            await until(lambda: "Bob has stored the press" in caplog.text)
            peer.say(peer.owner, "next")
            await until(lambda: "next" in desk.texts)

    peer.before = expire
    asyncio.run(run())
    assert [one.pressed for one in desk.received] == ["7:0", None]


@pytest.mark.parametrize("short", [0, 1])
def test_other_peoples_talk_moves_the_bookmark_now_and_then(peer, short):
    from bobcrew.channels.discord.listening import PASSED_PER_BOOKMARK

    desk, said = Notes(), [peer.say(peer.owner, "hi", group=True)]

    async def run():
        async with listening(peer, desk):
            await until(lambda: desk.received)
            talk = range(PASSED_PER_BOOKMARK - short)
            peer.within(lambda: said.extend(peer.write(peer.guest, "talk", peer.GROUP) for _ in talk))
            peer.press(peer.owner, (said[0], "7:0"))
            await until(lambda: len(desk.received) == 2)

    asyncio.run(run())
    assert desk.bookmarks[SERVER_CHAT] == said[0 if short else -1]["id"]


def test_nothing_is_lost_to_a_broken_connection_or_a_lost_session_and_buttons_outlast_both(peer):
    with serving() as home:
        peer.say(peer.owner, "build a small minecraft well, you choose the rest")
        approve = peer.awaits(peer.owner, "Shall I go ahead?").buttons["Approve"]
        peer.cut(lambda: peer.write(peer.guest, "cancel"), resumable=True)
        peer.awaits(peer.guest, "nothing to cancel")
        assert (peer.identified, peer.resumed) == (1, 1)
        peer.cut(lambda: peer.write(peer.guest, "cancel"), resumable=False)
        peer.awaits(peer.guest, "nothing to cancel", 2)
        peer.press(peer.owner, approve)
        eventually(lambda: rows(home, Job) and all(peer.presses.values()))
        since = [row.text for row in rows(home, Message) if "well" not in row.text]
        assert (peer.identified, since) == (2, ["cancel", "cancel", "Approve"])


def test_what_was_written_as_a_stranger_is_not_read_after_being_let_in(peer, monkeypatch):
    with serving() as home:
        peer.say(peer.stranger, "hello")
        peer.awaits(peer.stranger, "pairing code")
        last = peer.say(peer.stranger, "my secret plan")
        eventually(lambda: last["id"] in [mark.value for mark in rows(home, Bookmark)])
    monkeypatch.setenv("BOB_DISCORD__GUESTS", peer.stranger)
    with serving() as home:
        peer.say(peer.stranger, "cancel")
        peer.awaits(peer.stranger, "nothing to cancel")
        assert [row.text for row in rows(home, Message)] == ["cancel"]
