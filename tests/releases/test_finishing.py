"""Each release's home, kept beside this file with its work in mid-flight, is opened and finished."""

import pytest

import bobcrew
from support import kept_homes, writing
from support import postgres as postgresql
from support.bob import read_independently
from support.crew import statuses
from support.pigeon import Pigeon
from support.services import serving

pytestmark = [pytest.mark.slow, pytest.mark.new_home]

RELEASES = sorted(path.parent.name for path in kept_homes.KEPT.glob("*/store.sql"))


def test_a_home_is_kept():
    assert {"0.1.0", bobcrew.__version__} <= set(RELEASES)


@pytest.mark.parametrize("way", ["in place", "copied", pytest.param("restored", marks=pytest.mark.long)])
@pytest.mark.parametrize("release", RELEASES)
def test_all_that_was_in_mid_flight_is_finished(bob, repo, crew, model, rcon, tmp_path, monkeypatch, release, way):
    values = {"FOLDER": str(tmp_path), "MODEL": model.url, "SERVER": rcon.address, "MACHINE": "gone/1"}
    values |= {"PORT": f'"port": {rcon.port}', "HOST": "gone", "BOOT": "earlier"}
    world = kept_homes.lay_out(kept_homes.KEPT / release, tmp_path, values)
    for at, state in world["blocks"].items():
        rcon.game.set([int(number) for number in at.split()], state)
    rcon.game.forced.update(map(tuple, world["forced"]))
    if way == "copied":
        monkeypatch.setenv("BOB_DATABASE_URL", postgresql.server().database())
        assert bob("store", "copy")["changed"] == {}
    elif way == "restored":
        bob("store", "backup", tmp_path / "bob.tar.gz")
        bob.home.rename(tmp_path / "lost")
        bob("store", "restore", tmp_path / "bob.tar.gz")
    jobs = {job["workshop"]: job["id"] for job in bob("jobs")["jobs"]}
    assert bob.jobs() == ["interrupted"] * 3

    # The draft is not paid for again, so only the audit is scripted.
    model.script(writing.audit())
    assert "The kitchen tap drips" in bob("jobs", "resume", jobs["writing"]).file(".md").read_text()
    monkeypatch.setenv("BOB_MODEL", "none")

    # A backup has no worktrees, so the agent's unfinished work is not in it.
    assert statuses(bob("resume", "review")) == ["done", "todo" if way == "restored" else "started", "todo"]
    ran = bob("resume", "continue")
    assert repo.files(ran["branch"]) == {".bob/config.toml", "README.md", *"abc", *["kept"] * (way != "restored")}
    assert crew.calls == list("abbc")

    built = bob("say", "continue", "--room", "yard")
    assert built["phase"] == "review", built.said
    assert len(world["blocks"]) < len(rcon.game.blocks()) == len(read_independently(built.file(".schem")))
    bob("mc", "undo", "--yes")
    assert (rcon.game.blocks(), rcon.game.forced) == ({}, set())

    approved = bob("say", "yes", "--room", "shed")
    assert (approved["phase"], bool(read_independently(approved.file(".schem")))) == ("review", True)

    pigeon = Pigeon(monkeypatch)
    with serving():
        pigeon.awaits("nothing to cancel")
    assert set(bob.jobs()) == {"done"}
