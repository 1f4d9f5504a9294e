"""`bob sprint run`, with real git and shell commands as agents."""

from pathlib import Path

import psutil
import pytest

from support.bob import Repository, eventually
from support.crew import statuses
from support.model_server import Call
from support.repeats import long

WRITES_ITS_TITLE = 'command:cat > "$BOB_TASK"'


def sprint(bob, *titles, agent=WRITES_ITS_TITLE, code=0):
    for title in titles:
        bob("backlog", "add", "--", title)
    return bob("sprint", "run", "--agent", agent, code=code)


@pytest.mark.parametrize("command", [["sprint", "run"], ["sprint", "run", "a goal"], ["init"], ["backlog", "list"]])
def test_outside_a_repository_there_is_one_clear_error(bob, command):
    failed = bob.text(*command, code=2)
    assert "not in a git repository" in failed.err
    assert failed.err.count("\n") == 1
    assert list(bob.folder.iterdir()) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [('check = ["x"]', "Did you mean 'checks'?"), ('checks = [""]', "empty"), ("checks = 1", "list")],
)
def test_a_bad_repository_config_stops_a_sprint_before_it_starts(bob, repo, content, cause):
    repo.commit({".bob/config.toml": content})
    assert cause in sprint(bob, "one", code=2)["error"]


def test_a_sprint_ends_in_a_branch_and_leaves_a_dirty_checkout_untouched(bob, repo):
    bob("init", "--check", "test -f README.md")
    repo.git("switch", "--create", "feature")
    (repo.root / "staged").write_text("staged")
    repo.git("add", "staged")
    (repo.root / "README.md").write_text("edited")
    before = repo.checkout_state()
    ran = sprint(bob, "one", "two")
    assert repo.checkout_state() == before
    assert statuses(ran) == ["done", "done"]
    assert (ran["pull_requests"], ran["cost_usd"], ran["unpriced_calls"]) == ([], 0, 2)
    assert repo.files(ran["branch"]) == {"README.md", "one", "two"}
    assert sorted(repo.git("log", "--format=%s by %an", f"main..{ran['branch']}").splitlines()) == [
        "one by Tester",
        "two by Tester",
    ]
    assert "test -f README.md" in repo.git("show", f"{ran['branch']}:one")
    assert len(repo.git("worktree", "list").splitlines()) == 1
    assert list((bob.home / "worktrees").iterdir()) == []
    assert "no open task" in sprint(bob, code=2)["error"]


@pytest.mark.slow
def test_each_task_has_its_own_worktree_under_bobs_home_and_no_secret(bob, repo, monkeypatch):
    monkeypatch.setenv("BOB_API_KEY", "hunter2")
    ran = sprint(bob, "one", "two", agent='command:(pwd; env) > "$BOB_TASK"')
    seen = [repo.git("show", f"{ran['branch']}:{name}") for name in ("one", "two")]
    assert len({text.splitlines()[0] for text in seen}) == 2
    assert all(text.startswith(str(bob.home)) and "hunter2" not in text for text in seen)


@pytest.mark.parametrize("title", ["--amend", "$(touch pwned) `touch pwned`", '# it\'s "quoted" $goal'])
@pytest.mark.slow
def test_a_title_stays_text(bob, repo, title):
    branch = sprint(bob, title, agent='command:printf %s "$BOB_TASK" > title')["branch"]
    assert repo.git("show", f"{branch}:title") == repo.git("log", "-1", "--format=%s", branch) == title
    assert repo.files(branch) == {"README.md", "title"}


@pytest.mark.slow
def test_a_failing_task_is_saved_and_blocks_only_its_dependants(bob, repo):
    bob("init", "--check", "test ! -f bad")
    bad = bob("backlog", "add", "bad")["id"]
    bob("backlog", "add", "later", "--after", bad)
    ran = sprint(bob, "good", code=1)
    assert statuses(ran) == ["failed", "blocked", "done"]
    assert "test ! -f bad" in ran["tasks"][0]["reason"]
    assert ran["unpriced_calls"] == 3 + 2 + 1
    assert repo.files(ran["branch"]) == {"README.md", "good"}
    assert "bad" in repo.files(ran["tasks"][0]["saved"])
    assert statuses(sprint(bob, agent='command:touch "$BOB_TASK.fixed"')) == ["done", "done"]


@pytest.mark.slow
def test_a_retry_is_told_what_the_checks_printed(bob, repo):
    bob("init", "--check", "if test -f draft; then echo $((6 * 7)) problems; false; fi")
    ran = sprint(bob, "one", agent='command:if grep -q "42 problems"; then mv draft final; else touch draft; fi')
    assert repo.files(ran["branch"]) == {"README.md", "final"}
    assert repo.git("rev-list", "--count", f"main..{ran['branch']}") == "1"


