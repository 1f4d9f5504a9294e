"""Where one agent's real program behaves in a way of its own."""

import os
import shutil
import tempfile
import time

import pytest

from bobcrew.runtime import settings
from bobcrew.runtime.agents import builtin, claude, opencode, rules
from bobcrew.runtime.agents.lookup import default_agent
from bobcrew.runtime.agents.protocol import AgentUnavailable, Permissions, UsageLimit
from support import agents, tools
from support.model_server import Refusal
from support.repeats import long

pytestmark = pytest.mark.slow


@pytest.fixture
def aim(server, monkeypatch):
    return lambda program: agents.aim(program, server, monkeypatch)


def test_claude_calls_a_run_a_success_when_its_write_was_denied(aim, tmp_path):
    agent = aim("claude")
    assert (
        agent.work(agent.write(tmp_path / "outside"), "Done.").said == "Done. (Its permissions denied a use of Write.)"
    )


def test_claude_overshoots_its_cap_by_one_call_and_the_cap_is_for_this_run_alone(aim):
    agent = aim("claude")
    first = agent.work(agent.shell("ls"), agent.shell("ls"), "Done.", budget_usd=0.019)
    second = agent.work(agent.shell("ls"), agent.shell("ls"), earlier=first, budget_usd=0.007)
    assert (first.over_budget, second.over_budget) == (False, True)
    assert [usage.cost_usd for usage in agent.spent] == pytest.approx([0.018, 0.012])
    assert agent.tokens == [3300, 2200]


def test_claude_on_a_subscription_has_no_cost_and_is_capped_by_tokens(aim, monkeypatch):
    agent = aim("claude")
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", agent.server.key)
    first = agent.work(agent.shell("sleep 0.3"), "Done.", budget_usd=0.000001, budget_tokens=2200)
    second = agent.work(agent.shell("sleep 300"), budget_tokens=1099)
    assert (first.over_budget, second.over_budget) == (False, True)
    assert [usage.cost_usd for usage in agent.spent] == [None, None]


def test_claude_behind_a_gateways_token_has_a_cost(aim, monkeypatch):
    agent = aim("claude")
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", agent.server.key)
    agent.work("Done.")
    assert agent.spent[0].cost_usd > 0


def test_claude_that_times_out_as_it_waits_on_a_rate_limit_has_met_a_limit(aim):
    with pytest.raises(UsageLimit):
        aim("claude").work(Refusal(429, {"retry-after": 50}), idle_timeout=1.5)


def test_claude_may_try_a_rejected_login_again(aim):
    refusals = [Refusal(401)] * (claude.LOGIN_TRIES - 1)
    assert aim("claude").work(*refusals, "Done.").trouble is None


def test_claudes_sandbox_confines_its_shell_and_leaves_nothing_behind(aim, tmp_path, monkeypatch):
    agent = aim("claude")
    (tmp_path / "bin").mkdir()
    for program in ("bwrap", "socat"):
        (tmp_path / "bin" / program).symlink_to(tools.need("sandbox") / "env/bin" / program)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    if not claude.has_sandbox():
        pytest.skip("bubblewrap cannot make namespaces here")
    # As a killed run leaves it.
    (agent.repository.root / ".bashrc").touch(0o444)
    (rules.bank() / "a-banked-skill").mkdir(parents=True)
    # The sandbox keeps sockets there, and a socket's path has at most 107 bytes.
    with tempfile.TemporaryDirectory(dir="/tmp") as short:
        monkeypatch.setenv("TMPDIR", short)
        stuck = agent.work(
            agent.shell("touch ../outside; sh -c 'ls ../ho*/*' > inside"), agent.shell("sleep 300"), idle_timeout=3
        )
    assert "idle" in stuck.trouble
    assert not (tmp_path / "outside").exists()
    assert agent.repository.git("status", "--porcelain") == "?? inside"
    assert "a-banked-skill" not in (agent.folder / "inside").read_text()


@pytest.mark.parametrize("program", ["claude", *long("builtin")])
def test_a_command_that_reads_the_bank_of_skills_is_denied(aim, program):
    agent = aim(program)
    (banked := rules.bank() / "a.md").parent.mkdir(parents=True)
    banked.write_text("THE-MARKER")
    assert agent.work(agent.shell(f"cat {banked}"), "Done.").trouble is None
    assert "THE-MARKER" not in agent.server.prompt(-1)


