import asyncio
import io
import json
import re
import socket
import traceback
from types import SimpleNamespace

import pytest
from PIL import Image

from bobcrew.channels.messaging.service import Button, File, Later, Parcel, Unreachable
from bobcrew.runtime.channel_settings.telegram import Telegram
from bobcrew.runtime.errors import BadInput, BobError
from support.bob import eventually
from support.services import serving
from support.services.telegram import GROUP_ID, StrictTelegram
from support.services.telegram_server import TOKEN, Refusal

pytestmark = pytest.mark.slow

NOTHING = "There is nothing to cancel."


@pytest.fixture
def peer(home, monkeypatch):
    with StrictTelegram() as running:
        for name, value in {**running.variables, "BOB_TELEGRAM__ALLOW": f"[{running.owner}]"}.items():
            monkeypatch.setenv(name, value)
        yield running
    assert not running.faults


def send(peer, *parcels, **settings):
    from bobcrew.channels.telegram.service import connect

    async def run():
        async with connect(Telegram(**{"token": TOKEN, "api_url": peer.server.url, **settings})) as service:
            for parcel in parcels:
                await service.send(SimpleNamespace(id=peer.owner), parcel)

    asyncio.run(run())
    return peer.heard(peer.owner)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"token": None}, "BOB_TELEGRAM__TOKEN"),
        ({"token": f"bot{TOKEN}"}, "telegram.token is no bot's token"),
        ({"token": f"{TOKEN}x"}, "does not know the bot's token"),
        ({"allow": ["@ada"]}, "telegram.allow takes the numbers of people, and '@ada'"),
    ],
)
def test_a_wrong_setting_is_named(peer, settings, words):
    with pytest.raises(BadInput, match=words):
        send(peer, **settings)


def test_a_network_fault_has_plain_words_and_no_token(peer):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(BobError, match="Cannot reach Telegram at 127") as raised:
            send(peer, api_url=f"http://127.0.0.1:{unused.getsockname()[1]}")
    assert peer.secrets[1] not in "".join(traceback.format_exception(raised.value))


def test_a_webhook_is_told_and_left_alone(peer):
    peer.server.webhook = "https://example.invalid/hook"
    with pytest.raises(BadInput, match="has a webhook"):
        send(peer)
    assert [method for method, _ in peer.server.calls] == ["getMe", "getWebhookInfo"]


def test_refused_markup_goes_as_plain_text_with_its_buttons(peer):
    peer.server.refusals["HTML"] = Refusal(400, "Bad Request: can't parse entities")
    (heard,) = send(peer, Parcel(key="", text="<b>a</b>", plain="a < @ada", buttons=[Button(label="Go", value="1:0")]))
    assert (heard.text, heard.pings, heard.buttons) == ("a < @\u2060ada", False, {"Go": "1:0"})


def test_long_labels_each_get_a_row(peer):
    from bobcrew.channels.telegram.sending import ROW_CHARACTERS

    labels = [("a", "b" * (ROW_CHARACTERS - less)) for less in (1, 0)]
    send(peer, *(Parcel(key="", text="?", buttons=[Button(label=one, value="1") for one in two]) for two in labels))
    assert [len(json.loads(form["reply_markup"])["inline_keyboard"]) for form, _ in peer.sent()] == [1, 2]


def test_a_picture_that_is_no_photo_goes_as_a_document(peer):
    Image.new("RGB", (210, 10)).save(picture := io.BytesIO(), "PNG")
    file = File(name='wäll "2"\n.png', data=picture.getvalue(), media_type="image/png")
    assert [one.files for one in send(peer, Parcel(key="", files=[file]))] == [{"wäll _2__.png": file.data}]


@pytest.mark.parametrize(
    ("refusal", "kind"),
    [(Refusal(403, "Forbidden: bot was blocked by the user"), Unreachable), (Refusal(429, "", retry_after=9), Later)],
)
def test_a_blocked_or_throttled_message_is_tried_once(peer, refusal, kind):
    peer.server.refusals[peer.owner] = refusal
    with pytest.raises(kind) as raised:
        send(peer, Parcel(key="", text="a", plain="a"))
    assert ([method for method, _ in peer.server.calls].count("sendMessage"), getattr(raised.value, "seconds", 9)) == (
        1,
        9,
    )


def test_a_download_stops_at_the_limit_and_follows_no_redirect(peer):
    from bobcrew.channels.telegram.api import Api

    large, moved = (peer.stored(data)["file_id"] for data in (b"x" * 5_000_000, f"{peer.server.url}/elsewhere"))

    async def run():
        api = Api(TOKEN, peer.server.url)
        assert 10 < len(await api.download(large, 10)) < 1_000_000
        with pytest.raises(BobError, match="302"):
            await api.download(moved, 10)
        peer.server.refusals["getFile"] = Refusal(400, "Bad Request: file is too big")
        with pytest.raises(BadInput, match="20 MB"):
            await api.download(large, 10)
        await api.close()

    asyncio.run(run())
    assert ("GET", {"path": "/elsewhere"}) not in peer.server.calls


def test_a_press_is_answered_even_where_optional_methods_fail(peer):
    peer.server.refusals |= dict.fromkeys(("answerCallbackQuery", "getWebhookInfo"), Refusal(500, "Oops"))
    with serving():
        press = peer.press(peer.owner, "99:0")["callback_query"]
        peer.awaits(peer.owner, "changed or settled")
        eventually(lambda: ("answerCallbackQuery", {"callback_query_id": press["id"]}) in peer.server.calls)
        peer.say(peer.owner, "cancel")
        assert peer.awaits(peer.owner, NOTHING)


def test_a_group_keeps_its_room_as_a_supergroup_and_each_topic_has_its_own(peer, bob):
    new = {"id": -1004002, "type": "supergroup"}
    with serving():
        peer.say(peer.owner, "cancel", group=True)
        peer.awaits(peer.GROUP, NOTHING)
        peer.server.refusals[str(GROUP_ID)] = Refusal(400, "Bad Request: upgraded", migrate_to_chat_id=new["id"])
        peer.write(peer.owner, chat=new, migrate_from_chat_id=GROUP_ID)
        peer.write(peer.owner, chat=new, text="/cancel@Crew_Bot")
        peer.awaits(str(new["id"]), NOTHING)
        peer.write(peer.owner, chat=new, text="/bob cancel", is_topic_message=True, message_thread_id=7)
        peer.awaits(str(new["id"]), NOTHING, 2)
    assert [form.get("message_thread_id") for form, _ in peer.sent()] == [None, None, "7"]
    assert set(re.findall(r"telegram_[-\d_]+", bob("room", "list").out)) == {"telegram_-4001", "telegram_-1004002_7"}
