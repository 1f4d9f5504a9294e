"""Whether a commission comes out the same on any machine of a team."""

from bobcrew.bots import crew_folder, roster
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.runtime.models import choice
from bobcrew.runtime.outbox import LEADER
from bobcrew.workshops.writing import material
from bobcrew.workshops.writing.plan import AUDITOR, Commission


def roams(home: Home, work: Commission) -> bool:
    """A change starts from the user's edits, and errands use this machine's MCP servers or its time zone."""
    errands = work.sends or work.reminds or any(task.mcp for task in work.tasks)
    return not (work.out or work.earlier or errands or _peculiarity(home, work))


def lacks(home: Home, work: Commission) -> str:
    return choice.lacks(home) or _peculiarity(home, work)


def _peculiarity(home: Home, work: Commission) -> str:
    """What the bots would find in this home and in no other."""
    if material.own_files(home, work):
        return f"It has files of its own for the room '{work.room}'."
    files = roster.load(home).files
    for bot in (LEADER, AUDITOR, *work.team, *(task.bot for task in work.tasks)):
        try:
            if bot in files and (bot not in roster.SIX or crew_folder.content(files[bot]) != crew_folder.shipped(bot)):
                return f"It has a bot '{bot}' of its own."
        except BadInput as error:
            return str(error)
    return ""
