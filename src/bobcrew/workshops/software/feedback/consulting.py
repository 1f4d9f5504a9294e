"""Asks a model, or an agent in its place, what feedback means. Neither is needed."""

import logging
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from bobcrew.runtime import prompts, reasons
from bobcrew.runtime.agents import lookup
from bobcrew.runtime.ask import StandIn, ask
from bobcrew.runtime.errors import BadInput, BobError
from bobcrew.runtime.home import Home
from bobcrew.runtime.unicode import storable
from bobcrew.workshops.software import checkouts, config
from bobcrew.workshops.software.backlog import DONE
from bobcrew.workshops.software.feedback import showing, wording
from bobcrew.workshops.software.feedback.points import About, Action, Board, Point
from bobcrew.workshops.software.feedback.records import BOB, Feedback
from bobcrew.workshops.software.repository import Repository

RULES = "rules"
MAX_POINTS = 12
MAX_FOLLOW_UPS = 3
MAX_QUESTION_CHARACTERS = 300
LISTED_TASKS = 150
PARAPHRASE = 0.5
"""The share of a sentence's telling words that a loose quote must have, to stand for it."""
_PACKAGE = "bobcrew.workshops.software.feedback"
_SENTIMENTS = {"complaint": -1, "praise": 1}

log = logging.getLogger(__name__)


class ProposedPoint(BaseModel):
    quotes: list[str] = Field(description="Every passage of the person's that belongs to this point, copied exactly.")
    about: About
    sentiment: Literal["complaint", "wish", "praise"] = "wish"
    tasks: list[str] = Field(default=[], description="The ids of the tasks that it concerns, such as t3.")
    change: Action
    title: str = Field(default="", description="For add: one imperative line. It becomes the commit's subject.")
    details: str = Field(default="", description="For add, note and reopen: what to change, and how to tell it works.")
    milestone: str = Field(default="", description="For add: a milestone that it belongs to. Else leave it empty.")
    after: list[str] = Field(default=[], description="For add: ids, or titles of your earlier points, that it needs.")
    first: bool = Field(default=False, description="Whether the person wants it ahead of everything else.")


class Points(BaseModel):
    points: list[ProposedPoint]


class FollowUps(BaseModel):
    questions: list[str]


def follow_ups(home: Home, row: Feedback, board: Board) -> list[str]:
    if not home.settings.has_model:
        return []
    prompt = prompts.render(_PACKAGE, "follow_up", most=MAX_FOLLOW_UPS, said=_said(row), backlog=_backlog(row, board))
    try:
        proposed = ask(home, prompt, FollowUps, purpose="feedback questions").questions
    except BobError as error:
        log.warning("There are no follow-up questions. %s", error)
        return []
    questions = dict.fromkeys(" ".join(storable(question).split()) for question in proposed)
    return [question for question in questions if 0 < len(question) <= MAX_QUESTION_CHARACTERS][:MAX_FOLLOW_UPS]


def points(home: Home, row: Feedback, board: Board, root: Path | None, agent: str | None) -> tuple[str, list[Point]]:
    """Who read it, and what they proposed. Where nobody answers, that is left to the rules."""
    about_bob = row.given.get("about") == BOB or root is None
    stand_in = None if home.settings.has_model else _stand_in(home, root, agent, blind=about_bob)
    if not (home.settings.has_model or stand_in):
        return RULES, []
    reader = f"the {stand_in.agent.name} agent" if stand_in else f"the model {home.settings.model}"
    given = BOB if about_bob else row.given.get("about")
    prompt = prompts.render(
        _PACKAGE,
        "points",
        most=MAX_POINTS,
        given=f"The person has said that all of it is about: {given}." if given else "",
        said=_said(row),
        backlog=_backlog(row, board),
    )
    try:
        proposed = ask(home, prompt, Points, purpose="feedback", stand_in=stand_in).points
    except BobError as error:
        log.warning("I go by rules, as %s did not read it. %s", reader, error)
        reasons.log(home, reasons.Kind.ACTED, f"Read {row.name} by rules", str(error), place=root)
        return RULES, []
    if extra := proposed[MAX_POINTS:]:
        why = f"Feedback makes at most {MAX_POINTS} points. Rules read what the others were about."
        reasons.log(home, reasons.Kind.VETOED, f"{row.name}: {len(extra)} more points", why, place=root)
    return reader if proposed else RULES, [_point(point, row, board) for point in proposed[:MAX_POINTS]]


