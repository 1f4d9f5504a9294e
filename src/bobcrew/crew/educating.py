"""Switching educational mode in plain words. No model is needed."""

import re
from dataclasses import dataclass

from bobcrew.crew.flow import Flow, Kind
from bobcrew.crew.phrases import made_of, words_of
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import reasons, teaching

_LIKELY = re.compile(r"expla|mode|teach|educat|through|narrat|learn")
"""Spares every other message the time that the patterns below take to compile."""
_MODE = r"(?:the )?(?:education(?:al)?|teaching|teacher|learning|tutorial|tutor|explain|explanation|beginner) mode"
_YOU_GO = (
    r"(?:as|while|when) (?:you|we) (?:go(?: along)?|work|build|do (?:it|them|things))|along the way|from now on|"
    r"going forward"
)
_STEPS = r"(?:each|every|all(?: the| your)?|the|your) (?:single )?(?:steps?|decisions?)"
_DOING = r"(?:what|everything) (?:youre|you are|you) (?:doing|do)(?: and why)?"
_EXPLAIN = r"(?:explain|teach me|(?:walk|talk|guide|take) me through|narrate|start explaining|keep explaining)"
_WHAT = rf"(?:{_STEPS}|{_DOING}|everything|things|it|yourself|more)"
_ON = (
    rf"(?:turn on|switch on|enable|activate|start|enter|use|(?:switch|go|change) (?:to|into)|i want|id like) {_MODE}|"
    rf"(?:turn|switch|set|put) {_MODE} (?:back |to )?on|{_MODE}(?: on)?|be (?:more )?educational|"
    rf"{_EXPLAIN}(?: {_WHAT})?(?: to me)? (?:{_YOU_GO})|(?:from now on|always) {_EXPLAIN} {_WHAT}|"
    rf"{_EXPLAIN} (?:{_STEPS} (?:that )?you (?:take|make|do)|your steps|{_DOING}(?: (?:at|in) (?:each|every) step)?)"
    rf"(?: {_YOU_GO})?|start explaining(?: {_WHAT})?|i want to learn (?:{_YOU_GO})"
)
_LOOSELY_ON = rf"{_EXPLAIN} (?:each|every) (?:single )?step(?: to me)?"
_OFF = (
    rf"(?:turn off|switch off|disable|deactivate|stop|exit|leave|end|quit|no more) (?:{_MODE}|(?:the )?explanations)|"
    rf"(?:turn|switch|set) (?:{_MODE}|(?:the )?explanations) (?:back |to )?off|{_MODE} off|"
    rf"(?:stop|quit|no more) (?:explaining|teaching(?: me)?|narrating)(?: {_WHAT})?(?: to me)?(?: {_YOU_GO})?|"
    rf"(?:dont|do not|no need to|you dont (?:need|have) to) explain(?: {_WHAT})? any ?more"
)
_LOOSELY_OFF = rf"(?:dont|do not|no need to|you dont (?:need|have) to) explain (?:{_STEPS}|everything)|no explanations"
_AROUND = (
    r"hi|hey|ok|okay|again|from now on|for me|(?:can|could|would|will) you|(?:i want|id like|i would like)(?: you)? to|"
    r"im (?:new|learning|a beginner|new (?:to this|here))|i (?:want|would like) to learn|thats enough|i get it|got it"
)


@dataclass(frozen=True)
class Wish:
    on: bool
    loose: bool
    """Whether the words could also be about a text that the crew is writing."""


def wish_in(text: str) -> Wish | None:
    """It needs the whole message, so that "explain photosynthesis" stays a question."""
    if not _LIKELY.search(words := words_of(text)):
        return None
    for phrases, wish in (
        (_OFF, Wish(False, False)),
        (_ON, Wish(True, False)),
        (_LOOSELY_OFF, Wish(False, True)),
        (_LOOSELY_ON, Wish(True, True)),
    ):
        if made_of(words, phrases, also=_AROUND if not wish.on else f"{_AROUND}|{_LOOSELY_ON}"):
            return wish
    return None


def switch(sitting: Sitting, flow: Flow, text: str) -> bool:
    wish = wish_in(text) if sitting.is_at_the_terminal else None
    if wish is None or (wish.loose and _is_about_a_text(sitting, flow)):
        return False
    state = "on" if wish.on else "off"
    sitting.routed(f"a wish to turn educational mode {state}.")
    sitting.intent = "task"
    if not teaching.switch(sitting.home, on=wish.on):
        told = f"Educational mode is saved as {state}, but BOB_EDUCATIONAL outranks that. Unset it."
    elif wish.on:
        told = 'Educational mode is on: Bob explains each step, here and in commands. Say "stop explaining" to end it.'
    else:
        told = 'Educational mode is off. Say "explain each step" to have it back.'
    with sitting.writing() as session:
        what, why = f"Saved educational mode as {state}.", "You asked for it."
        reasons.record(session, reasons.Kind.ACTED, what, why, place=sitting.place, room=sitting.room)
    sitting.tell(flow.awake().with_reminder(told))
    return True


def _is_about_a_text(sitting: Sitting, flow: Flow) -> bool:
    if flow.resting or not flow.is_open:
        return False
    writes = getattr(sitting.workshops.get(flow.workshop or ""), "separate_pieces", False)
    return bool(writes or flow.kind in (Kind.QUICK, Kind.UNDECIDED))
