"""A conversation, line by line, with an agent that has no terminal interface of its own."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from bobcrew.runtime import processes
from bobcrew.runtime.agents.protocol import AgentUnavailable, Assignment, Attempt, CodingAgent, Meter
from bobcrew.runtime.processes.terminal import CTRL_C, Terminal
from bobcrew.runtime.spend import Usage

_LEAVING = ("/done", "/exit", "/quit", "exit", "quit")


class _TurnStopped(Exception):
    """The user pressed Ctrl-C."""


def hold(terminal: Terminal, agent: CodingAgent, assignment: Assignment, meter: Meter) -> Attempt:
    """The assignment's budgets are for the whole conversation."""
    with tempfile.TemporaryDirectory(prefix="bob-") as scratch, terminal.reading_ctrl_c():
        (log := Path(scratch, "turns.log")).touch()
        return _Dialogue(terminal, agent, assignment, meter, log).hold()


@dataclass
class _Dialogue:
    terminal: Terminal
    agent: CodingAgent
    given: Assignment
    meter: Meter
    log: Path
    _shown: int = 0
    _ahead: list[str | None] = field(default_factory=list)
    """What the user typed while the agent worked."""
    _spent: list[Usage] = field(default_factory=list)

    def hold(self) -> Attempt:
        self.terminal.say("Type a message and press Enter. Ctrl-C stops the agent's turn. /done or Ctrl-D ends it.")
        last, news = self.given.earlier or Attempt(), self.given.prompt
        while not last.over_budget and (line := self._next_line()) is not None and line.casefold() not in _LEAVING:
            if line and not line.endswith(CTRL_C):
                known = news if last.conversation else self.given.opening
                if turn := self._turn(f"{known}\n\n# The person says\n\n{line}" if known else line, last):
                    last, news = turn, ""
        return last.model_copy(update={"trouble": None, "over_budget": False})

    def _next_line(self) -> str | None:
        return self._ahead.pop(0) if self._ahead else self.terminal.ask("\nYou: ", self.given.watch.check)

    def _turn(self, prompt: str, last: Attempt) -> Attempt | None:
        given, attempt = self.given, None
        dollars = sum(usage.cost_usd or 0 for usage in self._spent)
        tokens = sum(usage.input_tokens + usage.output_tokens for usage in self._spent if usage.cost_usd is None)
        assignment = replace(
            given,
            prompt=prompt,
            earlier=last,
            log=self.log,
            watch=replace(given.watch, check=self._look),
            budget_usd=given.budget_usd and max(given.budget_usd - dollars, 0),
            budget_tokens=given.budget_tokens and max(given.budget_tokens - tokens, 0),
        )
        try:
            attempt = self.agent.work(assignment, self._count)
            trouble = attempt.trouble
        except _TurnStopped:
            trouble = "Stopped."
        except AgentUnavailable as error:
            trouble = str(error)
        self._show()
        if trouble and not self.log.read_text(errors="replace").rstrip().endswith(trouble):
            self.terminal.say(trouble)
        return attempt

    def _count(self, usage: Usage) -> None:
        self._spent.append(usage)
        self.meter(usage)

    def _look(self) -> None:
        self.given.watch.check()
        self._show()
        if None in self._ahead or (typed := self.terminal.typed()) == "":
            return
        if typed and typed.endswith(CTRL_C):
            raise _TurnStopped
        self._ahead.append(typed and typed.strip())

    def _show(self) -> None:
        with suppress(OSError):
            logged = self.log.read_bytes() if self.log.stat().st_size != self._shown else None
            if logged is not None:
                new, self._shown = logged[self._shown :].decode(errors="replace"), len(logged)
                self.terminal.say(new, end="")
                processes.Log(self.given.log).write(new)
