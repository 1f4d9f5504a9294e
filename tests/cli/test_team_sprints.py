"""Sprints on the workers of a team, which share a database and a remote, and no files."""

import signal
from dataclasses import dataclass
from types import SimpleNamespace

import pytest
from sqlalchemy import text

from bobcrew.runtime import decisions
from bobcrew.workshops import registry, waiting
from bobcrew.workshops.software import repository
from bobcrew.workshops.software.config import Config
from bobcrew.workshops.software.sprint.budget import Budget
from bobcrew.workshops.software.workshop import SoftwareWorkshop
from support import chores
from support.bob import Bob, Repository, eventually, freeze
from support.crew import Crew, has_ended, statuses
from support.hosted import Hosted, hosted
from support.repeats import long

pytestmark = pytest.mark.slow
SHORT_LEASE = {"BOB_LEASE_SECONDS": "4"}
GUARDED = "tests/acceptance/a.txt"


@dataclass
class Team:
    bob: Bob
    crew: Crew
    site: Hosted

    @property
    def remote(self):
        return Repository(self.site.hub.bare)

    def submit(self, *flags):
        self.site.repo.git("push", "origin", "main")
        return self.bob("sprint", "run", "--detach", *flags)["id"]

    def rows(self, query):
        with self.site.home.store.read() as session:
            return session.execute(text(query)).all()

    def ended(self, job):
        eventually(lambda: self.rows(f"SELECT 1 FROM jobs WHERE id = '{job}' AND finished IS NOT NULL"))
        return self.bob("jobs", "show", job)

    def freeze(self, worker):
        """Outside any transaction, so that the test need not wait for the database to end one."""
        with self.site.home.store.write():
            freeze(worker)

    def helper_refs(self):
        """The subject of each one's commit."""
        return self.remote.git("for-each-ref", "--format=%(subject)", "refs/bob").splitlines()

    def log(self, branch):
        return self.remote.git("log", "--reverse", "--format=%s", f"main..{branch}").splitlines()


@pytest.fixture
def team(postgres, bob, crew, repo, tmp_path, monkeypatch):
    # Otherwise a sprint that is submitted before any worker runs would start one in the submitter's home.
    monkeypatch.setattr("bobcrew.runtime.jobs.workers.ensure_one", lambda *_: None)
    with hosted("github", repo, tmp_path, monkeypatch) as site:
        yield Team(bob, crew, site)


def test_a_worker_delivers_a_sprint_without_the_submitters_folder(team, machine, bob, crew, repo, tmp_path):
    crew.configure(checks=["test -f README.md"], retries=0, collaborators=0)
    (repo.root / ".git/info/exclude").write_text("*.tmp\n")
    crew.task(
        "One", "echo at work; touch one one.tmp; mkdir -p .ai/skills; echo '# Tidy\n\nTidy up.' > .ai/skills/tidy.md"
    )
    crew.task("Two", "hold; touch two", "--after", "t1")
    crew.task("Bad", "rm README.md")
    other = machine("other")
    job = team.submit()
    repo.root.rename(aside := tmp_path / "aside")
    # Whatever is at that path now is none of the worker's business.
    stranger = Repository.create(repo.root, {"stranger": ""})
    before = sorted((path, path.stat().st_mtime_ns) for path in repo.root.rglob("*"))
    other.worker()

    crew.held("Two")
    assert team.helper_refs() == ["One"]
    crew.let_go()
    eventually(lambda: team.rows("SELECT 1 FROM jobs WHERE finished IS NOT NULL"))

    assert sorted((path, path.stat().st_mtime_ns) for path in repo.root.rglob("*")) == before
    stranger.root.rename(tmp_path / "stranger")
    aside.rename(repo.root)
    shown = bob("jobs", "show", job)
    branch = shown["branch"]
    assert (statuses(shown), shown["repository"]) == (["done", "done", "failed"], str(repo.root))
    assert (team.helper_refs(), repo.git("rev-parse", branch)) == ([], team.remote.git("rev-parse", branch))
    assert repo.files(branch) == {"README.md", ".bob/config.toml", ".ai/skills/tidy.md", "one", "two"}
    assert set(repo.git("log", "--format=%an %ce", branch).splitlines()) == {"Tester tester@example.invalid"}
    assert repo.git("for-each-ref", "--format=%(refname)", "refs/bob") == shown["tasks"][2]["saved"]
    assert "README.md" not in repo.files(shown["tasks"][2]["saved"])
    assert any("tidy is proposed for the bank" in line for line in shown["progress"])
    assert "at work" in bob("sprint", "logs")["logs"]["t1"]
    assert "One" in other("sprint", "journal", "--sprint", job)["journal"]
    assert (team.rows("SELECT root FROM repositories"), team.rows("SELECT 1 FROM sprint_bundles")) == (
        [(str(repo.root),)],
        [],
    )
    assert bob("status")["unmerged"] == [branch]
    for pull in shown["pull_requests"][:1]:
        team.site.hub.merge(pull["number"], "squash", delete=True)
    assert "was rebased onto main" in bob.text("sprint", "sync").out
    assert repo.git("rev-parse", branch) == team.remote.git("rev-parse", branch)


