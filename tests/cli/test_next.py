import shutil

import pytest
from sqlalchemy import select

from bobcrew.runtime import leases, spend
from bobcrew.workshops.software import state, upkeep
from bobcrew.workshops.software.onward import surveying
from bobcrew.workshops.software.repository import Repository as Known
from bobcrew.workshops.software.sprint import cleanup
from support.bob import Repository
from support.crew import statuses

pytestmark = pytest.mark.slow


@pytest.fixture
def documented(repo, crew):
    repo.commit({"app.py": "", "docs/architecture.md": "One file.\n"})
    crew.configure(retries=0, collaborators=0)
    return repo


def test_a_milestone_is_run_merged_on_request_and_never_repeated(bob, documented, crew, home):
    crew.task("a", "echo theirs > a", "--milestone", "one")
    crew.task("b", "touch b", "--milestone", "two")
    bob.folder = documented.root / "docs"
    ran = bob("next")
    assert (ran["state"], ran["step"], ran["next"], statuses(ran)) == (
        "existing_with_docs",
        "sprint",
        "merge",
        ["done"],
    )
    before = documented.checkout_state()
    asked = bob("next", "--yes", code=3)
    assert (asked["next"], asked["branch"], asked["options"]) == ("merge", ran["branch"], ["merge", "leave"])
    assert (documented.checkout_state(), crew.calls) == (before, ["a"])

    documented.commit({"a": "mine\n"})
    head = documented.git("rev-parse", "HEAD")
    assert "changed nothing" in bob("next", "merge", code=3)["error"]
    assert (documented.git("rev-parse", "HEAD"), documented.git("status", "--porcelain")) == (head, "")
    documented.git("reset", "--hard", "HEAD^")
    documented.commit({"mine": ""})
    (documented.root / "mine").write_text("unsaved")
    assert "uncommitted changes" in bob("next", "merge", code=3)["error"]
    documented.commit({})
    assert bob("next", code=3)["next"] == "merge"
    assert bob("next", "merge")["next"] == "sprint"
    assert {"a", "mine"} <= documented.files("main")

    with home.store.write() as session:
        session.scalars(select(spend.SpendRow).filter_by(job=ran["id"])).one().cost_usd = 5.01
    costly = bob("next", code=3)
    assert "$5.01" in costly["error"]
    assert crew.calls == ["a"]
    bob("answer", costly["question"], "sprint")
    second = bob("next")
    assert bob("next", "leave")["next"] == "sprint"
    assert (crew.calls, "b" in documented.files(second["branch"]) - documented.files("main")) == (["a", "b"], True)


def test_an_interrupted_sprint_comes_first_even_with_a_broken_configuration(bob, documented, crew):
    crew.task("a", "test $call = 1 && hold; touch a")
    running = bob.start("next")
    crew.held("a")
    assert bob("next", code=3)["next"] == "wait"
    running.kill()
    running.wait()
    (documented.root / ".bob/config.toml").write_text("checks = [")
    asked = bob("next", code=3)
    assert (asked["state"], asked["options"]) == ("no_config", ["continue", "review", "restart", "discard"])
    assert bob("status", "--all")["waiting"][0]["id"] == asked["id"]
    bob("intent", "pause")
    assert bob("next", "review", "--project", "default")["next"] == "resume"
    bob("intent", "resume")
    ran = bob("next", "--yes")
    assert (statuses(ran), ran["next"]) == (["done"], "merge")
    question = bob("next", code=3)["question"]
    documented.git("merge", ran["branch"])
    assert bob("answer")["waiting"] == []
    assert bob("status")["next"] == "repair_config"
    assert "merged or gone" in bob("answer", question, "merge", code=2)["error"]


def test_a_failed_milestone_is_asked_about_and_yes_retries_it_once(bob, documented, crew):
    for title in ("Resting", "Last"):
        bob("intent", "new", title)
    crew.task("a", "exit 1", "--project", "last")
    # The project whose turn it would be cannot go on.
    crew.task("waits", "", "--after", crew.task("rests", "", "--project", "resting"))
    bob("intent", "pause", "resting")
    bob("next", code=1)
    asked = bob("next", code=3)
    assert asked["options"] == ["sprint", "pair"]
    assert "failed before" in asked["trade_offs"]["pair"]
    assert "t1: a" in bob.text("status", "--all").out
    bob("next", "--yes", code=1)
    bob("next", "--yes", code=3)
    assert crew.calls == ["a", "a"]
    assert statuses(bob("next", "sprint", code=1)) == ["failed"]
    bob("next", code=3)
    bob("backlog", "remove", "t1")
    assert bob("status")["waiting"] == []


def test_what_to_build_is_asked_only_until_a_task_is_added(bob, documented):
    question = bob("next", code=3)["question"]
    assert "asks what to build" in bob.text("status").out
    assert question in bob.text("say", "what's waiting?").out
    bob("backlog", "add", "a")
    assert question not in bob.text("say", "what's waiting?").out
    assert "for the next milestone" in bob.text("status").out


