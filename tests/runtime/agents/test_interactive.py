"""The command lines that open each agent's own interface."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from bobcrew.runtime.agents.interactive import MAX_ARGUMENT_BYTES, Opening
from bobcrew.runtime.agents.protocol import Assignment
from bobcrew.runtime.processes import Watch

FILE = Path("/context/t1.md")


def command(name, named, *, context="The context.", continuing=False):
    given = Assignment(title="-x", opening=context, prompt="It failed.", folder=Path("/w"), timeout=1, watch=Watch())
    return Opening(agent=SimpleNamespace(name=name), named=named, assignment=given, file=FILE).command(
        continuing=continuing
    )


@pytest.mark.parametrize(
    ("name", "named", "switch"),
    [
        ("claude", "claude", "--continue"),
        ("codex", "codex", "--last"),
        ("gemini", "acp:gemini --acp", "--resume=latest"),
    ],
)
def test_a_continued_conversation_gets_only_the_news(name, named, switch):
    assert switch not in command(name, named)
    again = command(name, named, continuing=True)
    assert (switch in again, "It failed." in again[-1], "The context." in again[-1]) == (True, True, False)


def test_an_acp_command_keeps_the_users_other_words():
    words = command("opencode", "acp:npx opencode-ai acp --pure", continuing=True)
    assert words[2].endswith('\nnpx opencode-ai --pure "$@"')
    assert words[-1].startswith("--prompt=The context.")


@pytest.mark.parametrize("over", [0, 1])
def test_a_context_too_long_for_an_argument_is_read_from_its_file(over):
    room = MAX_ARGUMENT_BYTES - len(command("codex", "codex", context="")[-1])
    message = command("codex", "codex", context="é" * 10 + "x" * (room - 20 + over))[-1]
    assert (str(FILE) in message, "é" in message) == (bool(over), not over)
    gemini = command("gemini", "acp:gemini --acp", context="x" * (room + over))
    assert (f"--include-directories={FILE.parent}" in gemini) == bool(over)
