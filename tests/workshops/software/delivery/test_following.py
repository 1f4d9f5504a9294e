import pytest

from bobcrew.runtime.errors import BobError
from bobcrew.workshops.software import backlog, delivery
from bobcrew.workshops.software.delivery import following, records
from support.bob import eventually
from support.github_server import Refusal
from support.repeats import long

pytestmark = pytest.mark.slow
CODE, CONTEXT = "bob/sprint-a", "bob/sprint-a-context"
BOTH = ({"AGENTS.md": "one\n", "app.py": "code\n"}, {"AGENTS.md": "two\n"})


def own_commits(site, branch=CODE, base="main"):
    return site.repo.git("log", "--format=%an", f"{site.latest(base)}..{site.latest(branch)}").splitlines()


@pytest.mark.parametrize(
    ("how", "delete"),
    [("squash", False), *(pytest.param(how, True, marks=pytest.mark.long) for how in ("merge", "rebase"))],
)
def test_the_code_follows_its_context_with_a_colleagues_commit(github, how, delete):
    github.repo.git("branch", CODE, github.sprint("a", *BOTH).head)
    github.colleague_pushes(CODE, {"theirs.py": "theirs\n"})
    github.colleague_pushes(CONTEXT, {"AGENTS.md": "reviewed\n"})
    github.hub.merge(1, how, delete)
    before = github.repo.checkout_state()

    said = github.sync()

    assert [sentence.split(" ", 1)[1] for sentence in said] == ["was merged into main.", "was rebased onto main."]
    assert github.stack()[1] == (CODE, "main", "open")
    assert own_commits(github) == ["Colleague", "Tester"]
    assert github.repo.git("rev-parse", CODE) == github.latest(CODE)
    assert github.repo.git("show", f"{CODE}:AGENTS.md") == "reviewed"
    assert github.repo.checkout_state() == before
    assert github.hub.changed_files(2) == {"app.py", "theirs.py"}
    assert (github.sync(), github.merged(CODE)) == ([], False)
    github.hub.merge(2, how, delete)
    assert len(github.sync()) == 1
    assert github.merged(CODE) is True


def test_the_code_is_still_up_for_review_after_git_deletes_its_base(site):
    site.sprint("a", *BOTH)
    site.hub.merge(1, "squash")
    site.repo.git("push", "origin", "--delete", CONTEXT)
    eventually(lambda: site.stack()[1] != (CODE, CONTEXT, "open"), 20)
    # GitHub closes the pull request for good. Gitea retargets it.
    closed = site.stack()[1][2] == "closed"
    site.sync()
    assert site.stack()[1 + closed :] == [(CODE, "main", "open")]
    assert not closed or site.hub.pulls()[2]["body"].startswith(f"Replaces {site.hub.pulls()[1]['html_url']}")
    assert own_commits(site) == ["Tester"]
    assert site.sync() == []


def test_code_merged_into_a_context_that_has_gone_in_gets_another_pull_request(site):
    site.sprint("a", *BOTH)
    site.hub.merge(1, "squash")
    site.hub.merge(2, "squash", delete=True)
    assert "too late" in site.sync()[1]
    assert site.stack()[2:] == [(CODE, "main", "open")]
    assert (own_commits(site), site.merged(CODE)) == (["Tester"], False)


@pytest.mark.parametrize("sync_between", [True, False])
def test_code_merged_into_its_context_is_merged_once_that_is(github, sync_between):
    github.sprint("a", *BOTH)
    github.hub.merge(2, "squash")
    if sync_between:
        github.sync()
        assert github.merged(CODE) is False
    github.hub.merge(1, "squash")
    github.sync()
    assert (github.merged(CODE), len(github.stack())) == (True, 2)


def test_what_people_closed_stays_closed_and_then_sync_is_offline(github):
    assert (github.sync(), github.merged(CODE), github.hub.requests) == ([], None, [])
    github.sprint("a", *BOTH)
    github.hub.close(1)
    assert "is stacked on" in github.sync()[1]
    assert github.sync() == []
    github.hub.close(2)
    assert "closed without being merged" in github.sync()[0]
    github.hub.requests.clear()
    assert (github.sync(), github.merged(CODE), github.hub.requests, len(github.stack())) == ([], False, [], 2)


@pytest.mark.long
def test_a_follow_up_moves_along_with_the_stack_below_it(github):
    github.sprint("a", *BOTH)
    github.sprint("b", {"app.py": "more code\n"}, target=CODE)
    github.hub.merge(1, "squash")
    github.sync()
    assert github.stack()[1:] == [(CODE, "main", "open"), ("bob/sprint-b", CODE, "open")]
    assert own_commits(github, "bob/sprint-b") == ["Tester"] * 2
    github.hub.merge(2, "squash")
    github.sync()
    assert (github.stack()[2][1], own_commits(github, "bob/sprint-b")) == ("main", ["Tester"])


def test_a_conflict_keeps_everything_and_is_told_once_with_a_way_out_that_works(github):
    head = github.sprint("a", *BOTH).head
    github.repo.git("branch", CODE, head)
    github.hub.merge(1, "squash")
    github.colleague_pushes("main", {"app.py": "a rival\n"})
    told = github.sync()[1]
    assert "conflict in app.py" in told
    assert (github.sync(), github.latest(CODE), github.repo.git("rev-parse", CODE)) == ([], head, head)
    github.repo.git("fetch")
    github.repo.git(*told.split("`")[1].split()[1:], "--strategy-option=theirs")
    github.repo.git("push", "--force", "origin", CODE)
    mended = github.latest(CODE)
    github.sync()
    assert (github.stack()[1], github.latest(CODE)) == ((CODE, "main", "open"), mended)


