"""One try at a question."""

from collections.abc import AsyncIterable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TypeVar, cast

from pydantic_ai import Agent, PromptedOutput
from pydantic_ai import exceptions as failure
from pydantic_ai.direct import model_request_stream
from pydantic_ai.messages import (
    InstructionPart,
    ModelResponse,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    ToolCallEvent,
    ToolResultEvent,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings

from bobcrew.runtime.models.talk import Talk

T = TypeVar("T")

CORRECTIONS = 1
"""How often a model may correct an answer of the wrong shape."""
TOOL_MISTAKES = 2
"""How often in a row it may call a tool wrongly, before it must answer without."""
MAX_PROSE_CHARACTERS = 4000
"""Ahead of a typed answer. A weak model would ramble on for minutes, up to its token limit."""


async def run(
    model: Model,
    limits: ModelSettings,
    talk: Talk,
    output_type: type[T],
    client: AbstractAsyncContextManager[object] | None,
) -> T:
    async with client or nullcontext(), model:
        # Setting an agent up takes longer than a quick model's answer, and plain talk needs none.
        if talk.is_plain:
            response = await _request(model, limits, talk)
            texts = [part.content for part in response.parts if isinstance(part, TextPart)]
            if (text := "".join(texts)).strip() and response.state == "complete" and not response.tool_calls:
                return cast(T, text)
            talk.unread = response
        agent = Agent(
            model,
            output_type=PromptedOutput(output_type) if talk.typed and talk.toolless_model else output_type,
            instructions=talk.question.instructions or None,
            model_settings=limits,
            tools=talk.tools(),
            capabilities=[talk],
            retries={"output": CORRECTIONS, "tools": TOOL_MISTAKES if talk.offered else CORRECTIONS},
        )
        # With a handler the answer is streamed, which makes the read timeout measure silence and not length.
        result = await agent.run(
            message_history=talk.messages(), event_stream_handler=lambda _, events: _drain(talk, events)
        )
        return result.output


async def _request(model: Model, limits: ModelSettings, talk: Talk) -> ModelResponse:
    """The one that an agent would begin with."""
    talk.question.admit()
    told = talk.question.instructions.strip()
    wanted = ModelRequestParameters(instruction_parts=[InstructionPart(content=told)] if told else None)
    messages = model.prepare_messages(talk.messages(), wanted)
    async with model_request_stream(model, messages, model_settings=limits, model_request_parameters=wanted) as stream:
        await _drain(talk, stream)
    return stream.get()


async def _drain(talk: Talk, events: AsyncIterable[object]) -> None:
    prose = ""
    async for event in events:
        if isinstance(event, ToolCallEvent | ToolResultEvent):
            talk.notice(event)
            continue
        if isinstance(event, PartStartEvent) and isinstance(event.part, TextPart):
            prose += event.part.content
        elif isinstance(event, PartDeltaEvent) and isinstance(event.delta, TextPartDelta):
            prose += event.delta.content_delta
        if talk.question.watch:
            talk.question.watch(prose)
        if talk.typed and len(prose) > MAX_PROSE_CHARACTERS and not prose.lstrip().startswith(("{", "```")):
            raise failure.UnexpectedModelBehavior("It rambled.")
