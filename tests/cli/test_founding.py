"""`bob next` from an empty folder on. The plans are model-written."""

import pytest
import tomlkit

from support.bob import Repository
from support.crew import Crew, statuses
from support.model_server import Call, When
from support.terminal import Sitting

NOTES = {
    "title": "Notes",
    "problem": "Thoughts get lost.",
    "outcomes": ["A note can be added"],
    "milestones": [
        {"name": "Keep notes", "tasks": [{"title": "layout", "agent": "command:touch x"}, {"title": "add"}]},
        {"name": "Find notes", "tasks": [{"title": "find"}]},
    ],
    "checks": ["sh check.sh", "true"],
    "setup": "sh setup.sh",
}
ONE = {"title": "Notes", "milestones": [{"name": "Keep notes", "tasks": [{"title": "layout"}]}]}


@pytest.fixture
def repo(bob):
    """A folder that `bob next` has set up: no commit, no identity, and nothing tracked."""
    bob("next", "--yes")
    return Repository(bob.folder)


@pytest.fixture
def crew(bob, repo, tmp_path, monkeypatch):
    made = Crew(bob, repo, tmp_path / "crew")
    monkeypatch.setenv("BOB_AGENT", made.agent)
    return made


def checks_of(repo):
    return tomlkit.parse((repo.root / ".bob/config.toml").read_text())["checks"]


def settle_in(repo):
    """As if the project had been built and documented."""
    repo.git("config", "user.name", "Tester")
    repo.git("config", "user.email", "tester@example.invalid")
    repo.commit({"notes.py": "", "docs/architecture.md": "# Architecture\n\nOne module.\n"})


@pytest.mark.slow
def test_an_empty_folder_gets_a_checked_first_sprint_and_then_a_second(bob, repo, crew, model):
    model.script(Call(NOTES), Call({}), Call({"advice": "Remove it."}), Call({}))
    crew.script(
        "layout",
        "echo 'test ! -e broken' > check.sh; touch setup.sh; mkdir -p docs/decisions; "
        "echo Shell. > docs/decisions/0001-shell.md; echo mine > docs/architecture.md",
    )
    crew.script("add", "touch add.sh")
    crew.script("find", "rm -f broken; touch find.sh; test $call = 2 || touch broken")

    first = bob("next", "a notebook", "--yes")

    assert (statuses(first), first["checks"], checks_of(repo)) == (["done"] * 2, ["sh check.sh"], ["sh check.sh"])
    assert "sh setup.sh" in first.err
    assert "> a notebook" in (repo.root / "docs/intents/notes.md").read_text()
    assert "`sh check.sh`" in crew.prompt("layout", 1)
    assert "Thoughts get lost." in crew.prompt("add", 1)
    assert [(task["project"], task["agent"]) for task in bob("backlog")["tasks"]] == [("notes", crew.agent)] * 3
    assert [path.read_text() for path in (bob.home / "backups").rglob("architecture.md")] == ["mine\n"]
    repo.git("merge", first["branch"])

    second = bob("next", "a notebook", "--yes")

    assert (statuses(second), crew.calls) == (["done"], ["layout", "add", "find", "find"])


@pytest.mark.slow
def test_with_no_plan_the_wish_is_one_task_and_the_checks_are_detected(bob, repo, tmp_path):
    crew = Crew(bob, repo, tmp_path / "crew")
    crew.script("a notebook", "printf 'test:\\n\\ttest -e notes.sh\\n' > Makefile; test $call = 1 || touch notes.sh")
    asked = bob("next", "--yes", code=3)
    bob("answer", asked["question"], "a notebook")
    plan = bob("next", "--agent", crew.agent, code=3)
    assert "The agent gave no plan" in plan["error"]
    bob("answer", plan["question"], "yes")
    assert crew.calls == []

    ran = bob("next")

    assert (statuses(ran), len(crew.calls)) == (["done"], 2)
    assert ran["checks"] == checks_of(repo) == ["make test"]
    # The user commits what Bob laid out before they merge.
    settle_in(repo)
    repo.git("merge", "--no-edit", ran["branch"])


@pytest.mark.slow
def test_a_first_task_lands_only_if_the_checks_pass_though_they_failed_before(bob, repo, crew):
    (repo.root / ".bob/config.toml").write_text('checks = ["python -m unittest gone"]\nretries = 0\ncollaborators = 0')
    crew.task("layout", "touch notes.py")

    ran = bob("next", "--yes", code=1)

    assert (statuses(ran), ran["branch"]) == (["failed"], None)


