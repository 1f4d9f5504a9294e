"""What the gates answer."""

import re
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from bobcrew.runtime.numerals import some

OUTPUT_CHARACTERS = 4000
NAMES_IN_A_SENTENCE = 5

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Verdict(BaseModel, frozen=True):
    failure: str | None = None
    """What failed. No approval can waive it."""
    output: str = ""
    """For the agent, at most `OUTPUT_CHARACTERS`."""
    concerns: tuple[str, ...] = ()
    """What only `bob approve` can waive. Each has the same words whatever the parent commit is."""
    flaky: tuple[str, ...] = ()
    """Tests, or commands, that failed and then passed."""
    still_failing: tuple[str, ...] = ()
    """Tests that failed on the parent too, and so do not count."""
    unverified: tuple[str, ...] = ()
    """What Bob could not verify, and why."""
    ran: tuple[str, ...] = ()
    """The checks that were run or found in the cache."""
    tests_passed: int = 0

    @property
    def passed(self) -> bool:
        return self.failure is None and not self.concerns

    def joined(self, later: "Verdict") -> "Verdict":
        return Verdict(
            failure=self.failure or later.failure,
            output="\n\n".join(filter(None, (self.output, later.output)))[-OUTPUT_CHARACTERS:],
            concerns=_once(self.concerns, later.concerns),
            flaky=_once(self.flaky, later.flaky),
            still_failing=_once(self.still_failing, later.still_failing),
            unverified=_once(self.unverified, later.unverified),
            ran=_once(self.ran, later.ran),
            tests_passed=self.tests_passed + later.tests_passed,
        )


class Baseline(BaseModel, frozen=True):
    failing: tuple[str, ...] = ()
    """Tests that fail on the base."""
    opaque: dict[str, Verdict] = {}
    """By command, the set-up included: it fails on the base, and no failing test accounts for that."""


def printable(name: str) -> str:
    """The name of a file or a test, on one line and fit for JSON."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), name)


def listed(names: Iterable[str]) -> str:
    return some(sorted(map(printable, names)), NAMES_IN_A_SENTENCE)


def _once(first: Sequence[str], second: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*first, *second)))
