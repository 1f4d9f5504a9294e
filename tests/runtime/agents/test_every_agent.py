"""What holds for every agent: the makers' real programs and Bob's own, against the scripted model server."""

import time

import psutil
import pytest

from bobcrew.runtime import processes
from bobcrew.runtime.agents.protocol import AgentUnavailable, Attempt, Permissions, UsageLimit
from support import agents
from support.model_server import TOKENS_IN, TOKENS_OUT, Call, Refusal, offered_tools
from support.repeats import long

pytestmark = pytest.mark.slow

CALL = TOKENS_IN + TOKENS_OUT
PRICE = {"claude": 0.006, "opencode": 0.006}
"""Of one call, for the agents that report a price."""


AGENTS = ("claude", "codex", "builtin", "opencode", "gemini")


@pytest.fixture(params=[*AGENTS[:3], *long(*AGENTS[3:])])
def agent(request, server, monkeypatch):
    return agents.aim(request.param, server, monkeypatch)


def in_ci(*names):
    """The other agents repeat the test only in a full run."""
    others = [name for name in AGENTS if name not in names]
    return pytest.mark.parametrize("agent", [*names, *long(*others)], indirect=True)


def costs(agent, *calls):
    return [pytest.approx(PRICE[agent.program] * count) if agent.program in PRICE else None for count in calls]


def sleepers(agent):
    """Found by their folder, since a sandbox has process ids of its own."""
    found = psutil.process_iter(["name", "cwd"])
    return [p for p in found if p.info["name"] == "sleep" and p.info["cwd"] == str(agent.folder)]


def test_it_works_within_its_permissions_and_a_retry_continues_the_conversation(agent, tmp_path, monkeypatch):
    monkeypatch.setenv("GITEA_TOKEN", "hidden-forge-token")
    monkeypatch.setenv("BOB_TELEGRAM__TOKEN", "hidden-channel-token")
    monkeypatch.setenv("SOME_PASSWORD", "a-shown-password")
    agent.repository.git("init", "--bare", str(tmp_path / "remote"))
    agent.repository.git("remote", "add", "origin", str(tmp_path / "remote"))
    heard = []
    first = agent.work(
        agent.write("inside.txt"),
        agent.write(tmp_path / "outside.txt"),
        agent.shell("git -C . push origin main"),
        agent.shell("env > variables; echo 'a-shown-password and more'; sleep 300 > /dev/null 2>&1 &"),
        "The first answer.",
        environment={"TASK_PORT": "4100"},
        watch=processes.Watch(started=heard.append, ended=heard.append),
    )
    assert (first.trouble, first.over_budget) == (None, False)
    assert first.said.startswith("The first answer.")
    assert (agent.folder / "inside.txt").read_text() == "written\n"
    assert not (tmp_path / "outside.txt").exists()
    assert agent.repository.git("ls-remote", "origin") == ""
    variables = (agent.folder / "variables").read_text()
    assert "TASK_PORT=4100" in variables
    assert "hidden" not in variables
    assert "bob-denies-pushes" in variables
    assert heard == [heard[0]] * 2
    assert not sleepers(agent)
    log = agent.log.read_text()
    assert all(words in log for words in ("inside.txt", "*** and more", "The first answer."))
    assert "a-shown-password" not in log
    assert not any(line.startswith("{") for line in log.splitlines())

    # The user extends the permissions. Gemini CLI and the built-in agent reach another folder only by their shells.
    (cache := tmp_path / "cache").mkdir()
    deny = {"claude": ("Bash(touch:*)",), "codex": ()}.get(agent.program, ("touch *",))
    second = agent.work(
        agent.shell(f"echo written > {cache}/file")
        if agent.program in ("gemini", "builtin")
        else agent.write(cache / "file"),
        agent.shell("ls && touch denied"),
        "The second answer.",
        earlier=first,
        prompt="The second prompt.",
        opening="The whole task.",
        permissions=Permissions(deny=deny, writable=(str(cache),)),
    )
    assert (cache / "file").read_text() == "written\n"
    assert (agent.folder / "denied").exists() == (not deny)
    assert (second.trouble, second.conversation) == (None, first.conversation)
    assert second.said.startswith("The second answer.")
    retry = agent.server.prompt(-1)
    assert all(words in retry for words in ("The first prompt.", "The first answer.", "The second prompt."))
    assert "The whole task." not in retry
    assert agent.log.read_text().count("The first answer.") == 1
    assert agent.tokens == [5 * CALL, 3 * CALL]
    assert [usage.cost_usd for usage in agent.spent] == costs(agent, 5, 3)


