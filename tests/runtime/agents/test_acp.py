"""The parts of ACP that neither opencode nor Gemini CLI uses, with an agent made from the protocol's own library."""

import shlex
import sys
from pathlib import Path

import pytest

from bobcrew.runtime import processes
from bobcrew.runtime.agents.lookup import agent_named
from bobcrew.runtime.agents.protocol import AgentUnavailable, Assignment

pytestmark = pytest.mark.slow

AGENT = """
import asyncio, subprocess, sys
import acp
from acp import schema as s

class Agent:
    def on_connect(self, client):
        self.client = client

    async def initialize(self, protocol_version, **_):
        able = s.AgentCapabilities(load_session="loads" in sys.argv)
        return s.InitializeResponse(protocol_version=1, agent_capabilities=able)

    async def new_session(self, **_):
        return s.NewSessionResponse(session_id="one")

    async def load_session(self, **_):
        self.calls = 2

    async def prompt(self, prompt, session_id, **_):
        # It holds the agent's pipes open.
        subprocess.Popen(["sleep", "300"])
        kinds = ("allow_always", "allow_once", "reject_once")
        options = [s.PermissionOption(option_id=kind, name=kind, kind=kind) for kind in kinds]
        said = [prompt[0].text]
        for path in ("inside", "../outside", ".git/config"):
            call = s.ToolCallUpdate(tool_call_id=path, kind="edit", locations=[s.ToolCallLocation(path=path)])
            answer = await self.client.request_permission(session_id=session_id, tool_call=call, options=options)
            said.append(answer.outcome.option_id)
        try:
            await self.client.write_text_file(session_id=session_id, path="../outside", content="")
        except acp.RequestError as error:
            said.append(str(error.code))
        words = s.AgentMessageChunk(content=s.TextContentBlock(text=" ".join(said)))
        await self.client.session_update(session_id=session_id, update=words)
        calls = getattr(self, "calls", 1)
        cost = s.Cost(amount=0.5 * calls, currency="USD")
        await self.client.session_update(session_id=session_id, update=s.UsageUpdate(used=5, size=99, cost=cost))
        usage = s.Usage(input_tokens=10 * calls, output_tokens=calls, total_tokens=11 * calls)
        return s.PromptResponse(stop_reason="refusal" if "refuse" in said[0] else "end_turn", usage=usage)

asyncio.run(acp.run_agent(Agent()))
"""


def work(command, spent, **given):
    given = {"title": "", "prompt": "Task.", "timeout": 60, "watch": processes.Watch(), **given}
    return agent_named(f"acp:{command}").work(Assignment(folder=Path.cwd(), **given), spent.append)


@pytest.fixture
def command(tmp_path):
    (tmp_path / "agent.py").write_text(AGENT)
    return shlex.join([sys.executable, str(tmp_path / "agent.py")])


def test_permissions_go_by_rule_and_cumulative_figures_are_metered_by_their_share(command):
    spent, started = [], []
    first = work(f"{command} loads", spent, watch=processes.Watch(started=started.append))
    assert (first.trouble, first.said) == (None, "Task. allow_once reject_once reject_once -32601")
    assert not processes.is_running(started[0])
    assert "refusal" in work(f"{command} loads", spent, earlier=first, prompt="Now refuse.").trouble
    assert [(usage.input_tokens, usage.output_tokens, usage.cost_usd) for usage in spent] == [(10, 1, 0.5)] * 2


@pytest.mark.long
def test_a_cost_that_starts_again_after_a_load_is_metered_whole(command):
    spent = []
    first = work(f"{command} loads", spent).model_copy(update={"conversation_usd": 3.0})
    work(f"{command} loads", spent, earlier=first)
    assert spent[1].cost_usd == 1.0


@pytest.mark.long
def test_an_agent_that_cannot_load_a_session_is_given_the_whole_task_again(command):
    spent = []
    second = work(command, spent, earlier=work(command, spent), prompt="Mend it.", opening="Task.")
    assert second.said.startswith("Task.\n\nMend it.")
    assert [usage.cost_usd for usage in spent] == [0.5, 0.5]


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        ("no-such-program", "not found"),
        ('echo \'[1]\'; echo \'{"id": 1, "result": {"x": 1}}\'; sleep 300', "is not ACP"),
        ('echo \'{"id": 1, "result": {"protocolVersion": 9}}\'; sleep 300', "version 9"),
        ("sleep 300", "ACP mode"),
    ],
)
def test_a_program_that_is_no_acp_agent_is_unavailable(program, reason):
    with pytest.raises(AgentUnavailable, match=reason):
        work(program, [], idle_timeout=1)
