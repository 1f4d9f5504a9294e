import os
import shutil
import sys

import pytest

from support import tools


def test_no_key_and_no_agent_reach_a_test():
    assert not [name for name in os.environ if "KEY" in name or "TOKEN" in name]
    assert shutil.which("claude") is None


def test_this_process_cannot_connect_to_another_host():
    # Only the event is raised; no socket is made.
    with pytest.raises(RuntimeError, match="tried to reach"):
        sys.audit("socket.connect", None, ("model.invalid", 443))


@pytest.mark.slow
def test_a_child_process_reaches_no_host_but_the_loopback_address(bob, model, monkeypatch):
    bob.separate = True
    monkeypatch.setenv("BOB_BASE_URL", f"http://localhost:{model.server_port}/v1")
    assert "cannot be reached" in bob.say("hello", code=1)["error"]
    assert model.requests == []


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)])
def test_a_missing_tool_skips_with_its_reason_and_fails_in_ci(ci, outcome, tmp_path, monkeypatch):
    (tmp_path / "claude").mkdir()
    (tmp_path / "claude" / "failed").write_text("npm is not installed")
    monkeypatch.setattr(tools, "TOOLS", tmp_path)
    monkeypatch.setenv("CI", ci)
    with pytest.raises(outcome, match="npm is not installed"):
        tools.need("claude")
