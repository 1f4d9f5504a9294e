"""When to ask the user: one rule for the whole product. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field


class Thresholds(BaseModel, frozen=True, extra="forbid"):
    options: int = Field(default=2, ge=2)
    """Ask when there are this many valid options."""
    dollars: float = Field(default=5.0, ge=0, allow_inf_nan=False)
    """Ask before a step that is expected to cost more than this."""


class Option(BaseModel, frozen=True):
    name: str
    """What the user types."""
    trade_off: str = ""
    """What speaks for it and against it."""


@dataclass(frozen=True, kw_only=True)
class Step:
    what: str
    """Words that can follow "Bob will", such as "run the next milestone"."""
    options: Sequence[Option] = ()
    """The valid ways to take it, the best first."""
    missing: str = ""
    """What Bob would have to know, and does not."""
    dollars: float | None = None
    """What it is expected to cost, if that can be told."""
    destroys: str = ""
    """What of the user's it would change or remove."""
    exceeds: str = ""
    """The cap that it would spend past, however little it costs."""


@dataclass(frozen=True)
class Ruling:
    ask: bool
    reason: str


def choice(what: str, names: Sequence[str]) -> Step:
    """A choice in which Bob has no favourite."""
    return Step(what=what, options=[Option(name=name) for name in names], missing="which you want")


def past_budget(cap: str) -> Step:
    options = (
        Option(name="raise", trade_off="the work goes on, and may cost that much again"),
        Option(name="stop", trade_off="nothing more is spent, and only what is finished is kept"),
    )
    return Step(what="go on", options=options, exceeds=cap)


def named(names: Sequence[str], reply: str) -> str | None:
    """The option that `reply` names, by its words or its number."""
    said = reply.strip(" .!\n").casefold()
    return next((name for number, name in enumerate(names, start=1) if said in (name.casefold(), str(number))), None)


def listed(options: Sequence[Option]) -> list[str]:
    return [f"  {option.name}: {option.trade_off}".removesuffix(": ") for option in options]


def weigh(step: Step, thresholds: Thresholds) -> Ruling:
    """No threshold reaches the first three reasons."""
    if step.destroys:
        return Ruling(True, f"It would change {step.destroys}.")
    if step.exceeds:
        return Ruling(True, f"It would spend more than {step.exceeds}.")
    if step.missing:
        return Ruling(True, f"I do not know {step.missing}.")
    if step.dollars is not None and step.dollars > thresholds.dollars:
        return Ruling(True, f"It may cost ${step.dollars:.2f}, and ask.dollars is ${thresholds.dollars:.2f}.")
    if len(step.options) >= thresholds.options:
        return Ruling(True, f"There are {len(step.options)} valid options.")
    if len(step.options) > 1:
        return Ruling(False, f"It is the best of {len(step.options)} options, and ask.options is {thresholds.options}.")
    return Ruling(False, "There is one way to go, and it is neither costly nor destructive.")
