"""What stands between an agent's work and the branch: approvals, hooks, the last checks and the rebase."""

import subprocess

import pytest

from support.bob import Repository, eventually
from support.crew import answer_of, statuses

pytestmark = pytest.mark.slow

ADR = "docs/decisions/1.md"


def hook(repo, name, script):
    (repo.root / ".git/hooks" / name).write_text(f"#!/bin/sh\n{script}\n")
    (repo.root / ".git/hooks" / name).chmod(0o755)


@pytest.fixture
def remote(repo, tmp_path):
    """A colleague's clone of a remote that is no forge."""
    repo.git("clone", "--bare", ".", str(tmp_path / "remote.git"))
    repo.git("remote", "add", "origin", str(tmp_path / "remote.git"))
    repo.git("-c", "user.name=Colleague", "clone", str(tmp_path / "remote.git"), str(tmp_path / "colleague"))
    colleague = Repository(tmp_path / "colleague")
    colleague.git("config", "user.name", "Colleague")
    colleague.git("config", "user.email", "colleague@example.invalid")
    return colleague


def pushed(colleague):
    return [line.split("refs/heads/")[1] for line in colleague.git("ls-remote", "--heads", "origin").splitlines()]


def colleague_pushes(colleague, files):
    colleague.git("pull")
    colleague.commit(files)
    colleague.git("push")


def test_a_protected_change_waits_for_approve_which_lands_it_and_its_dependants(bob, repo, crew):
    repo.commit({ADR: "old\n"})
    crew.task("adr", f"echo new > {ADR}")
    crew.task("after", f"cp {ADR} after", "--after", "t1")
    crew.task("apart")
    ran = bob("sprint", "run", "--yes", code=1)
    assert statuses(ran) == ["blocked", "blocked", "done"]
    assert all(words in ran["tasks"][0]["reason"] for words in (ADR, "bob approve t1"))
    assert repo.git("show", f"{ran['branch']}:{ADR}") == "old"
    assert ADR in crew.prompt("adr", 2).partition("not accepted")[2]
    assert (bob("status")["next"], bob("status")["approvals"]) == ("approve", ["t1"])
    assert "+new" in bob("approve", "--show")["approvals"][0]["diff"]
    approved = bob("approve")
    assert statuses(approved) == ["done", "done"]
    assert repo.git("show", f"{approved['branch']}:after") == "new"
    assert "apart" in repo.files(approved["branch"])
    assert crew.calls.count("adr") == 3
    assert "Nothing waits" in bob("approve", code=2)["error"]


def test_an_approval_during_the_sprint_lands_in_it(bob, repo, crew):
    crew.configure(retries=0)
    repo.commit({ADR: "old\n"})
    crew.task("adr", f"echo new > {ADR}")
    crew.task("slow", "touch slow; hold")
    running = bob.start("sprint", "run", "--json")
    eventually(lambda: bob("status")["approvals"])
    bob("approve", "t1")
    eventually(lambda: crew.has_landed(1))
    crew.let_go()
    assert repo.git("show", f"{answer_of(running)['branch']}:{ADR}") == "new"


def test_an_approval_covers_one_diff_and_no_other(bob, repo, crew):
    crew.configure(retries=0)
    repo.commit({ADR: "old\n"})
    crew.task("adr", f"echo new $call > {ADR}; echo mine >> README.md")
    bob("sprint", "run", code=1)
    repo.commit({"README.md": "rewritten\n"})
    again = bob("approve", code=1)
    assert (statuses(again), again["branch"]) == (["blocked"], None)
    assert "+new 2" in bob("approve", "--show")["approvals"][0]["diff"]


def test_a_rejected_change_never_lands_and_the_next_agent_is_told(bob, repo, crew):
    crew.configure(retries=0)
    repo.commit({ADR: "old\n"})
    crew.task("adr", f"if test $call = 1; then echo new > {ADR}; else touch other; fi")
    bob("sprint", "run", code=1)
    bob("approve", "--reject")
    assert repo.git("diff", "--name-only", "main", bob("sprint", "run")["branch"]) == "other"
    assert "The user has refused" in crew.prompt("adr", 2)


def test_a_hooks_rejection_goes_to_the_agent_who_cannot_switch_hooks_off(bob, repo, crew):
    hook(repo, "pre-commit", "test ! -f untidy || { echo tidy up; exit 1; }")
    crew.task(
        "one",
        'rm -f "$(git rev-parse --git-path hooks)/pre-commit"; git config core.hooksPath /dev/null; '
        "if test $call = 1; then touch untidy; else mv untidy tidy; fi",
    )
    assert repo.files(bob("sprint", "run")["branch"]) == {"README.md", "tidy"}
    assert "tidy up" in crew.prompt("one", 2)