def test_after_a_kill_another_worker_pays_for_no_finished_run_again(team, machine, crew, repo):
    gate = crew.folder / "gate"
    waits = f"test ! -f two || test -f '{gate}' || {{ touch '{gate}'; sleep 300; }}"
    crew.configure(checks=[waits], setup="echo $$ > made-by-set-up")
    crew.task("One", "touch one")
    crew.task("Two", "touch two", "--after", "t1")
    job, first = team.submit(), machine("first").worker()
    eventually(gate.exists)

    first.kill()
    first.wait()
    machine("second").worker()

    branch = team.ended(job)["branch"]
    assert (crew.calls, team.log(branch), team.helper_refs()) == (["One", "Two"], ["One", "Two"], [])
    assert repo.files(branch) == {"README.md", ".bob/config.toml", "one", "two"}
    assert team.site.stack() == [(branch, "main", "open")]


def test_the_caps_count_every_workers_spend_and_another_homes_clone_waits_its_turn(team, machine, bob, crew, repo):
    def asked(times):
        found = team.rows("SELECT question FROM decisions ORDER BY asked")
        return len(found) == times and not team.rows(held) and found[-1].question

    crew.configure(time_budget=1, retries=0)
    crew.task("One", "hold")
    job, first = team.submit(), machine("first").worker()
    held = f"SELECT 1 FROM leases WHERE job = '{job}' AND holder IS NOT NULL"
    assert "of 1 s" in eventually(lambda: asked(1))
    first.kill()
    first.wait()

    second = machine("second")
    (clone := Repository(second.folder)).git("clone", "--origin", "upstream", str(team.site.hub.bare), ".")
    clone.git("remote", "set-url", "upstream", repo.git("config", "remote.origin.url"))
    assert second("sprint", "run", "Anything", code=3)["holder"] == job
    second.worker()
    with team.site.home.store.write() as session:
        decisions.open_for(session, job).settle("raise", "In a test.")
    question = eventually(lambda: asked(2))

    spent = sum(row.seconds for row in team.rows("SELECT seconds FROM spend"))
    assert f"This sprint has reached its budget for agent time that has no price: {spent:.3g} s of 2 s" in question
    submitters = SimpleNamespace(home=team.site.home, job=SimpleNamespace(id=job))
    assert [cap.spent.seconds for cap in Budget(submitters, Config()).caps()] == pytest.approx([spent, spent])
    assert team.rows("SELECT repository FROM sprints") == [(team.site.id,)]


def test_a_frozen_worker_lands_nothing_when_it_wakes(team, machine, crew, repo):
    crew.task("One", "touch one")
    crew.task("Two", 'touch "two.$call"; test $call = 2 || hold', "--after", "t1")
    crew.task("Three", "hold; touch three", "--after", "t2")
    job, first = team.submit(), machine("first", **SHORT_LEASE).worker()
    stale = crew.held("Two")
    team.freeze(first)
    crew.let_go("Two")
    eventually(lambda: has_ended(stale))
    machine("second").worker()
    crew.held("Three")

    first.send_signal(signal.SIGCONT)
    first.terminate()
    first.communicate()

    assert team.helper_refs() == ["Two"]
    crew.let_go()
    branch = team.ended(job)["branch"]
    assert (team.log(branch), len(team.site.stack())) == (["One", "Two", "Three"], 1)
    assert repo.files(branch) == {"README.md", "one", "two.2", "three"}


@pytest.mark.long
def test_back_on_its_first_machine_a_sprint_goes_on_from_what_the_second_did(team, machine, crew, repo):
    crew.task("One", 'touch "one.$call"; test $call = 3 || { touch "$here/at.$call"; sleep 300; }')
    job, first = team.submit(), machine("first")
    worker = first.worker()
    eventually((crew.folder / "at.1").exists)
    worker.kill()
    worker.wait()
    worker = machine("second").worker()
    eventually((crew.folder / "at.2").exists)

    worker.send_signal(signal.SIGINT)
    worker.communicate()
    first.worker()

    assert repo.files(team.ended(job)["branch"]) == {"README.md", "one.2", "one.3"}


