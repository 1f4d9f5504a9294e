import os
import shutil

import pytest

from bobcrew.runtime.errors import Refused
from bobcrew.workshops.software import delivery
from bobcrew.workshops.software.config import Config
from bobcrew.workshops.software.forges.protocol import ForgeFailed
from support.github_server import Refusal
from support.hosted import sign_commits

pytestmark = pytest.mark.slow
CODE, CONTEXT = "bob/sprint-a", "bob/sprint-a-context"
BOTH = {"tests/acceptance/test_flag.py": "test\n", "app.py": "code\n"}


def has_pull_requests(site):
    with site.home.store.read() as session:
        return delivery.has_pull_requests(session, "a")


def fence_that_fails(call):
    calls = []

    def fence():
        calls.append(None)
        if len(calls) == call:
            raise Refused("lost")

    return fence


def test_context_is_opened_first_and_the_code_is_stacked_on_it(site):
    sign_commits(site.repo, site.folder)
    base = site.latest("main")
    head = site.commits(base, BOTH, {"docs/decisions/1.md": "why\n"}, {"lib.py": "code\n"})
    (site.repo.root / "README.md").write_text("Not committed.\n")
    before = site.repo.checkout_state(), site.repo.git("branch")
    summary = delivery.Summary(title="@colleague closes #1 " + "é" * 300, body="Ask @acme. " * 9000, milestone_tasks=3)

    delivered = site.deliver("a", base, head, summary=summary)

    assert site.stack() == [(CONTEXT, "main", "open"), (CODE, CONTEXT, "open")]
    assert [(p.number, p.kind, p.review) for p in delivered.pull_requests] == [
        (1, "context", "team"),
        (2, "code", "team"),
    ]
    assert site.hub.changed_files(1) == {"tests/acceptance/test_flag.py", "docs/decisions/1.md"}
    assert site.hub.changed_files(2) == {"app.py", "lib.py"}
    code = site.hub.pulls()[1]
    assert f"Stacked on {delivered.pull_requests[0].url}." in code["body"]
    assert code["body"].startswith("**Needs team review.** The milestone changes the design.")
    assert code["title"].endswith("é…")
    assert not any(active in code["title"] + code["body"] for active in ("@colleague", "#1", "@acme"))
    assert (site.latest(CODE), site.repo.git("diff", head, delivered.head)) == (delivered.head, "")
    assert site.repo.git("log", "--format=%G?", f"{base}..{delivered.head}").split() == ["G"] * 4
    assert (site.repo.checkout_state(), site.repo.git("branch")) == before
    assert site.deliver("a", base, head, summary=summary) == delivered
    assert not any(site.hub.token.encode() in path.read_bytes() for path in site.home.path.glob("bob.db*"))


@pytest.mark.parametrize(("name", "kind"), [("app.py", "code"), ("CLAUDE.md", "context")])
def test_one_kind_of_change_is_one_pull_request_of_the_same_commits(github, name, kind):
    delivered = github.sprint("a", {name: "text\n"})
    assert [(p.branch, p.kind, p.review) for p in delivered.pull_requests] == [(CODE, kind, "checkpoint")]
    assert delivered.commits == {delivered.head: delivered.head}


