"""What a move of a flow adds to `bob why`: the questions and briefs that it puts, and how they were settled."""

from collections.abc import Iterator

from bobcrew.crew.flow import Flow, Kind, Move, Phase
from bobcrew.runtime import asking, reasons
from bobcrew.runtime.inbox import Message

Entry = tuple[reasons.Kind, str, str]
_BRIEF = asking.Step(what="build it", missing="whether this is what you want made, at that cost")
_DETAIL = asking.Step(what="plan it", missing="this from your request")


def entries(before: Flow, move: Move, message: Message, thresholds: asking.Thresholds) -> Iterator[Entry]:
    """Pure. Each is a kind, what was decided, and why."""
    before, after = before.awake(), move.flow
    if before.request.text != after.request.text:
        before = Flow()
    by_you = reasons.in_room(message.room)
    for answer in after.request.answers[len(before.request.answers) :]:
        what = f'"{answer.text}", to: {answer.question.text}'
        if answer.text != answer.question.default or answer.text == message.text:
            yield reasons.Kind.ANSWERED, what, by_you
        else:
            yield reasons.Kind.ACTED, what, f"It is the default{', which --yes takes' * message.yes}."
    # Routing logs the question of an unsure flow, with the rule's own reason.
    if after.queue and after.queue[:1] != before.queue[:1] and after.kind is not Kind.UNSURE:
        yield reasons.Kind.ASKED, after.queue[0].text, asking.weigh(_DETAIL, thresholds).reason
    if after.plan is None:
        return
    brief = after.plan.brief
    if move.approved:
        yield (
            reasons.Kind.ANSWERED,
            f"Approved the brief: {brief.goal}",
            "--yes approves it." if message.yes else by_you,
        )
    elif after.phase is Phase.APPROVAL and (before.phase is not Phase.APPROVAL or after.plan != before.plan):
        yield reasons.Kind.ASKED, f"The brief: {brief.goal}", asking.weigh(_BRIEF, thresholds).reason
    elif before.phase is Phase.APPROVAL and not after.is_open:
        yield reasons.Kind.ANSWERED, f"Cancelled the brief: {brief.goal}", by_you


def step_of(move: Move) -> str | None:
    """The lesson that goes with it in educational mode."""
    if move.replies and move.flow.phase is Phase.APPROVAL:
        return "flow.brief"
    return "flow.question" if move.replies and move.flow.queue else None
