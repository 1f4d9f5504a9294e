"""Opens a coding agent in the user's terminal, with its own interface where it has one."""

import re
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bobcrew.runtime import prompts
from bobcrew.runtime.agents import dialogue, rules
from bobcrew.runtime.agents.claude import bank_rule
from bobcrew.runtime.agents.protocol import Assignment, Attempt, CodingAgent, Meter
from bobcrew.runtime.processes import foreground
from bobcrew.runtime.processes.terminal import Terminal
from bobcrew.runtime.spend import Usage

MAX_ARGUMENT_BYTES = 100_000
"""Linux takes 131,072 in one argument. A longer context is left for the agent to read from its file."""
LOST_SECONDS = 10.0
"""An agent that fails this soon, when it is to continue a conversation, does not have that conversation."""
_CTRL_C_CODE = 130
_CANNOT_START = (126, 127)
_LATEST = "latest"
"""Stands for the conversation: the worktree's latest, whichever the user has moved on to."""
_ACP_SWITCH = re.compile(r"\s+(?:acp|--acp|--experimental-acp)(?=\s|$)")


@dataclass(frozen=True, kw_only=True)
class Opening:
    """The assignment's `opening` is the whole context, and its `prompt` what a continued conversation lacks."""

    agent: CodingAgent
    named: str
    """The agent as the user named it, with its command."""
    assignment: Assignment
    file: Path
    """Where the context is written. It has a folder to itself, outside the worktree."""

    @property
    def has_interface(self) -> bool:
        return self.agent.name not in ("builtin", "acp")

    def run(self, terminal: Terminal, meter: Meter) -> Attempt:
        """Returns once the user has left the agent. Its `trouble` says why its work may be unfinished."""
        given = self.assignment
        if not self.has_interface:
            return dialogue.hold(terminal, self.agent, given, meter)
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_text(given.opening, encoding="utf-8", errors="replace")
        # Entered first, so that it is there after a crash. No interface tells Bob what it has cost.
        meter(Usage(source=self.agent.name))
        variables = {**given.environment, **rules.pushes_go_nowhere()}
        variables |= {"BOB_TASK": given.title, "BOB_CONTEXT": str(self.file)}
        run = partial(foreground.run, terminal, folder=given.folder, environment=variables, watch=given.watch)
        afresh, began = self.command(continuing=False), time.monotonic()
        first = self.command(continuing=given.earlier is not None)
        code = run(first)
        if first != afresh and 0 < code <= 128 and time.monotonic() - began < LOST_SECONDS:
            terminal.say("The earlier conversation cannot be continued, so a new one starts with the whole context.")
            code = run(afresh)
        return Attempt(trouble=_trouble(code), conversation=_LATEST)

    def command(self, *, continuing: bool) -> list[str]:
        given, name, line = self.assignment, self.agent.name, self.named.partition(":")[2]
        if name == "command":
            return foreground.through_shell(line)
        # opencode's latest conversation may be another checkout's, and Gemini CLI sends a first message without it.
        continuing = continuing and name in ("claude", "codex")
        message = self._message(continuing=continuing)
        writable = [f"--add-dir={place}" for place in rules.writable(given.permissions, given.folder)]
        if name == "claude":
            flags = [f"--append-system-prompt-file={self.file}", *writable, *["--continue"] * continuing]
            flags += [f"--allowedTools={rule}" for rule in given.permissions.allow]
            flags += [f"--disallowedTools={rule}" for rule in (bank_rule(), *given.permissions.deny)]
            return [name, *flags, "--", message]
        if name == "codex":
            # Its shared daemon would run commands without this session's variables, and outlive it.
            return [name, *("resume", "--last") * continuing, "--no-daemon", *writable, "--", message]
        line = _ACP_SWITCH.sub("", line).strip()
        if name == "opencode":
            return foreground.through_shell(line, f"--prompt={message}")
        # Gemini CLI reads nothing outside its folders, and asks the user about each that is added.
        flags = [f"--include-directories={self.file.parent}"] * (message == self._words("in_a_file"))
        return foreground.through_shell(line, *flags, f"--prompt-interactive={message}")

    def _message(self, *, continuing: bool) -> str:
        given, words = self.assignment, self._words
        if continuing:
            message = words("again", news=given.prompt)
        else:
            message = words("begin") if self.agent.name == "claude" else f"{given.opening}\n{words('begin')}"
        fitting = message.replace("\0", "").encode(errors="replace")
        return fitting.decode() if len(fitting) <= MAX_ARGUMENT_BYTES else words("in_a_file")

    def _words(self, template: str, **more: str) -> str:
        return prompts.render("bobcrew.runtime.agents", template, title=self.assignment.title, file=self.file, **more)


def _trouble(code: int) -> str | None:
    """A shell, or an agent left with Ctrl-C, may exit with any other code."""
    if code in _CANNOT_START:
        return f"The agent exited with code {code}, as when a program is not found. It runs in the worktree."
    return f"The agent was ended by signal {code - 128}." if 128 < code < 160 and code != _CTRL_C_CODE else None
