"""`bob mc builds`, `bob mc undo` and `bob mc resume`."""

import time
from typing import Annotated, Any

from cyclopts import Parameter

from bobcrew.cli import output
from bobcrew.cli.minecraft import placing
from bobcrew.cli.minecraft.placing import Connecting
from bobcrew.runtime import decisions
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import open_home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Status
from bobcrew.workshops.minecraft.placement import history, plans
from bobcrew.workshops.minecraft.placement.job.standing import QUESTION, YES

LISTED = 50
Unneeded = Annotated[bool, Parameter(show=False)]
_RESUMED_LATER = {Status.WAITING: 1, Status.RUNNING: 2}


def builds(*, connecting: Connecting | None = None) -> None:
    """List what Bob has built and what terrain it has changed, newest first."""
    home = open_home()
    server = (connecting or Connecting()).named(home)
    with home.store.read() as session:
        placed = {row.job: row for row in history.builds(session, server=server, requester=None)[:LISTED]}
        unfinished = {job.id: job for job in history.unfinished(session, server=server)}
        rows: list[dict[str, Any]] = []
        for job in sorted((records.find(session, each) for each in {*placed, *unfinished}), key=lambda j: -j.created):
            order, row, facts = history.order_of(job), placed.get(job.id), job.result.facts if job.result else {}
            rows.append(
                {
                    "id": job.id,
                    "status": history.status(session, row) if row else records.status(session, job),
                    "kind": history.Kind.of(order),
                    "created": time.strftime("%Y-%m-%d %H:%M", time.localtime(job.created)),
                    "server": str(order.server),
                    "world": row.world if row else order.world,
                    "at": facts.get("at") or order.at or (row.box.low if row else None),
                    "requester": order.requester,
                    "title": job.title,
                    **{key: facts.get(key) for key in ("placed", "failed", "commands")},
                }
            )
    columns = ("id", "status", "created", "server", "world", "at", "requester", "title")
    text = output.table(columns, ([_cell(row[column]) for column in columns] for row in rows))
    output.result(text if rows else "Bob has placed nothing yet.", builds=rows)


def undo(
    build: str | None = None, /, *, connecting: Connecting | None = None, yes: Unneeded = False, force: Unneeded = False
) -> int:
    """Take a build or terrain work back, in the cells that still hold what Bob placed.

    Parameters
    ----------
    build
        An id from `bob mc builds`. Default: the latest that is not undone.
    """
    home = open_home()
    server = (connecting or Connecting()).named(home)
    return placing.run(home, plans.for_undo(home, requester=None, server=server, job=build))


def resume(
    build: str | None = None, /, *, connecting: Connecting | None = None, yes: bool = False, force: bool = False
) -> int:
    """Continue an interrupted build, terrain work or undo near where it stopped.

    Parameters
    ----------
    build
        An id from `bob mc builds`. Default: the one whose turn it is.
    yes
        Replace built blocks without asking, so long as that can be undone.
    force
        Also replace what cannot be saved.
    """
    home = open_home()
    server = (connecting or Connecting()).named(home)
    with home.store.write() as session:
        found = [job for job in history.unfinished(session, server=server) if build in (None, job.id)]
        if not found:
            which, where = f" '{build}'" * bool(build), f" on {server}" * bool(server)
            raise BadInput(f"There is no unfinished build{which}{where}. `bob mc builds` shows how each stands.")
        job = min(found, key=lambda job: _RESUMED_LATER.get(records.status(session, job), 0))
        job.paused, job.dispatched = False, None
        if yes or force:
            order = job.plan["body"]["order"] | {"overwrite": True} | ({"force": True} if force else {})
            job.plan = job.plan | {"body": job.plan["body"] | {"order": order}}
            asked = decisions.open_for(session, job.id)
            if asked and (force or asked.key == f"{QUESTION}overwrite"):
                asked.settle(YES, f"You gave {'--force' if force else '--yes'}.")
    return placing.carry(home, job.id)


def _cell(value: object) -> object:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else value or "-"
