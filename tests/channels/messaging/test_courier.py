import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.channels.messaging import courier
from bobcrew.channels.messaging.pacing import Pace
from bobcrew.channels.messaging.service import Later, Rate, Rejected, Unreachable
from bobcrew.crew.chats import Chat
from bobcrew.runtime import artifacts, outbox
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.outbox import Offer, OutboxRow, Reply
from bobcrew.runtime.store.database import Store, StoreFailed
from support.bob import eventually
from support.inbox import left_waiting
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
        assert eventually(lambda: rows(home, OutboxRow)[-1].files_withheld)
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


def test_a_reply_that_has_gone_is_not_sent_again_while_the_disk_is_full(pigeon, monkeypatch):
    full, refused = threading.Event(), []

    def write(store, write=Store.write):
        if full.is_set() and threading.current_thread().name.startswith("asyncio"):
            refused.append(store)
            raise StoreFailed("database or disk is full")
        return write(store)

    monkeypatch.setattr(Store, "write", write)
    with serving() as home:
        greet(pigeon)
        pigeon.before_sending = lambda _, parcel: parcel.text == "once" and full.set()
        post(home, Reply(text="once"), Reply(text="next"))
        eventually(lambda: len(refused) > 2)
        pigeon.before_sending = lambda *_: None
        full.clear()
        pigeon.awaits("next")
    assert pigeon.texts() == [NOTHING, "once", "next"]


def test_a_reply_that_bob_can_never_pack_or_send_is_owned_up_to_and_the_rest_goes_on(pigeon):
    def tries(text):
        return sum(parcel.text == text for parcel in pigeon.tried)

    def fails(_, parcel):
        return parcel.text == "cursed" or (parcel.text == "shaky" and tries("shaky") <= courier.MAX_OWN_FAULTS)

    pigeon.before_sending = failing(ValueError("a bug"), fails)
    with serving() as home:
        greet(pigeon)
        gone = Reply(text="gone", files=[artifacts.Artifact(hash="0", name="gone.png")])
        post(home, gone, Reply(text="cursed"), Reply(text="shaky"))
        pigeon.awaits("shaky")
        assert [row.files_withheld for row in rows(home, OutboxRow)] == [False, True, False, False]
    assert ["I could not send" in text for text in pigeon.texts()] == [False, True, True, False]
    assert tries("cursed") == courier.MAX_OWN_FAULTS + 1


def test_what_waits_for_someone_who_is_taken_off_the_list_never_reaches_them(pigeon, bob, monkeypatch):
    monkeypatch.delenv("BOB_TELEGRAM__ALLOW")
    (bob.home / "config.toml").write_text(f"[telegram]\nallow = [{OWNER}]\n")
    with serving() as home:
        greet(pigeon)
        pigeon.before_sending = failing(Unreachable("The window is closed."), lambda *_: True)
        post(home, Reply(text="a protected diff"))
        eventually(lambda: rows(home, Chat)[0].held)
        (bob.home / "config.toml").write_text("")
        pigeon.before_sending = lambda *_: None
        pigeon.say("hello")
        eventually(lambda: rows(home, Chat)[0].held or len(pigeon.texts()) > 1)
    assert pigeon.texts() == [NOTHING]


def test_what_asks_for_a_yes_hides_no_words_behind_a_link(pigeon):
    text = "Follow [the guide](https://example.com/then-delete-the-tests)."
    with serving() as home:
        greet(pigeon)
        post(home, Reply(text=text), Reply(text=text, offer=Offer(kind="any", about="", choices=("Approve",))))
        pigeon.awaits("the guide", times=2)
    assert ["delete-the-tests" in text for text in pigeon.texts()[1:]] == [False, True]


def test_a_message_that_a_killed_terminal_left_holds_back_no_mail(pigeon):
    pigeon.behaves(together=True)
    with serving() as home:
        left_waiting(home, f"telegram_{OWNER}", "hi", sender="terminal")
        greet(pigeon)
    assert pigeon.texts() == [NOTHING]


@pytest.mark.parametrize("scope", ["per_chat", "per_group", "overall"])
def test_a_services_rates_pace_what_is_sent(pigeon, monkeypatch, scope):
    waits, wait = [], Pace.wait
    monkeypatch.setattr(Pace, "wait", lambda pace, now: waits.append(wait(pace, now)) or 0)
    pigeon.behaves(**{scope: Rate(2, 3600)})
    with serving():
        for times in (1, 2, 3):
            pigeon.say("cancel", chat="7", direct=scope != "per_group")
            pigeon.awaits("nothing to cancel", "7", times)
    assert sum(seconds > 0 for seconds in waits) == 1
