"""Any agent that speaks the Agent Client Protocol on its standard streams."""

import json
import time
from collections.abc import Callable
from pathlib import Path

from acp import PROTOCOL_VERSION, RequestError
from acp import schema as wire
from pydantic import BaseModel, ValidationError

from bobcrew import __version__
from bobcrew.runtime import processes
from bobcrew.runtime.agents import faults, rules
from bobcrew.runtime.agents.protocol import Assignment, Attempt
from bobcrew.runtime.agents.runs import PARTING_SECONDS, Event, Run, Schema, request_for_json
from bobcrew.runtime.errors import faults as invalid

_LOOKING = ("read", "search", "think")
_GEMINI = "gemini-cli"


class AcpRun(Run):
    """Bob offers the agent neither files nor a terminal, so it uses its own."""

    title = "The ACP agent"
    needs_pipe = True
    """Agents made with the protocol's Python library cannot write to a file."""

    def __init__(self, command: str, assignment: Assignment, schema: Schema | None) -> None:
        super().__init__(assignment, schema)
        self._command = command
        self._awaited: tuple[str, Callable[[Event, processes.Child], None]] | None = None
        self._sent = 0
        self._maker = ""
        self._stopping = False
        self._paid_before = self.earlier.conversation_usd
        self._calls: dict[str, Event] = {}
        self._logged: set[str] = set()
        self._unlogged = ""
        self._interrupted_speech = False

    def command(self) -> str:
        return self._command

    def begin(self, child: processes.Child) -> None:
        client = wire.Implementation(name="bobcrew", version=__version__)
        hello = wire.InitializeRequest(
            protocol_version=PROTOCOL_VERSION, client_capabilities=wire.ClientCapabilities(), client_info=client
        )
        self._ask(child, "initialize", hello, self._greeted)

    def stop(self, child: processes.Child) -> None:
        self._stopping, deadline = True, time.monotonic() + PARTING_SECONDS
        if self.began and self._awaited and self.conversation:
            _send(child, method="session/cancel", params=wire.CancelNotification(session_id=self.conversation))
            while self._awaited and time.monotonic() < deadline and not child.has_exited:
                self.take(*child.last_words(0.05), child)
        self._flush()
        child.input.close()
        if self.began and self.schema is None:
            # It may still be saving the conversation.
            child.last_words(max(0.0, min(1.0, deadline - time.monotonic())))

    def hear(self, event: Event, child: processes.Child) -> None:
        match event:
            case {"method": "session/update", "params": params} if self.began:
                self._update(params["update"])
            case {"method": "session/request_permission", "id": number}:
                try:
                    asked = wire.RequestPermissionRequest.model_validate(event.get("params"))
                    _send(child, id=number, result=self._permit(asked))
                except ValidationError:
                    _send(child, id=number, error=RequestError.invalid_params().to_error_obj())
            case {"method": method, "id": number}:
                _send(child, id=number, error=RequestError.method_not_found(method).to_error_obj())
            case {"id": number} if self._awaited and number == self._sent:
                (method, then), self._awaited = self._awaited, None
                try:
                    if event.get("error"):
                        self._refused(method, event["error"])
                    else:
                        then(event.get("result") or {}, child)
                except ValidationError as error:
                    self._cannot_work(f"its answer to {method} is not ACP: {invalid(error)}")

    def ending(self, ran: processes.Finished) -> Attempt:
        if not self.began and not self.done and ran.code is None:
            self._cannot_work("it never answered; see that the command starts it in ACP mode")
        return super().ending(ran)

    def _ask(
        self, child: processes.Child, method: str, params: BaseModel, then: Callable[[Event, processes.Child], None]
    ) -> None:
        self._sent, self._awaited = self._sent + 1, (method, then)
        _send(child, id=self._sent, method=method, params=params)

    def _greeted(self, result: Event, child: processes.Child) -> None:
        agent = wire.InitializeResponse.model_validate(result)
        self._maker = agent.agent_info.name if agent.agent_info else ""
        folder = str(self.assignment.folder.absolute())
        if agent.protocol_version != PROTOCOL_VERSION:
            self._cannot_work(f"it speaks version {agent.protocol_version} of ACP, and Bob {PROTOCOL_VERSION}")
        elif self.conversation is None:
            self._ask(child, "session/new", wire.NewSessionRequest(cwd=folder, mcp_servers=[]), self._opened)
        elif agent.agent_capabilities and agent.agent_capabilities.load_session:
            load = wire.LoadSessionRequest(cwd=folder, mcp_servers=[], session_id=self.conversation)
            self._ask(child, "session/load", load, self._opened)
        else:
            self.lost = True

    def _opened(self, result: Event, child: processes.Child) -> None:
        # Until now its updates replayed the earlier conversation.
        self.conversation = self.conversation or wire.NewSessionResponse.model_validate(result).session_id
        self.began, text = True, self.assignment.prompt
        block = wire.TextContentBlock(
            type="text", text=text if self.schema is None else request_for_json(text, self.schema)
        )
        self._ask(
            child, "session/prompt", wire.PromptRequest(session_id=self.conversation, prompt=[block]), self._ended
        )

    def _ended(self, result: Event, child: processes.Child) -> None:
        ended = wire.PromptResponse.model_validate(result)
        if used := ended.usage:
            total = (used.total_tokens - used.output_tokens, used.output_tokens)
            before, self.conversation_tokens = self.earlier.conversation_tokens, total
            # The protocol counts the whole session, but Gemini CLI counts the turn.
            if self._maker == _GEMINI or total[0] < before[0] or total[1] < before[1]:
                before = (0, 0)
            if sum(total) > sum(before):
                self.input_tokens, self.output_tokens = max(0, total[0] - before[0]), total[1] - before[1]
        if not self._stopping:
            self.done = True
            self.fault = None if ended.stop_reason == "end_turn" else faults.Fault("run", ended.stop_reason)

    def _refused(self, method: str, error: Event) -> None:
        code, details = error.get("code"), error.get("data")
        message = f"{error.get('message', '')} {details.get('details', '') if isinstance(details, dict) else ''}"
        if self._stopping:
            return
        if code == RequestError.auth_required().code:
            self._cannot_work(message)
        elif method == "session/load":
            self.lost = True
        else:
            # Gemini CLI gives the HTTP status as the code.
            self.fail(message, code if isinstance(code, int) and code > 0 else None)
            if self.fault and self.fault.kind != "limit" and not self.began:
                self._cannot_work(message)

    def _cannot_work(self, reason: str) -> None:
        self.fault, self.done = faults.Fault("account", reason), True

    def _update(self, update: Event) -> None:
        match update:
            case {"sessionUpdate": "agent_message_chunk", "content": {"text": str(text)}}:
                self.said = text if self._interrupted_speech else self.said + text
                lines, _, self._unlogged = (self._unlogged + text).rpartition("\n")
                self._interrupted_speech = False
                self.log.write(lines)
            case {"sessionUpdate": "tool_call" | "tool_call_update"}:
                self._follow_call(update)
            case {"sessionUpdate": "usage_update", "used": int(context)}:
                # Gemini CLI sends one after each call. Of others it is only known that they used their context once.
                self.input_tokens = (
                    self.input_tokens + context if self._maker == _GEMINI else max(self.input_tokens, context)
                )
                if (cost := update.get("cost")) and cost["currency"] == "USD" and cost["amount"] > 0:
                    self.conversation_usd = float(cost["amount"])
                    # An agent may count from nothing again once it has loaded a session.
                    self._paid_before *= self.conversation_usd >= self._paid_before
                    self.cost_usd = self.conversation_usd - self._paid_before

    def _follow_call(self, update: Event) -> None:
        self._flush()
        self._interrupted_speech, name = True, update["toolCallId"]
        call = self._calls[name] = self._calls.get(name, {}) | {key: value for key, value in update.items() if value}
        if call.get("status", "pending") != "pending" and name not in self._logged:
            self._logged.add(name)
            title, paths = call.get("title", ""), [place["path"] for place in call.get("locations", ())]
            named = call.get("kind") == "execute" or any(Path(path).name in title for path in paths)
            self.log_call(call.get("kind", "tool"), " ".join((title, *(() if named else paths))))
        if update.get("status") in ("completed", "failed"):
            self.log_output("\n".join(part.get("content", {}).get("text", "") for part in update.get("content") or ()))
            del self._calls[name]

    def _flush(self) -> None:
        self.log.write(self._unlogged)
        self._unlogged = ""

    def _permit(self, asked: wire.RequestPermissionRequest) -> wire.RequestPermissionResponse:
        # A request need only name a call that was announced before.
        call = self._calls.get(asked.tool_call.tool_call_id, {}) | asked.tool_call.model_dump(
            by_alias=True, exclude_none=True
        )
        if refusal := self._refuse(call):
            self.log.write(f"Bob denied {call.get('title', 'a tool')}: {refusal}")
        # "Always" would outlast the run, or skip the rules next time.
        wanted = "reject_once" if refusal else "allow_once"
        chosen = next((option.option_id for option in asked.options if option.kind == wanted), None)
        if chosen is None or self._stopping:
            return wire.RequestPermissionResponse(outcome=wire.DeniedOutcome(outcome="cancelled"))
        return wire.RequestPermissionResponse(outcome=wire.AllowedOutcome(outcome="selected", option_id=chosen))

    def _refuse(self, call: Event) -> str | None:
        given, kind = self.assignment, call.get("kind")
        if kind in _LOOKING:
            paths = [place["path"] for place in call.get("locations", ()) if "path" in place]
            return rules.refuse_bank(given.folder, rules.bank(), paths=paths)
        if self.schema is not None:
            return "This run only reads."
        command = call["rawInput"].get("command") if isinstance(call.get("rawInput"), dict) else None
        if kind == "execute" or command:
            line = " ".join(map(str, command)) if isinstance(command, list) else str(command or call.get("title", ""))
            return rules.refuse_command(line, given.permissions) or rules.refuse_bank(
                given.folder, rules.bank(), line=line
            )
        places = (*call.get("locations", ()), *call.get("content", ()))
        refusals = (
            rules.refuse_write(place["path"], given.folder, given.permissions) for place in places if "path" in place
        )
        return next(filter(None, refusals), None)


def _send(child: processes.Child, **fields: object) -> None:
    message = {
        key: value.model_dump(mode="json", by_alias=True, exclude_none=True) if isinstance(value, BaseModel) else value
        for key, value in fields.items()
    }
    child.input.send(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
