"""What a release stored, this one opens and finishes. The release's own code, from git history, does the storing."""

import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from support import writing
from support.bob import Bob, eventually, read_independently
from support.crew import has_ended, statuses
from support.stores import sql

pytestmark = [pytest.mark.slow, pytest.mark.new_home]

RELEASES = [
    "22de4a5e41d6f69b5581be487c8a9ee787f7372b",
    "3729eeac0ab97194fc78a2089584deb773cdff85",
    "8b39c90b2bc1915f34df41c94732ff5e89ad8adc",
    "f06ff363f9ca9cb4cd1bcdd3b090d2607ac7d04d",
]


def since(first):
    """The releases from that one on. CI tries the newest."""
    return [pytest.param(c, id=c[:7], marks=[pytest.mark.long] * (c != RELEASES[-1])) for c in RELEASES[first:]]


def unpacked(commit, folder):
    """Kept for the whole run, as compiling a release takes longer than what most tests have it do."""
    if not (folder / commit).exists():
        archive = ["git", "-C", Path(__file__).parents[1], "archive", f"--output={folder}/release.tar", commit, "src"]
        if subprocess.run(archive, capture_output=True).returncode:
            pytest.skip("this checkout does not have the release's commit")
        with tarfile.open(folder / "release.tar") as packed:
            packed.extractall(folder / commit, filter="data")
    return folder / commit / "src"


def has_noted_its_agent(home):
    with closing(sqlite3.connect(home / "bob.db")) as database:
        return database.execute("SELECT 1 FROM job_notes WHERE key LIKE 'running process%'").fetchone()


@pytest.fixture(params=since(0))
def release(request, bob, repo, tmp_path, tmp_path_factory):
    source = unpacked(request.param, tmp_path_factory.getbasetemp())
    program = tmp_path / "released-bob"
    python = f"PYTHONPATH={source} exec {sys.executable}"
    program.write_text(f'#!/bin/sh\n{python} -m bobcrew "$@"\n')
    # The installed release must not stand in for it.
    probe = subprocess.run(f"{python} -c 'import bobcrew; print(bobcrew.__file__)'", shell=True, capture_output=True)
    assert Path(probe.stdout.decode().strip()).is_relative_to(source)
    program.chmod(0o755)
    released = Bob(bob.home, repo.root, separate=True, program=str(program))
    released.commit, released.source = request.param, source
    yield released
    released.end_started()


@pytest.mark.parametrize("release", since(0), indirect=True)
def test_a_sprint_in_mid_flight_finishes_as_its_brief_promised(bob, repo, crew, release, tmp_path):
    crew.configure(checks=["test ! -f draft"])
    if first := release.commit == RELEASES[0]:
        # That release's briefs promised no push.
        repo.git("remote", "add", "origin", str(tmp_path / "never pushed to"))
    crew.script("a", "touch a")
    crew.script("b", "case $call in 1) touch draft;; 2) touch kept; hold;; *) mv draft b;; esac")
    crew.script("c", "exit 1")
    for title in "abc":
        release("backlog", "add", title)
    running = release.start("sprint", "run", *(() if first else ("--parallel", "1")))
    agent = crew.held("b")
    # The first release noted an agent only after it had started.
    eventually(lambda: has_noted_its_agent(bob.home))
    running.kill()
    running.wait()
    [(stored,)] = sql(bob.home, "SELECT version_num FROM alembic_version")
    assert f'REVISION = "{stored}"' in (release.source / "bobcrew/runtime/store/database.py").read_text()
    assert statuses(bob("resume", "review")) == ["done", "started", "todo"]
    ran = bob("resume", "continue", code=1)
    assert has_ended(agent)
    assert repo.files(ran["branch"]) == {".bob/config.toml", "README.md", "a", "b", "kept"}
    # Later plans have two collaborators try a task whose retries are used up.
    assert crew.calls == list("abbbccc" if first else "abbbccccc")
    assert (statuses(bob("backlog")), ran["pushed"]) == (["done", "done", "failed"], False)


def test_a_brief_that_waits_is_approved_and_a_finished_sprint_is_still_shown(bob, repo, crew, release):
    crew.script("a goal", "touch a")
    finished = release("sprint", "run", "a goal")
    crew.script("add a banner", "touch banner")
    assert release.say("add a banner")["phase"] == "approval"
    assert "1 of 1 task done" in bob.say("yes").said
    assert bob("jobs", "show", finished["id"])["tasks"] == finished["tasks"]
    assert finished["branch"] in bob("status")["unmerged"]
    assert bob("cost")["sources"][0]["calls"] > 2
    # The first release had no projects, so the sprint that it finished belongs to none.
    assert [p["sprints"] for p in bob("status", "--all")["projects"]] == [1 if release.commit == RELEASES[0] else 2]


@pytest.mark.long
def test_minecraft_briefs_that_wait_are_built_as_pictured_or_changed(bob, release):
    promised = read_independently(release("mc", "build", "a small stone house with 1 floor").file(".schem"))
    for room in ("kept", "changed"):
        assert release("say", "build a small stone house with 1 floor", "--room", room)["phase"] == "approval"
    assert read_independently(bob("say", "yes", "--room", "kept").file(".schem")) == promised
    assert "in brick, with 1 floor" in bob("say", "make it brick", "--room", "changed").said


@pytest.mark.parametrize("release", since(1), indirect=True)
def test_a_placement_in_mid_flight_is_finished_from_its_room_and_undone(bob, release, rcon):
    server = f'[minecraft.servers.survival]\nrcon = "{rcon.address}"\npassword = "{rcon.password}"\n'
    bob.home.mkdir()
    (bob.home / "config.toml").write_text(server)
    running = release.start("say", "build a small minecraft well at 0 70 0", "--yes")
    rcon.game.before = lambda _: running.kill() if len(rcon.game.blocks()) > 20 else None
    assert running.wait() < 0
    rcon.game.before = None
    built = bob.say("continue")
    assert (built["room"] == "general", built["phase"]) == (release.commit == RELEASES[1], "review")
    assert len(rcon.game.blocks()) == len(read_independently(built.file(".schem")))
    bob.say("thanks", "undo that", "yes")
    assert rcon.game.blocks() == {}


@pytest.mark.parametrize("release", since(2), indirect=True)
def test_a_document_in_mid_flight_is_finished_without_paying_for_its_draft_again(bob, release, model):
    plan, text, verdict = writing.email()
    model.script(plan, writing.notes(), text, lambda _: running.kill() or "", verdict)
    running = release.start("doc", "Write to my landlord", "--yes")
    assert running.wait() < 0
    resumed = bob("jobs", "resume", bob("jobs")["jobs"][0]["id"])
    assert "The kitchen tap drips" in resumed.file(".md").read_text()
