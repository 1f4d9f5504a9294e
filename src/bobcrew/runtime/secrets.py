"""Keeps secrets from other programs, and out of the text that they hand to Bob, before it is shown or stored."""

import os
import re
from collections.abc import Iterable, Mapping

SHORTEST_SECRET = 8
"""A shorter value, such as `true`, would blank out ordinary words."""
LONGEST_WORD = 15
SHORTEST_EMBEDDED_SECRET = 20
"""From this length a token is also looked for inside other variables, such as an address."""
_SECRET_NAME = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD|_PAT|^BOB_DATABASE_URL)$", re.IGNORECASE)
_TOKEN_NAME = re.compile(
    r"(?:GH|GITHUB|GITEA|FORGEJO|TELEGRAM|TG|DISCORD|SLACK|WHATSAPP|WA)_(?:\w+_)?(?:TOKEN|SECRET|PAT|WEBHOOK|WEBHOOK_URL)",
    re.IGNORECASE,
)
_MODEL_KEY = "BOB_API_KEY"
_kept: set[str] = set()


def keep(*values: str) -> None:
    """Have `redact` blank these too: secrets that come from a file, and not from a variable."""
    _kept.update(value for value in values if len(value) >= SHORTEST_SECRET)


def redact(text: str, *also: str) -> str:
    """`text` without the value of any variable that is named as a secret, those of the settings, and `also`."""
    return _blanked(text, (*secrets_in(os.environ), *_kept.copy(), *also))


def redact_talk(text: str) -> str:
    """The same for what people and bots say. A password such as "minecraft" stays, as a blank would give it away."""
    known = (*secrets_in(os.environ), *_kept.copy())
    return _blanked(text, (secret for secret in known if not secret.isalpha() or len(secret) > LONGEST_WORD))


def _blanked(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, "***")
    return text


def is_a_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name) or _TOKEN_NAME.fullmatch(name))


def secrets_in(variables: Mapping[str, str]) -> list[str]:
    """The values that are named as secrets. Each line of one counts too, since logs are redacted by the line."""
    named = (variables[name] for name in list(variables) if is_a_name(name))
    return [part for value in named for part in {value, *value.splitlines()} if len(part) >= SHORTEST_SECRET]


def without_tokens(variables: Mapping[str, str]) -> dict[str, str]:
    """`variables` without Bob's own, without forge and channel tokens, and without copies of either."""
    withheld = {
        name: value for name, value in variables.items() if name.startswith("BOB_") or _TOKEN_NAME.fullmatch(name)
    }
    model_key = withheld.get(_MODEL_KEY)
    tokens = secrets_in({name: value for name, value in withheld.items() if name != _MODEL_KEY})

    def is_copy(name: str, value: str) -> bool:
        # An agent may well use the same model key as Bob, under its provider's name for it.
        if value == model_key and len(value) >= SHORTEST_SECRET and not name.endswith(("_API_KEY", "_AUTH_TOKEN")):
            return True
        return any(token in value if len(token) >= SHORTEST_EMBEDDED_SECRET else token == value for token in tokens)

    return {name: value for name, value in variables.items() if name not in withheld and not is_copy(name, value)}
