"""Has a model compare a repository's skills with the bank's, and stores what code lets through as proposals."""

from pathlib import Path

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.workshops.software.skills import bank, shelf


def offer(home: Home, root: Path) -> str:
    """The sentence with which `bob init` offers reconciling. It calls no model."""
    try:
        ours, banked = len(shelf.of_checkout(root).read().skills), len(bank.opened(home).read().skills)
    except BadInput as error:
        return f"`bob skills reconcile` compares this repository's skills with Bob's bank, but cannot yet. {error}"
    needs = "" if home.settings.has_model else " (it needs a model; `bob skills add NAME` does not)"
    return (
        f"This repository has {ours or 'no'} skill{'s' * (ours != 1)} and Bob's bank has {banked or 'none'}: "
        f"`bob skills reconcile` compares them and proposes changes for you to approve{needs}."
    )
