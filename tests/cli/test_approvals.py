"""A tool that acts outside, through `bob say`."""

import json

import psutil
import pytest

from support import rough_mcp_server as rough
from support.bob import eventually
from support.model_server import Call

MAIL = {"to": "ann@example.test", "body": "Friday suits me."}


@pytest.fixture
def calls(model, home, monkeypatch):
    """What the server `mail` has been asked to do. It marks no tool as read-only."""
    monkeypatch.setenv("BOB_MCP", json.dumps({"mail": rough.settings()}))
    (folder := home.path / "mcp" / "mail").mkdir(parents=True)
    tools = [{"name": name, "inputSchema": {"type": "object"}} for name in ("deliver", "hang")]
    (folder / "tools.json").write_text(json.dumps(tools))
    return lambda: rough.noted(home, "mail", "calls")


@pytest.mark.slow
def test_only_a_typed_yes_sends_the_mail(bob, model, calls):
    model.script(Call(MAIL, "mail__deliver"), "It waits for you.")
    question = bob("say", "@bob deliver a note to Ann", "--yes")["replies"][-1]
    assert (question["bot"], calls()) == ("system", [])
    assert "to: ann@example.test\nbody: Friday suits me." in question["text"]
    changed = MAIL | {"body": "Hello."}
    model.script(Call(changed, "mail__deliver"), "Changed.")
    assert "body: Hello." in bob.say("yes but say hello instead").said
    assert json.dumps(changed) in bob.say("yes").said
    assert calls() == ["deliver"]
    assert [row["kind"] for row in bob("why")["decisions"]] == ["asked", "asked", "answered"]


@pytest.mark.slow
def test_a_kill_during_the_call_leaves_its_outcome_unknown(bob, model, home, calls):
    model.script(Call(MAIL, "mail__hang"), "It waits for you.")
    bob.say("@bob mail Ann")
    sending = bob.start("say", "yes")
    eventually(calls)
    sending.kill()
    sending.communicate()
    server = psutil.Process(int(rough.noted(home, "mail", "pids")[-1]))
    try:
        model.script("Hello.")
        assert "is unknown" in bob.say("@bob hi").said
        assert calls() == ["hang"]
    finally:
        server.kill()
