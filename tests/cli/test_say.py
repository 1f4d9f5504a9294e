"""`bob say` with `bob serve` running."""

import subprocess
import sys

import pytest

from bobcrew.channels.web import presence
from bobcrew.channels.web.presence import Presence
from bobcrew.runtime.inbox import Message
from support.bob import eventually
from support.crew import answer_of
from support.served import served, started
from support.services import rows

pytestmark = pytest.mark.slow

WELL = "build a small minecraft well, you choose the rest"


def test_it_answers_as_it_does_alone_and_loads_no_store(bob, home, monkeypatch):
    def each_way(*arguments, code=0):
        handed, alone = (bob.text("say", *arguments, *here, code=code) for here in ((), ("--here",)))
        assert (handed.out, handed.err) == (alone.out, alone.err)

    monkeypatch.setenv("BOB_TOKEN", "only-serve-has-this")
    with served():
        monkeypatch.delenv("BOB_TOKEN")
        each_way("cancel")
        each_way("cancel", "--room", "a/b ü?", "--json")
        each_way(" ", "--json", code=2)
        each_way("cancel", "--room", "", code=2)
        each_way("/status")
        assert [row.channel for row in rows(home, Message)] == ["web", None] * 2
        monkeypatch.setenv("BOB_THEME", "harbour")
        loading = [sys.executable, "-X", "importtime", "-m", "bobcrew", "say", "cancel"]
        ran = subprocess.run(loading, capture_output=True, text=True, check=True)
    assert "without your BOB_THEME" in ran.stderr
    assert [name for name in ("sqlalchemy", "pydantic", "tomlkit") if name in ran.stderr] == []


def test_a_sprint_is_run_by_serve_with_its_brief_and_progress_shown_meanwhile(bob, repo, crew, home):
    crew.script("add a banner", "hold; touch banner")
    with served(worker=True):
        saying = bob.start("say", "add a banner", "--yes")
        crew.held("add a banner")
        assert any("Goal:" in line for line in saying.stdout)
        assert saying.stderr.readline()
        crew.let_go()
        out, _ = saying.communicate()
    assert (saying.returncode, out.count("1 of 1 task done"), "Goal:" in out) == (0, 1, False)
    assert bob.jobs() == ["done"]


def test_if_serve_dies_the_message_is_kept_or_else_taken_here(bob, repo, crew, home):
    crew.script("add a banner", "hold")
    serving, _ = started(bob)
    saying = bob.start("say", "add a banner", "--yes", "--json")
    crew.held("add a banner")
    serving.kill()
    assert "Your message is stored" in answer_of(saying, code=1)["error"]
    eventually(lambda: presence.find(bob.home) is None)
    # A living process that no longer listens.
    presence.claim(bob.home, Presence.own(9))
    assert bob("say", "cancel", "--room", "other")["phase"] == "idle"
    assert rows(home, Message)[-1].channel is None
