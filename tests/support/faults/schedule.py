"""Which fault strikes at which moment of the work. The seed decides that, and the machine's timing the rest."""

import random
from dataclasses import dataclass
from itertools import count

MOMENTS = {
    "answer": "the model is answering a message",
    "draft": "the model is drafting a document",
    "agent": "an agent is at a task",
    "push": "the remote has taken a push, and not yet said so",
    "pull request": "GitHub has opened the pull request, and not yet said so",
    "batch": "a batch of blocks is half placed",
}
STRIKES = {
    "kill": tuple(MOMENTS),
    "freeze": tuple(MOMENTS),
    "database": tuple(MOMENTS),
    "disk": ("agent", "push", "pull request"),
    "model": ("answer", "draft"),
}
"""Where each fault can bite: only sprints write files on a worker, and only the bots call the model."""
MAX_SKIPPED = {"agent": 1, "push": 1, "batch": 110}


@dataclass(frozen=True)
class Fault:
    kind: str
    moment: str
    skipped: int = 0
    """How often the moment passes first."""
    late: float = 0.0
    """Seconds for which the work goes on past the moment, so that the fault finds it anywhere."""
    seconds: float = 1.0
    """How long the fault lasts once it has bitten."""

    def __str__(self):
        when = f"{self.late:.2f} s after" if self.late else "while"
        return f"{self.kind}, for {self.seconds:.1f} s, {when} {MOMENTS[self.moment]} (time {self.skipped + 1})"


def round_of(seed, number=0):
    """Each kind once, and among them a conversation, a sprint and a build. After the first round some come late."""
    dice = random.Random(f"{seed} {number}")
    while True:
        drawn = [_drawn(dice, kind, late=number > 0) for kind in dice.sample(list(STRIKES), len(STRIKES))]
        if {"answer", "batch"} <= {fault.moment for fault in drawn}:
            return drawn


def endless(seed):
    return (fault for number in count() for fault in round_of(seed, number))


def _drawn(dice, kind, *, late):
    moment = dice.choice(STRIKES[kind])
    after = dice.uniform(0.01, 1) if late and kind != "model" and dice.random() < 0.4 else 0
    return Fault(kind, moment, dice.randint(0, MAX_SKIPPED.get(moment, 0)), after, dice.uniform(0.2, 6 if late else 2))
