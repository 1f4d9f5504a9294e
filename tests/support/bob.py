"""Driving `bob` and git as a user would."""

import contextlib
import io
import json
import os
import signal
import sqlite3
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

import nucleation
import psutil

from support.forks import Forked


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def __getitem__(self, key):
        return self.json[key]

    @property
    def said(self):
        return "\n".join(reply["text"] for reply in self["replies"])

    def file(self, suffix):
        return Path([path for path in self["files"] if path.endswith(suffix)][-1])


@dataclass
class Bob:
    home: Path
    folder: Path
    separate: bool = False
    """Whether each command is a new process. Otherwise it runs in this one, which is quicker."""
    program: str | None = None
    """What a new process runs. Without one it is forked, with its imports done."""
    started: list = field(default_factory=list)

    def __call__(self, *arguments, code=0):
        ran = self.text(*arguments, "--json", code=code)
        assert isinstance(ran.json, dict)
        return ran

    def text(self, *arguments, code=0):
        arguments = [str(argument) for argument in arguments]
        if self.separate:
            process = self.start(*arguments)
            printed = process.communicate()
            ran = Ran(process.returncode, *printed)
        else:
            from bobcrew.cli.main import run

            out, err = io.StringIO(), io.StringIO()
            with contextlib.chdir(self.folder), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
                ran = Ran(run(arguments), out.getvalue(), err.getvalue())
        assert "Traceback" not in ran.out + ran.err, ran.err
        assert "fault of its own" not in ran.out + ran.err, (self.home / "logs" / "crash.log").read_text()
        assert code is None or ran.code == code, ran
        return ran

    def say(self, *messages, code=0):
        """Take a turn for each message, and return the last."""
        for message in messages[:-1]:
            self("say", message)
        return self("say", messages[-1], code=code)

    def start(self, *arguments):
        if self.program:
            piped = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            process = subprocess.Popen([self.program, *arguments], cwd=self.folder, text=True, **piped)
        else:
            process = Forked(arguments, self.folder)
        self.started.append(process)
        return process

    def end_started(self):
        for process in self.started:
            if process.poll() is None:
                process.terminate()
                if {"worker", "serve"} & set(process.args):
                    # SIGTERM alone would let its steps finish.
                    process.send_signal(signal.SIGHUP)
                process.communicate()

    def jobs(self):
        return [job["status"] for job in self("jobs")["jobs"]]


@dataclass
class Repository:
    root: Path

    @classmethod
    def create(cls, root, files, branch="main"):
        root.mkdir(exist_ok=True)
        repository = cls(root)
        repository.git("init", f"--initial-branch={branch}")
        repository.git("config", "user.name", "Tester")
        repository.git("config", "user.email", "tester@example.invalid")
        repository.commit(files)
        return repository

    def git(self, *arguments):
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self, files):
        for name, content in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(content)
        self.git("add", "--all")
        self.git("commit", "--message", "Add files")

    def files(self, branch):
        return set(self.git("ls-tree", "-r", "--name-only", "-z", branch).strip("\0").split("\0"))

    def checkout_state(self):
        """All that a sprint must leave as it was."""
        files = {
            path: path.read_bytes() for path in self.root.rglob("*") if ".git" not in path.parts and path.is_file()
        }
        inner = {name: (self.root / ".git" / name).read_bytes() for name in ("HEAD", "index", "config")}
        return files, inner, self.git("rev-parse", "HEAD")


def eventually(condition, seconds=90):
    deadline, used = time.monotonic() + seconds, time.thread_time()
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        # A costly condition must not take the processor from what it waits for.
        time.sleep(min(max(0.05, 3 * (time.thread_time() - used)), 0.5))
        used = time.thread_time()
    return value


def freeze(process):
    """Its other threads run on until the one that gets the signal has had the processor."""
    process.send_signal(signal.SIGSTOP)

    def has_stopped():
        with contextlib.suppress(psutil.NoSuchProcess):
            threads = psutil.Process(process.pid).threads() if psutil.LINUX else []
            return all(psutil.Process(thread.id).status() == psutil.STATUS_STOPPED for thread in threads)

    eventually(has_stopped)


def read_independently(path):
    """{(x, y, z): (name, properties)} without air, as nucleation reads the file."""
    blocks = nucleation.Schematic.open(os.fspath(path)).get_all_blocks()
    return {(b["x"], b["y"], b["z"]): (b["name"], b["properties"]) for b in blocks if b["name"] != "minecraft:air"}


def schematics(bob):
    """Every schematic that exists, as a file or in the store."""
    with sqlite3.connect(bob.home / "bob.db") as store:
        stored = [data for (data,) in store.execute("SELECT data FROM artifacts") if not data.startswith(b"\x89PNG")]
    return [*bob.home.parent.rglob("*.schem"), *stored]
