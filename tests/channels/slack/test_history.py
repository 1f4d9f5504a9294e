from decimal import Decimal

import pytest

from bobcrew.runtime.errors import BobError
from support.services.slack.strict import CHANNEL

pytestmark = pytest.mark.slow


@pytest.fixture
def read(logged_in):
    from bobcrew.channels.slack import history

    def texts(since="0", threads=()):
        posts, _ = logged_in(lambda service: history.after(service.api, CHANNEL, Decimal(since), threads))
        return [post.text for post in posts]

    return texts


@pytest.mark.parametrize(("written", "first"), [(1000, 0), (1001, 1)])
def test_the_latest_thousand_messages_are_read_oldest_first(slack, read, caplog, written, first):
    for number in range(written):
        slack.write(CHANNEL, text=str(number))
    assert read() == [str(number) for number in range(first, written)]
    assert ("over 1000 new messages" in caplog.text) == bool(first)


@pytest.mark.parametrize(("threads", "first"), [(50, 0), (51, 1)])
def test_the_fifty_latest_threads_are_read(slack, read, caplog, threads, first):
    roots = [slack.write(CHANNEL, text="old")["ts"] for _ in range(threads)]
    for number, root in enumerate(roots):
        slack.write(CHANNEL, text=str(number), thread_ts=root)
    assert read(roots[-1]) == [str(number) for number in range(first, threads)]
    assert ("over 50 threads" in caplog.text) == bool(first)


def test_a_thread_of_bobs_is_read_though_it_began_long_ago_or_is_gone(slack, read):
    root, *_, last = (slack.write(CHANNEL, text="old")["ts"] for _ in range(300))
    slack.write(CHANNEL, text="new", thread_ts=root)
    assert read(last, ["1.000000", root]) == ["new"]
    assert slack.calls.count("conversations.history") == 1


@pytest.mark.parametrize(("others", "has_channel"), [(198, True), (199, False)])
def test_two_hundred_conversations_are_read_the_known_ones_first(slack, logged_in, others, has_channel):
    from bobcrew.channels.slack import history

    slack.messages.update({f"D{number}": [] for number in range(others)})
    found = logged_in(lambda service: history.conversations(service.api, ["DKNOWN"]))
    assert (found[0], len(found), CHANNEL in found) == ("DKNOWN", 200, has_channel)


def test_a_call_is_given_up_at_its_seventh_failure(slack, read, monkeypatch):
    monkeypatch.setattr("bobcrew.channels.retrying.FIRST_WAIT_SECONDS", 0.001)
    slack.write(CHANNEL, text="new")
    slack.scripted["conversations.history"] = [{"status": 500}] * 6
    assert read() == ["new"]
    slack.scripted["conversations.history"] = [{"status": 500}] * 7
    with pytest.raises(BobError, match="HTTP 500"):
        read()
