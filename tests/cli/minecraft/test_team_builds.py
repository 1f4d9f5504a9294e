"""Builds on a team's workers, which have separate homes."""

import signal
import threading

import pytest

from bobcrew.runtime import addresses
from bobcrew.runtime.home import open_home
from bobcrew.runtime.jobs import records
from bobcrew.workshops import registry
from bobcrew.workshops.minecraft.placement import equipment
from bobcrew.workshops.minecraft.placement.job import shift
from bobcrew.workshops.minecraft.placement.orders import Server
from support import posts
from support.bob import eventually, freeze, read_independently
from support.game import OVERWORLD


@pytest.fixture(autouse=True)
def _no_worker_of_the_submitters(monkeypatch):
    """It would start one if the others were slow to answer."""
    monkeypatch.setattr("bobcrew.runtime.processes.start_detached", lambda command, log: None)


def detach(user, rcon, at=(0, 64, 0)):
    return user("mc", "build", posts.file(user.folder), "--rcon", rcon.address, "--at", posts.spelled(at), "--detach")


def ended(user, job):
    return eventually(lambda: (shown := user("jobs", "show", job))["status"] in ("done", "failed") and shown)


@pytest.mark.slow
def test_a_worker_with_the_password_builds_by_the_submitters_rules_and_a_third_machine_undoes_it(
    postgres, bob, rcon, machine
):
    bob.home.mkdir(exist_ok=True)
    (bob.home / "config.toml").write_text(
        f'[minecraft]\nregion = "0 0 0 99 99 99"\n[minecraft.servers.ours]\nrcon = "{rcon.address}"\n'
        f'password = "{rcon.password}"\nworld = "the_end"\n'
    )
    machine("without", BOB_RCON_PASSWORD="").worker()
    (able := machine("able")).worker()

    outside, inside = detach(bob, rcon, (-50, 64, 0))["id"], detach(bob, rcon)["id"]

    assert "region" in ended(bob, outside)["progress"][-1] + bob.text("jobs", "show", outside).out
    assert len(read_independently(ended(bob, inside).file(".schem"))) == len(posts.BLOCKS)
    assert rcon.game.blocks("minecraft:the_end") == posts.placed((0, 64, 0))
    with open_home().store.read() as session:
        job = records.find(session, inside)
    assert job.carrier == (able.home / "id").read_text().strip()
    assert rcon.password not in f"{job.settings}{job.plan}"

    machine("third")("mc", "undo")
    assert (rcon.game.blocks("minecraft:the_end"), rcon.game.forced) == ({}, set())


@pytest.mark.slow
def test_a_frozen_worker_touches_neither_the_adopters_blocks_nor_its_chunks(postgres, bob, rcon, machine):
    game, frozen, adopted, woken = rcon.game, threading.Event(), threading.Event(), threading.Event()
    senders = []

    def watch(command):
        senders.append((threading.current_thread(), command))
        if posts.sets(command) and len(game.blocks()) == 30 and not frozen.is_set():
            freeze(first)
            frozen.set()
        elif posts.sets(command) and len(game.blocks()) == 90 and not adopted.is_set():
            adopted.set()
            woken.wait(60)

    game.before = watch
    first = machine("first", BOB_LEASE_SECONDS="2").worker()
    job, behind = detach(bob, rcon)["id"], detach(bob, rcon, (100, 64, 0))["id"]
    assert frozen.wait(60)
    (line, _), count = senders[-1], len(senders)
    machine("second").worker()
    assert adopted.wait(60)
    held = set(game.forced)

    first.send_signal(signal.SIGCONT)
    line.join(60)

    assert not line.is_alive()
    assert [command for sender, command in senders[count:] if sender is line] == []
    assert (OVERWORLD, 0, 0) in held == game.forced
    assert len(game.blocks()) == 90
    woken.set()
    assert [ended(bob, each)["status"] for each in (job, behind)] == ["done", "done"]
    assert (game.blocks(), game.forced) == (posts.placed((0, 64, 0)) | posts.placed((100, 64, 0)), set())


@pytest.mark.slow
def test_localhost_is_not_the_same_server_on_another_machine(postgres, bob, rcon, monkeypatch, tmp_path):
    monkeypatch.setattr("socket.gethostname", lambda: "laptop")
    built = bob("mc", "build", posts.file(bob.folder), "--rcon", rcon.address, "--at", "0,64,0")
    monkeypatch.setattr("socket.gethostname", lambda: "desktop")
    monkeypatch.setenv("BOB_HOME", str(tmp_path / "other"))
    with (home := open_home()).store.read() as session:
        job = records.find(session, built["id"])

    assert "Only laptop reaches" in registry.lacks(home, job)
    assert "Undo it on that machine" in bob("mc", "undo", code=2)["error"]
    assert rcon.game.blocks() == posts.placed((0, 64, 0))


def test_there_is_nothing_to_detach_without_a_server(bob, home):
    assert "--place" in bob("mc", "build", "a well", "--detach", code=2)["error"]


def test_only_a_machines_names_for_itself_are_loopback():
    own, others = ("localhost", "mc.localhost", "127.0.1.1", "::1", "0.0.0.0"), ("192.168.1.5", "localhost.example")
    assert {host for host in (*own, *others) if addresses.parse(host, 1).is_loopback} == set(own)


def test_the_player_bot_needs_node_and_its_sign_in(home, monkeypatch):
    server = Server(connection="player", host="mc.example", port=1, key="k", login="microsoft", account="b@example.org")
    monkeypatch.setattr("shutil.which", lambda name: name)
    assert equipment.lacks(home, server) == "It has not signed in as b@example.org."
    (home.path / "minecraft/accounts").mkdir(parents=True)
    (home.path / "minecraft/accounts/cache.json").touch()
    assert equipment.lacks(home, server) == ""
    monkeypatch.setattr("shutil.which", lambda name: None)
    assert "Node.js" in equipment.lacks(home, server)


@pytest.mark.parametrize(("seconds", "checks"), [(shift.STALE_SECONDS - 0.01, 1), (shift.STALE_SECONDS + 0.01, 2)])
def test_a_check_of_the_lease_that_took_long_is_made_again(monkeypatch, seconds, checks):
    class Slow:
        made = 0

        def check(self):
            self.made += 1

    context = Slow()
    with monkeypatch.context() as patch:
        patch.setattr(shift.time, "monotonic", lambda: 100 + seconds * context.made)
        shift.Shift(context, None, None).check()
    assert context.made == checks
