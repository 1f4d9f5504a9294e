import pytest

from support.crew import statuses


def test_a_tasks_agent_is_checked_shown_and_dropped(bob, repo):
    assert "no agent 'nobody'" in bob("backlog", "add", "a", "--agent", "nobody", code=2)["error"]
    assert bob("backlog", "add", "a", "--agent", "command:true")["agent"] == "command:true"

    dropped = bob("backlog", "edit", "t1", "--agent", "")

    assert (dropped["agent"], dropped["previous"]) == (None, {"agent": "command:true"})


@pytest.mark.slow
@pytest.mark.parametrize("given", [False, pytest.param(True, marks=pytest.mark.long)])
def test_a_tasks_agent_outranks_the_configured_one_but_not_the_flag(bob, repo, crew, given):
    crew.task("a", "touch sprints", "--agent", "command:touch own")

    ran = bob("sprint", "run", *["--agent", crew.agent] * given)

    assert statuses(ran) == ["done"]
    assert repo.files(ran["branch"]) == {"README.md", "sprints" if given else "own"}


def test_no_sprint_starts_without_an_agent_that_it_needs(bob, repo, crew, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setenv("BOB_MODEL", "openai:gpt-5")
        crew.task("a", "touch a", "--agent", "builtin")

    assert "t1 is assigned to builtin" in bob("sprint", "run", code=2)["error"]
    assert bob.jobs() == []