def words_of(quotes: Sequence[str], answers: Sequence[str]) -> str:
    """The user's own words for a model's quotes. Where none can be traced, that is all that they said."""
    return "\n".join(
        list(dict.fromkeys(part for quote in quotes for part in _traced(quote, answers))) or answers
    ).strip()


def _traced(quote: str, answers: Sequence[str]) -> list[str]:
    # Quotation marks at either end may be the user's own, or the model's around them.
    forms = (r"\s+".join(map(re.escape, form.split())) for form in (quote, quote.strip(" \n\"'\u201c\u201d")))
    found = (re.search(rf"(?<!\w){form}(?!\w)", answer, re.IGNORECASE) for form in forms for answer in answers)
    if (wording.telling(quote) or quote in answers) and (hit := next(filter(None, found), None)):
        return [hit[0]]
    wanted, sentences = wording.telling(quote), [part for answer in answers for part in wording.sentences(answer)]
    return [part for part in sentences if (own := wording.telling(part)) and len(own & wanted) / len(own) >= PARAPHRASE]


def _point(proposed: ProposedPoint, row: Feedback, board: Board) -> Point:
    words = words_of(proposed.quotes, [answer["text"] for answer in row.answers if answer["text"].strip()])
    # The words can outweigh a model's "project" only so far that the user is asked.
    named = all(wording.subject(part, board.cards.values()) == BOB for part in wording.sentences(words)[:1])
    return Point(
        words=words,
        about="unclear" if named and proposed.about != BOB else proposed.about,
        leaning="bob" if named else "project",
        sentiment=_SENTIMENTS.get(proposed.sentiment, 0),
        action=proposed.change,
        tasks=tuple(map(storable, proposed.tasks)),
        title=storable(proposed.title),
        details=storable(proposed.details),
        milestone=storable(proposed.milestone),
        after=tuple(map(storable, proposed.after)),
        first=proposed.first,
    )


def _stand_in(home: Home, root: Path | None, agent: str | None, *, blind: bool) -> StandIn | None:
    try:
        name = agent or (root and config.load(root).agent) or home.settings.agent or lookup.default_agent(home.settings)
        chosen = lookup.agent_named(name, home.settings)
    except BadInput:
        if agent:
            raise
        return None
    source, commit = (Path("feedback"), None) if blind or root is None else (root, Repository(root).default_branch()[1])
    return StandIn(agent=chosen, scratch=partial(checkouts.throwaway, source, commit, home.path / "scratch"))


def _said(row: Feedback) -> str:
    given = (answer for answer in row.answers if answer["text"].strip())
    return "\n\n".join(f"Q: {one['question']}\nA: {one['text']}" if "question" in one else one["text"] for one in given)


def _backlog(row: Feedback, board: Board) -> str:
    """Of a long one: what the user names, then what is unfinished, then the latest."""
    cards = [] if row.given.get("about") == BOB else list(board.cards.values())
    named, unfinished = wording.ids(row.text), [card for card in cards if card.status != DONE]
    ranked = [*(card for card in cards if card.id in named), *unfinished, *reversed(cards)]
    shown = set(list(dict.fromkeys(card.id for card in ranked))[:LISTED_TASKS])
    lines = [showing.line(card) + " [in a sprint now]" * card.held for card in cards if card.id in shown]
    return "\n".join(lines) or "No tasks."
