import time

import pytest

from bobcrew.channels.messaging.reception import Reception
from bobcrew.runtime.errors import BobError
from support.bob import eventually
from support.services import serving
from support.services.slack import SlackEvents, SlackSocket
from support.services.slack.strict import CHANNEL

pytestmark = pytest.mark.slow

NOTHING = "There is nothing to cancel."
both_ways = pytest.mark.parametrize("slack", [SlackSocket, SlackEvents], indirect=True)


def note(word):
    return f"remember that {word}"


def greet(slack):
    """After this, the owner's messages come as events and not from the history."""
    slack.awaits_bob()
    first = slack.say(slack.owner, "cancel")
    eventually(lambda: first in slack.acknowledged)
    slack.awaits(slack.owner, NOTHING)
    eventually(lambda: slack.calls.count("conversations.history") >= 2)


@both_ways
def test_a_slow_file_is_acknowledged_only_once_stored_and_its_redeliveries_do_no_harm(slack, stored):
    with serving():
        greet(slack)
        slack.slow_files, slack.patience = True, 0.1
        sent = slack.send_file(slack.owner, "logo.svg", b"<svg/>", note("one"))
        slack.say(slack.owner, note("two"))
        eventually(lambda: slack.timed_out.count(sent) >= 3)
        assert (sent in slack.acknowledged, stored()) == (False, ["cancel"])
        slack.slow_files, slack.patience = False, 30
        slack.redeliver(sent)
        assert note("one") in stored()
        eventually(lambda: note("two") in stored())
    assert (stored(), slack.calls.count("download")) == (["cancel", note("one"), note("two")], 1)


@both_ways
def test_what_cannot_be_stored_is_not_acknowledged_and_is_taken_later(slack, stored, monkeypatch, caplog):
    async def full(*_):
        raise BobError("The disk is full.")

    with serving():
        greet(slack)
        with monkeypatch.context() as patch:
            patch.setattr(Reception, "receive", full)
            slack.patience = 0.1
            sent = slack.say(slack.owner, note("one"))
            eventually(lambda: sent in slack.given_up and "The disk is full." in caplog.text)
        eventually(lambda: stored() == ["cancel", note("one")])
    assert sent not in slack.acknowledged


def test_each_mention_is_one_message_and_is_answered_in_its_own_thread(slack, stored):
    with serving():
        greet(slack)
        slack.deliver(slack.event(slack.write(CHANNEL, user=slack.owner, text="not for Bob")))
        first = slack.say(slack.owner, "build a small minecraft well, you choose the rest", group=True)["event"]["ts"]
        second = slack.say(slack.owner, "cancel", group=True)["event"]["ts"]
        slack.awaits(slack.GROUP, NOTHING)
        slack.press(slack.owner, slack.awaits(slack.GROUP, "Shall I go ahead?").buttons["Approve"])
        slack.awaits(slack.GROUP, "Starting now.")
    sent = [(thread, heard) for where, thread, heard in slack.sent if where == CHANNEL]
    assert [heard.text for thread, heard in sent if thread == second] == [NOTHING]
    shown = [(bool(heard.pictures), bool(heard.buttons)) for thread, heard in sent if thread == first]
    assert shown.index((True, False)) < shown.index((False, True))
    assert (stored().count("cancel"), "not for Bob" in stored(), len(shown)) == (2, False, len(sent) - 1)


def test_a_direct_message_is_answered_where_it_was_written(slack):
    with serving():
        greet(slack)
        root = slack.messages[slack.direct(slack.owner)][0]["ts"]
        slack.say(slack.owner, "cancel", thread_ts=root)
        slack.awaits(slack.owner, NOTHING, 2)
        slack.say(slack.owner, "cancel")
        slack.awaits(slack.owner, NOTHING, 3)
    assert [thread for _, thread, _ in slack.sent] == [None, root, None]


