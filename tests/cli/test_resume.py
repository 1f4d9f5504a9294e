"""`bob status`, `bob resume` and clean-up, after a kill."""

import os
import random
import shutil
import signal
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from support.bob import Bob, Repository, eventually
from support.crew import Crew, has_ended, locks, statuses, worktree
from support.repeats import long

pytestmark = pytest.mark.slow


def test_status_shows_the_interruption_and_review_changes_nothing(bob, crew, killed):
    status = bob("status")
    assert (status["interrupted"], status["next"]) == (bob("jobs")["jobs"][0]["id"], "resume")
    assert statuses(bob("resume", "review")) == ["done", "started"]
    assert bob("resume", code=3)["options"] == ["continue", "review", "restart", "discard"]
    assert (crew.calls, bob.jobs(), has_ended(killed)) == (["a", "b"], ["interrupted"], False)


@pytest.mark.parametrize("damage", ["pointer", *long("index")])
def test_a_worktree_that_git_cannot_read_vetoes_and_is_still_saved(bob, repo, killed, damage):
    folder = worktree(bob)
    if damage == "pointer":
        (folder / ".git").unlink()
    else:
        Path(Repository(folder).git("rev-parse", "--absolute-git-dir"), "index").write_text("rubbish")
    vetoed = bob("resume", "discard", code=3)
    assert ("cannot tell" in vetoed["veto"], vetoed["files"]) == (True, [str(folder)])
    assert any("half done" in repo.files(ref) for ref in bob("resume", "discard", "--force")["saved"])


def test_work_that_was_committed_in_the_worktree_lifts_the_veto_and_is_saved(bob, repo, killed):
    Repository(worktree(bob)).commit({})
    assert any("half done" in repo.files(ref) for ref in bob("resume", "discard")["saved"])


def test_a_running_sprint_cannot_be_discarded_and_with_none_there_is_nothing_to_resume(bob, crew):
    assert "no unfinished sprint" in bob("resume", "continue", code=2)["error"]
    crew.task("a", "touch a; hold")
    bob.start("sprint", "run")
    agent = crew.held("a")
    for step in (["discard", "--force"], ["restart", "--force"], ["continue"]):
        assert "is running" in bob("resume", *step, code=3)["error"]
    assert not has_ended(agent)


def test_clean_up_spares_live_jobs_strangers_and_only_copies(bob, repo, crew, tmp_path):
    crew.configure(retries=0, collaborators=0)
    crew.task("nested", "echo hello; git init lib; touch lib/only-copy", "--milestone", "1")
    ended = bob("sprint", "run", code=1)
    bob("backlog", "remove", "t1")
    crew.task("live", "echo hello; touch live; hold")
    running = bob.start("sprint", "run")
    crew.held("live")
    running.kill()
    running.wait()
    (bob.home / "worktrees/stranger").mkdir()
    assert bob("sprint", "clean")["removed"] == []
    assert bob("sprint", "clean", "--days", "0")["removed"] == [str(bob.home / "logs/sprints" / ended["id"])]
    only_copy = Path(ended["tasks"][0]["saved"], "lib")
    assert (only_copy / "only-copy").exists()
    assert (worktree(bob) / "live").exists()
    only_copy.rename(tmp_path / "rescued")
    assert bob("sprint", "clean", "--days", "0")["removed"] == [str(only_copy.parent.parent)]


def test_status_clears_the_locks_in_a_clean_copy_once_nothing_runs(bob, killed):
    lock = worktree(bob).parent / "checks/copy/repo/.git/HEAD.lock"
    lock.parent.mkdir(parents=True)
    lock.touch()
    bob("status")
    assert lock.exists()
    os.killpg(os.getpgid(killed.pid), signal.SIGKILL)
    eventually(lambda: bob("status") and not lock.exists())


