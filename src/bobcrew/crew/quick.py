"""The quick flow: at most two questions, and then the answer."""

import logging
import re

from pydantic import BaseModel, Field

from bobcrew.bots import turn
from bobcrew.crew import flow as flows
from bobcrew.crew import talk
from bobcrew.crew.flow import Flow, Move, Phase
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import prompts
from bobcrew.runtime.errors import UnusableAnswer
from bobcrew.runtime.outbox import LEADER
from bobcrew.runtime.unicode import storable
from bobcrew.workshops import interviews
from bobcrew.workshops.protocol import Question

MAX_QUESTIONS = 2
DETAILED_WORDS = 30
"""A request this long has said what its answer depends on."""
MAX_TOKENS = 1024
_UNSAID = "no preference"
_FACTUAL = re.compile(
    r"\W*(?:who|when|where (?:is|was|are|does|did)|why|define|explain|what(?:'?s| is| are| was| were| does| did| year)|"
    r"how (?:many|much|far|long|tall|old|big|does|did|is|are))\b",
    re.IGNORECASE,
)
_PERSONAL = re.compile(r"\b(?:i|me|my|we|us|our|should|best|good|fun|nice|some)\b", re.IGNORECASE)


class Clarifying(BaseModel):
    questions: list[str] = Field(default=[], description="None, one or two short questions.")


def is_clear(text: str) -> bool:
    """Whether no question could improve the answer, so that no model need be asked for one."""
    return len(text.split()) >= DETAILED_WORDS or bool(_FACTUAL.match(text) and not _PERSONAL.search(text))


def move(sitting: Sitting, flow: Flow) -> Flow:
    scene = sitting.scene()
    bot = "researcher" if flow.intent == "research" and "researcher" in scene.present else LEADER
    if flow.phase is Phase.SYNTHESIS:
        ended = flow.but(phase=Phase.IDLE)
        situation = prompts.render("bobcrew.crew", flow.intent if flow.intent in ("advice", "research") else "task")
        talk.answer(sitting, [bot], interviews.told(flow.request), situation=situation, then=ended)
        return ended
    proposed: list[str] = []
    if not (flow.hurried or flow.request.answers or is_clear(flow.request.text)):
        prompt = prompts.render("bobcrew.crew", "clarify", request=flow.request.text)
        try:
            proposed = turn.take(
                scene,
                bot,
                prompt,
                Clarifying,
                purpose="questions",
                about=flow.request.text,
                history=True,
                max_tokens=MAX_TOKENS,
            ).output.questions
        except UnusableAnswer:
            logging.getLogger(__name__).info("The model proposed no usable questions, so none is asked.")
    return sitting.store(asking(flow, proposed, bot))


def asking(flow: Flow, proposed: list[str], bot: str) -> Move:
    """Ask the first two of `proposed` that are worth asking."""
    lines = dict.fromkeys(" ".join(storable(text).split()) for text in proposed)
    usable = [line for line in lines if re.search(r"\w", line) and len(line) <= interviews.LONGEST_LINE]
    questions = [Question(key=interviews.DETAIL, text=line, default=_UNSAID, bot=bot) for line in usable]
    return flows.questioned(flow, questions[:MAX_QUESTIONS])