def test_words_that_answer_a_question_are_never_planned(bob):
    (bob.folder / "notes.txt").touch()
    assert "give your words to a later" in bob("next", "a notebook", code=3).err
    assert bob("next", "yes")["next"] == "plan"
    (bob.folder / ".bob/config.toml").write_text("checks = [")
    assert bob("next", "repair")["next"] == "plan"
    assert "asks nothing" in bob("next", "merge", code=2)["error"]
    asked = bob("next", code=3)
    assert "What do you want built" in asked["error"]
    (bob.folder / ".bob/config.toml").write_text("checks = [")
    bob("next", code=3)
    (bob.folder / ".bob/config.toml").write_text("checks = []")
    assert [wait["id"] for wait in bob("status")["waiting"]] == [asked["question"]]


@pytest.mark.long
def test_a_waiting_plan_is_paid_for_once_wherever_the_repository_is(bob, documented, crew, tmp_path):
    bob("intent", "new", "Other")
    plan = bob("next", "a search box", code=3)["question"]
    (documented.root / ".bob/config.toml").unlink()
    assert bob("next", "an export", "--project", "OTHER")["step"] == "repair_config"
    assert bob("next", "--project", "other", code=3)["project"] == "other"
    bob("next", "cancel", "--project", "other")
    assert "built for other?" in bob("next", "--project", "other", code=3)["error"]
    bob.folder = documented.root = documented.root.rename(tmp_path / "moved")
    assert bob("next", code=3)["question"] == plan
    bob.folder = tmp_path / "linked"
    documented.git("worktree", "add", str(bob.folder))
    assert bob("next", code=3)["question"] == plan
    assert bob("next", "cancel")["cancelled"]


def test_a_branch_that_failed_its_last_checks_says_so_and_merges_from_a_linked_worktree(
    bob, documented, crew, tmp_path
):
    crew.configure(retries=0, collaborators=0, checks=[{"run": "test ! -e a", "stage": "full"}])
    crew.task("a")
    bob("next", code=1)
    documented.git("worktree", "add", str(tmp_path / "linked"))
    bob.folder = tmp_path / "linked"
    assert "has NOT passed the last checks" in bob("next", code=3)["error"]
    bob("next", "merge")
    assert (documented.root / "a").exists()


@pytest.mark.long
def test_a_merge_on_a_remote_without_a_forge_is_noticed(bob, documented, crew, tmp_path):
    remote = Repository(tmp_path / "remote.git")
    documented.git("clone", "--bare", ".", str(remote.root))
    documented.git("remote", "add", "origin", str(remote.root))
    crew.task("a")
    branch = bob("next")["branch"]
    assert "NOT" not in bob("next", code=3)["error"]
    remote.git("update-ref", "refs/heads/main", branch)
    assert (bob("next", code=3)["step"], bob("status")["unmerged"]) == ("sprint", [])


def test_the_order_is_lock_jobs_cleanup_detection(bob, documented, home, monkeypatch):
    order, lock = [], f"next step in {Known(documented.root).key}"

    def watch(module, name):
        real = getattr(module, name)

        def watched(*arguments):
            with home.store.read() as session:
                order.append((name, leases.is_held(session, lock)))
            return real(*arguments)

        monkeypatch.setattr(module, name, watched)

    for module, name in ((state, "detect"), (cleanup, "clean"), (upkeep, "try_sync"), (surveying, "live_jobs")):
        watch(module, name)
    with leases.hold(home.store, lock):
        assert "Another `bob next`" in bob("next", code=3)["error"]
    assert "existing_with_docs" in bob("next", "--state", "legacy", code=2)["error"]
    assert order == []
    bob("next", code=3)
    assert order[:4] == [(name, True) for name in ("live_jobs", "clean", "try_sync", "detect")]


def test_status_all_shows_each_project_its_spend_and_what_waits(bob, documented, crew, home, tmp_path):
    for title in ("Later", "Urgent"):
        bob("intent", "new", title)
        crew.task(title, f"touch {title}", "--project", title)
    bob("intent", "prioritize", "urgent")
    ran = bob("next")
    spend.record(home.store, spend.Usage(source="agent", cost_usd=0.25), purpose="task", job=ran["id"])
    bob("intent", "complete", "urgent")
    bob("intent", "pause", "later")
    bob.folder = gone = Repository.create(tmp_path / "gone", {"a.py": ""}).root
    bob("backlog", "add", "x")
    bob.folder = tmp_path / "desk"
    shutil.rmtree(gone)
    bob.say("build a small stone house with 1 floor")
    shown = bob("status", "--all")
    assert [(p["name"], p["status"], p["open"], p["sprints"], p["cost_usd"]) for p in shown["projects"]] == [
        ("urgent", "completed", 0, 1, 0.25),
        ("default", "active", 0, 0, 0),
        ("later", "paused", 1, 0, 0),
        ("default", "active", 1, 0, 0),
    ]
    assert [place["next"] for place in shown["repositories"]] == ["merge", None]
    assert [wait["kind"] for wait in shown["waiting"]] == ["merge", "request"]
    assert ran["branch"] in bob.text("status", "--all").out
    documented.git("merge", ran["branch"])
    bob.folder = documented.root
    bob("next", code=3)
    assert crew.calls == ["Urgent"]