@pytest.mark.parametrize(
    ("agent", "reason"),
    [
        ("mkdir -p __pycache__; touch __pycache__/a.pyc", "changed nothing"),
        ("touch file; exit 7", "code 7"),
        ("no-such-agent", "could not start"),
        ("touch file; rm .git", "no longer a git worktree"),
    ],
)
@pytest.mark.slow
def test_an_agent_that_did_not_do_the_work_is_not_done(bob, repo, agent, reason):
    ran = sprint(bob, "one", agent=f"command:{agent}", code=1)
    assert (statuses(ran), ran["branch"]) == (["failed"], None)
    assert reason in ran["tasks"][0]["reason"]


@pytest.mark.slow
def test_checks_see_the_commit_and_not_the_agents_folder(bob, repo):
    repo.commit({".gitignore": "ignored\n"})
    bob("init", "--check", "test ! -f code || test -f ignored")
    assert statuses(sprint(bob, "one", agent="command:touch code ignored", code=1)) == ["failed"]


@pytest.mark.slow
def test_checks_import_the_copy_and_not_the_users_installed_checkout(bob, repo, monkeypatch):
    repo.commit({"pyproject.toml": "", "src/thing.py": "WORKS = True\n"})
    monkeypatch.setenv("PYTHONPATH", str(repo.root / "src"))
    bob("init", "--check", "python -B -c 'import thing; exit(not thing.WORKS)'")
    assert statuses(sprint(bob, "one", agent="command:echo WORKS = False > src/thing.py", code=1)) == ["failed"]


@pytest.mark.slow
def test_the_set_up_command_runs_for_the_agent_and_for_the_checks(bob, repo):
    repo.commit({".gitignore": "deps\n", ".bob/config.toml": 'checks = "test -f deps"\nsetup = "touch deps"\n'})
    assert statuses(sprint(bob, "one", agent="command:test -f deps && touch code")) == ["done"]


@pytest.mark.slow
def test_an_agents_own_commits_and_branch_become_one_commit_of_bobs(bob, repo):
    agent = "command:git switch -c mine; touch a; git add a; git commit -m sneaky; touch b"
    branch = sprint(bob, "one", agent=agent)["branch"]
    assert repo.git("log", "--format=%s", f"main..{branch}") == "one"
    assert repo.files(branch) == {"README.md", "a", "b"}


@pytest.mark.slow
def test_an_agents_git_commands_cannot_reach_the_users_stash_branches_or_config(bob, repo):
    (repo.root / "README.md").write_text("private")
    repo.git("stash")
    repo.git("switch", "--create", "feature")
    before = repo.checkout_state(), repo.git("rev-parse", "main", "stash")
    agent = "command:git stash pop; git config a.b c; git checkout -B main; touch a; git add a; git commit -m a"
    branch = sprint(bob, "one", agent=agent)["branch"]
    assert (repo.checkout_state(), repo.git("rev-parse", "main", "stash")) == before
    assert repo.git("diff", "--name-only", "main", branch) == "a"


@pytest.mark.slow
def test_a_shallow_clone_with_a_branch_called_bob_and_its_own_excludes_works(bob, repo, tmp_path):
    repo.commit({"second": ""})
    repo.git("clone", "--depth=1", f"file://{repo.root}", str(tmp_path / "shallow"))
    shallow = Repository(tmp_path / "shallow")
    shallow.git("branch", "bob")
    (shallow.root / ".git/info/exclude").write_text("junk\n")
    bob.folder = shallow.root
    bob("init", "--check", "test -f second")
    assert shallow.files(sprint(bob, "one", agent="command:touch one junk")["branch"]) == {"README.md", "second", "one"}


@pytest.mark.slow
def test_what_set_up_writes_is_not_the_agents_work(bob, repo):
    repo.commit({".bob/config.toml": 'setup = "touch some.lock"'})
    assert "changed nothing" in sprint(bob, "one", agent="command:true", code=1)["error"]


@pytest.mark.slow
def test_a_nested_repository_is_refused_and_its_files_are_kept(bob, repo):
    commit = "git -c user.name=a -c user.email=a commit -m a"
    agent = f"command:git init lib; cd lib; touch a; git add a; {commit}; git -C .. add ."
    task = sprint(bob, "one", agent=agent, code=1)["tasks"][0]
    assert "repository of its own" in task["reason"]
    assert Path(task["saved"], "lib/a").exists()


@pytest.mark.slow
def test_a_key_that_a_check_prints_is_not_shown_or_passed_on(bob, repo, monkeypatch):
    monkeypatch.setenv("SERVICE_API_KEY", "hunter2-hunter2")
    bob("init", "--check", 'test ! -f one || { echo "key $SERVICE_API_KEY"; false; }')
    ran = sprint(bob, "one", code=1)
    assert "key ***" in ran["error"]
    assert "key ***" in repo.git("show", f"{ran['tasks'][0]['saved']}:one")