@pytest.mark.parametrize("call", [1, 2, 3])
def test_the_fence_stops_each_push_and_pull_request_and_a_later_call_finishes(github, call):
    base = github.latest("main")
    head = github.commits(base, BOTH)
    with pytest.raises(Refused):
        github.deliver("a", base, head, fence=fence_that_fails(call))
    pushed = github.latest(CODE)
    assert (pushed is not None, len(github.stack()), has_pull_requests(github)) == (call > 1, call // 3, call == 3)
    assert pushed in (None, github.deliver("a", base, head).head)
    assert len(github.stack()) == 2


def test_a_pull_request_opened_before_a_crash_is_found_even_closed_and_pages_back(site, monkeypatch):
    base = site.latest("main")
    head = site.commits(base, {"app.py": "code\n"})
    ensure = delivery.delivering.opening.ensure
    with monkeypatch.context() as patch:
        patch.setattr(delivery.delivering.opening, "ensure", lambda *a, **k: (ensure(*a, **k), 1 / 0))
        with pytest.raises(ZeroDivisionError):
            site.deliver("a", base, head)
    assert has_pull_requests(site)
    site.hub.close(1)
    site.repo.git("push", "origin", f"{head}:refs/heads/x", f"{head}:refs/heads/y", f":{CODE}")
    site.hub.open("x")
    site.hub.open("y")
    assert [pull.number for pull in site.deliver("a", base, head).pull_requests] == [1]
    assert len(site.stack()) == 3


def test_a_context_that_merged_before_the_code_was_opened_is_not_its_base(github):
    base = github.latest("main")
    head = github.commits(base, BOTH)
    with pytest.raises(Refused):
        github.deliver("a", base, head, fence=fence_that_fails(3))
    github.hub.merge(1, "squash", delete=True)
    github.deliver("a", base, head)
    github.sync()
    assert (github.stack()[1], github.hub.changed_files(2)) == ((CODE, "main", "open"), {"app.py"})


def test_an_answer_that_is_lost_opens_no_second_pull_request(github):
    def lose(method, path):
        if method == "POST":
            raise Refusal(502, "Bad Gateway", {"retry-after": 0})

    github.hub.after = lose
    assert [pull.number for pull in github.sprint("a", {"app.py": "code\n"}).pull_requests] == [1]
    assert (github.hub.requests.count("POST /pulls"), len(github.stack())) == (2, 1)


def test_a_new_head_replaces_the_jobs_own_commits_and_never_anyone_elses(github):
    github.sprint("a", BOTH)
    github.colleague_pushes("main", {"other.py": "other\n"})
    again = github.sprint("a", BOTH)
    assert (github.latest(CODE), len(github.stack())) == (again.head, 2)
    theirs = github.colleague_pushes(CODE, {"theirs.py": "theirs\n"})
    with pytest.raises(delivery.PushRejected) as caught:
        github.sprint("a", BOTH, {"more.py": "more\n"})
    assert (caught.value.moved, caught.value.by_hook, github.latest(CODE)) == (True, False, theirs)


def test_the_lease_holds_against_a_push_that_comes_in_between(github):
    first, theirs = github.sprint("a", {"app.py": "code\n"}).head, []

    def fence():
        theirs.append(github.colleague_pushes(CODE, {"theirs.py": "theirs\n"}))

    with pytest.raises(delivery.PushRejected, match="Someone else has pushed"):
        github.deliver("b", first, github.commits(first, {"app.py": "better\n"}), target=CODE, branch=CODE, fence=fence)
    assert [github.latest(CODE)] == theirs


def test_work_added_to_a_pull_request_that_has_just_merged_says_so(github):
    github.sprint("a", {"app.py": "code\n"})
    github.hub.merge(1)
    assert "has been merged" in github.sprint("b", {"app.py": "late\n"}, target=CODE, branch=CODE).notes[0]


def test_the_pre_push_hook_judges_a_clean_copy_of_the_whole_work_without_tokens(github, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "a-token-for-the-credential-helper")
    github.repo.git("config", 'my.odd "section".word', 'a "quoted"\\ value\n#')
    (github.repo.root / ".git/info/exclude").write_text(".env\n")
    (github.repo.root / ".env").write_text("listed")
    github.hook(
        "pre-push",
        "echo refs $(wc -l) on $(git branch --show-current) $(git diff --name-only origin/main) $(cat .env built)\n"
        "git config 'my.odd \"section\".word'; echo token:$GH_TOKEN:\ntest ! -e dirty && grep -q good app.py",
    )
    config = Config(setup="echo ' set up' > built", copy_files=(".env",))
    base = github.latest("main")
    bad, good = github.commits(base, BOTH), github.commits(base, BOTH | {"app.py": "good\n"})
    (github.repo.root / "dirty").touch()
    with pytest.raises(delivery.PushRejected) as caught:
        github.deliver("a", base, bad, config=config)
    assert caught.value.by_hook
    assert f"refs 2 on {CODE} app.py tests/acceptance/test_flag.py listed set up" in caught.value.output
    assert 'a "quoted"\\ value\n#\ntoken::' in caught.value.output
    assert (list(github.hub.branches()), has_pull_requests(github)) == (["main"], False)
    assert len(github.deliver("a", base, good, config=config).pull_requests) == 2
    assert list((github.folder / "scratch").iterdir()) == []


def test_a_refusal_by_the_remote_is_not_blamed_on_the_hook(github):
    github.repo.git("remote", "set-url", "origin", os.path.relpath(github.hub.bare, github.repo.root))
    github.hook("pre-push", "true")
    github.hook("spare", "echo 'Not on Fridays'; exit 1")
    shutil.move(github.repo.root / ".git/hooks/spare", github.hub.bare / "hooks/pre-receive")
    with pytest.raises(delivery.PushRejected, match="Not on Fridays") as caught:
        github.sprint("a", BOTH)
    assert (caught.value.by_hook, caught.value.moved) == (False, False)


def test_without_a_forge_the_commits_are_pushed_undivided_and_nothing_else_is(github):
    github.repo.git("remote", "set-url", "origin", github.hub.address)
    github.repo.git("config", "push.followTags", "true")
    github.repo.git("config", "remote.origin.mirror", "true")
    github.repo.git("tag", "--annotate", "--message=Mine", "private")
    delivered = github.sprint("a", BOTH)
    assert (delivered.pushed, delivered.pull_requests, delivered.commits) == (
        True,
        (),
        {delivered.head: delivered.head},
    )
    assert "no forge" in delivered.notes[0]
    assert github.hub.git("for-each-ref", "--format=%(refname)").split() == [f"refs/heads/{CODE}", "refs/heads/main"]


@pytest.mark.parametrize("note", ["has no branch main", "shares no history"])
def test_a_remote_with_nothing_to_compare_with_gets_the_branch_and_a_note(github, note):
    base = github.latest("main")
    other = github.hub.git("commit-tree", "-m", "Another project", "main^{tree}")
    github.hub.git("update-ref", *(("-d", "refs/heads/main") if "branch" in note else ("refs/heads/main", other)))
    delivered = github.deliver("a", base, github.commits(base, BOTH))
    assert note in delivered.notes[0]
    assert (github.latest(CODE), github.latest(CONTEXT), github.stack()) == (delivered.head, None, [])


def test_a_forge_that_refuses_leaves_the_branch_pushed(github):
    github.hub.token = "another"
    with pytest.raises(ForgeFailed, match=r"Bad credentials.*BOB_GITHUB__TOKEN"):
        github.sprint("a", {"app.py": "code\n"})
    assert github.latest(CODE)
