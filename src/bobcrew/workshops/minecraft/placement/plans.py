"""The plans that have no design: terrain work and undoing."""

from bobcrew.runtime import decisions
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Status
from bobcrew.workshops.minecraft.boxes import Box
from bobcrew.workshops.minecraft.placement import equipment, history
from bobcrew.workshops.minecraft.placement.job.standing import NO
from bobcrew.workshops.minecraft.placement.orders import Order, Server
from bobcrew.workshops.protocol import Brief, Plan, Step

VERSION = 3
"""Of every Minecraft plan. Version 2 has no order."""
ASKS_FIRST = "I save what is there first, so that it can be undone, and ask before replacing anything that was built"
READ_BACK = Step(bot="auditor", text="read the world back, mend what differs, and report what still does")


def for_terrain(order: Order) -> Plan:
    work = order.terrain
    assert work
    box = Box.between(work.start, work.end)
    brief = Brief(
        goal=f"{work.action.capitalize()} the terrain from {box}",
        in_scope=(f"The ground in that box on {order.server}",),
        out_of_scope=("Anything outside the box",),
        constraints=(ASKS_FIRST,),
        next_steps=(Step(bot="creative", text=f"{work.action} the ground"), READ_BACK),
        estimate=f"A box of {box.volume:,} cells. It costs nothing.",
    )
    return _plan(brief, order)


def for_undo(home: Home, *, requester: str | None, server: Server | None = None, job: str | None = None) -> Plan:
    """For `job`, or else the latest that stands. If its job was interrupted, that is cancelled here."""
    with home.store.write() as session:
        theirs = history.builds(session, server=server, requester=requester)
        waiting = {history.order_of(other).undoes for other in history.unfinished(session) if other.detached}
        standing = (row for row in theirs if history.stands(session, row) and row.job not in waiting)
        target = next((row for row in theirs if row.job == job) if job else standing, None)
        if target is None:
            whose, where = " of yours" * bool(requester), f" on {server}" * bool(server)
            cause = f"There is no build '{job}'{whose}{where}" if job else f"There is nothing{whose} to undo{where}"
            raise BadInput(f"{cause}." + " `bob mc builds` lists what Bob has placed." * (not requester))
        if target.undone:
            raise BadInput(f"Build {target.job} ({target.title}) is already undone.")
        built = records.find(session, target.job)
        there = history.order_of(built).server
        if home.store.is_shared and built.home not in (None, home.id) and equipment.is_elsewhere(there):
            raise BadInput(
                f"Build {target.job} ({target.title}) is on {there.address} as {there.machine} sees it, "
                "which is another server here. Undo it on that machine."
            )
        if not built.finished and records.status(session, built) is not Status.RUNNING:
            # Detached, so that a worker ends it too if that is who gets the undo.
            built.cancelling, built.detached, built.dispatched = True, True, None
            if question := decisions.open_for(session, built.id):
                question.settle(NO, "The build is being undone.")
    way_in = server or there
    order = Order(server=way_in, requester=requester, world=target.world, undoes=target.job)
    brief = Brief(
        goal=f"Undo: {target.title}",
        in_scope=(f"What job {target.job} placed from {target.box} on {way_in}",),
        out_of_scope=("Blocks that have been changed since",),
        constraints=(),
        next_steps=(Step(bot="creative", text="put back what was there"), READ_BACK),
        estimate="About as long as placing it took. It costs nothing.",
    )
    return _plan(brief, order)


def _plan(brief: Brief, order: Order) -> Plan:
    body = {"order": order.model_dump(mode="json")}
    resource = order.server.resource
    return Plan(workshop="minecraft", version=VERSION, brief=brief, body=body, resource=resource, queues=True)
