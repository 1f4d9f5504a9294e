"""A repository with a remote, on either forge, and the people who work on it."""

import subprocess
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from bobcrew.runtime.home import Home, open_home
from bobcrew.workshops.software import backlog, delivery, repository
from bobcrew.workshops.software.config import Config
from support.bob import Repository
from support.gitea import GiteaRepository
from support.github_server import GitHubServer


@dataclass
class Hosted:
    repo: Repository
    hub: GitHubServer | GiteaRepository
    home: Home
    folder: Path

    @property
    def id(self):
        with self.home.store.write() as session:
            return repository.register(session, repository.Repository(self.repo.root))

    def latest(self, branch):
        return delivery.latest(self.repo.root, "origin", branch)

    def commits(self, base, *changes):
        """The head of a commit for each dict of files, made on `base`. No branch gets them."""
        self.repo.git("checkout", "--quiet", "--detach", base)
        for files in changes:
            self.repo.commit(files)
        head = self.repo.git("rev-parse", "HEAD")
        self.repo.git("checkout", "--quiet", "main")
        return head

    def colleague_pushes(self, branch, files):
        """From another clone, so that the user's has to fetch it."""
        other = Repository(self.folder / "colleague")
        if not other.root.exists():
            other.root.mkdir()
            other.git("init")
            other.git("config", "user.name", "Colleague")
            other.git("config", "user.email", "colleague@example.invalid")
        other.git("fetch", self.hub.address, branch)
        other.git("checkout", "--detach", "FETCH_HEAD")
        other.commit(files)
        other.git("push", self.hub.address, f"HEAD:refs/heads/{branch}")
        return other.git("rev-parse", "HEAD")

    def sprint(self, job, *changes, target="main", **options):
        base = self.latest(target)
        return self.deliver(job, base, self.commits(base, *changes), target=target, **options)

    def deliver(self, job, base, head, **options):
        usual = {
            "project": "default",
            "config": Config(),
            "remote": "origin",
            "target": "main",
            "branch": f"bob/sprint-{job}",
            "summary": delivery.Summary(title="Add a flag", body="What was verified.", milestone_tasks=2),
            "scratch": self.folder / "scratch",
            "fence": lambda: None,
            "write": self.home.store.write,
        }
        place = {"job": job, "repository": self.id, "root": self.repo.root, "base": base, "head": head}
        return delivery.Shipment(home=self.home, **place, **usual | options).deliver()

    def preflight(self, **config):
        delivery.preflight(self.home, self.repo.root, Config(**config), "origin", self.latest("main"), "bob/sprint-a")

    def sync(self, **config):
        return delivery.sync(self.home, self.repo.root, self.id, Config(**config))

    def merged(self, branch):
        number = self.id
        with self.home.store.read() as session:
            return delivery.merged(session, branch, number)

    def tasks(self):
        number = self.id
        with self.home.store.read() as session:
            return backlog.tasks(session, number)

    def stack(self):
        """Each pull request's branch, base and state."""
        return [(pull["head"]["ref"], pull["base"]["ref"], pull["state"]) for pull in self.hub.pulls()]

    def hook(self, name, script):
        path = self.repo.root / ".git/hooks" / name
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)


@contextmanager
def hosted(kind, repo, folder, monkeypatch):
    with GitHubServer(folder / "github") if kind == "github" else nullcontext(GiteaRepository()) as hub:
        for name, value in hub.settings.items():
            monkeypatch.setenv(name, value)
        hub.attach(repo)
        repo.git("push", "origin", "main")
        home = open_home()
        yield Hosted(repo, hub, home, folder)
        home.store.close()


def sign_commits(repo, folder):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / "key"], check=True)
    (folder / "signers").write_text(f"tester@example.invalid {(folder / 'key.pub').read_text()}")
    for key, value in {
        "commit.gpgSign": "true",
        "gpg.format": "ssh",
        "user.signingKey": str(folder / "key"),
        "gpg.ssh.allowedSignersFile": str(folder / "signers"),
    }.items():
        repo.git("config", key, value)
