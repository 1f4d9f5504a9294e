"""The real PostgreSQL on loopback. One server is started when first wanted, and each test gets a database on it."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from support import tools
from support.bob import eventually
from support.gitea import NOBODY, RUNNING

PASSWORD = "dummy-password"


class Server:
    def __init__(self):
        # It refuses root, and another user can enter neither pytest's folders nor, perhaps, the project's.
        self.folder = Path(tempfile.mkdtemp(prefix="postgres-", dir="/tmp"))
        self._how = {"cwd": self.folder, "env": {"PATH": os.defpath}}
        self.programs = (tools.need("postgres") / "env").resolve() / "bin"
        (self.folder / "password").write_text(PASSWORD)
        if os.geteuid() == 0:
            os.chown(self.folder, NOBODY, NOBODY)
            self._how |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}
            if not all(parent.stat().st_mode & 1 for parent in self.programs.parents):
                self.programs = shutil.copytree(self.programs.parent, self.folder / "env", symlinks=True) / "bin"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self._names, self.process = (f"bob{number}" for number in itertools.count()), None
        first = ("-D", "data", "-U", "bob", "--pwfile=password", "-A", "password", "-E", "UTF8", "--no-locale", "-N")
        # Most servers sort text as a language does, and not by its bytes as SQLite does.
        first += ("--locale-provider=icu", "--icu-locale=en")
        made = subprocess.run([self.programs / "initdb", *first], capture_output=True, text=True, **self._how)
        assert made.returncode == 0, made.stderr
        self.start()

    def start(self):
        options = ("-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F", "-N", "300")
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen([self.programs / "postgres", *options], stderr=log, **self._how)
        eventually(self._answers)

    def stop(self):
        """As in a crash: connections break, and the next start recovers from the log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def close(self):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def url(self, database):
        return f"postgresql://bob:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def execute(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def database(self, *, empty=False):
        """A new one's address. Unless it is `empty`, it has Bob's and DBOS's tables."""
        self.execute(f"CREATE DATABASE {(name := next(self._names))} TEMPLATE {'template0' if empty else self._made()}")
        return self.url(name)

    def drop(self, url):
        self.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    @cache  # noqa: B019
    def _made(self):
        from bobcrew.runtime.home import Fresh, Home
        from bobcrew.runtime.jobs import workflows
        from bobcrew.runtime.settings import Settings
        from bobcrew.runtime.store.database import Store

        url = self.database(empty=True)
        with tempfile.TemporaryDirectory() as folder:
            home = Home(path=Path(folder), settings=Settings.model_construct(), store=Store(Path(folder), url))
            with workflows.launched(workflows.Launch(Fresh(home), advance=None)):
                pass
            home.store.close()
        name = url.rpartition("/")[2]
        self.execute(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'")
        return name

    def _answers(self):
        import psycopg

        assert self.process.poll() is None, (self.folder / "log").read_text()
        with suppress(psycopg.OperationalError):
            self.execute("SELECT 1")
            return True
        return False


@cache
def server():
    RUNNING.callback((started := Server()).close)
    return started
