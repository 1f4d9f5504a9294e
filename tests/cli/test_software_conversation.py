"""Software requests in the conversation, with an agent and no model."""

import json

import pytest

from support.bob import Repository

pytestmark = pytest.mark.slow

AGENT = """
import json, os, pathlib, sys

prompt, folder = sys.stdin.read(), pathlib.Path(__file__).parent
with open(folder / "prompts", "a") as prompts:
    print(json.dumps(prompt), file=prompts)
if "BOB_TASK" in os.environ:
    pathlib.Path(os.environ["BOB_TASK"]).touch()
elif "up to three questions" in prompt:
    print('{"questions": [{"question": "Which colour?", "default": "green"}]}')
else:
    print("Here you are:\\n```json\\n" + (folder / "plan").read_text() + "\\n```")
"""


class Agent:
    def __init__(self, folder):
        self.folder = folder

    def plans(self, *titles, **fields):
        plan = {"goal": "A goal", "tasks": [{"title": title} for title in titles], **fields}
        (self.folder / "plan").write_text(json.dumps(plan))

    @property
    def last_prompt(self):
        return json.loads((self.folder / "prompts").read_text().splitlines()[-1])


@pytest.fixture
def agent(tmp_path, monkeypatch):
    (tmp_path / "agent.py").write_text(AGENT)
    monkeypatch.setenv("BOB_AGENT", f"command:python {tmp_path / 'agent.py'}")
    scripted = Agent(tmp_path)
    scripted.plans("one")
    return scripted


def branch(bob):
    return bob("jobs", "show", bob("project", "status")["job"])["branch"]


def test_questions_brief_revision_sprint_and_a_change_on_top(bob, repo, agent):
    before = repo.checkout_state()
    assert "Which colour?" in bob.say("add a banner").said
    brief = bob.say("teal")
    assert brief["phase"] == "approval"
    assert str(repo.root) in brief.said
    assert "teal" in agent.last_prompt

    agent.plans("one", "two")
    assert "- two" in bob.say("yes, and a footer too").said
    assert all(words in agent.last_prompt for words in ("add a banner", "teal", "footer", "not been started"))
    assert repo.git("branch", "--list", "bob/*") == ""

    assert bob.say("yes")["phase"] == "review"
    assert repo.files(branch(bob)) == {"README.md", "one", "two"}

    agent.plans("three")
    bob.say("make the footer smaller")
    assert "two: done" in agent.last_prompt
    agent.plans("four")
    bob.say("call it four instead", "yes")
    assert repo.files(branch(bob)) == {"README.md", "one", "two", "four"}
    assert repo.checkout_state() == before


def test_a_failed_sprint_is_exit_1_and_can_be_tried_again(bob, repo, agent):
    bob("init", "--check", "test ! -f bad")
    agent.plans("one", "bad")
    assert "1 of 2 tasks done" in bob("--yes", "add a banner", code=1).said
    agent.plans("good")
    bob.say("try again", "yes")
    assert repo.files(branch(bob)) == {"README.md", "one", "good"}
    assert [task["title"] for task in bob("backlog")["tasks"]] == ["one", "good"]


def test_a_sprint_that_lacks_only_an_approval_is_not_said_to_have_failed(bob, repo, agent):
    repo.commit({".bob/config.toml": 'protected = ["kept"]\nretries = 0\n', "kept": "old\n"})
    script = agent.folder / "agent.py"
    script.write_text(script.read_text().replace(".touch()", ".write_text('new')"))
    agent.plans(tasks=[{"title": "kept"}, {"title": "later", "after": [1]}])
    said = bob("--yes", "add a banner", code=1).said
    assert ("0 of 2 tasks done. The rest waits for approval of t1." in said, "try again" in said) == (True, False)
    (job,) = bob("jobs")["jobs"]
    assert job["status"] == "failed"
    for words in (("jobs",), ("jobs", "show", job["id"])):
        told = bob.text(*words).out
        assert ("waits for approval" in told, "failed" in told) == (True, False)
    bob("approve", "--reject")
    assert f"{job['id']}  ended " in bob.text("jobs").out


def test_yes_never_approves_an_older_request_that_its_message_joins(bob, repo, agent):
    bob.say("delete the legacy module", "teal", "no")
    assert bob("--yes", "add a footer", code=3)["phase"] == "approval"
    assert bob.jobs() == []


