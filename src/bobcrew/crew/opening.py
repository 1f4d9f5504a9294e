"""A message that belongs to no flow: what it is after, and who takes it."""

import re
from collections.abc import Mapping
from pathlib import Path

from bobcrew.bots import needs
from bobcrew.crew import flow as flows
from bobcrew.crew import hearing, intent, moving, projects, rooms, talk
from bobcrew.crew.classifying import intents
from bobcrew.crew.classifying.intents import Guess, Intent
from bobcrew.crew.flow import Flow, Kind, Phase
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime import asking, outbox, reasons, spend
from bobcrew.workshops.protocol import Fit, Question

WORK = (Intent.BUILD, Intent.TASK)
MEANT = "crew.intent"
_IN_WORDS = {
    Intent.CHAT: "just a chat",
    Intent.ADVICE: "advice on how to do it",
    Intent.RESEARCH: "research: facts, a list or a comparison",
    Intent.EXPLORE: "to explore whether the idea is worth it",
    Intent.TASK: "a small task done",
    Intent.BUILD: "to build something",
}
_WORDS_OF_A_CHOICE = frozenset(
    re.findall(
        r"\w+",
        " ".join(_IN_WORDS.values()) + " number option first second one please thanks i d want like mean meant need s "
        "some that was only ok yes sorry bob go with think",
    )
)


def route(sitting: Sitting, text: str) -> None:
    if needs.is_greeting(text):
        sitting.routed("chat, as it only greets.")
        _chat(sitting, text)
        return
    fits, has_model = sitting.fits(text), sitting.home.settings.has_model
    direct = _without_the_leader(sitting, text, fits)
    ordered = intent.is_an_order(text) or sitting.message.yes or not has_model
    if direct and ordered and not _may_be_a_snippet(sitting, text):
        sitting.routed(f"build, as its words fit the {' or '.join(direct)} workshop.")
        _build(sitting, text, direct)
        return
    guess = intents.guess(sitting.home, text)
    if direct and not _may_be_a_snippet(sitting, text) and (guess.label in WORK or not guess.sure):
        sitting.routed(f"build, as its words fit the {' or '.join(direct)} workshop. {_read(guess)}")
        _build(sitting, text, direct)
        return
    if not guess.sure:
        with spend.charged_to(sitting.room, outbox.LEADER):
            guess = intents.settled(sitting.home, text, guess, before=_last_said(sitting))
    if guess.sure or (has_model and (guess.label is Intent.CHAT or sitting.message.yes)):
        sitting.routed(_read(guess))
        follow(sitting, text, guess.label)
        return
    sitting.intent, options = guess.label, (guess.label, guess.second)
    readings = [asking.Option(name=option, trade_off=_IN_WORDS[option]) for option in options]
    ruling = asking.weigh(asking.Step(what="take the message", options=readings), sitting.home.settings.ask)
    if not ruling.ask:
        sitting.routed(f"{_read(guess)} {ruling.reason}")
        sitting.decided(reasons.Kind.ACTED, f"Took an unclear message for {guess.label}.", ruling.reason)
        follow(sitting, text, guess.label)
        return
    sitting.routed(f"{_read(guess)} That is too unsure, so the user is asked.")
    sitting.decided(reasons.Kind.ASKED, f"Whether a message was {' or '.join(options)}.", ruling.reason)
    choices = "\n".join(f"{number}. {_IN_WORDS[option]}" for number, option in enumerate(options, start=1))
    question = Question(key=MEANT, text=f"I am not sure what you are after. Which is it?\n{choices}", options=options)
    unsure = Flow(phase=Phase.DISCOVERY, kind=Kind.UNSURE, request=sitting.request(text), queue=(question,))
    projects.begin(sitting, flows.ask_next(unsure.but(intent=guess.label)))