def sprint_with_everything(folder):
    """Parallel tasks, a dependency, a retry, a conflict, a hook and a remote. A task can be run twice unharmed."""
    folder.mkdir()
    repo = Repository.create(folder / "repo", {"list": ""})
    bob = Bob(folder / "home", repo.root)
    crew = Crew(bob, repo, folder / "crew")
    crew.configure(checks=["test ! -f draft"], agent=crew.agent)
    repo.git("clone", "--bare", ".", str(folder / "remote.git"))
    repo.git("remote", "add", "origin", str(folder / "remote.git"))
    (repo.root / ".git/hooks/pre-commit").write_text("#!/bin/sh\nsleep 0.05\n")
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    for title in "ab":
        crew.task(title, 'sleep 0.2; echo "$BOB_TASK" | sort -u -o list list -')
    crew.task("c", "if grep -q 'not accepted' $prompt; then rm -f draft; touch c; else touch draft; fi")
    crew.task("d", "sleep 0.1; cp list d", "--after", "t1", "--after", "t2")
    return bob, repo, crew


def kill(process, everything):
    family = []
    with suppress(psutil.NoSuchProcess):
        family = psutil.Process(process.pid).children(recursive=True) if everything else []
    process.kill()
    for child in family:
        with suppress(psutil.NoSuchProcess):
            child.kill()
    process.communicate()


@pytest.mark.timeout(600)
@pytest.mark.parametrize("seed", [0, *long(*range(1, 6))])
def test_a_sprint_killed_at_random_moments_resumes_to_the_same_tree(tmp_path, monkeypatch, seed):
    """Five kills to a seed, so 30 in all. Each comes a random time after a random line of progress."""
    chance, kills, sprints = random.Random(seed), 0, 0
    while kills < 5:
        sprints += 1
        monkeypatch.setenv("BOB_HOME", str(tmp_path / f"{sprints}/home"))
        bob, repo, crew = sprint_with_everything(tmp_path / str(sprints))
        command, finished = ("sprint", "run"), {}
        while not (jobs := bob.jobs()) or jobs == ["interrupted"]:
            running = bob.start(*command)
            if kills < 5:
                for _ in range(chance.randint(1, 14)):
                    running.stderr.readline()
                time.sleep(chance.uniform(0, 0.3))
                kill(running, everything=chance.random() < 0.5)
            else:
                assert running.wait() == 0, running.communicate()
            status, command = bob("status"), ("resume", "continue")
            if status["sprint"]:
                kills += 1
                assert status["interrupted"] == status["sprint"]["id"]
                done = [task["title"] for task in status["sprint"]["tasks"] if task["status"] == "done"]
                finished = {title: crew.calls.count(title) for title in done} | finished
                eventually(lambda: bob("status") and not locks(repo.root, bob.home), seconds=30)  # noqa: B023
        ran = bob("jobs", "show", bob("jobs")["jobs"][0]["id"])
        assert (bob.jobs(), statuses(ran)) == (["done"], ["done"] * 4), ran.out
        files = {
            name: repo.git("show", f"{ran['branch']}:{name}")
            for name in repo.files(ran["branch"]) - {".bob/config.toml"}
        }
        assert files == {"list": "a\nb", "c": "", "d": "a\nb"}
        assert sorted(repo.git("log", "--format=%s", f"main..{ran['branch']}").split()) == list("abcd")
        assert {title: crew.calls.count(title) for title in finished} == finished
        assert repo.git("ls-remote", "origin", "bob/*").split() == [ran["commit"], f"refs/heads/{ran['branch']}"]
        assert not locks(repo.root, bob.home)


@pytest.mark.long
def test_a_restart_forgets_the_repair_that_the_first_try_needed(bob, crew):
    crew.configure(checks=[{"run": "test ! -f bad", "stage": "full"}])
    crew.task("one", "if test $call = 1; then touch bad; else touch good; fi")
    crew.script("Mend what the sprint's last checks found", "hold")
    running = bob.start("sprint", "run")
    crew.held("Mend what the sprint's last checks found")
    kill(running, everything=False)
    assert statuses(bob("resume", "restart")) == statuses(bob("backlog")) == ["done"]


@pytest.mark.long
def test_a_conflicted_task_whose_worktree_is_deleted_gets_its_other_files_back(bob, repo, crew):
    crew.task("a", "await b.1; echo one > README.md")
    crew.task("b", "case $call in 1) touch extra; await landed;; 2) hold;; esac; echo two > README.md")
    running = bob.start("sprint", "run")
    eventually(lambda: crew.has_landed(1))
    (crew.folder / "landed").touch()
    crew.held("b")
    kill(running, everything=True)
    shutil.rmtree(bob.home / "worktrees")
    assert "extra" in repo.files(bob("resume", "continue")["branch"])
