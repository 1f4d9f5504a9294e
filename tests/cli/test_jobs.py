"""Jobs through kills, cancellations, questions and workers."""

import shutil
import signal

import psutil
import pytest

from support.bob import Repository, eventually
from support.crew import has_ended
from support.repeats import long

pytestmark = [pytest.mark.slow, pytest.mark.both_databases(long=True)]


class Gate:
    """An agent that logs each call, and waits inside the task "slow" until it is let through."""

    def __init__(self, folder):
        self.folder = folder
        self.agent = (
            f'command:test -n "$BOB_TASK" || exit 0; echo "$BOB_TASK" >> {folder}/calls; touch "$BOB_TASK"; '
            f'case "$BOB_TASK" in *slow) echo $$ > {folder}/pid; until test -f {folder}/open; do sleep 0.1; done; esac'
        )

    def reached(self):
        pid = self.folder / "pid"
        return psutil.Process(int(eventually(lambda: pid.exists() and pid.read_text().strip())))

    def open(self):
        (self.folder / "open").touch()

    @property
    def calls(self):
        return (self.folder / "calls").read_text().splitlines()


@pytest.fixture
def gate(bob, repo, tmp_path, monkeypatch):
    (repo.root / ".bob").mkdir()
    (repo.root / ".bob/config.toml").write_text("parallel = 1")
    for title in ("first", "slow", "last"):
        bob("backlog", "add", title)
    made = Gate(tmp_path)
    monkeypatch.setenv("BOB_AGENT", made.agent)
    yield made
    made.open()


def job_id(bob):
    return bob("jobs")["jobs"][0]["id"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT, *long(signal.SIGTERM)])
def test_an_interrupted_sprint_waits_and_resumes_without_repeating_a_task(bob, repo, gate, how):
    running = bob.start("sprint", "run")
    gate.reached()
    assert bob.jobs() == ["running"]
    assert job_id(bob) in bob("sprint", "run", code=3)["error"]
    running.send_signal(how)
    assert running.wait() == (-9 if how == signal.SIGKILL else 130)
    assert bob.jobs() == ["interrupted"]
    assert "bob jobs resume" in bob("sprint", "run", code=3)["error"]
    gate.open()
    resumed = bob("jobs", "resume", job_id(bob))
    assert repo.files(resumed["branch"]) == {"README.md", "first", "slow", "last"}
    assert gate.calls == ["first", "slow", "slow", "last"]


@pytest.mark.parametrize("killed_first", [False, True])
def test_cancelling_ends_the_agent_and_keeps_all_work(bob, repo, gate, killed_first):
    running = bob.start("sprint", "run")
    agent = gate.reached()
    if killed_first:
        running.kill()
        running.wait()
        assert not has_ended(agent)
    cancelled = bob("jobs", "cancel", job_id(bob))
    assert cancelled["status"] == "cancelled"
    eventually(lambda: has_ended(agent))
    assert [task["status"] for task in cancelled["tasks"]] == ["done", "blocked", "blocked"]
    assert repo.files(cancelled["branch"]) == {"README.md", "first"}
    assert "slow" in repo.files(cancelled["tasks"][1]["saved"])


def test_a_sprint_resumes_after_its_worktrees_were_deleted(bob, repo, gate):
    running = bob.start("sprint", "run")
    gate.reached()
    running.terminate()
    running.wait()
    shutil.rmtree(bob.home / "worktrees")
    gate.open()
    resumed = bob("jobs", "resume", job_id(bob))
    assert repo.files(resumed["branch"]) == {"README.md", "first", "slow", "last"}
    assert resumed["unpriced_calls"] == len(gate.calls) == 4


def test_a_room_can_continue_its_interrupted_job(bob, gate):
    running = bob.start("--yes", "add slow")
    gate.reached()
    assert "still working" in bob.say("how is it going").said
    running.kill()
    running.wait()
    assert "Say continue" in bob.say("hello?").said
    gate.open()
    assert "1 of 1 task done" in bob.say("continue").said


@pytest.mark.both_databases
def test_cancel_in_the_room_stops_its_running_job(bob, gate):
    running = bob.start("--yes", "add slow")
    gate.reached()
    assert bob.say("stop")["phase"] == "idle"
    running.wait()
    assert bob.jobs() == ["cancelled"]


