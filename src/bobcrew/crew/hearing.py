"""What the user's message does to a flow that is waiting for them. Pure, like `flow`."""

import re
from collections.abc import Sequence

from bobcrew.crew import replies
from bobcrew.crew.flow import (
    APPROVAL_PROMPT,
    REVIEW_PROMPT,
    WHAT_TO_CHANGE,
    WHICH_WORKSHOP,
    Flow,
    Move,
    Phase,
    ask_next,
    briefed,
    cancelled,
    say,
)
from bobcrew.crew.replies import Meaning
from bobcrew.runtime.outbox import Reply
from bobcrew.workshops.protocol import Plan, Question

ADDED = Question(key="crew.added", text="Is there anything to add?")
_NO_ANSWERS = "Answering that needs a model. All that I know is in what I have shown you."
_ORDINALS = ("first", "second", "third", "fourth")


def hear(flow: Flow, text: str, *, seen_plan: str | None, meaning: Meaning | None = None) -> Move:
    """`seen_plan` is the hash of the plan whose brief had reached the user when they sent `text`.

    Without `meaning`, the text is read by its phrases alone.
    """
    meaning = meaning or replies.read_reply(text)
    if flow.queue and is_a_choice(flow.queue[0], text):
        return ask_next(flow.answered(flow.queue[0], text))
    if meaning is Meaning.CANCEL:
        return cancelled(flow)
    if flow.is_bobs_move:
        return _after_a_failure(flow, text, meaning)
    if flow.phase is Phase.DISCOVERY:
        return _answer(flow, text, meaning)
    if meaning is Meaning.REJECT:
        return ask_next(flow.but(phase=Phase.DISCOVERY, queue=(WHAT_TO_CHANGE,)))
    if flow.phase is Phase.APPROVAL and flow.plan:
        return _verdict(flow, flow.plan, text, meaning, seen_plan)
    return _review(flow, text, meaning)


def is_a_choice(question: Question, text: str) -> bool:
    """To "skip or abort?", both words are answers, though at other times they are addressed to Bob."""
    word = text.strip(" .!").casefold()
    offered = word != "cancel" and word in re.findall(r"\w+", f"{question.text} {question.default}".casefold())
    return offered and (replies.defers(word) or replies.read_reply(word) is Meaning.CANCEL)


def _after_a_failure(flow: Flow, text: str, meaning: Meaning) -> Move:
    """Bob's last move failed or was cut off. Any message has it try again, with whatever is new in the message."""
    known = (flow.request.text, *flow.changes, *(answer.text for answer in flow.request.answers))
    if meaning is not Meaning.CHANGE or replies.means_again(text) or text in known:
        return Move(flow)
    if flow.changes:
        return Move(flow.but(changes=(*flow.changes[:-1], f"{flow.changes[-1]}\n{text}")))
    return Move(flow.answered(ADDED, text))


def _answer(flow: Flow, text: str, meaning: Meaning) -> Move:
    question = flow.queue[0]
    hurries = replies.hurries(text)
    if question == WHAT_TO_CHANGE and flow.plan and meaning is Meaning.APPROVE:
        return accept(flow) if flow.built else briefed(flow, flow.plan, opening="Here is the brief again.")
    if hurries or replies.defers(text):
        if question.default is None:
            return ask_next(flow, "Only you can settle this.")
        return ask_next(flow.answered(question, question.default).but(hurried=flow.hurried or hurries))
    option = option_in(question.options, text)
    if question.key == WHICH_WORKSHOP:
        if option is None:
            return ask_next(flow, "Please give its name or number.")
        return Move(flow.answered(question, option).but(workshop=option))
    if question == WHAT_TO_CHANGE and flow.plan:
        return ask_next(flow) if meaning is Meaning.REJECT else change(flow, text)
    return ask_next(flow.answered(question, option if option and text.strip(" .").isdecimal() else text))


def option_in(options: Sequence[str], text: str) -> str | None:
    """The one option that `text` names, by its words or its place."""
    said = set(re.findall(r"\w+", text.casefold()))
    named = [
        option
        for place, option in enumerate(options)
        if said >= set(re.findall(r"\w+", option.casefold())) or said & {str(place + 1), *_ORDINALS[place : place + 1]}
    ]
    return named[0] if len(named) == 1 and not said & {"not", "no"} else None


def _verdict(flow: Flow, plan: Plan, text: str, meaning: Meaning, seen_plan: str | None) -> Move:
    if meaning is Meaning.APPROVE and seen_plan == plan.hash:
        return Move(flow, (Reply(text="Starting now."),), approved=True)
    if meaning is Meaning.APPROVE:
        return say(flow, f"You had not seen this brief when you said that, so nothing has started. {APPROVAL_PROMPT}")
    if meaning is Meaning.CHANGE and not replies.means_again(text):
        return change(flow, text)
    doubt = _NO_ANSWERS if is_a_question(text) else "I cannot tell whether that is a yes, so nothing has started."
    return say(flow, f"{doubt} {APPROVAL_PROMPT}")


def _review(flow: Flow, text: str, meaning: Meaning) -> Move:
    failed = flow.request.delivered is not None and not flow.request.delivered.ok
    if failed and replies.means_again(text):
        return change(flow, "Try again what was not finished.")
    if meaning is Meaning.APPROVE or replies.thanks(text):
        return accept(flow)
    if meaning is Meaning.CHANGE:
        return change(flow, text)
    doubt = _NO_ANSWERS if is_a_question(text) else "I did not follow that."
    return say(flow, f"{doubt} {flow.awaited if failed else REVIEW_PROMPT}")


def is_a_question(text: str) -> bool:
    return "?" in text and len(text.split()) > 2


def accept(flow: Flow) -> Move:
    return say(
        flow.but(phase=Phase.IDLE, queue=()), "That is closed, then. You can ask for a change to it at any time."
    )


def change(flow: Flow, text: str) -> Move:
    return Move(flow.but(phase=Phase.SYNTHESIS, queue=(), changes=(*flow.changes, text)))
