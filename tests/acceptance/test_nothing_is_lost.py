"""Nothing is lost: killed work resumes without being paid for twice, and a copy is kept of what is deleted."""

from pathlib import Path

import pytest

from support.bob import Repository
from support.crew import has_ended, locks, statuses, worktree

pytestmark = pytest.mark.slow


def test_continue_ends_the_old_agent_clears_locks_and_repeats_no_finished_task(bob, repo, crew, killed):
    job = bob("status")["interrupted"]
    (Path(Repository(worktree(bob)).git("rev-parse", "--absolute-git-dir")) / "index.lock").touch()
    (repo.root / f".git/refs/bob/sprints/{job}.lock").touch()
    (repo.root / ".git/refs/heads/mine.lock").touch()
    crew.script(
        "b", f"if kill -0 {killed.pid} && ! grep -q ') Z' /proc/{killed.pid}/stat; then exit 1; fi; mv 'half done' b"
    )
    ran = bob("resume", "continue")
    assert repo.files(ran["branch"]) == {"README.md", "a", "b"}
    assert (crew.calls, ran["unpriced_calls"]) == (["a", "b", "b"], 3)
    assert locks(repo.root, bob.home) == [repo.root / ".git/refs/heads/mine.lock"]
    assert bob("status")["interrupted"] is None


@pytest.mark.parametrize("step", ["restart", "discard"])
def test_uncommitted_work_vetoes_and_force_saves_it_first(bob, repo, crew, killed, step):
    half_done = worktree(bob) / "half done"
    vetoed = bob("resume", step, "--yes", code=3)
    assert ("uncommitted" in vetoed["veto"], vetoed["files"]) == (True, [str(half_done)])
    assert half_done.exists()
    assert bob.jobs() == ["interrupted"]
    crew.let_go()
    forced = bob("resume", step, "--force")
    assert has_ended(killed)
    assert all(ref.startswith("refs/bob/saved/") for ref in forced["saved"])
    assert sorted(sorted(repo.files(ref)) for ref in forced["saved"]) == [
        ["README.md", "a"],
        ["README.md", "a", "half done"],
    ]
    assert not half_done.parent.exists()
    if step == "restart":
        assert (statuses(forced), crew.calls) == (["done", "done"], ["a", "b", "a", "b"])
        assert repo.files(forced["branch"]) == {"README.md", "a", "b"}
    else:
        assert statuses(bob("backlog")) == ["todo", "todo"]
        assert statuses(bob("sprint", "run")) == ["done", "done"]