@pytest.mark.slow
def test_a_plan_is_paid_for_once_and_writes_nothing_before_the_yes(bob, repo, crew, model):
    model.script(Call(NOTES), Call(ONE))
    before = sorted(repo.root.glob("docs/**/*"))
    first = bob("next", "a notebook", code=3)
    assert first["options"] == ["approve", "cancel"]
    assert bob("next", code=3)["question"] == bob("next", "a notebook", code=3)["question"] == first["question"]

    bob("answer", first["question"], "yes, but no search")
    assert len(bob("next", code=3)["plan"]["tasks"]) == 1
    assert "no search" in model.prompt(1)
    assert "Find notes" in model.prompt(1)

    assert bob("next", "cancel")["cancelled"]
    assert (sorted(repo.root.glob("docs/**/*")), checks_of(repo), bob("backlog")["tasks"]) == (before, [], [])
    assert "What do you want built" in bob("next", code=3)["error"]


@pytest.mark.slow
def test_an_intent_is_planned_once_and_kept_and_its_project_is_completed(bob, repo, crew, model):
    model.script(Call(NOTES), Call(ONE), Call(ONE))
    settle_in(repo)
    bob("intent", "new", "Search", "--problem", "Notes cannot be found")
    written = (repo.root / "docs/intents/search.md").read_bytes()
    bob("intent", "pause", "search")
    assert "What do you want built" in bob("next", code=3)["error"]
    bob("intent", "resume", "search")

    bob("answer", bob("next", code=3)["question"], "cancel")
    assert "What do you want built" in bob("next", code=3)["error"]
    bob("answer", bob("next", "--project", "search", code=3)["question"], "approve")
    assert "Notes cannot be found" in model.prompt(1)
    assert ((repo.root / "docs/intents/search.md").read_bytes(), checks_of(repo)) == (written, [])

    bob("backlog", "edit", "t1", "--done")
    assert bob("next", code=3)["options"] == ["complete", "more"]
    assert bob("next", "more")["tasks"] == []
    assert bob("next", "--yes")["answer"] == "complete"
    assert bob("intent", "show", "search")["status"] == "completed"


@pytest.mark.slow
def test_a_plan_from_scratch_is_not_applied_to_code_that_came_since(bob, repo, crew, model):
    model.script(Call(NOTES))
    (repo.root / "package.json").write_text("{}")
    assert bob("next", "a notebook", code=3)["files"] == ["package.json"]
    repo.git("add", "package.json")
    assert bob("next", code=3)["files"] == ["package.json"]
    repo.git("rm", "--force", "package.json")
    question = bob("next", code=3)["question"]
    settle_in(repo)

    assert "gained code" in bob.text("answer", question, "approve").out
    assert (checks_of(repo), bob("backlog")["tasks"]) == ([], [])


@pytest.mark.slow
@pytest.mark.long
def test_in_a_terminal_the_wish_and_its_follow_ups_are_asked_for(bob, repo, crew, model):
    asked = [{"question": "Which language?", "default": "Shell"}, {"question": "Stored where?", "default": "A file"}]
    model.script(Call({"questions": asked}), Call(NOTES))
    sitting = Sitting(bob, "next")

    sitting.reply(r"(?s)want built.*Your answer", "a notebook")
    sitting.reply(r"\[Shell\]", "")
    sitting.reply(r"\[A file\]", "SQLite")
    sitting.reply(r"(?s)sh check\.sh.*Your answer", "no")
    sitting.ends(0)

    assert "Which language? Shell\\nStored where? SQLite" in model.prompt(1)
    assert bob("backlog")["tasks"] == []


@pytest.mark.slow
def test_words_that_answer_something_else_are_not_planned_and_others_change_the_waiting_plan(bob, repo, crew, model):
    asked = bob("next", code=3)["question"]
    for word in ("merge", "yes"):
        assert asked in bob("answer", word, code=2)["error"]
    model.script(Call(ONE), When("use SQLite", Call(ONE | {"title": "Stored notes"})))
    bob("next", "a notebook", code=3)
    assert bob("next", "use SQLite", code=3)["project"] == "stored-notes"
    assert "a notebook" in str(model.requests[-1])
