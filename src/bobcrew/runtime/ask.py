"""The one way to ask a model. With no model set, a coding agent can answer in its place, read-only."""

import logging
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from bobcrew.runtime import daily, spend
from bobcrew.runtime.agents.protocol import CodingAgent
from bobcrew.runtime.errors import UnusableAnswer, faults
from bobcrew.runtime.home import Home
from bobcrew.runtime.models import choice
from bobcrew.runtime.models.question import Call, Question, Said
from bobcrew.runtime.models.tools import Tool

T = TypeVar("T")

MAX_ANSWER_TOKENS = 8192
AGENT_TRIES = 2

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class StandIn:
    """The agent that answers when there is no model."""

    agent: CodingAgent
    scratch: Callable[[], AbstractContextManager[Path]]
    """Makes a folder for it to read. The folder is thrown away, so nothing that the agent writes there counts."""


def ask(
    home: Home,
    prompt: str,
    output_type: type[T],
    *,
    purpose: str,
    stand_in: StandIn | None = None,
    job: str | None = None,
    max_tokens: int = MAX_ANSWER_TOKENS,
    watch: Callable[[str], None] | None = None,
    instructions: str = "",
    history: Sequence[Said] = (),
    tools: Sequence[Tool] = (),
    model: str | None = None,
    check: Callable[[], None] = lambda: None,
    called: Callable[[Call], None] = lambda _: None,
) -> T:
    """`purpose` names the call in progress lines and in the ledger, such as "planning".

    `model` answers in place of the chosen one, if one is chosen at all. `Question` describes the rest, of which a
    stand-in is given only the prompt.
    """
    meter = partial(spend.record, home.store, purpose=purpose, job=job)
    capped = daily.covers(home.store, purpose=purpose, job=job)

    def admit() -> None:
        check()
        if capped:
            daily.check(home)

    if home.settings.has_model:
        if "bobcrew.runtime.models.client" not in sys.modules:
            # The client admits each request, but importing it takes seconds.
            admit()
            # It also takes 70 MB, and a command that has read its one message has no more use for the encoder's 45.
            if encoder := sys.modules.get("bobcrew.runtime.encoder"):
                encoder.rest()
        from bobcrew.runtime.models.client import answer

        settings = home.settings.model_copy(update={"model": model or home.settings.model})
        if output_type is not str:
            log.info("Asking %s (%s).", settings.model, purpose)
        question = Question(
            prompt=prompt,
            instructions=instructions,
            history=history,
            tools=tools,
            max_tokens=max_tokens,
            watch=watch,
            admit=admit,
            check=check,
            called=called,
        )
        return answer(settings, question, output_type, meter)
    if stand_in is None:
        raise choice.missing(home.settings, purpose.capitalize())
    log.info("Asking the %s agent, read-only (%s).", stand_in.agent.name, purpose)
    shape, correction = TypeAdapter(output_type), ""
    with stand_in.scratch() as folder:
        for _ in range(AGENT_TRIES):
            admit()
            answered = stand_in.agent.answer(prompt + correction, shape.json_schema(), folder, meter, check)
            try:
                return shape.validate_python(answered)
            except ValidationError as error:
                fault = "it held no JSON" if answered is None else faults(error)
                correction = f"\n\nYour last answer could not be used ({fault}). Answer again."
    raise UnusableAnswer(
        f"The agent {stand_in.agent.name} gave no usable answer ({fault}). Try again, or set BOB_MODEL."
    )
