"""Claude Code, through its command line."""

import json
import uuid
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from bobcrew.runtime import processes
from bobcrew.runtime.agents.answers import last_object
from bobcrew.runtime.agents.protocol import ANSWER_SECONDS, AgentUnavailable, Assignment, Attempt, Meter
from bobcrew.runtime.secrets import redact
from bobcrew.runtime.spend import Usage

_EDITING = ("--permission-mode", "acceptEdits", "--allowedTools", "Bash", "--disallowedTools", "Bash(git push:*)")
_READING = ("--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob", "--strict-mcp-config")


class _Tokens(BaseModel):
    input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0
    output_tokens: int = 0


class _Ending(BaseModel):
    """The last event of a run. An API error has the subtype `success` too, so only `is_error` tells."""

    subtype: str
    is_error: bool
    result: str = ""
    structured_output: Any = None
    total_cost_usd: float | None = None
    usage: _Tokens = _Tokens()


class ClaudeAgent:
    name = "claude"

    def __init__(self, program: str) -> None:
        self._command = (program, "-p", "--output-format", "stream-json", "--verbose")

    def work(self, assignment: Assignment, meter: Meter) -> Attempt:
        earlier = assignment.earlier or Attempt()
        conversation = earlier.conversation or str(uuid.uuid4())
        ran = processes.run(
            [*self._command, *_EDITING, "--resume" if earlier.conversation else "--session-id", conversation],
            folder=assignment.folder,
            timeout=assignment.timeout,
            stdin=assignment.prompt,
            watch=assignment.watch,
        )
        ending = self._ending(ran, meter, paid=earlier.conversation_usd)
        if ending is None:
            return Attempt(trouble=f"The agent timed out after {assignment.timeout:g} s.")
        return Attempt(
            trouble=f"The agent stopped with {ending.subtype}." if ending.is_error else None,
            said=redact(ending.result)[-1000:],
            conversation=conversation,
            conversation_usd=ending.total_cost_usd or 0.0,
        )

    def answer(self, prompt: str, schema: dict[str, Any], folder: Path, meter: Meter) -> object:
        command = [*self._command, *_READING, "--no-session-persistence", "--json-schema", json.dumps(schema)]
        ending = self._ending(processes.run(command, folder=folder, timeout=ANSWER_SECONDS, stdin=prompt), meter)
        if ending is None:
            raise AgentUnavailable(f"Claude Code gave no answer in {ANSWER_SECONDS:g} s. Check that `claude` works.")
        return ending.structured_output or last_object(ending.result)

    def _ending(self, ran: processes.Finished, meter: Meter, paid: float = 0.0) -> _Ending | None:
        """How the run ended, once it is in the ledger; None if it ran out of time."""
        ending = _last_result(ran.out)
        if ending is None and ran.code is None:
            meter(Usage(source=self.name))
            return None
        if ending is None:
            raise AgentUnavailable(f"Claude Code did not run ({ran.tail(300)}). Check that `claude` works.")
        used = ending.usage
        meter(
            Usage(
                source=self.name,
                input_tokens=used.input_tokens + used.cache_creation_input_tokens + used.cache_read_input_tokens,
                output_tokens=used.output_tokens,
                # Its figure covers the whole conversation, earlier runs included.
                cost_usd=None if ending.total_cost_usd is None else max(0.0, ending.total_cost_usd - paid),
            )
        )
        if ending.is_error and ending.subtype == "success":
            raise AgentUnavailable(
                f"Claude Code could not use its model ({redact(ending.result)[:300]}). Check its login, key and limits."
            )
        return ending


def _last_result(stream: str) -> _Ending | None:
    for line in reversed(stream.split("\n")):
        try:
            return _Ending.model_validate_json(line)
        except ValidationError:
            continue
    return None
