"""From the name that the user gives an agent to the agent."""

import shutil

from bobcrew.runtime.agents.claude import ClaudeAgent
from bobcrew.runtime.agents.command import CommandAgent
from bobcrew.runtime.agents.protocol import CodingAgent
from bobcrew.runtime.errors import BadInput

_HOW_TO_NAME = "with --agent, `agent` in .bob/config.toml, or BOB_AGENT"


def default_agent() -> str:
    """The name of an agent that is installed."""
    if shutil.which("claude"):
        return "claude"
    raise BadInput(
        f"Software work needs a coding agent, and none was found. Install Claude Code, or name your own as "
        f"command:COMMAND {_HOW_TO_NAME}."
    )


def agent_named(name: str) -> CodingAgent:
    kind, _, command = name.partition(":")
    if kind == "command" and command.strip():
        return CommandAgent(command)
    if name != "claude":
        raise BadInput(f"There is no agent '{name}'. Name claude or command:COMMAND {_HOW_TO_NAME}.")
    program = shutil.which("claude")
    if program is None:
        raise BadInput("The agent claude is not on your PATH. Install it: npm install -g @anthropic-ai/claude-code")
    return ClaudeAgent(program)
