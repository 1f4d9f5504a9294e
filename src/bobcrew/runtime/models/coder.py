"""The built-in agent's process: it reads an order, works in its folder, and prints a JSON event on each line."""

import asyncio
import json
import os
import sys
import time
from collections.abc import AsyncIterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import SecretStr
from pydantic_ai import Agent, RunContext
from pydantic_ai import exceptions as failure
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import (
    FunctionToolCallEvent,
    FunctionToolResultEvent,
    ModelMessage,
    ModelMessagesTypeAdapter,
    PartEndEvent,
    TextPart,
    ToolCallPart,
)
from pydantic_ai.models import ModelRequestContext
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.usage import UsageLimits
from pydantic_ai_harness.compaction import ClearToolResults
from pydantic_ai_harness.filesystem import FileSystem
from pydantic_ai_harness.repair_tool_arguments import RepairToolArguments
from pydantic_ai_harness.shell import LLM_API_KEY_ENV_PATTERNS, Shell

from bobcrew.runtime import prompts
from bobcrew.runtime.agents import faults, rules
from bobcrew.runtime.agents.builtin import Order
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.models import client
from bobcrew.runtime.models.providers import connect
from bobcrew.runtime.secrets import redact
from bobcrew.runtime.settings import Settings
from bobcrew.runtime.spend import Usage

COMMAND_SECONDS = 300.0
"""For a command, unless the model asks for longer."""
TOOL_MISTAKES = 10
"""In a row with one tool, before the run fails."""
PULSE_SECONDS = 1.0


class _OverBudget(Exception):
    pass