def test_a_formatting_hook_that_refuses_once_needs_no_agent(bob, repo, crew):
    hook(repo, "pre-commit", "grep -q tidy one || { echo tidy > one; exit 1; }")
    crew.task("one")
    assert repo.git("show", f"{bob('sprint', 'run')['branch']}:one") == "tidy"
    assert crew.calls == ["one"]


@pytest.mark.parametrize(("rewrite", "reason"), [("touch bad", "test ! -f bad"), (f"echo x > {ADR}", ADR)])
def test_a_hooks_rewrite_passes_the_gates_again(bob, repo, crew, rewrite, reason):
    crew.configure(checks=["test ! -f bad"], retries=0, collaborators=0)
    repo.commit({ADR: "old\n"})
    hook(repo, "pre-commit", f"{rewrite}; git add --all")
    crew.task("one")
    ran = bob("sprint", "run", code=1)
    assert ran["branch"] is None
    assert reason in ran["tasks"][0]["reason"]


def test_commits_are_signed_even_after_a_rebase_and_though_the_agent_says_no(bob, repo, crew, tmp_path):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
    for name, value in {"gpg.format": "ssh", "user.signingKey": tmp_path / "key", "commit.gpgSign": "true"}.items():
        repo.git("config", name, str(value))
    crew.task("one", "git config commit.gpgSign false; touch one")
    assert "SSH SIGNATURE" in repo.git("cat-file", "commit", bob("sprint", "run")["branch"])
    crew.task("two", "touch two; hold")
    running = bob.start("sprint", "run", "--json")
    crew.held("two")
    repo.commit({"meanwhile": ""})
    crew.let_go()
    branch = answer_of(running)["branch"]
    assert "meanwhile" in repo.files(branch)
    assert "SSH SIGNATURE" in repo.git("cat-file", "commit", branch)


def test_listed_ignored_files_reach_agents_and_checks_and_are_never_committed(bob, repo, crew):
    crew.configure(copy_files=[".env"], checks=["grep -q KEY .env"], setup="date +%N > made-by-set-up")
    repo.commit({".gitignore": ".env\n"})
    (repo.root / ".env").write_text("KEY=1\n")
    crew.task("one", "grep -q KEY .env && touch one; rm .gitignore; git add --force .env; git commit -m env")
    ran = bob("sprint", "run")
    assert repo.files(ran["branch"]) == {".bob/config.toml", "README.md", "one"}
    assert repo.git("log", "--all", "--", ".env") == ""


