"""Claude Code, through its command line."""

import json
import os
import re
import shutil
import sys
import time
import uuid
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from bobcrew.runtime import processes
from bobcrew.runtime.agents import faults, rules
from bobcrew.runtime.agents.answers import last_object
from bobcrew.runtime.agents.protocol import Assignment
from bobcrew.runtime.agents.runs import PARTING_SECONDS, Event, Run, Schema

LOGIN_TRIES = 3
"""Claude Code tries a rejected key for minutes. The first tries may renew a login."""
_STREAMING = ("-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages")
_READING = ("--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob", "--strict-mcp-config")
_DENIED = ("Bash(git push:*)", "Bash(git -* push *)", "Bash(git -* push)", "EnterWorktree")
_INPUT = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_MODEL_INPUT = ("inputTokens", "cacheCreationInputTokens", "cacheReadInputTokens")


def login(program: str, folder: Path) -> str | None:
    """`key`, `subscription` or `none`; None if Claude Code does not say."""
    # A gateway's token is billed, although Claude Code reports it as it does a subscription.
    if os.environ.get("ANTHROPIC_AUTH_TOKEN"):
        return "key"
    status = last_object(processes.run([program, "auth", "status"], folder=folder, timeout=30).out) or {}
    if "loggedIn" not in status:
        return None
    if not status["loggedIn"]:
        return "none"
    return "key" if status.get("apiKeySource") or status.get("apiProvider") != "firstParty" else "subscription"


def bank_rule() -> str:
    """Denies Bob's bank of skills to its file tools, and to commands such as `cat`. Its sandbox needs its own."""
    path = re.sub(r"^(\w):", lambda drive: f"/{drive[1].lower()}", rules.bank().as_posix())
    return f"Read(/{path}/**)"


def has_sandbox() -> bool:
    """Whether Claude Code can confine commands here. Where it only thinks so, every command would fail."""
    if sys.platform != "linux":
        return sys.platform == "darwin"
    bwrap = shutil.which("bwrap")
    return bwrap is not None and shutil.which("socat") is not None and _confines(bwrap)


@cache
def _confines(bwrap: str) -> bool:
    trial = [bwrap, "--ro-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc", "/bin/sh", "-c", ":"]
    return processes.run(trial, folder=Path("/"), timeout=30).code == 0


