"""The token that the web page and its API ask for."""

import secrets as randomness
from contextlib import suppress

from bobcrew.runtime import files, secrets
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home

FILE = "token"


def current(home: Home) -> str:
    """The setting, or else the one in Bob's home, which is made if there is none."""
    if home.settings.token:
        return home.settings.token.get_secret_value()
    path = home.path / FILE
    if not (token := files.read_settings(path).strip()):
        # The store's lock has two first starts agree on one token.
        with home.store.write():
            if not (token := files.read_settings(path).strip()):
                files.write(path, f"{(token := randomness.token_urlsafe(32))}\n".encode(), mode=0o600)
    if not (token.isascii() and token.isprintable()):
        raise BadInput(f"{path} must hold one line of ASCII. Delete it, and Bob makes a new token.")
    with suppress(OSError):
        path.chmod(0o600)
    secrets.keep(token)
    return token
