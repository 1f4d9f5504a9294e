"""The team, and the services that it works with, all on loopback."""

import json
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from support import postgres, posts
from support.bob import Repository
from support.faults import disks
from support.faults.machines import Member
from support.faults.model import Model
from support.faults.traps import Traps
from support.game import Game
from support.github_server import GitHubServer
from support.rcon_server import RconServer

LEASE_SECONDS = 3
PATIENCE_SECONDS = 180
TOKEN = "dummy-token-of-the-fault-run-0123456789"
AGENT = """\
test -n "$BOB_TASK" || exit 0
trap '' XFSZ
cat > /dev/null
reach agent "$BOB_TASK"
echo "$number" > "$BOB_TASK.txt" || { reach unwritten "$BOB_TASK"; exit 1; }
"""


class Stage:
    """The user's commands, `bob serve` and the three workers each have a home of their own."""

    def __init__(self, stack, bob, folder, monkeypatch):
        self.bob, self.traps, self.began = bob, stack.enter_context(Traps()), time.monotonic()
        self.database = postgres.Server()
        stack.callback(self.database.close)
        self.url, self._line = self.database.database(), None
        self.model = stack.enter_context(Model(self.traps))
        self.hub = stack.enter_context(GitHubServer(folder / "github"))
        self.rcon = stack.enter_context(RconServer(Game()))
        self.hub.after = lambda method, path: method == "POST" and self.traps.reach("pull request")
        self.rcon.game.before = self._before_a_command
        (folder / "agent.sh").write_text(self.traps.function + AGENT)
        variables = {
            "BOB_MODEL": "scripted",
            "BOB_BASE_URL": f"{self.model.url}/v1",
            "BOB_API_KEY": self.model.key,
            "BOB_DATABASE_URL": self.url,
            "BOB_LEASE_SECONDS": LEASE_SECONDS,
            "BOB_TOKEN": TOKEN,
            "BOB_AGENT": f"command:bash {folder / 'agent.sh'}",
            "BOB_RCON_PASSWORD": self.rcon.password,
            **self.hub.settings,
        }
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))
        self.repo = self._repository(folder / "widget")
        bob.folder = self.repo.root
        # Otherwise a command that finds the workers slow would start one more, which nothing here would end.
        monkeypatch.setattr("bobcrew.runtime.processes.start_detached", lambda command, log: None)
        # `bob serve` is a worker too. Without these it leaves the builds and the sprints to the three.
        unequipped = {"BOB_RCON_PASSWORD": "", "BOB_GITHUB__TOKEN": ""}
        self.members = []
        for name in ("desk", "first", "second", "third"):
            stack.callback((disk := disks.disk_at(home := folder / name / "home")).close)
            command, own = (["serve", "--port", "0"], unequipped) if name == "desk" else (["worker"], {})
            self.members.append(Member(name, command, home, disk, own))
        for member in self.members:
            stack.callback(member.kill)
            member.start()
        self.until(lambda: self.is_ready, "the team to start")

    @property
    def is_ready(self):
        return all(member.is_ready for member in self.members)

    @property
    def port(self):
        return json.loads((self.members[0].disk.seen / "serve.json").read_text())["port"]

    def rows(self, query, *values):
        """Read apart from Bob's own code, and past its locks."""
        import psycopg
        from psycopg.rows import namedtuple_row

        if self._line is None:
            self._line = psycopg.connect(self.url, autocommit=True, row_factory=namedtuple_row)
        return self._line.execute(query, values).fetchall()

    def hang_up(self):
        if self._line:
            self._line.close()
        self._line = None

    def holder(self, resource):
        """The member that holds a lease, if one does, and the lease's epoch."""
        for lease in self.rows("SELECT holder, epoch FROM leases WHERE resource = %s", resource):
            pid = int((lease.holder or "0").partition(":")[0])
            return next((member for member in self.members if member.process.pid == pid), None), lease.epoch
        return None, 0

    def until(self, condition, what):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (value := condition()):
            for member in self.members:
                assert member.process.poll() in (None, -9), f"{member.name} ended by itself"
            assert time.monotonic() < deadline, f"Waited in vain for {what}"
            time.sleep(0.1)
        return value

    def note(self, text):
        print(f"{time.monotonic() - self.began:6.1f} s  {text}", flush=True)

    def _before_a_command(self, command):
        self.rcon.game.commands.clear()
        if posts.sets(command):
            self.traps.reach("batch")

    def _repository(self, root):
        repo, address = Repository.create(root, {"README.md": "A project.\n"}), f"{self.hub.url}/{self.hub.name}.git"
        repo.git("remote", "add", "origin", address)
        # As the stand-in speaks no git, each machine's configuration leads to the bare repository.
        repo.git("config", "--global", f"url.{self.hub.bare}.insteadOf", address)
        repo.git("push", "origin", "main")
        hook = Path(self.hub.bare, "hooks", "post-receive")
        # Only the run's own merges go to main. Held there, it would wait for itself.
        bobs = "grep -q ' refs/heads/main$' && exit"
        hook.write_text(f"#!/usr/bin/env bash\n{bobs}\n{self.traps.function}reach push\n")
        hook.chmod(0o755)
        return repo


@contextmanager
def staged(bob, folder, monkeypatch):
    with ExitStack() as stack:
        stage = Stage(stack, bob, folder, monkeypatch)
        stack.callback(stage.hang_up)
        stack.callback(stage.traps.release)
        try:
            yield stage
        except BaseException:
            _show(stage)
            raise


def _show(stage):
    for member in stage.members:
        crashes = member.disk.seen / "logs" / "crash.log"
        print(
            f"--- {member.name}",
            *[line[:300] for line in dict.fromkeys(member.log)][-40:],
            crashes.read_text() if crashes.exists() else "",
            sep="\n",
        )
    with suppress(Exception):
        for job in stage.rows("SELECT id FROM jobs WHERE ending IS DISTINCT FROM 'done' ORDER BY created")[-4:]:
            print(f"--- job {job.id}", stage.bob.text("jobs", "show", job.id, code=None).out[-3000:], sep="\n")
