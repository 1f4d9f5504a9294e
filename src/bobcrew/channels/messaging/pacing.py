"""Keeps sending within a service's rates."""

from collections import deque

from bobcrew.channels.messaging.service import Rate


class Pace:
    def __init__(self, rate: Rate | None) -> None:
        self._rate = rate
        self._turns: deque[float] = deque(maxlen=rate.count if rate else 0)

    def wait(self, now: float) -> float:
        """Take a turn, and return the seconds until it comes."""
        if self._rate is None:
            return 0.0
        turn = max(now, self._turns[0] + self._rate.seconds) if len(self._turns) == self._rate.count else now
        self._turns.append(turn)
        return turn - now