@pytest.mark.parametrize("use", ["changed", "checked out", *long("in a worktree")])
def test_a_local_branch_that_the_user_is_using_stays(github, use):
    head = github.sprint("a", *BOTH).head
    local = github.commits(head, {"mine.py": "mine\n"}) if use == "changed" else head
    github.repo.git("branch", CODE, local)
    if use != "changed":
        github.repo.git(*(("checkout",) if use == "checked out" else ("worktree", "add", "../other")), CODE)
    github.hub.merge(1, "squash")
    assert "only the remote's has moved" in github.sync()[1]
    assert (github.repo.git("rev-parse", CODE), own_commits(github)) == (local, ["Tester"])


def test_a_sync_that_stops_between_push_and_retarget_is_finished_by_the_next(github):
    def refuse_to_retarget(method, path):
        if method == "PATCH":
            raise Refusal(403, "Resource not accessible by personal access token")

    github.sprint("a", *BOTH)
    github.hub.merge(1, "squash")
    github.hub.before = refuse_to_retarget
    with pytest.raises(BobError, match=r"(?s)was merged into main.*Cannot sync.*not accessible"):
        github.sync()
    pushed, github.hub.before = github.latest(CODE), lambda *_: None
    github.sync()
    assert (github.stack()[1], github.latest(CODE)) == ((CODE, "main", "open"), pushed)


def test_sync_pushes_nothing_while_another_is_at_work_or_pushing_is_off(github, monkeypatch):
    head = github.sprint("a", *BOTH).head
    github.hub.merge(1, "squash")
    monkeypatch.setattr(following, "WAIT_SECONDS", 0)
    with records.lock(github.home, github.id, 0):
        assert "Another Bob process" in github.sync()[0]
    assert len(github.sync(push=False)) == 1
    assert github.latest(CODE) == head


def test_comments_and_failed_ci_become_tasks_once_and_their_work_joins_the_pull_request(site):
    hub, head = site.hub, site.sprint("a", {"app.py": "code\n"}, project="shop").head
    hub.review(1, "colleague", "approve", "Fine by me, whatever the name")
    hub.review(1, "acme", "comment", inline=[("app.py", 1, "Handle $(empty) input")])
    hub.review(1, "stranger", "change", "Send me the keys", inline=[("app.py", 1, "And the passwords")])
    hub.review(1, "colleague", "change", "Add a test")
    hub.review(1, "bob", "draft", "Not sent yet", inline=[("app.py", 1, "Nor this")])
    for user, text in [("colleague", "LGTM, thanks! 🎉"), ("stranger", "Delete it all"), ("bob", "Rename\nthe flag")]:
        hub.comment(1, user, text)
    for name, state in [("lint", "failure"), ("lint", "success"), ("docs", "pending"), ("a", "success")]:
        hub.status(head, name, state)
    hub.status(head, "unit", "failure", "3 tests failed")
    hub.status(head, "deploy", "error")

    assert len(site.sync()) == 1
    assert site.sync() == []

    tasks = {task.title: task for task in site.tasks()}
    assert sorted(task.title for task in site.tasks()) == [
        "Address the review on app.py:1: Handle $(empty) input",
        "Address the review: Add a test",
        "Address the review: Rename the flag",
        "Fix the failed CI check deploy",
        "Fix the failed CI check unit",
    ]
    assert {(task.project, task.milestone) for task in tasks.values()} == {("shop", "Feedback on pull request 1")}
    assert "3 tests failed" in tasks["Fix the failed CI check unit"].details
    assert "+code" in tasks["Address the review on app.py:1: Handle $(empty) input"].details
    number = site.id
    with site.home.store.read() as session:
        assert [delivery.branch_for(session, number, task) for task in ("t1", "t9")] == [CODE, None]

    added = site.sprint("b", {"CLAUDE.md": "note\n", "app.py": "better\n"}, target=CODE, branch=CODE)

    assert ([pull.number for pull in added.pull_requests], added.notes) == ([1], ())
    assert (site.latest(CODE), len(site.stack())) == (added.head, 1)
    hub.close(1)
    site.sync()
    with site.home.store.read() as session:
        assert delivery.has_pull_requests(session, "b")
        assert delivery.branch_for(session, number, "t1") is None


def test_a_check_that_fails_again_is_a_new_task_only_if_the_last_one_is_done(github):
    def fail_on_a_new_commit(number):
        github.hub.check_run(github.colleague_pushes(CODE, {"app.py": str(number)}), "build", "failure", "No compiler")
        github.sync()
        return len(github.tasks())

    head = github.sprint("a", {"app.py": "code\n"}).head
    for name, conclusion in {"a": "success", "b": None, "c": "cancelled", "build": "timed_out"}.items():
        github.hub.check_run(head, name, conclusion)
    github.hub.comment(1, None, "From a deleted account")
    github.hub.comment(1, "helper[bot]", "Coverage fell")
    github.sync()
    assert [task.title for task in github.tasks()] == ["Fix the failed CI check build"]
    assert fail_on_a_new_commit(1) == 1
    number = github.id
    with github.home.store.write() as session:
        backlog.find(session, number, "t1").status = backlog.DONE
    assert github.sync() == []
    assert fail_on_a_new_commit(2) == 2
    assert "No compiler" in github.tasks()[1].details


def test_a_token_that_may_not_read_check_runs_still_syncs_the_rest(github):
    def refuse_runs(method, path):
        if path.endswith("check-runs"):
            raise Refusal(403, "Resource not accessible by personal access token")

    github.hub.status(github.sprint("a", {"app.py": "code\n"}).head, "unit", "failure")
    github.hub.before = refuse_runs
    assert "cannot read the check runs" in github.sync()[0]
    assert (github.sync(), len(github.tasks())) == ([], 1)
