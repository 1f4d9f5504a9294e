"""One repository of GitHub's REST API on loopback, as GitHub documents it, over a real bare repository.

It is strict: a request without the documented headers, or with an unknown path, parameter or field, fails the test.
Its pages are short, so that every list is read in several.
"""

import itertools
import json
import re
import subprocess
import tempfile
import threading
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import parse_qsl, urlencode, urlsplit

from support import loopback

PAGE = 2
REPOSITORY = "/api/v3/repos/acme/widget"
PERMISSIONS = {"acme": "admin", "bob": "write", "colleague": "write", "stranger": "read"}


class Refusal(Exception):
    def __init__(self, status, message, headers=None, detail=None):
        self.status, self.headers = status, headers or {}
        self.body = {"message": message, "status": str(status)}
        if detail:
            self.body["errors"] = [{"resource": "PullRequest", "code": "custom", "message": detail}]


def invalid(detail):
    return Refusal(422, "Validation Failed", detail=detail)


def now():
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class GitHubServer(loopback.Server):
    name, token = "acme/widget", "ghp_dummy0123456789dummy0123456789"

    def __init__(self, folder):
        super().__init__(_Handler)
        self.bare = folder / "acme" / "widget.git"
        self.settings = {"BOB_GITHUB__URL": self.url, "BOB_GITHUB__TOKEN": self.token}
        self.address = str(self.bare)
        self.bare.mkdir(parents=True)
        self.git("init", "--bare", "--initial-branch=main")
        self.requests, self.faults, self.ids, self.lock = [], [], itertools.count(1000), threading.RLock()
        self.records, self.lists, self.statuses, self.runs = [], {}, {}, {}
        self.repository = {"id": 1, "archived": False, "permissions": {"push": True}}
        self.before = self.after = lambda method, path: None
        """Called around each request. Either may raise a `Refusal`."""

    def __exit__(self, *_):
        super().__exit__()
        assert self.faults == []

    def git(self, *arguments, folder=None):
        command = ["git", "-c", "user.name=GitHub", "-c", "user.email=github@example.invalid", *arguments]
        return subprocess.run(
            command, cwd=folder or self.bare, capture_output=True, text=True, check=True
        ).stdout.strip()

    def branches(self):
        return dict(map(str.split, self.git("branch", "--format=%(refname:lstrip=2) %(objectname)").splitlines()))

    def attach(self, repo):
        repo.git("remote", "add", "origin", f"{self.url}/{self.name}.git")
        repo.git("config", f"url.{self.bare}.insteadOf", f"{self.url}/{self.name}.git")

    def pulls(self):
        """Each as the pushes so far leave it: an open one follows its branch, and closes if it loses a branch."""
        with self.lock:
            branches = self.branches()
            for pull in (pull for pull in self.records if pull["state"] == "open"):
                if not {pull["head"]["ref"], pull["base"]["ref"]} <= set(branches):
                    self.close(pull["number"])
                elif pull["head"]["sha"] != branches[pull["head"]["ref"]]:
                    pull["head"]["sha"] = branches[pull["head"]["ref"]]
                    self.git("update-ref", f"refs/pull/{pull['number']}/head", pull["head"]["sha"])
            return self.records

    def changed_files(self, number):
        pull = self.pulls()[number - 1]
        return set(self.git("diff", "--name-only", f"{pull['base']['ref']}...{pull['head']['sha']}").splitlines())

    def open(self, branch, base="main", title="Another change", body=None):
        if not {branch, base} <= set(self.branches()):
            raise invalid("head or base is invalid")
        if len(title) > 256 or len(body or "") > 65536:
            raise invalid("title or body is too long")
        if any((p["state"], p["head"]["ref"], p["base"]["ref"]) == ("open", branch, base) for p in self.pulls()):
            raise invalid(f"A pull request already exists for acme:{branch}.")
        if not self.git("rev-list", f"{base}..{branch}"):
            raise invalid(f"No commits between {base} and {branch}")
        number = len(self.records) + 1
        self.records.append(
            {"number": number, "html_url": f"{self.url}/{self.name}/pull/{number}", "title": title, "body": body}
            | {"state": "open", "created_at": now(), "closed_at": None, "merged_at": None, "merge_commit_sha": None}
            | {"head": _side(branch), "base": _side(base)}
        )
        self.pulls()
        return number

    def merge(self, number, how="merge", delete=False):
        pull = self.pulls()[number - 1]
        assert pull["state"] == "open"
        base, head = pull["base"]["ref"], pull["head"]["sha"]
        steps = {
            "merge": [("merge", "--no-ff", "--no-edit", head)],
            "squash": [("merge", "--squash", head), ("commit", "--message", pull["title"])],
            "rebase": [("cherry-pick", f"HEAD..{head}")],
        }[how]
        with self.lock, tempfile.TemporaryDirectory() as folder:
            for step in (("clone", "--branch", base, self.bare, "."), *steps, ("push",)):
                self.git(*step, folder=folder)
            pull.update(state="closed", closed_at=now(), merged_at=now(), merge_commit_sha=self.branches()[base])
            if delete:
                for other in self.records:
                    if other["state"] == "open" and other["base"]["ref"] == pull["head"]["ref"]:
                        other["base"] = _side(base)
                self.git("branch", "-D", pull["head"]["ref"])

    def close(self, number):
        self.records[number - 1].update(state="closed", closed_at=now())

    def comment(self, number, user, text):
        self._add(f"/issues/{number}/comments", user, text)

    def review(self, number, user, verdict, text="", inline=()):
        state = {"approve": "APPROVED", "change": "CHANGES_REQUESTED", "comment": "COMMENTED", "draft": "PENDING"}
        review = self._add(f"/pulls/{number}/reviews", user, text, state=state[verdict])
        for path, line, body in inline:
            where = {"path": path, "line": line, "original_line": line, "diff_hunk": "@@ -0,0 +1 @@\n+code"}
            self._add(f"/pulls/{number}/comments", user, body, pull_request_review_id=review, **where)

    def status(self, commit, name, state, description=None):
        status = {"context": name, "state": state, "description": description, "target_url": None}
        self.statuses.setdefault(commit, {})[name] = status

    def check_run(self, commit, name, conclusion, summary=None):
        run = {"name": name, "conclusion": conclusion, "output": {"title": None, "summary": summary}}
        self.runs.setdefault(commit, {})[name] = run | {"html_url": f"{self.url}/{self.name}/runs/{next(self.ids)}"}

    def _add(self, path, user, body, /, **more):
        number = next(self.ids)
        said = {"id": number, "user": user and {"login": user}, "body": body, "html_url": f"{self.url}/c/{number}"}
        self.lists.setdefault(path, []).append(said | more)
        return number

    def answer(self, method, path, query, body):
        """A status, a body, and for a list the key that it goes under."""
        route, named = f"{method} {path}", re.findall(r"/(\d+)(?:/|$)", path)
        if path.startswith(("/pulls/", "/issues/")) and not 0 < int(named[0]) <= len(self.records):
            raise Refusal(404, "Not Found")
        allowed = {"GET /pulls": {"head", "state"}, "POST /pulls": {"head", "base", "title", "body"}}.get(route, set())
        assert {*query, *body} <= allowed | {"page", "per_page"} | ({"base"} if method == "PATCH" else set()), route
        if route == "GET ":
            return 200, self.repository, None
        if route == "GET /pulls":
            # A `head` without its owner is ignored.
            found = [p for p in self.pulls() if ":" not in query.get("head", "") or p["head"]["label"] == query["head"]]
            return 200, [p for p in reversed(found) if query.get("state", "open") in ("all", p["state"])], None
        if route == "POST /pulls":
            if not {"head", "base", "title"} <= set(body):
                raise Refusal(422, 'Invalid request.\n\n"base", "head" weren\'t supplied.')
            return 201, self.records[self.open(body["head"], body["base"], body["title"], body.get("body")) - 1], None
        if re.fullmatch(r"(GET|PATCH) /pulls/\d+", route):
            pull = self.pulls()[int(named[0]) - 1]
            if "base" in body:
                if pull["state"] != "open" or body["base"] not in self.branches():
                    raise invalid("Cannot change the base branch of a closed pull request.")
                pull["base"] = _side(body["base"])
            return 200, pull, None
        if re.fullmatch(r"GET /(pulls/\d+/(reviews|comments)|issues/\d+/comments)", route):
            return 200, self.lists.get(path, []), None
        if user := re.fullmatch(r"GET /collaborators/([^/]+)/permission", route):
            if user[1] not in PERMISSIONS:
                raise Refusal(404, f"{user[1]} is not a user")
            return 200, {"permission": PERMISSIONS[user[1]]}, None
        asked = re.fullmatch(r"GET /commits/(\w+)/(status|check-runs)", route)
        assert asked, route
        kept, key = (self.statuses, "statuses") if asked[2] == "status" else (self.runs, "check_runs")
        return 200, list(kept.get(asked[1], {}).values()), key


