"""How many steps a setting has been brought down by a project's sprints. Pure.

A bad sprint is one step down, and a step back up takes a run of good ones. That run is longer for each bad sprint
there has been, so a setting that keeps going wrong is tried ever more seldom.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bobcrew.workshops.software.learning.outcome import Outcome

SHORTEST_RECOVERY, LONGEST_RECOVERY = 2, 5
"""Good sprints for one step back up."""
OTHERS_READ = 10
OTHERS_BAD_SHARE = 0.5
OTHERS_FEWEST_BAD = 2
"""A project starts one step down if, of the other projects' latest sprints, this share and number were bad."""


@dataclass(frozen=True)
class Caution:
    steps: int
    to_go: int
    """Good sprints until the next step up."""
    since: Sequence[Outcome]
    """The project's sprints from the bad one that began the descent. Empty if only other projects' account for it."""
    elsewhere: Sequence[Outcome]
    """The other projects' latest sprints, if they still account for a step."""


def learned(
    own: Sequence[Outcome],
    others: Sequence[Outcome],
    *,
    bad: Callable[[Outcome], bool],
    good: Callable[[Outcome], bool],
    most: int,
) -> Caution:
    """Both lists are oldest first."""
    latest = others[-OTHERS_READ:]
    warned = sum(map(bad, latest)) >= max(OTHERS_FEWEST_BAD, OTHERS_BAD_SHARE * len(latest))
    steps, recovery, to_go, since = min(int(warned), most), SHORTEST_RECOVERY, SHORTEST_RECOVERY, list[Outcome]()
    setbacks = 0
    for sprint in own:
        if bad(sprint):
            recovery = min(SHORTEST_RECOVERY + setbacks, LONGEST_RECOVERY)
            steps, to_go, setbacks = min(steps + 1, most), recovery, setbacks + 1
        elif steps and good(sprint) and not (to_go := to_go - 1):
            steps, to_go = steps - 1, recovery
        if not steps:
            since, warned = [], False
        elif since or bad(sprint):
            since.append(sprint)
    return Caution(steps, to_go, since, latest if warned else ())
