"""What every chat channel does, through its real client library."""

import io
import json
import logging
import re

import pytest
from PIL import Image

from bobcrew.crew import chats
from bobcrew.runtime import artifacts, outbox
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs.records import Job
from bobcrew.runtime.outbox import OutboxRow, Reply
from support.bob import eventually
from support.services import peers, rows, serving

pytestmark = pytest.mark.slow

NOTHING = "There is nothing to cancel."
WELL = "build a small minecraft well"


def every(*abilities, repeats=(pytest.mark.long,)):
    """The peers that can. CI runs the first of each channel, as the others get the marks of `repeats`."""
    able = [peer for peer in peers() if set(abilities) <= peer.can]
    first = {peer.channel: peer for peer in reversed(able)}.values()
    cases = [pytest.param(p, id=p.__name__, marks=[*p.marks, *(() if p in first else repeats)]) for p in able]
    return pytest.mark.parametrize("peer", cases, indirect=True)


@pytest.fixture
def peer(request, home, bob, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "bobcrew")
    monkeypatch.setattr("bobcrew.channels.retrying.FIRST_WAIT_SECONDS", 0.1)
    with request.param() as running:
        prefix = f"BOB_{running.channel.upper()}__"
        people = {f"{prefix}ALLOW": json.dumps([running.owner]), f"{prefix}GUESTS": json.dumps([running.guest])}
        for name, value in {**running.variables, **people}.items():
            monkeypatch.setenv(name, str(value))
        yield running
    assert not running.faults
    logged = "\n".join(record.getMessage() for record in caplog.get_records("call"))
    assert "fault of its own" not in logged
    assert not [secret for secret in running.secrets if secret in logged]


def post(home, peer, reply):
    with home.store.write() as session:
        outbox.post(session, chats.with_person(session, peer.channel, peer.owner).room, reply)


def all_sent(home):
    eventually(lambda: all(row.handled for row in rows(home, Message)))
    eventually(lambda: all(row.delivered for row in rows(home, OutboxRow)))


@every(repeats=())
def test_an_owner_is_answered_and_a_stranger_gets_one_code_until_it_is_approved(peer, bob, model, monkeypatch):
    monkeypatch.setenv(f"BOB_{peer.channel.upper()}__PAIRING", "true")
    with serving() as home:
        peer.say(peer.stranger, "my secret plan")
        code = re.search(r"code is (\w+)", peer.awaits(peer.stranger, "pairing code").text)[1]
        peer.say(peer.stranger, "hello?")
        peer.say(peer.owner, "cancel")
        peer.awaits(peer.owner, NOTHING)
        assert ([row.text for row in rows(home, Message)], model.requests) == (["cancel"], [])
        assert len(peer.heard(peer.stranger)) == 1
        bob("channel", "approve", code, "--as", "guest")
        peer.awaits(peer.stranger, "let in as a guest")
        peer.say(peer.stranger, "cancel")
        peer.awaits(peer.stranger, NOTHING)
        assert (rows(home, Message)[0].role, rows(home, Message)[-1].role) == ("owner", "guest")


@every("redelivery")
def test_a_message_is_handled_once_however_often_it_is_delivered(peer):
    with serving() as home:
        first = peer.say(peer.owner, "cancel")
        peer.awaits(peer.owner, NOTHING)
        peer.redeliver(first)
        all_sent(home)
    with serving() as home:
        peer.redeliver(first)
        peer.say(peer.owner, "/help")
        peer.awaits(peer.owner, "Say what you want built")
        all_sent(home)
        assert (len(rows(home, Message)), peer.said(peer.owner).count(NOTHING)) == (1, 1)


@every("forgery")
def test_a_forged_message_is_neither_stored_nor_answered(peer):
    with serving() as home:
        peer.say(peer.owner, "cancel")
        peer.awaits(peer.owner, NOTHING)
        peer.forge(peer.owner, WELL)
        peer.say(peer.owner, "cancel")
        peer.awaits(peer.owner, NOTHING, 2)
        assert ([row.text for row in rows(home, Message)], len(peer.heard(peer.owner))) == (["cancel"] * 2, 2)


@every("backlog")
def test_what_was_said_while_bob_was_down_is_answered_in_order(peer):
    with serving() as home:
        peer.say(peer.owner, "cancel")
        peer.awaits(peer.owner, NOTHING)
        all_sent(home)
    for text in ("remember that the gate is blue", "cancel"):
        peer.say(peer.owner, text)
    with serving():
        peer.awaits(peer.owner, NOTHING, 2)
    assert re.fullmatch(rf"{NOTHING}.*gate is blue.*{NOTHING}\s*", peer.said(peer.owner), re.DOTALL)


@every("limits")
def test_a_reply_outlasts_http_429_and_an_outage(peer):
    with serving() as home:
        peer.throttle(1)
        peer.say(peer.owner, "cancel")
        peer.awaits(peer.owner, NOTHING)
        all_sent(home)
        assert peer.refused == 1
        peer.outage = True
        for text in ("first", "second"):
            post(home, peer, Reply(text=text))
        eventually(lambda: peer.refused > 2)
        peer.outage = False
        peer.awaits(peer.owner, "second")
        all_sent(home)
    assert peer.said(peer.owner).split() == [*NOTHING.split(), "first", "second"]