def _side(branch):
    return {"ref": branch, "label": f"acme:{branch}", "sha": "", "repo": {"id": 1}}


class _Handler(loopback.Handler):
    def respond(self):
        address, headers = urlsplit(self.path), {}
        query, path = dict(parse_qsl(address.query)), address.path.removeprefix(REPOSITORY)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        self.server.requests.append(f"{self.command} {path}")
        try:
            self.admit(address.path, query)
            self.server.before(self.command, path)
            with self.server.lock:
                status, answer, key = self.server.answer(self.command, path, query, body)
            self.server.after(self.command, path)
            if isinstance(answer, list):
                page, total = int(query.get("page", 1)), len(answer)
                answer = answer[(page - 1) * PAGE : page * PAGE]
                answer = {"total_count": total, key: answer} if key else answer
                others = {"prev": page - 1} if page > 1 else {}
                others |= {"next": page + 1} if page * PAGE < total else {}
                link = f'<{self.server.url}{address.path}?%s>; rel="%s"'
                links = [link % (urlencode(query | {"page": to}), name) for name, to in others.items()]
                headers = {"Link": ", ".join(links)} if links else {}
        except Refusal as refusal:
            status, answer, headers = refusal.status, refusal.body, refusal.headers
        except Exception as fault:
            self.server.faults.append(repr(fault))
            status, answer = 400, {"message": repr(fault)}
        data = json.dumps(answer).encode()
        self.send_response(status)
        usual = {"Content-Type": "application/json; charset=utf-8", "x-ratelimit-remaining": 4999}
        for name, value in (usual | headers | {"Content-Length": len(data)}).items():
            self.send_header(name, str(value))
        # Some tests kill Bob while it waits for an answer.
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(data)

    def admit(self, path, query):
        assert self.headers["User-Agent"].startswith("bobcrew/")
        assert self.headers["Accept"] == "application/vnd.github+json"
        assert self.headers["X-GitHub-Api-Version"] == "2022-11-28"
        assert int(query.get("per_page", 30)) <= 100
        if self.headers["Authorization"] != f"Bearer {self.server.token}":
            raise Refusal(401, "Bad credentials")
        if path != REPOSITORY and not path.startswith(f"{REPOSITORY}/"):
            raise Refusal(404, "Not Found")

    do_GET = do_POST = do_PATCH = respond
