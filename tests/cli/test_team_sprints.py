"""Sprints on the workers of a team, which share a database and a remote, and no files."""

from dataclasses import dataclass

import pytest
from sqlalchemy import text

from support.bob import Bob, Repository, eventually
from support.crew import Crew, statuses
from support.hosted import Hosted, hosted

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