@dataclass
class _Supervision(AbstractCapability[object]):
    """Keeps the conversation, the budget and the rules."""

    order: Order
    messages: list[ModelMessage] = field(default_factory=list)
    spent: list[Usage] = field(default_factory=list)
    requested: bool = False
    """Whether `messages` holds the order's prompt."""

    async def before_model_request(
        self, ctx: RunContext[object], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self.keep(ctx.messages)
        if not self.requested:
            self.requested = True
            self.tell("began")
        read, written, cost = self._totals()
        used, most = (read + written, self.order.budget_tokens) if cost is None else (cost, self.order.budget_usd)
        if self.spent and most is not None and used > most:
            raise _OverBudget
        return request_context

    async def before_tool_execute(
        self, ctx: RunContext[object], *, call: ToolCallPart, tool_def: ToolDefinition, args: dict[str, Any]
    ) -> dict[str, Any]:
        line, order = args.get("command", ""), self.order
        if refusal := rules.refuse_command(line, order.permissions) or rules.refuse_bank(
            Path.cwd(), order.bank, line=line
        ):
            raise failure.ToolFailed(refusal)
        return args

    def keep(self, messages: list[ModelMessage]) -> None:
        self.messages = list(messages)
        if path := self.order.history:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft = path.with_suffix(".new")
            draft.write_bytes(ModelMessagesTypeAdapter.dump_json(self.messages))
            draft.replace(path)

    def meter(self, usage: Usage) -> None:
        if usage.input_tokens or usage.output_tokens:
            self.spent.append(usage)
            read, written, cost = self._totals()
            self.tell("spent", input=read, output=written, cost=cost)

    async def report(self, _: RunContext[object], events: AsyncIterable[object]) -> None:
        told = time.monotonic()
        async for event in events:
            if isinstance(event, PartEndEvent) and isinstance(event.part, TextPart):
                self.tell("said", text=self._blanked(event.part.content))
            elif isinstance(event, FunctionToolCallEvent):
                self.tell("call", tool=event.part.tool_name, arguments=event.part.args_as_dict())
            elif isinstance(event, FunctionToolResultEvent):
                self.tell("output", text=self._blanked(str(event.part.content)))
            elif time.monotonic() - told > PULSE_SECONDS:
                # A long answer is no idling.
                self.tell("working")
                told = time.monotonic()

    def tell(self, kind: str, /, **fields: object) -> None:
        print(json.dumps({"type": kind, **fields}), flush=True)

    def _blanked(self, text: str) -> str:
        return redact(text, self.order.api_key or "")

    def _totals(self) -> tuple[int, int, float | None]:
        prices = [usage.cost_usd for usage in self.spent if usage.cost_usd is not None]
        cost = sum(prices) if len(prices) == len(self.spent) else None
        return sum(usage.input_tokens for usage in self.spent), sum(usage.output_tokens for usage in self.spent), cost


def _tools(order: Order, chosen: Settings) -> list[AbstractCapability[object]]:
    files = FileSystem[object](
        root_dir=Path.cwd(),
        read_only=order.history is None,
        protected_patterns=[".git", ".git/*"],
        content_hashes=False,
        max_read_chars=60_000,
    )
    tools = [files, ClearToolResults[object](max_fraction=0.7), RepairToolArguments[object]()]
    if order.history is None:
        return tools
    provider = "" if chosen.base_url else str(chosen.model).partition(":")[0].upper().replace("-", "_")
    shell = Shell[object](
        cwd=Path.cwd(),
        denied_commands=[],
        default_timeout=COMMAND_SECONDS,
        env={name: value for name, value in os.environ.items() if value != order.api_key} | order.environment,
        denied_env_patterns=(*LLM_API_KEY_ENV_PATTERNS, f"{provider}_API_KEY"),
    )
    return [*tools, shell]


async def _work(supervision: _Supervision, chosen: Settings) -> None:
    order, retried = supervision.order, 0
    while True:
        model, before = client.Metered(connect(chosen), chosen, supervision.meter), len(supervision.spent)
        agent = Agent(
            model,
            instructions=prompts.render("bobcrew.runtime.models", "coder"),
            model_settings=ModelSettings(
                timeout=chosen.model_timeout, request_timeout=client.ANSWER_SECONDS, max_retries=0
            ),
            capabilities=[*_tools(order, chosen), supervision],
            retries=TOOL_MISTAKES,
        )
        try:
            async with agent:
                result = await agent.run(
                    None if supervision.requested else order.prompt,
                    message_history=supervision.messages,
                    usage_limits=UsageLimits(request_limit=None),
                    event_stream_handler=supervision.report,
                )
        except _OverBudget:
            return supervision.tell("ended", over_budget=True)
        except failure.AgentRunError as error:
            retried = 0 if len(supervision.spent) > before + 1 else retried
            wait = client.wait_before_retry(error, retried)
            if wait is None:
                asked = getattr(error, "retry_after", None)
                message = str(client.explain(error, chosen, model.base_url))
                return supervision.tell(
                    "failed", kind=_kind(error), message=message, resets=asked and time.time() + asked
                )
            supervision.tell("output", text=f"{chosen.model} did not answer. Trying again in {wait:.1f} s.")
            await asyncio.sleep(wait)
            retried += 1
        else:
            supervision.keep(result.all_messages())
            return supervision.tell("ended", over_budget=False)


def _kind(error: failure.AgentRunError) -> faults.Kind:
    if isinstance(error, failure.ModelQuotaExceededError | failure.ModelAuthenticationError):
        return "account"
    if isinstance(error, failure.ModelRateLimitError | failure.ModelUnavailableError):
        return "limit"
    if client.is_too_long(error):
        return "conversation"
    if isinstance(error, failure.ModelTimeoutError):
        return "run"
    if isinstance(error, failure.ModelConnectionError):
        return "account"
    return faults.read("", time.time(), getattr(error, "status_code", None)).kind


def main() -> None:
    order = Order.model_validate_json(sys.stdin.buffer.read())
    supervision = _Supervision(order)
    if order.history and order.history.exists():
        try:
            supervision.messages = ModelMessagesTypeAdapter.validate_json(order.history.read_bytes())
        except ValueError:
            return supervision.tell("lost")
    try:
        asyncio.run(_work(supervision, Settings(**order.settings, api_key=SecretStr(order.api_key or ""))))
    except BobError as error:
        supervision.tell("failed", kind="account", message=str(error), resets=None)


if __name__ == "__main__":
    main()
