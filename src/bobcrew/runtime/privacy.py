"""Keeps a settings file that was written by hand as private as one that Bob wrote."""

import os
import shlex
import stat

from bobcrew.runtime import files, secrets
from bobcrew.runtime.findings import Finding
from bobcrew.runtime.home import Home

_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def mend(home: Home) -> list[Finding]:
    """Windows has no such modes, and keeps a user's own folders private."""
    path = home.path / "config.toml"
    if os.name == "nt" or not path.is_file():
        return []
    mode = stat.S_IMODE(path.stat().st_mode)
    if not (mode & _OTHERS and _holds_a_secret(files.read_toml(path).unwrap())):
        return []
    fault = f"{path} holds a secret, and was open to other users"
    try:
        path.chmod(mode & ~_OTHERS)
    except OSError as error:
        advice = f"Have its owner run: chmod 600 {shlex.quote(str(path))}"
        return [Finding("secrets", "note", f"{fault}. Bob cannot change that: {error.strerror}. {advice}")]
    return [Finding("secrets", "note", f"{fault}. Only you can now read it. On a shared machine, renew it.")]


def _holds_a_secret(table: dict[str, object]) -> bool:
    return any(
        _holds_a_secret(value) if isinstance(value, dict) else bool(value) and _is_named_as_one(key)
        for key, value in table.items()
    )


def _is_named_as_one(key: str) -> bool:
    return key.lower() == "authorization" or secrets.is_a_name(key) or secrets.is_a_name(f"BOB_{key}")
