"""What a machine must have in order to carry another's sprint."""

import re
import shutil
import uuid

from bobcrew.runtime import processes
from bobcrew.runtime.agents.lookup import agent_named
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import Home
from bobcrew.workshops.software import delivery
from bobcrew.workshops.software.delivery.remote import place_of
from bobcrew.workshops.software.plan import Sprint, agents_of
from bobcrew.workshops.software.roaming import clones

_PROGRAM = re.compile(r"\s*(/[\w./+-]+|[\w+-][\w.+-]*)(?:\s|$)")
"""A command's first word, unless it is a file of the repository or only a shell could tell."""
_SHELL_SECONDS = 30.0


def lacks(home: Home, sprint: Sprint) -> str:
    """In words. Empty if nothing."""
    if sprint.origin is None or not clones.is_away(home, sprint):
        return ""
    config, remote = sprint.site.config, str(sprint.site.remote)
    commands = [name.partition(":")[2] for name in agents_of(sprint)]
    # The set-up command may be what installs the checks' programs.
    for command in (*commands, *((config.setup,) if config.setup else config.commands)):
        if (program := _PROGRAM.match(command)) and not _is_installed(home, program[1]):
            return f"The program {program[1]} is not on its PATH."
    try:
        for name in agents_of(sprint):
            agent_named(name, home.settings)
        root = clones.opened(home, sprint)
        if sprint.origin.forge and place_of(root, remote, config, home.settings) is None:
            return f"Its settings name no forge at {sprint.origin.urls[-1]}, so it could open no pull request."
        delivery.preflight(home, root, config, remote, None, f"bob/sprint-{uuid.uuid4().hex[:10]}")
    except BobError as error:
        return str(error)
    return ""


def _is_installed(home: Home, program: str) -> bool:
    if shutil.which(program) or not shutil.which("sh"):
        return bool(shutil.which(program))
    # It may be one of the shell's own words.
    asked = ["sh", "-c", 'command -v -- "$1"', "sh", program]
    return processes.run(asked, folder=home.path, timeout=_SHELL_SECONDS).code == 0
