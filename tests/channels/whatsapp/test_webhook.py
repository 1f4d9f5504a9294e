import pytest

from bobcrew.channels.hosting import MAX_WEBHOOK_BYTES
from bobcrew.channels.messaging.reception import LATE_SECONDS, Reception
from bobcrew.crew.chats import Chat
from bobcrew.runtime.inbox import Message
from support.bob import eventually
from support.services import rows
from support.services.whatsapp import DAY
from support.whatsapp_chat import HELP, at_rest, chatting, texts

pytestmark = pytest.mark.slow


def text(api, words, sender=None, **more):
    return api.message(sender or api.owner, "text", {"body": words}, **more)


def test_the_port_answers_the_challenge_and_signed_calls_and_nothing_else(api, caplog):
    asked = "/?hub.mode=subscribe&hub.challenge=1158201444&hub.verify_token="
    with chatting(api) as home:
        assert api.call(path=asked + api.verify_token) == (200, "1158201444")
        assert {api.call(path=path)[0] for path in (asked, asked + "wrong", asked + "%C3%A9", "/")} == {403}
        assert {api.call(path=path)[0] for path in ("/api/health", "/docs", "/openapi.json")} == {404}
        body = api.body(api.change(text(api, "cancel")))
        good = api.signature(body)
        for signature in ("", "sha256=", good[:-1], good[7:], "sha256=é", api.signature(body + b" ")):
            assert api.call(body, signature=signature)[0] == 403
        assert [api.call(odd)[0] for odd in (b"{", b"\xff", b"[" * 100_000, b"[]")] == [400, 400, 400, 200]
        assert api.call(b"", headers={"Content-Length": str(MAX_WEBHOOK_BYTES + 1)})[0] == 413
        assert not rows(home, Message)
        assert api.call(body.ljust(MAX_WEBHOOK_BYTES))[0] == 200
        assert len(rows(home, Message)) == 1
    assert caplog.text.count("not made with whatsapp.app_secret") == 1


def test_a_batch_is_acknowledged_only_once_all_of_it_is_stored(api, monkeypatch):
    third, first, second = (text(api, f"remember that gate {3 - ago} is blue", ago=ago) for ago in (0, 2, 1))
    elsewhere = api.change(text(api, "for another number"), phone_id="999")
    body = api.body(api.change(third, first), elsewhere, api.change(second))
    receive = Reception.receive

    async def failing(desk, incoming):
        if incoming.key == second["id"]:
            raise OSError("the disk is full")
        await receive(desk, incoming)

    with chatting(api) as home:
        monkeypatch.setattr(Reception, "receive", failing)
        assert (api.call(body)[0], len(rows(home, Message))) == (503, 1)
        monkeypatch.setattr(Reception, "receive", receive)
        assert api.call(body)[0] == 200
        assert [row.text for row in rows(home, Message)] == [one["text"]["body"] for one in (first, second, third)]


def test_a_backlog_of_six_days_is_no_flood_whatever_its_order(api, monkeypatch):
    monkeypatch.setenv("BOB_WHATSAPP__MESSAGES_PER_MINUTE", "1")
    with chatting(api) as home:
        heard = rows(home, Chat)[0].heard
        bodies = [api.body(api.change(text(api, "/help", ago=days * DAY))) for days in (2, 6, 4)]
        assert {api.call(body)[0] for body in bodies * 2} == {200}
        at_rest(api, home)
        assert ([HELP in one for one in texts(api)], rows(home, Chat)[0].heard) == ([True] * 3, heard)


def test_a_late_yes_does_not_approve_a_brief_that_was_shown_after_it(api, monkeypatch):
    start = Reception.__init__

    def long_ago(desk, *arguments):
        start(desk, *arguments)
        desk._since -= DAY

    monkeypatch.setattr(Reception, "__init__", long_ago)
    with chatting(api) as home:
        api.say(api.owner, "build a small minecraft well, you choose the rest")
        api.awaits(api.owner, "Shall I go ahead?")
        for ago, counts in ((LATE_SECONDS + 1, False), (LATE_SECONDS - 30, True)):
            eventually(lambda: all(row.handled for row in rows(home, Message)))
            at_rest(api, home)
            api.call(api.body(api.change(text(api, "yes", ago=ago))))
            assert bool(rows(home, Message)[-1].seen_plan) == counts


def test_what_bob_cannot_read_is_declined_and_what_is_no_message_is_passed_over(api):
    ignored = {
        "reaction": {"message_id": "wamid.1", "emoji": "👍"},
        "edit": {"original_message_id": "wamid.1", "message": {"type": "text", "text": {"body": "yes"}}},
        "revoke": {"original_message_id": "wamid.1"},
        "system": {"type": "user_changed_number"},
        "unsupported": {"type": "edit"},
    }
    declined = ("video", "location", "sticker", "contacts", "order")
    with chatting(api) as home:
        messages = [api.message(api.owner, *one) for one in (*ignored.items(), *((kind, {}) for kind in declined))]
        api.call(api.body(api.change({**text(api, "cancel"), "group_id": "Y2FwaV9ncm91cA"}, *messages)))
        at_rest(api, home)
        assert not rows(home, Message)
    assert [one.partition(",")[0].removeprefix("I cannot read ") for one in texts(api)] == [
        *("a video", "a location", "a sticker", "a contact card", "that kind of message")
    ]