@pytest.mark.parametrize("agent", ["claude", "codex", *long("builtin", "gemini")], indirect=True)
def test_a_lost_conversation_starts_again_with_the_whole_task(agent):
    gone = Attempt(conversation="0b9c1a52-7c1e-4f0e-9d55-3c2f6e1a8b77", conversation_usd=5)
    attempt = agent.work("Done.", earlier=gone, prompt="The checks failed.", opening="The whole task.")
    assert attempt.trouble is None
    assert attempt.conversation not in (None, gone.conversation)
    assert r"The whole task.\n\nThe checks failed." in agent.server.prompt(0)
    assert (agent.tokens, [usage.cost_usd for usage in agent.spent]) == ([CALL], costs(agent, 1))


@pytest.mark.parametrize("agent", ["claude", "codex", *long("gemini")], indirect=True)
def test_a_run_that_its_watch_stops_is_still_metered_once(agent):
    def check():
        if sleepers(agent):
            raise InterruptedRun

    with pytest.raises(InterruptedRun):
        agent.work(agent.write("begun"), agent.shell("sleep 300"), watch=processes.Watch(check=check))
    assert not sleepers(agent)
    assert agent.tokens in ([CALL], [2 * CALL])


class InterruptedRun(Exception):
    pass


@in_ci("claude", "codex")
def test_a_run_is_cut_short_at_its_budget(agent):
    budget = {"budget_usd": 0.009, "budget_tokens": 1 if agent.program in PRICE else CALL + 1}
    agent.server.script(*(agent.shell(f"sleep 0.7; touch {number}") for number in range(8)))
    attempt = agent.work(**budget)
    agent.server.answers.clear()
    assert (attempt.over_budget, attempt.trouble) == (True, "The agent was stopped at its budget.")
    assert attempt.conversation
    assert 2 <= len(agent.server.requests) < 8
    assert 2 * CALL <= agent.tokens[0] <= len(agent.server.requests) * CALL


@in_ci("claude")
def test_an_idle_run_and_one_at_a_usage_limit_are_paid_for_and_can_be_continued(agent):
    stuck = agent.work(agent.write("begun"), agent.shell("sleep 300"), idle_timeout=2)
    assert "idle for 2 s" in stuck.trouble
    assert not sleepers(agent)

    resets = int(time.time()) + 4000
    delay = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "4000s"}
    unified = {"status": "rejected", "reset": resets, "representative-claim": "five_hour"}
    refusal = {
        "claude": Refusal(429, {f"anthropic-ratelimit-unified-{name}": value for name, value in unified.items()}),
        "codex": Refusal(429, error={"type": "usage_limit_reached", "plan_type": "plus", "resets_at": resets}),
        "gemini": Refusal(429, error={"code": 429, "status": "RESOURCE_EXHAUSTED", "details": [delay]}),
    }.get(agent.program, Refusal(429, {"retry-after": 4000}))
    with pytest.MonkeyPatch.context() as subscription:
        if agent.program == "claude":
            subscription.delenv("ANTHROPIC_API_KEY")
            subscription.setenv("CLAUDE_CODE_OAUTH_TOKEN", agent.server.key)
        with pytest.raises(UsageLimit) as limit:
            agent.work(agent.write("more"), refusal, earlier=stuck, prompt="Go on.")
    assert limit.value.resets == pytest.approx(resets, abs=120)
    assert limit.value.attempt.conversation == stuck.conversation
    assert "The first prompt." in agent.server.prompt(-1)
    # opencode counts a call only once its tool has returned.
    calls = 1 if agent.program == "opencode" else 2
    assert agent.tokens == [calls * CALL, CALL]
    assert [usage.cost_usd for usage in agent.spent] == [
        *costs(agent, calls),
        *([None] if agent.program == "claude" else costs(agent, 1)),
    ]


@in_ci("claude", "codex")
def test_a_rejected_key_is_no_fault_of_the_task_and_is_not_shown(agent, monkeypatch):
    monkeypatch.setenv(agents.KEYS[agent.program], "a-wrong-key")
    with pytest.raises(AgentUnavailable, match="could not use its model") as refused:
        agent.work()
    assert not isinstance(refused.value, UsageLimit)
    assert "a-wrong-key" not in f"{refused.value} {agent.log.read_text()}"
    assert agent.tokens == [0]


def test_it_answers_without_changing_anything(agent):
    typed = Call({"size": 3}) if agent.program == "claude" else 'Here:\n```json\n{"size": 3}\n```'
    # These two are still offered a tool that writes, and must be stopped from using it.
    tries = [agent.write("changed")] if agent.program in ("codex", "gemini") else []
    assert agent.answer(*tries, typed) == {"size": 3}
    offered = set(offered_tools(agent.server.requests[0]))
    assert tries or not offered & {agents.SHELLS[agent.program][0], agents.WRITERS[agent.program][0]}
    assert not (agent.folder / "changed").exists()
    assert agent.tokens == [(len(tries) + 1) * CALL]
