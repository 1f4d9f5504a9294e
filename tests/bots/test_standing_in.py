"""A coding agent answering for a bot when there is no model."""

from dataclasses import replace

import pytest

from bobcrew.bots import roster, standing_in
from bobcrew.bots.answering import together
from bobcrew.bots.scene import Scene
from support import agents
from support.inbox import left_waiting
from support.model_server import Call, offered_tools


def scene_with(home, agent, role="owner"):
    home = replace(home, settings=home.settings.model_copy(update={"agent": agent}))
    message = left_waiting(home, "general", "Which kettle?", sender="me", role=role)
    return Scene(home=home, roster=roster.load(home), room="general", origin="general", message=message)


@pytest.mark.slow
def test_the_named_agent_answers_as_the_bot_and_cannot_write(bob, server, monkeypatch):
    agents.aim("claude", server, monkeypatch)
    server.script(Call({"text": "A steel one."}))
    monkeypatch.setenv("BOB_AGENT", "claude")
    assert bob.say("@researcher hello")["replies"] == [{"bot": "researcher", "text": "A steel one.", "files": []}]
    assert "(@researcher)" in server.prompt(0)
    assert not {"Bash", "Write", "search_web"} & set(offered_tools(server.requests[0]))
    assert [row["bot"] for row in bob("cost")["bots"]] == ["researcher"]


@pytest.mark.parametrize(("agent", "role"), [(None, "owner"), ("command:cat", "owner"), ("claude", "guest")])
def test_otherwise_the_answer_needs_a_model(home, agent, role):
    scene = scene_with(home, agent, role)
    assert not standing_in.possible(scene)
    (failure,) = together(scene, ["leader"], "Which kettle?", intent="chat")
    assert "needs a model" in str(failure.error)