@pytest.mark.parametrize(("squashed", "code"), [(True, 0), (False, 3)])
@pytest.mark.slow
def test_a_deleted_branch_counts_as_merged_only_if_its_work_is_in(bob, repo, squashed, code):
    branch = sprint(bob, "one")["branch"]
    if squashed:
        repo.git("merge", "--squash", branch)
        repo.commit({})
    repo.git("branch", "-D", branch)
    bob("backlog", "add", "two", "--after", "t1")
    assert ("is not in main" in sprint(bob, code=code).out) != squashed


@pytest.mark.slow
def test_a_goal_that_is_run_again_replaces_its_failed_tasks(bob, repo):
    bob("sprint", "run", "a goal", "--agent", "command:true", code=1)
    bob("sprint", "run", "a goal", "--agent", "command:touch a")
    assert [task["status"] for task in bob("backlog")["tasks"]] == ["done"]


@pytest.mark.slow
def test_a_commit_hook_is_obeyed(bob, repo):
    hook = repo.root / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\necho the hook says no; exit 1\n")
    hook.chmod(0o755)
    assert "the hook says no" in sprint(bob, "one", code=1)["error"]


def test_signing_is_not_switched_off(bob, repo):
    repo.git("config", "commit.gpgSign", "true")
    repo.git("config", "gpg.program", "no-such-signer")
    assert "failed to sign" in sprint(bob, "one", code=1)["error"]


@pytest.mark.slow
def test_a_timeout_ends_the_agent_and_its_children(bob, repo, tmp_path):
    bob("backlog", "add", "one")
    agent = f"command:sleep 600 & echo $! >> {tmp_path}/children; wait"
    ran = bob("sprint", "run", "--agent", agent, "--task-timeout", "0.5", code=1)
    assert "timed out" in ran["tasks"][0]["reason"]
    children = [
        psutil.Process(int(pid)) for pid in (tmp_path / "children").read_text().split() if psutil.pid_exists(int(pid))
    ]
    eventually(lambda: not [c for c in children if c.is_running() and c.status() != psutil.STATUS_ZOMBIE])


@pytest.mark.slow
def test_a_repository_with_no_commits_and_no_identity_works(bob):
    repo = Repository(bob.folder)
    repo.git("init")
    assert repo.files(sprint(bob, "one")["branch"]) == {"one"}
    assert [path.name for path in repo.root.iterdir()] == [".git"]


@pytest.mark.parametrize("default", ["trunk", *long("master", "develop")])
@pytest.mark.slow
def test_a_sprint_starts_from_the_default_branch(bob, default):
    repo = Repository.create(bob.folder, {"base": ""}, branch=default)
    assert repo.files(sprint(bob, "one")["branch"]) == {"base", "one"}


@pytest.mark.slow
def test_a_sprint_takes_one_milestone_and_waits_for_unmerged_work(bob, repo):
    first = bob("backlog", "add", "one", "--milestone", "first")["id"]
    bob("backlog", "add", "two", "--milestone", "second", "--after", first)
    branch = sprint(bob)["branch"]
    assert repo.files(branch) == {"README.md", "one"}
    assert branch in sprint(bob, code=3)["error"]
    repo.git("merge", branch)
    assert repo.files(sprint(bob)["branch"]) == {"README.md", "one", "two"}


@pytest.mark.slow
def test_a_goal_is_planned_by_the_model(bob, repo, model):
    bob("backlog", "add", "unrelated")
    model.script(Call({"goal": "Two files", "tasks": [{"title": "a"}, {"title": "b", "after": [1]}]}), Call({}))
    ran = bob("sprint", "run", "make two files", "--agent", WRITES_ITS_TITLE)
    assert repo.files(ran["branch"]) == {"README.md", "a", "b"}
    assert "A project." in model.prompt(0)
    assert [task["after"] for task in bob("backlog")["tasks"]] == [[], [], ["t2"]]


@pytest.mark.slow
def test_an_agent_that_gives_no_plan_gets_the_goal_as_one_task_and_its_stray_writes_are_dropped(bob, repo):
    ran = bob("sprint", "run", "a goal", "--agent", 'command:touch "${BOB_TASK:-stray}"')
    assert repo.files(ran["branch"]) == {"README.md", "a goal"}
    assert not list(bob.home.parent.rglob("stray"))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [([], "needs a coding agent"), (["--agent", "claude"], "npm"), (["--agent", "x"], "no agent 'x'")],
)
def test_a_missing_agent_is_named(bob, repo, flags, cause):
    assert cause in bob("sprint", "run", "a goal", *flags, code=2)["error"]
