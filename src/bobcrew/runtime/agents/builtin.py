"""Bob's own agent, on the configured model. It runs as a child process, so that it ends as any other agent does."""

import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from bobcrew.runtime import processes, settings
from bobcrew.runtime.agents import faults, rules
from bobcrew.runtime.agents.protocol import Assignment, Permissions
from bobcrew.runtime.agents.runs import Event, Run, Schema, request_for_json

KEPT_SECONDS = 30 * 86400.0
"""How long a conversation can be continued after its last use."""


class Order(BaseModel, frozen=True):
    """What the child reads on standard input, where neither its shell nor a process list shows the key."""

    settings: dict[str, Any]
    api_key: str | None
    prompt: str
    history: Path | None
    """Where the conversation is kept. Without it the agent only reads."""
    environment: dict[str, str]
    permissions: Permissions
    bank: Path
    budget_usd: float | None
    budget_tokens: int | None


class BuiltinRun(Run):
    title = "The built-in agent"
    advice = "`bob doctor` tries the model."

    def __init__(self, chosen: settings.Settings, assignment: Assignment, schema: Schema | None) -> None:
        super().__init__(assignment, schema)
        self._settings, self._name = chosen, self.conversation or uuid.uuid4().hex
        self._history = settings.home_path() / "conversations" / f"{self._name}.json"

    def command(self) -> list[str]:
        for old in self._history.parent.glob("*"):
            with suppress(OSError):
                if old != self._history and time.time() - old.stat().st_mtime > KEPT_SECONDS:
                    old.unlink()
        return [sys.executable, "-P", "-m", "bobcrew.runtime.models.coder"]

    def variables(self) -> dict[str, str]:
        # The task's variables go to its shell alone: its PYTHONPATH would put the project's modules ahead of Bob's.
        return {}

    def begin(self, child: processes.Child) -> None:
        given, key = self.assignment, self._settings.api_key
        if self.conversation and not self._history.exists():
            self.lost = True
            return
        order = Order(
            settings=self._settings.snapshot(),
            api_key=key.get_secret_value() if key else None,
            prompt=given.prompt if self.schema is None else request_for_json(given.prompt, self.schema),
            history=self._history if self.schema is None else None,
            environment=dict(given.environment),
            permissions=given.permissions,
            bank=rules.bank(),
            budget_usd=given.budget_usd,
            budget_tokens=given.budget_tokens,
        )
        child.input.send(order.model_dump_json())
        child.input.close()

    def exceeds_budget(self) -> bool:
        # The child looks before each request, which is sooner than Bob could.
        return False

    def hear(self, event: Event, child: processes.Child) -> None:
        match event:
            case {"type": "began"}:
                self.began, self.conversation = True, self._name
            case {"type": "lost"}:
                self.lost = True
            case {"type": "said", "text": text}:
                self.said = text
                self.log.write(text)
            case {"type": "call", "tool": tool, "arguments": arguments}:
                self.log_call(tool, arguments)
            case {"type": "output", "text": text}:
                self.log_output(text)
            case {"type": "spent", "input": int(read), "output": int(written), "cost": cost}:
                self.input_tokens, self.output_tokens, self.cost_usd = read, written, cost
            case {"type": "failed", "kind": kind, "message": message, "resets": resets}:
                self.fault, self.done = faults.Fault(kind, message, resets), True
            case {"type": "ended", "over_budget": over_budget}:
                self.done, self.over_budget = True, over_budget
