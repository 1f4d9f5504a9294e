"""Bob's rules for commands and files, its reading of agents' errors, and the `command:` agent."""

from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.runtime import processes
from bobcrew.runtime.agents import faults, rules
from bobcrew.runtime.agents.lookup import agent_named
from bobcrew.runtime.agents.protocol import Assignment, Permissions
from bobcrew.runtime.errors import BadInput
from support.bob import Repository

NOW = datetime(2026, 12, 25, 8, 0, 30).timestamp()


@pytest.mark.parametrize(
    "line",
    [
        "git push",
        "make && /usr/bin/git -C 'a b' -c x=y --no-pager push origin",
        "ls\nA=1 git \\\n push",
        "bash -lc 'cd x; git push'",
        "echo $(git push)",
        "cat <<E\nit's\nE\ngit push",
    ],
)
def test_a_push_is_refused_whatever_the_user_allows(line):
    assert rules.refuse_command(line, Permissions(allow=("*",))) == rules.NO_PUSH


@pytest.mark.parametrize(
    "line", ["git stash push", "grep 'git push' README.md", "git log; echo push", "git -C push diff"]
)
def test_what_only_mentions_a_push_runs(line):
    assert rules.refuse_command(line, Permissions()) is None


def test_an_allow_rule_is_an_exception_to_a_deny_rule():
    permissions = Permissions(deny=("npm *",), allow=("npm test",))
    assert rules.refuse_command("npm test", permissions) is None
    assert "`npm *`" in rules.refuse_command("npm test && npm publish", permissions)


@given(st.text("ab -c'\"\\;&|()`\n$", max_size=30))
def test_a_push_at_the_start_is_seen_whatever_follows(rest):
    assert rules.refuse_command(f"git push\n{rest}", Permissions()) == rules.NO_PUSH


def test_a_command_or_a_path_that_names_the_bank_of_skills_is_refused(tmp_path):
    folder, bank = tmp_path / "home/worktrees/a", rules.bank()
    for line in (f"cat {bank}/a.md", "ls && sh -c 'grep -r x ../../skills'", "cat ~/../home/skills/*"):
        assert rules.refuse_bank(folder, bank, line=line) == rules.NO_BANK
    assert rules.refuse_bank(folder, bank, paths=["../../skills/a.md"]) == rules.NO_BANK
    assert rules.refuse_bank(folder, bank, line="cat .ai/skills/a.md skills/b.md ../../skills2 a/\0") is None


def test_writes_stay_in_the_worktree_and_the_folders_that_the_user_adds(tmp_path):
    folder, permissions = Path.cwd(), Permissions(writable=("~/cache",))
    Path("link").symlink_to(tmp_path)
    for path in ("new/file", f"{folder}/file", ".gitignore", f"{Path.home()}/cache/file"):
        assert rules.refuse_write(path, folder, permissions) is None
    for path in ("../file", f"{folder}-other/file", "link/file", ".git", ".git/config", f"{Path.home()}/file"):
        assert rules.refuse_write(path, folder, permissions)


@pytest.mark.parametrize(
    ("message", "status", "kind", "wait"),
    [
        ("You've hit your usage limit. Try again at 9:32 AM.", None, "limit", 5550),
        ("You've hit your usage limit. Try again at Dec 26th, 2026 12:00 PM.", None, "limit", 28 * 3600 + 30),
        ("You've hit your usage limit. Try again at Feb 31st, 2027 1:00 PM.", None, "limit", None),
        ("Check your plan and billing details.\nSuggested retry after 3000s.", 429, "limit", 3000),
        ("Your quota will reset after 1h2m3s.", 429, "limit", 3723),
        ("Rate limit reached. Please try again in 2 hours 5 minutes.", None, "limit", 7500),
        ("exceeded retry limit, last status: 429 Too Many Requests", None, "limit", None),
        ("Quota exceeded. Check your plan and billing details.", None, "account", None),
        ("Not logged in · Please run /login", None, "account", None),
        ("Prompt is too long", 400, "conversation", None),
        ("Internal server error", 500, "run", None),
    ],
)
def test_an_error_is_read_for_its_kind_and_its_reset(message, status, kind, wait):
    assert faults.read(message, NOW, status) == faults.Fault(kind, message, wait and NOW + wait)


def work(command, spent, **given):
    given = {"title": "", "prompt": "", "timeout": 60, "watch": processes.Watch(), **given}
    return agent_named(f"command:{command}").work(Assignment(folder=Path.cwd(), **given), spent.append)


def test_a_command_agent_cannot_push_over_the_network_even_from_a_script(server):
    Repository.create(Path.cwd(), {"push.sh": f"git push {server.url}/project.git main"})
    assert "bob-denies-pushes" in work("sh push.sh", []).said


@pytest.mark.slow
@pytest.mark.parametrize(("limit", "reason"), [("timeout", "after 0.3 s"), ("idle_timeout", "idle for 0.3 s")])
def test_a_command_agent_says_which_timeout_ended_it(limit, reason):
    assert reason in work("sleep 300", [], **{limit: 0.3}).trouble


def test_a_command_agent_is_metered_once_when_its_watch_stops_it():
    spent = []
    with pytest.raises(ZeroDivisionError):
        work("sleep 300", spent, watch=processes.Watch(check=lambda: 1 / 0))
    assert [(usage.source, usage.cost_usd) for usage in spent] == [("command", None)]


@pytest.mark.parametrize(
    ("name", "advice"),
    [("codex", "@openai/codex"), ("acp:gemini --acp", "gemini-cli"), ("builtin", "bob model"), ("acp: ", "no agent")],
)
def test_an_agent_that_cannot_work_here_is_refused_with_the_next_step(name, advice):
    with pytest.raises(BadInput, match=advice):
        agent_named(name)