@both_ways
def test_what_slack_gave_up_on_comes_before_what_is_new_even_while_the_history_fails(slack, stored):
    with serving():
        greet(slack)
        root = slack.say(slack.owner, "cancel", group=True)["event"]["ts"]
        slack.awaits(slack.GROUP, NOTHING)
    direct = slack.messages[slack.direct(slack.owner)][0]["ts"]
    slack.say(slack.owner, note("one"))
    slack.say(slack.owner, note("two"), thread_ts=direct)
    slack.say(slack.owner, note("in a thread"), group=True, thread_ts=root)
    last = slack.say(slack.owner, note("three"))
    eventually(lambda: last in slack.given_up)
    slack.scripted["conversations.history"] = [{"status": 429, "headers": {"Retry-After": "0"}}, {"status": 500}] * 2
    with serving():
        slack.awaits_bob()
        slack.say(slack.owner, note("four"))
        eventually(lambda: len(stored()) == 7)
    ordered = [text for text in stored()[2:] if text != note("in a thread")]
    assert ordered == [note(word) for word in ("one", "two", "three", "four")]


def test_a_first_start_reads_five_minutes_back_and_a_later_one_seven_days(slack, stored, monkeypatch):
    direct, week = slack.direct(slack.owner), 7 * 24 * 3600
    for age in (301, 240):
        slack.write(direct, user=slack.owner, text=note(f"{age} s"), age=age)
    with serving():
        eventually(stored)
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + 2 * week)
    for word, age in (("over a week", week + 2), ("under a week", week - 60)):
        slack.write(direct, user=slack.owner, text=note(word), age=age)
    with serving():
        eventually(lambda: len(stored()) > 1)
    assert stored() == [note("240 s"), note("under a week")]


def test_what_a_stranger_wrote_is_not_acted_on_once_they_are_let_in(slack, stored, monkeypatch):
    with serving():
        greet(slack)
        slack.say(slack.stranger, "hello")
        slack.awaits(slack.stranger, "pairing code")
        sent = slack.say(slack.stranger, note("I am in charge"))
        eventually(lambda: sent in slack.acknowledged)
    monkeypatch.setenv("BOB_SLACK__GUESTS", slack.stranger)
    with serving():
        slack.say(slack.stranger, "cancel")
        slack.awaits(slack.stranger, NOTHING)
    assert stored() == ["cancel", "cancel"]


@pytest.mark.parametrize("slack", [SlackEvents], indirect=True)
def test_what_came_while_a_tunnel_was_down_is_found(slack, stored, monkeypatch):
    monkeypatch.setattr("bobcrew.channels.slack.intake.SWEEP_SECONDS", 0.2)
    with serving():
        greet(slack)
        slack.cut_off = True
        slack.say(slack.owner, "cancel")
        slack.awaits(slack.owner, NOTHING, 2)
    assert stored() == ["cancel", "cancel"]


def test_the_socket_is_renewed_on_request_and_after_a_break_and_the_gap_is_read(slack, stored, caplog):
    with serving():
        greet(slack)
        slack.cut_off = True
        slack.say(slack.owner, "cancel")
        slack.run(slack.events.open[0].send_json({"type": "disconnect", "reason": "refresh_requested"}))
        slack.awaits(slack.owner, NOTHING, 2)
        assert "is down" not in caplog.text
        slack.say(slack.owner, "cancel")
        slack.run(slack.events.open[-1].close())
        slack.awaits(slack.owner, NOTHING, 3)
        assert (slack.events.opened, len(stored())) == (3, 3)
    eventually(lambda: not slack.events.open)
    assert "The connection to Slack broke." in caplog.text


def test_without_the_optional_scopes_bob_still_answers_and_says_what_it_cannot_read(slack, caplog):
    slack.scopes = [scope for scope in slack.scopes if scope.startswith(("im:", "chat:", "files:", "app_"))]
    with serving():
        slack.awaits_bob()
        slack.say(slack.owner, "cancel", group=True)
        slack.awaits(slack.GROUP, NOTHING)
    assert caplog.text.count("Give the app the scope channels:history") == 1


def test_while_the_history_stays_down_bob_answers_what_is_new_and_loses_nothing(slack, stored, monkeypatch):
    monkeypatch.setattr("bobcrew.channels.slack.history.MAX_FAILURES", 1)
    monkeypatch.setattr("bobcrew.channels.slack.intake.SWEEP_SECONDS", 0.2)
    slack.write(slack.direct(slack.owner), user=slack.owner, text=note("one"))
    slack.scripted["conversations.history"] = [{"status": 500}] * 10_000
    with serving():
        slack.awaits_bob()
        slack.say(slack.owner, "cancel")
        slack.awaits(slack.owner, NOTHING)
        slack.scripted.clear()
        eventually(lambda: len(stored()) > 1)
    assert stored() == ["cancel", note("one")]
