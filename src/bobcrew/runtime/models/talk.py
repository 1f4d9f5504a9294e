"""The messages of one question, kept across its tries, so that no finished tool runs again."""

import json
import re
from dataclasses import dataclass, field
from itertools import dropwhile, groupby
from typing import Any

import pydantic_ai
from pydantic_ai import RunContext
from pydantic_ai import exceptions as failure
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import (
    FunctionToolCallEvent,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestContext

from bobcrew.runtime import prompts
from bobcrew.runtime.models import calling
from bobcrew.runtime.models.question import Call, Question, Said
from bobcrew.runtime.models.tools import Tool

MAX_ROUNDS = 8
"""Requests that offer tools. The next one offers none, so the model must answer."""
MAX_CALLS = 20
MAX_RESULTS_CHARACTERS = 100_000
SMALLER_CONTEXTS = (6000, 1500, 0)
"""The characters of history, and of tools' results, that are tried in turn when a request does not fit."""
_SHORTEST_RESULT = 200
_ABOUT_TOOLS = re.compile(r"tool|function|jinja", re.IGNORECASE)


class Enough(Exception):
    """The model has used all the calls that it may."""


@dataclass
class Talk(AbstractCapability[object]):
    question: Question
    typed: bool = False
    rounds: int = 0
    """Requests that the model has answered."""
    toolless_model: bool = False
    """Whether the server refuses tools, even the one that takes a typed answer."""
    unread: ModelResponse | None = None
    """What came for a request that was made without an agent. The agent takes it for that of its own first."""
    _put_away: bool = False
    _room: int | None = None
    _calls: list[Call] = field(default_factory=list)
    _kept: list[ModelMessage] = field(default_factory=list)

    @property
    def offered(self) -> bool:
        return bool(self.question.tools) and not self._put_away

    @property
    def is_plain(self) -> bool:
        """Whether the next try starts afresh, and asks only for text."""
        return not (self.typed or self.offered or self._kept)

    def tools(self) -> list[pydantic_ai.Tool[object]]:
        named = {tool.name: tool for tool in reversed(self.question.tools)} if self.offered else {}
        return [calling.offer(tool, self._call) for tool in reversed(named.values())]

    def messages(self) -> list[ModelMessage]:
        """Where the next try starts. Speakers alternate, as the templates of many local models insist."""
        if self._kept:
            return self._kept
        said = dropwhile(lambda one: one.own, [*self._history(), Said(self._prompt())])
        turns = [(own, "\n\n".join(one.text for one in run)) for own, run in groupby(said, lambda one: one.own)]
        return [ModelResponse([TextPart(text)]) if own else ModelRequest([UserPromptPart(text)]) for own, text in turns]

    def put_tools_away(self) -> None:
        """From here on the results are plain text, which no server can refuse for its form."""
        self._put_away, self._kept = True, []

    def do_without_tools(self, error: failure.AgentRunError) -> bool:
        """Put the tools away if they may be the cause of `error`, and say whether another try is worth it."""
        status = error.status_code if isinstance(error, failure.ModelHTTPError) else None
        refusal = status in (400, 404, 422, 500, 501) or isinstance(error, failure.ModelFeatureUnsupportedError)
        named = refusal and bool(_ABOUT_TOOLS.search(str(getattr(error, "body", None) or error.message)))
        misused = isinstance(error, failure.ToolRetriesExceeded | failure.IncompleteToolCall)
        # A model may call a tool although it was offered none.
        strayed = bool(self._calls) and not self._put_away and not self.typed
        if (self.offered or strayed) and (named or misused or status in (400, 422)):
            self.put_tools_away()
        elif self.typed and named and not self.toolless_model:
            self.toolless_model, self._kept = True, []
        else:
            return False
        return True

    def shrink(self) -> bool:
        """Make the request smaller, and say whether that was possible."""
        before = self._history(), self._prompt(), self.offered
        for room in SMALLER_CONTEXTS:
            if self._room is None or room < self._room:
                self._room, self._kept = room, []
                self._put_away = self._put_away or bool(self._calls) or not room
                if (self._history(), self._prompt(), self.offered) != before:
                    return True
        return False

    def notice(self, event: object) -> None:
        if isinstance(event, FunctionToolCallEvent) and event.args_valid is False:
            call = event.part
            known = any(tool.name == call.tool_name for tool in self.question.tools)
            fault = "Its arguments were wrong." if known else "There is no such tool."
            self._note(Call(tool=call.tool_name, arguments=str(call.args or ""), outcome=fault, ok=False))

    async def before_model_request(
        self, ctx: RunContext[object], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self._kept = list(ctx.messages)
        if response := self.unread:
            self.unread = None
            raise failure.SkipModelRequest(response)
        if self.offered and (self.rounds >= MAX_ROUNDS or self._spent):
            raise Enough
        self.question.admit()
        return request_context

    async def after_model_request(
        self, ctx: RunContext[object], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        self.rounds += 1
        return response

    @property
    def _spent(self) -> bool:
        results = sum(len(call.outcome) for call in self._calls)
        return len(self._calls) >= MAX_CALLS or results >= MAX_RESULTS_CHARACTERS

    async def _call(self, tool: Tool, arguments: dict[str, Any]) -> str:
        self.question.check()
        if self._spent:
            raise Enough
        text, ok = await calling.outcome(tool, arguments)
        given = json.dumps(arguments, ensure_ascii=False, default=str)
        self._note(Call(tool=tool.name, arguments=given, outcome=text, ok=ok))
        if not ok:
            raise failure.ToolFailed(text)
        return text

    def _note(self, call: Call) -> None:
        self._calls.append(call)
        self.question.called(call)

    def _history(self) -> list[Said]:
        if self._room is None:
            return list(self.question.history)
        kept: list[Said] = []
        left = self._room
        for said in reversed(self.question.history):
            if left <= 0:
                break
            kept.append(Said(calling.cut(said.text, left), said.own))
            left -= len(said.text)
        return kept[::-1]

    def _prompt(self) -> str:
        if not (self._put_away and (self.question.tools or self._calls)):
            return self.question.prompt
        room = MAX_RESULTS_CHARACTERS if self._room is None else self._room
        each = max(room // max(len(self._calls), 1), _SHORTEST_RESULT)
        results = [
            {
                "tool": calling.cut(call.tool, _SHORTEST_RESULT),
                "arguments": calling.cut(call.arguments, _SHORTEST_RESULT),
                "result" if call.ok else "failure": calling.cut(call.outcome, each),
            }
            for call in self._calls
        ]
        listed = json.dumps(results, ensure_ascii=False)
        return prompts.render("bobcrew.runtime.models", "no_tools", prompt=self.question.prompt, results=listed)
