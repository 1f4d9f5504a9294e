"""The variables that the service runs with. It has no shell, so they are kept in a private file."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

from bobcrew.runtime import files
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.models import choice
from bobcrew.runtime.settings import Settings

FILE = "service.json"
_NEEDED = re.compile(
    r"BOB_(?!HOME$|TASK$)\w+|PATH|LANG|LC_\w+|TZ|(?i:(?:https?|all|no)_proxy)|SSL_CERT_\w+|GH_TOKEN|GITHUB_TOKEN"
)


def chosen(settings: Settings, also: Sequence[str]) -> dict[str, str]:
    """Bob's own, and the key of the model that the user chose. No other key goes along unless it is named."""
    if unset := [name for name in also if not os.environ.get(name)]:
        raise BadInput(
            f"The variable {unset[0].partition('=')[0][:60]} is not set. Give --keep the name of one that is."
        )
    provider = "" if settings.base_url else (settings.model or "").partition(":")[0].partition("-")[0]
    keys = [name for name, model in choice.SUGGESTED.items() if model.partition(":")[0] == provider]
    wanted = {*also, *keys, *([f"{provider.upper()}_API_KEY", f"{provider.upper()}_BASE_URL"] if provider else [])}
    return {name: value for name, value in sorted(os.environ.items()) if name in wanted or _NEEDED.fullmatch(name)}


def save(home: Path, variables: dict[str, str]) -> None:
    files.write(home / FILE, json.dumps(variables, indent=2).encode(), backups=home / "backups", mode=0o600)


def load(home: Path) -> dict[str, str]:
    advice = "Run `bob service install` again."
    try:
        saved = json.loads(files.decode((home / FILE).read_bytes()))
    except (OSError, ValueError) as error:
        raise BadInput(f"Cannot read {home / FILE}: {getattr(error, 'strerror', None) or error}. {advice}") from error
    if not (isinstance(saved, dict) and all(isinstance(value, str) for value in saved.values())):
        raise BadInput(f"{home / FILE} must give each variable's value as a string. {advice}")
    return saved
