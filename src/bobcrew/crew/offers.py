"""The buttons for what a flow awaits. Pure."""

import hashlib

from bobcrew.crew import briefs
from bobcrew.crew.flow import APPROVAL_PROMPT, Flow, Phase
from bobcrew.runtime.outbox import Offer, Reply

QUESTION = "question"
YOU_CHOOSE = "You choose"
MAX_OPTIONS = 4
MAX_LABEL_CHARACTERS = 20
"""What every service shows whole."""


def of(flow: Flow) -> Offer | None:
    flow = flow.awake()
    if flow.phase is Phase.APPROVAL and flow.plan:
        return briefs.offer(flow.plan)
    if flow.phase is not Phase.DISCOVERY or not flow.queue:
        return None
    options, default = flow.queue[0].options, flow.queue[0].default
    if not 1 < len(options) <= MAX_OPTIONS or max(map(len, options)) > MAX_LABEL_CHARACTERS:
        return None
    asked = repr((flow.request.text, len(flow.request.answers), flow.changes, flow.queue[0].text, options))
    choices = (*options, *[YOU_CHOOSE] * bool(default and flow.lasts))
    return Offer(kind=QUESTION, about=hashlib.sha256(asked.encode()).hexdigest(), choices=choices)


def attached(flow: Flow, reply: Reply) -> Reply:
    """The reply with the flow's buttons, if it asks for what the flow awaits."""
    flow = flow.awake()
    asks = flow.queue[0].text in reply.text if flow.queue else reply.text.endswith(APPROVAL_PROMPT)
    return reply.model_copy(update={"offer": of(flow)}) if asks and not reply.offer else reply
