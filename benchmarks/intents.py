"""Reading what a message is for, by each head."""

import json
import sys
import time
from collections.abc import Iterator

from benchmarks import ROOT, homes, timing
from benchmarks.table import Row, amount

MESSAGES = ROOT / "tests" / "fixtures" / "intents.jsonl"


def read_all() -> None:
    from bobcrew.crew.classifying import intents
    from bobcrew.runtime.home import open_home

    home, times = open_home(), []
    for line in MESSAGES.read_text().splitlines():
        began = time.process_time()
        by = intents.guess(home, json.loads(line)["text"]).by
        times.append(time.process_time() - began)
    print(json.dumps([by, times[0], sum(times[1:]) / len(times[1:])]))


def rows() -> Iterator[Row]:
    with homes.scratch() as folder:
        timing.run([homes.BOB, "jobs"], folder, homes.environment(folder))
        for head, setting in (("encoder", {}), ("words", {"BOB_ENCODER": "none"})):
            taken = timing.run([sys.executable, "-m", __name__], ROOT, homes.environment(folder) | setting)
            by, first, later = json.loads(taken.printed)
            if by != head:
                sys.exit(f"The messages were read by the {by}, not the {head}.")
            result = f"{amount(later)}, and {amount(first)} for the first; {amount(taken.megabytes, 'MB')}"
            yield Row(f"A message's intent, read by the {head}", result)


if __name__ == "__main__":
    read_all()
