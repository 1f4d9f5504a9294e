"""Bob's moves in a flow. Each is stored with its replies before the next, so any of them can be a new process's."""

from bobcrew.crew import enclosing, exploring, intent, leading, quick, rooms
from bobcrew.crew import flow as flows
from bobcrew.crew.flow import Flow, Kind, Move, Phase
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import reasons, spend
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.outbox import LEADER
from bobcrew.workshops import registry
from bobcrew.workshops.protocol import Declined, Request


def press_on(sitting: Sitting, flow: Flow) -> None:
    """Make Bob's moves, until the next one is the user's."""
    sitting.intent, sitting.for_a_guest = flow.intent, sitting.for_a_guest or flow.request.guest
    flow = flow.but(hurried=flow.hurried or sitting.message.yes)
    while flow.is_bobs_move:
        sitting.listener.pause()
        try:
            with spend.charged_to(sitting.room, LEADER):
                flow, approved = _move(sitting, flow)
        except BobError as error:
            error.args = (f'{error} Your request is kept: say "try again" to go on with it.',)
            raise
        if approved:
            flow = sitting.store(Move(flow, approved=True))


def _move(sitting: Sitting, flow: Flow) -> tuple[Flow, bool]:
    """The flow after one move, and whether `--yes` has approved its brief."""
    if flow.kind is Kind.UNDECIDED:
        return leading.move(sitting, flow), False
    if flow.kind is Kind.QUICK:
        return quick.move(sitting, flow), False
    request = _as_it_stands(sitting, flow)
    if flow.kind is Kind.EXPLORE:
        return exploring.move(sitting, flow, request), False
    workshop = registry.named(sitting.home, str(flow.workshop))
    try:
        if flow.phase is Phase.DISCOVERY:
            move = flows.questioned(flow, workshop.questions(request))
        else:
            plan = workshop.propose(request, flow.plan, flow.changes[-1] if flow.plan else None)
            plan = enclosing.bound(plan, flow, getattr(workshop, "use_of", None))
            move = flows.briefed(flow, plan, approved=sitting.message.yes)
    except Declined as refusal:
        sitting.decided(reasons.Kind.VETOED, f"Declined: {flow.name}", str(refusal))
        move, sitting.declined = enclosing.declined(flow, str(refusal)), True
    return sitting.store(Move(move.flow, move.replies)), move.approved


def _as_it_stands(sitting: Sitting, flow: Flow) -> Request:
    """The request, with any bot that the user has since invited to its project room."""
    with sitting.home.store.read() as session:
        guests = rooms.members(session, sitting.room)[1:] if sitting.room != sitting.origin else ()
    team = tuple(bot for bot in dict.fromkeys([*flow.request.team, *guests]) if bot in sitting.roster.bots)
    here = {"room": sitting.room, "origin": sitting.origin, **({"folder": None} if flow.request.guest else {})}
    text = intent.without_waving(flow.request.text)
    return flow.request.model_copy(update={"text": text, "team": team, "hurried": flow.hurried, **here})