def settle(sitting: Sitting, flow: Flow, text: str) -> bool:
    """End an unsure flow. If `text` says what its message was after, follow that."""
    label = meant(flow, text)
    with sitting.writing() as session:
        rooms.save(session, sitting.room, flows.Move(Flow()))
    if label:
        sitting.routed(f"the user's word that the last message was {label}.")
        sitting.decided(reasons.Kind.ANSWERED, f"The last message was {label}.", reasons.in_room(sitting.room))
        sitting.for_a_guest = sitting.for_a_guest or flow.request.guest
        follow(sitting, flow.request.text, label)
    return label is not None


def meant(flow: Flow, text: str) -> Intent | None:
    """The intent that `text` names, in answer to the question of an unsure flow."""
    # "Build a tower" names an intent too, but it is a request of its own.
    if not set(re.findall(r"[^\W\d]+", text.casefold())) <= _WORDS_OF_A_CHOICE:
        return None
    named = hearing.option_in(flow.queue[0].options, text) or hearing.option_in(tuple(Intent), text.strip("0123456789"))
    return Intent(named) if named else None


def follow(sitting: Sitting, text: str, label: Intent) -> None:
    sitting.intent = label
    if label is Intent.CHAT:
        _chat(sitting, text)
        return
    if not sitting.home.settings.has_model:
        _without_a_model(sitting, text, label)
        return
    kind = Kind.QUICK if label in (Intent.ADVICE, Intent.RESEARCH) else Kind.UNDECIDED
    moving.press_on(sitting, projects.begin(sitting, flows.Move(_new(sitting, text).but(kind=kind, intent=label))))


def _chat(sitting: Sitting, text: str) -> None:
    sitting.intent = Intent.CHAT
    talk.answer(sitting, None, text, situation=talk.offers(sitting))


def _without_a_model(sitting: Sitting, text: str, label: Intent) -> None:
    fitting = intent.candidates(sitting.fits(text)) if label is Intent.BUILD else []
    if able := [name for name in fitting if not _needs_model(sitting, name)]:
        _build(sitting, text, able)
        return
    if label in WORK:
        talk.needs_a_model(sitting, "Doing that")
    else:
        talk.answer(sitting, [outbox.LEADER], text)


def _build(sitting: Sitting, text: str, workshops: list[str]) -> None:
    move = flows.choose(_new(sitting, text), {name: sitting.workshops[name].offers for name in workshops})
    moving.press_on(sitting, projects.begin(sitting, move))


def _new(sitting: Sitting, text: str) -> Flow:
    hurried = intent.waves_questions(text)
    return Flow(phase=Phase.DISCOVERY, kind=Kind.UNDECIDED, request=sitting.request(text), hurried=hurried)


def _without_the_leader(sitting: Sitting, text: str, fits: Mapping[str, Fit]) -> list[str]:
    """The workshops that a request goes to on its words alone. Whether writing is a project is the leader's call."""
    fitting = intent.candidates(fits) if intent.asks_for_work(text) else []
    able = [name for name in fitting if not _needs_model(sitting, name)]
    if not sitting.home.settings.has_model:
        return able if able and (fits[able[0]] >= Fit.LIKELY or intent.is_an_order(text)) else []
    return able if len(fitting) == len(able) == 1 and fits[able[0]] >= Fit.LIKELY else []


def _may_be_a_snippet(sitting: Sitting, text: str) -> bool:
    """Away from any repository, "write a function that sorts a list" may want no more than a reply."""
    folder = Path(sitting.message.folder) if sitting.message.folder else None
    in_repository = folder and any((parent / ".git").exists() for parent in (folder, *folder.parents))
    writes = "write" in text.casefold().split()[:4]
    return sitting.home.settings.has_model and writes and not in_repository and not sitting.message.yes


def _needs_model(sitting: Sitting, workshop: str) -> bool:
    return bool(getattr(sitting.workshops[workshop], "needs_model", False))


def _read(guess: Guess) -> str:
    return f"{guess.label}, read by the {guess.by} with confidence {guess.confidence:.2f}."


def _last_said(sitting: Sitting) -> str:
    with sitting.home.store.read() as session:
        return outbox.last_text(session, sitting.room)
