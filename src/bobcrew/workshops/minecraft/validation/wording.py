"""How faults list examples."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

EXAMPLES = 4
MAX_QUOTE = 60
MAX_MESSAGE = 1000
"""Only a message that repeats an absurd name is longer."""

_OF_A_STEP = re.compile(r"S(tep \d+(?: of the part '.*?')?): (.*)", re.DOTALL)


def listed(examples: Sequence[str], total: int | None = None, separator: str = ", ") -> str:
    """The first few of `total`, and how many more there are."""
    shown = examples[:EXAMPLES]
    more = (len(examples) if total is None else total) - len(shown)
    return separator.join(shown) + (f" and {more:,} more" if more else "")


def clipped(text: str, length: int = MAX_QUOTE) -> str:
    return text if len(text) <= length else f"{text[:length]}..."


def merged(messages: Iterable[str]) -> list[str]:
    """Each once. What is said of several steps, as "Step 3: ...", is said of them together."""
    steps: dict[str, list[str]] = defaultdict(list)
    for message in dict.fromkeys(messages):
        found = _OF_A_STEP.fullmatch(message)
        steps[found[2] if found else message] += [f"s{found[1]}"] if found else []
    joined = (f"S{listed(wheres)[1:]}: {said}" if wheres else said for said, wheres in steps.items())
    return [clipped(message, MAX_MESSAGE) for message in joined]