@every()
def test_a_reply_of_10_000_characters_arrives_whole_with_its_code_and_pings_nobody(peer):
    words = [f"wörd{number}" for number in range(700)]
    code = [f"if a_{number} < b * 2 & c: pass" for number in range(170)]
    odd = "@everyone @here <!channel> <@1> <b>a_b_c</b> 2 * 3 & 4"
    text = "\n\n".join([f"**Mind this.** {odd}", " ".join(words), "```python\n" + "\n".join(code) + "\n```", "The end"])
    assert len(text) > 10_000
    with serving() as home:
        peer.say(peer.owner, "cancel")
        peer.awaits(peer.owner, NOTHING)
        post(home, peer, Reply(text=text))
        peer.awaits(peer.owner, "The end")
    heard = peer.heard(peer.owner)[1:]
    read = re.sub("[\u200b\u2060]", "", "\n".join(one.text for one in heard))
    assert (re.findall(r"wörd\d+", read), re.findall(r"if a_.*pass", read)) == (words, code)
    assert odd in read
    if "markup" in peer.can:
        assert [line for one in heard for block in one.blocks for line in block.strip("\n").splitlines()] == code
        assert (heard[0].bold, any(one.pings for one in heard)) == (["Mind this."], False)


@every("files")
def test_pictures_and_files_go_both_ways_as_such(peer):
    Image.new("RGB", (40, 30), "red").save(picture := io.BytesIO(), "PNG")
    prices = "item,price\nrye,4 €\n".encode()
    with serving() as home:
        peer.send_file(peer.owner, "prices.csv", prices, "cancel")
        received = eventually(lambda: rows(home, Message))[0]
        assert [(one.name, artifacts.read(home.store, one)) for one in received.attached] == [("prices.csv", prices)]
        assert received.text == "cancel"
        all_sent(home)
        files = {"well.png": picture.getvalue(), "well.schem": b"\x1f\x8b\0blocks"}
        post(home, peer, Reply(text="Built.", files=[artifacts.keep(home.store, *file) for file in files.items()]))
        peer.awaits(peer.owner, "Built.")
    assert [data for one in peer.heard(peer.owner) for data in one.pictures] == [files["well.png"]]
    assert [file for one in peer.heard(peer.owner) for file in one.files.items()] == [
        ("well.schem", files["well.schem"])
    ]


@every("voice")
def test_a_voice_note_is_declined(peer):
    with serving() as home:
        peer.send_voice(peer.owner)
        peer.awaits(peer.owner, "I cannot read")
        assert not rows(home, Message)


@every("buttons")
def test_a_button_approves_only_the_brief_that_it_was_shown_with(peer):
    with serving() as home:
        peer.say(peer.owner, f"{WELL}, you choose the rest")
        old = peer.awaits(peer.owner, "Shall I go ahead?").buttons
        peer.say(peer.owner, "make it brick")
        new = peer.awaits(peer.owner, "Shall I go ahead?", 2).buttons
        assert list(new) == ["Approve", "Change", "Cancel"]
        peer.press(peer.owner, old["Approve"])
        peer.awaits(peer.owner, "changed or settled")
        assert not rows(home, Job)
        peer.press(peer.owner, new["Approve"])
        peer.awaits(peer.owner, "Starting now.")
        assert [(job.detached, "brick" in job.title) for job in rows(home, Job)] == [(True, True)]


@every("groups")
def test_in_a_group_each_sender_has_their_own_role_and_a_stranger_gets_nothing(peer):
    with serving() as home:
        for sender in (peer.stranger, peer.guest, peer.owner):
            peer.say(sender, "cancel", group=True)
        peer.awaits(peer.GROUP, NOTHING, 2)
        assert [(row.role, row.text) for row in rows(home, Message)] == [("guest", "cancel"), ("owner", "cancel")]
        assert (len(peer.heard(peer.GROUP)), peer.heard(peer.stranger)) == (2, [])


@every("limits", "processes")
def test_sigkill_between_receiving_and_sending_loses_nothing(peer, bob, home):
    peer.outage = True
    running = bob.start("serve")
    peer.say(peer.owner, "cancel")
    eventually(lambda: peer.refused)
    running.kill()
    printed = "".join(running.communicate())
    peer.outage = False
    with serving():
        peer.awaits(peer.owner, NOTHING)
        all_sent(home)
    assert (len(rows(home, Message)), len(peer.heard(peer.owner))) == (1, 1)
    assert not [secret for secret in peer.secrets if secret in printed]


@every("limits")
def test_the_doctor_logs_in(peer, bob):
    checks = {check["name"]: check for check in bob("doctor", code=None)["checks"]}
    assert checks[peer.channel]["status"] == "ok", checks[peer.channel]