def test_a_codex_error_item_is_only_a_warning(aim):
    agent = aim("codex")
    agents.configure(".codex/config.toml", agents.CODEX.format(url=agent.server.url, model="unheard-of", retries=1))
    assert agent.work(Refusal(500), "Done.").trouble is None
    assert "Warning: " in agent.log.read_text()


def test_codex_gets_the_prompt_once_and_as_text(aim):
    agent = aim("codex")
    assert agent.work("Done.", prompt="--help $(touch x)").trouble is None
    assert agent.server.prompt(0).count("--help $(touch x)") == 1
    assert "<stdin>" not in agent.server.prompt(0)


def test_codex_tells_a_rate_limit_from_an_empty_account(aim):
    agent = aim("codex")
    with pytest.raises(UsageLimit) as limit:
        agent.work(Refusal(429))
    assert (limit.value.resets, limit.value.attempt.conversation) == (None, None)
    with pytest.raises(AgentUnavailable, match="could not use its model"):
        agent.work(Refusal(429, error={"type": "insufficient_quota", "code": "insufficient_quota"}))


@pytest.mark.long
def test_codex_gives_up_on_a_server_that_is_not_there(aim):
    agent = aim("codex")
    agents.configure(".codex/config.toml", agents.CODEX.format(url="http://127.0.0.1:9", model="gpt-5.5", retries=0))
    with pytest.raises(AgentUnavailable, match="could not use its model"):
        agent.work(timeout=4)


@pytest.mark.parametrize("network", [False, True])
def test_codex_commands_reach_the_network_only_if_permitted(aim, network):
    agent = aim("codex")
    connect = (
        f"import socket; socket.create_connection(('127.0.0.1', {agent.server.server_port})); open('reached', 'w')"
    )
    agent.work(
        agent.shell(f'{shutil.which("python")} -c "{connect}"'), "Done.", permissions=Permissions(network=network)
    )
    assert (agent.folder / "reached").exists() is network


def test_codex_is_metered_from_its_cumulative_totals_where_its_record_is_not_found(aim, tmp_path):
    agent = aim("codex")
    (tmp_path / "user/.codex").rename(tmp_path / "elsewhere")
    moved = {"CODEX_HOME": str(tmp_path / "elsewhere")}
    first = agent.work(agent.shell("ls"), "Done.", environment=moved)
    agent.work("Done again.", earlier=first, environment=moved)
    assert agent.tokens == [2200, 1100]


def test_only_a_long_wait_of_opencodes_is_a_limit():
    assert not opencode.is_limit(opencode.LONGEST_WAIT_SECONDS)
    assert opencode.is_limit(opencode.LONGEST_WAIT_SECONDS + 1)


@pytest.mark.long
def test_gemini_without_a_key_is_unavailable(aim, monkeypatch):
    agent = aim("gemini")
    monkeypatch.delenv("GEMINI_API_KEY")
    with pytest.raises(AgentUnavailable, match="API key is missing"):
        agent.work()


def test_the_builtin_agent_on_a_priced_model_retries_keeps_its_key_and_stops_at_its_dollars(aim, monkeypatch):
    agent = aim("builtin")
    for name in ("BOB_BASE_URL", "BOB_API_KEY"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("BOB_MODEL", "anthropic:claude-sonnet-4-5")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", agent.server.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", agent.server.key)
    assert default_agent(settings.load(settings.home_path())) == "builtin"
    (kept := settings.home_path() / "conversations").mkdir(parents=True)
    for name, age in (("old", builtin.KEPT_SECONDS + 600), ("recent", builtin.KEPT_SECONDS - 600)):
        (kept / name).touch()
        os.utime(kept / name, (time.time() - age,) * 2)
    (agent.repository.root / "pydantic.py").write_text("raise SystemExit('the project shadows a module of Bob')")
    attempt = agent.work(
        agent.shell("env > variables; ln -s .. link"),
        Refusal(500),
        agent.write("link/outside"),
        budget_usd=0.005,
        budget_tokens=1,
        environment={"PYTHONPATH": str(agent.folder)},
    )
    assert attempt.over_budget
    assert agent.server.prompt(-1).count("The first prompt.") == 1
    assert [usage.cost_usd for usage in agent.spent] == pytest.approx([0.009])
    assert agent.server.key not in (agent.folder / "variables").read_text()
    assert not (agent.folder.parent / "outside").exists()
    assert {path.stem for path in kept.iterdir()} == {"recent", attempt.conversation}
