"""The channel and a worker, as `bob serve` runs them, on the simulated game."""

import logging
import threading
import time
from contextlib import contextmanager
from dataclasses import replace

import pytest
from sqlalchemy import select, update

from bobcrew.channels import retrying, serving
from bobcrew.channels.minecraft import channel, checkups, delivery, pending, wording
from bobcrew.runtime import leases
from bobcrew.runtime.home import open_home
from bobcrew.runtime.jobs import engine, hosts
from bobcrew.runtime.outbox import OutboxRow
from bobcrew.runtime.progress import Progress
from bobcrew.workshops import registry
from bobcrew.workshops.minecraft.placement import health, player, servers
from support.bob import eventually
from support.chat import Bot, configure

pytestmark = pytest.mark.slow
BUILT = {(0, 64, 0): "minecraft:stone", (1, 64, 0): "minecraft:bricks", (2, 64, 1): "minecraft:glass"}


@pytest.fixture
def bot(bob, monkeypatch, caplog):
    configure(bob.home)
    caplog.set_level(logging.INFO, "bobcrew")
    for module, name in ((channel, "POLL_SECONDS"), (engine, "POLL_SECONDS"), (retrying, "FIRST_WAIT_SECONDS")):
        monkeypatch.setattr(module, name, 0.03)
    made = Bot()
    monkeypatch.setattr(player, "joined", made.joined)
    return made


@contextmanager
def served(home):
    closing = threading.Event()
    worker = threading.Thread(target=engine.work, args=(home, registry.advance, lambda: None, closing))
    with serving.running(home, channel.configured(home)):
        worker.start()
        try:
            yield
        finally:
            closing.set()
            worker.join()


def ask(bot, name, reply, at="0,64,0"):
    bot.hears(name, f"!build hut --at {at}", "Build it?")
    return bot.hears(name, "yes", reply)


def is_all_delivered(home):
    with home.store.read() as session:
        return all(session.scalars(select(OutboxRow.delivered)))


def test_overwriting_is_settled_in_chat_and_each_undoes_only_their_own(bot, home):
    bot.game.set((0, 64, 0), "bookshelf")
    before = bot.game.blocks()
    with served(home):
        assert "1 bookshelf" in ask(bot, "Alex", "Go ahead?")
        bot.hears("Alex", "no", "Nothing was changed")
        ask(bot, "Alex", "Go ahead?")
        eventually(lambda: is_all_delivered(home))
        with home.store.write() as session:
            session.execute(update(OutboxRow).values(delivered=time.time() - pending.LAPSE_SECONDS - 1))
        bot.hears("Alex", "yes", "Go ahead?")
        assert bot.game.blocks() == before
        bot.hears("Alex", "yes", "!build undo")
        assert bot.game.blocks() == BUILT
        bot.hears("Olga", "!build undo", "nothing of yours to undo")
        bot.hears("Alex", "!build list", "hut.schem, at 0,64,0 (done)")
        bot.hears("Alex", "!build undo", "Undone.")
    assert bot.game.blocks() == before
    assert not [text for _, text in bot.whispers if "`" in text or "/" in text]


def test_an_offer_takes_no_build_of_bobs_for_a_hill_though_it_holds_plain_stone(bot, home):
    with served(home):
        ask(bot, "Alex", "Built.", at="-1,64,-4")
        assert "Site: -1,64,-4 to" in bot.hears("Alex", "!build hut", "Build it?")


def test_only_the_owner_allows_what_cannot_be_undone_and_others_can_move_away(bot, home):
    bot.game.set((0, 64, 0), "chest")
    with served(home):
        ask(bot, "Alex", wording.OWNER_ONLY)
        bot.hears("Alex", "yes", wording.OWNER_ONLY)
        assert "chest" in bot.game.block((0, 64, 0))
        bot.hears("Alex", "east 10", "Build it?")
        bot.hears("Alex", "yes", "Built.")
        ask(bot, "Olga", "all the same?")
        bot.hears("Olga", "yes", "Built.")
    assert bot.game.blocks() == BUILT | {(x + 10, y, z): state for (x, y, z), state in BUILT.items()}


def test_a_yes_is_not_guessed_at_when_a_question_and_an_offer_both_wait(bot, home):
    bot.game.set((0, 64, 0), "bookshelf")
    with serving.running(home, channel.configured(home)):
        ask(bot, "Alex", "Starting now")
        bot.hears("Alex", "!build hut --at 10,64,0", "Build it?")
    with served(home):
        eventually(lambda: "Go ahead?" in bot.whispers[-1][1])
        bot.hears("Alex", "yes", 'say "overwrite" or "no"')
        bot.hears("Alex", "overwrite", "Built.")
        assert bot.game.blocks() == BUILT
        bot.hears("Alex", "yes", "Built.")
    assert len(bot.game.blocks()) == 2 * len(BUILT)


