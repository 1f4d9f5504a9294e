"""The job from end to end, through questions, cancels and lost connections."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bobcrew.runtime.asking import Option, Step
from bobcrew.runtime.errors import BadInput, BobError, Refused
from bobcrew.runtime.jobs import hosts, records
from bobcrew.runtime.jobs.context import Cancelled, Context, Suspended
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.leases import LeaseLost
from bobcrew.runtime.store.database import StoreFailed
from bobcrew.workshops.minecraft.building import Build
from bobcrew.workshops.minecraft.placement import connections
from bobcrew.workshops.minecraft.placement.history import Kind, Placement
from bobcrew.workshops.minecraft.placement.job import finishing, preparing, revisiting
from bobcrew.workshops.minecraft.placement.job.finishing import Verified
from bobcrew.workshops.minecraft.placement.job.ledger import Ledger
from bobcrew.workshops.minecraft.placement.job.reports import Account
from bobcrew.workshops.minecraft.placement.job.shift import Shift
from bobcrew.workshops.minecraft.placement.job.standing import (
    DESIGN,
    NO,
    QUESTION,
    SITE,
    YES,
    Delivery,
    Question,
    Site,
    Stop,
)
from bobcrew.workshops.minecraft.placement.orders import Order
from bobcrew.workshops.minecraft.placement.world import Disconnected, Forbidden, Rejected, Tell

BACK_OFF = (0.2, 1.0, 2.0, 4.0, 8.0, 15.0, 15.0, 15.0)
"""Seconds before each new connection. It starts over whenever one got the job further."""
_STOPS = (
    (Cancelled, Stop.CANCELLED),
    (Forbidden, Stop.FORBIDDEN),
    (Disconnected, Stop.CONNECTION),
    (Rejected, Stop.CONNECTION),
    (Refused, Stop.REFUSED),
    (BadInput, Stop.BAD_INPUT),
)


def carry_out(
    context: Context, order: Order, design: Callable[[], Build], deliver: Callable[[Build], Delivery]
) -> Result | None:
    shift = Shift(context, order, design)
    try:
        context.check()
        _require_answers(shift)
        if not context.has_turn:
            raise Suspended
        if shift.kind is Kind.BUILD:
            context.once(DESIGN, Delivery, lambda: shift.watching(partial(deliver, shift.build)))
        verified = _persevere(shift)
    except preparing.NeedsPermission as missing:
        if not order.asks and shift.placement is None:
            context.veto(f"Changed nothing for: {context.job.title}", missing.question.text, key="the permission")
            return _ended(shift).unpermitted(missing.question)
        if not (order.asks or context.job.detached):
            context.publish(_ended(shift).held_up(missing.question))
            raise Suspended from None
        context.publish(_ended(shift).facts)
        with context.write() as session:
            context.note(session, preparing.key_of(missing.question), missing.question)
        return None
    except (LeaseLost, StoreFailed):
        raise
    except BobError as error:
        stop = next((stop for kind, stop in _STOPS if isinstance(error, kind)), Stop.ERROR)
        if stop in (Stop.REFUSED, Stop.FORBIDDEN):
            context.veto(f"Stopped: {context.job.title}", str(error), key="the refusal")
        return _ended(shift, release=stop is not Stop.CONNECTION).stopped(stop, str(error))
    result = _ended(shift).finished(verified)
    if order.undoes and result.ok:
        with context.write() as session:
            session.get_one(Placement, order.undoes).undone = time.time()
    return result


def _require_answers(shift: Shift) -> None:
    context = shift.context
    for key, question in context.recall_all(QUESTION, Question).items():
        if context.decide(key, f"{question.text}\nGo ahead?", _going_ahead(question), aside=True) == NO:
            with context.write() as session:
                records.find(session, context.job.id).cancelling = True
            context.check()


def _going_ahead(question: Question) -> Step:
    loss = (
        "some of what is there cannot be put back" if question.needs == "force" else "an undo puts back what is there"
    )
    options = (Option(name=YES, trade_off=f"it is done, and {loss}"), Option(name=NO, trade_off="the job ends here"))
    return Step(what="go ahead", options=options, destroys="blocks that are in the world")


def _persevere(shift: Shift) -> Verified:
    """Only a job that has once reached its server waits for it."""
    context, server = shift.context, shift.order.server
    resumed, connected, tries, furthest = shift.placement is not None, False, 0, shift.checkpoint
    looked = False
    while True:
        answered = False
        try:
            with connections.opened(
                context.home, server, check=shift.check, ledger=_ledger(shift), tell=_teller(shift)
            ) as world:
                shift.refresh_health(world)
                if not world.about.operator:
                    raise Refused(_no_operator(shift.order))
                if not connected and context.job.interim:
                    context.publish({})
                connected = answered = True
                if shift.placement is None:
                    context.explain("minecraft.survey")
                    preparing.prepare(shift, world)
                elif not looked:
                    revisiting.before_going_on(shift, world)
                looked = True
                context.explain("minecraft.placing")
                return finishing.finish(shift, world)
        except Disconnected as error:
            if not (connected or resumed):
                raise
            # A line that is back at the first try has given nobody the time to build.
            point, looked = shift.checkpoint, looked and answered
            if (point.rounds, point.done) != (furthest.rounds, furthest.done):
                tries, furthest = 0, point
            if tries == len(BACK_OFF):
                raise _left_for_later(shift, error) from None
            if tries == 1:
                context.progress(f"Lost the connection to {server}. Trying again for {round(sum(BACK_OFF))} s.")
            shift.pause(BACK_OFF[tries])
            tries += 1
        except (Rejected, BadInput, Refused) as error:
            # A wrong password given to `bob mc resume` must not cost the job.
            if resumed and not (connected or context.job.detached or isinstance(error, LeaseLost)):
                raise _left_for_later(shift, error) from None
            raise


def _left_for_later(shift: Shift, error: BobError) -> Suspended:
    context, account = shift.context, _ended(shift, release=False)
    then = "Bob keeps trying" if context.job.detached else "Continue it with `bob mc resume`"
    text = f"{error} The job is kept. {then}, or end it with `bob jobs cancel {context.job.id}`."
    with shift.store.read() as session:
        told = records.find(session, context.job.id).interim or {}
    facts = account.facts | {"stopped": Stop.CONNECTION, "error": text}
    if (told.get("stopped"), told.get("commands")) != (facts["stopped"], facts["commands"]):
        context.tell(text)
    context.publish(facts)
    context.postpone()
    return Suspended()


def _no_operator(order: Order) -> str:
    if order.server.connection == "player":
        return (
            f"{order.server.account} is no operator on {order.server}. In its console, run: op {order.server.account}"
        )
    return f"{order.server} does not let RCON set blocks. Check its permission plugins, or build with --player."


def _teller(shift: Shift) -> Tell | None:
    """A code to sign the bot in is not for the players in `bob serve`'s chat."""
    with shift.store.read() as session:
        return None if hosts.is_hosted(session, shift.order.server.resource) else shift.context.tell


def _ledger(shift: Shift) -> Ledger:
    return Ledger(shift.context, shift.order.server.key)


def _ended(shift: Shift, *, release: bool = True) -> Account:
    """With `release`, connect once more for the chunks that a killed process or a broken connection left."""
    context, server, ledger = shift.context, shift.order.server, _ledger(shift)
    answerable = context.has_turn and server.connection == "rcon"
    if answerable and release and ledger.chunks():
        with suppress(BobError), connections.opened(context.home, server, ledger=ledger):
            pass
    return Account(
        job=context.job.id,
        title=context.job.title,
        order=shift.order,
        delivery=context.recall(DESIGN, Delivery) or Delivery(),
        site=context.recall(SITE, Site),
        placement=shift.placement,
        point=shift.checkpoint,
        held_chunks=len(ledger.chunks()) if answerable else 0,
    )
