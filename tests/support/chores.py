"""A third-party workshop whose jobs cost nothing, for tests of the workers. It is installed as a module of its own.

A job's title says what it does: `roam`, `need VARIABLE`, `hold` (an agent runs until the test lets it go), `ask`,
`spend`, `nospace`, `lock` and `deaf`. Each job has two steps, and writes what it does to the folder in CHORES.
"""

import errno
import os
import shutil
import signal
import threading
from pathlib import Path

from bobcrew.runtime import daily, processes, spend
from bobcrew.runtime.jobs.records import Result
from bobcrew.workshops import registry
from bobcrew.workshops.protocol import Brief, Fit, Plan


def install(folder, monkeypatch):
    (info := folder / "site" / "chores-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: chores\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[bobcrew.workshops]\nchores = chores:Chores\n")
    shutil.copy(__file__, folder / "site" / "chores.py")
    monkeypatch.syspath_prepend(folder / "site")
    monkeypatch.setenv("CHORES", str(folder))


def plan(title):
    brief = Brief(goal=title, in_scope=(), out_of_scope=(), constraints=(), next_steps=(), estimate="free")
    return Plan(workshop="chores", version=1, brief=brief, body={})


def submit(home, title, *, detached=True):
    with home.store.write() as session:
        return registry.submit(session, home, plan(title), title, detached=detached)


def done(job):
    """Each step that was begun, with the name of the machine."""
    log = _file(job)
    return log.read_text().splitlines() if log.exists() else []


def agents(job):
    pids = _file(f"{job}.agents")
    return [int(pid) for pid in pids.read_text().split()] if pids.exists() else []


def let_go():
    _file("go").touch()


def _file(name):
    return Path(os.environ["CHORES"]) / name


class Chores:
    offers = "chores"

    def __init__(self, home):
        pass

    def fit(self, request):
        return Fit.NAMED if "chore" in request.text else Fit.NONE

    def questions(self, request):
        return []

    def propose(self, request, previous, change):
        return plan(request.text)

    def place(self, plan):
        return Path("/somewhere")

    def roams(self, plan):
        return "roam" in plan.brief.goal

    def lacks(self, plan):
        needed = plan.brief.goal.partition("need ")[2]
        return f"{needed} is not set." if needed and needed not in os.environ else ""

    def run(self, plan, context):
        words = plan.brief.goal.split()
        context.check()
        if "ask" in words:
            context.decide("go", "Shall I?", ("yes", "no"))
        if context.recall("first", bool):
            self._begin(context, "second")
            return Result(ok=True, report="The chore has ended.", facts={"steps": 2})
        if context.parts.running:
            context.parts.wait(0.1)
        else:
            context.parts.raise_fault()
            context.parts.start("first", lambda: context.once("first", bool, lambda: self._first(words, context)))
        return None

    def _begin(self, context, step):
        with _file(context.job.id).open("a") as log:
            print(step, context.home.path.parent.name.removeprefix("machine "), file=log)
        context.progress(f"The {step} step.")

    def _first(self, words, context):
        self._begin(context, "first")
        again = len(done(context.job.id)) > 1
        if "spend" in words:
            daily.check(context.home)
            context.spend(spend.Usage(source="chores", cost_usd=3.0), "chore")
        if "nospace" in words and not again:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        if "lock" in words and not again:
            with context.write() as session:
                context.note(session, "frozen", True)
                session.flush()
                # Sent to the process, it could reach another thread only after this one has committed.
                signal.raise_signal(signal.SIGSTOP)
        if "deaf" in words:
            threading.Event().wait()
        if "hold" in words:
            wait = f"echo $$ >> {context.job.id}.agents; until [ -e go ]; do sleep 0.2; done"
            processes.run(wait, folder=_file(""), timeout=300, watch=context.watch)
        return True
