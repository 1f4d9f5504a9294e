"""Those who ask for the work. When some of it stops, they do what Bob tells them to, and nothing else."""

import http.client
import re
import string
from itertools import product

from support import posts
from support.faults.stage import TOKEN
from support.served import Client

TASKS_A_SPRINT = 2
ROOM = "shed"


def _names(kind):
    return (f"{kind}-{''.join(letters)}" for letters in product(string.ascii_lowercase, repeat=3))


class Talker:
    """Asks riddles through the web API. A message is accepted once that has answered 202."""

    moments = ("answer",)
    lease = f"room:{ROOM}"

    def __init__(self, stage):
        self.stage, self._riddles, self._unsent, self._open = stage, _names("riddle"), [], []
        self.accepted = {}
        """By its id, each message's riddle."""

    def begin(self):
        self._unsent.append(next(self._riddles))
        self.send()

    def send(self):
        """One that got no 202 is sent again under the same key, as it may have been stored."""
        while self._unsent:
            said = {"text": f"@creative what is the answer to {self._unsent[0]}?", "wait": False}
            try:
                key = str(len(self.accepted))
                got = Client(self.stage.port, TOKEN).request("POST", f"/api/rooms/{ROOM}/messages", said | {"key": key})
            except (OSError, http.client.HTTPException):
                return
            if got.status != 202:
                assert "database" in got["error"], got.body
                return
            self.accepted[got["message"]] = self._unsent.pop(0)
            self._open.append(got["message"])

    def is_done(self):
        self.send()
        for message in self.stage.rows("SELECT id, outcome FROM inbox WHERE id = ANY(%s)", self._open):
            if message.outcome:
                self._open.remove(message.id)
                told = self.stage.rows("SELECT text FROM outbox WHERE id = ANY(%s)", message.outcome["replies"])
                if not any("is a river" in reply.text for reply in told):
                    self.stage.note(f"  Bob says: {[reply.text for reply in told]}")
                    if any("again" in reply.text for reply in told):
                        self._unsent.append(self.accepted[message.id])
        return not (self._open or self._unsent)


class _Client:
    """Has one job at a time with the workers."""

    job = None

    def __init__(self, stage):
        self.stage, self.bob, self.jobs = stage, stage.bob, []

    @property
    def lease(self):
        return f"job {self.job}"

    def submit(self, *command):
        self.job = self.bob(*command, "--detach")["id"]
        self.jobs.append(self.job)

    def is_done(self):
        if self.job is None:
            return True
        [job] = self.stage.rows("SELECT ending, outcome, paused FROM jobs WHERE id = %s", self.job)
        if job.ending == "done":
            self.take_delivery()
            self.job = None
        elif job.ending:
            self.stage.note(f"  Bob says: {job.outcome['report']}")
            self.after_a_failure(job.outcome["report"])
        elif job.paused or self.stage.rows("SELECT 1 FROM decisions WHERE job = %s AND answer IS NULL", self.job):
            said = self.bob.text("jobs", "show", self.job).out
            self.stage.note(f"  Bob says: {said[-400:]}")
            self.bob(*re.search(r"`bob (jobs (?:answer|resume) [^`]+)`", said)[1].split())
        return self.job is None

    def take_delivery(self):
        pass

    def after_a_failure(self, report):
        raise AssertionError(f"No fault is a reason for this job to fail: {report}")


class Builder(_Client):
    moments = ("batch",)

    def __init__(self, stage):
        super().__init__(stage)
        self._file, self.planned = posts.file(stage.bob.home.parent), {}

    def begin(self):
        corner = (32 * len(self.jobs), 64, 0)
        self.planned |= posts.placed(corner)
        self.submit("mc", "build", self._file, "--rcon", self.stage.rcon.address, "--at", posts.spelled(corner))


class Writer(_Client):
    moments = ("draft",)

    def __init__(self, stage):
        super().__init__(stage)
        self._letters = _names("letter")

    def begin(self):
        self.submit("doc", f"Write {next(self._letters)} to my landlord", "--yes")

    def take_delivery(self):
        assert "The kitchen tap drips" in self.bob("jobs", "show", self.job).file(".md").read_text()

    def after_a_failure(self, report):
        assert "503" in report, report
        self.submit("doc", "try again", "--change", self.job, "--yes")


class Developer(_Client):
    moments = ("agent", "push", "pull request")

    def __init__(self, stage):
        super().__init__(stage)
        self._titles, self.asked = _names("task"), []
        self.finished = {}
        """For each task that Bob has called done, how many moments had passed by then."""

    def begin(self):
        for _ in range(TASKS_A_SPRINT):
            self.asked.append(next(self._titles))
            self.bob("backlog", "add", self.asked[-1])
        self.submit("sprint", "run")

    def is_done(self):
        for task in self.stage.rows("SELECT title FROM tasks WHERE status = 'done'"):
            self.finished.setdefault(task.title, len(self.stage.traps.passed))
        return super().is_done()

    def take_delivery(self):
        for pull in self.stage.hub.pulls():
            if pull["state"] == "open":
                self.stage.hub.merge(pull["number"], delete=True)

    def after_a_failure(self, report):
        # Bob waits out a full disk, but cannot tell a limit on the size of files from an agent's own failure.
        assert not self.stage.members[0].disk.keeper, f"No fault is a reason for a sprint to fail: {report}"
        self.take_delivery()
        self.submit("sprint", "run")
