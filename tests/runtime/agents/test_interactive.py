"""The command lines that open each agent's own interface."""

import os
import pty
from pathlib import Path
from types import SimpleNamespace

import pytest

from bobcrew.runtime.agents.interactive import MAX_ARGUMENT_BYTES, Opening
from bobcrew.runtime.agents.protocol import Assignment, Attempt
from bobcrew.runtime.processes import Watch
from bobcrew.runtime.processes.terminal import Terminal

FILE = Path("/context/t1.md")


def command(name, named, *, context="The context.", continuing=False):
    given = Assignment(title="-x", opening=context, prompt="It failed.", folder=Path("/w"), timeout=1, watch=Watch())
    return Opening(agent=SimpleNamespace(name=name), named=named, assignment=given, file=FILE).command(
        continuing=continuing
    )


@pytest.mark.parametrize(("name", "switch"), [("claude", "--continue"), ("codex", "--last")])
def test_a_continued_conversation_gets_only_the_news(name, switch):
    assert switch not in command(name, name)
    again = command(name, name, continuing=True)
    assert (switch in again, "It failed." in again[-1], "The context." in again[-1]) == (True, True, False)


@pytest.mark.parametrize(("seconds", "runs"), [(3600, 2), (0, 1)])
def test_an_agent_that_fails_at_once_to_continue_starts_afresh(tmp_path, monkeypatch, seconds, runs):
    monkeypatch.setattr("bobcrew.runtime.agents.interactive.LOST_SECONDS", seconds)
    (tmp_path / "claude").write_text('#!/bin/sh\necho run >> runs\ncase "$*" in *--continue*) exit 1;; esac\n')
    (tmp_path / "claude").chmod(0o755)
    given = Assignment(
        title="Greet",
        prompt="",
        folder=tmp_path,
        timeout=1,
        watch=Watch(),
        earlier=Attempt(),
        environment={"PATH": str(tmp_path)},
    )
    opening = Opening(agent=SimpleNamespace(name="claude"), named="claude", assignment=given, file=tmp_path / "t1.md")
    (keys, device), spent = pty.openpty(), []
    opening.run(Terminal(device, device), spent.append)
    os.close(keys)
    os.close(device)
    assert ((tmp_path / "runs").read_text(), [usage.cost_usd for usage in spent]) == ("run\n" * runs, [None])


def test_an_acp_command_keeps_the_users_other_words():
    words = command("opencode", "acp:npx opencode-ai acp --pure", continuing=True)
    assert words[2].endswith('\nnpx opencode-ai --pure "$@"')
    assert words[-1].startswith("--prompt=The context.")
    assert command("gemini", "acp:gemini --acp", continuing=True)[-1].startswith("--prompt-interactive=The context.")


@pytest.mark.parametrize("over", [0, 1])
def test_a_context_too_long_for_an_argument_is_read_from_its_file(over):
    room = MAX_ARGUMENT_BYTES - len(command("codex", "codex", context="")[-1])
    message = command("codex", "codex", context="é" * 10 + "x" * (room - 20 + over))[-1]
    assert (str(FILE) in message, "é" in message) == (bool(over), not over)
    gemini = command("gemini", "acp:gemini --acp", context="x" * (room + over))
    assert (f"--include-directories={FILE.parent}" in gemini) == bool(over)
