"""Exploring an idea: the specialists' questions, then compared options, of which one can become a build."""

import re

from pydantic import BaseModel, Field

from bobcrew.bots import citing, turn
from bobcrew.crew import flow as flows
from bobcrew.crew import hearing, intent, replies
from bobcrew.crew.flow import OPTIONS_PROMPT, Flow, Kind, Move, Option, Phase
from bobcrew.crew.replies import Meaning
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import prompts
from bobcrew.runtime.errors import UnusableAnswer
from bobcrew.runtime.outbox import Reply
from bobcrew.runtime.unicode import storable
from bobcrew.workshops import interviews
from bobcrew.workshops.protocol import Answer, Question, Request

TEAM = ("researcher", "creative", "auditor")
CHOSEN = "crew.chosen"
FEWEST_OPTIONS, MOST_OPTIONS = 2, 4
MAX_CELL_CHARACTERS = 400
STANDARD = (
    Question(key="aim", bot="creative", text="What would you most like to get out of it?", default="I am open"),
    Question(key="means", bot="researcher", text="How much time and money can you put in?", default="a little of each"),
    Question(key="start", bot="auditor", text="What skills or equipment do you have already?", default="the basics"),
)
_BY_NUMBER = re.compile(
    r"\b(?:option|number|idea|with|pick|choose|take|do|build) #?([1-4])\b(?! \w+s\b)|^\W*([1-4])\W*(?:please\W*)?$|"
    r"\b(first|second|third|fourth|last)(?: one| option| idea|\W*$)",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"^[# ]*(?:option )?([1-4])[.):] +(\S.*)", re.IGNORECASE | re.MULTILINE)
_AGAINST = re.compile(r"\b(?:not|no|don'?t|without|drop|remove|replace|instead of|compare|more about)\b", re.IGNORECASE)
_NAMES_A_THING = re.compile(r"\b(?:build|make|create|write|design|draft|want|need)(?: me| us)? an?\b", re.IGNORECASE)


class Proposed(BaseModel):
    name: str = Field(description="Two to five words.")
    summary: str = Field(default="", description="What the person would do, in one or two sentences.")
    upside: str = ""
    downside: str = ""
    needs: str = Field(default="", description="The time, money and skill that it takes.")
    first_piece: str = Field(default="", description='What the crew could make to start it, such as "a launch plan".')


class Comparison(BaseModel):
    options: list[Proposed] = Field(min_length=FEWEST_OPTIONS)
    advice: str = Field(default="", description="Which one suits this person best and why, and what is still unknown.")


def move(sitting: Sitting, flow: Flow, request: Request) -> Flow:
    if flow.phase is Phase.DISCOVERY:
        making = "a comparison of the ways in which they could pursue an idea"
        questions = interviews.questions(sitting.home, request, making=making, standard=STANDARD)
        return sitting.store(flows.questioned(flow, questions))
    reply, options = _compared(sitting, flow)
    return sitting.store(Move(flow.but(phase=Phase.REVIEW, options=options), (reply, Reply(text=OPTIONS_PROMPT))))


def picked(flow: Flow, text: str) -> Option | None:
    """The option that `text` chooses, by its number or its name."""
    if _AGAINST.search(text) or intent.inquires(text):
        return None
    places = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": len(flow.options)}
    said = ["".join(found).casefold() for found in _BY_NUMBER.findall(text)]
    chosen = {places[word] if word in places else int(word) for word in said}
    if len(chosen) == 1 and not flow.options:
        # The comparison was prose with no numbers. The crew has it in the conversation.
        return Option(name=f"the chosen way to do this: {_cell(flow.request.text)}")
    if not chosen and not (text.endswith("?") and not intent.suggests(text)):
        words, own = _stems(text), [_stems(option.name) for option in flow.options]
        telling = [name.difference(*own[:place], *own[place + 1 :]) for place, name in enumerate(own)]
        chosen = {place for place, name in enumerate(telling, start=1) if words & name}
    return flow.options[min(chosen) - 1] if len(chosen) == 1 and 0 < min(chosen) <= len(flow.options) else None


