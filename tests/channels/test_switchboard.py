import re
import threading

import pytest

from bobcrew.channels import switchboard
from bobcrew.crew import rooms
from bobcrew.runtime import leases, outbox
from bobcrew.runtime.inbox import Message
from bobcrew.runtime.jobs import records
from bobcrew.runtime.store.database import StoreFailed
from support.bob import eventually
from support.model_server import Refusal, When
from support.pigeon import GUEST, OWNER
from support.services import rows, serving

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("home")]


def test_a_slow_room_holds_up_its_own_later_messages_and_no_other_room(model, pigeon):
    released = threading.Event()
    model.script(When("good morning", lambda _: released.wait(60) and "slow"), When("good evening", "quick"))
    with serving():
        pigeon.say("good morning")
        pigeon.say("cancel")
        pigeon.say("good evening", GUEST)
        pigeon.awaits("quick", GUEST)
        assert pigeon.texts() == []
        released.set()
        pigeon.awaits("nothing to cancel")
    assert pigeon.texts() == ["slow", "There is nothing to cancel."]


def test_more_rooms_than_it_takes_at_once_get_every_reply_once_and_in_order(pigeon, monkeypatch):
    monkeypatch.setattr(switchboard, "MAX_ROOMS_AT_ONCE", 3)
    chats = [f"chat{number}" for number in range(6)]
    with serving():
        for number in range(3):
            for chat in chats:
                pigeon.say(f"remind me in {number + 2} hours to call no{number}", chat=chat)
        for chat in chats:
            pigeon.awaits("no2", chat)
    assert {"".join(re.findall(r"no(\d)", " ".join(pigeon.texts(chat)))) for chat in chats} == {"012"}


def test_a_failure_is_told_in_the_chat_and_the_next_message_is_answered(model, pigeon):
    model.script(Refusal(401), "Hello again.")
    with serving() as home:
        pigeon.say("hello")
        pigeon.say("hello")
        pigeon.awaits("Hello again.")
        assert "rejected the key" in pigeon.texts()[0]
        assert rows(home, Message)[0].outcome["exit_code"] == 1


def test_a_room_that_another_process_holds_is_answered_once_it_is_let_go(pigeon):
    with serving() as home:
        with leases.hold(home.store, rooms.key(f"telegram_{OWNER}")):
            pigeon.say("cancel")
            pigeon.say("cancel", GUEST)
            pigeon.awaits("nothing to cancel", GUEST)
            assert pigeon.texts() == []
        pigeon.awaits("nothing to cancel")


@pytest.mark.both_databases
def test_a_job_that_ended_while_bob_was_down_is_told_and_put_to_review(pigeon):
    with serving():
        pigeon.say("build a small minecraft well, you choose the rest")
        pigeon.awaits("Shall I go ahead?")
        pigeon.say("yes")
        pigeon.awaits("Starting now.")
    with serving() as home:
        with home.store.write() as session:
            records.finish(session, records.unfinished(session)[0], records.Result(ok=True, report="Built."))
        pigeon.awaits("Are you happy with it?")
    assert pigeon.texts()[-2] == "Built."


def test_a_second_serve_stands_by_and_takes_over(pigeon, caplog):
    caplog.set_level("INFO", "bobcrew")
    first, second = serving(), serving()
    first.__enter__()
    pigeon.say("cancel")
    pigeon.awaits("nothing to cancel")
    with second:
        eventually(lambda: "stands by" in caplog.text)
        assert pigeon.logins == 1
        first.__exit__(None, None, None)
        pigeon.say("cancel")
        pigeon.awaits("nothing to cancel", times=2)
    assert (pigeon.logins, len(pigeon.texts())) == (2, 2)


def test_a_channel_without_its_library_says_so_and_costs_the_others_nothing(pigeon, monkeypatch, caplog):
    from bobcrew.channels import catalog

    def connect(settings, channel):
        return pigeon.connect() if channel == "telegram" else catalog.require_library(channel)

    def import_module(_):
        raise ModuleNotFoundError(name="discord")

    monkeypatch.setenv("BOB_DISCORD__TOKEN", "a-discord-token")
    monkeypatch.setattr(catalog, "connect", connect)
    monkeypatch.setattr(catalog, "import_module", import_module)
    with serving():
        eventually(lambda: 'pip install ".[discord]"' in caplog.text)
        pigeon.say("cancel")
        pigeon.awaits("nothing to cancel")


def test_a_message_that_was_acted_on_but_not_answered_when_the_store_failed_is_owned_up_to(pigeon, monkeypatch):
    def route(sitting):
        sitting.settle()
        raise StoreFailed("database or disk is full")

    monkeypatch.setattr(switchboard, "AFTER_A_FAULT_SECONDS", 0)
    monkeypatch.setattr("bobcrew.crew.routing.route", route)
    with serving():
        pigeon.say("q1 approve")
        pigeon.awaits("I was stopped")
    assert len(pigeon.texts()) == 1


def test_the_terminal_reads_along_in_a_chats_room_and_takes_nothing_from_the_chat(pigeon, bob, home):
    room = f"telegram_{GUEST}"
    with serving():
        pigeon.say("cancel", GUEST)
        pigeon.awaits("nothing to cancel", GUEST)
    with home.store.write() as session:
        outbox.post(session, room, outbox.Reply(text="Your castle is built."))
    shown = bob.text("say", "what's waiting?", "--room", room).out
    assert (shown.count("Your castle"), shown.count("Guests may read"), "nothing to cancel" in shown) == (1, 1, False)
    with serving():
        pigeon.awaits("Your castle is built.", GUEST)


@pytest.mark.parametrize(("most", "at_once"), [(1, False), (2, True)])
def test_a_room_past_the_limit_waits_its_turn(model, pigeon, monkeypatch, most, at_once):
    monkeypatch.setattr(switchboard, "MAX_ROOMS_AT_ONCE", most)
    released, looks, may_take = threading.Event(), [], switchboard.Switchboard._may_take

    def noting(board, origin):
        taken = may_take(board, origin)
        if origin.endswith(GUEST):
            looks.append(taken)
        return taken

    monkeypatch.setattr(switchboard.Switchboard, "_may_take", noting)
    model.script(When("good morning", lambda _: released.wait(60) and "slow"), When("good evening", "quick"))
    with serving():
        pigeon.say("good morning")
        eventually(lambda: model.requests)
        pigeon.say("good evening", GUEST)
        assert eventually(lambda: looks)[0] == at_once
        released.set()
        eventually(lambda: len(pigeon.sent) == 2)