class ClaudeRun(Run):
    title = "Claude Code"

    def __init__(self, program: str, assignment: Assignment, schema: Schema | None) -> None:
        super().__init__(assignment, schema)
        self._program = program
        self._billed = True
        """On a subscription its dollars are what the API would have cost, so Bob records none."""
        self._messages: dict[str, dict[str, int]] = {}
        self._resets: float | None = None
        self._reported = self._interrupted = False

    def command(self) -> list[str]:
        given = self.assignment
        if not os.environ.get("ANTHROPIC_API_KEY"):
            self._billed = login(self._program, given.folder) != "subscription"
        command = [self._program, *_STREAMING, f"--disallowedTools={bank_rule()}"]
        if self.schema is not None:
            return [*command, *_READING, "--no-session-persistence", "--json-schema", json.dumps(self.schema)]
        command += ["--resume", self.conversation] if self.conversation else ["--session-id", str(uuid.uuid4())]
        command += ["--permission-mode", "acceptEdits"]
        command += [f"--allowedTools={rule}" for rule in ("Bash", *given.permissions.allow)]
        command += [f"--disallowedTools={rule}" for rule in (*_DENIED, *given.permissions.deny)]
        command += [f"--add-dir={place}" for place in rules.writable(given.permissions, given.folder)]
        if self._billed and given.budget_usd is not None:
            command += ["--max-budget-usd", f"{max(given.budget_usd, 1e-6):.6f}"]
        if has_sandbox():
            network = {"allowLocalBinding": True, "allowedDomains": ["*"] if given.permissions.network else []}
            sandbox = {"enabled": True, "allowUnsandboxedCommands": False, "network": network}
            sandbox["filesystem"] = {"denyRead": [str(rules.bank())]}
            command += ["--settings", json.dumps({"sandbox": sandbox})]
            self.cleanup.callback(_remove_placeholders, given.folder)
        return command

    def exceeds_budget(self) -> bool:
        # Claude Code itself stops at the dollars.
        return not self._billed and super().exceeds_budget()

    def stop(self, child: processes.Child) -> None:
        if not self._reported and self.began:
            # Interrupted, it still gives its cost.
            self._interrupted = True
            child.interrupt()
        # It saves the conversation as it exits.
        self.take(*child.last_words(PARTING_SECONDS if self.began else 0), child)

    def hear(self, event: Event, child: processes.Child) -> None:
        match event:
            case {"type": "system", "subtype": "init"}:
                self.began, self.conversation = True, event["session_id"]
            case {"type": "system", "subtype": "api_retry"}:
                self._retrying(event)
            case {"type": "rate_limit_event", "rate_limit_info": {"status": "rejected", "resetsAt": resets}}:
                self._resets = float(resets)
            case {"type": "stream_event", "event": {"type": "message_delta", "usage": usage}}:
                self._count(event["api_message_id"], usage)
            case {"type": "assistant", "message": message}:
                self._says(message)
            case {"type": "user", "message": {"content": list(blocks)}}:
                for content in (block.get("content", "") for block in blocks):
                    self.log_output(
                        content if isinstance(content, str) else "\n".join(b.get("text", "") for b in content)
                    )
            case {"type": "result"}:
                self._ends(event)

    def _says(self, message: Event) -> None:
        if not (self.done or self._interrupted):
            self.fault = None
        self._count(message["id"], message["usage"])
        for block in message["content"]:
            if block["type"] == "text":
                self.said = block["text"]
                self.log.write(self.said)
            elif block["type"] == "tool_use":
                self.log_call(block["name"], block["input"])

    def _count(self, message: str, usage: Event) -> None:
        counted = self._messages.setdefault(message, {})
        for kind in (*_INPUT, "output_tokens"):
            counted[kind] = max(counted.get(kind, 0), usage.get(kind) or 0)
        self.input_tokens = sum(tokens[kind] for tokens in self._messages.values() for kind in _INPUT)
        self.output_tokens = sum(tokens["output_tokens"] for tokens in self._messages.values())

    def _retrying(self, event: Event) -> None:
        words = f"{event['error']}, status {event.get('error_status')}".replace("_", " ")
        self.log.write(f"Claude Code tries its model again ({words}).")
        # Should the run time out as it waits, this is why.
        self.fault = faults.read(words, time.time())
        if self.fault.kind == "account" and event["attempt"] >= LOGIN_TRIES:
            self.done = True

    def _ends(self, event: Event) -> None:
        self._reported = True
        self.lost = bool(self.earlier.conversation) and not self.began
        self._settle(event)
        if self._interrupted:
            return
        self.done, self.fault = True, None
        self.said, self.answer = event.get("result", self.said), event.get("structured_output")
        if event["subtype"] == "error_max_budget_usd":
            self.over_budget = True
        # An API error has the subtype `success` too, so only `is_error` tells.
        elif event["is_error"]:
            self.fail(
                event.get("result") or " ".join(event.get("errors") or [event["subtype"]]),
                event.get("api_error_status"),
            )
            if self.fault and self._resets:
                self.fault = replace(self.fault, resets=self._resets)
        # So has a run in which every write was denied.
        elif denied := sorted({denial["tool_name"] for denial in event.get("permission_denials", ())}):
            self.said += f" (Its permissions denied a use of {', '.join(denied)}.)"

    def _settle(self, event: Event) -> None:
        # `total_cost_usd` covers the whole conversation, and `usage` leaves out sub-agents and a last call over budget.
        total = event.get("total_cost_usd")
        cost = None if total is None else max(0.0, total - self.earlier.conversation_usd)
        if models := list(event.get("model_usage_since_last_result", {}).values()):
            cost = sum(model["costUSD"] for model in models)
            self.input_tokens = sum(model.get(kind, 0) for model in models for kind in _MODEL_INPUT)
            self.output_tokens = sum(model["outputTokens"] for model in models)
        elif not self.input_tokens:
            cost = 0.0
        self.conversation_usd, self.cost_usd = total or 0.0, cost if self._billed else None


def _remove_placeholders(folder: Path) -> None:
    """The sandbox covers names such as `.bashrc` with empty read-only files, which stay if it is killed."""
    for path in (*folder.glob(".*"), *folder.glob(".claude/*")):
        with suppress(OSError):
            found = path.lstat()
            if (found.st_size, found.st_mode) == (0, 0o100444) and not path.parent.is_symlink():
                path.unlink()
