"""Whether a message asks for something to be built, and which workshops could build it."""

import re
from collections.abc import Mapping

from bobcrew.workshops.protocol import Fit

_INQUIRY = re.compile(
    r"\W*(?:(?:hi|hey|hello|bob|please|so)\W+)*(?:(?:can|could) you )?"
    r"(?:what|whats|why|how|who|when|where|which|is|are|do|does|did|should|tell|explain|describe)\b",
    re.IGNORECASE,
)
_WORK = re.compile(
    r"^\W*(?:an?|minecraft)\b|\b(?:build|make|create|construct|design|generate|write|add|fix|implement|refactor|rename|"
    r"remove|delete|update|upgrade|change|improve|port|migrate|convert|replace|support|document|set up|speed up|"
    r"(?:want|need|like|love|have) (?:an?|some))\b",
    re.IGNORECASE,
)
_FRESH = re.compile(
    r"\W*(?:(?:now|please|next|ok|okay|bob|can you|could you)\W+)*(?:build|make|create|design)(?: me| us)? "
    r"(?:an?|another|a new)\b(?!.*\b(?:it|its|instead|too|as well)\b)",
    re.IGNORECASE | re.DOTALL,
)


def asks_for_work(text: str) -> bool:
    return not _INQUIRY.match(text) and bool(_WORK.search(text))


def starts_afresh(text: str) -> bool:
    """Whether the message is worded as a request of its own, with no reference to work in hand."""
    return bool(_FRESH.match(text))


def candidates(fits: Mapping[str, Fit]) -> list[str]:
    """The workshops that fit well, or failing that the ones that might."""
    good = [name for name, fit in fits.items() if fit >= Fit.LIKELY]
    return good or [name for name, fit in fits.items() if fit is Fit.POSSIBLE]
