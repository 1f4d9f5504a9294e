"""The specialists' questions about a request. A model proposes them, and code sees that there are enough."""

import logging
import re
import unicodedata
from collections.abc import Sequence

from pydantic import BaseModel, Field

from bobcrew.bots import enclosures, memory, roster
from bobcrew.runtime import prompts
from bobcrew.runtime.ask import ask
from bobcrew.runtime.errors import UnusableAnswer
from bobcrew.runtime.home import Home
from bobcrew.runtime.outbox import LEADER
from bobcrew.workshops.protocol import Question, Request

DETAIL = "detail"
LEFT_BLANK = "leave this open for now"

FEWEST = 3
MOST = 5
LONGEST_LINE = 300
SHORTEST_QUOTE = 4
SAME_WORDS = 0.75
"""Two questions that share this much of their words are one."""
ROLE_CHARACTERS = 300

# An email address, a web address, a phone number, a price or a street address.
_FACT = re.compile(
    r"[\w.+-]+@[\w-]+\.\w+|(?:https?://|www\.)[\w.-]*\w|\b\d{3}[ ).-]{0,2}\d{3}[ .-]?\d{3,}|\b\d{3}-\d{4}\b|"
    r"[$€£¥] ?\d+|\b\d+ \w+ (?:street|st|road|rd|avenue|ave|lane)\b",
    re.IGNORECASE,
)

log = logging.getLogger(__name__)


class Topic(BaseModel):
    bot: str = Field(default="", description="The id of the specialist who asks.")
    question: str
    quote: str | None = Field(default=None, description="The person's exact words that settle it already, if any.")
    personal: bool = Field(default=False, description="Whether only the person can know the answer.")
    default: str | None = Field(default=None, description="What you would choose if the person left it to you.")


class Topics(BaseModel):
    questions: list[Topic]


def questions(home: Home, request: Request, *, making: str, standard: Sequence[Question]) -> list[Question]:
    """One round, so empty once it has been answered, or if the user is in a hurry. Every question has a default.

    Three or more from two or more bots, less those that the request answers. `making` is what the answers are for,
    such as "a document". `standard` holds three or more questions that suit any such request, to fill up with.
    """
    if request.hurried or request.answers_to(DETAIL):
        return []
    team, notes = askers(request, [each.bot for each in standard]), remembered(home, request)
    topics: list[Topic] = []
    if home.settings.has_model:
        prompt = prompts.render(
            "bobcrew.workshops",
            "interview",
            making=making,
            specialists=introduced(home, team),
            fewest=FEWEST,
            most=MOST,
            request=told(request),
            notes=notes or "None.",
        )
        try:
            topics = ask(
                home, enclosures.after(home.store, request.files, prompt), Topics, purpose="questions"
            ).questions
        except UnusableAnswer:
            log.info("The model proposed no usable questions, so these are the standard ones.")
    known = f"{notes}\n{enclosures.evidence(home.store, request.files)}".strip()
    return chosen(topics, request, team=team, standard=standard, notes=known)


def chosen(
    topics: Sequence[Topic], request: Request, *, team: Sequence[str], standard: Sequence[Question], notes: str = ""
) -> list[Question]:
    """Those of `topics` that are worth asking, filled up from `standard` and shared among `team`."""
    known = f"{told(request)}\n{notes}"
    covered, asked = [answer.question.text for answer in request.answers], []
    earlier = len(covered)
    for topic in topics:
        text = _line(topic.question)
        if not _words(text) or len(text) > LONGEST_LINE or _repeats(text, covered):
            continue
        covered.append(text)
        if not _settles(topic.quote or "", request, notes):
            bot = topic.bot.strip().removeprefix("@").casefold()
            asked.append(Question(key=DETAIL, text=text, default=_default(topic, known), bot=bot))
    for question in standard:
        if len(covered) - earlier < FEWEST and not _repeats(question.text, covered):
            covered.append(question.text)
            asked.append(question.model_copy(update={"key": DETAIL, "default": question.default or LEFT_BLANK}))
    return shared(asked[:MOST], team)


def askers(request: Request, usual: Sequence[str]) -> list[str]:
    """Who may ask: the team, or `usual` where there is none yet. The leader joins one who would be alone."""
    team = list(dict.fromkeys(request.team or usual))
    return team if len(team) > 1 else list(dict.fromkeys([*team, LEADER]))


def shared(asked: Sequence[Question], team: Sequence[str]) -> list[Question]:
    """The questions, each from a bot of `team`, and from two or more if there are several."""
    bots = [each.bot for each in asked]
    for place, bot in enumerate(bots):
        if bot not in team:
            bots[place] = min(team, key=bots.count)
    if len(bots) > 1 and len(set(bots)) == 1:
        bots[-1] = min(team, key=bots.count)
    return [each.model_copy(update={"bot": bot}) for each, bot in zip(asked, bots, strict=True)]


def in_turn(question: Question, request: Request, usual: Sequence[str]) -> Question:
    """The same for a workshop that finds one question at a time. One that is asked again keeps its bot."""
    earlier = {answer.question.key: answer.question for answer in request.answers if answer.question.bot != LEADER}
    if question.bot == LEADER or question.key in earlier:
        return question.model_copy(update={"bot": earlier.get(question.key, question).bot})
    return shared([*earlier.values(), question], askers(request, usual))[-1]


def introduced(home: Home, team: Sequence[str]) -> str:
    """A line about each bot, for a prompt."""
    crew, lines = roster.load(home).bots, []
    for bot in (crew[one] for one in team if one in crew):
        voice = f" Voice: {_line(bot.voice)[:ROLE_CHARACTERS]}" if bot.voice else ""
        lines.append(f"- {bot.id}: {_line(bot.role)[:ROLE_CHARACTERS] or bot.name}{voice}")
    return "\n".join(lines)


def remembered(home: Home, request: Request) -> str:
    return memory.for_prompt(home, request.origin, request.text) if request.origin else ""


def told(request: Request) -> str:
    """The request, with the answers that the user has given in their own words."""
    answers = (f"Q: {each.question.text}\nA: {each.text}" for each in request.answers if not each.question.options)
    return "\n".join([request.text, *answers])


def _settles(quote: str, request: Request, notes: str) -> bool:
    words = " ".join(_words(quote))
    sources = [" ".join(_words(text)) for text in (request.text, notes, *(each.text for each in request.answers))]
    # A weak model gives the whole request as its quote for everything.
    if len(words) < SHORTEST_QUOTE or words == sources[0]:
        return False
    # Some scripts put no spaces between words.
    return any((f" {words} " if words.isascii() else words) in f" {source} " for source in sources)


def _default(topic: Topic, known: str) -> str:
    default = _line(topic.default or "")
    invented = any(fact.casefold() not in known.casefold() for fact in _FACT.findall(default))
    if topic.personal or invented:
        return LEFT_BLANK
    return default if 0 < len(default) <= LONGEST_LINE else "whatever suits it best"


def _repeats(text: str, earlier: Sequence[str]) -> bool:
    words = set(_words(text))
    return any(len(words & other) >= SAME_WORDS * len(words | other) for other in map(set, map(_words, earlier)))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())


def _line(text: str) -> str:
    return " ".join(text.replace("\0", "").split())
