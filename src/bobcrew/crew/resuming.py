"""Taking up work again, when that is asked for in plain words. It needs no model."""

import re

from bobcrew.crew import execution, finding, moving, projects, remarks
from bobcrew.crew import flow as flows
from bobcrew.crew.flow import Flow, Move, Phase
from bobcrew.crew.sitting import Sitting


def resume(sitting: Sitting, flow: Flow, text: str) -> bool:
    """Take up the work that was left. In a flow that is waiting, "go on" is an answer like any other."""
    if not remarks.asks_to_resume(text):
        return False
    waiting = [one for one in projects.known(sitting) if one.flow.is_open and projects.is_free(sitting, one)]
    place = finding.named(text, [one.flow for one in waiting])
    if place is None and flow.awake().awaited == flows.REVIEW_PROMPT:
        # What was set aside for this work was promised to "continue".
        place = next((n for n, one in enumerate(waiting) if one.flow.awake().phase is not Phase.REVIEW), None)
    if place is not None and waiting[place].flow != flow:
        if not projects.can_leave(sitting, flow):
            return False
        meant = waiting[place].flow.request
        projects.leave(sitting, flow)
        flow = projects.take_up(sitting, next(one for one in projects.known(sitting) if one.flow.request == meant))
    elif flow.phase is Phase.APPROVAL and re.fullmatch(r"(?:\w+\W+)?go on\W*", text, re.IGNORECASE):
        return False
    elif not flow.is_open:
        unfinished = [one for one in waiting if one.flow.awake().phase is not Phase.REVIEW]
        if not unfinished:
            return False
        flow = projects.take_up(sitting, unfinished[0])
    elif flow.awake().phase is Phase.REVIEW and flow.awake().awaited in (flows.FAILED_PROMPT, flows.HELD_PROMPT):
        return False
    sitting.routed(f"a wish to go on with: {flow.name}")
    go_on(sitting, flow.awake())
    return True


def go_on(sitting: Sitting, flow: Flow) -> None:
    sitting.intent = flow.intent
    if flow.phase is Phase.EXECUTION:
        execution.take(sitting, flow, "continue")
    elif flow.is_bobs_move:
        moving.press_on(sitting, sitting.store(Move(flow)))
    elif flow.queue:
        moving.press_on(sitting, sitting.store(flows.ask_next(flow, f"Back to {flow.name.rstrip('.')}.")))
    elif flow.phase is Phase.APPROVAL and flow.plan:
        sitting.store(flows.briefed(flow, flow.plan, opening="Here is the brief again."))
    else:
        sitting.store(flows.say(flow, f"Back to {flow.name.rstrip('.')}. {flow.awaited}"))
