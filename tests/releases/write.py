"""Writes this release's home, for `test_finishing.py`: .venv/bin/pytest tests/releases/write.py

Run it once for each release, after raising the version. The homes of earlier ones stay as they are.
"""

import re
import socket
import sys

import pytest

import bobcrew
from bobcrew.crew import turns
from bobcrew.runtime import processes
from support import chats, kept_homes, pigeon, writing
from support.bob import eventually
from support.crew import has_ended
from support.stores import sql
from support.tools import ROOT


@pytest.mark.new_home
def test_write(bob, repo, crew, model, rcon, tmp_path, monkeypatch):
    plan, text, _ = writing.email()
    model.script(plan, writing.notes(), text, lambda _: running.kill() or "")
    running = bob.start("doc", "Write to my landlord", "--yes")
    assert running.wait() < 0
    for name in ("BOB_MODEL", "BOB_BASE_URL", "BOB_API_KEY"):
        monkeypatch.delenv(name)

    assert bob("say", "build a small minecraft well, you choose the rest", "--room", "shed")["phase"] == "approval"

    (bob.home / "config.toml").write_text(f'[minecraft.servers.survival]\nrcon = "{rcon.address}"\n')
    rcon.game.before = lambda _: running.kill() if len(rcon.game.blocks()) > 20 else None
    bob("say", "build a small minecraft well at 0 70 0, you choose the rest", "--room", "yard")
    running = bob.start("say", "yes", "--room", "yard")
    assert running.wait() < 0

    crew.configure(checks=["test ! -f draft"])
    crew.task("a")
    crew.task("b", "case $call in 1) touch kept; hold;; *) touch b;; esac")
    crew.task("c")
    running = bob.start("sprint", "run", "--parallel", "1")
    agent = crew.held("b")
    running.kill()
    running.wait()
    crew.let_go("b")
    eventually(lambda: has_ended(agent))

    for name, value in chats.VARIABLES.items():
        monkeypatch.setenv(name, value)
    (chat := chats.Chats()).write(pigeon.OWNER, "cancel")
    with turns.turn(chat.home, f"telegram_{pigeon.OWNER}") as turn:
        turn.handle_inbox()
    chat.close()
    assert len(sql(bob.home, "SELECT id FROM jobs WHERE finished IS NULL")) == 3

    _, start, machine = processes.identity().split(":", 2)
    values = {"FOLDER": str(tmp_path), "MODEL": model.url, "SERVER": rcon.address, "MACHINE": machine}
    values |= {"PORT": f'"port": {rcon.port}', "HOST": socket.gethostname(), "BOOT": start.rpartition("@")[2]}
    blocks = {" ".join(map(str, at)): state for at, state in sorted(rcon.game.blocks().items())}
    world = {"blocks": blocks, "forced": sorted(rcon.game.forced)}
    into = kept_homes.KEPT / bobcrew.__version__
    kept_homes.keep(into, tmp_path, ("home", "crew", repo.root.name), values, world)
    written = "".join(path.read_text(encoding="utf-8") for path in into.iterdir())
    private = (str(ROOT), sys.prefix, str(tmp_path.parent), model.key, rcon.password, "never-used-by-these-tests")
    assert [one for one in private if one in written] == re.findall(r"127\.0\.0\.1:\d+", written) == []