def as_build(flow: Flow, text: str) -> Flow | None:
    """The work that `text` asks for, if it turns the exploration into a build. It keeps the user's answers."""
    option, own_words = picked(flow, text), bool(_NAMES_A_THING.search(text)) and not intent.inquires(text)
    # Days later, "write a letter to my landlord" has nothing to do with the idea.
    if not (option or (own_words and (not flow.resting or intent.is_about_the_work(text)))):
        return None
    what = f"{option.name}. {option.summary}" if option else flow.request.text
    if option and not own_words:
        what += f'\nThey chose it with the words: "{text}"'
        text = f"Make {option.first_piece or 'a step-by-step guide'} for: {option.name}"
    earlier = [
        Answer(question=one.question.model_copy(update={"key": "crew.explored"}), text=one.text)
        for one in flow.request.answers
    ]
    answers = (*earlier, Answer(question=Question(key=CHOSEN, text="Which idea is this for?"), text=what))
    request = flow.request.model_copy(update={"text": text, "answers": answers, "team": ()})
    return Flow(phase=Phase.DISCOVERY, kind=Kind.UNDECIDED, request=request)


def hear(flow: Flow, text: str, meaning: Meaning) -> Move:
    """A reply to the comparison that picks nothing."""
    if replies.thanks(text) or (meaning is Meaning.REJECT and "thank" in text.casefold()):
        return hearing.accept(flow)
    if meaning is Meaning.CHANGE:
        return hearing.change(flow, text)
    return flows.say(flow, f'Which one? {OPTIONS_PROMPT} For example: "option 1".')


def _compared(sitting: Sitting, flow: Flow) -> tuple[Reply, tuple[Option, ...]]:
    bot, scene = TEAM[0], sitting.scene()
    prompt = prompts.render(
        "bobcrew.crew",
        "compare",
        fewest=FEWEST_OPTIONS,
        most=MOST_OPTIONS,
        request="\n".join([interviews.told(flow.request), *(f"Then they said: {said}" for said in flow.changes)]),
        earlier="; ".join(f"{n}. {option.name}" for n, option in enumerate(flow.options, start=1)) or "None.",
    )
    about = flow.request.text
    try:
        spoken = turn.take(scene, bot, prompt, Comparison, purpose="comparing", tools=("web",), about=about)
    except UnusableAnswer:
        # A model that cannot fill in the form may still compare in prose.
        prose = storable(turn.take(scene, bot, prompt, str, purpose="comparing", about=about).output).strip()
        return Reply(bot=bot, text=prose), listed(prose)
    options = spoken.output.options[:MOST_OPTIONS]
    parts = []
    for number, option in enumerate(options, start=1):
        rows = {"For": option.upside, "Against": option.downside, "Needs": option.needs}
        rows["We could start with"] = option.first_piece
        lines = [f"- {label}: {_cell(text)}" for label, text in rows.items() if _cell(text)]
        parts.append("\n".join([f"**{number}. {_cell(option.name)}**: {_cell(option.summary)}\n", *lines]))
    text = citing.cited("\n\n".join([*parts, storable(spoken.output.advice)]).strip(), spoken.sources)
    kept = (Option(name=_cell(o.name), summary=_cell(o.summary), first_piece=_cell(o.first_piece)) for o in options)
    return Reply(bot=bot, text=text), tuple(kept)


def listed(prose: str) -> tuple[Option, ...]:
    """The options of a comparison in prose, where it numbers them."""
    options: list[Option] = []
    for number, line in _NUMBERED.findall(prose.replace("*", "")):
        if int(number) == len(options) + 1:
            name, *summary = re.split(r": |\. | [-\u2013\u2014] ", line, maxsplit=1)
            options.append(Option(name=_cell(name), summary=_cell("".join(summary))))
    return tuple(options)


def _cell(text: str) -> str:
    line = " ".join(storable(text).split())
    return line if len(line) <= MAX_CELL_CHARACTERS else f"{line[:MAX_CELL_CHARACTERS]}..."


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{4,}", text.casefold())} - {"with", "your", "from", "that", "optio"}