def test_a_castle_in_review_takes_its_own_changes_but_not_software_requests(bob, repo, agent):
    bob("--yes", "build a small Minecraft castle")
    assert "a moat" in bob("--yes", "add a moat").said
    assert "1 of 1 task done" in bob("--yes", "fix the login bug in auth.py").said


@pytest.mark.parametrize("text", ["bump version to 2.0", "I need dark mode", "the login button is broken"])
def test_in_a_repository_a_need_or_a_fault_is_a_request(bob, repo, agent, text):
    assert "Which colour?" in bob.say(text).said


def test_a_question_can_be_answered_from_another_folder(bob, repo, agent, tmp_path):
    bob.say("add a banner")
    bob.folder = tmp_path / "desk"
    assert str(repo.root) in bob.say("teal").said


def test_a_new_folder_is_made_only_after_the_yes(bob, agent):
    agent.plans("one", checks=["test -f one"])
    assert "Where should the code go?" in bob.say("build a todo list app").said
    brief = bob.say("you choose", "you choose")
    folder = bob.folder / "todo-list-app"
    assert f"A new folder, {folder}" in brief.said
    assert "`test -f one`" in brief.said
    assert not folder.exists()
    assert "Verified" in bob.say("yes").said
    assert {"one", ".bob/config.toml"} <= Repository(folder).files(branch(bob))
    agent.plans("two")
    bob.say("add due dates", "yes")
    assert {"one", "two"} <= Repository(folder).files(branch(bob))


def test_a_folder_with_files_is_never_taken_over(bob, agent):
    (bob.folder / "mine").mkdir()
    (bob.folder / "mine/file").touch()
    assert "is not a git repository" in bob.say("build a todo app", "mine").said
    bob.say("fresh", "you choose")
    (bob.folder / "fresh").mkdir()
    (bob.folder / "fresh/file").touch()
    assert "gained files" in bob.say("yes", code=1).said
    assert not list(bob.folder.rglob(".git"))


def test_a_registered_repository_is_found_by_name_or_picked_from_a_list(bob, agent, tmp_path):
    desk, bob.folder = bob.folder, Repository.create(tmp_path / "acme", {"a": ""}).root
    bob("init")
    bob.folder = desk
    assert f"The repository {tmp_path / 'acme'}" in bob.say("add a banner to acme", "teal").said
    assert bob.say("cancel", "fix the login bug")["options"] == [str(tmp_path / "acme")]
    assert f"The repository {tmp_path / 'acme'}" in bob.say("1", "teal").said
    assert f"A new folder, {tmp_path / 'fresh'}" in bob.say("do it in a new folder called fresh").said
    assert f"A new folder, {tmp_path / 'My Notes'}," in bob.say("call the folder My Notes instead").said
    assert f"The repository {tmp_path / 'acme'}" in bob.say("no, I meant acme").said


@pytest.mark.long
def test_a_request_in_another_repository_is_not_a_change_to_the_last_one(bob, repo, agent, tmp_path):
    bob("--yes", "add a banner")
    other = Repository.create(tmp_path / "other", {"a": ""})
    bob.folder = other.root
    agent.plans("two")
    bob("--yes", "add a footer")
    assert other.files(branch(bob)) == {"a", "two"}
    assert "banner" not in agent.last_prompt


def test_a_model_cannot_choose_the_checks_of_an_existing_repository(bob, repo, agent):
    bob("init", "--check", "test -f README.md")
    agent.plans("one", checks=["true"])
    brief = bob.say("add a banner", "teal").said
    assert "`test -f README.md`" in brief
    assert "`true`" not in brief


def test_a_jobs_question_is_answered_in_the_room(bob, repo, agent):
    bob("init", "--check", "test -f one")
    assert "The checks fail on main" in bob("--yes", "add a banner", code=3).said
    assert bob.say("what?")["phase"] == "execution"
    assert bob.say("continue")["phase"] == "review"
    assert bob.jobs() == ["done"]


def test_with_no_agent_the_request_waits_for_one(bob, repo, agent, monkeypatch):
    with monkeypatch.context() as without:
        without.delenv("BOB_AGENT")
        assert "needs a coding agent" in bob.say("add a banner", code=2)["error"]
    assert "Which colour?" in bob.say("try again").said
