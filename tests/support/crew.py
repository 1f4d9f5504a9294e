"""A `command:` agent whose every task is a few lines of shell, and which keeps a record of its calls."""

import json
import shlex
from pathlib import Path

import psutil
import tomlkit

from support.bob import eventually

_SCRIPT = """\
test -n "$BOB_TASK" || exit 0
here={here}
# Claiming a folder is atomic, so calls that run side by side get numbers of their own.
call=1; until mkdir "$here/$BOB_TASK.$call" 2>/dev/null; do call=$((call + 1)); done
prompt="$here/$BOB_TASK.$call/prompt"
cat > "$prompt"
echo "$BOB_TASK" >> "$here/calls"
hold() {{ echo $$ > "$here/$BOB_TASK.held"; until test -f "$here/$BOB_TASK.go" -o -f "$here/go"; do sleep 0.05; done; }}
await() {{ until test -e "$here/$1"; do sleep 0.05; done; }}
. "$here/$BOB_TASK.sh"
"""


class Crew:
    """A task's script can use `$call` (1 on its first call), `$prompt` (a file), `hold` and `await NAME`."""

    def __init__(self, bob, repo, folder):
        self.bob, self.repo, self.folder = bob, repo, folder
        folder.mkdir()
        (folder / "agent.sh").write_text(_SCRIPT.format(here=shlex.quote(str(folder))))
        self.agent = f"command:sh {shlex.quote(str(folder / 'agent.sh'))}"

    def configure(self, **settings):
        self.repo.commit({".bob/config.toml": tomlkit.dumps(settings)})

    def task(self, title, script='touch "$BOB_TASK"', *flags):
        self.script(title, script)
        return self.bob("backlog", "add", title, *flags)["id"]

    def script(self, title, script):
        (self.folder / f"{title}.sh").write_text(script)

    def held(self, title):
        """The agent's process, once it has come to `hold`."""
        pid = self.folder / f"{title}.held"
        return psutil.Process(int(eventually(lambda: pid.exists() and pid.read_text().strip())))

    def let_go(self, title=None):
        (self.folder / (f"{title}.go" if title else "go")).touch()

    def prompt(self, title, call):
        return (self.folder / f"{title}.{call}" / "prompt").read_text()

    def has_landed(self, count):
        sprint = self.bob("status")["sprint"]
        return sprint and [task["status"] for task in sprint["tasks"]].count("done") >= count

    @property
    def calls(self):
        calls = self.folder / "calls"
        return calls.read_text().splitlines() if calls.exists() else []


def answer_of(process, code=0):
    """The JSON that a started command printed."""
    out, err = process.communicate()
    assert process.returncode == code, out + err
    return json.loads(out)


def statuses(ran):
    return [task["status"] for task in ran["tasks"]]


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def worktree(bob, task="t2"):
    return Path(bob("resume", "review")["worktrees"], task)


def locks(*folders):
    return [path for folder in folders for path in folder.rglob("*.lock")]
