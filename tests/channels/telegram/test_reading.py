import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bobcrew.channels.messaging.formatting import pieces
from bobcrew.channels.telegram import markup, reading
from bobcrew.channels.telegram.updates import Update, User
from support.services import telegram_html
from support.services.telegram import message, user
from support.services.telegram_server import ME


def read(*messages, me=ME):
    updates = [Update.model_validate({"update_id": 1, "message": one}) for one in messages]
    return reading.incoming(updates, User(**me), lambda file, most: file)


@pytest.mark.parametrize(
    ("written", "alone", "in_a_group"),
    [
        ("yes", "yes", None),
        ("@crew_bot, a well", "a well", "a well"),
        ("a well @Crew_Bot", "a well", "a well"),
        ("@Crew_Bot2 me@crew_bot.example", "@Crew_Bot2 me@crew_bot.example", None),
        ("/cancel", "/cancel", None),
        ("/cancel@crew_bot", "/cancel", "/cancel"),
        ("/cancel@other_bot", None, None),
        ("/bob@Crew_Bot a\nwell", "a\nwell", "a\nwell"),
        ("/start from-a-link", "/start", None),
        ("/etc/hosts is odd", "/etc/hosts is odd", None),
        ("a\ud83d\0", "a\ufffd\ufffd", None),
    ],
)
def test_in_a_group_only_what_is_addressed_to_bob_is_read(written, alone, in_a_group):
    found = [read(message("1", group=group, text=written)) for group in (False, True)]
    assert [one and one.text for one in found] == [alone, in_a_group]


def test_a_reply_is_addressed_to_the_one_whom_it_answers():
    to_bob, to_ada = (read(message("1", group=True, text="yes", reply_to_message={"from": to})) for to in (ME, user(2)))
    assert (to_bob.text, to_bob.direct, to_bob.sender, to_ada) == ("yes", False, "1", None)


@pytest.mark.parametrize(
    "odd",
    [
        {"from": ME},
        {"from": None},
        {"sender_chat": {"id": -4001}},
        {"chat": {"id": -5, "type": "channel"}},
        {"text": None, "pinned_message": {"text": "yes"}},
    ],
)
def test_bots_anonymous_admins_channels_and_notices_are_nobody(odd):
    assert read(message("1", text="@Crew_Bot yes") | odd) is None


def test_a_topic_is_a_chat_of_its_own_and_a_chain_of_replies_is_not():
    chain = message("1", group=True, text="/bob hi", message_thread_id=7)
    assert (read(chain).chat, read(chain | {"is_topic_message": True}).chat) == ("-4001", "-4001_7")


def test_another_bots_message_of_the_same_number_is_another_message():
    assert read(message("1", text="a")).key != read(message("1", text="a"), me=ME | {"id": 2}).key


def test_an_album_is_one_message_with_the_largest_size_of_each_photo():
    sizes = [{"file_id": str(side), "width": side, "height": side} for side in (90, 1280, 320)]
    parts = [message("1", group=True, message_id=number, photo=sizes) for number in (4, 5)]
    found = read(parts[0], parts[1] | {"caption": "@Crew_Bot this", "caption_entities": [{"url": "https://a.example"}]})
    assert found.text == "this\nhttps://a.example"
    assert [(one.name, one.fetch(1)) for one in found.attachments] == [("photo-4.jpg", "1280"), ("photo-5.jpg", "1280")]


@pytest.mark.parametrize("kind", ["voice", "video", "video_note", "sticker", "animation", "location"])
def test_what_bob_cannot_read_is_named(kind):
    assert kind.partition("_")[0] in read(message("1", **{kind: {"file_id": "f"}})).unreadable


def test_a_name_pings_nobody_and_code_and_addresses_stay_whole():
    kept = "ada@example.org https://example.org/@ada"
    (piece,) = pieces(f"@ada (@bea) @**cy** https://@di [@ed](tg://user?id=1) `@fay` {kept}", markup.STYLE)
    assert not telegram_html.read(piece.text, "HTML").pings
    assert not telegram_html.read(markup.unpinged(piece.plain), None).pings
    assert piece.text.endswith(f"<code>@fay</code> {kept}")


def test_the_limit_counts_utf_16_units():
    assert [len(pieces("😀" * 2048 + more, markup.STYLE)) for more in ("", "a")] == [1, 2]


SIGNS = [*"*_`<>&\"' \n@", "**", "\n> ", "\n```\n", "[a](https://a.example/'\"<&)", "@ada" * 300, "😀" * 700]


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(SIGNS), min_size=10, max_size=40).map("".join))
def test_telegram_takes_every_piece_in_both_forms(markdown):
    for piece in pieces(markdown, markup.STYLE):
        assert not telegram_html.read(piece.text, "HTML").pings
        assert not telegram_html.read(markup.unpinged(piece.plain), None).pings


@pytest.mark.slow
def test_only_connecting_loads_aiogram():
    modules = "bobcrew.channels.messaging.channel, bobcrew.channels.checkups, bobcrew.channels.telegram.guide"
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)"], text=True)
    assert "aiogram" not in loaded.split()