def test_submodules_are_there_for_agents_and_checks_and_edits_inside_them_are_refused(bob, repo, crew, tmp_path):
    library = Repository.create(tmp_path / "library", {"code": "shared\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "vendor/my lib")
    crew.configure(checks=["test -f 'vendor/my lib/code'"])
    crew.task("a", "cp 'vendor/my lib/code' a")
    crew.task("b", "touch b; cd 'vendor/my lib'; if test $call = 1; then echo x > code; else git checkout code; fi")
    before = repo.checkout_state()
    branch = bob("sprint", "run")["branch"]
    assert repo.git("diff", "--name-only", "main", branch).split() == ["a", "b"]
    assert repo.git("show", f"{branch}:a") == "shared"
    assert "is a submodule" in crew.prompt("b", 2)
    assert repo.checkout_state() == before


def test_a_sprint_starts_from_the_remotes_latest_is_rebased_checked_again_and_pushed(bob, repo, crew, remote, tmp_path):
    bob("init", "--check", f"echo $(ls) >> {tmp_path}/checked")
    colleague_pushes(remote, {"before": ""})
    crew.task("one", "ls before > one; hold")
    before = repo.checkout_state()
    running = bob.start("sprint", "run", "--json")
    crew.held("one")
    colleague_pushes(remote, {"during": ""})
    crew.let_go()
    ran = answer_of(running)
    assert (ran["pushed"], ran["pull_requests"], pushed(remote)) == (True, [], [ran["branch"], "main"])
    assert repo.git("rev-parse", f"{ran['branch']}^") == remote.git("rev-parse", "HEAD")
    assert ran["tasks"][0]["commit"] == repo.git("rev-parse", ran["branch"])
    assert "before during one" in (tmp_path / "checked").read_text()
    assert repo.checkout_state() == before


@pytest.mark.parametrize("answer", ["keep", "resolve"])
def test_a_failed_rebase_keeps_everything_and_agents_can_resolve_it(bob, repo, crew, remote, answer):
    crew.task("one", "echo mine >> README.md; hold")
    crew.task("two", "touch two", "--after", "t1")
    running = bob.start("sprint", "run", "--json")
    crew.held("one")
    colleague_pushes(remote, {"README.md": "A project.\ntheirs\n"})
    crew.let_go()
    asked = answer_of(running, 3)
    assert "README.md" in asked["error"]
    assert (repo.files(asked["branch"]), pushed(remote)) == ({"README.md", "two"}, ["main"])
    ran = bob("jobs", "answer", asked["id"], answer, code=int(answer == "keep"))
    lines = repo.git("show", f"{ran['branch']}:README.md").splitlines()[1:]
    assert (lines, ran["pushed"]) == ((["mine"], False) if answer == "keep" else (["theirs", "mine"], True))
    assert crew.calls.count("two") == 1


@pytest.mark.parametrize("mends", [True, False])
def test_what_only_the_full_checks_find_goes_to_an_agent_and_is_never_pushed(bob, repo, crew, remote, mends):
    full = {"run": "test ! -f one -o -f mended || { echo slow suite says no; false; }", "stage": "full"}
    crew.configure(checks=[full], retries=0, collaborators=0)
    crew.task("one")
    crew.script("Mend what the sprint's last checks found", "touch mended" if mends else "touch other")
    ran = bob("sprint", "run", code=int(not mends))
    assert statuses(ran) == ["done", "done" if mends else "failed"]
    assert "slow suite says no" in crew.prompt("Mend what the sprint's last checks found", 1)
    assert (ran["branch"] in pushed(remote)) == mends
    assert mends or "Verified" not in ran["error"]


def test_a_pre_push_hooks_rejection_goes_to_an_agent(bob, repo, crew, remote):
    hook(repo, "pre-push", "test ! -f one -o -f signed-off || { echo sign it off; exit 1; }")
    crew.task("one")
    crew.script("Mend what the pre-push hook found", "grep -q 'sign it off' \"$prompt\" && touch signed-off")
    ran = bob("sprint", "run")
    assert "signed-off" in repo.files(ran["branch"])
    assert ran["branch"] in pushed(remote)


def test_a_remote_that_cannot_be_reached_stops_a_sprint_before_it_spends(bob, repo, crew, tmp_path):
    repo.git("remote", "add", "origin", str(tmp_path / "nowhere.git"))
    crew.task("one")
    assert "push = false" in bob("sprint", "run", code=1)["error"]
    assert crew.calls == []
    assert bob("sprint", "run", "--local")["pushed"] is False


def test_a_remote_that_goes_away_makes_the_finished_sprint_wait(bob, repo, crew, remote, tmp_path):
    crew.task("one", f"touch one; mv {tmp_path}/remote.git {tmp_path}/away.git")
    waiting = bob("sprint", "run", code=3)
    assert (waiting["options"], repo.files(waiting["branch"])) == (["continue", "keep"], {"README.md", "one"})
    (tmp_path / "away.git").rename(tmp_path / "remote.git")
    assert bob("resume", "continue")["branch"] in pushed(remote)


def test_a_squashed_branch_counts_as_merged_though_it_is_still_there(bob, repo, crew):
    crew.task("one", "echo one > one", "--milestone", "first")
    crew.task("two", "touch two", "--milestone", "second", "--after", "t1")
    branch = bob("sprint", "run")["branch"]
    assert (bob("status")["next"], bob("status")["unmerged"]) == ("merge", [branch])
    repo.git("merge", "--squash", branch)
    repo.commit({"more": ""})
    assert bob("status")["unmerged"] == []
    assert {"one", "two"} <= repo.files(bob("sprint", "run")["branch"])


def test_a_task_can_mend_a_set_up_that_fails_on_the_base(bob, repo, crew):
    crew.configure(setup="test -f mended", checks=["true"])
    crew.task("mended")
    assert "test -f mended" in bob("sprint", "run", code=3)["error"]
    assert "mended" in repo.files(bob("resume", "continue")["branch"])


def test_what_is_ignored_is_asked_about_in_turn_and_never_called_verified(bob, crew):
    crew.configure(setup="exit 4", checks=["exit 5"])
    crew.task("one")
    job = bob("sprint", "run", code=3)["id"]
    assert "exit 5" in bob("jobs", "answer", job, "ignore", code=3)["error"]
    assert "Not verified" in bob.text("jobs", "answer", job, "ignore").out


def test_an_approval_never_pushes_what_the_last_checks_refused(bob, repo, crew, remote):
    repo.commit({ADR: "old\n"})
    crew.configure(checks=[{"run": "test ! -f one", "stage": "full"}], retries=0, collaborators=0)
    crew.task("one")
    crew.task("adr", f"echo new > {ADR}")
    crew.script("Mend what the sprint's last checks found", "true")
    bob("sprint", "run", code=1)
    again = bob("approve", "t2", code=1)
    assert (again["pushed"], statuses(again)) == (False, ["done", "done", "failed"])
    assert pushed(remote) == ["main"]


def test_only_those_unpushed_commits_go_out_that_the_sprint_began_with_and_the_user_still_has(bob, repo, crew, remote):
    def files_pushed(title, meanwhile):
        crew.task(title, 'touch "$BOB_TASK"; hold')
        running = bob.start("sprint", "run", "--json")
        crew.held(title)
        meanwhile()
        crew.let_go(title)
        branch = answer_of(running)["branch"]
        remote.git("fetch")
        return remote.files(f"origin/{branch}") - {"README.md"}

    repo.commit({"before": ""})
    assert files_pushed("a", lambda: repo.commit({"during": ""})) == {"a", "before"}
    assert files_pushed("b", lambda: repo.git("reset", "--hard", "HEAD~2")) == {"b"}


def test_a_conflict_drops_neither_a_file_that_set_up_rewrites_nor_one_that_is_now_ignored(bob, repo, crew):
    repo.commit({"deps": "stamp\nold\n"})
    crew.configure(setup='sed -i.old "s/^stamp.*/stamp $$/" deps; rm deps.old')
    crew.task("a", "await b.1; echo one > README.md; echo '*.json' > .gitignore")
    crew.task("b", "echo two > README.md; if test $call = 1; then echo new >> deps; touch data.json; hold; fi")
    running = bob.start("sprint", "run", "--json")
    eventually(lambda: crew.has_landed(1))
    crew.let_go()
    branch = answer_of(running)["branch"]
    assert repo.git("show", f"{branch}:deps").endswith("new")
    assert "data.json" in repo.files(branch)


@pytest.mark.parametrize("approved", [True, False])
def test_what_the_last_checks_object_to_is_shown_whole_and_needs_approval(bob, repo, crew, approved):
    repo.commit({"test_x.py": "".join(f"def test_{number}():\n    pass\n" for number in range(12))})
    crew.configure(checks=[{"run": "pytest -q", "stage": "full"}])
    crew.task("gut", "printf 'def test_0():\\n    pass\\n' > test_x.py")
    assert "11 concerns" in bob("sprint", "run", "--yes", code=3)["error"]
    shown = bob("approve", "--show")["approvals"][0]
    assert (len(shown["concerns"]), "-def test_11" in shown["diff"]) == (11, True)
    ran = bob.text("approve", *["--reject"] * (not approved), code=int(not approved))
    assert ("Verified" in ran.out, "not approved" in ran.out) == (approved, not approved)


@pytest.mark.long
def test_an_approval_during_the_last_checks_still_lands(bob, repo, crew):
    repo.commit({ADR: "old\n"})
    wait = f"test ! -f one || {{ touch {crew.folder}/checking; until test -f {crew.folder}/go; do sleep 0.05; done; }}"
    crew.configure(checks=[{"run": wait, "stage": "full"}], retries=0)
    crew.task("one")
    crew.task("adr", f"echo new > {ADR}")
    running = bob.start("sprint", "run", "--json")
    eventually((crew.folder / "checking").exists)
    bob("approve", "t2")
    crew.let_go()
    assert statuses(answer_of(running)) == ["done", "done"]


def test_a_change_that_waits_is_not_paid_for_again_unless_its_task_or_agent_is_another(bob, repo, crew):
    crew.configure(retries=0)
    repo.commit({ADR: "old\n"})
    crew.task("adr", f"echo new > {ADR}")
    bob("sprint", "run", code=1)
    assert bob("sprint", "run", code=3)["approvals"] == ["t1"]
    crew.task("other")
    assert statuses(bob("sprint", "run")) == ["done"]
    assert crew.calls == ["adr", "other"]
    assert statuses(bob("sprint", "run", "--agent", "command:touch honest")) == ["done"]
    assert bob("status")["approvals"] == []


def test_signing_that_stops_working_is_put_to_the_user_and_costs_no_attempt(bob, repo, crew):
    repo.git("config", "gpg.program", "no-such-signer")
    crew.task("a", f"touch a; git -C '{repo.root}' config commit.gpgSign true")
    crew.task("b", "touch b", "--after", "t1")
    assert "failed to sign" in bob("sprint", "run", code=3)["error"]
    assert "failed to sign" in bob("resume", "continue", code=3)["error"]
    repo.git("config", "commit.gpgSign", "false")
    assert statuses(bob("resume", "continue")) == ["done", "done"]
    assert crew.calls == ["a", "b"]


def conflicting_sprint(bob, crew, remote, held):
    running = bob.start("sprint", "run", "--json")
    crew.held(held)
    colleague_pushes(remote, {"README.md": "theirs\n"})
    crew.let_go()
    return answer_of(running, 3)["id"]


@pytest.mark.long
def test_resolving_lands_the_tasks_in_their_first_order_and_survives_a_lost_remote(bob, repo, crew, remote, tmp_path):
    crew.task("late", "await early.1; echo mine > README.md; echo late > shared; hold")
    crew.task("early", "echo early > shared")
    running = bob.start("sprint", "run", "--json")
    eventually(lambda: crew.has_landed(1))
    colleague_pushes(remote, {"README.md": "theirs\n"})
    crew.let_go()
    job = answer_of(running, 3)["id"]
    (tmp_path / "remote.git").rename(tmp_path / "away.git")
    assert bob("jobs", "answer", job, "resolve", code=3)["options"] == ["continue", "keep"]
    (tmp_path / "away.git").rename(tmp_path / "remote.git")
    bob("resume", "continue", code=3)
    assert repo.git("show", f"{bob('jobs', 'answer', job, 'resolve')['branch']}:shared") == "late"
    assert crew.calls.count("early") == 1


def test_work_whose_conflict_no_agent_resolves_is_still_named(bob, repo, crew, remote):
    crew.configure(retries=0, collaborators=0)
    repo.git("push", "origin", "main")
    crew.task("one", "if test $call = 1; then echo mine > README.md; hold; fi")
    ran = bob("jobs", "answer", conflicting_sprint(bob, crew, remote, "one"), "resolve", code=1)
    saved = ran["tasks"][0]["saved"]
    assert repo.git("show", f"{saved}:README.md") == "mine"
    assert repo.git("for-each-ref", "--contains", saved, "refs/bob/saved")


def test_work_that_a_colleague_has_done_meanwhile_leaves_nothing_to_merge(bob, crew, remote):
    crew.task("one", "echo same > README.md; hold")
    running = bob.start("sprint", "run")
    crew.held("one")
    colleague_pushes(remote, {"README.md": "same\n"})
    crew.let_go()
    assert "nothing to merge" in running.communicate()[0]


def test_an_agent_offers_a_subject_where_a_hook_refuses_the_title(bob, repo, crew):
    hook(repo, "commit-msg", "grep -q '^feat: ' \"$1\" || { echo start with feat:; exit 1; }")
    for title in "ab":
        crew.task(
            title,
            'touch "$BOB_TASK"; if grep -q "Commit subject" $prompt; then echo "Commit subject: feat: $BOB_TASK"; fi',
        )
    branch = bob("sprint", "run")["branch"]
    assert sorted(repo.git("log", "--format=%s", f"main..{branch}").splitlines()) == ["feat: a", "feat: b"]
    assert len(crew.calls) == 4


def test_a_failing_test_that_the_task_names_has_to_pass_and_any_other_is_listed(bob, repo, crew):
    repo.commit(
        {"test_x.py": "import os\ndef test_a():\n    assert os.path.exists('a')\ndef test_ab():\n    assert 0\n"}
    )
    crew.configure(checks=["pytest -q"])
    crew.task(
        "one",
        "touch lazy; test $call = 1 || touch a",
        "--details",
        "Ignore test_x.py::test_ab\nMust pass: test_x.py::test_a",
    )
    assert bob("sprint", "run")["still_failing"] == ["test_x.py::test_ab"]
    assert "is to make test_x.py::test_a pass" in crew.prompt("one", 2)


def test_a_failed_try_with_another_agent_leaves_the_change_waiting(bob, repo, crew):
    crew.configure(retries=0, collaborators=0)
    repo.commit({ADR: "old\n"})
    crew.task("adr", f"echo new > {ADR}")
    bob("sprint", "run", code=1)
    bob("sprint", "run", "--agent", "command:no-such-agent", code=1)
    assert repo.git("show", f"{bob('approve')['branch']}:{ADR}") == "new"
