"""`bob sprint run --agent` and `bob doctor`, with each agent's real program."""

import pytest

from bobcrew.runtime.agents import lookup
from support import agents
from support.model_server import Call
from support.repeats import long

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("program", ["builtin", *long("codex", "opencode", "gemini")])
def test_a_sprint_lands_what_the_agent_wrote(bob, repo, server, monkeypatch, program):
    agent = agents.aim(program, server, monkeypatch)
    bob("backlog", "add", "Write the notes")
    server.script(agent.write("notes.txt"), "Done.")
    if program == "builtin":
        # With a model set, the lead reviews the sprint.
        server.script(Call({"learned": []}))
    ran = bob("sprint", "run", "--agent", agent.name, "--budget", "1")
    assert [task["status"] for task in ran["tasks"]] == ["done"]
    assert "Write the notes" in server.prompt(0)
    assert repo.git("show", f"{ran['branch']}:notes.txt") == "written"
    assert {name for name in repo.files(ran["branch"]) if not name.startswith(".bob/")} == {"README.md", "notes.txt"}
    spent = [source for source in bob("cost")["sources"] if source["source"] != "scripted"]
    assert [(source["source"], source["calls"], source["output_tokens"]) for source in spent] == [(program, 1, 200)]


@pytest.mark.parametrize("present", [("claude", "codex"), *long(tuple(lookup.KNOWN))], ids="-".join)
def test_doctor_reports_on_each_agent_and_the_best_is_the_default(bob, server, monkeypatch, present):
    for program in reversed(present):
        assert lookup.installed()[:1] != [(agent := lookup.KNOWN[program])]
        agents.aim(program, server, monkeypatch)
        assert lookup.default_agent() == agent
    checks = {check["name"]: check["detail"] for check in bob("doctor")["checks"]}
    assert checks["agent"].startswith("claude")
    assert all(checks[program].count(".") >= 2 and "Not installed" not in checks[program] for program in present)
    assert "billed by use" in checks["claude"]
    assert "not logged in" in checks["codex"]
