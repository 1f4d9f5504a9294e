"""The real Gitea on loopback. One server is started when first wanted, and each test gets a repository on it."""

import itertools
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import httpx2

from support import tools
from support.bob import eventually
from support.loopback import free_port

RUNNING = ExitStack()
"""Closed when the session ends. `atexit` is too late, as xdist does not wait for it."""
NOBODY = 65534
PASSWORD = "dummy-password"
USERS = ("acme", "bob", "colleague", "stranger")
"""The owner, two users who may write but not administer, and one who may only read."""
_SETTINGS = """\
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 2
[queue]
TYPE = channel
[actions]
ENABLED = false
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
"""


class Server:
    def __init__(self):
        program = (tools.need("gitea") / "env/bin/gitea").resolve()
        # Gitea refuses root, and another user can enter neither pytest's folders nor, perhaps, the project's.
        self.folder = Path(tempfile.mkdtemp(prefix="gitea-", dir="/tmp"))
        RUNNING.callback(shutil.rmtree, self.folder, ignore_errors=True)
        shutil.copy(program, self.folder / "gitea")
        port = free_port()
        self.url, self.names = f"http://127.0.0.1:{port}", (f"widget{number}" for number in itertools.count())
        (self.folder / "app.ini").write_text(_SETTINGS.format(folder=self.folder, port=port))
        path = f"{Path(shutil.which('git')).resolve().parent}:{os.defpath}"
        self._how = {"cwd": self.folder, "env": {"HOME": str(self.folder), "PATH": path, "USER": "git"}}
        if os.geteuid() == 0:
            for owned in (self.folder, self.folder / "app.ini"):
                os.chown(owned, NOBODY, NOBODY)
            self._how |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        self._client = httpx2.Client(base_url=f"{self.url}/api/v1", timeout=60, trust_env=False)
        self._start()

    def _start(self):
        command = [self.folder / "gitea", "--config", self.folder / "app.ini"]
        first = ("--admin", "--username=root", f"--password={PASSWORD}", "--email=root@example.invalid")
        for step in (("migrate",), ("admin", "user", "create", *first, "--must-change-password=false")):
            ran = subprocess.run([*command, *step], capture_output=True, text=True, **self._how)
            assert ran.returncode == 0, ran.stdout + ran.stderr
        with (self.folder / "log").open("w") as log:
            process = subprocess.Popen([*command, "web"], stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self._how)
        RUNNING.callback(lambda: (process.kill(), process.wait()))

        def answers():
            assert process.poll() is None, (self.folder / "log").read_text()
            try:
                return self._client.get("/version").is_success
            except httpx2.TransportError:
                return False

        eventually(answers)
        for user in USERS:
            account = {"username": user, "email": f"{user}@example.invalid", "password": PASSWORD}
            self.call("POST", "/admin/users", "root", **account, must_change_password=False)
        self.token = self.new_token("bob", "write:repository", "read:issue")

    def new_token(self, user, *scopes):
        return self.call("POST", f"/users/{user}/tokens", user, name=f"t{time.time_ns()}", scopes=scopes)["sha1"]

    def send(self, method, path, user, /, **body):
        return self._client.request(method, path, auth=(user, PASSWORD), json=body or None)

    def call(self, method, path, user, /, **body):
        response = self.send(method, path, user, **body)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return response.json() if response.content else None


server = cache(Server)


class GiteaRepository:
    """What people do on the forge. `GitHubServer` has the same methods."""

    def __init__(self):
        self.server = server()
        self.name = f"acme/{next(self.server.names)}"
        self.token = self.server.token
        self.settings = {"BOB_GITEA__URL": self.server.url, "BOB_GITEA__TOKEN": self.token}
        self.address = f"{self.server.url}/{self.name}.git".replace("://", f"://bob:{self.token}@")
        self.bare = self.server.folder / f"data/gitea-repositories/{self.name}.git"
        self.server.call("POST", "/user/repos", "acme", name=self.name.partition("/")[2], default_branch="main")
        for user in ("bob", "colleague"):
            self.call("PUT", f"/collaborators/{user}", permission="write")

    def attach(self, repo):
        repo.git("remote", "add", "origin", self.address)

    def call(self, method, path, user="acme", /, **body):
        return self.server.call(method, f"/repos/{self.name}{path}", user, **body)

    def pulls(self):
        pages = (self.call("GET", f"/pulls?state=all&sort=oldest&page={page}") for page in itertools.count(1))
        return [pull for page in itertools.takewhile(bool, pages) for pull in page]

    def changed_files(self, number):
        pages = (self.call("GET", f"/pulls/{number}/files?page={page}") for page in itertools.count(1))
        return {file["filename"] for page in itertools.takewhile(bool, pages) for file in page}

    def open(self, branch, base="main"):
        return self.call("POST", "/pulls", "colleague", head=branch, base=base, title="Another change")["number"]

    def merge(self, number, how="merge", delete=False):
        def merged():
            # It answers 405 while it is still testing the pull request for conflicts.
            path = f"/repos/{self.name}/pulls/{number}/merge"
            response = self.server.send("POST", path, "acme", Do=how, delete_branch_after_merge=delete)
            assert response.is_success or "try again later" in response.text, response.text
            return response.is_success

        eventually(merged)

    def close(self, number):
        self.call("PATCH", f"/pulls/{number}", state="closed")

    def comment(self, number, user, text):
        self.call("POST", f"/issues/{number}/comments", user, body=text)

    def review(self, number, user, verdict, text="", inline=()):
        event = {"approve": "APPROVED", "change": "REQUEST_CHANGES", "comment": "COMMENT", "draft": "PENDING"}[verdict]
        comments = [{"path": path, "new_position": line, "body": body} for path, line, body in inline]
        self.call("POST", f"/pulls/{number}/reviews", user, event=event, body=text, comments=comments)

    def status(self, commit, name, state, description=""):
        self.call("POST", f"/statuses/{commit}", context=name, state=state, description=description)
