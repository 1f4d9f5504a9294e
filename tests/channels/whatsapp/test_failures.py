import asyncio
import socket

import pytest

from bobcrew.channels import checkups
from bobcrew.channels.messaging.service import Later
from bobcrew.crew.chats import Chat
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import open_home
from bobcrew.runtime.outbox import OutboxRow
from support.bob import eventually
from support.services import rows
from support.whatsapp_chat import HELP, at_rest, chatting, held, post, texts
from support.whatsapp_rules import Refusal

pytestmark = pytest.mark.slow


def refusal_to_log_in():
    home = open_home()
    home.store.close()
    with pytest.raises(BobError) as raised:
        checkups.identity(home.settings, "whatsapp")
    return str(raised.value)


@pytest.mark.parametrize("setting", ["APP_SECRET", "TOKEN", "PHONE_ID", "VERIFY_TOKEN"])
def test_it_does_not_start_without(api, monkeypatch, setting):
    monkeypatch.setenv(f"BOB_WHATSAPP__{setting}", " ")
    said = refusal_to_log_in()
    assert said.startswith("WhatsApp does not start without")
    assert said.endswith(f"BOB_WHATSAPP__{setting}.")


def test_a_wrong_token_id_or_address_is_named(api, monkeypatch):
    monkeypatch.setenv("BOB_WHATSAPP__PHONE_ID", "15550783881")
    assert "whatsapp.phone_id" in refusal_to_log_in()
    monkeypatch.setenv("BOB_WHATSAPP__TOKEN", "an-old-token")
    assert "has expired or is wrong" in refusal_to_log_in()
    for answer in (b"<html>", b"[]", {}):
        monkeypatch.setattr(api, "answer", lambda *_, answer=answer: answer)
        assert "does not answer as WhatsApp does" in refusal_to_log_in()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("BOB_WHATSAPP__API_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert "Cannot reach WhatsApp" in refusal_to_log_in()


def test_replies_outlast_an_expired_token_and_go_with_the_next(api, home, monkeypatch, caplog):
    monkeypatch.delenv("BOB_WHATSAPP__TOKEN")
    (config := home.path / "config.toml").write_text(f'[whatsapp]\ntoken = "{api.token}"\n')
    with chatting(api) as home:
        api.token = "the-next-token"
        post(home, "kept")
        eventually(lambda: "is down, and Bob keeps trying. WhatsApp's access token has expired" in caplog.text)
        config.write_text(f'[whatsapp]\ntoken = "{api.token}"\n')
        at_rest(api, home)
    assert texts(api) == ["kept"]


@pytest.mark.parametrize(("code", "status", "seconds"), [(130429, 400, 1), (131056, 400, 6), (429, 429, 1)])
def test_a_rate_error_asks_for_a_wait(api, code, status, seconds):
    from bobcrew.channels.whatsapp import graph

    async def send():
        async with graph.opened(api.url, api.token, api.phone_id) as calls:
            await calls.send(api.owner, "text", {"body": "hello"})

    api.refusals.append(Refusal(code, "Too many", status))
    with pytest.raises(Later) as raised:
        asyncio.run(send())
    assert raised.value.seconds == seconds


def test_only_the_parcel_that_failed_later_is_sent_again_or_told_of(api):
    with chatting(api) as home:
        api.calling = False
        api.failures += [131000, 131053, None]
        post(home, "Built.", files={"a.txt": b"a", "b.zip": b"PK"})
        api.awaits(api.owner, "Built.")
        api.calling = True
        api.awaits(api.owner, "I could not send b.zip. WhatsApp refused it")
        at_rest(api, home)
    assert [one.files for one in api.heard(api.owner) if one.files] == [{"a.txt": b"a"}]
    assert (len(texts(api)), texts(api).count("Built.")) == (3, 1)


def test_a_parcel_that_keeps_failing_is_told_of_and_is_kept_if_that_fails_too(api, monkeypatch):
    monkeypatch.setattr("bobcrew.channels.messaging.bounces.MAX_RETRIES", 2)
    with chatting(api) as home:
        api.failures += [131000] * 2
        post(home, "third time")
        api.awaits(api.owner, "third time")
        api.failures += [131000] * 3
        post(home, "never")
        api.awaits(api.owner, "I could not send a part of my reply")
        api.failures += [131042] * 4
        post(home, "unpaid")
        assert "131042" in held(home)
        api.say(api.owner, "/help")
        api.awaits(api.owner, HELP, 2)
    assert (len(texts(api)), texts(api)[2]) == (4, "unpaid")


def test_someone_who_cannot_be_reached_gets_it_when_they_write_even_if_they_write_before_bob_is_told(api):
    with chatting(api) as home:
        api.failures.append(131026)
        post(home, "first")
        assert "cannot reach" in held(home)
        api.calling = False
        api.failures.append(131026)
        for times in (2, 3):
            api.call(api.body(api.change(api.message(api.owner, "text", {"body": "/help"}))))
            api.awaits(api.owner, HELP, times)
        api.calling = True
        at_rest(api, home)
        assert (texts(api).count("first"), rows(home, Chat)[0].held) == (1, None)


def test_the_failure_of_another_programs_message_changes_nothing(api):
    trackers = ["", "campaign 7", '{"parcel": "1.5.0", "chat": "1", "heard": 1}']
    statuses = [{"id": f"wamid.{one}", "status": "failed", "biz_opaque_callback_data": one} for one in trackers]
    with chatting(api) as home:
        delivered = rows(home, OutboxRow)[0].delivered
        assert api.call(api.body(api.change(statuses=statuses)))[0] == 200
        assert [row.delivered for row in rows(home, OutboxRow)] == [delivered]
