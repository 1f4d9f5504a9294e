"""Starting, recognising and ending processes. What differs between operating systems stays in this package."""

from bobcrew.runtime.processes.environment import child_environment
from bobcrew.runtime.processes.groups import end, identity, is_here, is_running, may_live, members, own_group
from bobcrew.runtime.processes.leftovers import remove_tree, start_detached
from bobcrew.runtime.processes.logs import Log
from bobcrew.runtime.processes.running import Child, Finished, Watch, run, start

__all__ = [
    "Child",
    "Finished",
    "Log",
    "Watch",
    "child_environment",
    "end",
    "identity",
    "is_here",
    "is_running",
    "may_live",
    "members",
    "own_group",
    "remove_tree",
    "run",
    "start",
    "start_detached",
]
