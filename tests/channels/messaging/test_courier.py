import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.channels.messaging.pacing import Pace
from bobcrew.channels.messaging.service import Later, Rate, Rejected, Unreachable
from bobcrew.crew.chats import Chat
from bobcrew.runtime import artifacts, outbox
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.outbox import Offer, OutboxRow, Reply
from support.bob import eventually
from support.pigeon import GUEST, OWNER
from support.services import rows, serving

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("home")]

NOTHING = "There is nothing to cancel."


def post(home, *replies, to=OWNER):
    with home.store.write() as session:
        for reply in replies:
            outbox.post(session, f"telegram_{to}", reply)


def greet(pigeon, *senders):
    for sender in senders or [OWNER]:
        pigeon.say("cancel", sender)
        pigeon.awaits(NOTHING, sender)


def failing(error, when):
    def before_sending(chat, parcel):
        if when(chat, parcel):
            raise error

    return before_sending


def test_a_long_reply_goes_on_after_a_restart_from_the_part_that_failed(pigeon):
    words = [f"word{number}" for number in range(250)]
    with serving() as home:
        greet(pigeon)
        pigeon.before_sending = failing(BobError("down"), lambda *_: len(pigeon.sent) == 2)
        post(home, Reply(text=" ".join(words)), Reply(text="last"))
        eventually(lambda: len(pigeon.tried) > 3)
    stuck, pigeon.before_sending = pigeon.tried[-1], lambda *_: None
    with serving():
        pigeon.awaits("last")
    assert " ".join(pigeon.texts()[1:]).split() == [*words, "last"]
    keys = [parcel.key for _, parcel in pigeon.sent]
    assert (keys[2], len(set(keys))) == (stuck.key, len(keys))


@pytest.mark.parametrize("error", [BobError("down"), Later("slow down", seconds=600), ValueError("1:a-pigeons-token")])
def test_a_chat_that_fails_holds_up_no_other(pigeon, error, caplog):
    pigeon.before_sending = failing(error, lambda chat, _: chat.id == OWNER)
    with serving() as home:
        pigeon.say("cancel")
        eventually(lambda: pigeon.tried)
        greet(pigeon, GUEST)
        assert not rows(home, OutboxRow)[0].delivered
    assert isinstance(error, Later) == (len(pigeon.tried) == 2 and not caplog.text)
    assert "pigeons-token" not in caplog.text + "".join(log.read_text() for log in home.path.glob("logs/*"))


def test_replies_to_a_chat_that_cannot_be_reached_wait_until_it_writes(pigeon, bob):
    with serving() as home:
        greet(pigeon)
        pigeon.before_sending = failing(Unreachable("They have blocked Bob."), lambda *_: True)
        post(home, Reply(text="first"), Reply(text="second"))
        eventually(lambda: rows(home, Chat)[0].held)
        assert "blocked Bob" in {one["name"]: one for one in bob("doctor", code=None)["checks"]}["telegram"]["detail"]
        pigeon.before_sending = lambda *_: None
        pigeon.say("cancel")
        pigeon.awaits(NOTHING, times=2)
    assert (pigeon.texts(), len(pigeon.tried)) == ([NOTHING, "first", "second", NOTHING], 5)


def test_a_file_that_is_refused_or_too_large_is_named_and_the_rest_goes_on(pigeon):
    pigeon.before_sending = failing(Rejected("No such type."), lambda _, p: p.files and p.files[0].name == "odd.bin")
    sizes = {"odd.bin": 1, "fits.png": 1000, "large.zip": 1001}
    with serving() as home:
        greet(pigeon)
        post(
            home, Reply(text="Built.", files=[artifacts.keep(home.store, name, bytes(n)) for name, n in sizes.items()])
        )
        pigeon.awaits("too large")
    told = " ".join(pigeon.texts())
    assert ("odd.bin" in told, "No such type." in told, "large.zip" in told, "Built." in told) == (True,) * 4
    assert [(file.name, file.is_picture) for _, one in pigeon.sent for file in one.files] == [("fits.png", True)]


def test_buttons_are_on_the_last_part_and_only_if_all_fit(pigeon):
    def offer(count):
        return Offer(kind="any", about="", choices=tuple("abcd"[:count]))

    with serving() as home:
        greet(pigeon)
        post(home, Reply(text="word " * 200, offer=offer(3)), Reply(bot="coder", text="four", offer=offer(4)))
        pigeon.awaits("four")
    counts = [len(parcel.buttons) for _, parcel in pigeon.sent]
    assert (counts[-2:], any(counts[:-2])) == ([3, 0], False)
    assert pigeon.texts()[-1].split() == ["Coder", "four"]


def test_a_yes_that_overtakes_the_services_receipt_still_counts(pigeon):
    said = threading.Event()

    def answer_at_once(_, parcel):
        if parcel.buttons:
            threading.Thread(target=lambda: said.set() or pigeon.say("yes")).start()
            said.wait()

    pigeon.before_sending = answer_at_once
    with serving():
        pigeon.say("build a small minecraft well, you choose the rest")
        pigeon.awaits("Starting now.")


@given(st.integers(1, 5), st.lists(st.integers(0, 4), max_size=30))
def test_no_window_holds_more_than_the_rate_and_nothing_waits_needlessly(count, gaps):
    pace, now, turns = Pace(Rate(count, 5)), 0, []
    for gap in gaps:
        now += gap
        wait = pace.wait(now)
        assert not wait or now + wait == turns[-count] + 5
        turns.append(now + wait)
    assert all(later - earlier >= 5 for earlier, later in zip(turns, turns[count:], strict=False))