def test_a_running_build_is_cancelled_and_resumed_and_the_terminal_shares_the_login(bot, home, bob):
    placing, release = threading.Event(), threading.Event()

    def hold(command):
        if "setblock" in command or "fill" in command:
            placing.set()
            release.wait(60)

    bot.game.before = hold
    with served(home):
        ask(bot, "Alex", "Starting now")
        assert placing.wait(60)
        bot.hears("Alex", "!build status", "%: ")
        bot.hears("Alex", "!build cancel", "Stopping")
        release.set()
        eventually(lambda: bob.jobs() == ["cancelled"])
        bot.hears("Alex", "!build resume", "Built.")
        assert bot.game.blocks() == BUILT
        bot.hears("Alex", "!build undo", "in 2 goes")
        eventually(lambda: bob.jobs() == ["done", "done", "done", "cancelled"])
        assert not bot.game.blocks()
        ran = bob("mc", "build", "hut.schem", "--server", "home", "--at", "10,64,0", "--yes")
    assert (ran["placed"], len(bot.game.blocks())) == (3, 3)
    assert "`bob serve` is logged in there" in ran.err


def test_it_stands_by_for_another_host_and_then_for_another_builder(bot, home, caplog):
    (server,) = servers.every(home)
    held = [hosts.HOST_LEASE + server.resource, server.resource]
    with home.store.write() as session:
        for name in held:
            session.add(leases.LeaseRow(resource=name, holder="1:1:elsewhere", epoch=1, heartbeat=time.time() + 3600))
    with serving.running(home, channel.configured(home)):
        for name, why in zip(held, ("stands by", "Another process is building"), strict=True):
            eventually(lambda why=why: why in caplog.text)
            assert not bot.logins
            with home.store.write() as session:
                session.get(leases.LeaseRow, name).holder = None
        bot.hears("Alex", "!build status", "nothing under way")
    with home.store.read() as session:
        assert not hosts.is_hosted(session, server.resource)


def test_it_reconnects_and_records_health_and_logs_only_changes(bot, home, caplog, monkeypatch):
    monkeypatch.setattr(checkups, "CHECKUP_SECONDS", 0.02)
    (server,) = servers.every(home)
    with serving.running(home, channel.configured(home)):
        first = eventually(lambda: health.latest(home, server))
        eventually(lambda: health.latest(home, server).checked > first.checked)
        bot.about = replace(bot.about, operator=False)
        eventually(lambda: "is no operator" in caplog.text)
        bot.down = True
        eventually(lambda: health.latest(home, server).problem == "The server is down.")
        with home.store.read() as session:
            assert hosts.is_hosted(session, server.resource)
        bot.down = False
        bot.hears("Alex", "!build status", "nothing under way")
    assert caplog.text.count("is an operator") == caplog.text.count("Bob keeps trying. The server is down.") == 1


def test_only_servers_with_a_player_address_are_channels(bob):
    bob.home.mkdir(exist_ok=True)
    saved = {"a": 'player = "127.0.0.1:9"', "b": 'rcon = "127.0.0.1:10"', "c": 'player = "127.0.0.1:9"'}
    (bob.home / "config.toml").write_text("".join(f"[minecraft.servers.{n}]\n{line}\n" for n, line in saved.items()))
    assert [each.name for each in channel.configured(open_home())] == ["The chat of a"]


def test_progress_is_whispered_now_and_then(talk):
    talk("!build hut")
    talk("yes")
    (job,) = talk.jobs
    leases.take(talk.home.store, job.lease)

    def after(seconds, *fractions):
        with talk.home.store.write() as session:
            session.add_all(Progress(job=job.id, text="Walls.", fraction=fraction) for fraction in fractions)
        talk.now += seconds
        return talk.delivers()

    every = delivery.PROGRESS_SECONDS
    told = [after(0, 0.1), after(every - 1, 0.2), after(1, 0.3, 0.4), after(every), after(0, 0.5), after(1, 0.6)]
    assert told == ["", "", "40%: Walls.", "", "50%: Walls.", ""]


def test_only_a_players_last_builds_are_listed(bot, home, monkeypatch):
    monkeypatch.setattr("bobcrew.channels.minecraft.overview.LISTED_BUILDS", 1)
    with served(home):
        for x in (0, 20):
            bot.hears("Alex", f"!build hut --at {x},64,0", "Site:")
            eventually(lambda: is_all_delivered(home))
            bot.hears("Alex", "yes", "!build undo")
        told = bot.hears("Alex", "!build list", "In the gallery")
    assert ("at 20,64,0" in told, "at 0,64,0" in told) == (True, False)
