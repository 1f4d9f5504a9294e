"""When paired work is not accepted: why, and what the user wants done about it."""

from bobcrew.runtime.asking import Option, Step
from bobcrew.runtime.decisions import Decision
from bobcrew.runtime.jobs import attendance
from bobcrew.runtime.jobs.context import Context, Suspended
from bobcrew.workshops.software.sprint.judging import Judgement

BACK, KEEP, DISCARD = "back", "keep", "discard"
SHOWN_LINES = 25
_WORDS = {
    BACK: ("b", "1", "y", "yes", "retry", "continue"),
    KEEP: ("k", "2", "n", "no", "q", "quit", "exit", ""),
    DISCARD: ("d", "3"),
}


def option_for(reply: str) -> str | None:
    said = reply.strip().casefold()
    return next((option for option, words in _WORDS.items() if said in (option, *words)), None)


def choose(context: Context, key: str, task: str, judged: Judgement) -> str:
    """The question is the job's, so it waits if the user goes away, and can then be answered from anywhere."""
    output = (f"    {line[:200]}" for line in judged.verdict.output.splitlines()[-SHOWN_LINES:])
    question, step = "\n".join([f"{task}: the work was not accepted. {judged.reason}", *output]), _step(task, judged)
    try:
        return context.decide(key, question, step)
    except Suspended:
        if not attendance.is_attended(context.job.id):
            raise
    listed = (f"  {option.name}: {option.trade_off}" for option in step.options)
    terminal, answer = attendance.borrow(context, "\n".join([question, *listed])), None
    while answer is None:
        answer = option_for(terminal.ask("back, keep or discard? [keep] ", context.check) or "")
    if not terminal.is_there:
        raise Suspended
    with context.write() as session:
        if (decision := session.get_one(Decision, (context.job.id, key))).answer is None:
            decision.settle(answer)
    return context.decide(key, question, step)


def _step(task: str, judged: Judgement) -> Step:
    later = f"`bob approve {task}` can land it as it is" if judged.held else f"`bob pair {task}` goes on from it"
    ways = {
        BACK: "open the agent again, which is told why",
        KEEP: f"end here, and keep the work; {later}",
        DISCARD: "end here, and start afresh next time; a copy stays under refs/bob/saved/",
    }
    options = [Option(name=name, trade_off=words) for name, words in ways.items()]
    return Step(what="go back to the agent", options=options, missing="whether you want to go on pairing")