@pytest.mark.parametrize(
    ("answer", "code", "status"), [("continue", 0, "done"), ("stop", 1, "blocked"), ("ignore", 0, "done")]
)
def test_a_question_waits_in_the_store_before_anything_is_spent(bob, repo, answer, code, status):
    bob("init", "--check", "test -f wanted")
    bob("backlog", "add", "one")
    assert bob("sprint", "run", "--agent", "command:touch wanted", code=3)["options"] == ["continue", "stop", "ignore"]
    assert bob.jobs() == ["waiting"]
    assert bob("cost")["sources"] == []
    bob("jobs", "answer", job_id(bob), "perhaps", code=3)
    assert bob("jobs", "answer", job_id(bob), answer, code=code)["tasks"][0]["status"] == status
    assert "already ended" in bob("jobs", "resume", job_id(bob), code=2)["error"]


def start_worker(bob):
    worker = bob.start("worker")
    assert "ready" in worker.stderr.readline()
    return worker


@pytest.mark.both_databases
def test_a_killed_workers_job_resumes_by_itself_in_the_next(bob, repo, gate):
    worker = start_worker(bob)
    job = bob("sprint", "run", "--detach")["id"]
    gate.reached()
    worker.kill()
    worker.wait()
    gate.open()
    worker = start_worker(bob)
    eventually(lambda: bob.jobs() == ["done"])
    assert repo.files(bob("jobs", "show", job)["branch"]) == {"README.md", "first", "slow", "last"}
    assert gate.calls == ["first", "slow", "slow", "last"]
    worker.terminate()
    assert worker.wait() == 0


@pytest.mark.long
def test_a_draining_worker_lets_its_agent_finish_so_that_no_task_is_paid_for_twice(bob, repo, gate):
    worker = start_worker(bob)
    job = bob("sprint", "run", "--detach")["id"]
    gate.reached()
    worker.terminate()
    assert any("Taking no more jobs" in line for line in worker.stderr)
    gate.open()
    assert (worker.wait(), gate.calls) == (0, ["first", "slow"])
    start_worker(bob)
    assert repo.files(bob("jobs", "follow", job)["branch"]) == {"README.md", "first", "slow", "last"}
    assert gate.calls == ["first", "slow", "last"]


def test_a_worker_leaves_an_interrupted_foreground_job_to_the_user(bob, gate, tmp_path):
    running = bob.start("sprint", "run")
    gate.reached()
    running.kill()
    running.wait()
    start_worker(bob)
    bob.folder = Repository.create(tmp_path / "other", {"a": ""}).root
    bob("sprint", "run", "elsewhere", "--detach")
    eventually(lambda: "done" in bob.jobs())
    assert bob.jobs() == ["interrupted", "done"]


def test_detach_starts_a_worker_when_there_is_none(bob, gate):
    gate.open()
    try:
        bob("sprint", "run", "--detach")
        eventually(lambda: bob.jobs() == ["done"])
    finally:
        for child in psutil.Process().children():
            if child.status() != psutil.STATUS_ZOMBIE and child.cmdline()[-2:] == ["bobcrew", "worker"]:
                child.terminate()
                child.wait()


def test_a_worker_takes_a_queued_sprint_when_its_turn_comes_and_leaves_a_paused_one(bob, repo, crew):
    crew.task("a", "touch a; hold", "--milestone", "first")
    crew.task("b", "touch b", "--milestone", "first", "--after", "t1")
    crew.task("c", "touch c", "--milestone", "second")
    start_worker(bob)
    bob("sprint", "run", "--detach")
    crew.held("a")
    second = bob("sprint", "run", "--detach", "--queue")["id"]
    bob("sprint", "pause")
    crew.let_go()
    eventually(lambda: bob.jobs() == ["queued", "paused"])
    assert crew.calls == ["a"]
    bob("resume", "continue")
    eventually(lambda: bob.jobs() == ["done", "done"])
    shown = bob("jobs", "show", second)
    assert (shown["title"], repo.files(shown["branch"])) == ("second", {"README.md", "c"})
