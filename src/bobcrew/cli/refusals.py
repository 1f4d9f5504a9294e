"""Logs the refusal with which a command ends."""

from contextlib import suppress
from pathlib import Path

from bobcrew.runtime import reasons
from bobcrew.runtime.errors import Refused
from bobcrew.runtime.home import open_home


def log(refusal: Refused, command: str, since: float) -> None:
    """`command` is without its arguments, which may be secret. It began at the time `since`."""
    if refusal.is_logged:
        return
    # The user must get the refusal itself, even where the store is what was refused.
    with suppress(Exception):
        store, place = open_home().store, reasons.place_of(Path.cwd())
        with store.write() as session:
            reasons.record_refusal(session, refusal, f"`{command}`", since=since, place=place)
        store.close()