@pytest.mark.long
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_a_worker_that_is_lost_as_it_opens_a_pull_request_leads_to_no_second(team, machine, crew, how):
    def lose(method, path):
        if method == "POST" and not lost:
            lost.append(team.site.hub.branches())
            first.send_signal(how)

    crew.task("One", "touch AGENTS.md one")
    lost, team.site.hub.after = [], lose
    first = machine("first", **SHORT_LEASE).worker()
    job = team.submit()
    eventually(lambda: lost)
    machine("second").worker()
    shown = team.ended(job)
    first.send_signal(signal.SIGCONT)
    first.terminate()
    first.communicate()

    assert [pull["number"] for pull in shown["pull_requests"]] == [1, 2]
    assert (len(team.site.stack()), team.site.hub.branches(), crew.calls) == (2, lost[0], ["One"])


@pytest.mark.parametrize("where", ["chat", *long("terminal")])
def test_a_change_that_a_worker_held_is_approved_at_home_and_landed_by_another(team, machine, bob, crew, repo, where):
    repo.commit({GUARDED: "old\n"})
    crew.configure(retries=0)
    crew.task("Change", f"echo new > {GUARDED}")
    job, first = team.submit(), machine("first").worker()
    eventually(lambda: team.rows("SELECT 1 FROM jobs WHERE finished IS NOT NULL"))
    first.kill()
    first.wait()
    assert team.remote.git("log", "--all", "--format=%s", "--grep=Change") == ""

    if where == "chat":
        workshop = SoftwareWorkshop(team.site.home)
        (wait,) = waiting.everything(team.site.home, repo.root)
        assert b"+new" in workshop.exhibit(wait).data
        sequel = workshop.release(wait, approved=True, why="From a chat.").job
    else:
        assert "+new" in bob("approve", "--show")["approvals"][0]["diff"]
        sequel = bob("approve", "--detach")["id"]
    machine("second").worker()

    assert repo.git("show", f"{team.ended(sequel)['branch']}:{GUARDED}") == "new"
    assert (crew.calls, sequel != job) == (["Change"], True)


@pytest.mark.long
@pytest.mark.parametrize("choice", ["continue", "discard", "restart"])
def test_the_submitter_resumes_what_a_dead_worker_left(team, machine, bob, crew, repo, choice):
    crew.task("One", "touch one")
    crew.task("Two", "touch two; test $call = 2 || hold", "--after", "t1")
    job, worker = team.submit(), machine("first").worker()
    crew.held("Two")
    assert statuses(bob("status")["sprint"]) == ["done", "started"]
    worker.kill()
    worker.wait()

    resumed = bob("resume", choice)

    if choice == "discard":
        assert "one" in repo.files(f"refs/bob/saved/{job}/landed")
    else:
        assert (team.log(resumed["branch"]), bob("status")["next"]) == (["One", "Two"], "merge")
    assert (crew.calls.count("One"), team.helper_refs()) == (1 + (choice == "restart"), [])


@pytest.mark.long
def test_a_worker_rebases_onto_a_colleagues_push_and_next_waits_for_the_merge(team, machine, bob, crew, repo):
    crew.configure()
    crew.task("One", "hold; touch one")
    job = team.submit()
    team.site.colleague_pushes("main", {"before": ""})
    machine("first").worker()
    crew.held("One")
    team.site.colleague_pushes("main", {"during": ""})
    crew.let_go()
    eventually(lambda: team.rows("SELECT 1 FROM jobs WHERE finished IS NOT NULL"))

    assert bob("next", code=None)["step"] == "merge"
    assert repo.files(f"bob/sprint-{job}") >= {"before", "during", "one"}


def test_a_sprint_from_before_the_team_still_holds_a_repository_with_no_remote(
    postgres, home, bob, crew, repo, tmp_path, monkeypatch
):
    chores.install(tmp_path, monkeypatch)
    crew.task("One")
    with home.store.write() as session:
        earlier = chores.plan("earlier").model_copy(update={"resource": repository.Repository(repo.root).key})
        job = registry.submit(session, home, earlier, "yes")
    assert bob("sprint", "run", code=3)["holder"] == job
