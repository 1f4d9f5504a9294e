"""Runs Bob's tools for a model. Whatever a tool does, the model gets a bounded text back."""

import asyncio
import contextvars
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

import pydantic_ai
from pydantic_core import SchemaValidator, core_schema

from bobcrew.runtime.errors import BobError
from bobcrew.runtime.models.tools import Tool, ToolRefused
from bobcrew.runtime.secrets import redact
from bobcrew.runtime.unicode import encodable

MAX_OUTPUT_CHARACTERS = 24_000
MAX_FAULT_CHARACTERS = 1000


def offer(tool: Tool, call: Callable[[Tool, dict[str, Any]], Awaitable[str]]) -> pydantic_ai.Tool[object]:
    """`tool` as pydantic-ai takes it. Tools run one at a time, as each may depend on what the last has read."""

    async def run(**arguments: Any) -> str:
        return await call(tool, arguments)

    if tool.schema is None:
        shape = pydantic_ai.Tool[object](tool.run, takes_ctx=False, name=tool.name).function_schema
    else:
        shape = pydantic_ai.Tool.from_schema(run, tool.name, tool.description, tool.schema).function_schema
        shape = replace(shape, validator=SchemaValidator(core_schema.dict_schema()))
    return pydantic_ai.Tool[object](
        run,
        takes_ctx=False,
        name=tool.name,
        description=tool.description,
        function_schema=replace(shape, function=run, is_async=True),
        sequential=True,
    )


async def outcome(tool: Tool, arguments: dict[str, Any]) -> tuple[str, bool]:
    """What to tell the model, and whether the tool did its work."""
    ended: Future[tuple[str, bool]] = Future()
    ended.set_running_or_notify_cancel()
    # A thread of a pool would hold the process open for as long as its tool hangs.
    run = contextvars.copy_context().run
    threading.Thread(target=lambda: ended.set_result(run(_attempt, tool, arguments)), daemon=True).start()
    try:
        return await asyncio.wait_for(asyncio.wrap_future(ended), tool.seconds)
    except TimeoutError:
        return f"It did not finish in {tool.seconds:g} s, and whether it did anything is not known.", False


def cut(text: str, most: int) -> str:
    # Half of a surrogate pair cannot be sent.
    kept = encodable(text[:most])
    return kept if len(text) <= most else f"{kept}\n[Cut here: {len(text) - most:,} more characters.]"


def _attempt(tool: Tool, arguments: dict[str, Any]) -> tuple[str, bool]:
    try:
        return cut(str(tool.run(**arguments)), MAX_OUTPUT_CHARACTERS), True
    except (ToolRefused, BobError) as refusal:
        fault = str(refusal)
    except (Exception, SystemExit) as error:
        fault = f"The tool broke ({type(error).__name__}: {error})."
    return cut(redact(fault), MAX_FAULT_CHARACTERS), False
